"""Pack a bike's parameters into the records that its kernels read."""

import math
from typing import Any

import numpy as np

from mjcourse.bike.layout import CONSTANTS
from mjcourse.bike.mjcf import ENDS
from mjcourse.bike.params import Bike
from mjcourse.bike.parts import Drive
from mjcourse.constants import AIR_DENSITY_20C, JOULES_PER_WATT_HOUR

NO_DRIVE = Drive()
"""Stands in where a bike has none, since a kernel always takes the same arguments."""


def masses_kg(bike: Bike, cargo_kg: float) -> tuple[float, float]:
    """The whole mass, and that which a force along the road moves, with the wheels' inertia."""
    mass = sum(body.mass for body in bike.bodies(cargo_kg).values())
    mass += sum(wheel.mass_kg + wheel.carrier_kg for wheel in bike.wheels)
    spinning = sum(
        (one.moments_kg_m2[1] + one.armature_kg_m2) / one.radius_m**2 for one in bike.wheels
    )
    return mass, mass + spinning


def constants_record(bike: Bike, cargo_kg: float, step_s: float, model: Any = None) -> np.ndarray:
    """An array of one CONSTANTS. The lumped models have no MuJoCo `model`."""
    drive, record = bike.drive or NO_DRIVE, np.zeros(1, CONSTANTS)
    values = vars(drive) | vars(bike)
    values |= dict(zip(("mass_kg", "moving_kg"), masses_kg(bike, cargo_kg), strict=True))
    values |= {
        "step_s": step_s,
        "radius_m": bike.axles_m[:, 1],
        "drag_n_s2_per_m2": AIR_DENSITY_20C * bike.drag_area_m2 / 2,
        "shock_n_per_m": bike.rear_spring_n_per_m or 0.0,
        "shock_n_s_per_m": bike.rear_damper_n_s_per_m,
        "motor_peak_power_w": bike.motor_peak_power_w or math.inf,
        "battery_limit_a": drive.battery_limit_a or math.inf,
        "capacity_j": JOULES_PER_WATT_HOUR * drive.capacity_wh,
        "is_sprung": [getattr(bike, f"{end}_spring_n_per_m") is not None for end in ENDS],
    }
    values |= {
        f"has_{name}": getattr(bike, name) is not None for name in ("tyre", "drive", "swingarm")
    }
    if bike.tyre:
        values["relaxation_length_m"] = [one.relaxation_length_m for one in bike.tyres]
    if model is not None:
        axles_m = np.array([model.body(f"{end} carrier").pos[::2] for end in ENDS])
        values |= {
            "origin_m": model.body("frame").pos[::2],
            "pivot_m": axles_m[0] + (bike.swingarm.pivot_m if bike.swingarm else 0),
            "axles_m": axles_m,
            "frame_body": model.body("frame").id,
            "wheel_bodies": [model.body(f"{end} wheel").id for end in ENDS],
        }
    for name in values.keys() & set(CONSTANTS.names or ()):
        record[name] = values[name]
    return record


def swingarm_table(bike: Bike) -> np.ndarray:
    return bike.swingarm.table(bike.rear_travel_m) if bike.swingarm else np.zeros((5, 2))
