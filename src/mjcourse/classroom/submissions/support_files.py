"""Collect the support files of a tested file: helper modules, data and the `mjc submit` record."""

from mjcourse.classroom.message_text import some_of
from mjcourse.classroom.safe_zip import MB
from mjcourse.classroom.submission_manifest import SUBMISSION_MANIFEST, SubmissionManifest
from mjcourse.classroom.submissions.contents import SubmissionContents, SubmittedFile
from mjcourse.classroom.submissions.file_names import (
    is_portable,
    is_solution,
    split_name,
    strip_copy_suffix,
)
from mjcourse.errors import InputError
from mjcourse.io.paths import sha256
from mjcourse.io.records import parse_record

MAX_SUPPORT_FILES = 100
MAX_SUPPORT_FILE_BYTES = 2 * MB
MAX_TOTAL_BYTES = 10 * MB

_MAX_PATH_LENGTH = 150
_DATA = (".csv", ".tsv", ".txt", ".dat", ".json", ".yaml", ".yml", ".toml", ".xml", ".tir")
_SUFFIXES = (".py", ".npy", ".npz", *_DATA)


def support_files(
    main: SubmittedFile, contents: SubmissionContents
) -> tuple[dict[str, bytes], list[str]]:
    """The files in and below the main file's folder, and a note on any that were left out."""
    files: dict[str, bytes] = {}
    taken = {main.name.casefold(): main.name}
    left_out = []
    room = MAX_TOTAL_BYTES
    # Where there are too many, modules matter more than data, and near files more than far ones.
    wanted = sorted(
        _wanted(main, contents).items(),
        key=lambda item: (not item[0][-1].endswith(".py"), len(item[0]), item[0]),
    )
    for parts, file in wanted:
        try:
            if len(files) >= MAX_SUPPORT_FILES or not _claim(parts, taken):
                left_out.append(file.path)
                continue
            data = contents.read(file, min(room, MAX_SUPPORT_FILE_BYTES))
        except InputError:
            left_out.append(file.path)
        else:
            files["/".join(parts)] = data
            room -= len(data)
    note = f"Not used (too large, too many, damaged or with an invalid name): {some_of(left_out)}."
    return files, [note] if left_out else []


def recorded_release(
    main: SubmittedFile, data: bytes, contents: SubmissionContents
) -> tuple[str, list[str]]:
    """The release that `mjc submit` recorded, and a note if the main file changed after that."""
    above = [f for f in contents.files if f.name == SUBMISSION_MANIFEST and _below(main, f.folder)]
    if not above:
        return "", []
    nearest = max(above, key=lambda file: len(file.parts))
    try:
        manifest = parse_record(
            contents.read(nearest, MB), SubmissionManifest, SUBMISSION_MANIFEST, ""
        )
    except InputError:
        return "", [f"{SUBMISSION_MANIFEST} could not be read, so the release is not known."]
    recorded = manifest.files.get("/".join(_below(main, nearest.folder)))
    is_changed = recorded not in (None, sha256(data))
    notes = [f"{main.name} was changed after mjc submit."] if is_changed else []
    return (manifest.release or "")[:100], notes


def _wanted(
    main: SubmittedFile, contents: SubmissionContents
) -> dict[tuple[str, ...], SubmittedFile]:
    """The latest upload of each support file, by the name under which the code will look for it."""
    wanted = {}
    for file in sorted(contents.files, key=lambda file: file.version):
        parts, first_name = _below(file, main.folder), strip_copy_suffix(file.name)[0]
        suffix = split_name(file.name)[1]
        is_main = file is main
        is_ours = is_solution(file.name) or file.name in (
            SUBMISSION_MANIFEST,
            "hints.json",
            "mistakes.py",
        )
        if not parts or suffix not in _SUFFIXES or is_main or is_ours:
            continue
        wanted[parts] = file  # `run-1.csv` may well be its real name.
        if suffix == ".py" or (file.order and len(file.parts) == 1):
            wanted[*parts[:-1], first_name] = file
    wanted.pop((main.name,), None)
    return wanted


def _below(file: SubmittedFile, folder: tuple[str, ...]) -> tuple[str, ...]:
    """The file's path from the folder; empty if it lies elsewhere."""
    return file.parts[len(folder) :] if file.parts[: len(folder)] == folder else ()


def _claim(parts: tuple[str, ...], taken: dict[str, str]) -> bool:
    """Reserve a path, if it can be written beside the others on any system."""
    path = "/".join(parts)
    if len(path) > _MAX_PATH_LENGTH or not all(map(is_portable, parts)):
        return False
    folders = ["/".join(parts[:depth]) + "/" for depth in range(1, len(parts))]
    return all(taken.setdefault(p.rstrip("/").casefold(), p) == p for p in (*folders, path))
