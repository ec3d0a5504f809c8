"""What a student must show in Project 5."""

import numpy as np
import pytest

from mjcourse.grading import as_array, assert_close, assert_same_trajectory, oracle, probe

# The same arithmetic in another order: only rounding may differ.
ROUNDING = 1e-9

# Friction of the default softness lets a stuck joint creep at this times torque/inertia.
CREEP_S = (1 - 0.9) / 0.9 * (0.95 * 0.02 / 2)

STRIBECK = ("friction_stribeck", "dtheta_stribeck", "alpha")
DIRECTIONAL = tuple(
    f"load_friction_{side}{part}" for part in ("", "_stribeck") for side in ("motor", "external")
)
QUADRATIC = ("load_friction_motor_quad", "load_friction_external_quad")
OWN_KEYS = {
    "m1": (),
    "m2": STRIBECK,
    "m3": ("load_friction_base",),
    "m4": (*STRIBECK, "load_friction_base", "load_friction_stribeck"),
    "m5": (*STRIBECK, *DIRECTIONAL),
    "m6": (*STRIBECK, *DIRECTIONAL, *QUADRATIC),
}
MODELS = tuple(OWN_KEYS)
COMMON_KEYS = ("kt", "R", "armature", "q_offset", "friction_base", "friction_viscous")

FIRMWARE = {
    "mx64": {"error_gain": 0.158, "max_pwm": 0.9625, "current_limit": np.inf},
    "xl330": {"error_gain": 4096 / (2 * np.pi * 256 * 885), "max_pwm": 1.0, "current_limit": 1.75},
    "sts3215": {"error_gain": 0.166, "max_pwm": 0.97, "current_limit": np.inf},
}
LARGE = {
    "kt": (1.5, 1.7),
    "armature": (0.010, 0.013),
    "friction_base": (0.04, 0.1),
    "friction_stribeck": (0.02, 0.08),
    "friction_viscous": (0.01, 0.025),
    "kp": (8, 32),
    "vin": (12, 15),
    "mass": (0.5, 1.0),
}
SMALL = {
    "kt": (0.35, 0.4),
    "armature": (0.0017, 0.002),
    "friction_base": (0.005, 0.012),
    "friction_stribeck": (0.003, 0.01),
    "friction_viscous": (0.003, 0.006),
    "kp": (200, 400),
    "vin": (7, 8),
    "mass": (0.08, 0.15),
}
RANGES = {"mx64": LARGE, "xl330": SMALL, "sts3215": LARGE}
SHARED_RANGES = {
    "R": (2.5, 3.2),
    "q_offset": (-0.05, 0.05),
    "dtheta_stribeck": (0.5, 3.0),
    "alpha": (1.0, 3.0),
    **dict.fromkeys(("load_friction_base", "load_friction_stribeck", *DIRECTIONAL), (0.02, 0.15)),
    **dict.fromkeys(QUADRATIC, (0.002, 0.01)),
}

ARRAYS = (
    *("qpos", "qvel", "qfrc_actuator", "qfrc_bias", "qfrc_constraint"),
    *("efc_type", "efc_id", "efc_force"),
)
SETTINGS = ("ctrl", "frictionloss", "damping")

BENCH = """
<mujoco>
  <option timestep="{dt}" gravity="0 0 -9.80665"/>
  <worldbody><body>
    <joint name="hinge" axis="0 1 0"/>
    <inertial pos="0 0 -{centre}" mass="{mass}" diaginertia="{inertia} {inertia} {inertia}"/>
  </body></worldbody>
  <actuator><motor name="hinge" joint="hinge"/></actuator>
</mujoco>
"""

