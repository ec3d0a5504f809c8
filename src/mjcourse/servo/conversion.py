"""Convert a robot's position actuators to the plain motors that a controller drives."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np

from mjcourse.errors import InputError, blamed_on
from mjcourse.servo.actuators import (
    TARGET_RANGE,
    actuator_ids,
    actuator_row,
    target_range,
    why_not_a_plain_motor,
    why_not_on_a_hinge,
)
from mjcourse.servo.loading import ServoWarning
from mjcourse.validation.arguments import instance


def as_motors(spec: Any, actuator: str | Sequence[str] | None = None) -> list[str]:
    """Turn an `MjSpec`'s position actuators on hinges, or the named ones, into plain motors.

    Returns their names, for a `MujocoController`. An unnamed actuator gets its joint's name.
    Its `ctrlrange` then limits the servo's target, and its `forcerange` still limits the torque.
    If it raises, no actuator has changed.

    - `kp`, `kv`, `dampratio` and `timeconst` are dropped: the servo's firmware replaces them.
    - `gear` is removed from ranges and keyframes, so a target is always the joint's angle.
    - `ctrlrange` or `inheritrange` is kept as the custom numeric `NAME:target_range`.
    - `actuatorfrcrange` also limits the torque, including braking.
    - An actuator on a slide, ball, tendon or site, `<intvelocity>` and `<pid>` are skipped with a
      warning. A `delay`, or a second actuator with feedback on the joint, is an error.

    Give all the converted actuators to one controller. Its `update` raises if you write an angle to
    their `ctrl`. A restored state can look like that, so call `reset` after you restore one.
    """
    import mujoco

    instance(spec, "spec", mujoco.MjSpec)
    # Only the compiler resolves inheritrange, automatic limits and attached keyframes.
    model = spec.compile()
    with blamed_on(f"The model {spec.modelname!r}"):
        if actuator is None:
            chosen = _every_servo(model)
        else:
            chosen = list(dict.fromkeys(index for _, index in actuator_ids(model, actuator)))
        positions = [index for index in chosen if why_not_a_plain_motor(model, index)]
        for index in positions:
            _require_convertible(model, index)

    elements = list(spec.actuators)
    for index in positions:
        element = elements[index]
        element.name = element.name or _free_name(model, index, [one.name for one in elements])
        _store_target_range(spec, model, index, element.name)
        _make_motor(element, model, index)
    _convert_keyframes(spec, model, positions)
    return [elements[index].name for index in chosen]


def _every_servo(model: Any) -> list[int]:
    """The position actuators on hinges, and those that an earlier call has converted."""
    chosen, others = [], []
    for index in range(len(model.actuator_trntype)):
        if target_range(model, model.actuator(index).name) is not None:
            chosen.append(index)
        elif _has_position_feedback(model, index):
            if fault := _why_not_a_position_servo(model, index):
                others.append(f"{_label(model, index)} {fault}")
            else:
                chosen.append(index)
    if others:
        message = f"These actuators are left as they are, and still take ctrl: {'; '.join(others)}."
        warnings.warn(message, ServoWarning, stacklevel=3)
    return chosen


def _has_position_feedback(model: Any, index: int) -> bool:
    import mujoco

    is_affine = model.actuator_biastype[index] == int(mujoco.mjtBias.mjBIAS_AFFINE)
    return bool(is_affine and model.actuator_biasprm[index, 1] < 0)


def _why_not_a_position_servo(model: Any, index: int) -> str | None:
    import mujoco

    dynamics = mujoco.mjtDyn
    filters = (dynamics.mjDYN_NONE, dynamics.mjDYN_FILTER, dynamics.mjDYN_FILTEREXACT)
    if fault := why_not_on_a_hinge(model, index):
        return fault
    if (
        _has_position_feedback(model, index)
        and model.actuator_dyntype[index] in map(int, filters)
        and model.actuator_gaintype[index] == int(mujoco.mjtGain.mjGAIN_FIXED)
        and model.actuator_gainprm[index, 0] * _gear(model, index) != 0
        and model.actuator_plugin[index] < 0
    ):
        return None
    return "is not a <position> actuator, nor a <general> one like it"


def _require_convertible(model: Any, index: int) -> None:
    label = _label(model, index)
    if fault := _why_not_a_position_servo(model, index):
        raise InputError(f"{label} {fault}. Leave it out, or declare it as a <motor> on a hinge.")
    if hasattr(model, "actuator_delay") and (delay := model.actuator_delay[index]):
        raise InputError(
            f"{label} has a delay, which on a motor would delay the torque and not the target."
            f" Set its delay to 0, and use servo.replace(command_delay={delay:g})."
        )
    targets = model.actuator_trnid[:, 0]
    for other in np.flatnonzero(targets == targets[index]).tolist():
        is_disabled = (model.opt.disableactuator >> int(model.actuator_group[other])) & 1
        has_feedback = model.actuator_biastype[other] and model.actuator_biasprm[other, 1:3].any()
        if (
            other != index
            and has_feedback
            and not (is_disabled or why_not_on_a_hinge(model, other))
        ):
            raise InputError(
                f"{_label(model, other)} drives the same joint as {label}, and would work"
                " against the servo. Delete one of them from the spec."
            )


def _label(model: Any, index: int) -> str:
    name = model.actuator(index).name
    return f"the actuator {name!r}" if name else f"the unnamed actuator {index}"


def _free_name(model: Any, index: int, taken: list[str]) -> str:
    name = model.joint(int(model.actuator_trnid[index, 0])).name or f"servo{index}"
    while name in taken:
        name += "_servo"
    return str(name)


def _gear(model: Any, index: int) -> float:
    return float(model.actuator_gear[actuator_row(model, "actuator_outadr", index), 0])


def _angle(model: Any, index: int, ctrl: Any) -> Any:
    """The joint angle at which the actuator's force, gain·ctrl + b₀ + b₁·gear·q, is zero."""
    offset, slope = model.actuator_biasprm[index, :2]
    gain = model.actuator_gainprm[index, 0]
    return (gain / -slope * ctrl + offset / -slope) / _gear(model, index)


