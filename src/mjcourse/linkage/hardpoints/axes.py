"""Convert a file's axes to the car's, and check them: a wrong sign gives plausible curves."""

import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np

from mjcourse.errors import InputError
from mjcourse.linkage.alignment import OUTBOARD
from mjcourse.linkage.conditioning import LinkageWarning
from mjcourse.linkage.corner import Linkage
from mjcourse.linkage.hardpoints.words import words
from mjcourse.linkage.mechanism import CHASSIS, RACK
from mjcourse.linkage.sweep import Sweep

Points = Mapping[str, np.ndarray]

ISO = "forward left up"
_NAMED = {"iso": ISO, "sae": "forward right down", "adams": "rearward right up"}
_DIRECTIONS = {
    word: sign * axis
    for pair, axis in zip(
        (("forward", "rearward"), ("left", "right"), ("up", "down")), np.eye(3), strict=True
    )
    for word, sign in zip(pair, (1, -1), strict=True)
}
_SYNONYMS = dict.fromkeys(("front", "fwd", "fore"), "forward") | dict.fromkeys(
    ("rear", "back", "backward", "aft"), "rearward"
)
# Each pair's first point lies ahead of, above, or outboard of its second.
_AHEAD = (("lower_front", "lower_rear"), ("upper_front", "upper_rear"))
_ABOVE = (
    ("upper_ball", "lower_ball"),
    ("strut_top", "lower_ball"),
    ("wheel_centre", "contact_patch"),
)
_OUTSIDE = (("wheel_centre", "spindle"), ("tie_outer", "tie_inner"), ("pivot_outer", "pivot_inner"))
_CLEAR_DEG = 2.0
"""A caster or a kingpin inclination below minus this is rare on a real car."""
_ROUNDING_DEG = 0.1


def axes_words(written: Any) -> str:
    """The setting `axes` in its standard form: where the file's x, y and z point."""
    found = [word for word in words(str(written)) if word not in ("is", "points", "and", "8855")]
    if len(found) == 1 and found[0] in _NAMED:
        return _NAMED[found[0]]
    if len(found) == 6 and sorted(found[::2]) == [*"xyz"]:
        found = [word for _, word in sorted(zip(found[::2], found[1::2], strict=True))]
    stems = [word.removesuffix("s") for word in found]
    stems = [_SYNONYMS.get(word, word) for word in stems]
    stems = [word if word in _DIRECTIONS else word.removesuffix("ward") for word in stems]
    text = " ".join(stems)
    if len(stems) != 3 or set(stems) - set(_DIRECTIONS) or not np.linalg.det(to_car_axes(text)):
        raise InputError(
            f"axes is {str(written)[:60]!r}. It must say where x, y and z point, as in `axes:"
            " rearward right up`: one each of forward or rearward, left or right, and up or down."
        )
    return text


def to_car_axes(axes: str) -> np.ndarray:
    """The matrix that takes a file's coordinates to x forward, y left and z up."""
    return np.column_stack([_DIRECTIONS[word] for word in axes.split()])


def outboard(points: Points) -> np.ndarray:
    """A vector that points roughly outboard."""
    lines = _lines(points, _OUTSIDE)
    if lines:
        return next(iter(lines.values()))
    table = np.array(list(points.values()))
    return points.get("wheel_centre", table[0]) - table.mean(axis=0)


def check_by_names(points: Points, axes: str | None, side: str | None) -> None:
    """Refuse axes that the points' names, or their side, contradict. `points` are converted."""
    ahead, above, out = _lines(points, _AHEAD), _lines(points, _ABOVE), outboard(points)
    behind = [pair for pair, line in ahead.items() if line[0] < 0]
    below = [pair for pair, line in above.items() if line[2] <= np.abs(line[:2]).max()]
    if _lines(points, _OUTSIDE) and abs(out[1]) < np.linalg.norm(out) / 2:
        fault = "The wheel's axis does not run along y"
    elif below:
        fault = f"{below[0][0]} is not above {below[0][1]}, if z points up"
    elif behind and (axes is None or len(behind) == len(ahead)):
        fault = f"{behind[0][0]} is behind {behind[0][1]}, if x points forward"
    elif side and OUTBOARD[side] * out[1] < 0:
        fault = f"This {side} corner is on the other side, if y points left"
    else:
        return
    to_file = to_car_axes(axes or ISO).T
    # Where no names show a direction, the stated one stands.
    forward = to_file @ (np.sum([*ahead.values()], axis=0) if ahead else np.eye(3)[0])
    up = to_file @ (np.sum([*above.values()], axis=0) if above else np.eye(3)[2])
    likely = _likely_axes(forward, up, to_file @ out, side)
    if axes:
        raise InputError(
            f"`axes: {axes}` does not fit. Converted by it, {fault[0].lower()}{fault[1:]}."
            + (f" The points suggest `axes: {likely}`." if likely != axes else " Check the points.")
        )
    raise InputError(f"{fault}. {_cure(likely)}")


def require_named_directions(points: Points) -> None:
    """For a table from another program, whose axes may be any: the names must show them."""
    if not (_lines(points, _AHEAD) and _lines(points, _ABOVE)):
        raise InputError(
            "The names do not show which way is forward and which is up. State where x, y and z"
            f" point, as in `axes: {ISO}` or `axes: rearward right up`."
        )


