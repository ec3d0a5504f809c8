"""Drive MuJoCo hinge joints with a servo's firmware, motor and friction model."""

import math
import warnings
from collections import deque
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mjcourse.compiled import kernel
from mjcourse.errors import InputError, choose
from mjcourse.servo.actuators import configure_joints, find_actuators, target_range
from mjcourse.servo.battery import Battery, next_voltage, set_conductance
from mjcourse.servo.friction import friction_limit
from mjcourse.servo.loading import ServoWarning, warn_of_high_supply
from mjcourse.servo.model import SERVO, ServoModel
from mjcourse.servo.motors import follow_target, motor_torque, supply_conductance
from mjcourse.servo.targets import (
    TARGET_FIELDS,
    TargetArray,
    delayed_target,
    has_restarted,
    restart,
)
from mjcourse.validation.arguments import instance, real, real_array
from mjcourse.validation.attributes import require_assignable

_FRICTION_ROW = 1  # mjCNSTR_FRICTION_DOF
_TWO_TURNS = 4 * math.pi
_START_TORQUES_KEPT = 256
_JOINT = np.dtype(
    [
        *SERVO.descr,
        *[(name, np.int64) for name in ("ctrl", "qpos", "dof", "torque_on", "is_converted")],
        *[(name, float) for name in ("torque", "users_ctrl", "warn_beyond")],
        *TARGET_FIELDS,
    ]
)
_CURES = {
    **{
        name: f"Write controller.model = controller.model.replace({name}=...)."
        for name in ("kp", "vin", "error_gain", "max_pwm", "damping", "command_delay")
    },
    **dict.fromkeys(
        ("actuator", "battery", "mujoco_model", "mujoco_data"), "Make a new controller with it."
    ),
    "torque_enable": "Call set_torque_enable(True or False).",
    "vin_drop_gain": "Assign to vin_drop_resistance, in ohms: that gain times kt.",
    "last_ts": "Remove the line: the controller notices when the data is reset.",
}


