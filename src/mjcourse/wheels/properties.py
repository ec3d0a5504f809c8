"""Choose a tyre's stiffness, damping and relaxation, and check that the time step can follow them.

Each is the user's value; or else the .tir file's, if it describes a wheel of this size; or else a
default that scales with the wheel's radius and load.
"""

import dataclasses
import functools
import math
from collections.abc import Mapping
from typing import Any

import mujoco
import numpy as np

from mjcourse.constants import GRAVITY
from mjcourse.errors import InputError
from mjcourse.tyre import TirTyre, Tyre, load_tir
from mjcourse.wheels.contact import MAX_COMPRESSION
from mjcourse.wheels.forces import MOST_STIFFNESS
from mjcourse.wheels.geometry import name_of
from mjcourse.wheels.layout import ACROSS, ALONG, NORMAL

# Over the radius.
_STATIC_COMPRESSION = 0.03
_RELAXATION_LENGTHS = (0.5, 1.0)
_MOST_SHEAR = 0.5

# Of a body that stands on its tyres with no suspension. A real tyre has far less, but then such a
# model would bounce on and on. With a suspension, it is scaled by the unsprung share of the load.
_VERTICAL_DAMPING_RATIO = 0.7
_DEFAULT_ROLLING_RESISTANCE = 0.01
_SAME_SIZE = 0.25

_synthetic_car = functools.cache(lambda: load_tir("synthetic_car"))


def default_tyre(radius: float, load: float) -> Tyre:
    """The bundled car tyre, scaled to this radius and load."""
    tyre = _synthetic_car().replace(UNLOADED_RADIUS=radius, FNOMIN=load, FZMAX=3 * load)
    return dataclasses.replace(tyre, carcass={}, rolling_resistance=_DEFAULT_ROLLING_RESISTANCE)


def initial_pose(model: Any) -> Any:
    """A new `MjData` with the model's kinematics and its factorised mass matrix."""
    posed = mujoco.MjData(model)
    mujoco.mj_kinematics(model, posed)
    for stage in (mujoco.mj_comPos, getattr(mujoco, "mj_makeM", mujoco.mj_crb), mujoco.mj_factorM):
        stage(model, posed)
    return posed


def weight_share(model: Any, records: np.ndarray, index: int) -> float:
    """One WHEEL's equal share of its vehicle's weight, in N."""
    root, gravity = records["root"][index], np.linalg.norm(model.opt.gravity) or GRAVITY
    # Unlike body_subtreemass, this sum is right before mj_setConst too.
    mass = model.body_mass[model.body_rootid == root].sum()
    return float(mass * gravity / np.sum(records["root"] == root))


