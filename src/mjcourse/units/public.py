"""Select the files of a unit that students get, without private files or private tests."""

import ast
import json
import re
from fnmatch import fnmatchcase
from pathlib import Path

from mjcourse.errors import InputError, did_you_mean
from mjcourse.io.text import read_source
from mjcourse.units.private_helpers import private_helpers
from mjcourse.units.unit import Unit

_MARK = "mark.private"


def public_files(unit: Unit) -> dict[str, bytes]:
    """The tests, hints and data, by name. Any other file is omitted: it may be a solution."""
    _require_patterns_match(unit)
    files = {path.name: path.read_bytes() for path in unit.data_files if not unit.is_private(path)}
    tests = {
        path.name: public
        for path in unit.tests
        if not unit.is_private(path) and (public := _without_private_tests(unit, path))
    }
    if unit.tests and not tests:
        raise InputError(f"Every test of {unit.folder} is private. Make at least one test public.")
    if unit.hints.name in files and private_names(unit):
        files[unit.hints.name] = _public_hints(unit, b"".join(tests.values()).decode())
    return files | tests


def private_names(unit: Unit) -> list[str]:
    """The private files and tests, by name."""
    files = [path.name for path in (*unit.tests, *unit.data_files) if unit.is_private(path)]
    public = [path for path in unit.tests if not unit.is_private(path)]
    return files + [name for path in public for name in _private_lines(path)]


def _require_patterns_match(unit: Unit) -> None:
    """Raise if a `private:` pattern matches no file: a typo would release a private file."""
    names = [path.name for path in unit.folder.iterdir()]
    for pattern in unit.private if unit.solution.is_file() else ():
        if not any(fnmatchcase(name.lower(), pattern.lower()) for name in names):
            raise InputError(
                f"{unit.readme}: `private:` names {pattern}, and the unit has no such"
                f" file.{did_you_mean(pattern, names)} Correct it, or remove it."
            )


def _without_private_tests(unit: Unit, path: Path) -> bytes:
    private = _private_lines(path)
    if not private:
        return path.read_bytes()
    dropped = {index for lines in private.values() for index in lines}
    dropped |= _helper_lines(unit, path, dropped)
    kept = [
        line for index, line in enumerate(read_source(path).split("\n")) if index not in dropped
    ]
    return ("\n".join(kept).strip() + "\n").lstrip().encode()


def _helper_lines(unit: Unit, path: Path, private_lines: set[int]) -> set[int]:
    """The lines of what only the private tests use, which may hold their expected values."""
    body = ast.parse(read_source(path)).body
    ends = [node.end_lineno or node.lineno for node in body]
    private = {index for index, end in enumerate(ends) if end - 1 in private_lines}
    view = read_source(unit.view) if unit.view.is_file() else ""
    helpers = private_helpers(body, private, set(re.findall(r"\btests\.(\w+)", view)))
    spans = [
        range(min(start, node.lineno - 1), end)  # Two statements may share a line.
        for start, node, end in zip([0, *ends], body, ends, strict=False)
    ]
    public = {line for index, span in enumerate(spans) if index not in helpers for line in span}
    return {line for index in helpers for line in spans[index]} - public


def _private_lines(path: Path) -> dict[str, range]:
    """The line range of each private test, including the comments above it."""
    text = read_source(path)
    if _MARK not in text:
        return {}
    try:
        body = ast.parse(text).body
    except SyntaxError as error:
        raise InputError(f"{path}:{error.lineno}: {error.msg}. Correct it.") from None
    private, start = {}, 0
    for node in body:
        code, end = ast.unparse(node), node.end_lineno or node.lineno
        decorators = getattr(node, "decorator_list", [])
        if any(_MARK in ast.unparse(decorator) for decorator in decorators):
            private[getattr(node, "name", "")] = range(start, end)
        elif _MARK in code and code.startswith("pytestmark"):
            return {path.name: range(text.count("\n") + 1)}
        elif _MARK in code and not isinstance(node, ast.Expr):
            raise InputError(
                f"{path}:{node.lineno}: put `@pytest.mark.private` directly above a test function"
                " at the top level, so that it can be left out of releases."
            )
        start = end
    return private


def _public_hints(unit: Unit, public_tests: str) -> bytes:
    """`hints.json` without the names of private tests or the results of private probes."""
    hints = json.loads(read_source(unit.hints))

    def is_public(name: str) -> bool:
        return f"def {name.partition('[')[0]}(" in public_tests

    for signature in hints["symptoms"]:
        signature["fails"] = list(filter(is_public, signature["fails"]))
        signature["readings"] = {k: v for k, v in signature["readings"].items() if is_public(k)}
    hints["symptoms"] = [one for one in hints["symptoms"] if one["fails"] and one["readings"]]
    return json.dumps(hints).encode()
