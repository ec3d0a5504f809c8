"""The errors that people really make in Lesson 4.1."""

from mjcourse.grading import Mistake

# A piece of solution.py that several mistakes patch.
HEIGHT = "contact[0] * sideways / upwards"

INSTANT_CENTRE = [
    Mistake(
        "the intersection on the wrong side",
        hint="Your point is on the lower arm's line, but on the wrong side of its pivot. Set a"
        " point of one line equal to a point of the other. Which terms change sign when you"
        " rearrange?",
        see="4.1",
        patches=[{"inner[1] - inner[0]": "inner[0] - inner[1]"}],
    ),
    Mistake(
        "a transposed matrix",
        hint="Your matrix is the transpose of the one that you need. In `matrix @ (a, b)`, does"
        " the number `a` multiply a row or a column?",
        see="4.1",
        patches=[{"np.column_stack([lower, -upper])": "np.array([lower, -upper])"}],
    ),
    Mistake(
        "a distance from the wrong end of the arm",
        hint="Your point is shifted along the lower arm by exactly that arm's length. From which"
        " end of the arm does your equation measure, and to which end do you add the result?",
        see="4.1",
        patches=[{"inner[0] + along_lower * lower": "outer[0] + along_lower * lower"}],
    ),
    Mistake(
        "the two arms' unknowns swapped",
        hint="Your point is on the lower arm's line, but not on the upper arm's. To which arm"
        " does each of your two unknowns belong?",
        see="4.1",
        patches=[{"along_lower, _ =": "_, along_lower ="}],
    ),
]

ROLL_CENTRE = [
    Mistake(
        "a z coordinate instead of a height",
        hint="Your roll centre is correct only when the contact point is at z = 0. The axes are"
        " fixed to the chassis. Where is the ground after the wheel has risen?",
        see="4.1",
        patches=[{HEIGHT: f"contact[1] + {HEIGHT}"}],
    ),
    Mistake(
        "the roll centre's sign",
        hint="Your roll centre's height has the correct size and the wrong sign. If the contact"
        " point moves outboard as it rises, which way does the normal to its path slope?",
        see="4.1",
        patches=[{HEIGHT: f"-{HEIGHT}"}],
    ),
    Mistake(
        "the contact point's y without its sign",
        hint="Your roll centre is correct on the left of the car, and has the wrong sign on the"
        " right. Which factors of the formula change sign in a mirror image?",
        see="4.1",
        patches=[{HEIGHT: "abs(contact[0]) * sideways / upwards"}],
    ),
    Mistake(
        "parallel arms treated as horizontal",
        hint="Your roll centre is on the ground, although the parallel arms slope. In which"
        " direction does the contact point move when the upright does not rotate?",
        see="4.1",
        patches=[{HEIGHT: f"{HEIGHT} if _turn else 0"}],
    ),
]

CONTACT = [
    Mistake(
        "a contact point directly below the centre",
        hint="Your contact point is directly below the wheel centre. Is that point on the rim of"
        " a cambered wheel?",
        see="4.1",
        patches=[{"UP - (UP @ axle) * axle": "UP"}],
    ),
    Mistake(
        "a direction that is not normalised",
        hint="Your contact point is in the correct direction from the centre, but just inside the"
        " rim. How long is a unit vector after you subtract one of its components?",
        see="4.1",
        patches=[{" / np.linalg.norm(up_the_wheel)": ""}],
    ),
    Mistake(
        "the axial component added",
        hint="Your contact point is one radius from the centre, but not in the wheel's plane."
        " What is the dot product of your direction with the axle, and what should it be?",
        see="4.1",
        patches=[{"UP - (UP @ axle)": "UP + (UP @ axle)"}],
    ),
]

STEERING = [
    Mistake(
        "the ground at z = 0",
        hint="You extend the steering axis down to z = 0. The axes are fixed to the chassis."
        " Where is the ground after the wheel has risen?",
        see="4.1",
        patches=[{"lower_ball[2] - contact[2]": "lower_ball[2]"}],
    ),
    Mistake(
        "the car's axes instead of the wheel's",
        hint="Your scrub and trail are correct only when the wheel is not steered. Are 'ahead'"
        " and 'inboard' the car's directions or the wheel's?",
        see="4.1",
        patches=[
            {
                "np.array([axle[0], axle[1], 0.0]) / np.hypot(axle[0], axle[1])": (
                    "np.array([0.0, np.sign(axle[1]), 0.0])"
                )
            }
        ],
    ),
    Mistake(
        "a projected axle that is not normalised",
        hint="Your scrub and trail are slightly too short when the wheel has camber. How long is"
        " the projection of a unit axle onto the ground?",
        see="4.1",
        patches=[{" / np.hypot(axle[0], axle[1])": ""}],
    ),
    Mistake(
        "a right wheel's forward direction reversed",
        hint="Your trail has the wrong sign on the right of the car. Seen from above, rotate the"
        " outboard direction clockwise by 90°. Where does it point for a right wheel?",
        see="0.2",
        patches=[{"np.sign(axle[1]) * np.cross": "np.cross"}],
    ),
    Mistake(
        "the scrub's sign",
        hint="Your scrub has the correct size and the wrong sign. For a positive scrub, on which"
        " side of the contact point does the steering axis meet the ground?",
        see="4.1",
        patches=[{"float(-offset @ outboard)": "float(offset @ outboard)"}],
    ),
]

MISTAKES = INSTANT_CENTRE + ROLL_CENTRE + CONTACT + STEERING
