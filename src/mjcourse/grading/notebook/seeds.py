"""The private seeds and private tests of an nbgrader course.

They lie at its top and in no notebook, so no copy of a notebook can give one away.
"""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

from mjcourse.errors import InputError
from mjcourse.files import write_text
from mjcourse.json_file import read_json_object
from mjcourse.units import Unit

SEEDS_FILE = "private_seeds.json"
PRIVATE_TESTS = "private_tests"
FORMAT = 1


@dataclass(frozen=True)
class PrivateSeed:
    seed: str
    show_in_feedback: bool = False


def read_seeds(path: Path) -> dict[str, PrivateSeed]:
    """Each unit's seed, by the unit's id."""
    stored = read_json_object(path)
    if stored.get("format") != FORMAT or not isinstance(stored.get("units"), dict):
        raise InputError(f'{path} must hold "format": {FORMAT} and "units". Restore it.')
    seeds = {}
    for unit_id, entry in stored["units"].items():
        match entry:
            case {"seed": str(seed), "show_in_feedback": bool(shown)} if seed:
                seeds[unit_id] = PrivateSeed(seed, shown)
            case _:
                raise InputError(
                    f'{path}: give {unit_id} a "seed" in quotes,'
                    ' and a "show_in_feedback" of true or false, without quotes.'
                )
    return seeds


def write_seeds(path: Path, seeds: Mapping[str, PrivateSeed]) -> None:
    units = {unit_id: asdict(seed) for unit_id, seed in seeds.items()}
    text = json.dumps({"format": FORMAT, "units": units}, indent=2, ensure_ascii=False)
    write_text(path, text + "\n")


def find_seed(unit_id: str, notebook_folder: Path) -> PrivateSeed:
    return read_seeds(course_folder(unit_id, notebook_folder) / SEEDS_FILE)[unit_id]


def private_unit(unit: Unit, notebook_folder: Path) -> Unit | None:
    """The unit with its private tests and files, if it has any."""
    place = unit.folder.relative_to(unit.root)
    folder = course_folder(unit.id, notebook_folder) / PRIVATE_TESTS / place
    return Unit.load(folder) if folder.is_dir() else None


def course_folder(unit_id: str, notebook_folder: Path) -> Path:
    """It lies above the notebook's folder: what is inside that, a student may send."""
    for folder in notebook_folder.parents:
        if (path := folder / SEEDS_FILE).is_file() and unit_id in read_seeds(path):
            return folder
    raise InputError(
        f"No {SEEDS_FILE} above {notebook_folder} has a seed for {unit_id}. Put the file back"
        " beside nbgrader_config.py, or run `mjc release --nbgrader` on that folder again."
    )
