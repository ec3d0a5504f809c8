"""Commands for students: `mjc status`, `mjc check` and `mjc run`."""

import os
from typing import Annotated

import typer

from mjcourse.cli import terminal
from mjcourse.cli.options import AsJson, Impl, UnitName


def status(as_json: AsJson = False) -> None:
    """Show your progress, and what comes next."""
    from mjcourse.cli import check_report
    from mjcourse.grading.engine.progress import progress
    from mjcourse.units import find_course

    course = find_course()
    rows = [progress(unit) for unit in course.units]
    if as_json:
        terminal.say_json(
            [vars(row) | {"unit": row.unit.id, "title": row.unit.title} for row in rows]
        )
    else:
        check_report.show_progress(course, rows)


def check(
    unit_name: UnitName = "",
    impl: Impl = "",
    watch: Annotated[bool, typer.Option("--watch", help="Check again on every save.")] = False,
    extensions: Annotated[bool, typer.Option("--extensions", help="Add the bonus tests.")] = False,
    seed: Annotated[
        str, typer.Option(help="Test other random conditions. Default: $MJC_SEED or 0.")
    ] = "",
    seeds: Annotated[
        int,
        typer.Option(min=1, max=1000, help="How many seeds to try. Stops at the first that fails."),
    ] = 1,
    as_json: AsJson = False,
) -> None:
    """Test your code, and explain each failure."""
    from mjcourse.cli.check_report import show_runs
    from mjcourse.grading.engine.check import check_seeds, watch_file
    from mjcourse.grading.engine.progress import chosen_unit
    from mjcourse.grading.engine.settings import Settings

    skip_slow_start_up()
    unit = chosen_unit(unit_name)
    settings = Settings.from_environment(impl, seed, extensions, default_impl="starter")
    if not watch:
        runs = check_seeds(unit, settings, seeds)
        show_runs(unit, runs, seeds, as_json)
        raise typer.Exit(1 if runs[-1].failures else 0)
    settings.require_source(unit)
    for _ in watch_file(settings.source(unit).path):
        terminal.console().clear()
        show_runs(unit, check_seeds(unit, settings, seeds), seeds, as_json)
        if not as_json:
            terminal.say("Watching: save the file to check again, or press Ctrl+C to stop.", "dim")


def run(unit_name: UnitName = "") -> None:
    """Run your starter as a script, for your own experiments."""
    from mjcourse.grading.engine.progress import chosen_unit
    from mjcourse.grading.engine.run_student_file import run_as_script

    if failure := run_as_script(chosen_unit(unit_name).starter):
        typer.echo(failure, err=True)
        raise typer.Exit(1)


def skip_slow_start_up() -> None:
    """No test renders or uses large matrices, so skip OpenGL and the BLAS thread pool."""
    os.environ.setdefault("MUJOCO_GL", "disable")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
