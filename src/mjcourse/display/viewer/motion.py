"""Record the motion of a MuJoCo model: its poses, contacts and forces, frame by frame."""

import contextlib
import copy
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, Self

import mujoco
import numpy as np
from numpy.typing import ArrayLike

from mjcourse.errors import InputError
from mjcourse.validation.arguments import real

_LARGEST_POSITION = 1e10  # MuJoCo's own limit, mjMAXVAL.
_DIVERGED = [
    int(getattr(mujoco.mjtWarning, f"mjWARN_BAD{name}")) for name in ("QPOS", "QVEL", "QACC")
]
_PULLEY = -2  # In `wrap_obj`: a tendon's next branch starts here.


class RecordedFrame(NamedTuple):
    """What is drawn at one time, all in the world's axes."""

    time_s: float
    xpos: np.ndarray
    xquat: np.ndarray
    joints: np.ndarray
    """A row for each joint: its anchor, and its axis."""
    tendons: np.ndarray
    """A row for each straight part: its two ends, and the tendon's id."""
    flex_vertices: np.ndarray
    contacts: np.ndarray
    """A row for each contact point."""
    forces: np.ndarray
    """A row for each force: where it acts, and its components in N."""


class Motion:
    """The frames of one run of a model, `fps` to a simulated second.

    A run that diverges is kept up to that time, and `ending` says what happened.
    """

    def __init__(self, model: Any, fps: float = 50.0) -> None:
        if not isinstance(model, mujoco.MjModel):
            raise InputError(f"A Motion needs an MjModel, not a {type(model).__name__}.")
        self.model = copy.copy(model)  # The caller may change theirs for the next run.
        self.frames: list[RecordedFrame] = []
        self.ending = ""
        self.warnings: list[str] = []
        """What MuJoCo warned of during `simulate`."""
        self._interval_s = 1 / real(fps, "fps", above=0)
        self._scratch = mujoco.MjData(self.model)
        self._latest_s, self._next_frame_s = -np.inf, -np.inf

    @classmethod
    def simulate(
        cls,
        model: Any,
        duration_s: float,
        data: Any = None,
        control: Callable[[Any], object] | None = None,
        fps: float = 50.0,
    ) -> Self:
        """Step `data`, or fresh data, for `duration_s`. `control(data)` runs before each step."""
        motion = cls(model, fps)
        steps = round(real(duration_s, "duration_s", at_least=0) / model.opt.timestep)
        data = mujoco.MjData(model) if data is None else data
        with collecting_warnings() as motion.warnings:
            first = copy.copy(data)  # mj_forward would change the caller's warm start.
            mujoco.mj_forward(model, first)
            motion.record(first)
            resets = data.warning.number[_DIVERGED].tolist()
            for step in range(1, steps + 1):
                if control:
                    control(data)
                mujoco.mj_step(model, data)
                if data.warning.number[_DIVERGED].tolist() != resets:
                    motion._end("the simulation diverged, and MuJoCo reset it")
                if motion.ending:
                    break
                motion.record(data, keep=step == steps)
        return motion

    @classmethod
    def from_qpos(cls, model: Any, times_s: ArrayLike, qpos: ArrayLike, fps: float = 50.0) -> Self:
        """A stored trajectory, with a row of `qpos` for each time. It has no forces."""
        motion, times = cls(model, fps), np.asarray(times_s, dtype=float)
        rows = np.asarray(qpos, dtype=float)
        rows = rows[:, None] if rows.ndim == 1 else rows
        if times.ndim != 1 or rows.shape != (times.size, model.nq) or not times.size:
            raise InputError(
                f"qpos has the shape {rows.shape}. For {times.size} times and this model,"
                f" it must be ({times.size}, {model.nq})."
            )
        if not (np.diff(times) > 0).all():
            raise InputError("times_s must increase from each row to the next.")
        data = mujoco.MjData(model)
        goes_on = [*(np.abs(rows[1:]) < _LARGEST_POSITION).all(axis=1), False]
        for time_s, row, has_next in zip(times, rows, goes_on, strict=True):
            data.time, data.qpos = time_s, row
            motion.record(data, keep=not has_next)
        return motion

    @property
    def times_s(self) -> np.ndarray:
        """The time of each frame."""
        return np.array([frame.time_s for frame in self.frames])

    @property
    def usual_force_n(self) -> float:
        """The median over the frames of the largest force. It sets the arrows' scale."""
        peaks = [np.linalg.norm(one.forces[:, 3:], axis=1).max(initial=0) for one in self.frames]
        return float(np.median([peak for peak in peaks if 0 < peak < 1e30] or [1.0]))

    def record(self, data: Any, forces: ArrayLike = (), keep: bool = False) -> None:
        """Call this after each step. It keeps a frame if one is due, or if `keep`.

        The poses are those of `data.qpos`; contacts are those that the last step found. `forces`
        adds forces that MuJoCo does not know of, such as a tyre's: rows of (point, force in N).
        """
        if self.ending:
            return None
        if data.time < self._latest_s:
            return self._end("the time went backwards. MuJoCo resets a simulation that diverges")
        if not (np.abs(data.qpos) < _LARGEST_POSITION).all():
            return self._end("a position became NaN, or too large to draw")
        self._latest_s = data.time
        is_due = data.time >= self._next_frame_s - 1e-6 * self._interval_s
        if is_due or (keep and self.frames[-1].time_s < data.time):
            self.frames.append(self._frame(data, np.reshape(forces, (-1, 6))))
            self._next_frame_s = data.time + self._interval_s
        return None

    def _end(self, cause: str) -> None:
        when = f"after t = {self._latest_s:.4g} s" if self.frames else "at once"
        self.ending = f"The run ends {when}: {cause}."

    def _frame(self, data: Any, more_forces: np.ndarray) -> RecordedFrame:
        # mj_step leaves the poses of the step's start in `data`, so compute them again.
        model, posed = self.model, self._scratch
        posed.qpos, posed.mocap_pos, posed.mocap_quat = data.qpos, data.mocap_pos, data.mocap_quat
        for stage in (mujoco.mj_kinematics, mujoco.mj_comPos, mujoco.mj_flex, mujoco.mj_tendon):
            stage(model, posed)
        pushed = data.xfrc_applied[:, :3].any(axis=1)
        applied = np.hstack([posed.xipos, data.xfrc_applied[:, :3]])[pushed]
        forces = np.vstack([_contact_forces(model, data), applied, more_forces])
        return RecordedFrame(
            float(data.time),
            posed.xpos.copy(),
            posed.xquat.copy(),
            np.hstack([posed.xanchor, posed.xaxis]),
            _tendon_segments(posed),
            posed.flexvert_xpos.copy(),
            np.vstack([data.contact.pos.reshape(-1, 3), more_forces[:, :3]]),
            forces[np.isfinite(forces).all(axis=1)],
        )


