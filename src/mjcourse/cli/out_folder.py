"""Where a command's results may go."""

import contextlib
import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from pathlib import Path

from mjcourse.errors import InputError
from mjcourse.files import fingerprint, read_text, write_text

WRITTEN = ".mjc-written"
"""The hashes of the results that commands have written to its folder, one to a line."""


def free_folder(wanted: Path | None, stem: str, names: Iterable[str]) -> Path:
    """A folder in which writing these files loses nothing. Without one: stem-1, stem-2, …"""
    if wanted is None:
        return next(path for index in count(1) if not (path := Path(f"{stem}-{index}")).exists())
    nearest = next(path for path in (wanted, *wanted.absolute().parents) if path.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise InputError(f"{nearest} is not a folder that can be written to. Name another.")
    for name in names:
        if (wanted / name).exists():
            raise InputError(f"{wanted / name} exists already. Name another place, or remove it.")
    return wanted


@contextlib.contextmanager
def replacing_own_results(folder: Path, names: Sequence[str]) -> Iterator[None]:
    """Around the writing of these files. Only what an earlier run wrote, unedited, may go."""
    record = folder / WRITTEN
    known = set(read_text(record).split()) if record.is_file() else set()
    earlier = {name: fingerprint(folder / name) for name in names if (folder / name).is_file()}
    free_folder(folder, "", [name for name in names if earlier.get(name) not in known])
    folder.mkdir(parents=True, exist_ok=True)
    try:
        yield
    finally:
        known |= {fingerprint(folder / name) for name in names if (folder / name).is_file()}
        write_text(record, "\n".join(sorted(known)))
