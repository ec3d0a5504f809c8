"""The steady-state equations of MF 6.1, which contain those of MF 5.2, without turn slip.

`c` holds a property file's coefficients by name. Slip angle and camber are used as they are given,
with no tangent or sine.

The road's friction is no part of those equations. It acts by similarity: on a road with half the
friction, half the slip gives half the force.
"""

import math
from typing import Any, NamedTuple

from mjcourse.compiled import equation
from mjcourse.compiled.maths import Values, atan, cos, exp, minimum, sin, sqrt
from mjcourse.tyre.curve import Curve, pure_force, shape_angle


class Conditions(NamedTuple):
    """The operating conditions other than the slips."""

    fz: Values
    """The load in N, above zero."""
    gamma: Values
    dpi: Values
    """How far the pressure is above the nominal one, as a fraction of it (4.E2b)."""
    mu_x: Values
    mu_y: Values
    """The road's friction, as a multiple of that of the surface on which the tyre was measured."""
    shifts: Values
    """The scale factor on the force at zero slip: 1 when rolling, and 0 at a standstill."""


@equation
def load_change(c: Any, fz: Values) -> Values:
    """dfz: how far the load is above the nominal one, as a fraction of it (4.E2a)."""
    return fz / (c.FNOMIN * c.LFZO) - 1


@equation
def cos_atan(x: Values) -> Values:
    return 1 / sqrt(1 + x * x)


@equation
def longitudinal_curve(c: Any, at: Conditions) -> Curve:
    """Fx under pure longitudinal slip (4.E11 to 4.E18)."""
    fz, dfz, dpi, gamma = at.fz, load_change(c, at.fz), at.dpi, at.gamma * c.LGAX
    grip = c.LMUX * at.mu_x
    C = c.PCX1 * c.LCX
    mu = (c.PDX1 + c.PDX2 * dfz) * (1 + c.PPX3 * dpi + c.PPX4 * dpi**2) * (1 - c.PDX3 * gamma**2)
    D = mu * grip * fz
    E = (c.PEX1 + c.PEX2 * dfz + c.PEX3 * dfz * dfz) * c.LEX
    K = fz * (c.PKX1 + c.PKX2 * dfz) * exp(c.PKX3 * dfz)
    K = K * (1 + c.PPX1 * dpi + c.PPX2 * dpi**2) * c.LKX
    SH = (c.PHX1 + c.PHX2 * dfz) * c.LHX * at.mu_x
    SV = fz * (c.PVX1 + c.PVX2 * dfz) * c.LVX * grip
    return Curve(K / (C * D), C, D, E, E * c.PEX4, SH * at.shifts, SV * at.shifts)


@equation
def lateral_curve(c: Any, at: Conditions) -> Curve:
    """Fy under pure side slip (4.E21 to 4.E30)."""
    fz, dfz, dpi, gamma = at.fz, load_change(c, at.fz), at.dpi, at.gamma * c.LGAY
    fz0, grip = c.FNOMIN * c.LFZO, c.LMUY * at.mu_y
    C = c.PCY1 * c.LCY
    mu = (c.PDY1 + c.PDY2 * dfz) * (1 + c.PPY3 * dpi + c.PPY4 * dpi**2) * (1 - c.PDY3 * gamma**2)
    D = mu * grip * fz
    E = (c.PEY1 + c.PEY2 * dfz) * c.LEY
    stiffest_load = fz0 * (c.PKY2 + c.PKY5 * gamma**2) * (1 + c.PPY2 * dpi)
    K = c.PKY1 * fz0 * (1 + c.PPY1 * dpi) * (1 - c.PKY3 * abs(gamma))
    K = K * sin(c.PKY4 * atan(fz / stiffest_load)) * c.LKY

    SV_camber = fz * (c.PVY3 + c.PVY4 * dfz) * gamma * c.LKYC * grip
    if c.is_6_1:
        K_camber = fz * (c.PKY6 + c.PKY7 * dfz) * (1 + c.PPY5 * dpi) * c.LKYC
        SH_camber = (K_camber * gamma - SV_camber) / K
    else:
        SH_camber = c.PHY3 * gamma * c.LKYC
    SH = (c.PHY1 + c.PHY2 * dfz) * c.LHY * at.mu_y + SH_camber
    SV = fz * (c.PVY1 + c.PVY2 * dfz) * c.LVY * grip + SV_camber
    even, odd = 1 + c.PEY5 * gamma**2, c.PEY3 + c.PEY4 * gamma
    return Curve(K / (C * D), C, D, E * even, E * odd, SH * at.shifts, SV * at.shifts)


