"""Read a release from a folder or a zip, and verify it against its manifest."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path, PurePath, PurePosixPath

from mjcourse.classroom.safe_zip import MB, SafeZip
from mjcourse.errors import InputError
from mjcourse.units.course import MANIFEST
from mjcourse.units.manifest import Files, Manifest

MAX_FILES = 10_000
MAX_BYTES = 200 * MB
_DEEPEST_TOP = 2


@dataclass(frozen=True)
class Release:
    manifest: Manifest
    files: Files


def read_release(path: Path) -> Release:
    """The release in a folder or a zip, at its top or up to two folders down.

    Only the files in the manifest are read, and the manifest rejects unsafe names.
    """
    if not path.exists():
        raise InputError(f"There is no {path}. Give the release's zip, or its folder.")
    release = _in_folder(path) if path.is_dir() else _in_zip(path)
    _verify_files(release, path)
    return release


def _in_folder(folder: Path) -> Release:
    patterns = ("*/" * depth + MANIFEST for depth in range(_DEEPEST_TOP + 1))
    found = (path for pattern in patterns for path in folder.glob(pattern) if path.is_file())
    top = folder / _top((path.relative_to(folder) for path in found), folder)
    manifest = Manifest.parse((top / MANIFEST).read_bytes(), folder / MANIFEST)
    paths = {name: top / name for name in manifest.files if (top / name).is_file()}
    _check_size(folder, len(manifest.files), sum(p.stat().st_size for p in paths.values()))
    return Release(manifest, {name: path.read_bytes() for name, path in paths.items()})


def _in_zip(path: Path) -> Release:
    with path.open("rb") as file:
        archive = SafeZip(file, str(path), cure="Download the release again, or unpack it first.")
        size = sum(member.info.file_size for member in archive.members)
        _check_size(path, len(archive.members), size)
        members = {PurePosixPath(*m.parts): m for m in archive.members if m.is_file and m.parts}
        top = PurePosixPath(_top(members, path))
        manifest = Manifest.parse(archive.read(members[top / MANIFEST], MAX_BYTES), path / MANIFEST)
        files = {
            name: archive.read(member, MAX_BYTES)
            for name in manifest.files
            if (member := members.get(top / unicodedata.normalize("NFC", name)))
        }
    return Release(manifest, files)


def _verify_files(release: Release, place: Path) -> None:
    manifest, files = release.manifest, release.files
    for name in manifest.files:
        if name not in files and name.startswith("."):
            continue  # A manual copy often omits hidden files, and none is essential.
        if name not in files or not manifest.issued(name, files[name]):
            raise InputError(
                f"{place} differs from the original release: {name} is"
                f" {'changed' if name in files else 'missing'}. Use a fresh copy of the release."
            )


def _top(files: Iterable[PurePath], place: Path) -> PurePath:
    """The folder of the least deeply nested manifest among these files."""
    folders = [file.parent for file in files if file.name == MANIFEST]
    for depth in range(_DEEPEST_TOP + 1):
        tops = [folder for folder in folders if len(folder.parts) == depth]
        if len(tops) > 1:
            names = ", ".join(sorted(top.name for top in tops))
            raise InputError(f"{place} contains several releases: {names}. Give the folder of one.")
        if tops:
            return tops[0]
    raise InputError(
        f"{place} is not a release: it has no {MANIFEST}. Give a zip or folder that"
        " `mjc release` made."
    )


def _check_size(place: Path, count: int, size: int) -> None:
    if count > MAX_FILES or size > MAX_BYTES:
        raise InputError(
            f"{place} is too large for a release, which has at most {MAX_FILES:,} files and"
            f" {MAX_BYTES // MB} MB. Does it contain a .venv? Unpack it, and give its folder."
        )
