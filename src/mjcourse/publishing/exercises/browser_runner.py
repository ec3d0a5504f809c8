"""The web worker's Python entry point: test or run the reader's code, and report in JSON."""

import contextlib
import json
import math
import os
import signal
import sys
import time
import traceback
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from types import FrameType
from typing import Any

import numpy as np
import pytest

from mjcourse.errors import InputError
from mjcourse.grading.authoring import intercepting_oracles
from mjcourse.grading.engine.check import check
from mjcourse.grading.engine.results import Outcome, Run
from mjcourse.grading.engine.run_student_file import run_as_script
from mjcourse.grading.engine.settings import Settings
from mjcourse.grading.formatting import Paragraph, failure_paragraphs
from mjcourse.grading.rpc.loader import StatementTimeout, is_loading
from mjcourse.grading.rpc.source import Source
from mjcourse.grading.rpc.source_map import SourceMap
from mjcourse.io.output import write_file
from mjcourse.publishing.exercises.browser_limits import browser_limit, import_advice
from mjcourse.publishing.exercises.oracle_recording import OracleRecording
from mjcourse.units import Unit

ANSWERS_FILE = "answers.json"

_MOST_ROWS_DRAWN = 500
_MOST_SKIPS = 6


class Exercise:
    """One unit, in a course folder that contains no other.

    `on_step` is called before each step that runs the reader's code, and restarts the timeout.
    """

    def __init__(self, folder: str, on_step: Callable[[str], object] = str) -> None:
        self._on_step = on_step
        self._unit = Unit.load(Path(folder))
        self._answers = OracleRecording(json.loads((self._unit.root / ANSWERS_FILE).read_bytes()))
        self._stopped_at: str | None = None
        self._skips = 0
        os.chdir(self._unit.root)  # So that messages show the same path as in a local run.

    def answer(self, action: str, code: str, extensions: bool) -> str:
        """The result of a `check`, a `hint` or a `run`. The worker sends SIGINT on timeout."""
        write_file(self._unit.starter, code)
        self._stopped_at, self._skips = None, 0
        signal.signal(signal.SIGINT, self._interrupt)
        try:
            with _undoing_changes_to_numpy():
                result = self._run() if action == "run" else self._check(action, code, extensions)
        except KeyboardInterrupt:
            result = {"stopped_at": ""}
        except InputError as error:
            result = {"error": str(error)}
        if self._stopped_at is not None:  # Even if the code caught the interrupt, and went on.
            result = {"stopped_at": self._stopped_at}
        return json.dumps(result, default=vars)

    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        tests = item.session.items
        self._on_step(f"Checking: test {tests.index(item) + 1} of {len(tests)}…")

    def _check(self, action: str, code: str, extensions: bool) -> dict[str, Any]:
        settings = Settings(impl="starter", text=code, extensions=extensions, mode="in_process")
        with intercepting_oracles(self._answers.replay):
            report = _report(run := check(self._unit, settings, self))
            if action == "hint":
                has_failed = any(test["verdict"] == "failed" for test in report["tests"])
                planned = replace(settings, load_plan=run.load.plan)
                report["stages"] = self._stages(planned) if has_failed else []
        return report

    def _stages(self, settings: Settings) -> list[dict[str, Any]]:
        from mjcourse.grading.diagnosis.findings import STAGES
        from mjcourse.grading.diagnosis.search.searcher import search

        told_at = -math.inf

        def on_step() -> None:
            nonlocal told_at
            if time.monotonic() > told_at + 1:
                told_at = time.monotonic()
                self._on_step("Searching your code…")

        on_step()
        *_, findings = search(self._unit, settings, on_step=on_step)
        return [
            {"name": name, "paragraphs": findings.paragraphs(stage)}
            for stage, name in enumerate(STAGES[: findings.last_stage], start=1)
        ]

    def _run(self) -> dict[str, Any]:
        self._on_step("Running…")
        try:
            error = run_as_script(self._unit.starter)
        except SystemExit as ending:
            error = ending.code if isinstance(ending.code, str) else ""
        finally:
            sys.stdout.flush()  # The last line may lack a newline.
        advice = browser_limit(error) or import_advice(error)
        return {"error": f"{error}\n{advice}" if advice else error}

    def _interrupt(self, number: int, frame: FrameType | None) -> None:
        if is_loading(frame) and self._skips < _MOST_SKIPS:
            self._skips += 1
            self._on_step("Checking: a slow statement was skipped…")
            raise StatementTimeout("It did not end within the time limit.")
        listing = SourceMap(Source(self._unit.starter).cells())
        self._stopped_at = "\n".join(listing.trail(list(traceback.walk_stack(frame))[::-1]))
        raise KeyboardInterrupt


def _report(run: Run) -> dict[str, Any]:
    tests = [_test_report(one, run.outcomes[:index]) for index, one in enumerate(run.outcomes)]
    return {"tests": tests, "notes": run.notes}


def _test_report(outcome: Outcome, earlier: list[Outcome]) -> dict[str, Any]:
    """A test that needs something the browser lacks is reported as neither passed nor failed."""
    report = {key: getattr(outcome, key) for key in ("name", "title", "points", "extension")}
    if outcome.passed:
        return report | {"verdict": "passed"}
    paragraphs = failure_paragraphs(outcome, earlier)
    is_new = all(other.message != outcome.message for other in earlier)
    if lacking := browser_limit(outcome.message):
        own_lines = paragraphs if outcome.fault != "grader" else []
        paragraphs = [*own_lines, Paragraph("message", lacking)]
    elif is_new and (advice := import_advice(outcome.message)):
        paragraphs.insert(1, Paragraph("message", advice))
    return report | {
        "verdict": "at home" if lacking or outcome.fault == "grader" else "failed",
        "paragraphs": [{"kind": one.kind, "text": one.text} for one in paragraphs],
        "curves": outcome.curves.thinned(_MOST_ROWS_DRAWN) if outcome.curves and is_new else None,
    }


@contextlib.contextmanager
def _undoing_changes_to_numpy() -> Iterator[None]:
    """Restore math and NumPy afterwards. Runs share one process, so `np.pi = 3` would persist."""
    before = {module: dict(vars(module)) for module in (math, np, np.linalg)}
    try:
        with np.errstate(), np.printoptions():
            yield
    finally:
        for module, names in before.items():
            vars(module).update(names)