class MujocoController:
    """Drives the named motors as servos of one `model`. Call `update()` before each `mj_step`.

    The joints' armature, damping and friction in `mujoco_model` become the servo's. Nothing in
    `mujoco_data` changes until the first update. The torque is on, and the targets are 0;
    but a joint that `as_motors` converted holds its pose until you set its target.

    The supply is the model's `vin`, minus `vin_drop_resistance` ohms times the current of these
    joints, and at least `vin_min`. To share a supply, pass a `battery` in their place.

    The motor torque is the previous step's `qfrc_actuator`. The external torque is all
    other forces of that step, `qfrc_smooth` plus `qfrc_constraint`, without the dampers and the
    joint's own dry friction. A deep copy or a pickle has its own model, data and battery.
    """

    def __init__(
        self,
        model: ServoModel,
        actuator: str | Sequence[str],
        mujoco_model: Any,
        mujoco_data: Any,
        vin_drop_resistance: float | None = None,
        vin_min: float | None = None,
        *,
        battery: Battery | None = None,
    ) -> None:
        _check_types(model, mujoco_model, mujoco_data, battery)
        self._mujoco_model, self._mujoco_data = mujoco_model, mujoco_data
        self._actuators = find_actuators(mujoco_model, actuator)
        self._index = {name: index for index, name in enumerate(self._actuators)}
        self._battery = _supply(model, vin_drop_resistance, vin_min, battery)
        self._owns_battery = self._battery is not battery

        self._joints = np.zeros(len(self._actuators), _JOINT)
        for field in ("ctrl", "qpos", "dof"):
            self._joints[field] = [getattr(one, field) for one in self._actuators.values()]
        ranges = [target_range(mujoco_model, name) for name in self._actuators]
        self._joints["is_converted"] = [ends is not None for ends in ranges]
        self._joints["held_pose"] = np.where(self._joints["is_converted"], 0.0, math.nan)
        self._joints["lowest"], self._joints["highest"] = np.transpose(
            [ends or (-math.inf, math.inf) for ends in ranges]
        )
        self._joints["torque_on"], self._joints["updated_s"] = True, math.inf
        self._joints["warn_beyond"] = _TWO_TURNS
        self._start_torques: deque[np.ndarray] = deque(maxlen=_START_TORQUES_KEPT)
        self.model = model
        if not self._owns_battery:
            warn_of_high_supply(model.motor, self._battery.vin)

    def __setattr__(self, name: str, value: Any) -> None:
        require_assignable(self, name, _CURES)
        super().__setattr__(name, value)

    @property
    def model(self) -> ServoModel:
        """The servo model. Assign another, such as `controller.model.replace(kp=16)`, any time."""
        return self._model

    @model.setter
    def model(self, model: ServoModel) -> None:
        _check_types(model, self._mujoco_model, self._mujoco_data, None)
        vin = model.vin if self._owns_battery else self._battery.vin
        self._battery.admit(self._joints["dof"].tolist(), model.motor, vin)
        if self._owns_battery:
            self._battery.vin = model.vin
        self._model, record = model, model.record()
        self._bind_arrays()
        self._joints["timestep"] = self._mujoco_model.opt.timestep
        self._joints["samples"][self._joints["command_delay"] == 0] = 0  # None were recorded.
        for name in SERVO.names or ():
            self._joints[name] = record[name]
        configure_joints(model, self._mujoco_model, self._actuators)

    @property
    def actuator(self) -> list[str]:
        """The names of the actuators, in the order given."""
        return list(self._actuators)

    @property
    def battery(self) -> Battery:
        """The supply, shared or the controller's own. It has a `voltage` and a `current`."""
        return self._battery

    @property
    def vin_drop_resistance(self) -> float:
        """The `resistance` of `battery`, in Ω. It may be assigned."""
        return float(self._battery.resistance)

    @vin_drop_resistance.setter
    def vin_drop_resistance(self, ohms: float | None) -> None:
        if ohms and self._model.motor.has_own_supply:
            raise InputError(f"The {self._model.motor_name} has a steady supply. Leave this at 0.")
        self._battery.resistance = 0.0 if ohms is None else ohms

    @property
    def vin_min(self) -> float:
        """The `vin_min` of `battery`, in V. It may be assigned."""
        return float(self._battery.vin_min)

    @vin_min.setter
    def vin_min(self, volts: float | None) -> None:
        self._battery.vin_min = 0.0 if volts is None else volts

    @property
    def q_target(self) -> np.ndarray:
        """The targets in rad, in the order of `actuator`. Assign to all of them, or to entries."""
        self._hold_pose()
        targets = self._targets.view(TargetArray)
        targets.held_pose = self._held_pose
        return targets

    @q_target.setter
    def q_target(self, q_target: ArrayLike) -> None:
        angles = real_array(q_target, "q_target")
        if angles.shape not in ((), self._targets.shape):
            raise InputError(
                f"q_target takes one angle for each of {', '.join(self._index)},"
                f" and not the shape {angles.shape}."
            )
        self._targets[:], self._held_pose[:] = angles, math.nan

    @property
    def dof_to_q_target(self) -> dict[str, int]:
        """Each actuator's index in `q_target`, by name."""
        return dict(self._index)

    @property
    def mujoco_model(self) -> Any:
        """The `MjModel` whose actuators it drives."""
        return self._mujoco_model

    @property
    def mujoco_data(self) -> Any:
        """The `MjData` that `update` reads and writes."""
        return self._mujoco_data

    def set_q_target(self, name: str, q_target: float) -> None:
        """Set one actuator's target angle, in rad."""
        if not (isinstance(q_target, float) and math.isfinite(q_target)):  # The slow check is rare.
            q_target = real(q_target, f"The target of {name!r}")
        index = choose(name, self._index, "actuator")
        self._targets[index], self._held_pose[index] = q_target, math.nan

    def get_q_target(self, name: str) -> float:
        """One actuator's target angle, in rad."""
        index = choose(name, self._index, "actuator")
        if self._targets[index] == self._held_pose[index]:
            self._hold_pose()
        return float(self._targets[index])

    def set_torque_enable(self, enabled: bool, name: str | None = None) -> None:
        """Switch one actuator's torque on or off, or else that of all. The friction remains."""
        if enabled not in (True, False):
            raise InputError(f"Pass True or False first, and then any name; not {enabled!r}.")
        which = slice(None) if name is None else choose(name, self._index, "actuator")
        self._joints["torque_on"][which] = enabled

    def get_torque_enable(self, name: str) -> bool:
        """Whether one actuator's torque is on."""
        return bool(self._joints["torque_on"][choose(name, self._index, "actuator")])

    def reset(self, qpos: ArrayLike | None = None) -> None:
        """Hold the present pose, or that in a whole `qpos`, with the torque on.

        A reset of the data keeps the targets, and this replaces them. The data does not change.
        """
        present = self._mujoco_data.qpos
        pose = present if qpos is None else real_array(qpos, "qpos")
        if pose.shape != present.shape:
            raise InputError(
                f"qpos must have the model's shape, {present.shape}, not {pose.shape}."
            )
        self.q_target = pose[self._joints["qpos"]]
        self._joints["torque_on"], self._joints["updated_s"] = True, math.inf

    def update(self) -> None:
        """Set the torques from the present state, and the friction from the last step's loads."""
        data = self._mujoco_data
        # MuJoCo reallocates the efc arrays at each step. The others are cached.
        if _update(data.time, data.efc_type, data.efc_id, data.efc_force, *self._arrays):
            self._warn_of_degrees()
            self._refuse_users_ctrl()

    def _warn_of_degrees(self) -> None:
        for name, joint in zip(self._index, self._joints, strict=True):
            target, lowest, highest = joint["target"], joint["lowest"], joint["highest"]
            if abs(target) > joint["warn_beyond"] and not lowest <= target <= highest:
                self._joints["warn_beyond"] = math.inf
                warnings.warn(
                    f"The target of {name!r} is {target:g}, which is over two turns, and is clipped"
                    f" to its range of {lowest:g} to {highest:g}. Give it in radians.",
                    ServoWarning,
                    stacklevel=3,
                )

    def _refuse_users_ctrl(self) -> None:
        """A program written for position actuators puts angles in ctrl, where they are lost."""
        joints, is_start = self._joints, self._mujoco_data.time == 0
        found = joints["users_ctrl"].copy()
        for index in np.flatnonzero(~np.isnan(found)).tolist():
            if not (is_start and self._may_start_with(index, found[index])):
                raise InputError(
                    f"data.ctrl of {self.actuator[index]!r} was set to {found[index]:g}, but after"
                    " as_motors it holds the servo's torque. Write controller.q_target = angles in"
                    " its place. If a second controller drives this actuator, keep only one."
                    " If you restored a saved state, call controller.reset() after that."
                )
        if is_start:  # A state that is saved now, and restored, brings these back.
            self._start_torques.extend((found, joints["torque"].copy()))

    def _may_start_with(self, index: int, ctrl: float) -> bool:
        """Whether a reset, a keyframe or a restored state explains this ctrl, or it is the pose."""
        joint = self._joints[index]
        keyframes = self._mujoco_model.key_ctrl[:, joint["ctrl"]]
        return ctrl in (0, joint["last_q"], *keyframes) or any(
            ctrl == torques[index] for torques in self._start_torques
        )

    def _hold_pose(self) -> None:
        """Give the targets that the user has not set the values that the next update will."""
        if (is_unset := self._targets == self._held_pose).any():
            joints, data = self._joints.view(np.recarray), self._mujoco_data
            q, dq = data.qpos[joints.qpos], data.qvel[joints.dof]
            moved = is_unset & has_restarted(joints, data.time, q, dq)
            self._targets[moved] = self._held_pose[moved] = q[moved]

    def __setstate__(self, state: dict[str, Any]) -> None:
        """In a deep copy or a pickle, the views must be those of the copied model and data."""
        vars(self).update(state)
        self._bind_arrays()

    def _bind_arrays(self) -> None:
        model, data, joints = self._mujoco_model, self._mujoco_data, self._joints
        self._targets, self._held_pose = joints["target"], joints["held_pose"]
        self._arrays = (
            joints,
            self._battery.connect(data, joints["dof"].tolist(), self._model.parameters["kt"]),
            *(data.qpos, data.qvel, data.qfrc_actuator, data.qfrc_smooth, data.qfrc_damper),
            *(data.qfrc_constraint, data.ctrl, model.dof_frictionloss, model.dof_damping),
        )


