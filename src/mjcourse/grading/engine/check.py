"""Run one unit's tests from Python, without printing, and return the results."""

import contextlib
import os
import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import pytest

from mjcourse.errors import InputError
from mjcourse.grading.diagnosis.hints import read_hints
from mjcourse.grading.engine.results import Run, last_run
from mjcourse.grading.engine.session import UnitSession, record_run
from mjcourse.grading.engine.settings import Settings
from mjcourse.io.paths import fingerprint
from mjcourse.units import Unit

_POLL_INTERVAL_S = 0.25


def check(unit: Unit, settings: Settings, *plugins: object) -> Run:
    """Run every test of the unit, with pytest, on the code that the settings choose.

    A reassigned variable or a function redefined in a later cell may be an experiment or a fix.
    So failing code is also tested without those changes, and the best run counts.
    """
    if not unit.tests:
        raise InputError(f"{unit.folder} has no tests. Restore its test_*.py.")
    settings.require_source(unit)
    if settings.hints:
        read_hints(unit)  # Raise on a damaged file here: pytest would hide the error.

    run = _run_tests(unit, settings, plugins)
    for plan in run.load.other_plans() if settings.load_plan is None else []:
        if run.failures:
            other = _run_tests(unit, replace(settings, load_plan=plan), plugins)
            if other.points > run.points:
                run = replace(other, load=replace(run.load, plan=plan))
    record_run(unit, run, settings)
    return run


def _run_tests(unit: Unit, settings: Settings, plugins: Sequence[object]) -> Run:
    session, run_errors = UnitSession(settings), _RunErrorCollector()
    arguments = [
        "-c",
        Path(__file__).with_name("pytest.ini"),
        f"--rootdir={unit.folder}",
        f"--confcutdir={unit.folder}",  # Otherwise pytest lists each folder above it.
        *unit.tests,
    ]
    with _isolated_pytest(unit):
        status = pytest.main(list(map(str, arguments)), plugins=[session, run_errors, *plugins])
    if run_errors.interrupted:
        raise KeyboardInterrupt
    if run_errors.reports or unit not in session.runs:
        cause = run_errors.reports[0] if run_errors.reports else f"pytest ended with {status!r}."
        raise InputError(f"The tests in {unit.folder} could not run. Restore them.\n{cause}")

    return replace(session.runs[unit], complete=True)


def check_seeds(unit: Unit, settings: Settings, count: int) -> list[Run]:
    """Check with the settings' seed and then others, until one fails or `count` have passed."""
    others = (str(number) for number in range(count) if str(number) != settings.seed)
    runs = []
    for seed in [settings.seed, *others][:count]:
        runs.append(check(unit, replace(settings, seed=seed)))
        if runs[-1].failures:
            break
    return runs


def recorded_run(unit: Unit, settings: Settings) -> Run | None:
    """The last run, if it had these settings and its files are unchanged."""
    run = last_run(unit)
    asked = (str(settings.source(unit).path), settings.seed, settings.extensions)
    is_same = run and run.complete and (run.tested, run.seed, run.extensions) == asked
    return run if run and is_same and run.is_current(unit) else None


def watch_file(path: Path) -> Iterator[None]:
    """Yield at once, and then whenever the file has been saved with new contents."""
    seen = ""
    while True:
        # Some editors save by deleting the file and writing another.
        with contextlib.suppress(OSError):
            if path.is_file() and (now := fingerprint(path)) != seen:
                seen = now
                yield
        time.sleep(_POLL_INTERVAL_S)


def modified_ns(path: Path) -> int:
    return path.stat().st_mtime_ns if path.is_file() else 0


class _RunErrorCollector:
    """A pytest plugin that records errors of the test run itself, not of the code under test."""

    def __init__(self) -> None:
        self.reports: list[str] = []
        self.interrupted = False

    def pytest_exception_interact(self, call: pytest.CallInfo[object]) -> None:
        if call.when != "call" and call.excinfo:
            self.reports.append(str(call.excinfo.value)[-600:])

    def pytest_keyboard_interrupt(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        self.interrupted = excinfo.type is KeyboardInterrupt


@contextlib.contextmanager
def _isolated_pytest(unit: Unit) -> Iterator[None]:
    """Keep the user's pytest options out of the run, and its test modules out of the next one."""
    hidden = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith("PYTEST_")}
    try:
        yield
    finally:
        os.environ.update(hidden)
        for path in unit.tests:
            sys.modules.pop(path.stem, None)
