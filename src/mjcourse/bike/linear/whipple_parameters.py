"""Check the Whipple model's parameters, and read them from a file of BicycleParameters."""

import math
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from mjcourse.bike.mass import RigidBody, combined
from mjcourse.constants import GRAVITY
from mjcourse.errors import InputError, blamed_on
from mjcourse.io.numbers import number_or_text, unquoted
from mjcourse.io.parameter_files import read_yaml
from mjcourse.io.text import read_source
from mjcourse.validation.arguments import real, require_known

BENCHMARK = {
    **{"w": 1.02, "c": 0.08, "lam": math.pi / 10, "g": GRAVITY},
    **{"rR": 0.3, "mR": 2.0, "IRxx": 0.0603, "IRyy": 0.12},
    **{"xB": 0.3, "zB": -0.9, "mB": 85.0, "IBxx": 9.2, "IByy": 11.0, "IBzz": 2.8, "IBxz": 2.4},
    **{"xH": 0.9, "zH": -0.7, "mH": 4.0, "IHxx": 0.05892, "IHyy": 0.06, "IHzz": 0.00708},
    **{"IHxz": -0.00756, "rF": 0.35, "mF": 3.0, "IFxx": 0.1405, "IFyy": 0.28},
}
"""The benchmark bicycle of Meijaard, Papadopoulos, Ruina and Schwab (2007)."""

WhippleParameters = Mapping[str, float] | str | os.PathLike[str]

# BicycleParameters may also state a speed, and what the model's symmetry implies.
_IMPLIED = {"IRzz": "IRxx", "IFzz": "IFxx", "yB": None, "yH": None}
_RIDER = ("mB", "xB", "zB", "IBxx", "IByy", "IBzz", "IBxz")
_KNOWN = (*BENCHMARK, *_IMPLIED, "v")
_ENTRY = re.compile(r"(\w+)\s*=\s*(.+?)\s*(?:(?:\+/-|±)\s*\S+)?")


def checked_parameters(given: WhippleParameters) -> dict[str, float]:
    """The keys of `BENCHMARK`, from a mapping or a file."""
    if isinstance(given, Mapping):
        return _checked(given, {})
    if not isinstance(given, str | os.PathLike):
        raise InputError(f"parameters must be a dict or a file's path, not {type(given).__name__}.")
    path = Path(given).expanduser()
    values, places = _read(path)
    if values.keys() - {"yB"} != set(_RIDER):
        return _checked(values, places)
    rider = _checked(BENCHMARK | values, places)
    return _with_rider(_checked(*_read(_bicycle_of(path))), rider)


def _checked(values: Mapping[str, Any], places: Mapping[str, str]) -> dict[str, float]:
    """`places` gives the file and line of each name, and under "" the file."""
    checked, name = {}, ""
    try:
        for name, value in values.items():
            require_known([name], _KNOWN, "parameter")
            checked[name] = real(value, name, above=0 if name[0] in "wgrm" else None)
        name = ""
        if missing := [one for one in BENCHMARK if one not in checked]:
            raise InputError(f"The bicycle also needs {', '.join(missing)}.")
        if checked["zB"] >= 0 or abs(checked["lam"]) >= math.pi / 2:
            raise InputError("Here z points down, so zB is negative; and lam is in radians.")
        for name, twin in _IMPLIED.items():
            implied = checked[twin] if twin else 0.0
            if not math.isclose(checked.get(name, implied), implied, rel_tol=1e-3, abs_tol=1e-9):
                raise InputError(f"The model is symmetric, so {name} must equal {twin or 0}.")
    except InputError as error:
        raise InputError(
            f"{places.get(name, places[''])}: {error}" if places else str(error)
        ) from None
    return {name: checked[name] for name in BENCHMARK}


def _bicycle_of(rider: Path) -> Path:
    """A rider's file is named after the rider and the bicycle: JasonBrowserBenchmark.txt."""
    for capital in list(re.finditer("[A-Z]", rider.stem))[1:]:
        name = rider.name[capital.start() :]
        in_tree = Path("../../../bicycles", name.removesuffix("Benchmark.txt"), "Parameters", name)
        for path in (rider.parent / name, rider.parent / in_tree):
            if path.is_file():
                return path
    raise InputError(
        f"{rider} describes a rider, but no bicycle. Put the bicycle's file beside it, with the"
        " name that BicycleParameters uses: BrowserBenchmark.txt for JasonBrowserBenchmark.txt."
    )


def _with_rider(bicycle: dict[str, float], rider: dict[str, float]) -> dict[str, float]:
    """The rider becomes part of the rear frame B."""

    def body(p: dict[str, float]) -> RigidBody:
        tensor = [[p["IBxx"], 0, p["IBxz"]], [0, p["IByy"], 0], [p["IBxz"], 0, p["IBzz"]]]
        return RigidBody(p["mB"], np.array([p["xB"], p["zB"]]), np.array(tensor))

    mass, centre, inertia = combined([body(bicycle), body(rider)])
    values = [mass, *centre.tolist(), *inertia.diagonal().tolist(), float(inertia[0, 2])]
    return bicycle | dict(zip(_RIDER, values, strict=True))


def _read(path: Path) -> tuple[dict[str, Any], dict[str, str]]:
    is_yaml = path.suffix.lower() in (".yml", ".yaml")
    values, lines = _read_yaml(path) if is_yaml else _read_text(path)
    return values, {name: f"{path}:{line}" for name, line in lines.items()} | {"": str(path)}


def _read_yaml(path: Path) -> tuple[dict[str, Any], dict[str, int]]:
    """Newer files put the numbers under `values`, beside a description."""
    file = read_yaml(path)
    keys = ("values",) if isinstance(file.values.get("values"), dict) else ()
    values = {
        str(name): unquoted(one)
        for name, one in (file.values["values"] if keys else file.values).items()
    }
    return values, {name: file.lines.get((*keys, name), 1) for name in values}


def _read_text(path: Path) -> tuple[dict[str, Any], dict[str, int]]:
    """Lines of `name = value+/-uncertainty`. The uncertainty is not used."""
    values: dict[str, Any] = {}
    lines: dict[str, int] = {}
    for line, text in enumerate(read_source(path).split("\n"), 1):
        if content := text.partition("#")[0].strip():
            with blamed_on(f"{path}:{line}"):
                if not (entry := _ENTRY.fullmatch(content[:200])):
                    raise InputError(f"{content[:60]!r} is not of the form `name = value`.")
                if entry[1] in lines:
                    raise InputError(f"{entry[1]} is also set on line {lines[entry[1]]}. Keep one.")
            values[entry[1]], lines[entry[1]] = number_or_text(entry[2]), line
    return values, lines
