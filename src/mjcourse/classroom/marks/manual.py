"""`manual.csv`: the instructor's own marks, comments and choices, which no regrade changes."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from mjcourse.errors import InputError, blamed_on, did_you_mean
from mjcourse.io.csv_writer import csv_text
from mjcourse.io.numbers import parse_number
from mjcourse.io.tables import Sheet, read_sheet
from mjcourse.io.text import read_source
from mjcourse.units import Course

COLUMNS = ("student", "unit", "score", "add", "comment", "attempt", "file", "accept", "replaces")
TEMPLATE = ",".join(COLUMNS) + "\n"
MISSING, SCORE = "missing", "score"
"""Values of `accept`: confirm that there is no submission yet, or a score above the maximum."""
_EXCUSED = {"excused", "ex"}
_SINGLE_VALUES = ("score", "attempt", "file", "replaces")


@dataclass(frozen=True)
class ManualMark:
    """One row, or all of a student's rows for a unit."""

    student: str = ""
    unit: str = ""
    place: str = ""
    score: float | None = None
    """The final mark. It overrides the tests, the parts and any late penalty."""
    excused: bool = False
    add: float | None = None
    comments: tuple[str, ...] = ()
    parts: dict[str, float] = field(default_factory=dict)
    attempt: str = ""
    file: str = ""
    accepted: frozenset[str] = frozenset()
    """Attempts that count as they were tested, drafts too. Later attempts count as usual."""
    replaces: str = ""
    """A mark in Canvas or Moodle that an upload may replace."""

    def merged(self, other: "ManualMark") -> "ManualMark":
        """Merge two rows. Points to add are summed. Conflicting values raise an error."""
        pairs = [(name, getattr(self, name), getattr(other, name)) for name in _SINGLE_VALUES]
        pairs += [(name, self.parts.get(name), points) for name, points in other.parts.items()]
        for name, ours, theirs in pairs:
            if ours not in (None, "") and theirs not in (None, "", ours):
                raise InputError(f"{other.place}: {name} is also set at {self.place}. Keep one.")
        both = replace(
            self,
            place=self.place or other.place,
            score=other.score if self.score is None else self.score,
            excused=self.excused or other.excused,
            add=self.add if other.add is None else (self.add or 0) + other.add,
            comments=self.comments + other.comments,
            parts=self.parts | other.parts,
            attempt=self.attempt or other.attempt,
            file=self.file or other.file,
            accepted=self.accepted | other.accepted,
            replaces=self.replaces or other.replaces,
        )
        if (both.score is not None) + both.excused + bool(both.add) > 1:
            raise InputError(
                f"{other.place}: give a score or points to add, not both. Write a decimal"
                " with a point, as in 4.5."
            )
        return both

    def over(self, team: "ManualMark") -> "ManualMark":
        """A member's own rows, with what their team's rows set and these do not."""
        unset: dict[str, Any] = {name: "" for name in _SINGLE_VALUES[1:] if getattr(self, name)}
        if self.score is not None or self.excused:
            unset |= {"score": None, "excused": False, "add": None}
        parts = {name: team.parts[name] for name in team.parts if name not in self.parts}
        return replace(team, parts=parts, **unset).merged(self)


@dataclass(frozen=True)
class ManualMarks:
    rows: list[ManualMark] = field(default_factory=list)
    headings: Sequence[str] = COLUMNS
    """As the file has them, with ours in lower case."""
    separator: str = ","
    remarks: list[str] = field(default_factory=list)

    def row_for(self, student: str, unit: str, **cells: str | float) -> str:
        """A line that fits the file; with the headings, if it needs a column that is not there."""
        cells |= {"student": student, "unit": unit}
        headings = [*self.headings, *(name for name in cells if name not in self.headings)]
        rows = [[cells.get(heading) for heading in headings]]
        if headings[len(self.headings) :]:
            rows.insert(0, list(headings))
        return csv_text(rows, self.separator).rstrip("\n")


