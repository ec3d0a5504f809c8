"""The errors that people really make in Project 1."""

from mjcourse.grading import Mistake

# Pieces of solution.py that several mistakes patch.
GRAVITY_TORQUE = "-MASS * GRAVITY * LENGTH * np.sin(theta)"
NET_TORQUE = "(gravity_torque - damping * omega + torque) / HINGE_INERTIA"
INERTIA = "BOB_INERTIA + MASS * LENGTH**2"
EULER_POSITION = "theta + h * new_omega"
EULER_VELOCITY = "new_omega = omega + h * acceleration(theta,"
RK4_SUM = "h * (k1 + 2 * k2 + 2 * k3 + k4) / 6"
TABLE = "np.zeros((steps + 1, 2))"
START = "states[0] = theta0, omega0"
LOOP_BODY = "states[n + 1] = step(states[n], h, damping, torque)"
RETURN = "return states\n"
LARGEST_ERROR = "np.max(np.abs(energy - energy[0]))"

PHYSICS = [
    Mistake(
        "gravity's sign",
        hint="Your gravity pushes the bob away from its lowest position. Use the right-hand rule"
        " to find where the bob is after a small rotation about +y. In which direction does its"
        " weight then turn the pendulum?",
        see="0.2",
        patches=[{GRAVITY_TORQUE: GRAVITY_TORQUE.removeprefix("-")}],
    ),
    Mistake(
        "the bob as a point mass",
        hint="Your acceleration is too large by 4 parts in 10,000, as for a point mass."
        " The bob also turns about its own centre as it swings: which parameter have you not used?",
        see="p01",
        patches=[{INERTIA: "MASS * LENGTH**2"}],
    ),
    Mistake(
        "inertia about the bob's centre",
        hint="Your pendulum's inertia is 2,500 times too small. BOB_INERTIA is about the bob's own"
        " centre. Which axis does the bob really turn about?",
        see="p01",
        patches=[{INERTIA: "BOB_INERTIA"}],
    ),
    Mistake(
        "length not squared",
        hint="Your pendulum has about twice the inertia that it should. Check the units of each"
        " term of your inertia: are they all kg·m²?",
        see="p01",
        patches=[{INERTIA: "BOB_INERTIA + MASS * LENGTH"}],
    ),
    Mistake(
        "no lever arm",
        hint="Your gravity term is a force in N, but should be a torque in N·m. For this pendulum,"
        " that makes the number twice as large. What must you multiply a force by to get a torque?",
        see="0.2",
        patches=[{GRAVITY_TORQUE: "-MASS * GRAVITY * np.sin(theta)"}],
    ),
    Mistake(
        "a torque taken for an acceleration",
        hint="At least one of your terms is a torque in N·m, but should be an acceleration in"
        " rad/s². How do you get an angular acceleration from a torque? Have you done that for"
        " every term?",
        see="p01",
        patches=[
            {NET_TORQUE: "gravity_torque - damping * omega + torque"},
            {NET_TORQUE: "gravity_torque / HINGE_INERTIA - damping * omega + torque"},
        ],
    ),
    Mistake(
        "the small-angle approximation",
        hint="Your gravity torque grows in proportion to the angle, which is true only of small"
        " swings. How long is the weight's lever arm at 1 rad?",
        see="0.2",
        patches=[{"np.sin(theta)": "theta"}],
    ),
    Mistake(
        "angle from the horizontal",
        hint="Your gravity torque is largest at theta = 0. Where does the model put the bob when"
        " theta is 0, and what torque does its weight make there?",
        see="0.2",
        patches=[{"np.sin(theta)": "np.cos(theta)"}],
    ),
    Mistake(
        "another gravity",
        hint="Your gravity is slightly wrong. Have you typed your own number where the starter has"
        " a constant?",
        see="p01",
        patches=[{"GRAVITY = 9.81": f"GRAVITY = {value}"} for value in (9.8, 9.80665)],
    ),
    Mistake(
        "degrees",
        hint="Somewhere you convert between degrees and radians. In which unit are your arguments?"
        " Which unit do np.sin and MuJoCo's qpos use?",
        see="0.2",
        patches=[
            {"np.sin(theta)": "np.sin(np.radians(theta))"},
            {"np.sin(theta)": "np.sin(np.degrees(theta))"},
            {START: "states[0] = np.radians(theta0), omega0"},
            {RETURN: "return np.degrees(states)\n"},
            {RETURN: "return states * [180 / np.pi, 1]\n"},
        ],
    ),
    Mistake(
        "damping's sign",
        hint="Your damper pushes in the direction of the motion, and so adds energy. In which"
        " direction should a damper act?",
        see="p01",
        patches=[{"- damping * omega": "+ damping * omega"}],
    ),
    Mistake(
        "a damper that pushes one way",
        hint="Your damper slows the rotation in one direction, but speeds it up in the other. What"
        " must its torque do when omega changes sign?",
        see="p01",
        patches=[{"- damping * omega": "- damping * abs(omega)"}],
    ),
    Mistake(
        "damping and torque exchanged",
        hint="Your damping acts as a constant torque. In which order does `acceleration` take its"
        " arguments, and in which order do you pass them?",
        see="p01",
        patches=[{LOOP_BODY: "states[n + 1] = step(states[n], h, torque, damping)"}],
    ),
    Mistake(
        "the motor's sign",
        hint="Your motor turns the pendulum backwards. The motor and theta share the hinge's axis:"
        " what should a positive torque do to omega?",
        see="0.2",
        patches=[{"omega + torque)": "omega - torque)"}],
    ),
    Mistake(
        "damping left out",
        hint="Your pendulum moves as if there were no damper. Does every method pass `damping` to"
        " `acceleration`? Is it used in the sum of torques?",
        see="p01",
        patches=[
            {"- damping * omega ": ""},
            {LOOP_BODY: "states[n + 1] = step(states[n], h, 0.0, torque)"},
        ],
    ),
]

