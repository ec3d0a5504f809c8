"""Find the tightest steady bend that a bike can take."""

import math
from dataclasses import dataclass

import numpy as np

from mjcourse.bike.linear.whipple_model import derived_quantities
from mjcourse.bike.params import Bike
from mjcourse.bike.road import DRY_FRICTION
from mjcourse.validation.arguments import real


@dataclass(frozen=True)
class TightestBend:
    """A steady bend on level ground."""

    radius_m: float
    """Of the rear wheel's track."""
    front_radius_m: float
    limit: str
    """What forbids a tighter one: "steering lock", "ground clearance" or "grip"."""


def tightest_bend(
    bike: Bike, cargo_kg: float = 0.0, speed_mps: float = 0.0, friction: float = DRY_FRICTION
) -> TightestBend:
    """From geometry and statics, at this speed of the centre of mass. It leaves no margin."""
    speed, friction = real(speed_mps, "speed_mps", at_least=0), real(friction, "friction", above=0)
    p, loads_n = derived_quantities(bike.whipple(cargo_kg).parameters), bike.stance(cargo_kg).load_n
    pairs = list(zip(bike.tyres, loads_n, strict=True))
    grip = min(float(one.tyre.peaks(load_n, mu=friction).mu_y) for one, load_n in pairs)
    crown = sum(one.crown_radius_m * load_n for one, load_n in pairs) / loads_n.sum()

    # Upright at full lock, the two wheels turn about the point where their axles' lines cross.
    lock, axis = math.radians(bike.steer_limit_deg), np.array([math.sin(p.lam), 0, math.cos(p.lam)])

    def steered(vector: np.ndarray) -> np.ndarray:
        along = axis * (axis @ vector)
        return along + (vector - along) * math.cos(lock) + np.cross(axis, vector) * math.sin(lock)

    axle, centre = steered(np.array([0, 1.0, 0])), steered(np.array([-p.c, 0, -p.rF]))
    down = np.array([0, 0, 1.0]) - axle * axle[2]
    ahead, aside, _ = centre + (p.w + p.c, 0, 0) + p.rF * down / np.linalg.norm(down)
    radii = {"steering lock": aside - ahead * axle[1] / axle[0]}

    # At each lean, the weight's moment about the tyres' line balances one side acceleration.
    leans = np.linspace(0, math.radians(bike.lean_limit_deg), 1001)
    inward, height = (-p.zT - crown) * np.sin(leans), (-p.zT - crown) * np.cos(leans) + crown
    accelerations = p.g * inward / (height + p.ST / p.mT * np.cos(leans))
    most, cause = min((grip * p.g, "grip"), (accelerations[-1], "ground clearance"))
    if speed:  # The centre of mass runs inside the wheels' track.
        radii[cause] = speed**2 / most + np.interp(most, accelerations, inward)
    limit = max(radii, key=radii.__getitem__)
    front_m = (
        math.hypot(radii[limit] - aside, ahead)
        if limit == "steering lock"
        else math.hypot(radii[limit], p.w)
    )
    return TightestBend(float(radii[limit]), front_m, limit)
