"""A grading worker: a long-lived process that runs a unit's tests on one file after another.

The tests run in this process. A student's code runs in a sandboxed child, which answers calls.
"""

import contextlib
import gc
import os
import pickle
import signal
import tempfile
import traceback
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

from mjcourse.classroom.submission_records import SubmissionFiles
from mjcourse.classroom.workers import temp_folder
from mjcourse.classroom.workers.follow_through import FollowThroughJob, find_follow_through
from mjcourse.classroom.workers.pool import READY
from mjcourse.classroom.workers.reference_parts import ReferenceParts
from mjcourse.classroom.workers.results import GradeResult
from mjcourse.classroom.workers.spec import GradingSpec, library_digest
from mjcourse.errors import InputError
from mjcourse.grading.authoring import discarding_new_oracle_results
from mjcourse.grading.engine.check import check
from mjcourse.grading.engine.private_feedback import explain_publicly, tests_to_repeat
from mjcourse.grading.engine.results import Outcome, Run
from mjcourse.grading.engine.settings import DEFAULT_SEED, Settings
from mjcourse.grading.rpc.load_plan import LoadPlan
from mjcourse.grading.rpc.worker import detach_standard_streams
from mjcourse.grading.sandbox.detection import find_sandbox
from mjcourse.grading.sandbox.limits import SandboxSpec
from mjcourse.grading.sandbox.visibility import font_cache_files
from mjcourse.io.output import write_files
from mjcourse.io.text import decode_source
from mjcourse.units import Unit

_ROWS_KEPT = 200


class GradingWorker:
    """Grades with one spec. It first tests the reference, which caches the oracles for everyone."""

    def __init__(self, spec: GradingSpec, folder: Path) -> None:
        self.spec = spec
        self._folder = folder
        tests = Path(tempfile.mkdtemp(dir=folder), spec.folder)
        write_files(tests, spec.files)
        self._unit = Unit.load(tests)
        self._sandbox = find_sandbox()
        self.reference = self._try_reference()

    def grade(self, work: SubmissionFiles) -> GradeResult:
        if self.reference.error:
            return GradeResult(error=self.reference.error, affects_everyone=True)
        seed = self.spec.conditions.seed
        with discarding_new_oracle_results():
            # Unsandboxed code could save private values and print them, so run public first.
            is_early = self.spec.user and not self._sandbox.kind and seed != DEFAULT_SEED
            public = self._run(work, DEFAULT_SEED, hints=False) if is_early else None
            run = self._run(work, seed)
            if error := _graders_fault(run.outcomes, self.reference.outcomes):
                return GradeResult(error=error)
            notes = (public or run).load_notes
            if seed == DEFAULT_SEED:
                public = run
            elif public is None and (failed := tests_to_repeat(run)):
                public = self._run(work, DEFAULT_SEED, False, failed, run.load.plan)
        shown = explain_publicly(run, public)
        return replace(
            self.reference,
            outcomes=run.outcomes,
            public_outcomes=shown,
            notes=tuple(notes),
            load_plan=run.load.plan,
        )

    def follow_through(self, job: FollowThroughJob) -> GradeResult:
        if self.reference.error:
            return GradeResult(error=self.reference.error, affects_everyone=True)
        if not self.spec.reference:
            return GradeResult(error="The unit has no solution here to take functions from.")
        with discarding_new_oracle_results():
            found = find_follow_through(job, self._parts, partial(self._rerun, job.work))
        return GradeResult(follow_through=found)

    @cached_property
    def _parts(self) -> ReferenceParts:
        return ReferenceParts(self.spec.reference)

    def _rerun(self, work: SubmissionFiles, tests: frozenset[str], plan: LoadPlan) -> list[Outcome]:
        """Run tests with parts of the reference in the student's process."""
        if not self._sandbox.kind:
            raise InputError(
                "Students' code could keep a copy of the reference's functions: there is no"
                f" sandbox, because {self._sandbox.why_none}."
            )
        # An error's text may quote what the code returned, which may be the reference.
        with contextlib.suppress(Exception):
            outcomes = self._run(work, self.spec.conditions.seed, False, tests, plan).outcomes
            if {one.name for one in outcomes if one.fault != "grader"} == tests:
                return outcomes
        raise InputError("The grader failed in a run with the reference's functions.")

    def _try_reference(self) -> GradeResult:
        spec = self.spec
        if spec.library != library_digest():
            return GradeResult(
                error="A worker has a different mjcourse, NumPy or MuJoCo. Use the same versions."
            )
        if not spec.may_run_unsandboxed:
            self._sandbox.require("Add --no-sandbox, which is saved for the term.")
        self._warm_up()
        work = SubmissionFiles.of_code(spec.reference)
        outcomes = self._run(work, spec.conditions.seed, hints=False).outcomes
        failure = next((outcome for outcome in outcomes if not outcome.passed), None)
        if spec.reference and failure:
            return GradeResult(
                error=f"The reference solution fails {failure.name}: {failure.message}\nFix the"
                " test, or try another --seed, or a larger --time-limit or --memory."
            )
        error = _graders_fault(outcomes, [])
        return GradeResult(outcomes, error=error, no_sandbox=self._sandbox.why_none)

    def _warm_up(self) -> None:
        """Compute the public seed's oracles, and compile kernels where sandboxes find them."""
        conditions = self.spec.conditions
        settings = Settings(
            "starter",
            self.spec.reference,
            DEFAULT_SEED,
            conditions.extensions,
            hints=False,
            time_limit_s=conditions.time_limit_s,
        )
        check(self._unit, settings)

    def _run(
        self,
        work: SubmissionFiles,
        seed: str,
        hints: bool = True,
        only: frozenset[str] = frozenset(),
        load_plan: LoadPlan | None = None,
    ) -> Run:
        spec, root = self.spec, self._folder / "work"
        files = {f"{spec.folder}/{name}": data for name, data in (work.files | spec.data).items()}
        hidden = (self._unit.root, *map(Path, spec.hidden))
        sandbox = SandboxSpec(
            root=root,
            files=files | font_cache_files(files),
            memory_mb=spec.conditions.memory_mb,
            kind=self._sandbox.kind,
            hidden=hidden,
            user=spec.user,
        )
        settings = Settings(
            impl=str(root / spec.folder / work.main),
            text=decode_source(work.files[work.main]),
            seed=seed,
            extensions=spec.conditions.extensions,
            hints=hints,
            time_limit_s=spec.conditions.time_limit_s,
            sandbox=sandbox,
            only=only,
            load_plan=load_plan,
        )
        run = check(self._unit, settings)
        run.outcomes = [
            replace(one, curves=one.curves and one.curves.thinned(_ROWS_KEPT))
            for one in run.outcomes
        ]
        return run