INTEGRATION = [
    Mistake(
        "explicit Euler",
        hint="Your numbers are those of explicit Euler. Which velocity moves the position?",
        see="0.1",
        patches=[{EULER_POSITION: "theta + h * omega"}],
    ),
    Mistake(
        "position first",
        hint="You update the position first, and compute the acceleration at the new position."
        " That is a valid method, but it is not MuJoCo's. Does MuJoCo update the position or the"
        " velocity first?",
        see="0.1",
        patches=[
            {
                EULER_POSITION: "theta + h * omega",
                EULER_VELOCITY: f"{EULER_VELOCITY.removesuffix(',')} + h * omega,",
            }
        ],
    ),
    Mistake(
        "the constant-acceleration formula",
        hint="Your position has the term ½·a·h², as in the formula for constant acceleration. Does"
        " semi-implicit Euler have such a term?",
        see="0.1",
        patches=[
            {EULER_POSITION: "theta + h * (omega + new_omega) / 2"},
            {EULER_POSITION: "theta + h * new_omega + h * (new_omega - omega) / 2"},
        ],
    ),
    Mistake(
        "RK4's weights",
        hint="Your four slopes are right, but their mean is not RK4's. Should all four have the"
        " same weight? Do your weights add up to one?",
        see="1.3",
        patches=[
            {RK4_SUM: f"h * {mean}"}
            for mean in (
                "(k1 + k2 + k3 + k4) / 4",
                "(k1 + k2 + k3 + k4) / 6",
                "(k1 + 2 * k2 + 2 * k3 + k4) / 4",
                "(k1 + 2 * k2 + 2 * k3 + k4)",
                "(k1 + 2 * k2 + k3 + k4) / 6",
                "(2 * k1 + k2 + k3 + 2 * k4) / 6",
            )
        ],
    ),
    Mistake(
        "RK4's stages at the wrong times",
        hint="One of your RK4 stages has its trial state at the wrong time. At which time within"
        " the step should each of the four slopes be evaluated?",
        see="1.3",
        patches=[
            {"h * k3)": "h / 2 * k3)"},
            {"h / 2 * k1": "h * k1", "h / 2 * k2": "h * k2"},
            {"h / 2 * k1": "k1 / 2", "h / 2 * k2": "k2 / 2", "h * k3)": "k3)"},
        ],
    ),
    Mistake(
        "RK4's stages from the wrong slope",
        hint="One of your RK4 stages reuses an older slope. Each trial state is computed from the"
        " state at the start of the step, and one slope. Which slope?",
        see="1.3",
        patches=[
            {"h / 2 * k2": "h / 2 * k1"},
            {"h * k3)": "h * k2)"},
            {"h / 2 * k2": "h / 2 * k1", "h * k3)": "h * k1)"},
        ],
    ),
    Mistake(
        "RK4 on half of the state",
        hint="In your RK4 stages, either theta or omega keeps its value from the start of the step."
        " The state contains both. Does each of your trial states change both?",
        see="1.3",
        patches=[
            {"np.array([omega, acceleration(": "np.array([state[1], acceleration("},
            {"theta, omega = trial": "theta, omega = state[0], trial[1]"},
        ],
    ),
    Mistake(
        "a stale velocity at the damper",
        hint="Your RK4 is right until there is a damper. At each stage, from which state does"
        " `acceleration` get its omega?",
        see="1.3",
        patches=[{"[omega, acceleration(theta, omega,": "[omega, acceleration(theta, state[1],"}],
    ),
    Mistake(
        "a method that takes no step",
        hint="For one of the methods, your pendulum never moves. Does your code test for that"
        " method's name, with exactly the same spelling?",
        see="p01",
        patches=[
            {f": {stepper}": ": lambda state, *_: state"}
            for stepper in ("euler_step", "implicit_damping_step", "rk4_step")
        ],
    ),
    Mistake(
        "one method for both",
        hint='You return the same numbers for "euler" and for "rk4". Where does your code look at'
        " `method`, and how are the names spelt there?",
        see="p01",
        patches=[{"STEPPERS[method]": "euler_step"}, {"STEPPERS[method]": "rk4_step"}],
    ),
]

