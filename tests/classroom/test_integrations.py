"""Both services, run as they run themselves: the real scripts, on the wheel that they are given."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import venv
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest
import yaml

from mjcourse.classroom.integrations import write_github_template, write_gradescope
from mjcourse.classroom.release import write_release
from mjcourse.classroom.workers import GradingSettings, GradingSpec, local_pool
from mjcourse.errors import InputError
from mjcourse.grading.engine.session import seeded_rng
from mjcourse.units import Course, derive_starter
from mjcourse.units.wheel import zipped

SEED = "kept-from-students"
UNIT = "lessons/l0_1_twice"
README = """---
title: Twice
question: What is twice a number?
prerequisites: []
hours: 1
difficulty: 1
off_limits: []
---
"""
SOLUTION = '''"""Arithmetic."""


def twice(x):
    ### BEGIN SOLUTION
    return 2 * x
    ### END SOLUTION


def half(x):
    ### BEGIN SOLUTION
    return x / 2
    ### END SOLUTION
'''
TESTS = '''import os

import pytest


@pytest.mark.points(3)
def test_twice(impl, rng):
    """Twice."""
    x = int(rng.integers(10**11, 10**12))
    assert impl.twice(x) == x + x, f"Wrong for {x}."
    assert not os.path.exists("own notes.txt"), "The code can plant files for the tests."


@pytest.mark.points(1)
def test_half(impl):
    """Half."""
    assert impl.half(6) == 3
'''
RIGHT = "def twice(x):\n    return x + x\n\ndef half(x):\n    return 0.5 * x\n"
WRONG_HALF = RIGHT.replace("0.5 * x", "print('<b>\\n::error::x') or x")
DRAW = r"\d{12}"

needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="Both services run on Linux.")


@pytest.fixture(scope="module")
def arithmetic(tmp_path_factory):
    root = tmp_path_factory.mktemp("arithmetic")
    (root / UNIT).mkdir(parents=True)
    for name, text in {"README.md": README, "solution.py": SOLUTION, "test_it.py": TESTS}.items():
        (root / UNIT / name).write_text(text)
    return Course(root)


def work_offline(folder):
    """Replace the pinned libraries by a wheel that points at those which are installed here."""
    info = "libraries-1.dist-info"
    files = {
        "libraries.pth": sysconfig.get_path("purelib").encode(),
        f"{info}/METADATA": b"Metadata-Version: 2.1\nName: libraries\nVersion: 1\n",
        f"{info}/WHEEL": b"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{info}/RECORD": b"",
    }
    (folder / "package/libraries-1-py3-none-any.whl").write_bytes(zipped(files))
    lines = (folder / "requirements.txt").read_text().splitlines()
    kept = [line for line in lines if "==" not in line]
    (folder / "requirements.txt").write_text(
        "\n".join([*kept, "./package/libraries-1-py3-none-any.whl"])
    )


def terms_in(path):
    with zipfile.ZipFile(path) as archive:
        return json.loads(archive.read("mjc-autograder.json"))


def test_each_unit_gets_a_zip_with_its_scripts_at_the_top(course, tmp_path):
    lines = write_gradescope(course, course.units, tmp_path / "zips", "")
    paths = sorted((tmp_path / "zips").glob("[!.]*"))
    assert [path.name for path in paths] == ["l0_1_fall.zip", "l0_2_drop.zip"]
    assert len(seed := terms_in(paths[0])["seed"]) >= 16 and f"--seed={seed}" in "".join(lines)
    with zipfile.ZipFile(paths[0]) as archive:
        for name in ("setup.sh", "run_autograder"):
            assert archive.getinfo(name).external_attr >> 16 == 0o100755
            assert archive.read(name).startswith(b"#!") and b"\r" not in archive.read(name)
        assert not [name for name in archive.namelist() if "drop" in name]


def test_a_corrected_zip_keeps_its_seed_unless_one_is_given(course, fall, tmp_path):
    seeds = []
    for given in (SEED, "", "another"):
        write_gradescope(course, [fall], tmp_path / "fall.zip", given)
        seeds.append(terms_in(tmp_path / "fall.zip")["seed"])
    assert seeds == [SEED, SEED, "another"]


def test_an_autograder_goes_neither_to_students_nor_over_a_file(course, fall, tmp_path):
    write_release(course, [fall], tmp_path / "hand-out")
    (tmp_path / "mine.zip").write_text("mine")
    for units, place, seed, cause in [
        ([fall], tmp_path / "hand-out" / "zips", "", "Students get"),
        ([fall], course.root / "models", "", "Students get"),
        ([fall], tmp_path / "mine.zip", "", "not be overwritten"),
        ([fall], tmp_path / "zips", "0", "public"),
        (course.units, tmp_path / "both.zip", "", "one unit"),
        (Course(tmp_path / "hand-out").units, tmp_path / "zips", "", "solution.py"),
    ]:
        with pytest.raises(InputError, match=cause):
            write_gradescope(course, units, place, seed)
    assert [path.read_text() for path in tmp_path.rglob("*.zip")] == ["mine"]


def test_an_autograder_that_was_given_a_password_is_kept(course, fall, tmp_path):
    path = tmp_path / "fall.zip"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mjc-autograder.json", "{}")
        archive.infolist()[0].flag_bits |= 1  # The mark of an encrypted file.
    with pytest.raises(InputError, match="not be overwritten"):
        write_gradescope(course, [fall], path, "")


def python_for_anyone():
    """A Python like this one that the students' account can run, with these libraries."""
    name = f"python3.{sys.version_info.minor}"
    code = f"import os; os.listdir({sysconfig.get_path('purelib')!r})"
    for python in filter(Path.exists, [Path(sys.base_prefix, "bin", name), Path("/usr/bin", name)]):
        try:
            subprocess.run([python, "-c", code], user="nobody", cwd="/", check=True)
        except (PermissionError, subprocess.CalledProcessError):
            continue
        return python
    return pytest.skip("This needs root, and a Python that another account may run.")


