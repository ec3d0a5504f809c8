"""The two decorators, and the cache of compiled code."""

import contextlib
import functools
import hashlib
import importlib
import os
import shutil
import sys
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])

# A division by zero gives inf, as in NumPy. Without fastmath, results repeat bit for bit.
_OPTIONS = {"error_model": "numpy"}
_PACKAGE = Path(__file__).parents[1]
_FEED_NO_KERNEL = {"classroom", "cli", "display", "grading", "publishing", "reports", "units"}
_unregistered: list[tuple[Callable[..., Any], ...]] = []
_preparing = threading.Lock()


def equation(function: Function) -> Function:
    """Let kernels call this function. Python callers get it unchanged."""
    return compiled_as(function)(function)


def compiled_as(
    body: Callable[..., Any], for_floats: Callable[..., Any] | None = None
) -> Callable[[Function], Function]:
    """Like `equation`, but where a kernel calls the function, compile `body` in its place.

    `for_floats` replaces it where no argument is a SIMD vector, and so may branch.
    """

    def decorate(function: Function) -> Function:
        _unregistered.append((function, body, for_floats or body))
        return function

    return decorate


def kernel(what: str) -> Callable[[Function], Function]:
    """Compile a function on its first call, and cache it on disk. `what` names it to the user.

    A kernel releases the GIL. It should work on arrays that its caller owns.
    """

    def decorate(function: Function) -> Function:
        compiled: list[Callable[..., Any]] = []

        @functools.wraps(function)
        def call(*arguments: Any) -> Any:
            if not compiled:
                with _preparing:
                    if not compiled:  # Another thread may have been here first.
                        compiled.append(_prepare(function, what))
            return compiled[0](*arguments)

        return cast(Function, call)

    return decorate


def register_equations() -> None:
    """Make the equations known to numba. A kernel does so itself; your own `njit` code must ask."""
    importlib.import_module("mjcourse.compiled.simd")
    importlib.import_module("mjcourse.compiled.intrinsics")
    while _unregistered:
        _register(*_unregistered.pop())


def kernel_cache() -> Path:
    """The folder in which compiled kernels are kept."""
    return _cache_folder(os.environ.get("NUMBA_CACHE_DIR", ""))


def _prepare(function: Callable[..., Any], what: str) -> Callable[..., Any]:
    import numba
    from numba.core import event

    register_equations()

    # numba reads the setting as it wraps a function, and falls back on a folder that it can write.
    users_folder = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(_cache_folder(users_folder))
    try:
        dispatcher = numba.njit(cache=True, nogil=True, **_OPTIONS)(function)
    finally:
        numba.config.CACHE_DIR = users_folder

    class CompileListener(event.Listener):  # type: ignore[misc]
        def on_start(self, started: Any) -> None:
            if started.data["dispatcher"] is dispatcher and not os.environ.get("MJC_QUIET"):
                print(f"mjcourse: compiling {what}. This happens once.", file=sys.stderr)

        def on_end(self, ended: Any) -> None:
            """There is nothing to add."""

    event.register("numba:compile", CompileListener())
    return dispatcher


def _register(
    function: Callable[..., Any], body: Callable[..., Any], for_floats: Callable[..., Any]
) -> None:
    from numba import types
    from numba.extending import overload

    def implementation(*argument_types: Any) -> Callable[..., Any]:
        return for_floats if all(isinstance(one, types.Number) for one in argument_types) else body

    overload(function, jit_options=_OPTIONS | {"forceinline": True}, strict=False)(implementation)


@functools.cache
def _cache_folder(users_folder: str) -> Path:
    parent = Path(users_folder) if users_folder else _PACKAGE / "__pycache__"
    if not users_folder and not os.access(parent if parent.exists() else _PACKAGE, os.W_OK):
        parent = Path.home() / ".cache" / "mjcourse"
    folder = parent / f"kernels-{_cache_key()}"
    # The grader lends its cache to students' code, which may only write to a copy.
    if warm := os.environ.get("MJC_WARM_KERNELS"):
        with contextlib.suppress(OSError):
            shutil.copytree(warm, folder, dirs_exist_ok=True)
    return folder


def _cache_key() -> str:
    """A hash of all that may be compiled into a kernel.

    numba notices an edit to a kernel's own file, but not one to an equation or a constant in
    another. So every module counts, unless it is known to feed no kernel.
    """
    from importlib import metadata

    digest = hashlib.sha256()
    with contextlib.suppress(metadata.PackageNotFoundError):
        digest.update(metadata.version("mujoco").encode())  # Kernels hold values of its enums.
    for name in sorted(_library_files(_PACKAGE)):
        with contextlib.suppress(OSError):  # The sandbox bars what is off limits.
            source = (_PACKAGE / name).read_bytes()
            digest.update(f"{name} {len(source)}\n".encode() + source)
    return digest.hexdigest()[:16]


def _library_files(folder: Path) -> Iterator[str]:
    """The library's modules, by their paths in the package, which are the same in any wheel."""
    for path in folder.glob("*"):
        name = path.relative_to(_PACKAGE).as_posix()
        if path.suffix == ".py" and path.stem.isidentifier():
            yield name
        elif path.name.isidentifier() and path.name[0] != "_" and name not in _FEED_NO_KERNEL:
            yield from _library_files(path)
