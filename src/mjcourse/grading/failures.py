"""Exception types for failed tests, each with a message written for the student."""

import math
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

FaultKind = Literal["", "timeout", "crashed", "broken", "missing_module", "unreadable", "grader"]
"""Why a call gave no result. `broken` means that it needs a skipped top-level statement."""


@dataclass(frozen=True)
class Curves:
    """The actual and the expected trajectory, saved for `mjc hint` to plot."""

    columns: dict[str, str]
    """The unit of each column, by name."""
    h: float | None
    source: str
    atol: float
    actual: list[list[float]]
    expected: list[list[float]]
    stride: int = 1
    """The steps from one row to the next. `h` is the time between them."""

    def thinned(self, most_rows: int) -> "Curves":
        """The same curves, downsampled evenly to at most `most_rows` rows."""
        every = math.ceil(len(self.actual) / most_rows)
        return replace(
            self,
            h=self.h and self.h * every,
            actual=self.actual[::every],
            expected=self.expected[::every],
            stride=self.stride * every,
        )


@dataclass(frozen=True)
class ComparedArrays:
    """Three arrays of one shape. `names` label their last axis."""

    got: np.ndarray
    wanted: np.ndarray
    allowed: np.ndarray
    names: tuple[str, ...] = ()
    is_motion: bool = False
    """Whether each row is the step after the one above."""


class Fault(AssertionError):
    """The code returned no result: it is not written yet, or it raised, hung or crashed."""

    def __init__(self, message: str, kind: FaultKind = "") -> None:
        super().__init__(message)
        self.kind: FaultKind = kind


class MalformedResult(AssertionError):
    """The result has the wrong type or shape, or contains NaN or infinity."""

    def __init__(self, message: str, value: object = None) -> None:
        super().__init__(message)
        self.value = value


class Mismatch(AssertionError):
    """The result has the right type and shape, but wrong values."""

    def __init__(
        self, message: str, curves: Curves | None = None, comparison: ComparedArrays | None = None
    ) -> None:
        super().__init__(message)
        self.curves, self.comparison = curves, comparison


def is_unwritten(error: BaseException | None) -> bool:
    """Whether the call reached a stub of the starter's."""
    return isinstance(error, Fault) and "NotImplementedError" in str(error)
