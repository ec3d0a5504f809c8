"""Read and write the JSON records that the tools keep, such as manifests and hints."""

import json
from pathlib import Path

import msgspec

from mjcourse.errors import InputError
from mjcourse.io.paths import sha256
from mjcourse.validation.schemas import Kind, convert


def parse_record(data: bytes, kind: type[Kind], place: Path | str, cure: str) -> Kind:
    """The record in a JSON file, checked against a Struct."""
    try:
        return convert(json.loads(data), kind)
    except (ValueError, RecursionError) as error:
        cause = str(error).rstrip(".")
        raise InputError(f"{place} cannot be read ({cause}). {cure}") from None


def record_text(record: object) -> str:
    return json.dumps(msgspec.to_builtins(record), indent=1) + "\n"


def content_hash(contents: object) -> str:
    """A hash of plain data. Gradebooks store it, so its value must not change."""
    return sha256(json.dumps(contents).encode())
