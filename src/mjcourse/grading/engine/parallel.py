"""Spread independent test runs over the processor's cores."""

import contextlib
import multiprocessing
import os
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from typing import Any

Map = Callable[..., Iterator[Any]]
"""The built-in `map`, or a stand-in that works in parallel."""

_MOST_WORKERS = 8


@contextlib.contextmanager
def parallel_map() -> Iterator[Map]:
    """A `map` that runs in fresh processes, because pytest cannot run twice at once in one."""
    workers = min(os.cpu_count() or 1, _MOST_WORKERS)
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"))
    try:
        yield pool.map
    finally:
        pool.shutdown(cancel_futures=True)
