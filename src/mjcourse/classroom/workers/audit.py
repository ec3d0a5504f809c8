"""Check that the grader marks a unit as `mjc check` does."""

from collections.abc import Iterator

from mjcourse.classroom.submission_records import SubmissionFiles
from mjcourse.classroom.workers.pool import WorkerPool
from mjcourse.classroom.workers.results import GradeResult
from mjcourse.classroom.workers.spec import GradingSettings, GradingSpec
from mjcourse.grading.diagnosis.hints import MistakeSignature, read_hints
from mjcourse.grading.diagnosis.mistakes import patched_solutions
from mjcourse.grading.engine.audit import AuditResult
from mjcourse.grading.engine.settings import DEFAULT_SEED, Settings
from mjcourse.grading.engine.sync import require_solution
from mjcourse.units import Unit, derive_starter


def audit_grader(unit: Unit, pool: WorkerPool) -> Iterator[AuditResult]:
    """Grade the reference, a fresh starter and each mistake, and compare with `hints.json`."""
    require_solution(unit)
    conditions = GradingSettings(
        DEFAULT_SEED, extensions=True, time_limit_s=Settings().time_limit_s
    )
    spec = GradingSpec.of(unit, conditions, may_run_unsandboxed=True)  # The code is the author's.
    texts = [spec.reference, derive_starter(unit), *(text for _, text in patched_solutions(unit))]
    jobs = ((str(number), SubmissionFiles.of_code(text)) for number, text in enumerate(texts))
    by_number = dict(pool.grade_all(spec, jobs))
    reference, starter, *mistakes = (by_number[str(number)] for number in range(len(texts)))

    failing = ", ".join(outcome.name for outcome in reference.outcomes if not outcome.passed)
    yield AuditResult(
        unit.id, "the grader gives the reference full marks", reference.error or failing
    )
    earned = f"it earns {starter.score:g}" if starter.score else ""
    yield AuditResult(unit.id, "the grader gives a fresh starter 0", starter.error or earned)
    signatures = read_hints(unit).symptoms
    if len(signatures) != len(mistakes):
        yield AuditResult(unit.id, "the hints are current", "run `mjc sync`")
        return
    for signature, result in zip(signatures, mistakes, strict=True):
        claim = f"{signature.hint.mistake!r} is graded as it is checked"
        yield AuditResult(unit.id, claim, result.error or _difference(signature, result))


def _difference(checked: MistakeSignature, graded: GradeResult) -> str:
    failures = [outcome for outcome in graded.outcomes if not outcome.passed]
    if (names := [outcome.name for outcome in failures]) != checked.fails:
        return f"it fails {names}, but `mjc check` fails {checked.fails}"
    hints = {outcome.hint for outcome in failures if outcome.hint}
    return "" if hints == {checked.hint} else f"its hints are {[hint.mistake for hint in hints]}"
