"""What passes from one stage of grading to the next: hand-ins, verdicts and marks."""

import base64
import hashlib
from dataclasses import dataclass, field
from typing import Any, Literal

from mjcourse.grading.engine.results import Outcome

Platform = Literal["folder", "canvas", "moodle", "github"]

Status = Literal[
    "graded", "late", "timeout", "crashed", "broken", "unreadable", "missing", "manual", "error"
]
"""How a mark came about. With `error` the fault may be the grader's, and there is no score."""


@dataclass(frozen=True)
class Sender:
    """Whom a download says that a hand-in is from. A roster may know them by another name."""

    platform: Platform
    account: str
    """Canvas's user id, Moodle's participant id, a GitHub login, or a folder's name."""
    name: str


@dataclass(frozen=True)
class Work:
    """The files of one student for one unit, by their paths from the unit's folder."""

    main: str = ""
    """The file to test: `starter.py` or `starter.ipynb`, whatever it was uploaded as."""
    files: dict[str, bytes] = field(default_factory=dict)

    @classmethod
    def of_code(cls, code: str) -> "Work":
        return cls("starter.py", {"starter.py": code.encode()})

    def to_json(self) -> dict[str, Any]:
        return {"main": self.main, "files": files_to_json(self.files)}

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "Work":
        return cls(fields["main"], files_from_json(fields["files"]))

    @property
    def digest(self) -> str:
        digest = hashlib.sha256(self.main.encode())
        for name, data in sorted(self.files.items()):
            digest.update(hashlib.sha256(name.encode()).digest() + hashlib.sha256(data).digest())
        return digest.hexdigest()


@dataclass(frozen=True)
class HandIn:
    """What one sender handed in for one unit."""

    sender: Sender
    origin: str
    """Where it lies in the download, for the instructor to look."""
    work: Work = field(default_factory=Work)
    problem: str = ""
    """Why there is no work to test, in words for the student."""
    notes: tuple[str, ...] = ()
    """Choices made on the way, such as which of two uploads counts."""
    flagged_late: bool = False
    release: str = ""
    """The release that `mjc submit` recorded."""


@dataclass(frozen=True)
class Stray:
    """Something in a download that belongs to nobody whom we can name."""

    origin: str
    reason: str


@dataclass(frozen=True)
class Verdict:
    """How one piece of work did in the tests."""

    outcomes: list[Outcome] = field(default_factory=list)
    """With the private seed. Their messages and curves give away what it drew."""
    public_outcomes: list[Outcome] = field(default_factory=list)
    """The same passes and failures, explained with the public seed: safe to show to anyone."""
    error: str = ""
    """Why the grader reached no verdict."""
    no_sandbox: str = ""
    """Why the code ran without a sandbox, if it did."""
    spoils_the_exam: bool = False
    """Whether the error would be the same for everyone."""

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "Verdict":
        """The reverse of `json.dumps(verdict, default=vars)`, once that is parsed."""
        lists: dict[str, Any] = {
            key: list(map(Outcome.from_json, fields[key]))
            for key in ("outcomes", "public_outcomes")
        }
        return cls(**fields | lists)

    @property
    def score(self) -> float:
        """The points earned, bonus points included."""
        return sum(outcome.points for outcome in self.outcomes if outcome.passed)


@dataclass(frozen=True)
class Mark:
    """One student's result in one unit."""

    student: str
    name: str
    unit: str
    score: float | None
    max_score: float
    status: Status
    reason: str
    """One line that accounts for the score. The student may read it."""
    notes: tuple[str, ...] = ()
    """More for the student: a late penalty, the instructor's comment, which upload counted."""
    sender: Sender | None = None
    origin: str = ""
    excused: bool = False


def files_to_json(files: dict[str, bytes]) -> dict[str, str]:
    return {name: base64.b64encode(data).decode() for name, data in files.items()}


def files_from_json(files: dict[str, str]) -> dict[str, bytes]:
    return {name: base64.b64decode(text) for name, text in files.items()}