# The mast's dof, 0, is also the id of a contact. After the free joint, a hinge's id, its place in
# qpos and its dof all differ. The hip runs into its limit, and the tail's motor is no servo.
ROBOT = """
<mujoco>
  <compiler angle="radian"/>
  <default><joint axis="0 1 0"/><geom type="capsule" size="0.015"/></default>
  <worldbody>
    <geom type="plane" size="2 2 0.1"/>
    <body pos="0 1 0.5"><joint name="mast"/><geom fromto="0 0 0 0.2 0 0"/></body>
    <body pos="0 0 0.04">
      <freejoint/><geom type="box" size="0.1 0.06 0.04" mass="1"/>
      <body pos="-0.12 0 0">
        <joint name="tail" frictionloss="0.02" damping="0.05" armature="0.01"/>
        <geom fromto="0 0 0 -0.1 0 0"/>
      </body>
      <body pos="0.12 0 0">
        <joint name="hip" range="-0.3 0.3"/><geom fromto="0 0 0 0.1 0 0"/>
        <body pos="0.1 0 0"><joint name="knee"/><geom fromto="0 0 0 0.1 0 0"/></body>
      </body>
    </body>
  </worldbody>
  <actuator>
    <motor name="tail" joint="tail"/><motor name="knee" joint="knee"/>
    <motor name="mast" joint="mast"/><motor name="hip" joint="hip"/>
  </actuator>
</mujoco>
"""
ROBOT_SERVOS = ("knee", "mast", "hip")

ARM = """
<mujoco>
  <option timestep="0.004"/>
  <default><joint axis="0 -1 0"/><geom type="capsule" size="0.01" mass="0.1"/></default>
  <worldbody><body>
    <joint name="shoulder"/><geom fromto="0 0 0 0 0 -0.2"/>
    <body pos="0 0 -0.2">
      <joint name="elbow"/><geom fromto="0 0 0 0 0 -0.2"/>
      <geom type="sphere" pos="0 0 -0.2" size="0.03" mass="{payload}"/>
    </body>
  </body></worldbody>
  <actuator><motor name="shoulder" joint="shoulder"/><motor name="elbow" joint="elbow"/></actuator>
</mujoco>
"""
ARM_SERVOS = ("shoulder", "elbow")
ARM_STEP_S = 0.004


def either_way(rng, low, high, size=None):
    return rng.choice([-1.0, 1.0], size) * rng.uniform(low, high, size)


def random_servo(rng, actuator, model):
    """A dict with only those coefficients that a parameter file of this model has."""
    ranges = SHARED_RANGES | RANGES[actuator]
    drawn = {key: rng.uniform(*ranges[key]) for key in (*COMMON_KEYS, *OWN_KEYS[model], "kp")}
    return {"actuator": actuator, "model": model} | drawn | FIRMWARE[actuator]


def random_vin(rng, servo):
    return rng.uniform(*RANGES[servo["actuator"]]["vin"])


def random_log(rng, servo, rows=400):
    """A wave, a jump to a steady goal, and a drop with the torque off."""
    drawn = {key: rng.uniform(*RANGES[servo["actuator"]][key]) for key in ("mass", "kp", "vin")}
    dt, share = rng.uniform(0.004, 0.005), np.arange(rows) / rows
    wave = either_way(rng, 0.6, 1.0) * np.sin(2 * np.pi * share / 0.5)
    return drawn | {
        "arm_mass": drawn["mass"] * rng.uniform(0.1, 0.3),
        "length": rng.uniform(0.1, 0.15),
        "dt": dt,
        "position": np.r_[either_way(rng, 0.1, 0.3), np.zeros(rows - 1)],
        "speed": np.r_[either_way(rng, 0.2, 1.0), np.zeros(rows - 1)],
        "goal_position": np.where(share < 0.4, wave, either_way(rng, 1.0, 1.4)),
        "torque_enable": share < 0.75,
    }


def library_servo(servo):
    from mjcourse.servo import ServoModel

    others = ("actuator", "model", "kp", *FIRMWARE["mx64"])
    parameters = {key: value for key, value in servo.items() if key not in others}
    return ServoModel.of(servo["actuator"], servo["model"], parameters).replace(kp=servo["kp"])


@oracle
def library_duty(servo, error, dq, vin):
    """The library gives only a torque. Ohm's law says which duty cycle is behind it."""
    current = library_servo(servo).torque(error, 0.0, dq, vin) / servo["kt"]
    return (servo["R"] * current + servo["kt"] * dq) / vin


@oracle
def library_budget(servo, motor, external, dq):
    return library_servo(servo).friction(motor, external, dq)[0] + np.zeros_like(dq)


