"""The errors that people really make in Lesson 3.3."""

from mjcourse.grading import Mistake

GENERATION = [
    Mistake(
        "the worst survive",
        hint="Your survivors are the points with the highest errors."
        " At which end of its result does np.argsort put the lowest?",
        see="3.3",
        patches=[{"[:survivors]": "[-survivors:]"}],
    ),
    Mistake(
        "steps from the new centre",
        hint="Your covariance is measured about the survivors' own mean, so it shrinks even on a"
        " constant slope. About which point were they sampled?",
        see="3.3",
        patches=[
            {"fittest - centre": "fittest - fittest.mean(axis=0)"},
            {"steps.T @ steps / survivors": "np.cov(steps.T)"},
        ],
    ),
    Mistake(
        "the wrong count",
        hint="Your covariance is wrong by a constant factor. The covariance is a mean of outer"
        " products. How many products are in that mean?",
        see="3.3",
        patches=[
            {"steps / survivors": "steps / len(samples)"},
            {"steps / survivors": "steps / (survivors - 1)"},
        ],
    ),
    Mistake(
        "no tilt",
        hint="Your covariance is diagonal, so the distribution cannot align with a diagonal"
        " valley. Which entries describe the correlation between two parameters?",
        see="3.3",
        patches=[{"steps.T @ steps / survivors": "np.diag(np.mean(steps**2, axis=0))"}],
    ),
]

LEFT_OUT = [
    Mistake(
        "nothing left out",
        hint="You fit once to all the rows, so each error is a training error. Which rows may the"
        " fit use, if one group is held out?",
        see="3.3",
        patches=[{"training = ~held_out": "training = np.full(len(groups), True)"}],
    ),
    Mistake(
        "fitted to the judge",
        hint="You fit each group alone, and evaluate the fit on the same rows. Which rows are for"
        " training, and which for validation?",
        see="3.3",
        patches=[{"training = ~held_out": "training = held_out"}],
    ),
    Mistake(
        "misses that cancel",
        hint="Your positive and negative residuals cancel. Which comes first, the absolute value"
        " or the mean?",
        see="3.3",
        patches=[{"np.abs(misses).mean()": "np.abs(misses.mean())"}],
    ),
    Mistake(
        "the root mean square",
        hint="You return the RMS of the residuals. The fit uses least squares, but which error"
        " does the exercise specify for validation?",
        see="3.3",
        patches=[{"np.abs(misses).mean()": "np.sqrt(np.mean(misses**2))"}],
    ),
    Mistake(
        "groups as they come",
        hint="Your errors are correct, but they are in the order in which the labels first appear."
        " Which label's error should be first?",
        see="3.3",
        patches=[{"np.unique(groups)": "dict.fromkeys(groups)"}],
    ),
]

DIRECTION = [
    Mistake(
        "the most visible",
        hint="You return the most sensitive direction. In which order does np.linalg.svd return"
        " the singular values?",
        see="3.3",
        patches=[{"directions[-1]": "directions[0]"}],
    ),
    Mistake(
        "a column for a row",
        hint="Your vector has one entry from each singular vector. Does np.linalg.svd return the"
        " right singular vectors as rows or as columns?",
        see="3.3",
        patches=[{"directions[-1]": "directions[:, -1]"}],
    ),
    Mistake(
        "units left in",
        hint="Your direction is correct only when every value is 1, so it depends on the units."
        " How much do the angles change when a parameter increases by 1% of its value?",
        see="3.3",
        patches=[
            {"sensitivity * values": "sensitivity"},
            {"sensitivity * values": "sensitivity / values"},
        ],
    ),
]

MISTAKES = GENERATION + LEFT_OUT + DIRECTION
