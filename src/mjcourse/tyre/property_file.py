"""Read the text of a tyre property file into its `KEY = value` entries."""

import math
import re
from dataclasses import dataclass
from pathlib import Path

from mjcourse.errors import InputError
from mjcourse.io.numbers import parse_number
from mjcourse.io.text import read_source

MAX_LINES = 50_000

# The text before a comment, where a $ or ! inside quotes begins none.
_CONTENT = re.compile(r"""(?:'[^']*'|"[^"]*"|[^$!])*""")
_ENTRY = re.compile(r"([A-Za-z_]\w*)\s*=\s*(.*)")
_SECTION = re.compile(r"\[\s*([^\]]*?)\s*\]")
# Sections that hold no tables and no prose, so that a stray line in one is a damaged entry.
_STRICT_SECTION = re.compile(r"UNITS|MODEL|DIMENSION|VERTICAL|OPERATING_\w+|\w+_COEFFICIENTS")
_DIMENSIONS = ("LENGTH", "FORCE", "ANGLE", "MASS", "TIME", "PRESSURE")


@dataclass(frozen=True)
class PropertyEntry:
    path: Path
    line: int
    key: str
    text: str

    def refusal(self, problem: str) -> InputError:
        return InputError(f"{self.path}:{self.line}: {self.key} {problem}")

    @property
    def word(self) -> str:
        """The value without its quotes, in lower case."""
        return self.text.strip("'\"‘’“” ").lower()

    @property
    def value(self) -> float | str:
        """A number if the text spells one. Fortran writes its exponent with a D."""
        number = None if "," in self.word else parse_number(self.word.replace("d", "e"))
        return self.word if number is None or not math.isfinite(number) else number

    def number(self) -> float:
        if isinstance(value := self.value, float):
            return value
        cure = "Write one finite number, and begin any comment with $."
        if re.fullmatch(r"[-+\d.e]*,[-+\d.,e]+", value):
            cure = "Write a decimal point, and no thousands separator."
        raise self.refusal(f"is {self.text[:40]!r}, which is not a number. {cure}")


@dataclass(frozen=True)
class PropertyFile:
    """Keys are in capitals. Only [UNITS] is kept apart, since tools disagree on the rest."""

    path: Path
    units: dict[str, list[PropertyEntry]]
    properties: dict[str, list[PropertyEntry]]

    def unit(self, key: str) -> PropertyEntry | None:
        return _only(self.units.get(key, []))

    def get(self, *spellings: str) -> PropertyEntry | None:
        """The entry under the first spelling that the file uses, if it has a value."""
        found = (_only(self.properties.get(key, [])) for key in spellings)
        return next(filter(None, found), None)


def read_property_file(path: Path) -> PropertyFile:
    """Every entry in the file. Comments and tables are passed over."""
    lines = read_source(path).split("\n")
    if len(lines) > MAX_LINES:
        raise InputError(f"{path} has more than {MAX_LINES:,} lines. Is it a tyre property file?")
    file, section = PropertyFile(path, {}, {}), ""
    for number, line in enumerate(lines, start=1):
        content = "".join(_CONTENT.findall(line[:1000])[:1]).strip()
        if header := _SECTION.fullmatch(content):
            section = header[1].upper()
        elif entry := _ENTRY.fullmatch(content):
            key = entry[1].upper()
            entries = file.units if section == "UNITS" and key in _DIMENSIONS else file.properties
            entries.setdefault(key, []).append(PropertyEntry(path, number, key, entry[2]))
        elif re.match(r"(?!#).*\w", content) and _STRICT_SECTION.fullmatch(section):
            raise InputError(
                f"{path}:{number}: expected `NAME = value` or `[SECTION]`, and found"
                f" {content[:40]!r}. If it is a comment, begin it with $."
            )
    if not file.properties:
        raise InputError(f"{path} has no lines like `FNOMIN = 4000`. Is it a tyre property file?")
    return file


def _only(entries: list[PropertyEntry]) -> PropertyEntry | None:
    """Some tools write a key with no value for one that is not set, and some write it twice."""
    filled = [entry for entry in entries if entry.word]
    for entry in filled[1:]:
        first = filled[0]
        if entry.value != first.value:
            raise entry.refusal(f"is also set, to {first.text}, on line {first.line}. Keep one.")
    return filled[0] if filled else None
