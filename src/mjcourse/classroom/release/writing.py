"""Write a release: a self-contained copy of the chosen units, without solutions."""

import shutil
import subprocess
import zipfile
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath

from mjcourse.classroom.release.reading import read_release
from mjcourse.errors import InputError
from mjcourse.io.output import is_draft, write_output
from mjcourse.io.paths import display_path
from mjcourse.io.records import record_text
from mjcourse.units import Course, Unit, starter_state
from mjcourse.units.course import MANIFEST, UNIT_FOLDERS
from mjcourse.units.leaks import ANSWER_FILES, check_no_solution_leaks
from mjcourse.units.manifest import Files, Manifest
from mjcourse.units.public import private_names
from mjcourse.units.shell_commands import shell_line
from mjcourse.units.unit import folder_topic
from mjcourse.units.wheel import zipped
from mjcourse.units.workspace import NOT_CONTENT, course_title, workspace_files


def write_release(course: Course, units: Sequence[Unit], folder: Path) -> None:
    """Write a release to a folder, or to a zip if the name ends in `.zip`.

    An earlier release in that place is renewed: its units stay, and are brought up to date.
    """
    if any(folder.resolve().is_relative_to(course.root / name) for name in ("book", "models")):
        raise InputError(f"{folder} would be copied into every later release. Choose another path.")
    as_zip = folder.suffix.lower() == ".zip"
    earlier = _earlier_zip(folder) if as_zip else Manifest.in_folder(folder)
    if earlier and earlier.created is None:
        raise InputError(f"{folder} is a workspace from `mjc init`. Choose a new folder.")
    kept = earlier.files if earlier else {}
    stay = _earlier_units(course, kept)
    chosen = [unit for unit in course.published_units if unit in units or unit in stay]
    _require_fit(course, chosen)
    files = workspace_files(course, chosen)
    check_no_solution_leaks(course, files)
    manifest = Manifest.of(files, course_title(course), datetime.now(UTC))
    files[MANIFEST] = record_text(manifest).encode()  # Last, so a partial release has none.
    if as_zip:
        inside = {f"{folder.stem}/{name}": data for name, data in files.items()}
        write_output(folder.parent, {folder.name: zipped(inside)}, lambda *_: earlier is not None)
        return

    def is_ours(name: str, data: bytes) -> bool:
        return earlier is not None and (name == MANIFEST or earlier.issued(name, data))

    _require_safe_to_write(course, folder, files, earlier)
    write_output(folder, dict.fromkeys(kept.keys() - files.keys()) | files, is_ours)


def describe_release(course: Course, path: Path) -> list[str]:
    """What the release that was just written holds and lacks."""
    manifest = read_release(path).manifest if path.is_file() else Manifest.in_folder(path)
    assert manifest is not None
    units = [unit for unit in course.units if _is_among(unit, manifest.files)]
    needed = {name for unit in units for name in unit.prerequisites} - {unit.id for unit in units}
    checked = (
        "No solution was found in it."
        if all(unit.solution.is_file() for unit in units)
        else "It was not searched for solutions, because this copy of the course lacks them."
    )
    lines = [
        f"Release {manifest.id} is in {display_path(path)}. {checked}",
        f"  Units: {', '.join(unit.id for unit in units)}",
    ]
    held_back = [f"{name} of {unit.id}" for unit in units for name in private_names(unit)]
    held_back += [f"the draft {unit.id}" for unit in course.units if unit.draft]
    if held_back:
        lines.append(f"  Kept private: {', '.join(held_back)}")
    if needed:
        ids = ", ".join(sorted(needed))
        lines.append(f"  Prerequisites left out: {ids}. The book names them without a link.")
    return lines


def student_instructions(path: Path) -> list[str]:
    """What students do with a release that they download."""
    return [
        f"A new student {'unpacks it, and ' * path.is_file()}runs this in its folder:"
        " python course.py status",
        "A student with a workspace runs this in the workspace: python course.py update "
        + shell_line(path.resolve().name),
    ]


def _earlier_units(course: Course, files: Iterable[str]) -> list[Unit]:
    """The units of an earlier release, including those that have another number now."""
    pages = [PurePosixPath(name) for name in files if name.endswith("/README.md")]
    names = {page.parent.name for page in pages if page.parts[0] in UNIT_FOLDERS.values()}
    gone = set(map(folder_topic, names - {unit.folder.name for unit in course.units}))
    topics = Counter(folder_topic(unit.folder.name) for unit in course.units)
    moved = {topic for topic in gone if topics[topic] == 1}
    return [
        unit
        for unit in course.units
        if unit.folder.name in names or folder_topic(unit.folder.name) in moved
    ]


def _is_among(unit: Unit, files: Container[str]) -> bool:
    return f"{unit.relative_path}/README.md" in files


def _require_fit(course: Course, units: Sequence[Unit]) -> None:
    if not units:
        raise InputError(f"No unit of {course.root} was chosen. Name one with --unit.")
    for unit in units:
        if not unit.solution.is_file() and starter_state(unit).edited:
            raise InputError(
                f"{unit.starter} has been edited, and there is no solution to generate a new"
                " starter from. Release from a course that has its solutions."
            )


def _earlier_zip(path: Path) -> Manifest | None:
    if not path.exists():
        return None
    try:
        earlier = read_release(path)
        with zipfile.ZipFile(path) as archive:
            if sum(not member.is_dir() for member in archive.infolist()) == len(earlier.files) + 1:
                return earlier.manifest
    except InputError:
        pass
    raise InputError(
        f"{path} exists, and is not an unchanged release, so it will not be overwritten."
        " Choose a new file name."
    )


def _require_safe_to_write(
    course: Course, folder: Path, files: Files, earlier: Manifest | None
) -> None:
    """Nothing in the folder may be lost, and what stays in it may hold no solution."""
    if folder.is_file():
        raise InputError(f"{folder} is a file. Choose a folder, or a file name that ends in .zip.")
    additions = {}
    for path in _content(folder):
        name, data = path.relative_to(folder).as_posix(), path.read_bytes()
        if name == MANIFEST or data == files.get(name) or (earlier and earlier.issued(name, data)):
            continue
        if earlier is None:
            raise InputError(
                f"{folder} is not empty, and is not an earlier release, so it will not be"
                " overwritten. Choose a new folder."
            )
        if name in files or name in earlier.files:
            raise InputError(
                f"{path} was edited, and the edit would be lost. Make that change in {course.root}"
                " and delete this copy, or release to a new folder."
            )
        additions[str(path)] = data
    check_no_solution_leaks(course, additions)
    _require_clean_history(folder)


def _content(folder: Path) -> list[Path]:
    paths = [path for path in sorted(folder.glob("*")) if path.name not in NOT_CONTENT]
    files = [path for path in paths if path.is_file() and not is_draft(path)]
    return files + [file for path in paths if path.is_dir() for file in _content(path)]


def _require_clean_history(folder: Path) -> None:
    if not ((folder / ".git").exists() and shutil.which("git")):
        return
    secret = [f"*/{name}" for name in ("solution.py", "mistakes.py", *ANSWER_FILES)]
    command = ["git", "log", "--all", "--format=%h", "--", *secret]
    if subprocess.run(command, cwd=folder, capture_output=True, check=False).stdout:
        raise InputError(
            f"The Git history of {folder} contains solutions. Release to a new repository."
        )
