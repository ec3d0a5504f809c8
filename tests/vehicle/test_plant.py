"""The plant's surface: stepping, rollouts, snapshots, linear models, the road, and errors."""

import copy
import dataclasses
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.path import Path as Outline

from mjcourse.vehicle import VehicleParams, VehiclePlant, rollout_batch

START = [1.0, 2.0, 0.3, 20.0, 0.2, 0.1]
INPUTS = np.random.default_rng(0).uniform([-0.1, -9000], [0.1, 6000], (40, 2))
SQUARE = [(0, 0), (10, 0), (10, 10), (0, 10)]


def started(config="tir_sedan", **options):
    plant = VehiclePlant(config, friction_map=[(10, 25, 0.3)], **options)
    plant.reset(START)
    return plant


def test_a_rollout_equals_stepping_bit_for_bit():
    plant = started(steer_deadtime_s=0.1)
    for row, u in zip(started(steer_deadtime_s=0.1).rollout(INPUTS), INPUTS, strict=True):
        obs = plant.step(u)
        assert all(type(value) is float for value in obs["wheel"][0].values())
        assert obs.pop("wheel") == [
            {key: one[key] for key in one.dtype.names} for one in row["wheel"]
        ]
        assert obs == {key: row[key] for key in row.dtype.names if key != "wheel"}


def test_reset_restore_and_copies_repeat_a_run_bit_for_bit():
    plant = started(steer_deadtime_s=0.1)
    whole = plant.rollout(INPUTS)
    plant.gear = "reverse"
    plant.reset(START)
    plant.rollout(INPUTS[:15])
    snapshot, seen = plant.snapshot(), plant.observe()
    copies = [copy.deepcopy(plant), pickle.loads(pickle.dumps(plant))]
    plant.step([0.3, 5000])
    assert plant.restore(snapshot) == seen
    for one in (plant, *copies):
        assert one.rollout(INPUTS[15:]).tobytes() == whole[15:].tobytes()


@pytest.mark.parametrize("threads", [1, 3, None])
def test_a_batch_equals_its_cars_alone(threads):
    def cars():
        sedans = (VehicleParams.from_yaml(name) for name in ("tir_sedan", "peaky_sedan"))
        return [started(one.replace(mass=mass)) for one in sedans for mass in (1200, 1900)]

    each = np.stack([INPUTS * scale for scale in (1, 0.5, -1, 0.2)])
    for inputs, own in ((INPUTS, [INPUTS] * 4), (each, each)):
        alone = np.stack([car.rollout(rows) for car, rows in zip(cars(), own, strict=True)])
        assert rollout_batch(cars(), inputs, threads).tobytes() == alone.tobytes()
        assert len(set(alone["X"][:, -1])) == 4


def test_nothing_to_roll_out_gives_nothing():
    assert started().rollout([]).shape == (0,)
    assert rollout_batch([], INPUTS).shape == (0, 40)


@pytest.mark.parametrize(
    ("wheels", "lag", "size"), [(False, 0.0, 6), (False, 0.1, 7), (True, 0.1, 11)]
)
def test_the_linear_models_error_is_of_second_order_in_the_input(wheels, lag, size):
    plant = VehiclePlant("tir_sedan", steer_deadtime_s=lag)
    plant.reset(START)
    plant.rollout([[0.03, 800.0]] * 20)
    before, u0 = plant.snapshot(), np.array([0.03, 800.0])
    model = plant.linearize(u0, wheels=wheels)
    assert (
        plant.snapshot() == before and model.A.shape == (size, size) and model.B.shape == (size, 2)
    )
    errors = []
    # Without the wheels' states, the model omits the short lag after a change of force.
    for u in (u0 + [0.004, 200 * wheels], u0 + [0.002, 100 * wheels]):
        plant.restore(before)
        obs = plant.step(u)
        errors.append(
            np.linalg.norm(model.predict(model.x0, u)[:6] - [obs[key] for key in model.states[:6]])
        )
    assert errors[0] / errors[1] == pytest.approx(4, rel=0.1)


