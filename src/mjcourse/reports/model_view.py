"""Load a user's model file, let it run, and make its viewer."""

import contextlib
import copy
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import mujoco
import numpy as np

from mjcourse.display.viewer import Motion, Viewer
from mjcourse.display.viewer.motion import collecting_warnings
from mjcourse.errors import InputError, blamed_on, choose
from mjcourse.io.numbers import parse_number
from mjcourse.io.text import read_source

SUFFIXES = (".xml", ".mjcf", ".urdf")
MOST_STEPS = 2_000_000
_FRAMES = 300, 3000  # The fewest and the most, where the run has that many steps.
_MOST_MJCF_CHARACTERS = 100_000
_FAR = 3.0  # Times the model's extent. A body that travels further is followed.


@dataclass(frozen=True)
class ModelRun:
    """A model file, run from its initial state or a keyframe, with its controls held."""

    path: Path
    text: str
    motion: Motion
    warnings: list[str]
    overlap: str
    """A sentence about the two geoms that overlap most at the start, if any do."""

    @property
    def drops_visuals(self) -> bool:
        """Whether it is a URDF whose visual shapes MuJoCo has left out, as it does by default."""
        return (
            all(tag in self.text for tag in ("<robot", "<visual"))
            and "discardvisual" not in self.text
        )

    @property
    def keyframes(self) -> list[str]:
        return list(_ids(self.motion.model.key, self.motion.model.nkey))


def run_model_file(
    path: Path, duration_s: float, keyframe: str = "", controls: Sequence[str] = ()
) -> ModelRun:
    """Compile an MJCF or URDF file, and simulate it. Each of `controls` is ACTUATOR=VALUE."""
    text = read_source(path)
    with blamed_on(path), collecting_warnings() as warnings:
        model = _compile(text, path.parent)
        steps = duration_s / model.opt.timestep if model.opt.timestep > 0 else np.inf
        if steps > MOST_STEPS:
            raise InputError(
                f"{duration_s:g} s at its time step of {model.opt.timestep:g} s is over"
                f" {MOST_STEPS:,} steps. Reduce --seconds, or use a longer time step."
            )
        data = _initial_data(model, keyframe, controls)
        overlap = _deepest_overlap(model, data)
        fps = float(np.clip(50 * duration_s, *_FRAMES)) / (duration_s or 1)
        motion = Motion.simulate(model, duration_s, data, fps=fps)
    return ModelRun(path, text, motion, list(dict.fromkeys(warnings + motion.warnings)), overlap)


def model_viewer(
    run: ModelRun, ghost: ModelRun | None = None, show: Sequence[str] = (), follow: str = ""
) -> Viewer:
    model, times = run.motion.model, run.motion.times_s
    description = (
        f"Bodies: {model.nbody - 1}. Geoms: {model.ngeom}. Degrees of freedom: {model.nv}."
        f" Actuators: {model.nu}. Mass: {model.body_mass.sum():.4g} kg."
        f" Extent: {model.stat.extent:.3g} m. Time step: {model.opt.timestep:g} s."
    )
    span_s = times[-1] - times[0]
    return Viewer(
        run.motion,
        description,
        ghost=ghost.motion if ghost else None,
        names=(run.path.name, ghost.path.name if ghost else ""),
        show=show,
        follow=follow or _traveller(run.motion),
        speed=1.0 if not 0 < span_s < 0.5 else 0.1 if span_s > 0.05 else 0.01,
        mjcf=run.text if len(run.text) <= _MOST_MJCF_CHARACTERS else "",
    )


def _compile(text: str, folder: Path) -> Any:
    if not text.strip():
        raise InputError("it is empty. Save the model, and try again.")
    # Text and relative paths, because MuJoCo may fail to open a path with accents on Windows.
    with contextlib.chdir(folder):
        try:
            return mujoco.MjModel.from_xml_string(text)
        except (ValueError, mujoco.FatalError) as error:
            raise InputError(f"MuJoCo cannot compile it. {str(error).strip()}") from None


def _initial_data(model: Any, keyframe: str, controls: Sequence[str]) -> Any:
    data = mujoco.MjData(model)
    if keyframe:
        key = choose(keyframe, _ids(model.key, model.nkey), "keyframe")
        mujoco.mj_resetDataKeyframe(model, data, key)
    for control in controls:
        name, _, text = control.rpartition("=")
        if not name or "," in text or (value := parse_number(text.strip())) is None:
            raise InputError(f"write --ctrl as ACTUATOR=VALUE, such as lift=1.4, not {control!r}.")
        actuator = choose(name.strip(), _ids(model.actuator, model.nu), "actuator")
        data.actuator(actuator).ctrl = value
    return data


def _deepest_overlap(model: Any, data: Any) -> str:
    mujoco.mj_fwdPosition(model, start := copy.copy(data))
    if not start.ncon or (deepest := min(start.contact, key=lambda one: one.dist)).dist > -1e-3:
        return ""
    names = (
        (model.geom(geom).name or f"geom {geom}") if geom >= 0 else "a flex"
        for geom in deepest.geom
    )
    return f"At the start, {' and '.join(names)} overlap by {-1e3 * deepest.dist:.3g} mm."


def _ids(element: Callable[[int], Any], count: int) -> dict[str, int]:
    """An element with no name goes by its number."""
    return {element(index).name or str(index): index for index in range(count)}


def _traveller(motion: Motion) -> int:
    """The root of the heaviest tree, if it would leave the picture; else 0, which is the world."""
    model = motion.model
    if model.nbody == 1 or motion.ending:
        return 0
    body = 1 + int(model.body_subtreemass[1:].argmax())
    path = np.array([frame.xpos[body] for frame in motion.frames])
    return body if np.ptp(path, axis=0).max() > _FAR * model.stat.extent else 0
