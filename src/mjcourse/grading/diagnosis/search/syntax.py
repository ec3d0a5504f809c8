"""Define an edit of a syntax tree, and walk the places where one can be made."""

import ast
import contextlib
import copy
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Any, NamedTuple

TICK, TIMED, SEEN = "__tick__", "__timed__", "__seen__"
"""What the search adds to a student's code: two checks of the clock, and a mark of coverage."""
NUMPY = "__numpy__"

Option = tuple[float, str, ast.expr]
"""A cost, the kind of mistake, and what replaces the expression."""

_NOT_CODE = {"annotation", "returns", "decorator_list", "type_comment", "type_params", "args"}


class Slot(NamedTuple):
    """A field of a node, or an item of one of its lists."""

    owner: Any
    key: str | int

    @property
    def value(self) -> Any:
        return self.owner[self.key] if isinstance(self.key, int) else getattr(self.owner, self.key)

    def put(self, value: Any) -> None:
        if isinstance(self.key, int):
            self.owner[self.key] = value
        else:
            setattr(self.owner, self.key, value)


class Site(NamedTuple):
    """An expression in its statement."""

    slot: Slot
    parent: ast.AST
    field: str
    in_index: bool


@dataclass(frozen=True, eq=False)
class Edit:
    cost: float
    """How unlikely the mistake that it undoes is, in bits."""
    kind: str
    """What is wrong, in words that do not give the fix."""
    line: int
    changes: tuple[tuple[Slot, Any], ...]

    @contextlib.contextmanager
    def applied(self) -> Iterator[None]:
        before = [(slot, slot.value) for slot, _ in self.changes]
        for (slot, new), (_, old) in zip(self.changes, before, strict=True):
            if isinstance(new, ast.expr | ast.stmt):
                ast.fix_missing_locations(
                    new if hasattr(new, "lineno") else ast.copy_location(new, old)
                )
            slot.put(new)
        try:
            yield
        finally:
            for slot, old in reversed(before):
                slot.put(old)


def blocks(node: ast.AST) -> Iterator[list[ast.stmt]]:
    """Every list of statements in the node, at any depth."""
    for inner in ast.walk(node):
        for name in ("body", "orelse", "finalbody"):
            if isinstance(block := getattr(inner, name, None), list) and block:
                yield block


def sites(node: ast.AST, in_index: bool = False) -> Iterator[Site]:
    """A statement's own expressions, not those of the statements inside it, outermost first."""
    for field, value in ast.iter_fields(node):
        if field in _NOT_CODE and not isinstance(node, ast.Call):
            continue
        is_list = isinstance(value, list)
        for slot in [Slot(value, n) for n in range(len(value))] if is_list else [Slot(node, field)]:
            slot = _past_the_clock(slot)
            if isinstance(child := slot.value, ast.stmt | ast.JoinedStr) or not isinstance(
                child, ast.AST
            ):
                continue
            is_index = in_index or field == "slice"
            if isinstance(child, ast.expr):
                yield Site(slot, node, field, is_index)
            yield from sites(child, is_index)


def _past_the_clock(slot: Slot) -> Slot:
    match slot.value:
        case ast.Call(func=ast.Name(id=name), args=inner) if name == TIMED:
            return Slot(inner, 0)
        case ast.BoolOp(values=[ast.Call(func=ast.Name(id=name)), _] as inner) if name == TICK:
            return Slot(inner, 1)
    return slot


def changed(node: Any, **fields: Any) -> Any:
    new = copy.copy(node)
    vars(new).update(fields)
    return new


def swaps(items: list[Any]) -> Iterator[list[Any]]:
    for one, other in combinations(range(len(items)), 2) if len(items) <= 12 else ():
        new = list(items)
        new[one], new[other] = items[other], items[one]
        yield new


def numpy_call(name: str, *arguments: ast.expr) -> ast.Call:
    return ast.Call(
        ast.Attribute(ast.Name(NUMPY, ast.Load()), name, ast.Load()), list(arguments), []
    )


def call(name: str, *arguments: ast.expr) -> ast.Call:
    return ast.Call(ast.Name(name, ast.Load()), list(arguments), [])


def watch_the_clock(node: ast.AST) -> None:
    """An edit may make a loop endless, and a browser has no process to kill."""
    for loop in list(ast.walk(node)):
        if isinstance(loop, ast.While):
            loop.test = ast.copy_location(ast.BoolOp(ast.And(), [call(TICK), loop.test]), loop.test)
        elif isinstance(loop, ast.For | ast.comprehension):
            loop.iter = ast.copy_location(call(TIMED, loop.iter), loop.iter)
    ast.fix_missing_locations(node)


def is_code(statement: ast.stmt) -> bool:
    """Not a docstring, a declaration or an import, none of which can hold an arithmetic mistake."""
    is_text = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    skipped = ast.Global | ast.Nonlocal | ast.Import | ast.ImportFrom | ast.Pass | ast.Assert
    return not (is_text or isinstance(statement, skipped))
