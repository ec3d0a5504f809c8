"""Which attempt and which file count, and when they were handed in. No code runs."""

import itertools
import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from mjcourse.errors import InputError

LATE = "time_zone: UTC\nlate: {percent_per_day: 10}\nunits:\n  0.1:\n    due: 2021-12-01 23:59\n"
UNTOUCHED = "def fall_distance(time_s: float) -> float:\n    raise NotImplementedError\n"


def times(**days):
    rows = [f"{who},2021-12-{day:02} 10:00\n" for who, some in days.items() for day in some]
    return "student,time\n" + "".join(rows)


def test_the_best_file_counts_and_is_named_unless_one_is_pinned(mark):
    files = {"ann/old/starter.py": 3, "ann/final.py": 9, "ann/solution.py": 5, "bo": 8}
    assert mark(files)["ann"] == (9, "graded")
    assert mark.marks["ann"].file == "final.py" and "final.py counted" in mark.marks["ann"].notes[0]
    assert mark(manual="student,unit,file\nann,0.1,starter.py\n")["ann"] == (3, "graded")
    with pytest.raises(InputError, match=r"manual\.csv:2: .*final\.py"):
        mark(manual="student,unit,file\nann,0.1,fnal.py\n")


def test_past_eight_files_the_instructor_chooses(mark):
    files = {
        f"{who}/v{n}.py": n for who, count in (("ann", 8), ("bo", 9)) for n in range(1, count + 1)
    }
    assert mark(files) == {"ann": (8, "graded"), "bo": (None, "review")}
    assert mark.settle("bo")["bo"] == (9, "graded")


def test_what_cannot_be_opened_is_held_unless_it_cannot_matter(mark):
    files = {
        "ann/work.rar": "Rar!",
        "bo": 10,
        "bo/x.7z": "",
        "cy": 4,
        "cy/x.7z": "",
        "di/a.pdf": "",
    }
    assert list(mark(files).values()) == [
        (None, "review"),
        (10, "graded"),
        (None, "review"),
        (0, "unreadable"),
    ]
    assert mark.settle("cy")["cy"] == (4, "graded")


def test_an_accepted_archive_is_explained_once_and_a_new_one_is_held_again(mark):
    mark({"ann/work.rar": "Rar!", "bo": 10})
    assert mark.settle("ann")["ann"] == (0, "unreadable")
    told = " ".join([mark.marks["ann"].reason, *mark.marks["ann"].notes])
    assert told.count("work.rar is an archive") == 1
    assert mark({"ann/work.rar": "Rar! Corrected.", "bo": 10})["ann"] == (None, "review")


def test_canvass_file_ids_order_the_attempts_and_one_can_be_pinned(mark):
    first, later = {"ann_1_900_starter.py": 9}, {"ann_1_950_starter-1.py": 6}
    assert [mark(files)["ann_1"][0] for files in (first, later, first)] == [9, 6, 6]
    assert [change.after for change in mark.export.changes] == []
    assert "would earn more for ann_1" in mark.sheet.remarks[0]
    assert mark(policy="attempts: best")["ann_1"] == (9, "graded")
    assert mark(policy="", manual="student,unit,attempt\nann,0.1,900")["ann_1"] == (9, "graded")


def test_attempts_that_nothing_orders_count_at_their_best(mark):
    assert [mark({"ann": points})["ann"][0] for points in (4, 9, 6)] == [4, 9, 9]


def test_the_same_code_again_is_not_late_and_no_work_displaces_none(mark):
    mark(
        {"ann": 10, "bo": 10, "cy": 10, "di": 5},
        policy=LATE,
        times=times(ann=[1], bo=[1], cy=[1], di=[1]),
    )
    resent = "# Sent again.\n\ndef fall_distance(t):\n    return 10\n"
    files = {"ann/a.py": resent, "ann/report.pdf": "", "bo": UNTOUCHED, "cy/r.pdf": "", "di": 10}
    assert mark(files, times=times(ann=[1, 4], bo=[1, 4], cy=[4], di=[4])) == {
        **dict.fromkeys(["ann", "bo", "cy"], (10, "graded")),
        "di": (7, "late"),
    }


def test_a_helper_that_is_corrected_late_is_late(mark):
    main = "from helper import fall_distance"
    mark({"ann": main, "ann/helper.py": 2}, policy=LATE, times=times(ann=[1]))
    assert mark({"ann": main, "ann/helper.py": 10}, times=times(ann=[3]))["ann"] == (8, "late")


@pytest.mark.parametrize("points", [0, 4])
def test_a_module_that_is_resent_alone_is_held(mark, points):
    mark(
        {
            "ann_1_902_starter.py": "import helper\ndef fall_distance(t): return 3",
            "ann_1_903_helper.py": 2,
        }
    )
    assert mark({"ann_1_950_helper-1.py": points})["ann_1"] == (None, "review")
    assert mark.settle("ann_1")["ann_1"] == (points or 3, "graded")


def test_settling_an_absence_does_not_hide_work_that_comes_later(mark):
    assert mark({"ann": 5, "nobody's": 5}, roster="student\nann\nbo")["bo"] == (None, "review")
    assert mark.settle("bo")["bo"] == (0, "missing")
    assert mark({"bo": 8})["bo"] == (8, "graded")


def test_numbers_that_cannot_be_meant_get_no_mark(mark):
    assert mark({"ann": 5}, manual="student,unit,score\nann,0.1,75")["ann"] == (None, "review")
    with pytest.raises(InputError, match="0,5 is one number"):
        mark(manual="student,unit,add,comment\nann,0.1,0,5")


