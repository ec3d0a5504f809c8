"""Prove that the grader judges a unit as `mjc check` does."""

from collections.abc import Iterator

from mjcourse.classroom.judging.exam import Conditions, Exam
from mjcourse.classroom.judging.pools import Pool
from mjcourse.classroom.records import Verdict, Work
from mjcourse.grading.diagnosis.hints import Symptom, read_symptoms
from mjcourse.grading.diagnosis.mistakes import patched_solutions
from mjcourse.grading.engine.audit import Finding
from mjcourse.grading.engine.settings import DEFAULT_SEED, Settings
from mjcourse.grading.engine.sync import require_solution
from mjcourse.units import Unit, derive_starter


def audit_grader(unit: Unit, pool: Pool) -> Iterator[Finding]:
    """Grade the reference, a fresh starter and each mistake. `hints.json` has a check's results."""
    require_solution(unit)
    conditions = Conditions(DEFAULT_SEED, extensions=True, time_limit_s=Settings().time_limit_s)
    exam = Exam.of(unit, conditions)
    texts = [exam.reference, derive_starter(unit), *(text for _, text in patched_solutions(unit))]
    jobs = ((str(number), Work.of_code(text)) for number, text in enumerate(texts))
    by_number = dict(pool.verdicts(exam, jobs))
    reference, starter, *mistakes = (by_number[str(number)] for number in range(len(texts)))

    failing = ", ".join(outcome.name for outcome in reference.outcomes if not outcome.passed)
    yield Finding(unit.id, "the grader gives the reference full marks", reference.error or failing)
    earned = f"it earns {starter.score:g}" if starter.score else ""
    yield Finding(unit.id, "the grader gives a fresh starter none", starter.error or earned)
    symptoms = read_symptoms(unit)
    if len(symptoms) != len(mistakes):
        yield Finding(unit.id, "the hints are current", "run `mjc sync`")
        return
    for symptom, verdict in zip(symptoms, mistakes, strict=True):
        claim = f"{symptom.hint.mistake!r} is graded as it is checked"
        yield Finding(unit.id, claim, verdict.error or _difference(symptom, verdict))


def _difference(checked: Symptom, graded: Verdict) -> str:
    failures = [outcome for outcome in graded.outcomes if not outcome.passed]
    if (names := [outcome.name for outcome in failures]) != checked.fails:
        return f"it fails {names}, and under a check {checked.fails}"
    hints = {outcome.hint for outcome in failures if outcome.hint}
    return "" if hints == {checked.hint} else f"its hints are {[hint.mistake for hint in hints]}"
