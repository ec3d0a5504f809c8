"""Write one unit's marks as Canvas or Moodle import files. They overwrite only our own marks.

Moodle skips a row whose grade changed after the row's date. That protects marks which were entered
since the worksheet was downloaded, so a row keeps its date. The date is put in digits where the
worksheet is not in English, because Moodle cannot read its own dates in other languages.
"""

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime

from mjcourse.classroom.dates import parse_stated_time
from mjcourse.classroom.marks import MarkSheet, StudentMark
from mjcourse.classroom.marks.lms_column import LmsColumn
from mjcourse.classroom.marks.scoring import protected_mark, upload_cell
from mjcourse.classroom.message_text import some_of
from mjcourse.classroom.rosters.lms_exports import (
    COMMENT_COLUMN,
    POINTS_POSSIBLE,
    CanvasExport,
    MoodleWorksheet,
    comment_text,
)
from mjcourse.errors import InputError
from mjcourse.io.csv_writer import Verbatim, csv_text

Row = list[str | float | None]

_OVERWRITTEN = "?"
_NO_FORMULA = re.compile(r"[-+]?[\d.,]*")


@dataclass
class LmsUploadFile:
    name: str
    text: str = ""
    count: int = 0
    """How many students' marks it holds."""
    cells: dict[str, str] = field(default_factory=dict)
    """The cells that it writes, by `cell_key`."""
    remarks: list[str] = field(default_factory=list)


def lms_upload_file(sheet: MarkSheet, column: LmsColumn) -> LmsUploadFile:
    upload = LmsUploadFile(f"{column.platform.lower()}.csv")
    marks = {column.accounts[mark.student]: mark for mark in _to_upload(sheet, column, upload)}
    upload.count = len(marks)
    for mark in marks.values():
        upload.cells[column.key(mark.student)] = upload_cell(mark, column)
    for student in filter(column.foreign_mark, column.cells):
        if column.written.history(column.key(student)):  # Someone overwrote our last mark.
            upload.cells.setdefault(column.key(student), _OVERWRITTEN)
    if export := CanvasExport.of(column.sheet):
        upload.text = csv_text(_canvas_rows(export, column, marks))
    elif worksheet := MoodleWorksheet.of(column.sheet):
        upload.text = csv_text(list(_moodle_rows(worksheet, column, marks, upload)))
    return upload


def _to_upload(sheet: MarkSheet, column: LmsColumn, upload: LmsUploadFile) -> list[StudentMark]:
    marks, undated, kept, stale, behind = [], [], [], [], []
    for mark in (mark for mark in sheet.marks if mark.student in column.cells):
        student, ours = mark.student, upload_cell(mark, column)
        if theirs := protected_mark(student, sheet.manual[student], column):
            kept += [f"{student} ({theirs})"] if ours and not column.is_same(student, ours) else []
        elif mark.status == "missing" and sheet.timeline.due(student) is None:
            undated.append(student)
        elif ours:
            marks.append(mark)
            is_new = not column.cells[student].mark or column.is_same(student, ours)
            behind += [] if is_new or column.imported.is_latest else [student]
        elif column.cells[student].mark:
            stale.append(student)
    remarks = {
        "There is no due date, so the upload leaves out students with no submission:"
        f" {some_of(undated)}. To give them 0, set `due:` in policy.yaml.": undated,
        f"{column.platform} keeps marks that differ from those in manual.csv: {some_of(kept)}."
        " To replace one, put it in the column `replaces` of manual.csv.": kept,
        f"{column.platform} keeps our earlier marks for {some_of(stale)}, who now have none."
        " To remove those marks, clear them on the platform.": stale,
        f"{column.platform} has an earlier upload of ours, not the latest. The new upload replaces"
        f" its marks for {some_of(behind)}.": behind,
    }
    upload.remarks += [text for text, students in remarks.items() if students]
    return marks


