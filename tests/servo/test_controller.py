"""The controller in MuJoCo, against statics, and against the same robot built another way."""

import copy
import json
import pickle

import mujoco
import numpy as np
import pytest

from mjcourse.errors import InputError
from mjcourse.servo import (
    Battery,
    MujocoController,
    ServoWarning,
    load_config,
    load_model,
    synthetic_log,
)

MASS, LENGTH, GRAVITY = 0.6, 0.2, 9.80665
MOTORS = '<motor name="a" joint="ja"/><motor name="b" joint="jb"/>'


def robot(base="", actuators=MOTORS, joint="", timestep=0.002, more="", body=""):
    """Two arms on a heavy box that stands on the floor."""
    arms = "".join(
        f'<body pos="0 {y} 0.5" {body}><joint name="j{name}" axis="0 1 0" {joint}/>'
        f'<inertial pos="0 0 {-LENGTH}" mass="{MASS}" diaginertia="1e-9 1e-9 1e-9"/></body>'
        for name, y in (("a", 0.1), ("b", -0.1))
    )
    model = mujoco.MjModel.from_xml_string(
        f'<mujoco><option timestep="{timestep}" gravity="0 0 {-GRAVITY}"/><worldbody>'
        f'<geom type="plane" size="2 2 1"/><body pos="0 0 0.1">{base}'
        f'<geom type="box" size="1 1 0.1" mass="5000"/>{arms}</body></worldbody>'
        f"<actuator>{actuators}</actuator>{more}</mujoco>"
    )
    return model, mujoco.MjData(model)


def run(controllers, steps):
    model, data = controllers[0].mujoco_model, controllers[0].mujoco_data
    angles = []
    for _ in range(steps):
        for controller in controllers:
            controller.update()
        mujoco.mj_step(model, data)
        angles.append(data.qpos[-2:].copy())
    return np.array(angles)


def aimed(servo, names, simulation, **options):
    controller = MujocoController(servo, names, *simulation, **options)
    for name in controller.actuator:
        controller.set_q_target(name, {"a": 1.4, "b": -0.7}[name])
    return controller


@pytest.fixture
def servo():
    return load_model(motor_name="mx64", model="m6", vin=12)


def test_a_joint_on_a_floating_base_at_rest_gets_the_budget_of_a_fixed_one(servo):
    budgets = []
    for base in ("", "<freejoint/>"):
        model, data = robot(base)
        data.qpos[-2:] = 1.25, -0.6
        controller = aimed(servo, ["a", "b"], (model, data))
        for _ in range(400):  # Only the base settles: both robots hold their arms alike.
            data.qpos[-2:], data.qvel[-2:] = (1.25, -0.6), 0
            run([controller], 1)
        data.qvel[-2:] = 0
        controller.update()
        gravity = -MASS * GRAVITY * LENGTH * np.sin([1.25, -0.6])
        by_statics = servo.friction(data.qfrc_actuator[-2:], gravity, 0.0)[0]
        assert np.abs(data.qfrc_constraint[-2:]).min() > 0.1  # The friction rows do carry a force.
        # The base leans by a few µrad on its soft contacts.
        np.testing.assert_allclose(model.dof_frictionloss[-2:], by_statics, rtol=1e-4)
        budgets.append(model.dof_frictionloss[-2:].copy())
    np.testing.assert_allclose(*budgets, rtol=1e-4)


def test_limits_equalities_and_tendons_count_as_external_torque(servo):
    more = (
        '<tendon><fixed frictionloss="0.3"><joint joint="ja" coef="1"/></fixed></tendon>'
        '<equality><joint joint1="jb" polycoef="0.2 0 0 0 0"/></equality>'
    )
    model, data = robot(joint='range="-30 30"', more=more)
    controller = aimed(servo, ["a", "b"], (model, data))
    run([controller], 500)
    controller.update()
    # At rest, all that is not the motor or the joint's own friction is external.
    own = data.efc_force[data.efc_type == int(mujoco.mjtConstraint.mjCNSTR_FRICTION_DOF)]
    assert np.abs(data.qvel).max() < 1e-3 and len(set(data.efc_type)) == 4
    expected = servo.friction(data.qfrc_actuator, -data.qfrc_actuator - own, data.qvel)[0]
    np.testing.assert_allclose(model.dof_frictionloss, expected, rtol=1e-3)


def test_two_controllers_on_one_battery_equal_one_with_both_joints(servo):
    one = run([aimed(servo, ["a", "b"], robot(), vin_drop_resistance=0.7, vin_min=8)], 500)
    shared, battery = robot(), Battery(12, 0.7, 8)
    two = run([aimed(servo, name, shared, battery=battery) for name in "ba"], 500)
    np.testing.assert_array_equal(one, two)

    separate = robot()
    blind = run([aimed(servo, name, separate, vin_drop_resistance=0.7) for name in "ab"], 500)
    assert np.abs(blind - one).max() > 0.01


