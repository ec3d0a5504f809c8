"""Define the swingarm, and tabulate a wheel's path and spring force against its travel."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from mjcourse.errors import InputError
from mjcourse.linkage import Linkage, trailing_arm
from mjcourse.validation.arguments import real
from mjcourse.validation.schemas import Finite, Validated

TRAVEL_M = (-0.10, 0.05)
"""A wheel's vertical travel from its unloaded spring: to full droop and, by default, the stop."""

ANGLE, TRAVEL, STROKE, LEVER, AHEAD = range(5)
"""The rows of a swingarm's table. LEVER is the stroke per radian, and AHEAD the axle's move."""
_POINTS = 201


@dataclass(frozen=True)
class Swingarm(Validated):
    """A hinged rear arm with a shock. Points are (x, z) from the unloaded rear axle.

    The bike's rear spring and damper then act at the shock, not at the wheel.
    """

    pivot_m: tuple[Finite, Finite] = (0.5, 0.02)
    shock_top_m: tuple[Finite, Finite] = (0.3, 0.33)
    shock_bottom_m: tuple[Finite, Finite] = (0.15, 0.02)

    def _check(self) -> None:
        real(self.pivot_m[0], "The pivot's x", at_least=0.2)
        self.table(TRAVEL_M[1])

    @cached_property
    def linkage(self) -> Linkage:
        """The arm and its shock as a trailing arm of `mjcourse.linkage`."""

        def at(point: tuple[float, float], y: float = 0.0) -> tuple[float, float, float]:
            return point[0], y, point[1]

        hardpoints = {"pivot_inner": at(self.pivot_m, -0.05), "pivot_outer": at(self.pivot_m, 0.05)}
        hardpoints |= {"wheel_centre": (0, 0, 0), "spindle": (0, -0.05, 0)}
        shock = {"top_m": at(self.shock_top_m), "bottom_m": at(self.shock_bottom_m)}
        return trailing_arm(hardpoints, shock=shock | {"bottom_on": "arm"})

    def table(self, bump_m: float) -> np.ndarray:
        """The arm's kinematics, to a little past both ends of its travel."""
        return _swept(self, bump_m)


@lru_cache(maxsize=64)
def _swept(arm: Swingarm, bump_m: float) -> np.ndarray:
    sweep = arm.linkage.sweep(_travels(bump_m))
    angle, ahead = np.arcsin(sweep.rotation("arm")[:, 0, 2]), sweep.wheel_centre_m[:, 0]
    stroke = arm.linkage.sweep().shock_length_m - sweep.shock_length_m
    if (np.diff(stroke) <= 0).any():
        raise InputError("The shock must keep shortening as the wheel rises. Move one of its ends.")
    lever = sweep.motion_ratio * (arm.pivot_m[0] - ahead)
    return np.array([angle, sweep.travel_m, stroke, lever, ahead])


def _travels(bump_m: float) -> np.ndarray:
    return np.linspace(TRAVEL_M[0] - 0.02, bump_m + 0.03, _POINTS)


class WheelPath(NamedTuple):
    """A wheel's suspension, in the frame's axes. A rigid one has a `bump_m` of 0."""

    bump_m: float
    travel_m: np.ndarray
    ahead_m: np.ndarray
    force_n: np.ndarray
    """The vertical force at the axle that the spring balances."""
    damping_n_s_per_m: np.ndarray


def wheel_path(
    spring: float | None,
    damper: float,
    bump_m: float,
    rake: float = 0.0,
    arm: Swingarm | None = None,
) -> WheelPath:
    """Of a slider that leans back by `rake`, in rad, or of a swingarm."""
    travel, bump_m = _travels(bump_m), bump_m if spring else 0.0
    stroke, ratio, ahead = travel, np.ones(_POINTS), -np.tan(rake) * travel
    if arm:
        table = arm.table(bump_m)
        stroke, ahead = table[STROKE], table[AHEAD]
        ratio = table[LEVER] / (arm.pivot_m[0] - ahead)
    return WheelPath(bump_m, travel, ahead, (spring or 1.0) * stroke * ratio, damper * ratio**2)
