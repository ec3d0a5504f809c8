"""`mjc grade`: grade a class."""

from pathlib import Path
from typing import Annotated

import typer

from mjcourse.cli import terminal
from mjcourse.cli.options import AsJson, OpenResult


def grade(
    unit_names: Annotated[
        list[str],
        typer.Option("--unit", metavar="UNIT", help="Such as p01. Repeat for more units."),
    ],
    submissions: Annotated[
        Path | None,
        typer.Argument(
            metavar="[SUBMISSIONS]",
            help="A folder or a zip. Default: the submissions already in the gradebook.",
            show_default=False,
        ),
    ] = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The term's folder.")] = Path("marks"),
    roster: Annotated[
        Path | None, typer.Option(help="The class list, or your platform's export.")
    ] = None,
    times: Annotated[
        Path | None, typer.Option(help="A table of students and submission times.")
    ] = None,
    teams: Annotated[Path | None, typer.Option(help="A table of students and their teams.")] = None,
    course: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The course to take the tests from.")
    ] = None,
    seed: Annotated[str, typer.Option(help="The seed. Default: $MJC_SEED, or a private one.")] = "",
    extensions: Annotated[bool | None, typer.Option(help="Add the bonus tests.")] = None,
    reveal: Annotated[
        bool | None, typer.Option(help="Show the private seed's numbers in the feedback.")
    ] = None,
    time_limit: Annotated[
        float | None, typer.Option(min=0.1, max=3600, help="Seconds per call. Default: 5.")
    ] = None,
    memory: Annotated[
        int | None, typer.Option(min=200, max=1_000_000, help="MB per student. Default: 2048.")
    ] = None,
    replace: Annotated[
        bool,
        typer.Option("--replace", help="This download, or --times, replaces the earlier ones."),
    ] = False,
    withdraw: Annotated[
        bool, typer.Option("--withdraw", help="Remove the unit from the term's marks.")
    ] = False,
    was: Annotated[
        str, typer.Option(metavar="UNIT", help="The unit's earlier number. Its marks are moved.")
    ] = "",
    retry: Annotated[
        bool,
        typer.Option("--retry", help="Retest code that timed out, crashed or lacked a module."),
    ] = False,
    no_sandbox: Annotated[
        bool | None,
        typer.Option(
            "--no-sandbox/--require-sandbox",
            help="If there is no sandbox: run students' code with your permissions, or stop.",
        ),
    ] = None,
    jobs: Annotated[
        int, typer.Option(min=0, max=512, help="Number of workers. 0: one per core.")
    ] = 0,
    scheduler: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Run on the Dask cluster at this address.")
    ] = "",
    open_it: OpenResult = False,
    as_json: AsJson = False,
) -> None:
    """Instructors: grade a class, and write marks and feedback.

    The term's folder keeps every attempt and time, and your grading options until you change them.
    """
    from mjcourse.classroom.ingest import GradingInputs
    from mjcourse.classroom.term import GradingOptions, open_term
    from mjcourse.classroom.workers import dask_pool, local_pool
    from mjcourse.classroom.workers.spec import settings_overrides
    from mjcourse.cli import class_report

    inputs = GradingInputs(submissions, roster, times, teams, replace)
    options = GradingOptions(
        settings_overrides(seed, extensions, time_limit, memory), reveal, no_sandbox, retry
    )
    with (
        terminal.warnings_as_notes() as notes,
        open_term(out, unit_names, course, submissions, was) as term,
    ):
        if withdraw:
            term.withdraw()
            for unit in term.units:
                terminal.say(
                    f"{unit.label} is withdrawn, and its pages and upload files are deleted."
                    " To restore it, grade each of its downloads again, with the same options,"
                    " roster, times and teams."
                )
            return
        with (
            dask_pool(scheduler) if scheduler else local_pool(jobs) as pool,
            terminal.progress_bar(100) as advance,
        ):
            report = term.grade(
                inputs, options, pool, lambda done, total: advance("Grading", 100 * done // total)
            )
    if as_json:
        terminal.say_json(class_report.as_json(report) | {"notes": notes()})
    else:
        terminal.say_notes(notes())
        class_report.show(report, show_seed="seed" not in options.conditions, open_it=open_it)
    raise typer.Exit(int(class_report.has_missing_marks(report)))
