"""Group a download's files into attempts: one sender's submission at one time."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from mjcourse.classroom.safe_zip import MB
from mjcourse.classroom.submission_records import (
    Attempt,
    CodeFile,
    ReportFile,
    Submission,
    SubmissionFiles,
    Submitter,
    UnmatchedFile,
)
from mjcourse.classroom.submissions.candidates import Candidate, CandidateFinder
from mjcourse.classroom.submissions.contents import (
    SubmissionContents,
    SubmissionTooLargeError,
    SubmittedFile,
)
from mjcourse.classroom.submissions.download import open_download
from mjcourse.classroom.submissions.file_names import is_portable, is_solution, split_name
from mjcourse.classroom.submissions.file_tree import DiskEntry
from mjcourse.classroom.submissions.lms_filenames import Upload
from mjcourse.classroom.submissions.support_files import recorded_release, support_files
from mjcourse.errors import InputError
from mjcourse.io.paths import sha256
from mjcourse.io.records import content_hash
from mjcourse.units import Unit

MAX_DOCUMENTS = 10
MAX_DOCUMENT_BYTES = 50 * MB

_MAX_NOTES = 10
_MAX_FILES_KEPT = 50
_MAX_FUNCTIONS = 200
_DOCUMENTS = (".pdf", ".docx", ".doc", ".odt")
_TYPED_OR_LINKED = ("text.html", "link.html")


def collect(path: Path, unit: Unit) -> Iterator[Submission | UnmatchedFile]:
    """Yield the unmatched files, and then each attempt, read one at a time.

    Nothing is written and nothing is run. One student's broken files are that student's `problem`;
    an InputError means that the whole path is unusable, and is raised before the first item.
    """
    finder = CandidateFinder(unit)
    with ExitStack() as stack:
        place, found = open_download(path, stack)
        attempts: dict[tuple[Submitter, str, bool], list[Upload]] = defaultdict(list)
        for item in found:
            if isinstance(item, UnmatchedFile):
                yield item
            else:
                attempts[item.sender, item.time, item.late].append(item)
        for uploads in attempts.values():
            yield _read_attempt(uploads, place, unit, finder)


def collect_one(folder: Path, unit: Unit, starter: str = "") -> Submission:
    """Read a whole folder as one student's attempt. `starter` overrides the unit's starter."""
    upload = Upload(Submitter("folder", folder.name, folder.name), DiskEntry(folder), "")
    return _read_attempt([upload], "", unit, CandidateFinder(unit, starter))


def _read_attempt(
    uploads: list[Upload], place: str, unit: Unit, finder: CandidateFinder
) -> Submission:
    last = max(uploads, key=lambda upload: upload.order)
    work = [upload for upload in uploads if split_name(upload.name)[1] not in _DOCUMENTS]
    attempt = Attempt(
        sender=last.sender,
        origin=place + max(work or uploads, key=lambda upload: upload.order).entry.name,
        sequence=last.order,
        time=last.time,
        flagged_late=last.late,
        prefix=last.prefix,
    )
    with ExitStack() as stack:
        try:
            return _with_files(attempt, SubmissionContents(uploads, unit, stack), finder)
        except SubmissionTooLargeError as error:
            return Submission(replace(attempt, problem=str(error), unopened=str(error)))


def _with_files(
    attempt: Attempt, contents: SubmissionContents, finder: CandidateFinder
) -> Submission:
    code = finder.read_code(contents)
    chosen = finder.choose(code)[:_MAX_FILES_KEPT]
    works: dict[str, SubmissionFiles] = {}
    notes: list[str] = []
    files, release = [], ""
    for candidate in chosen:
        support, left_out = support_files(candidate.file, contents)
        recorded, changed = recorded_release(candidate.file, candidate.data, contents)
        name = _name_to_test(candidate)
        work = SubmissionFiles(name, support | {name: candidate.data})
        works[digest := work.digest] = work
        upload = candidate.file.upload.entry.name
        files.append(CodeFile(candidate.file.path, digest, candidate.outline.fingerprint, upload))
        notes, release = notes + changed + left_out, release or recorded
    own = {candidate.file.path for candidate in code}
    if any(is_solution(file.name) and file.path not in own for file in contents.files):
        notes.append("solution.py is the course's reference solution, and was not tested.")
    if not chosen:
        typed = [file.path for file in contents.files if _is_typed_or_linked(file)]
        contents.unopened += [f"{path} is a link, or text typed into a form." for path in typed]
    documents, unread = _documents(contents)
    defined = {name for candidate in code for name in candidate.outline.definitions}
    attempt = replace(
        attempt,
        files=tuple(files),
        documents=tuple(ReportFile(path, sha256(data)) for path, data in documents.items()),
        problem="" if chosen else finder.why_none(contents),
        unopened=" ".join(contents.unopened[:3]),
        functions=tuple(sorted(name[:100] for name in defined)[:_MAX_FUNCTIONS]),
        notes=tuple(dict.fromkeys(notes + unread + contents.troubles))[:_MAX_NOTES],
        release=release,
    )
    if attempt.problem or attempt.unopened or attempt.notes:
        attempt = replace(attempt, listing=content_hash(contents.listing()))
    return Submission(attempt, works, {sha256(data): data for data in documents.values()})


def _is_typed_or_linked(file: SubmittedFile) -> bool:
    """Moodle translates the file's name, but not that of its folder."""
    return file.name in _TYPED_OR_LINKED or "_assignsubmission_onlinetext" in file.upload.entry.name


def _name_to_test(candidate: Candidate) -> str:
    name = split_name(candidate.file.name)[0] + candidate.suffix
    return name if is_portable(name) else f"starter{candidate.suffix}"


def _documents(contents: SubmissionContents) -> tuple[dict[str, bytes], list[str]]:
    """The reports, nearest the top first, and a note for each that cannot be kept."""
    found = [file for file in contents.files if split_name(file.name)[1] in _DOCUMENTS]
    documents, notes, room = {}, [], MAX_DOCUMENT_BYTES
    for file in sorted(found, key=lambda file: len(file.parts))[:MAX_DOCUMENTS]:
        try:
            documents[file.path] = file.entry.read(room)
            room -= len(documents[file.path])
        except InputError:
            notes.append(f"{file.path} is too large or damaged, so it is only in the download.")
    return documents, notes
