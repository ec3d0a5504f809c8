"""The ways in which a test can fail, each with a message written for the student."""

import math
from dataclasses import dataclass, replace
from typing import Literal

FaultKind = Literal["", "timeout", "crashed", "broken", "missing_module", "unreadable", "grader"]
"""Why a test got no answer. `broken` code needs a top-level statement that was skipped."""


@dataclass(frozen=True)
class Curves:
    """Two trajectories that should have been one, kept for `mjc hint` to draw."""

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
        """The same curves with rows left out evenly."""
        every = math.ceil(len(self.actual) / most_rows)
        return replace(
            self,
            h=self.h and self.h * every,
            actual=self.actual[::every],
            expected=self.expected[::every],
            stride=self.stride * every,
        )


class Fault(AssertionError):
    """The code gave no answer: it is unwritten, or it raised, hung or crashed."""

    def __init__(self, message: str, kind: FaultKind = "") -> None:
        super().__init__(message)
        self.kind: FaultKind = kind


class Malformed(AssertionError):
    """The answer is not of the kind that was asked for: its type or shape, or a NaN."""


class Mismatch(AssertionError):
    """The answer is well formed, and wrong."""

    def __init__(self, message: str, curves: Curves | None = None) -> None:
        super().__init__(message)
        self.curves = curves
