"""Evaluate the Magic Formula, one curve of force against slip, and find its peak.

Equation numbers in this package are those of Pacejka, *Tire and Vehicle Dynamics*, 3rd edition.
Unless its docstring says otherwise, an equation takes arrays as well as single numbers.
"""

import math
from typing import NamedTuple

from mjcourse.compiled import equation
from mjcourse.compiled.maths import Values, atan, copysign, minimum, sin


class Curve(NamedTuple):
    """One axis of a tyre under pure slip, at one load."""

    B: Values
    C: Values
    D: Values
    E: Values
    E_asymmetry: Values
    """Subtracted from E at positive slip, and added at negative slip."""
    slip_shift: Values
    force_shift: Values


@equation
def shape_angle(x: Values, C: Values, E: Values) -> Values:
    """The angle whose sine is the Magic Formula, for the stretched slip x = B·slip."""
    return C * atan(x - E * (x - atan(x)))


@equation
def magic_formula(slip: Values, B: Values, C: Values, D: Values, E: Values) -> Values:
    """The force at a slip, for the stiffness, shape, peak and curvature (Pacejka, eq. 4.49)."""
    return D * sin(shape_angle(B * slip, C, E))


@equation
def curvature(curve: Curve, side: Values) -> Values:
    """E on one side of the curve. Above 1 the curve would fold back, so the model caps it."""
    return minimum(curve.E - curve.E_asymmetry * side, 1.0)


@equation
def pure_force(curve: Curve, slip: Values) -> Values:
    """The curve's force, shifts included (4.E9 and 4.E19)."""
    shifted = slip + curve.slip_shift
    E = curvature(curve, copysign(1.0, shifted))
    return magic_formula(shifted, curve.B, curve.C, curve.D, E) + curve.force_shift


@equation
def stiffness(curve: Curve) -> Values:
    """The magnitude of the curve's slope at its shifted origin: |B·C·D|."""
    return abs(curve.B * curve.C * curve.D)


@equation
def peak_slip(B: float, C: float, E: float) -> float:
    """The positive slip at which the Magic Formula peaks; inf if it never does. No arrays."""
    if C <= 1:
        return math.inf
    target = math.tan(math.pi / (2 * C))
    if E >= 1:
        return math.tan(target) / abs(B) if target < math.pi / 2 else math.inf
    # The function is concave for E > 0 and convex otherwise, so Newton never overshoots from here.
    x = target
    for _ in range(100):
        step = (x - E * (x - math.atan(x)) - target) / (1 - E + E / (1 + x * x))
        x -= step
        if abs(step) < 1e-9 * x:
            break
    return x / abs(B)


@equation
def slip_at_peak(curve: Curve, side: float) -> float:
    """The signed slip of the peak on the side +1 or −1 of the curve. No arrays."""
    return side * peak_slip(curve.B, curve.C, curvature(curve, side)) - curve.slip_shift


@equation
def peak_force(curve: Curve) -> float:
    """The largest force that the curve reaches or tends to, on either side. No arrays."""
    largest = 0.0
    for side in (1.0, -1.0):
        far_angle = curve.C * (
            math.atan(math.pi / 2) if curvature(curve, side) >= 1 else math.pi / 2
        )
        height = math.sin(far_angle) if far_angle < math.pi / 2 else 1.0
        force = side * math.copysign(curve.D * height, curve.B * curve.D) + curve.force_shift
        largest = max(largest, abs(force))
    return largest
