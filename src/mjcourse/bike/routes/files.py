"""Read a route from a GPX file, or from a table of positions or of heights along a road."""

import math
import os
import re
import warnings
from pathlib import Path
from xml.etree import ElementTree

import numpy as np

from mjcourse.bike.routes.route import Route, TrackSmoothing
from mjcourse.bike.routes.track_heights import dropouts, without_noise
from mjcourse.bike.routes.track_line import sideways_noise_m, straightened, strays
from mjcourse.constants import KMH_PER_MPS
from mjcourse.errors import InputError, UnusedKeysWarning, blamed_on
from mjcourse.io.numbers import parse_number, require_one_decimal_mark
from mjcourse.io.tables import Sheet, read_sheet
from mjcourse.io.text import read_source
from mjcourse.validation.arguments import real_array

_EQUATOR_M, _ECCENTRICITY_SQUARED = 6_378_137.0, 6.69437999014e-3  # WGS 84.
_SPACING_M, _LONGEST_GAP_M = 5.0, 200.0
_WINDOWS_M = (12, 12, 80)  # The least smoothing, for x, y and the height.
_WAVES_PER_WINDOW = 3.1  # `_averaged` halves a wave of this many widths.
FASTEST_PACE_KMH = 60.0

_NAMES = {
    "x": "x|east|easting",
    "y": "y|north|northing",
    "lat": "lat|latitude",
    "lon": "lon|long|lng|longitude",
    "distance": "distance|dist",
    "height": "z|height|ele|elev|elevation|alt|altitude",
}
_METRES = {"m": 1.0, "metres": 1.0, "meters": 1.0, "km": 1e3, "ft": 0.3048, "feet": 0.3048}
_METRES |= {"mi": 1609.344, "miles": 1609.344}
_DEGREES = {"deg": 1.0, "degrees": 1.0, "°": 1.0}
_LIMITS = {"lat": 90.0, "lon": 360.0}


def load_route(
    path: str | os.PathLike[str], speed_mps: float = 5.0, *, level: bool = False
) -> Route:
    """A .gpx file; or a table of x and y, of latitude and longitude, or of distance and height.

    `level` ignores the heights. Otherwise the file must have them.

    Noise would add bends and climbs. So in a track of latitudes and longitudes, it is measured from
    the track itself, and removed:

    - Gaps between the track's parts are left out.
    - Outliers are dropped: up to 10 points in a row that jump away and back, in position or
      height, and a run of heights of 0 between two jumps.
    - The line turns only where the track leaves it by twice the sideways noise. This also removes
      stops. Every line is then smoothed over about 12 m.
    - A Wiener filter is fitted to the heights' spectrum. All heights are then averaged over 80 m,
      which halves a hill 250 m long.

    A track is refused if its height jumps and does not return. It is also refused if noise in waves
    as long as hills is over 4 m or, on a short and level track, over about 1 m for each km. Any
    error in the heights of its ends counts as a grade, so a noisy track must be 1 km long or
    `level`. Export a refused track with a map's heights, or pass `level`.

    A drift in height looks like hills of the same size. With 3 m of drift, hills of 10 m lose about
    a quarter of their climb, and a single hill of 30 m gains about a third. A drift counts wholly
    as hills if it is slower than about 250 m, or if the track shows no sideways noise. That happens
    when the receiver has smoothed it, or its points are over 25 m apart.
    """
    fastest = float(real_array(speed_mps, "speed_mps").max(initial=0))
    if fastest > FASTEST_PACE_KMH / KMH_PER_MPS:
        raise InputError(
            f"speed_mps is {fastest:g}, which is {KMH_PER_MPS * fastest:.0f} km/h, too fast"
            f" for a whole route. For {fastest:g} km/h, pass {fastest:g} / 3.6."
        )
    path = Path(path).expanduser()
    is_gpx = path.suffix.lower() in (".gpx", ".xml")
    columns = _gpx_columns(path) if is_gpx else _table_columns(read_sheet(path, numeric=True))
    with blamed_on(path):
        if not level and np.isfinite(columns.get("height", math.nan)).mean() < 0.5:
            raise InputError(
                "most of its points have no height, and hills decide the range. Export it with"
                " elevations, or pass level=True (--flat) to ride it as level ground."
            )
        if "lat" in columns:
            points, smoothing = _from_track(columns, level)
            return Route(points, speed_mps, smoothing=smoothing)
        along = columns["x" if "x" in columns else "distance"]
        heights = 0 * along if level else columns["height"]
        return Route(np.column_stack([along, columns.get("y", 0 * along), heights]), speed_mps)


