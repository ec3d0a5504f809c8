"""Find the units of a workspace to which a release gives another number."""

from collections.abc import Iterator
from pathlib import Path

from mjcourse.classroom.release.reading import Release
from mjcourse.classroom.submissions.code_outline import CodeOutline
from mjcourse.errors import InputError
from mjcourse.io.text import decode_source
from mjcourse.units import Unit, starter_state
from mjcourse.units.course import UNIT_FOLDERS
from mjcourse.units.unit import FRONT_MATTER, folder_topic, is_unit_folder, parse_folder_name


def plan_moves(root: Path, release: Release, units: set[str]) -> dict[str, str]:
    """The new place of each renumbered unit. Raises if two units would share a number."""
    moves: dict[str, str] = {}
    for old in sorted(set(_unit_places(root)) - units):
        name = Path(old).name
        rival = next((new for new in units if _has_number_of(new, name)), "")
        for new in sorted(units - {rival, *moves.values()}):
            if folder_topic(Path(new).name) != folder_topic(name):
                continue
            # Two units may share a topic, and a release may hold only the later one.
            likeness = _likeness(root / old, release, new)
            if (rival and likeness) or (likeness == 2 and _is_unused(root / new)):
                moves[old] = new
                break
        if rival and old not in moves:
            raise InputError(_advice(root / old, release, rival))
    return moves


def _unit_places(root: Path) -> Iterator[str]:
    for kind in UNIT_FOLDERS.values():
        yield from (
            f"{kind}/{path.name}" for path in (root / kind).glob("*") if is_unit_folder(path)
        )


def _is_unused(folder: Path) -> bool:
    """Whether it holds no work. An earlier version's update added it beside the old folder."""
    return not (is_unit_folder(folder) and starter_state(Unit.load(folder)).edited)


def _has_number_of(place: str, name: str) -> bool:
    return parse_folder_name(Path(place).name) == parse_folder_name(name)


def _likeness(folder: Path, release: Release, place: str) -> int:
    """How many of these the two units share: the title, and most of the functions to write."""
    starter = folder / "starter.py"
    own = CodeOutline.of(starter.read_bytes() if starter.is_file() else b"").definitions
    stubs = CodeOutline.of(release.files.get(f"{place}/starter.py", b"")).stubs
    pages = (folder / "README.md").read_bytes(), release.files.get(f"{place}/README.md", b"")
    return (_title(pages[0]) == _title(pages[1])) + (2 * len(own.keys() & stubs) > len(stubs))


def _title(page: bytes) -> list[str]:
    matter = FRONT_MATTER.match(decode_source(page).replace("\r\n", "\n"))
    return [line for line in (matter[1] if matter else "").split("\n") if line.startswith("title:")]


def _advice(folder: Path, release: Release, rival: str) -> str:
    name = Path(rival).name
    if _likeness(folder, release, rival):
        return (
            f"In the release, {folder} is called {name}. Rename your folder to that, and"
            " update again."
        )
    return (
        f"The release has {name}, a different unit with the same number as {folder}. Nothing has"
        f" changed. Ask your instructor for a release that has {folder.name} under a new number."
        " Or, if you no longer need it, move that folder out of the workspace, and update again."
    )
