"""Compute the figures of an axle of two mirrored corners: anti-dive, anti-squat and Ackermann."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from mjcourse.errors import InputError
from mjcourse.linkage.alignment import OUTBOARD
from mjcourse.linkage.corner import Linkage
from mjcourse.linkage.mechanism import RACK
from mjcourse.validation.arguments import instance, real_array
from mjcourse.validation.schemas import Fraction, Positive, Validated


@dataclass(frozen=True)
class Axle(Validated):
    """A corner of either side, its mirror image, and their place on the car.

    `brake_share` and `drive_share` are this axle's fractions of the car's braking and driving
    force. `cg_height_m` is above the ground. By default the brakes act on the uprights, and the
    drive comes through half-shafts. Each figure is an array, with a row for each travel or rack.
    """

    corner: Linkage
    position: Literal["front", "rear"]
    wheelbase_m: Positive
    cg_height_m: Positive | None = None
    brake_share: Fraction | None = None
    drive_share: Fraction | None = None
    inboard_brakes: bool = False
    hub_motors: bool = False

    def _check(self) -> None:
        size_m = instance(self.corner, "corner", Linkage).constraints.size_m
        for name, length_m in (("wheelbase", self.wheelbase_m), ("cg_height", self.cg_height_m)):
            if length_m and not size_m / 10 < length_m < 100 * size_m:
                raise InputError(
                    f"A {name} of {length_m:g} m does not fit this corner. Check its unit."
                )

    def anti_dive_percent(self, travel_m: ArrayLike = 0.0) -> np.ndarray:
        """The share of braking's load transfer that the links carry. At the rear, anti-lift."""
        return self._anti_percent(travel_m, "brake_share", not self.inboard_brakes)

    def anti_squat_percent(self, travel_m: ArrayLike = 0.0) -> np.ndarray:
        """The share of driving's load transfer that the links carry. At the front, anti-lift."""
        return self._anti_percent(travel_m, "drive_share", self.hub_motors)

    def steer_deg(self, rack_m: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
        """The left and the right wheel's turn to the left, from its static toe."""
        if not self.corner.mechanism.frames[RACK]:
            raise InputError("This axle has no rack, so it does not steer.")
        rack = real_array(rack_m, "rack_m")
        left = self.corner if self.corner.side == "left" else self.corner.mirrored()
        static_deg = left.sweep().toe_deg
        return static_deg - left.sweep(0, rack).toe_deg, left.sweep(0, -rack).toe_deg - static_deg

    def ackermann_percent(self, rack_m: ArrayLike) -> np.ndarray:
        """100·(inner − outer)/(ideal inner − outer): 0 for parallel steering, NaN straight ahead.

        The ideal has cot(outer) − cot(inner) = t/wheelbase, where t is the distance between the
        steering axes at the ground.
        """
        self.corner.require_tyre("Ackermann")
        left, right = np.radians(self.steer_deg(rack_m))
        inner, outer = np.where(left + right > 0, (left, right), (-right, -left))
        design = self.corner.sweep()
        contact_m = OUTBOARD[self.corner.side] * (design.contact_m[0, 1] - self.corner.centre_y_m)
        track_m = 2 * (contact_m - design.scrub_m[0])
        if not track_m > 0:
            raise InputError("The wheel is not outboard of the car's centre plane. Set centre_y.")
        ideal = np.arctan2(
            np.sin(outer), np.cos(outer) - track_m / self.wheelbase_m * np.sin(outer)
        )
        # Both differences go as the angle squared, so at smaller angles they are rounding.
        needed = np.where(np.abs(outer) > 1e-5, ideal - outer, np.nan)
        return 100 * (inner - outer) / needed

    def _anti_percent(self, travel_m: ArrayLike, share: str, on_upright: bool) -> np.ndarray:
        """By virtual work, a force Fx loads the spring as a vertical force Fx·dx/dz would.

        If the upright takes the torque, Fx acts on it at the ground; if a shaft does, at the hub.
        """
        fraction = getattr(self, share)
        if fraction is None or self.cg_height_m is None:
            raise InputError(f"This figure needs the height of the centre of gravity, and {share}.")
        if on_upright:
            self.corner.require_tyre("This figure")
        sweep = self.corner.sweep(travel_m)
        point_m = sweep.contact_m if on_upright else sweep.wheel_centre_m
        forward, _, up = sweep.path_tangent(self.corner.carrier, point_m).T
        sign = 1 if self.position == "front" else -1
        return 100 * sign * fraction * forward / up * self.wheelbase_m / self.cg_height_m
