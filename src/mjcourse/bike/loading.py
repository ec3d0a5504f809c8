"""Load a bike from a preset, a YAML file, or a file of BicycleParameters."""

import dataclasses
import math
import re
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from mjcourse.bike.file_checks import require_complete, require_plausible
from mjcourse.bike.linear.whipple_parameters import WhippleParameters, checked_parameters
from mjcourse.bike.params import Bike, bicycle_tyre
from mjcourse.bike.parts import BikePart, BikeWheel, Cargo, Drive, SlipTyre
from mjcourse.bike.suspension import Swingarm
from mjcourse.constants import KMH_PER_MPS
from mjcourse.errors import DerivedParametersWarning, InputError, blamed_on, did_you_mean
from mjcourse.io.numbers import unquoted
from mjcourse.io.parameter_files import YamlFile, read_yaml
from mjcourse.models import find_preset
from mjcourse.tyre import load_tyre
from mjcourse.tyre.loading import find_part
from mjcourse.validation.arguments import real
from mjcourse.validation.schemas import FieldError

_FOLDER, _SUFFIXES = "bikes", (".yaml", ".yml", ".txt")
_PARTS: dict[str, Any] = {
    **dict.fromkeys(["frame", "fork", "rider"], BikePart),
    **dict.fromkeys(["rear_wheel", "front_wheel"], BikeWheel),
    **dict.fromkeys(["tyre", "front_tyre"], SlipTyre),
    **{"cargo": Cargo, "drive": Drive, "swingarm": Swingarm},
}
_ABSENT: dict[str, Any] = {
    **dict.fromkeys(["rear_spring_n_per_m", "front_spring_n_per_m", "cargo"]),
    "most_assist_n_m": 0.0,
}
_ASSUMED = (
    "rolling_resistance",
    "drag_area_m2",
    "steer_limit_deg",
    "lean_limit_deg",
    "rider_power_w",
)
_NO_LOAD_OVER_LIMIT, _TORQUE_RESERVE = 1.3, 1.05
_CHAIN_LOSS = 0.03  # A mid-drive's power also passes through the chain.
_MOTOR_POWER = re.compile(r"((motor|peak|max|most|rated|assist)_)*(power|power_w|w|watts)")


def load_bike(source: WhippleParameters) -> Bike:
    """The preset "longtail" or "long_john", your own YAML file, or a Whipple bicycle.

    That is a file of BicycleParameters, or a dict with the keys of `BENCHMARK`. It makes a rigid
    bike with no motor and no place for cargo, whose frame includes any rider. A rider's file is
    added to the bicycle that its name gives. Ride it with `cargo_kg=0`, or name it as a `base`.
    """
    if isinstance(source, Mapping):
        return _from_whipple(source)
    return _load(find_preset(source, _FOLDER, _SUFFIXES), ())


def _load(path: Path, children: tuple[Path, ...]) -> Bike:
    file = read_yaml(path) if path.suffix.lower() != ".txt" else None
    if file is None or {"values", "mB", "IBxx"} & set(file.values):
        parameters = checked_parameters(path)
        with blamed_on(path):
            return _from_whipple(parameters)
    values, base = _entries(file, (), Bike, ("base", "name", "fork_offset_m")), None
    values.pop("name", None)
    if "base" in values:
        parent = _find_base(file, values.pop("base"))
        if parent in (path, *children):
            raise InputError(
                f"{file.place('base')}: base leads back to this file, which makes a loop."
            )
        base = _load(parent, (*children, path))
    is_new_motor = _is_new_motor(file, base)
    for key in _PARTS.keys() & values.keys():
        values[key] = _part(file, key, getattr(base, key, None))
    with file.blamed():
        offset_m = values.pop("fork_offset_m", None)
        require_complete(values, base, has_offset=offset_m is not None)
        bike = base.replace(**values) if base else Bike(**_ABSENT | values)
        if offset_m is not None:
            offset_m = real(offset_m, "fork_offset_m", at_least=-0.3, at_most=0.3)
            bike = bike.replace(
                trail_m=bike.trail_m + (bike.fork_offset_m - offset_m) / math.cos(bike.rake)
            )
        if is_new_motor:
            bike = bike.replace(drive=_sized_drive(bike, file.values["drive"]))
        require_plausible(bike, values)
    _warn_of_estimates(file, bike, values, base, is_new_motor)
    return bike


