"""Add the policy's share of each follow-through test's points to a file's result."""

from dataclasses import replace

from mjcourse.classroom.message_text import once_corrected
from mjcourse.classroom.workers.results import FollowThrough, ResultSummary


def with_follow_through(
    summary: ResultSummary, found: FollowThrough, share: float
) -> ResultSummary:
    if found.error:
        return replace(summary, follow_through_error=found.error)
    credits = tuple(replace(test, points=round(share * test.points, 4)) for test in found.tests)
    if not (points := round(sum(test.points for test in credits), 4)):
        return summary
    functions = list(dict.fromkeys(name for test in credits for name in test.corrected))
    tests = "1 test that passes" if len(credits) == 1 else f"{len(credits)} tests that pass"
    gain = f"Follow-through: +{points:g} for {tests} {once_corrected(functions)}."
    return replace(
        summary,
        score=round(summary.score + points, 4),
        reason=f"{gain} {summary.reason}",
        follow_through=credits,
    )
