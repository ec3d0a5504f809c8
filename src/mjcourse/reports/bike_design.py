"""Answer a designer's questions about a bike, as tables, as JSON and as a page."""

import math
import textwrap
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.figure import Figure

from mjcourse.bike import Bike, BrakingLimit, Route, braking_limit, route_range, tightest_bend
from mjcourse.bike.braking import SQUEEZE_S
from mjcourse.bike.drawing import animate
from mjcourse.constants import KMH_PER_MPS
from mjcourse.display import BLUE, GREEN, GREY, RED, Table, use_style
from mjcourse.display.pages import Section, report_html
from mjcourse.reports.bike_report import curves_figure

Rows = list[dict[str, Any]]
_BEND_SPEEDS_KMH = (0, 10, 15, 20, 25, 30)
_FASTEST_SHOWN_KMH = 60.0


@dataclass(frozen=True)
class DesignStudy:
    """`cargo_kg` is the heaviest load. `speed_mps` is that of the wobble and of the stops."""

    name: str
    bike: Bike
    cargo_kg: float
    speed_mps: float
    bend_m: float
    friction: float
    route: Route | None

    @property
    def loads_kg(self) -> list[float]:
        return sorted(set(np.linspace(0, self.cargo_kg, 5).tolist()))

    @cached_property
    def answers(self) -> dict[str, Rows]:
        """A table for each question. Each column's name gives its unit."""
        tables = {
            "Sag": [self._sag(kg) for kg in self.loads_kg],
            "Self-stable speeds": [self._stability(kg) for kg in self.loads_kg],
            "Tightest bend": [self._bend(kmh) for kmh in _BEND_SPEEDS_KMH],
            "Braking": [self._braking(*case) for case in self.stops],
        }
        if self.route:
            tables["Range"] = [self._range(self.route, kg) for kg in self.loads_kg]
        return tables

    @cached_property
    def stops(self) -> dict[tuple[float, float | None], BrakingLimit]:
        return {
            (kg, radius_m): braking_limit(self.bike, kg, self.speed_mps, radius_m, self.friction)
            for kg in sorted({0.0, self.cargo_kg})
            for radius_m in (None, self.bend_m)
        }

    @property
    def notes(self) -> dict[str, str]:
        """How each table was found."""
        kmh, bike = f"{KMH_PER_MPS * self.speed_mps:.3g} km/h", self.bike
        notes = {
            "Sag": "At rest, with the rider on the bike. Sag is vertical. The last column names any"
            " end that has bottomed out.",
            "Self-stable speeds": "The speeds at which the bike recovers from a push with nobody"
            " steering: in Whipple's model with no slip, and on its tyres. They differ because"
            " tyres slip sideways, respond with a lag and have a round tread. Design with the"
            " speeds on tyres. Use Whipple's to compare with published bikes."
            f" The wobble is computed at {kmh}.",
            "Tightest bend": f"A steady bend with {self.cargo_kg:g} kg, with no margin for"
            f" entering it. The road's friction is {self.friction:g}, where 1.3 is dry.",
            "Braking": f"The hardest emergency stop from {kmh} in which the rider stays in"
            " control, with unlimited brakes and the ideal brake bias. The brake force"
            f" rises over {SQUEEZE_S:g} s. The distance includes that time, and the"
            " deceleration does not. A bend limits the brake force. Both values are for"
            " that force on a straight road, or in the bend if that is worse.",
        }
        if self.route:
            notes["Range"] = (
                f"{self.route.length_m / 1e3:.2f} km, with a target speed of {kmh}. The rider"
                f" gives at most {bike.rider_power_w:g} W. Up to {bike.assist_limit_kmh:g} km/h,"
                f" the assist is {bike.assist_ratio:g} times the rider's torque, within the"
                " motor's limits."
            )
            if found := self.route.smoothing:
                notes["Range"] += (
                    f" The track's noise is about {found.sideways_noise_m:.1f} m sideways and"
                    f" {found.height_noise_m:.1f} m in height, and {found.outliers} outliers were"
                    f" dropped. Low hills shorter than {found.shortest_hill_m:.0f} m are smoothed"
                    " out, and slow drift in height looks like hills. So compare the climb with a"
                    " map."
                )
            if any(row["range (km)"] < self.route.length_m / 1e3 for row in self.answers["Range"]):
                notes["Range"] += (
                    " If the range is shorter than the route, the rider finishes with no assist."
                )
            if not bike.drive:
                notes["Range"] += (
                    " There is no range, since the bike has no `drive` with a battery."
                )
        return notes

    def _sag(self, cargo_kg: float) -> dict[str, Any]:
        rest, p = self.bike.stance(cargo_kg), self.bike.whipple(cargo_kg).parameters
        bottomed = [
            end for end, is_so in zip(("rear", "front"), rest.is_bottomed, strict=True) if is_so
        ]
        return {
            "cargo (kg)": cargo_kg,
            "rear sag (mm)": 1e3 * rest.sag_m[0],
            "front sag (mm)": 1e3 * rest.sag_m[1],
            "rear load (N)": rest.load_n[0],
            "front load (N)": rest.load_n[1],
            "trail (mm)": 1e3 * p["c"],
            "on its stop": " and ".join(bottomed) or "no",
        }

    def _stability(self, cargo_kg: float) -> dict[str, Any]:
        on_tyres = self.bike.linear_model(cargo_kg, self.friction)
        wobble = on_tyres.modes(self.speed_mps).wobble
        return {
            "cargo (kg)": cargo_kg,
            "no slip (km/h)": _in_kmh(self.bike.whipple(cargo_kg).stable_speeds()),
            "on tyres (km/h)": _in_kmh(on_tyres.stable_speeds()),
            "wobble (Hz)": wobble.imag / math.tau,
            "its damping (%)": -100 * wobble.real / abs(wobble),
        }

    def _bend(self, speed_kmh: float) -> dict[str, Any]:
        bend = tightest_bend(self.bike, self.cargo_kg, speed_kmh / KMH_PER_MPS, self.friction)
        return {
            "speed (km/h)": speed_kmh,
            "rear wheel's radius (m)": bend.radius_m,
            "front wheel's radius (m)": bend.front_radius_m,
            "limit": bend.limit,
        }

    def _braking(self, cargo_kg: float, radius_m: float | None) -> dict[str, Any]:
        stop = self.stops[cargo_kg, radius_m]
        return {
            "cargo (kg)": cargo_kg,
            "bend (m)": radius_m or "straight",
            "m/s²": stop.deceleration_mps2,
            "stop (m)": stop.distance_m,
            "rear (N·m)": stop.brake_n_m[0],
            "front (N·m)": stop.brake_n_m[1],
            "limit": stop.limit,
        }

    def _range(self, route: Route, cargo_kg: float) -> dict[str, Any]:
        trip = route_range(self.bike, route, cargo_kg)
        return {
            "cargo (kg)": cargo_kg,
            "climb (m)": trip.climb_m,
            "time (min)": trip.time_s / 60,
            "mean (km/h)": KMH_PER_MPS * trip.distance_m / trip.time_s,
            "rider (Wh)": trip.rider_wh,
            "motor (Wh)": trip.motor_wh,
            "battery (Wh)": trip.battery_wh if self.bike.drive else math.nan,
            "range (km)": trip.range_m / 1e3,
            "pushed (m)": round(trip.pushed_m),
        } | ({"smoothed (m)": round(trip.shortest_hill_m)} if route.smoothing else {})


