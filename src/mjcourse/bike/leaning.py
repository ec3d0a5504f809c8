"""Build the MuJoCo bike that leans and steers, standing on its tyres."""

import math
from typing import Any

import mujoco
import numpy as np

from mjcourse.bike.mjcf import ENDS, LEANING_STEP_S, leaning_xml
from mjcourse.bike.params import Bike
from mjcourse.bike.road import DRY_FRICTION
from mjcourse.bike.suspension import ANGLE, LEVER, STROKE, TRAVEL
from mjcourse.validation.arguments import real
from mjcourse.wheels import Wheels, attach_tyres


def leaning_bike(
    bike: Bike | None = None,
    cargo_kg: float = 0.0,
    speed_mps: float = 0.0,
    friction: float = DRY_FRICTION,
    step_s: float = LEANING_STEP_S,
) -> Wheels:
    """The bike on a plane, upright and settled, rolling along x from the origin. Nobody steers.

    The result's `model` has the motors `rider`, `assist` and `steer`. There is no drag. A swingarm
    has the linear spring and damper that match its shock at this load.
    """
    bike, speed = bike or Bike(), real(speed_mps, "speed_mps", at_least=0, at_most=30)
    rest = bike.stance(cargo_kg)
    model = mujoco.MjModel.from_xml_string(
        leaning_xml(bike, cargo_kg, real(friction, "friction", above=0))
    )
    model.opt.timestep, data = real(step_s, "step_s", above=0), mujoco.MjData(model)
    restore_wheel_inertias(
        model,
        {f"{end} wheel": one.moments_kg_m2 for end, one in zip(ENDS, bike.wheels, strict=True)},
    )
    relaxation_m = [one.relaxation_length_m for one in bike.tyres]
    wheels = attach_tyres(
        model,
        data,
        [f"{end} wheel" for end in ENDS],
        [one.tyre for one in bike.tyres],
        crown_radius_m=[one.crown_radius_m for one in bike.tyres],
        vertical_stiffness_n_per_m=[one.vertical_stiffness_n_per_m for one in bike.tyres],
        longitudinal_relaxation_m=relaxation_m,
        lateral_relaxation_m=relaxation_m,
        rolling_resistance=bike.rolling_resistance,
    )
    cos, sin = math.cos(rest.pitch), math.sin(rest.pitch)
    data.qpos[[0, 2]] = [[cos, -sin], [sin, cos]] @ data.qpos[[0, 2]] + rest.offset_m
    data.qpos[3:7] = math.cos(rest.pitch / 2), 0, -math.sin(rest.pitch / 2), 0
    if bike.swingarm:
        _set_swingarm(model, data, bike, rest.sag_m[0])
    elif bike.rear_spring_n_per_m:
        data.joint("rear_travel").qpos = rest.sag_m[0]
    if bike.front_spring_n_per_m:
        data.joint("front_travel").qpos = rest.sag_m[1] / math.cos(bike.rake)
    data.qvel[0] = speed
    for end, wheel in zip(ENDS, bike.wheels, strict=True):
        data.joint(f"{end}_spin").qvel = speed / wheel.radius_m
    return wheels


def restore_wheel_inertias(model: Any, moments: dict[str, tuple[float, float]]) -> None:
    """A measured wheel may have less than half its spin inertia about a diameter.

    MuJoCo's compiler refuses that, but its equations hold for it, and the linear model uses both.
    """
    for name, (diametral, spin) in moments.items():
        if diametral < spin / 2:
            model.body(name).inertia = diametral, spin, diametral


def _set_swingarm(model: Any, data: Any, bike: Bike, sag_m: float) -> None:
    assert bike.swingarm and bike.rear_spring_n_per_m
    table, joint = bike.swingarm.table(bike.rear_travel_m), model.joint("rear_travel")
    torques = bike.rear_spring_n_per_m * table[STROKE] * table[LEVER]
    columns = table[ANGLE], table[LEVER], torques, np.gradient(torques, table[ANGLE])
    angle, lever, torque, rate = (np.interp(sag_m, table[TRAVEL], one) for one in columns)
    data.joint("rear_travel").qpos = angle
    joint.stiffness, joint.qpos_spring = rate, angle - torque / rate
    joint.damping = bike.rear_damper_n_s_per_m * lever**2