def _canvas_rows(
    export: CanvasExport, column: LmsColumn, marks: dict[str, StudentMark]
) -> Iterator[Row]:
    """Only these students and this assignment. Any other cell, even a blank, would be imported."""
    yield [*export.identity, column.heading]
    blanks = [""] * (len(export.identity) - 1)
    yield [f"    {POINTS_POSSIBLE}", *blanks, Verbatim(export.points_possible[column.heading])]
    for _, cells in export.sheet.rows:
        if mark := marks.get(export.account(cells)):
            yield _unchanged(
                [*(cells[name] for name in export.identity), upload_cell(mark, column)]
            )


def _moodle_rows(
    worksheet: MoodleWorksheet,
    column: LmsColumn,
    marks: dict[str, StudentMark],
    upload: LmsUploadFile,
) -> Iterator[Row]:
    yield _unchanged(column.sheet.headings)
    outdated, commented, locked = [], [], []
    editable = column.sheet.column("Grade can be changed")
    for _, cells in column.sheet.records:
        row, account = _unchanged(cells), worksheet.account(cells)
        if worksheet.feedback is not None:  # Staff wrote it: do not add an apostrophe.
            row[worksheet.feedback] = Verbatim(cells[worksheet.feedback])
        if mark := marks.get(account):
            row[worksheet.grade] = Verbatim(upload_cell(mark, column))
            key = column.key(mark.student, COMMENT_COLUMN)
            theirs = comment_text(column.cells[mark.student].comment)
            if worksheet.feedback is not None and theirs in ("", *column.written.history(key)):
                row[worksheet.feedback] = comment = _comment(mark)
                upload.cells[key] = comment_text(comment)
            elif theirs:
                commented.append(mark.student)
            if editable and cells[column.sheet.headings.index(editable)] == "No":
                locked.append(mark.student)
            if _may_be_outdated(mark, column):
                outdated.append(mark.student)
            if worksheet.graded_at is not None and not worksheet.is_english:
                is_changed = not column.is_same(mark.student, upload_cell(mark, column))
                is_changed |= upload.cells.get(key, theirs) != theirs
                if is_changed and cells[worksheet.graded_at].strip("- "):
                    row[worksheet.graded_at] = _iso_local_time(
                        cells[worksheet.graded_at], column.read_at
                    )
        yield row
    remarks = {
        "If you have uploaded marks since this worksheet was downloaded, Moodle will skip the new"
        f" marks of {some_of(outdated)}. If so, give a new worksheet as --roster.": outdated,
        f"Moodle keeps its existing comments for {some_of(commented)}. Our comments are in their"
        " feedback pages.": commented,
        f"Moodle will skip the grades that are locked there: {some_of(locked)}.": locked,
    }
    upload.remarks += [text for text, students in remarks.items() if students]


def _may_be_outdated(mark: StudentMark, column: LmsColumn) -> bool:
    """Whether Moodle may have another mark of ours, uploaded after the worksheet was downloaded."""
    student = mark.student
    ours = column.written.history(column.key(student))
    shown = max((n for n, old in enumerate(ours) if column.is_same(student, old)), default=-1)
    return any(old != upload_cell(mark, column) for old in ours[shown + 1 :])


def _iso_local_time(date: str, fallback: float) -> str:
    """The same local time in ISO format, which Moodle can parse as it does an English date."""
    try:
        return parse_stated_time(date).isoformat(" ", "minutes")
    except InputError:
        return _iso(fallback)


def _iso(timestamp: float) -> str:
    return datetime.fromtimestamp(timestamp, UTC).isoformat(timespec="seconds")


def _comment(mark: StudentMark) -> str:
    lines = filter(None, "\n".join((mark.reason, *mark.notes)).splitlines())
    return "".join(f"<p>{html.escape(line)}</p>" for line in lines)


def _unchanged(cells: Sequence[str]) -> Row:
    """Exempt Moodle's `-` (no date) and negative numbers from CSV formula escaping."""
    return [Verbatim(cell) if _NO_FORMULA.fullmatch(cell) else cell for cell in cells]
