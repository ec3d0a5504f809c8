"""Refuse a bike's file that lacks a key, or whose numbers suggest a slip in a unit or a datum."""

import math
from typing import Any

from mjcourse.bike.params import Bike
from mjcourse.constants import KMH_PER_MPS
from mjcourse.errors import InputError

_REQUIRED = ("wheelbase_m", "head_angle_deg", "rear_wheel", "front_wheel", "frame", "fork", "rider")
_LEAST = {
    "spring_n_per_m": (1000.0, "N/m: 1 N/mm is 1000 N/m, and 1 lb/in is 175 N/m"),
    "damper_n_s_per_m": (20.0, "N·s/m"),
}
_USUAL_DAMPING_RATIO, _USUAL_END_KG = 0.35, 70.0
_MOST_ROLLING_RESISTANCE, _FASTEST_NO_LOAD_KMH = 0.05, 120.0
_BOX_OVERLAP_M = 0.05  # A real box has cut corners.


def require_complete(values: dict[str, Any], base: Bike | None, has_offset: bool) -> None:
    if has_offset and "trail_m" in values:
        raise InputError("fork_offset_m and trail_m determine each other. Keep one.")
    _require_spring_units(values)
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
        hints = "".join(_damper_hint(values, end, missing) for end in ("rear", "front"))
        raise InputError(f"the bike also needs {', '.join(missing)}. Add that{cure}.{hints}")


def _require_spring_units(values: dict[str, Any]) -> None:
    for end in ("rear", "front"):
        for name, (least, unit) in _LEAST.items():
            value = values.get(key := f"{end}_{name}")
            if isinstance(value, int | float) and 0 < value < least:
                raise InputError(f"{key} is {value:g}. Give it in {unit}.")


def _damper_hint(values: dict[str, Any], end: str, missing: list[str]) -> str:
    """No spec sheet gives a damper's rate."""
    key, spring = f"{end}_damper_n_s_per_m", values.get(f"{end}_spring_n_per_m")
    if key not in missing or not isinstance(spring, int | float) or not 0 < spring < math.inf:
        return ""
    rate = 2 * _USUAL_DAMPING_RATIO * math.sqrt(spring * _USUAL_END_KG)
    return (
        f" If you do not know it, try {key}: {round(rate, -1):.0f}, which is"
        f" {_USUAL_DAMPING_RATIO:.0%} of critical damping with {_USUAL_END_KG:g} kg on that spring."
    )


def require_plausible(bike: Bike, values: dict[str, Any]) -> None:
    """Only the keys in `values`, which the file itself sets, are checked."""
    for end in ("rear", "front"):
        if (wheel := values.get(f"{end}_wheel")) and wheel.radius_m > 0.48:
            raise InputError(
                f"{end}_wheel has a radius_m of {wheel.radius_m:g}. Did you give the diameter?"
            )
    if "fork" in values and abs(ahead_m := bike.fork.centre_m[0]) > 0.6:
        raise InputError(
            f"fork has its centre_m {ahead_m:g} m ahead of the front axle. Measure it from that"
            " axle, not the rear one: it is usually near −0.1."
        )
    if (rider := values.get("rider")) and rider.centre_m[1] < 0.5:
        raise InputError(
            f"rider has a centre_m only {rider.centre_m[1]:g} m high. Give [distance ahead of the"
            " rear axle, height above the ground]."
        )
    if (arm := values.get("swingarm")) and arm.pivot_m[1] > 0.7 * bike.rear_wheel.radius_m:
        raise InputError(
            f"swingarm has its pivot {arm.pivot_m[1]:g} m above the rear axle. Measure its points"
            " from that axle, not from the ground."
        )
    if "rolling_resistance" in values and bike.rolling_resistance > _MOST_ROLLING_RESISTANCE:
        raise InputError(
            f"rolling_resistance is {bike.rolling_resistance:g}, which is typical of loose sand."
            " It is about 0.008 on asphalt and 0.02 on gravel. Give at most"
            f" {_MOST_ROLLING_RESISTANCE:g}."
        )
    _require_room_for_cargo(bike, values)
    _require_capable_drive(bike)
    bike.stance()


def _require_room_for_cargo(bike: Bike, values: dict[str, Any]) -> None:
    """The rear wheel is not checked, since panniers hang on both sides of it."""
    key = next((one for one in ("cargo", "wheelbase_m", "front_wheel") if one in values), None)
    if not (key and bike.cargo):
        return
    (x, z), (length, _, height) = bike.cargo.centre_m, bike.cargo.size_m
    if z < height / 2:
        raise InputError(
            f"cargo reaches {height / 2 - z:.3g} m below the ground. Its centre_m is the middle of"
            f" the box, not its floor: add {height / 2:g} m to the floor's height."
        )
    radius = bike.front_wheel.radius_m
    apart = max(abs(bike.wheelbase_m - x) - length / 2, 0), max(abs(radius - z) - height / 2, 0)
    if math.hypot(*apart) < radius - _BOX_OVERLAP_M:
        raise InputError(
            f"{key} puts the front wheel inside the cargo's box, which runs from"
            f" {x - length / 2:.3g} to {x + length / 2:.3g} m, with the front axle at"
            f" {bike.wheelbase_m:g} m. Change cargo's centre_m or size_m, or the wheelbase_m."
        )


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
    no_load_kmh = bike.assist_limit_kmh * most_kt / drive.kt
    if no_load_kmh > _FASTEST_NO_LOAD_KMH:
        raise InputError(
            f"drive has a kt of {drive.kt:g}, with which the wheel would run at {no_load_kmh:.0f}"
            " km/h. Give kt at the wheel: the motor's kt times its gear ratio. Or leave it out."
        )
    if (most := drive.kt * drive.current_limit_a * drive.gear_range) < 0.99 * bike.most_assist_n_m:
        raise InputError(
            f"most_assist_n_m is {bike.most_assist_n_m:g}, but the drive gives at most {most:.3g}"
            " N·m: kt × current_limit_a × gear_range. Increase one of those three. Here"
            " current_limit_a is the current in the motor. For the current on a spec sheet, write"
            " battery_limit_a."
        )
