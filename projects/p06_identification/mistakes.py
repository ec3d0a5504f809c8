"""The errors that people really make in Project 6."""

from mjcourse.grading import Mistake

# Pieces of solution.py that the mistakes patch.
NEW_TIMES = 'return log | {\n        "timestamp": times'
POSITION = 'np.interp(times, elapsed, log["position"])'
LATEST_ROW = 'np.searchsorted(elapsed, times, side="right") - 1'
SWITCH = 'log["torque_enable"][latest_row]'
BLENDED_SWITCH = 'np.interp(times, elapsed, log["torque_enable"])'
ERROR = "np.mean([np.abs(gap).mean() for gap in gaps])"
SIMPLEST = "min(good, key=lambda model: len(PARAMETERS[model]))"

MISTAKES = [
    Mistake(
        "the logger's clock kept",
        hint="Your new timestamps start at the logger's first time. What is the time of the first"
        " row of a resampled log?",
        see="p06",
        patches=[{NEW_TIMES: f'{NEW_TIMES} + log["timestamp"][0]'}],
    ),
    Mistake(
        "two clocks",
        hint="Every resampled position equals the log's first position. Your new times start at 0."
        " At which value do the raw times in your interpolation start?",
        see="p06",
        patches=[{POSITION: POSITION.replace("elapsed", 'log["timestamp"]')}],
    ),
    Mistake(
        "the switch from the next row",
        hint="Your torque switches before the command was sent. Between two raw rows, which row's"
        " command has the servo received?",
        see="p06",
        patches=[{LATEST_ROW: "np.searchsorted(elapsed, times)"}],
    ),
    Mistake(
        "the first switch from the last row",
        hint="Your switch is correct except in the first row, which has the last raw row's value."
        " Which index do you get when a new time equals a raw time, as at 0?",
        see="p06",
        patches=[{LATEST_ROW: "np.searchsorted(elapsed, times) - 1"}],
    ),
    Mistake(
        "the switch interpolated",
        hint="Your switch interpolates two raw rows, or uses the nearer one, so it changes too"
        " early. Between two rows, can the later command already have an effect?",
        see="3.3",
        patches=[{SWITCH: BLENDED_SWITCH}, {SWITCH: f"{BLENDED_SWITCH} > 0.5"}],
    ),
    Mistake(
        "the upper middle gain",
        hint="With an even number of gains, you hold out the higher of the two middle ones. Which"
        " one does the brief specify? What is its index in a sorted list of four gains?",
        see="p06",
        patches=[{"(len(gains) - 1) // 2": "len(gains) // 2"}],
    ),
    Mistake(
        "the middle log for the middle gain",
        hint="You sort the logs by gain, and hold out the gain of the middle log. If several logs"
        " have the same gain, how many times should that gain appear in your sorted list?",
        see="3.3",
        patches=[{'{log["kp"] for log in logs}': 'log["kp"] for log in logs'}],
    ),
    Mistake(
        "the root mean square",
        hint="Your error is a root mean square (RMS), which is sensitive to outliers. Which"
        " average does the brief specify?",
        see="3.3",
        patches=[{"np.abs(gap).mean()": "np.sqrt(np.mean(gap**2))"}],
    ),
    Mistake(
        "the rows pooled",
        hint="Your error is correct for one log, but a long log has more weight than a short one."
        " How many means does the formula take, and in which order?",
        see="3.3",
        patches=[{ERROR: "np.abs(np.concatenate(gaps)).mean()"}],
    ),
    Mistake(
        "a warm start with new friction",
        hint="Your converted servo has more friction than the original. For which values are the"
        " new friction terms zero?",
        see="3.2",
        patches=[{"known.get(name, 0.0)": "known.get(name, sum(BOUNDS[name]) / 2)"}],
    ),
    Mistake(
        "a fit that forgets its start",
        hint="Your fit can return a servo that is worse than its initial guess. Do you evaluate"
        " that guess? Do you keep the best servo so far, or only the last?",
        see="3.3",
        patches=[{"(least_error,) = replay.errors(model, best)": "least_error = np.inf"}],
    ),
    Mistake(
        "the lowest error wins",
        hint="You choose the lowest error, even if the difference is tiny. Could noise alone make"
        " a larger model 1% better?",
        see="3.3",
        patches=[{"(1 + WORTH_IT) * min(": "min("}],
    ),
    Mistake(
        "a margin in radians",
        hint="You choose m1 even when its error is four times the lowest. Is WORTH_IT an absolute"
        " margin or a relative one?",
        see="p06",
        patches=[{"(1 + WORTH_IT) * min(": "WORTH_IT + min("}],
    ),
    Mistake(
        "simplest by name",
        hint="When m2 and m3 are both within the margin, you choose m2. How many parameters does"
        " each have?",
        see="p06",
        patches=[{SIMPLEST: "min(good)"}],
    ),
    Mistake(
        "judged on the training logs",
        hint="identify() returns the training errors. Can a larger model ever have a higher"
        " training error? Which logs were not used in the fit?",
        see="3.3",
        patches=[{"error_on(held_out, servo)": "error_on(training, servo)"}],
    ),
]
