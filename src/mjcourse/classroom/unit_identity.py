"""Check that each number in the gradebook still names the unit that was graded under it."""

import html
import re
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from mjcourse.classroom.export import CLASS_PAGE
from mjcourse.classroom.gradebook import Gradebook
from mjcourse.classroom.gradebook.schema import Download, StoredAttempt, UnitState
from mjcourse.classroom.submissions.code_outline import CodeOutline
from mjcourse.errors import InputError
from mjcourse.io.text import read_source
from mjcourse.units import Course, Unit
from mjcourse.units.shell_commands import mjc_command
from mjcourse.units.starters import issued_starter
from mjcourse.units.unit import folder_topic

REFERENCE = "reference"
"""In place of a file's digest, for the result of the reference solution."""
_FILES_READ = 30
_CONVINCING = 2  # Of the three points of likeness.


@dataclass(frozen=True)
class GradedUnit:
    """What the term's folder tells about the unit that was graded under one number."""

    folder_name: str
    """Empty in a gradebook of format 1."""
    title: str
    tests: frozenset[str]
    functions: frozenset[str]
    """The functions that the submissions define."""

    @classmethod
    def read(cls, book: Gradebook, term: Path, unit_id: str) -> "GradedUnit":
        state, page = book.get(UnitState, unit_id), term / unit_id / CLASS_PAGE
        heading = re.search(r"<h1>(.*)</h1>", read_source(page)) if page.is_file() else None
        key = state.tested_with
        outcomes = book.result(REFERENCE, key.tests, key.seed).outcomes if key else []
        attempts = book.all(StoredAttempt, unit_id).values()
        files = islice((file for one in attempts for file in one.attempt.files), _FILES_READ)
        works = (book.work(file.work) for file in files)
        outlines = (CodeOutline.of(w.files[w.main], w.main.endswith(".ipynb")) for w in works)
        return cls(
            state.folder_name,
            html.unescape(heading[1]) if heading else "",
            frozenset(outcome.name.partition("[")[0] for outcome in outcomes),
            frozenset(name for outline in outlines for name in outline.definitions),
        )

    def likeness(self, unit: Unit) -> int:
        """How many of these it shares: the title, most tests' names, most functions' names."""
        tests = set(re.findall(r"def (test\w*)", "\n".join(map(read_source, unit.tests))))
        has_starter = unit.solution.is_file() or unit.starter.is_file()
        stubs = CodeOutline.of(issued_starter(unit).encode()).stubs if has_starter else {}
        return (
            (self.title == unit.title)
            + (2 * len(self.tests & tests) > len(self.tests))
            + (2 * len(self.functions & stubs.keys()) > len(stubs))
        )

    def successor(self, units: list[Unit]) -> Unit | None:
        """The one of these that is evidently this unit."""
        if self.folder_name:
            topic = folder_topic(self.folder_name)
            units = [unit for unit in units if folder_topic(unit.folder.name) == topic]
        best = max(units, key=self.likeness, default=None)
        return (
            best
            if best and self.likeness(best) >= (1 if self.folder_name else _CONVINCING)
            else None
        )


def require_same_units(book: Gradebook, term: Path, course: Course, selected: list[Unit]) -> None:
    """Raise if marks would pass to another unit, or a renumbered unit would count twice."""
    stored = book.units_with(Download)
    ungraded = [unit for unit in course.units if unit.id not in stored]
    by_id = {unit.id: unit for unit in (*course.units, *selected)}
    for unit_id in stored:
        state, unit = book.get(UnitState, unit_id), by_id.get(unit_id)
        if not state.tested_with or (unit and state.folder_name == unit.folder.name):
            continue
        graded = GradedUnit.read(book, term, unit_id)
        if unit and not graded.folder_name and graded.likeness(unit) >= _CONVINCING:
            continue
        successor = graded.successor(ungraded)
        is_replaced = unit and (successor or not graded.likeness(unit))
        if is_replaced or successor in selected:
            raise InputError(_advice(term, unit_id, graded, unit, successor))


def _advice(
    term: Path, unit_id: str, graded: GradedUnit, unit: Unit | None, successor: Unit | None
) -> str:
    def command(new: str) -> str:
        return mjc_command("grade", "--unit", new, "--was", unit_id, "--out", str(term))

    name = graded.folder_name or (graded.title and f"“{graded.title}”") or "an earlier unit"
    text = f"The marks of {unit_id} in {term} are for {name}"
    text += f", and {unit_id} is now {unit.folder.name}." if unit else "."
    if successor:
        return (
            f"{text} That unit seems to be {successor.folder.name} now. Nothing was graded."
            f" First move its marks and rules to the new number: {command(successor.id)}"
        )
    return (
        f"{text} Nothing was graded. Give the earlier unit a free number in the course, and move"
        f" its marks and rules there: {command('NUMBER')}\n"
        f"If it is the same unit, which you have rewritten, run: {command(unit_id)}"
    )
