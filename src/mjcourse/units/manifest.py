"""`mjc-release.json`: which release a folder came from, and what each file was when issued."""

import json
import re
from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct

from mjcourse.errors import InputError
from mjcourse.io.paths import sha256
from mjcourse.io.records import parse_record
from mjcourse.units.course import MANIFEST

Files = dict[str, bytes]
"""Contents by path, with forward slashes, from the top of a workspace."""

# No part may be "..", name a drive or a stream, or be .git or .venv.
_SAFE_PART = re.compile(r"(?!\.(git|venv)$)[^\\:\x00-\x1f]*[^\\:\x00-\x1f. ]", re.IGNORECASE)


class Manifest(Struct, frozen=True, kw_only=True):
    format: Literal[1]
    id: str
    """A hash of the contents, so the same files are the same release, whenever they were made."""
    course: str
    created: Annotated[datetime, Meta(tz=True)] | None
    """None for a workspace from `mjc init`, which any release may follow."""
    files: dict[str, str]

    @classmethod
    def of(cls, files: Files, course: str, created: datetime | None) -> "Manifest":
        hashes = {name: sha256(data) for name, data in sorted(files.items())}
        digest = sha256(json.dumps(hashes).encode())[:12]
        return cls(format=1, id=digest, course=course, created=created, files=hashes)

    @classmethod
    def parse(cls, data: bytes, place: Path) -> "Manifest":
        manifest = parse_record(data, cls, place, cure := "Take a fresh copy from the release.")
        for name in manifest.files:
            if not all(map(_SAFE_PART.fullmatch, name.split("/"))):
                raise InputError(f"{place}: {name!r} is not a safe path for a course file. {cure}")
        return manifest

    @classmethod
    def in_folder(cls, folder: Path) -> "Manifest | None":
        path = folder / MANIFEST
        return cls.parse(path.read_bytes(), path) if path.is_file() else None

    def issued(self, name: str, data: bytes) -> bool:
        """Whether this is the file as issued. Git and editors may have changed its newlines."""
        plain = data.replace(b"\r\n", b"\n")
        spellings = (data, plain, plain.replace(b"\n", b"\r\n"))
        return any(sha256(spelling) == self.files.get(name) for spelling in spellings)
