"""The errors that people really make in Lesson 2.5."""

from mjcourse.grading import Mistake

# Pieces of solution.py that several mistakes patch.
WRAPPED = "(turned + np.pi) % (2 * np.pi) - np.pi"
BEARING = "np.arctan2(outward[1], outward[0])"
FROM_CIRCLE = "radius - side * np.linalg.norm(outward)"
EFFECT = "powers[state - 1 - push] @ B"
WEIGHTS = "np.kron(np.eye(steps), Q), np.kron(np.eye(steps), R)"

PATH = [
    Mistake(
        "an unsigned lateral error",
        hint="Your lateral error has the correct size, but is never negative. How could a"
        " controller use it to choose the direction of steering?",
        see="2.5",
        patches=[{"float(lateral_error)": "abs(lateral_error)"}],
    ),
    Mistake(
        "the error measured along the world's axis",
        hint="Your lateral error on a line is correct only if the line runs along the world's x"
        " axis. Which direction is to the left of a path whose heading is not zero?",
        see="0.2",
        patches=[{"offset @ left": "offset[1]"}],
    ),
    Mistake(
        "a centre that ignores the start's heading",
        hint="Your errors in a bend are correct only if the path starts along the world's x axis."
        " The centre lies to the left of the start. Which direction is left if the start's heading"
        " is not zero?",
        see="2.5",
        patches=[{"radius * left": "radius * np.array([0.0, 1.0])"}],
    ),
    Mistake(
        "outside taken for left",
        hint="Your lateral error is correct in a bend to one side, and has the wrong sign in a"
        " bend to the other. Is the inside of a bend always on the driver's left?",
        see="2.5",
        patches=[
            {FROM_CIRCLE: "abs(radius) - np.linalg.norm(outward)"},
            {FROM_CIRCLE: "np.linalg.norm(outward) - abs(radius)"},
        ],
    ),
    Mistake(
        "a distance taken from a negative radius",
        hint="In a right-hand bend, your lateral error is about as large as the circle's diameter."
        " What is the sign of 1 / curvature there, and what is the sign of a distance?",
        see="2.5",
        patches=[{FROM_CIRCLE: "radius - np.linalg.norm(outward)"}],
    ),
    Mistake(
        "the heading at the start",
        hint="In a bend, your heading error grows as the car goes round."
        " At which point of the path should you read its heading?",
        see="2.5",
        patches=[{"pose[2] - path_heading": "pose[2] - start[2]"}],
    ),
    Mistake(
        "every circle anticlockwise",
        hint="In a right-hand bend, your heading error is wrong by π. Seen from above, in which"
        " direction does that path go round its centre?",
        see="2.5",
        patches=[{"side * np.pi / 2": "np.pi / 2"}],
    ),
    Mistake(
        "a direction from a ratio",
        hint="Your heading error is correct on one half of the circle, and wrong by π on the"
        " other. Do you find a direction from the ratio y / x? Is that ratio different for (x, y)"
        " and (−x, −y)?",
        see="2.5",
        patches=[{BEARING: "np.arctan(outward[1] / outward[0])"}],
    ),
    Mistake(
        "arctan2's arguments swapped",
        hint="In a bend, the path's heading turns the wrong way as your car goes round."
        " Which component does np.arctan2 take first?",
        see="2.5",
        patches=[{BEARING: "np.arctan2(outward[0], outward[1])"}],
    ),
    Mistake(
        "a heading error that is not wrapped",
        hint="Your heading error is wrong by a multiple of 2π. Between which two values must it"
        " lie? Test it after several laps, and also for a car that points slightly to the"
        " right of the path.",
        see="2.5",
        patches=[{WRAPPED: "turned"}, {WRAPPED: "turned % (2 * np.pi)"}],
    ),
    Mistake(
        "the heading error reversed",
        hint="Your heading error has the correct size and the wrong sign. What sign should it have"
        " when the car points to the left of the path?",
        see="2.5",
        patches=[{"pose[2] - path_heading": "path_heading - pose[2]"}],
    ),
]

PREDICTION = [
    Mistake(
        "powers entry by entry",
        hint="Your powers of A are not matrix powers. What do ** and * do to two-dimensional"
        " arrays, and what is A**0?",
        see="2.5",
        patches=[
            {"np.linalg.matrix_power(A, k)": "A**k if k else np.eye(len(A))"},
            {EFFECT: "A ** (state - 1 - push) @ B"},
        ],
    ),
    Mistake(
        "a prediction that begins with the present",
        hint="The first block of your Phi leaves the state as it is. Which state comes first in S?",
        see="2.5",
        patches=[{"powers[1:]": "powers[:-1]"}],
    ),
    Mistake(
        "one power of A too many",
        hint="Each block of your Gamma is multiplied by A once too often. With steps = 1, what"
        " should Gamma be?",
        see="2.5",
        patches=[{EFFECT: "powers[state - push] @ B"}],
    ),
    Mistake(
        "the power counted from the start",
        hint="In your Gamma, a block's power of A depends only on its row, or only on its column."
        " In s_3, how many times has the effect of u_1 been multiplied by A?",
        see="2.5",
        patches=[{EFFECT: "powers[state - 1] @ B"}, {EFFECT: "powers[push] @ B"}],
    ),
    Mistake(
        "an empty diagonal",
        hint="The blocks on the diagonal of your Gamma are zero."
        " Which is the first state that u_0 changes, and does your loop reach it?",
        see="2.5",
        patches=[{"push < state else": "push < state - 1 else"}],
    ),
]

PLAN = [
    Mistake(
        "a plan with the wrong sign",
        hint="Your plan is the exact negative of the best one. At the minimum of the cost, what"
        " does P @ U equal?",
        see="2.5",
        patches=[{"solve(P, -q)": "solve(P, q)"}],
    ),
    Mistake(
        "a stray factor of two",
        hint="Your plan is twice or half the best one. The standard form has a factor of ½ in one"
        " term. Are your P and q consistent with that?",
        see="2.5",
        patches=[{"P = 2 * (": "P = ("}, {"q = 2 * ": "q = "}],
    ),
    Mistake(
        "kron's arguments swapped",
        hint="Your plan is correct for one step, and wrong for more. Print your large weight"
        " matrix for two steps. Is it block-diagonal, with whole copies of Q?",
        see="2.5",
        patches=[{WEIGHTS: "np.kron(Q, np.eye(steps)), np.kron(R, np.eye(steps))"}],
    ),
    Mistake(
        "weights missing from the linear term",
        hint="Your plan would be correct if Q were the identity. When you expand the cost, which"
        " of its terms contain Q?",
        see="2.5",
        patches=[{"all_Q @ Phi": "Phi"}],
    ),
    Mistake(
        "the inputs reshaped in the wrong order",
        hint="Your plan has the correct numbers in the wrong places. Is the second entry of U the"
        " first step's second input, or the second step's first input?",
        see="2.5",
        patches=[{"reshape(steps, -1)": "reshape(-1, steps).T"}],
    ),
]

MISTAKES = PATH + PREDICTION + PLAN