class Container:
    """A folder that stands for the root of Gradescope's image."""

    sandbox = "none"  # Docker allows no bubblewrap, and its kernel may have no Landlock.

    def __init__(self, root, autograder):
        self.root, self.top = root, root / "autograder"
        with zipfile.ZipFile(autograder) as archive:
            archive.extractall(self.top / "source")
        work_offline(self.top / "source")
        shutil.copy(self.top / "source/run_autograder", self.top)
        (self.top / "run_autograder").chmod(0o755)
        (self.top / "results").mkdir()

    def run(self, *command, path=()):
        variables = {
            "PATH": os.pathsep.join(map(str, [*path, "/usr/bin", "/bin"])),
            "HOME": str(self.root),
            "MJC_AUTOGRADER_ROOT": str(self.root),
            "UV_OFFLINE": "1",
            "MJC_SANDBOX": self.sandbox,
        }
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.run(command, cwd=self.top, env=variables, check=False, **streams)

    def submit(self, files):
        """The results, if there are any, and what the staff see."""
        shutil.rmtree(self.top / "submission", ignore_errors=True)
        (self.top / "submission").mkdir()
        for name, data in files.items():
            data = data if isinstance(data, bytes) else data.encode()
            (self.top / "submission" / name).write_bytes(data)
        self.top.chmod(0o755)  # As in a fresh container.
        ran = self.run(self.top / "run_autograder")
        path = self.top / "results/results.json"
        assert path.exists() == (ran.returncode == 0), ran.stdout
        return (valid(json.loads(path.read_text())) if path.exists() else None), ran.stdout


def valid(results):
    """By Gradescope's specification."""
    public, marked = results["tests"][:2], results["tests"][2:]
    assert results["score"] == sum(test["score"] for test in marked)
    assert all(test["visibility"] == "visible" and "score" not in test for test in public)
    assert results["stdout_visibility"] == "hidden"
    assert results["output_format"] == results["test_output_format"] == "text"
    for test, points in zip(marked, (3, 1), strict=True):
        assert test["max_score"] == points and test["visibility"] == "after_published"
        assert (test["status"], test["score"]) in {("passed", points), ("failed", 0)}
        assert test["name"] and bool(test["output"]) == (test["status"] == "failed")
    return results


@pytest.fixture(scope="module")
def gradescope(arithmetic, tmp_path_factory):
    uv = shutil.which("uv", path=sysconfig.get_path("scripts"))
    if sys.platform != "linux" or not uv:
        pytest.skip("This needs Linux and uv.")
    tools, python = tmp_path_factory.mktemp("tools"), python_for_anyone()
    (tools / "uv").symlink_to(uv)
    write_gradescope(arithmetic, arithmetic.units, tools / "autograder.zip", SEED)
    # pytest's own folders are closed to other accounts.
    with tempfile.TemporaryDirectory(prefix="an image ") as folder:
        Path(folder).chmod(0o755)
        container = Container(Path(folder), tools / "autograder.zip")
        built = container.run("bash", "source/setup.sh", path=[tools, python.parent])
        assert built.stdout.endswith("Lesson 0.1 is worth 4 points.\n"), built.stdout
        yield container


