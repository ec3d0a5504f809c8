"""`mjc grade` on a one-function lesson: its seeds, its gradebook, and faults of its own."""

import contextlib
import os
import shutil
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from mjcourse.grading.diagnosis.mistakes import patched_solutions
from mjcourse.grading.engine.session import seeded_rng
from mjcourse.grading.sandbox.detection import find_sandbox

RIGHT = "def fall_distance(t):\n    return 4.905 * t * t\n"
WRONG = "def fall_distance(t):\n    print(t)\n    return 9.81 * t * t\n"
FALL = ("--unit", "0.1", "--out", "out")


def drawn_time(seed):
    return seeded_rng(seed, "test_fall_matches_mujoco").uniform(0.5, 3.0)


def scores(report):
    return {student: mark["score"] for student, mark in report["marks"].items()}


def slow_class(size):
    """Every second student is right, and each takes a moment."""
    return {
        f"s{n:02}": f"import time; time.sleep(0.2)  # {n}\n{WRONG if n % 2 else RIGHT}"
        for n in range(size)
    }


def right_marks(students):
    return {name: int(RIGHT in code) for name, code in students.items()}


def stored_verdicts():
    with (
        contextlib.suppress(sqlite3.Error),
        contextlib.closing(sqlite3.connect("file:out/gradebook.sqlite?mode=ro", uri=True)) as sql,
    ):
        return sql.execute("SELECT count(*) FROM verdicts").fetchone()[0]
    return 0


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_only_what_has_changed_is_run_again(fall, hand_in, grade):
    hand_in("in", {"ann": RIGHT, "bo": WRONG, "cy": RIGHT})
    first = grade("in", *FALL)
    assert (first["tested"], scores(first)) == (2, {"ann": 1, "bo": 0, "cy": 1})
    fall.readme.write_text(fall.readme.read_text("utf-8") + "\nMore words.\n", "utf-8")
    again = grade("in", *FALL)
    assert (again["tested"], again["seed"], again["marks"]) == (0, first["seed"], first["marks"])

    later = grade(hand_in("later", {"bo": RIGHT + "# Mended.", "di": WRONG}), *FALL)
    assert (later["tested"], scores(later)) == (1, {"ann": 1, "bo": 1, "cy": 1, "di": 0})
    tests = fall.tests[0]
    tests.write_text(tests.read_text("utf-8").replace("points(1)", "points(4)"), "utf-8")
    assert scores(grade(*FALL)) == {"ann": 4, "bo": 4, "cy": 4, "di": 0}
    assert scores(grade("later", *FALL, "--replace")) == {"bo": 4, "di": 0}
    assert sorted(path.name for path in Path("out/0.1/feedback").iterdir()) == [
        "bo.html",
        "di.html",
    ]


def test_the_private_seed_decides_and_feedback_keeps_it(course, hand_in, grade):
    public, private = (f"{drawn_time(seed):.12f}"[:8] for seed in ("0", "ours"))
    learnt_by_heart = f"def fall_distance(t):\n    return {4.905 * drawn_time('0') ** 2}"
    tells_all = "def fall_distance(t):\n    raise ValueError(t)"
    hand_in("in", {"wrong": WRONG, "by heart": learnt_by_heart, "tells": tells_all, "ok": RIGHT})
    report = grade("in", *FALL, "--seed", "ours")
    assert scores(report) == {"wrong": 0, "by heart": 0, "tells": 0, "ok": 1}
    assert "passes with the public seed" in report["marks"]["by heart"]["reason"]

    def returned():
        paths = [*Path("out").rglob("*.html"), *Path("out").rglob("*.csv")]
        return "".join(path.read_text("utf-8") for path in paths)

    assert public in returned() and private not in returned() + str(report["marks"])
    assert grade(*FALL, "--reveal")["tested"] == 0 and private in returned()
    public_run = grade(*FALL, MJC_SEED="0")
    assert scores(public_run)["by heart"] == 1 and "PUBLIC" in public_run["remarks"][-1]


def test_a_killed_run_resumes_and_leaves_nothing(course, hand_in, grade, tmp_path, monkeypatch):
    (tmp_path / "temp").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "temp"))
    students = slow_class(10)
    command = [sys.executable, "-m", "mjcourse", "grade", hand_in("in", students), *FALL]
    with subprocess.Popen([*command, "--jobs", "1"], stdout=subprocess.DEVNULL) as killed:
        wait_until(lambda: stored_verdicts() >= 3)
        family = psutil.Process(killed.pid).children(recursive=True)
        killed.kill()
    report = grade("in", *FALL)
    assert report["reused"] >= 2 and report["tested"] >= 1
    assert scores(report) == right_marks(students)
    _, alive = psutil.wait_procs(family, timeout=1)
    assert [process for process in alive if process.status() != psutil.STATUS_ZOMBIE] == []
    assert list((tmp_path / "temp").iterdir()) == []


