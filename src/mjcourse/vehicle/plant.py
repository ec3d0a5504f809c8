"""Simulate a car on a road, one control step at a time."""

import math
import os
import warnings
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mjcourse.errors import InputError, choose
from mjcourse.tyre import MountedTyre, TireInput, TireOutput, Tyre, load_tyre
from mjcourse.tyre.loading import find_tyre
from mjcourse.tyre.mounted import SIDES
from mjcourse.validation.arguments import instance, real, real_array, reals
from mjcourse.validation.attributes import require_assignable
from mjcourse.vehicle.dynamics import drive
from mjcourse.vehicle.friction_map import Bands, Polygons, build_friction_map, friction_at
from mjcourse.vehicle.layout import BODY_STATES, car_record
from mjcourse.vehicle.linear import Linearization, linearize
from mjcourse.vehicle.observation import OBSERVATION, Observation, as_dict
from mjcourse.vehicle.params import VehicleParams
from mjcourse.vehicle.snapshot import DIRECTIONS, Gear, Snapshot

INPUTS = ("delta_rad", "fx_total_n")
MOST_SUBSTEPS = 1_000_000
LARGEST_INPUT = 1e12

_NO_INPUTS = np.zeros((0, 2))
_PLAIN_NUMBERS = (float, np.float64, int)
_CURES = {
    **{
        name: f"Make another: VehiclePlant(plant.vehicle.params.replace({name}=...))."
        for name in ("yaw_inertia", *(field.name for field in fields(VehicleParams)))
    },
    **{
        name: f"Make another with {name}=..., and go on from its restore(plant.snapshot())."
        for name in (
            *("friction_map", "friction_map_2d", "friction_map_left", "friction_map_right"),
            *("base_mu", "blend_distance", "control_dt", "substep_dt", "steer_deadtime_s", "tyre"),
        )
    },
    **dict.fromkeys(("tire", "tire_model"), "Make another with tyre=..."),
    **dict.fromkeys(("friction", "mu"), "Make another with base_mu=... or friction_map=..."),
    **dict.fromkeys(("config", "params", "vehicle"), "Make another: VehiclePlant(params)."),
    **{
        name: f"Write plant.restore(plant.snapshot().replace({name}=...))."
        for name in (*BODY_STATES, "omega", "delta", "t")
    },
}


class TippedOverError(InputError):
    """A step was asked of a car that has begun to tip over."""


class TippedOverWarning(UserWarning):
    """A car began to tip over in a rollout. The remaining rows repeat that instant."""


@dataclass(frozen=True)
class TireView:
    params: Tyre
    model: MountedTyre

    def compute(self, given: TireInput) -> TireOutput:
        return self.model.compute(given)


@dataclass(frozen=True)
class VehicleView:
    """A plant's read-only parameters and tyre. To change them, make another plant."""

    params: VehicleParams
    tire: TireView


