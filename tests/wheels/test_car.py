"""A rigid car on tyres, against statics, the single-track model and the conservation of energy."""

import copy
import pickle

import mujoco
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mjcourse.errors import InputError
from mjcourse.tyre import SimpleTyre
from mjcourse.wheels import attach_tyres

G, MASS = 9.81, 1260
FRONT, REAR = 1.1 + 12 / 1260, 1.5 - 12 / 1260  # From the centre of mass, wheels included.
UNDERSTEER = [SimpleTyre(B_lat=7)] * 2 + [SimpleTyre(B_lat=11)] * 2
INTEGRATORS = [name[6:] for name in mujoco.mjtIntegrator.__members__]


def option(integrator, step_s=0.002):
    spelling = {"EULER": "Euler", "RK4": "RK4"}.get(integrator, integrator.lower())
    return f'integrator="{spelling}" timestep="{step_s}"'


@settings(max_examples=12)
@given(st.floats(0.1, 2.5), st.sampled_from(INTEGRATORS), st.sampled_from([0.001, 0.002, 0.004]))
def test_any_size_of_car_turns_as_the_single_track_model_does(car, scale, integrator, step_s):
    speed, base = 15 * np.sqrt(scale), 2.6 * scale
    steer = 0.5 * base / speed**2
    one = car(speed, UNDERSTEER, scale=scale, steer=steer, option=option(integrator, step_s))
    assert one.wheels.fz / (MASS * scale**3 * G) == pytest.approx(
        np.repeat([REAR, FRONT], 2) / 5.2, abs=0.002
    )
    one.run(3.0)
    now = np.linalg.norm(one.data.qvel[:2])
    gradient = (1 / 7 - 1 / 11) / 1.3 / G
    assert one.data.qvel[5] == pytest.approx(steer * now / (base + gradient * now**2), rel=0.01)


@pytest.mark.parametrize("integrator", INTEGRATORS)
@pytest.mark.parametrize("scale", [0.1, 1.0, 2.0])
def test_it_holds_on_a_slope(car, scale, integrator):
    one = car(scale=scale, slope=0.3, locked=True, tyre="synthetic_car", option=option(integrator))
    one.run(3.0)
    start = one.data.qpos[:3].copy()
    one.run(10.0)
    assert np.linalg.norm(one.data.qpos[:3] - start) < 1e-5 * scale
    assert one.wheels.fx.sum() / one.wheels.fz.sum() == pytest.approx(0.3, abs=1e-4)


def test_it_slides_down_a_slope_that_is_too_slippery(car):
    one = car(slope=0.3, locked=True, ground='<geom type="plane" size="0 0 1" friction="0.2"/>')
    one.run(1.0)
    grip = -SimpleTyre().forces(1.0, -1.0, 0.0, mu=0.2).fx
    expected = G * (0.3 - grip) / np.hypot(1, 0.3)
    assert np.linalg.norm(one.data.qacc[:3]) == pytest.approx(expected, rel=0.005)


def test_it_starts_and_stops_without_chatter(car):
    one, forces = car(), []
    one.data.ctrl[2:] = 300
    for _ in range(1000):
        one.wheels.step()
        forces.append(one.wheels.fx.sum())
    push = 600 / 0.3 * MASS / (MASS + 4 / 0.09)
    assert np.abs(np.array(forces[100:]) / push - 1).max() < 0.02

    one.data.ctrl[:], one.model.dof_frictionloss[6:], speeds = 0, 300, []
    one.model.dof_solimp[6:, :2] = 0.9999
    for _ in range(1500):
        one.wheels.step()
        speeds.append(one.data.qvel[0])
    # It rocks back on its tyres, smoothly: the acceleration never turns round from step to step.
    jerks = np.diff(speeds[100:], 2) / 0.002
    assert not ((jerks[1:] * jerks[:-1] < 0) & (np.abs(np.diff(jerks)) > 0.2)).any()
    assert min(speeds) > -0.15 and abs(speeds[-1]) < 1e-4


