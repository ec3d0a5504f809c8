"""Commands that distribute the course and collect work: `release`, `update` and `submit`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from mjcourse.cli import terminal
from mjcourse.errors import InputError
from mjcourse.io.paths import display_path

_MOST_NAMED = 12


def release(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A folder, or a file.zip.")],
    unit_names: Annotated[
        list[str] | None,
        typer.Option("--unit", metavar="UNIT", help="Repeat for more units. Default: all."),
    ] = None,
    nbgrader: Annotated[bool, typer.Option("--nbgrader", help="Make an nbgrader course.")] = False,
    gradescope: Annotated[
        bool, typer.Option("--gradescope", help="Make a Gradescope autograder.")
    ] = False,
    github: Annotated[
        bool, typer.Option("--github", help="Make a template repository for GitHub.")
    ] = False,
    seed: Annotated[
        str, typer.Option(help="The private seed for nbgrader or Gradescope. Default: a new one.")
    ] = "",
    follow_through: Annotated[
        float,
        typer.Option(metavar="SHARE", help="For Gradescope: follow-through marks, from 0 to 1."),
    ] = 0.0,
) -> None:
    """Instructors: make a release for students, without solutions."""
    from mjcourse.units.course import bundled_course, nearby_course

    if nbgrader + gradescope + github > 1:
        raise InputError("Choose one of --nbgrader, --gradescope and --github.")
    if seed and not (nbgrader or gradescope):
        raise InputError("This release has no private seed. Use --seed only when you grade.")
    if follow_through and not gradescope:
        raise InputError("--follow-through is for --gradescope. For `mjc grade`, use policy.yaml.")
    course, folder = nearby_course() or bundled_course(), folder.expanduser()
    named = [course.unit(name) for name in unit_names or []]
    if foreign := [unit.folder for unit in named if unit not in course.units]:
        raise InputError(f"{foreign[0]} is not a unit of {course.root}. Move it there first.")
    if drafts := [unit for unit in named if unit.draft]:
        raise InputError(f"{drafts[0].readme} says `draft: true`. Remove that to release it.")
    units = [unit for unit in course.published_units if unit in named or not named]
    if nbgrader:
        from mjcourse.classroom.notebooks import write_nbgrader_course

        lines = write_nbgrader_course(course, units, folder, seed)
    elif gradescope:
        from mjcourse.classroom.integrations import write_gradescope

        lines = write_gradescope(course, units, folder, seed, follow_through)
    elif github:
        from mjcourse.classroom.integrations import write_github_template

        lines = write_github_template(course, units, folder)
    else:
        from mjcourse.classroom.release import describe_release, student_instructions, write_release

        write_release(course, units, folder)
        lines = describe_release(course, folder) + student_instructions(folder)
    terminal.say("\n".join(lines))


def update(
    source: Annotated[Path, typer.Argument(metavar="RELEASE", help="A zip, or a folder.")],
    force: Annotated[
        bool, typer.Option("--force", help="Accept an older release, or another course's.")
    ] = False,
) -> None:
    """Add your instructor's new units and corrections."""
    from mjcourse.classroom.release.update import update_workspace
    from mjcourse.units import find_course
    from mjcourse.units.shell_commands import course_script, mjc_command

    root = find_course().root
    changes = update_workspace(root, source.expanduser(), force)
    if not (changes.written or changes.removed or changes.new_starters or changes.moved_units):
        terminal.say(f"You have release {changes.release} already. Nothing has changed.")
        return
    terminal.say(f"Updated to release {changes.release}.", "bold")
    for old, new in changes.moved_units.items():
        terminal.say(f"{old} has a new number. Your work is now in {new}.", "yellow", indent=2)
    for place in changes.new_units:
        terminal.say(f"New unit: {place}", indent=2)
    in_new_units = tuple(f"{place}/" for place in changes.new_units)
    for heading, names in (("Updated", changes.written), ("Removed", changes.removed)):
        names = [name for name in names if not name.startswith((*in_new_units, "package/"))]
        for name in names[:_MOST_NAMED]:
            terminal.say(f"{heading}: {name}", indent=2)
        if names[_MOST_NAMED:]:
            terminal.say(f"and {len(names) - _MOST_NAMED} more", indent=4)
    for own, new in changes.new_starters.items():
        terminal.say(
            f"The starter has changed. Your work is unchanged in {display_path(root / own)}.",
            "yellow",
        )
        terminal.say(f"Copy the new parts from {display_path(root / new)}.", "yellow", indent=2)
    for name, copy in changes.set_aside.items():
        terminal.say(
            f"You had edited {name}. Your version is now {display_path(root / copy)}.", "yellow"
        )
    script = course_script()
    if script and script.parent.resolve() == root:
        terminal.say(f"What comes next: {mjc_command('status')}")
    else:
        terminal.say(
            f"The release has its own mjc. To use it, run this in {root}: python course.py status"
        )


def submit(
    unit_names: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[UNIT]...", help="Default: the unit you last worked on.", show_default=False
        ),
    ] = None,
    impl: Annotated[
        str, typer.Option(help="A notebook or .py file to hand in instead of the starter.")
    ] = "",
    out: Annotated[
        Path | None, typer.Option(help="The zip to write. Default: hand-ins/UNIT.zip.")
    ] = None,
) -> None:
    """Check your work, and write a zip to hand in."""
    from mjcourse.classroom.release.submit import checked_work, write_submission
    from mjcourse.cli import check_report
    from mjcourse.grading.engine.progress import current_unit
    from mjcourse.units import find_course
    from mjcourse.units.shell_commands import mjc_command

    os.environ.setdefault("MUJOCO_GL", "disable")  # No test renders.
    course = find_course()
    units = list(dict.fromkeys(map(course.unit, unit_names or []))) or [current_unit(course)]
    if impl and len(unit_names or []) != 1:
        raise InputError("With --impl, name the one unit that the file is for.")
    works = [checked_work(unit, impl) for unit in units]
    name = "+".join(unit.id for unit in units) if len(units) <= 3 else f"{len(units)}-units"
    path = out.expanduser() if out else course.root / "hand-ins" / f"{name}.zip"
    earlier = write_submission(works, path)
    for work in works:
        terminal.say_pass_fail(
            not work.run.failures, f"{work.unit.label}: {check_report.score_line(work.run)}"
        )
        for file in work.files:
            terminal.say(file, "dim", indent=2)
        for warning in work.warnings:
            terminal.say(f"Warning: {warning}", "yellow", indent=2)
        if work.run.failures:
            again = mjc_command("check", work.unit.id, *(["--impl", impl] if impl else []))
            terminal.say(f"See what fails: {again}", indent=2)
    if earlier:
        terminal.say(f"Your earlier zip is kept as {display_path(earlier)}.")
    terminal.say(f"Nothing has been sent. Upload this file: {path.resolve()}", "bold")
