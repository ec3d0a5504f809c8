"""Place the wheel from what a table gives: a spindle, a contact patch, or alignment angles."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from mjcourse.errors import InputError
from mjcourse.linkage import alignment
from mjcourse.linkage.alignment import OUTBOARD
from mjcourse.linkage.corner import Linkage
from mjcourse.linkage.hardpoints.axes import ISO
from mjcourse.validation.arguments import real

_SAME_DEG = 0.05
_SMALLEST_CAR_M = 0.2
"""A corner that spans less is a scale model. Its radius must be stated, to check its spring."""


def wheel_needs(
    points: Mapping[str, Any], settings: Mapping[str, Any], is_foreign: bool
) -> Iterator[str]:
    """A sentence for each thing that must still be stated."""
    has_patch = "contact_patch" in points
    if "wheel_centre" not in points and not has_patch and "half_track" not in settings:
        yield (
            "It lacks wheel_centre: add that point, or, if the tyre stands at x = 0 and z = 0,"
            " state `half_track`."
        )
    if "spindle" not in points:
        angles = {"toe_deg": "toe-in is positive"}
        if not (has_patch and "wheel_centre" in points):
            angles["camber_deg"] = "negative if the top leans inward"
        if missing := [f"`{key}` ({sign})" for key, sign in angles.items() if key not in settings]:
            yield f"It has no spindle, so state the static {' and '.join(missing)}, even if 0."
    is_measurable = has_patch and "wheel_centre" in points
    is_needed = is_foreign or "wheel_centre" not in points
    if is_needed and not is_measurable and "tyre_radius" not in settings:
        yield "State `tyre_radius`, in the file's units."


def place_wheel(
    points_m: dict[str, np.ndarray], settings: Mapping[str, Any], side: str, metre: float
) -> float | None:
    """Add `wheel_centre` and `spindle`, take out `contact_patch`, and return any tyre radius."""
    patch_m = points_m.pop("contact_patch", None)
    span_m = float(np.ptp(list(points_m.values()), axis=0).max())
    axle = _axle(points_m, patch_m, settings, side)
    up = alignment.unit(np.array([0, 0, 1]) - axle[2] * axle)
    radius_m = None
    if patch_m is not None and "wheel_centre" in points_m:
        radius_m = float((points_m["wheel_centre"] - patch_m)[2] / up[2])
        stated_m = metre * real(settings.get("tyre_radius", radius_m / metre), "tyre_radius")
        if abs(stated_m - radius_m) > 0.01 * radius_m:
            raise InputError(
                f"tyre_radius is {stated_m / metre:g}, but the contact patch is"
                f" {radius_m / metre:.4g} below the wheel centre. Keep one."
            )
    elif "tyre_radius" in settings:
        radius_m = metre * real(settings["tyre_radius"], "tyre_radius")
    elif span_m < _SMALLEST_CAR_M:
        raise InputError("this corner is a scale model. State `tyre_radius`, in the file's units.")
    if radius_m is not None and not 0.01 <= radius_m <= 3:
        raise InputError("tyre_radius must be in the same units as the hardpoints.")
    if "wheel_centre" not in points_m:
        assert radius_m is not None  # `wheel_needs` has asked for it.
        patch_m = _patch_m(settings, side, metre) if patch_m is None else patch_m
        points_m["wheel_centre"] = patch_m + radius_m * up
    elif "half_track" in settings and "wheel_offset" not in settings:
        size_m = radius_m or span_m / 2  # It only sets the margin, and camber's small effect.
        drawn_m = abs(points_m["wheel_centre"][1] - size_m * up[1])
        if abs(metre * real(settings["half_track"], "half_track") - drawn_m) > 0.05 * size_m:
            raise InputError(f"the points give a half_track of {drawn_m / metre:.4g}. Keep one.")
    if "spindle" not in points_m:
        points_m["spindle"] = alignment.spindle_m(points_m, axle)
    return radius_m


def diameter_note(linkage: Linkage, settings: Mapping[str, Any], metre: float) -> str:
    """No refusal, because z = 0 need not be the ground. The margin allows for a loaded tyre."""
    height_m, radius_m = linkage.hardpoints_m["wheel_centre"][2], linkage.tyre_radius_m
    if "tyre_radius" not in settings or not 0.46 <= height_m / radius_m <= 0.52:
        return ""
    return (
        f"tyre_radius is {radius_m / metre:g}, but the wheel centre is {height_m / metre:g} above"
        " z = 0. If that is the ground, this is the diameter: halve it."
    )


def _axle(
    points_m: Mapping[str, np.ndarray],
    patch_m: np.ndarray | None,
    settings: Mapping[str, Any],
    side: str,
) -> np.ndarray:
    if "spindle" not in points_m:
        camber_deg = settings.get("camber_deg")
        if camber_deg is None and patch_m is not None:
            _, out, up = points_m["wheel_centre"] - patch_m
            camber_deg = float(np.degrees(np.arctan2(OUTBOARD[side] * out, up)))
        return alignment.axle_of(settings["toe_deg"], camber_deg, side)
    if "wheel_centre" not in points_m:
        raise InputError("it has spindle, but lacks wheel_centre.")
    line = points_m["wheel_centre"] - points_m["spindle"]
    if not line.any():
        raise InputError("spindle and wheel_centre coincide, so the wheel has no axis.")
    axle = alignment.unit(line)
    drawn = {"toe_deg": alignment.toe_deg(axle, side), "camber_deg": alignment.camber_deg(axle)}
    for key, angle_deg in drawn.items():
        if key in settings and abs(real(settings[key], key) - angle_deg) > _SAME_DEG:
            raise InputError(
                f"{key} is {settings[key]:g}, but spindle gives {angle_deg:.2f}. Keep one."
            )
    return axle


def _patch_m(settings: Mapping[str, Any], side: str, metre: float) -> np.ndarray:
    forward, sideways, up = offset = settings.get("wheel_offset", (0, 0, 0))
    if sideways or (any(offset) and settings.get("axes", ISO) != ISO):
        raise InputError(
            "the direction of the wheel's offset is unknown. Add a row UPRI_WheelCentre."
        )
    half_track = real(settings["half_track"], "half_track", above=0)
    return metre * np.array([forward, OUTBOARD[side] * half_track, up])
