"""The errors that people really make in Lesson 6.3."""

from mjcourse.grading import Mistake

# Pieces of solution.py that several mistakes patch.
SOLVE = "np.linalg.lstsq(force_per_newton, data.qfrc_bias)[0]"
COMPOSE = "A, B = A_step @ A, A_step @ B + B_step"
ABSOLUTE_SENT = {"pending.append(command - hover)": "pending.append(command)"}
ABSOLUTE_FIRST = {"[np.zeros(model.nu)] * delay": "[hover] * delay"}

TRIM = [
    Mistake(
        "equal thrusts",
        hint="Your four thrusts carry the weight, but they are equal."
        " Where is the parcel, and what does its weight do to the roll and the pitch?",
        see="6.3",
        patches=[{SOLVE: "np.full(4, model.body_mass.sum() * 9.81 / 4)"}],
    ),
    Mistake(
        "no force measured",
        hint="Your thrusts are all zero, so one of the forces that you read was zero. These motors"
        " lag: does their force follow ctrl or act? And has mj_forward run before you read it?",
        see="1.2",
        patches=[
            {"data.act[:] = one_newton": "data.ctrl[:] = one_newton"},
            {"        mujoco.mj_forward(model, data)\n": ""},
        ],
    ),
    Mistake(
        "the bias force's sign",
        hint="Your thrusts have the right size, but they pull down."
        " On which side of the equation of motion does MuJoCo put qfrc_bias?",
        see="1.2",
        patches=[{SOLVE: f"-{SOLVE}"}],
    ),
]

LINEAR_MODEL = [
    Mistake(
        "linearised with the rotors stopped",
        hint="In your A, a tilt causes no horizontal acceleration, as in free fall."
        " Which part of the state holds the rotors' thrust, and what is it at your trim point?",
        see="6.3",
        patches=[{"data.ctrl[:] = data.act[:] = thrusts": "data.ctrl[:] = thrusts"}],
    ),
    Mistake(
        "linearised at the default pose",
        hint="Your A is the same for every heading. When the quadrotor faces the other way,"
        " in which direction of the world does a nose-down tilt accelerate it?",
        see="6.3",
        patches=[{"    data.qpos[:] = qpos\n": ""}],
    ),
    Mistake(
        "one step for a whole period",
        hint="Your matrices do not change with `steps`."
        " How much time does the result of mjd_transitionFD cover?",
        see="6.3",
        patches=[{"range(steps - 1)": "range(0)"}],
    ),
    Mistake(
        "an elementwise power",
        hint="In your A for a whole period, the velocity has almost no effect on the position."
        " What do * and ** do to NumPy arrays?",
        see="6.3",
        patches=[{"A_step @ A,": "A_step * A,"}],
    ),
    Mistake(
        "the held command miscounted",
        hint="Your A for one control period is correct, but your B is not. Write out two steps with"
        " the same u. How many times does u appear? What does the second step do to the effect of"
        " u in the first step?",
        see="6.3",
        patches=[
            {COMPOSE: "A = A_step @ A"},
            {COMPOSE: "A, B = A_step @ A, B + B_step"},
            {COMPOSE: "A, B = A_step @ A, A_step @ B"},
        ],
    ),
]

CONTROLLER = [
    Mistake(
        "the trim input left out",
        hint="Exactly at the target, your controller commands no thrust."
        " The u of the linear model is a deviation: from what?",
        see="6.3",
        patches=[{"hover - K @ x": "-K @ x"}],
    ),
    Mistake(
        "the error reversed",
        hint="Below the target, your controller reduces the thrust. Which pose does"
        " mj_differentiatePos subtract from which, and what sign does the feedback law have?",
        see="6.3",
        patches=[{"1.0, target, qpos": "1.0, qpos, target"}, {"hover - K @ x": "hover + K @ x"}],
    ),
    Mistake(
        "the thrusts not taken from their trim",
        hint="Exactly at the target and in a hover, your controller commands less than the trim"
        " thrusts. What should all 16 entries of x be there?",
        see="6.3",
        patches=[{"act - hover": "act"}],
    ),
    Mistake(
        "the delay ignored",
        hint="Your controller gives the same command for the same state, and ignores its earlier"
        " commands. What will the commands that are still pending do before the new one acts?",
        see="6.3",
        patches=[
            {"        for u in pending:\n            x = A @ x + B @ u\n": ""},
            {"x = A @ x + B @ u": "x = A @ x"},
        ],
    ),
    Mistake(
        "whole thrusts in the prediction",
        hint="In a hover at the target, your command is correct when `delay` is 0, and wrong"
        " otherwise. In that hover, what should the predicted x be? Which value of each pending u"
        " gives that prediction?",
        see="6.3",
        patches=[ABSOLUTE_SENT, ABSOLUTE_SENT | ABSOLUTE_FIRST],
    ),
]

MISTAKES = [*TRIM, *LINEAR_MODEL, *CONTROLLER]
