"""Define the interface of all tyre models: forces, stiffnesses and peaks."""

import warnings
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from types import SimpleNamespace
from typing import Annotated, Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from mjcourse.compiled.maths import Values
from mjcourse.errors import InputError
from mjcourse.tyre.coefficients import TYRE
from mjcourse.tyre.curve import Curve, peak_force, slip_at_peak, stiffness
from mjcourse.tyre.pacejka import Conditions
from mjcourse.validation.arguments import real, real_array
from mjcourse.validation.schemas import limits

LIGHTEST_LOAD_N = 1e-9  # The equations divide by the load.

RollingResistance = Annotated[float, limits(at_least=0, at_most=0.5)]

_SEARCHED_SLIPS = np.geomspace(1e-4, 1.5, 300)


@dataclass(frozen=True)
class Forces:
    """Longitudinal and side force in N, and the aligning moment in N·m."""

    fx: Values
    fy: Values
    mz: Values


@dataclass(frozen=True)
class Peaks:
    """The peaks of the two pure-slip curves. A slip is infinite where its curve has no peak."""

    mu_x: Values
    mu_y: Values
    """The peak force divided by the load, on the side where it is higher."""
    kappa_drive: Values
    kappa_brake: Values
    alpha_positive: Values
    alpha_negative: Values


@dataclass(frozen=True)
class CombinedPeak:
    """The first peak of the force's magnitude along one direction of combined slip.

    Where it is still rising at a slip of 1.5, `found` is false and the values are those there.
    """

    kappa: Values
    alpha: Values
    fx: Values
    fy: Values
    found: Values


