"""Step MuJoCo from inside a kernel, and read and write its arrays there."""

import ctypes
import functools
import threading
from pathlib import Path
from typing import Any, NoReturn

import mujoco
import numpy as np

from mjcourse.compiled.error_guard import MESSAGE_BYTES, function_address, guard_address
from mjcourse.compiled.kernels import equation
from mjcourse.compiled.pointers import address_of, call, doubles
from mjcourse.compiled.vectors import Vector, cross, minus, plus, row

_FUNCTIONS = ("mj_step", "mj_step1", "mj_step2", "mj_getState")
_IN_DATA = (
    *("qpos", "qvel", "ctrl", "qfrc_applied", "xfrc_applied", "qfrc_constraint", "sensordata"),
    *("energy", "xpos", "xmat", "xipos", "geom_xpos", "geom_xmat", "subtree_com"),
    *("cvel", "cdof", "cfrc_ext"),
)
_IN_MODEL = ("geom_size", "geom_rbound", "geom_friction", "dof_damping", "dof_frictionloss")
_SIZES = ("nq", "nv", "nu", "nbody", "ngeom", "nsensordata")
_OTHERS = ("model", "data", "guard", "message", "time_address")

ENGINE = np.dtype(
    [(name, np.int64) for name in (*_OTHERS, *_FUNCTIONS, *_IN_DATA, *_IN_MODEL, *_SIZES)]
    + [("time", float), ("text", np.uint8, MESSAGE_BYTES)]
)
"""The addresses of a model, its data and their arrays, by MuJoCo's names; and an error's text."""

_STATE_TIME = int(mujoco.mjtState.mjSTATE_TIME)
_loading = threading.Lock()


def engine_of(model: Any, data: Any) -> np.ndarray:
    """An array of one ENGINE. It must not be copied, nor outlive the model and the data."""
    engine = np.zeros(1, ENGINE)
    with _loading:
        values = dict(_function_addresses())
    values |= {name: address_of(getattr(data, name)) for name in _IN_DATA}
    values |= {name: address_of(getattr(model, name)) for name in _IN_MODEL}
    values |= {name: getattr(model, name) for name in _SIZES}
    values |= {"model": model._address, "data": data._address}
    values["message"] = engine["text"].ctypes.data
    values["time_address"] = engine["time"].ctypes.data
    for name, value in values.items():
        engine[name] = value
    return engine


def raise_error(engine: np.ndarray) -> NoReturn:
    """Raise the error that made `fails` true, as MuJoCo's own bindings would have."""
    text = engine["text"].tobytes().partition(b"\0")[0]
    raise mujoco.FatalError(text.decode(errors="replace"))


@equation
def fails(mj: Any, function: int) -> bool:
    """Call one of an ENGINE's functions. After an error, the kernel must return at once."""
    return call(mj.guard, function, mj.model, mj.data, mj.message) != 0


@equation
def simulation_time(mj: Any) -> float:
    """It is also kept in `mj.time`."""
    call(mj.mj_getState, mj.model, mj.data, mj.time_address, _STATE_TIME)
    return vector(mj.time_address, 1)[0]


@equation
def vector(address: int, length: int) -> np.ndarray:
    return doubles(address, 1, length)[0]


@equation
def body_velocity(mj: Any, body: int, root: int, point: Vector) -> tuple[Vector, Vector]:
    """The velocity of the body's point that is at `point`, and its angular velocity."""
    cvel = doubles(mj.cvel, 2 * mj.nbody, 3)
    angular = row(cvel, 2 * body)
    arm = minus(point, row(doubles(mj.subtree_com, mj.nbody, 3), root))
    return plus(row(cvel, 2 * body + 1), cross(angular, arm)), angular


@functools.cache
def _function_addresses() -> dict[str, int]:
    folder = Path(mujoco.__file__).parent
    library = ctypes.CDLL(str(min([*folder.glob("libmujoco.*"), *folder.glob("mujoco.dll")])))
    functions = {name: function_address(getattr(library, name)) for name in _FUNCTIONS}
    return functions | {"guard": guard_address(library)}
