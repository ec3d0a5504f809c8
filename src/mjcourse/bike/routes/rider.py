"""The built-in rider, inside a kernel: steering, pedalling, braking, and a foot on the ground."""

import math
from typing import Any

import numpy as np

from mjcourse.bike.layout import FRONT, REAR
from mjcourse.bike.linear.slip_model import STEER_RATE
from mjcourse.bike.lookup import interval_index
from mjcourse.bike.routes.rider_design import (
    HEADING_ERROR,
    PER_LEAN,
    PREVIEW_STEP_S,
    PREVIEWS,
    STATES,
)
from mjcourse.bike.routes.route import CURVATURE, LEAD_IN, SPACING_M, SPEED
from mjcourse.compiled import equation
from mjcourse.compiled.maths import clip

BRAKING_RESERVE = (
    1.2  # Over the planned deceleration, so that the rider can catch up with the plan.
)
MOST_STEER_N_M = 40.0
# Far from the line, the rider returns gently.
_MOST_OFFSET_M, _MOST_CORRECTION, _MOST_LEAN_RATE = 1.0, 0.2, 1.3
_MOST_SLIP_ANGLE, _EASING_PER_S = 0.1, 30.0
_FOOT_DOWN_MPS, _FOOT_UP_MPS = 1.1, 1.7
_WALKING_RAD_S, _WALKING_LOOK_M = 15.0, 2.0
_SPEED_TIME_S, _MOST_ACCEL_MPS2 = 0.5, 1.5
_STOPPED_MPS = 0.3


@equation
def on_line(line: np.ndarray, row: int, along_m: float) -> float:
    """One row of the line, at a distance from the route's start."""
    place = min(max(along_m / SPACING_M + LEAD_IN, 0.0), line.shape[1] - 1.000001)
    n = int(place)
    return line[row, n] + (place - n) * (line[row, n + 1] - line[row, n])


@equation
def foot_share(speed_mps: float) -> float:
    """1 at walking pace, where no rider balances by steering, and 0 above it."""
    return min(max((_FOOT_UP_MPS - speed_mps) / (_FOOT_UP_MPS - _FOOT_DOWN_MPS), 0.0), 1.0)


@equation
def foot_moment(c: Any, k: Any, now: Any) -> float:
    """A spring and a damper in roll, three times as stiff as gravity's toppling."""
    toppling = k.roll_kg_m * c.gravity_mps2
    damping = 2 * math.sqrt(2 * toppling * k.roll_kg_m2)
    return -now.foot * (3 * toppling * now.roll + damping * now.roll_rate)


@equation
def steering_torque(c: Any, k: Any, gains: np.ndarray, line: np.ndarray, now: Any) -> float:
    # The centre of mass keeps its speed as the bike leans, while the wheels' changes.
    speed = now.speed_mps - k.roll_kg_m / c.mass_kg * math.sin(now.roll) * now.yaw_rate
    speed = min(max(speed, gains[0, 0]), gains[0, -1])
    n = interval_index(gains, speed)
    share = (speed - gains[0, n]) / (gains[0, n + 1] - gains[0, n])
    _choose_lean(c, k, gains, n, share, line, now, speed)

    # In a steady bend, these are the angles that the linear model would have.
    roll, steer = math.tan(now.roll), math.tan(clip(now.steer, 1.2)) / math.cos(now.roll)
    rates = now.side_mps, now.yaw_rate, now.roll_rate, now.steer_rate
    state = (roll, steer) + rates + (now.relaxed_slip[REAR], now.relaxed_slip[FRONT])
    torque = _gain(gains, PER_LEAN, n, share) * now.wanted_lean
    for index in range(len(state)):
        torque += _gain(gains, index, n, share) * state[index]
    # More steering would only make a sliding front tyre tuck under, so the rider eases off.
    sliding = now.slip_angle[FRONT] - clip(now.slip_angle[FRONT], _MOST_SLIP_ANGLE)
    easing = _gain(gains, STEER_RATE, n, share) * _EASING_PER_S
    torque = clip(torque, MOST_STEER_N_M) - easing * sliding
    if now.foot:
        torque += now.foot * (_walking_torque(k, line, now) - torque)
    return clip(torque, MOST_STEER_N_M)


