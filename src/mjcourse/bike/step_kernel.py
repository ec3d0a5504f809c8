"""Ride the planar bike, in a compiled kernel that applies its forces and calls MuJoCo."""

import math
from typing import Any

import numpy as np

from mjcourse.bike.forces import drag, locate_wheel, wheel_forces
from mjcourse.bike.layout import (
    COMPLETED,
    FAILED,
    FRONT,
    FRONT_SPIN,
    LEAST_COS_PITCH,
    PITCH,
    PITCHED_OVER,
    REAR,
    REAR_SPIN,
    REAR_TRAVEL,
)
from mjcourse.bike.lookup import shock
from mjcourse.bike.powertrain import ASSIST_N_M, assist_fraction, run_motor
from mjcourse.compiled import equation, kernel
from mjcourse.compiled.engine import fails, vector
from mjcourse.compiled.pointers import doubles
from mjcourse.compiled.vectors import cross, dot, minus
from mjcourse.compiled.vectors import row as three

_ROUNDING_N = 1e-6


@kernel("the cargo bike")
def ride_steps(
    first: int,
    last: int,
    engine: np.ndarray,
    commands: np.ndarray,
    constants: np.ndarray,
    tyres: np.ndarray,
    motor: np.ndarray,
    profile: np.ndarray,
    swingarm: np.ndarray,
    rows: np.ndarray,
    readings: np.ndarray,
) -> tuple[int, int]:
    """Fill the rows from `first` up to `last`, a step each. Returns where it stopped, and why."""
    mj, c = engine[0], constants[0]
    qpos, qvel, sensordata = (
        vector(mj.qpos, mj.nq),
        vector(mj.qvel, mj.nv),
        vector(mj.sensordata, 5),
    )
    wrenches, damping = doubles(mj.xfrc_applied, mj.nbody, 6), vector(mj.dof_damping, mj.nv)
    for step in range(first, last):
        before, row = rows[step - 1], rows[step]
        for dof in range(mj.nv):
            row.q[dof], row.v[dof] = qpos[dof], qvel[dof]
        drag(c, row, wrenches[c.frame_body])
        if c.has_swingarm:
            torque, damping[REAR_TRAVEL], row.shock_j, _ = shock(c, swingarm, row.q[REAR_TRAVEL])
            vector(mj.qfrc_applied, mj.nv)[REAR_TRAVEL] = torque
        for end in range(2):
            locate_wheel(c, row, end)
            wheel_forces(c, tyres[end], profile, row, before, end, wrenches[c.wheel_bodies[end]])
            row.damping[end] = damping[REAR_TRAVEL + 2 * end]
        _drive_and_brake(mj, c, motor[0], commands[0], row, before, readings[1])

        # In the order of SENSORS, after the time.
        readings[1], readings[2] = (
            c.radius_m[REAR] * qvel[REAR_SPIN],
            c.radius_m[FRONT] * qvel[FRONT_SPIN],
        )
        readings[3], readings[4], readings[5] = (
            row.travel_m[REAR],
            row.travel_m[FRONT],
            -qvel[PITCH],
        )
        readings[6], readings[7], readings[8] = sensordata[2], sensordata[4], row.battery_v
        readings[0] += c.step_s

        if fails(mj, mj.mj_step):
            return step, FAILED
        _record_forces(mj, c, row, sensordata)
        if abs(row.q[PITCH]) > 0.5 and _cos_pitch_to_road(row) < LEAST_COS_PITCH:
            return step + 1, PITCHED_OVER
    return last, COMPLETED


@equation
def _drive_and_brake(
    mj: Any, c: Any, motor: Any, command: Any, row: Any, before: Any, sensed_mps: float
) -> None:
    """A brake lever cuts the assist, as an e-bike's does, and the rider stops pedalling."""
    limits, ctrl = vector(mj.dof_frictionloss, mj.nv), vector(mj.ctrl, mj.nu)
    for end in range(2):
        limits[REAR_SPIN + 2 * end] = command.brake_n_m[end] if command.brake_n_m[end] > 0 else 0.0
    wanted_n_m = 0.0
    if limits[REAR_SPIN] == 0 and limits[FRONT_SPIN] == 0:
        row.rider_n_m, wanted_n_m = c.rider_n_m, command.assist_n_m
        if math.isnan(wanted_n_m):
            wanted_n_m = ASSIST_N_M * assist_fraction(sensed_mps)
    run_motor(c, motor, row, before, row.v[REAR_SPIN], wanted_n_m)
    ctrl[0], ctrl[1] = row.rider_n_m, row.assist_n_m


@equation
def _record_forces(mj: Any, c: Any, row: Any, sensordata: np.ndarray) -> None:
    """A joint's constraint force, less the road's part of it, is that of its brake or its stop."""
    for dof in range(mj.nv):
        row.constraint[dof] = vector(mj.qfrc_constraint, mj.nv)[dof]
    row.accel_mps2[0], row.accel_mps2[1] = sensordata[2], sensordata[4]
    for end in range(2):
        row.load_n[end], row.energy_j[end] = sensordata[end], vector(mj.energy, 2)[end]
        travel, spin, body = REAR_TRAVEL + 2 * end, REAR_SPIN + 2 * end, c.wheel_bodies[end]
        if vector(mj.dof_frictionloss, mj.nv)[spin]:
            row.brake_n_m[end] = row.constraint[spin] - _of_contact(mj, c, body, spin)
        stop = row.constraint[travel] - _of_contact(mj, c, body, travel)
        if c.is_sprung[end] and abs(stop) > _ROUNDING_N:
            row.stop[end] = stop


@equation
def _of_contact(mj: Any, c: Any, body: int, dof: int) -> float:
    """The generalised force of the road's contact with a wheel. `cfrc_ext` also holds ours."""
    external, applied = (
        doubles(mj.cfrc_ext, 2 * mj.nbody, 3),
        doubles(mj.xfrc_applied, 2 * mj.nbody, 3),
    )
    origin = three(doubles(mj.subtree_com, mj.nbody, 3), c.frame_body)
    arm, ours = minus(three(doubles(mj.xipos, mj.nbody, 3), body), origin), three(applied, 2 * body)
    moment = minus(minus(three(external, 2 * body), three(applied, 2 * body + 1)), cross(arm, ours))
    axes = doubles(mj.cdof, 2 * mj.nv, 3)
    force = minus(three(external, 2 * body + 1), ours)
    return dot(three(axes, 2 * dof), moment) + dot(three(axes, 2 * dof + 1), force)


@equation
def _cos_pitch_to_road(row: Any) -> float:
    end = REAR if row.axle_m[REAR, 1] < row.axle_m[FRONT, 1] else FRONT
    return (
        math.cos(row.q[PITCH]) * row.tangent[end, 0] - math.sin(row.q[PITCH]) * row.tangent[end, 1]
    )
