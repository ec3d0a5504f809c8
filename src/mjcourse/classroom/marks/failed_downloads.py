"""Detect downloads in which nearly every attempt fails: probably the wrong unit or tests."""

from collections import Counter
from collections.abc import Sequence

from mjcourse.classroom.marks.unit_record import UnitRecord
from mjcourse.classroom.submission_records import Attempt
from mjcourse.classroom.submissions.code_outline import CodeOutline
from mjcourse.units import Unit
from mjcourse.units.starters import issued_starter

LOW_MARK = 0.2
"""As a fraction of the tests' points."""
MOST_OF_A_CLASS = 0.8
FEWEST_ATTEMPTS = 3


def failed_attempts(record: UnitRecord, units: Sequence[Unit]) -> dict[str, str]:
    """The low-scoring attempts that are only in failed downloads: key to likely reason."""
    failed: dict[str, str] = {}
    valid: set[str] = set()
    for download in record.downloads.values():
        attempts = [record.attempts[key].attempt for key in download.attempts]
        low = [attempt for attempt in attempts if _is_low(attempt, record)]
        reason = ""
        if low and len(low) >= MOST_OF_A_CLASS * len(attempts):
            reason = _other_unit(low, record.unit, units)
            if not reason and len(attempts) >= FEWEST_ATTEMPTS:
                reason = _commonest_failure(low, record)
        if reason:
            count = f"{len(low)} of the download's {len(attempts)} submissions score very low."
            failed |= dict.fromkeys((attempt.key for attempt in low), f"{count} {reason}")
        else:
            valid.update(download.attempts)
    return {key: reason for key, reason in failed.items() if key not in valid}


def _is_low(attempt: Attempt, record: UnitRecord) -> bool:
    assert record.state.tested_with is not None
    results = [record.summary(file.work) for file in attempt.files]
    if attempt.unopened or any(one is None or one.status == "error" for one in results):
        return False  # It is reported for another reason.
    best = max((result.score for result in results if result), default=0.0)
    return best <= LOW_MARK * record.state.tested_with.max_score


def _other_unit(attempts: list[Attempt], own: str, units: Sequence[Unit]) -> str:
    """Guess which unit the attempts are for. The guess affects only the message."""
    stubs = {
        unit: set(CodeOutline.of(issued_starter(unit).encode()).stubs)
        for unit in units
        if unit.solution.is_file() or unit.starter.is_file()
    }

    def fit(unit: Unit) -> tuple[int, bool]:
        return sum(len(stubs[unit].intersection(a.functions)) for a in attempts), unit.id == own

    best = max(stubs, key=fit, default=None)
    if best is None or best.id == own or 2 * fit(best)[0] < len(attempts) * len(stubs[best]):
        return ""
    return f"They have the functions of {best.label}. Did you mean --unit {best.id}?"


def _commonest_failure(attempts: list[Attempt], record: UnitRecord) -> str:
    results = (record.summary(attempt.files[0].work) for attempt in attempts if attempt.files)
    reasons = [result.reason for result in results if result] or [a.problem for a in attempts]
    return (
        "The download may be for another unit, or the tests may differ from the released ones."
        f" For example: {Counter(reasons).most_common(1)[0][0]}"
    )
