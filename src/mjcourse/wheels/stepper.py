"""Define `Wheels`, which steps a model with its tyres and holds their state."""

import copy
import warnings
from typing import Any

import mujoco
import numpy as np
from numpy.typing import ArrayLike

from mjcourse.compiled.engine import engine_of, raise_error
from mjcourse.errors import InputError
from mjcourse.tyre import Tyre
from mjcourse.tyre.coefficients import TYRE
from mjcourse.validation.arguments import real, real_array, whole
from mjcourse.validation.attributes import require_assignable
from mjcourse.wheels.geometry import name_of
from mjcourse.wheels.ground import ground_records
from mjcourse.wheels.intersections import MAX_TREE_DEPTH
from mjcourse.wheels.layout import INDEX, TOUCH
from mjcourse.wheels.linearisation import WHOLE_STATE, transition_matrices
from mjcourse.wheels.obstacles import add_contacts
from mjcourse.wheels.properties import follow_model
from mjcourse.wheels.step_kernel import (
    FAILED,
    MAX_TOUCHES,
    MODEL_CHANGED,
    OBSTACLES_PER_WHEEL,
    STEPPED_ELSEWHERE,
    step_tyres,
)

_RK4 = int(mujoco.mjtIntegrator.mjINT_RK4)
_INERTIAS = ("body_mass", "body_inertia", "body_ipos", "body_iquat", "dof_armature")
_RESULTS = ("fx", "fy", "fz", "mz", "kappa", "alpha", "gamma", "compression", "friction")


def _read_only(values: np.ndarray) -> np.ndarray:
    """A copy, so that a log keeps it. Writing into it would have no effect, and so is an error."""
    values = values.copy()
    values.flags.writeable = False
    return values


def _each(field: str, doc: str) -> Any:
    return property(lambda wheels: _read_only(wheels._records[field]), doc=doc)


