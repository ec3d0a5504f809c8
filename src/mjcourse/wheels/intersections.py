"""Find the points of the ground that are inside a wheel, which is taken as an ellipsoid here.

Stretched along its axle, the ellipsoid is a sphere, so each face's deepest point is the one
nearest to the centre. The search in each geom is done in that geom's own frame.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from mjcourse.compiled import equation
from mjcourse.compiled.pointers import singles
from mjcourse.compiled.vectors import (
    Vector,
    as_vector,
    cross,
    dot,
    minus,
    moved,
    norm,
    row,
    store,
    times,
    unit,
)
from mjcourse.wheels.layout import BOX, HEIGHT_FIELD, PLANE

MAX_TREE_DEPTH = 128


class Ellipsoid(NamedTuple):
    centre: Vector
    axle: Vector
    radius: float
    half_width: float


@equation
def reach(wheel: Ellipsoid, axial: float) -> float:
    """How far the wheel extends along a direction whose cosine with the axle is `axial`."""
    return math.sqrt(wheel.radius**2 + (wheel.half_width**2 - wheel.radius**2) * axial**2)


@equation
def find_touches(
    wheel: Ellipsoid,
    ground: Any,
    size: Vector,
    nodes: np.ndarray,
    stack: np.ndarray,
    touches: np.ndarray,
) -> int:
    """Write the wheel's touches with one geom, and return their number."""
    if ground.kind == PLANE:
        return _half_space(wheel, (0.0, 0.0, 1.0), wheel.centre[2], touches)
    if ground.kind == BOX:
        return _box(wheel, size, touches)
    extent = reach(wheel, wheel.axle[0]), reach(wheel, wheel.axle[1]), reach(wheel, wheel.axle[2])
    if ground.kind == HEIGHT_FIELD:
        return _height_field(wheel, extent, ground, touches)
    return _mesh(wheel, extent, nodes[ground.first_node :], stack, touches)


@equation
def _half_space(wheel: Ellipsoid, normal: Vector, height: float, touches: np.ndarray) -> int:
    axial = dot(normal, wheel.axle)
    extent = reach(wheel, axial)
    if height >= extent:
        return 0
    squeeze = (wheel.half_width**2 - wheel.radius**2) * axial
    deepest = moved(times(wheel.radius**2, normal), squeeze, wheel.axle)
    store(touches[0].point, moved(wheel.centre, -height / extent**2, deepest))
    store(touches[0].normal, normal)
    touches[0].distance = height / extent
    return 1


@equation
def _box(wheel: Ellipsoid, size: Vector, touches: np.ndarray) -> int:
    """Only the faces that the centre is outside of can be nearest. Most often that is one."""
    count, outermost, height = 0, (0.0, 0.0, 0.0), -math.inf
    for axis in range(3):
        normal = times(math.copysign(1.0, wheel.centre[axis]), _axis(axis))
        outside = abs(wheel.centre[axis]) - size[axis]
        if outside > height:
            outermost, height = normal, outside
        if 0 < outside < wheel.radius + wheel.half_width:
            u, v = (axis + 1) % 3, (axis + 2) % 3
            middle = times(size[axis], normal)
            one, other = moved(middle, -size[u], _axis(u)), moved(middle, size[u], _axis(u))
            first, last = moved(one, -size[v], _axis(v)), moved(other, size[v], _axis(v))
            for corner in (moved(one, size[v], _axis(v)), moved(other, -size[v], _axis(v))):
                count = _triangle(wheel, first, corner, last, touches, count)
    return count if height > 0 else _half_space(wheel, outermost, height, touches)


@equation
def _axis(index: int) -> Vector:
    return 1.0 * (index == 0), 1.0 * (index == 1), 1.0 * (index == 2)


