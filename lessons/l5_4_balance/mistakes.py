"""The errors that people really make in Lesson 5.4."""

from mjcourse.grading import Mistake

# Pieces of solution.py that several mistakes patch.
SOLVE = "-np.linalg.solve(M, np.hstack([stiffness, damping]))"
TORQUE = "K[1, 0] * roll + K[1, 1] * steer"

MISTAKES = [
    Mistake(
        "accelerations with the wrong sign",
        hint="Your accelerations have the wrong sign, so a parked bicycle would swing like a"
        " hanging pendulum. What happens to a term when you move it to the other side of an"
        " equation?",
        see="5.4",
        patches=[{SOLVE: SOLVE[1:]}],
    ),
    Mistake(
        "the inverse entry by entry",
        hint="You multiply by the inverse of M element by element. What does * do with two arrays,"
        " and what does @ do?",
        see="1.2",
        patches=[{SOLVE: "-np.tile(np.linalg.inv(M), 2) * np.hstack([stiffness, damping])"}],
    ),
    Mistake(
        "the inverse on the right",
        hint="You multiply by the inverse of M from the right. From which side must you multiply"
        " the equation to isolate the accelerations?",
        see="1.2",
        patches=[{SOLVE: "-np.hstack([stiffness @ np.linalg.inv(M), damping @ np.linalg.inv(M)])"}],
    ),
    Mistake(
        "the blocks exchanged",
        hint="Your K0 and K2 multiply the rates, and your C1 multiplies the angles."
        " Which entries of the state do the first two columns multiply?",
        see="5.4",
        patches=[{"[stiffness, damping]": "[damping, stiffness]"}],
    ),
    Mistake(
        "the rates' terms without the speed",
        hint="Your last two columns are the same at every speed. Does a wheel that is not spinning"
        " have a gyroscopic effect?",
        see="5.4",
        patches=[{"damping = speed * C1": "damping = C1"}],
    ),
    Mistake(
        "the stiffness without gravity",
        hint="Your bicycle falls as if gravity were 1 m/s². Is g already inside K0?",
        see="5.4",
        patches=[{"stiffness = GRAVITY * K0": "stiffness = K0"}],
    ),
    Mistake(
        "a coarse search",
        hint="Your weave speed is close, but it is a multiple of 0.01 m/s. The test's tolerance is"
        " 0.002 m/s. How can you refine your search?",
        see="5.4",
        patches=[{"return float(fast)": "return float(np.ceil(100 * fast) / 100)"}],
    ),
    Mistake(
        "a term of the determinant lost",
        hint="Your determinant is missing one of its two terms that contain v². Expand both"
        " diagonal products. How many entries of K2 are not zero?",
        see="5.4",
        patches=[
            {"K0[1, 0] * K2[0, 1] - K0[0, 0] * K2[1, 1]": "-K0[0, 0] * K2[1, 1]"},
        ],
    ),
    Mistake(
        "the capsize speed squared",
        hint="You return the square of the capsize speed. Which power of the speed is in the"
        " determinant?",
        see="5.4",
        patches=[{"np.sqrt(at_rest / lost_with_speed)": "at_rest / lost_with_speed"}],
    ),
    Mistake(
        "the determinant without gravity",
        hint="Your capsize speed is the correct one divided by the square root of g."
        " How many factors of g are in each term of the determinant?",
        see="5.4",
        patches=[{"GRAVITY * np.linalg.det(K0)": "np.linalg.det(K0)"}],
    ),
    Mistake(
        "steering out of the turn",
        hint="Your bicycle leans to the right and steers to the left. The two terms of the roll"
        " equation add up to zero. What does that imply about their signs?",
        see="5.4",
        patches=[{"steer = -K[0, 0]": "steer = K[0, 0]"}],
    ),
    Mistake(
        "the steer from the steering equation",
        hint="You return the steer at which the handlebar needs no torque. Which of the two"
        " equations has zero on its right-hand side?",
        see="5.4",
        patches=[{"-K[0, 0] * roll / K[0, 1]": "-K[1, 0] * roll / K[1, 1]"}],
    ),
    Mistake(
        "the stiffness taken as symmetric",
        hint="Your steer is correct, but your torque uses an entry of the roll equation. K0 is"
        " symmetric. Is K2 symmetric too?",
        see="5.4",
        patches=[{TORQUE: "K[0, 1] * roll + K[1, 1] * steer"}],
    ),
    Mistake(
        "the handlebar's torque on the rider",
        hint="Your torque has the correct magnitude and the wrong sign. Is the equation's torque"
        " that of the rider on the handlebar, or that of the handlebar on the rider?",
        see="5.4",
        patches=[{TORQUE: f"-({TORQUE})"}],
    ),
]
