"""The linear bicycle against the published benchmark, and MuJoCo's against the linear one."""

import numpy as np
import pytest

from mjcourse.bike import BENCHMARK, free_ride, measured_eigenvalues, whipple
from mjcourse.errors import InputError


def test_the_benchmark_is_that_of_meijaard_and_others():
    bicycle = whipple()
    assert [bicycle.weave_speed(), bicycle.capsize_speed()] == pytest.approx(
        [4.29238253634111, 6.02426201538837], abs=1e-9
    )
    weave = -0.775341882195843 + 4.46486771378823j
    expected = [-14.0783896927982, weave.conjugate(), weave, -0.322866429004085]
    np.testing.assert_allclose(bicycle.eigenvalues(5), expected, atol=1e-9)


@pytest.mark.parametrize("changes", [{}, {"c": 0.06, "mB": 60, "xB": 0.4, "lam": 0.35}])
def test_the_free_bicycles_weave_and_capsize_speeds_are_within_two_per_cent(changes):
    parameters = BENCHMARK | changes
    bicycle = whipple(parameters)
    for speed, grows in (
        (bicycle.weave_speed(), [True, False]),
        (bicycle.capsize_speed(), [False, True]),
    ):
        rates = [
            measured_eigenvalues(share * speed, parameters).real.max() for share in (0.98, 1.02)
        ]
        assert [rate > 0 for rate in rates] == grows


def test_a_pushed_bicycle_falls_when_slow_and_recovers_when_self_stable():
    assert free_ride(2, roll_rate=0.5).fell
    assert abs(free_ride(4.6, 12, roll_rate=0.5).roll[-1]) < 0.01


def test_a_push_to_the_right_steers_right_at_first_and_then_turns_left():
    turn = free_ride(5, 15, steer_torque=lambda t, state: 0.01)
    assert turn.steer[10] > 0 and turn.steer[-1] < 0 and turn.position_m[-1, 1] > 1
    bicycle = whipple()
    steady = np.linalg.solve(9.81 * bicycle.K0 + 25 * bicycle.K2, [0, 0.01])
    np.testing.assert_allclose(turn.state[-1, :2], steady, rtol=0.03)


@pytest.mark.parametrize(
    ("changes", "message"), [({"mb": 1}, "Did you mean mB"), ({"zB": 0.9}, "z points down")]
)
def test_bad_parameters_are_named(changes, message):
    with pytest.raises(InputError, match=message):
        whipple(BENCHMARK | changes)


def test_a_real_eigenvalue_that_turns_stable_is_not_taken_for_the_weave():
    assert np.isnan(whipple(BENCHMARK | {"c": -0.02}).weave_speed())


def front_loader():
    """With 100 kg aboard. Its castering eigenvalue is below −100 per second."""
    frame = {"mB": 205, "xB": 0.917, "zB": -0.698, "IBxx": 29, "IByy": 77, "IBzz": 54, "IBxz": -29}
    fork = {"mH": 2.5, "xH": 1.88, "zH": -0.45, "IHxx": 0.06, "IHzz": 0.03, "IHxz": 0}
    wheel = {"rF": 0.25, "mF": 2, "IFxx": 0.04, "IFyy": 0.075}
    return BENCHMARK | frame | fork | wheel | {"w": 1.96, "c": 0.04}


@pytest.mark.parametrize("speed", [2.0, 5.0, 10.0])
def test_all_four_measured_eigenvalues_are_the_linear_models(speed):
    measured = measured_eigenvalues(speed, front_loader())
    np.testing.assert_allclose(measured, whipple(front_loader()).eigenvalues(speed), rtol=0.03)


@pytest.mark.parametrize(
    "changes",
    [
        {"mB": 10, "zB": -0.55, "IBxx": 0.5, "IBzz": 0.75, "IBxz": -0.1, "IByy": 1.3},
        {"IHyy": 0.0},
        {"IFxx": 0.12},
    ],
)
def test_measured_inertias_that_no_body_could_have_still_ride(changes):
    parameters = BENCHMARK | changes
    expected = whipple(parameters).eigenvalues(4.3)
    np.testing.assert_allclose(
        measured_eigenvalues(4.3, parameters), expected, rtol=0.005, atol=0.005
    )
    assert len(free_ride(4.3, 0.1, parameters=parameters).t_s) == 11


def test_stable_speeds_lie_between_weave_and_capsize_or_there_are_none():
    assert whipple().stable_speeds() == [pytest.approx((4.29238253634111, 6.02426201538837))]
    never = whipple(BENCHMARK | {"c": 0.3, "xH": 0.3, "mH": 30})
    assert never.stable_speeds() == [] and np.isnan(never.weave_speed())