@equation
def weighting(other_slip: Values, shift: Values, B: Values, C: Values, E: Values) -> Values:
    """G: the combined-slip weighting factor on a pure-slip force (4.E51, 4.E59)."""
    E = minimum(E, 1.0)
    return cos(shape_angle(B * (other_slip + shift), C, E)) / cos(shape_angle(B * shift, C, E))


@equation
def longitudinal_weight(c: Any, at: Conditions, kappa: Values, alpha: Values) -> Values:
    """The weighting factor on Fx due to side slip (4.E51 to 4.E57)."""
    kappa, alpha = kappa / at.mu_x, alpha / at.mu_y
    B = (c.RBX1 + c.RBX3 * at.gamma**2) * cos_atan(c.RBX2 * kappa) * c.LXAL
    E = c.REX1 + c.REX2 * load_change(c, at.fz)
    return weighting(alpha, c.RHX1, B, c.RCX1, E)


@equation
def lateral_weight(c: Any, at: Conditions, kappa: Values, alpha: Values) -> Values:
    """The weighting factor on Fy due to longitudinal slip (4.E59 to 4.E65)."""
    kappa, alpha, dfz = kappa / at.mu_x, alpha / at.mu_y, load_change(c, at.fz)
    B = (c.RBY1 + c.RBY4 * at.gamma**2) * cos_atan(c.RBY2 * (alpha - c.RBY3)) * c.LYKA
    return weighting(kappa, c.RHY1 + c.RHY2 * dfz, B, c.RCY1, c.REY1 + c.REY2 * dfz)


@equation
def induced_side_force(
    c: Any, at: Conditions, lateral: Curve, kappa: Values, alpha: Values
) -> Values:
    """The side force that longitudinal slip alone makes (4.E66 and 4.E67)."""
    kappa, alpha = kappa / at.mu_x, alpha / at.mu_y
    share = c.RVY1 + c.RVY2 * load_change(c, at.fz) + c.RVY3 * at.gamma
    peak = lateral.D * share * cos_atan(c.RVY4 * alpha)
    return peak * sin(c.RVY5 * atan(c.RVY6 * kappa)) * c.LVYKA * at.shifts


def forces_and_moment(
    c: Any, at: Conditions, kappa: Values, alpha: Values
) -> tuple[Values, Values, Values]:
    """Fx, Fy and Mz under combined slip (4.E50, 4.E58 and 4.E71)."""
    longitudinal, lateral = longitudinal_curve(c, at), lateral_curve(c, at)
    fx = longitudinal_weight(c, at, kappa, alpha) * pure_force(longitudinal, kappa)
    weight = lateral_weight(c, at, kappa, alpha)
    fy = weight * pure_force(lateral, alpha) + induced_side_force(c, at, lateral, kappa, alpha)
    return fx, fy, aligning_moment(c, at, (longitudinal, lateral), (kappa, alpha), (fx, fy), weight)


