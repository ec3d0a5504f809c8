"""A judge: a long-lived process that runs an exam's tests on one piece of work after another.

The tests and the verdict live here. A student's code runs in a confined child, and answers calls.
"""

import contextlib
import gc
import json
import signal
import tempfile
import traceback
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path

from mjcourse.classroom.judging.exam import Exam, library_digest
from mjcourse.classroom.records import Verdict, Work
from mjcourse.errors import InputError
from mjcourse.files import decode_text
from mjcourse.grading.authoring import forgetting_new_answers
from mjcourse.grading.engine.check import check
from mjcourse.grading.engine.results import Outcome
from mjcourse.grading.engine.settings import DEFAULT_SEED, Settings
from mjcourse.grading.rpc.worker import Line
from mjcourse.grading.sandbox.limits import SandboxSpec
from mjcourse.grading.sandbox.sandbox import why_no_sandbox
from mjcourse.units import Unit

_ROWS_KEPT = 200
_ONLY_PRIVATELY = (
    "This test passes with the public seed, and fails under other conditions within the ranges"
    " that the page states. Checking with `--seeds 20` draws such conditions."
)
_SLOW_AGAIN = "Your code ran out of time in this test too."


class Judge:
    """Sets one exam. It first tries the reference, which also computes the oracles for everyone."""

    def __init__(self, exam: Exam, folder: Path) -> None:
        self.exam = exam
        (folder / exam.folder).mkdir(parents=True)
        for name, data in exam.files.items():
            (folder / exam.folder / name).write_bytes(data)
        self._unit = Unit.load(folder / exam.folder)
        self._mount_point = tempfile.TemporaryDirectory()
        self.reference = self._try_reference()

    def verdict(self, work: Work) -> Verdict:
        if self.reference.error:
            return Verdict(error=self.reference.error, spoils_the_exam=True)
        with forgetting_new_answers():
            # An account can leave itself a note in /tmp, so it meets the public seed first.
            is_early = self.exam.user and self.exam.conditions.seed != DEFAULT_SEED
            early = self._run(work, DEFAULT_SEED, hints=False) if is_early else []
            outcomes = self._run(work, self.exam.conditions.seed)
            if error := _graders_fault(outcomes, self.reference.outcomes):
                return Verdict(error=error)
            public = self._publicly(work, outcomes, early)
            return replace(self.reference, outcomes=outcomes, public_outcomes=public)

    def _try_reference(self) -> Verdict:
        exam, no_sandbox = self.exam, why_no_sandbox()
        if exam.library != library_digest():
            return Verdict(
                error="A worker has another mjcourse, NumPy or MuJoCo. Install the same."
            )
        if exam.require_sandbox and no_sandbox:
            return Verdict(error=f"A sandbox is required, and {no_sandbox}.")
        work = Work.of_code(exam.reference)
        self._warm_up()
        outcomes = self._run(work, exam.conditions.seed, hints=False)
        failure = next((outcome for outcome in outcomes if not outcome.passed), None)
        if exam.reference and failure:
            return Verdict(
                error=f"The reference itself fails {failure.name}: {failure.message}\nMend the"
                " test, or try another --seed, or a larger --time-limit or --memory."
            )
        return Verdict(outcomes, error=_graders_fault(outcomes, []), no_sandbox=no_sandbox)

    def _warm_up(self) -> None:
        """Compute the public seed's oracles, and compile kernels where confined code finds them."""
        terms = self.exam.conditions
        settings = Settings(
            "starter",
            self.exam.reference,
            DEFAULT_SEED,
            terms.extensions,
            hints=False,
            time_limit_s=terms.time_limit_s,
        )
        check(self._unit, settings)

    def _publicly(self, work: Work, outcomes: list[Outcome], early: list[Outcome]) -> list[Outcome]:
        """Explain each failure by the public seed, in a process that never saw the private one.

        Nothing that the first process wrote may be shown, since it could spell out its arguments.
        """
        if self.exam.conditions.seed == DEFAULT_SEED:
            return outcomes
        slow = [outcome.name for outcome in outcomes if outcome.fault == "timeout"][1:]
        failed = {outcome.name for outcome in outcomes if not outcome.passed} - {*slow}
        again = [outcome for outcome in early if outcome.name in failed]
        if failed and not self.exam.user:
            again = self._run(work, DEFAULT_SEED, hints=False, only=failed)
        explained = {one.name: one for one in again if not one.passed and one.fault != "grader"}

        def shown(private: Outcome) -> Outcome:
            unexplained = _SLOW_AGAIN if private.fault == "timeout" else _ONLY_PRIVATELY
            facts = private.name, private.title, private.points, private.extension, private.passed
            bare = Outcome(*facts, message="" if private.passed else unexplained)
            return replace(
                explained.get(private.name, bare), hint=private.hint, fault=private.fault
            )

        return list(map(shown, outcomes))

    def _run(
        self, work: Work, seed: str, hints: bool = True, only: Iterable[str] = ()
    ) -> list[Outcome]:
        exam = self.exam
        files = {f"{exam.folder}/{name}": data for name, data in (work.files | exam.data).items()}
        if any(word in data for data in files.values() for word in (b"matplotlib", b".display")):
            files |= _font_lists()
        with (
            self._scratch_folder() as scratch,
            contextlib.chdir(scratch),  # Messages then name the file as they do at home.
        ):
            root, hidden = Path.cwd(), (self._unit.root, *map(Path, exam.hidden))
            if exam.user:  # Tests may look for a preset in the current folder, so that stays ours.
                root.chmod(0o711)
                (root := root / "work").mkdir(exist_ok=True)
            settings = Settings(
                impl=str(root / exam.folder / work.main),
                text=decode_text(work.files[work.main]),
                seed=seed,
                extensions=exam.conditions.extensions,
                hints=hints,
                time_limit_s=exam.conditions.time_limit_s,
                confinement=SandboxSpec(
                    root, files, exam.conditions.memory_mb, not why_no_sandbox(), hidden, exam.user
                ),
                only=frozenset(only),
            )
            outcomes = check(self._unit, settings).outcomes
        return [
            replace(one, curves=one.curves and one.curves.thinned(_ROWS_KEPT)) for one in outcomes
        ]

    def _scratch_folder(self) -> contextlib.AbstractContextManager[str]:
        if why_no_sandbox():
            return tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        # Each worker covers it with a folder of its own, and one place lets one sandbox serve all.
        return contextlib.nullcontext(self._mount_point.name)


