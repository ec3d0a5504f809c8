"""Reach C's functions and arrays by their addresses. These work only inside a kernel.

Passing an array to a kernel costs about 0.1 µs, and a step of MuJoCo needs dozens of them. One
record of addresses costs as much as one array. The module `intrinsics` defines these for numba.
"""

import numpy as np

_KERNELS_ONLY = "Only a compiled kernel can follow an address."


def call(function: int, first: int, second: int, third: int, fourth: int) -> int:
    """Call a C function that takes four pointers and returns an int."""
    raise RuntimeError(_KERNELS_ONLY)


def doubles(address: int, rows: int, columns: int) -> np.ndarray:
    """The table of float64 at this address."""
    raise RuntimeError(_KERNELS_ONLY)


def singles(address: int, rows: int, columns: int) -> np.ndarray:
    """The table of float32 at this address."""
    raise RuntimeError(_KERNELS_ONLY)


def records(address: int, count: int, dtype: np.dtype) -> np.ndarray:
    """The array of records at this address."""
    raise RuntimeError(_KERNELS_ONLY)


def address_of(array: np.ndarray, dtype: type = np.float64) -> int:
    """For Python. The caller must keep the array's owner alive while the address is in use."""
    if array.dtype != dtype or not array.flags.c_contiguous:
        raise TypeError(
            f"A kernel needs a contiguous array of {dtype.__name__}, not {array.dtype}."
        )
    return array.ctypes.data
