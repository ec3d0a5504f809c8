"""Load a tyre from a .tir file or from a YAML part, by path or by a preset's name."""

import dataclasses
import math
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from mjcourse.constants import METRES_PER_INCH, STANDARD_GRAVITY
from mjcourse.errors import InputError, did_you_mean
from mjcourse.models import MissingFileError, config_roots, find_preset
from mjcourse.tyre.base import Tyre
from mjcourse.tyre.coefficients import CARCASS, DEFAULTS, NOT_ZERO, POSITIVE
from mjcourse.tyre.mounted import MountedTyre
from mjcourse.tyre.property_file import PropertyFile, read_property_file
from mjcourse.tyre.simple import SimpleTyre
from mjcourse.tyre.tir import COMBINED, TirTyre
from mjcourse.tyre.vdsim_keys import ForeignKeys, read_part, split_keys, warn_of_effects
from mjcourse.validation.arguments import whole

TYRE_FOLDER = "parts/tire"
TYRE_SUFFIXES = (".yaml", ".yml", ".tir")

# Each unit's spellings, and its size in SI units.
_UNITS = {
    "LENGTH": {
        "meter m metre": 1.0,
        "millimeter mm millimetre": 1e-3,
        "centimeter cm centimetre": 1e-2,
        "kilometer km kilometre": 1e3,
        "inch in inches": METRES_PER_INCH,
        "foot ft feet": 0.3048,
    },
    "FORCE": {
        "newton n": 1.0,
        "kilonewton kn knewton kilo_newton": 1e3,
        "decanewton dan": 10.0,
        "millinewton": 1e-3,
        "dyne": 1e-5,
        "kg_force kgf kilogram_force": STANDARD_GRAVITY,
        "pound_force lbf": 4.4482216152605,
        "kpound_force kip": 4448.2216152605,
    },
    "PRESSURE": {
        "pascal pa": 1.0,
        "kilopascal kpa kpascal": 1e3,
        "megapascal mpa": 1e6,
        "bar": 1e5,
        "psi": 6894.757293168361,
    },
}
_DIMENSIONS = {
    "UNLOADED_RADIUS": "LENGTH",
    "FNOMIN": "FORCE",
    "FZMAX": "FORCE",
    "INFLPRES": "PRESSURE",
    "NOMPRES": "PRESSURE",
}
_PAC2002_SPELLINGS = {"INFLPRES": "IP", "NOMPRES": "IP_NOM", "LKYC": "LKG"}
_VERSIONS: dict[object, Literal["5.2", "6.1"]] = {
    **dict.fromkeys([5, 6, 21, 52, "pac2002", "mf_05", "mf-tyre"], "5.2"),
    **dict.fromkeys([61, 62], "6.1"),
}
_UNMODELLED = ("LMUV", "QBZ6")

_SIMPLE_KEYS = [field.name for field in dataclasses.fields(SimpleTyre)]
_VDSIM_KEYS = ForeignKeys(
    harmless=(
        *("cornering_stiffness", "tire_vertical_stiffness", "camber_stiffness", "crown_radius"),
        *("trail_falloff_alpha", "vlow_speed_eps", "low_speed_mode", "tir_path", *_SIMPLE_KEYS),
    ),
    unmodelled={
        "relaxation_length_lat": "the side force follows the slip at once",
        "relaxation_length_long": "Fx follows the slip at once",
        "pneumatic_trail": "there is no aligning moment",
        "lugre": "the forces are the steady Magic Formula's",
        "belt": "the forces follow the slips at once",
        **dict.fromkeys(["reff_breff", "reff_dreff", "reff_freff"], "the radius is constant"),
    },
)


def load_tir(path: str | os.PathLike[str]) -> TirTyre:
    """The tyre in a PAC2002, MF 5.2 or MF 6.1 property file, or the bundled "synthetic_car"."""
    file = read_property_file(find_preset(path, TYRE_FOLDER, [".tir"]))
    version, scales = _version(file), _scales(file)
    entries = {
        name: entry
        for name in DEFAULTS
        if (entry := file.get(name, _PAC2002_SPELLINGS.get(name, name)))
    }
    needed = [name for name in (*POSITIVE, *NOT_ZERO) if not DEFAULTS[name]]
    needed += ["UNLOADED_RADIUS"] * ("QDZ1" in entries)
    if missing := [name for name in needed if name not in entries]:
        raise InputError(
            f"{file.path} lacks {', '.join(missing)}. Add a line `{missing[0]} = ...`, or export"
            " the file again: it may be incomplete, or have a fit for one axis only."
        )
    values = {
        name: entry.number() * scales.get(_DIMENSIONS.get(name, ""), 1.0)
        for name, entry in entries.items()
    }
    if not values.get("FZMAX", 1.0):
        del values["FZMAX"]  # In templates, 0 means no limit.
    side, mode = file.get("TYRESIDE"), file.get("USE_MODE")
    use_mode = mode.number() if mode else COMBINED
    entries |= {"USE_MODE": mode} if mode else {}
    ignored = tuple(name for name in _UNMODELLED if (entry := file.get(name)) and entry.number())
    carcass = _carcass(file, scales)
    try:
        is_right = side is not None and side.word.startswith("r")
        return TirTyre(
            values,
            version,
            "right" if is_right else "left",
            file.path,
            ignored,
            whole(use_mode, "USE_MODE"),
            carcass=carcass,
        )
    except InputError as error:
        name, _, problem = str(error).partition(" ")
        raise entries[name].refusal(problem) from None