def _in_kmh(ranges: list[tuple[float, float]]) -> list[list[float]]:
    return (KMH_PER_MPS * np.array(ranges)).tolist()


def as_table(rows: Rows) -> Table:
    def cell(heading: str, value: Any) -> Any:
        if isinstance(value, list):
            spans = (
                f"{low:.1f} to {high:.1f}" if high < math.inf else f"above {low:.1f}"
                for low, high in value
            )
            return ", ".join(spans) or "none"
        if heading in ("cargo (kg)", "bend (m)") and not isinstance(value, str):
            return f"{value:g}"
        return "–" if isinstance(value, float) and math.isnan(value) else value

    return Table(list(rows[0]), [[cell(*item) for item in row.items()] for row in rows])


def design_text(study: DesignStudy) -> str:
    return "\n\n".join(
        f"{title}\n{textwrap.fill(study.notes[title], 100)}\n{as_table(rows)!r}"
        for title, rows in study.answers.items()
    )


def design_report(study: DesignStudy, warnings: list[str]) -> str:
    stop = study.stops[study.cargo_kg, study.bend_m].trace
    with mpl.rc_context():
        use_style()
        pictures: dict[str, list[Any]] = {
            "Self-stable speeds": [
                (
                    _modes(study),
                    "On its tyres, the bike balances itself where every curve is below zero.",
                )
            ],
            "Braking": [
                (
                    animate(stop),
                    "The loaded bike's stop in the bend. Check that the bike has the shape that"
                    " you intended.",
                ),
                (_stop(stop), "The same stop. The bend is to the left, so the lean is negative."),
            ],
        }
        sections = [
            Section(title, [study.notes[title]], as_table(rows), pictures.get(title, ()))
            for title, rows in study.answers.items()
        ]
        sections += [Section("Notes on the input", warnings)] if warnings else []
        bike = study.bike
        lead = (
            f"A wheelbase of {bike.wheelbase_m:g} m, a head angle of {bike.head_angle_deg:.3g}° and"
            f" {1e3 * bike.trail_m:.0f} mm of trail, with up to {study.cargo_kg:g} kg of cargo."
            " The frame and the rider are rigid."
        )
        return report_html("mjcourse · cargo e-bike", study.name, lead, sections)


