"""The errors that people really make in Project 7."""

from mjcourse.grading import Mistake

GEOMETRY = [
    Mistake(
        "a point that does not rotate with the upright",
        hint="Your point keeps a constant offset from the lower ball joint, in the car's axes."
        " When the upright rotates, which three numbers stay constant?",
        see="0.2",
        patches=[
            {
                "upright_frame(q) @ address(hardpoints, name)": "hardpoints[name]"
                ' - hardpoints["lower_ball"]'
            }
        ],
    ),
    Mistake(
        "normalised basis vectors",
        hint="Your point is correct on an undeformed upright, and wrong on a stretched one. Have"
        " you changed the length of any basis vector?",
        see="p07",
        patches=[{"np.cross(e2, e3)": "np.cross(e2, e3) / np.linalg.norm(np.cross(e2, e3))"}],
    ),
    Mistake(
        "the basis vectors as rows",
        hint="Your point is correct in the design position, and wrong when the upright rotates."
        " When your matrix multiplies the local coordinates, does the first coordinate"
        " multiply a row or a column?",
        see="0.2",
        patches=[{"np.column_stack([e2,": "np.array([e2,"}],
    ),
    Mistake(
        "toe for the left side only",
        hint="Your toe is correct on the left of the car, and wrong on the right. In which"
        " direction along y does a right wheel's axis point? In which direction does it turn"
        " when the wheel toes in?",
        see="4.1",
        patches=[
            {"side * axle[1]": "axle[1]"},
            {"np.arctan2(axle[0], side * axle[1])": "np.arctan(axle[0] / axle[1])"},
        ],
    ),
    Mistake(
        "a spindle that does not move",
        hint="Your angles are correct in the design position, and wrong after the wheel has"
        " moved. Two points define the wheel's axis. Which of them move with the upright?",
        see="p07",
        patches=[{'carry(hardpoints, q, "spindle")': 'hardpoints["spindle"]'}],
    ),
    Mistake(
        "the camber's sign",
        hint="Your camber has the correct size and the wrong sign. If the top of the wheel leans"
        " outward, does the outer end of its axis rise or fall?",
        see="4.1",
        patches=[{"-np.arcsin(": "np.arcsin("}],
    ),
    Mistake(
        "an axis that is not normalised",
        hint="The sine of your camber is multiplied by the distance from the spindle to the wheel"
        " centre. How long must a vector be for its z component to be a sine?",
        see="0.2",
        patches=[{"axle[2] / np.linalg.norm(axle)": "axle[2]"}],
    ),
]

EQUATIONS = [
    Mistake(
        "squared lengths",
        hint="Your residuals are differences of squared lengths. They are zero in the correct"
        " positions, but which unit does the brief require?",
        see="p07",
        patches=[{"length - design_length": "length**2 - design_length**2"}],
    ),
    Mistake(
        "the height instead of the travel",
        hint="Your last residual is wrong by the wheel centre's design height. From where is"
        " travel measured?",
        see="4.1",
        patches=[{' - hardpoints["wheel_centre"][2]': ""}],
    ),
    Mistake(
        "a link's row that is not a unit vector",
        hint="Each link's row of your Jacobian is multiplied by that link's length. If one end"
        " moves 1 mm along the link, how much does the link stretch?",
        see="4.1",
        patches=[{"span / np.linalg.norm(span)": "span"}],
    ),
    Mistake(
        "the design length instead of the current length",
        hint="Your links' rows are correct only when each link has its design length. How long is"
        " your unit vector when the link is stretched?",
        see="4.1",
        patches=[{"norm(span)": "norm(hardpoints[end] - hardpoints[start])"}],
    ),
    Mistake(
        "a link with one end",
        hint="Your rows are correct for the arms, and wrong for the upright's edges. Both ends of"
        " an edge move. How does the length change when the first end moves towards the"
        " second?",
        see="4.1",
        patches=[{"= -direction": "= 0.0"}, {"= -direction": "= direction"}],
    ),
    Mistake(
        "missing chain-rule terms for the lower ball",
        hint="In your last row, only the lower ball joint's entries are wrong. That joint is the"
        " frame's origin. Where else does it appear in the formula for z? As a check, raise all"
        " three points by 1 mm, and then move them along x and y.",
        see="p07",
        patches=[{" - by_e2 - by_e3": ""}],
    ),
    Mistake(
        "the number of links instead of the rank",
        hint="You assume that every link removes one motion. Does a third link on a wishbone"
        " prevent any motion that the first two allow?",
        see="4.1",
        patches=[{"> ZERO": ">= 0"}],
    ),
    Mistake(
        "the drive counted as a link",
        hint="You find no motion in a correct corner. Which row of the Jacobian sets the wheel's"
        " height, and does not describe a link?",
        see="4.1",
        patches=[{"links)[:-1]": "links)"}],
    ),
]