def _graders_fault(outcomes: list[Outcome], expected: list[Outcome]) -> str:
    for outcome in outcomes:
        if outcome.fault == "grader":
            return f"{outcome.name}: {outcome.message}"
    absent = {outcome.name for outcome in expected} - {outcome.name for outcome in outcomes}
    return f"{min(absent)} did not run." if absent else ""


def serve(folder: Path) -> None:
    """Run jobs until the parent closes the pipe. A job without files tests the reference."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to handle.
    gc.set_threshold(50_000)  # A full collection is slow with pytest and MuJoCo loaded.
    tempfile.tempdir = str(folder)
    os.chdir(tempfile.mkdtemp())  # Tests look for presets in the current folder. It stays empty.
    (jobs, results), worker = detach_standard_streams(), None
    results.write(READY)
    while True:
        results.flush()
        spec, work = pickle.load(jobs)
        try:
            if worker is None or worker.spec != spec or worker.reference.error:
                worker = GradingWorker(spec, folder)
            if isinstance(work, FollowThroughJob):
                result = worker.follow_through(work)
            else:
                result = worker.grade(work) if work else worker.reference
        except InputError as error:
            result = GradeResult(error=str(error), affects_everyone=worker is None)
        except Exception:
            result = GradeResult(error=traceback.format_exc(limit=-2))
        pickle.dump(result, results)


if __name__ == "__main__":
    own_folder = temp_folder.create()
    try:
        serve(own_folder)
    finally:
        temp_folder.remove(own_folder)
        os._exit(0)  # The parent has closed the pipe, so skip the traceback.
