"""The ground that tyres find, against MuJoCo's rays; and the obstacles that wheels still hit."""

import mujoco
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mjcourse.tyre import SimpleTyre
from mjcourse.wheels import attach_tyres
from mjcourse.wheels.ground import turn_off_contacts


def text(values):
    return " ".join(map(str, np.ravel(values)))


def surface_mesh(heights, half_x, half_y):
    """An open sheet of triangles, which may be concave."""
    rows, columns = heights.shape
    x, y = np.meshgrid(np.linspace(-half_x, half_x, columns), np.linspace(-half_y, half_y, rows))
    first = np.arange(rows * columns).reshape(rows, columns)[:-1, :-1].reshape(-1, 1)
    faces = first + [0, 1, columns + 1, 0, columns + 1, columns]
    # A tetrahedron far below gives the mesh a volume.
    below = np.vstack([np.eye(3), np.zeros(3)]) - [0, 0, 9]
    closed = rows * columns + np.array([0, 1, 2, 0, 3, 1, 1, 3, 2, 0, 2, 3])
    vertices = text(np.stack([x, y, heights], axis=2)) + " " + text(below)
    return f'<mesh name="land" vertex="{vertices}" face="{text(faces)} {text(closed)}"/>'


FLAT_GROUNDS = {
    "boxes": (
        "".join(
            f'<geom type="box" size=".5 .75 .1" pos="{x} {y} -.1"/>'
            for x in range(-3, 30)
            for y in (-1.5, 0, 1.5)
        ),
        "",
    ),
    "thin box": ('<geom type="box" size="50 50 .001" pos="0 0 -.001"/>', ""),
    "height field": (
        '<geom type="hfield" hfield="land"/>',
        '<hfield name="land" nrow="40" ncol="400" size="30 3 1 1"/>',
    ),
    "mesh": ('<geom type="mesh" mesh="land"/>', surface_mesh(np.zeros((9, 90)), 30, 3)),
    "mocap": ('<body mocap="true"><geom type="box" size="50 50 1" pos="0 0 -1"/></body>', ""),
}


@pytest.mark.parametrize("kind", FLAT_GROUNDS)
def test_a_flat_ground_of_any_kind_is_a_plane_to_the_tyres(car, kind):
    ground, asset = FLAT_GROUNDS[kind]
    one, plane = (
        car(8.0, steer=0.01, ground=ground, extra=f"<asset>{asset}</asset>"),
        car(8.0, steer=0.01),
    )
    for _ in range(100):
        one.run(0.02), plane.run(0.02)
        np.testing.assert_allclose(one.wheels.fz, plane.wheels.fz, rtol=1e-3)
        assert one.data.ncon == 0
    np.testing.assert_allclose(one.data.qpos[:7], plane.data.qpos[:7], atol=1e-4)


@pytest.mark.parametrize("kind", ["hfield", "mesh"])
def test_rough_ground_is_where_mujocos_rays_find_it(kind):
    rng = np.random.default_rng(0)
    heights = rng.uniform(0, 0.3, (6, 8))
    asset = surface_mesh(heights, 4, 3)
    if kind == "hfield":
        asset = (
            f'<hfield name="land" nrow="6" ncol="8" size="4 3 .3 1" elevation="{text(heights)}"/>'
        )
    model = mujoco.MjModel.from_xml_string(f"""<mujoco><option timestep="1e-5"/>
      <asset>{asset}</asset><worldbody>
      <geom type="{kind}" {kind}="land" euler="5 -4 30" pos=".1 .2 .3"/>
      <body><freejoint/><inertial pos="0 0 0" mass="1" diaginertia="1 1 1"/><body name="wheel">
        <joint axis="0 1 0"/><geom size="0.001" mass="1"/></body></body></worldbody></mujoco>""")
    data = mujoco.MjData(model)
    wheels = attach_tyres(model, data, ["wheel"], SimpleTyre())
    for x, y in rng.uniform(-1.8, 1.8, (40, 2)):
        mujoco.mj_resetData(model, data)
        mujoco.mj_forward(model, data)
        start, down = np.array([x, y, 5.0]), np.array([0, 0, -1.0])
        height = 5 - mujoco.mj_ray(model, data, start, down, None, 1, 2, np.zeros(1, np.int32))
        for above, touches in ((0.0013, False), (0.0009, True)):
            data.qpos[:3] = x, y, height + above
            wheels.step()
            assert (wheels.compression_m[0] > 0) == touches


def test_each_wheel_has_the_friction_of_the_geom_under_it(car):
    ice = '<geom name="ice" type="box" size="99 2 1" pos="0 2 -1" friction="0.1"/>'
    one = car(10.0, locked=True, ground=ice + car.plane)
    one.run(0.1)
    assert one.wheels.friction.tolist() == [0.1, 1, 0.1, 1]
    one.model.geom("ice").friction[0] = 0.3
    one.run(0.1)
    assert one.wheels.friction[0] == 0.3


