"""Load Python and NumPy once, and fork a fresh child for each piece of work.

The server never sees a student's code or data. Inside bubblewrap, each child gets processes, a
network and a scratch folder of its own, and then gives up the one capability that it took to make
them. Under Landlock, each child restricts itself.
"""

import ctypes
import gc
import os
import signal
import socket
import sys
from pathlib import Path

from mjcourse.grading.rpc import worker
from mjcourse.grading.sandbox.limits import SCRATCH_BYTES
from mjcourse.grading.sandbox.lockdown import drop_capabilities

# From Linux's sched.h and mount.h.
_NEW_MOUNTS, _NEW_IPC, _NEW_PROCESSES, _NEW_NETWORK = 0x20000, 0x8000000, 0x20000000, 0x40000000
_NO_SETUID, _NO_DEVICES, _RECURSIVELY, _PRIVATE = 0x2, 0x4, 0x4000, 0x40000

_libc = ctypes.CDLL(None, use_errno=True)


def serve(scratch: Path, in_bubblewrap: bool) -> None:
    """Standard input is a socket. Each message brings a worker's two pipes and its lifeline."""
    requests = socket.socket(fileno=os.dup(0))
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # Keepers that have ended are cleared away.
    gc.freeze()  # Otherwise a worker's first collection would copy all the memory that it shares.
    while streams := socket.recv_fds(requests, 1, 3)[1]:
        if os.fork() == 0:
            try:
                requests.close()
                _keep_a_worker(scratch, in_bubblewrap, *streams)
            finally:
                os._exit(0)
        for stream in streams:
            os.close(stream)


def _keep_a_worker(
    scratch: Path, in_bubblewrap: bool, incoming: int, outgoing: int, lifeline: int
) -> None:
    """Start a worker, and end it when the lifeline is cut."""
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    if in_bubblewrap:
        _move_apart(scratch)
    os.chdir(scratch)  # By name: the folder is a new one each time.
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


def _become_a_worker(incoming: int, outgoing: int, lifeline: int) -> None:
    os.setsid()
    drop_capabilities()
    os.write(lifeline, b"!")  # The kernel adds our process id, as the parent must know it.
    os.dup2(incoming, 0)
    os.dup2(outgoing, 1)
    for stream in (incoming, outgoing, lifeline):
        os.close(stream)
    worker.serve()


def _call(function: str, *arguments: object) -> None:
    if getattr(_libc, function)(*arguments) != 0:
        raise OSError(ctypes.get_errno(), f"{function} failed")


if __name__ == "__main__":
    serve(Path(sys.argv[1]), sys.argv[2] == "bubblewrap")
