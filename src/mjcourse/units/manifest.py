"""`mjc-release.json`: which release a folder came from, and what each file was when issued."""

import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from mjcourse.errors import InputError
from mjcourse.units.course import MANIFEST

FORMAT = 1

Files = dict[str, bytes]
"""Contents by path, with forward slashes, from the top of a workspace."""

# No part may climb, name a drive or a stream, or reach into Git's or the environment's folder.
_SAFE_PART = re.compile(r"(?!\.(git|venv)$)[^\\:\x00-\x1f]*[^\\:\x00-\x1f. ]", re.IGNORECASE)


@dataclass(frozen=True)
class Manifest:
    id: str
    """A hash of the contents, so the same files are the same release, whenever they were made."""
    course: str
    created: datetime | None
    """None for a workspace from `mjc init`, which any release may follow."""
    files: dict[str, str]

    @classmethod
    def of(cls, files: Files, course: str, created: datetime | None) -> "Manifest":
        hashes = {name: sha256(data) for name, data in sorted(files.items())}
        return cls(sha256(json.dumps(hashes).encode())[:12], course, created, hashes)

    @classmethod
    def parse(cls, data: bytes, place: object) -> "Manifest":
        try:
            stored = json.loads(data)
            if stored["format"] != FORMAT:
                raise ValueError(f"its format is {stored['format']!r}, and mjc reads {FORMAT}")
            if unsafe := [name for name in stored["files"] if not _is_safe(name)]:
                raise ValueError(f"{unsafe[0]!r} is no place for a file of the course")
            created = stored["created"] and datetime.fromisoformat(stored["created"]).astimezone()
            files = {name: str(digest) for name, digest in stored["files"].items()}
            return cls(str(stored["id"]), str(stored["course"]), created or None, files)
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
            cause = f"it lacks {error}" if isinstance(error, KeyError) else error
            raise InputError(
                f"{place} cannot be read ({cause}). Take a fresh copy from the release."
            ) from None

    @classmethod
    def in_folder(cls, folder: Path) -> "Manifest | None":
        path = folder / MANIFEST
        return cls.parse(path.read_bytes(), path) if path.is_file() else None

    def to_bytes(self) -> bytes:
        created = self.created and self.created.isoformat()
        stored = {"format": FORMAT} | vars(self) | {"created": created}
        return f"{json.dumps(stored, indent=1)}\n".encode()

    def issued(self, name: str, data: bytes) -> bool:
        """Whether this is the file as issued. Git and editors may have changed its newlines."""
        plain = data.replace(b"\r\n", b"\n")
        spellings = (data, plain, plain.replace(b"\n", b"\r\n"))
        return any(sha256(spelling) == self.files.get(name) for spelling in spellings)


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write the files in order, each in one move, so that a crash leaves no half a file."""
    for name, data in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = draft_of(path)
        draft.write_bytes(data)
        draft.replace(path)


def draft_of(path: Path) -> Path:
    return path.with_name(f".{path.name}.tmp")


def _is_safe(name: str) -> bool:
    return all(map(_SAFE_PART.fullmatch, name.split("/")))
