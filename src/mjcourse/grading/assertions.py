"""Assertions whose messages tell a student what is wrong, and where."""

import reprlib
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mjcourse.grading.failures import ComparedArrays, Curves, MalformedResult, Mismatch


def as_array(value: Any, shape: tuple[int, ...], what: str = "the result") -> np.ndarray:
    """Convert an array, list or number to a float array. Fail unless finite and of this shape."""
    try:
        array = np.asarray(value)
    except ValueError:
        raise MalformedResult(
            f"The rows of {what} do not all have the same length.", value
        ) from None
    if array.dtype.kind not in "biuf":
        raise MalformedResult(
            f"Expected real numbers for {what}, but got {reprlib.repr(value)}.", value
        )
    if array.shape != shape:
        swapped = ": rows and columns are swapped" if array.shape == shape[::-1] else ""
        raise MalformedResult(
            f"Expected {_describe(shape)} for {what}, but got {_describe(array.shape)}{swapped}.",
            value,
        )
    if not np.isfinite(array).all():
        first = tuple(np.argwhere(~np.isfinite(array))[0])
        raise MalformedResult(
            f"Found {'NaN' if np.isnan(array[first]) else 'infinity'} in {what}{_at(first)}. Look"
            " for a division by zero, the square root of a negative number, or a simulation that"
            " diverges.",
            value,
        )
    return array.astype(float)


def assert_close(
    actual: Any,
    expected: ArrayLike,
    what: str,
    *,
    atol: float = 0.0,
    rtol: float = 0.0,
    names: Sequence[str] = (),
) -> None:
    """Fail unless each entry is within `atol + rtol·|expected|`.

    `what` names the quantity, and `names` the entries along its last axis.
    """
    wanted = _expectation(expected)
    got = as_array(actual, wanted.shape, what)
    allowed = atol + rtol * np.abs(wanted)
    excess = np.abs(got - wanted) - allowed
    if (excess > 0).any():
        worst = tuple(map(int, np.unravel_index(np.argmax(excess), excess.shape)))
        entry = f"{names[worst[-1]]} in {what}{_at(worst[:-1])}" if names else what + _at(worst)
        raise Mismatch(
            f"Expected {wanted[worst]:z.7g} for {entry}, but got {got[worst]:z.7g}:"
            f" off by {abs(got[worst] - wanted[worst]):.2g},"
            f" where {allowed[worst]:.2g} is allowed.",
            comparison=ComparedArrays(got, wanted, np.asarray(allowed), tuple(names)),
        )


def assert_same_trajectory(
    actual: Any,
    expected: ArrayLike,
    *,
    atol: float,
    columns: Mapping[str, str] | None = None,
    h: float | None = None,
    source: str = "MuJoCo",
) -> None:
    """Fail unless two arrays (one row per step) agree throughout, and say where they diverge.

    `columns` maps each column's name to its unit, `h` is the time between rows in seconds, and
    `source` names whatever gave `expected`.
    """
    wanted = _expectation(expected)
    got = as_array(actual, wanted.shape, "the trajectory").reshape(len(wanted), -1)
    wanted = wanted.reshape(got.shape)
    error = np.abs(got - wanted)
    apart = error > atol
    if not apart.any():
        return

    units = dict(columns or {f"column {index}": "" for index in range(got.shape[1])})
    step = int(np.argmax(apart.any(axis=1)))
    diverged = [name for name, off in zip(units, apart[step], strict=True) if off]
    agreeing = [name for name in units if name not in diverged]
    column = int(np.argmax(apart[step]))
    widest = f"{error[:, column].max():.2g} {units[diverged[0]]}".rstrip()
    message = f"{_subject(diverged, 'differ')} from {source} at step {step}"
    if h is not None:
        message += f" (t = {step * h:.6g} s)"
    if agreeing:
        message += f"; {_subject(agreeing, 'still agree')} there"
    message += (
        f".\nYour {diverged[0]} is {got[step, column]:.11g}, not {wanted[step, column]:.11g}."
        f" The largest difference is {widest}; {atol:.2g} is allowed."
    )
    curves = Curves(units, h, source, atol, got.tolist(), wanted.tolist())
    raise Mismatch(
        message, curves, ComparedArrays(got, wanted, np.full(got.shape, atol), tuple(units), True)
    )


def _expectation(expected: ArrayLike) -> np.ndarray:
    wanted = np.asarray(expected, dtype=float)
    if not np.isfinite(wanted).all():
        # Every comparison with NaN is false, so the check could never fail.
        raise ValueError("The test's expected value is not finite.")
    return wanted


def _describe(shape: tuple[int, ...]) -> str:
    return f"shape {shape}" if shape else "a single number"


def _at(index: tuple[Any, ...]) -> str:
    if len(index) == 2:
        return f" at row {index[0]}, column {index[1]}"
    return f" at index {', '.join(map(str, index))}" if index else ""


def _subject(names: list[str], verb: str) -> str:
    if len(names) == 1:
        return f"{names[0]} {verb}s"
    return f"{', '.join(names[:-1])} and {names[-1]} {verb}"
