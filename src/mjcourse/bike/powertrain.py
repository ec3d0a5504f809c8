"""Compute the assist law, the motor's output, and the rider's share, for every model."""

import math
from typing import Any

import numpy as np

from mjcourse.bike.parts import Drive
from mjcourse.compiled import equation
from mjcourse.constants import KMH_PER_MPS
from mjcourse.servo.battery import loaded_voltage
from mjcourse.servo.friction import friction_limit
from mjcourse.servo.model import SERVO
from mjcourse.servo.motors import limited_torque

ASSIST_N_M = 30.0
FADE_FROM_MPS, FADE_TO_MPS = 23 / KMH_PER_MPS, 25 / KMH_PER_MPS
MOST_PEDAL_N_M = 60.0  # At the wheel: a rider's weight on a crank, in a low gear.
_CAPACITOR_S = 0.03
_BEST_SPEED = 0.6  # Of the speed with no load, on an empty battery.


def motor_record(drive: Drive) -> np.ndarray:
    """The drive as a SERVO record, for the motor equations of `mjcourse.servo`."""
    motor = np.zeros(1, SERVO)
    motor["kt"], motor["R"], motor["max_pwm"] = drive.kt, drive.resistance_ohm, 1.0
    motor["current_limit"] = drive.current_limit_a
    motor["friction_base"], motor["friction_viscous"] = drive.friction_base, drive.friction_viscous
    motor["load_friction_motor"] = motor["load_friction_external"] = drive.load_friction_base
    return motor


@equation
def assist_fraction(speed_mps: float) -> float:
    """1 up to 23 km/h, falling in a straight line to 0 at 25 km/h."""
    return min(max((FADE_TO_MPS - speed_mps) / (FADE_TO_MPS - FADE_FROM_MPS), 0.0), 1.0)


@equation
def most_pedal_torque(c: Any, spin: float) -> float:
    return min(c.rider_power_w / max(spin, 1e-9), MOST_PEDAL_N_M)


@equation
def pedelec_assist(c: Any, needed_n_m: float, spin: float) -> float:
    """The motor's share of a torque: `assist_ratio` times the rider's, within its limits."""
    rider_n_m = min(needed_n_m / (1 + c.assist_ratio), most_pedal_torque(c, spin))
    raised_mps = c.assist_limit_kmh / KMH_PER_MPS - FADE_TO_MPS
    most = c.most_assist_n_m * assist_fraction(spin * c.radius_m[0] - raised_mps)
    return min(max(c.assist_ratio * rider_n_m, 0.0), most)


@equation
def run_motor(c: Any, motor: Any, row: Any, before: Any, spin: float, wanted_n_m: float) -> None:
    """Fill in the torque that reaches the wheel, and the battery. `before` may be `row` itself."""
    wanted_n_m = min(
        max(wanted_n_m, 0.0), c.most_assist_n_m, c.motor_peak_power_w / max(spin, 1e-9)
    )
    if not c.has_drive:
        row.assist_n_m = wanted_n_m
        return
    # The battery sags under the last step's current.
    open_v, drawn_a = c.empty_v + (c.full_v - c.empty_v) * before.charge, before.battery_a
    row.charge = max(before.charge - open_v * drawn_a * c.step_s / c.capacity_j, 0.0)
    # The H-bridge's capacitor filters the sag. Without it a weak battery would oscillate.
    sag_v = loaded_voltage(open_v, c.battery_ohm, open_v / 2, drawn_a) - before.battery_v
    row.battery_v = before.battery_v + sag_v * c.step_s / _CAPACITOR_S
    if row.charge == 0 or wanted_n_m == 0:
        row.assist_n_m = row.battery_a = 0.0
        return
    # On a mid-drive, the rider shifts down to keep the motor near its best speed.
    best_spin = _BEST_SPEED * c.empty_v / motor.kt
    gear = min(max(best_spin / max(spin, 1e-9), 1.0), c.gear_range)
    spin, wanted_n_m = gear * spin, wanted_n_m / gear
    torque = max(limited_torque(motor, wanted_n_m / motor.kt, row.battery_v, spin), 0.0)
    amps, emf_v = torque / motor.kt, motor.kt * spin
    most_w = c.battery_limit_a * row.battery_v
    if amps * (emf_v + motor.R * amps) > most_w:
        amps = (math.sqrt(emf_v**2 + 4 * motor.R * most_w) - emf_v) / (2 * motor.R)
        torque = motor.kt * amps
    # The H-bridge conserves power, so battery power equals the winding's power.
    row.battery_a = max(amps * (emf_v + motor.R * amps), 0.0) / row.battery_v
    friction = friction_limit(motor, torque, -before.assist_n_m / gear, spin)
    row.assist_n_m = gear * max(torque - friction - motor.friction_viscous * abs(spin), 0.0)