def check_by_shape(linkage: Linkage, points: Points, axle: str | None) -> str:
    """Where no name shows a direction, refuse a corner that looks upside down or back to front.

    A leading arm, or a shock that is pulled, looks so too. Stated axes skip this check.
    Returns a note if the corner is usual on a rear axle only, and no `axle` is given.
    """
    is_x_known, is_z_known = bool(_lines(points, _AHEAD)), bool(_lines(points, _ABOVE))
    if is_x_known and is_z_known:
        return ""
    try:
        with warnings.catch_warnings(action="ignore", category=LinkageWarning):
            design = linkage.sweep()
    except InputError:
        if linkage.mobility().motions != 1:
            return ""  # It gives no curves in any axes, and `mobility()` says why.
        raise _not_rising() from None
    forward, _, up = design.path_tangent(linkage.carrier, design.wheel_centre_m)[0]
    if not is_z_known and abs(forward) > up:
        raise _not_rising()
    down = "" if is_z_known else _sign_of_z_down(linkage, design)
    back = "" if is_x_known else _sign_of_x_rearward(linkage, design, bool(down), axle)
    if down or back:
        signs = np.diag([-1 if back else 1, 1, -1 if down else 1])
        likely = _likely_axes(signs[0], signs[2], signs[1], None)
        y_left = _likely_axes(signs[0], signs[2], signs[1], "left")
        other = f" If y points left, state `axes: {y_left}`." * (y_left != likely)
        raise InputError(
            f"The axes are doubtful: {' and '.join(filter(None, (down, back)))}. {_cure(likely)}"
            f"{other} If the corner is really built so, state `axes: {ISO}`."
        )
    if is_x_known or axle or not design.caster_deg[0] < -_CLEAR_DEG:
        return ""
    return (
        f"the caster is {design.caster_deg[0]:.1f}°. That is possible on a rear axle. On a front"
        " axle it means that x points rearward. State `axle` (front or rear), or `axes`."
    )


def _not_rising() -> InputError:
    return InputError(
        "The axes are doubtful: the wheel does not move mainly along z. State where the file's x,"
        f" y and z point, as in `axes: {ISO}` or `axes: up right forward`."
    )


def _sign_of_z_down(linkage: Linkage, design: Sweep) -> str:
    if linkage.shock:
        return "the shock lengthens as the wheel rises" * bool(design.motion_ratio[0] < 0)
    if all(point[2] < 0 for point in linkage.hardpoints_m.values()):
        return "every point is below z = 0"
    return "the steering axis leans outward" * bool(design.kpi_deg[0] < -_CLEAR_DEG)


def _sign_of_x_rearward(linkage: Linkage, design: Sweep, is_z_down: bool, axle: str | None) -> str:
    mechanism = linkage.mechanism
    shock = linkage.shock.ends if linkage.shock else ()
    pivots = [
        one for one in (*mechanism.frames[CHASSIS], *mechanism.frames[RACK]) if one not in shock
    ]
    ahead_m = mechanism.at(pivots)[:, 0] - linkage.hardpoints_m["wheel_centre"][0]
    if ahead_m.max() < 0:
        return "every pivot is behind the wheel"
    caster_deg = design.caster_deg[0] * (-1 if is_z_down else 1)
    if axle == "front" and not np.isnan(caster_deg):  # Its links may run either way.
        return "the caster is negative" * bool(caster_deg < -_ROUNDING_DEG)
    if ahead_m.min() > 0:
        return ""
    if linkage.steering_axis:
        return "the caster is negative" * bool(caster_deg < -_CLEAR_DEG)
    # A rear multi-link's virtual caster may have either sign, but its longest link trails.
    return "the links reach farther back than forward" * bool(ahead_m.max() < -ahead_m.min())


def _lines(points: Points, pairs: tuple[tuple[str, str], ...]) -> dict[tuple[str, str], np.ndarray]:
    lines = {(a, b): points[a] - points[b] for a, b in pairs if a in points and b in points}
    return {pair: line for pair, line in lines.items() if line.any()}


def _likely_axes(ahead: np.ndarray, above: np.ndarray, out: np.ndarray, side: str | None) -> str:
    """From three directions in the file's axes. Without a side, the axes are right-handed."""
    lateral = int(np.argmax(np.abs(out)))
    others = sorted({0, 1, 2} - {lateral}, reverse=True)
    vertical, lengthwise = sorted(others, key=lambda axis: -abs(above[axis]))
    matrix = np.zeros((3, 3))
    matrix[0, lengthwise] = -1 if ahead[lengthwise] < 0 else 1
    matrix[2, vertical] = -1 if above[vertical] < 0 else 1
    matrix[1] = np.cross(matrix[2], matrix[0])
    if side:
        matrix[1, lateral] = OUTBOARD[side] * (-1 if out[lateral] < 0 else 1)
    return " ".join(
        next(word for word, one in _DIRECTIONS.items() if one @ column > 0) for column in matrix.T
    )


def _cure(likely: str) -> str:
    if likely == ISO:
        return f"Are two names swapped? If the points are right, state `axes: {ISO}`."
    return f"State where the file's x, y and z point. The points suggest `axes: {likely}`."
