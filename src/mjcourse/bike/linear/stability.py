"""Find the speeds at which a bicycle's motion changes its kind."""

import math
from collections.abc import Callable

import numpy as np

FASTEST_MPS = 30.0
_SPEEDS = np.concatenate([[1e-3], np.linspace(0, FASTEST_MPS, 1201)[1:]])


def speed_ranges(holds: Callable[[float], bool]) -> list[tuple[float, float]]:
    """Each range of speed in which the condition holds. It ends at inf if it holds at 30 m/s."""
    states = np.array([holds(speed) for speed in _SPEEDS.tolist()])
    ends = [0.0] if states[0] else []
    for index in np.flatnonzero(np.diff(states)):
        low, high = _SPEEDS[index : index + 2].tolist()
        for _ in range(45):
            middle = (low + high) / 2
            low, high = (middle, high) if holds(middle) == states[index] else (low, middle)
        ends.append(high)
    return list(zip(ends[::2], [*ends[1::2], math.inf], strict=False))