@oracle
def library_bench(servo, log):
    from mjcourse.servo import Bench, Log

    columns = {key: value for key, value in log.items() if key != "dt"}
    timestamp = log["dt"] * np.arange(len(log["position"]))
    bench = Bench([Log(motor=servo["actuator"], timestamp=timestamp, **columns)], threads=1)
    return bench.positions(library_servo(servo))[0]


def wired(xml, names, servo, battery):
    """A MuJoCo model, its data, and the library's controller of the named joints."""
    import mujoco

    from mjcourse.servo import Battery, MujocoController

    model = mujoco.MjModel.from_xml_string(xml)
    data = mujoco.MjData(model)
    supply = Battery(**battery)
    return model, data, MujocoController(library_servo(servo), names, model, data, battery=supply)


@oracle
def mujoco_bench(servo, log, like_the_bench=False):
    """The positions of the bench in MuJoCo, and the fastest that its joint could creep."""
    import mujoco

    mass = log["mass"] + log["arm_mass"]
    centre = (log["mass"] + log["arm_mass"] / 2) * log["length"] / mass
    about_axis = (log["mass"] + log["arm_mass"] / 3) * log["length"] ** 2
    xml = BENCH.format(
        dt=log["dt"], mass=mass, centre=centre, inertia=about_axis - mass * centre**2
    )
    battery = {"vin": log["vin"]}
    model, data, controller = wired(xml, ["hinge"], servo | {"kp": log["kp"]}, battery)
    if like_the_bench:
        model.dof_solref[0], model.dof_solimp[0, :2] = (2 * log["dt"], 1), 0.9999
        model.opt.disableflags |= mujoco.mjtDisableBit.mjDSBL_EULERDAMP

    data.qpos[0], data.qvel[0] = log["position"][0], log["speed"][0]
    positions, largest_budget = [], 0.0
    for goal, torque_on in zip(log["goal_position"], log["torque_enable"], strict=True):
        positions.append(data.qpos[0])
        controller.set_q_target("hinge", goal)
        controller.set_torque_enable(torque_on)
        controller.update()
        if like_the_bench:  # So that the budget is that of this step's torques.
            mujoco.mj_forward(model, data)
            controller.update()
        largest_budget = max(largest_budget, model.dof_frictionloss[0])
        mujoco.mj_step(model, data)
    return np.array(positions), CREEP_S * largest_budget / (about_axis + servo["armature"])


def arrays_of(data):
    return {name: getattr(data, name).copy() for name in ARRAYS}


def addresses(model, names):
    joints = [model.joint(name).id for name in names]
    return {"qposadr": model.jnt_qposadr[joints], "dofadr": model.jnt_dofadr[joints]}


def command(controller, target, torque_on):
    for name, angle, is_on in zip(controller.actuator, target, torque_on, strict=True):
        controller.set_q_target(name, angle)
        controller.set_torque_enable(is_on, name)


def settings_of(model, data, names):
    """Copies of the (ctrl, frictionloss, damping) that MuJoCo holds for these joints."""
    dofs, motors = addresses(model, names)["dofadr"], [model.actuator(name).id for name in names]
    return np.array([data.ctrl[motors], model.dof_frictionloss[dofs], model.dof_damping[dofs]])


def apply_update(impl, servo, model, data, names, target, torque_on, battery):
    """Put the student's settings into MuJoCo."""
    joints = addresses(model, names) | {"target": target, "torque_on": torque_on}
    result = impl.update(servo, joints, arrays_of(data), battery)
    if isinstance(result, (tuple, list)) and len(result) == len(SETTINGS):
        for name, values in zip(SETTINGS, result, strict=True):
            as_array(values, (len(names),), f"update's {name} (one entry for each joint)")
    ctrl, frictionloss, damping = as_array(result, (3, len(names)), "(ctrl, frictionloss, damping)")
    data.ctrl[[model.actuator(name).id for name in names]] = ctrl
    model.dof_frictionloss[joints["dofadr"]] = frictionloss
    model.dof_damping[joints["dofadr"]] = damping


