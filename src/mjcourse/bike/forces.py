"""Compute a planar ride's forces that are not in the MJCF: drag, rolling and a slip tyre's."""

import math
from typing import Any

import numpy as np

from mjcourse.bike.layout import FORWARD, HEAVE, PITCH, REAR, REAR_TRAVEL
from mjcourse.bike.lookup import road_under
from mjcourse.compiled import equation
from mjcourse.tyre.mounted import Contact, contact_forces

SLOW_MPS = 1.0
_CREEP_RAD_S = 0.1
_SLIDING_SLIP = 0.15
_CARCASS_DAMPING_S = 0.001


@equation
def rolling_torque(c: Any, end: int, load_n: float, spin: float) -> float:
    """Rolling resistance Crr·r·N, opposing the spin. It ramps to zero below 0.1 rad/s."""
    return (
        -c.rolling_resistance * c.radius_m[end] * load_n * min(max(spin / _CREEP_RAD_S, -1.0), 1.0)
    )


@equation
def frame_to_world(
    c: Any, row: Any, x: float, z: float, vx: float, vz: float
) -> tuple[float, float, float, float]:
    """Transform a point's position and velocity from the bike's frame to the world."""
    cos, sin, rate = math.cos(row.q[PITCH]), math.sin(row.q[PITCH]), row.v[PITCH]
    ahead, up = x * cos + z * sin, z * cos - x * sin
    return (
        c.origin_m[0] + row.q[FORWARD] + ahead,
        c.origin_m[1] + row.q[HEAVE] + up,
        row.v[FORWARD] + rate * up + vx * cos + vz * sin,
        row.v[HEAVE] - rate * ahead + vz * cos - vx * sin,
    )


@equation
def locate_wheel(c: Any, row: Any, end: int) -> None:
    """Fill in the wheel's travel, and its axle's position, velocity and spin in the world."""
    joint = REAR_TRAVEL + 2 * end
    move, rate = row.q[joint], row.v[joint]
    x, z, vx, vz = c.axles_m[end, 0], c.axles_m[end, 1] + move, 0.0, rate
    row.spin[end] = row.v[PITCH] + row.v[joint + 1]
    if end == REAR and c.has_swingarm:
        back, down = c.axles_m[end, 0] - c.pivot_m[0], c.axles_m[end, 1] - c.pivot_m[1]
        ahead = back * math.cos(move) + down * math.sin(move)
        up = down * math.cos(move) - back * math.sin(move)
        x, z, vx, vz = c.pivot_m[0] + ahead, c.pivot_m[1] + up, rate * up, -rate * ahead
        row.spin[end] += rate
    row.travel_m[end] = z - c.axles_m[end, 1]
    row.axle_m[end, 0], row.axle_m[end, 1], row.axle_mps[end, 0], row.axle_mps[end, 1] = (
        frame_to_world(c, row, x, z, vx, vz)
    )


@equation
def wheel_forces(
    c: Any, tyre: Any, profile: np.ndarray, row: Any, before: Any, end: int, wrench: np.ndarray
) -> None:
    """Rolling resistance and a slip tyre's longitudinal force, from the previous step's load."""
    x, z = row.axle_m[end, 0], row.axle_m[end, 1]
    along_x, along_z, friction, _ = road_under(profile, c.radius_m[end], x, z)
    row.tangent[end, 0], row.tangent[end, 1] = along_x, along_z
    speed = row.axle_mps[end, 0] * along_x + row.axle_mps[end, 1] * along_z
    sliding, load_n = row.spin[end] * c.radius_m[end] - speed, before.load_n[end]
    row.slip[end] = sliding / max(abs(speed), SLOW_MPS)
    row.rolling_n_m[end] = rolling_torque(c, end, load_n, row.spin[end])
    if c.has_tyre:
        # The transient slip lags the kinematic slip by a relaxation length. That shortens as
        # the tyre slides; otherwise a spinning wheel would build up a large deflection.
        length_m = c.relaxation_length_m[end] / (1 + (before.deflection[end] / _SLIDING_SLIP) ** 2)
        rate = sliding / length_m
        relaxed = 1 + c.step_s * max(abs(speed), abs(sliding)) / length_m
        row.deflection[end] = (before.deflection[end] + c.step_s * rate) / relaxed
        # Carcass damping: without it the wheel would oscillate on the tyre's stiffness.
        change = (row.deflection[end] - before.deflection[end]) / c.step_s
        damped = row.deflection[end] + _CARCASS_DAMPING_S * change
        contact = Contact(
            tyre.side, load_n, damped, 0.0, friction, friction, min(abs(speed) / SLOW_MPS, 1.0)
        )
        row.tyre_n[end] = contact_forces(tyre, contact).fx
    wrench[0], wrench[2] = row.tyre_n[end] * along_x, row.tyre_n[end] * along_z
    wrench[4] = row.rolling_n_m[end] - c.radius_m[end] * row.tyre_n[end]


@equation
def drag(c: Any, row: Any, wrench: np.ndarray) -> None:
    """Aerodynamic drag at the centre of pressure, and its moment about the centre of mass."""
    x, z, vx, vz = frame_to_world(
        c, row, c.centre_of_pressure_m[0], c.centre_of_pressure_m[1], 0.0, 0.0
    )
    factor = -c.drag_n_s2_per_m2 * math.sqrt(vx**2 + vz**2)
    row.pressure_mps[0], row.pressure_mps[1] = vx, vz
    row.drag_n[0], row.drag_n[1] = wrench[0], wrench[2] = factor * vx, factor * vz
    ahead, up = x - c.origin_m[0] - row.q[FORWARD], z - c.origin_m[1] - row.q[HEAVE]
    wrench[4] = up * wrench[0] - ahead * wrench[2]
