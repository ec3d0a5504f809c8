"""Bring a unit's derived files, `starter.py` and `hints.json`, up to date with its solution."""

from pathlib import Path

from mjcourse.errors import InputError
from mjcourse.grading.diagnosis.hints import hints_json
from mjcourse.grading.diagnosis.mistakes import compute_hints, hints_are_current
from mjcourse.grading.engine.parallel import Map
from mjcourse.io.output import write_file
from mjcourse.units import Unit, starter_state, write_starter


def sync(unit: Unit, write: bool = True, map_: Map = map) -> dict[Path, str]:
    """Return "written" or "stale" for each derived file that was out of date.

    A starter that someone has edited is never written. It is stale only if the solution has
    changed since it was issued.
    """
    require_solution(unit)
    changes: dict[Path, str] = {}
    if write and write_starter(unit):
        changes[unit.starter] = "written"
    state = starter_state(unit)
    if state.missing or state.stale:
        changes[unit.starter] = "stale"

    known = compute_hints(unit, map_)
    if not hints_are_current(unit, known):
        if write:
            write_file(unit.hints, hints_json(known))
        changes[unit.hints] = "written" if write else "stale"
    return changes


def require_solution(unit: Unit) -> None:
    """Raise InputError if an author's command is run in a student's workspace."""
    if not unit.solution.is_file():
        raise InputError(
            f"{unit.folder} has no solution.py. This command is for authors: run it in a clone of"
            " the repository. For a fresh starter, copy one from a new workspace: `mjc init DIR`"
            " makes one."
        )