@equation
def aligning_moment(
    c: Any,
    at: Conditions,
    curves: tuple[Curve, Curve],
    slips: tuple[Values, Values],
    forces: tuple[Values, Values],
    weight: Values,
) -> Values:
    """Mz (4.E71), from Fx and Fy and the weighting factor that longitudinal slip puts on Fy."""
    (longitudinal, lateral), (kappa, alpha), (fx, fy) = curves, slips, forces
    # The slip angle that would make as much force as kappa does.
    K_x, K_y = longitudinal.B * longitudinal.C * longitudinal.D, lateral.B * lateral.C * lateral.D
    kappa_as_alpha = kappa * K_x / K_y
    trail = pneumatic_trail(c, at, alpha, kappa_as_alpha)
    residual = residual_moment(c, at, lateral, alpha, kappa_as_alpha)

    # MF 6.1 puts the moment of the camber's side force in the residual moment.
    upright = Conditions(at.fz, 0.0, at.dpi, at.mu_x, at.mu_y, at.shifts)
    trailing = lateral_curve(c, upright) if c.is_6_1 else lateral
    trailing_force = weight * pure_force(trailing, alpha)
    offset = c.SSZ1 + c.SSZ2 * fy / moment_load(c)
    offset = offset + (c.SSZ3 + c.SSZ4 * load_change(c, at.fz)) * at.gamma
    return -trail * trailing_force + residual + c.UNLOADED_RADIUS * offset * c.LS * fx


@equation
def moment_load(c: Any) -> float:
    """The nominal load in the equations of Mz. In MF 5.2, LFZO does not scale it."""
    return c.FNOMIN * c.LFZO if c.is_6_1 else c.FNOMIN


@equation
def equivalent_angle(alpha: Values, kappa_as_alpha: Values) -> Values:
    """The magnitude of the equivalent slip angle under combined slip."""
    tangent = sin(alpha) / cos(alpha)
    return atan(sqrt(tangent * tangent + kappa_as_alpha * kappa_as_alpha))


@equation
def pneumatic_trail(c: Any, at: Conditions, alpha: Values, kappa_as_alpha: Values) -> Values:
    """How far behind the wheel's centre the side force acts, in m (4.E34 to 4.E44, 4.E73)."""
    dfz, gamma = load_change(c, at.fz), at.gamma * c.LGAZ
    shifted = alpha + c.QHZ1 + c.QHZ2 * dfz + (c.QHZ3 + c.QHZ4 * dfz) * gamma
    B = (c.QBZ1 + c.QBZ2 * dfz + c.QBZ3 * dfz**2) * (1 + c.QBZ4 * gamma + c.QBZ5 * abs(gamma))
    B = B * c.LKY / (c.LMUY * at.mu_y)
    D = at.fz / moment_load(c) * c.UNLOADED_RADIUS * (c.QDZ1 + c.QDZ2 * dfz)
    D = D * (1 - c.PPZ1 * at.dpi) * (1 + c.QDZ3 * gamma + c.QDZ4 * gamma**2) * c.LTR
    lean = (c.QEZ4 + c.QEZ5 * gamma) * 2 / math.pi * atan(B * c.QCZ1 * shifted)
    E = minimum((c.QEZ1 + c.QEZ2 * dfz + c.QEZ3 * dfz**2) * (1 + lean), 1.0)
    equivalent = equivalent_angle(shifted, kappa_as_alpha)
    return D * cos(shape_angle(B * equivalent, c.QCZ1, E)) * cos(alpha)


@equation
def residual_moment(
    c: Any, at: Conditions, lateral: Curve, alpha: Values, kappa_as_alpha: Values
) -> Values:
    """The aligning moment that remains where Fy is zero, in N·m (4.E36 to 4.E47, 4.E75)."""
    dfz, gamma, grip = load_change(c, at.fz), at.gamma * c.LGAZ, c.LMUY * at.mu_y
    shifted = alpha + lateral.slip_shift + lateral.force_shift / (lateral.B * lateral.C * lateral.D)
    B = c.QBZ9 * c.LKY / grip + c.QBZ10 * lateral.B * lateral.C
    per_camber = (c.QDZ8 + c.QDZ9 * dfz) * (1 + c.PPZ2 * at.dpi)
    per_camber = per_camber + (c.QDZ10 + c.QDZ11 * dfz) * abs(gamma)
    D = (c.QDZ6 + c.QDZ7 * dfz) * c.LRES + per_camber * gamma * c.LKZC
    D = D * at.fz * c.UNLOADED_RADIUS * grip
    return D * cos_atan(B * equivalent_angle(shifted, kappa_as_alpha)) * cos(alpha)
