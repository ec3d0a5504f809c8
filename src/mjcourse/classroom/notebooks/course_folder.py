"""Write an nbgrader course, or add units to one. Existing files are never replaced."""

import importlib.util
import os
import shutil
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from mjcourse.classroom.private_seed import check_seed_is_private, new_seed
from mjcourse.errors import InputError
from mjcourse.grading.notebook.seeds import (
    PRIVATE_TESTS,
    SEEDS_FILE,
    PrivateSeed,
    read_seeds,
    write_seeds,
)
from mjcourse.io.output import require_free, write_file, write_files
from mjcourse.io.paths import display_path
from mjcourse.io.text import read_text
from mjcourse.units import Course, Unit
from mjcourse.units.public import private_names, public_files
from mjcourse.units.shell_commands import course_script, install_command, shell_line
from mjcourse.units.unit import folder_topic

_CONFIG_FILE = "nbgrader_config.py"
_HOOK = "mjcourse.classroom.notebooks.configuration"
_HOOK_LINES = [f"from {_HOOK} import configure", "configure(get_config())"]
_CONFIG = f'''"""nbgrader's settings for this course. Add your own at the end."""

{_HOOK_LINES[0]}

c = get_config()
configure(c)  # The notebooks that mjcourse generates need this.

c.CourseDirectory.course_id = "mjcourse"
'''


def write_nbgrader_course(
    course: Course, units: Sequence[Unit], folder: Path, seed: str
) -> list[str]:
    """Write `source/<id>/` for each unit that lacks one, and return what to tell the instructor.

    An empty `seed` means a new random one for each unit. A unit that has a seed keeps it.
    """
    _check_arguments(course, units, folder, seed)
    seeds_file, config = folder / SEEDS_FILE, folder / _CONFIG_FILE
    seeds = read_seeds(seeds_file) if seeds_file.exists() else {}
    _require_same_units(course, units, folder / "source")
    kept = [unit.id for unit in units if (folder / "source" / unit.id).exists()]
    if foreign := [name for name in kept if not (folder / f"source/{name}/{name}.ipynb").exists()]:
        raise InputError(
            f"{folder / 'source' / foreign[0]} exists, without {foreign[0]}.ipynb. Move it away."
        )
    if any(unit.id not in seeds for unit in units):
        seeds = {unit.id: PrivateSeed(seed or new_seed()) for unit in units} | seeds
        write_seeds(seeds_file, seeds)
    if not config.exists():
        write_file(config, _CONFIG)
    new = [unit for unit in units if unit.id not in kept]
    _write_assignments(new, folder / "source")

    lines = []
    if new:
        lines.append(
            f"Wrote {', '.join(unit.id for unit in new)} to {display_path(folder / 'source')}."
        )
    if kept:
        lines.append(f"Kept {', '.join(kept)} unchanged. To regenerate one, move its folder away.")
    if seed and (others := [unit.id for unit in units if seeds[unit.id].seed != seed]):
        lines.append(f"The new seed is not used for {', '.join(others)}, which had one already.")
    if _HOOK not in read_text(config):
        lines.append(
            f"{display_path(config)} is your own, and was kept. First add these lines to it:"
        )
        lines += [f"  {line}" for line in _HOOK_LINES]
    first = (new or units)[0].id
    return [
        *lines,
        "That folder contains the solutions. Give students only what nbgrader puts in release/.",
        f"The private seeds are in {display_path(seeds_file)}. For the same marks in {first},"
        f" give `mjc grade` the option {shell_line(f'--seed={seeds[first].seed}')}",
        *_next_steps(first, folder),
    ]


def _check_arguments(course: Course, units: Sequence[Unit], folder: Path, seed: str) -> None:
    if importlib.util.find_spec("nbgrader") is None:
        raise InputError(f"This needs nbgrader. Install it: {install_command('teach')}")
    if not units:
        raise InputError(f"No unit of {course.root} was chosen. Choose at least one.")
    check_seed_is_private(seed)
    for unit in units:
        if not unit.solution.is_file():
            raise InputError(
                f"{unit.folder} has no solution.py, from which the notebook is generated."
                " Run this in a clone of the course, not in a student's workspace."
            )
    require_free(folder, [])


def _require_same_units(course: Course, units: Sequence[Unit], source: Path) -> None:
    """Raise if an assignment's number now belongs to another unit. nbgrader uses only numbers."""
    topics = {folder_topic(unit.folder.name): unit for unit in course.units}
    for unit in units:
        for page in (source / unit.id).glob("*/*/README.md"):
            moved = topics.get(folder_topic(page.parent.name))
            if moved and folder_topic(moved.folder.name) != folder_topic(unit.folder.name):
                raise InputError(
                    f"{source / unit.id} is the assignment of {moved.folder.name}, and its marks"
                    f" would be mixed with those of {unit.folder.name}. Release {unit.id} to a new"
                    " course folder."
                )


def _write_assignments(units: Sequence[Unit], source: Path) -> None:
    from rich.console import Console
    from rich.progress import track

    from mjcourse.classroom.notebooks.brief import read_brief
    from mjcourse.classroom.notebooks.source_notebook import notebook_text

    source.mkdir(parents=True, exist_ok=True)
    console = Console(stderr=True)
    quiet = not console.is_terminal
    for unit in track(units, "Writing notebooks", console=console, transient=True, disable=quiet):
        # Write to a temporary folder: a later run would keep a half-written assignment.
        with tempfile.TemporaryDirectory(prefix=".draft-", dir=source.parent) as scratch:
            draft, brief = Path(scratch, unit.id), read_brief(unit)
            write_file(draft / f"{unit.id}.ipynb", notebook_text(unit, brief.sections))
            write_files(draft, brief.figures)
            page = {unit.readme.name: unit.readme.read_bytes()}
            # Laid out as in a course, so that `mjc check` works beside the notebook.
            write_files(draft / unit.relative_path, page | public_files(unit))
            private = source.parent / PRIVATE_TESTS / unit.relative_path
            shutil.rmtree(private, ignore_errors=True)
            if private_names(unit):  # nbgrader releases everything in source/.
                whole = {path.name: path.read_bytes() for path in (*unit.tests, *unit.data_files)}
                write_files(private, page | whole)
            draft.rename(source / unit.id)


def _next_steps(unit_id: str, folder: Path) -> list[str]:
    script = course_script()
    python = os.environ.get("MJC_PYTHON")
    start = [python, str(script)] if script and python else [sys.executable, "-m"]

    def nbgrader(*words: str) -> str:
        return "  " + shell_line(*start, "nbgrader", *words)

    return [
        f"Make the students' copy, in release/{unit_id}:",
        "  " + shell_line("cd", str(folder.absolute())),
        nbgrader("generate_assignment", unit_id),
        f"Put each submitted notebook at submitted/STUDENT/{unit_id}/{unit_id}.ipynb. Then:",
        nbgrader("autograde", unit_id),
        nbgrader("generate_feedback", unit_id),
        nbgrader("export"),
    ]
