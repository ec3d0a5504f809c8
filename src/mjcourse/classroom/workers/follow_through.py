"""Find the failing tests that pass once the reference's version of another function is put in."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace

from mjcourse.classroom.submission_records import SubmissionFiles
from mjcourse.classroom.workers.reference_parts import ReferenceParts
from mjcourse.classroom.workers.results import FollowThrough, FollowThroughTest, GradeResult
from mjcourse.classroom.workers.submission_names import call_graph
from mjcourse.grading.diagnosis.call_graph import reachable
from mjcourse.grading.engine.results import Outcome
from mjcourse.grading.rpc.load_plan import LoadPlan

Rerun = Callable[[frozenset[str], LoadPlan], list[Outcome]]
"""Runs the named tests on the student's code, loaded by this plan."""


@dataclass(frozen=True)
class FollowThroughJob:
    work: SubmissionFiles
    failures: list[Outcome]
    load_plan: LoadPlan

    @classmethod
    def of(cls, work: SubmissionFiles, result: GradeResult) -> "FollowThroughJob":
        return cls(work, [replace(one, curves=None) for one in result.failures], result.load_plan)


def find_follow_through(
    job: FollowThroughJob, reference: ReferenceParts, rerun: Rerun
) -> FollowThrough:
    """Replace the faulty functions, lowest first, so that each calls only correct ones.

    The code can read the reference in a rerun, so nothing that it wrote is kept from one.
    """
    program = _PatchedProgram(job.work, reference)
    failing = {one.name: one for one in job.failures}
    earned: list[FollowThroughTest] = []
    cut_short = False
    while new := program.next_to_replace(failing.values()):
        # A replaced function's own test is rerun too: it may get further, and meet another fault.
        tests = [t for t in failing.values() if new & {*t.called, *program.below(t.called)}]
        program.replaced |= new
        plan = replace(
            job.load_plan,
            replacements={name: reference.code(name) for name in sorted(program.replaced)},
            public_names=reference.public,
        )
        for outcome in rerun(frozenset(test.name for test in tests), plan):
            cut_short |= outcome.fault in ("timeout", "crashed", "missing_module")
            if not outcome.passed:
                failing[outcome.name] = outcome
                continue
            del failing[outcome.name]
            corrected = program.below(outcome.called) & program.replaced
            if corrected and program.replaced.isdisjoint(outcome.called):
                names = tuple(sorted(corrected, key=reference.public.index))
                earned.append(FollowThroughTest(outcome.name, outcome.points, names))
    return FollowThrough(tuple(earned), cut_short)


class _PatchedProgram:
    """The calls among the public functions of a student's code, some of which are replaced."""

    def __init__(self, work: SubmissionFiles, reference: ReferenceParts) -> None:
        self.replaced: set[str] = set()
        self._own, self._reference = call_graph(work), reference.calls
        self._either = dict(self._own) | {
            name: calls | self._own.get(name, set()) for name, calls in reference.calls.items()
        }

    def below(self, functions: Iterable[str]) -> set[str]:
        """The public functions that these call, and that do not call them back in either version.

        So a function gets nothing for handing its job to the reference's version of its caller.
        """
        graph = dict(self._own) | {name: self._reference[name] for name in self.replaced}
        return {
            callee
            for function in functions
            for callee in reachable(graph, [function]) & self._reference.keys()
            if function not in reachable(self._either, [callee])
        }

    def next_to_replace(self, failures: Collection[Outcome]) -> set[str]:
        """The lowest faulty functions that are used by a test which may still earn a share."""
        faulty = {name for test in failures for name in test.called} - self.replaced
        open_tests = (test for test in failures if self.replaced.isdisjoint(test.called))
        useful = faulty & self.below({name for test in open_tests for name in test.called})
        lowest = {name for name in useful if useful.isdisjoint(self.below([name]))}
        # A test may have called correct functions before the one that made it fail.
        return lowest & {test.function for test in failures} or lowest