def test_a_battery_adds_the_currents_of_different_motors_and_can_run_down(servo):
    other, battery, simulation = (
        load_model(motor_name="mx106", model="m1"),
        Battery(12, 0.5),
        robot(),
    )
    controllers = [
        aimed(one, name, simulation, battery=battery) for one, name in ((servo, "a"), (other, "b"))
    ]
    run(controllers, 300)
    amps = np.abs(simulation[1].qfrc_actuator) @ [
        1 / one.parameters["kt"] for one in (servo, other)
    ]
    assert (battery.current, battery.voltage) == pytest.approx((amps, 12 - 0.5 * amps))
    battery.vin = 2.0
    run(controllers, 100)
    assert 0 < simulation[1].ctrl[0] < servo.torque(9, 0, 0, vin=2.0) and battery.voltage < 2


def test_without_friction_an_arm_droops_to_where_the_motor_balances_gravity():
    servo = load_model(motor_name="mx64", model="m1", kp=8, vin=12).replace(friction_base=0)
    q = run([aimed(servo, "a", robot())], 3000)[-1, 0]
    stiffness = servo.parameters["kt"] * 12 * 8 * 0.158 / servo.parameters["R"]
    assert stiffness * (1.4 - q) == pytest.approx(MASS * GRAVITY * LENGTH * np.sin(q), rel=1e-6)


@pytest.mark.parametrize(("motor_name", "model"), [("mx64", "m6"), ("sts3215", "m1")])
def test_mujoco_follows_the_bench(motor_name, model):
    servo = load_model(motor_name=motor_name, model=model).replace(q_offset=0)
    log = synthetic_log(servo, "sin_sin", mass=MASS, length=LENGTH)
    controller, angles = MujocoController(servo, "a", *robot(timestep=log.dt)), []
    for goal in log.goal_position:
        angles.append(controller.mujoco_data.qpos[0])
        controller.set_q_target("a", goal)
        run([controller], 1)
    # MuJoCo's friction is soft and a step late. With none at all, the gap is over 15 mrad.
    assert np.abs(angles - log.position).mean() < 0.003


def test_an_sts3215_ramps_to_its_target_by_the_simulations_clock():
    servo = load_model(motor_name="sts3215", model="m1", kp=1).replace(max_velocity=2.0)
    model, data = robot()
    controller = aimed(servo, "a", (model, data))
    for data.time, inner_target in ((5.0, 0.0), (5.25, 0.5), (5.25, 0.5), (0.0, 0.0), (1.0, 1.4)):
        controller.update()
        assert data.ctrl[0] == pytest.approx(servo.torque(inner_target, 0, 0))


def test_an_sts3215_that_is_switched_back_on_holds_where_it_hangs():
    controller = aimed(load_model(motor_name="sts3215", model="m1"), "a", robot())
    run([controller], 500)
    controller.set_torque_enable(False)
    hanging = run([controller], 3000)[-1, 0]
    controller.set_q_target("a", hanging)
    controller.set_torque_enable(True)
    assert np.abs(run([controller], 200)[:, 0] - hanging).max() < 0.015


def test_building_a_controller_leaves_the_state_and_replaces_the_xmls_joint(servo):
    model, data = robot("<freejoint/>", joint='damping="3" armature="2" frictionloss="1"')
    data.qpos[-2:], data.ctrl[:] = 0.3, 0.1
    for _ in range(10):
        mujoco.mj_step(model, data)
    model.stat.extent, before = 7.0, copy.copy(data)
    controller = MujocoController(servo, "a", model, data)
    for name in (
        "time",
        "qpos",
        "qvel",
        "ctrl",
        "xpos",
        "qacc_warmstart",
        "qfrc_bias",
        "efc_force",
    ):
        np.testing.assert_array_equal(getattr(data, name), getattr(before, name))
    controller.update()
    assert model.stat.extent == 7 and list(model.dof_armature[-2:]) == [
        servo.parameters["armature"],
        2,
    ]
    assert list(model.dof_damping[-2:]) == [servo.parameters["friction_viscous"], 3]


def test_torque_off_drops_one_arm_and_reset_holds_the_pose(servo):
    controller = aimed(servo, ["a", "b"], robot())
    data = controller.mujoco_data
    run([controller], 500)
    controller.set_torque_enable(False, "a")
    q = run([controller], 1000)[-1]
    assert abs(q[0]) < 0.3 and q[1] < -0.6 and data.ctrl[0] == 0
    assert [controller.get_torque_enable(name) for name in "ab"] == [False, True]
    controller.reset()
    assert controller.get_torque_enable("a") and controller.get_q_target("b") == q[1]
    controller.reset([0.1, 0.2])
    assert controller.get_q_target("b") == 0.2 and list(data.qpos) == list(q)


