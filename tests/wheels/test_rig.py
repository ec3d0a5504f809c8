"""One wheel on a test rig, against the steady tyre and the closed forms of its transients."""

import mujoco
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mjcourse.tyre import SimpleTyre, load_tir
from mjcourse.wheels import attach_tyres

RADIUS, STEP = 0.32, 0.001
CAR = load_tir("synthetic_car")
DISC = f'type="cylinder" size="{RADIUS} 0.1" zaxis="0 1 0"'


def rig(tyre, fz, kappa, alpha, gamma=0.0, speed=15.0, friction=1.0, geom=DISC, **options):
    """A huge armature holds each joint's velocity, but for that of the vertical slider."""
    model = mujoco.MjModel.from_xml_string(f"""<mujoco><compiler angle="radian"/>
      <option timestep="{STEP}" gravity="0 0 0"/><worldbody>
      <geom type="plane" size="0 0 1" friction="{friction}"/>
      <body name="carriage" pos="0 0 {RADIUS}"><inertial pos="0 0 0" mass="30" diaginertia="1 1 1"/>
        <joint type="slide" axis="1 0 0" armature="1e13"/>
        <joint type="slide" axis="0 1 0" armature="1e13"/>
        <joint type="slide" axis="0 0 1" damping="3000"/>
        <body name="wheel" euler="{gamma:.12f} 0 0"><joint axis="0 1 0" armature="1e13"/>
          <geom {geom} mass="10"/></body></body></worldbody></mujoco>""")
    data = mujoco.MjData(model)
    data.qvel = speed, abs(speed) * np.tan(alpha), 0, (speed + abs(speed) * kappa) / RADIUS
    data.qfrc_applied[2] = -fz
    return attach_tyres(model, data, ["wheel"], tyre, **options)


@pytest.mark.parametrize(
    "tyre",
    [
        SimpleTyre(load_sensitivity=0.2),
        CAR,
        CAR.replace(USE_MODE=3),
        CAR.replace(USE_MODE=-4),
    ],
    ids=["simple", "tir", "uncombined", "mirrored"],
)
@settings(max_examples=25)
@given(
    st.floats(1000, 9000),
    st.floats(-1, 1.5),
    st.floats(-0.7, 0.7),
    st.floats(-0.15, 0.15),
    st.floats(0.2, 1.3),
)
def test_the_steady_forces_are_the_tyres(tyre, fz, kappa, alpha, gamma, friction):
    wheels = rig(tyre, fz, kappa, alpha, gamma, friction=friction)
    wheels.step(1000)
    state = np.ravel([wheels.fz, wheels.kappa, wheels.alpha, wheels.gamma])
    np.testing.assert_allclose(state, [fz, kappa, alpha, gamma], rtol=1e-6, atol=1e-7)
    expected = tyre.forces(fz, kappa, alpha, gamma, mu=friction)
    measured = np.ravel([wheels.fx, wheels.fy, wheels.mz])
    np.testing.assert_allclose(measured, [expected.fx, expected.fy, expected.mz], atol=0.05)
    # MuJoCo felt the same forces.
    felt = wheels.model.dof_armature * wheels.data.qacc
    torque = -RADIUS * expected.fx + expected.mz * np.sin(gamma)
    np.testing.assert_allclose(felt[[0, 1, 3]], [expected.fx, expected.fy, torque], atol=0.05)


@pytest.mark.parametrize("speed", [3.0, 30.0])
def test_the_side_force_builds_up_over_the_relaxation_length(speed):
    wheels = rig(SimpleTyre(), 4000, 0.0, 0.0, speed=speed, lateral_relaxation_m=0.6)
    wheels.step(500)
    wheels.data.qvel[1] = 0.001 * speed
    wheels.step(round(0.6 / speed / STEP))
    steady = SimpleTyre().forces(4000, 0.0, 0.001).fy
    assert wheels.fy[0] / steady == pytest.approx(1 - np.exp(-1), rel=1e-3)


def test_a_file_gives_its_stiffness_relaxation_and_rolling_resistance(tmp_path):
    text = (
        CAR.path.read_text(encoding="utf-8") + "[STRUCTURAL]\nLATERAL_STIFFNESS = 1e5\nQSY1=.02\n"
    )
    (path := tmp_path / "mine.tir").write_text(text, encoding="utf-8")
    wheels = rig(path, 4600, 0.0, 0.0)
    wheels.step(1000)
    assert wheels.compression_m[0] == pytest.approx(4600 / 230_000)
    assert wheels.relaxation_m[0, 1] == pytest.approx(CAR.cornering_stiffness(4000) / 1e5)
    torque = 1e13 * wheels.data.qacc[3] + RADIUS * wheels.fx[0]
    assert torque == pytest.approx(-0.02 * RADIUS * 4600)


def test_a_crowned_tyre_stands_higher_when_it_leans():
    geom = f'type="ellipsoid" size="{RADIUS} 0.16 {RADIUS}"'
    wheels = rig(SimpleTyre(), 1000, 0.0, 0.0, 0.6, geom=geom, vertical_stiffness_n_per_m=2e5)
    wheels.step(1000)
    crown = 0.16**2 / RADIUS
    height = (RADIUS - crown) * np.cos(0.6) + crown - 1000 / 2e5
    assert RADIUS + wheels.data.qpos[2] == pytest.approx(height)


def test_in_reverse_the_force_still_opposes_the_slip_and_the_trail_changes_sides():
    ahead, back = (rig(CAR, 4000, 0.0, 0.03, speed=speed) for speed in (10.0, -10.0))
    for wheels in (ahead, back):
        wheels.step(1000)
    assert back.fy == pytest.approx(ahead.fy) and ahead.fy < 0
    assert back.mz == pytest.approx(-ahead.mz) and ahead.mz > 0


def test_a_file_in_the_other_sign_convention_gives_iso_forces():
    other = CAR.replace(PKY1=19, PKY6=0.9, PVY3=0.25)
    wheels = rig(other, 4000, 0.0, 0.05)
    leaning = rig(other, 4000, 0.0, 0.0, 0.1)
    for one in (wheels, leaning):
        one.step(1000)
    assert wheels.fy < -2000 and wheels.mz > 0 and leaning.fy < -200


def test_a_locked_wheel_that_slides_sideways_is_pushed_back_along_its_path():
    wheels = rig(SimpleTyre(), 4000, -1.0, np.radians(85), speed=1.0)
    wheels.step(500)
    assert np.degrees(np.arctan2(-wheels.fy, -wheels.fx)) == pytest.approx(85, abs=5)
