"""Commands for unit authors: `mjc new`, `mjc sync` and `mjc audit`."""

from typing import Annotated

import typer

from mjcourse.cli import terminal
from mjcourse.cli.options import AsJson, UnitNames
from mjcourse.io.paths import display_path


def new(
    name: Annotated[str, typer.Argument(help="The unit's folder, like l2_1_slip or p02_tyre.")],
    title: Annotated[str, typer.Option(help="Default: from the name.")] = "",
    level: Annotated[int | None, typer.Option(min=0, max=99, help="A project's level.")] = None,
) -> None:
    """Authors: start a unit from a small example that works."""
    from mjcourse.grading.engine.sync import sync
    from mjcourse.units import find_course
    from mjcourse.units.scaffold import create_unit
    from mjcourse.units.shell_commands import mjc_command

    unit = create_unit(find_course(), name, title, level)
    sync(unit)
    terminal.say(f"Made {unit.label} in {display_path(unit.folder)}. Rewrite its files, and then:")
    for command in ("sync", "audit", "book"):
        terminal.say(mjc_command(command, unit.id), indent=2)


def sync(
    unit_names: UnitNames = None,
    check: Annotated[
        bool, typer.Option("--check", help="Write nothing; fail if a file is out of date.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Authors: generate starters and hints from solutions."""
    from mjcourse.grading.engine.parallel import parallel_map
    from mjcourse.grading.engine.sync import sync
    from mjcourse.units.course import find_units
    from mjcourse.units.shell_commands import mjc_command

    units = find_units(unit_names)
    changes: dict[str, str] = {}
    with terminal.progress_bar(len(units)) as advance, parallel_map() as map_:
        for done, unit in enumerate(units):
            advance(unit.label, done)
            changes |= {
                display_path(path): how for path, how in sync(unit, not check, map_).items()
            }
    stale = "stale" in changes.values()
    if as_json:
        terminal.say_json(changes)
    else:
        for path, change in changes.items():
            terminal.say_pass_fail(change == "written", f"{path}: {change}")
        if stale:
            terminal.say(
                "An edited starter is never overwritten. To get a new one, rename it first."
            )
            terminal.say(f"To update the stale files: {mjc_command('sync')}")
        else:
            terminal.say("Every starter and every hint is up to date.")
    raise typer.Exit(int(stale))


def audit(
    unit_names: UnitNames = None,
    seeds: Annotated[
        int, typer.Option(min=1, max=1000, help="How many seeds to test the reference with.")
    ] = 1,
    grader: Annotated[
        bool,
        typer.Option("--grader", help="Instead, check that `mjc grade` gives the same results."),
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Authors: check that tests catch and explain each mistake."""
    from mjcourse.classroom.workers import local_pool
    from mjcourse.classroom.workers.audit import audit_grader
    from mjcourse.grading.engine.audit import AuditResult, audit
    from mjcourse.grading.engine.parallel import parallel_map
    from mjcourse.units.course import find_units

    units = find_units(unit_names)
    findings: list[AuditResult] = []
    with terminal.progress_bar(len(units)) as advance, parallel_map() as map_, local_pool() as pool:
        for done, unit in enumerate(units):
            advance(unit.label, done)
            findings += audit_grader(unit, pool) if grader else audit(unit, seeds, map_)
    problems = sum(bool(finding.problem) for finding in findings)
    if as_json:
        terminal.say_json([vars(finding) for finding in findings])
    else:
        for finding in dict.fromkeys(findings):
            terminal.say_pass_fail(not finding.problem, f"{finding.unit}: {finding.claim}")
            if finding.problem:
                terminal.say(finding.problem, indent=2)
        terminal.say(f"\n{len(findings) - problems} of {len(findings)} checks pass.", "bold")
    raise typer.Exit(int(problems > 0))
