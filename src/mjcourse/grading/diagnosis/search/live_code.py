"""Change a loaded student's functions in memory, for one trial at a time. No file is touched."""

import ast
import contextlib
import copy
import inspect
import math
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from types import CodeType, FunctionType
from typing import Any

import numpy as np

from mjcourse.grading.diagnosis.call_graph import CallGraph
from mjcourse.grading.diagnosis.search.syntax import (
    NUMPY,
    SEEN,
    TICK,
    TIMED,
    Edit,
    blocks,
    call,
    is_code,
    watch_the_clock,
)
from mjcourse.grading.rpc.source_map import Cell


class OutOfTime(BaseException):
    """Not an Exception, so that the student's own `except Exception` lets it through."""


@dataclass(frozen=True, eq=False)
class Piece:
    """What is compiled again after an edit: a function, a method, or a top-level assignment."""

    name: str
    """The top-level name."""
    cell: Cell
    holder: list[ast.stmt]
    """A list of its one statement."""
    function: FunctionType | None


@dataclass(frozen=True, eq=False)
class Place:
    """A statement that may hold the mistake."""

    piece: Piece
    block: list[ast.stmt]
    index: int


class LiveCode:
    def __init__(self, namespace: dict[str, Any], graph: CallGraph) -> None:
        self.namespace, self.graph = namespace, graph
        self.deadline = math.inf
        """On the monotonic clock. A loop that runs past it raises OutOfTime."""
        self.seen: set[int] = set()
        """The indices of the `places` that have run, while `measuring_coverage`."""
        namespace.update({TICK: self._tick, TIMED: self._timed, SEEN: self.seen.add, NUMPY: np})
        self.pieces = list(self._find_pieces())
        self.places: list[Place] = []
        self._marked: dict[Piece, CodeType] = {}
        for piece in self.pieces:
            if piece.function is None:
                self.places.append(Place(piece, piece.holder, 0))
            else:
                self._instrument(piece, piece.function)
        self._caches = [one for one in namespace.values() if hasattr(type(one), "cache_clear")]

    @contextlib.contextmanager
    def measuring_coverage(self) -> Iterator[None]:
        with contextlib.ExitStack() as stack:
            for piece, code in self._marked.items():
                stack.enter_context(self._running(piece, code))
            yield

    @contextlib.contextmanager
    def edited(self, piece: Piece, edit: Edit) -> Iterator[None]:
        """It may raise anything, since an edit need not compile or run."""
        with edit.applied():
            code = _compiled(piece, piece.holder)
        with self._running(piece, code) if piece.function else self._assigned(piece, code):
            yield

    @contextlib.contextmanager
    def _running(self, piece: Piece, code: CodeType) -> Iterator[None]:
        assert piece.function
        before, piece.function.__code__ = piece.function.__code__, code
        try:
            yield
        finally:
            piece.function.__code__ = before
            for cached in self._caches:
                cached.cache_clear()

    @contextlib.contextmanager
    def _assigned(self, piece: Piece, code: CodeType) -> Iterator[None]:
        """The constants that are computed from this one are computed again."""
        before, later = dict(self.namespace), self.pieces[self.pieces.index(piece) + 1 :]
        try:
            exec(code, self.namespace)
            for other in later:
                if other.function is None and piece.name in self.graph.used_by(other.name):
                    exec(_compiled(other, other.holder), self.namespace)
            yield
        finally:
            self.namespace.update(before)

    def _find_pieces(self) -> Iterator[Piece]:
        taken = set()
        for name, (cell, node) in self.graph.definitions.items():
            value = self.namespace.get(name)
            if isinstance(node, ast.FunctionDef | ast.ClassDef):
                members = [(node, value)]
                if isinstance(node, ast.ClassDef):
                    members = [
                        (one, inspect.getattr_static(value, one.name, None))
                        for one in node.body
                        if isinstance(one, ast.FunctionDef)
                    ]
                for member, found in members:
                    inner: Any = getattr(found, "fget", None) or getattr(found, "__func__", found)
                    function = inspect.unwrap(inner)
                    if (
                        isinstance(function, FunctionType)
                        and function.__code__.co_filename == cell.filename
                        and function.__name__ == member.name
                    ):
                        yield Piece(name, cell, [member], function)
            elif name in self.namespace and node not in taken:
                taken.add(node)
                yield Piece(name, cell, [node], None)

    def _instrument(self, piece: Piece, function: FunctionType) -> None:
        watch_the_clock(piece.holder[0])
        marked = copy.deepcopy(piece.holder[0])
        for block, twin in zip(list(blocks(piece.holder[0])), list(blocks(marked)), strict=True):
            marks: list[ast.stmt] = []
            for index, statement in enumerate(twin):
                if is_code(statement):
                    mark = ast.Expr(call(SEEN, ast.Constant(len(self.places))))
                    marks.append(ast.fix_missing_locations(ast.copy_location(mark, statement)))
                    self.places.append(Place(piece, block, index))
                marks.append(statement)
            twin[:] = marks
        function.__code__, self._marked[piece] = (
            _compiled(piece, piece.holder),
            _compiled(piece, [marked]),
        )

    def _tick(self) -> bool:
        if time.monotonic() > self.deadline:
            raise OutOfTime("It did not end within the time limit.")
        return True

    def _timed(self, items: Iterable[Any]) -> Iterator[Any]:
        for item in items:
            if time.monotonic() > self.deadline:
                self._tick()
            yield item


def _compiled(piece: Piece, body: list[ast.stmt]) -> CodeType:
    """For a function, the code that runs when it is called."""
    if piece.function is None:
        return compile(ast.Module(body, []), piece.cell.filename, "exec")
    is_method = piece.function.__name__ != piece.name
    if is_method:  # In its class, `super()` and private names compile as they did.
        owner = ast.parse(f"class {piece.name}: pass").body[0]
        owner.body, body = body, [owner]  # type: ignore[attr-defined]
    code = compile(ast.Module(body, []), piece.cell.filename, "exec")
    for name in [piece.name] * is_method + [piece.function.__name__]:
        code = next(one for one in code.co_consts if getattr(one, "co_name", "") == name)
    return code