def effective_masses(model: Any, posed: Any, records: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each WHEEL's contact point and axis, the mass that a force moves: at least, and alone.

    They are the inverses of a row's sum in |J·M⁻¹·Jᵀ|, which holds when all tyres push at once,
    and of its diagonal.
    """
    jacobians = np.zeros((len(records), 3, model.nv))
    for jacobian, wheel in zip(jacobians, records, strict=True):
        mujoco.mj_jac(model, posed, jacobian, None, wheel["initial_point"], wheel["body"])
    rows = (records["initial_axes"] @ jacobians).reshape(-1, model.nv)
    responses = np.zeros_like(rows)
    mujoco.mj_solveM(model, posed, responses, rows)
    inverse = np.abs(responses @ rows.T) + 1e-12
    return 1 / inverse.sum(axis=1).reshape(-1, 3), 1 / inverse.diagonal().reshape(-1, 3)


def fill_carcass(
    wheel: Any,
    tyre: Tyre,
    load: float,
    unsprung_share: float,
    step_s: float,
    given: Mapping[str, Any],
) -> None:
    """Set a WHEEL's properties. `given` holds the user's, or None, by `attach_tyres`'s names."""
    radius, masses = wheel["radius"], wheel["effective_mass"]
    stated = _from_file(tyre, radius) | {
        name: one for name, one in given.items() if one is not None
    }
    softest = 2 * load / (MAX_COMPRESSION * radius)
    if (own := given["vertical_stiffness_n_per_m"]) is not None and own < softest:
        raise InputError(
            f"a vertical_stiffness_n_per_m of {own:g} lets it sink to its rim. Under {load:.3g} N"
            f" it needs at least {softest:.2g} N/m."
        )
    if stated.get("vertical_stiffness_n_per_m", softest) < softest:
        del stated["vertical_stiffness_n_per_m"]  # The file's tyre is for a far lighter load.
    for name, value in stated.items():
        if np.isnan(value).any():
            raise InputError(
                f"in its tyre's file, the entry for {name} is not a number, or is set twice with"
                f" different values. Correct it, or give {name}."
            )
    default = min(
        load / (_STATIC_COMPRESSION * radius), MOST_STIFFNESS * masses[NORMAL] / step_s**2
    )
    stiffness = stated.get("vertical_stiffness_n_per_m", max(default, softest))
    longest_step_s = _longest_step_s(wheel, load, stiffness)
    if longest_step_s < step_s * (1 - 1e-9):
        raise InputError(
            f"it is too light for a tyre at a time step of {step_s:g} s. Use a step of"
            f" {0.95 * longest_step_s:.2g} s or less, or give the wheel its real mass and"
            f" inertia. Its radius is {radius:g} m, and its vertical stiffness {stiffness:.3g} N/m."
        )
    damping = 2 * _VERTICAL_DAMPING_RATIO * unsprung_share * math.sqrt(stiffness * load / GRAVITY)
    wheel["vertical_stiffness"] = stiffness
    wheel["vertical_damping"] = stated.get("vertical_damping_n_s_per_m", damping)
    names = {ALONG: "longitudinal_relaxation_m", ACROSS: "lateral_relaxation_m"}
    for axis, name in names.items():
        wheel["relaxation_length"][axis] = stated.get(name, _RELAXATION_LENGTHS[axis] * radius)
    wheel["rolling_resistance"] = stated.get("rolling_resistance", 0.0)


def _longest_step_s(wheel: Any, load: float, stiffness: float) -> float:
    needed = np.array([*[load / (_MOST_SHEAR * wheel["radius"])] * 2, stiffness])
    return math.sqrt((MOST_STIFFNESS * wheel["effective_mass"] / needed).min())


def follow_model(model: Any, records: np.ndarray) -> None:
    """Update the WHEELs after a change of masses or time step, or refuse if a tyre no longer fits.

    The tyres stay the same, as a real vehicle's do when it is loaded. The limits are twice as wide
    as those of `fill_carcass`, because a default may lie exactly on one of those.
    """
    records["effective_mass"] = effective_masses(model, initial_pose(model), records)[0]
    for index, wheel in enumerate(records):
        load, stiffness = weight_share(model, records, index), wheel["vertical_stiffness"]
        name = name_of(model, "body", wheel["body"])
        if not model.opt.timestep <= math.sqrt(2) * _longest_step_s(wheel, load, stiffness):
            raise InputError(
                "The time step or the masses have changed since attach_tyres, and the step is now"
                f" too long for the tyre of {name}. Attach the tyres again."
            )
        if load > stiffness * MAX_COMPRESSION * wheel["radius"]:
            raise InputError(
                f"The weight has grown since attach_tyres, and {load:.3g} N would press the tyre"
                f" of {name} to its rim. Attach the tyres again."
            )


def _from_file(tyre: Tyre, radius: float) -> dict[str, float]:
    """At the nominal load. Templates write 0 for what was not measured."""
    values = {"rolling_resistance": tyre.rolling_resistance}
    if isinstance(tyre, TirTyre):
        c, own_radius, load = (
            tyre.carcass,
            tyre.coefficients["UNLOADED_RADIUS"],
            tyre.nominal_load_n,
        )
        values["rolling_resistance"] = tyre.rolling_resistance or abs(
            c.get("QSY1", 0.0) * c.get("LMY", 1.0)
        )
        if abs(own_radius / radius - 1) <= _SAME_SIZE:
            # MF 5.2 fits the lengths, and MF 6.1 divides the slip stiffnesses by the carcass's.
            along = (
                c.get("PTX1", 0.0) * own_radius * tyre.coefficients["LFZO"] * c.get("LSGKP", 1.0)
            )
            across = (
                c.get("PTY1", 0.0) * own_radius * tyre.coefficients["LFZO"] * c.get("LSGAL", 1.0)
            )
            across *= math.sin(2 * math.atan2(1, c.get("PTY2", 0.0))) if c.get("PTY2") else 0.0
            if spring := c.get("LONGITUDINAL_STIFFNESS"):
                along = tyre.slip_stiffness(load) / spring
            if spring := c.get("LATERAL_STIFFNESS"):
                across = tyre.cornering_stiffness(load) / spring
            values |= {"longitudinal_relaxation_m": along, "lateral_relaxation_m": across}
            values["vertical_stiffness_n_per_m"] = c.get("VERTICAL_STIFFNESS", 0.0)
    return {name: abs(float(value)) for name, value in values.items() if value}


def fill_signs(wheel: Any, tyre: Tyre, side: float) -> None:
    """`side` is 1 on the vehicle's left and −1 on its right. At 0 the tyre is its file's."""
    wheel["mirror"] = side * tyre.numbers.side or (-1.0 if tyre.is_mirrored else 1.0)
    wheel["camber_sign"] = camber_sign(tyre)


def camber_sign(tyre: Tyre) -> float:
    """A file that is not in ISO's signs leaves camber's open. Its thrust is towards the lean."""
    if tyre.numbers.alpha_sign > 0:
        return 1.0
    right, left = tyre.forces(tyre.nominal_load_n, 0.0, 0.0, [0.01, -0.01]).fy
    return -1.0 if right > left else 1.0
