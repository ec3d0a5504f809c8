"""A car of four `attach_corner` corners on tyres, against `VehiclePlant`.

Both take a bend at over 4 m/s², straighten, and brake to a stop. Each of the `STAGES` removes one
more difference between them. Run this file to print the table of docs/validation.md.
"""

import copy
import functools
from types import SimpleNamespace

import mujoco
import numpy as np
import pytest

from mjcourse.constants import GRAVITY
from mjcourse.linkage import (
    Axle,
    attach_corner,
    double_wishbone,
    load_linkage,
    multi_link,
    preload_springs,
)
from mjcourse.tyre import load_tir
from mjcourse.vehicle import VehicleParams, VehiclePlant
from mjcourse.wheels import attach_tyres

MASS, INERTIAS, FRONT, REAR, HEIGHT = 1500.0, (500.0, 2200.0, 2500.0), 1.2, 1.5, 0.55
RADIUS, WHEEL_INERTIA, WHEEL_RATE, WHEEL_DAMPING, BRAKE_BIAS = 0.3, 1.0, 30_000.0, 2500.0, 0.7
WORLD = """<mujoco><option timestep="0.002" integrator="implicitfast"/><worldbody>
<geom type="plane" size="0 0 1"/><body name="car"><freejoint/>
<inertial pos="0 0 0" mass="1" diaginertia="1 1 1"/></body></worldbody></mujoco>"""

SPEED, FULL_RACK_M, PERIOD = 15.0, -0.007, 0.01
ROWS = np.arange(750)
IN_BEND, BRAKES_ON, BRAKING = 249, 330, 500
RACK_M = np.interp(ROWS, [0, 30, 250, 280], [0, FULL_RACK_M, FULL_RACK_M, 0])
FORCE_N = np.where(ROWS < BRAKES_ON, 300.0, -6000.0)

STAGES = {
    "plain": "the same rack and torques",
    "angles": "the plant gets the measured road-wheel angles",
    "trail": "no aligning moment",
    "camber": "no forces from camber",
    "split": "the plant gets the measured split of the load transfer",
    "relaxation": "relaxation lengths of 3 cm",
    "stiff": "springs and tyres 16 times as stiff",
}
CHANGES_TO_CAR = {"trail", "camber", "relaxation", "stiff"}
STIFFENING = 16
NO_EFFECT = {
    "trail": ("QDZ1", "QDZ2", "QDZ6", "QDZ8", "SSZ2"),
    "camber": ("PDX3", "PDY3", "PKY3", "PKY6", "PKY7", "PVY3"),
}


def sprung(template, stiffening=1):
    """A bundled corner, with the plant's rate at the wheel. Stiffening keeps the damping ratio."""
    corner = load_linkage(template.__name__)
    points, lever = dict(corner.hardpoints_m), corner.sweep().motion_ratio[0] ** 2
    shock = {
        "top_m": points.pop("shock_top"),
        "bottom_m": points.pop("shock_bottom"),
        "bottom_on": corner.mechanism.owner["shock_bottom"],
        "stiffness_n_per_m": stiffening * WHEEL_RATE / lever,
        "damping_n_s_per_m": np.sqrt(stiffening) * WHEEL_DAMPING / lever,
    }
    return template(points, shock=shock, tyre_radius_m=RADIUS)


def mass_moments(model):
    """The whole car's mass, its first moment, and its inertias about the chassis's origin."""
    data, columns = mujoco.MjData(model), np.zeros((6, model.nv))
    mujoco.mj_forward(model, data)
    for column, unit in zip(columns, np.eye(6, model.nv), strict=True):
        mujoco.mj_mulM(model, data, column, unit)
    mass, _, _, *inertias = columns.diagonal()
    return mass, mass * data.body("car").subtree_com, np.array(inertias)


def build(front, rear):
    """The chassis gets whatever the corners leave of the car's mass and inertia."""
    spec = mujoco.MjSpec.from_string(WORLD)
    corners = [
        attach_corner(
            spec,
            "car",
            one,
            axle + one.side[0],
            wheel_mass_kg=18,
            wheel_inertia_kg_m2=WHEEL_INERTIA,
            position_m=(x, 0, -HEIGHT),
            steering=steering,
        )
        for axle, left, x, steering in (("f", front, FRONT, "steer"), ("r", rear, -REAR, None))
        for one in (left, left.mirrored())
    ]
    mass, moment, inertias = mass_moments(spec.compile())
    chassis, added_kg = spec.body("car"), MASS - mass
    chassis.mass += added_kg
    chassis.ipos = centre = -moment / chassis.mass
    chassis.inertia += INERTIAS - inertias - chassis.mass * (centre @ centre - centre**2)
    chassis.pos = (0, 0, HEIGHT)
    preload_springs(spec, corners)
    return spec.compile(), corners


