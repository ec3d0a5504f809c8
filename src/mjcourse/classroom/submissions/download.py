"""Open a download, and find the folder in it that contains the submissions."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from mjcourse.classroom.safe_zip import MB, UNDECODED
from mjcourse.classroom.submission_manifest import SUBMISSION_MANIFEST
from mjcourse.classroom.submission_records import Submitter, UnmatchedFile
from mjcourse.classroom.submissions.file_names import is_code, is_junk, is_starter, split_name
from mjcourse.classroom.submissions.file_tree import DiskEntry, FileTreeEntry
from mjcourse.classroom.submissions.lms_filenames import (
    Upload,
    has_platform_name,
    identify_submitters,
    is_platform_download,
    may_be_a_student,
)
from mjcourse.errors import InputError
from mjcourse.io.paths import display_path
from mjcourse.units.course import UNIT_FOLDERS
from mjcourse.units.unit import parse_folder_name

MAX_DOWNLOAD_LISTING_BYTES = 500 * MB
_MAX_WRAPPERS = 3


def open_download(path: Path, stack: ExitStack) -> tuple[str, list[Upload | UnmatchedFile]]:
    """The path of the submissions' folder in the download, and every entry found."""
    folder = _top(path, stack)
    if _is_one_hand_in(folder, is_zip=path.is_file()):
        student = split_name(folder.name)[0] if path.is_file() else folder.name
        return "", [Upload(Submitter("folder", student, student), folder, "")]
    if any(map(_holds_units, folder.children())):
        raise InputError(
            f"{display_path(path)} is a course, not a class's submissions. Give the download from"
            " your learning platform, or a folder with one folder for each student."
        )
    place = ""
    found: list[Upload | UnmatchedFile] = []
    for wrappers in range(_MAX_WRAPPERS + 1):
        entries = _listed(folder)
        wrapper = _wrapper(folder, entries, stack) if wrappers < _MAX_WRAPPERS else None
        beside = [entry for entry in entries if not (wrapper and entry.name == wrapper.name)]
        found += [
            replace(item, origin=place + item.origin) if isinstance(item, UnmatchedFile) else item
            for item in identify_submitters(beside)
        ]
        if wrapper is None:
            break
        folder, place = wrapper, f"{place}{wrapper.name}/"
    if not any(isinstance(item, Upload) for item in found):
        raise InputError(
            f"{display_path(path)} contains no submissions. Give the download from your learning"
            " platform, or a folder with one folder for each student, such as ann/starter.py."
        )
    for item in found:
        if isinstance(item, Upload) and UNDECODED in item.sender.name:
            raise InputError(
                f"In {display_path(path)}, the name {item.sender.name} is not UTF-8, so it cannot"
                " be read reliably. Give the platform's own download. Or unpack your zip on"
                " the computer that made it, and give the folder."
            )
    return place, found


def _top(path: Path, stack: ExitStack) -> FileTreeEntry:
    try:
        top = DiskEntry(path.resolve())
    except OSError as error:
        raise InputError(f"Cannot read {display_path(path)}: {error.strerror}.") from None
    if top.kind == "folder":
        return top
    if not top.is_zip:
        raise InputError(
            f"{display_path(path)} is neither a folder nor a zip file. If it is another kind of"
            " archive, unpack it. If it is one student's work, give the folder that contains"
            " the student's folder."
        )
    try:
        return top.unzipped(stack, MAX_DOWNLOAD_LISTING_BYTES)
    except InputError:
        raise InputError(
            f"{display_path(path)} is damaged, or too large to read as a zip."
            " Download it again, or unpack it first."
        ) from None


def _is_one_hand_in(folder: FileTreeEntry, is_zip: bool) -> bool:
    entries = _listed(folder)
    if any(entry.name == SUBMISSION_MANIFEST for entry in entries):
        return True
    has_starter = any(is_starter(entry.name) for entry in entries)
    return is_zip and has_starter and not any(map(may_be_a_student, entries))


def _wrapper(
    parent: FileTreeEntry, entries: list[FileTreeEntry], stack: ExitStack
) -> FileTreeEntry | None:
    """The only folder or zip here, if it wraps the whole class and is not one student's."""
    candidates = [entry for entry in entries if may_be_a_student(entry) or has_platform_name(entry)]
    if len(candidates) != 1 or has_platform_name(only := candidates[0]):
        return None
    try:
        folder = only.unzipped(stack) if only.is_zip else only
        if folder.kind != "folder":
            return None
        name = _bare_name(folder).lower()
        is_called_so = "submissions" in name or (
            parent.name.lower().endswith(".zip") and name == _bare_name(parent).lower()
        )
        return folder if _holds_a_class(folder, is_called_so) else None
    except InputError:
        return None  # Treat it as one student's, whose feedback will show the error.


def _holds_a_class(folder: FileTreeEntry, is_called_so: bool) -> bool:
    entries = _listed(folder)
    if is_platform_download(entries):
        return True
    if any(entry.name == ".git" for entry in folder.children()) or any(
        map(_marks_one_students_work, entries)
    ):
        return False
    students = list(filter(may_be_a_student, entries))
    if is_called_so:
        return bool(students)
    with_work = (entry for entry in students if entry.is_zip or any(_work_below(entry)))
    return next(with_work, None) is not None and next(with_work, None) is not None


def _marks_one_students_work(entry: FileTreeEntry) -> bool:
    is_unit = entry.kind == "folder" and parse_folder_name(entry.name) is not None
    return (
        is_starter(entry.name)
        or entry.name == SUBMISSION_MANIFEST
        or is_unit
        or _holds_units(entry)
    )


def _holds_units(entry: FileTreeEntry) -> bool:
    is_named_so = entry.kind == "folder" and entry.name in UNIT_FOLDERS.values()
    return is_named_so and any(parse_folder_name(child.name) for child in entry.children())


def _work_below(folder: FileTreeEntry, depth: int = 4) -> Iterator[bool]:
    for entry in _listed(folder) if folder.kind == "folder" and depth else []:
        if entry.kind == "folder":
            yield from _work_below(entry, depth - 1)
        else:
            yield is_starter(entry.name) or (is_code(entry.name) and may_be_a_student(entry))


def _listed(folder: FileTreeEntry) -> list[FileTreeEntry]:
    return [entry for entry in folder.children() if not is_junk(entry.name)]


def _bare_name(folder: FileTreeEntry) -> str:
    return folder.name.removesuffix(".zip")
