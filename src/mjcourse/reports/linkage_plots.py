"""Plot a sweep's curves, and animate the corner in three dimensions."""

from itertools import cycle

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from mjcourse.display import BLUE, GREEN, GREY, INK, ORANGE, PALE, PURPLE, RED, Animation
from mjcourse.linkage.alignment import OUTBOARD, unit
from mjcourse.linkage.sweep import Sweep

LABELS = {
    "toe_deg": ("toe-in (°)", 1.0),
    "camber_deg": ("camber (°)", 1.0),
    "caster_deg": ("caster (°)", 1.0),
    "kpi_deg": ("kingpin inclination (°)", 1.0),
    "scrub_m": ("scrub (mm)", 1e3),
    "trail_m": ("trail (mm)", 1e3),
    "roll_centre_height_m": ("roll centre height (mm)", 1e3),
    "motion_ratio": ("motion ratio", 1.0),
}
"""Each curve's name on a page, and the factor to its unit there."""
_TYRE_WIDTH = 0.5  # Of its radius.
_RIM_POINTS = 37


def project(points_m: ArrayLike, azimuth_deg: ArrayLike, elevation_deg: float) -> np.ndarray:
    """Orthographic projection to (across, up). Azimuth 0 shows the car's front, and 90 its left."""
    x, y, z = np.moveaxis(np.asarray(points_m, float), -1, 0)
    azimuth, elevation = np.radians(azimuth_deg), np.radians(elevation_deg)
    nearness = x * np.cos(azimuth) + y * np.sin(azimuth)
    across = y * np.cos(azimuth) - x * np.sin(azimuth)
    return np.stack([across, z * np.cos(elevation) - nearness * np.sin(elevation)], axis=-1)


def draw_curves(sweep: Sweep, along: str = "travel") -> Figure:
    """A panel for each curve that the linkage has, against the travel or the rack."""
    columns = sweep.columns()
    names = [name for name in LABELS if name in columns]
    figure = Figure(figsize=(11, 0.4 + 2.4 * -(-len(names) // 4)))
    for index, name in enumerate(names, 1):
        axes = figure.add_subplot(-(-len(names) // 4), 4, index)
        label, factor = LABELS[name]
        values = factor * columns[name]
        axes.plot(1e3 * columns[f"{along}_m"], values)
        axes.set_title(label)
        if np.ptp(values) < 0.02:  # Otherwise rounding noise would fill the axes.
            axes.set_ylim(values.mean() - 0.02, values.mean() + 0.02)
        axes.ticklabel_format(useOffset=False)
    figure.supxlabel(
        "travel (mm), bump positive" if along == "travel" else "rack (mm), to the left",
        fontsize=10.5,
    )
    return figure


def animate(sweep: Sweep, duration_s: float = 6.0) -> Animation:
    """Animate the sweep's rows, while the camera swings a little to show depth."""
    linkage = sweep.linkage
    swing_deg = 12 * np.sin(np.linspace(0, 2 * np.pi, len(sweep)))[:, None]

    def seen(points_m: np.ndarray) -> np.ndarray:
        centred = points_m - linkage.constraints.origin_m
        return project(centred, -OUTBOARD[linkage.side] * (24 + swing_deg), 16)

    paths = {name: seen(sweep.position_m(name)[:, None]) for name in linkage.hardpoints_m}
    rims = [seen(_rim(sweep, side)) for side in (-1, 1) if linkage.has_tyre]
    everything = np.concatenate([*paths.values(), *rims], axis=1).reshape(-1, 2)
    low, high = everything.min(axis=0), everything.max(axis=0)
    height = 1.1 * (high[1] - low[1])
    width = max(1.5 * (high[0] - low[0]), 1.5 * height)
    left, bottom = high[0] + 0.05 * width - width, low[1] - 0.045 * height
    scene = Animation(
        (left, left + width),
        (bottom, bottom + height),
        duration_s,
        f"A {linkage.side} suspension corner in motion",
    )

    for rim in rims:
        scene.line(rim, GREY, 1.5)
    for spoke in range(0, _RIM_POINTS if rims else 0, 2):
        scene.line(np.stack([rim[:, spoke] for rim in rims], axis=1), PALE, 1.5)
    colours = cycle([BLUE, GREEN, PURPLE, ORANGE, RED])
    for row, (part, lines) in enumerate(linkage.members().items()):
        colour = {linkage.carrier: INK, "shock": GREY}.get(part) or next(colours)
        for line in lines:
            scene.line(
                np.concatenate([paths[end] for end in line], axis=1),
                colour,
                4,
                dashed=part == "shock",
            )
        scene.text((left + 0.1 * width, bottom + height * (0.93 - 0.06 * row)), part, colour)
    for name, path in paths.items():
        is_fixed = linkage.mechanism.owner[name] not in linkage.mechanism.bodies
        scene.disc(path[:, 0], 0.007 * width, INK, fill=INK if is_fixed else "white")
    return scene


def _rim(sweep: Sweep, side: int) -> np.ndarray:
    """One edge of the tread: (rows, points, 3)."""
    down = sweep.contact_m - sweep.wheel_centre_m
    radius_m, angles = sweep.linkage.tyre_radius_m, np.linspace(0, 2 * np.pi, _RIM_POINTS)[:, None]
    ahead = radius_m * unit(np.cross(sweep.axle, down))
    centre = sweep.wheel_centre_m + side * _TYRE_WIDTH / 2 * radius_m * sweep.axle
    return centre[:, None] + np.cos(angles) * down[:, None] + np.sin(angles) * ahead[:, None]
