"""Report an axle's anti-dive, anti-squat and Ackermann, as far as their inputs are given."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure

from mjcourse.display.pages import Section
from mjcourse.linkage.axle import Axle
from mjcourse.linkage.sweep import Sweep


class AxleCurve(NamedTuple):
    """One figure in percent, against the travel or the rack."""

    title: str
    along: str
    inputs_m: np.ndarray
    percent: np.ndarray
    headline: float
    """At the design height, or at the end of the rack's sweep."""


@dataclass(frozen=True)
class AxleStudy:
    axle: Axle
    curves: dict[str, AxleCurve]
    sentences: list[str]

    def as_json(self) -> dict[str, object]:
        headlines = {name: curve.headline for name, curve in self.curves.items()}
        return {"position": self.axle.position, **headlines}

    def section(self) -> Section:
        figure = Figure(figsize=(3.7 * len(self.curves), 3))
        for index, curve in enumerate(self.curves.values(), 1):
            axes = figure.add_subplot(1, len(self.curves), index)
            axes.plot(1e3 * curve.inputs_m, curve.percent)
            axes.set(title=f"{curve.title} (%)", xlabel=f"{curve.along} (mm)")
            if np.ptp(curve.percent) < 2:  # Otherwise rounding noise would fill the axes.
                axes.set_ylim(curve.headline - 2, curve.headline + 2)
        caption = (
            "An axle of this corner and its mirror image. At 100% anti-dive, anti-lift or"
            " anti-squat, the springs do not move. At 100% Ackermann, both wheels roll about"
            " one centre."
        )
        return Section("The axle", self.sentences, pictures=[(figure, caption)])


def axle_study(axle: Axle, bump: Sweep, steer: Sweep | None, notes: list[str]) -> AxleStudy | None:
    """The figures that can be made. `notes` gains what each of the others needs."""
    is_front, curves, sentences = axle.position == "front", {}, []
    for name, title, share, how, is_on_upright in (
        (
            "anti_dive_percent",
            "anti-dive" if is_front else "anti-lift in braking",
            "brake_share",
            f"the braking, by {'inboard' if axle.inboard_brakes else 'outboard'} brakes",
            not axle.inboard_brakes,
        ),
        (
            "anti_squat_percent",
            "anti-lift in driving" if is_front else "anti-squat",
            "drive_share",
            f"the drive, by {'hub motors' if axle.hub_motors else 'half-shafts'}",
            axle.hub_motors,
        ),
    ):
        inputs = {"cg_height": axle.cg_height_m, share: getattr(axle, share)}
        if is_on_upright and not axle.corner.has_tyre:
            inputs["tyre_radius"] = None
        if missing := [key for key, value in inputs.items() if value is None]:
            notes.append(f"For the {title}, state {' and '.join(missing)}.")
            continue
        percent = getattr(axle, name)
        design = float(percent()[0])
        curves[name] = AxleCurve(title, "travel", bump.travel_m, percent(bump.travel_m), design)
        sentences.append(
            f"The {title} is {round(design, 1) + 0.0:g}% at the design height,"
            f" with {inputs[share]:.0%} of {how}."
        )
    if steer and is_front and not axle.corner.has_tyre:
        notes.append("For Ackermann, state tyre_radius.")
    elif steer and is_front:
        rack_m = np.linspace(0, np.abs(steer.rack_m[[0, -1]]).min(), 21)[1:]
        values = axle.ackermann_percent(rack_m)
        curves["ackermann_percent"] = AxleCurve("Ackermann", "rack", rack_m, values, values[-1])
        left, right = np.abs(axle.steer_deg(rack_m[-1])).ravel()
        sentences.append(
            f"Ackermann is {values[-1]:.1f}% at {rack_m[-1] * 1e3:.3g} mm of rack to the left,"
            f" where the left wheel has turned by {left:.1f}° and the right by {right:.1f}°."
        )
    return AxleStudy(axle, curves, sentences) if curves else None