BOOKKEEPING = [
    Mistake(
        "states stored one row early",
        hint="Your motion is right, but every state is one row early. Which state should row 0"
        " hold? Does your loop overwrite that row?",
        see="0.1",
        patches=[
            {RETURN: "return np.vstack([states[1:], step(states[-1], h, damping, torque)])\n"},
            {RETURN: "return states[1:]\n"},
        ],
    ),
    Mistake(
        "states stored one row late",
        hint="Your first two rows are the same, so every state is one row late. Does your loop"
        " store the state before it takes the step, or after?",
        see="0.1",
        patches=[{RETURN: "return np.vstack([states[0], states[:-1]])\n"}],
    ),
    Mistake(
        "one row short",
        hint="You return one row too few: an off-by-one error. How many states are there in a run"
        " of three steps?",
        see="0.1",
        patches=[{RETURN: "return states[:-1]\n"}],
    ),
    Mistake(
        "an aliased array",
        hint="Your rows all show the same state. If you change an array in place and append it to a"
        " list on every step, how many arrays does the list hold?",
        see="0.1",
        patches=[
            {RETURN: "return np.array([states[-1]] * len(states))\n"},
            {RETURN: "return np.array([states[0]] + [states[-1]] * steps)\n"},
        ],
    ),
    Mistake(
        "a row changed in place",
        hint="Each step also overwrites the row that it started from. `states[n]` is a view of the"
        " table, not a copy: what does `+=` do to it?",
        see="0.1",
        patches=[{LOOP_BODY: "states[n] = states[n + 1] = step(states[n], h, damping, torque)"}],
    ),
    Mistake(
        "an integer array",
        hint="Your rows hold only whole numbers: the fractions are cut off as they are stored."
        " What is the dtype of your array, and which line of your code sets it?",
        see="0.1",
        patches=[
            {TABLE: "np.full((steps + 1, 2), 0)"},
            {RETURN: "return states.astype(int)\n"},
        ],
    ),
    Mistake(
        "a transposed result",
        hint="You return two long rows, one of angles and one of velocities."
        " What should a single row hold?",
        see="0.1",
        patches=[{RETURN: "return states.T\n"}],
    ),
    Mistake(
        "swapped columns",
        hint="Your numbers are right, but your two columns are swapped. Which comes first in a"
        " row, theta or omega?",
        see="p01",
        patches=[{RETURN: "return states[:, ::-1]\n"}],
    ),
    Mistake(
        "a wrapped angle",
        hint="Your angle jumps by a whole revolution. Does MuJoCo wrap a hinge's qpos into a fixed"
        " range?",
        see="p01",
        patches=[
            {RETURN: f"return np.column_stack([{wrapped}, states[:, 1]])\n"}
            for wrapped in ("states[:, 0] % (2 * np.pi)", "np.angle(np.exp(1j * states[:, 0]))")
        ],
    ),
    Mistake(
        "the initial velocity ignored",
        hint="Your pendulum always starts from rest. Where does your code use omega0?",
        see="0.1",
        patches=[{START: "states[0] = theta0, 0.0"}],
    ),
]

