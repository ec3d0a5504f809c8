"""Grade one student's files by the rules of `mjc grade`, for a service that has no gradebook."""

from dataclasses import dataclass

from mjcourse.classroom.marks.attempt_selection import files_to_test
from mjcourse.classroom.marks.follow_through import with_follow_through
from mjcourse.classroom.marks.manual import ManualMark
from mjcourse.classroom.message_text import counted_note
from mjcourse.classroom.submission_records import MOST_FILES_TESTED, Submission, SubmissionFiles
from mjcourse.classroom.workers import GradeResult, GradingSpec, WorkerPool
from mjcourse.classroom.workers.follow_through import FollowThroughJob
from mjcourse.classroom.workers.pool import Job
from mjcourse.classroom.workers.results import FollowThrough, ResultSummary
from mjcourse.grading.engine.results import Outcome


class NoResultError(RuntimeError):
    """The fault may be the grader's, so no score may be reported."""


@dataclass(frozen=True)
class SubmissionGrade:
    result: GradeResult
    summary: ResultSummary
    """With any follow-through marks."""
    notes: list[str]
    """For the student: which file counted, or why none could be tested."""
    work: SubmissionFiles | None = None


def grade_submission(
    submission: Submission, spec: GradingSpec, pool: WorkerPool, follow_through: float = 0.0
) -> SubmissionGrade:
    """Test each candidate file, and count the best. With no candidate, every test fails."""
    attempt = submission.attempt
    files = files_to_test(attempt, ManualMark())
    if not files:
        problem = attempt.problem or (
            f"More than {MOST_FILES_TESTED} files may be your work. Submit only the one to mark."
        )
        failures = [
            Outcome(test.name, test.title, test.points, test.extension, False, problem)
            for test in grade_or_raise(None, spec, pool).outcomes
        ]
        result = GradeResult(failures, failures)
        return SubmissionGrade(result, result.summary(), [problem])
    results = [(file, grade_or_raise(submission.works[file.work], spec, pool)) for file in files]
    summaries = {file: result.summary() for file, result in results}
    for file, result in results:
        if follow_through and result.failures:
            job = FollowThroughJob.of(submission.works[file.work], result)
            found = grade_or_raise(job, spec, pool).follow_through or FollowThrough()
            summaries[file] = with_follow_through(summaries[file], found, follow_through)
    best, result = max(results, key=lambda pair: summaries[pair[0]].score)
    others = [file.path for file in files if file != best]
    notes = [counted_note(best.path, others), *attempt.notes, *result.notes]
    return SubmissionGrade(result, summaries[best], notes, submission.works[best.work])


def grade_or_raise(work: Job, spec: GradingSpec, pool: WorkerPool) -> GradeResult:
    """Grade the files, or the reference solution if `work` is None."""
    result = pool.grade(spec, work)
    if result.error:
        raise NoResultError(result.error)
    return result
