"""Decide which part of the ground a tyre rolls on, and which parts are obstacles to its wheel."""

import math
from typing import Any, NamedTuple

import numpy as np

from mjcourse.compiled import equation
from mjcourse.compiled.pointers import doubles
from mjcourse.compiled.vectors import (
    Vector,
    as_vector,
    dot,
    matrix,
    minus,
    moved,
    norm,
    plus,
    rotated,
    row,
    store,
    times,
    unit,
    unrotated,
)
from mjcourse.wheels.intersections import Ellipsoid, find_touches, reach
from mjcourse.wheels.layout import PLANE

MAX_COMPRESSION = 0.3
"""Of the radius. There the rim meets the ground, and a hard contact takes the rest of the load."""
_LEAST_COS_SLOPE = math.cos(math.radians(60))
_MOST_SIN_CAMBER = math.sin(math.radians(75))
_COPLANAR = 1e-4  # Of the radius. Meshes and height fields are stored in single precision.
_LEAST_OBSTACLE = 0.02  # Of the radius.
_FLAT = 2 * (1 - math.cos(math.radians(20)))  # p is 2 from this angle on.
_TIE = 1e-9
_LEAST_FRICTION = 1e-5


class Surface(NamedTuple):
    """The ground under a tyre. The tyre is in the air unless its compression is above zero."""

    normal: Vector
    compression: float
    friction: float


@equation
def compression(wheel: Any, centre: Vector, axle: Vector, point: Vector, normal: Vector) -> float:
    """How far the tyre, a torus, reaches below the plane through this point."""
    cos_camber = math.sqrt(max(1 - dot(axle, normal) ** 2, 0.0))
    lowest = (wheel.radius - wheel.crown_radius) * cos_camber + wheel.crown_radius
    return lowest - dot(minus(centre, point), normal)


@equation
def gather_touches(
    mj: Any,
    shape: Ellipsoid,
    grounds: np.ndarray,
    frictions: np.ndarray,
    nodes: np.ndarray,
    stack: np.ndarray,
    touches: np.ndarray,
) -> int:
    """List a wheel's touches with all the ground, in the world's frame. Returns their number.

    `frictions` has an entry for each ground: negative to skip it, or NaN for the geom's own.
    """
    places, rotations = doubles(mj.geom_xpos, mj.ngeom, 3), doubles(mj.geom_xmat, 3 * mj.ngeom, 3)
    bounds, count = doubles(mj.geom_rbound, mj.ngeom, 1), 0
    for index in range(len(grounds)):
        ground = grounds[index]
        place = row(places, ground.geom)
        offset = minus(shape.centre, place)
        furthest = bounds[ground.geom, 0] + shape.radius + shape.half_width
        if (dot(offset, offset) > furthest**2 and ground.kind != PLANE) or frictions[index] < 0:
            continue
        rotation, size = (
            matrix(rotations, ground.geom),
            row(doubles(mj.geom_size, mj.ngeom, 3), ground.geom),
        )
        centre, axle = unrotated(rotation, offset), unrotated(rotation, shape.axle)
        local = Ellipsoid(centre, axle, shape.radius, shape.half_width)
        first = min(count, len(touches) // 2)  # Leave room for each later geom.
        count = first + find_touches(local, ground, size, nodes, stack, touches[first:])
        friction = frictions[index]
        if math.isnan(friction):
            friction = doubles(mj.geom_friction, mj.ngeom, 3)[ground.geom, 0]
        for slot in range(first, count):
            touch = touches[slot]
            store(touch.point, plus(place, rotated(rotation, as_vector(touch.point))))
            store(touch.normal, rotated(rotation, as_vector(touch.normal)))
            touch.ground, touch.friction = ground.geom, max(friction, _LEAST_FRICTION)
            touch.distance -= _TIE * ground.rank
    return count


@equation
def _is_tread(touch: Any, axle: Vector, up: Vector) -> bool:
    normal = as_vector(touch.normal)
    return dot(normal, up) > _LEAST_COS_SLOPE and abs(dot(normal, axle)) < _MOST_SIN_CAMBER


@equation
def _height_above(touch: Any, base: Any) -> float:
    return dot(minus(as_vector(touch.point), as_vector(base.point)), as_vector(base.normal))


@equation
def deepest_tread(shape: Ellipsoid, up: Vector, touches: np.ndarray, above: int) -> int:
    """The deepest touch that the tread can roll on, or −1. It must rise from the touch `above`."""
    found, least = -1, math.inf
    for index in range(len(touches)):
        touch = touches[index]
        is_distinct = above < 0 or _height_above(touch, touches[above]) > _COPLANAR * shape.radius
        if touch.distance < least and is_distinct and _is_tread(touch, shape.axle, up):
            found, least = index, touch.distance
    return found


@equation
def surface_under(
    wheel: Any, shape: Ellipsoid, up: Vector, touches: np.ndarray, main: int
) -> Surface:
    """In a hollow, or at a kerb, the spring's energy is that of the p-norm of two compressions.

    At a sharp angle p is 2, so the two are separate springs. As the angle vanishes p grows, so that
    only the deeper one counts, and the seam between two facets gives no jolt.
    """
    if main < 0:
        return Surface(up, 0.0, 0.0)
    normal, point = as_vector(touches[main].normal), as_vector(touches[main].point)
    depth = compression(wheel, shape.centre, shape.axle, point, normal)
    second = deepest_tread(shape, up, touches, main)
    if second >= 0 and depth > 0:
        other, point = as_vector(touches[second].normal), as_vector(touches[second].point)
        other_depth = max(compression(wheel, shape.centre, shape.axle, point, other), 0.0)
        p, deeper = max(_FLAT / max(1 - dot(normal, other), 1e-12), 2.0), max(depth, other_depth)
        total = deeper * ((depth / deeper) ** p + (other_depth / deeper) ** p) ** (1 / p)
        gradient = times((depth / total) ** (p - 1), normal)
        gradient = moved(gradient, (other_depth / total) ** (p - 1), other)
        normal, depth = unit(gradient), total * norm(gradient)
    return Surface(normal, depth, touches[main].friction)


@equation
def list_obstacles(
    shape: Ellipsoid,
    up: Vector,
    touches: np.ndarray,
    main: int,
    surface: Surface,
    obstacles: np.ndarray,
) -> int:
    """The hard contacts: the rim's, and each geom's deepest off the tread. Returns their number."""
    count, beyond_rim = 0, surface.compression - MAX_COMPRESSION * shape.radius
    if beyond_rim > 0:
        obstacles[0] = touches[main]
        obstacles[0].depth, obstacles[0].friction, count = beyond_rim, 0.0, 1
    first = count
    for index in range(len(touches)):
        touch = touches[index]
        # The side of a box that lies under the road is no obstacle.
        is_buried = (
            main >= 0 and _height_above(touch, touches[main]) < _LEAST_OBSTACLE * shape.radius
        )
        if is_buried or _is_tread(touch, shape.axle, up):
            continue
        touch.depth = (1 - touch.distance) * reach(shape, dot(as_vector(touch.normal), shape.axle))
        if count > first and obstacles[count - 1].ground == touch.ground:
            if touch.depth > obstacles[count - 1].depth:
                obstacles[count - 1] = touch
        elif count < len(obstacles):
            obstacles[count], count = touch, count + 1
    return count
