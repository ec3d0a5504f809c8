"""Define the functions of `pointers` for numba."""

from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, overload

from mjcourse.compiled import pointers


@intrinsic  # type: ignore[untyped-decorator]
def _call(typing_context: Any, function: Any, a: Any, b: Any, c: Any, d: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        prototype = ir.FunctionType(ir.IntType(32), [ir.IntType(64)] * 4)
        return builder.call(builder.inttoptr(values[0], prototype.as_pointer()), values[1:])

    return types.int32(*[types.int64] * 5), emit


@intrinsic  # type: ignore[untyped-decorator]
def _pointer(typing_context: Any, address: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.inttoptr(values[0], context.get_value_type(types.voidptr))

    return types.voidptr(types.int64), emit


def _define(function: Any, body: Any) -> None:
    overload(function, jit_options={"forceinline": True}, strict=False)(lambda *kinds: body)


_define(pointers.call, lambda function, a, b, c, d: _call(function, a, b, c, d))
_define(pointers.doubles, lambda at, n, m: numba.carray(_pointer(at), (n, m), np.float64))
_define(pointers.singles, lambda at, n, m: numba.carray(_pointer(at), (n, m), np.float32))
_define(pointers.records, lambda at, n, dtype: numba.carray(_pointer(at), n, dtype))
