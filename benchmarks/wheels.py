"""A step of a car on tyres, beside the same model's step on MuJoCo's own contacts.

Exits non-zero if a figure misses its target. Run it on an idle machine.
"""

import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import mujoco
import numpy as np
from measuring import Figure, median_seconds, report

from mjcourse.wheels import attach_tyres

STEPS, SPEED_MPS = 2000, 8.0
NAMES = ["fl", "fr", "rl", "rr"]
_WAVES = 0.5 + 0.5 * np.outer(np.sin(np.linspace(0, 9, 60)), np.sin(np.linspace(0, 30, 300)))
GROUNDS = {
    "a plane": '<geom type="plane" size="0 0 1"/>',
    "a box": '<geom type="box" size="99 99 1" pos="0 0 -1"/>',
    "1,000 boxes": "".join(
        f'<geom type="box" size="1 1 1" pos="{x} {y} -1"/>'
        for x in range(-10, 90, 2)
        for y in range(-20, 20, 2)
    ),
    "a height field": '<geom type="hfield" hfield="waves" pos="30 0 -0.1"/>',
    "a mesh": '<geom type="mesh" mesh="slab"/>',
}


def car(ground: str, shape: str) -> tuple[Any, Any]:
    """A rigid car that rolls into a gentle bend."""
    wheels = "".join(
        f"""<body name="{name}" pos="{x} {y} -0.2" euler="0 0 {x > 0:d}">
          <joint axis="0 1 0"/><geom {shape} mass="20"/></body>"""
        for name, x, y in zip(NAMES, (1.2, 1.2, -1.4, -1.4), (0.75, -0.75) * 2, strict=True)
    )
    corners = " ".join(f"{x} {y} {z}" for x in (-99, 99) for y in (-99, 99) for z in (-1, 0))
    model = mujoco.MjModel.from_xml_string(f"""<mujoco><option integrator="implicitfast"/>
      <asset><mesh name="slab" vertex="{corners}"/><hfield name="waves" nrow="60" ncol="300"
        size="45 9 0.1 1" elevation="{" ".join(map(str, _WAVES.ravel()))}"/></asset>
      <worldbody>{ground}<body pos="0 0 0.5"><freejoint/>
        <inertial pos="0 0 0" mass="1200" diaginertia="500 1700 2000"/>{wheels}
      </body></worldbody></mujoco>""")
    return model, mujoco.MjData(model)


def drive(model: Any, data: Any, step: Callable[[int], None], at_once: bool) -> None:
    mujoco.mj_resetData(model, data)
    data.qvel[0], data.qvel[6:] = SPEED_MPS, SPEED_MPS / 0.3
    for _ in range(1 if at_once else STEPS):
        step(STEPS if at_once else 1)


def stepping() -> Iterator[Figure]:
    cylinder, sphere = 'type="cylinder" size="0.3 0.1" zaxis="0 1 0"', 'size="0.3"'
    cases = [(name, ground, cylinder) for name, ground in GROUNDS.items()]
    for name, ground, shape in [*cases, ("spheres on a plane", GROUNDS["a plane"], sphere)]:
        plain, tyred = car(ground, shape), car(ground, shape)
        wheels = attach_tyres(*tyred, NAMES, "synthetic_car")
        steps: list[Any] = [partial(mujoco.mj_step, *plain), wheels.step]
        contacts, tyres, contacts_singly, tyres_singly = median_seconds(
            *(
                partial(drive, *pair, step, at_once)
                for at_once in (True, False)
                for pair, step in zip((plain, tyred), steps, strict=True)
            )
        )
        yield Figure(f"{name}: a step on contacts (µs)", 1e6 * contacts / STEPS)
        yield Figure("  on tyres, over that", tyres / contacts, at_most=1.2)
        yield Figure(
            "  the same, one step in each call", tyres_singly / contacts_singly, at_most=1.2
        )


if __name__ == "__main__":
    sys.exit(report(stepping()))
