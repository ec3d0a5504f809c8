"""Render the instructor's overview page of a class, built one student at a time."""

import math
import statistics
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import quote

from mjcourse.classroom.export.pages.rendering import render
from mjcourse.classroom.export.tables import MarkChange
from mjcourse.classroom.marks import Hold, Status, StudentMark
from mjcourse.classroom.similarity import MOST_PAIRS, SimilarPair
from mjcourse.classroom.submission_records import UnmatchedFile
from mjcourse.grading.engine.results import Hint, Outcome
from mjcourse.units import Unit
from mjcourse.units.shell_commands import install_command

# Each problem status with its heading and advice, most urgent first.
_PROBLEM_STATUSES: dict[Status, tuple[str, str]] = {
    "error": ("Not graded", "The grader may have failed, so there is no score. Grade again."),
    "unreadable": ("Unreadable", "There was no code to test. Ask for the file again."),
    "broken": ("Failed to load", "Some tests need a statement that was skipped. The others count."),
    "timeout": ("Ran out of time", "The tests that finished still count."),
    "crashed": ("Crashed", "The tests that finished still count."),
    "missing": ("Missing", "Nothing was handed in."),
    "pending": ("No mark yet", "The work is not due yet, or a part is not marked yet."),
}
_MOST_BARS = 12


@dataclass(frozen=True, slots=True)
class _StudentRow:
    student: str
    name: str
    score: float | None
    status: Status
    reason: str
    origin: str
    href: str
    team: str
    file: str
    links: Sequence[tuple[str, str]]


@dataclass
class _TestPassRate:
    title: str
    extension: bool
    passed: int = 0
    taken: int = 0

    @property
    def share(self) -> float:
        return self.passed / self.taken


class ClassPage:
    """Keeps only counts and one short row per student, not the test outcomes."""

    def __init__(self, unit: Unit) -> None:
        self._unit = unit
        self._max_score = 0.0
        self._rows: dict[str, _StudentRow] = {}
        self._holds: dict[Hold, list[_StudentRow]] = defaultdict(list)
        self._tests: dict[str, _TestPassRate] = {}
        self._hints: dict[str, Hint] = {}
        self._mistakes: Counter[str] = Counter()
        self._slips: dict[tuple[str, str], set[str]] = defaultdict(set)

    def add(
        self,
        mark: StudentMark,
        outcomes: Sequence[Outcome],
        feedback_href: str,
        links: Sequence[tuple[str, str]] = (),
    ) -> None:
        """Add one student. `feedback_href` is their feedback page, and `links` their files."""
        self._max_score = max(self._max_score, mark.max_score)
        self._rows[mark.student] = _StudentRow(
            mark.student,
            mark.name or mark.student,
            mark.score,
            mark.status,
            mark.reason,
            mark.origin if mark.status in _PROBLEM_STATUSES else "",
            quote(feedback_href, safe="/%", errors="replace"),
            mark.team,
            mark.file,
            links,
        )
        if mark.hold:
            self._holds[mark.hold].append(self._rows[mark.student])
        for outcome in outcomes:
            if outcome.fault == "grader":
                continue
            test = self._tests.setdefault(
                outcome.name, _TestPassRate(outcome.title, outcome.extension)
            )
            test.taken += 1
            test.passed += outcome.passed
            if not (outcome.passed or outcome.hint or outcome.follows):
                self._slips[outcome.function, outcome.slip].add(mark.student)
        hints = {outcome.hint.mistake: outcome.hint for outcome in outcomes if outcome.hint}
        self._hints |= hints
        self._mistakes.update(hints.keys())

    def html(
        self,
        pairs: Sequence[SimilarPair] | None,
        unmatched: Sequence[UnmatchedFile],
        remarks: Sequence[str],
        changes: Sequence[MarkChange] = (),
    ) -> str:
        """The page. `pairs` is None if the similarity library is not installed."""
        rows = sorted(self._rows.values(), key=_alphabetical)
        scores = [row.score for row in rows if row.score is not None and row.status != "missing"]
        troubles = [
            (status, *_PROBLEM_STATUSES[status], affected)
            for status in _PROBLEM_STATUSES
            if (affected := [row for row in rows if row.status == status])
        ]
        return render(
            "class.html",
            unit=self._unit,
            rows=rows,
            row_of=self._rows,
            max_score=self._max_score,
            scores=scores,
            mean=statistics.fmean(scores or [0]),
            median=statistics.median(scores or [0]),
            full_marks=sum(score >= self._max_score for score in scores),
            bars=_histogram(scores, self._max_score),
            troubles=troubles,
            unmatched=unmatched,
            holds=self._holds,
            changes=changes,
            remarks=remarks,
            tests=sorted(self._tests.values(), key=lambda test: (test.extension, test.share)),
            mistakes=[(self._hints[name], count) for name, count in self._mistakes.most_common()],
            slips=self._unlisted_slips(),
            pairs=pairs,
            most_pairs=MOST_PAIRS,
            install=install_command("teach") if pairs is None else "",
        )

    def _unlisted_slips(self) -> list[tuple[str, str, list[_StudentRow]]]:
        """The students with each mistake that has no hint, by function and kind, most first."""
        groups = sorted(self._slips.items(), key=lambda group: (-len(group[1]), group[0]))
        return [
            (function, kind, sorted(map(self._rows.__getitem__, students), key=_alphabetical))
            for (function, kind), students in groups
        ]


def _alphabetical(row: _StudentRow) -> tuple[str, str]:
    return unicodedata.normalize("NFKD", row.name).casefold(), row.student


def _histogram(scores: list[float], max_score: float) -> list[tuple[float, int]]:
    """Histogram bins as (lowest score, count). The last bin is for full marks and above."""
    width = max(1, math.ceil(max_score / _MOST_BARS))
    width = next((round_ for round_ in (1, 2, 5, 10) if round_ >= width), width)
    starts: list[float] = [*range(0, math.ceil(max_score), width), max_score]
    counts = Counter(
        max_score if score >= max_score else max(score, 0) // width * width for score in scores
    )
    return [(start, counts[start]) for start in starts]