def test_two_runs_at_once_share_the_gradebook(course, hand_in, grade, rows):
    students = slow_class(4)
    hand_in("in", students)
    with ThreadPoolExecutor() as threads:
        commands = [
            ("in", "--unit", unit, "--out", "out", "--jobs", 1) for unit in ("0.1", "0.1", "0.2")
        ]
        reports = list(threads.map(lambda words: grade(*words), commands))
    assert [scores(report) for report in reports] == [right_marks(students)] * 3
    assert len(rows("out/grades.csv")) == 8 and not list(Path("out").rglob("*edited*"))
    with contextlib.closing(sqlite3.connect("out/gradebook.sqlite")) as sql:
        assert sql.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_a_broken_test_marks_nobody(fall, hand_in, grade, mjc):
    grade(hand_in("in", {"ann": RIGHT}), *FALL)
    before, tests = Path("out/grades.csv").read_bytes(), fall.tests[0]
    tests.write_text(tests.read_text("utf-8").replace("atol=1e-9", "atol=-1"), "utf-8")
    result = mjc("grade", "in", *FALL)
    assert result.returncode == 2 and "The reference solution fails" in result.stdout
    assert Path("out/grades.csv").read_bytes() == before


@pytest.mark.parametrize("failure", ["os._exit(9)", "raise OSError('disk full')"])
def test_a_fault_of_ours_is_no_zero_and_is_tried_again(fall, hand_in, grade, rows, failure):
    fall.folder.joinpath("test_more.py").write_text(
        "import os\ndef test_more(impl, rng):\n"
        f"    if impl.fall_distance(1.0) > 5 and os.environ.get('BROKEN'):\n        {failure}\n"
    )
    hand_in("in", {"ann": WRONG, "bo": RIGHT})
    report = grade("in", *FALL, "--jobs", "1", status=1, BROKEN="1")
    assert [(row["score"], row["status"]) for row in rows("out/grades.csv")] == [
        ("", "error"),
        ("2", "graded"),
    ]
    assert rows("out/totals.csv")[0]["total_percent"] == "" and "ann" in report["remarks"][0]
    report = grade("in", *FALL)
    assert (report["tested"], scores(report)) == (1, {"ann": 1, "bo": 2})


def test_without_a_sandbox_nothing_runs_until_the_instructor_says_so(
    course, hand_in, mjc, tmp_path
):
    trace = tmp_path / "it ran"
    hand_in("in", {"ann": f"open({str(trace)!r}, 'w')\n{RIGHT}", "bo": WRONG})
    refused = mjc("grade", "in", *FALL, MJC_SANDBOX="none")
    assert refused.returncode == 2 and "--no-sandbox" in refused.stdout
    assert not trace.exists() and not Path("out/grades.csv").exists()
    result = mjc("grade", "in", *FALL, "--no-sandbox", MJC_SANDBOX="none")
    assert result.returncode == 0 and result.stdout.count("without a sandbox") == 1
    assert trace.exists()
    hand_in("in", {"cy": RIGHT})
    assert mjc("grade", "in", *FALL, MJC_SANDBOX="none").returncode == 0
    assert mjc("grade", *FALL, "--require-sandbox", MJC_SANDBOX="none").returncode == 2


def test_the_current_folder_never_changes_the_tests(course, fall, hand_in, grade, mjc, tmp_path):
    folder, out = hand_in(tmp_path / "in", {"ann": RIGHT}), ("--out", tmp_path / "out")
    asked = mjc("grade", folder, "--unit", "0.1", *out, cwd=tmp_path)
    assert asked.returncode == 2 and "--course" in asked.stdout  # The installed 0.1 is another.
    assert scores(grade(folder, "--unit", "0.1", *out)) == {"ann": 1}
    assert grade("--unit", "0.1", *out, cwd=tmp_path)["tested"] == 0

    copy = shutil.copytree(course.root, tmp_path / "copy")
    tests = copy / fall.tests[0].relative_to(course.root)
    tests.write_text(tests.read_text("utf-8").replace("points(1)", "points(4)"), "utf-8")
    assert mjc("grade", "--unit", "0.1", *out, cwd=copy).returncode == 2
    report = grade("--unit", "0.1", *out, "--course", copy)
    assert scores(report) == {"ann": 4} and report["changes"][0]["after"] == "4 of 4 (graded)"