@kernel("the servo controller")
def _update(
    time_s: float,
    efc_type: np.ndarray,
    efc_id: np.ndarray,
    efc_force: np.ndarray,
    joints: np.ndarray,
    circuit: np.ndarray,
    qpos: np.ndarray,
    qvel: np.ndarray,
    qfrc_actuator: np.ndarray,
    qfrc_smooth: np.ndarray,
    qfrc_damper: np.ndarray,
    qfrc_constraint: np.ndarray,
    ctrl: np.ndarray,
    dof_frictionloss: np.ndarray,
    dof_damping: np.ndarray,
) -> bool:
    """Returns whether the ctrl or the target of a former position actuator needs a check."""
    is_restart = False
    for joint in joints:
        is_restart |= has_restarted(joint, time_s, qpos[joint.qpos], qvel[joint.dof])
    vin, needs_check = next_voltage(circuit, time_s, qfrc_actuator, is_restart), False
    for joint in joints:
        dof, q, dq = joint.dof, qpos[joint.qpos], qvel[joint.dof]
        elapsed_s = max(time_s - joint.updated_s, 0.0)
        is_new = has_restarted(joint, time_s, q, dq)
        joint.users_ctrl = math.nan
        # A state that was restored in mid-run brings torques of its own.
        is_users = time_s == 0 or (elapsed_s > 0 and not is_new)
        if joint.is_converted and ctrl[joint.ctrl] != joint.torque and is_users:
            joint.users_ctrl, needs_check = ctrl[joint.ctrl], True
        if is_new or not joint.torque_on:
            restart(joint, q)
            elapsed_s = 0.0
            if dq == 0:
                qvel[dof] = -0.0  # MuJoCo's way to wake a body that is already asleep.
        joint.updated_s, joint.last_q, joint.last_dq = time_s, q, dq

        target = min(max(joint.target, joint.lowest), joint.highest)
        if target != joint.target and abs(joint.target) > joint.warn_beyond:
            needs_check = True
        if joint.command_delay:
            target = delayed_target(joint, time_s, target)
        joint.inner_target = follow_target(joint, joint.inner_target, target, elapsed_s)
        error = joint.inner_target - q
        torque = motor_torque(joint, joint.kp, joint.speed_gain, vin, error, dq)
        torque = torque if joint.torque_on else 0.0
        set_conductance(circuit, dof, supply_conductance(joint, error) * joint.torque_on)
        if time_s == 0 and joint.is_converted and (is_new or torque != joint.torque):
            needs_check = True
        ctrl[joint.ctrl] = joint.torque = torque

        # What remains of qfrc_smooth is gravity, springs and applied forces.
        load = qfrc_smooth[dof] - qfrc_actuator[dof] - qfrc_damper[dof]
        external_torque = load + qfrc_constraint[dof]
        for row in range(len(efc_force)):
            if efc_type[row] > _FRICTION_ROW:  # Rows are sorted by type; contacts come last.
                break
            if efc_type[row] == _FRICTION_ROW and efc_id[row] == dof:  # By dof, not by joint.
                external_torque -= efc_force[row]
        dof_frictionloss[dof] = friction_limit(joint, qfrc_actuator[dof], external_torque, dq)
        dof_damping[dof] = joint.friction_viscous
    return needs_check


