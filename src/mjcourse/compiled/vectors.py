"""3-D vector arithmetic on tuples, which kernels keep in registers. Arrays need allocation."""

import math

import numpy as np

from mjcourse.compiled.kernels import equation

Vector = tuple[float, float, float]


@equation
def row(table: np.ndarray, index: int) -> Vector:
    return table[index, 0], table[index, 1], table[index, 2]


@equation
def add_to_row(table: np.ndarray, index: int, factor: float, a: Vector) -> None:
    table[index, 0] += factor * a[0]
    table[index, 1] += factor * a[1]
    table[index, 2] += factor * a[2]


@equation
def plus(a: Vector, b: Vector) -> Vector:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


@equation
def minus(a: Vector, b: Vector) -> Vector:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@equation
def times(factor: float, a: Vector) -> Vector:
    return factor * a[0], factor * a[1], factor * a[2]


@equation
def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@equation
def cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@equation
def norm(a: Vector) -> float:
    return math.sqrt(dot(a, a))


@equation
def unit(a: Vector) -> Vector:
    return times(1 / norm(a), a)


@equation
def moved(a: Vector, factor: float, b: Vector) -> Vector:
    """a + factor·b."""
    return a[0] + factor * b[0], a[1] + factor * b[1], a[2] + factor * b[2]


@equation
def as_vector(array: np.ndarray) -> Vector:
    return array[0], array[1], array[2]


@equation
def store(array: np.ndarray, a: Vector) -> None:
    array[0], array[1], array[2] = a


Matrix = tuple[Vector, Vector, Vector]


@equation
def matrix(rows: np.ndarray, index: int) -> Matrix:
    """One of the 3 × 3 matrices that are stacked in a table of three columns."""
    return row(rows, 3 * index), row(rows, 3 * index + 1), row(rows, 3 * index + 2)


@equation
def rotated(rotation: Matrix, a: Vector) -> Vector:
    return dot(rotation[0], a), dot(rotation[1], a), dot(rotation[2], a)


@equation
def unrotated(rotation: Matrix, a: Vector) -> Vector:
    return moved(moved(times(a[0], rotation[0]), a[1], rotation[1]), a[2], rotation[2])