def test_it_coasts_to_a_stop_by_its_rolling_resistance(car):
    one = car(1.0, SimpleTyre(rolling_resistance=0.02))
    one.run(10.0)
    assert one.data.qpos[0] == pytest.approx((MASS + 4 / 0.09) / (2 * 0.02 * MASS * G), rel=0.005)
    assert abs(one.data.qvel[0]) < 1e-6


@settings(max_examples=10)
@given(st.floats(-20, 20), st.floats(-8, 8), st.floats(-4, 4), st.booleans())
def test_tyres_never_add_energy_in_a_spin(car, speed, sideways, yaw_rate, locked):
    one = car(speed, locked=locked)
    one.model.opt.enableflags |= mujoco.mjtEnableBit.mjENBL_ENERGY
    one.data.qvel[[1, 5]], energies = (sideways, yaw_rate), []
    for _ in range(20):
        one.run(0.2)
        springs = one.wheels.vertical_stiffness_n_per_m @ one.wheels.compression_m**2 / 2
        energies.append(one.data.energy.sum() + springs)
    # The carcass may give back what it stored: at most μ·m·g times half of its 3 cm of shear.
    assert np.diff(energies).max() < MASS * G * 0.015


def test_an_asymmetric_tyre_is_mirrored_so_the_car_runs_straight(car):
    one = car(20.0, "synthetic_car")
    one.run(5.0)
    assert abs(one.data.qpos[1]) < 1e-6 and abs(one.wheels.fy[0]) > 10


def test_the_users_own_forces_are_kept_and_act(car):
    one = car()
    one.data.body("fl").xfrc_applied[2], one.data.qfrc_applied[2] = -500.0, -250.0
    one.run(2.0)
    assert one.wheels.fz.sum() == pytest.approx(MASS * G + 750, rel=1e-4)
    assert np.abs(one.data.xfrc_applied).sum() == 500 and one.data.qfrc_applied.sum() == -250


def test_copies_and_resets_repeat_the_same_run(car):
    one = car(10.0, steer=0.1)
    one.run(0.5)
    twins = [one.wheels.copy(), copy.copy(one.wheels), copy.deepcopy(one.wheels)]
    twins.append(pickle.loads(pickle.dumps(one.wheels)))
    one.run(0.5)
    for twin in twins:
        twin.step(250)
        np.testing.assert_array_equal(twin.data.qpos, one.data.qpos)

    mujoco.mj_resetData(one.model, one.data)
    one.run(1.0)
    np.testing.assert_array_equal(one.data.qpos, car(steer=0.1).data.qpos)


def test_the_linearised_car_has_the_eigenvalues_of_the_single_track_model(car):
    one, v = car(20.0, UNDERSTEER, settings={"vertical_stiffness_n_per_m": 2e7}), 20.0
    one.run(0.5)
    before = one.data.qpos.copy()
    A, B = one.wheels.linearise()
    assert A.shape == (28, 28) and B.shape == (28, 4) and (one.data.qpos == before).all()
    inertia = 2000 + 4 * 0.6 + 30 * (1.1**2 + 1.5**2) + 60 * 0.75**2 + 4 * 0.75**2 / 0.09
    front, rear = 1.3 * MASS * G / 2.6 * np.array([7 * REAR, 11 * FRONT])
    lagged = [  # Side velocity, yaw rate, and the two axles' slip angles.
        [0, -v, -front / MASS, -rear / MASS],
        [0, 0, -FRONT * front / inertia, REAR * rear / inertia],
        [1 / 0.3, FRONT / 0.3, -v / 0.3, 0],
        [1 / 0.3, -REAR / 0.3, 0, -v / 0.3],
    ]
    slowest = max(np.linalg.eigvals(lagged), key=np.real)
    ours = np.log(np.linalg.eigvals(A) + 0j) / 0.002
    assert np.abs(ours - slowest).min() < 0.02 * abs(slowest)


