"""Read text files. No code page is ever guessed, because a wrong guess garbles names."""

import io
import json
from pathlib import Path

from mjcourse.errors import InputError

MAX_FILE_BYTES = 20_000_000


def read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(
                f"{path} is larger than {MAX_FILE_BYTES / 1e6:g} MB. Is it the right file? If so,"
                " split it, or remove pasted data or a notebook's outputs."
            )
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def decode(data: bytes, errors: str = "strict") -> str:
    """UTF-8, UTF-16 or UTF-32, with or without a byte order mark, and with any line endings."""
    return io.StringIO(data.decode(json.detect_encoding(data), errors), newline=None).read()


def read_text(path: Path, cure: str = "Save it as UTF-8.") -> str:
    """The text of a file in which every character matters."""
    try:
        return decode(read_bytes(path))
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{path}:{line}: this is not UTF-8, so some characters may be read wrongly. {cure}"
        ) from None


def decode_source(data: bytes) -> str:
    """Code or parameters. A bad byte, harmless in a comment, becomes U+FFFD.

    Code that is pasted from a web page or an e-mail is indented with no-break spaces.
    """
    return decode(data, errors="replace").replace("\N{NO-BREAK SPACE}", " ")


def read_source(path: Path) -> str:
    return decode_source(read_bytes(path))
