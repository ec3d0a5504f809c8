"""Compute one unit's marks from the stored results. No student code runs."""

from collections import ChainMap
from collections.abc import Iterator
from dataclasses import replace

from mjcourse.classroom.gradebook.schema import StoredAttempt
from mjcourse.classroom.marks.attempt_selection import (
    AttemptChoice,
    choose_attempt,
    grade_attempt,
    module_sent_alone,
    pinned_attempts,
)
from mjcourse.classroom.marks.failed_downloads import MOST_OF_A_CLASS, failed_attempts
from mjcourse.classroom.marks.follow_through import with_follow_through
from mjcourse.classroom.marks.holds import EXTRA_CREDIT, HoldBuilder
from mjcourse.classroom.marks.lateness import AttemptTiming, SubmissionTimes
from mjcourse.classroom.marks.lms_column import LmsColumn, find_column, is_own_worksheet
from mjcourse.classroom.marks.manual import MISSING, SCORE, ManualMark, ManualMarks
from mjcourse.classroom.marks.mark import Hold, StudentMark
from mjcourse.classroom.marks.mark_warnings import SMALLEST_CLASS, mark_warnings
from mjcourse.classroom.marks.policy import Policy
from mjcourse.classroom.marks.roster_matching import Participant, RosterMatching
from mjcourse.classroom.marks.scoring import (
    apply_manual_mark,
    hold_for_review,
    reconcile_with_lms,
    score_attempt,
)
from mjcourse.classroom.marks.unit_record import UnitRecord
from mjcourse.classroom.message_text import some_of
from mjcourse.classroom.rosters.worksheet_status import SubmissionStatus
from mjcourse.classroom.submission_records import UnmatchedFile
from mjcourse.classroom.workers.results import ResultSummary
from mjcourse.errors import InputError
from mjcourse.units import Course

_NO_RESULT = "The grader could not test this work. This is not a zero. Ask your instructor."
_OTHER_SCALE = 1.5
"""A manual score above this multiple of the maximum is assumed to be on another scale."""


def manual_by_student(
    manual: ManualMarks, unit: str, matching: RosterMatching
) -> dict[str, ManualMark]:
    """Merge each student's rows. A team's row applies to each member, unless their own differs."""
    own, shared = (dict.fromkeys(matching.participants, ManualMark()) for _ in range(2))
    for row in manual.rows:
        merged = own if matching.find(row.student) else shared
        for key in matching.require(row.student, row.place) if row.unit == unit else []:
            merged[key] = merged[key].merged(row)
    return {key: own[key].over(shared[key]) for key in own}


