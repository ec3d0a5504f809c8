"""Read the code to be tested, from a `.py` file or a notebook."""

import ast
import json
import re
import textwrap
import warnings
from dataclasses import dataclass
from pathlib import Path

from mjcourse.errors import InputError
from mjcourse.grading.rpc.source_map import Cell
from mjcourse.io.paths import display_path
from mjcourse.io.text import read_source

UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
_MAGIC_LINE = re.compile(r"([ \t]*)(%%?[A-Za-z].*|!.*|[\w.]+\?\??)")
_OTHER_LANGUAGE = re.compile(r"\s*%%(?!time|capture|prun|debug|python)")
_WRITTEN_MODULE = re.compile(r"\s*%%(?:write)?file .*?([^\s/\\\"']+)\.py\b")
_MOST_REREAD_CHARACTERS = 1_000_000  # A cell is parsed once more for each magic in it.
# The lines that run a notebook's own tests. They are matched by their text, because some
# editors drop a cell's metadata, and line by line, because students copy them into other cells.
_TEST_LINE = re.compile(
    r"^([ \t]*)(?:from mjcourse\.grading\.notebook import NotebookTests"
    r"|unit_tests(?: = NotebookTests|\.run|\.run_extensions|\.use_private_seed)\(.*\))"
    r"[ \t;]*(?:#.*)?$",
    re.MULTILINE,
)


@dataclass(frozen=True)
class Source:
    """The file under test. `text`, if given, replaces the file's contents."""

    path: Path
    text: str | None = None
    label: str = ""
    """The file's name in messages. By default, its path from the current folder."""

    @property
    def name(self) -> str:
        return self.label or display_path(self.path)

    def cells(self) -> list[Cell]:
        """The code in the order that it runs: one cell for a `.py` file."""
        text = read_source(self.path) if self.text is None else self.text
        name = self.name
        if self.path.suffix.lower() != ".ipynb":
            return [Cell(str(self.path), f"{name}:", text)]
        cells = code_cells(text, name)
        if sum(len(code) * _possible_magics(code) for _, code in cells) > _MOST_REREAD_CHARACTERS:
            raise InputError(
                f"{name} has too many lines that start with % or !, in cells that are too long."
                " Remove those lines, or move them to short cells."
            )
        return [
            Cell(
                filename=f"{self.path} [cell {number}]",
                prefix=f"{name}, cell {number}, line ",
                code=_python_in(code),
                module=written[1] if (written := _WRITTEN_MODULE.match(code)) else "",
            )
            for number, code in cells
            if not only_runs_tests(code)
        ]


def only_runs_tests(cell: str) -> bool:
    """Whether a notebook's cell sets up or runs the unit's tests, and does nothing else."""
    rest, found = _TEST_LINE.subn("", cell.replace("\r\n", "\n"))
    return found > 0 and all(line.lstrip()[:1] in {"", "#"} for line in rest.split("\n"))


def code_cells(text: str, name: str) -> list[tuple[int, str]]:
    """The number and text of each code cell. `name` is the notebook's name in messages."""
    try:
        return [
            (number, "".join(cell["source"]).replace("\r\n", "\n"))
            for number, cell in enumerate(json.loads(text)["cells"], start=1)
            if cell["cell_type"] == "code"
        ]
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        place = f":{error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        raise InputError(
            f"{name}{place}: this is not a notebook that Jupyter could open."
            " Save it again from Jupyter, or copy its code into a .py file."
        ) from None


def _python_in(cell: str) -> str:
    """The cell without IPython magics or test-running lines. Line numbers are preserved."""
    if _OTHER_LANGUAGE.match(cell) and not _WRITTEN_MODULE.match(cell):
        return ""
    # IPython accepts a cell that is indented as a whole.
    lines = _TEST_LINE.sub(r"\1pass", textwrap.dedent(cell)).split("\n")
    # A line is a magic only if Python rejects it: it may continue an expression or a string.
    for _ in range(_possible_magics(cell)):
        # Compiling the cell will raise any other error again, where it gets explained.
        if not isinstance(error := try_to_parse("\n".join(lines)), SyntaxError):
            break
        index = min(error.lineno or 1, len(lines)) - 1
        if (magic := _MAGIC_LINE.fullmatch(lines[index])) is None:
            break
        lines[index] = f"{magic[1]}pass"
    return "\n".join(lines)


def _possible_magics(cell: str) -> int:
    return sum(1 for line in cell.split("\n") if _MAGIC_LINE.fullmatch(line))


def try_to_parse(code: str) -> ast.Module | Exception:
    """The syntax tree of a student's code, or why it has none. Warnings are not shown."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(code)
    except UNPARSABLE as error:
        return error
