"""The errors that people really make in Lesson 2.3."""

from mjcourse.grading import Mistake

# Pieces of solution.py that several mistakes patch.
RETURN = "return np.array([vy_rate, r_rate])"
GENTLE = "np.abs(ay) <= LINEAR_LIMIT"
FIT = "slope, _offset = np.polyfit(ay[gentle], extra_steering[gentle], 1)"

HUB = [
    Mistake(
        "the inner wheel faster",
        hint="Your left hubs speed up when the car turns left. Which side of the car travels the"
        " shorter distance in a left-hand bend?",
        see="2.3",
        patches=[{"vx - r * y": "vx + r * y"}],
    ),
    Mistake(
        "a yaw velocity along the position vector",
        hint="In your code, yaw gives a hub a velocity that is parallel to its position vector."
        " When a body turns left about its centre, which way does a point ahead of that centre"
        " move?",
        see="2.3",
        patches=[{"vx - r * y": "vx - r * x", "vy + r * x": "vy + r * y"}],
    ),
    Mistake(
        "the rotation reversed",
        hint="Your hub's velocity is correct until the wheel is steered. A car goes straight, with"
        " a wheel turned to the left. To which side of that wheel does its hub move?",
        see="0.2",
        patches=[{"np.sin(delta)": "-np.sin(delta)"}],
    ),
    Mistake(
        "a component overwritten",
        hint="Your speed along the wheel is correct, but the one across it is not. Does your"
        " second line use a variable that the first has just changed?",
        see="0.2",
        patches=[{"- sin * forward": "- sin * along"}],
    ),
    Mistake(
        "a small angle",
        hint="Your error is small for a small steering angle, and grows with the angle. The"
        " single-track model assumes small angles. Is that assumption allowed in this function?",
        see="2.3",
        patches=[{"np.cos(delta), np.sin(delta)": "1.0, delta"}],
    ),
]

MATRIX = [
    Mistake(
        "a frame that does not turn",
        hint="One entry of your matrix is wrong by exactly the car's speed. Force divided by mass"
        " is a_y. Is that the same as the derivative of v_y?",
        see="2.3",
        patches=[{" / mass - turning": " / mass"}],
    ),
    Mistake(
        "the turning term's sign",
        hint="One entry of your matrix is wrong by twice the car's speed. With no force, a moving"
        " car yaws to the left. Towards which of its sides does its velocity then point?",
        see="2.3",
        patches=[{" / mass - turning": " / mass + turning"}],
    ),
    Mistake(
        "the turning term divided by the mass",
        hint="Your term for the rotating frame is almost zero. Is r·v_x a force or an"
        " acceleration, and what have you divided it by?",
        see="2.3",
        patches=[{") / mass - turning": " - turning) / mass"}],
    ),
    Mistake(
        "a force along the slip",
        hint="Your side forces have the same direction as the lateral slip. What is the sign of"
        " the side force when the slip angle is positive?",
        see="2.1",
        patches=[{"= -k_f *": "= k_f *", "= -k_r *": "= k_r *"}],
    ),
    Mistake(
        "the rear axle in front",
        hint="Your rear axle acts as if it were ahead of the centre of mass. `cg_to_rear` is a"
        " length. What is the rear axle's x coordinate, in its slip angle and in its moment?",
        see="2.3",
        patches=[
            {"[1.0, -cg_to_rear]": "[1.0, cg_to_rear]"},
            {"- cg_to_rear * rear_force": "+ cg_to_rear * rear_force"},
        ],
    ),
    Mistake(
        "the coupling reversed",
        hint="In the off-diagonal entries, both axles' terms have the wrong sign. Let the car"
        " slide to the left with no yaw. Which way does each axle's force turn the car?",
        see="2.3",
        patches=[
            {
                "[1.0, cg_to_front]": "[1.0, -cg_to_front]",
                "[1.0, -cg_to_rear]": "[1.0, cg_to_rear]",
                "r_rate = (": "r_rate = -(",
            }
        ],
    ),
    Mistake(
        "a minus sign inside the bracket",
        hint="On your diagonal, the front axle damps the motion but the rear axle amplifies it."
        " Both should damp it. Does your minus sign apply to both terms of the sum?",
        see="2.3",
        patches=[
            {RETURN: f"r_rate[1] += 2 * cg_to_rear * rear_force[1] / inertia\n    {RETURN}"},
            {RETURN: f"vy_rate[0] -= 2 * rear_force[0] / mass\n    {RETURN}"},
        ],
    ),
    Mistake(
        "two tyres counted twice",
        hint="Your tyres' forces are twice the plant's. Is k_f one tyre's stiffness, or an axle's?",
        see="2.3",
        patches=[{"= -k_f *": "= -2 * k_f *", "= -k_r *": "= -2 * k_r *"}],
    ),
    Mistake(
        "a product that is not bracketed",
        hint="An entry of your matrix grows with speed, where the plant's shrinks. How does Python"
        " evaluate a / b * c?",
        see="2.3",
        patches=[
            {
                " cg_to_front]) / speed": " cg_to_front]) * speed",
                "-cg_to_rear]) / speed": "-cg_to_rear]) * speed",
            }
        ],
    ),
    Mistake(
        "a transposed matrix",
        hint="Your matrix has the correct four numbers, but two are exchanged. In `matrix @"
        " state`, does a row or a column give the derivative of v_y?",
        see="1.3",
        patches=[{"[vy_rate, r_rate])": "[vy_rate, r_rate]).T"}],
    ),
]

