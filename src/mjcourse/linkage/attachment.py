"""Mount corners on a moving chassis in a MuJoCo `MjSpec`, and preload their springs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mjcourse.errors import InputError, choose
from mjcourse.linkage.corner import Linkage
from mjcourse.linkage.mechanism import RACK
from mjcourse.linkage.spec_builder import CornerBuilder
from mjcourse.linkage.statics import default_stops_m, free_length_m, wheel_loads_n
from mjcourse.validation.arguments import instance, instances, real, reals, xyz

_CAR_RADII_M = (0.15, 0.6)
"""Outside this range of tyres, the default masses cannot be right."""


@dataclass(frozen=True, eq=False)
class AttachedCorner:
    """What `attach_corner` added. Its sites and other bodies are called NAME_POINT, NAME_BODY."""

    name: str
    linkage: Linkage
    chassis: str
    """The name of the chassis's body."""
    position_m: np.ndarray
    wheel_mass_kg: float

    @property
    def wheel(self) -> str:
        """The name of the wheel's body, its geom and its hinge. A positive spin rolls forward."""
        return f"{self.name}_wheel"

    @property
    def shock(self) -> str:
        """The name of the tendon that is the spring, the damper and the stops."""
        return f"{self.name}_shock"

    def travel_m(self, data: Any) -> float:
        """The wheel centre's rise from its design position, along the chassis's z."""
        chassis = data.body(self.chassis)
        height_m = (data.body(self.wheel).xpos - chassis.xpos) @ chassis.xmat[2::3]
        return float(height_m - self.position_m[2] - self.linkage.hardpoints_m["wheel_centre"][2])


def attach_corner(
    spec: Any,
    chassis: Any,
    corner: Linkage,
    name: str,
    *,
    wheel_mass_kg: float,
    position_m: ArrayLike = (0, 0, 0),
    steering: str | None = None,
    load_n: float | None = None,
    wheel_inertia_kg_m2: float | None = None,
    stops_m: tuple[float, float] | None = None,
) -> AttachedCorner:
    """Add a corner, with a spinning wheel, to the body `chassis` (or the body of that name).

    The chassis's axes must be x forward, y left and z up. `position_m` is an offset, added to
    every hardpoint. The wheel's mass adds to the upright's, and its inertia about the axle is a
    uniform disc's by default. Put a tyre on it with `mjcourse.wheels.attach_tyres` once the spec
    is compiled: plain contact has almost no slip angle, so any toe lifts the car.

    `steering` names an actuator whose control is the rack's move to the left, in metres. Corners
    that give the same name share one rack. Without it, the tie rod is fixed to the chassis.

    The spring is preloaded so that the corner rests at its design height under `load_n` at the
    tyre. Without that it is slack there, until `preload_springs` finds the load from the car's
    weight. `stops_m` is the travel at the droop and bump stops, by default within reach.

    The rack is a position servo that settles in about 50 ms. It and a strut's slider each add 0.5%
    of the upright's mass. A motor on the wheel's hinge is a hub motor or an outboard brake.
    """
    import mujoco

    bodies = {body.name: body for body in instance(spec, "spec", mujoco.MjSpec).bodies if body.name}
    parent = choose(getattr(chassis, "name", chassis), bodies, "named body")
    wheel_kg = real(wheel_mass_kg, "wheel_mass_kg", above=0)
    attached = AttachedCorner(
        instance(name, "name", str),
        instance(corner, "corner", Linkage),
        parent.name,
        xyz(position_m, "position_m"),
        wheel_kg,
    )
    if attached.wheel in bodies:
        raise InputError(f"There is a corner {name} already. Give each its own name.")
    if steering is not None:
        _check_steering(spec, parent, corner, instance(steering, "steering", str))
    if getattr(spec, "compiler", spec).inertiafromgeom == 1:
        raise InputError('inertiafromgeom="true" would discard the masses. Set it to "auto".')
    _check_corner(corner)
    if wheel_inertia_kg_m2 is None:
        wheel_inertia_kg_m2 = wheel_kg * corner.tyre_radius_m**2 / 2
    inertia = real(wheel_inertia_kg_m2, "wheel_inertia_kg_m2", above=0)
    stops = (
        default_stops_m(corner) if stops_m is None else reals(stops_m, "stops_m", ("droop", "bump"))
    )
    if not stops[0] < 0 < stops[1]:
        raise InputError("stops_m must be a negative travel and a positive one, in metres.")
    lengths_m = np.sort(corner.sweep(stops).shock_length_m)
    free_m = float(corner.sweep().shock_length_m[0])
    if load_n is not None:
        gravity = float(np.linalg.norm(spec.option.gravity))
        free_m = free_length_m(corner, real(load_n, "load_n", at_least=0), wheel_kg, gravity)

    builder = CornerBuilder(spec, parent, corner, name, attached.position_m)
    builder.add_linkage(steering, wheel_kg)
    builder.add_shock(attached.shock, free_m, lengths_m)
    builder.add_wheel(attached.wheel, wheel_kg, inertia)
    return attached