class VehiclePlant:
    """A car with seven degrees of freedom, in ISO 8855's axes: x forward, y left and z up.

    `config` is a preset's name, a path or a VehicleParams, and `tyre` replaces the one that it
    names. A band is (x0, x1, mu) along the world's x axis, and a polygon is
    `{"polygon": [(x, y), ...], "mu": 0.5}`. Each `step` holds its input for `control_dt` seconds.

    An observation is a dict. Its keys are the fields of `OBSERVATION`.
    """

    def __init__(
        self,
        config: str | os.PathLike[str] | VehicleParams = "generic_sedan",
        friction_map: Bands | None = None,
        friction_map_2d: Polygons | None = None,
        base_mu: float = 0.9,
        control_dt: float = 0.05,
        substep_dt: float = 5e-4,
        *,
        friction_map_left: Bands | None = None,
        friction_map_right: Bands | None = None,
        steer_deadtime_s: float | None = None,
        blend_distance: float = 1.0,
        tyre: str | os.PathLike[str] | Tyre | None = None,
    ) -> None:
        self._friction_map = build_friction_map(
            base_mu,
            blend_distance,
            friction_map,
            friction_map_2d,
            friction_map_left,
            friction_map_right,
        )
        substeps = _count_substeps(control_dt, substep_dt)
        params = config if isinstance(config, VehicleParams) else VehicleParams.from_yaml(config)
        params.validate()
        params.report_derived(but=() if tyre is None else ["tire_yaml"])
        params.report_drive()
        tyre_object = tyre if isinstance(tyre, Tyre) else None
        if steer_deadtime_s is not None:
            params = params.replace(steer_deadtime_s=steer_deadtime_s)
        if not isinstance(tyre, Tyre):
            params = params if tyre is None else params.replace(tire_yaml=find_tyre(tyre))
            tyre = load_tyre(params.tyre_file())
        self._vehicle = VehicleView(
            params.read_only(tyre_object), TireView(tyre, MountedTyre(tyre))
        )
        self._car = car_record(params, tyre, float(control_dt), substeps)
        self._tyre = tyre.record.copy()
        self._state = self._rolling((0.0,) * 6).to_record()
        self._input, self._row = np.zeros((1, 2)), np.zeros(1, OBSERVATION)
        # A controller may lean on a steering stop, but not by more than any angle can be.
        self._most_delta = math.pi if params.max_steer_angle_wheel else math.pi / 2

    def __setattr__(self, name: str, value: Any) -> None:
        # A subclass may keep a `mass` or a `tyre` of its own.
        require_assignable(self, name, _CURES if type(self) is VehiclePlant else {})
        super().__setattr__(name, value)

    @property
    def vehicle(self) -> VehicleView:
        """What the plant runs, as `params` and `tire`."""
        return self._vehicle

    @property
    def tire_model(self) -> MountedTyre:
        """The tyre that the plant runs."""
        return self._vehicle.tire.model

    @property
    def control_dt(self) -> float:
        """The seconds of one `step`."""
        return float(self._car["control_dt"][0])

    @property
    def substep_dt(self) -> float:
        """The integrator's step in seconds."""
        return float(self._car["h"][0])

    @property
    def base_mu(self) -> float:
        """The road's friction away from any patch."""
        return self._friction_map.base_mu

    @property
    def steer_deadtime_s(self) -> float:
        """The time constant of the first-order lag in the steering."""
        return self._vehicle.params.steer_deadtime_s

    @property
    def gear(self) -> Gear:
        """Which way a positive `fx_total` drives. A negative one always brakes."""
        return self.snapshot().gear

    @gear.setter
    def gear(self, gear: Gear) -> None:
        self._state["direction"] = choose(gear, DIRECTIONS, "gear")

    def reset(self, state0: ArrayLike | None = None) -> Observation:
        """Start from [X, Y, psi, vx, vy, r], or from rest, with the wheels rolling at vx / R."""
        start = (0.0,) * 6 if state0 is None else reals(state0, "state0", BODY_STATES)
        return self.restore(self._rolling(start))

    def step(self, u: ArrayLike) -> Observation:
        """Hold [delta_rad, fx_total_n] for one period, and observe.

        Once an observation has said `tipped`, another step raises a TippedOverError.
        """
        if self._state["tipped"][0]:
            raise TippedOverError(_tipping_message(self._state))
        self._input[0, 0], self._input[0, 1] = _one_input(u, self._most_delta)
        return self._observation(self._input)

    def observe(self) -> Observation:
        """The present observation, without a step."""
        return self._observation(_NO_INPUTS)

    def rollout(self, inputs: ArrayLike, *, out: np.ndarray | None = None) -> np.ndarray:
        """Take a step for each row of `inputs`, and return the observations as one array.

        It has the observation's keys: `rows["vx"][k]` is `vx` after step k, and
        `rows["wheel"]["Fx"][k, 0]` is the front left wheel's force then. If the car tips, the
        remaining rows repeat that instant, with `tipped` at 1 and a warning.
        """
        table = np.require(input_table(inputs, (2,)), requirements=["C", "W", "A"])
        require_radians(self, table, "inputs")
        rows = np.empty(len(table), OBSERVATION) if out is None else out
        if rows.dtype != OBSERVATION or rows.shape != (len(table),):
            raise InputError(f"out must be np.empty({len(table)}, OBSERVATION).")
        self._drive(table, rows)
        if self._state["tipped"][0]:
            warnings.warn(_tipping_message(self._state), TippedOverWarning, stacklevel=2)
        return rows

    def snapshot(self) -> Snapshot:
        """The whole state, for `restore`."""
        return Snapshot.from_record(self._state)

    def restore(self, snapshot: Snapshot) -> Observation:
        """Go to a snapshot. The same inputs then give the same run, bit for bit."""
        self._state = instance(snapshot, "snapshot", Snapshot).to_record()
        return self.observe()

    def linearize(self, u: ArrayLike = (0.0, 0.0), *, wheels: bool = False) -> Linearization:
        """The linear model of one step from the present state, about the input `u`.

        With `wheels`, their spins are states too. Without, a change of force acts at once, with
        no lag from the wheels' spin. At zero force, the slopes are the drive's, not the brakes'.
        The plant is left as it was.
        """
        params, here = self._vehicle.params, self.snapshot()

        def step_from(start: Snapshot, inputs: np.ndarray) -> Snapshot:
            state = start.to_record()
            self._drive(inputs.reshape(1, 2), np.empty(1, OBSERVATION), state)
            if state["tipped"][0]:
                raise TippedOverError(_tipping_message(state))
            return Snapshot.from_record(state)

        u0 = np.array(_one_input(u, self._most_delta), float)
        return linearize(step_from, params, here, u0, self.control_dt, wheels)

    def friction(self, x: float, y: float = 0.0, side: str = "left") -> float:
        """The road's friction at a point of the world, for a wheel of the left or right side."""
        wheels = choose(side, SIDES, "side")
        return float(friction_at(self._friction_map, real(x, "x"), real(y, "y"), wheels))

    def _rolling(self, start: tuple[float, ...]) -> Snapshot:
        X, Y, psi, vx, vy, r = start
        return Snapshot(X, Y, psi, vx, vy, r, (vx / self._vehicle.params.wheel_radius_nominal,) * 4)

    def _drive(self, inputs: np.ndarray, rows: np.ndarray, state: np.ndarray | None = None) -> None:
        state = self._state if state is None else state
        drive(self._car, self._tyre, *self._friction_map, state, inputs, rows)

    def _observation(self, inputs: np.ndarray) -> Observation:
        self._drive(inputs, self._row)
        return as_dict(self._row)


