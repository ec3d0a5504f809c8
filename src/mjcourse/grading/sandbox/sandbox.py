"""The world as confined code sees it: its environment and, under bubblewrap, its files."""

import importlib.util
import os
import shutil
import site
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from mjcourse.compiled import kernel_cache
from mjcourse.grading.rpc.transport import CHILD_VARIABLES
from mjcourse.grading.sandbox.limits import SCRATCH_BYTES, SandboxSpec
from mjcourse.models import models_folder

_PACKAGE = Path(__file__).resolve().parents[2]
_ABSENT = Path(__file__).resolve().with_name("absent")
_NEEDED_PARTS = {"grading", "display"}
_SYSTEM = ("/usr", "/lib", "/lib64", "/bin", "/etc/ld.so.cache", "/etc/alternatives")
_INHERITED = ("PATH", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "SYSTEMROOT")


def environment(root: Path) -> dict[str, str]:
    """Few of the instructor's variables go in: a seed or a token may be among them."""
    paths = os.environ.get("PYTHONPATH", "").split(os.pathsep)
    if _PACKAGE.parent not in _install_folders():
        paths.insert(0, str(_PACKAGE.parent))
    return {
        **{name: os.environ[name] for name in _INHERITED if name in os.environ},
        **CHILD_VARIABLES,
        **dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "MPLCONFIGDIR"), str(root)),
        "PYTHONPATH": os.pathsep.join(filter(os.path.isabs, paths)),
        "PYTHONUSERBASE": site.getuserbase(),
        "PYTHONUTF8": "1",
        "PYTHONHASHSEED": "0",  # The same work must get the same mark.
        "MUJOCO_GL": "disable",
        "NUMBA_CACHE_DIR": str(root),
        "MJC_WARM_KERNELS": str(kernel_cache()),
    }


def bubblewrap(
    confinement: SandboxSpec, off_limits: Sequence[str], may_divide: bool = False
) -> list[str]:
    """The words that go before a command. It sees Python, and a scratch folder, and no more.

    With `may_divide` it can make namespaces and mounts, so it must be code of ours.
    """
    visible = [*_visible(), *filter(Path.exists, [kernel_cache()])]
    outermost = [place for place in visible if not _inside(place, visible)]
    solutions = [
        folder / "mjcourse" / "_course" for folder in (_PACKAGE.parent, *_install_folders())
    ]
    covered = _appearances([*confinement.hidden, *solutions], outermost)
    shown = outermost + [place for place in visible if _inside(place, covered)]
    forbidden = _appearances(_forbidden(tuple(off_limits)), shown)
    mounts: dict[Path, list[str | Path]] = {place: ["--ro-bind", place, place] for place in shown}
    mounts |= {place: ["--ro-bind", _ABSENT, place] for place in forbidden}
    mounts |= {place: ["--tmpfs", place] for place in covered}
    mounts[confinement.root] = ["--size", str(SCRATCH_BYTES), "--tmpfs", confinement.root]
    words: list[str | Path] = [shutil.which("bwrap") or "bwrap", "--unshare-all"]
    words += ["--cap-drop", "ALL", "--die-with-parent", "--new-session", "--dev", "/dev"]
    if may_divide:
        words += ["--cap-add", "CAP_SYS_ADMIN"]
    for place in sorted(mounts):  # A folder before those inside it, which then show through.
        words += mounts[place]
    for place in (*covered, Path("/dev"), Path("/")):
        words += ["--remount-ro", place]
    return [*map(str, words), "--chdir", str(confinement.root), "--"]


@cache
def why_no_sandbox() -> str:
    """Empty if bubblewrap works here."""
    if sys.platform != "linux":
        return "bubblewrap exists only on Linux"
    if not shutil.which("bwrap"):
        return "bubblewrap is not installed"
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch).resolve()
        command = [*bubblewrap(SandboxSpec(root), ()), sys.executable, "-c", "import mjcourse"]
        trial = subprocess.run(
            command, env=environment(root), capture_output=True, text=True, check=False
        )
    last_words = trial.stderr.strip().rpartition("\n")[2]
    return f"bubblewrap does not work here ({last_words})" if trial.returncode else ""


@cache
def _install_folders() -> list[Path]:
    folders = (Path(entry) for entry in sys.path if Path(entry).is_absolute())
    return [folder for folder in folders if any(folder.glob("*.dist-info"))]


@cache
def _visible() -> list[Path]:
    # Only parts of each prefix, because an environment may have been made in the course's folder.
    interpreter = Path(getattr(sys, "_base_executable", sys.executable))
    prefixes = {Path(sys.prefix), Path(sys.base_prefix), interpreter.parents[1]}
    prefixes |= {prefix.resolve() for prefix in prefixes}
    parts = [prefix / part for prefix in prefixes for part in ("bin", "lib", "lib64", "pyvenv.cfg")]
    places = {*map(Path, _SYSTEM), *parts, *_install_folders(), _PACKAGE, models_folder()}
    return sorted(filter(Path.exists, places))


def _inside(path: Path, folders: Iterable[Path]) -> bool:
    return any(str(path).startswith(f"{folder}/") for folder in folders)


def _appearances(folders: Iterable[Path], places: Iterable[Path]) -> set[Path]:
    """Each path under which one of the folders would show: `lib64` is often a link to `lib`."""
    real_places = {place: _real(place) for place in places}
    return {
        place / folder.relative_to(real)
        for folder in map(_real, filter(Path.is_dir, folders))
        for place, real in real_places.items()
        if _inside(folder, [real])
    }


@cache
def _real(path: Path) -> Path:
    return path.resolve()


@cache
def _forbidden(off_limits: tuple[str, ...]) -> list[Path]:
    """The packages that are off limits as a whole."""
    parts = {module.parent.name for module in _PACKAGE.glob("*/__init__.py")} - _NEEDED_PARTS
    if "mjcourse" not in off_limits:
        # What is allowed of the library may need the very packages that the student may not use.
        return [_PACKAGE / part for part in parts if f"mjcourse.{part}" in off_limits]
    others = [name for name in off_limits if "." not in name and name != "mjcourse"]
    specs = filter(None, map(importlib.util.find_spec, others))
    folders = [Path(folder) for spec in specs for folder in spec.submodule_search_locations or []]
    return folders + [_PACKAGE / part for part in parts]