def test_times_add_up_and_can_be_replaced(mark):
    mark({"ann": 10, "bo": 10}, policy=LATE, times=times(ann=[4], bo=[1]))
    assert [score for score, _ in mark({"cy": 10}, times=times(cy=[5])).values()] == [7, 10, 6]
    corrected = mark(times=times(ann=[2], bo=[1], cy=[5]), replace=True)
    assert [score for score, _ in corrected.values()] == [9, 10, 6]


def test_new_work_under_an_old_time_is_held(mark):
    mark({"ann": 3}, policy=LATE, times=times(ann=[1]))
    assert (
        mark({"ann": 10})["ann"]
        == mark({"ann": 10}, times=times(ann=[1]))["ann"]
        == (None, "review")
    )
    assert mark({"ann": 10}, times=times(ann=[1, 2]))["ann"] == (9, "late")


def test_late_in_canvas_is_held_until_its_time_is_known(mark):
    mark({"ann_1_900_starter.py": 3, "bo_2_901_starter.py": 10})
    assert mark({"ann_LATE_1_950_starter.py": 10})["ann_1"] == (10, "late")  # It costs nothing yet.
    assert mark(policy=LATE) == {"ann_1": (None, "review"), "bo_2": (10, "graded")}
    line = mark.marks["ann_1"].hold.line
    assert mark(policy=f"{LATE}    extended:\n      {line}")["ann_1"] == (10, "graded")
    assert mark(policy=LATE, times=times(ann=[1]))["ann_1"] == (None, "review")
    assert mark(times=times(ann=[3]))["ann_1"] == (8, "late")


def test_work_that_was_read_before_it_was_due_needs_no_time(mark):
    assert mark({"ann": 10}, policy=LATE.replace("2021", "2121")) == {"ann": (10, "graded")}


def test_a_date_without_a_time_is_held_only_if_the_time_matters(mark):
    dates = "student,time\nann,2021-11-30\nbo,2021-12-01\n"
    marks = mark({"ann": 10, "bo": 10}, policy=LATE.replace("23:59", "17:00"), times=dates)
    assert marks == {"ann": (10, "graded"), "bo": (None, "review")}


def test_blackboards_names_give_the_order_and_the_penalty(mark):
    files = {f"HW_ann_attempt_2021-12-0{day}-10-00-00_a.py": n for day, n in ((1, 9), (3, 5))}
    assert mark(files | {"HW_bo_attempt_2021-12-01-10-00-00_a.py": 7}, policy=LATE) == {
        "ann": (4, "late"),
        "bo": (7, "graded"),
    }


def test_a_download_that_fails_almost_wholly_is_held_and_displaces_nothing(mark, pendulum):
    wrong = dict.fromkeys(["ann_1_950_a.py", "bo_2_951_a.py"], pendulum.solution.read_text("utf-8"))
    assert set(mark(wrong).values()) == {(None, "review")}
    assert "--unit p01" in mark.marks["ann_1"].reason
    assert mark({"ann_1_900_a.py": 9}) == {"ann_1": (9, "graded"), "bo_2": (None, "review")}

    low = {"ann": 1, "bo": 0, "cy": 2, "di": 0, "ed": 10}
    assert [score for score, _ in mark(low, replace=True).values()] == [None] * 4 + [10]
    accepted = mark(policy=f"units:\n  0.1:\n    {mark.marks['ann'].hold.line}")
    assert {who: score for who, (score, _) in accepted.items()} == low


NAMES = {
    "folder": lambda who, number, day: f"{who}/starter.py",
    "canvas": lambda who, number, day: f"{who}_{'LATE_' * (day > 1)}{number}_{day}{number}_a.py",
    "moodle": lambda who, number, day: f"{who}_{number}_assignsubmission_file/starter.py",
}
STUDENTS = ("ann", "bo", "cy")
HISTORY = st.dictionaries(st.integers(1, 4), st.sampled_from([0, 4, 7, 10]), min_size=1, max_size=3)


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from(list(NAMES)), st.tuples(HISTORY, HISTORY, HISTORY), st.booleans(), st.data())
def test_any_order_and_repetition_of_the_downloads_gives_the_same_marks(
    mark, platform, histories, with_times, data
):
    """Each history has the points of a student's attempt on each day, and each day a download."""

    def run_on(day):
        latest = {
            who: (number, max(sent), history[max(sent)])
            for number, (who, history) in enumerate(zip(STUDENTS, histories, strict=True), 1)
            if (sent := [own for own in history if own <= day])
        }
        files = {NAMES[platform](who, n, sent): points for who, (n, sent, points) in latest.items()}
        stated = {"times": times(**{who: [one[1]] for who, one in latest.items()})}
        policy = f"{LATE}    accept_low_marks: true"
        mark(files, policy=policy, **(stated if with_times else {}))
        return [(one.score, one.status, one.file, one.attempt) for one in mark.sheet.marks]

    def after(days):
        shutil.rmtree("out", ignore_errors=True)
        return [*map(run_on, days)][-1], Path("out/grades.csv").read_text()

    days = sorted(set(itertools.chain(*histories)))
    repeats = data.draw(st.lists(st.sampled_from(days), max_size=2))
    marks, table = after(data.draw(st.permutations(days + repeats)))
    assert (marks, table) == after(days)
    for (score, *_), history in zip(marks, histories, strict=True) if with_times else ():
        points = next((history[day] for day in sorted(history, reverse=True) if history[day]), 0)
        first_sent = min(day for day in history if history[day] == points)
        assert score == pytest.approx(points * (1 - (first_sent - 1) / 10))
