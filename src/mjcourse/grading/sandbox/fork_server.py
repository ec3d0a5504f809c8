"""Inside a sandbox: load Python and NumPy once, and fork a fresh worker for each piece of work.

The server never sees a student's code or data. Each worker gets processes, a network and a scratch
folder of its own, and then gives up the one capability that it took to make them.
"""

import ctypes
import gc
import os
import signal
import socket
import struct
from pathlib import Path

from mjcourse.grading.rpc import worker
from mjcourse.grading.sandbox import lockdown  # noqa: F401  (Every worker needs it.)
from mjcourse.grading.sandbox.limits import SCRATCH_BYTES

# From Linux's sched.h, mount.h and capability.h.
_NEW_MOUNTS, _NEW_IPC, _NEW_PROCESSES, _NEW_NETWORK = 0x20000, 0x8000000, 0x20000000, 0x40000000
_NO_SETUID, _NO_DEVICES, _RECURSIVELY, _PRIVATE = 0x2, 0x4, 0x4000, 0x40000
_CAPABILITIES_VERSION, _CAPABILITIES_BYTES = 0x20080522, 24

_libc = ctypes.CDLL(None, use_errno=True)


def serve() -> None:
    """Standard input is a socket. Each message brings a worker's two pipes and its lifeline."""
    requests = socket.socket(fileno=os.dup(0))
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # Keepers that have ended are cleared away.
    gc.freeze()  # Otherwise a worker's first collection would copy all the memory that it shares.
    while streams := socket.recv_fds(requests, 1, 3)[1]:
        if os.fork() == 0:
            try:
                requests.close()
                _keep_a_worker(*streams)
            finally:
                os._exit(0)
        for stream in streams:
            os.close(stream)


def _keep_a_worker(incoming: int, outgoing: int, lifeline: int) -> None:
    """Start a worker, and end it when the lifeline is cut. It cannot see this process."""
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    _move_apart(Path.cwd())
    if (worker_id := os.fork()) == 0:
        _become_a_worker(incoming, outgoing, lifeline)
        return
    os.close(incoming)
    os.close(outgoing)
    try:
        os.read(lifeline, 1)
    finally:
        os.kill(worker_id, signal.SIGKILL)
        os.waitpid(worker_id, 0)


def _move_apart(scratch: Path) -> None:
    word, options = ctypes.c_ulong, f"size={SCRATCH_BYTES},mode=755".encode()
    _call("unshare", _NEW_MOUNTS | _NEW_IPC | _NEW_PROCESSES | _NEW_NETWORK)
    _call("mount", None, b"/", None, word(_RECURSIVELY | _PRIVATE), None)
    _call("mount", b"tmpfs", bytes(scratch), b"tmpfs", word(_NO_SETUID | _NO_DEVICES), options)
    os.chdir(scratch)  # From the folder that is now covered, into the new one.


def _become_a_worker(incoming: int, outgoing: int, lifeline: int) -> None:
    os.setsid()
    header = ctypes.create_string_buffer(struct.pack("Ii", _CAPABILITIES_VERSION, 0))
    _call("capset", header, bytes(_CAPABILITIES_BYTES))
    os.write(lifeline, b"!")  # The kernel adds our process id, as the judge must know it.
    os.dup2(incoming, 0)
    os.dup2(outgoing, 1)
    for stream in (incoming, outgoing, lifeline):
        os.close(stream)
    worker.serve()


def _call(function: str, *arguments: object) -> None:
    if getattr(_libc, function)(*arguments) != 0:
        raise OSError(ctypes.get_errno(), f"{function} failed")


if __name__ == "__main__":
    serve()
