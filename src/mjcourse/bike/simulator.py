"""Run the planar bike's kernel, and call a user's functions at their period."""

from typing import Any

import mujoco
import numpy as np

from mjcourse.bike.controllers import UserControllers, no_commands
from mjcourse.bike.kernel_inputs import NO_DRIVE, constants_record, swingarm_table
from mjcourse.bike.layout import COMPLETED, FAILED, FORWARD, FRONT_SPIN, REAR_SPIN, ROW, SENSORS
from mjcourse.bike.mjcf import PLANAR_STEP_S, bike_xml
from mjcourse.bike.params import Bike
from mjcourse.bike.powertrain import motor_record
from mjcourse.bike.road import Road
from mjcourse.bike.step_kernel import ride_steps
from mjcourse.compiled.engine import engine_of, raise_error
from mjcourse.errors import InputError
from mjcourse.tyre.coefficients import TYRE

SETTLE_S = 3.0
_PARKING_BRAKE_N_M = 100.0
_STOPPED_MPS, _PARKED_IMPRATIO = 0.1, 1e5


class BikeSimulator:
    """A simulation that settles on the front brake when created. Call `run` only once."""

    def __init__(self, bike: Bike, cargo_kg: float, road: Road, surface: str) -> None:
        self.model = mujoco.MjModel.from_xml_string(bike_xml(bike, cargo_kg, road, surface))
        self.data = mujoco.MjData(self.model)
        self._engine, self._radii_m = engine_of(self.model, self.data), bike.axles_m[:, 1]
        tyres = np.zeros(2, TYRE)
        if bike.tyre:
            tyres[:] = [fitted.tyre.record[0] for fitted in bike.tyres]
        constants = constants_record(bike, cargo_kg, PLANAR_STEP_S, self.model)
        motor = motor_record(bike.drive or NO_DRIVE)
        self._parts = constants, tyres, motor, road.profile, swingarm_table(bike)
        self._readings, self._last = np.zeros(len(SENSORS)), np.zeros(1, ROW)
        self._last["charge"] = bike.drive.charge if bike.drive else 0.0
        parked = no_commands()
        parked["brake_n_m"] = 0.0, _PARKING_BRAKE_N_M  # Two would keep the wheelbase from changing.
        rows, ending = self._steps(round(SETTLE_S / PLANAR_STEP_S), parked, UserControllers())
        if ending != COMPLETED:
            raise InputError(
                "With this load the bike tips over at rest. Move the load, or reduce it."
            )
        self._last = rows[-1:]

    def run(
        self, duration_s: float, speed_mps: float, users: UserControllers
    ) -> tuple[np.ndarray, int]:
        """A `ROW` for each time from 0 to the end, and why it ended."""
        self.data.qvel[FORWARD] += speed_mps
        self.data.qvel[[REAR_SPIN, FRONT_SPIN]] += speed_mps / self._radii_m
        self._readings[:3] = 0.0, speed_mps, speed_mps
        return self._steps(round(duration_s / PLANAR_STEP_S + 1), no_commands(), users)

    def _steps(
        self, steps: int, commands: np.ndarray, users: UserControllers
    ) -> tuple[np.ndarray, int]:
        rows, readings, asked = np.zeros(steps + 1, ROW), self._readings, commands.view(float)
        rows[0], period = self._last[0], users.steps_per_call(PLANAR_STEP_S, steps)
        arrays = self._engine, commands, *self._parts, rows, readings
        step, ending, options, qvel = 1, COMPLETED, self.model.opt, self.data.qvel
        impratio = options.impratio
        while step <= steps and ending == COMPLETED:
            users.ask(dict(zip(SENSORS, readings.tolist(), strict=True)), asked)
            if users.brakes:
                # MuJoCo's soft friction would creep down a hill. A high impratio makes it hard.
                is_parked = abs(qvel[FORWARD]) < _STOPPED_MPS and (asked[3] or asked[4])
                options.impratio = _PARKED_IMPRATIO if is_parked else impratio
            step, ending = ride_steps(step, min(step + period, steps + 1), *arrays)
        options.impratio = impratio
        require_sound(self._engine, self.data, ending)
        return rows[1:step], ending


def require_sound(engine: np.ndarray, data: Any, ending: int) -> None:
    if ending == FAILED:
        raise_error(engine)
    if data.warning.number.any():
        raise InputError("MuJoCo could not step this bike. Is a spring or a tyre far too stiff?")