EXTENSIONS = [
    Mistake(
        "damping still explicit",
        hint='Your "euler_implicit_damping" gives the numbers of plain "euler". Should the'
        " damper's torque use the velocity at the start of the step, or at its end?",
        see="1.3",
        patches=[{": implicit_damping_step": ": euler_step"}],
    ),
    Mistake(
        "damping counted twice",
        hint="Your implicit method damps about twice as much as it should. The denominator already"
        " includes the damper. What should the acceleration in the numerator omit?",
        see="1.3",
        patches=[{"omega, 0.0, torque)": "omega, damping, torque)"}],
    ),
    Mistake(
        "implicit damping without the inertia",
        hint="Your implicit method damps too little. You add something to 1 in the denominator: is"
        " it a pure number, without units?",
        see="1.3",
        patches=[{"h * damping / HINGE_INERTIA": "h * damping"}],
    ),
    Mistake(
        "the motor left out",
        hint="Your pendulum moves as if the motor were off. Does every method pass `torque` to"
        " `acceleration`? Is it used in the sum of torques?",
        see="p01",
        patches=[
            {"omega + torque)": "omega)"},
            {LOOP_BODY: "states[n + 1] = step(states[n], h, damping, 0.0)"},
        ],
    ),
    Mistake(
        "the energy error at the end",
        hint="You report the energy error of the last row. The error rises and falls during each"
        " swing. Which of its values should `energy_error` return?",
        see="1.3",
        patches=[{LARGEST_ERROR: "abs(energy[-1] - energy[0])"}],
    ),
    Mistake(
        "the energy's whole range",
        hint="You report the difference between the highest energy and the lowest. From which"
        " energy should you measure the error?",
        see="p01",
        patches=[{LARGEST_ERROR: "np.ptp(energy)"}],
    ),
    Mistake(
        "the energy error with its sign",
        hint="You report the largest gain of energy. What does your function return if the energy"
        " only falls?",
        see="p01",
        patches=[{LARGEST_ERROR: "np.max(energy - energy[0])"}],
    ),
    Mistake(
        "the potential energy's sign",
        hint="Your energy varies by several joules in each swing. As the bob falls and gains"
        " speed, should its potential energy rise or fall, and what does yours do?",
        see="0.1",
        patches=[{"omega**2 - MASS": "omega**2 + MASS"}],
    ),
    Mistake(
        "the kinetic energy of a point",
        hint="Your kinetic energy is a little too small."
        " Does it use the same inertia as your acceleration?",
        see="p01",
        patches=[{"0.5 * HINGE_INERTIA": "0.5 * MASS * LENGTH**2"}],
    ),
    Mistake(
        "the intercept for the slope",
        hint="You return the intercept (the constant term) of the fitted line, and not its slope."
        " In which order does np.polyfit give its coefficients?",
        see="p01",
        patches=[{"exponent, _ =": "_, exponent ="}],
    ),
    Mistake(
        "a line through the ends",
        hint="Your line passes through the first point and the last. How should the points between"
        " them affect a least-squares fit?",
        see="p01",
        patches=[
            {"(step_sizes), np.log(errors)": "(step_sizes)[[0, -1]], np.log(errors)[[0, -1]]"}
        ],
    ),
    Mistake(
        "a straight line on plain axes",
        hint="You fit a straight line to the errors themselves."
        " On which axes is error = C·h^p a straight line?",
        see="1.3",
        patches=[{"np.log(step_sizes), np.log(errors)": "step_sizes, errors"}],
    ),
]

MISTAKES = PHYSICS + INTEGRATION + BOOKKEEPING + EXTENSIONS
