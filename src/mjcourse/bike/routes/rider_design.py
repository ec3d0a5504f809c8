"""Design the built-in rider's steering: an LQR with preview, for each of a range of speeds.

The state is `SlipBicycle`'s, followed by the heading error, the offset from the line, and that
offset's integral. The route's curvature ahead is a known disturbance, so the optimal torque adds a
weighted sum of it to the feedback. That sum is what countersteers before a bend.
"""

import numpy as np

from mjcourse.bike.linear.slip_model import (
    ROLL,
    ROLL_RATE,
    SIDE_VELOCITY,
    STEER_RATE,
    YAW_RATE,
    SlipBicycle,
)

HEADING_ERROR, OFFSET, OFFSET_INTEGRAL = 8, 9, 10
STATES, PREVIEWS, PREVIEW_STEP_S = 11, 40, 0.1
PER_LEAN = STATES + PREVIEWS
SPEEDS_MPS = np.geomspace(1.0, 32.0, 16)

# Bryson's rule: each weight is one over the square of what a rider would put up with.
_TOLERATED = {ROLL_RATE: 0.6, STEER_RATE: 0.5, OFFSET: 0.15, OFFSET_INTEGRAL: 0.3}
_ARMS_PER_S = 300.0  # How fast the arms bring the handlebar to the rate that the rider wants.


def steering_gains(model: SlipBicycle) -> np.ndarray:
    """Rows of the speed, the STATES' gains, the PREVIEWS' gains, and the torque PER_LEAN.

    The bike's own eight states give a torque. The other gains give a wanted lean.
    """
    speeds, weights = SPEEDS_MPS, np.zeros(STATES)
    weights[list(_TOLERATED)] = 1 / np.square(list(_TOLERATED.values()))
    tolerated_n_m = _ARMS_PER_S * _TOLERATED[STEER_RATE] / model.B[STEER_RATE]
    A, B = np.zeros((len(speeds), STATES, STATES)), np.append(model.B, np.zeros(3))
    A[:, :8, :8] = model.A0 + speeds[:, None, None] * model.A1
    A[:, HEADING_ERROR, YAW_RATE] = A[:, OFFSET, SIDE_VELOCITY] = A[:, OFFSET_INTEGRAL, OFFSET] = 1
    A[:, OFFSET, HEADING_ERROR] = speeds

    # The Riccati equation's solution, from the stable eigenvectors of the Hamiltonian matrix.
    hamiltonian = np.zeros((len(speeds), 2 * STATES, 2 * STATES))
    hamiltonian[:, :STATES, :STATES], hamiltonian[:, STATES:, STATES:] = A, -A.mT
    hamiltonian[:, :STATES, STATES:] = -(tolerated_n_m**2) * np.outer(B, B)
    hamiltonian[:, STATES:, :STATES] = -np.diag(weights)
    values, vectors = np.linalg.eig(hamiltonian)
    stable = np.argsort(values.real)[:, :STATES]
    poles, vectors = (
        np.take_along_axis(values, stable, 1),
        np.take_along_axis(vectors, stable[:, None], 2),
    )
    modes = vectors[:, :STATES]  # These are also the closed loop's eigenvectors.
    inverse = np.linalg.inv(modes)
    P = (vectors[:, STATES:] @ inverse).real

    # The integral of Bᵀ·exp(closed loopᵀ·t)·P·E over each interval. The last runs on for ever.
    disturbed = -speeds[:, None] * P[:, :, HEADING_ERROR]
    residues = (inverse @ B) * (modes.mT @ disturbed[:, :, None])[:, :, 0] / poles
    starts_s = PREVIEW_STEP_S * np.arange(PREVIEWS)
    remaining = -(np.exp(poles[:, None] * starts_s[:, None]) @ residues[:, :, None])[:, :, 0].real
    previews = -np.diff(remaining, append=0.0)
    feedback, previews = -(tolerated_n_m**2) * P @ B, -(tolerated_n_m**2) * previews

    # A steady lean of 1 needs this torque from the terms that follow the line.
    closed = A[:, :8, :8] + B[:8, None] * feedback[:, None, :8]
    per_lean = -1 / np.linalg.solve(closed, model.B[:, None])[:, ROLL]
    following = np.hstack([feedback[:, 8:], previews]) / per_lean
    return np.column_stack([speeds, feedback[:, :8], following, per_lean]).T.copy(order="C")
