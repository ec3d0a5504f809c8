"""Update a workspace from a newer release, without losing the student's edits.

Each file is compared three ways: old release, workspace and new release. The workspace's
manifest is written last, so running an interrupted update again completes it.
"""

import itertools
import shutil
from dataclasses import dataclass, field
from pathlib import Path

from msgspec import structs

from mjcourse.classroom.release.moved_units import plan_moves
from mjcourse.classroom.release.reading import Release, read_release
from mjcourse.errors import InputError
from mjcourse.io.output import write_file
from mjcourse.io.records import record_text
from mjcourse.units import Unit, starter_state
from mjcourse.units.course import MANIFEST, UNIT_FOLDERS
from mjcourse.units.manifest import Manifest


@dataclass
class WorkspaceChanges:
    """What an update did, by paths from the top of the workspace."""

    release: str
    new_units: list[str] = field(default_factory=list)
    moved_units: dict[str, str] = field(default_factory=dict)
    """The new folder of each unit that has another number now."""
    written: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    new_starters: dict[str, str] = field(default_factory=dict)
    """For each edited starter that the release changes, where the new one was put."""
    set_aside: dict[str, str] = field(default_factory=dict)
    """For each other edited file that was replaced or removed, the path of its backup."""


def update_workspace(root: Path, source: Path, force: bool = False) -> WorkspaceChanges:
    """Apply the release in a folder or zip. With `force`, even an older one or another course's."""
    before = Manifest.in_folder(root)
    if before is None and any(root.glob("*/*/solution.py")):
        raise InputError(
            f"{root} contains the solutions, so it is not a student's workspace. Update a clone"
            " with `git pull`."
        )
    if source.resolve() == root.resolve():
        raise InputError(f"{source} is the workspace itself. Give the new release instead.")
    release = read_release(source)
    after = release.manifest
    before = before or structs.replace(after, id="", created=None, files={})
    if not force:
        _require_successor(before, after, source)
    units = {_unit_of(name) for name in after.files} - {""}

    changes = WorkspaceChanges(after.id, moved_units=plan_moves(root, release, units))
    for old, new in changes.moved_units.items():
        before = _move_unit(root, old, new, before, changes)
        write_file(root / MANIFEST, record_text(before))
    changes.new_units = sorted(units - {_unit_of(name) for name in before.files})
    # The package comes first, so that the requirements never name a wheel that is not there.
    for name in sorted(release.files, key=lambda name: not name.endswith(".whl")):
        _update(root, name, release, before, changes)
    # A release may hold this week's units alone. The others stay as they are.
    kept = {name: old for name, old in before.files.items() if _unit_of(name) not in {"", *units}}
    for name in sorted(before.files.keys() - after.files.keys() - kept.keys()):
        _remove_file(root, name, before, changes)
    write_file(root / MANIFEST, record_text(structs.replace(after, files=kept | after.files)))
    return changes


def _require_successor(before: Manifest, after: Manifest, source: Path) -> None:
    anyway = "To use it anyway, add --force. Your work will be kept."
    if after.course != before.course:
        raise InputError(
            f"{source} is a release of {after.course!r}, but this workspace is for"
            f" {before.course!r}. {anyway}"
        )
    if after.id == before.id or before.created is None:
        return
    if after.created is None:
        raise InputError(f"{source} is from `mjc init`, not from your instructor. {anyway}")
    if after.created < before.created:
        theirs, ours = (
            f"{t.astimezone():%Y-%m-%d %H:%M:%S}" for t in (after.created, before.created)
        )
        raise InputError(
            f"{source} is older ({theirs}) than the release in this"
            f" workspace ({ours}), and would undo corrections. {anyway}"
        )


def _move_unit(
    root: Path, old: str, new: str, before: Manifest, changes: WorkspaceChanges
) -> Manifest:
    """Move the student's files. Returns the manifest with the files' new names."""
    own = {name: hash_ for name, hash_ in before.files.items() if _unit_of(name) == old}
    moved = {new + name.removeprefix(old): hash_ for name, hash_ in own.items()}
    files = moved | {name: hash_ for name, hash_ in before.files.items() if name not in own}
    if not (root / new).exists():
        (root / old).rename(root / new)
        return structs.replace(before, files=files | moved)
    # An earlier update added the new folder. The README goes last: it marks the old one as a unit.
    for path in sorted((root / old).rglob("*"), key=lambda path: path == root / old / "README.md"):
        name = path.relative_to(root).as_posix()
        target = new + name.removeprefix(old)
        if not path.is_file():
            continue
        data = path.read_bytes()
        if not (before.issued(name, data) or "__pycache__" in path.relative_to(root).parts):
            there = root / target
            is_issued = there.is_file() and before.issued(target, there.read_bytes())
            if is_issued or _is_free_for(there, data):
                write_file(there, data)
                files |= {target: own[name]} if name in own else {}
            else:
                changes.set_aside[name] = _put_beside(root, target + ".mine{}", data)
        path.unlink()
    shutil.rmtree(root / old)
    return structs.replace(before, files=files)


def _update(
    root: Path, name: str, release: Release, before: Manifest, changes: WorkspaceChanges
) -> None:
    new = release.files[name]
    if (root / name).is_dir():
        raise InputError(f"{root / name} is a folder, where the release has a file. Rename it.")
    if (root / name).is_file():
        own = (root / name).read_bytes()
        if release.manifest.issued(name, own) or before.issued(name, new):
            return
        if not before.issued(name, own):
            if name != f"{_unit_of(name)}/starter.py":
                changes.set_aside[name] = _put_beside(root, name + ".mine{}", own)
            elif _is_edited(root / name):
                changes.new_starters[name] = _put_beside(root, name[:-3] + "_new{}.py", new)
                return
    write_file(root / name, new)
    changes.written.append(name)


def _is_edited(starter: Path) -> bool:
    """Whether the starter was edited, by its stored hash, which ignores trimmed whitespace."""
    try:
        return starter_state(Unit.load(starter.parent)).edited
    except InputError:
        return True


def _remove_file(root: Path, name: str, before: Manifest, changes: WorkspaceChanges) -> None:
    if not (root / name).is_file():
        return
    own = (root / name).read_bytes()
    if not before.issued(name, own):
        changes.set_aside[name] = _put_beside(root, name + ".mine{}", own)
    (root / name).unlink()
    changes.removed.append(name)


def _put_beside(root: Path, pattern: str, data: bytes) -> str:
    """Save under the first name that is free or has the same contents. `{}` takes a number."""
    head, _, tail = pattern.rpartition("{}")
    names = (f"{head}{number if number > 1 else ''}{tail}" for number in itertools.count(1))
    name = next(name for name in names if _is_free_for(root / name, data))
    write_file(root / name, data)
    return name


def _is_free_for(path: Path, data: bytes) -> bool:
    return not path.exists() or (path.is_file() and path.read_bytes() == data)


def _unit_of(name: str) -> str:
    """The folder of the unit that a file belongs to; empty if it belongs to none."""
    parts = name.split("/")
    return "/".join(parts[:2]) if parts[0] in UNIT_FOLDERS.values() and parts[2:] else ""
