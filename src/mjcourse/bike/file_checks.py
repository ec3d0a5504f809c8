"""Refuse a bike's file that lacks a key, or whose numbers suggest a slip in a unit or a datum."""

import math
from typing import Any

from mjcourse.bike.params import Bike
from mjcourse.constants import KMH_PER_MPS
from mjcourse.errors import InputError
from mjcourse.validation.arguments import real

_REQUIRED = ("wheelbase_m", "head_angle_deg", "rear_wheel", "front_wheel", "frame", "fork", "rider")
_LEAST = {"spring_n_per_m": (1000.0, "N/m: 1 N/mm is 1000"), "damper_n_s_per_m": (20.0, "N·s/m")}


def require_complete(values: dict[str, Any], base: Bike | None, has_offset: bool) -> None:
    if has_offset and "trail_m" in values:
        raise InputError("fork_offset_m and trail_m each set the other. Keep one.")
    missing = [] if base else [key for key in _REQUIRED if key not in values]
    if not (base or has_offset or "trail_m" in values):
        missing.append("trail_m or fork_offset_m")
    for end in ("rear", "front"):
        spring, *others = (
            f"{end}_{key}" for key in ("spring_n_per_m", "damper_n_s_per_m", "travel_m")
        )
        was_sprung = base is not None and getattr(base, spring) is not None
        if values.get(spring) is not None and not was_sprung:
            missing += [key for key in others if key not in values]
        elif spring not in values and not was_sprung and values.keys() & others:
            missing.append(spring)
    if (
        values.get("drive")
        and "most_assist_n_m" not in values
        and not getattr(base, "most_assist_n_m", 0)
    ):
        missing.append("most_assist_n_m")
    if missing:
        cure = ", or name a preset as `base`" if set(missing) & set(_REQUIRED) else ""
        raise InputError(f"the bike also needs {', '.join(missing)}. Add that{cure}.")


def require_plausible(bike: Bike, values: dict[str, Any]) -> None:
    """Only the keys in `values`, which are the file's own, are doubted."""
    for end in ("rear", "front"):
        for name, (least, unit) in _LEAST.items():
            if (values.get(key := f"{end}_{name}") or math.inf) < least:
                raise InputError(f"{key} is {values[key]:g}. Give it in {unit}.")
        if (wheel := values.get(f"{end}_wheel")) and wheel.radius_m > 0.48:
            raise InputError(
                f"{end}_wheel has a radius_m of {wheel.radius_m:g}. Is it its diameter?"
            )
    if "fork" in values and abs(ahead_m := bike.fork.centre_m[0]) > 0.6:
        raise InputError(
            f"fork has its centre_m {ahead_m:g} m ahead of the front axle. Measure it from that"
            " axle, not the rear one: it is usually near −0.1."
        )
    if (rider := values.get("rider")) and rider.centre_m[1] < 0.5:
        raise InputError(
            f"rider has a centre_m only {rider.centre_m[1]:g} m high."
            " Give [ahead of the rear axle, above the ground]."
        )
    if (arm := values.get("swingarm")) and arm.pivot_m[1] > 0.7 * bike.rear_wheel.radius_m:
        raise InputError(
            f"swingarm has its pivot {arm.pivot_m[1]:g} m above the rear axle. Measure its points"
            " from that axle, not from the ground."
        )
    if "rolling_resistance" in values:
        real(bike.rolling_resistance, "rolling_resistance", at_most=0.2)
    _require_capable_drive(bike)
    bike.stance()


def _require_capable_drive(bike: Bike) -> None:
    """Otherwise the motor would stay idle or weak, and the range would be another bike's."""
    if not (drive := bike.drive):
        return
    if drive.capacity_wh < 50:
        raise InputError(
            f"drive has a capacity_wh of {drive.capacity_wh:g}. Give it in Wh: V × Ah."
        )
    most_kt = drive.empty_v * bike.rear_wheel.radius_m * KMH_PER_MPS / bike.assist_limit_kmh
    if drive.kt > most_kt:
        raise InputError(
            f"drive has a kt of {drive.kt:g}, whose back-EMF would stop the assist below"
            f" {bike.assist_limit_kmh:g} km/h. Make it less than {most_kt:.2f}, or leave it out."
            " For a mid-drive, state gear_range."
        )
    if (most := drive.kt * drive.current_limit_a * drive.gear_range) < 0.99 * bike.most_assist_n_m:
        raise InputError(
            f"most_assist_n_m is {bike.most_assist_n_m:g}, but the drive gives at most {most:.3g}"
            " N·m: kt × current_limit_a × gear_range. Raise one of those."
        )
