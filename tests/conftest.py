"""Fixtures for the tests of the tools. None reads a starter of the real course, which a student
may have edited."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from mjcourse.grading.engine.check import check
from mjcourse.grading.engine.settings import Settings
from mjcourse.grading.engine.sync import sync
from mjcourse.units import Course, derive_starter
from mjcourse.units.scaffold import create_unit

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

ROOT = Path(__file__).resolve().parents[1]
AWKWARD_NAME = "Zoë's course"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    """In parallel, a file's tests stay together. The book's take longest, and go first."""
    if not hasattr(config, "workerinput"):
        return
    books = {item for item in items if "built" in item.fixturenames}
    items.sort(key=lambda item: item not in books)
    for item in items:
        item.add_marker(pytest.mark.xdist_group("book" if item in books else item.path.stem))


@pytest.fixture(autouse=True)
def _no_switches(monkeypatch):
    monkeypatch.delenv("PYTEST_ADDOPTS", raising=False)
    for name in list(os.environ):
        if name.startswith("MJC_") and name != "MJC_REQUIRE_BROWSER":
            monkeypatch.delenv(name)


@pytest.fixture(scope="session")
def repository():
    return Course(ROOT)


@pytest.fixture(scope="session")
def _small_course(tmp_path_factory):
    root = tmp_path_factory.mktemp("small")
    shutil.copyfile(ROOT / "conftest.py", root / "conftest.py")
    (root / "pytest.ini").write_text("[pytest]\naddopts = --import-mode=importlib\n")
    for name in ("l0_1_fall", "l0_2_drop"):
        sync(create_unit(Course(root), name))
    return root


@pytest.fixture
def course(_small_course, tmp_path, monkeypatch):
    """Two one-function lessons, in a current folder whose name has a space, a quote and an ë."""
    root = shutil.copytree(_small_course, tmp_path.resolve() / AWKWARD_NAME)
    monkeypatch.chdir(root)
    return Course(root)


@pytest.fixture
def fall(course):
    """A lesson whose exercise is `fall_distance(time_s)`."""
    return course.unit("0.1")


@pytest.fixture
def pendulum(course, repository):
    """A copy of Project 1 in the small course, with a fresh starter."""
    shutil.copytree(repository.unit("p01").folder, course.root / "projects" / "p01_pendulum")
    unit = Course(course.root).unit("p01")
    unit.starter.write_text(derive_starter(unit), encoding="utf-8")
    return unit


@pytest.fixture
def submit():
    """Save code as a unit's starter, and check it."""

    def submit(unit, code, **options):
        unit.starter.write_bytes(code if isinstance(code, bytes) else code.encode())
        return check(unit, Settings(impl="starter", **options))

    return submit


@pytest.fixture(scope="session")
def run():
    """Run a command. Both of its streams end up in `.stdout`, unless `stderr` says otherwise."""

    def run(*command, cwd=None, stderr=subprocess.STDOUT, input="", **variables):
        return subprocess.run(
            list(map(str, command)),
            cwd=cwd,
            env=os.environ | {"PYTHONIOENCODING": "utf-8", "COLUMNS": "200"} | variables,
            input=input,
            stdout=subprocess.PIPE,
            stderr=stderr,
            encoding="utf-8",
            errors="replace",
            timeout=900,
            check=False,
        )

    return run


@pytest.fixture(scope="session")
def mjc(run):
    return lambda *words, **options: run(sys.executable, "-m", "mjcourse", *words, **options)


@pytest.fixture(scope="session")
def run_pytest(run):
    return lambda *words, **options: run(sys.executable, "-m", "pytest", *words, **options)