class Tyre(ABC):
    """A steady-state tyre. Every argument may be an array, and they broadcast.

    `fz` is the load in N, `kappa` the slip ratio, `alpha` the slip angle and `gamma` the camber in
    rad. `pressure_pa` defaults to the tyre's own. `mu` scales the tyre's friction, as a road does.
    """

    backend: ClassVar[str]
    """This tyre model's name in a YAML part."""
    rolling_resistance: float = 0.0
    """The resisting force over the load. The vehicle plant applies it, and `forces` does not."""

    @property
    def is_mirrored(self) -> bool:
        """Whether `forces` gives the mirror image of the tyre that the coefficients describe."""
        return False

    @property
    def has_both_axes(self) -> bool:
        """Whether the tyre makes both Fx and Fy, as a vehicle needs."""
        return True

    @property
    @abstractmethod
    def nominal_load_n(self) -> float:
        """The load for which the tyre's coefficients are stated."""

    def forces(
        self,
        fz: ArrayLike,
        kappa: ArrayLike,
        alpha: ArrayLike,
        gamma: ArrayLike = 0.0,
        *,
        pressure_pa: ArrayLike | None = None,
        mu: ArrayLike = 1.0,
    ) -> Forces:
        """The forces under combined slip. A tyre with no load has none."""
        at = self._conditions(fz, gamma, pressure_pa, mu)
        results = self._forces(at, real_array(kappa, "kappa"), real_array(alpha, "alpha"))
        loaded = np.broadcast_arrays(at.fz > LIGHTEST_LOAD_N, *at)[0]
        return Forces(*(loaded * values + 0.0 for values in results))

    def slip_stiffness(
        self, fz: ArrayLike, *, pressure_pa: ArrayLike | None = None, mu: ArrayLike = 1.0
    ) -> Values:
        """The slope of Fx against kappa at small slip, in N."""
        return stiffness(self._curves(self._conditions(fz, 0.0, pressure_pa, mu))[0])

    def cornering_stiffness(
        self,
        fz: ArrayLike,
        gamma: ArrayLike = 0.0,
        *,
        pressure_pa: ArrayLike | None = None,
        mu: ArrayLike = 1.0,
    ) -> Values:
        """The magnitude of the slope of Fy against alpha at small slip, in N/rad."""
        return stiffness(self._curves(self._conditions(fz, gamma, pressure_pa, mu))[1])

    def peaks(
        self,
        fz: ArrayLike,
        gamma: ArrayLike = 0.0,
        *,
        pressure_pa: ArrayLike | None = None,
        mu: ArrayLike = 1.0,
    ) -> Peaks:
        """Peak friction and the slips that give it, along each axis alone."""

        def of_one(*conditions: float) -> tuple[float, ...]:
            at = Conditions(*conditions)
            curves = self._curves(at)
            slips = (slip_at_peak(curve, side) for curve in curves for side in (1.0, -1.0))
            return *(peak_force(curve) / at.fz for curve in curves), *slips

        at = self._conditions(fz, gamma, pressure_pa, mu)
        return Peaks(*(values[()] for values in np.vectorize(of_one, otypes=[float] * 6)(*at)))

    def combined_peak(
        self,
        fz: ArrayLike,
        direction: ArrayLike,
        gamma: ArrayLike = 0.0,
        *,
        pressure_pa: ArrayLike | None = None,
        mu: ArrayLike = 1.0,
    ) -> CombinedPeak:
        """The peak force magnitude along (kappa, alpha) = s·(cos direction, sin direction)."""
        conditions = self._conditions(fz, gamma, pressure_pa, mu)
        angle, *values = np.broadcast_arrays(real_array(direction, "direction"), *conditions)
        at, cos, sin = Conditions(*values), np.cos(angle), np.sin(angle)

        def size(slip: np.ndarray) -> np.ndarray:
            return np.hypot(*self._forces(at, slip * cos, slip * sin)[:2])

        sizes = size(_SEARCHED_SLIPS.reshape(-1, *[1] * angle.ndim))
        # Ignore the small local maximum that the force at zero slip can cause.
        past_peak = (sizes[1:] < sizes[:-1]) & (sizes[:-1] > sizes.max(axis=0) / 2)
        past_peak[1:] &= sizes[1:-1] >= sizes[:-2]
        past_peak[0] = False
        found, index = past_peak.any(axis=0), past_peak.argmax(axis=0)
        low, high = _SEARCHED_SLIPS[index - 1], _SEARCHED_SLIPS[index + 1]
        for _ in range(40):  # Ternary search.
            third = (high - low) / 3
            rising = size(low + third) < size(high - third)
            low, high = low + third * rising, high - third * ~rising
        slip = np.where(found, (low + high) / 2, _SEARCHED_SLIPS[-1])
        fx, fy, _ = self._forces(at, slip * cos, slip * sin)
        return CombinedPeak(slip * cos, slip * sin, fx, fy, found)

    @cached_property
    def record(self) -> np.ndarray:
        """The tyre as kernels read it: an array of one TYRE."""
        record = np.zeros(1, TYRE)
        for name, value in self._fields().items():
            record[name] = value
        record.flags.writeable = False
        return record

    @cached_property
    def numbers(self) -> Any:
        """The same numbers as attributes, which Python reads faster."""
        return SimpleNamespace(**dict(zip(TYRE.names or (), self.record.item(), strict=True)))

    @abstractmethod
    def _fields(self) -> dict[str, float]:
        """The fields of TYRE that this kind of tyre uses."""

    @abstractmethod
    def _curves(self, at: Conditions) -> tuple[Curve, Curve]:
        """The longitudinal and the lateral curve."""

    @abstractmethod
    def _forces(self, at: Conditions, kappa: Values, alpha: Values) -> tuple[Values, ...]:
        """Fx, Fy and Mz."""

    def _conditions(
        self, fz: ArrayLike, gamma: ArrayLike, pressure_pa: ArrayLike | None, mu: ArrayLike
    ) -> Conditions:
        load = np.maximum(checked_load(fz, self.nominal_load_n), LIGHTEST_LOAD_N)
        grip, dpi = _positive(mu, "mu"), self.numbers.dpi
        if pressure_pa is not None:
            if not self.numbers.NOMPRES:
                raise InputError("This tyre has no nominal pressure, so leave pressure_pa out.")
            dpi = _positive(pressure_pa, "pressure_pa") / self.numbers.NOMPRES - 1
        return Conditions(load, real_array(gamma, "gamma"), dpi, grip, grip, 1.0)


def checked_load(fz: ArrayLike, nominal_load_n: float) -> np.ndarray:
    """The load as an array. A negative one is a lifted wheel, or else refused as a wrong sign."""
    load = real_array(fz, "fz")
    if (least := load.min(initial=0.0)) < 0:
        cure = (
            "A load is positive. If your z axis points down, change the sign. For a lifted wheel,"
            " give 0."
        )
        # Load transfer takes a lifted wheel a little below zero, and leaves others above it.
        if load.max() <= 0 and least < -nominal_load_n / 4:
            raise InputError(f"fz is {least:g}. {cure}")
        warnings.warn(f"A negative fz is treated as a lifted wheel. {cure}", stacklevel=4)
    return load


def _positive(values: ArrayLike, name: str) -> np.ndarray:
    array = real_array(values, name)
    real(array.min(initial=1.0), name, above=0)
    return array
