import contextlib
import csv
import itertools
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from mjcourse.classroom.ingest import GradingInputs
from mjcourse.classroom.term import GradingOptions, open_term
from mjcourse.classroom.workers import GradeResult, WorkerPool
from mjcourse.classroom.workers.follow_through import FollowThroughJob
from mjcourse.classroom.workers.results import FollowThrough, FollowThroughTest
from mjcourse.grading.engine.results import Outcome

NO_SANDBOX = [] if sys.platform == "linux" else ["--no-sandbox"]


@pytest.fixture(scope="session")
def hand_in():
    """Write a folder for each student, from a starter's code or from files by name."""

    def hand_in(folder, students):
        for student, files in students.items():
            for name, text in (files if isinstance(files, dict) else {"starter.py": files}).items():
                path = Path(folder, student, name)
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(text, encoding="utf-8")
        return Path(folder)

    return hand_in


@pytest.fixture(scope="session")
def grade(mjc):
    """Run `mjc grade`, and give its report on the first unit, with the marks by student."""

    def grade(*words, status=0, **options):
        result = mjc("grade", *words, *NO_SANDBOX, "--json", stderr=subprocess.PIPE, **options)
        assert result.returncode == status, result.stderr + result.stdout
        report = json.loads(result.stdout)
        unit = report["units"][0]
        return report | unit | {"marks": {mark["student"]: mark for mark in unit["marks"]}}

    return grade


@pytest.fixture(scope="session")
def rows():
    def rows(path):
        with Path(path).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    return rows


class StatedPoints(WorkerPool):
    """Runs no code. There are ten tests of a point each, and a file says how many it passes.

    `return 2 + 3` passes two, and three more once `low` is replaced.
    """

    def __init__(self, size):
        super().__init__(size)
        self.reruns = 0

    def grade(self, spec, work):
        if isinstance(work, FollowThroughJob):
            self.reruns += 1
            stated = re.search(rb"\+ (\d+)", work.work.files[work.work.main]) or [0, 0]
            tests = [FollowThroughTest(one.name, 1, ("low",)) for one in work.failures]
            return GradeResult(follow_through=FollowThrough(tuple(tests[: int(stated[1])])))
        stated = re.search(rb"return (\d+)", work.files[work.main]) if work else [0, 10]
        passing = int(stated[1]) if stated else 0
        outcomes = [Outcome(f"test_{n}", f"Test {n}", 1, False, n < passing) for n in range(10)]
        return GradeResult(outcomes, outcomes)


class Marking:
    """Grades a term in the folder `out`, with made-up results."""

    def __init__(self):
        self.out, self._names = Path("out"), itertools.count()

    def download(self, files):
        """Each name is a path, or else a student's. A number stands for code that earns so much."""
        folder = Path(f"download {next(self._names)}")
        for name, content in files.items():
            path = folder / name if "." in name[-6:] else folder / name / "starter.py"
            path.parent.mkdir(parents=True, exist_ok=True)
            code = f"def fall_distance(t):\n    return {content}\n"
            path.write_text(code if isinstance(content, int) else content, encoding="utf-8")
        return folder

    def __call__(self, files=None, unit="0.1", replace=False, **texts):
        """The unit's scores and statuses, after a run with these files and tables."""
        self.out.mkdir(exist_ok=True)
        places = {"policy": self.out / "policy.yaml", "manual": self.out / "manual.csv"}
        paths = {name: places.get(name, Path(f"{name}.csv")) for name in texts}
        for name, text in texts.items():
            paths[name].write_bytes(text if isinstance(text, bytes) else text.encode())
        tables = map(paths.get, ("roster", "times", "teams"))
        download = self.download(files) if isinstance(files, dict) else files
        inputs = GradingInputs(download, *tables, replace)
        with open_term(self.out, [unit]) as term, contextlib.closing(StatedPoints(1)) as pool:
            self.report = term.grade(inputs, GradingOptions(), pool)
        self.reruns = pool.reruns
        self.export = self.report.exports[unit]
        self.sheet = self.export.sheet
        self.marks = {mark.student: mark for mark in self.sheet.marks}
        return {mark.student: (mark.score, mark.status) for mark in self.sheet.marks}

    def settle(self, student):
        """Add the line that the hold offers to manual.csv, and run again."""
        manual = (self.out / "manual.csv").read_text("utf-8")
        return self(manual=f"{manual}{self.marks[student].hold.line}\n")


@pytest.fixture
def mark(course):
    return Marking()
