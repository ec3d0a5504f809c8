"""Check that a unit's tests catch each known mistake, and that each gets the right hint."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from mjcourse.grading.authoring import Mistake
from mjcourse.grading.diagnosis.hints import (
    KnownMistakes,
    MistakeSignature,
    ProbeResults,
    read_hints,
)
from mjcourse.grading.diagnosis.mistakes import (
    hints_are_current,
    load_mistakes,
    patched_solutions,
    reference_probe_results,
    signature_of,
)
from mjcourse.grading.engine.check import check
from mjcourse.grading.engine.parallel import Map
from mjcourse.grading.engine.results import Outcome
from mjcourse.grading.engine.settings import Settings
from mjcourse.grading.engine.sync import require_solution
from mjcourse.grading.rpc.client import RpcClient
from mjcourse.grading.rpc.source import Source
from mjcourse.units import Course, Unit, derive_starter, starter_state


@dataclass(frozen=True)
class AuditResult:
    """One claim about a unit. `problem` is empty if the claim holds."""

    unit: str
    claim: str
    problem: str


def audit(unit: Unit, seeds: int = 1, map_: Map = map) -> Iterator[AuditResult]:
    """Test the reference on `seeds` seeds, then the fresh starter, then every mistake."""
    require_solution(unit)
    yield from map_(partial(_try_reference, unit), range(seeds))

    with RpcClient(unit, Source(unit.solution), "in_process") as connection:
        probes, known = ProbeResults(unit, connection), read_hints(unit)
        hint = next(filter(None, (probes.best_hint(known, test) for test in probes.tests)), None)
    yield AuditResult(
        unit.id, "the reference gets no hint", f"it gets {hint.mistake!r}" if hint else ""
    )

    run = check(unit, Settings(impl="starter", text=derive_starter(unit), extensions=True))
    passing = [f"it passes {outcome.name}" for outcome in run.outcomes if outcome.passed]
    yield AuditResult(unit.id, "a fresh starter passes no test", "\n".join(passing))

    yield AuditResult(
        unit.id, "each mistake has a hint of its own", "\n".join(_list_problems(unit))
    )
    observed = KnownMistakes(reference=reference_probe_results(unit))
    try_mistake = partial(_try_mistake, unit, observed.reference)
    for finding, behaviour in map_(try_mistake, list(patched_solutions(unit))):
        observed.symptoms.append(behaviour)
        yield finding

    # Reuse the runs above, so this check is free; `mjc sync --check` has to repeat them.
    starter = starter_state(unit)
    current = hints_are_current(unit, observed) and not (starter.missing or starter.stale)
    yield AuditResult(
        unit.id, "the starter and the hints are current", "" if current else "run `mjc sync`"
    )


def _try_reference(unit: Unit, seed: int) -> AuditResult:
    run = check(unit, Settings(impl="solution", seed=str(seed), extensions=True))
    problems = [f"{outcome.name}: {outcome.message}" for outcome in run.failures]
    return AuditResult(unit.id, f"the reference passes with seed {seed}", "\n".join(problems))


def _try_mistake(
    unit: Unit, reference: dict[str, Any], made: tuple[Mistake, str]
) -> tuple[AuditResult, MistakeSignature]:
    mistake, text = made
    failures = check(unit, Settings(text=text, extensions=True)).failures
    claim = f"{mistake.name!r} fails a test and is recognised"
    finding = AuditResult(unit.id, claim, _recognition_problem(mistake.name, failures))
    return finding, signature_of(unit, reference, made, [outcome.name for outcome in failures])


def _list_problems(unit: Unit) -> Iterator[str]:
    mistakes = load_mistakes(unit)
    known_units = {other.id for other in Course(unit.root).units}
    if not mistakes:
        yield "there are no mistakes; list some in mistakes.py"
    for index, mistake in enumerate(mistakes):
        if any(
            mistake.name == other.name or mistake.hint == other.hint for other in mistakes[:index]
        ):
            yield f"{mistake.name!r} repeats the name or the hint of an earlier mistake"
        if mistake.see not in known_units:
            yield f"{mistake.name!r} points to {mistake.see!r}, which is not a unit"
        if not mistake.patches:
            yield f"{mistake.name!r} has no patch"


def _recognition_problem(name: str, failures: list[Outcome]) -> str:
    given = {outcome.hint.mistake for outcome in failures if outcome.hint}
    if not failures:
        return "it passes every test; make a test stricter"
    if not given:
        return (
            "it gets no hint; run `mjc sync`, or add a probe that shows it."
            f" Its first failure: {failures[0].message}"
        )
    if given != {name}:
        return f"it gets the hint for {min(given - {name})!r}; add a probe that distinguishes them"
    if any(outcome.hint and outcome.hint.is_guess for outcome in failures):
        return "its hint is only a guess; run `mjc sync`, or make the probes repeatable"
    return ""
