"""The policy's follow-through share, with made-up results."""

import json
import shutil
import zipfile
from pathlib import Path

import pytest

from mjcourse.classroom.gradebook import open_gradebook
from mjcourse.classroom.workers.results import FollowThrough, FollowThroughTest, GradeResult
from mjcourse.errors import InputError
from mjcourse.grading.engine.results import Outcome

HALF = "follow_through: 0.5\n"


def passing(own, following):
    return f"def fall_distance(t):\n    return {own} + {following}\n"


def test_the_reruns_are_done_once_and_only_when_there_is_a_share(mark):
    assert mark({"ann": passing(4, 4), "bo": 10})["ann"] == (4, "graded") and mark.reruns == 0
    for policy, score, reruns in [
        (HALF, 6, 1),
        ("follow_through: 25%", 5, 0),
        (HALF + "units: {0.1: {follow_through: 0}}", 4, 0),
        ("units: {0.1: {follow_through: 1}}", 8, 0),
    ]:
        assert (mark(policy=policy)["ann"][0], mark.reruns) == (score, reruns)


def test_a_changed_solution_is_put_in_again(mark, fall):
    mark({"ann": passing(4, 4)}, policy=HALF)
    fall.solution.write_text(fall.solution.read_text("utf-8") + "\nEXTRA = 1\n", "utf-8")
    mark()
    assert mark.reruns == 1


def test_a_test_that_passes_on_a_retry_does_not_keep_its_share_too(tmp_path):
    key, found = ("work", "tests", "seed"), FollowThrough((FollowThroughTest("t", 1, ("low",)),))
    failed, passed = ([Outcome("t", "A test", 1, False, passes)] for passes in (False, True))
    with open_gradebook(tmp_path / "gradebook.sqlite") as book:
        book.add_result(*key, GradeResult(failed, failed))
        book.add_follow_through(*key, found)
        assert book.follow_through(*key) == found
        book.add_result(*key, GradeResult(passed, passed))
        assert book.follow_through(*key) is None


@pytest.mark.parametrize("share", ["50", "-0.1", "half", "150%"])
def test_a_share_out_of_range_is_refused(mark, share):
    with pytest.raises(InputError, match=r"policy.yaml:1.*expected a number from 0"):
        mark({"ann": 5}, policy=f"follow_through: {share}")


def test_another_unit_is_rerun_too_or_held_if_its_tests_have_changed(mark, fall, rows):
    def totals():
        return {row["student"]: row["total_percent"] for row in rows("out/totals.csv")}

    mark({"ann": passing(4, 4), "bo": 10})
    tests = fall.tests[0].read_bytes()
    fall.tests[0].write_bytes(tests + b"# Edited.\n")
    mark({"ann": 10, "bo": 10}, "0.2", policy=HALF)
    assert totals() == {"ann": "", "bo": "100"}
    assert "Grade 0.1 again" in mark.report.exports["0.1"].sheet.marks[0].hold.cure
    fall.tests[0].write_bytes(tests)
    mark(unit="0.2")
    assert totals() == {"ann": "80", "bo": "100"}


def test_the_upload_has_the_share_less_the_late_penalty(mark, rows):
    roster = "Student,ID,SIS Login ID,Section,0.1 (7)\nPoints Possible,,,,10\nAnn,1,ann,A,\n"
    policy = HALF + "late: {percent_per_day: 50}\nunits: {0.1: {due: 2020-01-01 12:00}}"
    times = "student,time\nann,2020-01-01 18:00\n"
    marks = mark({"ann": passing(4, 4)}, policy=policy, roster=roster, times=times)
    assert marks == {"ann": (3, "late")}
    assert rows("out/0.1/canvas.csv")[-1]["0.1 (7)"] == "3"


@pytest.mark.parametrize(
    ("first", "second", "score"),
    [((9, 0), (0, 8), 9), ((3, 0), (0, 8), 4), ((0, 8), (3, 0), 3)],
)
def test_an_attempt_with_only_a_share_displaces_no_better_one(mark, first, second, score):
    mark({"ann_1_11_starter.py": passing(*first)}, policy=HALF)
    marks = mark({"ann_1_12_starter.py": passing(*second)})
    assert list(marks.values()) == [(score, "graded")]


def test_a_released_terms_old_results_are_held_and_not_marked_without_the_share(mark):
    shutil.copytree(Path(__file__).with_name("released_terms") / "canvas", "out")
    policy = Path("out/policy.yaml").read_text("utf-8")

    def old_marks(policy):
        mark(unit="0.2", policy=policy)
        return mark.report.exports["0.1"].sheet.marks

    before = old_marks(policy)
    held = [one for one in old_marks(policy + HALF) if one not in before]
    assert held and all("follow-through marks are not known" in one.reason for one in held)
    assert old_marks(policy) == before


def test_a_gradescope_autograder_carries_the_share(course, mjc):
    words = ("release", "../fall.zip", "--unit", "0.1", "--follow-through")
    assert "from 0 to 1" in mjc(*words, "50", "--gradescope").stdout
    assert "is for --gradescope" in mjc(*words, "0.5", "--nbgrader").stdout
    assert "follow_through: 0.5" in mjc(*words, "0.5", "--gradescope").stdout
    with zipfile.ZipFile("../fall.zip") as archive:
        assert json.loads(archive.read("mjc-autograder.json"))["follow_through"] == 0.5
