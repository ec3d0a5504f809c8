"""Read wrong numbers: say whether they are off by a sign, a factor, an offset, an order or a shift.

Each sentence is a fact about the numbers, and never a claim about the code.
"""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from mjcourse.grading.failures import ComparedArrays

_FACTORS = {
    **{str(number): float(number) for number in (2, 3, 4, 10, 60, 100, 1000)},
    **{"g (9.81)": 9.81, "57.3 (degrees in a radian)": 180 / math.pi, "3.6 (km/h in 1 m/s)": 3.6},
    **{"π": math.pi, "2π": math.tau, "√2": math.sqrt(2)},
}
_OFFSETS = {"1": 1.0, "g (9.81)": 9.81, "π/2": math.pi / 2, "π": math.pi, "2π": math.tau}
_TIGHTEST, _LOOSEST = 1e-9, 2e-3
_MOST_SHOWN, _LEAST_ROWS_TO_SHIFT = 12, 4


class Pattern(NamedTuple):
    slip: str
    """Its kind, with no number in it."""
    text: str


def read_numbers(comparison: ComparedArrays, arguments: Mapping[str, float]) -> Pattern:
    """`arguments` are the call's numbers by name, which may be the factor or the offset."""
    got, wanted, allowed, names = (
        comparison.got,
        comparison.wanted,
        comparison.allowed,
        comparison.names,
    )
    wrong = np.abs(got - wanted) > allowed
    with np.errstate(all="ignore"):
        found = _rearranged(comparison) or _entrywise(comparison, wrong, arguments)
        if not found and got.ndim == 2:
            found = _in_one_column(comparison, wrong, arguments)
    lines = [found.text] if found else []
    if 1 < got.size <= _MOST_SHOWN:
        lines += _table(got, wanted, wrong, names)
    elif got.ndim == 2 and names and (right := ~wrong.any(axis=0)).any():
        lines.append(f"Right in every row: {', '.join(np.array(names)[right])}.")
    elif got.ndim == 1 and got.size > 1 and not wrong.all():
        lines.append(_which_are_wrong(wrong, wanted))
    return Pattern(found.slip if found else "wrong numbers", "\n".join(lines))


def _same(one: np.ndarray, other: np.ndarray, allowed: np.ndarray) -> bool:
    """As close as the test asks, but close enough that it is no accident."""
    size = np.abs(other).max(initial=0.0)
    return bool(np.all(np.abs(one - other) <= np.clip(allowed, _TIGHTEST * size, _LOOSEST * size)))


def _rearranged(comparison: ComparedArrays) -> Pattern | None:
    got, wanted, allowed = comparison.got, comparison.wanted, comparison.allowed
    if got.ndim and len(got) >= _LEAST_ROWS_TO_SHIFT:
        part = "row" if got.ndim > 1 else "entry"
        for word, ours, theirs in (
            ("early", slice(-1), slice(1, None)),
            ("late", slice(1, None), slice(-1)),
        ):
            if np.ptp(wanted[theirs], axis=0).any() and _same(
                got[ours], wanted[theirs], allowed[theirs]
            ):
                return Pattern("a shift", f"Your numbers are the expected ones, one {part} {word}.")
    if got.ndim == 2 and got.shape == got.T.shape and _same(got.T, wanted, allowed):
        return Pattern("an order", "Your rows are the expected columns: it is transposed.")
    if not got.ndim or not 1 < got.shape[-1] <= _MOST_SHOWN:
        return None
    labels = list(comparison.names) or [
        f"{'column' if got.ndim > 1 else 'entry'} {n}" for n in range(got.shape[-1])
    ]
    places, moves = list(range(len(labels))), []
    for index, label in enumerate(labels):
        fits = [n for n in places if _same(got[..., index], wanted[..., n], allowed[..., n])]
        if not fits:
            return None
        places.remove(place := index if index in fits else fits[0])
        moves += [f"your {label} is the expected {labels[place]}"] if place != index else []
    text = f"The numbers are right, in another order: {', and '.join(moves[:2])}."
    return Pattern("an order", text) if moves else None