def test_a_new_model_acts_like_a_controller_built_with_it(servo):
    other = load_model(motor_name="mx106", model="m3", kp=8, vin=14)
    changed = aimed(servo, "a", robot(), vin_drop_resistance=0.5)
    changed.model = other
    np.testing.assert_array_equal(
        run([changed], 200), run([aimed(other, "a", robot(), vin_drop_resistance=0.5)], 200)
    )


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_copied_controllers_drive_their_own_copy_of_the_robot(servo, duplicate):
    simulation, battery = robot(), Battery(12, 0.5)
    controllers = [aimed(servo, name, simulation, battery=battery) for name in "ab"]
    run(controllers, 50)
    copies = duplicate(controllers)
    for one in (copies, controllers):
        one[0].set_q_target("a", -1.0)
    np.testing.assert_array_equal(run(copies, 100), run(controllers, 100))


@pytest.mark.parametrize(
    ("actuators", "names", "message"),
    [
        ('<position name="a" joint="ja"/>', "a", "feedback law of its own"),
        ('<motor name="a" joint="ja" gear="200"/>', "a", "has gear 200"),
        ('<general name="a" joint="ja" gainprm="2"/>', "a", "gain other than 1"),
        ('<general name="a" joint="ja" dyntype="filter"/>', "a", "dynamics of its own"),
        ('<motor name="a" joint="base"/>', "a", "not a hinge"),
        ('<motor name="a" site="s"/>', "a", "does not drive a joint"),
        ('<motor name="a" joint="ja"/><motor name="b" joint="ja"/>', ["a", "b"], "the same joint"),
        (MOTORS, ["a", "a"], "the same joint"),
        (MOTORS, "ja", "is a joint"),
        (MOTORS, "A", "Did you mean a?"),
        (MOTORS, [], "empty list"),
    ],
)
def test_only_plain_motors_are_taken(servo, actuators, names, message):
    simulation = robot('<joint name="base" type="slide"/><site name="s"/>', actuators)
    with pytest.raises(InputError, match=message):
        MujocoController(servo, names, *simulation)


def test_misuse_is_refused(servo):
    model, data = robot()
    battery = Battery(12)
    controller = MujocoController(servo, "a", model, data, battery=battery)
    for message, misuse in {
        "no actuator 'b'": lambda: controller.set_q_target("b", 0.0),
        "must be a finite number": lambda: controller.set_q_target("a", np.nan),
        "True or False first": lambda: controller.set_torque_enable("a", False),
        "model's shape": lambda: controller.reset([0.0]),
        "another MjData": lambda: MujocoController(servo, "a", *robot(), battery=battery),
        "another model": lambda: MujocoController(servo, "a", model, robot("<freejoint/>")[1]),
        "not both": lambda: MujocoController(servo, "b", model, data, 0.1, battery=battery),
        "must not be above vin": lambda: MujocoController(servo, "b", model, data, 0.1, 13),
    }.items():
        with pytest.raises(InputError, match=message):
            misuse()
    with pytest.raises(TypeError, match="model must be a ServoModel"):
        MujocoController(model, "a", model, data)


def test_a_range_that_cuts_off_the_servo_gets_a_warning(servo):
    with pytest.warns(ServoWarning, match="ctrlrange of 'a', -1 to 1"):
        MujocoController(
            servo, "a", *robot(actuators='<motor name="a" joint="ja" ctrlrange="-1 1"/>')
        )


@pytest.fixture
def config(tmp_path, servo):
    def load(simulation, left=None, right=None):
        groups = {
            group: {"dofs": [name], "model": servo.to_dict()} | (changes or {})
            for group, name, changes in (("left", "a", left), ("right", "b", right))
        }
        (tmp_path / "config.json").write_text(json.dumps(groups))
        return load_config(tmp_path / "config.json", *simulation, kp=16, vin=11)

    return load


def test_a_config_gives_each_group_its_controller(config, servo):
    controllers, group_of = config(robot(), right={"error_gain": 0.1, "max_pwm": 0.5})
    assert group_of == {"a": "left", "b": "right"}
    assert controllers["left"].model == servo.replace(kp=16, vin=11)
    assert controllers["right"].model == servo.replace(kp=16, vin=11, error_gain=0.1, max_pwm=0.5)


