"""The errors that people really make in Lesson 1.2."""

from mjcourse.grading import Mistake

# Pieces of solution.py that several patches replace.
HINGE_INERTIA = "POLE_INERTIA + POLE_MASS * POLE_CENTRE**2"
COUPLING = "POLE_MASS * POLE_CENTRE * np.cos(theta)"
CENTRIFUGAL = "-POLE_MASS * lever_arm * omega**2"
GRAVITY_TERM = "-POLE_MASS * GRAVITY * lever_arm"
BIAS = "[centrifugal_term, gravity_term]"
MOTOR = "GEAR * np.clip(u, -MAX_CONTROL, MAX_CONTROL)"
DAMPER = "-RAIL_DAMPING * v[0]"
PASSIVE = f"np.array([{DAMPER}, 0.0])"
ACTUATOR = "np.array([motor_force(u), 0.0])"
SOLVE = "np.linalg.solve(mass_matrix(q), net_force)"

MISTAKES = [
    Mistake(
        "the cart's mass alone",
        hint="Your first diagonal entry is too small. Slide the cart with the hinge locked: which"
        " bodies move, and so have kinetic energy?",
        see="1.2",
        patches=[{"CART_MASS + POLE_MASS": "CART_MASS"}],
    ),
    Mistake(
        "half of the pole's kinetic energy",
        hint="Your second diagonal entry is too small. Turn the pole with the cart locked: its"
        " centre moves, and it rotates about that centre. Does your kinetic energy include both?",
        see="1.2",
        patches=[{HINGE_INERTIA: "POLE_MASS * POLE_CENTRE**2"}, {HINGE_INERTIA: "POLE_INERTIA"}],
    ),
    Mistake(
        "the coupling's sign",
        hint="Your off-diagonal entries have the right size and the wrong sign. Where does the"
        " model put the pole at theta = 0, and which way does its centre go as theta grows?",
        see="0.2",
        patches=[{COUPLING: f"-{COUPLING}"}],
    ),
    Mistake(
        "the wrong entry of q",
        hint="Your mass matrix changes when the cart moves along the rail, and not when the pole"
        " turns. Which entry of q is the angle?",
        see="1.2",
        patches=[{"np.cos(theta)": "np.cos(q[0])"}],
    ),
    Mistake(
        "the cross term miscounted",
        hint="Your off-diagonal entries are wrong by a factor of two. Expand ½·vᵀMv for a 2 × 2"
        " matrix. How often does the product of the two velocities appear?",
        see="1.2",
        patches=[{COUPLING: f"{factor} * {COUPLING}"} for factor in (2, 0.5)],
    ),
    Mistake(
        "gravity's sign",
        hint="At rest, your bias force has the right magnitude and the wrong sign. Is c gravity's"
        " torque, or the torque that would hold the pole still? As theta grows from 0, does this"
        " pole's centre rise or fall?",
        see="1.2",
        patches=[
            {GRAVITY_TERM: GRAVITY_TERM.removeprefix("-")},
            {f"np.array({BIAS})": f"-np.array({BIAS})"},
        ],
    ),
    Mistake(
        "the rail's velocity term",
        hint="While the pole rotates, your bias force along the rail is wrong. The momentum along"
        " the rail contains a function of theta, and theta changes with time. Which sign, and"
        " which power of the angular velocity, does the chain rule give?",
        see="1.2",
        patches=[
            {CENTRIFUGAL: "0.0"},
            {CENTRIFUGAL: CENTRIFUGAL.removeprefix("-")},
            {"omega**2": "omega"},
        ],
    ),
    Mistake(
        "half of Lagrange's equation",
        hint="Your torque at the hinge depends on the cart's speed. Can a constant speed of the"
        " cart affect the pole? Two parts of Lagrange's equation each give a term with this speed."
        " They should cancel. Do you have both terms, with the right signs?",
        see="1.2",
        patches=[
            {GRAVITY_TERM: f"{GRAVITY_TERM} {times} * POLE_MASS * lever_arm * v[0] * omega"}
            for times in ("- 1", "+ 1", "- 2")
        ],
    ),
    Mistake(
        "no damper",
        hint="With the pole upright and the motor off, your cart never slows down. Which attribute"
        " of the rail's joint have you not used?",
        see="1.2",
        patches=[{DAMPER: "0.0"}],
    ),
    Mistake(
        "the damper's sign",
        hint="With the pole upright and the motor off, your moving cart speeds up. In which"
        " direction does a damper push? On which side of the equation of motion have you put it?",
        see="1.2",
        patches=[{DAMPER: DAMPER.removeprefix("-")}],
    ),
    Mistake(
        "the damper in the bias force",
        hint="Your bias force grows with the cart's speed. Does the damper's force come from the"
        " kinetic or the potential energy? Which of MuJoCo's arrays holds it?",
        see="1.2",
        patches=[{DAMPER: "0.0", BIAS: "[centrifugal_term + RAIL_DAMPING * v[0], gravity_term]"}],
    ),
    Mistake(
        "a force on both joints",
        hint="Your motor or your damper acts on the hinge as well as on the rail. What does NumPy"
        " do when you combine one number with an array of two?",
        see="1.2",
        patches=[
            {PASSIVE: "-RAIL_DAMPING * v"},
            {PASSIVE: DAMPER},
            {ACTUATOR: "motor_force(u)"},
            {PASSIVE: DAMPER, ACTUATOR: "motor_force(u)"},
        ],
    ),
    Mistake(
        "an array of integers",
        hint="Your force on the cart is truncated to a whole number of newtons. What is the dtype"
        " of an array made from [0, 0], and what happens to 0.8 when you store it there?",
        see="1.2",
        patches=[
            {ACTUATOR: "np.array([int(motor_force(u)), 0])"},
            {"passive + actuator": "np.trunc(passive + actuator)"},
        ],
    ),
    Mistake(
        "the limit misapplied",
        hint="Your motor is right for very small controls and wrong for large ones. Which quantity"
        " does ctrlrange limit? Do you apply both of its limits, everywhere that you use `u`?",
        see="1.2",
        patches=[
            {MOTOR: "GEAR * u"},
            {MOTOR: "np.clip(GEAR * u, -MAX_CONTROL, MAX_CONTROL)"},
            {MOTOR: "GEAR * min(u, MAX_CONTROL)"},
            {"[motor_force(u), 0.0]": "[GEAR * u, 0.0]"},
        ],
    ),
    Mistake(
        "the gear misapplied",
        hint="Your motor is too weak, even for small controls. What converts the control into a"
        " force on the cart? Does it make the number larger or smaller?",
        see="1.2",
        patches=[
            {MOTOR: "np.clip(u, -MAX_CONTROL, MAX_CONTROL)"},
            {MOTOR: "np.clip(u, -MAX_CONTROL, MAX_CONTROL) / GEAR"},
            {"[motor_force(u), 0.0]": "[u, 0.0]"},
        ],
    ),
    Mistake(
        "the bias force on the wrong side",
        hint="When your pole is released from a tilt, it rises. On which side of the equation of"
        " motion is c? What happens to it when you solve for the acceleration?",
        see="1.2",
        patches=[{"actuator - bias_force": "actuator + bias_force"}],
    ),
    Mistake(
        "dividing by a matrix",
        hint="Your accelerations do not satisfy both rows of the equation of motion. Each row"
        " contains both unknowns. What do NumPy's `/` and `*` do with a matrix, and what do you"
        " need instead?",
        see="1.2",
        patches=[
            {SOLVE: "net_force / np.diag(mass_matrix(q))"},
            {SOLVE: "net_force / mass_matrix(q)"},
            {SOLVE: "np.linalg.inv(mass_matrix(q)) * net_force"},
            {SOLVE: "(1 / mass_matrix(q)) @ net_force"},
        ],
    ),
]