def read_manual_marks(
    path: Path, course: Course, parts: Mapping[str, Mapping[str, float]]
) -> ManualMarks:
    """The file's rows. `parts` has the maximum of each rubric part, by unit and name."""
    if not path.is_file() or not read_source(path).strip():
        return ManualMarks()
    sheet = read_sheet(path)
    sheet.report_titles()
    known = [*COLUMNS, *(name for maxima in parts.values() for name in maxima)]
    names = {heading: name for name in known if (heading := sheet.column(name))}
    remarks = _check_headings(sheet, names, known, f"{path}:{sheet.heading_line}")
    rows = []
    for line, row in sheet.rows:
        cells = {name: row[heading] for heading, name in names.items() if row[heading]}
        with blamed_on(place := f"{path}:{line}"):
            rows.append(_row(course, place, cells, parts))
    headings = [names.get(heading, heading) for heading in sheet.headings]
    return ManualMarks(rows, headings, sheet.separator, remarks)


def _check_headings(sheet: Sheet, names: dict[str, str], known: list[str], place: str) -> list[str]:
    """Ignore an unknown column of notes. Refuse one of numbers, since they may be marks."""
    if not {"student", "unit"} <= set(names.values()):
        raise InputError(f"{place}: the headings must be {', '.join(COLUMNS)}.")
    absent = [name for name in known if name not in names.values()]
    unknown = [heading for heading in sheet.headings if heading and heading not in names]
    for heading in unknown:
        cells = [row[heading] for _, row in sheet.rows if row[heading]]
        are_points = cells and all(abs(_number(cell)) < 1000 for cell in cells)
        if not heading.startswith("#") and (
            (guess := did_you_mean(heading, absent, 0.8)) or are_points
        ):
            raise InputError(
                f"{place}: there is no column {heading!r}.{guess} If it holds marks, name it under"
                f" `parts:` in policy.yaml. If it is your own note, rename it #{heading}."
            )
    unused = [heading for heading in unknown if not heading.startswith("#")]
    return [f"{place}: these columns are not used: {', '.join(unused)}."] if unused else []


def _row(
    course: Course, place: str, cells: dict[str, str], parts: Mapping[str, Mapping[str, float]]
) -> ManualMark:
    if not ("student" in cells and "unit" in cells):
        raise InputError("each row needs a student and a unit.")
    unit, score = course.unit(cells["unit"]), cells.get("score", "")
    excused = score.lower() in _EXCUSED
    given = _points(score) if score and not excused else None
    if given is not None and given < 0:
        raise InputError("a score cannot be negative. To subtract points, use the column `add`.")
    if cells.get("comment", "").isdecimal() and cells.get("add", "").lstrip("+-").isdecimal():
        raise InputError(
            f"if {cells['add']},{cells['comment']} is one number, write it with a point."
            " If not, put a word in the comment."
        )
    maxima = {name.lower(): (name, most) for name, most in parts.get(unit.id, {}).items()}
    marked = {}
    for name in sorted(cells.keys() - COLUMNS):
        if name.lower() not in maxima:
            raise InputError(f"policy.yaml gives {unit.label} no part called {name}.")
        part, most = maxima[name.lower()]
        marked[part] = _points(cells[name])
        if not 0 <= marked[part] <= most:
            raise InputError(f"{name} is marked from 0 to {most:g}, and this is {cells[name]}.")
    return ManualMark(
        student=cells["student"],
        unit=unit.id,
        place=place,
        score=given,
        excused=excused,
        add=_points(cells["add"]) if "add" in cells else None,
        comments=(cells["comment"],) if "comment" in cells else (),
        parts=marked,
        attempt=cells.get("attempt", ""),
        file=cells.get("file", ""),
        accepted=frozenset(cells.get("accept", "").lower().split()),
        replaces=cells.get("replaces", ""),
    )


def _points(text: str) -> float:
    if not math.isfinite(points := _number(text)):
        raise InputError(f"{text!r} is not a number of points. A score may also be `excused`.")
    return points


def _number(text: str) -> float:
    return math.nan if (number := parse_number(text)) is None else number
