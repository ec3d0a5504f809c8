"""Find the line that was ridden in a GPS track, whose noise would add bends and length."""

import math
from itertools import pairwise

import numpy as np
from scipy.ndimage import gaussian_filter1d, median_filter

SIGMAS_PER_MEDIAN = 1.4826  # Of a normal distribution's magnitudes.
DENSE_M = 25.0
"""With points further apart than this, noise cannot be told from the road's own shape."""

_FEWEST_POINTS, _PACE_LAG = 50, 8
_LEAST_NOISE_M, _MOST_NOISE_M = 0.2, 15.0
_LAGS = (1, 2, 4, 8, 16, 32)
_BEND_POINTS, _ZIGZAG_CORRELATION = 15, -0.3  # Noise has −0.5 or less, and a road 0 or more.
_LEAST_JUMP_M, _JUMP_STEPS, _LONGEST_STRAY = 30.0, 5.0, 10
_AVERAGED_POINTS, _TOLERANCE_SIGMAS = 1.5, 2.0


def is_dense(points: np.ndarray) -> bool:
    if len(points) < _FEWEST_POINTS:
        return False
    # Over several points, noise adds little to the distance.
    strides = np.hypot(*(points[_PACE_LAG:] - points[:-_PACE_LAG]).T)
    return bool(np.median(strides) <= _PACE_LAG * DENSE_M)


def strays(points: np.ndarray) -> np.ndarray:
    """Which points leap far from a dense track, which then goes on from where it was."""
    is_stray, steps = np.zeros(len(points), bool), np.hypot(*np.diff(points, axis=0).T)
    if not is_dense(points):
        return is_stray
    jumps = np.flatnonzero(steps > max(_LEAST_JUMP_M, _JUMP_STEPS * float(np.median(steps))))
    for out, back in pairwise(jumps):
        gap_m = math.dist(points[out], points[back + 1])
        is_brief = back - out <= _LONGEST_STRAY and not is_stray[out]
        if is_brief and gap_m < min(steps[out], steps[back]) / 2:
            is_stray[out + 1 : back + 1] = True
    return is_stray


def sideways_noise_m(points: np.ndarray) -> float:
    """Its standard deviation, from how far points lie off the chord between their neighbours.

    On a chord twice as long, a bend lies 4 times as far off, a corner 2, drifting noise at most
    √2, and white noise 1. So the chord is doubled for as long as the offset grows like noise.
    """
    points = points[np.append(True, np.diff(points, axis=0).any(axis=1))]
    if not is_dense(points):
        return 0.0
    offsets = [np.median(np.abs(_offsets(points, lag))) for lag in _LAGS if 8 * lag < len(points)]
    typical_m = _zigzag_m(_offsets(points, 1))
    for short, long in pairwise(offsets):
        if long >= (2 + math.sqrt(2)) / 2 * short:
            break
        typical_m = float(short)
    # An offset holds the point's noise, and half that of each end of the chord.
    noise_m = SIGMAS_PER_MEDIAN * typical_m / math.sqrt(1.5)
    return noise_m if _LEAST_NOISE_M < noise_m < _MOST_NOISE_M else 0.0


def _offsets(points: np.ndarray, lag: int) -> np.ndarray:
    chord, middle = points[2 * lag :] - points[: -2 * lag], points[lag:-lag] - points[: -2 * lag]
    area = chord[:, 0] * middle[:, 1] - chord[:, 1] * middle[:, 0]
    return area / np.maximum(np.hypot(*chord.T), 1e-9)


def _zigzag_m(offsets: np.ndarray) -> float:
    """On a road that is all bends, noise still shows as offsets that change side at each point."""
    offsets = offsets - median_filter(offsets, _BEND_POINTS)
    typical_m = float(np.median(np.abs(offsets)))
    offsets = np.clip(offsets, -3 * typical_m, 3 * typical_m)
    is_noise = offsets[1:] @ offsets[:-1] < _ZIGZAG_CORRELATION * (offsets @ offsets)
    return typical_m if is_noise else 0.0


def straightened(points: np.ndarray, noise_m: float) -> np.ndarray:
    """Each point, moved onto a line that turns only where the track leaves it by more than noise.

    This is Douglas and Peucker's splitting. Unlike a wide average, it keeps corners and hairpins,
    and it puts all the points of a stop in one place.
    """
    points = gaussian_filter1d(points, _AVERAGED_POINTS, axis=0, mode="nearest")
    result, spans = points.copy(), [(0, len(points) - 1)]
    while spans:
        first, last = spans.pop()
        part, chord = points[first : last + 1] - points[first], points[last] - points[first]
        share = np.clip(part @ chord / max(chord @ chord, 1e-12), 0, 1)
        # The share may only grow, so that a real turn back counts as leaving the line.
        share = (np.maximum.accumulate(share) + np.minimum.accumulate(share[::-1])[::-1]) / 2
        misses = np.hypot(*(part - np.outer(share, chord)).T)[1:-1]
        if misses.max(initial=0) > _TOLERANCE_SIGMAS * noise_m:
            corner = first + 1 + int(np.argmax(misses))
            spans += [(first, corner), (corner, last)]
        else:
            result[first + 1 : last] = points[first] + np.outer(share[1:-1], chord)
    return result
