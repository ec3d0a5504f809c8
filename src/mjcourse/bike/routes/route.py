"""Define a route, and lay a smooth line with a plan of speed along it."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from mjcourse.bike.params import Bike
from mjcourse.errors import InputError
from mjcourse.validation.arguments import real, real_array

SPACING_M = 0.25
MAX_LENGTH_M = 300_000.0
X, Y, HEIGHT, HEADING, CURVATURE, SPEED = range(6)
"""The rows of a line, which has a column every SPACING_M. Curvature is positive to the right."""
LEAD_IN = 20
"""The columns of straight line before the first point, and after the last."""

_CORNER_CUT_M, _CORNER_RADIUS_M, _SHARP_HALF_TURN = 0.15, 4.5, math.radians(55)
_SMOOTHING_M = 0.5
_SLOWEST_BEND_MPS = 1.0
LEAN_MARGIN = 0.8  # Of the bike's lean limit.
STEEPEST = 0.5


@dataclass(frozen=True)
class TrackSmoothing:
    """What `load_route` found in a GPS track, and took out of it."""

    sideways_noise_m: float
    height_noise_m: float
    """Both are standard deviations. They are 0 where no noise could be told from the road."""
    shortest_hill_m: float
    """A shorter hill, from foot to foot, is smoothed away unless it stands far above the noise."""
    outliers: int
    """How many positions and heights were dropped."""


@dataclass(frozen=True, eq=False, repr=False)
class Route:
    """A line to ride, from its first point towards its second. A closed one is a lap.

    The rider rounds the corners, and slows where a bend would need more than `most_lean_deg`.
    """

    points_m: Any
    """Rows of (x, y), with y to the left of x; or of (x, y, height)."""
    speed_mps: Any = 5.0
    """What the rider wants: one number, or one from each point on. 0 is a stop for good."""
    most_lean_deg: float = 30.0
    braking_mps2: float = 2.0
    """The deceleration that the rider plans with."""
    smoothing: TrackSmoothing | None = None
    """`load_route` sets this for a file of latitudes and longitudes."""

    def __post_init__(self) -> None:
        points, speeds = (
            real_array(self.points_m, "points_m"),
            real_array(self.speed_mps, "speed_mps"),
        )
        if points.ndim != 2 or points.shape[1] not in (2, 3) or len(points) < 2:
            raise InputError(
                f"points_m has the shape {points.shape}. It must be at least two rows of (x, y),"
                " or of (x, y, height)."
            )
        if speeds.shape not in ((), (len(points),)):
            raise InputError(f"speed_mps must be one number, or {len(points)}: one for each point.")
        real(speeds.min(), "speed_mps", at_least=0)
        real(speeds.max(), "speed_mps", at_most=30)
        real(self.most_lean_deg, "most_lean_deg", at_least=1, at_most=60)
        real(self.braking_mps2, "braking_mps2", above=0, at_most=15)
        for name, array in (("points_m", points.copy()), ("speed_mps", speeds.copy())):
            array.flags.writeable = False
            vars(self)[name] = array if array.ndim else float(array)
        if not 1 <= self.length_m <= MAX_LENGTH_M:
            raise InputError(
                f"The route's length is {self.length_m:.3g} m, and must be from 1 m to 300 km. Its"
                " points are in metres. For latitudes and longitudes, use load_route."
            )
        rises, runs = (
            np.diff(self._knots()[:, 2]),
            np.hypot(*np.diff(self._knots()[:, :2], axis=0).T),
        )
        if (steep := np.abs(rises) > STEEPEST * runs).any():
            raise InputError(
                f"{runs[: np.argmax(steep)].sum():.0f} m along, the route is steeper than"
                f" {STEEPEST:.0%}. Correct its heights there, or their unit; or leave them out"
                " (level=True, or --flat)."
            )

    def __repr__(self) -> str:
        return f"<Route: {len(self.points_m)} points, {self.length_m:.0f} m>"

    @property
    def length_m(self) -> float:
        """From point to point, on the map."""
        return float(np.hypot(*np.diff(self.points_m[:, :2], axis=0).T).sum())

    @property
    def is_lap(self) -> bool:
        """Whether it ends where it began."""
        return (
            len(self.points_m) > 3 and math.dist(self.points_m[0, :2], self.points_m[-1, :2]) < 0.01
        )

    def sharp_turn_near(self, point_m: np.ndarray) -> float | None:
        """How far along the route is the nearest corner of over 100°, if its arc may pass here."""
        points = self._knots()[:, :2]
        sides = _direction(np.diff(points, axis=0))
        is_sharp = (sides[:-1] * sides[1:]).sum(axis=1) < math.cos(math.radians(100))
        apart = np.where(is_sharp, np.hypot(*(points[1:-1] - point_m).T), math.inf)
        if apart.min(initial=math.inf) > 2 * _CORNER_RADIUS_M:
            return None
        return float(_distances(points)[np.argmin(apart) + 1])

    def _knots(self) -> np.ndarray:
        """Rows of x, y, height and speed, without repeated points."""
        knots = np.zeros((len(self.points_m), 4))
        knots[:, : self.points_m.shape[1]], knots[:, 3] = self.points_m, self.speed_mps
        return knots[np.append(np.hypot(*np.diff(knots[:, :2], axis=0).T) > 1e-6, True)]

    def line(self, bike: Bike, reach_m: float | None = None) -> np.ndarray:
        """The line as far as `reach_m`, lap after lap. By default, once along the route."""
        knots = self._knots()
        if reach_m and self.is_lap:
            knots = np.vstack([knots[:1], *[knots[1:]] * (math.ceil(reach_m / self.length_m) + 1)])
            knots[:: len(self._knots()) - 1, 3] = self._knots()[0, 3]
        along = _distances(knots[:, :2])
        kept = np.searchsorted(along, 2 * (reach_m or math.inf)) + 2
        knots, along = knots[:kept], along[:kept]
        rounded, origins = _rounded(knots[:, :2], along)

        path = _distances(rounded)
        stations = SPACING_M * np.arange(-LEAD_IN, math.ceil(path[-1] / SPACING_M) + LEAD_IN + 1)
        ends = [
            rounded[n] + 10 * _direction(rounded[n] - rounded[m]) for n, m in ((0, 1), (-1, -2))
        ]
        extended, at = np.vstack([ends[0], rounded, ends[1]]), np.r_[-10, path, path[-1] + 10]
        x, y = (np.interp(stations, at, one) for one in extended.T)
        heading = np.unwrap(np.arctan2(np.gradient(y), np.gradient(x)))
        curvature = -np.gradient(_smoothed(heading), SPACING_M)

        original = np.interp(stations, path, origins)
        wanted = knots[np.searchsorted(along, original + 1e-6, side="right") - 1, 3]
        lean = math.radians(min(self.most_lean_deg, LEAN_MARGIN * bike.lean_limit_deg))
        # Near full lock, too little steering is left to catch a lean, so the rider walks.
        lock = math.tan(math.radians(bike.steer_limit_deg)) * math.cos(bike.rake) / bike.wheelbase_m
        spare = np.clip(1.6 - 2 * np.abs(curvature) / lock, 0, 1)
        sideways = spare * bike.gravity_mps2 * math.tan(lean)
        squares = np.maximum(sideways / (np.abs(curvature) + 1e-9), _SLOWEST_BEND_MPS**2)
        # Each station's limit also holds further back, by the distance that braking takes.
        braking = 2 * self.braking_mps2 * stations
        squares = (
            np.minimum.accumulate((np.minimum(squares, wanted**2) + braking)[::-1])[::-1] - braking
        )
        heights = np.interp(original, along, knots[:, 2])
        return np.array([x, y, heights, heading, curvature, np.sqrt(np.maximum(squares, 0))])


def line_length_m(line: np.ndarray) -> float:
    return SPACING_M * (line.shape[1] - 2 * LEAD_IN - 1)


def _distances(points: np.ndarray) -> np.ndarray:
    return np.concatenate([[0], np.cumsum(np.hypot(*np.diff(points, axis=0).T))])


def _direction(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def _rounded(points: np.ndarray, along: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The polyline with an arc in each corner, and each new point's distance along the old one.

    An arc cuts little off its corner, unless it would be too tight to ride; and it never takes
    more than half of a side. So the points of a curve give that curve back.
    """
    sides = _direction(np.diff(points, axis=0))
    is_corner = np.concatenate([[True], np.hypot(*np.diff(sides, axis=0).T) > 1e-9, [True]])
    points, along = points[is_corner], along[is_corner]
    sides, lengths = _direction(np.diff(points, axis=0)), np.diff(along)
    half_turn = np.arcsin(np.minimum(np.hypot(*np.diff(sides, axis=0).T) / 2, 1 - 1e-9))
    tangent = np.maximum(
        _CORNER_CUT_M / np.tan(half_turn / 2 + 1e-12),
        _CORNER_RADIUS_M * np.tan(np.minimum(half_turn, _SHARP_HALF_TURN)),
    )
    tangent = np.minimum(tangent, np.minimum(lengths[:-1], lengths[1:]) / 2)

    # A rational quadratic Bézier curve with the weight cos(half the turn) is a circle's arc.
    counts = np.ceil(4 * tangent / SPACING_M).astype(int)
    corner = np.repeat(np.arange(len(counts)), counts)
    t = (np.arange(counts.sum()) - (np.cumsum(counts) - counts)[corner] + 0.5) / counts[corner]
    total = (1 - t) ** 2 + 2 * t * (1 - t) * np.cos(half_turn[corner]) + t**2
    back, on = (tangent[corner] * share**2 / total for share in (1 - t, t))
    arcs = points[corner + 1] - back[:, None] * sides[corner] + on[:, None] * sides[corner + 1]
    origins = np.concatenate([[0], along[corner + 1] + on - back, along[-1:]])
    return np.vstack([points[0], arcs, points[-1]]), origins


def _smoothed(values: np.ndarray) -> np.ndarray:
    reach = round(4 * _SMOOTHING_M / SPACING_M)
    weights = np.exp(-((SPACING_M * np.arange(-reach, reach + 1) / _SMOOTHING_M) ** 2) / 2)
    return np.convolve(np.pad(values, reach, "edge"), weights / weights.sum(), "valid")
