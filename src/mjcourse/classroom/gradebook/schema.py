"""Define the typed records that a gradebook stores beside files and results.

They are stored as JSON under their `KIND`, so a new field needs a default, and any other change
needs a migration. Times are in seconds since 1970.
"""

from dataclasses import dataclass, field
from typing import ClassVar

from mjcourse.classroom.submission_records import Attempt, UnmatchedFile
from mjcourse.classroom.workers.spec import GradingSettings


@dataclass
class TermState:
    KIND: ClassVar[str] = "term"

    seed: str = ""
    course: str | None = None
    """The folder that the tests come from. Empty for the installed course; None until chosen."""
    may_run_unsandboxed: bool = False
    download_paths: list[str] = field(default_factory=list)
    """The folders and zips to hide from the sandbox."""
    tables: dict[str, str] = field(default_factory=dict)
    """The hash of each table as it was written, to tell whether someone has edited it."""


@dataclass(frozen=True)
class ResultCacheKey:
    """The cache key of the results that a unit's marks come from."""

    tests: str
    seed: str
    max_score: float


@dataclass
class UnitState:
    KIND: ClassVar[str] = "unit"

    conditions: GradingSettings | None = None
    tested_with: ResultCacheKey | None = None
    reveal: bool = False
    roster: str = ""
    """The key of the roster that was given last."""
    teams: list[tuple[str, str]] = field(default_factory=list)
    """Pairs of team name and member, as written in the instructor's list."""
    unmatched: dict[str, list[UnmatchedFile]] = field(default_factory=dict)
    """By download path, so that fixing the folder and reading it again clears them."""
    folder_name: str = ""
    """Of the unit that was graded, to notice when its number passes to another unit."""


@dataclass
class StoredAttempt:
    KIND: ClassVar[str] = "attempt"

    attempt: Attempt
    first_read: float
    """When it was first read: an upper bound on its submission time."""


@dataclass
class Download:
    """One download of submissions. An attempt counts only if some download contains it."""

    KIND: ClassVar[str] = "download"

    attempts: list[str]
    last_read: float
    given_with: list[str] = field(default_factory=list)
    """The keys of the rosters and times files given with it, which date its attempts."""
    saved_at: float = 0.0
    """The zip's modification time: it contains no later submission. 0 for a folder."""


@dataclass
class RosterFile:
    KIND: ClassVar[str] = "roster"

    name: str
    text: str
    read_at: float
    """When it was first given. It cannot show an upload that was written later."""


@dataclass
class TimesFile:
    KIND: ClassVar[str] = "times"

    rows: list[tuple[str, str]]
    """Student and ISO time. A time without a zone is read in the policy's time zone."""


@dataclass(frozen=True)
class UploadedCells:
    """The marks and comments that one upload file changed from the earlier ones."""

    written_at: float
    cells: dict[str, str]
    """By `cell_key`."""


@dataclass
class ExportHistory:
    """What earlier runs wrote for a unit."""

    KIND: ClassVar[str] = "written"

    marks: dict[str, tuple[float | None, float, str]] = field(default_factory=dict)
    """Each student's last score, maximum and status."""
    uploads: list[UploadedCells] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    """The pages and copies in the unit's folder."""
    hashes: dict[str, str] = field(default_factory=dict)
    """Of those files as they were written."""
    fingerprint: str = ""
    """A hash of everything that the pages show."""

    def history(self, key: str) -> list[str]:
        """The values that our uploads gave one cell, oldest first."""
        return [upload.cells[key] for upload in self.uploads if key in upload.cells]

    def add_upload(self, cells: dict[str, str], now: float) -> None:
        if new := {key: text for key, text in cells.items() if self.history(key)[-1:] != [text]}:
            self.uploads.append(UploadedCells(now, new))


def cell_key(column: str, account: str) -> str:
    return f"{column}/{account}"
