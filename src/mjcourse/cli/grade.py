"""The command that grades a class."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mjcourse.cli.options import AsJson, OpenResult

if TYPE_CHECKING:
    from mjcourse.units import Course


def grade(
    unit_names: Annotated[
        list[str], typer.Option("--unit", metavar="UNIT", help="Such as p01. May be repeated.")
    ],
    submissions: Annotated[
        Path | None,
        typer.Argument(
            metavar="[SUBMISSIONS]",
            help="A folder or a zip. Default: what the gradebook holds already.",
            show_default=False,
        ),
    ] = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The term's folder.")] = Path("marks"),
    roster: Annotated[
        Path | None, typer.Option(help="A CSV: plain, or Canvas's, Moodle's or GitHub's own.")
    ] = None,
    times: Annotated[Path | None, typer.Option(help="A CSV of who handed in when.")] = None,
    seed: Annotated[str, typer.Option(help="Default: $MJC_SEED, or a private one.")] = "",
    extensions: Annotated[bool | None, typer.Option(help="Add the bonus tests.")] = None,
    reveal: Annotated[
        bool | None, typer.Option(help="Let feedback show what the private seed drew.")
    ] = None,
    time_limit: Annotated[
        float | None, typer.Option(min=0.1, max=3600, help="Seconds a call. Default: 5.")
    ] = None,
    memory: Annotated[
        int | None, typer.Option(min=200, max=1_000_000, help="MB a student. Default: 2048.")
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Count this download alone, and no earlier one.")
    ] = False,
    withdraw: Annotated[
        bool, typer.Option("--withdraw", help="Take the unit out of the term's marks.")
    ] = False,
    retry: Annotated[
        bool, typer.Option("--retry", help="Test again what timed out or crashed.")
    ] = False,
    require_sandbox: Annotated[
        bool, typer.Option("--require-sandbox", help="Run nothing without bubblewrap.")
    ] = False,
    jobs: Annotated[int, typer.Option(min=0, max=512, help="Judges. 0: one a core.")] = 0,
    scheduler: Annotated[str, typer.Option(metavar="ADDRESS", help="Run on Dask.")] = "",
    open_it: OpenResult = False,
    as_json: AsJson = False,
) -> None:
    """Instructors: grade a class, and write marks and feedback.

    A unit keeps its roster, times, seed, limits, --extensions and --reveal until you change them.
    """
    from mjcourse.classroom.judging import dask_pool, local_pool
    from mjcourse.classroom.term import open_term
    from mjcourse.cli import class_report, terminal
    from mjcourse.grading.engine.settings import Settings, variable

    course = _instructors_course(submissions, out)
    units = list(dict.fromkeys(map(course.unit, unit_names)))
    if withdraw:
        with open_term(out, course) as term:
            for unit in units:
                term.withdraw(unit)
                terminal.say(f"{unit.label} is out of the marks. Grade its download to undo that.")
            term.write_returns([])
        return
    given = {
        "seed": seed or variable("MJC_SEED") or None,
        "extensions": extensions,
        "time_limit_s": time_limit
        or (Settings().time_limit_s if variable("MJC_TIME_LIMIT") else None),
        "memory_mb": memory,
    }
    changes = {name: value for name, value in given.items() if value is not None}
    runs = []
    with open_term(out, course) as term:
        with dask_pool(scheduler) if scheduler else local_pool(jobs) as pool:
            for unit in units:
                term.take_in(unit, submissions, roster, times, replace)
                exam = term.exam(unit, require_sandbox, **changes)
                with terminal.progress_bar(100) as advance:
                    effort = term.judge(
                        unit,
                        exam,
                        pool,
                        retry,
                        lambda done, total: advance("Grading", 100 * done // total),
                    )
                runs.append(class_report.UnitRun(unit, exam.conditions.seed, effort))
                if reveal is not None:
                    term.gradebook.remember(unit.id, "reveal", reveal)
        sheets, set_aside = term.write_returns(units)

    report = class_report.ClassReport(out, runs, sheets, set_aside)
    if as_json:
        terminal.say_json(report.summary())
    else:
        report.show(show_seed=not given["seed"], open_it=open_it)
    raise typer.Exit(int(report.has_errors))


def _instructors_course(submissions: Path | None, out: Path) -> Course:
    """The course around the current folder, else the installed one; never a student's copy."""
    from mjcourse.errors import InputError
    from mjcourse.units import bundled_course
    from mjcourse.units.course import nearby_course

    course = nearby_course() or bundled_course()
    if submissions is None:
        return course
    if not submissions.exists():
        raise InputError(f"There is no {submissions}. Name the folder or zip that you downloaded.")
    for path, cure in {course.root: "Run mjc from", out.resolve(): "Put --out"}.items():
        if path.is_relative_to(submissions.resolve()):
            raise InputError(f"{path} lies among the submissions. {cure} outside {submissions}.")
    return course