SWEEPS = [
    Mistake(
        "a convergence tolerance that is too large",
        hint="Your sweep returns positions whose residuals are small, but far above rounding"
        " error. When does your iteration stop, and how many more steps would Newton's method"
        " need?",
        see="4.1",
        patches=[{"CLOSED = 1e-12": "CLOSED = 1e-3"}],
    ),
    Mistake(
        "negative residuals overlooked",
        hint="In your sweep, the wheel moves for negative travels, but stays in the design"
        " position for positive ones. What is the sign of the last residual when an upward step"
        " begins? Does your stopping test detect it?",
        see="p07",
        patches=[{"np.abs(gaps).max()": "gaps.max()"}],
    ),
    Mistake(
        "a continuation step that is too long",
        hint="On the awkward corner your residuals are zero, but the solution is on another"
        " branch. How far was your initial guess from the solution? How could it be closer?",
        see="4.1",
        patches=[
            {"LONGEST_STEP = 0.01": "LONGEST_STEP = 1.0", "ITERATIONS = 8": "ITERATIONS = 30"}
        ],
    ),
    Mistake(
        "a failure returned as an answer",
        hint="You return numbers for an unreachable travel. What are the residuals there, and"
        " what does your code do when it reaches the iteration limit?",
        see="4.1",
        patches=[{"gaps)[0]\n    return None": "gaps)[0]\n    return q"}],
    ),
    Mistake(
        "no recovery from a failure",
        hint="After one unreachable travel, the next travel also fails. From which position, and"
        " from which travel, does the next continuation start?",
        see="p07",
        patches=[
            {"if solved is not None:": "if solved is None:\n            break\n        else:"}
        ],
    ),
]

CURES = [
    Mistake(
        "the shift for the point",
        hint="You return a point near the origin. Is that the new position of tie_inner, or its"
        " displacement?",
        see="p07",
        patches=[{"return stock + shift": "return shift"}],
    ),
    Mistake(
        "only the height optimised",
        hint="You move tie_inner only up or down. That removes the slope of the toe curve. What"
        " shape remains, and which coordinate changes it?",
        see="p07",
        patches=[{"np.eye(3)[1:]": "np.eye(3)[2:]"}],
    ),
    Mistake(
        "the toe minimised instead of its change",
        hint="Your result depends on the wheel's toe in the design position. Can any position of"
        " tie_inner change that toe? From which value should you measure the errors?",
        see="p07",
        patches=[{" - static_toe": ""}],
    ),
]

EXTENSIONS = [
    Mistake(
        "a stretch instead of a strain",
        hint="Your sensitivities are per metre of stretch. By how many metres does a strain of 1"
        " stretch a link?",
        see="4.1",
        patches=[{" * lengths": ""}],
    ),
    Mistake(
        "the motion ratio's sign",
        hint="Your motion ratio has the correct size and the wrong sign. As the wheel rises, does"
        " the shock lengthen or shorten? Which of those is positive?",
        see="p07",
        patches=[{"return seat_velocity": "return -seat_velocity"}],
    ),
]

MISTAKES = GEOMETRY + EQUATIONS + SWEEPS + CURES + EXTENSIONS
