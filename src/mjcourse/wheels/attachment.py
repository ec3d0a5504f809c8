"""Attach tyres to the wheels of a MuJoCo model."""

import os
from collections.abc import Sequence
from numbers import Integral
from typing import Any

import mujoco
import numpy as np
from numpy.typing import ArrayLike

from mjcourse.constants import GRAVITY
from mjcourse.errors import InputError, blamed_on, choose
from mjcourse.tyre import MountedTyre, Tyre, load_tyre
from mjcourse.validation.arguments import entries, instance, real, whole, xyz
from mjcourse.wheels.geometry import WheelGeometry, measure_wheel, name_of
from mjcourse.wheels.ground import ground_frictions, turn_off_contacts
from mjcourse.wheels.layout import NORMAL, WHEEL
from mjcourse.wheels.properties import (
    default_tyre,
    effective_masses,
    fill_carcass,
    fill_signs,
    initial_pose,
    weight_share,
)
from mjcourse.wheels.stepper import Wheels

TyreSource = Tyre | str | os.PathLike[str]
PerWheel = float | Sequence[float] | None

_MOST_AXLE_TILT = np.sin(np.radians(75))
_LIMITS: dict[str, dict[str, float]] = {
    "crown_radius_m": {"at_least": 0},
    "vertical_damping_n_s_per_m": {"at_least": 0},
    "rolling_resistance": {"at_least": 0, "at_most": 0.5},
}


