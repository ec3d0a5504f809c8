"""Simulate a bike without MuJoCo, with three degrees of freedom: surge, heave and pitch."""

import math
from dataclasses import dataclass

import numpy as np

from mjcourse.bike.kernel_inputs import NO_DRIVE, constants_record
from mjcourse.bike.layout import POWERTRAIN, REAR
from mjcourse.bike.lookup import interpolated
from mjcourse.bike.mass import combined
from mjcourse.bike.mjcf import PLANAR_STEP_S
from mjcourse.bike.params import Bike
from mjcourse.bike.powertrain import ASSIST_N_M, assist_fraction, motor_record, run_motor
from mjcourse.bike.road import Road, road_of
from mjcourse.bike.simulate import MAX_DURATION_S
from mjcourse.bike.simulator import SETTLE_S
from mjcourse.compiled import kernel
from mjcourse.validation.arguments import real

_SETTLE_STEPS = round(SETTLE_S / PLANAR_STEP_S)
_STOP_N_PER_M = 2e5
_RIGID_RAD_S = 100.0  # A rigid end is a stiff, damped spring that the step can still follow.
_FORCE, _DAMPING = 1, 2


@dataclass(frozen=True, eq=False)
class PlanarTrace:
    """The fields of a `Trace` that this model has."""

    t_s: np.ndarray
    distance_m: np.ndarray
    speed_mps: np.ndarray
    pitch_deg: np.ndarray
    rear_travel_m: np.ndarray
    front_travel_m: np.ndarray


def planar_ride(
    duration_s: float = 18.0,
    cargo_kg: float = 58.0,
    terrain: bool | Road = True,
    *,
    bike: Bike | None = None,
) -> PlanarTrace:
    """As `ride`, under the standard assist law. Its wheels never slip, and never leave the road."""
    bike = bike or Bike()
    duration = real(duration_s, "duration_s", at_least=0.01, at_most=MAX_DURATION_S)
    bodies, constants = bike.bodies(cargo_kg), constants_record(bike, cargo_kg, PLANAR_STEP_S)
    sprung, frame = combined(bodies.values()), combined([bodies["frame"], bodies["fork"]])
    unsprung_kg = np.array([wheel.mass_kg + wheel.carrier_kg for wheel in bike.wheels])
    paths = bike.wheel_paths(rake=0.0)
    springs = np.array([(one.travel_m, one.force_n, one.damping_n_s_per_m) for one in paths])
    levers_m = bike.axles_m[:, 0] - sprung.centre[0]
    ends_kg = 1 / (1 / sprung.mass + levers_m**2 / sprung.inertia[1, 1])
    for spring, path, end_kg in zip(springs, paths, ends_kg, strict=True):
        if not path.bump_m:
            spring[_FORCE] = end_kg * _RIGID_RAD_S**2 * path.travel_m
            spring[_DAMPING] = end_kg * _RIGID_RAD_S
    power = np.zeros(1, POWERTRAIN)
    power["charge"] = bike.drive.charge if bike.drive else 0.0
    history = np.empty((5, round(duration / PLANAR_STEP_S) + 1))
    _ride(
        constants,
        motor_record(bike.drive or NO_DRIVE),
        power,
        (sprung.mass, sprung.inertia[1, 1], *(sprung.centre - (bike.wheelbase_m / 2, 0))),
        (
            bike.wheelbase_m / 2,
            float(unsprung_kg @ bike.axles_m[:, 1]),
            frame.centre[1] + bike.centre_of_pressure_m[1],
        ),
        (paths[0].bump_m or math.inf, paths[1].bump_m or math.inf),
        springs,
        road_of(terrain).profile,
        history,
    )
    history[3:] *= constants["is_sprung"].T
    return PlanarTrace(PLANAR_STEP_S * np.arange(history.shape[1]), *history)


@kernel("the lumped bike")
def _ride(
    constants: np.ndarray,
    motor: np.ndarray,
    power: np.ndarray,
    body: tuple[float, ...],
    layout: tuple[float, float, float],
    bumps_m: tuple[float, float],
    springs: np.ndarray,
    profile: np.ndarray,
    history: np.ndarray,
) -> None:
    """x is from mid-wheelbase, and z from the road, with the springs unloaded."""
    c, state, step_s = constants[0], power[0], constants[0].step_s
    sprung_kg, pitch_kg_m2, centre_x, centre_z = body
    half_wheelbase_m, unsprung_kg_m, drag_height_m = layout
    bearings = c.bearing_n_m_s * (1 / c.radius_m[0] ** 2 + 1 / c.radius_m[1] ** 2)
    x = speed = heave = heave_rate = pitch = pitch_rate = 0.0
    for step in range(-_SETTLE_STEPS, history.shape[1]):
        rear = interpolated(profile, 1, x - half_wheelbase_m)
        front = interpolated(profile, 1, x + half_wheelbase_m)
        slope = math.atan((front[0] - rear[0]) / (2 * half_wheelbase_m))
        drag_n, weight_n = c.drag_n_s2_per_m2 * speed * abs(speed), c.mass_kg * c.gravity_mps2
        resisting_n = c.rolling_resistance * weight_n * math.cos(slope) * np.sign(speed)
        wanted_n_m = ASSIST_N_M * assist_fraction(speed) * (step >= 0)
        run_motor(c, motor[0], state, state, speed / c.radius_m[REAR], wanted_n_m)
        pushing_n = (c.rider_n_m + state.assist_n_m) / c.radius_m[REAR] - bearings * speed
        climbing = c.gravity_mps2 * math.sin(slope)
        accel = (
            (pushing_n - resisting_n - drag_n - c.mass_kg * climbing) / c.moving_kg * (step >= 0)
        )

        # Traction acts at road level, below the masses and the drag.
        moment = (sprung_kg * centre_z + unsprung_kg_m) * (accel + climbing)
        moment += drag_n * drag_height_m + sprung_kg * c.gravity_mps2 * centre_z * (pitch - slope)
        lift_n, column = -sprung_kg * c.gravity_mps2, max(step, 0)
        for end in range(2):
            height, gradient = front if end else rear
            lever = (2 * end - 1) * half_wheelbase_m - centre_x
            travel = history[3 + end, column] = height - heave - lever * pitch
            rate = gradient * speed - heave_rate - lever * pitch_rate
            force = interpolated(springs[end], _FORCE, travel)[0]
            force += interpolated(springs[end], _DAMPING, travel)[0] * rate
            force += _STOP_N_PER_M * max(travel - bumps_m[end], 0.0)
            lift_n, moment = lift_n + force, moment + force * lever
        history[0, column], history[1, column], history[2, column] = x, speed, math.degrees(pitch)

        speed += step_s * accel
        heave_rate += step_s * lift_n / sprung_kg
        pitch_rate += step_s * moment / pitch_kg_m2
        x += step_s * speed * math.cos(slope)
        heave, pitch = heave + step_s * heave_rate, pitch + step_s * pitch_rate