def _gpx_columns(path: Path) -> dict[str, np.ndarray]:
    """The track's points or, if there are none, the planned route's."""
    try:
        root = ElementTree.fromstring(read_source(path).strip())
    except ElementTree.ParseError as error:
        raise InputError(f"{path} is not valid GPX ({error}). Was it cut short?") from None
    tracks, routes = root.findall(".//{*}trkpt/.."), root.findall(".//{*}rtept/..")
    if tracks and routes:
        message = f"{path} has a track and a planned route. Only the track is used."
        warnings.warn(message, UnusedKeysWarning, stacklevel=3)
    rows: list[list[float]] = []
    for segment, parent in enumerate(tracks or routes):
        for point in parent.findall("{*}trkpt" if tracks else "{*}rtept"):
            texts = {name: point.get(name, "") for name in ("lat", "lon")}
            texts["height"] = (point.findtext("{*}ele") or "").strip()
            place = f"{path}: point {len(rows) + 1}"
            rows.append([*(_number(text, name, place) for name, text in texts.items()), segment])
    if len(rows) < 2:
        raise InputError(f"{path} has no track or route of two points. Export it as a GPX track.")
    return dict(zip(("lat", "lon", "height", "segment"), np.transpose(rows), strict=True))


def _number(text: str, name: str, place: str, may_lack_height: bool = True) -> float:
    if name == "height" and not text and may_lack_height:
        return math.nan
    value, limit = parse_number(text.strip()), _LIMITS.get(name, 1e8)
    if value is None or not abs(value) <= limit:
        raise InputError(
            f"{place}: {name} is {text[:40]!r}. It must be a plain number within ±{limit:g},"
            " with no unit, and no thousands separator."
        )
    return value


def _table_columns(sheet: Sheet) -> dict[str, np.ndarray]:
    found = {name: one for name in _NAMES if (one := _heading(sheet, name))}
    kinds = [("lat", "lon"), ("x", "y"), ("distance", "height")]
    kind = next((pair for pair in kinds if set(pair) <= found.keys()), None)
    if kind is None or len(sheet.rows) < 2:
        raise InputError(
            f"{sheet.name} needs at least two rows, under the headings x_m, y_m and z_m; or lat,"
            " lon and elevation_m; or distance_km and elevation_m. Its headings are:"
            f" {', '.join(sheet.headings)[:200]}."
        )
    used = {name: found[name] for name in (*kind, "height") if name in found}
    sheet.report_titles()
    sheet.report_unused_columns([heading for heading, _ in used.values()])
    cells = ((line, row[heading]) for line, row in sheet.rows for heading, _ in used.values())
    require_one_decimal_mark(sheet.name, cells)
    columns = {
        name: scale
        * np.array(
            [
                _number(row[heading], name, f"{sheet.name}:{line}", "lat" in kind)
                for line, row in sheet.rows
            ]
        )
        for name, (heading, scale) in used.items()
    }
    if "distance" in kind and (back := np.diff(columns["distance"]) < 0).any():
        line = sheet.rows[np.argmax(back) + 1][0]
        raise InputError(
            f"{sheet.name}:{line}: the distance falls. Give it from the route's start."
        )
    return columns


def _heading(sheet: Sheet, name: str) -> tuple[str, float] | None:
    """The column of this quantity, and the size of its unit. A bare x, y or height is in metres."""
    pattern = re.compile(rf"(?:{_NAMES[name]})(?:[\s_/(\[]+(.*?)[\s)\]]*)?", re.IGNORECASE)
    matches = [match for heading in sheet.headings if (match := pattern.fullmatch(heading.strip()))]
    units, place = _DEGREES if name in _LIMITS else _METRES, f"{sheet.name}:{sheet.heading_line}"
    known = [match for match in matches if (match[1] or "").lower() in (*units, "")]
    if len(known) > 1:
        raise InputError(
            f"{place}: both {known[0][0]} and {known[1][0]} give the {name}. Keep one."
        )
    if not known and not matches:
        return None
    if not known or (name == "distance" and not known[0][1]):
        if name == "distance" and any(_heading(sheet, other) for other in ("lat", "x")):
            return None
        raise InputError(
            f"{place}: the unit of {matches[0][0]} is not clear. Head it as"
            f" {name}_{next(iter(units))}, with one of these units: {', '.join(units)}."
        )
    heading = next(one for one in sheet.headings if one.strip() == known[0][0])
    return heading, units.get((known[0][1] or "").lower(), 1.0)


