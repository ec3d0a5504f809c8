"""Store a download, and the files that come with it. Nothing is decided here."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from mjcourse.classroom.gradebook import Gradebook
from mjcourse.classroom.gradebook.schema import (
    Download,
    RosterFile,
    StoredAttempt,
    TermState,
    TimesFile,
    UnitState,
)
from mjcourse.classroom.rosters import parse_roster
from mjcourse.classroom.rosters.roster_formats import require_headings
from mjcourse.classroom.rosters.submission_times import parse_times
from mjcourse.classroom.rosters.teams import parse_teams
from mjcourse.classroom.submission_records import Submission, UnmatchedFile
from mjcourse.classroom.submissions import collect
from mjcourse.errors import InputError
from mjcourse.io.paths import display_path
from mjcourse.io.records import content_hash
from mjcourse.io.tables import read_as_csv
from mjcourse.units import Unit


@dataclass(frozen=True)
class GradingInputs:
    """The files that one run is given."""

    download: Path | None = None
    roster: Path | None = None
    times: Path | None = None
    teams: Path | None = None
    replace: bool = False
    """Whether the download, or the times, take the place of the earlier ones."""


def ingest_inputs(book: Gradebook, unit: Unit, inputs: GradingInputs) -> None:
    """Store the inputs in one transaction: if one is invalid, none is stored."""
    with book.editing(UnitState, unit.id) as state:
        sources = []
        if inputs.roster:
            state.roster = _store_roster(book, unit, inputs.roster)
            sources.append(state.roster)
        if inputs.times:
            if inputs.replace:
                book.delete(TimesFile, unit.id)
            rows = parse_times(read_as_csv(inputs.times), display_path(inputs.times))
            book.put(TimesFile(rows), unit.id, content_hash(rows))
            sources.append(content_hash(rows))
        if inputs.teams:
            state.teams = parse_teams(read_as_csv(inputs.teams), display_path(inputs.teams))
        if inputs.download:
            key, unmatched = _store_download(book, unit, inputs.download, sources)
            if inputs.replace:
                _forget_other_attempts(book, unit, key)
                state.unmatched = {}
            state.unmatched[str(inputs.download.resolve())] = unmatched
        elif not book.all(Download, unit.id):
            raise InputError(
                f"The gradebook has no submissions for {unit.label} yet."
                " Give the folder or zip that you downloaded."
            )


def _store_roster(book: Gradebook, unit: Unit, path: Path) -> str:
    text, name = read_as_csv(path), display_path(path)
    require_headings(text, name)
    parse_roster(text, name)
    earlier = book.find(RosterFile, unit.id, content_hash(text))
    read_at = earlier.read_at if earlier else time.time()
    book.put(RosterFile(name, text, read_at), unit.id, content_hash(text))
    return content_hash(text)


def _store_download(
    book: Gradebook, unit: Unit, path: Path, sources: Sequence[str]
) -> tuple[str, list[UnmatchedFile]]:
    """Returns the download's key, and the files that match no student."""
    now, unmatched, keys = time.time(), [], []
    for item in collect(path, unit):
        if isinstance(item, UnmatchedFile):
            unmatched.append(item)
        else:
            keys.append(_store_attempt(book, unit, item, now))
    key = content_hash(sorted(keys))
    earlier = book.find(Download, unit.id, key)
    given_with = sorted({*sources, *(earlier.given_with if earlier else [])})
    saved_at = path.stat().st_mtime if path.is_file() else 0.0
    if earlier:  # The same work in a later zip, or in a folder, may have been sent again.
        saved_at = saved_at and earlier.saved_at and max(saved_at, earlier.saved_at)
    book.put(Download(sorted(keys), now, given_with, saved_at), unit.id, key)
    with book.editing(TermState) as term:
        term.download_paths = sorted({*term.download_paths, str(path.resolve())})
    return key, unmatched


def _forget_other_attempts(book: Gradebook, unit: Unit, kept: str) -> None:
    """An attempt that is in the kept download too keeps the times that it was given before."""
    downloads = book.all(Download, unit.id)
    book.delete(Download, unit.id)
    for key, download in downloads.items():
        if shared := sorted({*download.attempts} & {*downloads[kept].attempts}):
            book.put(replace(download, attempts=shared), unit.id, key)


def _store_attempt(book: Gradebook, unit: Unit, submission: Submission, now: float) -> str:
    key = submission.attempt.key
    if book.find(StoredAttempt, unit.id, key) is None:
        for digest, work in submission.works.items():
            book.add_work(digest, work)
        for digest, data in submission.documents.items():
            book.add_document(digest, data)
        book.put(StoredAttempt(submission.attempt, now), unit.id, key)
    return key
