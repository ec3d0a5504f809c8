"""Recognise a mistake by its behaviour, however the code is written.

`hints.json` holds the reference's reading on each probe and, under `symptoms`, a signature for
each way of making each mistake: the tests that it fails, and its readings where they differ.
"""

import json
import re
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import msgspec
import numpy as np

from mjcourse.grading.authoring import Probe
from mjcourse.grading.engine.import_file import is_extension, load_module, tests_in
from mjcourse.grading.engine.results import Hint
from mjcourse.grading.rpc.call_log import CallLog
from mjcourse.grading.rpc.client import RpcClient
from mjcourse.io.records import parse_record, record_text
from mjcourse.io.text import read_bytes
from mjcourse.units import Unit

# Far above the rounding between two spellings of one formula, far below any mistake in physics.
MATCH_TOLERANCE = 1e-8
DISTINCT = 10 * MATCH_TOLERANCE
"""A signature keeps only readings so far from the reference's that right code cannot match them."""


@dataclass(frozen=True)
class MistakeSignature:
    hint: Hint
    fails: list[str]
    readings: dict[str, Any]
    unreadable: list[str] = field(default_factory=list)
    """The probes on which it gives no finite numbers."""


class KnownMistakes(msgspec.Struct, frozen=True):
    format: Literal[1] = 1
    reference: dict[str, Any] = {}
    symptoms: list[MistakeSignature] = []

    def differs_from_reference(self, probe: str, reading: np.ndarray | None) -> bool:
        """False if the file holds no reading of the reference's on this probe."""
        return probe in self.reference and not results_match(
            reading, self.reference[probe], 2 * DISTINCT
        )


class ProbeResults:
    """The probes' readings of one implementation, each taken once and only when it is needed."""

    def __init__(self, unit: Unit, connection: RpcClient) -> None:
        self._connection = connection
        self._readings: dict[str, np.ndarray | None] = {}
        self._called: dict[str, frozenset[str]] = {}
        modules = [load_module(path) for path in unit.tests]
        self.probes = {
            name: value
            for module in modules
            for name, value in vars(module).items()
            if isinstance(value, Probe)
        }
        self.tests = {name: test for module in modules for name, test in tests_in(module).items()}

    def reading(self, name: str) -> np.ndarray | None:
        """What a probe gives, or None if it does not give finite numbers."""
        if name not in self._readings:
            log, self._connection.log = self._connection.log, CallLog()
            try:
                self._readings[name] = finite_numbers(
                    self.probes[name].observe(self._connection.impl)
                )
            except Exception:  # Code that fails a probe may fail in any way; it says nothing.
                self._readings[name] = None
            self._called[name], self._connection.log = frozenset(self._connection.log.called), log
        return self._readings[name]

    def binding_probes(self, known: KnownMistakes, extensions: bool) -> list[str]:
        """Those on which all right code agrees: not one that a mistake in an extension changes."""
        bonus = {name for name, test in self.tests.items() if is_extension(test) and not extensions}
        free = {
            name for one in known.symptoms if bonus.issuperset(one.fails) for name in one.readings
        }
        return [name for name in self.probes if name not in free]

    def wrong_functions(self, known: KnownMistakes, extensions: bool) -> set[str]:
        """Each is all that some probe calls, and gives another reading than the reference."""
        wrong = (
            self._called[name]
            for name in self.binding_probes(known, extensions)
            if self.reading(name) is not None
            and known.differs_from_reference(name, self.reading(name))
        )
        return {name for called in wrong if len(called) == 1 for name in called}

    def best_hint(self, known: KnownMistakes, test: str) -> Hint | None:
        """The hint of a mistake that fails this test, and that explains what the code does."""
        binding = self.binding_probes(known, test in self.tests and is_extension(self.tests[test]))
        verdicts = [
            (verdict, signature.hint)
            for signature in known.symptoms
            if test in signature.fails and (verdict := self._verdict(signature, known, binding))
        ]
        if not verdicts:
            return None
        (is_certain, _), hint = max(verdicts, key=lambda pair: pair[0])
        return replace(hint, is_guess=not is_certain)

    def _verdict(
        self, signature: MistakeSignature, known: KnownMistakes, binding: list[str]
    ) -> tuple[bool, int] | None:
        """Whether the mistake is certain, and how many probes confirm it. None if it is ruled out.

        It is certain if no probe contradicts it. It is a guess if it explains one function exactly,
        or most probes, in numbers that could not agree by chance: there may be a second mistake.
        """
        own = signature.readings
        confirming = [
            name for name in own if name in binding and results_match(self.reading(name), own[name])
        ]
        if not confirming:
            return None
        answered = [
            name
            for name in binding
            if self.reading(name) is not None and name not in signature.unreadable
        ]
        contradicting = [name for name in answered if name in own and name not in confirming]
        unexplained = [
            name
            for name in answered
            if name not in own and known.differs_from_reference(name, self.reading(name))
        ]

        def apart(name: str, others: list[str]) -> bool:
            return all(self._called[name] != self._called[other] for other in others)

        if not contradicting and any(apart(name, unexplained) for name in confirming):
            return True, len(confirming)
        telling = [name for name in confirming if _is_unlikely(own[name])]
        explains_one = any(apart(name, contradicting + unexplained) for name in telling)
        if explains_one or len(telling) > 2 * len(contradicting):
            return False, len(confirming)
        return None


def _is_unlikely(reading: Any) -> bool:
    """Whether a number has too many digits to be a zero, a count or one of the probe's inputs."""
    return any(float(f"{value:.6g}") != float(f"{value:.10g}") for value in np.ravel(reading))


def finite_numbers(observed: Any) -> np.ndarray | None:
    numbers = np.asarray(observed, dtype=float)
    return numbers if np.isfinite(numbers).all() else None


def results_match(reading: Any, known: Any, tolerance: float = MATCH_TOLERANCE) -> bool:
    """Whether two readings agree, relative to the largest of the known numbers."""
    if reading is None or np.shape(reading) != np.shape(known):
        return False
    allowed = tolerance * max(np.max(np.abs(known), initial=0.0), 1e-6)
    return bool(np.all(np.abs(np.subtract(reading, known)) <= allowed))


def read_hints(unit: Unit) -> KnownMistakes:
    """The unit's `hints.json`; nothing if it has no such file."""
    if not unit.hints.is_file():
        return KnownMistakes()
    cure = "Restore it, or generate it with `mjc sync`."
    return parse_record(read_bytes(unit.hints), KnownMistakes, unit.hints, cure)


def hints_json(known: KnownMistakes) -> str:
    """The text of `hints.json`, with each array on one line so that a diff can be read."""
    record = msgspec.to_builtins(known)
    for signature in record["symptoms"]:
        del signature["hint"]["is_guess"]
        if not signature["unreadable"]:
            del signature["unreadable"]
    arrays = r"\[\n[\s\d.,e+\-\[\]]*\]"
    return re.sub(arrays, lambda array: json.dumps(json.loads(array[0])), record_text(record))