@pytest.mark.parametrize(
    ("shape", "crown"),
    [
        ('<geom size="0.3"/>', 0.3),
        ('<geom type="ellipsoid" size="0.3 0.06 0.3"/>', 0.012),
        ('<geom type="mesh" mesh="tyre"/><geom size="0.1" contype="0" conaffinity="0"/>', 0),
        ('<body><geom type="cylinder" fromto="0 -0.1 0 0 0.1 0" size="0.3" mass="0"/></body>', 0),
    ],
)
def test_a_wheel_is_measured_however_it_is_drawn(car, shape, crown):
    turns = np.linspace(0, 2 * np.pi, 24, endpoint=False)
    points = [(0.3 * np.cos(a), y, 0.3 * np.sin(a)) for a in turns for y in (-0.1, 0.1)]
    mesh = f'<asset><mesh name="tyre" vertex="{" ".join(map(str, np.ravel(points)))}"/></asset>'
    one = car(5.0, shape=shape, extra=mesh)
    one.run(1.0)
    assert one.wheels.radius_m == pytest.approx(0.3) and one.data.ncon == 0
    assert one.wheels.crown_radius_m == pytest.approx(crown)
    assert one.data.qvel[0] == pytest.approx(5.0, rel=1e-4)


def test_a_steering_hinge_may_share_the_wheels_body_and_the_car_may_face_any_way(car):
    xml = car.xml().replace(
        '<joint name="fl"', '<joint axis="0 0 1" stiffness="1e4"/><joint name="fl"'
    )
    model = mujoco.MjModel.from_xml_string(
        xml.replace('<body name="car"', '<body euler="0 0 2" name="car"')
    )
    wheels = attach_tyres(model, mujoco.MjData(model), car.names)
    wheels.data.ctrl = 100
    wheels.step(1000)
    assert (wheels.kappa > 0).all()
    assert np.arctan2(*wheels.data.qvel[1::-1]) == pytest.approx(2, abs=0.01)


@pytest.mark.parametrize(
    ("design", "arguments", "message"),
    [
        ({}, {"bodies": ["fl", "rll"]}, "no body 'rll'. Did you mean rl"),
        ({}, {"bodies": ["car"]}, "The wheel car: it has no hinge"),
        ({}, {"bodies": ["fl", "fl"]}, "are the same wheel"),
        ({}, {"tyre": ["synthetic_car"] * 3}, "a list of 4"),
        ({}, {"tyre": "synthetic"}, "no file or preset"),
        ({}, {"forward": [0, 1, 0]}, "direction in which the wheels can roll"),
        ({}, {"vertical_stiffness_n_per_m": 200}, "sink to its rim"),
        ({}, {"radius_m": 0.6}, "geoms have a radius of 0.3 m"),
        (
            {"shape": '<body><joint axis="0 1 0"/><geom size=".3"/></body>'},
            {},
            "Is number 3 the wheel",
        ),
        ({}, {"vertical_stiffness_n_per_m": 1e10}, "The wheel fl: .* a step of 0.0001"),
        ({"option": 'timestep="0.05"'}, {}, "time step of 0.05 s"),
        ({"shape": '<geom type="box" size=".3 .1 .3"/>'}, {}, "not round about the joint fl"),
        ({"shape": '<geom size=".3"/><geom size=".3" pos="0 1 0"/>'}, {}, "two wheels"),
        ({"shape": "<site/>"}, {}, "give radius_m"),
        ({"ground": '<geom type="cylinder" size="9 1" pos="0 0 -1"/>'}, {}, "fl has no ground"),
        ({"ground": '<geom name="ball" size="1"/>'}, {"ground": ["ball"]}, "ball cannot be ground"),
    ],
)
def test_what_cannot_be_handled_is_refused_by_name(car, design, arguments, message):
    model = mujoco.MjModel.from_xml_string(car.xml(**design))
    masks = model.geom_contype.copy()
    with pytest.raises(InputError, match=message):
        attach_tyres(model, mujoco.MjData(model), **{"bodies": car.names} | arguments)
    assert (model.geom_contype == masks).all()


