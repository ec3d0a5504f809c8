"""Load one unit's records from the gradebook, once, for marking."""

import contextlib
from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import cached_property

from mjcourse.classroom.dates import parse_stated_time
from mjcourse.classroom.gradebook import Gradebook
from mjcourse.classroom.gradebook.schema import (
    Download,
    ExportHistory,
    RosterFile,
    StoredAttempt,
    TimesFile,
    UnitState,
)
from mjcourse.classroom.rosters import Roster, parse_roster
from mjcourse.classroom.rosters.student_linking import link_students
from mjcourse.classroom.rosters.worksheet_status import SubmissionStatus, submission_statuses
from mjcourse.classroom.workers.results import FollowThrough, GradeResult, ResultSummary
from mjcourse.errors import InputError

_SAME_CLASS = 0.9  # Least overlap: allows a few dropped students, but not one section's export.
_NOT_RERUN = "The failing tests have not been rerun with the reference's functions."


class UnitRecord:
    def __init__(self, book: Gradebook, unit: str) -> None:
        self.unit = unit
        self.book = book
        self.state = book.get(UnitState, unit)
        self.written = book.get(ExportHistory, unit)
        self.downloads = book.all(Download, unit)
        self.times = book.all(TimesFile, unit)
        self.roster_files = book.all(RosterFile, unit)
        keys = {key for download in self.downloads.values() for key in download.attempts}
        self.attempts = {k: one for k, one in book.all(StoredAttempt, unit).items() if k in keys}
        self.rosters = {k: parse_roster(f.text, f.name) for k, f in self.roster_files.items()}
        self._summaries: dict[str, ResultSummary | None] = {}

    @cached_property
    def statuses(self) -> dict[str, dict[str, SubmissionStatus]]:
        """Submission statuses, by Moodle worksheet key and then by participant id."""
        return {
            key: submission_statuses(roster.sheet)
            for key, roster in self.rosters.items()
            if roster.kind == "moodle" and roster.sheet
        }

    @cached_property
    def roster_key(self) -> str:
        """The roster given last, unless a newer export or worksheet of the class is on record."""
        last = self.state.roster
        if last and self.rosters[last].kind == "canvas":
            return max(self._exports_like(last), key=lambda key: self.roster_files[key].read_at)
        same = [k for k, rows in self.statuses.items() if rows.keys() & self.statuses.get(last, {})]
        return (
            max(same, key=lambda key: (self._latest_date(key), key == last)) if same[1:] else last
        )

    @property
    def other_rosters(self) -> list[Roster]:
        return [self.rosters[key] for key in sorted(self.rosters) if key != self.roster_key]

    def require_one_assignment(self) -> None:
        """Reject another assignment's worksheet, which would apply the wrong groups."""
        own = self.statuses.get(self.roster_key, {})
        senders = {one.attempt.sender for one in self.attempts.values()}
        for key, rows in self.statuses.items():
            is_other = own and not rows.keys() & own.keys()
            found = ((self.rosters[key].identify(one), one) for one in senders if is_other)
            if any(student and student.account == sender.account for student, sender in found):
                name, other = (self.roster_files[k].name for k in (self.roster_key, key))
                raise InputError(
                    f"{name} is the worksheet of another assignment. The submissions for"
                    f" {self.unit} match {other}. Check --unit. If those submissions were the wrong"
                    " ones, give the right download with --replace."
                )

    def summary(self, work: str) -> ResultSummary | None:
        if work not in self._summaries:
            key = self.state.tested_with
            self._summaries[work] = self.book.summary(work, key.tests, key.seed) if key else None
        return self._summaries[work]

    def result(self, work: str) -> GradeResult:
        key = self.state.tested_with
        return self.book.result(work, key.tests, key.seed) if key else GradeResult()

    def follow_through(self, work: str) -> FollowThrough:
        key = self.state.tested_with
        if found := key and self.book.follow_through(work, key.tests, key.seed):
            return found
        return FollowThrough(error=_NOT_RERUN if self.result(work).failures else "")

    def _exports_like(self, key: str) -> Iterator[str]:
        accounts = {student.account for student in self.rosters[key].students}
        for other, roster in self.rosters.items():
            shared = sum(student.account in accounts for student in roster.students)
            if roster.kind == "canvas" and shared >= _SAME_CLASS * len(accounts):
                yield other

    def _latest_date(self, key: str) -> datetime:
        dates = [datetime.min]
        for status in self.statuses[key].values():
            for text in filter(None, (status.submitted, status.graded)):
                with contextlib.suppress(InputError):
                    dates.append(parse_stated_time(text).replace(tzinfo=None))
        return max(dates)


def effective_rosters(records: Sequence[UnitRecord]) -> tuple[dict[str, Roster], list[str]]:
    """Each unit's roster, and warnings. A unit without one uses the nearest unit's."""
    own = {one.unit: one.rosters[one.roster_key] for one in records if one.roster_key}
    rosters, remarks = link_students(own)
    units = [record.unit for record in records]
    usable = {unit: roster for unit, roster in rosters.items() if not roster.is_blind}
    for index, unit in enumerate(units):
        nearest = [other for other in units[index::-1] + units[index:] if other in usable]
        if unit not in rosters and nearest:
            rosters[unit] = usable[nearest[0]].without_assignment()
    return rosters, remarks