@oracle
def robot_loads(servo, target):
    """Every 20 steps: MuJoCo's arrays, and the external torques from the constraints' Jacobian."""
    import mujoco

    model, data, controller = wired(ROBOT, ROBOT_SERVOS, servo, {"vin": 12.0})
    command(controller, target, [True] * 3)
    dofs, instants = addresses(model, ROBOT_SERVOS)["dofadr"], []
    for _ in range(8):
        is_friction = data.efc_type == mujoco.mjtConstraint.mjCNSTR_FRICTION_DOF.value
        from_the_rest = np.zeros(model.nv)
        mujoco.mj_mulJacTVec(model, data, from_the_rest, np.where(is_friction, 0, data.efc_force))
        instants.append((arrays_of(data), dofs, (from_the_rest - data.qfrc_bias)[dofs]))
        for _ in range(20):
            controller.update()
            mujoco.mj_step(model, data)
    return instants


def lift(servo, payload, battery, steps, impl=None):
    """The arm's angles as it tries to rise to the level, under `impl` or else the library."""
    import mujoco

    model, data, controller = wired(ARM.format(payload=payload), ARM_SERVOS, servo, battery)
    level, torque_on = np.array([np.pi / 2, 0.0]), np.array([True, True])
    command(controller, level, torque_on)
    angles = [data.qpos.copy()]
    for _ in range(steps):
        if impl is None:
            controller.update()
        else:
            apply_update(impl, servo, model, data, ARM_SERVOS, level, torque_on, battery)
        mujoco.mj_step(model, data)
        angles.append(data.qpos.copy())
    return np.array(angles)


@oracle
def library_lift(servo, payload, battery, steps):
    return lift(servo, payload, battery, steps)


def check_positions(ours, expected, log, source, atol=ROUNDING):
    assert_same_trajectory(
        ours, expected, atol=atol, columns={"q": "rad"}, h=log["dt"], source=source
    )


def check_budgets(impl, rng, models):
    # Each pair of signs, with each torque the larger in turn; then ties, and each torque alone.
    motor = np.array([2, 1, -2, -1, 2, 1, -2, -1, 1, -1, 0, 1, 0]) * rng.uniform(0.5, 1.5)
    external = np.array([1, 2, 1, 2, -1, -2, -1, -2, 0, 0, 1, 0, 0]) * np.abs(motor[1])
    external[:8] *= rng.uniform(0.7, 1.3, 8)
    external[8:10] = -motor[8:10]
    for model in models:
        servo = random_servo(rng, "mx64", model)
        for dq in (np.zeros(13), either_way(rng, 0.1, 3.0, 13)):
            expected = library_budget(servo, motor, external, dq)
            ours = impl.friction_budget(servo, motor, external, dq)
            cases = [
                f"motor = {one:.3g}, external = {other:.3g}, dq = {speed:.3g}"
                for one, other, speed in zip(motor, external, dq, strict=True)
            ]
            assert_close(
                ours, expected, f"the friction limits of {model}", atol=ROUNDING, names=cases
            )


@pytest.mark.points(1)
def test_the_duty_cycle_matches_the_library(impl, rng):
    """The duty cycle matches the library's, within both limits."""
    for actuator in ("mx64", "xl330"):
        servo = random_servo(rng, actuator, "m1")
        vin = random_vin(rng, servo)
        # At twice the free speed, no duty cycle can keep an XL330 within its current limit.
        speeds = vin / servo["kt"] * np.array([0.0, 0.2, -0.2, 0.8, -0.8, 2.0, -2.0])
        errors = np.array([0.05, -0.05, 3.0, -3.0])
        dq, error = (
            grid.ravel() * rng.uniform(0.9, 1.1, 28) for grid in np.meshgrid(speeds, errors)
        )
        cases = [
            f"error = {one:.3g}, dq = {other:.3g}" for one, other in zip(error, dq, strict=True)
        ]
        expected, what = library_duty(servo, error, dq, vin), f"the duty cycles of an {actuator}"
        assert_close(
            impl.duty_cycle(servo, error, dq, vin), expected, what, atol=ROUNDING, names=cases
        )