def test_an_explicit_contact_pair_gives_way_to_the_tyre_and_lends_its_friction(car):
    xml = car.xml(extra='<contact><pair geom1="floor" geom2="left" friction="0.4 0.4"/></contact>')
    model = mujoco.MjModel.from_xml_string(
        xml.replace('type="cylinder"', 'type="cylinder" name="left"', 1)
    )
    wheels = attach_tyres(model, mujoco.MjData(model), car.names)
    wheels.step(500)
    assert wheels.friction.tolist() == [0.4, 1, 1, 1] and wheels.data.ncon == 0


@pytest.mark.parametrize("integrator", ["Euler", "RK4", "implicitfast"])
@pytest.mark.parametrize("speed", [1.0, 10.0])
def test_a_fixed_wall_stops_the_wheels(car, speed, integrator):
    wall = '<geom type="box" size=".1 5 1" pos="3.1 0 1"/>'
    one, furthest = car(speed, ground=car.plane + wall, option=f'integrator="{integrator}"'), 0.0
    for _ in range(1500):
        one.wheels.step()
        furthest = max(furthest, one.data.body("fl").xpos[0])
    # MuJoCo's soft contact lets a body in by about its speed times 7 ms.
    assert 2.7 < furthest < 2.7 + 0.012 * speed and one.data.qvel[0] < 0.01


def test_a_kerb_stops_a_car_that_slides_sideways(car):
    ground = '<geom type="plane" size="0 0 1" friction=".01"/>'
    ground += '<geom type="box" size="9 1 .15" pos="0 2.2 0"/>'
    one = car(ground=ground)
    one.data.qvel[1] = 1.0
    one.run(0.6)
    assert one.data.qpos[1] < 0.37 and one.data.qvel[1] <= 0


def test_a_low_kerb_is_climbed_only_by_the_push_that_statics_asks_for(car):
    kerb = '<geom type="box" size="9 9 .06" pos="10.29 0 0"/>'
    for share, climbs in ((0.9, False), (1.1, True)):
        one = car(ground=car.plane + kerb, settings={"vertical_stiffness_n_per_m": 1e7})
        push = share * one.wheels.fz[:2].sum() * 0.18 / 0.24 / (1 - 0.75 * 0.2 / 2.6)
        for fraction in np.linspace(0, 1, 200) ** 3:
            one.data.qfrc_applied[0] = fraction * push
            one.run(0.05)
            if one.data.qpos[0] > 0.4:
                break
        one.run(0.5)
        assert (one.data.qpos[0] > 0.19) == climbs  # The axle has passed the edge.
        assert climbs or np.abs(one.data.qvel).max() < 0.01


def test_the_wheels_push_loose_things_which_stay_on_the_ground(car):
    crate = '<body name="crate" pos="2 .75 .3"><freejoint/>'
    crate += '<geom type="box" size=".3 .3 .3" mass="5" priority="1" friction=".1"/></body>'
    one = car(3.0, ground=car.plane + crate)
    one.run(1.0)
    assert one.data.body("crate").xpos[0] > 3.5 and one.data.body("crate").xpos[2] > 0.25


def test_a_car_that_is_dropped_lands_on_its_rims_and_one_on_its_side_stays_above_ground(car):
    one, lowest = car(ground=FLAT_GROUNDS["thin box"][0]), 1.0
    one.data.qpos[2] += 8
    for _ in range(4000):
        one.wheels.step()
        lowest = min(lowest, one.data.body("fl").xpos[2])
    assert 0.1 < lowest < 0.21 and one.data.qpos[2] == pytest.approx(0.491, abs=0.003)

    one.data.qpos[2:7] = 1.0, np.cos(0.85), np.sin(0.85), 0, 0
    one.run(0.3)
    assert one.data.ncon and one.data.body("fr").xpos[2] > 0.05


@settings(max_examples=30)
@given(st.lists(st.tuples(st.integers(0, 15), st.integers(0, 15)), min_size=7, max_size=7))
def test_only_the_contacts_of_wheels_with_the_ground_are_turned_off(masks):
    bodies = "".join(
        f'<body><freejoint/><geom size="1" contype="{one}" conaffinity="{other}"/></body>'
        for one, other in masks
    )
    model = mujoco.MjModel.from_xml_string(f"<mujoco><worldbody>{bodies}</worldbody></mujoco>")

    def touching():
        mujoco.mj_forward(model, data := mujoco.MjData(model))
        return {tuple(sorted(pair)) for pair in data.contact.geom.tolist()}

    before = touching()
    turn_off_contacts(model, [1, 2], np.array([0, 1]), np.array([2, 3]))
    assert touching() == before - {(0, 2), (0, 3), (1, 2), (1, 3)}
