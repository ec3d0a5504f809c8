"""What the child does to itself before it sees a student's code. None of it can be undone."""

import base64
import contextlib
import os
import shutil
import struct
import sys
from pathlib import Path

from mjcourse.grading.sandbox.limits import LARGEST_FILE_BYTES, MOST_OPEN_FILES
from mjcourse.models import models_folder

# From Linux's audit.h and its tables of system calls: the architecture, clone, and what is refused:
# kill, ptrace, socket, io_uring_setup (which can open sockets too); unshare, shmget, msgget and
# memfd_create, which would give memory that no limit counts; the three calls for keyrings, which
# outlive a process; where they exist, fork and vfork.
_SYSTEM_CALLS = {
    "x86_64": (0xC000003E, 56, (62, 101, 41, 425, 272, 29, 68, 319, 248, 249, 250, 57, 58)),
    "aarch64": (0xC00000B7, 220, (129, 117, 198, 425, 97, 194, 186, 279, 217, 218, 219)),
}
_CLONE3, _CLONE_THREAD, _OTHER_ABI = 435, 0x10000, 0x40000000
_LOAD, _IF_EQUAL, _IF_AT_LEAST, _IF_BIT, _RETURN = 0x20, 0x15, 0x35, 0x45, 0x06
_ALLOW, _NOT_PERMITTED, _NO_SUCH_CALL = 0x7FFF0000, 0x00050001, 0x00050026
_SET_NO_NEW_PRIVILEGES, _SET_SECCOMP, _FILTER_MODE = 38, 22, 2


def lock_down(files: dict[str, str], memory_mb: int) -> None:
    """Furnish the current folder with the models and these files, in base 64; then set limits."""
    shutil.copytree(models_folder(), "models", copy_function=shutil.copyfile, dirs_exist_ok=True)
    for name, data in files.items():
        # A name that this system cannot hold fails where the student's code asks for it.
        with contextlib.suppress(OSError, ValueError):
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(base64.b64decode(data))
    if sys.platform != "win32":
        _limit_resources(memory_mb * 2**20)
    if sys.platform == "linux":
        _filter_system_calls()


def _limit_resources(memory_bytes: int) -> None:
    import resource

    limits = {
        resource.RLIMIT_DATA: memory_bytes,
        resource.RLIMIT_AS: 8 * memory_bytes,  # Libraries and threads reserve more than they use.
        resource.RLIMIT_FSIZE: LARGEST_FILE_BYTES,
        resource.RLIMIT_NOFILE: MOST_OPEN_FILES,
        resource.RLIMIT_CORE: 0,
    }
    for kind, most in limits.items():
        with contextlib.suppress(ValueError, OSError):  # It is lower already, or this is macOS.
            resource.setrlimit(kind, (most, most))


def _filter_system_calls() -> None:
    """Have the kernel refuse processes and sockets. RLIMIT_NPROC would not bind root."""
    import ctypes

    if (calls := _SYSTEM_CALLS.get(os.uname().machine)) is None:
        return
    instructions = _filter(*calls)
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *i) for i in instructions))
    program = struct.pack("HP", len(instructions), ctypes.addressof(code))
    prctl, word = ctypes.CDLL(None).prctl, ctypes.c_ulong
    # Where a kernel declines, the parent still counts this child's processes.
    prctl(_SET_NO_NEW_PRIVILEGES, word(1), word(0), word(0), word(0))
    prctl(_SET_SECCOMP, word(_FILTER_MODE), program, word(0), word(0))


def _filter(architecture: int, clone: int, refused: tuple[int, ...]) -> list[tuple[int, ...]]:
    """A seccomp program, as (operation, lines skipped if true, if false, operand)."""

    def returning(verdict: int, test: int, operand: int) -> list[tuple[int, ...]]:
        return [(test, 0, 1, operand), (_RETURN, 0, 0, verdict)]

    architecture_offset, number_offset, first_argument_offset = 4, 0, 16
    return [
        (_LOAD, 0, 0, architecture_offset),
        (_IF_EQUAL, 1, 0, architecture),
        (_RETURN, 0, 0, _NO_SUCH_CALL),
        (_LOAD, 0, 0, number_offset),
        *returning(_NO_SUCH_CALL, _IF_AT_LEAST, _OTHER_ABI),
        # A filter cannot read clone3's flags. Told that there is no such call, libc uses clone.
        *returning(_NO_SUCH_CALL, _IF_EQUAL, _CLONE3),
        *(line for call in refused for line in returning(_NOT_PERMITTED, _IF_EQUAL, call)),
        (_IF_EQUAL, 1, 0, clone),
        (_RETURN, 0, 0, _ALLOW),
        (_LOAD, 0, 0, first_argument_offset),
        *returning(_ALLOW, _IF_BIT, _CLONE_THREAD),
        (_RETURN, 0, 0, _NOT_PERMITTED),
    ]