def test_slips_in_using_the_wheels_are_not_silent(car):
    one = car()
    with pytest.raises(ValueError, match="read-only"):
        one.wheels.state[:] = 0
    mujoco.mj_step(one.model, one.data)
    with pytest.warns(UserWarning, match="in place of mj_step"):
        one.wheels.step()
    mujoco.mj_resetData(one.model, one.data)
    with pytest.raises(InputError, match="settled"):
        one.wheels.linearise()


@pytest.mark.filterwarnings("error")
def test_forward_updates_the_sensors_and_leaves_the_run_as_it_was(car):
    sensor = '<sensor><framelinacc objtype="body" objname="car"/></sensor>'
    one = car(10.0, steer=0.1, extra=sensor)
    one.run(1.0)
    twin = one.wheels.copy()
    one.wheels.forward()
    sensed = one.data.sensordata.copy()
    one.wheels.step(), twin.step()
    assert sensed == pytest.approx(twin.data.sensordata) and sensed[2] == pytest.approx(G, rel=0.01)
    np.testing.assert_array_equal(one.data.qvel, twin.data.qvel)


def test_a_files_stiffness_gives_way_under_a_load_that_would_flatten_it(car):
    model = mujoco.MjModel.from_xml_string(car.xml().replace('mass="1200.0"', 'mass="9000"'))
    wheels = attach_tyres(model, mujoco.MjData(model), car.names, "synthetic_car")
    wheels.step(2000)
    assert wheels.fz.sum() == pytest.approx(9060 * G, rel=1e-3)


def test_a_model_may_get_its_tyres_again_but_not_in_two_sets(car):
    one = car()
    again = attach_tyres(one.model, mujoco.MjData(one.model), car.names, SimpleTyre())
    again.step(500)
    np.testing.assert_array_equal(again.data.qpos, one.data.qpos)
    with pytest.raises(InputError, match="tyre on fr already"):
        attach_tyres(one.model, one.data, ["fl"])


def test_errors_in_mujoco_and_in_callbacks_are_raised_in_python(car):
    one = car()

    def control(model, data):
        raise KeyError("mine")

    mujoco.set_mjcb_control(control)
    try:
        with pytest.raises(KeyError, match="mine"):
            one.wheels.step()
    finally:
        mujoco.set_mjcb_control(None)

    one = car(extra='<sensor><actuatorfrc actuator="fl"/></sensor>')
    one.model.sensor_type[0] = 999  # An error in C, on which MuJoCo would end the process.
    with pytest.raises(mujoco.FatalError, match="invalid"):
        one.wheels.step()
    assert not one.data.xfrc_applied.any()


def test_it_stays_at_rest_after_it_is_made_far_lighter(car):
    one = car(option='timestep="0.001"')
    one.model.body_inertia[2:] /= 30  # The old limits on the tyres' damping would be unstable.
    twin = one.wheels.copy()
    for wheels in (one.wheels, twin):
        wheels.data.qvel[6:] += 0.01
        wheels.step(2000)
        assert np.abs(wheels.fx).max() < 1 and np.abs(wheels.data.qvel[6:]).max() < 1e-3


def test_a_new_load_compresses_the_same_tyres_until_they_cannot_carry_it(car):
    one = car()
    stiffness = one.wheels.vertical_stiffness_n_per_m
    one.model.body_mass[1] += 600
    one.run(3.0)
    assert one.wheels.compression_m @ stiffness == pytest.approx((MASS + 600) * G, rel=1e-3)

    one.model.body_mass[1] = 15_000
    for _ in range(2):
        with pytest.raises(InputError, match="Attach the tyres again"):
            one.wheels.step()
    again = attach_tyres(one.model, one.data, car.names, SimpleTyre())
    again.step(2000)
    assert again.fz.sum() == pytest.approx(15_060 * G, rel=0.01)


def test_a_time_step_that_becomes_too_long_is_refused(car):
    one = car()
    one.model.opt.timestep = 0.05
    with pytest.raises(InputError, match="too long for the tyre of fl"):
        one.wheels.step()