@functools.cache
def sedan(stiffening):
    return build(sprung(double_wishbone, stiffening), sprung(multi_link, stiffening))


def rolling(model, corners, speed):
    data = mujoco.MjData(model)
    data.qvel[0] = speed
    for one in corners:
        data.joint(one.wheel).qvel = speed / RADIUS
    return data


def observe(wheels, corners, bodies):
    """The plant's quantities, at the whole car's centre of mass and in the ground's plane."""
    model, data = wheels.model, wheels.data
    for stage in (mujoco.mj_kinematics, mujoco.mj_comPos, mujoco.mj_comVel, mujoco.mj_subtreeVel):
        stage(model, data)
    car, axles = data.body("car"), data.xmat[bodies, 1::3]
    heading = np.arctan2(car.xmat[3], car.xmat[0])
    steer = np.arctan2(-axles[:, 0], axles[:, 1]) - heading
    down = axles * axles[:, 2:] - (0, 0, 1)
    down /= np.linalg.norm(down, axis=1, keepdims=True)
    crowns = wheels.crown_radius_m[:, None]
    treads = data.xpos[bodies] + (RADIUS - crowns) * down - crowns * (0, 0, 1)
    arms, leftward = treads - car.subtree_com, wheels.fx * np.sin(steer) + wheels.fy * np.cos(steer)
    across = arms @ (-np.sin(heading), np.cos(heading), 0)
    return {
        "roll_moment": across @ wheels.fz - arms[:, 2] @ leftward,
        "place": car.subtree_com[:2].copy(),
        "speed": np.hypot(*car.subtree_linvel[:2]),
        "r": car.cvel[2],
        "ay": leftward.sum() / MASS,
        "fz": wheels.fz,
        "steer": steer,
        "rack": data.joint("steer_rack").qpos[0],
        "travel": [one.travel_m(data) for one in corners],
    }


@functools.cache
def drive_car(changes):
    stiffening = STIFFENING if "stiff" in changes else 1
    model, corners = sedan(stiffening)
    model, names = copy.copy(model), [one.wheel for one in corners]
    zeroed = {key: 0 for change in changes for key in NO_EFFECT.get(change, ())}
    tyre = load_tir("synthetic_car").replace(**zeroed)
    length_m = 0.03 if "relaxation" in changes else None
    tyre_rate = stiffening * tyre.carcass["VERTICAL_STIFFNESS"]
    data = rolling(model, corners, SPEED)
    wheels = attach_tyres(
        model,
        data,
        names,
        tyre,
        vertical_stiffness_n_per_m=tyre_rate,
        longitudinal_relaxation_m=length_m,
        lateral_relaxation_m=length_m,
    )
    bodies = [model.body(name).id for name in names]
    spins = [model.joint(name).dofadr[0] for name in names]
    model.dof_solimp[spins, :2] = 0.9999  # A brake is dry friction, which should not creep.
    drive, brake = np.repeat([[0, 1], [BRAKE_BIAS, 1 - BRAKE_BIAS]], 2, axis=1) * RADIUS / 2

    data.qpos[2] -= MASS * GRAVITY / (4 * tyre_rate)
    wheels.step(500)
    start, rows = observe(wheels, corners, bodies), []
    for rack_m, force_n in zip(RACK_M, FORCE_N, strict=True):
        data.ctrl[0], data.qfrc_applied[spins] = rack_m, max(force_n, 0) * drive
        model.dof_frictionloss[spins] = max(-force_n, 0) * brake
        wheels.step(round(PERIOD / model.opt.timestep))
        rows.append(observe(wheels, corners, bodies))
    columns = {key: np.array([row[key] for row in rows]) for key in start}
    return SimpleNamespace(**columns, start=start, tyre=tyre, corners=corners)


