import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mjcourse.grading import as_array, assert_close, assert_same_trajectory, oracle
from mjcourse.grading.failures import MalformedResult, Mismatch


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ([[1, 2, 3], [4, 5, 6]], "rows and columns are swapped"),
        ([[1, 2], [3], [4, 5]], "do not all have the same length"),
        (1.0, "but got a single number"),
        ("done", "Expected real numbers"),
        ([[1, 2], [3, None], [4, 5]], "Expected real numbers"),
        (np.full((3, 2), 1j), "Expected real numbers"),
        ([[1, 2], [3, np.nan], [np.inf, 5]], "NaN in the result at row 1, column 1"),
    ],
)
def test_a_malformed_answer_is_described(value, message):
    with pytest.raises(MalformedResult, match=message):
        as_array(value, (3, 2))


def test_closeness_is_absolute_plus_relative():
    assert_close([10.19, 0.09], [10, 0], "x", atol=0.1, rtol=0.01)
    with pytest.raises(Mismatch, match=r"Expected 10 for x at index 0, but got 10\.21"):
        assert_close([10.21, 0.09], [10, 0], "x", atol=0.1, rtol=0.01)


def test_a_check_against_nan_is_refused():
    with pytest.raises(ValueError, match="not finite"):
        assert_close(1.0, np.nan, "x")


@given(step=st.integers(0, 19), column=st.sampled_from([0, 1]))
def test_the_first_step_that_parts_is_named(step, column):
    expected = np.zeros((20, 2))
    actual = expected + 1e-10
    actual[step:, column] = np.linspace(2e-9, 1, 20 - step)
    parted, other = ("x", "v") if column == 0 else ("v", "x")
    sentence = rf"{parted} differs from MuJoCo at step {step} \(t = {step / 2:g} s\); {other} still"
    with pytest.raises(Mismatch, match=sentence):
        assert_same_trajectory(actual, expected, atol=1e-9, columns={"x": "m", "v": "m/s"}, h=0.5)


def test_an_oracle_computes_once_and_cannot_be_spoilt():
    calls = []

    @oracle
    def doubled(values):
        calls.append(values)
        return 2 * values

    doubled(np.ones(2))[0] = 99
    assert doubled(np.ones(2)).tolist() == [2, 2]
    assert len(calls) == 1
    with pytest.raises(TypeError, match="takes plain data"):
        doubled(print)
