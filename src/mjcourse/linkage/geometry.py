"""Define a corner in its design position: its mechanism, shock and masses."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mjcourse.errors import InputError, choose
from mjcourse.linkage.alignment import OUTBOARD
from mjcourse.linkage.constraints import Constraints
from mjcourse.linkage.inertia import MassProperties
from mjcourse.linkage.mechanism import Mechanism
from mjcourse.linkage.part_centre_lines import centre_lines
from mjcourse.validation.arguments import entries, real, require_known
from mjcourse.validation.schemas import NotNegative, Validated

_CARRIER_KG, _ARM_KG, _ROD_KG = 15.0, 3.0, 0.8
_USUAL_RADIUS_M = 0.3
STATE_THE_RADIUS = (
    "State `tyre_radius` in the file's units, or `tyre_radius_m` if there is no file."
)


@dataclass(frozen=True)
class Shock(Validated):
    """A spring and damper between two hardpoints. It has no preload in the design position."""

    top: str
    bottom: str
    stiffness_n_per_m: NotNegative = 30_000.0
    damping_n_s_per_m: NotNegative = 500.0

    @property
    def ends(self) -> tuple[str, str]:
        """The names of the (top, bottom) hardpoints."""
        return self.top, self.bottom


class LinkageGeometry:
    """A `Linkage`'s design data, without the solver. `Linkage` describes the arguments."""

    def __init__(
        self,
        hardpoints_m: Mapping[str, ArrayLike],
        *,
        chassis: Sequence[str],
        bodies: Mapping[str, Sequence[str]],
        rods: Mapping[str, Sequence[str]] | None = None,
        sliders: Mapping[str, Sequence[str]] | None = None,
        rack: Sequence[str] = (),
        side: str = "left",
        shock: Shock | None = None,
        steering_axis: Sequence[str] | None = None,
        tyre_radius_m: float | None = None,
        centre_y_m: float = 0.0,
        masses: Mapping[str, float | MassProperties] | None = None,
    ) -> None:
        self.mechanism = Mechanism(hardpoints_m, chassis, bodies, rods or {}, sliders or {}, rack)
        self.side, self.shock = side, shock
        self.carrier = self.mechanism.body_with("wheel_centre", "spindle")
        self.steering_axis = steering_axis and tuple(
            entries(steering_axis, "steering_axis", "two point names", 2)
        )
        height_m = self.hardpoints_m["wheel_centre"][2]
        if tyre_radius_m is None:  # Another height is no evidence: z = 0 need not be the ground.
            is_usual = math.isclose(height_m, _USUAL_RADIUS_M, rel_tol=0.01)
            tyre_radius_m = _USUAL_RADIUS_M if is_usual else math.nan
        if not (isinstance(tyre_radius_m, float) and math.isnan(tyre_radius_m)):
            tyre_radius_m = real(tyre_radius_m, "tyre_radius_m", above=0, at_most=3)
        self.tyre_radius_m: float = tyre_radius_m
        self.centre_y_m = real(centre_y_m, "centre_y_m")
        self.masses = dict(masses or {})
        self._check()
        self.constraints = Constraints(self.mechanism)

    @property
    def hardpoints_m(self) -> Mapping[str, np.ndarray]:
        """Each point in the design position, by name."""
        return self.mechanism.points_m

    @property
    def has_tyre(self) -> bool:
        """Whether the tyre's radius is known. If not, `tyre_radius_m` is NaN."""
        return not math.isnan(self.tyre_radius_m)

    def require_tyre(self, what: str) -> None:
        """Raise an InputError, which says that `what` needs it, if the radius is unknown."""
        if not self.has_tyre:
            raise InputError(f"{what} needs the tyre's radius. {STATE_THE_RADIUS}")

    def mass_properties(self, part: str) -> MassProperties:
        """A body's given properties, or an estimate from its points. A rod is two end masses."""
        bodies, rods = self.mechanism.bodies, self.mechanism.rods
        points = self.mechanism.at(choose(part, bodies | rods, "body or rod"))
        usual = _ROD_KG if part in rods else _CARRIER_KG if part == self.carrier else _ARM_KG
        given = self.masses.get(part, usual)
        if isinstance(given, MassProperties):
            return given
        if part in rods:
            return MassProperties.of_points(points, np.full(2, given / 2))
        return MassProperties.estimated(given, points)

    def members(self) -> dict[str, list[tuple[str, str]]]:
        """Each part's centre lines, as pairs of hardpoints."""
        return centre_lines(self.mechanism, self.carrier, self.shock.ends if self.shock else None)

    def _check(self) -> None:
        mechanism = self.mechanism
        mechanism.require_apart("spindle", "wheel_centre", "the wheel has no axis")
        axle = self.hardpoints_m["wheel_centre"] - self.hardpoints_m["spindle"]
        if abs(axle[1]) < np.linalg.norm(axle) / 2:
            raise InputError(
                "The wheel's axis, from spindle to wheel_centre, does not run along y."
                " Give the points with x forward, y to the left and z up."
            )
        if choose(self.side, OUTBOARD, "side") * axle[1] < 0:
            raise InputError(
                f"On the {self.side} side, wheel_centre must lie to the {self.side} of spindle, and"
                " y points left. Change the side, or take `mirrored()` of the other corner."
            )
        lines = {"shock": self.shock and self.shock.ends, "steering axis": self.steering_axis}
        for what, ends in lines.items():
            if ends:
                require_known(ends, self.hardpoints_m, "point")
                mechanism.require_apart(ends[0], ends[1], f"the {what} has no length")
        for part, mass in self.masses.items():
            choose(part, mechanism.bodies | mechanism.rods, "body or rod")
            if part in mechanism.rods or not isinstance(mass, MassProperties):
                real(mass, f"The mass of {part}", above=0)
            else:
                mass.require_plausible(part, mechanism.at(mechanism.bodies[part]))
