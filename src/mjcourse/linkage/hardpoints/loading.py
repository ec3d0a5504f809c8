"""Load a corner, or its axle, from YAML or from a table in CSV or .xlsx."""

import os
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from mjcourse.errors import InputError, UnusedKeysWarning, blamed_on
from mjcourse.io.numbers import unquoted
from mjcourse.io.parameter_files import read_yaml
from mjcourse.linkage.axle import Axle
from mjcourse.linkage.corner import Linkage
from mjcourse.linkage.hardpoints.building import build_corner
from mjcourse.linkage.hardpoints.settings import (
    AXLE_LENGTHS,
    AXLE_OPTIONS,
    OWN_MECHANISM,
    SETTINGS,
    merged,
    setting_key,
)
from mjcourse.linkage.hardpoints.tables import Contents, PointRow, read_table
from mjcourse.linkage.hardpoints.words import CornerLabel, split_corners
from mjcourse.linkage.mechanism import MAX_POINTS
from mjcourse.models import find_preset
from mjcourse.validation.arguments import real, require_known, xyz

_HOW_TO_STATE = (
    "Any setting, such as units, goes above the table or in the YAML (units: mm),"
    " to load_linkage (units='mm'), or to the command (--units mm)."
)


class CornerFile(NamedTuple):
    """A file's corner, with its settings and the size of its unit."""

    path: Path
    linkage: Linkage
    settings: dict[str, Any]
    metres_per_unit: float

    def axle_if_described(self) -> Axle | None:
        """For a report, in which a corner's curves do not wait for the axle's settings."""
        if not self._missing_for_axle():
            return self.axle()
        if self.settings.keys() & {*AXLE_LENGTHS, *AXLE_OPTIONS}:
            warnings.warn(self._missing_for_axle(), UnusedKeysWarning, stacklevel=2)
        return None

    def _missing_for_axle(self) -> str:
        cures = {"axle": "`axle`, front or rear", "wheelbase": "`wheelbase`, in the file's units"}
        missing = [cure for key, cure in cures.items() if key not in self.settings]
        return f"For the axle's figures, state {', and '.join(missing)}." if missing else ""

    def axle(self) -> Axle:
        with blamed_on(self.path):
            if missing := self._missing_for_axle():
                raise InputError(missing)
            inputs = {key: self.settings[key] for key in AXLE_OPTIONS if key in self.settings}
            for key in self.settings.keys() & AXLE_LENGTHS:
                inputs[f"{key}_m"] = self.metres_per_unit * real(self.settings[key], key)
            return Axle(self.linkage, self.settings["axle"], **inputs)


def load_linkage(file: str | os.PathLike[str], **settings: Any) -> Linkage:
    """The corner in a file, or a bundled one such as "double_wishbone".

    Keywords supply settings that are missing from the file, such as `units="mm"`,
    `axes="rearward right up"`, `names={"P1": "lower_front"}`, or `toe_deg` and `camber_deg`.
    Of several corners, `axle`, `side` and `sheet` choose one. An error says what must be stated.

    Corners may be told apart by columns (`Left X`), labels (`FL`), prefixes (`FL_`, `FRONT.LEFT.`),
    suffixes or title rows. Names may be like `CHAS_LowFor`, `Lower wishbone front pivot`,
    `hpl_lca_front`, `UCA_F` or `LBJ`. Such a table has no default for `tyre_radius` or `shock_on`.
    Chrono's `Spindle` is the wheel centre. OptimumK's positive toe is toe-out, and is converted.
    """
    return read_corner(file, settings).linkage


def load_axle(file: str | os.PathLike[str], **settings: Any) -> Axle:
    """The `Axle` of a file's corner. The settings are those of `load_linkage`.

    It needs `axle` (front or rear) and `wheelbase`. That and `cg_height` are in the file's units.
    """
    return read_corner(file, settings).axle()


def read_corner(file: str | os.PathLike[str], settings: Mapping[str, Any]) -> CornerFile:
    try:
        return _read_corner(file, settings)
    except InputError as error:
        if "state " not in str(error).lower():
            raise
        raise InputError(f"{error}\n{_HOW_TO_STATE}") from None


def _read_corner(file: str | os.PathLike[str], settings: Mapping[str, Any]) -> CornerFile:
    require_known(settings, (*SETTINGS, "sheet", "masses"), "setting")
    given = {key: value for key, value in settings.items() if value is not None}
    path = find_preset(file, "linkages", (".yaml", ".csv"))
    is_yaml = path.suffix.lower() in (".yaml", ".yml", ".json")
    rows, in_file, near_misses = _read_yaml(path) if is_yaml else read_table(path, given)
    with blamed_on(path):
        stated = merged(in_file, given)
        if not stated.keys() & OWN_MECHANISM:
            split = split_corners([row.name for row in rows])
            rows = [
                row._replace(name=name, label=label.within(row.label), spelt=row.name)
                for row, (name, label) in zip(rows, split, strict=True)
            ]
        rows = _one_corner(rows, stated)
    points: dict[str, np.ndarray] = {}
    spelt = {row.name: row.spelt or row.name for row in rows}
    for row in rows:
        if points.setdefault(row.name, row.at) is not row.at:
            raise InputError(f"{row.place}: {spelt[row.name]} is listed twice. Keep one.")
    with blamed_on(path):
        try:
            linkage, metre = build_corner(points, spelt, stated, str(path))
        except InputError as error:
            hints = [hint for key, hint in near_misses.items() if f"`{key}`" in str(error)]
            raise InputError("\n".join([str(error), *hints])) from None
    return CornerFile(path, linkage, stated, metre)


def _read_yaml(path: Path) -> Contents:
    contents = {setting_key(key): unquoted(value) for key, value in read_yaml(path).values.items()}
    with blamed_on(path):
        require_known(contents, ("hardpoints", "masses", *SETTINGS, *OWN_MECHANISM), "key")
        if not isinstance(points := contents.pop("hardpoints", None), Mapping):
            raise InputError("it needs `hardpoints:`, and under that lines of `name: [x, y, z]`.")
        if len(points) > MAX_POINTS:
            raise InputError(f"it has over {MAX_POINTS} points.")
        for name, point in points.items():
            if isinstance(point, list) and len(point) in (4, 5, 6):
                raise InputError(f"{name} has {len(point)} numbers. In YAML, write decimal points.")
        rows = [
            PointRow(str(name), xyz(unquoted(at), str(name)), CornerLabel(), str(path))
            for name, at in points.items()
        ]
    return Contents(rows, contents, {})


def _one_corner(rows: list[PointRow], settings: dict[str, Any]) -> list[PointRow]:
    """The rows of the chosen corner. Its axle and side, if they are labelled, become settings."""
    if not rows:
        raise InputError("it has no points.")
    for key in CornerLabel._fields:
        found = {getattr(row.label, key) for row in rows} - {""}
        if not found:
            continue
        if key == "axle" and len(found) > 1 and key not in settings:
            raise InputError("it has both axles. State `axle: front` or `axle: rear`.")
        wanted = settings.setdefault(key, min(found))
        if wanted not in found:
            cure = " Load that, and take its mirrored()." * (key == "side")
            raise InputError(f"it has only the {min(found)} {key}, and not the {wanted}.{cure}")
        rows = [row for row in rows if getattr(row.label, key) in ("", wanted)]
    return rows
