"""Check that the files of a release do not leak solutions.

Ordinary pages and tests share single lines with solutions, such as `data = mujoco.MjData(model)`.
So a file is rejected if it has most of a solution region; a unit's data file, if it has one line.

"Most" is two thirds, or 200 letters and digits in whole lines. A match under 16 never counts.
Spacing, quotes and trailing comments are ignored. Every unit is compared, released or not.
A match of only lines that several other units show too, such as that one, must be complete.

The answers in a unit's notes, and its private programs, are each compared as one region.
"""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath

from mjcourse.errors import InputError
from mjcourse.io.text import read_source
from mjcourse.units.course import Course
from mjcourse.units.starters import BEGIN, END
from mjcourse.units.unit import Unit

ANSWER_FILES = ("instructor_notes.md", "private_*.py")

# Counted in letters and digits. A shorter line or match could be a coincidence.
_MIN_MATCH_LENGTH = 16
_TOO_MUCH_OF_ANY_REGION = 200
_TOO_MUCH_OF_AN_ANSWER_FILE = 600
_UNITS_SHOWING_AN_IDIOM = 3
_SAYS_NOTHING = re.compile(r"import |from |# |\W*$")
_WORD = re.compile(r"\w+")

Region = dict[str, int]
"""The letters and digits of each line, with its number in its file."""


def check_no_solution_leaks(course: Course, files: Mapping[str, bytes]) -> None:
    """Raise if a file holds part of the solution of any unit, released or not."""
    regions = [(unit, region) for unit in course.units for region in _regions(unit)]
    answers = [answer for unit in course.units for answer in _answer_regions(unit)]
    shown = {unit: _shown_lines(unit) for unit in course.units}
    counts = Counter(line for lines in shown.values() for line in lines)

    def is_idiom(line: str, unit: Unit) -> bool:
        return counts[line] - (line in shown[unit]) >= _UNITS_SHOWING_AN_IDIOM

    for name, text in _texts(files):
        # In a notebook or another JSON file, a line ends in a backslash and an n.
        lines = {_letters(line) for line in re.split(r"\n|\\n", text)}
        path = PurePosixPath(name)
        is_data = path.suffix not in {".py", ".md"}
        whole = re.sub(r"\W", "", text) if is_data else ""
        for unit, region in regions:
            found = [line for line in region if line in lines]
            is_chance = len(found) < len(region) and all(is_idiom(line, unit) for line in found)
            if is_chance or not _is_most_of(region, found, _TOO_MUCH_OF_ANY_REGION):
                is_own_data = is_data and str(path.parent) == unit.relative_path
                found = [line for line in region if is_own_data and _is_in(line, whole)]
            if found:
                raise _leak(name, unit.solution, region[found[0]])
        for source, region in answers:
            found = [line for line in region if line in lines]
            if _is_most_of(region, found, _TOO_MUCH_OF_AN_ANSWER_FILE):
                raise _leak(name, source, region[found[0]])


def _leak(name: str, source: Path, line: int) -> InputError:
    return InputError(
        f"{name} holds part of a solution: {source}, from line {line}. Nothing was released."
        " Remove those lines, or move the file out of the course."
    )


def _shown_lines(unit: Unit) -> set[str]:
    texts = map(read_source, (unit.readme, *unit.tests))
    return {_letters(line) for text in texts for line in text.splitlines()}


def _answer_regions(unit: Unit) -> Iterator[tuple[Path, Region]]:
    """Each private program, and each section of the notes but the rubric, which may be shown."""
    for path in (path for name in ANSWER_FILES for path in sorted(unit.folder.glob(name))):
        sections: dict[str, Region] = {}
        heading = ""
        for number, line in enumerate(read_source(path).splitlines(), start=1):
            if path.suffix == ".md" and line.startswith("## "):
                heading = line.lower()
            elif "rubric" not in heading and not _SAYS_NOTHING.match(line):
                sections.setdefault(heading, {}).setdefault(_letters(line), number)
        yield from ((path, region) for region in sections.values())


def _is_most_of(region: Region, found: list[str], enough: int) -> bool:
    size, most = len("".join(found)), len("".join(region)) * 2 / 3
    return size >= max(_MIN_MATCH_LENGTH, min(most, enough))


def _is_in(line: str, text: str) -> bool:
    return len(line) >= _MIN_MATCH_LENGTH and line in text


def _regions(unit: Unit) -> list[Region]:
    """The solution's regions, without the lines that also appear in the starter."""
    regions: list[Region] = []
    public = {""}
    inside = False
    lines = read_source(unit.solution).splitlines() if unit.solution.is_file() else []
    for number, line in enumerate(map(str.strip, lines), start=1):
        if line in (BEGIN, END):
            inside = line == BEGIN
            regions += [{}] * inside
        elif inside and regions:
            regions[-1].setdefault(_letters(line), number)
        else:
            public.add(_letters(line))
    return [{line: region[line] for line in region if line not in public} for region in regions]


def _letters(line: str) -> str:
    """A line of code without its whitespace, punctuation and trailing comment."""
    code = re.sub(r"(?<=\S)\s+#.*", "", line) if "#" in line else line
    return "".join(_WORD.findall(code))


def _texts(files: Mapping[str, bytes]) -> Iterator[tuple[str, str]]:
    """Each file as text, those inside wheels and zips included."""
    for name, data in files.items():
        if name.endswith((".whl", ".zip")) and zipfile.is_zipfile(io.BytesIO(data)):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                inner = {f"{name}/{member}": archive.read(member) for member in archive.namelist()}
            yield from _texts(inner)
        else:
            yield name, data.replace(b"\0", b"").decode(errors="ignore")  # For UTF-16.