def _is_new_motor(file: YamlFile, base: Bike | None) -> bool:
    """A base's motor is wound for its own voltage and gears, so it does not suit others."""
    if not isinstance(stated := file.values.get("drive"), dict):
        return False
    if not (base and base.drive):
        return True
    old = vars(base.drive)
    return "kt" not in stated and any(
        unquoted(stated.get(key, old[key])) != old[key] for key in ("full_v", "gear_range")
    )


def _find_base(file: YamlFile, name: object) -> Path:
    beside = file.path.parent / str(name).replace("\\", "/")
    with blamed_on(file.place("base")):
        return find_preset(beside if beside.is_file() else str(name), _FOLDER, _SUFFIXES)


def _entries(
    file: YamlFile, keys: tuple[str, ...], kind: Any, others: tuple[str, ...]
) -> dict[str, Any]:
    """The values of the file, or of one part. An unknown key would be lost, so is refused."""
    values = file.values[keys[0]] if keys else file.values
    known = [
        field.name for field in dataclasses.fields(kind) if (field.name, kind) != ("tyre", SlipTyre)
    ]
    if not isinstance(values, dict):
        raise InputError(
            f"{file.place(*keys)}: {keys[0]} must be followed by indented lines of the form"
            f" `key: value`. Its keys are: {', '.join(known)}."
        )
    for key, value in values.items():
        place = file.place(*keys, str(key))
        if key not in (*known, *others) and _MOTOR_POWER.fullmatch(str(key)):
            raise InputError(
                f"{place}: there is no key {key!r} here. For the motor's power, write"
                " motor_peak_power_w, with no indent. Give its peak, which is often twice the rated"
                " 250 W or more."
            )
        if key not in (*known, *others):
            raise InputError(
                f"{place}: there is no key {key!r} here.{did_you_mean(str(key), [*known, *others])}"
                f" The keys here are: {', '.join([*known, *others])}."
            )
        if value is None:
            raise InputError(f"{place}: {key} has no value. Give it one, or write `none`.")
    return {
        key: None if str(one).lower() == "none" else unquoted(one) for key, one in values.items()
    }


def _part(file: YamlFile, key: str, inherited: Any) -> Any:
    """A part, in which each key that the file leaves out keeps its `inherited` value."""
    kind, written = _PARTS[key], file.values[key]
    if str(written).lower() == "none":
        return None
    if kind is not SlipTyre:
        values = _entries(file, (key,), kind, ())
    else:
        values = (
            {"file": written}
            if isinstance(written, str)
            else _entries(file, (key,), kind, ("file",))
        )
        inherited = inherited or bicycle_tyre()
        if "file" in values:
            label = f"{file.place(key, 'file')}: {key}"
            values["tyre"] = load_tyre(find_part(label, values.pop("file"), [file.path.parent]))
    if kind is Drive and isinstance(values.get("full_v"), int | float):
        cells = inherited or Drive()
        values.setdefault("empty_v", values["full_v"] / cells.full_v * cells.empty_v)
    if inherited and values.keys() & {"mass_kg", "radius_m"} and "inertia_kg_m2" not in values:
        values["inertia_kg_m2"] = _scaled_inertia(inherited, values)
    needed = [one.name for one in dataclasses.fields(kind) if one.default is dataclasses.MISSING]
    if not inherited and (missing := [name for name in needed if name not in values]):
        raise InputError(
            f"{file.place(key)}: {key} lacks {' and '.join(missing)}. Add that under it."
        )
    try:
        return inherited.replace(**values) if inherited else kind(**values)
    except InputError as error:
        inner = error.keys if isinstance(error, FieldError) else str(error).split()[:1]
        raise InputError(f"{file.place(key, *inner)}: in {key}, {error}") from None


def _scaled_inertia(inherited: Any, values: dict[str, Any]) -> Any:
    """A part that gets a new mass or radius keeps its shape."""
    old = inherited.mass_kg, getattr(inherited, "radius_m", 1.0)
    new = values.get("mass_kg", old[0]), values.get("radius_m", old[1])
    if inherited.inertia_kg_m2 is None or not all(isinstance(one, int | float) for one in new):
        return None
    return [one * new[0] / old[0] * (new[1] / old[1]) ** 2 for one in inherited.inertia_kg_m2]