def _store_target_range(spec: Any, model: Any, index: int, name: str) -> None:
    """As custom data, which reaches the compiled model and saved XML. 0 to 0 means no limit."""
    row = actuator_row(model, "actuator_ctrladr", index)
    ends = _angle(model, index, model.actuator_ctrlrange[row])
    numeric = spec.add_numeric()
    numeric.name, numeric.size = name + TARGET_RANGE, 2
    numeric.data = sorted(ends) if model.actuator_ctrllimited[row] else [0.0, 0.0]


def _make_motor(element: Any, model: Any, index: int) -> None:
    import mujoco

    element.forcerange = np.sort(model.actuator_forcerange[index] * _gear(model, index))
    element.gear = [1, 0, 0, 0, 0, 0]
    element.gaintype, element.biastype = mujoco.mjtGain.mjGAIN_FIXED, mujoco.mjtBias.mjBIAS_NONE
    element.dyntype, element.actdim = mujoco.mjtDyn.mjDYN_NONE, 0
    element.gainprm[:], element.biasprm[:], element.dynprm[:] = 0, 0, 0
    element.gainprm[0] = element.dynprm[0] = 1
    element.inheritrange, element.actearly = 0, False
    element.ctrllimited = element.actlimited = mujoco.mjtLimited.mjLIMITED_FALSE
    element.ctrlrange = element.actrange = [0, 0]
    if hasattr(element, "ctrlspec"):  # In MuJoCo 4, a position actuator declares its input.
        element.ctrlspec = 0


def _convert_keyframes(spec: Any, model: Any, positions: list[int]) -> None:
    """Drop the filters' states. `ctrl` stays a target, as programs read it for the home pose."""
    states = [
        model.actuator_actadr[index] + offset
        for index in positions
        for offset in range(model.actuator_actnum[index])
    ]
    for number, key in enumerate(spec.keys):
        if len(key.act):
            key.act = np.delete(model.key_act[number], states).tolist()
        if len(key.ctrl):
            ctrl = model.key_ctrl[number].copy()
            for index in positions:
                row = actuator_row(model, "actuator_ctrladr", index)
                ctrl[row] = _angle(model, index, ctrl[row])
            key.ctrl = ctrl.tolist()
