"""Do the follow-through runs that a unit's stored results still lack."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from mjcourse.classroom.gradebook import Gradebook
from mjcourse.classroom.workers import GradingSpec, WorkerPool
from mjcourse.classroom.workers.follow_through import FollowThroughJob
from mjcourse.classroom.workers.results import FollowThrough
from mjcourse.io.paths import sha256


def run_follow_through(
    book: Gradebook,
    spec: GradingSpec,
    works: Sequence[str],
    pool: WorkerPool,
    retry: bool,
    advance: Callable[[int, int], None],
) -> None:
    """Each finding is stored at once, so an interrupted run can resume."""
    key, reference = (spec.digest, spec.conditions.seed), sha256(spec.reference.encode())

    def is_open(work: str) -> bool:
        known = book.follow_through(work, *key)
        if known is None:
            return bool(book.result(work, *key).failures)
        return bool(known.error) or known.reference != reference or (retry and known.cut_short)

    waiting = list(filter(is_open, works))
    jobs = ((w, FollowThroughJob.of(book.work(w), book.result(w, *key))) for w in waiting)
    for done, (work, result) in enumerate(pool.grade_all(spec, jobs), start=1):
        found = result.follow_through or FollowThrough(error=result.error)
        book.add_follow_through(work, *key, replace(found, reference=reference))
        advance(done, len(waiting))
