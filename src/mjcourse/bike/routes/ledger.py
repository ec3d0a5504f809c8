"""Add one step's work to each entry of the leaning bike's ledger, inside its kernel."""

from typing import Any

import numpy as np

from mjcourse.bike.layout import FRONT, REAR
from mjcourse.bike.routes import layout as entry
from mjcourse.compiled import equation
from mjcourse.compiled.engine import vector
from mjcourse.compiled.maths import cos, sin
from mjcourse.compiled.pointers import doubles
from mjcourse.compiled.vectors import (
    Vector,
    as_vector,
    cross,
    dot,
    matrix,
    minus,
    moved,
    rotated,
    row,
)

Twist = tuple[Vector, Vector]
"""An angular velocity, and the velocity of the point at the whole bike's centre of mass."""


@equation
def add_works(
    mj: Any, c: Any, k: Any, wheels: np.ndarray, now: Any, former: np.ndarray, foot_n_m: float
) -> None:
    """After `mj_step2`. A force that is constant over a step works at the mean velocity."""
    qvel, damping, work = vector(mj.qvel, mj.nv), vector(mj.dof_damping, mj.nv), now.work_j
    moves = former
    for dof in range(mj.nv):
        moves[dof] = c.step_s * (former[dof] + qvel[dof]) / 2

    turned, steered = moves[k.spin_dofs[REAR]], moves[k.steer_dof]
    work[entry.RIDER] += now.rider_n_m * turned + now.steer_n_m * steered
    work[entry.MOTOR] += now.assist_n_m * turned
    work[entry.STOPS] += vector(mj.qfrc_constraint, mj.nv)[k.steer_dof] * steered

    frame = _twist(mj, moves, ((0.0, 0.0, 0.0), (0.0, 0.0, 0.0)), 0, 6)
    foot = foot_n_m * dot(frame[0], (cos(now.heading), sin(now.heading), 0.0))
    work[entry.FOOT] += foot
    work[entry.DRAG] += _applied_work(mj, c, c.frame_body, frame) - foot
    for end in range(2):
        wheel, spin, travel = wheels[end], k.spin_dofs[end], k.travel_dofs[end]
        twist = _twist(mj, moves, frame, k.steer_dof if end == FRONT else 6, spin + 1)
        axle = rotated(matrix(doubles(mj.xmat, 3 * mj.nbody, 3), wheel.body), as_vector(wheel.axle))
        rolling = wheel.rolling_moment * dot(twist[0], axle)
        work[entry.ROLLING] += rolling
        work[entry.CONTACT] += _applied_work(mj, c, wheel.body, twist) - rolling
        work[entry.BRAKES] += now.brake_n_m[end] * moves[spin]
        work[entry.BEARINGS] -= damping[spin] * qvel[spin] * moves[spin]  # Damping is implicit.
        if travel >= 0:
            work[entry.DAMPERS] -= damping[travel] * qvel[travel] * moves[travel]
            work[entry.STOPS] += now.stop[end] * moves[travel]


@equation
def _twist(mj: Any, moves: np.ndarray, parent: Twist, first: int, last: int) -> Twist:
    axes, (angular, linear) = doubles(mj.cdof, 2 * mj.nv, 3), parent
    for dof in range(first, last):
        angular = moved(angular, moves[dof], row(axes, 2 * dof))
        linear = moved(linear, moves[dof], row(axes, 2 * dof + 1))
    return angular, linear


@equation
def _applied_work(mj: Any, c: Any, body: int, twist: Twist) -> float:
    origin = row(doubles(mj.subtree_com, mj.nbody, 3), c.frame_body)
    arm = minus(row(doubles(mj.xipos, mj.nbody, 3), body), origin)
    wrench, velocity = (
        doubles(mj.xfrc_applied, 2 * mj.nbody, 3),
        moved(twist[1], 1.0, cross(twist[0], arm)),
    )
    return dot(row(wrench, 2 * body), velocity) + dot(row(wrench, 2 * body + 1), twist[0])
