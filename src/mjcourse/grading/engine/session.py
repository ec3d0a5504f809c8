"""Run units' tests inside pytest: provide the `impl` and `rng` fixtures, and explain failures."""

import contextlib
import hashlib
import inspect
from collections.abc import Callable, Generator
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pytest

from mjcourse.errors import InputError
from mjcourse.grading.diagnosis.call_graph import CallGraph
from mjcourse.grading.diagnosis.first_cause import with_first_causes
from mjcourse.grading.diagnosis.hints import KnownMistakes, ProbeResults, read_hints
from mjcourse.grading.diagnosis.patterns import read_numbers
from mjcourse.grading.engine.import_file import is_extension, title_of
from mjcourse.grading.engine.results import (
    NOT_WRITTEN,
    Hint,
    Outcome,
    Run,
    run_fingerprint,
    save_run,
)
from mjcourse.grading.engine.settings import Settings
from mjcourse.grading.failures import Fault, FaultKind, MalformedResult, Mismatch, is_unwritten
from mjcourse.grading.formatting import failure_text
from mjcourse.grading.rpc.call_log import Call, CallLog
from mjcourse.grading.rpc.client import RpcClient
from mjcourse.grading.rpc.transport import WorkerStartError
from mjcourse.grading.sandbox.decorator import sandboxing_functions
from mjcourse.io.paths import display_path
from mjcourse.units import Unit
from mjcourse.units.course import unit_containing
from mjcourse.units.shell_commands import mjc_command


def seeded_rng(seed: str, test_name: str) -> np.random.Generator:
    """A generator for one test, independent of which other tests run and of their order."""
    return np.random.default_rng(list(hashlib.sha256(f"{seed}/{test_name}".encode()).digest()))


class UnitRunner:
    """Holds the connection to one unit's code under test, and records each test's outcome."""

    def __init__(self, unit: Unit, settings: Settings) -> None:
        self.unit = unit
        source = self._source = settings.source(unit)
        self._known = read_hints(unit) if settings.hints else KnownMistakes()
        self.connection = RpcClient(
            unit, source, settings.mode, settings.time_limit_s, settings.sandbox, settings.load_plan
        )
        self._open = contextlib.ExitStack()
        self._open.enter_context(self.connection)
        if settings.sandbox:
            self._open.enter_context(
                sandboxing_functions(settings.sandbox, unit, settings.time_limit_s)
            )
        self.run = Run(
            unit=unit.id,
            tested=str(source.path),
            is_reference=source.path == unit.solution and source.text is None,
            seed=settings.seed,
            extensions=settings.extensions,
            fingerprint=run_fingerprint(unit, source.path),
        )

    def record_outcome(self, item: pytest.Function, error: BaseException | None) -> Outcome:
        """Record a test's outcome. `error` is the exception that it raised, if any."""
        log, self.connection.log = self.connection.log, CallLog()
        marker = item.get_closest_marker("points")
        outcome = Outcome(
            name=item.name,
            title=title_of(item.name, item.function),
            points=marker.args[0] if marker else 1,
            extension=item.get_closest_marker("extension") is not None,
            passed=error is None,
            printed=log.printed.excerpt(),
            notes=log.notes,
            called=log.called,
            private=item.get_closest_marker("private") is not None
            or self.unit.is_private(item.path),
        )
        self.run.load = self.connection.first_load or self.run.load
        if error is not None:
            outcome = self._explained(outcome, error, log)
        self.run.outcomes.append(outcome)
        return outcome

    def close(self) -> None:
        with self._open:
            if self.run.failures:
                outcomes = [self._traced(one) for one in self.run.outcomes]
                self.run.outcomes = with_first_causes(outcomes, self._graph)

    def _traced(self, outcome: Outcome) -> Outcome:
        """A function may pass its own test and still be wrong, so ask the probes about it."""
        passing = {name for one in self.run.outcomes if one.passed for name in one.called}
        failing = {one.function for one in self.run.failures}
        used = self._graph.used_by(outcome.function)
        is_answered = not any(one.fault for one in self.run.outcomes)
        if not (is_answered and self._known.reference and used & passing) or used & failing:
            return outcome
        wrong = used & self._readings.wrong_functions(self._known, self.run.extensions)
        lowest = sorted(name for name in wrong if self._graph.used_by(name).isdisjoint(wrong))
        return replace(outcome, function=lowest[0]) if lowest else outcome

    def _explained(self, outcome: Outcome, error: BaseException, log: CallLog) -> Outcome:
        call, is_certain = log.failing_call(error)
        message, slip = _message(error, call), _slip(error)
        if isinstance(error, Mismatch) and error.comparison:
            arguments = (
                self._graph.numbers_in_call(call.name, call.args, call.kwargs) if call else {}
            )
            slip, reading = read_numbers(error.comparison, arguments)
            message = f"{message}\n{reading}".strip()
        return replace(
            outcome,
            message=message,
            call=call.formatted() if call else "",
            call_is_certain=is_certain,
            function=call.function if call else "",
            slip=slip,
            hint=None if isinstance(error, Fault) else self._hint(outcome),
            curves=error.curves if isinstance(error, Mismatch) else None,
            fault=_fault_kind(error, call),
        )

    def _hint(self, outcome: Outcome) -> Hint | None:
        if not any(outcome.name in signature.fails for signature in self._known.symptoms):
            return None
        return self._readings.best_hint(self._known, outcome.name)

    @cached_property
    def _readings(self) -> ProbeResults:
        return ProbeResults(self.unit, self.connection)

    @cached_property
    def _graph(self) -> CallGraph:
        try:
            return CallGraph(self._source.cells())
        except InputError:  # The failures already say why the file cannot be read.
            return CallGraph([])


