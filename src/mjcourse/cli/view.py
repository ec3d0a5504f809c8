"""`mjc view`: a model file, or a student's own code, in motion."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mjcourse.cli import terminal
from mjcourse.cli.options import AsJson, Impl
from mjcourse.cli.student import skip_slow_start_up
from mjcourse.errors import InputError

if TYPE_CHECKING:
    from mjcourse.display.viewer import Viewer

_USUAL_SECONDS = 5.0


def view(
    what: Annotated[
        str,
        typer.Argument(
            metavar="[UNIT | MODEL.xml]",
            help="A unit (p01), or an MJCF or URDF file. Default: the unit you last worked on.",
            show_default=False,
        ),
    ] = "",
    impl: Impl = "",
    seconds: Annotated[
        float | None, typer.Option(min=0, max=3600, help="How long a model runs. Default: 5.")
    ] = None,
    key: Annotated[str, typer.Option(help="Start a model from this keyframe.")] = "",
    ctrl: Annotated[
        list[str] | None, typer.Option(help="Hold a model's actuator at a value: NAME=1.4.")
    ] = None,
    ghost: Annotated[
        Path | None,
        typer.Option(
            help="A second model, run with the same options and drawn as a transparent ghost."
        ),
    ] = None,
    show: Annotated[
        list[str] | None,
        typer.Option(
            help="For a model: frames, joints, contacts, forces or hidden. Can be repeated."
        ),
    ] = None,
    follow: Annotated[str, typer.Option(help="A model's body for the camera to follow.")] = "",
    out: Annotated[
        Path | None, typer.Option(help="The page to write. Default: _build/view/NAME.html.")
    ] = None,
    open_it: Annotated[
        bool | None,
        typer.Option("--open/--no-open", help="Open the page. Default: if run from a terminal."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show a model in 3-D, or your code's motion beside the expected motion."""
    skip_slow_start_up()
    from mjcourse.display.viewer_scripts import why_still
    from mjcourse.reports.model_view import SUFFIXES
    from mjcourse.units.course import nearby_course

    if out and out.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"--out must name an HTML file, such as {out / 'model.html'}.")
    path = Path(what).expanduser()
    if path.suffix.lower() in SUFFIXES:
        if impl:
            raise InputError("--impl is for a unit, and this is a model file. Leave it out.")
        duration_s = _USUAL_SECONDS if seconds is None else seconds
        viewer, notes = _of_model(path, duration_s, key, ctrl or [], ghost, show or [], follow)
        name, title = path.stem, path.name
    elif path.is_file() and path.suffix not in (".py", ".md"):
        raise InputError(f"{path} is not a model. Name a file that ends in {', '.join(SUFFIXES)}.")
    elif seconds is not None or key or ctrl or ghost or show or follow:
        raise InputError(
            "--seconds, --key, --ctrl, --ghost, --show and --follow are for a model file, such as"
            " model.xml. Leave them out for a unit: its experiment is fixed, and the other"
            " controls are on the page."
        )
    else:
        name, title, viewer = _of_unit(what, impl)
        notes = viewer.notes

    course = nearby_course()
    usual = (course.root if course else Path()) / "_build" / "view" / f"{name}.html"
    page, notes = viewer.save(out or usual, title), [*notes, *filter(None, [why_still()])]
    if as_json:
        terminal.say_json(
            {"page": str(page.resolve()), "caption": viewer.description, "notes": notes}
        )
    else:
        terminal.say_wrapped(viewer.description)
        for note in notes:
            terminal.say(note, "yellow")
        terminal.show_output_path(
            "See it", page, sys.stdout.isatty() if open_it is None else open_it
        )


def _of_model(
    path: Path,
    duration_s: float,
    key: str,
    ctrl: list[str],
    ghost: Path | None,
    show: list[str],
    follow: str,
) -> tuple["Viewer", list[str]]:
    from mjcourse.reports.model_view import model_viewer, run_model_file
    from mjcourse.units.shell_commands import mjc_command

    run = run_model_file(path, duration_s, key, ctrl)
    other = run_model_file(ghost.expanduser(), duration_s, key, ctrl) if ghost else None
    viewer = model_viewer(run, other, show, follow)
    notes = [*viewer.notes, *(f"MuJoCo warns: {warning}" for warning in run.warnings)]
    if run.overlap:
        notes.append(run.overlap)
    if run.drops_visuals:
        notes.append(
            "MuJoCo keeps only a URDF's collision shapes. To see the visual ones too, put this"
            ' inside <robot>: <mujoco><compiler discardvisual="false"/></mujoco>'
        )
    if run.keyframes and not key:
        command = mjc_command("view", str(path), "--key", run.keyframes[0])
        notes.append(f"It has keyframes ({', '.join(run.keyframes)}). To start from one: {command}")
    return viewer, notes


def _of_unit(name: str, impl: str) -> tuple[str, str, "Viewer"]:
    from mjcourse.grading.engine.progress import chosen_unit
    from mjcourse.grading.engine.settings import Settings
    from mjcourse.io.paths import display_path
    from mjcourse.publishing.unit_scripts import run_show
    from mjcourse.units import Course
    from mjcourse.units.shell_commands import mjc_command

    unit = chosen_unit(name)
    if not unit.view.is_file():
        others = ", ".join(one.id for one in Course(unit.root).units if one.view.is_file())
        raise InputError(
            f"{unit.label} has no 3-D view. Name a model file, or one of these units:"
            f" {others or 'none so far'}."
        )
    settings = Settings.from_environment(impl, default_impl="starter")
    settings.require_source(unit)
    source = settings.source(unit)
    try:
        viewer = run_show(unit.view, unit, source, "child", settings.time_limit_s)
    except (AssertionError, ValueError, TypeError, LookupError, ArithmeticError) as error:
        words = ["--impl", impl] if impl else []
        terminal.say(f"{display_path(source.path)} cannot be shown yet.", "bold")
        terminal.say(str(error), indent=2)
        terminal.say(f"For a full report: {mjc_command('check', unit.id, *words)}")
        raise typer.Exit(1) from None
    return unit.id, f"{unit.label}: {display_path(source.path)}", viewer