def _supply(
    model: ServoModel, resistance: float | None, vin_min: float | None, battery: Battery | None
) -> Battery:
    if battery is not None and (resistance is not None or vin_min is not None):
        raise InputError("Pass a battery, or else vin_drop_resistance and vin_min; not both.")
    ohms = 0.0 if resistance is None else real(resistance, "vin_drop_resistance", at_least=0)
    if model.motor.has_own_supply and (battery is not None or ohms):
        message = f"The {model.motor_name} runs on a steady {model.vin:g} V, and on no battery."
        warnings.warn(message, ServoWarning, stacklevel=3)
        return Battery(model.vin)
    return battery or Battery(model.vin, ohms, vin_min)


def _check_types(model: Any, mujoco_model: Any, mujoco_data: Any, battery: Any) -> None:
    import mujoco

    instance(model, "model", ServoModel)
    instance(mujoco_model, "mujoco_model", mujoco.MjModel)
    instance(mujoco_data, "mujoco_data", mujoco.MjData)
    if battery is not None:
        instance(battery, "battery", Battery)
    # A kernel does not check its indices.
    sizes = len(mujoco_data.qpos), len(mujoco_data.qvel), len(mujoco_data.ctrl)
    if sizes != (mujoco_model.nq, mujoco_model.nv, mujoco_model.nu):
        raise InputError("mujoco_data belongs to another model. Pass MjData(mujoco_model).")
