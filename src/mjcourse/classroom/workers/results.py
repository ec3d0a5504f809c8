"""Define the test result of one file, and its summary."""

from dataclasses import dataclass, field
from typing import ClassVar, Literal

from mjcourse.classroom.message_text import one_line
from mjcourse.grading.engine.results import Outcome
from mjcourse.grading.rpc.load_plan import LoadPlan

ResultStatus = Literal["graded", "timeout", "crashed", "broken", "unreadable", "review", "error"]
"""`review` means that the code needs a missing module. `error` may be the grader's fault."""

_LONGEST_CAUSE = 300
_FAULTS: dict[str, ResultStatus] = {
    "missing_module": "review",
    "unreadable": "unreadable",
    "broken": "broken",
    "crashed": "crashed",
    "timeout": "timeout",
}


@dataclass(frozen=True)
class FollowThroughTest:
    """A failing test that passes once other functions are the reference's."""

    name: str
    points: float
    """In a `FollowThrough`, what the test is worth. In a summary or a mark, the share of that."""
    corrected: tuple[str, ...]


@dataclass(frozen=True)
class FollowThrough:
    """What the reruns of one file's failing tests found. No text here is the student's."""

    KIND: ClassVar[str] = "follow_through"

    tests: tuple[FollowThroughTest, ...] = ()
    cut_short: bool = False
    """Whether a test timed out, crashed or lacked a module, so that a retry may find more."""
    error: str = ""
    """Why the reruns could not be done."""
    reference: str = ""
    """The hash of the solution that was used."""


@dataclass(frozen=True)
class ResultSummary:
    """The part of a result that a mark needs. It reveals nothing about the private seed."""

    score: float
    status: ResultStatus
    reason: str
    no_sandbox: str = ""
    notes: tuple[str, ...] = ()
    follow_through: tuple[FollowThroughTest, ...] = ()
    """The shares that `score` includes."""
    follow_through_error: str = ""
    """Why the shares are not known, so that `score` may be too low."""


@dataclass(frozen=True)
class GradeResult:
    outcomes: list[Outcome] = field(default_factory=list)
    """With the private seed. Their messages and curves reveal its random values."""
    public_outcomes: list[Outcome] = field(default_factory=list)
    """The same passes and failures, explained with the public seed: safe to show to anyone."""
    error: str = ""
    """Why the grader reached no result."""
    no_sandbox: str = ""
    """Why the code ran without a sandbox, if it did."""
    affects_everyone: bool = False
    """Whether the error would be the same for any file."""
    notes: tuple[str, ...] = ()
    """Notes on how the file was loaded."""
    load_plan: LoadPlan = field(default_factory=LoadPlan)
    """How it was loaded."""
    follow_through: FollowThrough | None = None
    """The answer to a follow-through job, which has no outcomes."""

    @property
    def failures(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if not outcome.passed]

    @property
    def score(self) -> float:
        """The points earned, bonus points included."""
        return sum(outcome.points for outcome in self.outcomes if outcome.passed)

    def summary(self) -> ResultSummary:
        notes = tuple(map(one_line, self.notes))
        return ResultSummary(self.score, *self._status_and_reason(), self.no_sandbox, notes)

    def _status_and_reason(self) -> tuple[ResultStatus, str]:
        if self.error:
            return "error", self.error
        outcomes = self.public_outcomes
        failures = [outcome for outcome in outcomes if not outcome.passed]
        if not failures:
            return "graded", "Every test passes."
        faulty = (one for fault in _FAULTS for one in failures if one.fault == fault)
        shown = next(faulty, failures[0])
        # The indented lines quote the student's code, which the feedback page shows.
        cause = one_line(" ".join(line for line in shown.message.splitlines() if line[:1] != " "))
        if len(cause) > _LONGEST_CAUSE:
            cause = f"…{cause[-_LONGEST_CAUSE:]}" if shown.fault else f"{cause[:_LONGEST_CAUSE]}…"
        count = f"{len(outcomes) - len(failures)} of {len(outcomes)} tests pass."
        return _FAULTS.get(shown.fault, "graded"), f"{count} “{shown.title}” fails: {cause}"
