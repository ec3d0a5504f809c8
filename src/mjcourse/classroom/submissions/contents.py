"""List one student's files, through their folders and zips, within limits."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace

from mjcourse.classroom.safe_zip import MAX_DEPTH, MB, DamagedZipError
from mjcourse.classroom.submissions.file_names import (
    OTHER_ARCHIVES,
    is_code,
    is_junk,
    split_name,
    strip_copy_suffix,
)
from mjcourse.classroom.submissions.file_tree import MAX_ZIP_BYTES, WHY_SKIPPED, FileTreeEntry
from mjcourse.classroom.submissions.lms_filenames import Upload
from mjcourse.classroom.submissions.tarballs import MAX_TAR_BYTES, TAR_SUFFIXES
from mjcourse.errors import InputError
from mjcourse.units import Unit
from mjcourse.units.course import UNIT_FOLDERS
from mjcourse.units.unit import folder_topic, parse_folder_name, unit_label

MAX_FILES = 5_000
MAX_ZIPS = 20
MAX_NESTING = 3
MAX_READ_BYTES = 100 * MB

_ENVIRONMENT_MARKS = {"pyvenv.cfg", "conda-meta"}
_NEVER_WORK = {"_build"}
_COURSE_FOLDERS = {"src", "tests", "book", "docs", "benchmarks", "models", "requirements"}


class SubmissionTooLargeError(InputError):
    """A whole submission exceeds a size limit."""


@dataclass(frozen=True)
class SubmittedFile:
    """A file or folder of one student. A zip counts as a folder."""

    parts: tuple[str, ...]
    entry: FileTreeEntry
    upload: Upload

    @property
    def order(self) -> int:
        return self.upload.order

    @property
    def name(self) -> str:
        return self.parts[-1]

    @property
    def folder(self) -> tuple[str, ...]:
        return self.parts[:-1]

    @property
    def path(self) -> str:
        return "/".join(self.parts)

    @property
    def version(self) -> tuple[int, ...]:
        """Higher for the later of two uploads of one file."""
        return self.order, *(strip_copy_suffix(part)[1] for part in self.parts)


class SubmissionContents:
    """The files in one student's submission that may belong to the unit."""

    def __init__(self, uploads: list[Upload], unit: Unit, stack: ExitStack) -> None:
        self.files: list[SubmittedFile] = []
        self.skipped: list[SubmittedFile] = []
        self.troubles: list[str] = []
        """A sentence for each thing that could not be read."""
        self.unopened: list[str] = []
        """The `troubles` about files that are not damaged, and so may contain the work."""
        self.other_units: list[str] = []
        self._unreadable: list[SubmittedFile] = []
        self._unit, self._stack = unit, stack
        self._entries = self._zips = self._zip_bytes = self._read_bytes = 0
        for upload in uploads:
            name = upload.name or ("" if upload.entry.kind == "folder" else upload.entry.name)
            self._add(SubmittedFile((name,) if name else (), upload.entry, upload), nesting=0)

    def listing(self) -> list[str]:
        """All that was found: each file's path and size, readable or not, and the other units."""
        files = (*self.files, *self._unreadable)
        sized = (f"{file.path} {file.entry.size * (file.entry.kind == 'file')}" for file in files)
        return sorted({*sized, *(file.path for file in self.skipped), *self.other_units})

    def read(self, file: SubmittedFile, limit: int) -> bytes:
        """The file's bytes, which count towards the submission's size limit."""
        if file.entry.size <= limit:
            self._read_bytes += file.entry.size
        if self._read_bytes > MAX_READ_BYTES:
            raise SubmissionTooLargeError(
                f"The submission contains more than {MAX_READ_BYTES // MB} MB of code."
                " Submit only this unit's files."
            )
        return file.entry.read(limit)

    def try_to_read(self, file: SubmittedFile, limit: int) -> bytes | None:
        """The file's bytes, or None after adding the error to `troubles`."""
        with self._noting_trouble(file):
            return self.read(file, limit)
        return None

    @contextmanager
    def _noting_trouble(self, file: SubmittedFile) -> Iterator[None]:
        try:
            yield
        except SubmissionTooLargeError:
            raise
        except InputError as error:
            self._unreadable.append(file)
            self.troubles.append(str(error))
            self.unopened += [] if isinstance(error, DamagedZipError) else [str(error)]

    def _add(self, file: SubmittedFile, nesting: int) -> None:
        self._entries += 1
        if self._entries > MAX_FILES or len(file.parts) > MAX_DEPTH:
            raise SubmissionTooLargeError(
                f"The submission contains more than {MAX_FILES:,} files, or folders more than"
                f" {MAX_DEPTH} deep. Submit only this unit's files."
            )
        with self._noting_trouble(file):
            if file.entry.kind == "folder":
                self._add_folder(file, nesting)
            elif file.entry.is_zip:
                self._add_folder(replace(file, entry=self._unzipped(file, nesting)), nesting + 1)
            elif file.entry.kind != "file":
                self.skipped.append(file)
                self.troubles.append(f"{file.path} {WHY_SKIPPED[file.entry.kind]}.")
                self.unopened += self.troubles[-1:] if is_code(file.name) else []
            elif split_name(file.name)[1] in OTHER_ARCHIVES:
                raise InputError(
                    f"{file.path} is an archive, but not a zip. Only .zip can be read."
                )
            else:
                self.files.append(file)

    def _add_folder(self, folder: SubmittedFile, nesting: int) -> None:
        children = folder.entry.children()
        names = {child.name for child in children}
        is_workspace = not names.isdisjoint(UNIT_FOLDERS.values())
        is_package = folder.parts[-1:] == ("mjcourse",) and "__init__.py" in names
        if is_package or (names & _ENVIRONMENT_MARKS and folder.parts and not is_workspace):
            return
        ids = {name: named[1] for name in names if (named := parse_folder_name(name))}
        topic = folder_topic(self._unit.folder.name)
        if self._unit.folder.name not in ids:  # The work may be from before a renumbering.
            ids |= {name: self._unit.id for name in ids if folder_topic(name) == topic}
        holds_units = folder.entry.name in UNIT_FOLDERS.values() or self._unit.id in ids.values()
        for child in children:
            is_hidden = child.name.startswith(".") and child.kind != "outside"
            if is_junk(child.name) or is_hidden or child.name in _NEVER_WORK:
                continue
            if child.kind == "folder":
                if is_workspace and child.name in _COURSE_FOLDERS:
                    continue
                if holds_units and ids.get(child.name, self._unit.id) != self._unit.id:
                    self.other_units.append(unit_label(ids[child.name]))
                    continue
            self._add(SubmittedFile((*folder.parts, child.name), child, folder.upload), nesting)

    def _unzipped(self, file: SubmittedFile, nesting: int) -> FileTreeEntry:
        if nesting >= MAX_NESTING:
            raise InputError(f"{file.path} is inside {MAX_NESTING} nested zips. Use only one zip.")
        if self._zips >= MAX_ZIPS:
            raise InputError(f"Only the first {MAX_ZIPS} zips were opened.")
        size = MAX_TAR_BYTES if file.name.lower().endswith(TAR_SUFFIXES) else file.entry.size
        if self._zip_bytes + size > MAX_ZIP_BYTES:
            raise InputError(
                f"{file.path} makes the submission's zips larger than {MAX_ZIP_BYTES // MB} MB."
                " Submit only this unit's files."
            )
        self._zips += 1
        self._zip_bytes += size
        return file.entry.unzipped(self._stack)