def attach_tyres(
    model: Any,
    data: Any,
    bodies: Sequence[str | int],
    tyre: TyreSource | Sequence[TyreSource] | None = None,
    *,
    ground: Sequence[str | int] | None = None,
    forward: ArrayLike | None = None,
    radius_m: PerWheel = None,
    crown_radius_m: PerWheel = None,
    vertical_stiffness_n_per_m: PerWheel = None,
    vertical_damping_n_s_per_m: PerWheel = None,
    longitudinal_relaxation_m: PerWheel = None,
    lateral_relaxation_m: PerWheel = None,
    rolling_resistance: PerWheel = None,
) -> Wheels:
    """Put a tyre on each of these wheel bodies. Then call the result's `step`, not `mj_step`.

    `tyre` is a `Tyre`, a preset's name or a path; by default, a car's tyre scaled to each wheel.
    It, and each number, may be a list with an entry for each wheel. `ground` names geoms, and is by
    default every fixed plane, box, height field and mesh that the wheel collides with. `forward`
    is a direction in the world at the model's initial pose; by default, the root body's x axis.

    The model is changed in one way: its wheels no longer collide with the ground.

    A wheel's axle is its last hinge, or that of the body to which it is welded. Other defaults:

    - The default tyre has a rolling resistance of 0.01. Another has its own, or `QSY1`, or 0.
    - `radius_m` is the reach of the wheel's geoms. `crown_radius_m` is that of a sphere or an
      ellipsoid; any other wheel is a thin disc.
    - The vertical stiffness is the file's `VERTICAL_STIFFNESS`, or what deflects the tyre by 3% of
      its radius under an equal share of the weight. A long time step softens it, up to 15%.
    - The vertical damping is 70% of critical with no suspension, and less with one.
    - The relaxation lengths come from the carcass stiffnesses, or `PTX1` and `PTY1`. Otherwise they
      are half the radius along the wheel, and the radius across it.

    A file's stiffness and relaxation are used only if its radius is within 25% of the wheel's. If a
    wheel is too light for the time step, its carcass is softened, which does not change the steady
    forces. Your own `xfrc_applied` and `qfrc_applied` still act.

    You may change the model's masses and time step later. The tyres then stay the same, and `step`
    raises an InputError if they cannot carry the weight, or if the step is too long for them.
    """
    instance(model, "model", mujoco.MjModel)
    instance(data, "data", mujoco.MjData)
    if (len(data.qpos), len(data.xpos), len(data.geom_xpos)) != (
        model.nq,
        model.nbody,
        model.ngeom,
    ):
        raise InputError("data belongs to another model. Make it with mujoco.MjData(model).")
    ids = _ids(model, "body", bodies, "bodies")
    given = {
        "radius_m": radius_m,
        "crown_radius_m": crown_radius_m,
        "vertical_stiffness_n_per_m": vertical_stiffness_n_per_m,
        "vertical_damping_n_s_per_m": vertical_damping_n_s_per_m,
        "longitudinal_relaxation_m": longitudinal_relaxation_m,
        "lateral_relaxation_m": lateral_relaxation_m,
        "rolling_resistance": rolling_resistance,
    }
    columns = {name: _numbers(values, name, len(ids)) for name, values in given.items()}
    settings = [{name: values[n] for name, values in columns.items()} for n in range(len(ids))]
    tyres = [_loaded(one) for one in _per_wheel(tyre, "tyre", len(ids))]
    names = [name_of(model, "body", body) for body in ids]

    posed = initial_pose(model)
    gravity = float(np.linalg.norm(model.opt.gravity))
    up = -model.opt.gravity / gravity if gravity else np.array([0.0, 0.0, 1.0])
    shapes = []
    for name, body, setting in zip(names, ids, settings, strict=True):
        with blamed_on(f"The wheel {name}"):
            shapes.append(measure_wheel(model, posed, body, setting.pop("radius_m")))
    _require_separate(names, shapes)

    records, roots = np.zeros(len(ids), WHEEL), model.body_rootid[ids]
    heading = None if forward is None else xyz(forward, "forward")
    axes, sides = np.zeros((len(ids), 3, 3)), np.zeros(len(ids))
    for root in set(roots):
        own = np.flatnonzero(roots == root)
        chassis = posed.xmat[root].reshape(3, 3)
        axes[own], sides[own] = _layout([shapes[n] for n in own], chassis, heading, up)
    records["body"], records["root"], records["initial_axes"] = ids, roots, axes
    records["initial_point"] = [
        one.centre - one.radius * z for one, z in zip(shapes, axes[:, 2], strict=True)
    ]
    records["effective_mass"], masses = effective_masses(model, posed, records)

    mounted = []
    for n, (wheel, shape, setting) in enumerate(zip(records, shapes, settings, strict=True)):
        with blamed_on(f"The wheel {names[n]}"):
            _fill_shape(wheel, shape, posed, axes[n, 1], setting.pop("crown_radius_m"))
            load = _static_load(model, records, n, tyres[n])
            mounted.append(tyres[n] or default_tyre(shape.radius, load))
            unsprung_share = min(masses[n, NORMAL] * GRAVITY / load, 1.0)
            fill_carcass(wheel, mounted[n], load, unsprung_share, model.opt.timestep, setting)
            fill_signs(wheel, mounted[n], sides[n])

    named = None if ground is None else _ids(model, "geom", ground, "ground")
    wheel_geoms = [shape.geoms for shape in shapes]
    geoms, frictions = ground_frictions(model, ids, wheel_geoms, named)
    turn_off_contacts(model, ids, np.concatenate(wheel_geoms), geoms)
    return Wheels(model, data, tuple(mounted), records, geoms, frictions)


def _ids(model: Any, kind: str, names: Any, label: str) -> list[int]:
    count = getattr(model, f"n{kind}")
    known = {name: n for n in range(count) if (name := getattr(model, kind)(n).name)}
    listed = entries([names] if isinstance(names, str) else names, label, "a list of names")
    ids = [
        whole(one, label, at_least=0, at_most=count - 1)
        if isinstance(one, Integral)
        else choose(getattr(one, "name", one), known, kind)
        for one in listed
    ]
    if not ids:
        raise InputError(f"{label} is empty. Name at least one {kind}.")
    return ids


def _per_wheel(values: Any, name: str, count: int) -> list[Any]:
    if not isinstance(values, list | tuple) and not getattr(values, "ndim", 0):
        return [values] * count
    return entries(values, name, f"one value, or a list of {count}: one for each wheel", count)