def _modes(study: DesignStudy) -> Figure:
    loads_kg, speeds_kmh = sorted({0.0, study.cargo_kg}), np.linspace(1, _FASTEST_SHOWN_KMH, 240)
    figure = Figure(figsize=(11, 3.8))
    panels = figure.subplots(1, len(loads_kg), sharey=True, squeeze=False)[0]
    for axes, cargo_kg in zip(panels, loads_kg, strict=True):
        model = study.bike.linear_model(cargo_kg, study.friction)
        values = np.array([model.eigenvalues(kmh / KMH_PER_MPS) for kmh in speeds_kmh])
        kinds = {
            "no oscillation": (values.imag == 0, GREEN),
            "below 4 Hz": ((values.imag > 0) & (values.imag < 4 * math.tau), BLUE),
            "above 4 Hz": (values.imag >= 4 * math.tau, RED),
        }
        for label, (is_kind, color) in kinds.items():
            axes.plot(
                speeds_kmh[np.nonzero(is_kind)[0]],
                values.real[is_kind],
                ".",
                color=color,
                markersize=3,
                label=label,
            )
        axes.axhline(0, color=GREY, linewidth=1)
        axes.set(title=f"{cargo_kg:g} kg", xlabel="speed (km/h)", ylim=(-20, 6))
    panels[0].set_ylabel("growth rate (1/s)")
    panels[-1].legend(loc="upper left", bbox_to_anchor=(1, 1), markerscale=3)
    return figure


def _stop(trace: Any) -> Figure:
    return curves_figure(
        trace,
        {
            "speed (km/h)": {"": KMH_PER_MPS * trace.speed_mps},
            "angle (°)": {"lean": trace.roll_deg, "steer": trace.steer_deg},
            "off the line (m)": {"": trace.off_line_m},
            "wheel load (N)": {"rear": trace.rear_load_n, "front": trace.front_load_n},
        },
    )