class Wheels:
    """The tyres on a model, as `attach_tyres` returns them.

    Each array has an entry for each wheel, from the last step. Axes are ISO 8855's: x forward
    along the wheel, y to the left, and z out of the ground. In the air, all are zero.
    """

    fx = _each("fx", "The longitudinal force in N.")
    fy = _each("fy", "The side force in N.")
    fz = _each("fz", "The load in N, minus any load on the rim.")
    mz = _each("mz", "The aligning moment in N·m.")
    kappa = _each("kappa", "The slip ratio after relaxation: positive driving, and −1 locked.")
    alpha = _each("alpha", "The slip angle after relaxation, in rad: positive sliding to the left.")
    gamma = _each("gamma", "The camber to the ground, in rad: positive leaning to the right.")
    compression_m = _each("compression", "The vertical deflection.")
    friction = _each("friction", "The ground's friction, which multiplies the tyre's own.")
    radius_m = _each("radius", "The unloaded radius, on which the tyre rolls.")
    crown_radius_m = _each("crown_radius", "The radius of the tread's cross-section.")
    vertical_stiffness_n_per_m = _each("vertical_stiffness", "As given, read or chosen.")
    relaxation_m = _each("relaxation_length", "Rows of the longitudinal and the lateral length.")
    rolling_resistance = _each("rolling_resistance", "The resisting force divided by the load.")

    def __init__(
        self,
        model: Any,
        data: Any,
        tyres: tuple[Tyre, ...],
        records: np.ndarray,
        ground: np.ndarray,
        frictions: np.ndarray,
        fitted_to: np.ndarray | None = None,
    ) -> None:
        self._model, self._data, self._tyres, self._records = model, data, tyres, records
        self._ground, self._frictions, self._options = ground, frictions, model.opt
        self._engine = engine_of(model, data)
        self._engine["time"] = data.time
        self._touches = np.zeros(MAX_TOUCHES + OBSTACLES_PER_WHEEL * len(records), TOUCH)
        grounds, nodes = ground_records(model, ground)
        coefficients = np.concatenate([tyre.record for tyre in tyres]).astype(TYRE)
        stack = np.zeros(MAX_TREE_DEPTH, INDEX)
        ours = records, coefficients, grounds, nodes, self._touches, stack, frictions
        self._inertias = [getattr(model, name).reshape(-1) for name in _INERTIAS]
        self._fitted_to = self._step_and_inertias() if fitted_to is None else fitted_to.copy()
        self._arrays = self._engine, model.opt.gravity, *ours, self._fitted_to, *self._inertias
        self._addresses = np.array([(one.ctypes.data, len(one)) for one in self._arrays], INDEX)

    def __setattr__(self, name: str, value: Any) -> None:
        require_assignable(self, name, {})
        super().__setattr__(name, value)

    def __reduce__(self) -> tuple[Any, ...]:
        parts = self._tyres, self._records.copy(), self._ground, self._frictions, self._fitted_to
        return Wheels, (self._model, self._data, *parts)

    def __copy__(self) -> "Wheels":
        return self.copy()

    def __repr__(self) -> str:
        return f"<Wheels: {', '.join(self.names)}>"

    @property
    def model(self) -> Any:
        """The `MjModel`."""
        return self._model

    @property
    def data(self) -> Any:
        """The `MjData` that `step` advances."""
        return self._data

    @property
    def tyres(self) -> tuple[Tyre, ...]:
        """Each wheel's tyre."""
        return self._tyres

    @property
    def names(self) -> tuple[str, ...]:
        """The wheels' bodies."""
        return tuple(name_of(self._model, "body", body) for body in self._records["body"])

    @property
    def kernel_records(self) -> tuple[np.ndarray, ...]:
        """The ENGINE, the WHEELs and their TYREs, for a kernel of the library's own."""
        return self._engine, *self._arrays[2:4]

    @property
    def state(self) -> np.ndarray:
        """Each tyre's longitudinal and lateral strain. Assign to it, to restore it."""
        return _read_only(self._records["strain"])

    @state.setter
    def state(self, strain: ArrayLike) -> None:
        values = real_array(strain, "state")
        if values.shape != (shape := self._records["strain"].shape):
            raise InputError(f"state must have the shape {shape}, not {values.shape}.")
        self._records["strain"], self._engine["time"] = values, -np.inf

    def step(self, nstep: int = 1) -> None:
        """Advance the data as `mujoco.mj_step(model, data, nstep)` does, with the tyres' forces."""
        left = nstep if type(nstep) is int and nstep > 0 else whole(nstep, "nstep", at_least=0)
        options, found = self._options, 0
        step_s, is_rk4 = options.timestep, options.integrator == _RK4
        while left:
            try:
                done, found = step_tyres(left, step_s, is_rk4, found > 0, self._addresses)
            except SystemError as error:  # It wraps the exception of a user's MuJoCo callback.
                raise error.__cause__ or error from None
            left -= done
            if found:
                self._handle(found)

    def forward(self) -> None:
        """As `mujoco.mj_forward`, with the tyres' forces. No time passes."""
        saved, strain = np.empty(mujoco.mj_stateSize(self._model, WHOLE_STATE)), self.state
        mujoco.mj_getState(self._model, self._data, saved, WHOLE_STATE)
        was_reset = self._data.time < self._engine["time"][0]
        self.step()
        mujoco.mj_setState(self._model, self._data, saved, WHOLE_STATE)
        self.state = strain * (not was_reset)
        if self._options.integrator == _RK4:  # Its last stage has left the poses of a later time.
            mujoco.mj_step1(self._model, self._data)

    def _step_and_inertias(self) -> np.ndarray:
        return np.concatenate([[self._options.timestep], *self._inertias])

    def _handle(self, found: int) -> None:
        if found == MODEL_CHANGED:
            present = real_array(self._step_and_inertias(), "The model's time step and masses")
            self._fitted_to[0] = np.nan  # After an error, the next step must check again.
            follow_model(self._model, self._records)
            self._fitted_to[:] = present
            return
        if found == FAILED:
            raise_error(self._engine)
        if found == STEPPED_ELSEWHERE:
            message = "The data was stepped without tyres. Call wheels.step in place of mj_step."
            warnings.warn(message, stacklevel=3)
            return
        obstacles = self._touches[MAX_TOUCHES:][:found]
        add_contacts(self._model, self._data, self._records["body"], obstacles)

    def reset(self) -> None:
        """Relax the tyres, as after `mj_resetData`. `step` does so when the time has gone back."""
        for field in ("strain", *_RESULTS):
            self._records[field] = 0.0
        self._engine["time"] = -np.inf

    def copy(self) -> "Wheels":
        """The same tyres in the same state, on a copy of the data. The model is shared."""
        _, (model, data, *parts) = self.__reduce__()
        return Wheels(model, copy.copy(data), *parts)

    def linearise(self, eps: float = 1e-6) -> tuple[np.ndarray, np.ndarray]:
        """A and B of one step from the present state, which is kept, as `mjd_transitionFD` gives.

        The state is (position, velocity, activation, `state.ravel()`), with `nv` positions.
        """
        twin = self.copy()
        twin.forward()
        if not (twin.compression_m > (eps := real(eps, "eps", above=0))).any():
            raise InputError("No tyre carries a load. Step the model until it has settled on them.")
        return transition_matrices(twin, eps)
