"""Look up the road's profile and the swingarm's table inside a kernel."""

import math
from typing import Any

import numpy as np

from mjcourse.bike.suspension import LEVER, STROKE, TRAVEL
from mjcourse.compiled import equation


@equation
def interval_index(table: np.ndarray, x: float) -> int:
    """The index of the interval that contains x, by bisection of the table's first row."""
    low, high = 0, table.shape[1] - 1
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if table[0, middle] <= x else (low, middle)
    return low


@equation
def interpolated(table: np.ndarray, row: int, x: float) -> tuple[float, float]:
    """A row's value and its slope, where the table's first row is x."""
    n = interval_index(table, x)
    slope = (table[row, n + 1] - table[row, n]) / (table[0, n + 1] - table[0, n])
    return table[row, n] + slope * (x - table[0, n]), slope


@equation
def road_under(
    profile: np.ndarray, radius: float, x: float, z: float
) -> tuple[float, float, float, float]:
    """The road's direction, its friction and its distance, at its point nearest to an axle."""
    first = interval_index(profile, x - radius)
    found = 1.0, 0.0, profile[2, 0], math.inf
    for n in range(first, profile.shape[1] - 1):
        if profile[0, n] > x + radius:
            break
        run, rise = profile[0, n + 1] - profile[0, n], profile[1, n + 1] - profile[1, n]
        ahead, up = x - profile[0, n], z - profile[1, n]
        share = min(max((ahead * run + up * rise) / (run**2 + rise**2), 0.0), 1.0)
        ahead, up = ahead - share * run, up - share * rise
        gap = math.sqrt(ahead**2 + up**2)
        if 0 < gap < found[3]:
            found = up / gap, -ahead / gap, profile[2, n], gap
    return found


@equation
def shock(c: Any, table: np.ndarray, angle: float) -> tuple[float, float, float, float]:
    """The spring's torque on the swingarm, the damping at its hinge, the energy and the travel."""
    stroke, lever = interpolated(table, STROKE, angle)[0], interpolated(table, LEVER, angle)[0]
    force, travel = c.shock_n_per_m * stroke, interpolated(table, TRAVEL, angle)[0]
    return -force * lever, c.shock_n_s_per_m * lever**2, force * stroke / 2, travel
