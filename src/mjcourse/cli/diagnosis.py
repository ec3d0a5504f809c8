"""Commands that investigate a failure: `mjc hint` and `mjc replay`."""

import runpy
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mjcourse.cli import terminal
from mjcourse.cli.options import AsJson, Impl, OpenResult, UnitName
from mjcourse.cli.student import skip_slow_start_up

if TYPE_CHECKING:
    from mjcourse.grading.engine.settings import Settings
    from mjcourse.units import Unit


def hint(
    unit_name: UnitName = "",
    impl: Impl = "",
    stage: Annotated[
        int,
        typer.Option(min=1, max=3, help="1: the function. 2: the line. 3: the kind of mistake."),
    ] = 1,
    open_it: OpenResult = False,
    as_json: AsJson = False,
) -> None:
    """Find where your code goes wrong, one stage at a time, and plot its curves."""
    from mjcourse.cli import check_report
    from mjcourse.grading.engine.diagnose import diagnose

    unit, settings = _last_checked(unit_name, impl)
    run, findings = diagnose(unit, settings)
    if as_json:
        terminal.say_json(run.summary() | findings.summary())
        return
    if stage == 1 or not run.failures:
        check_report.show_run(unit, run)
        if any(outcome.curves for outcome in run.failures):
            from mjcourse.publishing.failure_plots import draw_failures

            terminal.show_output_path("The curves", draw_failures(unit, run), open_it)
    check_report.show_findings(unit, run, findings, stage)


def replay(
    unit_name: UnitName = "",
    impl: Impl = "",
    test: Annotated[
        str, typer.Option(help="Part of a test's title. Default: the failure to fix first.")
    ] = "",
    debug: Annotated[bool, typer.Option("--pdb", help="Step through it in the debugger.")] = False,
) -> None:
    """Save the call that failed, with its exact arguments, as a script, and run it."""
    from mjcourse.grading.diagnosis.explain import explain
    from mjcourse.grading.engine.check import check, recorded_run
    from mjcourse.grading.replay import chosen_failure, save_call
    from mjcourse.grading.rpc.source_map import SourceMap
    from mjcourse.io.paths import display_path

    unit, settings = _last_checked(unit_name, impl)
    run = recorded_run(unit, settings) or check(unit, settings)
    if not run.failures:
        terminal.say("Every test passes, so there is no call to replay.")
        return
    failure = chosen_failure(run, test)
    saved, script = save_call(unit, settings, run, failure)
    terminal.say(f"{failure.title} ({failure.name})", "bold")
    terminal.say(failure.message, indent=2)
    terminal.say(f"The call is saved in {display_path(script)}\n")
    if failure.fault in ("timeout", "crashed") and not debug:
        terminal.say(
            "The call is not run here, because it timed out or crashed. Add --pdb to step through"
            " it."
        )
        return
    try:
        if debug:
            terminal.say(
                "n: next line. s: step into a call. p NAME: print a value. q: quit.", "dim"
            )
            terminal.say(f"It returned {saved.run_test(debug=True)!r}")
        else:
            runpy.run_path(str(script), run_name="__main__")
    except Exception as error:
        terminal.say(explain(error, SourceMap(settings.source(unit).cells())))
        raise typer.Exit(1) from None


def _last_checked(unit_name: str, impl: str) -> tuple["Unit", "Settings"]:
    """With no file named, the file of the last check. Either way, that check's seed and tests."""
    from dataclasses import replace

    from mjcourse.grading.engine.check import modified_ns
    from mjcourse.grading.engine.progress import chosen_unit
    from mjcourse.grading.engine.results import last_run
    from mjcourse.grading.engine.settings import Settings, variable

    skip_slow_start_up()
    unit = chosen_unit(unit_name)
    settings = Settings.from_environment(impl, default_impl="starter")
    if (run := last_run(unit)) is None or not (tested := Path(run.tested)).is_file():
        return unit, settings
    if settings.impl == "starter" and not impl:
        newest = tested if run.is_current(unit) else max(tested, unit.starter, key=modified_ns)
        settings = replace(settings, impl=str(newest))
    elif settings.source(unit).path != tested:
        return unit, settings
    return unit, replace(settings, seed=variable("MJC_SEED") or run.seed, extensions=run.extensions)