@pytest.mark.parametrize("control_dt", [0.002, 0.05])
def test_a_linear_model_without_wheels_accelerates_as_the_plant_does(control_dt):
    plant, steps = VehiclePlant("tir_sedan", control_dt=control_dt), round(2 / control_dt)
    plant.reset([0, 0, 0, 20, 0, 0])
    plant.rollout([[0.0, 250.0]] * (steps // 4))
    start, model = plant.snapshot(), plant.linearize([0.0, 250.0])
    speeds, change = [], np.zeros(6)
    for force in (250.0, 260.0):
        plant.restore(start)
        speeds.append(plant.rollout([[0.0, force]] * steps)["vx"][-1])
    for _ in range(steps):
        change = model.A @ change + model.B @ [0.0, 10.0]
    # The plant's lag of about 7 ms is 0.35% of the 2 s.
    assert change[3] == pytest.approx(speeds[1] - speeds[0], rel=0.005)


def test_at_zero_force_the_linear_model_is_that_of_driving():
    plant = VehiclePlant(VehicleParams().replace(drive_split_front=0.0, brake_bias_front=0.8))
    plant.reset([0, 0, 0, 15, 0, 0])
    plant.rollout([[0.05, 0.0]] * 20)
    drive, zero, barely_braking, brake = (
        plant.linearize([0.05, force]).B[5, 1] for force in (0.1, 0.0, -1e-6, -0.1)
    )
    assert abs(drive / brake - 1) > 0.1
    assert (zero, barely_braking) == pytest.approx((drive, brake), rel=1e-3, abs=0)


def test_the_linear_model_has_the_single_track_models_eigenvalues():
    plant, m, inertia, a, b, v = VehiclePlant("tir_sedan"), 1500, 2500, 1.2, 1.5, 25.0
    plant.reset([0, 0, 0, v, 0, 0])
    front, rear = 2 * plant.vehicle.tire.params.cornering_stiffness(
        m * 9.81 * np.array([b, a]) / 5.4
    )
    moment = b * rear - a * front
    single_track = [
        [-(front + rear) / (m * v), moment / (m * v) - v],
        [moment / (inertia * v), -(a**2 * front + b**2 * rear) / (inertia * v)],
    ]
    model = plant.linearize([0.0, 250.0])
    ours = np.log(np.linalg.eigvals(model.A[4:, 4:]).astype(complex)) / model.dt
    # Yawing also spins the outer wheels up, which adds 2% to the inertia.
    assert np.sort(ours) == pytest.approx(np.sort(np.linalg.eigvals(single_track)), rel=0.03)
    assert model.A[0, 3] == pytest.approx(model.dt, rel=0.01)
    assert model.A[3, 3] == pytest.approx(1 - model.dt * 1.225 * 0.66 * v / 1580, abs=5e-5)


def test_bands_blend_outside_and_the_lowest_wins():
    plant = VehiclePlant(friction_map=[(10, 20, 0.3), (18, 30, 0.5), (50, 60, 1.1)])
    expected = {
        8.9: 0.9,
        9.5: 0.6,
        10: 0.3,
        19: 0.3,
        20.2: 0.5,
        25: 0.5,
        30.5: 0.7,
        49.5: 1,
        55: 1.1,
    }
    assert {x: plant.friction(x) for x in expected} == pytest.approx(expected)
    segments = VehiclePlant(friction_map=[(0, 10, 0.9), (10, 20, 0.9)], base_mu=0.1)
    assert {segments.friction(x) for x in (9.01, 9.5, 10, 10.99)} == {0.9}
    sharp = VehiclePlant(friction_map=[(10, 20, 0.3)], blend_distance=0)
    assert (sharp.friction(9.999), sharp.friction(10)) == (0.9, 0.3)


def test_friction_is_read_under_each_wheel():
    plant = VehiclePlant(friction_map=[(10, 20, 0.3)], friction_map_right=[(0, 99, 0.5)])
    assert [wheel["mu"] for wheel in plant.reset([9, 0, 0, 5, 0, 0])["wheel"]] == [
        0.3,
        0.3,
        0.9,
        0.5,
    ]
    plant = VehiclePlant(friction_map_2d=[{"polygon": SQUARE, "mu": 0.2}], blend_distance=0.1)
    facing_up = plant.reset([10, -0.5, np.pi / 2, 5, 0, 0])
    assert [wheel["mu"] for wheel in facing_up["wheel"]] == [0.2, 0.9, 0.9, 0.9]


@given(st.integers(0, 2**32))
def test_a_polygon_agrees_with_matplotlib_and_with_sampled_distances(seed):
    rng = np.random.default_rng(seed)
    corners = rng.uniform(1, 5, 7) * np.exp(1j * np.sort(rng.uniform(0, 2 * np.pi, 7)))
    points = np.column_stack([corners.real, corners.imag])[:: rng.choice([-1, 1])]
    closed = np.vstack([points, points[:1]])
    patch = {"polygon": (points, closed)[seed % 2], "mu": 0.3}
    plant = VehiclePlant(friction_map_2d=[patch], blend_distance=2)
    edge = np.linspace(closed[:-1], closed[1:], 2001).reshape(-1, 2)
    for point in rng.uniform(-6, 6, (10, 2)):
        distance = 0 if Outline(closed).contains_point(point) else np.hypot(*(edge - point).T).min()
        assert plant.friction(*point) == pytest.approx(0.3 + 0.6 * min(distance / 2, 1), abs=1e-3)


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"friction_map": [(0, 1, 0.5), (5, 5, 0.5)]}, r"friction_map\[1\] must have x0 < x1"),
        ({"friction_map": [(0, 1, 1.3)]}, r"friction_map\[0\] mu must be above 0 and at most 1.2"),
        ({"friction_map": (0, 1, 0.5)}, r"friction_map\[0\] must be the 3 numbers"),
        ({"friction_map_left": [(0, np.nan, 0.5)]}, r"friction_map_left\[0\]\[1\] \(x1\)"),
        (
            {"friction_map_2d": [{"polygon": SQUARE[:2], "mu": 0.5}]},
            r"2d\[0\] polygon needs at least 3",
        ),
        ({"friction_map_2d": [{"polygon": SQUARE, "mu": 0}]}, r"friction_map_2d\[0\] mu"),
        ({"friction_map_2d": [{"points": SQUARE, "mu": 0.5}]}, r"friction_map_2d\[0\] must be"),
        (
            {"friction_map": [(0, 1, 0.5)], "friction_map_2d": [{"polygon": SQUARE, "mu": 0.5}]},
            "not both",
        ),
        ({"base_mu": 0}, "base_mu must be above 0"),
        ({"substep_dt": 0.0003}, "substep_dt = 0.0003 must divide control_dt"),
        ({"substep_dt": 0.2}, "must divide"),
        ({"substep_dt": 1e-12}, "may be 1,000,000"),
        ({"control_dt": "0.05"}, "control_dt must be a number"),
        ({"steer_deadtime_s": -1}, "steer_deadtime_s must be at least 0"),
        ({"blend_distance": -1}, "blend_distance"),
    ],
)
def test_a_bad_argument_is_named(options, complaint):
    with pytest.raises(ValueError, match=complaint):
        VehiclePlant(**options)