def _from_track(columns: dict[str, np.ndarray], level: bool) -> tuple[np.ndarray, TrackSmoothing]:
    """Metres east and north of the first point. A GPS's jitter would add bends and hills."""
    lat, lon = np.radians(columns["lat"]), np.radians(columns["lon"] - columns["lon"][0])
    radius = _EQUATOR_M / np.sqrt(1 - _ECCENTRICITY_SQUARED * np.sin(lat) ** 2)
    outward, polar = radius * np.cos(lat), radius * (1 - _ECCENTRICITY_SQUARED) * np.sin(lat)
    north = polar * math.cos(lat[0]) - outward * np.cos(lon) * math.sin(lat[0])
    points = np.column_stack([outward * np.sin(lon), north - north[0]])
    heights = columns.get("height", np.full(len(lat), math.nan))
    known = np.flatnonzero(np.isfinite(heights))
    heights = 0 * lat if level else np.interp(np.arange(len(lat)), known, heights[known])
    points = _without_gaps(np.column_stack([points, heights]), columns.get("segment", 0 * lat))

    is_stray = strays(points[:, :2])
    points, numbers = points[~is_stray], np.flatnonzero(~is_stray) + 1
    if sideways_m := sideways_noise_m(points[:, :2]):
        points[:, :2] = straightened(points[:, :2], sideways_m)
    along = _along_m(points[:, :2])
    # Heights that were filled in would hide the noise of the others.
    measured = np.flatnonzero(np.isin(numbers - 1, known) | level)
    is_out = dropouts(along[measured], points[measured, 2], numbers[measured])
    measured = measured[~is_out]
    # A receiver whose height drifts also strays sideways, which a planned route does not.
    heights, noise_m, shortest_m = without_noise(
        along[measured], points[measured, 2], sideways_m > 0
    )
    points[:, 2] = np.interp(along, along[measured], heights)

    metres = np.linspace(0, along[-1], math.ceil(along[-1]) + 1)
    pairs = zip(points.T, _WINDOWS_M, strict=True)
    smooth = np.transpose([_averaged(np.interp(metres, along, one), width) for one, width in pairs])
    shortest_m = max(shortest_m, _WAVES_PER_WINDOW * _WINDOWS_M[2])
    smoothing = TrackSmoothing(
        sideways_m, noise_m, float(shortest_m), int(is_stray.sum() + is_out.sum())
    )
    return np.vstack([smooth[: -1 : round(_SPACING_M)], smooth[-1]]), smoothing


def _along_m(points: np.ndarray) -> np.ndarray:
    """Each point's distance from the start, measured in strides that jitter cannot lengthen."""
    kept, listed = [0], points.tolist()
    for index, point in enumerate(listed):
        if math.dist(point, listed[kept[-1]]) >= _SPACING_M:
            kept.append(index)
    kept[max(len(kept) - 1, 1) :] = [len(listed) - 1]
    Route(points[kept])  # Refuse one that is too long, before resampling.
    along, path = (
        np.append(0, np.cumsum(np.hypot(*np.diff(one, axis=0).T))) for one in (points[kept], points)
    )
    return np.interp(path, path[kept], along)


def _without_gaps(points: np.ndarray, segments: np.ndarray) -> np.ndarray:
    """Where a recording stopped, and went on elsewhere, the way between was not ridden."""
    moves = np.diff(points, axis=0)
    lengths = np.hypot(*moves[:, :2].T)
    if (is_gap := (np.diff(segments) != 0) & (lengths > _LONGEST_GAP_M)).any():
        message = (
            f"{lengths[is_gap].sum() / 1e3:.2f} km of gaps between the track's parts are left out."
        )
        warnings.warn(message, UnusedKeysWarning, stacklevel=4)
        moves[is_gap] = 0
    return np.cumsum(np.vstack([points[0], moves]), axis=0)


def _averaged(values: np.ndarray, width: int) -> np.ndarray:
    """A moving average, taken twice so that the slope is smooth too. The ends stay as they are."""
    reach = min(width // 2, len(values) - 1)
    for _ in range(2):
        padded = np.pad(values, reach, "reflect", reflect_type="odd")
        values = np.convolve(padded, np.full(2 * reach + 1, 1 / (2 * reach + 1)), "valid")
    return values