def _sized_drive(bike: Bike, stated: Mapping[str, Any]) -> Drive:
    """Fill in a motor that gives the stated assist, from what a spec sheet would say."""
    assert bike.drive
    usual, drive = Drive(), bike.drive
    if "current_limit_a" in stated and "kt" not in stated:
        # A spec sheet's amps are the battery's. The winding's would mean nothing without its kt.
        if "battery_limit_a" in stated:
            raise InputError(
                "drive has both current_limit_a and battery_limit_a. Then current_limit_a is the"
                " current in the motor, which needs kt. Add kt, or leave out current_limit_a."
            )
        drive = drive.replace(battery_limit_a=drive.current_limit_a)
    no_load_mps = _NO_LOAD_OVER_LIMIT * bike.assist_limit_kmh / KMH_PER_MPS
    kt = drive.kt if "kt" in stated else drive.empty_v * bike.rear_wheel.radius_m / no_load_mps
    # A mid-drive is sized in top gear too. Sized in its lowest, it would have the torque but only
    # 1/gear_range of the power, and would climb at its current limit, where it is least efficient.
    amps = _TORQUE_RESERVE * bike.most_assist_n_m / kt or usual.current_limit_a
    amps = drive.current_limit_a if {"kt", "current_limit_a"} <= stated.keys() else amps
    # It has the usual motor's losses at each torque; or, if it is stronger, at its full torque.
    ohms = usual.resistance_ohm * min(kt / usual.kt, usual.current_limit_a / amps) ** 2
    ohms = drive.resistance_ohm if "resistance_ohm" in stated else ohms
    if "load_friction_base" not in stated:
        # That friction acts on both the motor's torque and the load's, so each takes half.
        chain = _CHAIN_LOSS / 2 * (drive.gear_range > 1)
        drive = drive.replace(load_friction_base=usual.load_friction_base + chain)
    return drive.replace(kt=kt, current_limit_a=amps, resistance_ohm=ohms)


def _warn_of_estimates(
    file: YamlFile, bike: Bike, values: dict[str, Any], base: Bike | None, is_new_motor: bool
) -> None:
    parts = [key for key in _PARTS if getattr(values.get(key), "inertia_kg_m2", True) is None]
    notes = [f"the inertia of {', '.join(parts)}"] if parts else []
    if not base:
        notes += [f"{key} = {getattr(bike, key):g}" for key in _ASSUMED if key not in values]
        notes += [] if "tyre" in values else ["the tyre synthetic_bicycle"]
    if is_new_motor:
        stated = {*file.values["drive"], "charge", "gear_range", "battery_limit_a"}
        stated -= set() if "kt" in stated else {"current_limit_a"}
        left = [f"{key} = {one:.3g}" for key, one in vars(bike.drive).items() if key not in stated]
        notes += [f"in drive, {', '.join(left)}"] if left else []
    if notes:
        message = f"{file.path}: these are estimates or defaults: {'; '.join(notes)}."
        warnings.warn(message, DerivedParametersWarning, stacklevel=4)


def _from_whipple(parameters: WhippleParameters) -> Bike:
    p = checked_parameters(parameters)

    def part(letter: str, datum_m: float) -> BikePart:
        xx, yy, zz, xz = (p[f"I{letter}{axes}"] for axes in ("xx", "yy", "zz", "xz"))
        centre_m = p[f"x{letter}"] - datum_m, -p[f"z{letter}"]
        return BikePart(p[f"m{letter}"], centre_m, (xx, yy, zz, -xz))

    def wheel(letter: str) -> BikeWheel:
        return BikeWheel(p[f"r{letter}"], p[f"m{letter}"], (p[f"I{letter}xx"], p[f"I{letter}yy"]))

    return Bike(
        **_ABSENT,
        wheelbase_m=p["w"],
        head_angle_deg=90 - math.degrees(p["lam"]),
        trail_m=p["c"],
        rear_wheel=wheel("R"),
        front_wheel=wheel("F"),
        frame=part("B", 0.0),
        fork=part("H", p["w"]),
        rider=None,
        gravity_mps2=p["g"],
    )