@equation
def _choose_lean(
    c: Any,
    k: Any,
    gains: np.ndarray,
    n: int,
    share: float,
    line: np.ndarray,
    now: Any,
    speed: float,
) -> None:
    """The terms that follow the line, as the tangent of a lean. Limits keep the tyres in grip."""
    for_bends, later_mps, ahead_m = 0.0, speed, now.along_m + speed * PREVIEW_STEP_S / 2
    for look in range(PREVIEWS):
        curvature = on_line(line, CURVATURE, ahead_m) * (later_mps / speed) ** 2
        for_bends += _gain(gains, STATES + look, n, share) * curvature
        # A bend that comes after braking needs less lean.
        slowest = later_mps - k.most_braking_mps2 * PREVIEW_STEP_S
        later_mps = min(later_mps, max(on_line(line, SPEED, ahead_m), slowest))
        ahead_m += later_mps * PREVIEW_STEP_S
    errors = now.heading_error, clip(now.off_line_m, _MOST_OFFSET_M), now.offset_integral
    correction = 0.0
    for index in range(len(errors)):
        correction += _gain(gains, HEADING_ERROR + index, n, share) * errors[index]
    if abs(correction) < _MOST_CORRECTION and abs(now.off_line_m) < _MOST_OFFSET_M:
        now.offset_integral += c.step_s * now.off_line_m
    now.offset_integral *= 1 - now.foot
    # The rider risks a fall for a bend, but not just to get back to the line.
    wanted = clip(for_bends + clip(correction, _MOST_CORRECTION), max(k.safe_lean, abs(for_bends)))
    now.wanted_lean += clip(wanted - now.wanted_lean, _MOST_LEAN_RATE * c.step_s)


@equation
def _gain(gains: np.ndarray, index: int, n: int, share: float) -> float:
    return gains[index + 1, n] + share * (gains[index + 1, n + 1] - gains[index + 1, n])


@equation
def _walking_torque(k: Any, line: np.ndarray, now: Any) -> float:
    """With a foot down, the rider points the front wheel along the line."""
    curvature = on_line(line, CURVATURE, now.along_m)
    curvature -= (2 * now.heading_error + now.off_line_m / _WALKING_LOOK_M) / _WALKING_LOOK_M
    wanted = clip(math.atan(k.wheelbase_m * curvature / k.cos_rake), 0.95 * k.steer_limit)
    stiffness = max(k.steer_kg_m2 * _WALKING_RAD_S**2, 2 * MOST_STEER_N_M)
    return stiffness * (wanted - now.steer) - math.sqrt(stiffness * k.steer_kg_m2) * now.steer_rate


@equation
def needed_force(
    c: Any, line: np.ndarray, along_m: float, speed: float, slope: float, most_braking: float
) -> float:
    """The force along the road that brings the speed to the plan's. `slope` is a sine."""
    wanted = on_line(line, SPEED, along_m)
    ahead = on_line(line, SPEED, along_m + SPACING_M)
    # The plan's own deceleration applies only to a rider who is keeping up with it.
    accel = min(ahead**2 - wanted**2, 0.0) / (2 * SPACING_M) * min(speed / max(wanted, 1e-3), 1.0)
    accel = min(max(accel + (wanted - speed) / _SPEED_TIME_S, -most_braking), _MOST_ACCEL_MPS2)
    if ahead == 0 and speed < _STOPPED_MPS:
        return -c.moving_kg * most_braking - c.mass_kg * c.gravity_mps2 * abs(slope)
    return c.moving_kg * accel + resistance(c, speed, slope)


@equation
def resistance(c: Any, speed: float, slope: float) -> float:
    """Of the air, the bearings, the tyres and the hill, when going straight ahead."""
    bearings = c.bearing_n_m_s * (1 / c.radius_m[REAR] ** 2 + 1 / c.radius_m[FRONT] ** 2)
    rolling = c.rolling_resistance * math.sqrt(1 - slope**2)
    return (c.drag_n_s2_per_m2 * speed + bearings) * speed + c.mass_kg * c.gravity_mps2 * (
        rolling + slope
    )
