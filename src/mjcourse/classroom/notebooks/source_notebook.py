"""Build a unit's nbgrader source notebook: the brief, the solution and a cell for each test."""

import ast
import inspect
import itertools
import json
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from mjcourse.errors import InputError
from mjcourse.grading.engine.import_file import load_module
from mjcourse.io.text import read_source
from mjcourse.units import Unit, derive_starter
from mjcourse.units.public import private_names
from mjcourse.units.starters import BEGIN, END

FORMAT = 1
SET_UP_ID = "set_up"
EXTENSIONS_ID = "extensions"

Cell = dict[str, Any]

_MAIN = '\nif __name__ == "__main__":\n'
_YOUR_CODE = (
    "## Your code\n\nRun the next cell first. Then replace each `raise NotImplementedError()` with"
    " your own code. You may add cells. The tests run **every** code cell of this notebook from the"
    " top, in a new Python process, and skip any statement that fails. Put slow experiments and"
    ' plots under `if __name__ == "__main__":`. The tests do not run that block.'
)
_CHECK = (
    "## Check your work\n\nRun the cell that you have changed, and then a test. A failure says what"
    " went wrong, with a hint if the mistake is a known one. Your mark comes from these same tests,"
    " with other random numbers in the stated ranges. Save the notebook, and hand it in as"
    " `{id}.ipynb`.\n\nYou do not need the terminal commands that the course mentions. To use"
    " `mjc check` on this notebook, add `--impl` and the notebook's path."
)
_TEST = """# {title} ({points:g} point{plural})
### BEGIN HIDDEN TESTS
unit_tests.use_private_seed()
### END HIDDEN TESTS
unit_tests.run("{name}")"""

_PRIVATE_TEST = """# A test that runs only when your work is marked ({points:g} point{plural})
### BEGIN HIDDEN TESTS
unit_tests.use_private_seed()
unit_tests.run("{name}")
### END HIDDEN TESTS"""


def notebook_text(unit: Unit, brief: Sequence[str]) -> str:
    """The notebook's JSON. `brief` is its opening Markdown, one section per cell."""
    rules = ", ".join(f"`{name}`" for name in unit.off_limits)
    set_up = (
        "from mjcourse.grading.notebook import NotebookTests\n\n"
        f'unit_tests = NotebookTests("{unit.relative_path}")'
    )
    cells = [
        _markdown("title", f"# {unit.label}: {unit.title}\n\n*{unit.question}*"),
        *(_markdown(f"brief_{number}", text) for number, text in enumerate(brief, 1)),
        _markdown(
            "your_code", _YOUR_CODE + f"\n\nOff limits outside that block: {rules}." * bool(rules)
        ),
        _code(SET_UP_ID, set_up, locked=True),
        *(
            _code(f"code_{number}", code, solution=BEGIN in code)
            for number, code in enumerate(_solution_parts(unit), 1)
        ),
        _markdown("check", _CHECK.format(id=unit.id)),
        *_test_cells(unit),
    ]
    for number, cell in enumerate(cells, 1):
        cell["id"] = f"cell-{number}"
    metadata = {
        "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
        "language_info": {"name": "python", "pygments_lexer": "ipython3"},
        "mjcourse": {"format": FORMAT, "tests": unit.relative_path},
    }
    notebook = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"


def _solution_parts(unit: Unit) -> list[str]:
    """`solution.py`, split before each released function or class, and before the main block.

    A top-level solution region is removed on release, so no split may fall in one or isolate it.
    """
    derive_starter(unit)  # Raises if the solution markers are unbalanced.
    text = re.sub(r"`mjc run \S+` runs", "Shift+Enter runs", read_source(unit.solution))
    if "__file__" in text.partition(_MAIN)[2]:
        starter = f"{unit.relative_path}/{unit.starter.name}"
        text = text.replace(
            _MAIN, f'{_MAIN}    __file__ = "{starter}"  # Its folder has the data.\n'
        )
    lines = text.rstrip().split("\n")
    depth = list(
        itertools.accumulate((line == BEGIN) - (line == END) for line in map(str.rstrip, lines))
    )
    cuts = {0, len(lines)}
    for previous, node in itertools.pairwise(ast.parse(text).body):
        if isinstance(node, ast.FunctionDef | ast.ClassDef | ast.If) and not depth[node.lineno - 1]:
            gap = range(previous.end_lineno or previous.lineno, node.lineno)
            # A comment after the last blank line belongs to the function below it.
            cuts.update(
                [index for index in gap if not lines[index].strip() and not depth[index]][-1:]
            )
    return ["\n".join(lines[start:end]).strip() for start, end in itertools.pairwise(sorted(cuts))]


def _test_cells(unit: Unit) -> Iterator[Cell]:
    has_extensions = False
    for number, (path, name, function) in enumerate(_test_functions(unit), 1):
        marks = {mark.name: mark.args for mark in getattr(function, "pytestmark", [])}
        if "extension" in marks:
            has_extensions = True
            continue
        points = marks.get("points", [1])[0]
        title = (inspect.getdoc(function) or name).partition("\n")[0].rstrip(".")
        is_private = unit.is_private(path) or {name, path.name} & set(private_names(unit))
        form, cell = (_PRIVATE_TEST, f"private_{number}") if is_private else (_TEST, name)
        code = form.format(title=title, points=points, plural="s" * (points != 1), name=name)
        yield _code(cell, code, locked=True, grade=True, points=points)
    if has_extensions:
        code = "# The extensions, if you have tried them. They do not count in this mark.\n"
        yield _code(EXTENSIONS_ID, code + "unit_tests.run_extensions()", locked=True)


def _test_functions(unit: Unit) -> Iterator[tuple[Path, str, Callable[..., Any]]]:
    seen = set()
    for path in unit.tests:
        for name, value in vars(load_module(path)).items():
            is_class = name.startswith("Test") and inspect.isclass(value)
            if not (is_class or (name.startswith("test") and inspect.isfunction(value))):
                continue
            marks = [mark.name for mark in getattr(value, "pytestmark", [])]
            if is_class or name in seen or {"parametrize", "skip", "skipif"} & set(marks):
                raise InputError(
                    f"{path}: {name} cannot be one graded cell. Make it a plain function with a"
                    " unique name, and no `parametrize`, `skip` or `skipif` mark."
                )
            seen.add(name)
            yield path, name, value


def _markdown(name: str, text: str) -> Cell:
    return {"cell_type": "markdown", "metadata": _role(name, locked=True), "source": text}


def _code(name: str, code: str, **role: float) -> Cell:
    metadata = _role(name, **role) if any(role.values()) else {}
    if role.get("grade") or code.startswith("if __name__"):
        metadata["tags"] = ["raises-exception"]  # So that Run All goes on after a failure.
    return {
        "cell_type": "code",
        "metadata": metadata,
        "source": code,
        "execution_count": None,
        "outputs": [],
    }


def _role(name: str, **role: float) -> dict[str, Any]:
    plain = {"grade": False, "locked": False, "solution": False, "task": False}
    return {"nbgrader": {"schema_version": 3, "grade_id": name} | plain | role}
