"""General commands: `mjc demo`, `mjc book`, `mjc doctor` and `mjc init`."""

import contextlib
import threading
import webbrowser
from pathlib import Path
from typing import Annotated

import typer

from mjcourse.cli import terminal
from mjcourse.cli.options import AsJson, OpenResult
from mjcourse.io.output import require_free
from mjcourse.io.text import read_text

Out = Annotated[Path | None, typer.Option(help="The folder to write in. Default: _build.")]


def demo(out: Out = None, open_it: OpenResult = False, as_json: AsJson = False) -> None:
    """Compare each reference solution with its oracles, and plot the results."""
    from mjcourse.cli import check_report
    from mjcourse.publishing.demo import run_demo, write_demo_page
    from mjcourse.units import bundled_course
    from mjcourse.units.course import nearby_course
    from mjcourse.units.shell_commands import mjc_command

    here = nearby_course()
    course = here if here and here.has_solutions else bundled_course()
    folder = out or (here.root if here else Path()) / "_build"
    require_free(folder, ["demo.html"])
    units = [
        unit for unit in course.published_units if unit.demo.is_file() or unit.kind == "project"
    ]
    showcases = {}
    with terminal.progress_bar(len(units)) as advance:
        for done, unit in enumerate(units):
            advance(unit.label, done)
            showcases[unit] = run_demo(unit)
    first_step = ["check", course.units[0].id] if here else ["init", "my-course"]
    page = write_demo_page(course, showcases, mjc_command(*first_step), folder)

    agreements = [(unit, one) for unit, show in showcases.items() for one in show.agreements]
    if as_json:
        rows = [vars(one) | {"id": unit.id, "holds": one.holds} for unit, one in agreements]
        terminal.say_json({"page": str(page.resolve()), "agreements": rows})
    else:
        check_report.show_agreements({unit: show.agreements for unit, show in showcases.items()})
        terminal.show_output_path("See it move", page, open_it)
        terminal.say()
        if here:
            check_report.show_how_to_start(here.units[0], "Start here")
        else:
            terminal.say(f"Start here: {mjc_command(*first_step)}", "bold")
    raise typer.Exit(0 if all(one.holds for _, one in agreements) else 1)


def book(
    unit_name: Annotated[
        str,
        typer.Argument(metavar="[UNIT]", help="Build only this unit's page.", show_default=False),
    ] = "",
    out: Out = None,
    fresh: Annotated[bool, typer.Option("--fresh", help="Execute every page again.")] = False,
    open_it: Annotated[
        bool, typer.Option("--open", help="Then serve it to this computer, and open it.")
    ] = False,
) -> None:
    """Build the book: every lesson and project brief."""
    from mjcourse.display.assets import missing_assets_note
    from mjcourse.publishing.book import build_book, build_folder
    from mjcourse.units import find_course
    from mjcourse.units.shell_commands import mjc_command

    course = find_course()
    only = course.unit(unit_name) if unit_name else None
    folder = out or course.root / "_build"
    terminal.say("Building. The first build runs every page's code, which takes some minutes.")
    with terminal.progress_bar(100) as advance:
        page = build_book(course, folder, only, fresh, advance)
    built = build_folder(folder, only)
    if note := missing_assets_note(read_text(built / "build.log")):
        terminal.say_wrapped(note, "yellow")
    terminal.say(f"The book: {page}")
    if open_it:
        _serve(built / "html", page)
    else:
        words = [only.id] if only else []
        command = mjc_command("book", *words, *(["--out", str(out)] if out else []), "--open")
        terminal.say(f"Its live figures and editors need a server. Start one: {command}")


def _serve(site: Path, page: Path) -> None:
    from mjcourse.publishing.serving import USUAL_PORT, book_server

    with book_server(site) as server, contextlib.suppress(KeyboardInterrupt):
        address = server.address + page.relative_to(site).as_posix()
        if server.server_port != USUAL_PORT:
            terminal.say_wrapped(
                f"Port {USUAL_PORT} is in use, perhaps by this book in another terminal. So the"
                " book has another address, where your saved edits will not appear.",
                "yellow",
            )
        terminal.say(f"Read it at {address}", "bold")
        terminal.say("Only this computer can open it. Press Ctrl+C here to stop.")
        # In a thread: a text-mode browser blocks this call, so the server would never start.
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server.serve_forever()


def doctor(as_json: AsJson = False) -> None:
    """Check your set-up, and say how to fix what is wrong."""
    from mjcourse.cli.doctor_checks import run_checks

    readings = list(run_checks())
    if as_json:
        terminal.say_json([vars(reading) for reading in readings])
    else:
        for reading in readings:
            terminal.say_pass_fail(reading.ok, f"{reading.subject}: {reading.finding}")
            if reading.advice:
                terminal.say(reading.advice, "yellow", indent=2)
    raise typer.Exit(0 if all(reading.ok for reading in readings) else 1)


def init(folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new folder.")]) -> None:
    """Make a workspace: the course without its solutions."""
    from mjcourse.cli import check_report
    from mjcourse.units import bundled_course
    from mjcourse.units.shell_commands import shell_line
    from mjcourse.units.workspace import create_workspace

    workspace = create_workspace(bundled_course(), folder.expanduser())
    terminal.say(f"Made a workspace of {len(workspace.units)} units. Go there:")
    terminal.say(shell_line("cd", str(folder.expanduser())) + "\n", indent=2)
    with contextlib.chdir(workspace.root):
        check_report.show_how_to_start(workspace.units[0], "Start here")
