"""A ride's cost beside a bare loop of `mj_step` on the same model, for the same simulated time.

Exits non-zero if a figure misses its target. Run it on an idle machine.
"""

import sys
from collections.abc import Iterator
from functools import partial
from typing import Any

import mujoco
import numpy as np
from measuring import Figure, median_seconds, report

from mjcourse.bike import (
    Bike,
    Route,
    assist_law,
    bike_xml,
    leaning_bike,
    load_bike,
    planar_ride,
    ride,
    ride_each,
)

DURATION_S = 18.0


def bare(model: Any, torque_n_m: float) -> None:
    """With nothing built or read."""
    data = mujoco.MjData(model)
    data.ctrl[0] = torque_n_m
    for _ in range(round(DURATION_S / model.opt.timestep)):
        mujoco.mj_step(model, data)


def on_threads(label: str, cases: list[dict[str, Any]]) -> Figure:
    one, two = median_seconds(partial(ride_each, cases, 1), partial(ride_each, cases, 2), rounds=9)
    return Figure(f"eight {label}: times faster on two threads", one / two, at_least=1.7)


def planar() -> Iterator[Figure]:
    # This torque covers about the same road.
    loop, plain, full, own, lumped = median_seconds(
        partial(bare, mujoco.MjModel.from_xml_string(bike_xml()), 27.0),
        ride,
        partial(ride, bike=Bike.full()),
        partial(ride, controller=lambda sensors: assist_law(sensors), period_s=0.02),
        planar_ride,
    )
    yield Figure("18 s of bare mj_step (ms)", 1000 * loop)
    yield Figure("a ride, in bare loops", plain / loop, at_most=1.3)
    yield Figure("a ride of the full bike", full / loop, at_most=1.3)
    yield Figure("a ride with a Python controller at 50 Hz", own / loop)
    yield Figure("the lumped model", lumped / loop, at_most=0.1)
    yield on_threads("rides", [{"cargo_kg": kg} for kg in range(0, 80, 10)])


def along_a_route() -> Iterator[Figure]:
    bike, x = load_bike("long_john"), np.linspace(0, 150, 300)
    slalom = {"terrain": False, "bike": bike, "route": Route(np.column_stack([x, np.sin(x / 4)]))}
    # On tyres, this model's wheels have no contacts. Without tyres, they need them.
    model = leaning_bike(bike, 50.0).model
    airborne = model.__copy__()
    airborne.opt.gravity[:] = 0
    model.geom_contype[model.geom_type == int(mujoco.mjtGeom.mjGEOM_CYLINDER)] = 1
    model.body_contype[model.geom_bodyid[model.geom_contype == 1]] = 1
    loop, free, routed = median_seconds(
        partial(bare, model, 10.0),
        partial(bare, airborne, 0.0),
        lambda: ride(DURATION_S, 50.0, **slalom),  # type: ignore[arg-type]
    )
    yield Figure("18 s of the leaning bike on MuJoCo's contacts (ms)", 1000 * loop)
    yield Figure("a ride along a slalom, in those loops", routed / loop, at_most=1.3)
    yield Figure("the same, in loops with no contact and no force", routed / free)
    yield on_threads("slaloms", [slalom | {"cargo_kg": kg} for kg in range(0, 80, 10)])


if __name__ == "__main__":
    sys.exit(report([*planar(), *along_a_route()]))
