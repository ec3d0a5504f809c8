"""What is said of wrong numbers is true of them, and nothing is said of noise."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mjcourse.grading.diagnosis.patterns import read_numbers
from mjcourse.grading.failures import ComparedArrays

SEEDS = st.integers(0, 2**32)


def read(got, wanted, names=(), **arguments):
    got, wanted = np.asarray(got, float), np.asarray(wanted, float)
    return read_numbers(ComparedArrays(got, wanted, np.full(got.shape, 1e-9), names), arguments)


@pytest.mark.parametrize(
    ("spoil", "slip", "words"),
    [
        (lambda x: -x, "a sign", "the wrong sign"),
        (lambda x: 2 * x, "a factor", "times 2."),
        (lambda x: x / 9.81, "a factor", "divided by g"),
        (np.degrees, "a factor", "times 57.3"),
        (lambda x: 0.0371 * x, "a factor", "times h."),
        (lambda x: 1.2345 * x, "a factor", "1.2345 times"),
        (lambda x: x + np.pi, "an offset", "plus π."),
        (lambda x: x - 0.456, "an offset", "-0.456"),
        (lambda x: np.roll(x, 1), "a shift", "one entry late"),
        (lambda x: x[[1, 0, 2, 3, 4]], "an order", "your entry 0 is the expected entry 1"),
    ],
)
@given(seed=SEEDS)
def test_a_pattern_is_named(spoil, slip, words, seed):
    wanted = np.random.default_rng(seed).uniform(1, 2, 5) * [1, 3, 9, 27, 81]
    pattern = read(spoil(wanted), wanted, h=0.0371)
    assert pattern.slip == slip and words in pattern.text


@given(SEEDS, st.sampled_from([(), (2,), (7,), (30, 2)]))
def test_noise_has_no_pattern(seed, shape):
    got, wanted, arguments = np.random.default_rng(seed).normal(size=(3, *shape))
    assert read(got, wanted, h=float(np.ravel(arguments)[0])).slip == "wrong numbers"


def test_a_small_array_is_shown_whole():
    lines = read([1, 5.5, 3], [1, 2.1, 3], ("x", "y", "z")).text.split("\n")
    assert [line.split() for line in lines[-3:]] == [
        ["x", "1", "1", "right"],
        ["y", "5.5", "2.1", "wrong"],
        ["z", "3", "3", "right"],
    ]