def drive_plant(car, changes):
    front, rear = (one.linkage for one in car.corners[::2])
    tracks = np.array([2 * one.sweep().contact_m[0, 1] for one in (front, rear)])
    springs = np.full(2, WHEEL_RATE)
    if "split" in changes:  # An axle's share of the roll moment goes as its rate times track².
        shares = np.diff(car.fz[IN_BEND])[::2] / tracks
        springs *= shares / shares.mean()
    if "angles" in changes:  # The plant cannot steer its rear wheels, so it gets the difference.
        delta = car.steer @ [0.5, 0.5, -0.5, -0.5]
    else:  # What this rack gives at the design height.
        full = np.radians(np.mean(Axle(front, "front", FRONT + REAR).steer_deg(FULL_RACK_M)))
        delta = full * car.rack / FULL_RACK_M
    params = VehicleParams(
        mass=MASS,
        inertia_diag=INERTIAS,
        cg_to_front=FRONT,
        cg_to_rear=REAR,
        cg_height=HEIGHT,
        track_front=tracks[0],
        track_rear=tracks[1],
        wheel_radius_nominal=RADIUS,
        wheel_inertia=WHEEL_INERTIA,
        spring_stiffness=list(np.repeat(springs, 2)),
        drive_type="RWD",
        brake_bias_front=BRAKE_BIAS,
        aero_drag_coeff=0,
        frontal_area=2.0,
    )
    plant = VehiclePlant(params, base_mu=1.0, control_dt=PERIOD, tyre=car.tyre)
    plant.reset([*car.start["place"], 0, car.start["speed"], 0, 0])
    held = (delta + np.r_[0, delta[:-1]]) / 2  # The mean over each period.
    rows = plant.rollout(np.column_stack([held, FORCE_N]))
    return SimpleNamespace(
        place=np.column_stack([rows["X"], rows["Y"]]),
        speed=np.hypot(rows["vx"], rows["vy"]),
        r=rows["r"],
        ay=rows["ay"],
        fz=rows["wheel"]["Fz"],
        delta=delta,
    )


def stopping_distance_m(run):
    return np.linalg.norm(run.place[-1] - run.place[BRAKES_ON - 1])


@functools.cache
def compare(stage):
    """The car less the plant, with the changes of every stage up to this one."""
    changes = frozenset(list(STAGES)[: list(STAGES).index(stage) + 1])
    car = drive_car(changes & CHANGES_TO_CAR)
    plant = drive_plant(car, changes)
    moving = plant.speed > 1  # Below that the plant's tyre is a damper, and the car's a spring.
    return SimpleNamespace(
        car=car,
        plant=plant,
        r_percent=100 * (car.r[IN_BEND] / plant.r[IN_BEND] - 1),
        worst_r_percent=100 * np.abs(car.r - plant.r).max() / plant.r[IN_BEND],
        ay=np.abs(car.ay - plant.ay)[moving].max(),
        speed=np.abs(car.speed - plant.speed)[moving].max(),
        load_n=np.abs(car.fz - plant.fz)[IN_BEND].max(),
        path_m=np.linalg.norm(car.place - plant.place, axis=1).max(),
        stop_m=stopping_distance_m(car) - stopping_distance_m(plant),
    )


def test_the_car_has_the_plants_mass_and_brakes_to_rest_after_a_real_bend():
    mass, moment, inertias = mass_moments(sedan(1)[0])
    assert [mass, *moment / mass, *inertias] == pytest.approx([MASS, 0, 0, HEIGHT, *INERTIAS])
    gap = compare("plain")
    for run in (gap.car, gap.plant):
        assert 4 < run.ay[IN_BEND] < 5 and run.speed[-1] < 0.01


def test_with_the_same_rack_the_car_turns_more_by_its_roll_steer():
    gap = compare("plain")
    car, plant = gap.car, gap.plant
    racks = car.rack[IN_BEND] * np.array([1, 1, 0, 0])
    ideal = [
        one.linkage.sweep(travel, rack).toe_deg[0] * side
        for one, travel, rack, side in zip(
            car.corners, car.travel[IN_BEND], racks, (-1, 1, -1, 1), strict=True
        )
    ]
    # The ideal toe is in the chassis's plane, which has rolled by 3°: that changes it by 0.2%.
    assert np.degrees(car.steer[IN_BEND]) == pytest.approx(ideal, abs=0.01)

    # The car understeers, so it gains no more in yaw rate, side force and transfer than in angle.
    extra = car.steer[IN_BEND] @ [0.5, 0.5, -0.5, -0.5] / plant.delta[IN_BEND] - 1
    assert 0.1 < extra < 0.2
    assert extra / 2 < gap.r_percent / 100 < extra
    assert extra / 2 < car.ay[IN_BEND] / plant.ay[IN_BEND] - 1 < extra
    # The heading is out by no more than that share of the turn, over the path's whole length.
    turned, length_m = PERIOD * plant.r.sum(), PERIOD * plant.speed.sum()
    assert gap.path_m < extra * turned * length_m

    # The tighter bend costs speed, and that alone accounts for the shorter stop, to 0.2% of it.
    distance_m, slower = stopping_distance_m(plant), (car.speed / plant.speed)[BRAKES_ON - 1]
    assert 0.98 < slower < 1
    assert gap.stop_m == pytest.approx(distance_m * (slower**2 - 1), abs=0.002 * distance_m)


