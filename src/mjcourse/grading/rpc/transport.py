"""RPC transports to an RpcServer: in a subprocess that can be killed, or in this process."""

import contextlib
import json
import math
import os
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any, Protocol

from mjcourse.grading.rpc.codec import Message
from mjcourse.grading.rpc.server import RpcServer

CallBack = Callable[[Message], Message]

WORKER = [sys.executable, "-P", "-m", "mjcourse.grading.rpc.worker"]
CHILD_VARIABLES = {
    "MPLBACKEND": "module://mjcourse.grading.rpc.matplotlib_backend",
    "OPENBLAS_NUM_THREADS": "1",  # Starting a thread pool costs more than it saves here.
}
GRACE_S = 2.0  # Time for the child's watchdog to report the line before the child is killed.
COMPILE_LIMIT_S = 120.0  # Extra time that a request may spend compiling in numba.

_START_LIMIT_S = 60.0
_LINES_HELD = 4
_MOST_NOTES = 10
_LONGEST_TEXT = 20_000
_TOO_LONG = json.dumps({"spent": "Your code returned far more data than the test needs."}).encode()


class WorkerStartError(RuntimeError):
    """The subprocess failed before it received any of the code under test."""


class Transport(Protocol):
    running: tuple[str, float]
    """The key of the top-level statement that started last, and its start time."""

    def ask(self, request: Message) -> Message:
        """The server's reply. After `stuck`, `spent` or `crashed`, the server is unusable."""

    def close(self) -> None: ...


class Process(Protocol):
    """The part of `subprocess.Popen` that a transport uses."""

    pid: int
    stdin: IO[bytes] | None
    stdout: IO[bytes] | None

    def kill(self) -> None: ...

    def wait(self) -> object: ...


class InProcessTransport:
    """The transport for debuggers and notebooks. It has no timeout."""

    def __init__(self, call_back: CallBack, debugging: bool = False) -> None:
        self.running = ("", 0.0)
        self.server = RpcServer(call_back, self._note_statement, debugging=debugging)

    def _note_statement(self, key: str) -> None:
        self.running = (key, time.monotonic())

    def ask(self, request: Message) -> Message:
        return self.server.answer(request)

    def close(self) -> None:
        """There is nothing to stop."""


class SubprocessTransport:
    """The default transport. The subprocess starts at once, while the caller does other work."""

    clock_factor = 1
    """A request's wall-clock timeout, as a multiple of its time limit."""
    longest_reply_bytes = 200_000_000

    def __init__(self, call_back: CallBack, working_folder: Path) -> None:
        self.running = ("", 0.0)
        self._call_back = call_back
        self._process = self._launch(working_folder)
        self._ready = False
        self._deadline = math.inf
        self._closed = threading.Event()
        self._lines: queue.Queue[bytes] = queue.Queue(_LINES_HELD)
        # Read in a thread, because Windows cannot wait on a pipe with a timeout.
        threading.Thread(target=self._read_lines, daemon=True).start()

    def ask(self, request: Message) -> Message:
        self._wait_until_ready()
        self._deadline = time.monotonic() + self.clock_factor * request["time_limit_s"] + GRACE_S
        extended = self._deadline + COMPILE_LIMIT_S
        reply = self._exchange(request, self._deadline)
        while not reply.keys().isdisjoint(("callback", "compiling", "running")):
            if "callback" in reply:
                reply = self._exchange(self._call_back(reply), self._deadline)
                continue
            if "compiling" in reply:
                self._deadline = extended
            else:
                self.running = (reply["running"], time.monotonic())
            reply = self._receive(self._deadline)
        self._deadline = math.inf
        return reply

    def close(self) -> None:
        self._closed.set()
        self._kill()
        self._process.wait()
        assert self._process.stdin is not None
        with contextlib.suppress(OSError):
            self._process.stdin.close()
        while not self._lines.empty():  # The reader thread may be blocked on a full queue.
            self._lines.get()

    def _launch(self, working_folder: Path) -> Process:
        pipe = subprocess.PIPE
        return subprocess.Popen(
            stdin=pipe, stdout=pipe, cwd=working_folder, **self._launch_options()
        )

    def _launch_options(self) -> dict[str, Any]:
        return {"args": WORKER, "env": os.environ | CHILD_VARIABLES}

    def _prepare(self, deadline: float) -> None:
        """A hook that runs when the child is ready, before any request. Unused if trusted."""

    def _kill(self) -> None:
        self._process.kill()

    def _wait_until_ready(self) -> None:
        with contextlib.suppress(queue.Empty):
            # A customised interpreter may print a banner first.
            while not self._ready and (line := self._lines.get(timeout=_START_LIMIT_S)):
                if line.rstrip().endswith(b'{"ready": true}'):
                    self._prepare(time.monotonic() + _START_LIMIT_S)
                    self._ready = True
        if not self._ready:
            raise WorkerStartError("mjcourse could not start a Python process. Run `mjc doctor`.")

    def _exchange(self, message: Message, deadline: float) -> Message:
        assert self._process.stdin is not None
        with contextlib.suppress(OSError):  # A dead child is detected below, as end of file.
            self._process.stdin.write(json.dumps(message).encode() + b"\n")
            self._process.stdin.flush()
        return self._receive(deadline)

    def _receive(self, deadline: float) -> Message:
        if (remaining_s := deadline - time.monotonic()) <= 0:
            return {"stuck": ""}
        try:
            return _validated_reply(json.loads(self._lines.get(timeout=remaining_s)))
        except queue.Empty:
            return {"stuck": ""}
        except (ValueError, RecursionError):
            return {"crashed": True}

    def _read_lines(self) -> None:
        assert self._process.stdout is not None
        with self._process.stdout as output:
            while not self._closed.is_set():
                line = output.readline(self.longest_reply_bytes)
                if not line.endswith(b"\n"):
                    self._lines.put(_TOO_LONG if len(line) == self.longest_reply_bytes else b"")
                    return
                self._lines.put(line)


def _validated_reply(reply: Any) -> Message:
    """Validate a reply, or raise ValueError. Untrusted code can write anything to the pipe."""
    if not isinstance(reply, dict):
        raise ValueError
    texts = [reply.get(key, "") for key in ("fault", "spent", "stuck", "returned_at", "running")]
    for notes in (reply.get(key, []) for key in ("notes", "skipped", "rebound", "redefined")):
        if not isinstance(notes, list) or len(notes) > _MOST_NOTES:
            raise ValueError
        texts += notes
    match reply.get("printed", ["", 0]), reply.get("kind", ""):
        case [str(), int()], "" | "broken" | "missing_module":
            if all(isinstance(text, str) and len(text) < _LONGEST_TEXT for text in texts):
                return reply
    raise ValueError
