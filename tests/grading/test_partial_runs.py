"""A view shows a diverged run up to where it diverged, and explains any other bad result."""

import numpy as np
import pytest

from mjcourse.grading.failures import MalformedResult
from mjcourse.grading.partial_runs import as_partial_run


@pytest.mark.parametrize("bad", [np.nan, -np.inf, 1e300])
def test_every_row_from_the_first_bad_one_is_nan(bad):
    rows = as_partial_run([[0, 1], [2, 3], [4, bad], [6, 7]], (4, 2), "the run")
    np.testing.assert_array_equal(rows, [[0, 1], [2, 3], [np.nan] * 2, [np.nan] * 2])
    np.testing.assert_array_equal(as_partial_run([0, bad, 2], (3,), "q"), [0, np.nan, np.nan])


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ([[0.0, np.nan]], r"Expected shape \(2, 2\) for the run"),
        ([[0.0, 1.0], [np.nan]], "do not all have the same length"),
        ([[0.0, np.nan], [1.0, 2.0]], "NaN in the run at row 0"),
        ({"q": 1.0}, "Expected real numbers"),
    ],
)
def test_any_other_bad_result_is_explained(value, message):
    with pytest.raises(MalformedResult, match=message):
        as_partial_run(value, (2, 2), "the run")
