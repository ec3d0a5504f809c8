"""One student's mark in one unit."""

from dataclasses import dataclass
from typing import Literal

Status = Literal[
    "graded", "late", "timeout", "crashed", "broken", "unreadable", "missing", "manual",
    "pending", "unassigned", "review", "error",
]  # fmt: skip
"""How a mark came about. The last four have no score."""

LEFT_OUT_OF_TOTALS: tuple[Status, ...] = ("pending", "unassigned", "manual")
"""Without a score, these count for nothing. `review` and `error` leave the total blank."""


@dataclass(frozen=True)
class Hold:
    """Why a mark is not certain, and what settles it."""

    evidence: str
    cure: str
    """A sentence that leads up to `line`."""
    line: str = ""
    """To put in `manual.csv` or `policy.yaml`."""


@dataclass(frozen=True)
class Mark:
    student: str
    name: str
    unit: str
    score: float | None
    max_score: float
    status: Status
    reason: str
    """One line that accounts for the score. The student may read it, unless the mark is held."""
    notes: tuple[str, ...] = ()
    """More for the student: a late penalty, the instructor's comment, which file counted."""
    origin: str = ""
    file: str = ""
    """The file that counted."""
    attempt: str = ""
    team: str = ""
    excused: bool = False
    hold: Hold | None = None