@pytest.mark.parametrize(
    ("stage", "measure"),
    [
        ("angles", "r_percent"),
        ("angles", "stop_m"),
        ("trail", "r_percent"),
        ("camber", "speed"),
        ("split", "r_percent"),
        ("relaxation", "worst_r_percent"),
        ("stiff", "ay"),
        ("stiff", "load_n"),
    ],
)
def test_removing_a_cause_removes_most_of_the_gap_that_it_explains(stage, measure):
    before = compare(list(STAGES)[list(STAGES).index(stage) - 1])
    assert abs(getattr(compare(stage), measure)) < abs(getattr(before, measure)) / 2


def test_like_for_like_the_car_follows_the_plant():
    gap = compare("stiff")
    ay = gap.plant.ay[IN_BEND]
    # The springs leave a sixteenth of the plain car's gaps of up to 16%, in a steady bend far less.
    assert abs(gap.r_percent) < 0.1 and gap.worst_r_percent < 1
    # The car's forces are those of its last step, 2 ms old, and the steering's ramps last 0.3 s.
    assert gap.ay < 0.01 * ay + ay * 0.002 / 0.3
    # One step of braking is 8 mm/s, and 3 cm at the starting speed.
    assert gap.speed < 0.008 and abs(gap.stop_m) < 0.03
    # A heading that is out by 0.1% of 0.7 rad, over the 80 m that the car runs.
    assert gap.path_m < 0.056
    # The wheels' gyroscopic moment, below, is 20 N on each, and what roll is left adds less.
    assert gap.load_n < 40


@pytest.mark.parametrize("stage", ["plain", "stiff"])
def test_the_loads_in_the_bend_bear_the_bodys_lean_and_the_wheels_gyroscopic_moment(stage):
    car, row = compare(stage).car, IN_BEND
    gyroscopic = 4 * WHEEL_INERTIA * car.speed[row] / RADIUS * car.r[row]
    # The plant's forces have no moment about its centre of mass. The car's act where the treads
    # have moved to. 4 N·m is 0.1% of the side force's moment.
    assert -car.roll_moment[row] == pytest.approx(gyroscopic, abs=4)


def test_the_loads_under_braking_differ_by_the_moment_that_slows_the_wheels():
    gap = compare("stiff")
    slowing = -np.gradient(gap.plant.speed, PERIOD)[BRAKING]
    each_n = 4 * WHEEL_INERTIA * slowing / RADIUS / (FRONT + REAR) / 2
    # A sixteenth of the plain car's pitch is left, and adds about 1 N.
    expected = each_n * np.array([1, 1, -1, -1])
    assert (gap.car.fz - gap.plant.fz)[BRAKING] == pytest.approx(expected, abs=1.5)


def test_on_tyres_toe_jacks_a_rolling_car_only_by_the_side_force_of_its_slip_angle():
    corner = sprung(double_wishbone)
    at = corner.hardpoints_m  # Toe-in of 0.2°, and more in droop, so that the jacking feeds itself.
    toed_in = corner.moved(
        spindle=at["spindle"] - (3.5e-4, 0, 0), tie_inner=at["tie_inner"] - (0, 0, 0.025)
    )
    model, corners = build(toed_in, toed_in)
    plain = rolling(model, corners, 10.0)
    mujoco.mj_step(model, plain, 1500)
    data = rolling(model, corners, 10.0)
    wheels = attach_tyres(model, data, [one.wheel for one in corners], "synthetic_car")
    wheels.step(1500)

    travel_m = corners[0].travel_m(data)
    assert wheels.alpha[0] == pytest.approx(np.radians(toed_in.sweep(travel_m).toe_deg[0]), 0.02)
    # By virtual work. The preload's changing lever alters the wheel's rate by about a tenth.
    design = toed_in.sweep()
    widening = design.path_tangent(toed_in.carrier, design.contact_m)[0, 1]
    assert travel_m == pytest.approx(wheels.fy[0] * widening / WHEEL_RATE, rel=0.15)
    assert corners[0].travel_m(plain) < 5 * travel_m < 0


if __name__ == "__main__":
    for stage, change in STAGES.items():
        gap = compare(stage)
        print(
            f"| {change} | {gap.r_percent:+.2f}% | {gap.worst_r_percent:.1f}% | {gap.ay:.2f}"
            f" | {gap.speed:.3f} | {gap.load_n:.0f} | {gap.path_m:.2f} | {gap.stop_m:+.2f} |"
        )
