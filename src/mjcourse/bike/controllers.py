"""Define the functions that a user may put in the loop, and check what they return."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from mjcourse.bike.layout import COMMANDS
from mjcourse.bike.powertrain import ASSIST_N_M, assist_fraction
from mjcourse.errors import InputError
from mjcourse.validation.arguments import real, reals

Sensors = dict[str, float]
Controller = Callable[[Sensors], float]
"""Maps the sensors to the requested assist torque, in N·m at the rear wheel."""
Brakes = Callable[[Sensors], tuple[float, float]]
"""Maps the sensors to the torque limits of the (rear, front) brakes, in N·m."""
Rider = Callable[[Sensors], float | tuple[float, float]]
"""Maps the sensors to the steering torque, or to (steering, pedalling at the wheel), in N·m."""


def assist_law(sensors: Sensors) -> float:
    """30 N·m, falling linearly from 23 km/h to zero at 25 km/h of rear wheel speed."""
    return ASSIST_N_M * assist_fraction(sensors["rear_wheel_mps"])


def no_commands() -> np.ndarray:
    """An array of one COMMANDS, which leaves every job to the kernel."""
    return np.array([(math.nan, math.nan, math.nan, (math.nan, math.nan), math.nan)], COMMANDS)


@dataclass(frozen=True)
class UserControllers:
    """None stands for the built-in one, which the kernel runs itself."""

    assist: Controller | None = None
    brakes: Brakes | None = None
    rider: Rider | None = None
    period_s: float = 0.002
    braking: Callable[[Sensors], float] | None = None
    """On a route: a force in N, which the built-in rider shares between the brakes."""

    def steps_per_call(self, step_s: float, steps: int) -> int:
        """With no function of the user's, the kernel runs all the steps at once."""
        period = real(self.period_s, "period_s", at_least=step_s) / step_s
        if not math.isclose(period, round(period)):
            raise InputError(f"period_s must be a multiple of the time step, {step_s:g} s.")
        return round(period) if self.assist or self.brakes or self.rider or self.braking else steps

    def ask(self, sensors: Sensors, commands: np.ndarray) -> None:
        """Write their answers into `commands`, the floats of a COMMANDS."""
        time_s = sensors["time_s"]
        if self.assist:
            torque = self.assist(sensors)
            is_plain = isinstance(torque, float) and math.isfinite(torque)
            commands[0] = (
                torque if is_plain else real(torque, f"The controller's torque at {time_s:.3f} s")
            )
        if self.rider:
            commands[1:3] = _steer_and_pedal(self.rider(sensors), time_s)
        if self.braking:
            commands[5] = self.braking(sensors)
        if self.brakes:
            commands[3], commands[4] = _brake_limits(self.brakes(sensors), time_s)


def _steer_and_pedal(answer: Any, time_s: float) -> tuple[float, ...]:
    if isinstance(answer, tuple | list) or getattr(answer, "shape", ()) == (2,):
        return reals(answer, f"The rider's torques at {time_s:.3f} s", ("steering", "pedalling"))
    return real(answer, f"The rider's steering torque at {time_s:.3f} s"), math.nan


def _brake_limits(torques: tuple[float, float], time_s: float) -> tuple[float, ...]:
    is_pair = isinstance(torques, tuple) and len(torques) == 2
    if is_pair and all(isinstance(torque, float) and 0 <= torque < math.inf for torque in torques):
        return torques
    return reals(torques, f"The brakes' torques at {time_s:.3f} s", ("rear", "front"), at_least=0)
