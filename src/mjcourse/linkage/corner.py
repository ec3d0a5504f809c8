"""Model one corner of a vehicle as an ideal linkage."""

import warnings
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mjcourse.errors import InputError
from mjcourse.linkage.conditioning import LinkageWarning
from mjcourse.linkage.geometry import LinkageGeometry
from mjcourse.linkage.inertia import MassProperties
from mjcourse.linkage.mechanism import RACK
from mjcourse.linkage.mobility import Mobility, mobility_of
from mjcourse.linkage.solver import SINGULAR, Solutions, solve
from mjcourse.linkage.sweep import Sweep
from mjcourse.validation.arguments import real, real_array, require_known

MAX_POSITIONS = 100_000
_FAR_M = 20.0


class UnreachableError(InputError):
    """A position is out of reach. `what` is travel or rack, and `reachable_m` is its range."""

    def __init__(self, message: str, what: str = "", reachable_m: tuple[float, ...] = ()) -> None:
        super().__init__(message)
        self.what, self.reachable_m = what, reachable_m


class Linkage(LinkageGeometry):
    """Rigid `bodies`, each a list of hardpoints, attached to the `chassis`. It is immutable.

    Two bodies that share one point have a ball joint there; with two points they have a hinge. Each
    of the `rods` keeps two points a fixed distance apart. Each of the `sliders`, [point, a, b],
    keeps a point on the line through a and b. The `rack`'s points move along y. One body carries
    `wheel_centre` and, inboard of it on the wheel's axis, `spindle`.

    `steering_axis` names two points; without it, the axis is found from the rack's effect.
    `tyre_radius_m` is needed for scrub, trail and the roll centre, which also needs the centre
    plane, `centre_y_m`. If you give no radius, it is unknown (NaN), unless a tyre of 0.3 m would
    stand on z = 0. `masses` gives bodies and rods a mass in kg, or bodies `MassProperties`.
    """

    def __repr__(self) -> str:
        return (
            f"<Linkage, {self.side}: {', '.join([*self.mechanism.bodies, *self.mechanism.rods])}>"
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Linkage, **self._declaration()), (dict(self.hardpoints_m),)

    def moved(self, **hardpoints_m: ArrayLike) -> "Linkage":
        """A copy with some hardpoints at new positions."""
        require_known(hardpoints_m, self.hardpoints_m, "point")
        return Linkage(self._following(dict(hardpoints_m)), **self._declaration())

    def mirrored(self) -> "Linkage":
        """The corner on the other side of the car."""
        flip, across = np.array([1, -1, 1]), np.array([0, 2 * self.centre_y_m, 0])
        masses = {
            name: MassProperties(
                one.mass_kg, flip * one.centre_m + across, np.outer(flip, flip) * one.inertia_kg_m2
            )
            if isinstance(one, MassProperties)
            else one
            for name, one in self.masses.items()
        }
        side = "right" if self.side == "left" else "left"
        points = {name: flip * point + across for name, point in self.hardpoints_m.items()}
        declaration: dict[str, Any] = self._declaration() | {"side": side, "masses": masses}
        return Linkage(points, **declaration)

    def mobility(self) -> Mobility:
        """The degrees of freedom, and any loose or redundant parts. `str` gives a summary."""
        return self._mobility

    def sweep(self, travel_m: ArrayLike = 0.0, rack_m: ArrayLike = 0.0) -> Sweep:
        """Solve at each travel (the wheel centre's rise) and rack (its displacement to the left).

        The two broadcast to one list, in any order. Every position is reached by continuous motion
        from the design position, and so is on the same assembly branch.
        """
        targets_m = self._targets(travel_m, rack_m)
        solutions = self._solve(targets_m)
        last_m = targets_m[len(solutions.reached) - 1]
        if (solutions.reached[-1] != last_m / self.constraints.size_m).any():
            raise self._unreachable(*last_m)
        worst = [int(np.argmin(solutions.regularity))]
        worst_sweep = Sweep(
            self, targets_m[worst], Solutions(*(array[worst] for array in solutions))
        )
        if warning := worst_sweep.conditioning().warning:
            warnings.warn(warning, LinkageWarning, stacklevel=2)
        return Sweep(self, targets_m, solutions)

    def reachable_travel_m(self, rack_m: float = 0.0) -> tuple[float, float]:
        """The lowest and the highest travel, at which the linkage locks or could change branch."""
        rack = real(rack_m, "rack_m")
        if rack and not (ends := self.reachable_rack_m())[0] <= rack <= ends[1]:
            raise self._unreachable(0.0, rack)
        return self._farthest(-_FAR_M, rack)[0], self._farthest(_FAR_M, rack)[0]

    def reachable_rack_m(self) -> tuple[float, float]:
        """The lowest and the highest rack displacement, at zero travel."""
        if not self.mechanism.frames[RACK]:
            return 0.0, 0.0
        return self._farthest(0.0, -_FAR_M)[1], self._farthest(0.0, _FAR_M)[1]

    @cached_property
    def _mobility(self) -> Mobility:
        return mobility_of(self.constraints)

    def _solve(self, targets_m: np.ndarray) -> Solutions:
        if not self._mobility.is_suspension:
            raise InputError(
                f"A suspension has one motion, which lifts the wheel. {self._mobility}"
            )
        solutions = solve(self.constraints, targets_m)
        if not solutions.regularity[0] > SINGULAR:
            raise InputError(
                "The linkage is singular as drawn: a link constrains no motion in its direction."
            )
        return solutions

    def _farthest(self, travel_m: float, rack_m: float) -> list[float]:
        """The limit towards this target, rounded inwards so that a sweep can reach it."""
        reached_m = self._solve(np.array([[travel_m, rack_m]])).reached[0] * self.constraints.size_m
        return (
            np.sign(reached_m) * np.maximum(np.abs(reached_m) - 1e-5, 0).round(6) + 0.0
        ).tolist()

    def _unreachable(self, travel_m: float, rack_m: float) -> UnreachableError:
        what, wanted, ends = "rack", rack_m, self.reachable_rack_m()
        if not rack_m or ends[0] <= rack_m <= ends[1]:
            what, wanted, ends = "travel", travel_m, self.reachable_travel_m(rack_m)
        where = f" with the rack at {rack_m * 1e3:g} mm" if rack_m and what == "travel" else ""
        return UnreachableError(
            f"A {what} of {wanted * 1e3:g} mm is out of reach{where}. The linkage gets from"
            f" {ends[0] * 1e3:.1f} to {ends[1] * 1e3:.1f} mm, where it locks or branches."
            + (" Give it in metres." if abs(wanted) >= 5 else "")
            + (f" {self._mobility}" if self._mobility.redundant else ""),
            what,
            ends,
        )

    def _targets(self, travel_m: ArrayLike, rack_m: ArrayLike) -> np.ndarray:
        travel, rack = real_array(travel_m, "travel_m"), real_array(rack_m, "rack_m")
        sizes = {travel.size, rack.size} - {1} or {1}
        if max(travel.ndim, rack.ndim) > 1 or len(sizes) > 1 or not 0 < max(sizes) <= MAX_POSITIONS:
            raise InputError(
                f"travel_m and rack_m must be numbers, or equal lists of up to {MAX_POSITIONS:,}."
                f" Their shapes are {travel.shape} and {rack.shape}; flatten a grid with ravel()."
            )
        if rack.any() and not self.mechanism.frames[RACK]:
            raise InputError("This linkage has no rack, so rack_m must be 0.")
        return np.column_stack(np.broadcast_arrays(travel, rack))

    def _following(self, changes: dict[str, Any]) -> dict[str, Any]:
        """All points after the changes. A slider's second line point moves with its line."""
        points = {**self.hardpoints_m, **changes}
        for rider, start, end in self.mechanism.sliders.values():
            if end not in changes:
                to_rider, to_end = self.mechanism.at([rider, end]) - self.hardpoints_m[start]
                if to_rider.any():
                    ends = real_array([points[start], points[rider]], f"{start} and {rider}")
                    share = (to_end @ to_rider) / (to_rider @ to_rider)
                    points[end] = (1 - share) * ends[0] + share * ends[1]
        return points

    def _declaration(self) -> dict[str, Any]:
        settings = ("side", "shock", "steering_axis", "tyre_radius_m", "centre_y_m", "masses")
        return (
            {name: self.mechanism.frames[name] for name in ("chassis", "rack")}
            | {name: getattr(self.mechanism, name) for name in ("bodies", "rods", "sliders")}
            | {name: getattr(self, name) for name in settings}
        )