@pytest.mark.parametrize(
    ("call", "complaint"),
    [
        (lambda plant: plant.step([0.1]), "must be the 2 numbers"),
        (lambda plant: plant.step(None), "must be the 2 numbers"),
        (lambda plant: plant.step([0.1, np.inf]), r"u\[1\] \(fx_total_n\) must be a finite"),
        (lambda plant: plant.step(["0", 1]), r"u\[0\] \(delta_rad\) must be a number"),
        (lambda plant: plant.step([0.0, 10**400]), "must be a finite"),
        (lambda plant: plant.step([0, 1e300]), r"from -1e\+12 to 1e\+12"),
        (lambda plant: plant.reset([0, 0, 0, np.nan, 0, 0]), r"state0\[3\] \(vx\)"),
        (lambda plant: plant.reset([0, 0, 0, 1e9, 0, 0]), "vx must be"),
        (lambda plant: plant.rollout([[0, 0], [np.nan, 0]]), r"inputs\[1, 0\]"),
        (lambda plant: plant.rollout([[0, 0], [0, -1e99]]), r"inputs\[1, 1\]"),
        (lambda plant: plant.rollout(INPUTS.T), r"not of shape \(2, 40\)"),
        (lambda plant: rollout_batch([plant, plant], INPUTS), r"plants\[1\] is also plants\[0\]"),
        (lambda plant: rollout_batch([plant], [INPUTS] * 2), "is for 2 plants"),
        (lambda plant: setattr(plant, "gear", "R"), "no gear 'R'.*forward, reverse"),
    ],
)
def test_a_bad_call_is_named_and_leaves_the_plant_as_it_was(call, complaint):
    plant = started()
    before = plant.snapshot()
    with pytest.raises(ValueError, match=complaint):
        call(plant)
    assert plant.snapshot() == before


def test_the_view_is_read_only():
    plant = VehiclePlant()
    assert plant.vehicle.tire.model is plant.tire_model
    for holder, name in ((plant.vehicle.params, "mass"), (plant.vehicle.tire.params, "B_lat")):
        with pytest.raises(dataclasses.FrozenInstanceError):
            setattr(holder, name, 1.0)
    for name in ("control_dt", "base_mu", "steer_deadtime_s"):
        with pytest.raises(AttributeError):
            setattr(plant, name, 0.1)


def test_the_view_names_the_tyre_that_runs():
    plant = VehiclePlant(tyre="synthetic_car.tir")
    assert VehiclePlant(plant.vehicle.params).vehicle.tire.params == plant.vehicle.tire.params


# Here vy is very sensitive to the operating point: a speed 0.5% higher changes it by 3%.
@pytest.mark.parametrize(("wheels", "share"), [(True, 1e-3), (False, 0.02)])
def test_about_an_equilibrium_the_linear_model_follows_a_long_turn(wheels, share):
    plant, force = VehiclePlant("tir_sedan"), 0.0
    plant.reset([0, 0, 0, 20, 0, 0])
    for _ in range(200):  # If the speed drifted, the model would no longer be that of the plant.
        force -= 500 * plant.step([0.0, force])["ax"]
    start, model = plant.snapshot(), plant.linearize([0.0, force], wheels=wheels)
    ends, change = [], np.zeros(len(model.x0))
    for delta in (0.0, 1e-5):
        plant.restore(start)
        ends.append(plant.rollout([[delta, force]] * 40)[-1])
    for _ in range(40):
        change = model.A @ change + model.B @ [1e-5, 0.0]
    expected = [ends[1][name] - ends[0][name] for name in ("vy", "r")]
    assert change[4:6] == pytest.approx(expected, rel=share)
