"""Derive a starter from its solution, and detect whether a starter is edited or out of date."""

import re
from dataclasses import dataclass
from pathlib import Path

from mjcourse.errors import InputError
from mjcourse.io.output import write_file
from mjcourse.io.paths import sha256
from mjcourse.io.text import read_source
from mjcourse.units.unit import Unit

BEGIN = "### BEGIN SOLUTION"
END = "### END SOLUTION"

_STAMP = "# Issued as {}. Leave this line: it lets mjc tell your work from a fresh starter.\n"
_STAMP_PATTERN = re.compile(r"^# Issued as ([0-9a-f]{12})\..*\n?", re.MULTILINE)


@dataclass(frozen=True)
class StarterState:
    """The status of a starter file. It can be both edited and stale."""

    missing: bool
    edited: bool
    """It differs from the starter that was issued: it holds someone's work."""
    stale: bool
    """The solution has changed, and would now give a different starter from the one issued."""


def derive_starter(unit: Unit) -> str:
    """The starter's code, stamped with its hash."""
    body = starter_body(read_source(unit.solution), unit.solution)
    return _STAMP.format(_hash(body)) + body


def starter_body(solution: str, path: Path) -> str:
    """The solution's code with its marked regions taken out. `path` is for messages.

    A region inside a function leaves a stub. One at the top level leaves nothing.
    """
    kept: list[str] = []
    opened_at = 0
    for number, line in enumerate(solution.splitlines(), start=1):
        marker = line.strip()
        if marker == BEGIN and not opened_at:
            opened_at = number
            if indent := line[: line.index("#")]:
                kept.append(
                    f"{indent}raise NotImplementedError  # Replace this line with your code."
                )
        elif marker == END and opened_at:
            opened_at = 0
        elif re.match(r"#+\s*(BEGIN|END)\s+SOLUTION", marker, re.IGNORECASE):
            raise InputError(
                f"{path}:{number}: expected `{END if opened_at else BEGIN}` here."
                " The markers come in pairs, each alone on its line."
            )
        elif not opened_at:
            kept.append(line)
    if opened_at:
        raise InputError(f"{path}:{opened_at}: close this region with `{END}`.")
    body = re.sub(r"\n{4,}", "\n\n\n", "\n".join(kept)).rstrip() + "\n"
    if "raise NotImplementedError" not in body:
        raise InputError(
            f"{path} leaves nothing for students to write, so its starter would be the solution."
            f" Put the body of a function between `{BEGIN}` and `{END}`."
        )
    return body


def issued_starter(unit: Unit) -> str:
    """A fresh starter: derived if the solution is present, else the file's current contents."""
    return derive_starter(unit) if unit.solution.is_file() else read_source(unit.starter)


def without_stamp(starter: str) -> str:
    """A starter's code without its hash comment."""
    return _STAMP_PATTERN.sub("", starter, count=1)


def starter_state(unit: Unit) -> StarterState:
    """Compare the starter with its own stamp and, where there is one, with the solution."""
    if not unit.starter.is_file():
        return StarterState(missing=True, edited=False, stale=False)
    text = read_source(unit.starter)
    stamp = _STAMP_PATTERN.search(text)
    if stamp is None:
        return StarterState(missing=False, edited=True, stale=False)
    return StarterState(
        missing=False,
        edited=stamp[1] != _hash(without_stamp(text)),
        stale=unit.solution.is_file() and stamp[1] != _hash(without_stamp(derive_starter(unit))),
    )


def write_starter(unit: Unit) -> bool:
    """Write the starter if it is missing or stale, but never over an edit. True if written."""
    state = starter_state(unit)
    if state.missing or (state.stale and not state.edited):
        write_file(unit.starter, derive_starter(unit))
        return True
    return False


def _hash(body: str) -> str:
    # Ignore whitespace changes that editors make on saving: tabs, and trailing spaces.
    lines = [line.expandtabs(4).rstrip() for line in body.strip().split("\n")]
    return sha256("\n".join(lines).encode())[:12]
