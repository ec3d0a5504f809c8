"""Run a student's file one top-level statement at a time, and skip those that fail."""

import __future__

import ast
import contextlib
import sys
import traceback
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib.machinery import FileFinder, SourceFileLoader
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

from mjcourse.grading.diagnosis.explain import explain
from mjcourse.grading.failures import FaultKind
from mjcourse.grading.rpc.import_guard import NotAllowedError
from mjcourse.grading.rpc.load_plan import LoadPlan
from mjcourse.grading.rpc.rebinding import Rebindings
from mjcourse.grading.rpc.source_map import Cell, SourceMap
from mjcourse.grading.rpc.statements import ANY_NAME, Statement, split_statements
from mjcourse.io.text import read_source

_MOST_NOTES = 5
_LONGEST_NOTE = 300
_LAZY_ANNOTATIONS = __future__.annotations.compiler_flag


class StatementTimeout(BaseException):
    """Interrupts a slow top-level statement where there is no subprocess to kill."""


@dataclass(frozen=True)
class FailureCause:
    """Why a statement or a call failed."""

    explanation: str
    kind: FaultKind = ""


class StatementLoader:
    """Runs cells, and records which names are undefined because a statement was skipped.

    `announce` is called before each statement runs. An exception of a type in `fatal` is not
    skipped, and ends the load.
    """

    def __init__(
        self,
        listing: SourceMap,
        plan: LoadPlan,
        announce: Callable[[str], object],
        fatal: tuple[type[BaseException], ...] = (),
    ) -> None:
        self._listing = listing
        self._plan = plan
        self._announce = announce
        self._fatal = fatal
        self._running = [""]
        self._missing: dict[str, FailureCause] = {}
        self._awaiting: dict[Statement, str] = {}
        self._notes: list[str] = []
        self._unnoted = 0
        self.rebound: list[str] = []
        self.redefined: list[str] = []

    def run(self, cells: list[Cell], namespace: dict[str, Any]) -> None:
        """Run the cells in order, in the namespace of one module."""
        flags, changes, skipped = 0, Rebindings(namespace), []
        for cell in cells:
            cell.register_lines()
            if cell.module:
                place = self._listing.place(cell.filename, 1)
                self._notes.append(f"{place}: the code under %%writefile was run as a cell.")
            for number, statement in enumerate(split_statements(cell)):
                place = self._listing.place(cell.filename, statement.line)
                is_change = changes.record_change_inside(statement.changed_container, place)
                if is_change and self._plan.first_values:
                    continue
                before = changes.values_at_risk(statement.names)
                flags |= self._run_or_skip(cell, number, statement, namespace, flags)
                changes.record(before, place, cell.filename)
                skipped += [(cell, number, statement)] if self._awaited(statement) else []
        for cell, number, statement in skipped:  # A notebook's cells may have run in any order.
            if (name := self._awaited(statement)) in namespace:
                place = self._listing.place(cell.filename, statement.line)
                self._notes.append(f"{place} was run again at the end, after {name[:50]} was set.")
                self._run_or_skip(cell, number, statement, namespace, flags)
        changes.undo(self._plan)
        self.rebound += changes.variables
        self.redefined += changes.functions

    def load_helpers_from(self, folder: Path, builtins: dict[str, Any]) -> None:
        """Let the code import the modules in this folder, which load by the same rules."""
        listing, run = self._listing, self.run

        class HelperLoader(SourceFileLoader):
            def exec_module(self, module: ModuleType) -> None:
                name = Path(self.path).relative_to(folder).as_posix()
                cell = Cell(self.path, f"{name}:", read_source(Path(self.path)))
                listing.cells[cell.filename] = cell
                vars(module)["__builtins__"] = builtins
                run([cell], vars(module))

        sys.path.append(str(folder))  # Last, so that a student's numpy.py cannot shadow NumPy.
        sys.path_importer_cache[str(folder)] = FileFinder(str(folder), (HelperLoader, [".py"]))

    def notes(self) -> list[str]:
        more = self._unnoted + len(self._notes[_MOST_NOTES:])
        count = [f"Other statements that were skipped: {more}."] if more else []
        return self._notes[:_MOST_NOTES] + count

    def why_missing(self, name: str) -> FailureCause | None:
        """The failure of the statement that would have set this name, if there was one."""
        return self._missing.get(name) or self._missing.get(ANY_NAME)

    def diagnose(self, error: BaseException) -> FailureCause:
        """Explain an error. If a skipped statement is its cause, explain that too."""
        explanation = explain(error, self._listing)
        if cause := self._cause_of(error):
            place = explanation.rpartition("\n")[0]
            needs = f"This needs {getattr(error, 'name', '')}, from a statement that was skipped:"
            return FailureCause(f"{place}\n{needs}\n{cause.explanation}"[-2000:], cause.kind)
        # A library that lacks an optional package raises an ImportError that names no module.
        is_uninstalled = isinstance(error, ModuleNotFoundError) or (
            type(error) is ImportError and not error.name
        )
        return FailureCause(explanation, "missing_module" if is_uninstalled else "")

    def _awaited(self, statement: Statement) -> str:
        """The undefined name that made a statement fail, if its own names are still unset."""
        is_needed = statement.names and statement.names <= self._missing.keys()
        return self._awaiting.get(statement, "") if is_needed else ""

    def _cause_of(self, error: BaseException) -> FailureCause | None:
        if isinstance(error, NameError) and error.name:
            return self.why_missing(error.name)
        if isinstance(error, AttributeError) and isinstance(error.obj, ModuleType):
            return self._missing.get(error.name or "")
        return None

    def _run_or_skip(
        self, cell: Cell, number: int, statement: Statement, namespace: dict[str, Any], flags: int
    ) -> int:
        """Run a statement, or record why it is skipped. Returns the `__future__` flags."""
        key = f"{Path(cell.filename).name}#{number}"
        try:
            if isinstance(statement.syntax, Exception):
                raise statement.syntax
            if key in self._plan.skips:
                raise NotAllowedError(self._plan.skips[key])
            with self._announced(key):
                flags = _execute(statement.syntax, cell.filename, namespace, flags)
        except self._fatal:
            raise
        except BaseException as error:
            self._skip(cell, statement, error)
        else:
            for name in statement.names - {ANY_NAME}:
                self._missing.pop(name, None)
        return flags

    @contextlib.contextmanager
    def _announced(self, key: str) -> Iterator[None]:
        importer = self._running[-1]
        self._running.append(key)
        self._announce(key)
        try:
            yield
        finally:
            self._running.pop()
        if importer:  # Control returns to the statement that imported the helper.
            self._announce(importer)

    def _skip(self, cell: Cell, statement: Statement, error: BaseException) -> None:
        if isinstance(error, NameError) and error.name:
            self._awaiting[statement] = error.name
        if cause := self._cause_of(error):
            self._unnoted += 1  # Caused by an earlier skip, so it needs no note of its own.
            self._missing |= dict.fromkeys(statement.names, cause)
            return
        problem = self.diagnose(error)
        explanation = problem.explanation
        if not explanation.startswith(tuple(one.prefix for one in self._listing.cells.values())):
            explanation = f"{self._listing.quote(cell.filename, statement.line)}\n{explanation}"
        self._missing |= dict.fromkeys(
            statement.names, FailureCause(explanation, problem.kind or "broken")
        )
        line = getattr(error, "lineno", None) if isinstance(statement.syntax, Exception) else None
        place = self._listing.place(cell.filename, line or statement.line)
        self._notes.append(f"{place} was skipped. {_error_summary(error)}"[:_LONGEST_NOTE])