@pytest.mark.points(1)
def test_the_torque_follows_the_motors_line(impl, rng):
    """The torque follows the torque-speed line, and can be switched off."""
    for actuator in ("mx64", "xl330"):
        servo, duty = random_servo(rng, actuator, "m1"), either_way(rng, 0.2, 0.9)
        vin, share = random_vin(rng, servo), rng.uniform(0.2, 0.8)
        stall, free = duty * vin * servo["kt"] / servo["R"], duty * vin / servo["kt"]
        cases = {
            "a stalled motor": (duty, 0.0, True, stall),
            "a motor at its no-load speed": (duty, free, True, 0.0),
            "a motor between stall and no load": (duty, share * free, True, (1 - share) * stall),
            "a motor turned backwards": (duty, -free, True, 2 * stall),
            "a turning motor at zero duty cycle": (0.0, free, True, -stall),
            "a turning motor that is off": (duty, share * free, False, 0.0),
        }
        duties, dq, torque_on, expected = map(np.array, zip(*cases.values(), strict=True))
        ours = impl.motor_torque(servo, duties, dq, vin, torque_on)
        assert_close(ours, expected, "the torques", atol=ROUNDING, names=list(cases))


@pytest.mark.points(1)
def test_budgets_m1_to_m4_match_the_library(impl, rng):
    """The friction limits of m1 to m4 match the library's."""
    check_budgets(impl, rng, MODELS[:4])


@pytest.mark.points(1)
def test_budgets_m5_and_m6_match_the_library(impl, rng):
    """The friction limits of m5 and m6 match the library's."""
    check_budgets(impl, rng, MODELS[4:])


@pytest.mark.points(1)
def test_a_joint_sticks_and_slips(impl, rng):
    """A joint with friction sticks, breaks away, slides, stops and reverses."""
    limit, inertia, h = rng.uniform(0.05, 0.5), rng.uniform(0.005, 0.05), rng.uniform(0.001, 0.005)
    part, one_step = rng.uniform(0.1, 0.4), h * limit / inertia
    # Coulomb's law. A torque is in units of the limit, and a speed of what that takes in a step.
    cases = [
        ("sticks", 0.0, part, 0.0),
        ("breaks away", 0.0, 1 + part, part),
        ("slides", 9.0, part, 8 + part),
        ("slides against a torque", 9.0, -2.0, 6.0),
        ("stops within the step", part, part, 0.0),
        ("reverses", part, -3.0, part - 2),
    ]
    for name, speed, torque, expected in cases:
        for way in (1.0, -1.0):
            ours = impl.next_speed(way * speed * one_step, way * torque * limit, limit, inertia, h)
            what = f"the speed of a joint that {name}"
            assert_close(ours, way * expected * one_step, what, atol=ROUNDING)


@pytest.mark.points(2)
def test_the_rollout_matches_the_librarys_bench(impl, rng):
    """The rollout matches the library's bench, with each model of friction."""
    for model, actuator in zip(MODELS, ("mx64", "xl330") * 3, strict=True):
        servo = random_servo(rng, actuator, model)
        log = random_log(rng, servo)
        source = f"the library's bench ({actuator}, {model})"
        check_positions(impl.simulate(servo, log), library_bench(servo, log), log, source)


@pytest.mark.points(1)
def test_the_rollout_stays_near_mujoco(impl, rng):
    """The rollout stays near MuJoCo's, and nearer with three differences removed."""
    servo = random_servo(rng, "mx64", "m4") | {"q_offset": 0.0}
    log = random_log(rng, servo)
    ours = impl.simulate(servo, log)

    # A late budget and implicit damping are of first order in h: allow one step's travel. Soft
    # friction adds creep, for as long as the joint should be stuck.
    usual, creep = mujoco_bench(servo, log)
    travel = np.abs(np.diff(library_bench(servo, log)))
    stuck_s = log["dt"] * np.count_nonzero(travel < ROUNDING)
    check_positions(ours, usual, log, "MuJoCo", travel.max() + creep * stuck_s)

    # What is left is of second order: allow the most that the travel changes in one step.
    alike, _ = mujoco_bench(servo, log, like_the_bench=True)
    allowed = np.abs(np.diff(alike, 2)).max()
    check_positions(ours, alike, log, "MuJoCo without the three differences", allowed)


