"""Find the unit's column in Canvas or Moodle, and the marks in it that someone else entered."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from mjcourse.classroom.gradebook.schema import ExportHistory, cell_key
from mjcourse.classroom.marks.roster_matching import RosterMatching
from mjcourse.classroom.marks.unit_record import UnitRecord
from mjcourse.classroom.marks.upload_history import PROOF, Cells, ImportedUpload, imported_upload
from mjcourse.classroom.rosters.lms_exports import (
    COMMENT_COLUMN,
    MOODLE_COLUMN,
    CanvasExport,
    LmsCell,
    MoodleWorksheet,
    cell_number,
    comment_text,
    lms_cells,
)
from mjcourse.classroom.rosters.student import alphanumeric, normalised
from mjcourse.errors import InputError
from mjcourse.io.tables import Sheet
from mjcourse.units import Unit

CLEARED = "blank"
"""In place of an LMS mark: someone has removed the mark that we uploaded."""

_HARMLESS_WORDS = {"project", "lesson", "exercise", "code", "the", "a"}
_NUMBERED = re.compile(
    r"\bp(?:roject)? ?#?(?P<project>\d{1,2})(?!\.?\d)"
    r"|(?:\bl|(?<![\d.]))(?P<level>\d{1,2})[._](?P<lesson>\d{1,2})(?!\.?\d)"
)


@dataclass(frozen=True)
class LmsColumn:
    platform: str
    """Canvas or Moodle."""
    heading: str
    sheet: Sheet
    cells: dict[str, LmsCell]
    """By the student's key."""
    accounts: dict[str, str]
    written: ExportHistory = field(repr=False)
    read_at: float

    @cached_property
    def imported(self) -> ImportedUpload:
        earlier = [one for one in self.written.uploads if one.written_at < self.read_at]
        return imported_upload(earlier, self._support)

    @property
    def title(self) -> str:
        """The heading in the LMS's display language."""
        worksheet = self.platform == "Moodle" and MoodleWorksheet.of(self.sheet)
        return self.sheet.headings[worksheet.grade] if worksheet else self.heading

    def key(self, student: str, heading: str = "") -> str:
        """The `cell_key` of the student's cell in this column, or in `heading`."""
        return cell_key(heading or self.heading, self.accounts[student])

    def maximum(self, student: str) -> float:
        """The LMS maximum. It is 0 for extra credit, where points are not scaled."""
        return cell_number(self.cells[student].maximum) or 0.0

    def scaled(self, student: str, score: float, out_of: float) -> float:
        maximum = self.maximum(student)
        points = round(score * maximum / out_of if maximum and out_of else score, 2)
        return min(points, maximum) if self.platform == "Moodle" else points

    def is_same(self, student: str, mark: str) -> bool:
        """Whether the LMS shows this mark, to the precision that it displays."""
        cell = self.cells[student]
        if mark.lower() == CLEARED:
            return not cell.mark
        ours, theirs = cell_number(mark), cell_number(cell.mark)
        if ours is None or theirs is None:
            return mark.upper() == cell.mark.upper()
        decimals = len(re.sub(r"^[^.,]*.?", "", cell.maximum)) if self.platform == "Moodle" else 2
        return abs(ours - theirs) <= 0.501 * 10 ** -min(decimals, 2)

    def foreign_mark(self, student: str) -> str:
        """The student's mark in the LMS, unless it came from one of our uploads; or `CLEARED`."""
        if student not in self.cells or self.cells[student].mark == "-":
            return ""
        ours = self.imported.cells.get(self.key(student), "")
        return "" if self.is_same(student, ours) else self.cells[student].mark or CLEARED

    def _support(self, state: Cells) -> int:
        support = 0
        for student, cell in self.cells.items():
            if self.is_same(student, mark := state.get(self.key(student), "")):
                support += 1 if mark else PROOF
            if state.get(self.key(student, COMMENT_COLUMN)) == comment_text(cell.comment):
                support += PROOF
        return support