def is_loading(frame: FrameType | None) -> bool:
    """Whether this frame runs inside a top-level statement."""
    return any(outer.f_code is _execute.__code__ for outer, _ in traceback.walk_stack(frame))


def _execute(node: ast.stmt, filename: str, namespace: dict[str, Any], flags: int) -> int:
    module = ast.Module([node], [])
    code = compile(module, filename, "exec", flags, dont_inherit=True)
    try:
        exec(code, namespace)
    except NameError:
        if not isinstance(node, ast.FunctionDef | ast.ClassDef | ast.AnnAssign):
            raise
        # An annotation may name a module whose import was skipped. And from Python 3.14, which
        # the student may have, it may name what is defined later.
        exec(compile(module, filename, "exec", _LAZY_ANNOTATIONS, dont_inherit=True), namespace)
    return code.co_flags & _LAZY_ANNOTATIONS


def _error_summary(error: BaseException) -> str:
    if isinstance(error, SystemExit):
        return "It calls exit()."
    if isinstance(error, NotImplementedError):
        return "It calls a function that is not written yet."
    if isinstance(error, NotAllowedError | StatementTimeout):
        return str(error).partition("\n")[0]
    message = error.msg if isinstance(error, SyntaxError) else str(error).partition("\n")[0]
    return f"{type(error).__name__}: {message}".rstrip(": ")
