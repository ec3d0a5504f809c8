"""Read a table from CSV with any separator, or from .xlsx. What is not used is reported."""

import csv
import io
import itertools
import re
import unicodedata
import warnings
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from mjcourse.errors import InputError, UnusedKeysWarning, did_you_mean
from mjcourse.io.csv_writer import unescaped
from mjcourse.io.numbers import number_or_text, parse_number, require_one_decimal_mark
from mjcourse.io.paths import display_path
from mjcourse.io.text import MAX_FILE_BYTES, read_text

Record = tuple[int, list[str]]
"""The line on which a row starts, and its cells."""

_SEPARATORS = ",;\t|"
_PREVIEW_ROWS = 20
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*\n')
# In a roster, # may begin an id. Among numbers it begins a comment, or an error such as #DIV/0!.
_COMMENT = {False: re.compile(r'"?# |```'), True: re.compile(r' *"?#(?![A-Z/0]+[!?]|N/A)|```')}
_SETTING = re.compile(r'[\s"#]*(\w[\w ()\[\]-]*?)"?\s*[:=,;\t|][\s",;|]*([^"#]*?)["\s,;|]*(#.*)?')


@dataclass(frozen=True)
class Sheet:
    """A table of text under a row of headings."""

    name: str
    headings: list[str]
    records: list[Record]
    """The rows as written, each with one cell for each heading."""
    heading_line: int
    separator: str
    titles: dict[int, str]
    """By line: what stands above the headings, and is not marked as a comment."""
    comments: dict[int, str]

    @cached_property
    def rows(self) -> list[tuple[int, dict[str, str]]]:
        """Each row's line, and its trimmed cells by heading."""
        return [
            (line, dict(zip(self.headings, map(_trimmed, cells), strict=True)))
            for line, cells in self.records
        ]

    def column(self, *names: str) -> str | None:
        """The heading that spells the earliest of these names, whatever its case and spacing."""
        for name in names:
            found = [heading for heading in self.headings if _bare(heading) == _bare(name)]
            if len(found) > 1:
                raise InputError(
                    f"{self.name}:{self.heading_line}: two columns have the heading {found[0]}."
                    " Keep one."
                )
            if found:
                return found[0]
        return None

    def numeric_columns(self) -> dict[str, list[float | str]]:
        """By heading. A cell that is no number stays text."""
        cells = ((line, cell) for line, row in self.rows for cell in row.values())
        require_one_decimal_mark(self.name, cells)
        return {
            heading: [number_or_text(row[heading]) for _, row in self.rows]
            for heading in self.headings
            if heading and self.column(heading)
        }

    def settings(self, known: Collection[str], key_of: Callable[[str], str]) -> dict[str, object]:
        """The `key: value` lines among the titles and comments. `key_of` normalises a key."""
        found: dict[str, object] = {}
        for line, text in sorted((self.titles | self.comments).items()):
            setting, place = _SETTING.fullmatch(text[:200]), f"{self.name}:{line}"
            word, written = setting.group(1, 2) if setting else _word_and_number(text[:200])
            key, value = key_of(word), number_or_text(written)
            if key in known and setting:
                if found.setdefault(key, value) != value:
                    raise InputError(f"{place}: {key} was given before, as {found[key]}. Keep one.")
            elif guess := did_you_mean(key, known, 0.8):
                raise InputError(f"{place}: {text[:80]!r} is not a known `setting: value`.{guess}")
            elif line in self.titles or (setting and isinstance(value, float)):
                _warn(f"{place}: {text[:80]!r} is not used. The settings are {', '.join(known)}.")
        return found

    def report_titles(self) -> None:
        for line, text in self.titles.items():
            _warn(f"{self.name}:{line}: {text[:80]!r} is read as a title, and is not used.")

    def report_unused_columns(self, used: Collection[str | None]) -> None:
        unused = [
            heading or f"column {index + 1}"
            for index, heading in enumerate(self.headings)
            if heading not in used and any(cells[index].strip() for _, cells in self.records)
        ]
        if unused:
            _warn(f"{self.name}: these columns are not used: {', '.join(unused)[:300]}.")


def read_sheet(path: Path, numeric: bool = False) -> Sheet:
    """The table in a file. A `numeric` one may be separated by spaces, as NumPy writes it."""
    return parse_sheet(read_as_csv(path), display_path(path), numeric)


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() in (".xlsx", ".xlsm")


def read_as_csv(path: Path) -> str:
    if is_workbook(path):
        from mjcourse.io.xlsx import xlsx_as_csv

        return xlsx_as_csv(path)
    return read_text(path, "Use it as it was exported, or save it as .xlsx or as CSV UTF-8.")