def test_private_tests_count_and_stay_private(fall, hand_in, grade):
    secret = "def test_it(impl):\n    assert impl.fall_distance(-77.0) > 0, 'Wrong at -77.'\n"
    (fall.folder / "test_hidden.py").write_text(secret)
    (fall.folder / "answer_key.csv").write_text("4.905")
    peeks = RIGHT.replace("4.905", "float(open('lessons/l0_1_fall/answer_key.csv').read())")
    hand_in("in", {"ann": RIGHT, "bo": RIGHT.replace("t * t", "t * abs(t)"), "cy": peeks})
    assert scores(grade("in", *FALL)) == {"ann": 2, "bo": 1, "cy": 0}
    page = Path("out/0.1/feedback/bo.html").read_text("utf-8")
    assert "This test is private" in page and "-77" not in page


def test_a_module_that_the_grader_lacks_is_no_zero(course, hand_in, grade):
    uses = "import absent_here as a\ndef fall_distance(t):\n    return a.half(9.81) * t * t"
    hand_in("in", {"uses": uses, "unused": f"import absent_here\n{RIGHT}"})
    marks = grade("in", *FALL, status=1)["marks"]
    assert (marks["uses"]["score"], marks["uses"]["status"]) == (None, "review")
    assert marks["unused"]["score"] == 1 and "was skipped" in marks["unused"]["notes"][-1]


@pytest.mark.parametrize("kind", ["bubblewrap", "landlock"])
def test_a_students_mjcf_reads_no_file_of_ours(
    repository, hand_in, grade, tmp_path, kind, monkeypatch
):
    monkeypatch.setenv("MJC_SANDBOX", kind)
    if not find_sandbox().kind:
        pytest.skip(f"needs {kind}")
    secret = tmp_path / "secret.xml"
    secret.write_text("<mujoco><the_secret_words/></mujoco>")
    xml = f'<mujoco><include file="{secret}"/></mujoco>'
    right = repository.unit("1.1").solution.read_text("utf-8")
    hand_in(tmp_path / "in", {"ann": right, "bo": f"{right}\ndef ladder_xml(*a): return {xml!r}"})
    mistake, wrong = next(iter(patched_solutions(repository.unit("1.1"))))
    hand_in(tmp_path / "in", {"cy": wrong})
    report = grade("in", "--unit", "1.1", "--out", "out", "--jobs", 1, cwd=tmp_path)
    assert scores(report) == {"ann": 10, "bo": 3, "cy": 7}
    assert mistake.hint[:20] in (tmp_path / "out/1.1/feedback/cy.html").read_text("utf-8")
    assert "the_secret_words" not in (tmp_path / "out/1.1/feedback/bo.html").read_text("utf-8")


def test_a_students_clone_never_supplies_the_tests(course, mjc):
    result = mjc("grade", "..", "--unit", "0.1", "--out", "../../marks")
    assert result.returncode == 2 and "inside the submissions' folder" in result.stdout


@pytest.mark.integration
def test_a_cluster_with_no_shared_files_survives_a_lost_worker(course, hand_in, grade, tmp_path):
    distributed = pytest.importorskip("distributed")
    if find_sandbox().kind != "bubblewrap":
        pytest.skip("needs bubblewrap, to keep the client's files from the workers")
    students = slow_class(12)
    hand_in("in", students)
    with contextlib.ExitStack() as stack:
        cluster = stack.enter_context(
            distributed.LocalCluster(
                n_workers=0, host="127.0.0.1", processes=True, dashboard_address=None
            )
        )
        address = cluster.scheduler_address
        blindfold = ["bwrap", "--dev-bind", "/", "/", "--tmpfs", tmp_path, "--unshare-pid"]
        blindfold += ["--proc", "/proc", "--die-with-parent", "--chdir", "/"]
        worker = [sys.executable, "-m", "dask", "worker", address, "--host", "127.0.0.1"]
        worker += ["--nthreads", "1", "--no-nanny", "--no-dashboard"]
        workers = [
            stack.enter_context(subprocess.Popen([*blindfold, *worker], stderr=subprocess.DEVNULL))
            for _ in range(2)
        ]
        for process in workers:
            stack.callback(process.kill)
        client = stack.enter_context(distributed.Client(address))
        client.wait_for_workers(2, timeout=120)
        assert set(client.run(os.path.exists, str(course.root)).values()) == {False}

        running = stack.enter_context(ThreadPoolExecutor()).submit(
            grade, "in", *FALL, "--scheduler", address
        )
        wait_until(lambda: stored_verdicts() >= 3 or running.done())
        workers[0].kill()
        assert not running.done()
        assert scores(running.result()) == right_marks(students)
        assert len(client.nthreads()) == 1


def test_the_grader_judges_each_mistake_as_a_check_does(repository, mjc):
    result = mjc("audit", "--grader", "0.1", cwd=repository.root)
    assert result.returncode == 0 and "is graded as it is checked" in result.stdout
