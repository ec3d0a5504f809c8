"""`mjc bike`: answer a designer's questions about a bike, or ride the course's longtail."""

from pathlib import Path
from typing import Annotated, Any, NamedTuple

import typer

from mjcourse.cli import terminal
from mjcourse.cli.options import AsJson, OpenResult
from mjcourse.constants import KMH_PER_MPS
from mjcourse.errors import InputError
from mjcourse.io.output import require_free, write_output

Number = float | None


def bike(
    file: Annotated[
        str | None,
        typer.Argument(help="Your YAML file, longtail, long_john, or a file of BicycleParameters."),
    ] = None,
    cargo: Annotated[Number, typer.Option(help="In kg. Default: FILE's rated load, or 58.")] = None,
    route: Annotated[
        Path | None, typer.Option(help="With FILE: a GPX or CSV route, for the range.")
    ] = None,
    speed: Annotated[Number, typer.Option(help="With FILE: in km/h. Default: 20.")] = None,
    bend: Annotated[
        Number,
        typer.Option(
            help="With FILE: the radius in m of the bend for the braking test. Default: 10."
        ),
    ] = None,
    friction: Annotated[
        Number,
        typer.Option(
            help="With FILE: the road's friction, which multiplies the tyre's grip. 1.3 is dry,"
            " and 0.7 is wet."
        ),
    ] = None,
    duration: Annotated[Number, typer.Option(help="The ride's duration in s. Default: 18.")] = None,
    flat: Annotated[bool, typer.Option("--flat", help="Leave out the hills.")] = False,
    full: Annotated[
        bool, typer.Option("--full", help="Ride with a slip tyre, a motor and a swingarm.")
    ] = False,
    out: Annotated[
        Path | None, typer.Option(help="The report. Default: _build/NAME.html, or ride.html.")
    ] = None,
    video: Annotated[
        Path | None, typer.Option(help="Also render a .gif or .webp. Needs OpenGL.")
    ] = None,
    viewer: Annotated[bool, typer.Option("--viewer", help="Replay it in MuJoCo's viewer.")] = False,
    open_it: OpenResult = False,
    as_json: AsJson = False,
) -> None:
    """Find a bike's sag, stability, tightest bend, braking and range. No FILE: a demo ride."""
    from mjcourse.bike.drawing import video_bytes, view

    of_design = {"--route": route, "--speed": speed, "--bend": bend, "--friction": friction}
    of_ride = {"--duration": duration, "--full": full or None}
    for option, value in (of_ride if file else of_design).items():
        if value is not None:
            cure = (
                "with a FILE. Leave out the option or the FILE"
                if file
                else "without a FILE, such as long_john"
            )
            raise InputError(f"{option} has no effect {cure}.")
    page = out or Path("_build", f"{Path(file).stem if file else 'ride'}.html")
    for path in filter(None, (page, video)):
        require_free(path.parent, [path.name])
    if file:
        results = _design(file, cargo, speed, bend, friction, route, flat)
    else:
        results = _ride(cargo, duration, flat, full)

    write_output(page.parent, {page.name: results.html})
    if as_json:
        terminal.say_json(results.figures | {"notes": results.notes, "report": str(page.resolve())})
    else:
        terminal.say(f"{results.text}\n")
        terminal.say_notes(results.notes)
        terminal.show_output_path("The report", page, open_it)
    if video:
        write_output(video.parent, {video.name: video_bytes(results.trace, video.suffix)})
    if viewer:
        view(results.trace)


class _BikeResults(NamedTuple):
    html: str
    text: str
    figures: dict[str, Any]
    trace: Any
    notes: list[str]


def _option(value: Number, name: str, default: float, **limits: Any) -> float:
    from mjcourse.validation.arguments import real

    return real(default if value is None else value, name, **limits)


def _speed_mps(speed_kmh: float, has_route: bool) -> float:
    from mjcourse.bike.routes.files import FASTEST_PACE_KMH

    fastest = FASTEST_PACE_KMH if has_route else 70
    if not 8 <= speed_kmh <= fastest:
        hint = f" {speed_kmh:g} m/s is {KMH_PER_MPS * speed_kmh:.3g} km/h." * (2.2 < speed_kmh < 8)
        raise InputError(f"--speed is {speed_kmh:g}, and must be from 8 to {fastest:g} km/h.{hint}")
    return speed_kmh / KMH_PER_MPS


def _design(
    file: str,
    cargo: Number,
    speed: Number,
    bend: Number,
    friction: Number,
    route: Path | None,
    flat: bool,
) -> _BikeResults:
    from mjcourse.bike import load_bike, load_route
    from mjcourse.bike.road import DRY_FRICTION
    from mjcourse.reports.bike_design import DesignStudy, design_report, design_text

    with terminal.warnings_as_notes() as notes:
        own = load_bike(file)
        speed_mps = _speed_mps(20 if speed is None else speed, has_route=route is not None)
        line = load_route(route, speed_mps, level=flat) if route else None
    study = DesignStudy(
        Path(file).stem,
        own,
        _option(cargo, "--cargo", own.cargo.rated_kg if own.cargo else 0, at_least=0, at_most=300),
        speed_mps,
        _option(bend, "--bend", 10, at_least=1),
        _option(friction, "--friction", DRY_FRICTION, at_least=0.05, at_most=2),
        line,
    )
    text = design_text(study) + ("" if route else "\n\nFor the range, add --route FILE.gpx.")
    trace = study.stops[study.cargo_kg, study.bend_m].trace
    return _BikeResults(design_report(study, notes()), text, study.answers, trace, notes())


def _ride(cargo: Number, duration: Number, flat: bool, full: bool) -> _BikeResults:
    from mjcourse.bike import TERRAIN, Bike, Road, ride
    from mjcourse.bike.simulate import MAX_DURATION_S
    from mjcourse.reports.bike_report import ride_report, ride_summary, summary_table

    seconds = _option(duration, "--duration", 18, above=0, at_most=MAX_DURATION_S)
    road = Road(() if flat else TERRAIN.features, length_m=max(TERRAIN.length_m, 12 * seconds))
    cargo_kg = _option(cargo, "--cargo", 58, at_least=0, at_most=300)
    with terminal.warnings_as_notes() as notes:
        trace = ride(seconds, cargo_kg, road, bike=Bike.full() if full else None)
    figures = ride_summary(trace) | {"ledger (J)": trace.ledger.totals_j()}
    return _BikeResults(ride_report(trace), repr(summary_table(trace)), figures, trace, notes())
