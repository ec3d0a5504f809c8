"""The errors that people really make in Lesson 6.4."""

from mjcourse.grading import Mistake

# Pieces of solution.py that several mistakes patch.
COUNT = "        actions += running\n"
STOP = "        running &= np.abs(sensors[:, 2]) <= MAX_OFFSET\n"
RETEST = "wilson(trial(counts)[winner], counts[winner])"

ROLLOUTS = [
    Mistake(
        "stale sensors",
        hint="Your observations are one physics step old."
        " By default, which state do the sensors describe after `step`? How can you change that?",
        see="6.4",
        patches=[{", stage=mujoco.mjtStage.mjSTAGE_VEL": ""}],
    ),
    Mistake(
        "no first observation",
        hint="Your first action is zero, wherever the trolley starts. Print the first observation."
        " Which call fills `sensordata`? Did you bind that output before the call?",
        see="6.4",
        patches=[{"    batch.forward()\n": ""}],
    ),
    Mistake(
        "one physics step for each action",
        hint="Your episodes last half as long as they should."
        " For how many physics steps is each action held?",
        see="6.4",
        patches=[{"nstep=SUBSTEPS, ": ""}],
    ),
    Mistake(
        "a condition that is not applied",
        hint="Your results are right only for the crane as its MJCF describes it."
        " The batch has its own copy of the model. Do you set both the length and the mass in it?",
        see="6.4",
        patches=[
            {'    batch.body("load").pos = np.outer(length, [0, 0, -1])\n': ""},
            {'    batch.body("load").mass = mass[:, None]\n': ""},
        ],
    ),
    Mistake(
        "a load above the trolley",
        hint="Your load falls over like an inverted pendulum."
        " In the MJCF, what is the sign of the load's z coordinate?",
        see="6.4",
        patches=[{"[0, 0, -1]": "[0, 0, 1]"}],
    ),
    Mistake(
        "stepping after termination",
        hint="You count the actions correctly, but a terminated crane keeps moving."
        " Which simulations does your call to `step` advance?",
        see="6.4",
        patches=[{"batch.step(running, ": "batch.step("}],
    ),
    Mistake(
        "a limit on one side",
        hint="Your episodes terminate only when the load swings out on one side."
        " What does your condition for termination give for an offset of −0.6 m?",
        see="6.4",
        patches=[{"np.abs(sensors[:, 2])": "sensors[:, 2]"}],
    ),
    Mistake(
        "the last action not counted",
        hint="Each terminated episode is one action short."
        " If the very first action swung the load too far, how many actions were taken?",
        see="6.4",
        patches=[{COUNT + STOP: STOP + COUNT}],
    ),
]

TRAINING = [
    Mistake(
        "the worst candidates kept",
        hint="Your trained policy drives the trolley away from the goal. Print the elites' scores"
        " beside the others. Is a high score good or bad, and which end does `argsort` put first?",
        see="6.4",
        patches=[{"argsort(cost.mean": "argsort(-cost.mean"}],
    ),
]

CHOOSING = [
    Mistake(
        "the winner's curse",
        hint="Your interval is centred near the winner's score in the contest."
        " If all the candidates are equally good, why did this one score highest?",
        see="6.4",
        patches=[
            {RETEST: "wilson(scores[winner], each)"},
            {RETEST: "wilson(scores[winner], each)", "2 * budget // (3 *": "budget // (1 *"},
        ],
    ),
    Mistake(
        "the contest pooled with the retest",
        hint="Your interval counts the new episodes, and also those used to choose the winner."
        " Are the episodes that made a candidate win a fair sample of its success rate?",
        see="6.4",
        patches=[{RETEST: "wilson(scores[winner] + trial(counts)[winner], each + counts[winner])"}],
    ),
    Mistake(
        "a retest beyond the budget",
        hint="Your trials together run more episodes than the budget."
        " How many are left after you have tried every candidate?",
        see="6.4",
        patches=[{"budget - each * candidates": "budget"}],
    ),
    Mistake(
        "a retest that is too short",
        hint="Your interval is in the right place, but too wide."
        " At a success rate of one half, how many episodes does the required width need?",
        see="6.4",
        patches=[{"budget - each * candidates": "each"}],
    ),
]

MISTAKES = ROLLOUTS + CHOOSING + TRAINING
