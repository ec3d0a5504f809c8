"""Find a student's top-level definitions, and which of them use which, without running any."""

import ast
import dis
import warnings
from collections.abc import Iterable, Iterator, Mapping
from types import CodeType
from typing import Any, NamedTuple

import numpy as np

from mjcourse.grading.rpc.source import UNPARSABLE
from mjcourse.grading.rpc.source_map import Cell
from mjcourse.grading.rpc.statements import split_statements

_MOST_NUMBERS, _LONGEST_LIST = 40, 12


class Definition(NamedTuple):
    cell: Cell
    node: ast.stmt


class CallGraph:
    """A definition uses each top-level name that appears in it, directly or through others."""

    def __init__(self, cells: Iterable[Cell]) -> None:
        self.definitions: dict[str, Definition] = {}
        for cell in cells:
            for statement in split_statements(cell):
                if isinstance(
                    node := statement.syntax,
                    ast.FunctionDef | ast.ClassDef | ast.Assign | ast.AnnAssign,
                ):
                    self.definitions |= dict.fromkeys(statement.names, Definition(cell, node))
        self._direct = {
            name: names_read(one.node) & self.definitions.keys()
            for name, one in self.definitions.items()
        }

    def used_by(self, name: str) -> set[str]:
        return reachable(self._direct, [name]) - {name}

    def parameters(self, name: str) -> list[str]:
        node = getattr(self.definitions.get(name), "node", None)
        if not isinstance(node, ast.FunctionDef):
            return []
        return [one.arg for one in (*node.args.posonlyargs, *node.args.args)]

    def numbers_in_call(self, name: str, args: Any, kwargs: Mapping[str, Any]) -> dict[str, float]:
        """A call's floats by name, as in `h` or `car['mass']`; the plain arguments first."""
        named = dict(zip(self.parameters(name), args, strict=False)) | dict(kwargs)
        found = [pair for key, value in named.items() for pair in _floats(key[:40], value)]
        return dict(sorted(found, key=lambda pair: "[" in pair[0])[:_MOST_NUMBERS])


def reachable(graph: Mapping[str, set[str]], starts: Iterable[str]) -> set[str]:
    """The names that these use, directly or through others."""
    found: set[str] = set()
    unvisited = list(starts)
    while unvisited:
        new = graph.get(unvisited.pop(), set()) - found
        found |= new
        unvisited += new
    return found


def names_read(node: ast.stmt) -> set[str]:
    """The global names that a statement reads. A local variable of the same name is not one."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return set(_loads(compile(ast.Module([node], []), "", "exec", dont_inherit=True)))
    except UNPARSABLE:
        return set()


def _loads(code: CodeType) -> Iterator[str]:
    steps = dis.get_instructions(code)
    yield from (step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"))
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _loads(constant)


def _floats(label: str, value: Any) -> Iterator[tuple[str, float]]:
    if isinstance(value, float | np.floating):
        yield label, float(value)
    elif isinstance(value, dict):
        for key, part in value.items():
            yield from _floats(f"{label}[{key!r}]", part)
    elif (isinstance(value, list | tuple) or getattr(value, "ndim", 0) == 1) and len(
        value
    ) <= _LONGEST_LIST:
        for index, part in enumerate(value):
            yield from _floats(f"{label}[{index}]", part)