def _contact_forces(model: Any, data: Any) -> np.ndarray:
    """Each contact's force on its body that is not the ground; on the second, if both move."""
    rows, wrench = np.empty((data.ncon, 6)), np.empty(6)
    for index, contact in enumerate(data.contact):
        mujoco.mj_contactForce(model, data, index, wrench)
        second = contact.geom[1]
        is_fixed = second >= 0 and model.body_weldid[model.geom_bodyid[second]] == 0
        force = wrench[:3] @ contact.frame.reshape(3, 3)
        rows[index] = *contact.pos, *(-force if is_fixed else force)
    return rows


def _tendon_segments(data: Any) -> np.ndarray:
    points, objects = data.wrap_xpos.reshape(-1, 3), data.wrap_obj.ravel()
    rows = [
        (*points[index], *points[index + 1], tendon)
        for tendon, (first, count) in enumerate(
            zip(data.ten_wrapadr, data.ten_wrapnum, strict=True)
        )
        for index in range(first, first + count - 1)
        if _PULLEY not in objects[index : index + 2]
    ]
    return np.reshape(rows, (-1, 7))


@contextlib.contextmanager
def collecting_warnings() -> Iterator[list[str]]:
    """Collect MuJoCo's warnings, which it would print, and write to MUJOCO_LOG.TXT."""
    messages: list[str] = []
    before = mujoco.get_mju_user_warning()
    mujoco.set_mju_user_warning(messages.append)
    try:
        yield messages
    finally:
        mujoco.set_mju_user_warning(before)
