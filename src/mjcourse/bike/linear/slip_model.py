"""The linear bicycle on real tyres: Whipple's model with side slip, relaxation and a crown.

The axes are those of `whipple_model`, so every sideways quantity is positive to the right.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from mjcourse.bike.linear.stability import speed_ranges
from mjcourse.bike.parts import SlipTyre
from mjcourse.validation.arguments import real
from mjcourse.validation.schemas import Finite, NotNegative, Positive, Validated
from mjcourse.wheels.properties import camber_sign

ROLL, STEER, SIDE_VELOCITY, YAW_RATE, ROLL_RATE, STEER_RATE, REAR_SLIP, FRONT_SLIP = range(8)
_WALKING_MPS = 1.5
_VELOCITIES, _SLIPS = slice(SIDE_VELOCITY, REAR_SLIP), slice(REAR_SLIP, None)


@dataclass(frozen=True)
class LinearTyre(Validated):
    """A tyre at its static load. Each coefficient is positive for an ordinary tyre."""

    cornering_n_per_rad: Positive
    camber_n_per_rad: Finite = 0.0
    trail_m: Finite = 0.0
    """How far behind the contact point the force of side slip acts."""
    twisting_n_m_per_rad: Finite = 0.0
    """The moment, for each radian of camber, that turns the wheel into its lean."""
    relaxation_length_m: Positive = 0.1
    crown_radius_m: NotNegative = 0.0


def linear_tyre(fitted: SlipTyre, load_n: float, friction: float) -> LinearTyre:
    """The slopes of the tyre's forces, at no slip and no camber."""
    tyre, change = fitted.tyre, np.array([1e-5, -1e-5])
    fitted_n = min(load_n, tyre.numbers.FZMAX)
    slipping = tyre.forces(fitted_n, 0.0, tyre.numbers.alpha_sign * change, mu=friction)
    leaning = tyre.forces(fitted_n, 0.0, 0.0, camber_sign(tyre) * change, mu=friction)
    cornering, aligning, camber, twisting = (
        float(np.diff(values)[0] / 2e-5 * load_n / fitted_n)
        for values in (slipping.fy, slipping.mz, leaning.fy, leaning.mz)
    )
    relaxation, crown = fitted.relaxation_length_m, fitted.crown_radius_m
    return LinearTyre(cornering, camber, -aligning / cornering, twisting, relaxation, crown)


class Modes(NamedTuple):
    """Three eigenvalues in 1/s. The capsize is NaN at a speed where none is real."""

    capsize: complex
    weave: complex
    wobble: complex


@dataclass(frozen=True, eq=False)
class SlipBicycle:
    """ẋ = (A0 + v·A1)·x + B·(the steering torque), at the speed v.

    The state x is roll, steer, the rear contact's side velocity, yaw rate, roll rate, steer rate,
    and the rear and the front slip angle after relaxation.
    """

    A0: np.ndarray
    A1: np.ndarray
    B: np.ndarray

    def state_matrix(self, speed_mps: float) -> np.ndarray:
        """The state matrix A."""
        return self.A0 + real(speed_mps, "speed_mps", at_least=0) * self.A1

    def eigenvalues(self, speed_mps: float) -> np.ndarray:
        """The eight eigenvalues, in 1/s, sorted by real and then imaginary part."""
        return np.sort_complex(np.linalg.eigvals(self.state_matrix(speed_mps)))

    def modes(self, speed_mps: float) -> Modes:
        """The wobble is the fast oscillation that steers most at walking pace, followed from there.

        The capsize is the largest real eigenvalue, and the weave is the least stable of the rest.
        At a low speed the weave is two positive real eigenvalues, and the capsize is the next.
        """
        speed = real(speed_mps, "speed_mps", at_least=0, at_most=100)
        values, shapes = np.linalg.eig(self.state_matrix(_WALKING_MPS))
        fast = np.argsort(np.abs(values))[4:]
        wobble = values[fast[np.argmax(np.abs(shapes[STEER_RATE, fast] / shapes[YAW_RATE, fast]))]]
        speeds = np.linspace(_WALKING_MPS, speed, 2 + round(abs(speed - _WALKING_MPS) / 0.05))
        for values in np.linalg.eigvals(self.A0 + speeds[:, None, None] * self.A1):
            wobble = values[np.abs(values - complex(wobble.real, abs(wobble.imag))).argmin()]
        rest = sorted(values[(values.imag >= 0) & (values != wobble)], key=np.real, reverse=True)
        reals = [value for value in rest if not value.imag]
        falling = 2 * (sum(value.real > 0 for value in reals) >= 2)
        capsize = reals[falling] if len(reals) > falling else np.nan
        weave = next(value for value in rest if value != capsize)
        return Modes(complex(capsize), complex(weave), complex(wobble))

    def stable_speeds(self) -> list[tuple[float, float]]:
        """Each (lowest, highest) range of speed in which every motion dies away, hands off."""
        return speed_ranges(lambda v: bool(np.linalg.eigvals(self.A0 + v * self.A1).real.max() < 0))


