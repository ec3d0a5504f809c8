"""Read a table of submission times.

dateparser reads months' names in other languages. An ambiguous date, an unknown word or a zone's
name such as CST is refused, because a wrong guess would change a late penalty.
"""

import re

from mjcourse.classroom.dates import parse_stated_time
from mjcourse.errors import InputError, blamed_on
from mjcourse.io.tables import Sheet, parse_sheet

_WHO = (
    *("student", "student id", "id", "email", "email address", "github username", "github"),
    *("login", "username", "name", "full name", "student name", "who", "team"),
)
_WHEN = (
    *("submitted", "submitted at", "submission time", "submission timestamp", "submission date"),
    *("last modified (submission)", "time", "timestamp", "datetime", "date", "when"),
)
_CLOCK_ALONE = re.compile(r"\D{0,5}\d\d?[:h]\d\d(:\d\d)?\D{0,6}([+-][\d:]+)?")
_NO_TIME = ("", "-")


def parse_times(text: str, name: str) -> list[tuple[str, str]]:
    """Each row's student, and their time in ISO form. Rows without a time are left out."""
    times = []
    for line, who, when in _rows(parse_sheet(text, name)):
        if when not in _NO_TIME:
            with blamed_on(f"{name}:{line}"):
                if not who:
                    raise InputError(f"the time {when} has no student. Add one.")
                times.append((who, parse_stated_time(when).isoformat()))
    return times


def _rows(sheet: Sheet) -> list[tuple[int, str, str]]:
    sheet.report_titles()
    who = sheet.column(*_WHO)
    if who and (parts := _time_columns(sheet)):
        sheet.report_unused_columns([who, *parts])
        return [
            (line, row[who], " ".join(row[part] for part in parts if row[part] not in _NO_TIME))
            for line, row in sheet.rows
        ]
    filled = [index for index, heading in enumerate(sheet.headings) if heading]
    if len(filled) != 2:
        raise InputError(
            f"{sheet.name}:{sheet.heading_line}: name two columns `student` and `time`."
        )
    records = sheet.records
    if re.search(r"\d{4}|\d[:/]\d", sheet.headings[filled[1]]):  # A time, so not a heading.
        records = [(sheet.heading_line, sheet.headings), *records]
    return [(line, cells[filled[0]].strip(), cells[filled[1]].strip()) for line, cells in records]


def _time_columns(sheet: Sheet) -> list[str]:
    """The column of times; or that of dates, and the one that has the times of day."""

    def cells(column: str) -> list[str]:
        return [row[column] for _, row in sheet.rows if row[column] not in _NO_TIME]

    clocks = [c for c in sheet.headings if cells(c) and all(map(_CLOCK_ALONE.fullmatch, cells(c)))]
    named = (sheet.column(word) for word in _WHEN)
    day = next((column for column in named if column and column not in clocks), None)
    if day is None or any(re.search(r"\d[:h]\d\d", cell) for cell in cells(day)):
        return [day] if day else []
    if len(clocks) > 1:
        raise InputError(
            f"{sheet.name}:{sheet.heading_line}: {clocks[0]} and {clocks[1]} contain times of day."
            " Keep only the column with the submission times."
        )
    return [day, *clocks]
