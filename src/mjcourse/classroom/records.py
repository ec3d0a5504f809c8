"""What a download holds: attempts, their senders and their files."""

import hashlib
import json
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

Platform = Literal["folder", "canvas", "moodle", "blackboard", "brightspace"]

MOST_FILES_TESTED = 8
"""Of one attempt. With more, the mark is held until the instructor pins one."""


@dataclass(frozen=True)
class Sender:
    """Whom a download says that an attempt is from. A roster may know them by another name."""

    platform: Platform
    account: str
    """The platform's id of a user or a group, or a folder's name."""
    name: str

    @property
    def is_anonymous(self) -> bool:
        """Whether it comes from Canvas's anonymous grading."""
        return self.platform == "canvas" and self.account.startswith("anon_")


@dataclass(frozen=True)
class SubmissionFiles:
    """One file to test, and the modules and data beside it, by their paths from its folder."""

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
    """A file of an attempt that may be the one that its sender means."""

    path: str
    """As its sender named it. A zip counts as a folder."""
    work: str
    """The digest of its `SubmissionFiles`."""
    fingerprint: str
    """A hash of its code alone, without comments, blank lines or a notebook's outputs."""
    upload: str = ""
    """What the download calls the file, zip or folder that it came in."""


@dataclass(frozen=True)
class Document:
    """A report, for the instructor to read."""

    path: str
    digest: str


@dataclass(frozen=True)
class Attempt:
    """What one sender handed in at one time."""

    sender: Sender
    origin: str
    """Where it lies in the download, for the instructor to look."""
    files: tuple[CodeFile, ...] = ()
    documents: tuple[Document, ...] = ()
    sequence: int = 0
    """Canvas's highest file id, which grows with time; 0 if the platform has none."""
    time: str = ""
    """In ISO form, if the download states it."""
    flagged_late: bool = False
    prefix: str = ""
    """What the name of a feedback file must start with, for the platform to take it back."""
    problem: str = ""
    """Why there is no file to test, in words for the student."""
    unopened: str = ""
    """What may hold work, and could not be opened."""
    functions: tuple[str, ...] = ()
    """The names that its code defines, to tell which unit it is for."""
    notes: tuple[str, ...] = ()
    release: str = ""
    """The release that `mjc submit` recorded."""

    @cached_property
    def key(self) -> str:
        """The same for the same attempt in any download."""
        files = tuple(replace(file, upload="") for file in self.files)
        facts = json.dumps(replace(self, origin="", files=files), default=vars)
        return hashlib.sha256(facts.encode()).hexdigest()

    @property
    def id(self) -> str:
        """What the instructor calls it. The letter keeps a spreadsheet from seeing a number."""
        return f"a{self.key[:5]}"


@dataclass(frozen=True)
class Submission:
    """An attempt, with the contents of its files by digest."""

    attempt: Attempt
    works: dict[str, SubmissionFiles] = field(default_factory=dict)
    documents: dict[str, bytes] = field(default_factory=dict)


@dataclass(frozen=True)
class UnmatchedFile:
    """Something in a download that belongs to nobody whom we can name."""

    origin: str
    reason: str
    may_be_work: bool = False
