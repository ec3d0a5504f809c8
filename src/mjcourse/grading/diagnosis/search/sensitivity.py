"""Repeat a failing test with one argument changed, for the student's code and the oracle alike."""

import time
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from mjcourse.grading.authoring import altering_oracle_arguments
from mjcourse.grading.diagnosis.search.trials import Experiment, TimedClient, Trial, attempt
from mjcourse.grading.failures import ComparedArrays, Mismatch

_NUDGE = 0.875
_MOST_NAMED = 3


def argument_findings(client: TimedClient, check: Experiment, until: float) -> Iterator[str]:
    """Say which arguments have no effect but should, and which must be zero for agreement."""
    call, seen = check.first.call, _comparison(check.first)
    if call is None or seen is None:
        return
    numbers = client.code.graph.numbers_in_call(call.name, call.args, call.kwargs)
    values = list(numbers.values())
    ignored, silencing = [], []
    for name, value in numbers.items():
        if (
            not value
            or values.count(value) > 1
            or time.monotonic() + 2 * check.first.seconds > until
        ):
            continue
        nudged = _attempt_with(client, check, value, _NUDGE * value)
        other = _comparison(nudged)
        if (
            other is None
            or nudged.progress[0] != check.first.progress[0]
            or other.got.shape != seen.got.shape
        ):
            continue
        if not (np.abs(other.wanted - seen.wanted) > seen.allowed).any() and np.array_equal(
            other.got, seen.got
        ):
            continue
        if np.array_equal(other.got, seen.got):
            ignored.append(name)
        elif _agrees(client, check, _attempt_with(client, check, value, 0.0), call.number):
            silencing.append(name)
    if ignored:
        yield (
            "In this test, each of these arguments changes the expected result, but has no effect"
            f" on yours: {', '.join(ignored[:_MOST_NAMED])}."
        )
    if 0 < len(silencing) <= _MOST_NAMED:
        yield (
            f"Your result agrees when {' or '.join(silencing)} is 0. Which part of your code"
            " depends on that value?"
        )


def _comparison(trial: Trial) -> ComparedArrays | None:
    return trial.error.comparison if isinstance(trial.error, Mismatch) else None


def _agrees(client: TimedClient, check: Experiment, trial: Trial, number: int) -> bool:
    """Whether the test got past that call, with a result that still shows something."""
    if not trial.passed and trial.progress[0] <= check.first.progress[0]:
        return False
    result = next((one.result for one in trial.log.calls if one.number == number), None)
    try:
        numbers = np.asarray(result, float)
    except (TypeError, ValueError):
        return True
    return bool(np.ptp(numbers, axis=0).any() if numbers.ndim == 2 else numbers.any())


def _attempt_with(client: TimedClient, check: Experiment, old: float, new: float) -> Trial:
    client.altered = partial(_substituted, old, new)
    try:
        with altering_oracle_arguments(client.altered):
            return attempt(client, check)
    finally:
        client.altered = None


def _substituted(old: float, new: float, value: Any) -> Any:
    """A random number is unique, so it can be found wherever the test has put it."""
    if isinstance(value, dict):
        return {key: _substituted(old, new, part) for key, part in value.items()}
    if type(value) in (list, tuple):
        return type(value)(_substituted(old, new, part) for part in value)
    if isinstance(value, np.ndarray) and value.dtype.kind == "f":
        return np.where(value == old, new, value)
    return new if isinstance(value, float) and value == old else value