class UnitSession:
    """The hooks and fixtures that plain pytest and `mjc check` share."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.runs: dict[Unit, Run] = {}
        self._units: dict[Path, Unit | None] = {}
        self._runner: UnitRunner | None = None

    @pytest.fixture
    def impl(self, request: pytest.FixtureRequest) -> Any:
        """The code under test. Its functions can be called, with plain data."""
        if self._runner is None:
            pytest.fail(f"{request.path} uses `impl`, but is not in a unit.", pytrace=False)
        self._runner.connection.log = CallLog()
        return self._runner.connection.impl

    @pytest.fixture
    def rng(self, request: pytest.FixtureRequest) -> np.random.Generator:
        """Random numbers, seeded by MJC_SEED and the test's name."""
        return seeded_rng(self.settings.seed, request.node.name)

    def pytest_configure(self, config: pytest.Config) -> None:
        config.addinivalue_line("markers", "points(n): what the test is worth; 1 if not given")
        config.addinivalue_line("markers", "extension: a bonus test, run only with --extensions")
        config.addinivalue_line("markers", "private: a test that is kept out of releases")

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makeitem(self, name: str, obj: object) -> list[pytest.Item] | None:
        # Not collected, rather than deselected, so that the count matches the project brief.
        return (
            []
            if name.startswith("test") and is_extension(obj) and not self.settings.extensions
            else None
        )

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        if self.settings.only:
            items[:] = [item for item in items if item.name in self.settings.only]
        try:
            for unit in filter(None, map(self._unit_of, items)):
                self.settings.require_source(unit)
        except InputError as error:
            raise pytest.UsageError(str(error)) from None

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        unit = self._unit_of(item)
        if self._runner and self._runner.unit != unit:
            self._close_runner()
        if unit and not self._runner:
            try:
                self._runner = UnitRunner(unit, self.settings)
            except InputError as error:
                pytest.exit(str(error), pytest.ExitCode.USAGE_ERROR)
            self._runner.run = self.runs.setdefault(unit, self._runner.run)

    @pytest.hookimpl(wrapper=True)
    def pytest_pyfunc_call(self, pyfuncitem: pytest.Function) -> Generator[None, object, object]:
        if self._runner is None:
            return (yield)
        try:
            result = yield
        except (Exception, pytest.fail.Exception) as error:
            outcome = self._runner.record_outcome(pyfuncitem, error)
            authors_bug = self._runner.run.is_reference and not isinstance(error, AssertionError)
            if authors_bug or self.settings.mode == "debugger":
                raise
        else:
            if printed := self._runner.record_outcome(pyfuncitem, None).printed:
                print(printed)  # pytest shows it under -s.
            return result
        pytest.fail(_pytest_report(outcome, self._runner.run), pytrace=False)

    def pytest_sessionfinish(self) -> None:
        self._close_runner()
        for unit, run in self.runs.items():
            record_run(unit, run, self.settings)

    def _close_runner(self) -> None:
        if self._runner:
            self._runner.close()
            self._runner = None

    def _unit_of(self, item: pytest.Item) -> Unit | None:
        folder = item.path.parent
        if folder not in self._units:
            self._units[folder] = unit_containing(folder)
        return self._units[folder]


def without_pytest(
    name: str, test: Callable[..., object], seed: str
) -> Callable[[Any], object] | None:
    """The test as a function of `impl`. None if it needs a fixture besides `impl` and `rng`."""
    fixtures = list(inspect.signature(test).parameters)

    def run(impl: Any) -> object:
        given = {"impl": impl, "rng": seeded_rng(seed, name)}
        return test(*(given[one] for one in fixtures))

    return run if {"impl", "rng"}.issuperset(fixtures) else None


def record_run(unit: Unit, run: Run, settings: Settings) -> None:
    """Save a run of the user's own file. A run of the reference must not overwrite it."""
    if not run.is_reference and settings.text is None:
        save_run(unit, run)


def _slip(error: BaseException) -> str:
    if is_unwritten(error):
        return NOT_WRITTEN
    if isinstance(error, Fault):
        return {"timeout": "too slow", "crashed": "a crash"}.get(error.kind, "no result")
    return "a shape, a type or NaN" if isinstance(error, MalformedResult) else ""


def _fault_kind(error: BaseException, call: Call | None) -> FaultKind:
    if isinstance(error, Fault):
        return error.kind
    # Exceptions in student code arrive as Fault, so these types mean that the grader failed.
    machine_failed = isinstance(error, WorkerStartError | ImportError | OSError | MemoryError)
    return "grader" if machine_failed or call is None else ""


def _message(error: BaseException, call: Call | None) -> str:
    returned_at = call.returned_at if call else ""
    if isinstance(error, Fault | Mismatch | pytest.fail.Exception):
        return str(error)
    if isinstance(error, MalformedResult):
        return f"{error}\nIt came from {returned_at}" if returned_at else str(error)
    if isinstance(error, AssertionError):
        # Keep the author's message, and drop pytest's assertion introspection.
        return str(error).partition("\nassert ")[0] or "The test's condition is false."
    cause = f"{type(error).__name__}: {str(error)[:300]}"
    if returned_at and not _fault_kind(error, call):
        return f"The test could not use your result ({cause}).\nIt came from {returned_at}"
    return f"The test itself failed ({cause}). This says nothing about your code."


def _pytest_report(outcome: Outcome, run: Run) -> str:
    lines = [failure_text(outcome)]
    if Path(run.tested).name not in lines[0]:
        lines.append(f"Tested: {display_path(Path(run.tested))}")
    if outcome.curves and not run.is_reference:
        lines.append(f"See the curves: {mjc_command('hint', run.unit)}")
    return "\n".join(lines)
