"""Elementary functions for floats, NumPy arrays and, in kernels, SIMD vectors (`four`).

In Python they call NumPy. The C library's arctangent and sine are not vectorised, so kernels use
the series below, which are accurate to a few units in the last place (ULP).
"""

import math
from typing import Any

import numpy as np

from mjcourse.compiled.kernels import compiled_as, equation

Values = Any
"""A float, an array of floats, or a SIMD vector made by `four`."""

# Eleven terms of each Taylor series leave an error below 2e-17 over its reduced range.
_ATAN_TERMS = tuple((-1) ** k / (2 * k + 1) for k in range(11))
_SIN_TERMS = tuple((-1) ** k / math.factorial(2 * k + 1) for k in range(11))
_TAN_16THS = tuple(math.tan(k * math.pi / 16) for k in range(8))


# The module `simd` defines the compiled versions of these seven functions.


def four(a: float, b: float, c: float, d: float) -> Values:
    """Pack four numbers, such as one for each wheel, into a SIMD vector."""
    return np.array([a, b, c, d])


def where(condition: Values, if_true: Values, if_false: Values) -> Values:
    return np.where(condition, if_true, if_false)


def copysign(size: Values, sign: Values) -> Values:
    return np.copysign(size, sign)


def sqrt(x: Values) -> Values:
    return np.sqrt(x)


def exp(x: Values) -> Values:
    return np.exp(x)


def log(x: Values) -> Values:
    return np.log(x)


def rint(x: Values) -> Values:
    return np.rint(x)


@compiled_as(lambda a, b: where(b < a, b, a))
def minimum(a: Values, b: Values) -> Values:
    return np.minimum(a, b)


@compiled_as(lambda a, b: where(a < b, b, a))
def maximum(a: Values, b: Values) -> Values:
    return np.maximum(a, b)


@compiled_as(lambda x, exponent: exp(exponent * log(x)))
def power(x: Values, exponent: Values) -> Values:
    """For x ≥ 0 and an exponent above 0."""
    return np.power(x, exponent)


@equation
def clip(x: Values, limit: Values) -> Values:
    """Clamp `x` to [−limit, limit]."""
    return minimum(maximum(x, -limit), limit)


@equation
def _odd_series(x: Values, a: tuple[float, ...]) -> Values:
    """x + a[1]·x³ + a[2]·x⁵ + …, grouped for instruction-level parallelism (Estrin's scheme)."""
    z = x * x
    z2 = z * z
    z4 = z2 * z2
    low = (a[1] + a[2] * z) + (a[3] + a[4] * z) * z2
    middle = (a[5] + a[6] * z) + (a[7] + a[8] * z) * z2
    return x + (x * z) * (low + middle * z4 + (a[9] + a[10] * z) * (z4 * z4))


@equation
def _series_atan(x: Values) -> Values:
    """Range reduction: subtract the nearest multiple of π/8, which leaves at most π/16."""
    size, tan = abs(x), _TAN_16THS
    eighths = where(size < tan[3], where(size < tan[1], 0.0, 1.0), where(size < tan[5], 2.0, 3.0))
    slope = where(
        size < tan[3], where(size < tan[1], 0.0, tan[2]), where(size < tan[5], 1.0, tan[6])
    )
    gentle = size < tan[7]
    rest = where(gentle, size - slope, -1.0) / where(gentle, 1 + size * slope, size)
    return copysign(where(gentle, eighths, 4.0) * (math.pi / 8) + _odd_series(rest, _ATAN_TERMS), x)


@equation
def _series_sin(x: Values) -> Values:
    """For angles of a few turns at most. Range reduction leaves at most π/2 for the series."""
    angle = x - math.tau * rint(x * (1 / math.tau))
    return _odd_series(copysign(minimum(abs(angle), math.pi - abs(angle)), angle), _SIN_TERMS)


# A single small argument needs no range reduction. The result is the same to the last bit.


def _float_atan(x: float) -> float:
    return _odd_series(x, _ATAN_TERMS) if abs(x) < _TAN_16THS[1] else _series_atan(x)


def _float_sin(x: float) -> float:
    return _odd_series(x, _SIN_TERMS) if abs(x) <= math.pi / 2 else _series_sin(x)


@compiled_as(_series_atan, _float_atan)
def atan(x: Values) -> Values:
    return np.arctan(x)


@compiled_as(_series_sin, _float_sin)
def sin(x: Values) -> Values:
    return np.sin(x)


@compiled_as(lambda x: sin(math.pi / 2 - abs(x)))
def cos(x: Values) -> Values:
    return np.cos(x)