def find_column(
    record: UnitRecord, matching: RosterMatching, unit: Unit | None, wanted: str
) -> LmsColumn | None:
    """The column; None if the class uses neither LMS. Raises InputError if it is ambiguous."""
    roster = matching.roster
    platforms = {one.attempt.sender.platform for one in record.attempts.values()}
    if matching.is_anonymous:
        raise InputError(
            "Canvas imports no marks while an assignment is anonymous. Enter them in SpeedGrader."
            " Or end the anonymity, and grade a new download with a new export as --roster."
        )
    if roster is None or roster.sheet is None:
        if "canvas" in platforms:
            raise InputError("Export Canvas's gradebook, and give it as this unit's --roster.")
        if "moodle" in platforms:
            raise InputError(
                "Download the assignment's grading worksheet, and give it as --roster."
            )
        return None
    sheet = roster.sheet
    if export := CanvasExport.of(sheet):
        platform, heading = "Canvas", _canvas_heading(export, record.unit, unit, wanted)
    else:
        platform, heading = "Moodle", MOODLE_COLUMN
        _require_own_worksheet(matching, sheet)
    by_account = lms_cells(sheet)[heading]
    accounts = {student.key: student.account for student in roster.students}
    cells = {key: by_account[account] for key, account in accounts.items()}
    for maximum in {cell.maximum for cell in cells.values()}:
        if cell_number(maximum) is None:
            raise InputError(
                f"{sheet.name} gives no maximum for {heading}. Set the assignment to be marked in"
                " points. Then download a new file, and do not edit it."
            )
    read_at = record.roster_files[record.roster_key].read_at
    return LmsColumn(platform, heading, sheet, cells, accounts, record.written, read_at)


def is_own_worksheet(matching: RosterMatching) -> bool:
    """Whether the worksheet is this assignment's. Moodle renumbers participants in each one."""
    moodle = [
        (participant, one.attempt.sender)
        for participant in matching.participants.values()
        for one in participant.attempts
        if one.attempt.sender.platform == "moodle"
    ]
    return not moodle or any(
        participant.student
        and not participant.has_left
        and (
            participant.student.account == sender.account
            or alphanumeric(sender.name) == alphanumeric(participant.team)
        )
        for participant, sender in moodle
    )


def _require_own_worksheet(matching: RosterMatching, sheet: Sheet) -> None:
    if not is_own_worksheet(matching):
        raise InputError(
            f"{sheet.name} is the worksheet of another assignment: its participant numbers differ"
            " from those in the download. Give this assignment's worksheet as --roster."
        )


def _canvas_heading(export: CanvasExport, unit_id: str, unit: Unit | None, wanted: str) -> str:
    titles = export.assignments
    if not titles:
        raise InputError(
            f"{export.sheet.name} has no assignment. Publish one in Canvas, and export again."
        )
    if wanted:
        found = [
            heading
            for heading, title in titles.items()
            if normalised(wanted) in (normalised(heading), normalised(title))
            or heading.endswith(f"({wanted})")
        ]
    else:
        found = _certain_column(unit, titles) if unit else []
    if len(found) == 1:
        return found[0]
    raise InputError(
        f"It is not certain which column of {export.sheet.name} is {wanted or unit_id}. Name it as"
        f" `canvas_column:` under {unit_id} in policy.yaml, or export again if it is not among"
        f" these: {'; '.join(titles)}."
    )


def _certain_column(unit: Unit, titles: dict[str, str]) -> list[str]:
    """The only column that mentions the unit, if its title mentions nothing else."""
    topic = unit.folder.name.split("_", 1 if unit.kind == "project" else 2)[-1]
    own_words = _words(f"{unit.title} {topic}") | _HARMLESS_WORDS

    def mentions_unit(title: str) -> bool:
        ids = _unit_ids(title)
        return (
            unit.id in ids
            if ids
            else _words(topic) <= _words(title) or (_words(unit.title) <= _words(title))
        )

    found = [heading for heading, title in titles.items() if mentions_unit(title)]
    if len(found) != 1:
        return []
    title = titles[found[0]]
    is_certain = (
        _unit_ids(title) <= {unit.id} and _words(_NUMBERED.sub("", normalised(title))) <= own_words
    )
    return found if is_certain else []


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", normalised(text)))


def _unit_ids(title: str) -> set[str]:
    """The units that a title such as "Project 1" or "Lesson 1.3" refers to."""
    return {
        f"p{int(match['project']):02d}"
        if match["project"]
        else f"{match['level']}.{match['lesson']}"
        for match in _NUMBERED.finditer(normalised(title))
    }