def find_tyre(name: str | os.PathLike[str]) -> Path:
    """Resolve a path or a preset's name to a file."""
    return find_preset(name, TYRE_FOLDER, TYRE_SUFFIXES)


def load_tyre(name: str | os.PathLike[str]) -> Tyre:
    """The tyre in a .tir file, or in a YAML part that holds a SimpleTyre's keys or names a .tir."""
    path = find_tyre(name)
    if path.suffix.lower() not in (".yaml", ".yml"):
        return load_tir(path)
    file = read_part(path)
    backend = str(file.values.get("backend", SimpleTyre.backend)).lower()
    is_tir = backend == TirTyre.backend
    with file.blamed():
        if not is_tir and backend != SimpleTyre.backend:
            raise InputError(f"backend must be mf96 (four coefficients) or mf2002, not {backend}.")
        if file.values.get("tir_path") and "backend" not in file.values:
            raise InputError("tir_path has no effect without the line `backend: mf2002`. Add it.")
    keys = ["tir_path", "rolling_resistance", "mu_nominal"] if is_tir else _SIMPLE_KEYS
    used, _ = split_keys(file, [*keys, "backend", "combined_slip_enabled"], _VDSIM_KEYS)
    used.pop("backend", None)
    if not used.pop("combined_slip_enabled", True):
        warn_of_effects(str(path), ["combined_slip_enabled (the slips are always combined)"])
    if not is_tir:
        with file.blamed():
            return SimpleTyre(**used)
    if used.pop("mu_nominal", 1.0) != 1:
        warn_of_effects(str(path), ["mu_nominal (the .tir file and the road set the friction)"])
    key, folders = f"{file.place('tir_path')}: tir_path", [path.parent, *path.parents[2:3]]
    tyre = load_tir(find_part(key, used.pop("tir_path", None), folders, [".tir"]))
    with file.blamed():
        return dataclasses.replace(tyre, **used)


def create_magic_formula_tire_from_tir(path: str | os.PathLike[str]) -> MountedTyre:
    """A .tir file's tyre as the vehicle plant runs it, without a vehicle."""
    return MountedTyre(load_tir(path))


def find_part(
    key: str, reference: object, own_folders: list[Path], suffixes: Sequence[str] = TYRE_SUFFIXES
) -> Path:
    """Find the file or preset that `key` names: first in `own_folders`, then in the roots."""
    if not isinstance(reference, str) or not reference:
        raise InputError(f"{key} must be the path of a file, not {reference!r}.")
    relative = Path(reference.replace("\\", "/")).expanduser()
    folders = list(dict.fromkeys([*own_folders, *config_roots(), Path.cwd()]))
    preset_folders = [folder / TYRE_FOLDER for folder in folders]
    paths = [place / relative for folder in folders for place in (folder, folder / TYRE_FOLDER)]
    paths += [folder / f"{relative}{end}" for folder in preset_folders for end in suffixes]
    for candidate in paths:
        if candidate.is_file():
            return candidate.resolve()
    presets = sorted(
        {path.stem for one in preset_folders for end in suffixes for path in one.glob(f"*{end}")}
    )
    raise MissingFileError(
        f"{key} is {reference!r}, and there is no such file in: {', '.join(map(str, folders))}."
        f"{did_you_mean(relative.stem, presets)} The presets are: {', '.join(presets)}."
    )


def _carcass(file: PropertyFile, scales: dict[str, float]) -> dict[str, float]:
    """A damaged or contradictory entry is NaN, so that only a program that uses it is refused."""
    newtons_per_metre, values = scales.get("FORCE", 1.0) / scales.get("LENGTH", 1.0), {}
    for name in CARCASS:
        try:
            if entry := file.get(name):
                values[name] = entry.number() * (newtons_per_metre if "STIFFNESS" in name else 1.0)
        except InputError:
            values[name] = math.nan
    return values


def _version(file: PropertyFile) -> Literal["5.2", "6.1"]:
    cure = "Export the tyre as PAC2002, MF 5.2 (FITTYP 6) or MF 6.1 (FITTYP 61)."
    if fit := file.get("FITTYP"):
        if fit.number() not in _VERSIONS:
            raise fit.refusal(f"is {fit.text}, which is not a supported model. {cure}")
        return _VERSIONS[fit.number()]
    form = file.get("PROPERTY_FILE_FORMAT")
    if form and form.word not in (*_VERSIONS, "user"):
        raise form.refusal(f"is {form.text}, which is not a supported model. {cure}")
    is_pac2002 = form is not None and form.word == "pac2002"
    return "6.1" if file.get("PKY6") and not is_pac2002 else "5.2"


def _scales(file: PropertyFile) -> dict[str, float]:
    """The factors from the file's units to SI. Coefficients are dimensionless, fitted in rad."""
    scales = {}
    for dimension, units in _UNITS.items():
        sizes = {name: size for names, size in units.items() for name in names.split()}
        if entry := file.unit(dimension):
            word = entry.word.replace(" ", "_").replace("-", "_")
            size = sizes.get(word, sizes.get(word.removesuffix("s")))
            if size is None:
                known = ", ".join(names.split()[0] for names in units)
                raise entry.refusal(
                    f"is {entry.text}, which is not a known unit. Use one of: {known}."
                )
            scales[dimension] = size
    scales.setdefault("PRESSURE", scales.get("FORCE", 1.0) / scales.get("LENGTH", 1.0) ** 2)
    return scales