STIFFNESS = [
    Mistake(
        "each axle with the other's mass",
        hint="Your stiffness is correct only when the centre of mass is midway between the axles."
        " If it moves forwards, which length shrinks, and which axle carries more?",
        see="2.3",
        patches=[{"front_mass, rear_mass =": "rear_mass, front_mass ="}],
    ),
    Mistake(
        "the characteristic speed",
        hint="With your rear stiffness the car understeers, so it is stable at any speed. What is"
        " the sign of the gradient of a car that has a critical speed?",
        see="2.3",
        patches=[{"= -wheelbase /": "= wheelbase /"}],
    ),
    Mistake(
        "a speed that is not squared",
        hint="Your rear stiffness is far too low: the car would be unstable well below top_speed."
        " What is the unit of the gradient? Does every term in your equation for the gradient have"
        " that unit?",
        see="2.3",
        patches=[{"top_speed**2": "top_speed"}],
    ),
    Mistake(
        "a neutral car",
        hint="Your rear stiffness makes the car neutral, which is more than necessary. How much"
        " may the car oversteer, if it never exceeds top_speed?",
        see="2.3",
        patches=[{"-wheelbase / top_speed**2": "0.0"}],
    ),
]

GRADIENT = [
    Mistake(
        "the kinematic angle not subtracted",
        hint="You fit the whole steering angle against a_y. How much of that angle would the same"
        " bend need at very low speed?",
        see="2.3",
        patches=[{"delta - wheelbase * r / vx": "delta"}],
    ),
    Mistake(
        "a line through the origin",
        hint="Your gradient is correct only when the steering sensor has no offset. If every angle"
        " has the same error, does the line still pass through the origin?",
        see="2.3",
        patches=[
            {FIT: "slope = np.mean(extra_steering[gentle] / ay[gentle])"},
            {FIT: "slope = ay[gentle] @ extra_steering[gentle] / (ay[gentle] @ ay[gentle])"},
        ],
    ),
    Mistake(
        "every bend kept",
        hint="Your gradient is wrong when the log contains hard bends. Over what range of a_y is"
        " the handling diagram a straight line?",
        see="2.3",
        patches=[{GENTLE: "np.abs(ay) < np.inf"}],
    ),
    Mistake(
        "hard right-hand bends kept",
        hint="You exclude hard left-hand bends, but keep hard right-hand bends. What is the sign"
        " of a_y in a right-hand bend?",
        see="2.3",
        patches=[{GENTLE: "ay <= LINEAR_LIMIT"}],
    ),
    Mistake(
        "the sign of a_y lost",
        hint="Your gradient is correct only when every bend is to the left. You correctly use"
        " |a_y| to decide which bends to keep. But where on the handling diagram does a"
        " right-hand bend belong?",
        see="2.3",
        patches=[{"ay = r * vx": "ay = np.abs(r * vx)"}],
    ),
    Mistake(
        "the axes swapped",
        hint="You return the reciprocal of the gradient."
        " Which of np.polyfit's arguments goes along the horizontal axis?",
        see="2.3",
        patches=[{"ay[gentle], extra_steering[gentle]": "extra_steering[gentle], ay[gentle]"}],
    ),
    Mistake(
        "the intercept for the slope",
        hint="You return the steering sensor's offset. In which order does np.polyfit return a"
        " line's two coefficients?",
        see="2.3",
        patches=[{"slope, _offset =": "_offset, slope ="}],
    ),
]

MISTAKES = HUB + MATRIX + STIFFNESS + GRADIENT
