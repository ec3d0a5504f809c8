"""The private seeds and private tests of an nbgrader course.

They are in the course's top folder and in no notebook, so a copy of a notebook cannot leak them.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct

from mjcourse.errors import InputError
from mjcourse.io.output import write_file
from mjcourse.io.records import parse_record, record_text
from mjcourse.io.text import read_bytes
from mjcourse.units import Unit

SEEDS_FILE = "private_seeds.json"
PRIVATE_TESTS = "private_tests"


class PrivateSeed(Struct, frozen=True):
    seed: Annotated[str, Meta(min_length=1, description="text in quotes")]
    show_in_feedback: bool = False


class _SeedsFile(Struct):
    format: Literal[1]
    units: dict[str, PrivateSeed]


def read_seeds(path: Path) -> dict[str, PrivateSeed]:
    """Each unit's seed, by the unit's id."""
    return parse_record(read_bytes(path), _SeedsFile, path, "Correct it, or restore it.").units


def write_seeds(path: Path, seeds: Mapping[str, PrivateSeed]) -> None:
    write_file(path, record_text(_SeedsFile(1, dict(seeds))))


def find_seed(unit_id: str, notebook_folder: Path) -> PrivateSeed:
    """The unit's seed. Raises if its feedback would show the seed of another unit too."""
    seeds = read_seeds(path := course_folder(unit_id, notebook_folder) / SEEDS_FILE)
    own = seeds[unit_id]
    secret = [name for name, other in seeds.items() if other == PrivateSeed(own.seed)]
    if own.show_in_feedback and secret:
        raise InputError(
            f"{path}: the feedback of {unit_id} would show the seed of {', '.join(secret)} too."
            " Give those another seed, or set show_in_feedback for them as well."
        )
    return own


def private_unit(unit: Unit, notebook_folder: Path) -> Unit | None:
    """The unit with its private tests and files, if it has any."""
    folder = course_folder(unit.id, notebook_folder) / PRIVATE_TESTS / unit.relative_path
    return Unit.load(folder) if folder.is_dir() else None


def course_folder(unit_id: str, notebook_folder: Path) -> Path:
    """Search only above the notebook's folder, because a student can submit files inside it."""
    for folder in notebook_folder.parents:
        if (path := folder / SEEDS_FILE).is_file() and unit_id in read_seeds(path):
            return folder
    raise InputError(
        f"No {SEEDS_FILE} above {notebook_folder} has a seed for {unit_id}. Put the file back"
        " beside nbgrader_config.py, or run `mjc release --nbgrader` on that folder again."
    )
