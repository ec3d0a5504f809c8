"""Define the records read from an LMS download: attempts, their senders and their files."""

import hashlib
import json
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from mjcourse.io.paths import sha256

Platform = Literal["folder", "canvas", "moodle", "blackboard", "brightspace"]

MOST_FILES_TESTED = 8
"""The limit per attempt. With more, the mark is held until the instructor chooses a file."""


@dataclass(frozen=True)
class Submitter:
    """Who submitted an attempt, according to the download. The roster's name may differ."""

    platform: Platform
    account: str
    """The LMS user or group id, or a folder's name."""
    name: str

    @property
    def is_anonymous(self) -> bool:
        """Whether it comes from Canvas's anonymous grading."""
        return self.platform == "canvas" and self.account.startswith("anon_")


@dataclass(frozen=True)
class SubmissionFiles:
    """One file to test, and the modules and data beside it, by path relative to its folder."""

    main: str = ""
    files: dict[str, bytes] = field(default_factory=dict)

    @classmethod
    def of_code(cls, code: str) -> "SubmissionFiles":
        return cls("starter.py", {"starter.py": code.encode()})

    @property
    def digest(self) -> str:
        digest = hashlib.sha256(self.main.encode())
        for name, data in sorted(self.files.items()):
            digest.update(hashlib.sha256(name.encode()).digest() + hashlib.sha256(data).digest())
        return digest.hexdigest()


@dataclass(frozen=True)
class CodeFile:
    """A file in an attempt that is a candidate for testing."""

    path: str
    """As its sender named it. A zip counts as a folder."""
    work: str
    """The digest of its `SubmissionFiles`."""
    fingerprint: str
    """A hash of its code alone, without comments, blank lines or a notebook's outputs."""
    upload: str = ""
    """The name, in the download, of the file, zip or folder that contained it."""


@dataclass(frozen=True)
class ReportFile:
    """A report, for the instructor to read."""

    path: str
    digest: str


@dataclass(frozen=True)
class Attempt:
    """One sender's submission at one time."""

    sender: Submitter
    origin: str
    """Its path in the download, shown to the instructor."""
    files: tuple[CodeFile, ...] = ()
    documents: tuple[ReportFile, ...] = ()
    sequence: int = 0
    """Canvas's highest file id, which grows with time; 0 if the LMS has none."""
    time: str = ""
    """In ISO form, if the download states it."""
    flagged_late: bool = False
    prefix: str = ""
    """The file name prefix that the LMS requires on a feedback file."""
    problem: str = ""
    """Why there is no file to test, in words for the student."""
    unopened: str = ""
    """Describes the files that could not be opened and may contain work."""
    functions: tuple[str, ...] = ()
    """The names that its code defines, to tell which unit it is for."""
    notes: tuple[str, ...] = ()
    release: str = ""
    """The release that `mjc submit` recorded."""
    listing: str = ""
    """A hash of all the files' names and sizes, if there is a problem or a note about any."""

    @cached_property
    def key(self) -> str:
        """A hash that identifies the attempt across downloads, and across versions of mjcourse.

        `manual.csv` refers to it, so it must not depend on the wording of a message.
        """
        files = tuple(replace(file, upload="") for file in self.files)
        facts = replace(self, origin="", files=files, problem="", unopened="", notes=())
        return sha256(json.dumps([facts, bool(self.unopened)], default=vars).encode())

    @property
    def id(self) -> str:
        """A short id for the instructor. The letter stops a spreadsheet reading it as a number."""
        return f"a{self.key[:5]}"


@dataclass(frozen=True)
class Submission:
    """An attempt, with the contents of its files by digest."""

    attempt: Attempt
    works: dict[str, SubmissionFiles] = field(default_factory=dict)
    documents: dict[str, bytes] = field(default_factory=dict)


@dataclass(frozen=True)
class UnmatchedFile:
    """A file in a download that cannot be matched to a student."""

    origin: str
    reason: str
    may_be_work: bool = False