def test_register_counts_get_a_warning_and_no_more_than_the_supply(config):
    with pytest.warns(ServoWarning, match=r"'left': max_pwm is 885.*register counts.*is 0\.158"):
        controllers, _ = config(robot(), left={"error_gain": 1.0, "max_pwm": 885})
    assert controllers["left"].model.max_pwm == 1


@pytest.mark.parametrize(
    ("right", "message"),
    [
        ({"dofs": ["a"]}, "also in the group 'left'"),
        ({"dofs": ["c"]}, "no actuator 'c'"),
        ({"maxpwm": 1}, "Did you mean max_pwm?"),
        ({"model": "m6.json"}, "a group needs"),
        ({"max_pwm": -1}, "max_pwm must be a number from 0 to 1"),
    ],
)
def test_a_bad_config_is_named_and_changes_nothing(config, right, message):
    model, data = robot()
    with pytest.raises(InputError, match=rf"config\.json, group 'right': .*{message}"):
        config((model, data), right=right)
    assert not model.dof_armature.any()


@pytest.mark.parametrize("integrator", ["EULER", "RK4", "IMPLICITFAST"])
@pytest.mark.parametrize("source", ["qfrc_applied", "xfrc_applied", "spring", "gravcomp"])
def test_every_load_increases_friction_as_gravity_does(source, integrator):
    servo = load_model(motor_name="mx64", model="m3", vin=12)
    model, data = robot(
        joint='stiffness="0.9"' * (source == "spring"),
        body='gravcomp="0.5"' * (source == "gravcomp"),
    )
    model.opt.integrator = getattr(mujoco.mjtIntegrator, f"mjINT_{integrator}")
    data.qfrc_applied[0] = -0.8 * (source == "qfrc_applied")
    data.xfrc_applied[-2, 4] = -0.8 * (source == "xfrc_applied")
    controller = aimed(servo, "a", (model, data))
    run([controller], 1500)
    controller.update()
    angle = data.qpos[0]
    gravity = -MASS * GRAVITY * LENGTH * np.sin(angle)
    other = {"spring": -0.9 * angle, "gravcomp": -gravity / 2}.get(source, -0.8)
    expected = servo.friction(data.qfrc_actuator[0], gravity + other, data.qvel[0])[0]
    assert model.dof_frictionloss[0] == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("groups", [[["a", "b"]], [["a"], ["b"]]])
@pytest.mark.parametrize("loop_gain", [1.01, 1.6, 8.0])
def test_stalled_servos_on_a_weak_battery_get_the_voltage_dividers_voltage(
    servo, loop_gain, groups
):
    battery = Battery(12, loop_gain * servo.parameters["R"] / (2 * servo.max_pwm))
    model, data = simulation = robot()
    controllers = [aimed(servo, names, simulation, battery=battery) for names in groups]
    for _ in range(2):  # A reset must leave nothing behind.
        mujoco.mj_resetData(model, data)
        volts = []
        for _ in range(20):
            data.qpos[:], data.qvel[:] = 0, 0
            volts.append(battery.voltage)
            run(controllers, 1)
            stall_n_m = servo.torque(9, 0, 0, vin=volts[-1])
            assert data.ctrl == pytest.approx([stall_n_m, -stall_n_m])
        assert volts == pytest.approx([12] + 19 * [12 / (1 + loop_gain)])


@pytest.mark.parametrize("motor_name", ["mx64", "xl330", "sts3215"])
def test_a_weak_batterys_voltage_does_not_alternate_while_the_servos_move(motor_name):
    servo = load_model(motor_name=motor_name, model="m1")
    battery = Battery(servo.vin, 2 * servo.parameters["R"])
    controller = aimed(servo, ["a", "b"], robot(), battery=battery)
    volts = [(run([controller], 1), battery.voltage)[1] for _ in range(1000)]
    # An alternating voltage has second differences of twice its range.
    assert np.abs(np.diff(volts[20:], 2)).max() < 0.02 * servo.vin


def test_a_restored_state_does_not_depend_on_the_run_before(servo):
    runs = []
    for steps in (10, 29, 30, 31, 60):
        model, data = simulation = robot()
        controller = aimed(servo, ["a", "b"], simulation, vin_drop_resistance=8.0)
        run([controller], 30)
        saved = copy.copy(data)
        mujoco.mj_resetData(model, data)
        controller.q_target = -1.0
        run([controller], steps)
        for name in ("time", "qpos", "qvel", "ctrl", "qacc_warmstart"):
            setattr(data, name, getattr(saved, name))
        model.dof_frictionloss = 0.1  # The controller wrote it, and the next line reads it.
        mujoco.mj_forward(model, data)
        controller.reset()
        controller.q_target = 1.0
        runs.append(run([controller], 50))
    assert all(np.array_equal(one, runs[0]) for one in runs)