def _entrywise(
    comparison: ComparedArrays, wrong: np.ndarray, arguments: Mapping[str, float], subject: str = ""
) -> Pattern | None:
    got, wanted, allowed = (
        one[wrong] for one in (comparison.got, comparison.wanted, comparison.allowed)
    )
    single = comparison.got.size == 1
    subject = subject or (
        "Yours" if single else "Each entry" if wrong.all() else "Each wrong entry"
    )
    if not got.any():
        return Pattern("a zero", f"{subject} is exactly 0.")
    if wanted.any() and _same(-got, wanted, allowed):
        return Pattern("a sign", f"{subject} has the right size and the wrong sign.")
    # Any one number is some multiple of another. That means something only if we can name it.
    is_repeated = np.ptp(np.abs(wanted)) > 0.01 * np.abs(wanted).max()
    squares = {f"{name} squared": value**2 for name, value in arguments.items()}
    for name, factor in (_FACTORS | dict(arguments) | squares).items():
        for sign, negated in ((1, ""), (-1, ", with the wrong sign")):
            if wanted.any() and abs(abs(factor) - 1) > 0.02 and factor:
                if _same(sign * got / factor, wanted, allowed):
                    return Pattern(
                        "a factor", f"{subject} is the expected one times {name}{negated}."
                    )
                if _same(sign * got * factor, wanted, allowed):
                    return Pattern(
                        "a factor", f"{subject} is the expected one divided by {name}{negated}."
                    )
    for name, offset in (_OFFSETS | dict(arguments)).items():
        for sign, word in ((1, "plus"), (-1, "minus")):
            if abs(offset) > 50 * allowed.max() and _same(
                got - wanted, sign * offset + 0 * got, allowed
            ):
                return Pattern("an offset", f"{subject} is the expected one {word} {name}.")
    if is_repeated and _same(
        got / (ratio := got @ wanted / (wanted @ wanted)), wanted, allowed / 50
    ):
        return Pattern("a factor", f"{subject} is {ratio:.6g} times the expected one.")
    if is_repeated and _same(got - (offset := float(np.mean(got - wanted))), wanted, allowed / 50):
        return Pattern("an offset", f"{subject} is off by the same amount, {offset:+.6g}.")
    return None


def _in_one_column(
    comparison: ComparedArrays, wrong: np.ndarray, arguments: Mapping[str, float]
) -> Pattern | None:
    """In the first wrong row's first wrong column; or, of a motion, in its first wrong change."""
    row, column = np.argwhere(wrong)[0]
    name = comparison.names[column] if comparison.names else f"column {column}"
    got, wanted, allowed = (
        one[:, column] for one in (comparison.got, comparison.wanted, comparison.allowed)
    )
    subject = f"Wherever it is wrong, your {name}"
    if found := _entrywise(
        ComparedArrays(got, wanted, allowed), wrong[:, column], arguments, subject
    ):
        return found
    if not (comparison.is_motion and row):
        return None
    step = slice(row - 1, row + 1)
    change = ComparedArrays(np.diff(got[step]), np.diff(wanted[step]), allowed[:1])
    return _entrywise(change, np.array([True]), arguments, f"In that step, your change of {name}")


def _table(
    got: np.ndarray, wanted: np.ndarray, wrong: np.ndarray, names: tuple[str, ...]
) -> list[str]:
    rows = [("", "yours", "expected", "")]
    for index in np.ndindex(got.shape):
        label = ", ".join(map(str, (*index[:-1], names[index[-1]] if names else index[-1])))
        rows.append(
            (
                label,
                f"{got[index]:z.7g}",
                f"{wanted[index]:z.7g}",
                "wrong" if wrong[index] else "right",
            )
        )
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["    " + "  ".join(map(str.rjust, row, widths)).rstrip() for row in rows]


def _which_are_wrong(wrong: np.ndarray, wanted: np.ndarray) -> str:
    indices, counted = (
        np.flatnonzero(wrong),
        f"Of {len(wrong)} entries, {len(wrong) - wrong.sum()} are right.",
    )
    if np.ptp(indices) + 1 == len(indices):
        span = (
            f"indices {indices[0]} to {indices[-1]}" if len(indices) > 1 else f"index {indices[0]}"
        )
        return f"{counted} The rest are at {span}."
    for word, side in (("negative", wanted < 0), ("positive", wanted > 0)):
        if np.array_equal(wrong, side):
            return f"{counted} The rest are those that should be {word}."
    return counted
