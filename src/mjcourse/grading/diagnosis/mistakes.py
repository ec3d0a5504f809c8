"""Patch each known mistake into a unit's solution, and record how the result behaves."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from mjcourse.errors import InputError
from mjcourse.grading.authoring import Mistake
from mjcourse.grading.diagnosis.hints import (
    DISTINCT,
    MATCH_TOLERANCE,
    KnownMistakes,
    MistakeSignature,
    ProbeResults,
    read_hints,
    results_match,
)
from mjcourse.grading.engine.check import check
from mjcourse.grading.engine.import_file import load_module
from mjcourse.grading.engine.parallel import Map
from mjcourse.grading.engine.results import Hint
from mjcourse.grading.engine.settings import Settings
from mjcourse.grading.rpc.client import RpcClient
from mjcourse.grading.rpc.source import Source
from mjcourse.io.text import read_source
from mjcourse.units import Unit


def load_mistakes(unit: Unit) -> list[Mistake]:
    """The list `MISTAKES` in the unit's `mistakes.py`; empty if it has no such file."""
    if not unit.mistakes.is_file():
        return []
    mistakes = getattr(load_module(unit.mistakes), "MISTAKES", None)
    if not isinstance(mistakes, list):
        raise InputError(f"{unit.mistakes} must define MISTAKES, a list of Mistake.")
    return mistakes


def patched_solutions(unit: Unit) -> Iterator[tuple[Mistake, str]]:
    """Yield each mistake with the patched solution's source, once for each of its patches."""
    solution = read_source(unit.solution)
    for mistake in load_mistakes(unit):
        for patch in mistake.patches:
            text = solution
            for old, new in patch.items():
                if text.count(old) != 1:
                    raise InputError(
                        f"{unit.mistakes}: in {mistake.name!r}, the text {old!r} must occur once"
                        f" in solution.py, and occurs {text.count(old)} times."
                    )
                text = text.replace(old, new)
            yield mistake, text


def compute_hints(unit: Unit, map_: Map = map) -> KnownMistakes:
    """Run every patched solution, and return the contents of `hints.json`."""
    reference = reference_probe_results(unit)
    signatures = map_(partial(_observe, unit, reference), list(patched_solutions(unit)))
    return KnownMistakes(reference=reference, symptoms=list(signatures))


def reference_probe_results(unit: Unit) -> dict[str, Any]:
    """The reference solution's result for each probe."""
    reference = _readings(unit, read_source(unit.solution))
    for name, reading in reference.items():
        if reading is None:
            raise InputError(
                f"{unit.folder}: the probe {name} must give the solution's answer as an array of"
                " finite numbers."
            )
    return {name: _rounded(reading) for name, reading in reference.items()}


def hints_are_current(unit: Unit, observed: KnownMistakes) -> bool:
    """Whether `hints.json` matches `observed`, ignoring last digits, which vary with the CPU."""

    def agree(stored: dict[str, Any], now: dict[str, Any]) -> bool:
        return stored.keys() == now.keys() and all(
            results_match(now[name], known, MATCH_TOLERANCE / 10) for name, known in stored.items()
        )

    try:
        stored = read_hints(unit)
    except InputError:
        return False
    return (
        unit.hints.is_file()
        and agree(stored.reference, observed.reference)
        and len(stored.symptoms) == len(observed.symptoms)
        and all(
            (one.hint, one.fails, one.unreadable) == (two.hint, two.fails, two.unreadable)
            and agree(one.readings, two.readings)
            for one, two in zip(stored.symptoms, observed.symptoms, strict=True)
        )
    )


def signature_of(
    unit: Unit, reference: dict[str, Any], made: tuple[Mistake, str], failed: list[str]
) -> MistakeSignature:
    """Describe one patched solution: the tests that it failed, and the probes that detect it."""
    mistake, text = made
    readings = _readings(unit, text)
    distinctive = {
        name: _rounded(reading)
        for name, reading in readings.items()
        if reading is not None and not results_match(reference[name], reading, DISTINCT)
    }
    hint = Hint(mistake.name, mistake.hint, mistake.see)
    return MistakeSignature(
        hint, failed, distinctive, [name for name, one in readings.items() if one is None]
    )


def _observe(unit: Unit, reference: dict[str, Any], made: tuple[Mistake, str]) -> MistakeSignature:
    run = check(unit, Settings(text=made[1], extensions=True, hints=False))
    return signature_of(unit, reference, made, [outcome.name for outcome in run.failures])


def _readings(unit: Unit, text: str) -> dict[str, Any]:
    with RpcClient(unit, Source(unit.solution, text), "in_process") as connection:
        probe_readings = ProbeResults(unit, connection)
        return {name: probe_readings.reading(name) for name in probe_readings.probes}


def _rounded(reading: np.ndarray) -> Any:
    return np.vectorize(lambda value: float(f"{value:.12g}"), otypes=[float])(reading).tolist()
