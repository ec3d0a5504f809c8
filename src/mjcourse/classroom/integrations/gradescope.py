"""Write Gradescope autograders: a zip for each unit, with the package, the tests and a seed."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from msgspec import Struct

from mjcourse.classroom.integrations.script_templates import template
from mjcourse.classroom.private_seed import check_seed_is_private, new_seed
from mjcourse.classroom.safe_zip import MB, SafeZip
from mjcourse.errors import InputError
from mjcourse.io.output import EDITED, write_output
from mjcourse.io.paths import display_path
from mjcourse.io.records import parse_record, record_text
from mjcourse.units import Course, Unit
from mjcourse.units.course import MANIFEST
from mjcourse.units.shell_commands import shell_line
from mjcourse.units.wheel import package_files, zipped
from mjcourse.units.workspace import model_files

CONFIG_FILE = "mjc-autograder.json"
_SCRIPTS = ("setup.sh", "run_autograder")


class AutograderConfig(Struct, frozen=True):
    """Which unit an autograder grades, and with which seed."""

    unit: str
    """The unit's folder, relative to the top of the zip."""
    seed: str
    format: Literal[1] = 1
    follow_through: float = 0.0

    @classmethod
    def parse(cls, data: bytes) -> "AutograderConfig":
        return parse_record(data, cls, CONFIG_FILE, "Make the autograder again.")


def write_gradescope(
    course: Course, units: Sequence[Unit], folder: Path, seed: str, follow_through: float = 0.0
) -> list[str]:
    """Write a zip for each unit, and return what to tell the instructor.

    Without a `seed`, an existing zip keeps its seed, and the others get a new one.
    """
    _check_arguments(course, units, folder, seed)
    if not 0 <= follow_through <= 1:
        raise InputError(f"--follow-through is {follow_through:g}. Give a share from 0 to 1.")
    fresh = new_seed()
    paths = {unit: _zip_path(unit, folder) for unit in units}
    seeds = {unit: _earlier_seed(path, unit) or fresh for unit, path in paths.items()}
    package = package_files(model_files(course))
    common = {name: data for name, data in package.items() if not name.startswith("requirements/")}
    common |= {name: template(name) for name in _SCRIPTS}
    lines = ["Wrote an autograder for each unit, with its private seed:"]
    for unit, path in paths.items():
        config = AutograderConfig(
            unit.relative_path, seed or seeds[unit], follow_through=follow_through
        )
        own = (unit.readme, unit.solution, *unit.tests, *unit.data_files)
        files = {f"{config.unit}/{file.name}": file.read_bytes() for file in own}
        files[CONFIG_FILE] = record_text(config).encode()
        archive = zipped(common | files, executable=_SCRIPTS)
        for old in write_output(path.parent, {path.name: archive}, move_to=EDITED):
            lines.append(f"  The earlier one may have been edited, and is now {display_path(old)}.")
        lines.append(f"  {display_path(path)}  {shell_line(f'--seed={config.seed}')}")
    policy = f", and `follow_through: {follow_through:g}` in policy.yaml," if follow_through else ""
    return [
        *lines,
        f"Give `mjc grade` that option{policy} for the same marks.",
        "A zip holds the solution, so keep it from students. Plain `mjc release` makes theirs.",
        "On Gradescope, make a Programming Assignment for each, and upload the zip under Configure"
        " Autograder. The last line of its build states the unit's points.",
        "In the assignment's settings, allow 20 minutes and 3 GB. Then try Test Autograder.",
    ]


def _check_arguments(course: Course, units: Sequence[Unit], folder: Path, seed: str) -> None:
    if not units:
        raise InputError(f"No unit of {course.root} was chosen. Name one with --unit.")
    check_seed_is_private(seed)
    if folder.suffix.lower() == ".zip" and len(units) > 1:
        raise InputError(f"{folder} can grade one unit. Choose it with --unit, or name a folder.")
    if folder.suffix.lower() != ".zip" and folder.is_file():
        raise InputError(f"{folder} is a file. Choose a folder, or a file that ends in .zip.")
    for unit in units:
        if not (unit.solution.is_file() and unit.tests):
            raise InputError(
                f"{unit.folder} lacks its solution.py or its tests, and an autograder needs both."
                " Run this in a checkout of the course, not in a student's workspace."
            )
    for place in (folder.resolve(), *folder.resolve().parents):
        if (place / MANIFEST).is_file() or place in (course.root / "book", course.root / "models"):
            raise InputError(
                f"Students get what is in {place}, and an autograder holds the solution."
                " Choose another place."
            )


def _zip_path(unit: Unit, folder: Path) -> Path:
    return folder if folder.suffix.lower() == ".zip" else folder / f"{unit.folder.name}.zip"


def _earlier_seed(path: Path, unit: Unit) -> str:
    """Empty if there is no such file. Only this unit's own autograder may be replaced."""
    if not path.exists():
        return ""
    try:
        with path.open("rb") as file:
            archive = SafeZip(file, path.name)
            members = {member.name: member for member in archive.members}
            config = AutograderConfig.parse(archive.read(members[CONFIG_FILE], MB))
    except (OSError, ValueError, LookupError, TypeError):
        config = None
    if config is None or config.unit != unit.relative_path:
        raise InputError(
            f"{path} exists, and is not an autograder for {unit.label}, so it will not be"
            " overwritten. Rename it, or choose another place."
        )
    return config.seed