@equation
def _height_field(wheel: Ellipsoid, extent: Vector, field: Any, touches: np.ndarray) -> int:
    heights, (x, y, z) = singles(field.heights, field.rows, field.columns), wheel.centre
    half_x, half_y, top = as_vector(field.field_size)
    dx, dy = 2 * half_x / (field.columns - 1), 2 * half_y / (field.rows - 1)
    count = 0
    for i in _cells(y + half_y, extent[1], dy, field.rows):
        for j in _cells(x + half_x, extent[0], dx, field.columns):
            west, south = j * dx - half_x, i * dy - half_y
            a = west, south, top * heights[i, j]
            b = west + dx, south, top * heights[i, j + 1]
            c = west + dx, south + dy, top * heights[i + 1, j + 1]
            d = west, south + dy, top * heights[i + 1, j]
            gap = max(west - x, x - b[0], 0.0), max(south - y, y - d[1], 0.0)
            above = max(z - max(a[2], b[2], c[2], d[2]), 0.0)
            if gap[0] ** 2 + gap[1] ** 2 + above**2 < max(wheel.radius, wheel.half_width) ** 2:
                for corner in (b, d):  # The diagonal is the one that MuJoCo draws.
                    count = _triangle(wheel, a, corner, c, touches, count)
    return count


@equation
def _cells(middle: float, extent: float, spacing: float, points: int) -> range:
    first = min(max((middle - extent) / spacing, 0.0), points - 1.0)
    return range(int(first), int(min(max((middle + extent) / spacing + 1, 0.0), points - 1.0)))


@equation
def _mesh(
    wheel: Ellipsoid, extent: Vector, nodes: np.ndarray, stack: np.ndarray, touches: np.ndarray
) -> int:
    count, waiting, stack[0] = 0, 1, 0
    while waiting:
        waiting -= 1
        node, overlaps = nodes[stack[waiting]], True
        for axis in range(3):
            overlaps &= (
                abs(node.centre[axis] - wheel.centre[axis]) <= node.half[axis] + extent[axis]
            )
        if overlaps and node.children[0] < 0 and node.children[1] < 0:
            a, b, c = row(node.corners, 0), row(node.corners, 1), row(node.corners, 2)
            count = _triangle(wheel, a, b, c, touches, count)
        elif overlaps:
            for side in range(2):
                if node.children[side] >= 0:
                    stack[waiting], waiting = node.children[side], waiting + 1
    return count


@equation
def _triangle(
    wheel: Ellipsoid, a: Vector, b: Vector, c: Vector, touches: np.ndarray, count: int
) -> int:
    """Add the triangle's touch, if it has one. A full list keeps its deepest touches."""
    stretch = wheel.radius / wheel.half_width
    nearest = _nearest_in_triangle(
        _stretched(wheel, stretch, minus(a, wheel.centre)),
        _stretched(wheel, stretch, minus(b, wheel.centre)),
        _stretched(wheel, stretch, minus(c, wheel.centre)),
    )
    distance, slot = norm(nearest) / wheel.radius, count
    if not 0 < distance < 1:
        return count
    if count == len(touches):
        slot = 0
        for index in range(count):
            slot = index if touches[index].distance > touches[slot].distance else slot
        if touches[slot].distance < distance:
            return count
    store(touches[slot].point, moved(wheel.centre, 1.0, _stretched(wheel, 1 / stretch, nearest)))
    store(touches[slot].normal, unit(_stretched(wheel, stretch, times(-1.0, nearest))))
    touches[slot].distance = distance
    return max(count, slot + 1)


@equation
def _stretched(wheel: Ellipsoid, factor: float, offset: Vector) -> Vector:
    return moved(offset, (factor - 1) * dot(offset, wheel.axle), wheel.axle)


@equation
def _nearest_in_triangle(a: Vector, b: Vector, c: Vector) -> Vector:
    """The point nearest to the origin: on an edge that the origin is outside of, or in the face."""
    normal = cross(minus(b, a), minus(c, a))
    nearest, least = times(dot(normal, a) / dot(normal, normal), normal), math.inf
    for start, end in ((a, b), (b, c), (c, a)):
        edge = minus(end, start)
        if dot(cross(start, edge), normal) < 0:
            point = moved(start, min(max(-dot(start, edge) / dot(edge, edge), 0.0), 1.0), edge)
            if dot(point, point) < least:
                nearest, least = point, dot(point, point)
    return nearest
