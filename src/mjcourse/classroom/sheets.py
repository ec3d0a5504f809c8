"""Read and write CSV files of text: rosters, lists of times, marks."""

import csv
import io
import itertools
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from mjcourse.errors import InputError
from mjcourse.files import read_text, shown

Record = tuple[int, list[str]]
"""The line on which a row starts, and its cells."""

_SEPARATORS = ",;\t|"
_PREVIEW_ROWS = 20
_MAX_CELL_LENGTH = 20_000_000  # Moodle puts a whole online text, images and all, in one cell.
_FORMULA = re.compile(r"'*(?:[\t\r]| *[=+\-@])")
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*\n')
_EXCEL_TEXT = re.compile(r'="([^"]*)"')


class Verbatim(str):
    """Text that `csv_text` must not protect, because its reader needs it exactly."""


@dataclass(frozen=True)
class Sheet:
    """A table of text under a row of headings."""

    name: str
    headings: list[str]
    records: list[Record]
    """The rows as written, each with one cell for each heading."""
    heading_line: int = 1
    separator: str = ","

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
                    f"{self.name}:{self.heading_line}: two columns are headed {found[0]}. Keep one."
                )
            if found:
                return found[0]
        return None


def read_sheet(path: Path) -> Sheet:
    """The CSV file, as any spreadsheet saves it."""
    return parse_sheet(read_text(path, "Is it the right file?"), shown(path))


def parse_sheet(text: str, name: str) -> Sheet:
    """The table in a CSV file's text. `name` stands for the file in messages."""
    records = _from_headings(parse_records(text, name))
    (heading_line, headings), *rows = records
    width = len(headings)
    for line, cells in rows:
        if any(map(_trimmed, cells[width:])):
            raise InputError(
                f"{name}:{line}: there are {len(cells)} cells under the {width} headings of line"
                f" {heading_line}. Add the heading that is missing, or put double quotes"
                " around a cell that holds a comma."
            )
    padded = [(line, (cells + [""] * width)[:width]) for line, cells in rows]
    return Sheet(
        name, list(map(_trimmed, headings)), padded, heading_line, _separator_in(text, heading_line)
    )


def parse_records(text: str, name: str) -> list[Record]:
    """Every row that is not blank, for a file that may have no headings."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff").rstrip("\0\x1a")
    if "\0" in text:
        raise InputError(f"{name} is not a text file. From a spreadsheet, save it as CSV.")
    csv.field_size_limit(max(csv.field_size_limit(), _MAX_CELL_LENGTH))
    if stated := _SEPARATOR_LINE.match(text):
        text, separator = "\n" + text[stated.end() :], stated[1]
    else:
        separator = max(_SEPARATORS, key=lambda candidate: _fit(text, candidate))
    records = list(_records(text, separator, name))
    if not records:
        raise InputError(f"{name} is empty. Is it the right file?")
    return records


def csv_text(rows: Iterable[Sequence[str | float | None]], separator: str = ",") -> str:
    """The rows as CSV, in which no spreadsheet finds a formula."""
    return "".join(separator.join(map(_written, row)) + "\n" for row in rows)


def _separator_in(text: str, line: int) -> str:
    headings = "".join(text.splitlines()[line - 1 : line])
    return max(_SEPARATORS, key=headings.count)


def _records(text: str, separator: str, name: str) -> Iterator[Record]:
    # The reader takes a quote that is never closed for one long cell: this last line shows it up.
    end = "\0"
    lines = itertools.chain(io.StringIO(text.rstrip("\n") + "\n"), [end])
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = 1
    for cells in reader:
        if cells == [end]:
            return
        if cells and cells[-1].endswith(end):
            raise InputError(f"{name}:{line}: a double quote opens a cell and is never closed.")
        if any(map(_trimmed, cells)) and not cells[0].startswith(("# ", "```")):
            yield line, list(map(_unprotected, cells))
        line = reader.line_num + 1


def _fit(text: str, separator: str) -> tuple[int, int]:
    """How many of the first rows the separator cuts into equally many cells, and how many."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    widths = [len(cells) for cells in itertools.islice(filter(None, reader), _PREVIEW_ROWS)]
    split = [width for width in widths if width > 1]
    # Commas in the rows alone, as in "Lee, Ann", don't count: the headings must be split too.
    return (widths.count(split[0]), split[0]) if split else (0, 0)


def _from_headings(records: list[Record]) -> list[Record]:
    """Without the lines of a title: those of one cell, above a table of several."""
    for index, (_, cells) in enumerate(records[:_PREVIEW_ROWS]):
        filled = [cell for cell in cells if _trimmed(cell)]
        if len(filled) > 1:
            return records[index:]
    return records


def _trimmed(cell: str) -> str:
    return unicodedata.normalize("NFC", cell.strip().strip("\u200b\ufeff"))


def _bare(heading: str) -> str:
    return re.sub(r"[\s_.:*-]", "", heading).casefold()


def _unprotected(cell: str) -> str:
    if excel_text := _EXCEL_TEXT.fullmatch(cell):
        return excel_text[1]
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _written(cell: str | float | None) -> str:
    if cell is None:
        return ""
    if not isinstance(cell, str):
        return f"{cell:.15g}"
    if _FORMULA.match(cell) and not isinstance(cell, Verbatim):
        cell = "'" + cell
    # A spreadsheet set to another separator must not find the start of a cell inside this one.
    needs_quotes = re.search(r'[",;\t\r\n]', cell)
    return '"' + cell.replace('"', '""') + '"' if needs_quotes else cell