@pytest.mark.points(1)
def test_the_battery_sags_by_ohms_law(impl, rng):
    """The battery's voltage drops by Ohm's law, down to its lower bound."""
    vin, ohms, kt = rng.uniform(7, 15), rng.uniform(0.1, 1.2), rng.uniform(0.35, 1.7)
    battery = {"vin": vin, "resistance": ohms, "vin_min": vin / 2}
    drop = rng.uniform(0.1, 0.4) * vin
    cases = [
        ("with no load", [0.0, 0.0], vin),
        ("under one motor", [1.0], vin - drop),
        ("under motors with opposite torques", [0.5, -0.3, 0.2], vin - drop),
        ("under an overload", [4.0, 3.0], vin / 2),
    ]
    for name, shares, expected in cases:
        torques = kt * drop / ohms * np.array(shares)
        ours = impl.battery_voltage(battery, torques, kt)
        assert_close(ours, expected, f"the voltage {name}", atol=ROUNDING)


@pytest.mark.points(1)
def test_the_external_torque_is_right_after_a_free_joint(impl, rng):
    """The external torque is right on a robot with a free joint, contacts and a limit."""
    servo = random_servo(rng, "mx64", "m4")
    for data, dofs, expected in robot_loads(servo, rng.uniform(0.5, 1.0, 3)):
        ours = impl.external_torque(data, dofs)
        assert_close(ours, expected, "the external torques", atol=ROUNDING, names=ROBOT_SERVOS)


