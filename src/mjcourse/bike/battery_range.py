"""Ride a long route with one degree of freedom, for its time, energy and range."""

import math
from dataclasses import dataclass

import numpy as np

from mjcourse.bike.kernel_inputs import NO_DRIVE, constants_record
from mjcourse.bike.layout import POWERTRAIN, REAR
from mjcourse.bike.params import Bike
from mjcourse.bike.powertrain import most_pedal_torque, motor_record, pedelec_assist, run_motor
from mjcourse.bike.routes.rider import (
    BRAKING_RESERVE,
    needed_force,
    on_line,
    resistance,
)
from mjcourse.bike.routes.route import HEIGHT, SPACING_M, SPEED, Route, line_length_m
from mjcourse.compiled import kernel
from mjcourse.constants import JOULES_PER_WATT_HOUR
from mjcourse.validation.arguments import instance

_STEP_S = 0.02
_STOPPED_MPS, _PUSHING_MPS, _START_S = 0.05, 0.5, 10.0


@dataclass(frozen=True)
class RouteEnergy:
    """One trip along a route, from rest."""

    distance_m: float
    """On the map, to the route's end or its first stop."""
    pushed_m: float
    """How far the rider had to push it, on hills too steep to ride."""
    climb_m: float
    time_s: float
    rider_wh: float
    motor_wh: float
    """Both are the work at the wheel."""
    battery_wh: float
    range_m: float
    """How far the battery lasts on such roads. NaN with no `Drive`, and inf if it is unused."""
    shortest_hill_m: float
    """That of the route's `smoothing`, on which the climb depends. 0 if it was not smoothed."""


def route_range(bike: Bike, route: Route, cargo_kg: float = 0.0) -> RouteEnergy:
    """The rider, the motor and the battery are those of `ride`. There is no loss to cornering."""
    instance(bike, "bike", Bike)
    line = instance(route, "route", Route).line(bike)
    drive, power, length_m = bike.drive or NO_DRIVE, np.zeros(1, POWERTRAIN), line_length_m(line)
    power["charge"], power["battery_v"] = drive.charge, drive.open_circuit_v
    constants, braking = (
        constants_record(bike, cargo_kg, _STEP_S),
        BRAKING_RESERVE * route.braking_mps2,
    )
    results = _travel(constants, motor_record(drive), power, line, length_m, braking)
    distance_m, charged_m, pushed_m, climb_m, time_s, rider_j, motor_j = results
    used = drive.charge - float(power["charge"][0])
    range_m = charged_m * drive.charge / used if used else math.inf if drive.charge else 0.0
    return RouteEnergy(
        distance_m=min(distance_m, length_m),
        pushed_m=pushed_m,
        climb_m=climb_m,
        time_s=time_s,
        rider_wh=rider_j / JOULES_PER_WATT_HOUR,
        motor_wh=motor_j / JOULES_PER_WATT_HOUR,
        battery_wh=used * drive.capacity_wh,
        range_m=range_m if bike.drive else math.nan,
        shortest_hill_m=route.smoothing.shortest_hill_m if route.smoothing else 0.0,
    )


@kernel("the bike's range")
def _travel(
    constants: np.ndarray,
    motor: np.ndarray,
    power: np.ndarray,
    line: np.ndarray,
    length_m: float,
    most_braking: float,
) -> tuple[float, ...]:
    c, now = constants[0], power[0]
    along = charged = pushed = climb = time = speed = rider_j = motor_j = 0.0
    while along < length_m and (speed > _STOPPED_MPS or time < _START_S):
        rise = on_line(line, HEIGHT, along + SPACING_M) - on_line(line, HEIGHT, along)
        slope, spin = rise / math.hypot(SPACING_M, rise), speed / c.radius_m[REAR]
        needed_n_m = c.radius_m[REAR] * needed_force(c, line, along, speed, slope, most_braking)
        run_motor(c, motor[0], now, now, spin, pedelec_assist(c, needed_n_m, spin))
        rider_n_m = min(max(needed_n_m - now.assist_n_m, 0.0), most_pedal_torque(c, spin))
        force = (rider_n_m + now.assist_n_m + min(needed_n_m, 0.0)) / c.radius_m[REAR]
        force -= resistance(c, speed, slope)
        walking = min(_PUSHING_MPS, on_line(line, SPEED, along))
        if force < 0 and speed <= walking and needed_n_m > 0:  # The rider gets off, and pushes.
            rider_n_m, force, speed = rider_n_m - force * c.radius_m[REAR], 0.0, walking
            pushed += c.step_s * speed
        speed = max(speed + c.step_s * force / c.moving_kg, 0.0)
        rider_j += rider_n_m * spin * c.step_s
        motor_j += now.assist_n_m * spin * c.step_s
        along, time = along + c.step_s * speed * math.sqrt(1 - slope**2), time + c.step_s
        climb += c.step_s * speed * max(slope, 0.0)
        charged = along if now.charge > 0 else charged
    return along, charged, pushed, climb, time, rider_j, motor_j
