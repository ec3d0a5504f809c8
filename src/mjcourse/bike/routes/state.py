"""Find the leaning bike's state against its route, and the road's and the air's forces on it."""

import math
from typing import Any

import numpy as np

from mjcourse.bike.forces import SLOW_MPS
from mjcourse.bike.layout import FRONT, REAR
from mjcourse.bike.lookup import interpolated, road_under
from mjcourse.bike.routes.rider import on_line
from mjcourse.bike.routes.route import CURVATURE, HEADING, SPEED, X, Y
from mjcourse.compiled import equation
from mjcourse.compiled.engine import body_velocity, vector
from mjcourse.compiled.maths import cos, sin
from mjcourse.compiled.pointers import doubles
from mjcourse.compiled.vectors import (
    cross,
    dot,
    matrix,
    minus,
    moved,
    norm,
    plus,
    rotated,
    row,
    times,
)
from mjcourse.wheels.contact import Surface, compression
from mjcourse.wheels.forces import Timing, Wrench, contact_arm, tyre_wrench
from mjcourse.wheels.step_kernel import wheel_motion


@equation
def project(
    line: np.ndarray, along_m: float, x: float, y: float
) -> tuple[float, float, float, float]:
    """One Newton step from the last distance along the line to this point's.

    Returns that distance, the offset to the right, and the cosine and sine of the line's heading.
    """
    heading = on_line(line, HEADING, along_m)
    east, north = cos(heading), sin(heading)
    dx, dy = x - on_line(line, X, along_m), y - on_line(line, Y, along_m)
    right = dx * north - dy * east
    stretch = max(1 - right * on_line(line, CURVATURE, along_m), 0.5)
    return along_m + (dx * east + dy * north) / stretch, right, east, north


@equation
def apply_tyres(
    mj: Any,
    c: Any,
    wheels: np.ndarray,
    tyres: np.ndarray,
    profile: np.ndarray,
    line: np.ndarray,
    now: Any,
) -> None:
    for end in range(2):
        wheel = wheels[end]
        centre, motion = wheel_motion(mj, wheel)
        station, _, east, north = project(line, now.stations_m[end], centre[0], centre[1])
        run, rise, friction, gap = road_under(profile, wheel.radius, station, centre[2])
        normal = -rise * east, -rise * north, run
        depth = compression(wheel, centre, motion.axle, moved(centre, -gap, normal), normal)
        surface = Surface(normal, depth, friction)
        _set_wrench(
            mj,
            wheel.body,
            tyre_wrench(wheel, tyres[end], motion, surface, Timing(c.step_s, c.step_s / 2)),
        )

        forward, arm = contact_arm(wheel, motion.axle, normal)
        sliding = plus(motion.velocity, cross(motion.angular_velocity, arm))
        speed, side_mps = (
            max(abs(dot(motion.velocity, forward)), SLOW_MPS),
            dot(sliding, cross(forward, normal)),
        )
        now.stations_m[end], now.road_m[end] = station, interpolated(profile, 1, station)[0]
        now.load_n[end], now.relaxed_slip[end] = wheel.fz, -wheel.alpha
        now.slip[end], now.slip_angle[end] = (
            -dot(sliding, forward) / speed,
            math.atan(side_mps / speed),
        )
        if end == REAR:
            now.position_m[0], now.position_m[1] = centre[0] + arm[0], centre[1] + arm[1]
            # In a bend the contact point runs outside the leaning wheel's centre, and so faster.
            turning = cross(times(-now.yaw_rate, normal), arm)
            now.side_mps, now.speed_mps = side_mps, dot(plus(motion.velocity, turning), forward)


@equation
def _set_wrench(mj: Any, body: int, wrench: Wrench) -> None:
    values = wrench.force + wrench.moment
    for axis in range(6):
        doubles(mj.xfrc_applied, mj.nbody, 6)[body, axis] = values[axis]


@equation
def apply_drag(mj: Any, c: Any) -> None:
    body, (x, z) = c.frame_body, (c.centre_of_pressure_m[0], c.centre_of_pressure_m[1])
    offset = rotated(matrix(doubles(mj.xmat, 3 * mj.nbody, 3), body), (x, 0.0, z))
    point = plus(row(doubles(mj.xpos, mj.nbody, 3), body), offset)
    velocity, _ = body_velocity(mj, body, body, point)
    force = times(-c.drag_n_s2_per_m2 * norm(velocity), velocity)
    arm = minus(point, row(doubles(mj.xipos, mj.nbody, 3), body))
    _set_wrench(mj, body, Wrench(force, cross(arm, force)))


@equation
def observe_frame(mj: Any, c: Any, k: Any, line: np.ndarray, now: Any) -> None:
    """The angles are a heading, then a roll about the level forward axis, and then a pitch."""
    qpos, qvel = vector(mj.qpos, mj.nq), vector(mj.qvel, mj.nv)
    turn = matrix(doubles(mj.xmat, 3 * mj.nbody, 3), c.frame_body)
    left, spin = (turn[0][1], turn[1][1], turn[2][1]), rotated(turn, (qvel[3], qvel[4], qvel[5]))
    cos_roll = math.sqrt(left[0] ** 2 + left[1] ** 2)
    forward = left[1] / cos_roll, -left[0] / cos_roll, 0.0
    now.roll, now.pitch = math.atan(left[2] / cos_roll), math.atan2(turn[2][0], turn[2][2])
    now.heading += _wrapped(math.atan2(forward[1], forward[0]) - now.heading)
    now.roll_rate, now.yaw_rate = dot(spin, forward), (qvel[4] * left[2] - spin[2]) / cos_roll**2
    now.pitch_rate, now.steer, now.steer_rate = -qvel[4], qpos[k.steer_dof + 1], qvel[k.steer_dof]

    now.along_m, now.off_line_m, _, _ = project(
        line, now.along_m, now.position_m[0], now.position_m[1]
    )
    now.heading_error = _wrapped(on_line(line, HEADING, now.along_m) - now.heading)
    rise = now.road_m[FRONT] - now.road_m[REAR]
    now.slope = min(max(rise / k.wheelbase_m, -0.9), 0.9)
    for end in range(2):
        now.spin[end], now.energy_j[end] = qvel[k.spin_dofs[end]], vector(mj.energy, 2)[end]
        if k.travel_per_joint[end]:
            now.travel_m[end] = k.travel_per_joint[end] * qpos[k.travel_dofs[end] + 1]
    for index in range(mj.nq):
        now.q[index] = qpos[index]


@equation
def _wrapped(angle: float) -> float:
    return angle - math.tau * np.rint(angle / math.tau)


@equation
def read_sensors(c: Any, line: np.ndarray, now: Any, time_s: float, readings: np.ndarray) -> None:
    """In the order of ROUTE_SENSORS."""
    values = (
        time_s,
        now.spin[REAR] * c.radius_m[REAR],
        now.spin[FRONT] * c.radius_m[FRONT],
        now.travel_m[REAR],
        now.travel_m[FRONT],
        now.pitch_rate,
        now.accel_mps2[0],
        now.accel_mps2[1],
        now.battery_v,
        now.roll,
        now.roll_rate,
        now.steer,
        now.steer_rate,
        now.yaw_rate,
        now.side_accel_mps2,
        now.position_m[0],
        now.position_m[1],
        now.heading,
        now.along_m,
        now.off_line_m,
        now.heading_error,
        on_line(line, CURVATURE, now.along_m),
        on_line(line, SPEED, now.along_m),
    )
    for index in range(len(values)):
        readings[index] = values[index]