def parse_sheet(text: str, name: str, numeric: bool = False) -> Sheet:
    """The table in a CSV file's text. `name` stands for the file in messages."""
    records, comments, separator = _parse(text, name, numeric)
    widths = [sum(map(bool, map(_trimmed, cells))) for _, cells in records[:_PREVIEW_ROWS]]
    start = next((index for index, width in enumerate(widths) if width > 1), 0)
    titles = {line: separator.join(cells).strip(separator) for line, cells in records[:start]}
    (heading_line, headings), *rows = records[start:]
    if numeric and heading_line - 1 in comments and parse_number(headings[0]) is not None:
        rows.insert(0, (heading_line, headings))  # numpy.savetxt puts the headings in a comment.
        heading_line -= 1
        headings = _cells(iter([comments.pop(heading_line).lstrip("# ")]), separator)
    width = len(headings)
    for line, cells in rows:
        if any(map(_trimmed, cells[width:])):
            raise InputError(
                f"{name}:{line}: there are {len(cells)} cells under the {width} headings of line"
                f" {heading_line}. Start a title with #, add a heading that is missing, or put"
                " double quotes around a cell that holds a comma."
            )
    padded = [(line, (cells + [""] * width)[:width]) for line, cells in rows]
    headings = list(map(_trimmed, headings))
    return Sheet(name, headings, padded, heading_line, separator, titles, comments)


def parse_records(text: str, name: str) -> list[Record]:
    """Every row that is neither blank nor a comment, for a file that may have no headings."""
    return _parse(text, name, numeric=False)[0]


def _parse(text: str, name: str, numeric: bool) -> tuple[list[Record], dict[int, str], str]:
    text = text.rstrip("\0\x1a")  # A logger that lost power may have left padding.
    if "\0" in text:
        raise InputError(f"{name} is not a text file. From a spreadsheet, save it as CSV.")
    csv.field_size_limit(MAX_FILE_BYTES)  # Moodle puts a whole online text in one cell.
    stated, is_comment = _SEPARATOR_LINE.match(text), _COMMENT[numeric].match
    text = "\n" + text[stated.end() :] if stated else text
    lines = io.StringIO(text + "\n", newline=None).readlines()
    preview = [line for line in lines[:1000] if line.strip() and not is_comment(line)]
    separator = stated[1] if stated else max(_SEPARATORS, key=lambda one: _fit(preview, one))
    if numeric and not stated and _fit(preview, separator) < (2, 0) < _fit(preview, " "):
        separator = " "
    records, comments = [], {}
    # The reader takes a quote that is never closed for one long cell: an extra line detects it.
    numbered = enumerate([*lines, "\0"], start=1)
    for number, line in numbered:
        if is_comment(line):
            comments[number] = line.strip()
        elif line != "\0":
            cells = _cells(itertools.chain([line], (more for _, more in numbered)), separator)
            if cells and cells[-1].endswith("\0"):
                raise InputError(
                    f"{name}:{number}: a double quote opens a cell and is never closed."
                )
            if any(map(str.strip, cells)):
                records.append((number, cells))
    if not records:
        raise InputError(f"{name} is empty. Is it the right file?")
    return records, comments, separator


def _cells(lines: Iterator[str], separator: str) -> list[str]:
    return list(map(unescaped, next(csv.reader(lines, delimiter=separator, skipinitialspace=True))))


def _fit(lines: list[str], separator: str) -> tuple[int, int]:
    """How many of the first rows the separator cuts into equally many cells, and how many."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows = list(itertools.islice(reader, _PREVIEW_ROWS))
    # Commas in the rows alone, as in "Lee, Ann", don't count: the headings must be split too.
    width = next((len(cells) for cells in rows if sum(map(bool, cells)) > 1), 0)
    return width and sum(len(cells) >= width and not any(cells[width:]) for cells in rows), width


def _word_and_number(text: str) -> tuple[str, str]:
    """Of a line such as `tyre radius 225`, which is a setting without its colon."""
    match = re.fullmatch(r'[\s"#]*([^\d]+?)\s+(\S*\d).{0,8}', text)
    return (match[1], match[2]) if match else ("", "")


def _warn(message: str) -> None:
    warnings.warn(message, UnusedKeysWarning, stacklevel=4)


def _trimmed(cell: str) -> str:
    return unicodedata.normalize("NFC", cell.strip())


def _bare(heading: str) -> str:
    return "".join(filter(lambda c: c.isalnum() or c in "#()[]", heading)).casefold()