def preload_springs(spec: Any, corners: Sequence[AttachedCorner]) -> np.ndarray:
    """Set the springs so that the car stands at its design height. Returns each tyre's load in N.

    Call it when all the car's mass is in the spec, and compile afterwards. With more than three
    wheels, statics leaves the loads open: these are the most nearly equal ones.
    """
    import mujoco

    corners = instances(corners, "corners", AttachedCorner)
    if len({corner.chassis for corner in corners}) != 1:
        raise InputError("Give all the corners of one chassis.")
    model = spec.compile()
    data = mujoco.MjData(model)
    mujoco.mj_kinematics(model, data)
    mujoco.mj_comPos(model, data)
    chassis, gravity = data.body(corners[0].chassis), float(np.linalg.norm(model.opt.gravity))
    centre_m = (chassis.subtree_com - chassis.xpos) @ chassis.xmat.reshape(3, 3)
    contacts_m = np.array([one.position_m + one.linkage.sweep().contact_m[0] for one in corners])
    if np.ptp(contacts_m[:, 2]) > 0.05 * min(one.linkage.tyre_radius_m for one in corners):
        heights = ", ".join(
            f"{one.name} {z:.4g}" for one, z in zip(corners, contacts_m[:, 2], strict=True)
        )
        raise InputError(
            f"The tyres do not reach one level ground. Their heights in m are: {heights}."
            " Check position_m and each tyre's radius."
        )
    loads_n = wheel_loads_n(contacts_m, centre_m, gravity * model.body_subtreemass[chassis.id])
    lengths_m = [
        free_length_m(corner.linkage, load_n, corner.wheel_mass_kg, gravity)
        for corner, load_n in zip(corners, loads_n, strict=True)
    ]
    tendons = {tendon.name: tendon for tendon in spec.tendons}
    for corner, length_m in zip(corners, lengths_m, strict=True):
        tendons[corner.shock].springlength = [length_m, length_m]
    return loads_n


def _check_steering(spec: Any, chassis: Any, corner: Linkage, steering: str) -> None:
    if not corner.mechanism.frames[RACK]:
        raise InputError("This corner has no rack, so it cannot steer. Leave out `steering`.")
    is_shared = any(body.name == f"{steering}_rack" for body in chassis.bodies)
    if not is_shared and any(actuator.name == steering for actuator in spec.actuators):
        raise InputError(f"There is an actuator {steering} already. Give steering another name.")


def _check_corner(corner: Linkage) -> None:
    if corner.shock is None:
        raise InputError("This corner has no shock to hold the car up. Give it one.")
    corner.require_tyre("A corner on a car")
    parts = corner.mechanism.bodies | corner.mechanism.rods
    unstated = [part for part in parts if part not in corner.masses]
    if unstated and not _CAR_RADII_M[0] <= corner.tyre_radius_m <= _CAR_RADII_M[1]:
        raise InputError(
            f"The default masses are a car's, and this tyre's radius is {corner.tyre_radius_m:g} m."
            f" Give `masses` for {', '.join(unstated)}."
        )
