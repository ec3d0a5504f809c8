"""Compute one mark from the tests, rubric parts, late penalty, manual marks and LMS marks."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from mjcourse.classroom.marks.attempt_selection import AttemptChoice
from mjcourse.classroom.marks.holds import HoldBuilder
from mjcourse.classroom.marks.lateness import SubmissionTimes
from mjcourse.classroom.marks.lms_column import CLEARED, LmsColumn
from mjcourse.classroom.marks.manual import ManualMark
from mjcourse.classroom.marks.mark import Hold, StudentMark
from mjcourse.classroom.message_text import counted_note
from mjcourse.classroom.rosters.lms_exports import cell_number

_EXCUSED, _UNASSIGNED = "EX", "N/A"


def hold_for_review(mark: StudentMark, hold: Hold) -> StudentMark:
    return replace(mark, score=None, status="review", reason=hold.evidence, hold=hold)


def score_attempt(
    blank: StudentMark,
    choice: AttemptChoice,
    parts: Mapping[str, float],
    manual: ManualMark,
    timeline: SubmissionTimes,
) -> StudentMark:
    """The counted attempt's points plus the rubric parts, minus the late penalty."""
    counted = choice.counted
    attempt, result, timing = counted.attempt, counted.result, counted.timing
    on_files = [note for note in attempt.notes if note not in attempt.problem]
    notes = [*_notes_on(choice, manual), *on_files, *(result.notes if result else ())]
    notes += [f"{name}: {manual.parts[name]:g} of {parts[name]:g}." for name in manual.parts]
    points = counted.points + sum(manual.parts.values())
    status = result.status if result else "unreadable"
    mark = replace(
        blank,
        score=points,
        status="graded" if status == "review" else status,
        reason=result.reason if result else attempt.problem,
        notes=tuple(notes),
        origin=attempt.origin,
        file=counted.file.path if counted.file else "",
        attempt=attempt.id,
        follow_through=result.follow_through if result else (),
    )
    if timing.is_late and mark.status == "graded":
        mark = replace(mark, status="late")
    due = timeline.due(mark.student)
    if not (timing.percent_off and timing.first and due and points):
        return mark
    when = f"Handed in {timeline.shown(timing.first)}, and due {timeline.shown(due)}."
    return replace(
        mark,
        score=round(points * (1 - timing.percent_off / 100), 4),
        reason=f"Late: {timing.percent_off:g}% off {points:g} points. {mark.reason}",
        notes=(when, *mark.notes),
    )


def _notes_on(choice: AttemptChoice, manual: ManualMark) -> Iterator[str]:
    counted = choice.counted
    if counted.file and manual.file:
        yield f"{counted.file.path} counted, as your instructor chose."
    elif counted.file:
        others = [file.path for file in counted.attempt.files if file != counted.file]
        yield counted_note(counted.file.path, others)
    if len(choice.everything) > 1:
        is_last = choice.everything[-1].attempt == counted.attempt and len(choice.rivals) == 1
        which = "the latest that earns any points" if len(choice.rivals) == 1 else "the best"
        which = "the latest" if is_last else which
        which = "the one that your instructor chose" if manual.attempt or manual.file else which
        yield f"Of {len(choice.everything)} attempts, {which} counted."


def apply_manual_mark(mark: StudentMark, manual: ManualMark) -> StudentMark:
    """The mark after the instructor's score, added points and comments."""
    comments = tuple(f"Your instructor writes: {comment}" for comment in manual.comments)
    mark = replace(mark, notes=mark.notes + comments)
    if manual.excused:
        score, change = None, "Excused from this unit."
    elif manual.score is not None:
        score, change = manual.score, "The instructor set this mark."
    elif manual.add and mark.score is not None:
        score = max(0.0, round(mark.score + manual.add, 4))
        change = f"The instructor changed the mark by {manual.add:+g}."
    else:
        return mark
    reason = change if mark.score is None else f"{change} {mark.reason}"
    return replace(
        mark, score=score, status="manual", excused=manual.excused, reason=reason, hold=None
    )


def upload_cell(mark: StudentMark, column: LmsColumn) -> str:
    """The mark in the LMS's format; empty if there is none."""
    if mark.score is None:
        return _EXCUSED if mark.excused and column.platform == "Canvas" else ""
    return f"{column.scaled(mark.student, mark.score, mark.max_score):.15g}"


def protected_mark(student: str, manual: ManualMark, column: LmsColumn) -> str:
    """An LMS mark that must not be overwritten: not ours, and not listed under `replaces`."""
    theirs = column.foreign_mark(student)
    return "" if theirs and manual.replaces and column.is_same(student, manual.replaces) else theirs


def reconcile_with_lms(
    mark: StudentMark, has_work: bool, manual: ManualMark, column: LmsColumn, holds: HoldBuilder
) -> StudentMark:
    """The mark, reconciled with any mark that someone else entered in the LMS."""
    theirs, platform = protected_mark(mark.student, manual, column), column.platform
    if not theirs or manual.score is not None or manual.excused:
        return mark
    if theirs == CLEARED:
        hold = holds.cleared_mark(mark.student, platform)
        return mark if mark.score is None else hold_for_review(mark, hold)
    settled = replace(mark, score=None, hold=None)
    if theirs.upper() == _UNASSIGNED:
        return replace(
            settled, status="unassigned", reason=f"{platform} does not assign it to them."
        )
    if theirs.upper() == _EXCUSED:
        return replace(settled, status="manual", excused=True, reason=f"Excused in {platform}.")
    number, maximum = cell_number(theirs), column.maximum(mark.student)
    points = number and round(number * mark.max_score / maximum if maximum else number, 4)
    if not has_work and points is not None and not (points == 0 and mark.score is None):
        return replace(settled, score=points, status="manual", reason=f"Marked in {platform}.")
    if mark.score is None or column.is_same(mark.student, ours := upload_cell(mark, column)):
        return mark
    kept = "that it represents" if points is None else f"{points:g} (of {mark.max_score:g})"
    ours += f" of {maximum:g}" if maximum else ""
    return hold_for_review(mark, holds.foreign_mark(mark.student, platform, theirs, ours, kept))
