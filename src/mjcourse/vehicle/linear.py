"""Linearise one step of the plant, by central differences."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mjcourse.vehicle.layout import BODY_STATES
from mjcourse.vehicle.params import WHEELS, VehicleParams
from mjcourse.vehicle.snapshot import Snapshot

# Small against the tyre's nonlinearity, and large against the rounding of a hundred substeps.
_STATE_STEP = 1e-5
_INPUT_STEPS = (1e-6, 1e-2)  # rad, N
_SLOWEST_WHEEL_S = 0.1  # A wheel with a longer time constant is near its peak slip, or past it.


@dataclass(frozen=True, eq=False)
class Linearization:
    """After `dt` seconds, x is close to x_next + A @ (x − x0) + B @ (u − u0)."""

    A: np.ndarray
    B: np.ndarray
    x0: np.ndarray
    u0: np.ndarray
    x_next: np.ndarray
    dt: float
    states: tuple[str, ...]
    """The names of the entries of x."""

    def predict(self, x: ArrayLike, u: ArrayLike) -> np.ndarray:
        """The state one step after `x`, under the input `u`."""
        return self.x_next + self.A @ np.subtract(x, self.x0) + self.B @ np.subtract(u, self.u0)


def linearize(
    step_from: Callable[[Snapshot, np.ndarray], Snapshot],
    params: VehicleParams,
    here: Snapshot,
    u0: np.ndarray,
    dt: float,
    wheels: bool,
) -> Linearization:
    """Differentiate `step_from`. The steering angle is a state only if it has a lag."""
    scalars = (*BODY_STATES, *["delta"] * bool(params.steer_deadtime_s))
    spins = tuple(f"omega_{wheel}" for wheel in WHEELS) * wheels
    size, radius = len(scalars), params.wheel_radius_nominal

    def vector(state: Snapshot) -> np.ndarray:
        """Without `wheels`, the last four entries are the slips: each spin minus its hub's."""
        rolling = 0.0 if wheels else _hub_speeds(params, state) / radius
        omega = np.subtract(state.omega, rolling)
        return np.array([*(getattr(state, name) for name in scalars), *omega])

    def next_state(x_and_u: np.ndarray) -> np.ndarray:
        x, omega, u = np.split(x_and_u, [size, -2])
        start = here.replace(**dict(zip(scalars, x, strict=True)))
        if not wheels:
            change = (_hub_speeds(params, start) - _hub_speeds(params, here)) / radius
            omega = here.omega + (omega - x0[size:]) + change
        return vector(step_from(start.replace(omega=omega), u))

    x0 = vector(here)
    point, steps = np.append(x0, u0), np.append(np.full(len(x0), _STATE_STEP), _INPUT_STEPS)
    centres = np.tile(point, (len(point), 1))
    # The drive and the brakes act on different wheels, so a difference must not cross zero force.
    if abs(u0[1]) < steps[-1]:
        centres[-1, -1] = -steps[-1] if u0[1] < 0 else steps[-1]
    slopes = np.column_stack(
        [
            next_state(centre + step) - next_state(centre - step)
            for centre, step in zip(centres, np.diag(steps), strict=True)
        ]
    ) / (2 * steps)
    A, B = np.split(slopes, [-2], axis=1)
    if not wheels:
        B[:size, 1] += A[:size, size:] @ _settled_slips(A[size:, size:], B[size:, 1], dt)
    kept = len(scalars + spins)
    return Linearization(
        A[:kept, :kept], B[:kept], x0[:kept], u0, next_state(point)[:kept], dt, scalars + spins
    )


def _settled_slips(slip_a: np.ndarray, slip_b: np.ndarray, dt: float) -> np.ndarray:
    """The steady change of the slips for one newton more, or 0 if they do not settle.

    A model without wheels starts each step at these slips. If it started at the present ones,
    every step would spend part of the force on changing the wheels' spin again.
    """
    if np.abs(np.linalg.eigvals(slip_a)).max() >= np.exp(-dt / _SLOWEST_WHEEL_S):
        return np.zeros_like(slip_b)
    return np.linalg.solve(np.eye(len(slip_b)) - slip_a, slip_b)


def _hub_speeds(params: VehicleParams, state: Snapshot) -> np.ndarray:
    front, rear = params.track_front / 2, params.track_rear / 2
    forward = state.vx - state.r * np.array([front, -front, rear, -rear])
    steer = np.array([state.delta, state.delta, 0.0, 0.0])
    return forward * np.cos(steer) + (state.vy + state.r * params.cg_to_front) * np.sin(steer)
