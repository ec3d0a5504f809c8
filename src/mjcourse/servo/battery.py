"""Model a battery whose voltage sags under the total current of its servos."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mjcourse.compiled import equation
from mjcourse.errors import InputError
from mjcourse.servo.motors import Motor
from mjcourse.validation.arguments import real
from mjcourse.validation.attributes import require_assignable

# A kernel takes a battery as one array, since each argument adds call overhead.
_VIN, _RESISTANCE, _VIN_MIN = range(3)
_TIME, _AMPS, _VOLTS = range(3, 6)  # Of this step.
_LAST_VOLTS, _LAST_CONDUCTANCE = range(6, 8)  # Of the step before.
_AMPS_PER_TORQUE, _CONDUCTANCE = range(8, 10)  # These two repeat for each dof.
_MOST_VOLTS = 1500.0  # Where low-voltage direct current ends. Any cell has more millivolts.


def _setting(index: int, name: str, doc: str, **limits: Any) -> Any:
    """A property that is stored in the kernel's array, and checked when it is assigned."""

    def assign(battery: "Battery", value: float) -> None:
        circuit = battery._circuit[:_TIME].tolist()
        circuit[index] = real(value, name, **limits)
        if (vin_min := circuit[_VIN_MIN]) > (vin := circuit[_VIN]):
            raise InputError(f"vin_min ({vin_min:g} V) must not be above vin ({vin:g} V).")
        for motor in battery._motors.values():
            motor.require_volts(vin)
        if vin > _MOST_VOLTS:
            raise InputError(f"vin is {vin:g}, which no robot's battery has. Give it in volts.")
        battery._circuit[index] = value

    return property(lambda battery: float(battery._circuit[index]), assign, doc=doc)


class Battery:
    """A source of `vin` volts with `resistance` ohms in series, never below `vin_min`.

    Pass one battery to several controllers, and their currents add up. The three values
    may be changed while a simulation runs, to let the battery run down.

    The voltage follows from the previous step's current. That is unstable if the loop gain
    reaches 1: that is `resistance` times the sum of the absolute duty cycles, over R. The battery
    then solves for the voltage at which the previous duty cycles are in balance.
    """

    vin = _setting(_VIN, "vin", "The voltage with no load.", above=0)
    resistance = _setting(
        _RESISTANCE, "The battery's resistance", "Of the cells and the wires, in Ω.", at_least=0
    )
    vin_min = _setting(_VIN_MIN, "vin_min", "The lowest voltage to which it sags.", at_least=0)

    def __init__(self, vin: float, resistance: float = 0.0, vin_min: float | None = None) -> None:
        self._circuit = np.zeros(_AMPS_PER_TORQUE)
        self._mujoco_data: Any = None
        self._motors: dict[tuple[int, ...], Motor] = {}
        self.vin, self.resistance = vin, resistance
        self.vin_min = 0.0 if vin_min is None else vin_min

    def __setattr__(self, name: str, value: Any) -> None:
        require_assignable(self, name, {"vin_drop_resistance": "Assign to resistance."})
        super().__setattr__(name, value)

    def __repr__(self) -> str:
        return f"Battery(vin={self.vin}, resistance={self.resistance}, vin_min={self.vin_min})"

    @property
    def current(self) -> float:
        """The amperes that the servos drew in the last step."""
        return float(_current(self._circuit, self._torques()))

    @property
    def voltage(self) -> float:
        """The terminal voltage at that current, which the next `update()` gives the servos."""
        time_s = 0.0 if self._mujoco_data is None else self._mujoco_data.time
        return float(next_voltage(self._circuit.copy(), time_s, self._torques(), False))

    def admit(self, dofs: Sequence[int], motor: Motor, vin: float) -> None:
        """Check `vin`, and any that is assigned later, against the motor of these joints."""
        motor.require_volts(vin)
        self._motors[tuple(dofs)] = motor

    def connect(self, mujoco_data: Any, dofs: Sequence[int], kt: float) -> np.ndarray:
        """Add these joints' current to the load. Returns the array for a controller's kernel."""
        if self._mujoco_data is None:
            self._mujoco_data = mujoco_data
            self._circuit = np.concatenate([self._circuit, np.zeros(2 * len(mujoco_data.qvel))])
        elif self._mujoco_data is not mujoco_data:
            raise InputError("This battery is in use in another MjData. Make one for each.")
        self._circuit[_AMPS_PER_TORQUE::2][list(dofs)] = 1 / kt
        return self._circuit

    def _torques(self) -> np.ndarray:
        return np.zeros(0) if self._mujoco_data is None else self._mujoco_data.qfrc_actuator


@equation
def next_voltage(
    circuit: np.ndarray, time_s: float, qfrc_actuator: np.ndarray, is_restart: bool
) -> float:
    """The voltage for this step. It is the same for every controller that shares the battery."""
    amps = _current(circuit, qfrc_actuator)
    if time_s != circuit[_TIME] or amps != circuit[_AMPS]:
        circuit[_LAST_CONDUCTANCE] = 0.0
        if time_s >= circuit[_TIME] and amps > 0:  # Otherwise the data may have been reset.
            for index in range(_CONDUCTANCE, len(circuit), 2):
                circuit[_LAST_CONDUCTANCE] += circuit[index]
        circuit[_TIME], circuit[_AMPS], circuit[_LAST_VOLTS] = time_s, amps, circuit[_VOLTS]
    if is_restart:  # The last duty cycles belong to another run.
        circuit[_LAST_CONDUCTANCE] = 0.0
    vin, resistance = circuit[_VIN], circuit[_RESISTANCE]
    loop_gain = resistance * circuit[_LAST_CONDUCTANCE]
    if loop_gain >= 1:
        # Newton's method: the current that the last duty cycles draw at the new voltage.
        excess_v = circuit[_LAST_VOLTS] - (vin - resistance * amps)
        amps = max(amps - circuit[_LAST_CONDUCTANCE] * excess_v / (1 + loop_gain), 0.0)
    circuit[_VOLTS] = volts = loaded_voltage(vin, resistance, circuit[_VIN_MIN], amps)
    return volts


@equation
def set_conductance(circuit: np.ndarray, dof: int, siemens: float) -> None:
    """Record the most that one servo's current can rise for one volt more."""
    circuit[_CONDUCTANCE + 2 * dof] = siemens


@equation
def loaded_voltage(vin: float, resistance: float, vin_min: float, amps: float) -> float:
    return max(vin - resistance * amps, vin_min)


@equation
def _current(circuit: np.ndarray, qfrc_actuator: np.ndarray) -> float:
    amps = 0.0
    for dof in range(len(qfrc_actuator)):
        amps += abs(qfrc_actuator[dof]) * circuit[_AMPS_PER_TORQUE + 2 * dof]
    return amps