@pytest.mark.points(2)
def test_the_update_matches_the_librarys_controller(impl, rng):
    """Inside MuJoCo's loop, every update matches the library's controller."""
    import mujoco

    for actuator, friction_model in (("mx64", "m6"), ("xl330", "m5"), ("mx64", "m1")):
        servo = random_servo(rng, actuator, friction_model)
        vin = random_vin(rng, servo)
        battery = {"vin": vin, "resistance": rng.uniform(0.4, 0.8), "vin_min": 0.8 * vin}
        model, data, controller = wired(ROBOT, ROBOT_SERVOS, servo, battery)
        data.actuator("tail").ctrl = 0.05
        targets = rng.uniform(0.5, 1.0, (2, 3)) * [[1], [-1]]
        for step in range(120):
            target, torque_on = targets[step // 70], np.array([step < 100, True, True])
            # Both see the same data, so that contacts cannot make rounding grow.
            command(controller, target, torque_on)
            controller.update()
            expected = settings_of(model, data, ROBOT_SERVOS)
            apply_update(impl, servo, model, data, ROBOT_SERVOS, target, torque_on, battery)
            ours = settings_of(model, data, ROBOT_SERVOS)
            for row, name in enumerate(SETTINGS):
                what = f"{name} at step {step} ({actuator}, {friction_model})"
                assert_close(ours[row], expected[row], what, atol=ROUNDING, names=ROBOT_SERVOS)
            mujoco.mj_step(model, data)


@pytest.mark.points(1)
def test_an_arm_sags_on_a_weak_battery(impl, rng):
    """An arm sags on a weak battery, just as the library's does."""
    servo, payload = random_servo(rng, "mx64", "m4"), rng.uniform(0.7, 0.9)
    weak = {"vin": rng.uniform(9, 10), "resistance": rng.uniform(0.9, 1.2), "vin_min": 4.0}
    assert_same_trajectory(
        lift(servo, payload, weak, 400, impl),
        library_lift(servo, payload, weak, 400),
        atol=ROUNDING,
        columns=dict.fromkeys(ARM_SERVOS, "rad"),
        h=ARM_STEP_S,
        source="the library's arm",
    )


@pytest.mark.extension
@pytest.mark.points(1)
def test_an_sts3215_matches_the_librarys_bench(impl, rng):
    """Extension 1: an STS3215 matches the library's bench."""
    settings = {"max_velocity": rng.uniform(2, 5), "error_gain_ratio": rng.uniform(1.1, 1.4)}
    servo = random_servo(rng, "sts3215", "m1") | settings
    log = random_log(rng, servo)
    log["goal_position"] += 0.2
    log["torque_enable"][160:180] = False
    ours = impl.simulate_sts3215(servo, log)
    check_positions(ours, library_bench(servo, log), log, "the library's bench")


@pytest.mark.extension
@pytest.mark.points(1)
def test_a_soft_rollout_matches_mujoco(impl, rng):
    """Extension 2: a rollout with all of MuJoCo's differences matches MuJoCo to rounding."""
    for actuator, model in (("mx64", "m4"), ("xl330", "m6")):
        servo = random_servo(rng, actuator, model) | {"q_offset": 0.0}
        log = random_log(rng, servo)
        ours = impl.simulate_like_mujoco(servo, log)
        check_positions(ours, mujoco_bench(servo, log)[0], log, f"MuJoCo ({actuator}, {model})")


# The probes' servo has no two numbers alike, so that one taken for another shows.

COEFFICIENTS = {
    "kt": 1.6,
    "R": 3.0,
    "armature": 0.012,
    "q_offset": 0.0,
    "friction_base": 0.06,
    "friction_viscous": 0.015,
    "friction_stribeck": 0.04,
    "dtheta_stribeck": 1.5,
    "alpha": 2.0,
    "load_friction_base": 0.08,
    "load_friction_stribeck": 0.11,
    "load_friction_motor": 0.14,
    "load_friction_external": 0.03,
    "load_friction_motor_stribeck": 0.05,
    "load_friction_external_stribeck": 0.09,
    "load_friction_motor_quad": 0.004,
    "load_friction_external_quad": 0.007,
}
LOG = {
    "mass": 0.7,
    "arm_mass": 0.0,
    "length": 0.13,
    "kp": 20.0,
    "vin": 12.0,
    "dt": 0.005,
    "position": np.array([0.8, 0.0, 0.0, 0.0]),
    "speed": np.zeros(4),
    "goal_position": np.array([0.9, 1.0, 0.7, 0.8]),
    "torque_enable": np.zeros(4, bool),
}
DRIVEN = LOG | {"torque_enable": np.ones(4, bool)}
BATTERY = {"vin": 12.0, "resistance": 0.7, "vin_min": 8.0}
# A hinge, a free joint and two more hinges, of which the last is no servo.
DATA = {
    "qpos": np.array([0.3, 0.0, 0.0, 0.2, 1.0, 0.0, 0.0, 0.0, -0.4, 0.6]),
    "qvel": np.array([0.5, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, -0.7, 0.2]),
    "qfrc_actuator": np.array([1.1, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.9, 0.35]),
    "qfrc_bias": np.array([0.45, 0.0, 0.0, 9.0, 0.0, 0.0, 0.0, 0.25, 0.1]),
    "qfrc_constraint": np.array([-0.13, 0.0, 0.0, 8.0, 0.0, 0.0, 0.0, -0.55, 0.02]),
    "efc_type": np.array([1, 1, 1, 6]),
    "efc_id": np.array([0, 7, 8, 0]),
    "efc_force": np.array([-0.13, 0.17, 0.02, 8.0]),
}
JOINTS = {
    "qposadr": np.array([8, 0]),
    "dofadr": np.array([7, 0]),
    "target": np.array([-0.3, 0.42]),
    "torque_on": np.array([True, True]),
}


def fixed_servo(model="m1", **changes):
    coefficients = {key: COEFFICIENTS[key] for key in (*COMMON_KEYS, *OWN_KEYS[model])}
    servo = {"actuator": "mx64", "model": model, "kp": 20.0} | coefficients | FIRMWARE["mx64"]
    return servo | changes


def budgets_at(impl, model, motor, external, dq=0.0):
    motor, external, dq = np.broadcast_arrays(np.array(motor, float), external, dq)
    return impl.friction_budget(fixed_servo(model), motor, external, dq)


def fall(impl, servo=None, **changes):
    """Three steps from 0.8 rad, as changes in position."""
    return np.subtract(impl.simulate(servo or fixed_servo(), LOG | changes), 0.8)


@probe
def duty_when_saturated(impl):
    return impl.duty_cycle(fixed_servo(), np.array([0.1, 2.0, -2.0]), np.zeros(3), 12.0)


@probe
def duty_at_the_current_limit(impl):
    servo = fixed_servo(current_limit=1.75)
    return impl.duty_cycle(servo, np.array([2.0, -2.0]), np.array([1.0, 2.0]), 12.0)


@probe
def duty_when_overrun(impl):
    servo = fixed_servo(current_limit=1.75)
    return impl.duty_cycle(servo, np.array([0.1]), np.array([15.0]), 12.0)


@probe
def torque_at_speed(impl):
    return impl.motor_torque(
        fixed_servo(), np.array([0.5]), np.array([2.0]), 12.0, np.array([True])
    )


@probe
def torque_when_off(impl):
    is_on = np.array([False, True])
    return impl.motor_torque(fixed_servo(), np.full(2, 0.5), np.array([2.0, 0.0]), 12.0, is_on)


@probe
def stribeck_curve(impl):
    return budgets_at(impl, "m2", [0.0, 0.0], 0.0, [0.7, -2.0])


@probe
def budget_under_load(impl):
    return budgets_at(impl, "m3", [1.2, 1.2], [-0.8, 0.5])


@probe
def load_friction_at_speed(impl):
    return budgets_at(impl, "m4", [1.2], 0.0, 100.0)


@probe
def directional_budget(impl):
    return budgets_at(impl, "m5", [1.2, 1.2], [-0.8, 0.5])


@probe
def quadratic_part(impl):
    torques = [1.2, 0.6, 1.2, 1.0], [-0.8, -1.4, 0.5, -1.0]
    return np.subtract(budgets_at(impl, "m6", *torques), budgets_at(impl, "m5", *torques))


@probe
def sticking_and_slipping(impl):
    cases = ((0.0, 0.1), (0.0, 0.5), (0.01, 0.0), (3.0, 0.1))
    return [impl.next_speed(dq, torque, 0.2, 0.02, 0.005) for dq, torque in cases]


@probe
def fall_of_a_point_mass(impl):
    return fall(impl)


@probe
def fall_of_a_heavy_arm(impl):
    return fall(impl, arm_mass=0.3)


@probe
def fall_with_an_offset(impl):
    return fall(impl, fixed_servo(q_offset=0.04))


@probe
def fall_from_a_throw(impl):
    return fall(impl, speed=np.array([2.0, 0.0, 0.0, 0.0]))


@probe
def rollout_at_another_gain(impl):
    return fall(impl, **DRIVEN | {"kp": 9.0})


@probe
def first_step_with_either_offset(impl):
    """Gravity is the same to either side of the level. Sorted, so that no sign matters."""
    level = np.full(4, np.pi / 2)
    log = DRIVEN | {"position": level, "goal_position": level + 0.2}
    rollouts = (impl.simulate(fixed_servo(q_offset=offset), log) for offset in (0.04, -0.04))
    return sorted(positions[1] - level[0] for positions in rollouts)


@probe
def voltage_under_opposed_motors(impl):
    return impl.battery_voltage(BATTERY, np.array([1.5, -0.9]), 1.6)


@probe
def voltage_under_an_overload(impl):
    return impl.battery_voltage(BATTERY, np.array([9.0, 8.0]), 1.6)


@probe
def external_torques(impl):
    return impl.external_torque(DATA, JOINTS["dofadr"])


@probe
def ctrl_on_a_steady_supply(impl):
    return impl.update(fixed_servo(), JOINTS, DATA, BATTERY | {"resistance": 0.0})[0]


@probe
def ctrl_on_a_weak_supply(impl):
    return impl.update(fixed_servo(), JOINTS, DATA, BATTERY)[0]


@probe
def frictionloss_under_load(impl):
    return impl.update(fixed_servo("m3"), JOINTS, DATA, BATTERY | {"resistance": 0.0})[1]


@probe
def sts3215_rollout(impl):
    servo = fixed_servo(actuator="sts3215", max_velocity=3.0, error_gain_ratio=1.2)
    return np.subtract(impl.simulate_sts3215(servo, DRIVEN), 0.8)


@probe
def soft_rollout(impl):
    return np.subtract(impl.simulate_like_mujoco(fixed_servo("m3"), DRIVEN), 0.8)
