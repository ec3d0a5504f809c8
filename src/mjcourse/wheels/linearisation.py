"""Linearise one step of a model with tyres, by central differences."""

from typing import Any

import mujoco
import numpy as np

WHOLE_STATE = mujoco.mjtState.mjSTATE_INTEGRATION


def transition_matrices(wheels: Any, eps: float) -> tuple[np.ndarray, np.ndarray]:
    """A and B of one step. This moves `wheels`, so give it a copy."""
    model, data = wheels.model, wheels.data
    saved, strain = np.empty(mujoco.mj_stateSize(model, WHOLE_STATE)), wheels.state.copy()
    mujoco.mj_getState(model, data, saved, WHOLE_STATE)
    ends = np.cumsum([model.nv, model.nv, model.na, strain.size])

    def stepped(change: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        position, velocity, activation, tyres, control = np.split(change, ends)
        mujoco.mj_setState(model, data, saved, WHOLE_STATE)
        mujoco.mj_integratePos(model, data.qpos, position, 1.0)
        data.qvel += velocity
        data.act += activation
        data.ctrl += control
        wheels.state = strain + tyres.reshape(strain.shape)
        wheels.step()
        return data.qpos.copy(), np.concatenate([data.qvel, data.act, wheels.state.ravel()])

    # A control at an end of its range can move only one way.
    low, high = np.where(
        model.actuator_ctrllimited, model.actuator_ctrlrange.T, [[-np.inf], [np.inf]]
    )
    free = np.full(ends[-1], eps)
    ups = np.concatenate([free, eps * (data.ctrl + eps <= high)])
    downs = np.concatenate([free, eps * (data.ctrl - eps >= low)])
    jacobian, moved = np.zeros((ends[-1], len(ups))), np.zeros(model.nv)
    for column, axis in enumerate(np.eye(len(ups))):
        before, after = stepped(-downs * axis), stepped(ups * axis)
        mujoco.mj_differentiatePos(model, moved, 1.0, before[0], after[0])
        span = ups[column] + downs[column] or np.inf
        jacobian[:, column] = np.concatenate([moved, after[1] - before[1]]) / span
    return jacobian[:, : ends[-1]], jacobian[:, ends[-1] :]
