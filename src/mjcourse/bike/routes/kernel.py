"""Ride the leaning bike along a route, in a compiled kernel that calls MuJoCo.

The road is the route's own profile, as wide as need be, so a route may cross itself. The tyres'
forces on it are those of `mjcourse.wheels`.
"""

import math
from typing import Any

import numpy as np

from mjcourse.bike.layout import (
    COMPLETED,
    FAILED,
    FELL,
    FINISHED,
    FRONT,
    LEAST_COS_PITCH,
    LEFT_THE_ROUTE,
    PITCHED_OVER,
    REAR,
    STALLED,
)
from mjcourse.bike.lookup import shock
from mjcourse.bike.powertrain import most_pedal_torque, pedelec_assist, run_motor
from mjcourse.bike.routes import layout as entry
from mjcourse.bike.routes.ledger import add_works
from mjcourse.bike.routes.rider import foot_moment, foot_share, needed_force, steering_torque
from mjcourse.bike.routes.state import apply_drag, apply_tyres, observe_frame, read_sensors
from mjcourse.compiled import equation, kernel
from mjcourse.compiled.engine import fails, vector
from mjcourse.compiled.pointers import doubles

_FURTHEST_OFF_M = 5.0
_ROLLING_BACK_MPS = -0.5


@kernel("the leaning bike")
def ride_route(
    first: int,
    last: int,
    engine: np.ndarray,
    commands: np.ndarray,
    constants: np.ndarray,
    leaning: np.ndarray,
    wheels: np.ndarray,
    tyres: np.ndarray,
    motor: np.ndarray,
    profile: np.ndarray,
    swingarm: np.ndarray,
    line: np.ndarray,
    gains: np.ndarray,
    state: np.ndarray,
    rows: np.ndarray,
    readings: np.ndarray,
) -> tuple[int, int]:
    """Advance to each state from `first` up to `last`. Returns where it stopped, and why.

    It always stops after `mj_step1`, so that the `readings` are those of the present state.
    """
    mj, c, k, now, command = engine[0], constants[0], leaning[0], state[0], commands[0]
    qvel, former, foot_n_m = vector(mj.qvel, mj.nv), np.empty(mj.nv), 0.0
    for step in range(first, last):
        if step:
            _drive_and_brake(mj, c, k, motor[0], line, command, now)
            foot_n_m = _steer(mj, c, k, gains, line, command, now)
            for dof in range(mj.nv):
                former[dof] = qvel[dof]
            if fails(mj, mj.mj_step2):
                return step, FAILED
            _record_forces(mj, k, now)
            if (step - 1) % entry.STEPS_PER_ROW == 0:
                rows[(step - 1) // entry.STEPS_PER_ROW] = now
                ending = _ending(k, command, now)
                if ending != COMPLETED:
                    return step + 1, ending
            add_works(mj, c, k, wheels, now, former, foot_n_m)
        if c.has_swingarm:
            _apply_shock(mj, c, k.travel_dofs[REAR], swingarm, now)
        if fails(mj, mj.mj_step1):
            return step, FAILED
        apply_tyres(mj, c, wheels, tyres, profile, line, now)
        apply_drag(mj, c)
        observe_frame(mj, c, k, line, now)
    read_sensors(c, line, now, (last - 1) * c.step_s, readings)
    return last, COMPLETED


@equation
def _drive_and_brake(
    mj: Any, c: Any, k: Any, motor: Any, line: np.ndarray, command: Any, now: Any
) -> None:
    """The rider shares the braking by the wheels' loads. A brake lever cuts the assist."""
    needed_n = needed_force(c, line, now.along_m, now.speed_mps, now.slope, k.most_braking_mps2)
    if command.braking_n > 0:
        needed_n = -command.braking_n
    elif command.braking_n == 0:
        needed_n = max(needed_n, 0.0)
    limits, is_braking = vector(mj.dof_frictionloss, mj.nv), False
    for end in range(2):
        limit_n_m = command.brake_n_m[end]
        if math.isnan(limit_n_m):
            share = now.load_n[end] / (now.load_n[REAR] + now.load_n[FRONT] + 1e-9)
            limit_n_m = (
                max(-needed_n, 0.0) * share * c.radius_m[end] * math.isnan(command.pedal_n_m)
            )
        limits[k.spin_dofs[end]], is_braking = limit_n_m, is_braking or limit_n_m > 0

    needed_n_m, assist_n_m, spin = needed_n * c.radius_m[REAR], command.assist_n_m, now.spin[REAR]
    if not math.isnan(command.pedal_n_m):
        needed_n_m = command.pedal_n_m * (1 + c.assist_ratio)
    if math.isnan(assist_n_m):
        assist_n_m = pedelec_assist(c, needed_n_m, spin)
    run_motor(c, motor, now, now, spin, 0.0 if is_braking else assist_n_m)
    pedal_n_m = needed_n_m - now.assist_n_m if math.isnan(command.pedal_n_m) else command.pedal_n_m
    now.rider_n_m = 0.0 if is_braking else min(max(pedal_n_m, 0.0), most_pedal_torque(c, spin))
    vector(mj.ctrl, mj.nu)[0], vector(mj.ctrl, mj.nu)[1] = now.rider_n_m, now.assist_n_m


@equation
def _steer(
    mj: Any, c: Any, k: Any, gains: np.ndarray, line: np.ndarray, command: Any, now: Any
) -> float:
    """Returns the moment of the rider's foot. A user's rider has none."""
    now.steer_n_m = command.steer_n_m
    if math.isnan(command.steer_n_m):
        now.foot = foot_share(now.speed_mps)
        now.steer_n_m = steering_torque(c, k, gains, line, now)
    vector(mj.ctrl, mj.nu)[2], moment = now.steer_n_m, foot_moment(c, k, now)
    wrench = doubles(mj.xfrc_applied, mj.nbody, 6)[c.frame_body]
    wrench[3] += moment * math.cos(now.heading)
    wrench[4] += moment * math.sin(now.heading)
    return moment


@equation
def _apply_shock(mj: Any, c: Any, dof: int, table: np.ndarray, now: Any) -> None:
    angle = vector(mj.qpos, mj.nq)[dof + 1]
    torque, damping, now.shock_j, now.travel_m[REAR] = shock(c, table, angle)
    vector(mj.qfrc_applied, mj.nv)[dof] = torque
    vector(mj.dof_damping, mj.nv)[dof] = damping


@equation
def _record_forces(mj: Any, k: Any, now: Any) -> None:
    """With no contacts, a joint's constraint force is that of its brake or its stop."""
    constraint, sensordata = vector(mj.qfrc_constraint, mj.nv), vector(mj.sensordata, 6)
    for end in range(2):
        now.brake_n_m[end] = constraint[k.spin_dofs[end]]
        now.stop[end] = constraint[k.travel_dofs[end]] if k.travel_dofs[end] >= 0 else 0.0
    now.accel_mps2[0], now.side_accel_mps2, now.accel_mps2[1] = (
        sensordata[3],
        -sensordata[4],
        sensordata[5],
    )


@equation
def _ending(k: Any, command: Any, now: Any) -> int:
    if math.cos(now.pitch - math.asin(now.slope)) < LEAST_COS_PITCH:
        return PITCHED_OVER
    if not abs(now.roll) < k.lean_limit:
        return FELL
    if now.along_m >= k.finish_m:
        return FINISHED
    if not math.isnan(command.steer_n_m):
        return COMPLETED
    if abs(now.off_line_m) > _FURTHEST_OFF_M:
        return LEFT_THE_ROUTE
    return STALLED if now.speed_mps < _ROLLING_BACK_MPS else COMPLETED
