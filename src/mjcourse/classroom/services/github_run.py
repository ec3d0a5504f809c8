"""What runs in GitHub Actions: test each unit of the repository, and report the points."""

import base64
import json
import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from mjcourse.classroom.judging import Conditions, Exam, Pool, local_pool
from mjcourse.classroom.services.assessment import Assessment, NoVerdictError, assess, explanation
from mjcourse.classroom.wording import one_line
from mjcourse.errors import InputError
from mjcourse.grading.engine.results import Outcome
from mjcourse.grading.engine.settings import DEFAULT_SEED
from mjcourse.units import Course, Unit, find_course

_LONGEST_MESSAGE = 2000  # All the results must fit in one process's environment.


def report(course: Course) -> bool:
    """Write the run's summary, and the results for Classroom's reporter. True if all tests pass."""
    with local_pool(1) as pool:
        assessments = {unit: _assess(unit, pool) for unit in course.units}
    # The reporter's table weighs the tests of one "runner" alike, so each test is a runner.
    runners = {
        f"{unit.folder.name[0]}{unit.id.lstrip('p').replace('.', '_')}_test_{number}": outcome
        for unit, assessment in assessments.items()
        for number, outcome in enumerate(assessment.verdict.outcomes, start=1)
    }
    _append("GITHUB_ENV", (f"{name.upper()}_RESULTS={_encoded(runners[name])}" for name in runners))
    _append("GITHUB_OUTPUT", [f"runners={','.join(runners)}"])
    for unit, assessment in assessments.items():
        _append("GITHUB_STEP_SUMMARY", _summary(unit, assessment))
        print(_score_line(unit, assessment))
    return all(outcome.passed for outcome in runners.values())


def _assess(unit: Unit, pool: Pool) -> Assessment:
    return assess(unit.root, unit, Exam.of(unit, Conditions(DEFAULT_SEED)), pool)


def _encoded(outcome: Outcome) -> str:
    """One result, in the form that classroom-resources/autograding-grading-reporter reads."""
    status = "pass" if outcome.passed else "fail"
    test = {
        "name": outcome.title,
        "status": status,
        "score": outcome.points if outcome.passed else 0,
        # The log obeys a line that starts with `::`, and a student's code can print one.
        "message": one_line(explanation(outcome))[:_LONGEST_MESSAGE],
        "line_no": 0,
    }
    result = {"version": 1, "status": status, "max_score": outcome.points, "tests": [test]}
    return base64.b64encode(json.dumps(result).encode()).decode()


def _summary(unit: Unit, assessment: Assessment) -> Iterator[str]:
    yield f"## {_score_line(unit, assessment)}\n"
    yield _verbatim("\n".join(assessment.notes))
    for outcome in assessment.verdict.outcomes:
        yield f"{'✓' if outcome.passed else '✗'} {outcome.title}\n"
        yield _verbatim(explanation(outcome))


def _score_line(unit: Unit, assessment: Assessment) -> str:
    return f"{unit.label}: {assessment.verdict.score:g} of {assessment.max_score:g} points"


def _verbatim(text: str) -> str:
    """An indented block of Markdown, which nothing in the text can end."""
    return "".join(f"    {line}\n" for line in text.splitlines())


def _append(variable: str, lines: Iterable[str]) -> None:
    """A step speaks to the runner through files, which these variables name."""
    with Path(os.environ[variable]).open("a", encoding="utf-8", errors="replace") as file:
        file.writelines(f"{line}\n" for line in lines)


if __name__ == "__main__":
    try:
        sys.exit(0 if report(find_course()) else 1)
    except (NoVerdictError, InputError) as error:
        sys.exit(f"There are no points, because the tests could not run. {error}")
