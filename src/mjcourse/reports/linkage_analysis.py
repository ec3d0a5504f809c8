"""Run the analyses of one corner that `mjc linkage` reports."""

import warnings
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from functools import partial

import numpy as np

from mjcourse.errors import InputError
from mjcourse.linkage.axle import Axle
from mjcourse.linkage.conditioning import LinkageWarning
from mjcourse.linkage.corner import Linkage, UnreachableError
from mjcourse.linkage.geometry import STATE_THE_RADIUS
from mjcourse.linkage.model_comparison import mujoco_sweep
from mjcourse.linkage.nodebeam.checks import Check, further_checks
from mjcourse.linkage.nodebeam.generator import generate
from mjcourse.linkage.nodebeam.model import NodeBeamModel
from mjcourse.linkage.nodebeam.simulator import SimulationError
from mjcourse.linkage.simulated_sweep import Track
from mjcourse.linkage.sweep import Sweep
from mjcourse.reports.linkage_axle import AxleStudy, axle_study

POINTS = 41
_USUAL_TRAVEL_M, _USUAL_RACK_M = 0.08, 0.04


@dataclass(frozen=True)
class Study:
    linkage: Linkage
    design: Sweep
    bump: Sweep
    steer: Sweep | None
    model: NodeBeamModel | None
    checks: list[Check]
    tracks: dict[str, Track]
    """The bump sweep in nodes and beams and in MuJoCo, as far as each could be made."""
    notes: list[str]
    axle: AxleStudy | None = None

    def table(self) -> dict[str, np.ndarray]:
        """The rows of the bump sweep, and then those of the steering sweep."""
        parts = [sweep.columns() for sweep in (self.bump, self.steer) if sweep]
        return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}

    def as_json(self) -> dict[str, object]:
        return {
            "side": self.linkage.side,
            "mobility": asdict(self.linkage.mobility()),
            "reachable_travel_m": self.linkage.reachable_travel_m(),
            "design": {name: float(values[0]) for name, values in self.design.columns().items()},
            "drift_deg": {name: track.drift_deg for name, track in self.tracks.items()},
            "longest_step_s": self.model and self.model.budget.longest_step_s,
            "masses": [asdict(line) for line in self.model.mass_report()] if self.model else [],
            "checks": [asdict(check) for check in self.checks],
            "axle": self.axle and self.axle.as_json(),
            "notes": self.notes,
        }


def study(
    linkage: Linkage,
    travel_m: tuple[float, float] | None = None,
    rack_m: float | None = None,
    step_s: float = 5e-4,
    clearance_m: float | None = None,
    wheel_force_n: tuple[float, float, float] | None = None,
    axle: Axle | None = None,
) -> Study:
    """Sweep the travel between two ends, and the rack both ways. The defaults stay within reach.

    A corner that cannot be built from nodes and beams still gets its ideal curves, and a note.
    """
    notes = [str(linkage.mobility())] if linkage.mobility().redundant else []
    if not linkage.has_tyre:
        notes.append(f"Scrub, trail and the roll centre need the tyre's radius. {STATE_THE_RADIUS}")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", LinkageWarning)  # They become notes.
        travel = _through_zero(
            travel_m or _within(linkage.reachable_travel_m(), _USUAL_TRAVEL_M, "travel", notes)
        )
        bump, steer = linkage.sweep(travel), None
        if rack_m or (rack_m is None and linkage.mechanism.frames["rack"]):
            ends = (
                (-rack_m, rack_m)
                if rack_m
                else _within(linkage.reachable_rack_m(), _USUAL_RACK_M, "rack", notes)
            )
            steer = linkage.sweep(0.0, _through_zero(ends))
        notes += filter(None, (sweep.conditioning().warning for sweep in (bump, steer) if sweep))

        notes += _geometry_warnings(design := linkage.sweep())

        model, checks, tracks = None, [], {}
        try:
            model = generate(linkage, step_s=step_s)
        except InputError as error:
            notes.append(f"There is no node-beam model. {error}")
        if model:
            tour = _envelope(linkage, bump, steer, notes)
            checks = further_checks(
                model,
                travel_m=tour.travel_m,
                rack_m=tour.rack_m,
                clearance_m=clearance_m,
                wheel_force_n=wheel_force_n,
            )
        rigs = {"nodes and beams": model.sweep} if model else {}
        for name, sweep in (rigs | {"MuJoCo": partial(mujoco_sweep, linkage)}).items():
            try:
                tracks[name] = sweep(travel)
            except SimulationError as error:
                notes.append(f"The comparison with {name} failed. {error}")
        figures = axle_study(axle, bump, steer, notes) if axle else None
        return Study(linkage, design, bump, steer, model, checks, tracks, notes, figures)


def _geometry_warnings(design: Sweep) -> Iterator[str]:
    """Notes on geometry that is possible, but usually an input mistake."""
    if design.motion_ratio[0] < 0:
        yield "The shock lengthens as the wheel rises. Are its ends swapped, or does z point down?"
    if abs(design.motion_ratio[0]) > 5:
        yield f"The motion ratio is {design.motion_ratio[0]:.3g}. Is a rocker near dead centre?"
    if max(abs(design.toe_deg[0]), abs(design.camber_deg[0])) > 8:
        yield "The static toe or camber is over 8°. Check wheel_centre and spindle."


def _envelope(linkage: Linkage, bump: Sweep, steer: Sweep | None, notes: list[str]) -> Sweep:
    """The whole travel at one lock, straight ahead, and at the other lock."""
    if steer is None:
        return bump
    travel = np.r_[bump.travel_m, bump.travel_m[::-1], bump.travel_m]
    try:
        return linkage.sweep(travel, np.repeat([steer.rack_m[0], 0, steer.rack_m[-1]], len(bump)))
    except UnreachableError as error:
        notes.append(f"The checks are made with the rack centred. {error}")
        return bump


def _within(
    reachable_m: tuple[float, float], usual_m: float, what: str, notes: list[str]
) -> tuple[float, float]:
    low, high = max(-usual_m, 0.8 * reachable_m[0]), min(usual_m, 0.8 * reachable_m[1])
    if (low, high) != (-usual_m, usual_m):
        notes.append(
            f"The {what} can go only from {reachable_m[0] * 1e3:.1f} to"
            f" {reachable_m[1] * 1e3:.1f} mm, so its sweep is shortened."
        )
    return low, high


def _through_zero(ends: tuple[float, float]) -> np.ndarray:
    """Even steps from end to end, and the design position if it lies between."""
    rows = np.linspace(min(ends), max(ends), POINTS).round(12) + 0.0
    return np.union1d(rows, [0.0]) if rows[0] < 0 < rows[-1] else rows
