"""End the child process when a request runs out of time. It is a thread: Windows has no alarm."""

import math
import os
import sys
import threading
import time
import traceback
from collections.abc import Callable

import numpy as np

from mjcourse.grading.rpc.codec import Message
from mjcourse.grading.sandbox.limits import CALL_CLOCK_FACTOR

_WATCH_INTERVAL_S = 0.05


class Watchdog:
    """Time spent in numba is not counted: a compile that is cut short is never cached."""

    def __init__(
        self, send: Callable[[Message], None], last_words: Callable[[], Message], is_limited: bool
    ) -> None:
        self._send = send
        self._last_words = last_words
        self._factors = np.array([CALL_CLOCK_FACTOR, 1] if is_limited else [1, math.inf])
        self._deciding = threading.Lock()
        self.rest()
        threading.Thread(target=self._watch, daemon=True).start()

    def allow(self, seconds: float) -> None:
        with self._deciding:
            self._deadlines = _clocks() + seconds * self._factors
            self._may_ask_for_time = True

    def rest(self) -> None:
        with self._deciding:
            self._deadlines = np.full(2, math.inf)
            self._may_ask_for_time = False

    def _watch(self) -> None:
        while True:
            before = _clocks()
            time.sleep(_WATCH_INTERVAL_S)
            with self._deciding:
                if _is_compiling():
                    self._deadlines += _clocks() - before
                    if self._may_ask_for_time:
                        self._may_ask_for_time = False
                        self._send({"compiling": True})  # The parent keeps a deadline too.
                elif (_clocks() > self._deadlines).any():
                    try:
                        self._send(self._last_words())
                    finally:
                        os._exit(1)


def _clocks() -> np.ndarray:
    """Seconds on the wall, and of this process's work."""
    return np.array([time.monotonic(), time.process_time()])


def _is_compiling() -> bool:
    """Whether any thread is in numba's Python. Code that it has compiled runs outside that."""
    return "numba" in sys.modules and any(
        str(frame.f_globals.get("__name__")).partition(".")[0] == "numba"
        for innermost in sys._current_frames().values()
        for frame, _ in traceback.walk_stack(innermost)
    )
