"""Grade one student's folder, as both services must."""

import re
from dataclasses import dataclass
from pathlib import Path

from mjcourse.classroom.collecting import collect_one
from mjcourse.classroom.judging import Exam, Pool
from mjcourse.classroom.records import Verdict, Work
from mjcourse.grading.engine.results import Outcome
from mjcourse.units import Unit
from mjcourse.units.starters import issued_starter, starter_state


class NoVerdictError(RuntimeError):
    """The fault may be the grader's, so no score may be reported."""


@dataclass(frozen=True)
class Assessment:
    verdict: Verdict
    notes: list[str]
    """For the student: which file was tested, or why none could be."""

    @property
    def max_score(self) -> float:
        return sum(outcome.points for outcome in self.verdict.outcomes)


def assess(folder: Path, unit: Unit, exam: Exam, pool: Pool) -> Assessment:
    """Choose the file to test as `mjc grade` does, and test it. Without one, every test fails."""
    hand_in = collect_one(folder, unit, _starter(unit))
    if hand_in.problem:
        failures = [
            Outcome(test.name, test.title, test.points, test.extension, False, hand_in.problem)
            for test in verdict_on(None, exam, pool).outcomes
        ]
        return Assessment(Verdict(failures, failures), [hand_in.problem])
    return Assessment(verdict_on(hand_in.work, exam, pool), list(hand_in.notes))


def verdict_on(work: Work | None, exam: Exam, pool: Pool) -> Verdict:
    """The verdict on the work; without work, on the reference."""
    ((_, verdict),) = pool.verdicts(exam, [("", work)])
    if verdict.error:
        raise NoVerdictError(verdict.error)
    return verdict


def explanation(outcome: Outcome) -> str:
    """Why a test failed, and the hint, as plain text. Empty if it passed."""
    hints = [f"Hint: {outcome.hint}"] if outcome.hint else []
    text = "" if outcome.passed else "\n\n".join([*outcome.details(), *outcome.notes, *hints])
    return text.replace("\0", "").encode(errors="replace").decode()  # Code can print anything.


def _starter(unit: Unit) -> str:
    """In a student's repository the starter as issued may be gone. Then its names must serve."""
    if unit.solution.is_file():
        return issued_starter(unit)
    state = starter_state(unit)
    starter = "" if state.missing else issued_starter(unit)
    if state.edited:
        names = re.findall(r"(?m)^(?:def|class) +(\w+)", starter)
        starter = "".join(f"def {name}(): raise NotImplementedError\n" for name in names)
    return starter