class MarkSheet:
    """A mark for each student, and remarks on whatever the instructor should look at."""

    def __init__(
        self,
        record: UnitRecord,
        matching: RosterMatching,
        course: Course,
        policy: Policy,
        manual: ManualMarks,
    ) -> None:
        assert record.state.tested_with is not None
        self.unit, self.record, self.matching = record.unit, record, matching
        self.rules = policy.of(self.unit)
        self._tests_maximum = record.state.tested_with.max_score
        self.max_score = self.rules.out_of or self._tests_maximum + sum(self.rules.parts.values())
        self.manual = manual_by_student(manual, self.unit, matching)
        self.remarks: list[str] = []
        self.choices: dict[str, AttemptChoice] = {}
        self._best_counts = policy.best_attempt_counts
        self._share = policy.follow_through_share(self.unit)
        self._holds = HoldBuilder(self.unit, manual)
        self._statuses = self._worksheet_statuses()
        self.timeline = SubmissionTimes(record, matching, policy, self._statuses)
        self._failed = {} if self.rules.accept_low_marks else failed_attempts(record, course.units)
        self.unmatched = sorted(
            {file for files in record.state.unmatched.values() for file in files}, key=repr
        )
        self._absent = [one for one in matching.participants.values() if not one.attempts]
        self._unlisted_teams = matching.unlisted_teams()
        downloads = (
            map(record.attempts.__getitem__, d.attempts) for d in record.downloads.values()
        )
        self._rival_groups = max(map(matching.rival_groups, downloads), default="")

        self.column: LmsColumn | None = None
        self.no_upload = ""
        """Why no LMS upload file can be written, if one is expected."""
        try:
            unit = next((unit for unit in course.units if unit.id == self.unit), None)
            self.column = find_column(record, matching, unit, self.rules.canvas_column)
        except InputError as error:
            self.no_upload = str(error)

        marks = [self._mark(participant) for participant in matching.participants.values()]
        marks = [self._against_platform(mark) for mark in self._within_the_maximum(marks)]
        self.marks = sorted(marks, key=lambda mark: (mark.student.casefold(), mark.student))
        self.unmatched += self._strangers()
        self.remarks += self.timeline.remarks
        self.remarks += mark_warnings(self.choices, matching)

    @property
    def is_anonymous(self) -> bool:
        """Whether grading is anonymous, so that the marks cannot be added to students' totals."""
        roster = self.matching.roster
        return self.matching.is_anonymous or bool(roster and roster.is_blind)

    @property
    def no_sandbox(self) -> str:
        """Why some of the code ran without a sandbox, if it did."""
        results = (choice.counted.result for choice in self.choices.values())
        return next((result.no_sandbox for result in results if result and result.no_sandbox), "")

    def _mark(self, participant: Participant) -> StudentMark:
        key, name, team = participant.key, participant.name, participant.team
        manual = self.manual[key]
        blank = StudentMark(key, name, self.unit, 0.0, self.max_score, "missing", "", team=team)
        if pinned := pinned_attempts(participant.attempts, manual):
            mark = self._of_attempts(participant, pinned, blank)
        else:
            mark = self._of_none(participant, blank)
        if self._rival_groups and team and (mark.attempt or MISSING) not in manual.accepted:
            hold = self._holds.other_teams(key, self._rival_groups, mark.attempt or MISSING)
            mark = hold_for_review(mark, hold)
        if mark.status in ("missing", "unreadable") and self.timeline.is_still_open(key):
            due = self.timeline.due(key)
            assert due is not None
            reason = f"{mark.reason} It is not due until {self.timeline.shown(due)}."
            mark = replace(mark, score=None, status="pending", reason=reason)
        if self._may_be_on_another_scale(key, manual):
            return hold_for_review(mark, self._holds.other_scale(key, manual, self.max_score))
        if manual.score is not None and manual.score > self.max_score:
            self.remarks.append(f"{manual.place}: {manual.score:g} is above {self.max_score:g}.")
        return apply_manual_mark(mark, manual)

    def _may_be_on_another_scale(self, student: str, manual: ManualMark) -> bool:
        score, column = manual.score or 0, self.column
        theirs = column.maximum(student) if column and student in column.cells else 0.0
        is_doubtful = self.max_score < score <= theirs or score > _OTHER_SCALE * self.max_score
        return is_doubtful and SCORE not in manual.accepted

    def _of_attempts(
        self, participant: Participant, pinned: list[StoredAttempt], blank: StudentMark
    ) -> StudentMark:
        key, manual = participant.key, self.manual[participant.key]
        is_pinned = bool(manual.attempt or manual.file)
        sound = [one for one in participant.attempts if one.attempt.key not in self._failed]
        allowed = pinned if is_pinned else sound or pinned
        considered = [one for one in participant.attempts if one in sound or one in allowed]
        timings = self._timings(participant, considered, is_pinned)
        graded = [
            grade_attempt(
                one.attempt,
                timings[one.attempt.key],
                manual if one in allowed else ManualMark(),
                self._summary,
            )
            for one in considered
        ]
        rivals = [one for one, stored in zip(graded, considered, strict=True) if stored in allowed]
        choice = self.choices[key] = choose_attempt(rivals, graded, self._best_counts)
        counted = choice.counted
        mark = score_attempt(blank, choice, self.rules.parts, manual, self.timeline)
        if unmarked := self._unmarked_parts(manual):
            reason = f"Not marked yet: {unmarked}. The tests give {counted.points:g}."
            mark = replace(
                mark, score=None, status="pending", reason=reason, has_unmarked_part=True
            )

        errors = [one.unfinished for one in choice.rivals if one.unfinished]
        if error := next((one for one in errors if one.status == "error"), None):
            self.remarks.append(f"{key} has no mark. {error.reason}")
            return replace(mark, score=None, status="error", reason=_NO_RESULT)
        status = self._statuses.get(key)
        hold = self._holds.of_choice(key, choice, manual, self._tests_maximum)
        if not (sound or is_pinned):
            hold = self._holds.failed_download(self._failed[counted.attempt.key])
        elif not is_pinned:
            if newer := self.timeline.newer_submission(participant):
                hold = self._holds.newer(key, counted, self.timeline.shown(newer))
            elif status and status.is_draft and counted.file and not counted.is_accepted:
                hold = hold or self._holds.draft(key, counted, status.text)
            elif counted.points < self._tests_maximum:
                module = module_sent_alone(choice, self.record.book.work)
                hold = self._holds.module_alone(key, module, counted) if module else hold
        unknown = max(one.follow_through_error for one in choice.rivals)
        if unknown and manual.score is None:
            hold = hold or self._holds.follow_through(unknown)
        return hold_for_review(mark, hold) if hold else mark

    def _summary(self, work: str) -> ResultSummary | None:
        summary = self.record.summary(work)
        if summary and self._share:
            return with_follow_through(summary, self.record.follow_through(work), self._share)
        return summary

    def _timings(
        self, participant: Participant, attempts: list[StoredAttempt], is_pinned: bool
    ) -> dict[str, AttemptTiming]:
        """An accepted archive shares its time with the code that the instructor unpacked."""
        accepted = self.manual[participant.key].accepted
        rest = [a for a in attempts if not (a.attempt.unopened and a.attempt.id in accepted)]
        timings = self.timeline.timings(participant, rest, is_pinned)
        return self.timeline.timings(participant, attempts, pinned=True) | timings

    def _unmarked_parts(self, manual: ManualMark) -> str:
        names = [name for name in self.rules.parts if name not in manual.parts]
        rest = self.max_score - self._tests_maximum - sum(self.rules.parts.values())
        if rest > 0 and manual.add is None:
            names.append(f"the {rest:g} points of the column add")
        return ", ".join(names)

    def _of_none(self, participant: Participant, blank: StudentMark) -> StudentMark:
        """Mark a student with no attempt: zero only if nothing in the download can be theirs."""
        mark = replace(blank, reason="Nothing was handed in.")
        if parts := sum(self.manual[participant.key].parts.values()):
            mark = replace(mark, score=parts, status="manual", reason="No code was handed in.")
        is_accepted = MISSING in self.manual[participant.key].accepted
        hold = None if is_accepted else next(self._holds_for_missing(participant), None)
        return hold_for_review(mark, hold) if hold else mark

    def _holds_for_missing(self, participant: Participant) -> Iterator[Hold]:
        key, holds, matching = participant.key, self._holds, self.matching
        if (status := self._statuses.get(key)) and status.submitted and not status.is_draft:
            evidence = f"the worksheet says “{status.text}”, on {status.submitted}."
            yield holds.absent(key, evidence, "Download the submissions again.")
        if self.timeline.is_still_open(key):
            return
        if self._unlisted_teams and not participant.team:
            evidence = f"the files have the names of groups, such as {self._unlisted_teams}."
            yield holds.absent(key, evidence, "Give the groups with --teams.")
        # Canvas ids are reliable: an unknown id cannot be a student on the roster.
        is_canvas = matching.roster is not None and matching.roster.kind == "canvas"
        strangers = [
            one
            for one in matching.strangers
            if not (is_canvas and one.attempts[0].attempt.sender.platform == "canvas")
        ]
        if strangers:
            yield holds.stranger(participant, strangers)
        if files := [file.origin for file in self.unmatched if file.may_be_work]:
            evidence = f"these files match no student: {some_of(files)}."
            yield holds.absent(key, evidence, "Rename them like the others, and grade again.")
        size = len(matching.participants) - len(matching.strangers)
        is_most = size >= SMALLEST_CLASS and len(self._absent) >= MOST_OF_A_CLASS * size
        if is_most and not self.rules.accept_low_marks:
            yield holds.failed_download(
                f"{len(self._absent)} of {size} students have no submission."
            )
        if self._failed.keys() == self.record.attempts.keys():
            yield holds.failed_download(next(iter(self._failed.values())))

    def _within_the_maximum(self, marks: list[StudentMark]) -> list[StudentMark]:
        """Hold marks that `add` takes far past the maximum: the maximum is probably wrong."""
        limit = (1 + EXTRA_CREDIT) * self.max_score

        def is_beyond(mark: StudentMark) -> bool:
            add = self.manual[mark.student].add or 0
            return add > 0 and min(mark.score or 0, self.max_score + add) > limit

        highest = max(filter(is_beyond, marks), key=lambda mark: mark.score or 0, default=None)
        if highest is None or self.rules.out_of is not None:
            return marks
        is_listed = self.column and highest.student in self.column.cells
        theirs = self.column.maximum(highest.student) if self.column and is_listed else 0.0
        hold = self._holds.maximum(highest.student, highest.score or 0, self.max_score, theirs)
        if self.column:
            self.column, self.no_upload = None, "The unit's maximum is not certain."
        return [
            hold_for_review(mark, hold) if self.manual[mark.student].add else mark for mark in marks
        ]

    def _against_platform(self, mark: StudentMark) -> StudentMark:
        if self.column is None:
            return mark
        has_work = mark.student in self.choices and bool(self.choices[mark.student].counted.file)
        return reconcile_with_lms(
            mark, has_work, self.manual[mark.student], self.column, self._holds
        )

    def _worksheet_statuses(self) -> dict[str, SubmissionStatus]:
        """The Moodle submission statuses, by student key."""
        rows = self.record.statuses.get(self.record.roster_key, {})
        if not (rows and is_own_worksheet(self.matching)):
            return {}
        rows = dict(ChainMap(rows, *self.record.statuses.values()))  # For dropped students.
        students = (one.student for one in self.matching.participants.values() if one.student)
        return {one.key: rows[one.account] for one in students if one.account in rows}

    def _strangers(self) -> Iterator[UnmatchedFile]:
        for one in self.matching.strangers:
            reason = f"It matches no single student on the roster. It is marked as “{one.key}”."
            yield UnmatchedFile(one.attempts[0].attempt.origin, reason)
