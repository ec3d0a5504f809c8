"""Find how a loaded bike stands on level ground: its sag, its pitch and its wheel loads."""

import math
from dataclasses import dataclass

import numpy as np

from mjcourse.bike.mass import RigidBody
from mjcourse.bike.suspension import WheelPath
from mjcourse.errors import InputError


@dataclass(frozen=True, eq=False)
class Stance:
    """A bike at rest. Pairs are (rear, front)."""

    sag_m: np.ndarray
    """Vertical, from the unloaded spring."""
    is_bottomed: np.ndarray
    load_n: np.ndarray
    pitch: float
    """In rad, nose-up positive."""
    offset_m: np.ndarray
    """What takes the frame's (x, z), once pitched, to the ground's, from the rear contact."""
    axles_m: np.ndarray
    """Rows of (x, z), from the rear contact."""


def stance(
    sprung: RigidBody,
    unsprung_kg: np.ndarray,
    axles_m: np.ndarray,
    paths: tuple[WheelPath, WheelPath],
    gravity: float,
    tyres_m_per_n: np.ndarray,
) -> Stance:
    """`axles_m` are the unloaded ones. The loads, the sag and the pitch are iterated in turn."""
    sag, load, pitch = np.zeros(2), np.zeros(2), 0.0
    slopes = [np.gradient(path.ahead_m, path.travel_m) for path in paths]
    for _ in range(200):
        ahead = [
            np.interp(one, path.travel_m, path.ahead_m)
            for one, path in zip(sag, paths, strict=True)
        ]
        axles, heights = (
            axles_m + np.column_stack([ahead, sag]),
            axles_m[:, 1] - tyres_m_per_n * load,
        )
        run, rise = axles[1] - axles[0]
        pitch = math.asin((heights[1] - heights[0]) / math.hypot(run, rise)) - math.atan2(rise, run)
        turn = np.array([[math.cos(pitch), -math.sin(pitch)], [math.sin(pitch), math.cos(pitch)]])
        offset = np.array([0.0, heights[0]]) - turn @ axles[0]
        axles = axles @ turn.T + offset
        front_share = (turn @ sprung.centre + offset)[0] / axles[1, 0]
        sprung_n = sprung.mass * gravity * np.array([1 - front_share, front_share])
        before, load = (sag.copy(), load), sprung_n + gravity * unsprung_kg
        for end, path in enumerate(paths):
            # Virtual work: how far the axle rises in the world for each metre of travel.
            rising = turn[1] @ (np.interp(sag[end], path.travel_m, slopes[end]), 1.0)
            wanted = np.interp(sprung_n[end] * rising, path.force_n, path.travel_m)
            sag[end] = min(wanted, path.bump_m) if path.bump_m else 0.0
        if np.allclose((sag, 1e-6 * load), (before[0], 1e-6 * before[1]), rtol=0, atol=1e-12):
            break
    if load.min() <= 0:
        raise InputError(
            "With this load, the centre of mass is not between the wheels, so the"
            f" {('rear', 'front')[np.argmin(load)]} wheel lifts. Move the load, or reduce it."
        )
    is_bottomed = np.array([0 < path.bump_m <= one for one, path in zip(sag, paths, strict=True)])
    return Stance(sag, is_bottomed, load, pitch, offset, axles)