def _numbers(values: PerWheel, name: str, count: int) -> list[float | None]:
    limits: dict[str, Any] = _LIMITS.get(name, {"above": 0})
    listed = _per_wheel(values, name, count)
    return [None if one is None else real(one, name, **limits) for one in listed]


def _loaded(source: object) -> Tyre | None:
    if source is None:
        return None
    if isinstance(source, MountedTyre):
        return source.tyre
    if not isinstance(source, Tyre | str | os.PathLike):
        raise InputError(f"tyre must be a Tyre, a preset's name or a path, not {source!r}.")
    return MountedTyre(source if isinstance(source, Tyre) else load_tyre(source)).tyre


def _require_separate(names: list[str], shapes: list[WheelGeometry]) -> None:
    for n, shape in enumerate(shapes):
        for earlier in range(n):
            if np.allclose(shape.centre, shapes[earlier].centre, rtol=0, atol=1e-3 * shape.radius):
                raise InputError(
                    f"{names[earlier]} and {names[n]} are the same wheel. Name it once."
                )


def _layout(
    shapes: list[WheelGeometry], chassis: np.ndarray, heading: np.ndarray | None, up: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For one vehicle's wheels: their axes (forward, left, up), and the side that each is on."""
    axles = np.array([shape.axle for shape in shapes])
    if np.abs(axles @ up).min() > _MOST_AXLE_TILT:  # Perhaps the model is drawn on its side.
        up = np.cross(axles[0], chassis[:, np.argmin(np.abs(axles[0] @ chassis))])
    rolling = np.cross(axles, up)
    rolling /= np.maximum(np.linalg.norm(rolling, axis=1, keepdims=True), 1e-12)
    if heading is None:
        along = np.abs(rolling @ chassis).mean(axis=0)
        heading = chassis[:, 0] if along[0] >= 0.5 else chassis[:, np.argmax(along)]
    elif np.abs(rolling @ heading).max() <= 0.5 * np.linalg.norm(heading):
        raise InputError(
            "forward must be a direction in which the wheels can roll, such as"
            f" {(rolling[0].round(2) + 0.0).tolist()} or its opposite."
        )
    signs = np.where(rolling @ heading < 0, -1.0, 1.0)[:, None]
    ahead, left = signs * rolling, signs * axles
    across = np.array([shape.centre for shape in shapes]) @ np.cross(up, ahead.mean(axis=0))
    across -= (across.min() + across.max()) / 2
    is_central = np.abs(across) < [shape.radius / 4 for shape in shapes]
    axes = np.stack([ahead, left, np.cross(ahead, left)], axis=1)
    return axes, np.where(is_central, 0.0, np.sign(across))


def _fill_shape(
    wheel: Any, shape: WheelGeometry, posed: Any, left: np.ndarray, crown_radius: float | None
) -> None:
    rotation = posed.xmat[wheel["body"]].reshape(3, 3)
    wheel["centre"] = (shape.centre - posed.xpos[wheel["body"]]) @ rotation
    wheel["axle"], wheel["radius"] = left @ rotation, shape.radius
    crown = shape.crown_radius if crown_radius is None else crown_radius
    wheel["crown_radius"] = real(crown, "crown_radius_m", at_most=shape.radius)
    # The ellipsoid in which the ground is looked for must hold the whole torus.
    wheel["half_width"] = max(shape.half_width, np.sqrt(crown * shape.radius))


def _static_load(model: Any, records: np.ndarray, index: int, tyre: Tyre | None) -> float:
    """An equal share of the vehicle's weight. A test rig's own weight says nothing of its load."""
    root, share = records["root"][index], weight_share(model, records, index)
    is_free, wheels = model.body_dofnum[root] >= 6, np.sum(records["root"] == root)
    return share if is_free or wheels > 1 or tyre is None else max(share, tyre.nominal_load_n)
