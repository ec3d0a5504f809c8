"""Find a wheel's axle, radius, width and crown from its body's joints and geoms."""

from typing import Any, NamedTuple

import mujoco
import numpy as np

from mjcourse.errors import InputError

_GEOM, _HINGE = mujoco.mjtGeom, mujoco.mjtJoint.mjJNT_HINGE
_LEAST_ROUNDNESS = 0.9  # An octagon's is 0.92.
_LEAST_HALF_WIDTH = 0.05  # Of the radius.
_ANGLES = np.linspace(0, 2 * np.pi, 720, endpoint=False)


class WheelGeometry(NamedTuple):
    """In the world's frame, at the model's initial pose."""

    centre: np.ndarray
    axle: np.ndarray
    radius: float
    half_width: float
    crown_radius: float
    geoms: np.ndarray


def name_of(model: Any, kind: str, index: int) -> str:
    return getattr(model, kind)(index).name or f"number {index}"


def measure_wheel(model: Any, posed: Any, body: int, radius: float | None) -> WheelGeometry:
    """`posed` holds the model's kinematics. A given `radius` replaces that of the geoms."""
    joint = _axle_joint(model, body)
    axle, anchor = posed.xaxis[joint], posed.xanchor[joint]
    geoms = np.flatnonzero(np.isin(model.geom_bodyid, _welded_subtree(model, body)))
    solid = geoms[(model.geom_contype[geoms] | model.geom_conaffinity[geoms]) != 0]
    inner = [one for one in np.flatnonzero(model.body_parentid == body) if model.body_jntnum[one]]
    is_upright = abs(axle @ model.opt.gravity) > 0.9 * np.linalg.norm(model.opt.gravity)
    if inner and (is_upright or not len(geoms)):
        child = name_of(model, "body", int(inner[0]))
        raise InputError(
            f"it steers or carries a wheel, but is not a wheel itself. Is {child} the wheel?"
        )
    if not len(geoms):
        if radius is None:
            raise InputError("it has no geom to measure. Add one, or give radius_m.")
        centre = anchor + axle * (axle @ (posed.xpos[body] - anchor))
        return WheelGeometry(centre, axle, radius, _LEAST_HALF_WIDTH * radius, 0.0, geoms)

    first = np.cross(axle, np.eye(3)[np.argmin(np.abs(axle))])
    first /= np.linalg.norm(first)
    rays = np.outer(np.cos(_ANGLES), first) + np.outer(np.sin(_ANGLES), np.cross(axle, first))
    measured = solid if len(solid) else geoms
    directions = np.vstack([rays, axle, -axle])
    extents = np.array(
        [_extents(model, posed, geom, anchor, directions) for geom in measured.tolist()]
    )
    outline = extents[:, :-2].max(axis=0)
    if radius is None and outline.min() < _LEAST_ROUNDNESS * outline.max():
        raise InputError(
            f"its geoms are not round about the joint {name_of(model, 'joint', joint)}: they reach"
            f" from {outline.min():.3g} to {outline.max():.3g} m from it. Check that joint's axis"
            " and position, or give radius_m."
        )
    radius = radius or float(outline.max())
    if outline.min() > _LEAST_ROUNDNESS * outline.max() and not 0.6 < radius / outline.max() < 1.5:
        raise InputError(
            f"radius_m is {radius:g}, but its geoms have a radius of {outline.max():.3g} m. Leave"
            " radius_m out, or add a geom for the tyre."
        )
    reaches = extents[:, :-2].max(axis=1)
    tread = extents[reaches >= _LEAST_ROUNDNESS * outline.max()]
    left, right = tread[:, -2].max(), -tread[:, -1].max()
    if left - right > 4 * radius or np.ptp(tread[:, -2] - tread[:, -1]) / 2 > 1.5 * radius:
        raise InputError(
            "it holds two wheels, or a roller. Put each wheel's geom in its own child body, and"
            " name those bodies. They need no joint."
        )
    half_width = max((left - right) / 2, _LEAST_HALF_WIDTH * radius)
    outermost = _GEOM(int(model.geom_type[measured[np.argmax(reaches)]]))
    is_crowned = outermost in (_GEOM.mjGEOM_SPHERE, _GEOM.mjGEOM_ELLIPSOID)
    crown_radius = min(((left - right) / 2) ** 2 / radius, radius) if is_crowned else 0.0
    centre = anchor + axle * (left + right) / 2
    return WheelGeometry(centre, axle, radius, half_width, crown_radius, geoms)


def _axle_joint(model: Any, body: int) -> int:
    """The last joint that turns the body. Only its axis stays fixed in the body."""
    carrier = model.body_weldid[body]
    joints = range(
        model.body_jntadr[carrier], model.body_jntadr[carrier] + model.body_jntnum[carrier]
    )
    turning = [one for one in joints if model.jnt_type[one] != int(mujoco.mjtJoint.mjJNT_SLIDE)]
    if not turning or model.jnt_type[turning[-1]] != int(_HINGE):
        raise InputError("it has no hinge to spin on. Name the body that holds the wheel's hinge.")
    return turning[-1]


def _welded_subtree(model: Any, body: int) -> list[int]:
    bodies = [body]
    for child in range(body + 1, model.nbody):
        if model.body_parentid[child] in bodies and not model.body_jntnum[child]:
            bodies.append(child)
    return bodies


def _extents(
    model: Any, posed: Any, geom: int, origin: np.ndarray, directions: np.ndarray
) -> np.ndarray:
    """How far the geom reaches from `origin` in each direction: its support function."""
    local, size = directions @ posed.geom_xmat[geom].reshape(3, 3), model.geom_size[geom]
    match _GEOM(int(model.geom_type[geom])):
        case _GEOM.mjGEOM_SPHERE:
            own = size[0]
        case _GEOM.mjGEOM_CAPSULE:
            own = size[0] + size[1] * np.abs(local[:, 2])
        case _GEOM.mjGEOM_CYLINDER:
            own = size[0] * np.hypot(local[:, 0], local[:, 1]) + size[1] * np.abs(local[:, 2])
        case _GEOM.mjGEOM_ELLIPSOID:
            own = np.linalg.norm(local * size, axis=1)
        case _GEOM.mjGEOM_MESH | _GEOM.mjGEOM_SDF:
            mesh = model.geom_dataid[geom]
            vertices = model.mesh_vert[model.mesh_vertadr[mesh] :][: model.mesh_vertnum[mesh]]
            blocks = np.array_split(local, 1 + len(vertices) // 2000)  # To bound the memory.
            own = np.concatenate(
                [(block @ vertices.T).max(axis=1, initial=-np.inf) for block in blocks]
            )
        case _:
            own = np.abs(local) @ size
    return own + directions @ (posed.geom_xpos[geom] - origin)
