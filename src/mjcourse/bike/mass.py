"""Combine and move rigid bodies that are symmetric about the bike's plane: x forward and z up."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mjcourse.bike.parts import BikePart, BikeWheel

_CARRIER_M2 = 0.004


class RigidBody(NamedTuple):
    mass: float
    centre: np.ndarray
    """(x, z)."""
    inertia: np.ndarray
    """The 3 × 3 tensor about the centre."""

    def moved(self, offset: ArrayLike, pitch: float = 0.0) -> "RigidBody":
        """Turned nose-up by `pitch` about the origin, and then moved."""
        turn = _pitching(pitch)
        centre = turn[::2, ::2] @ self.centre + offset
        return RigidBody(self.mass, centre, turn @ self.inertia @ turn.T)


def _pitching(nose_up: float) -> np.ndarray:
    cos, sin = math.cos(nose_up), math.sin(nose_up)
    return np.array([[cos, 0, -sin], [0, 1, 0], [sin, 0, cos]])


def part_body(part: BikePart, gyration_m: ArrayLike, pitch: float = 0.0) -> RigidBody:
    """Where the part states no inertia, it has these radii of gyration, in axes at this pitch."""
    if part.inertia_kg_m2 is None:
        turn = _pitching(pitch)
        inertia = part.mass_kg * turn @ np.diag(np.square(gyration_m)) @ turn.T
    else:
        xx, yy, zz, xz = (*part.inertia_kg_m2, 0.0)[:4]
        inertia = np.array([[xx, 0, xz], [0, yy, 0], [xz, 0, zz]])
    return RigidBody(part.mass_kg, np.array(part.centre_m), inertia)


def wheel_body(wheel: BikeWheel) -> RigidBody:
    """At the origin, as is the carrier."""
    diametral, spin = wheel.moments_kg_m2
    return RigidBody(wheel.mass_kg, np.zeros(2), np.diag([diametral, spin, diametral]))


def carrier_body(wheel: BikeWheel) -> RigidBody:
    return RigidBody(wheel.carrier_kg, np.zeros(2), _CARRIER_M2 * wheel.carrier_kg * np.eye(3))


def combined(bodies: Iterable[RigidBody]) -> RigidBody:
    """By the parallel axis theorem."""
    masses, centres, inertias = map(np.array, zip(*bodies, strict=True))
    centre = masses @ centres / masses.sum()
    arms = np.insert(centres - centre, 1, 0.0, axis=1)
    second_moment = (masses * arms.T) @ arms
    inertia = inertias.sum(axis=0) + np.trace(second_moment) * np.eye(3) - second_moment
    return RigidBody(float(masses.sum()), centre, inertia)


def physical_inertia(inertia: np.ndarray) -> np.ndarray:
    """The tensor with the least change to yy that MuJoCo accepts: no moment above the other two.

    Measured tensors often miss that by a few per cent. The lateral motion does not depend on yy.
    """
    changed = inertia + 1e-12 * np.eye(3)
    low, high = np.linalg.eigvalsh(changed[::2, ::2])
    margin = 1e-6 * low
    changed[1, 1] = min(max(changed[1, 1], high - low + margin), high + low - margin)
    return changed
