import json

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from mjcourse.grading.rpc.codec import Codec

scalars = st.none() | st.booleans() | st.integers() | st.floats() | st.complex_numbers() | st.text()
plain_data = st.recursive(
    scalars,
    lambda inner: (
        st.lists(inner)
        | st.tuples(inner, inner)
        | st.dictionaries(st.text() | st.integers() | st.just("handle"), inner)
    ),
    max_leaves=12,
)
dtypes = arrays.boolean_dtypes() | arrays.integer_dtypes() | arrays.floating_dtypes()


def travel(value):
    return Codec(print).decode(json.loads(json.dumps(Codec(print).encode(value))))


@given(plain_data)
def test_plain_data_arrives_as_it_left(value):
    assert repr(travel(value)) == repr(value)


@given(arrays.arrays(dtypes, arrays.array_shapes(min_dims=0, min_side=0)))
def test_an_array_arrives_whole_and_writable_even_when_transposed(array):
    arrived = travel(array.T)
    np.testing.assert_array_equal(arrived, array.T, strict=True)
    assert arrived.flags.writeable


def test_anything_else_stays_behind_a_handle():
    calls = []
    ours, theirs = Codec(print), Codec(lambda *call: calls.append(call))
    controller = object()
    handle = theirs.decode(ours.encode(controller))
    handle.update(1.0, gain=2)
    assert calls == [(0, "update", (1.0,), {"gain": 2})]
    assert ours.decode(theirs.encode(handle)) is controller
