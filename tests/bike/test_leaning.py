"""The leaning bike's eigenvalues in MuJoCo, against the two linear models."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mjcourse.bike import BENCHMARK, Bike, LinearTyre, SlipTyre, leaning_bike, load_bike, whipple
from mjcourse.tyre import SimpleTyre

# The Batavus Browser, as Jason K. Moore measured it for BicycleParameters, to three digits.
BROWSER = BENCHMARK | {
    **{"w": 1.12, "c": 0.0686, "lam": 0.4, "rR": 0.341, "mR": 3.11, "IRxx": 0.0904, "IRyy": 0.152},
    **{"mB": 9.86, "xB": 0.276, "zB": -0.538, "IBxx": 0.53, "IByy": 1.32, "IBzz": 0.757},
    **{"IBxz": -0.116, "mH": 3.22, "xH": 0.867, "zH": -0.748, "IHxx": 0.253, "IHyy": 0.246},
    **{"IHzz": 0.0956, "IHxz": -0.072, "rF": 0.344, "mF": 2.02, "IFxx": 0.0884, "IFyy": 0.149},
}
BIKES = {
    "benchmark": (load_bike(BENCHMARK), 0),
    "Browser": (load_bike(BROWSER), 0),
    "longtail": (Bike(), 40),
    **{f"long John, {kg} kg": (load_bike("long_john"), kg) for kg in (0, 50, 100)},
}


def simulated_eigenvalues(bike, cargo_kg, speed_mps, step_s=0.001):
    lossless = bike.replace(rolling_resistance=0, bearing_n_m_s=0)
    wheels = leaning_bike(lossless, cargo_kg, speed_mps, step_s=step_s)
    return np.log(np.linalg.eigvals(wheels.linearise()[0]) + 0j) / step_s


def misses(expected, found):
    return np.array([np.abs(found - value).min() / abs(value) for value in expected])


@pytest.mark.parametrize("name", BIKES)
@pytest.mark.parametrize("speed_mps", [3.0, 6.0, 10.0])
def test_weave_capsize_and_wobble_are_the_extended_models(name, speed_mps):
    bike, cargo_kg = BIKES[name]
    modes = bike.linear_model(cargo_kg).modes(speed_mps)
    assert misses(modes, simulated_eigenvalues(bike, cargo_kg, speed_mps)).max() < 0.03
    assert modes.capsize.imag == 0 and modes.weave.imag < 20 < modes.wobble.imag


@pytest.mark.parametrize("name", BIKES)
def test_as_the_tyres_stiffen_the_eigenvalues_tend_to_whipples(name):
    bike, cargo_kg = BIKES[name]
    expected, errors = bike.whipple(cargo_kg).eigenvalues(5.0), []
    for factor in (1, 10, 100):
        tyre = SimpleTyre(B_lat=10.0 * factor)
        fitted = SlipTyre(tyre, 0.05, 0.0, 1e5 * factor)
        found = simulated_eigenvalues(bike.replace(tyre=fitted), cargo_kg, 5.0, 2e-5)
        errors.append(misses(expected, found).max())
    assert errors[0] > 5 * errors[1] > 25 * errors[2] and errors[2] < 0.01


@settings(max_examples=20)
@given(st.floats(0.5, 12), st.floats(-0.02, 0.15), st.floats(0.05, 0.5), st.floats(0.1, 0.7))
def test_the_extended_model_on_rigid_tyres_is_whipples(speed_mps, trail, rake, centre):
    bicycle = whipple(BENCHMARK | {"c": trail, "lam": rake, "xB": centre})
    rigid = LinearTyre(1e11, relaxation_length_m=1e-4)
    found, expected = (
        bicycle.with_tyres(rigid, rigid).eigenvalues(speed_mps),
        bicycle.eigenvalues(speed_mps),
    )
    assert np.abs(found[:, None] - expected).min(axis=0).max() < 0.01


def test_a_soft_front_tyre_makes_the_wobble_grow_in_both_models():
    front = SlipTyre(SimpleTyre(B_lat=4.0), relaxation_length_m=0.2)
    bike = load_bike("long_john").replace(front_tyre=front)
    wobble = bike.linear_model(100).modes(4.0).wobble
    assert wobble.real > 0 and misses([wobble], simulated_eigenvalues(bike, 100, 4.0)) < 0.03


@pytest.mark.parametrize("bike", [Bike(), Bike.full(), load_bike("long_john")])
def test_the_stance_from_statics_is_at_rest_in_mujoco(bike):
    wheels = leaning_bike(bike, 45)
    wheels.step()
    assert wheels.fz == pytest.approx(bike.stance(45).load_n) and abs(wheels.data.qacc).max() < 0.02


def test_a_whipple_bicycle_comes_back_from_its_bike():
    assert load_bike(BROWSER).whipple().parameters == pytest.approx(BROWSER)