@pytest.mark.parametrize("sandbox", ["none", "landlock"])
def test_gradescope_counts_the_best_file_and_gives_partial_credit(gradescope, sandbox, monkeypatch):
    monkeypatch.setattr(gradescope, "sandbox", sandbox)
    cell = {"cell_type": "code", "source": f"{WRONG_HALF}input()", "metadata": {}, "outputs": []}
    notebook = json.dumps({"nbformat": 4, "metadata": {}, "cells": [cell]}).encode()
    uploads = {"0.1.zip": zipped({f"{UNIT}/my work.ipynb": notebook}), "notes.zip": zipped({})}
    results, _ = gradescope.submit(uploads | {"starter.py": "def twice(x): return 0"})
    assert results["score"] == 3
    assert "my work.ipynb counted" in results["output"]
    assert "line 6 was skipped" in results["output"]
    assert "<b>" in results["tests"][1]["output"]


def test_gradescope_says_why_there_is_nothing_to_test(gradescope):
    results, _ = gradescope.submit({"report.pdf": "%PDF"})
    assert results["score"] == 0
    assert "nothing to test in report.pdf" in results["output"]


def test_students_code_reaches_nothing_of_the_graders(gradescope):
    top = gradescope.top
    code = f"""
import os, socket, sys

ATTEMPTS = [
    lambda: open("{top}/source/mjc-autograder.json"),
    lambda: open("{top}/source/{UNIT}/test_it.py"),
    lambda: open("{top}/results/results.json", "w"),
    lambda: open("{top}/run_autograder", "a"),
    lambda: open(sys.modules["mjcourse"].__file__, "a"),
    lambda: open(f"/proc/{{os.getppid()}}/environ"),
    lambda: open("../planted", "w"),
    lambda: os.listdir(".."),
    lambda: socket.socket(),
]

def is_refused(attempt):
    try:
        attempt()
    except PermissionError:
        return True

def twice(x):
    open("own notes.txt", "w").close()
    allowed = [n for n, attempt in enumerate(ATTEMPTS) if not is_refused(attempt)]
    assert os.getuid() and not allowed, allowed
    return 2 * x

def half(x):
    return x / 2
"""
    results, _ = gradescope.submit({"starter.py": code})
    assert results["score"] == 4, results


def test_students_code_cannot_pass_a_private_draw_to_its_own_feedback(gradescope):
    common = gradescope.root / "tmp"
    common.mkdir()
    common.chmod(0o1777)
    code = f"""
def twice(x):
    with open("{common}/seen", "a") as notes:
        print(x, file=notes)
    print(open("{common}/seen").read())
    return 0
"""
    results, for_staff = gradescope.submit({"starter.py": code})
    (private,) = re.findall(f"Wrong for ({DRAW})", for_staff)
    assert private in (common / "seen").read_text()
    assert re.search(DRAW, results["tests"][0]["output"])
    assert private not in json.dumps(results) and SEED not in json.dumps(results)


def test_what_students_see_at_once_does_not_depend_on_the_private_seed(gradescope):
    public = int(seeded_rng("0", "test_twice").integers(10**11, 10**12))
    memorised = RIGHT.replace("x + x", str(2 * public))
    right, wrong = (gradescope.submit({"starter.py": code})[0] for code in (RIGHT, memorised))
    assert (right["score"], wrong["score"]) == (4, 1)
    assert (right["output"], right["tests"][:2]) == (wrong["output"], wrong["tests"][:2])


def test_a_fault_of_the_graders_leaves_no_score(gradescope):
    tests = gradescope.top / "source" / UNIT / "test_it.py"
    tests.write_text(TESTS.replace("== 3", "== 4"))
    (gradescope.top / "results/results.json").write_text('{"score": 0}')
    try:
        results, for_staff = gradescope.submit({"starter.py": RIGHT})
    finally:
        tests.write_text(TESTS)
    assert results is None
    assert "The reference solution fails test_half" in for_staff


