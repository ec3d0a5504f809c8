"""The linear Whipple bicycle of Meijaard, Papadopoulos, Ruina and Schwab (2007), in their notation.

Their axes are x forward, y right and z down, from the rear contact point. The bodies are the rear
wheel R, the rear frame B with its rider, the handlebar and fork H, and the front wheel F.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np

from mjcourse.bike.linear.slip_model import LinearTyre, SlipBicycle, slip_bicycle
from mjcourse.bike.linear.stability import speed_ranges
from mjcourse.bike.linear.whipple_parameters import BENCHMARK, WhippleParameters, checked_parameters
from mjcourse.validation.arguments import instance, real


@dataclass(frozen=True, eq=False)
class Whipple:
    """M·q̈ + v·C1·q̇ + (g·K0 + v²·K2)·q = f, for q = (roll, steer), both positive to the right."""

    parameters: Mapping[str, float]
    M: np.ndarray
    C1: np.ndarray
    K0: np.ndarray
    K2: np.ndarray

    def state_matrix(self, speed_mps: float) -> np.ndarray:
        """The state matrix A, for the state (roll, steer, roll rate, steer rate)."""
        v = real(speed_mps, "speed_mps")
        forces = np.hstack([self.parameters["g"] * self.K0 + v**2 * self.K2, v * self.C1])
        return np.vstack([np.eye(2, 4, 2), -np.linalg.solve(self.M, forces)])

    def eigenvalues(self, speed_mps: float) -> np.ndarray:
        """The four eigenvalues, in 1/s, sorted by real and then imaginary part."""
        return np.sort_complex(np.linalg.eigvals(self.state_matrix(speed_mps)))

    def weave_speed(self) -> float:
        """The speed at which the weave mode becomes stable; NaN if it does not below 30 m/s."""
        for _, speed in speed_ranges(lambda v: bool((self.eigenvalues(v).real > 0).sum() >= 2)):
            # The count also falls where a real eigenvalue passes through zero, which is no weave.
            values = self.eigenvalues(speed) if math.isfinite(speed) else np.zeros(0)
            if (np.abs(values[values.imag != 0].real) < 1e-6).any():
                return speed
        return math.nan

    def capsize_speed(self) -> float:
        """The speed at which a real eigenvalue becomes positive; NaN if none does below 30 m/s."""
        g = self.parameters["g"]
        ranges = speed_ranges(lambda v: bool(np.linalg.det(g * self.K0 + v**2 * self.K2) > 0))
        return next((high for _, high in ranges if math.isfinite(high)), math.nan)

    def stable_speeds(self) -> list[tuple[float, float]]:
        """Each (lowest, highest) range of speed in which every motion dies away, hands off.

        The list is empty if there is none. A range that reaches 30 m/s ends at inf.
        """
        return speed_ranges(lambda v: bool(self.eigenvalues(v).real.max() < 0))

    def with_tyres(self, rear: LinearTyre, front: LinearTyre) -> SlipBicycle:
        """The same bicycle on tyres that slip, which shows wobble."""
        tyres = instance(rear, "rear", LinearTyre), instance(front, "front", LinearTyre)
        return slip_bicycle(derived_quantities(self.parameters), *tyres)


def whipple(parameters: WhippleParameters | None = None) -> Whipple:
    """The model of a dict with the keys of `BENCHMARK`, or of a file of BicycleParameters."""
    checked = checked_parameters(BENCHMARK if parameters is None else parameters)
    p = derived_quantities(checked)
    sin, cos = math.sin(p.lam), math.cos(p.lam)
    coupling, gyroscopic, turning = p.IAlx + p.mu * p.ITxz, p.mu * p.ST + p.SF * cos, cos / p.w
    steering = p.IAll + 2 * p.mu * p.IAlz + p.mu**2 * p.ITzz
    return Whipple(
        checked,
        M=np.array([[p.ITxx, coupling], [coupling, steering]]),
        C1=np.array(
            [
                [0, gyroscopic + p.ITxz * turning - p.mu * p.mT * p.zT],
                [-gyroscopic, p.IAlz * turning + p.mu * (p.SA + p.ITzz * turning)],
            ]
        ),
        K0=np.array([[p.mT * p.zT, -p.SA], [-p.SA, -p.SA * sin]]),
        K2=np.array([[0, p.ST - p.mT * p.zT], [0, p.SA + p.SF * sin]]) * turning,
    )


def derived_quantities(parameters: Mapping[str, float]) -> SimpleNamespace:
    """The parameters, and the sums over the bodies that the equations use."""
    p = SimpleNamespace(**parameters)
    sin, cos = math.sin(p.lam), math.cos(p.lam)
    rear = [(p.mR, 0.0, -p.rR, p.IRxx, 0.0, p.IRxx), (p.mB, p.xB, p.zB, p.IBxx, p.IBxz, p.IBzz)]
    front = [(p.mH, p.xH, p.zH, p.IHxx, p.IHxz, p.IHzz), (p.mF, p.w, -p.rF, p.IFxx, 0.0, p.IFxx)]

    # The whole bicycle T about the rear contact, and the front assembly A about its own centre.
    p.mT, p.xT, p.zT = _centre(rear + front)
    p.ITxx, p.ITxz, p.ITzz = _inertia(rear + front, 0.0, 0.0)
    p.mA, xA, zA = _centre(front)
    IAxx, IAxz, IAzz = _inertia(front, xA, zA)

    p.uA = (xA - p.w - p.c) * cos - zA * sin  # How far A's centre is ahead of the steering axis.
    p.IAll = p.mA * p.uA**2 + IAxx * sin**2 + 2 * IAxz * sin * cos + IAzz * cos**2
    p.IAlx = -p.mA * p.uA * zA + IAxx * sin + IAxz * cos
    p.IAlz = p.mA * p.uA * xA + IAxz * sin + IAzz * cos
    p.mu = p.c / p.w * cos
    p.SF = p.IFyy / p.rF
    p.ST, p.SA = p.IRyy / p.rR + p.SF, p.mA * p.uA + p.mu * p.mT * p.xT
    return p


_Body = tuple[float, float, float, float, float, float]
"""Mass, x, z, and the tensor's xx, xz and zz about that centre."""


def _centre(bodies: list[_Body]) -> tuple[float, float, float]:
    mass, x, z = np.array(bodies).T[:3]
    return mass.sum(), mass @ x / mass.sum(), mass @ z / mass.sum()


def _inertia(bodies: list[_Body], about_x: float, about_z: float) -> tuple[float, float, float]:
    mass, x, z, xx, xz, zz = np.array(bodies).T
    x, z = x - about_x, z - about_z
    return xx.sum() + mass @ z**2, xz.sum() - mass @ (x * z), zz.sum() + mass @ x**2
