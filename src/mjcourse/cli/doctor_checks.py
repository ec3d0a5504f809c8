"""What `mjc doctor` examines."""

import importlib.metadata
import importlib.util
import platform
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass

from mjcourse import __version__
from mjcourse.errors import InputError
from mjcourse.units import Course
from mjcourse.units.course import nearby_course
from mjcourse.units.shell_commands import install_command, mjc_command

# Each runs in a process of its own, because a broken binary package can crash the interpreter.
_TRIALS = {
    "numpy": "import numpy; numpy.linalg.inv(numpy.eye(2))",
    "pytest": "import pytest",
    "matplotlib": "import io, matplotlib.figure as f; f.Figure().savefig(io.BytesIO())",
    "mujoco": (
        "import mujoco as mj; from mjcourse.models import model_xml;"
        " m = mj.MjModel.from_xml_string(model_xml('pendulum')); mj.mj_step(m, mj.MjData(m))"
    ),
    "numba": "import numba; numba.njit(lambda: 1)()",
    "mjcourse": "import mjcourse.grading.rpc.worker",
}


@dataclass(frozen=True)
class DoctorCheck:
    """One finding. Advice may come with a finding that is ok but worth knowing."""

    subject: str
    ok: bool
    finding: str
    advice: str = ""


def run_checks() -> Iterator[DoctorCheck]:
    """Check Python, each package, the MJC_* environment variables and the course."""
    tested = sys.version_info[:2] <= (3, 15)
    advice = "" if tested else "The course is tested on Python 3.11 to 3.15."
    python = f"{platform.python_version()} on {platform.system()} {platform.machine()}"
    yield DoctorCheck("Python", True, f"{python}, at {sys.executable}", advice)
    yield from map(_try_package, _TRIALS)
    if importlib.util.find_spec("jupyter_book"):
        yield DoctorCheck("book", True, "can be built")
    else:
        yield DoctorCheck("book", True, "optional, and not installed yet", install_command("book"))
    try:
        yield _switches()
        yield from _course(nearby_course())
    except (InputError, ImportError) as error:
        yield DoctorCheck("course", False, str(error))


def _try_package(name: str) -> DoctorCheck:
    command = [sys.executable, "-P", "-c", _TRIALS[name]]
    trial = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if trial.returncode:
        cause = trial.stderr.strip().rpartition("\n")[2] or f"exit status {trial.returncode}"
        if "MUJOCO_GL" in cause:
            return DoctorCheck(name, False, cause, "Unset MUJOCO_GL: the course needs no OpenGL.")
        return DoctorCheck(
            name, False, cause, f"Install it again: {install_command('course', repair=True)}"
        )
    version = __version__ if name == "mjcourse" else importlib.metadata.version(name)
    pinned = _pinned_version(name)
    advice = ""
    if pinned and pinned != version:
        advice = f"The lessons are written for {pinned}: {install_command('course', repair=True)}"
    return DoctorCheck(name, True, f"{version} works", advice)


def _pinned_version(name: str) -> str:
    requirements = importlib.metadata.requires("mjcourse") or []
    pins = (line.partition(";")[0].partition("==") for line in requirements)
    return next((version.strip() for package, _, version in pins if package == name), "")


def _switches() -> DoctorCheck:
    from mjcourse.grading.engine.settings import Settings

    settings = Settings.from_environment(default_impl="starter")
    advice = (
        "" if settings.impl == "starter" else "MJC_IMPL is set. Unset it to test your starters."
    )
    return DoctorCheck(
        "mjc check", True, f"tests {settings.impl}, with seed {settings.seed}", advice
    )


def _course(course: Course | None) -> Iterator[DoctorCheck]:
    if course is None:
        yield DoctorCheck(
            "course", True, "none here", f"Make one: {mjc_command('init', 'my-course')}"
        )
        return
    from mjcourse.grading.diagnosis.hints import read_hints
    from mjcourse.grading.engine.settings import Settings

    for unit in course.units:
        course.prerequisites(unit)
        Settings(impl="starter").require_source(unit)
        read_hints(unit)
    yield DoctorCheck("course", True, f"{len(course.units)} units in {course.root}")
