"""Define `RideConditions`: everything that differs from one of the robot's rides to the next."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

import numpy as np
from msgspec import Meta

from mjcourse.bike.road import Patch, Road
from mjcourse.bike.robot.hardware import long_john
from mjcourse.bike.routes.route import Route
from mjcourse.errors import InputError
from mjcourse.validation.arguments import real
from mjcourse.validation.schemas import Finite, NotNegative, Positive, Validated, limits

PERIOD_S = 0.05
PUSH_S = 0.2
RUN_OUT_M = 25.0  # The road goes on beyond the finish, further than the rider sees.
_POINTS_APART_M = 0.25


@dataclass(frozen=True)
class Bend(Validated):
    """An arc of a circle, between two distances along the route. Curvature is positive right."""

    start_m: Annotated[float, limits(at_least=2)]
    end_m: Finite
    curvature_per_m: Annotated[float, limits(at_least=-0.25, at_most=0.25)]

    def _check(self) -> None:
        real(self.end_m, "end_m", above=self.start_m)


@dataclass(frozen=True)
class Push(Validated):
    """A level force to the right, for 0.2 s, at the centre of mass of the frame and the rider."""

    time_s: NotNegative
    force_n: Annotated[float, limits(at_least=-5000, at_most=5000)]


@dataclass(frozen=True)
class RideConditions(Validated):
    """One ride. The bike starts upright at the origin, heading along x, on a level road."""

    length_m: Annotated[float, limits(at_least=1, at_most=5000)] = 50.0
    bends: tuple[Bend, ...] = ()
    """The route is straight elsewhere. Where bends overlap, their curvatures add."""
    wet: tuple[Patch, ...] = ()
    """The rider sees where these are, and not their friction."""
    pushes: tuple[Push, ...] = ()
    half_lane_m: Positive = 0.75
    time_limit_s: Annotated[float, limits(above=0, at_most=600)] = 15.0
    speed_mps: Annotated[float, limits(at_least=0, at_most=15)] = 5.0
    """At the start."""
    cargo_kg: Annotated[float, limits(at_least=0, at_most=150)] = 60.0
    wear: Annotated[float, limits(at_least=0, at_most=5)] = 1.0
    """Multiplies the servo's dry friction."""
    delay_s: Annotated[float, limits(at_least=0, at_most=1)] = 0.15
    """The age of the readings: a whole number of periods."""
    gyro_bias_rad_s: tuple[Finite, Finite, Finite] = (0.0, 0.0, 0.0)
    """Added to the roll, the pitch and the yaw gyro."""
    noise: NotNegative = 1.0
    """Multiplies the sensors' noise."""
    seed: Annotated[int, Meta(ge=0)] = 0
    """Of the noise."""

    def _check(self) -> None:
        if not math.isclose(self.delay_s / PERIOD_S, self.delay_periods, abs_tol=1e-6):
            raise InputError(f"delay_s must be a multiple of {PERIOD_S} s, not {self.delay_s:g}.")
        ends_m = [bend.end_m for bend in self.bends] + [patch.end_m for patch in self.wet]
        if max(ends_m, default=0.0) > self.length_m + RUN_OUT_M:
            raise InputError("A bend or a wet patch ends far beyond the finish. Increase length_m.")

    @property
    def delay_periods(self) -> int:
        """The delay, as a count of periods."""
        return round(self.delay_s / PERIOD_S)

    @property
    def briefing(self) -> dict[str, float]:
        """What the rider is told before the start."""
        told = ("delay_s", "length_m", "time_limit_s", "half_lane_m")
        return {"period_s": PERIOD_S} | {name: float(getattr(self, name)) for name in told}

    @cached_property
    def route(self) -> Route:
        """The middle of the lane, with a run-out beyond the finish."""
        middles = np.arange(_POINTS_APART_M / 2, self.length_m + RUN_OUT_M, _POINTS_APART_M)
        heading = np.zeros_like(middles)
        for bend in self.bends:
            turned_m = np.clip(middles, bend.start_m, bend.end_m) - bend.start_m
            heading -= bend.curvature_per_m * turned_m
        sides = _POINTS_APART_M * np.column_stack([np.cos(heading), np.sin(heading)])
        return Route(np.vstack([(0.0, 0.0), np.cumsum(sides, axis=0)]))

    @cached_property
    def road(self) -> Road:
        """Its friction, along the route."""
        return Road(self.wet, self.length_m + RUN_OUT_M)

    @cached_property
    def line(self) -> np.ndarray:
        """The route as a table, from `Route.line`."""
        return self.route.line(long_john())

    def push_n(self, time_s: float) -> float:
        """The mean force of the pushes over the period that begins at this time."""
        total = 0.0
        for push in self.pushes:
            overlap_s = min(time_s + PERIOD_S, push.time_s + PUSH_S) - max(time_s, push.time_s)
            total += push.force_n * max(overlap_s, 0.0) / PERIOD_S
        return total
