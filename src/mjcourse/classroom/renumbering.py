"""Move a unit's records, pages, rules and manual marks to its new number.

The gradebook changes last, so running an interrupted move again completes it.
"""

import csv
import io
from collections.abc import Callable
from pathlib import Path

import yaml

from mjcourse.classroom.gradebook import Gradebook
from mjcourse.classroom.gradebook.schema import Download, TermState, UnitState
from mjcourse.classroom.unit_identity import GradedUnit
from mjcourse.errors import InputError
from mjcourse.io.output import write_file, write_output
from mjcourse.io.parameter_files import parse_yaml
from mjcourse.io.tables import read_sheet
from mjcourse.io.text import read_source
from mjcourse.units import Course, Unit
from mjcourse.units.course import normalised_name
from mjcourse.units.unit import parse_folder_name

Rename = Callable[[list[str], Path], set[str]]
"""Of the names of units in a file, those to replace."""

_BACKUP = "{stem}-{number}{suffix}"
_BOM = "\N{BYTE ORDER MARK}"


def renumber(
    book: Gradebook, course: Course, was: str, unit: Unit, policy: Path, manual: Path
) -> None:
    """Make the marks that are stored under `was` this unit's. Call it within a transaction."""
    term, old = policy.parent, _id_of(was)
    _require_possible(book, term, course, old, unit)
    if old != unit.id:
        present = {other.folder.name: other for other in course.units}

        def to_rename(names: list[str], path: Path) -> set[str]:
            found = {name for name in names if _id_of(name) == old and name not in present}
            if found and unit.id in map(_id_of, names):
                raise InputError(
                    f"{path} names both {old} and {unit.id}, so it is not clear which unit {old}"
                    f" means there. Write {unit.id} for {unit.folder.name}, and name any other"
                    " unit by its whole folder name. Then run this again."
                )
            return found

        texts = {
            policy: _renamed_policy(policy, to_rename, unit.id),
            manual: _renamed_manual(manual, to_rename, unit.id),
        }
        for path, text in texts.items():
            if text:
                backup = {f"{path.stem}-before-{unit.id}{path.suffix}": path.read_bytes()}
                write_output(term, backup, lambda *_: False, _BACKUP)
                write_file(path, text.encode())
        if (term / old).exists():
            if (term / unit.id).is_dir():
                (term / unit.id).rmdir()
            (term / old).rename(term / unit.id)
        book.move_unit(old, unit.id)
        with book.editing(TermState) as state:
            for name in [name for name in state.tables if name.startswith(f"{old}/")]:
                state.tables[unit.id + name.removeprefix(old)] = state.tables.pop(name)
    with book.editing(UnitState, unit.id) as own:
        own.folder_name = unit.folder.name


def _id_of(name: str) -> str:
    named = parse_folder_name(name)
    return named[1] if named else normalised_name(name)


def _require_possible(book: Gradebook, term: Path, course: Course, old: str, unit: Unit) -> None:
    stored = book.units_with(Download)
    if old not in stored:
        raise InputError(
            f"{term} has no marks for {old}. If they have been moved already, leave --was out."
        )
    if old == unit.id:
        return
    if unit.id in stored:
        raise InputError(f"{term} has marks for {unit.id} already. Choose a free number.")
    if (term / old).exists() and any((term / unit.id).glob("*")):
        raise InputError(f"{term / unit.id} is not empty. Move it, and run this again.")
    graded = GradedUnit.read(book, term, old)
    for other in (other for other in course.units if other.id == old):
        is_unchanged = graded.folder_name == other.folder.name
        if is_unchanged or graded.likeness(other) > graded.likeness(unit):
            raise InputError(f"The marks of {old} are for {other.folder.name}. Check --was.")


def _renamed_policy(path: Path, to_rename: Rename, new: str) -> str:
    """The text with only the unit's key changed; empty if it has none."""
    text = read_source(path)
    if not parse_yaml(text, path).values.get("units"):
        return ""
    top = yaml.compose(text, yaml.BaseLoader)
    assert top is not None
    units = next(value for key, value in top.value if key.value == "units")
    keys = [key for key, _ in units.value] if isinstance(units, yaml.MappingNode) else []
    names = to_rename([key.value for key in keys], path)
    for key in reversed(keys):
        if key.value in names:
            text = text[: key.start_mark.index] + new + text[key.end_mark.index :]
    return text if names else ""


def _renamed_manual(path: Path, to_rename: Rename, new: str) -> str:
    """The table with the unit's rows changed; empty if it has none."""
    if not read_source(path).strip():
        return ""
    sheet = read_sheet(path)
    if not (heading := sheet.column("unit")):
        raise InputError(f"{path} has no column `unit`. Correct its headings.")
    names = to_rename([row[heading] for _, row in sheet.rows], path)
    if not names:
        return ""
    rows = [(sheet.heading_line, sheet.headings)]
    for (line, cells), (_, row) in zip(sheet.records, sheet.rows, strict=True):
        pairs = zip(sheet.headings, cells, strict=True)
        is_moved = row[heading] in names
        rows.append((line, [new if is_moved and h == heading else cell for h, cell in pairs]))
    lines = sheet.titles | sheet.comments
    for line, cells in rows:
        # Without quotes, a row that starts with # would be a comment.
        dialect = csv.unix_dialect if cells[0].lstrip().startswith("#") else csv.excel
        csv.writer(buffer := io.StringIO(), dialect, delimiter=sheet.separator).writerow(cells)
        lines[line] = buffer.getvalue().rstrip("\r\n")
    return _BOM + "".join(f"{lines[line]}\n" for line in sorted(lines))
