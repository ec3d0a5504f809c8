"""Write the HTML report of a ride."""

import matplotlib as mpl
import numpy as np
from matplotlib.figure import Figure

from mjcourse.bike.drawing import animate
from mjcourse.bike.trace import Trace
from mjcourse.constants import JOULES_PER_WATT_HOUR, KMH_PER_MPS
from mjcourse.display import Table, use_style
from mjcourse.display.pages import Section, report_html


def ride_summary(trace: Trace) -> dict[str, float]:
    """A ride's summary values, each under a name that gives its unit."""
    figures = {
        "distance (m)": trace.distance_m[-1] - trace.distance_m[0],
        "final speed (km/h)": KMH_PER_MPS * trace.speed_mps[-1],
        "top speed (km/h)": KMH_PER_MPS * trace.speed_mps.max(),
        "rear sag (mm)": 1e3 * trace.rear_sag_m,
        "front sag (mm)": 1e3 * trace.front_sag_m,
        "most squat (°)": trace.chassis_pitch_deg.max(),
        "rear on its stop (s)": trace.bottomed_s[0],
        "front on its stop (s)": trace.bottomed_s[1],
        "rear airborne (s)": trace.airborne_s[0],
        "front airborne (s)": trace.airborne_s[1],
    }
    if trace.bike.drive:
        figures["battery used (Wh)"] = trace.battery_energy_j / JOULES_PER_WATT_HOUR
    return {name: float(value) for name, value in figures.items()}


def summary_table(trace: Trace) -> Table:
    return Table(["", "value"], ride_summary(trace).items())


def ride_report(trace: Trace) -> str:
    """The animation, the curves and the energy ledger, as one page."""
    cargo_kg, totals = trace.model.body("cargo").mass[0], trace.ledger.totals_j()
    lead = (
        f"{trace.t_s[-1]:g} s with {cargo_kg:g} kg on the rack."
        f"{f' The bike {trace.ending}.' if trace.fell else ''}"
        f" Of {totals['rider'] + totals['motor']:.0f} J"
        f" supplied, the residual of the energy balance is {abs(totals['residual']):.2f} J."
    )
    film = (animate(trace), "The ride from the side, in real time.")
    with mpl.rc_context():
        use_style()
        curves = (
            _curves(trace),
            "Pitch is positive when the front is up. Travel is positive in compression, and"
            " includes sag.",
        )
        ledger = Table(
            ["entry", "J"], [[name, f"{round(j, 1) + 0.0:.1f}"] for name, j in totals.items()]
        )
        sentence = (
            "The first two entries are energy supplied, the next two are energy stored, and the"
            " rest are losses."
        )
        sections = [
            Section("The ride", table=summary_table(trace), pictures=[film]),
            Section("Speed, pitch, travel and load", pictures=[curves]),
            Section("Energy balance", [sentence], ledger),
        ]
        return report_html("mjcourse · cargo e-bike", "A ride", lead, sections)


def _curves(trace: Trace) -> Figure:
    panels: dict[str, dict[str, np.ndarray]] = {
        "speed (km/h)": {"": KMH_PER_MPS * trace.speed_mps},
        "pitch (°)": {
            "total": trace.pitch_deg,
            "road": trace.road_pitch_deg,
            "chassis": trace.chassis_pitch_deg,
        },
        "travel (mm)": {"rear": 1e3 * trace.rear_travel_m, "front": 1e3 * trace.front_travel_m},
        "wheel load (N)": {"rear": trace.rear_load_n, "front": trace.front_load_n},
    }
    return curves_figure(trace, panels)


def curves_figure(trace: Trace, panels: dict[str, dict[str, np.ndarray]]) -> Figure:
    """A panel against time for each axis label, with its curves by name."""
    figure = Figure(figsize=(11, 8.5))
    for axes, (label, curves) in zip(
        figure.subplots(len(panels), sharex=True), panels.items(), strict=True
    ):
        for name, values in curves.items():
            axes.plot(trace.t_s, values, linewidth=1.2, label=name)
        axes.set_ylabel(label)
        if len(curves) > 1:
            axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
    axes.set_xlabel("time (s)")
    return figure
