"""Run a unit's tests and probes on code in this process, without pytest, many times a second."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

import numpy as np
import pytest

from mjcourse.grading.diagnosis.hints import (
    ProbeResults,
    finite_numbers,
    read_hints,
)
from mjcourse.grading.diagnosis.search.live_code import LiveCode
from mjcourse.grading.engine.import_file import is_extension, title_of
from mjcourse.grading.engine.session import without_pytest
from mjcourse.grading.engine.settings import Settings
from mjcourse.grading.failures import Mismatch
from mjcourse.grading.rpc.call_log import Call, CallLog
from mjcourse.grading.rpc.client import RpcClient
from mjcourse.units import Unit

_SLOWDOWN, _SLACK_S = 4.0, 0.05


class TimedClient(RpcClient):
    """Limits each call's time, and can change its arguments."""

    code: LiveCode
    limits_s: tuple[float, ...] = ()
    """For a trial's first calls. The later ones have `limit_s`."""
    limit_s = latest = 0.0
    times_s: list[float]
    altered: Callable[[Any], Any] | None = None

    def call(self, handle: int | None, name: str, args: Any, kwargs: Any) -> Any:
        started, number = time.monotonic(), len(self.times_s)
        allowed_s = self.limits_s[number] if number < len(self.limits_s) else self.limit_s
        self.code.deadline = min(started + allowed_s, self.latest)
        if self.altered:
            args, kwargs = self.altered((args, kwargs))
        try:
            return super().call(handle, name, args, kwargs)
        finally:
            self.times_s.append(time.monotonic() - started)


class _Misread(Exception):
    """A probe's reading differs from the reference's. The argument is the size of the gap."""


@dataclass(frozen=True)
class Trial:
    """One run of a test or a probe."""

    error: BaseException | None
    times_s: list[float]
    log: CallLog
    seconds: float

    @property
    def passed(self) -> bool:
        return self.error is None

    @cached_property
    def call(self) -> Call | None:
        return self.log.failing_call(self.error)[0] if self.error else None

    @property
    def gap(self) -> float:
        """How wrong the numbers are where it failed. Infinite if there are none to compare."""
        if isinstance(self.error, Mismatch) and (seen := self.error.comparison):
            return float(np.abs(seen.got - seen.wanted).sum())
        if isinstance(self.error, _Misread):
            return self.error.args[0]
        return 0.0 if self.passed else math.inf

    @property
    def progress(self) -> tuple[int, float]:
        """The calls that it made, and the share of entries that are right where it failed."""
        if isinstance(self.error, Mismatch) and (seen := self.error.comparison):
            return len(self.times_s), float((abs(seen.got - seen.wanted) <= seen.allowed).mean())
        return len(self.times_s), 0.0


@dataclass(eq=False)
class Experiment:
    """A test, or a probe with the reference's reading, and how the student's own code did on it."""

    title: str
    is_test: bool
    run: Callable[[Any], object]
    first: Trial = field(init=False)
    covered: frozenset[int] = frozenset()


def list_checks(unit: Unit, settings: Settings, client: RpcClient) -> list[Experiment]:
    """The tests that take only `impl` and `rng`, and then the probes that right code must match."""
    found, known, checks = ProbeResults(unit, client), read_hints(unit), []

    def run_probe(name: str, impl: Any) -> None:
        reading = finite_numbers(found.probes[name].observe(impl))
        if known.differs_from_reference(name, reading):
            wanted = np.asarray(known.reference[name])
            is_alike = reading is not None and reading.shape == wanted.shape
            raise _Misread(float(np.abs(reading - wanted).sum()) if is_alike else math.inf)

    for name, test in found.tests.items():
        run = without_pytest(name, test, settings.seed)
        if run and (settings.extensions or not is_extension(test)):
            checks.append(Experiment(title_of(name, test), True, run))
    binding = [
        name for name in found.binding_probes(known, settings.extensions) if name in known.reference
    ]
    return checks + [Experiment(name, False, partial(run_probe, name)) for name in binding]


def attempt(client: TimedClient, check: Experiment) -> Trial:
    """Where the student's own code got through a call, an edited one may take a little longer."""
    first = getattr(check, "first", None)
    own_s = first.times_s if first else []
    if first and first.call and first.call.result is None:  # That call never finished.
        own_s = own_s[:-1]
    client.limits_s = tuple(_SLOWDOWN * seconds + _SLACK_S for seconds in own_s)
    client.log, client.times_s = CallLog(), []
    error: BaseException | None = None
    started = time.monotonic()
    try:
        check.run(client.impl)
    except (Exception, pytest.fail.Exception) as caught:
        error = caught
    return Trial(error, client.times_s, client.log, time.monotonic() - started)