def slip_bicycle(p: Any, rear: LinearTyre, front: LinearTyre) -> SlipBicycle:
    """`p` holds Whipple's parameters and the sums of `whipple_model.derived_quantities`."""
    sin, cos = np.sin(p.lam), np.cos(p.lam)
    # Rows and columns: the rear contact's side motion, yaw, roll and steer.
    mass = np.array(
        [
            [p.mT, p.mT * p.xT, -p.mT * p.zT, p.mA * p.uA],
            [p.mT * p.xT, p.ITzz, p.ITxz, p.IAlz],
            [-p.mT * p.zT, p.ITxz, p.ITxx, p.IAlx],
            [p.mA * p.uA, p.IAlz, p.IAlx, p.IAll],
        ]
    )
    spinning = np.zeros((4, 4))
    spinning[2, 1], spinning[3, 1], spinning[2, 3] = p.ST, p.SF * sin, p.SF * cos
    per_speed = spinning - spinning.T
    per_speed[:, 1] += mass[:, 0]  # The side acceleration is that of the side velocity plus v·r.

    forces, slipping = np.zeros((4, 8)), np.zeros((2, 2, 8))
    forces[2:, :2] = p.g * np.array([[-p.mT * p.zT, p.SA], [p.SA, p.SA * sin]])
    front_n = p.mT * p.g * p.xT / p.w
    wheels = (  # The load; and what each coordinate adds to its side motion, heading and camber.
        (rear, p.mT * p.g - front_n, [1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0]),
        (front, front_n, [1, p.w, 0, -p.c * cos], [0, 1, 0, cos], [0, 0, 1, sin]),
    )
    for end, (tyre, load_n, *motions) in enumerate(wheels):
        sideways, heading, camber = np.array(motions, float)
        of_camber = tyre.camber_n_per_rad * sideways + tyre.twisting_n_m_per_rad * heading
        forces[:, :2] += np.outer(of_camber - load_n * tyre.crown_radius_m * camber, camber[2:])
        forces[:, REAR_SLIP + end] = -tyre.cornering_n_per_rad * (sideways - tyre.trail_m * heading)
        # σ·α̇ = the contact's side velocity − v·(the wheel's steer on the ground + α).
        slipping[0, end, _VELOCITIES] = sideways
        slipping[1, end, [STEER, REAR_SLIP + end]] = -heading[3], -1
        slipping[:, end] /= tyre.relaxation_length_m

    A0, A1, B = np.zeros((8, 8)), np.zeros((8, 8)), np.zeros(8)
    A0[ROLL, ROLL_RATE] = A0[STEER, STEER_RATE] = 1
    A0[_VELOCITIES] = np.linalg.solve(mass, forces)
    A1[_VELOCITIES, _VELOCITIES] = -np.linalg.solve(mass, per_speed)
    A0[_SLIPS], A1[_SLIPS] = slipping
    B[_VELOCITIES] = np.linalg.solve(mass, [0, 0, 0, 1])
    return SlipBicycle(A0, A1, B)