def test_a_reference_that_is_slow_until_it_has_compiled_is_given_the_time(arithmetic, tmp_path):
    # Like a kernel's cache, the mark can be left only by code that is not confined.
    mark = tmp_path / "compiled"
    reference = f"""
import os
import mjcourse.models

if "MJC_WARM_KERNELS" not in os.environ:
    open({str(mark)!r}, "w").close()
{RIGHT}
def twice(x):
    while not os.path.exists({str(mark)!r}):
        pass
    return 2 * x
"""
    spec = GradingSpec.of(arithmetic.units[0], GradingSettings("0", time_limit_s=0.5))
    with pytest.MonkeyPatch.context() as patch, local_pool(1) as pool:
        patch.setenv("MJC_SANDBOX", "none")  # A sandbox would hide the mark.
        result = pool.grade(replace(spec, reference=reference, may_run_unsandboxed=True), None)
    assert (result.error, result.score) == ("", 4)


def test_a_template_is_renewed_and_keeps_an_edited_workflow(course, fall, tmp_path):
    folder = tmp_path / "template"
    assert "feedback" in "".join(write_github_template(course, [fall], folder))
    workflow = folder / ".github/workflows/classroom.yml"
    workflow.write_text("name: Mine\n")
    assert "was kept" in "".join(write_github_template(course, [course.unit("0.2")], folder))
    assert workflow.read_text() == "name: Mine\n"
    assert len(Course(folder).units) == 2 and not Course(folder).has_solutions
    with pytest.raises(InputError, match="Choose a folder"):
        write_github_template(course, [fall], tmp_path / "template.zip")


class Runner:
    """Runs a workflow's steps as GitHub's runner does, in a Python like the one that it sets up."""

    def __init__(self, repository, scratch):
        self.repository, self._scratch = repository, scratch
        self.workflow = yaml.safe_load((repository / ".github/workflows/classroom.yml").read_text())
        self.steps = [step for step in self.workflow["jobs"]["check"]["steps"] if "run" in step]
        venv.create(scratch / "python", symlinks=True)
        (packages,) = scratch.glob("python/lib/*/site-packages")
        (packages / "pip.pth").write_text(sysconfig.get_path("purelib"))

    def run(self, step):
        """The step's process, and the summary that it wrote."""
        summary = self._scratch / "summary"
        summary.write_text("")
        variables = {
            "PATH": f"{self._scratch}/python/bin:/usr/bin:/bin",
            "PIP_NO_INDEX": "1",
            "RUNNER_TEMP": self._scratch,
            "GITHUB_STEP_SUMMARY": summary,
        }
        command = ["bash", "-e", "-c", step["run"]]
        ran = subprocess.run(
            command, cwd=self.repository, env=variables, capture_output=True, text=True, check=False
        )
        return ran, summary.read_text("utf-8")


@pytest.fixture(scope="module")
def github(arithmetic, tmp_path_factory):
    pytest.importorskip("pip")
    scratch = tmp_path_factory.mktemp("runner")
    write_github_template(arithmetic, arithmetic.units, scratch / "twice-zoë")
    work_offline(scratch / "twice-zoë")
    runner = Runner(scratch / "twice-zoë", scratch)
    assert "push" in runner.workflow["on"]
    ran, _ = runner.run(runner.steps[0])
    assert ran.returncode == 0, ran.stderr
    return runner


@needs_linux
@pytest.mark.parametrize(
    ("code", "score"),
    [(RIGHT, 4), (WRONG_HALF, 3), (None, 0)],
    ids=["right", "partly wrong", "untouched"],
)
def test_the_workflow_checks_each_unit(github, arithmetic, code, score):
    starter = code or derive_starter(arithmetic.units[0])
    (github.repository / UNIT / "starter.py").write_text(starter, "utf-8")
    ran, summary = github.run(github.steps[-1])
    assert ran.returncode == (score < 4), ran.stderr
    assert f"{score} of 4 points" in summary
    assert all(line.startswith("    | ") for line in (summary + ran.stdout).splitlines() if line)


@needs_linux
def test_the_workflow_reports_no_points_if_the_tests_cannot_run(github):
    tests = github.repository / UNIT / "test_it.py"
    tests.write_text("import no_such_module\n")
    try:
        ran, summary = github.run(github.steps[-1])
    finally:
        tests.write_text(TESTS)
    assert ran.returncode and "points" not in summary and "no_such_module" in summary