def _graders_fault(outcomes: list[Outcome], expected: list[Outcome]) -> str:
    for outcome in outcomes:
        if outcome.fault == "grader":
            return f"{outcome.name}: {outcome.message}"
    absent = {outcome.name for outcome in expected} - {outcome.name for outcome in outcomes}
    return f"{min(absent)} did not run." if absent else ""


@cache
def _font_lists() -> dict[str, bytes]:
    """Without its list of fonts, matplotlib would spend a student's time on making one."""
    import matplotlib.font_manager

    paths = Path(matplotlib.get_cachedir()).glob("fontlist-*.json")
    return {path.name: path.read_bytes() for path in paths}


def serve() -> None:
    """Answer requests until the parent hangs up. One without work asks about the reference."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to handle.
    gc.set_threshold(50_000)  # Each collection of everything walks through pytest and MuJoCo.
    line, judge = Line(), None
    request = line.exchange({"ready": True})
    while True:
        try:
            exam = Exam.from_json(request["exam"])
            if judge is None or judge.exam != exam or judge.reference.error:
                judge = Judge(exam, Path(tempfile.mkdtemp()))
            work = request["work"] and Work.from_json(request["work"])
            verdict = judge.verdict(work) if work else judge.reference
        except InputError as error:
            verdict = Verdict(error=str(error))
        except Exception:
            verdict = Verdict(error=traceback.format_exc(limit=-2))
        request = line.exchange(json.loads(json.dumps(verdict, default=vars)))


if __name__ == "__main__":
    serve()
