"""A child process that is not trusted to keep its own limits: they are enforced from outside."""

import base64
import contextlib
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import psutil

from mjcourse.grading.rpc.codec import Message
from mjcourse.grading.rpc.transport import (
    GRACE_S,
    WORKER,
    CallBack,
    ChildProcess,
    Process,
    StartFailure,
)
from mjcourse.grading.sandbox import limits, sandbox
from mjcourse.grading.sandbox.forking import fork_worker
from mjcourse.grading.sandbox.limits import SandboxSpec

_WATCH_INTERVAL_S = 0.2
_MOST_PROCESSES = 4  # The code's own, and the launchers that bubblewrap or Windows put before it.


class SandboxedChild(ChildProcess):
    clock_factor = limits.CALL_CLOCK_FACTOR
    longest_reply_bytes = limits.LONGEST_REPLY_BYTES

    def __init__(
        self, call_back: CallBack, confinement: SandboxSpec, off_limits: Sequence[str]
    ) -> None:
        self._confinement = confinement
        self._off_limits = off_limits
        self._offence: Message = {}
        super().__init__(call_back, confinement.root)
        threading.Thread(target=self._watch, daemon=True).start()

    def ask(self, request: Message) -> Message:
        reply = super().ask(request)
        return self._offence or reply

    def _launch(self, working_folder: Path) -> Process:
        terms = self._confinement
        forked = fork_worker(terms, self._off_limits) if terms.sandboxed else None
        return forked or super()._launch(working_folder)

    def _launch_options(self) -> dict[str, Any]:
        terms = self._confinement
        options = {
            "args": WORKER,
            "env": sandbox.environment(terms.root),
            "start_new_session": True,
        }
        if terms.sandboxed:
            return options | {"args": sandbox.bubblewrap(terms, self._off_limits) + WORKER}
        if terms.user:
            shutil.chown(terms.root, terms.user)
            uid = terms.root.stat().st_uid
            return options | {"user": uid, "group": uid, "extra_groups": []}
        return options

    def _prepare(self, deadline: float) -> None:
        terms = self._confinement
        files = {name: base64.b64encode(data).decode() for name, data in terms.files.items()}
        request = {"files": files, "memory_mb": terms.memory_mb}
        if "locked" not in self._exchange({"lock_down": request}, deadline):
            raise StartFailure("mjcourse could not set the limits of a Python process.")

    def _kill(self) -> None:
        if not isinstance(self._process, subprocess.Popen):
            self._process.kill()
        elif self._process.returncode is not None:
            return  # Its number may be another's by now.
        elif sys.platform == "win32":
            for process in self._family():
                with contextlib.suppress(psutil.Error):
                    process.kill()
        else:
            with contextlib.suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)

    def _watch(self) -> None:
        while not self._closed.wait(_WATCH_INTERVAL_S):
            with contextlib.suppress(psutil.Error):  # A process has just ended.
                if offence := self._find_offence():
                    self._offence = offence
                    self._kill()
                    return

    def _find_offence(self) -> Message:
        # Our side cannot see its deadline pass while it waits to write to a child that won't read.
        if time.monotonic() > self._deadline + GRACE_S:
            return {"stuck": ""}
        family, memory_mb = self._family(), self._confinement.memory_mb
        if len(family) > _MOST_PROCESSES:
            return {"spent": "Your code started other processes, and was stopped."}
        if sum(process.num_threads() for process in family) > limits.MOST_THREADS:
            return {"spent": f"Your code ran over {limits.MOST_THREADS} threads, and was stopped."}
        if sum(process.memory_info().rss for process in family) > memory_mb * 2**20:
            return {"spent": f"Your code took over {memory_mb} MB of memory, and was stopped."}
        return {}

    def _family(self) -> list[psutil.Process]:
        with contextlib.suppress(psutil.NoSuchProcess):
            first = psutil.Process(self._process.pid)
            return [*first.children(recursive=True), first]
        return []