def _tipping_message(state: np.ndarray) -> str:
    return (
        f"The car began to tip over at t = {state['t'][0]:.3f} s: both wheels of a side or of an"
        " axle left the road, and this model ends there. Watch the observation's `tipped`, and"
        " go on from reset() or restore()."
    )


def _one_input(u: Any, most_delta: float) -> tuple[float, ...]:
    # Fast path for plain numbers: the full check would take as long as the step.
    if type(u) in (list, tuple, np.ndarray) and getattr(u, "ndim", 1) == 1 and len(u) == 2:
        delta, fx = u
        is_plain = type(delta) in _PLAIN_NUMBERS and type(fx) in _PLAIN_NUMBERS
        if is_plain and abs(delta) <= most_delta and abs(fx) <= LARGEST_INPUT:
            return delta, fx
    delta, fx = reals(u, "input u", INPUTS, at_least=-LARGEST_INPUT, at_most=LARGEST_INPUT)
    if abs(delta) > most_delta:
        raise _steering_error("input u[0]", delta, most_delta)
    return delta, fx


def require_radians(plant: VehiclePlant, table: np.ndarray, name: str) -> None:
    """Refuse rows of inputs in which an angle is beyond what this plant's wheels can be asked."""
    if (is_beyond := np.abs(table[:, 0]) > plant._most_delta).any():
        row = int(is_beyond.argmax())
        raise _steering_error(f"{name}[{row}, 0]", table[row, 0], plant._most_delta)


def _steering_error(place: str, delta: float, most_delta: float) -> InputError:
    return InputError(
        f"{place} (delta_rad) is {delta:g}, and may be at most {most_delta:.3g} in size. Give the"
        f" front wheels' angle in radians, in the order [{', '.join(INPUTS)}]. If a controller"
        " asks for this much, clip its output."
    )


def input_table(inputs: ArrayLike, dimensions: tuple[int, ...]) -> np.ndarray:
    """`inputs` as finite rows of [delta_rad, fx_total_n], with one of these numbers of axes."""
    table = real_array(inputs, "inputs")
    if table.shape == (0,):
        return _NO_INPUTS
    if table.ndim not in dimensions or table.shape[-1] != len(INPUTS):
        raise InputError(
            f"inputs must be rows of [{', '.join(INPUTS)}], one a step, not of shape {table.shape}."
        )
    if table.size and max(table.max(), -table.min()) > LARGEST_INPUT:
        place = np.argwhere(np.abs(table) > LARGEST_INPUT)[0].tolist()
        raise InputError(f"inputs{place} must be at most {LARGEST_INPUT:g} in size.")
    return table


def _count_substeps(control_dt: float, substep_dt: float) -> int:
    period = real(control_dt, "control_dt", above=0)
    ratio = period / real(substep_dt, "substep_dt", above=0)
    if ratio > MOST_SUBSTEPS:
        raise InputError(f"control_dt / substep_dt is {ratio:.3g}, and may be {MOST_SUBSTEPS:,}.")
    if not math.isclose(ratio, round(ratio), rel_tol=1e-9):
        raise InputError(
            f"substep_dt = {substep_dt:g} must divide control_dt = {period:g} evenly."
            f" Try control_dt / {math.ceil(ratio)}."
        )
    return round(ratio)
