"""Print test results, progress and demo results in the terminal."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from mjcourse.cli.terminal import say, say_json, say_pass_fail, say_wrapped
from mjcourse.grading.diagnosis.findings import STAGES, Findings
from mjcourse.grading.engine.progress import Progress
from mjcourse.grading.engine.results import NOT_WRITTEN, Outcome, Run
from mjcourse.grading.engine.settings import DEFAULT_SEED
from mjcourse.grading.formatting import failure_paragraphs
from mjcourse.io.paths import display_path
from mjcourse.publishing import Agreement
from mjcourse.units import Course, Unit
from mjcourse.units.shell_commands import mjc_command


def show_runs(unit: Unit, runs: list[Run], seeds: int, as_json: bool) -> None:
    """Print the last run of a check that was asked to try this number of `seeds`."""
    if as_json:
        say_json(runs[-1].summary() | {"seeds": [run.seed for run in runs]})
        return
    show_run(unit, runs[-1])
    if seeds > 1:
        passed = sum(not run.failures for run in runs)
        say(f"Seeds tried: {len(runs)}. Seeds on which every test passed: {passed}.")
    show_next_step(unit, runs[-1])


def show_run(unit: Unit, run: Run) -> None:
    """Print each test's result. An explanation or a hint is printed only once."""
    say(f"{unit.label}: {unit.title}", "bold")
    say(f"Testing {tested_name(run)}\n")
    for index, outcome in enumerate(run.outcomes):
        say_pass_fail(outcome.passed, outcome.title)
        if not outcome.passed:
            _show_failure(outcome, earlier=run.outcomes[:index])
    say()
    for note in run.notes:
        say(f"Note: {note}", "yellow")
    say(
        f"{score_line(run)} Tested {tested_name(run)}.",
        "bold red" if run.failures else "bold green",
    )


def show_next_step(unit: Unit, run: Run) -> None:
    """Suggest the next command after this run."""
    if run.is_reference:
        say(f"Test your own code: {mjc_command('check', unit.id, '--impl', 'starter')}")
    elif not run.failures:
        say(f"What comes next: {mjc_command('status')}")
    elif functions := run.functions_to_fix:
        say(f"Start with {functions[0]}().")
        if any(map(_has_run, run.failures)):
            curves = ", and see the curves" * any(outcome.curves for outcome in run.failures)
            say(f"Find the line{curves}: {_command('hint', unit, run)}")


def show_findings(unit: Unit, run: Run, findings: Findings, stage: int) -> None:
    """Print what the search found, up to this stage, and how to ask for more."""
    if not run.failures:
        say("Every test passes, so there is no hint.")
        return
    say()
    if any(map(_has_run, run.failures)) and any(one.slip == NOT_WRITTEN for one in run.failures):
        say("Some of your code is not written yet. This hint is about the rest.")
    for paragraph in findings.paragraphs(stage):
        prose, _, quoted = paragraph.partition("\n")
        say_wrapped(prose, "cyan")
        if quoted:
            say(quoted)
    if stage < findings.last_stage:
        command = _command("hint", unit, run, "--stage", str(stage + 1))
        say(f"For {STAGES[stage]}: {command}")
    elif any(map(_has_run, run.failures)):
        say(f"Step through the call that failed: {_command('replay', unit, run, '--pdb')}")


def _has_run(failure: Outcome) -> bool:
    """Not a stub, or code that could not be loaded, which the check already explains."""
    is_loaded = failure.fault in ("", "timeout", "crashed")
    return bool(failure.call) and is_loaded and failure.slip != NOT_WRITTEN


def _command(name: str, unit: Unit, run: Run, *more: str) -> str:
    tested = Path(run.tested)
    impl = () if tested == unit.starter else ("--impl", display_path(tested))
    return mjc_command(name, unit.id, *impl, *more)


def tested_name(run: Run) -> str:
    name = "the REFERENCE, not your code" if run.is_reference else display_path(Path(run.tested))
    return name if run.seed == DEFAULT_SEED else f"{name}, with seed {run.seed}"


def score_line(run: Run) -> str:
    failed = len(run.failures)
    line = f"{len(run.outcomes) - failed} passed, {failed} failed: "
    line += "{:g} of {:g} points".format(*run.score())
    if run.tests(extension=True):
        line += ", and {:g} of {:g} bonus points".format(*run.score(extension=True))
    return f"{line}."


def show_progress(course: Course, rows: list[Progress]) -> None:
    """Print the syllabus with each unit's state, then the first unfinished unit."""
    styles = {"done": "green", "in progress": "yellow", "not started": ""}
    width = max(len(row.unit.title) for row in rows)
    for level in sorted({row.unit.level for row in rows}):
        say(course.level_title(level), "bold")
        for row in (row for row in rows if row.unit.level == level):
            count = f"{row.passed} of {row.tests} tests pass" if row.tests else ""
            line = f"{row.unit.id:<5}{row.unit.title:<{width}}  {row.state:<13}{count}"
            say(line.rstrip(), styles[row.state], indent=2)
    say()
    upcoming = next((row.unit for row in rows if row.state != "done"), None)
    if upcoming:
        show_how_to_start(upcoming, "Next")
    else:
        say("Every unit is done.", "bold green")


def show_how_to_start(unit: Unit, heading: str) -> None:
    say(f"{heading}: {unit.label}, {unit.title}", "bold")
    say(f"Read   {mjc_command('book', '--open')}", indent=2)
    say(f"Edit   {display_path(unit.starter)}", indent=2)
    say(f"Check  {mjc_command('check', unit.id)}", indent=2)


def show_agreements(agreements: Mapping[Unit, Sequence[Agreement]]) -> None:
    """Print how closely each unit's reference solution agrees with its oracles."""
    for unit, rows in agreements.items():
        say(f"{unit.label}: {unit.title}", "bold")
        width = max(len(row.claim) for row in rows)
        for row in rows:
            gap = f"{row.error:.2g} {row.unit}".rstrip()
            say_pass_fail(row.holds, f"{row.claim:<{width}}  off by {gap} (limit {row.limit:.3g})")
        say()


def _show_failure(outcome: Outcome, earlier: list[Outcome]) -> None:
    for paragraph in failure_paragraphs(outcome, earlier):
        if paragraph.kind == "hint":
            say_wrapped(paragraph.text, "cyan", indent=2)
        else:
            say(paragraph.text, "dim" if paragraph.kind == "repeat" else "", indent=2)
