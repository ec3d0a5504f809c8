"""From verdicts to marks. The verdicts are made up, so that no code has to run."""

import contextlib
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mjcourse.classroom.gradebook import FORMAT, open_gradebook
from mjcourse.classroom.judging import Pool
from mjcourse.classroom.marking.policy import TEMPLATE, LateRule, read_policy
from mjcourse.classroom.records import Verdict
from mjcourse.classroom.term import open_term
from mjcourse.errors import InputError
from mjcourse.grading.engine.results import Outcome
from mjcourse.units import Course

POLICY = """
time_zone: America/Chicago
late: {percent_per_day: 10, most_percent: 30, grace_minutes: 15}
units:
  0.1:
    due: 2027-02-01 23:59
    weight: 3
    extended: {Di Ng: 2027-02-03}
"""


def stated_points(exam, work):
    """Ten tests of a point each, of which the work's last line says how many pass."""
    passing = int(work.files[work.main].split()[-1]) if work else 10
    outcomes = [Outcome(f"test_{n}", f"Test {n}", 1, False, n < passing) for n in range(10)]
    return Verdict(outcomes, outcomes)


@pytest.fixture
def mark(course, hand_in):
    """Grade a unit, given each student's points and any other files. Gives the unit's marks."""
    Path("out").mkdir()

    def mark(points=None, unit_id="0.1", **texts):
        places = {"policy": "out/policy.yaml", "manual": "out/manual.csv"}
        paths = {name: Path(places.get(name, f"{name}.csv")) for name in texts}
        for name, text in texts.items():
            paths[name].write_text(text, encoding="utf-8")
        unit = course.unit(unit_id)
        codes = {name: f"def fall_distance(t): ...\n# {n}" for name, n in (points or {}).items()}
        download = hand_in(f"in {unit_id}", codes) if codes else None
        with open_term(Path("out"), course) as term, ThreadPoolExecutor(1) as threads:
            term.take_in(unit, download, paths.get("roster"), paths.get("times"))
            term.judge(unit, term.exam(unit), Pool(threads, stated_points, 1))
            sheets, _ = term.write_returns([unit])
        mark.sheet = next(sheet for sheet in sheets if sheet.unit == unit_id)
        return {one.student: (one.score, one.status) for one in mark.sheet.marks}

    return mark


def test_lateness_costs_by_the_day_and_an_extension_is_ones_own(mark):
    times = """student,time
ann,2027-02-02 00:14:59
bo,2027-02-02T06:15:00Z
cy,2027-03-01 12:00
di,2027-02-03 23:00
ed,2027-02-01 10:00
ed,2027-02-03 00:00
"""
    roster = "student,name\nann,Ann\nbo,Bo\ncy,Cy\ndi,Di Ng\ned,Ed\nflo,Flo\ngus,Gus\n"
    points = dict.fromkeys(["ann", "bo", "cy", "di", "ed", "flo", "stranger"], 8)
    # The times come before the policy does, and take its zone all the same.
    assert set(mark(points, times=times, roster=roster).values()) == {(8, "graded"), (0, "missing")}
    assert mark(policy=POLICY) == {
        "ann": (8, "graded"),
        "bo": (7.2, "late"),
        "cy": (5.6, "late"),
        "di": (8, "graded"),
        "ed": (6.4, "late"),
        "flo": (8, "graded"),
        "gus": (0, "missing"),
        "stranger": (8, "graded"),
    }
    assert "flo, stranger: the time" in mark.sheet.remarks[0]
    assert [stray.origin.rstrip("/") for stray in mark.sheet.strays] == ["stranger"]


def test_manual_marks_survive_a_regrade_and_the_total_is_weighted(mark, rows):
    mark({"ann": 10, "bo": 5, "cy": 2, "di": 4}, policy=POLICY.replace("Di Ng", "di"))
    mark({"ann": 6, "bo": 5, "cy": 9}, "0.2")
    manual = "student;unit;score;add;comment\nbo;0.1;7,5;;Oral\ncy;0.1;excused;;\nann;0.2;;-2;\n"
    mark(manual=manual)
    assert mark({"bo": 1})["bo"] == (7.5, "manual")
    assert "Oral" in Path("out/0.1/feedback/bo.html").read_text("utf-8")
    assert "-2" in Path("out/0.2/feedback/ann.html").read_text("utf-8")
    totals = {row["student"]: float(row["total_percent"]) for row in rows("out/totals.csv")}
    assert totals == {
        "ann": (3 * 100 + 40) / 4,
        "bo": (3 * 75 + 50) / 4,
        "cy": 90,
        "di": 3 * 40 / 4,
    }
    assert Path("out/manual.csv").read_text("utf-8") == manual


def test_an_extension_for_a_stranger_is_refused_only_beside_a_roster(mark):
    policy = "units:\n  0.1:\n    due: 2027-01-01\n    extended: {an: 2027-01-02}"
    assert mark({"ann": 3}, policy=policy) == {"ann": (3, "graded")}
    assert "Did you mean ann" in mark.sheet.remarks[0]
    with pytest.raises(InputError, match=r"policy\.yaml:4: .*Did you mean ann"):
        mark(roster="student\nann\nbo\n")


def test_new_work_under_an_old_time_is_pointed_out(mark):
    policy, times = POLICY.replace("Di Ng", "di"), "student,time\nann,2027-01-01\ndi,2027-01-01\n"
    mark({"ann": 3, "di": 3}, policy=policy, times=times)
    assert mark.sheet.remarks == []
    mark({"ann": 10}, times=times)
    assert "too small for ann:" in mark.sheet.remarks[0]
    assert mark(times=times + "ann,2027-02-02 12:00\n")["ann"] == (9, "late")
    assert mark.sheet.remarks == []


def test_a_later_upload_without_code_leaves_the_earlier_work(mark):
    mark({"ann": 7})
    Path("in 0.1/ann/starter.py").rename("in 0.1/ann/report.pdf")
    assert mark({"bo": 1})["ann"] == (7, "graded")
    assert "still counts" in mark.sheet.strays[0].reason


def test_another_units_download_or_another_classs_roster_is_refused(
    course, pendulum, hand_in, mark
):
    students = dict.fromkeys(["ann", "bo", "cy"], pendulum.solution.read_text("utf-8"))
    before = mark(dict.fromkeys(students, 5))
    with pytest.raises(InputError, match="lists nobody"):
        mark(roster="student\ndi\ned\n")
    with (
        open_term(Path("out"), Course(course.root)) as term,
        pytest.raises(InputError, match="--unit p01"),
    ):
        term.take_in(course.unit("0.1"), hand_in("pendulums", students))
    assert mark() == before


def test_units_whose_students_differ_are_pointed_out_and_one_can_be_withdrawn(mark, mjc, rows):
    mark({"ann": 5, "bo": 5})
    mark({"ann@uni": 10, "bo@uni": 10}, "0.2")
    assert "count them twice" in mark.sheet.remarks[0]
    assert mjc("grade", "--unit", "0.2", "--out", "out", "--withdraw").returncode == 0
    assert [row["total_percent"] for row in rows("out/totals.csv")] == ["50", "50"]
    assert not list(Path("out/0.2").rglob("*.html"))


def test_another_assignments_worksheet_swaps_nobody(course, hand_in, mark, rows):
    worksheet = (
        "Identifier,Full name,Grade,Maximum Grade,Last modified (grade),Feedback comments\n"
        "Participant 1,Ann Lee,,10,-,\nParticipant 2,Bo Kim,,10,-,\n"
    )
    folders = {"Ann Lee_2_assignsubmission_file": 9, "Bo Kim_1_assignsubmission_file": 4}
    assert mark(folders, roster=worksheet) == {"Ann Lee": (9, "graded"), "Bo Kim": (4, "graded")}
    grades = {row["Identifier"]: row["Grade"] for row in rows("out/0.1/moodle.csv")}
    assert grades == {"Participant 2": "9", "Participant 1": "4"}


def test_marks_typed_into_a_table_are_set_aside(mark):
    mark({"ann": 3})
    table = Path("out/grades.csv")
    typed = table.read_text().replace(",3,", ",9,")
    table.write_text(typed)
    mark()
    assert Path("out/grades-edited-1.csv").read_text() == typed and ",3," in table.read_text()


def test_names_that_differ_only_in_punctuation_get_a_page_each(mark):
    mark({"a b": 1, "a+b": 2, "con_": 3, "===": 4})
    names = [path.name for path in Path("out/0.1/feedback").iterdir()]
    assert len(names) == 4 and "con.html" not in names


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("policy", "late:\n  percent_a_day: 5", r"policy.yaml:2: .*Did you mean percent_per_day"),
        ("policy", "late: {percent_per_day: 500}", "from 0 to 100"),
        ("policy", "time_zone: Europe/Lisboa", "Did you mean Europe/Lisbon"),
        ("policy", "units:\n  p77: {weight: 1}", "policy.yaml:2: There is no unit"),
        ("policy", "units:\n  0.1:\n    due: 03/04/2027", "policy.yaml:3: .*2027-04-03"),
        ("policy", "units:\n  0.1: {weight: 1}\n  l0_1: {weight: 2}", "listed twice"),
        ("policy", "format: 2", "newer"),
        ("policy", "units:\n  0.1: {due: 2027-02-02, extended: {ann: 2026-02-04}}", "ends before"),
        ("manual", "student,unit,score\nan,0.1,3", r"manual.csv:2: .*Did you mean ann"),
        ("manual", "student,unit,score\nann,0.1,nan", "not a number"),
        ("manual", "student,unit,scor\nann,0.1,3", "Did you mean score"),
        ("manual", "student,unit,score,room\nann,0.1,3,B", "no column 'room'.*delete it"),
        ("manual", "Marks\n\nstudent,unit,room\nann,0.1,B", r"manual.csv:3: .*no column 'room'"),
        ("manual", "Marks\n\nstudent,score\nann,3", r"manual.csv:3: the headings must be"),
        ("manual", "student,unit,score\nann,0.1,3\nAnn,0.1,4", r"manual.csv:3: .*Keep one"),
    ],
)
def test_a_slip_in_the_instructors_files_is_named(mark, name, text, message):
    with pytest.raises(InputError, match=message):
        mark({"ann": 3}, **{name: text})


def test_the_template_works_with_every_line_switched_on(repository, tmp_path):
    path = tmp_path / "policy.yaml"
    path.write_text(TEMPLATE.replace("\n#", "\n"))
    policy = read_policy(path, repository)
    assert policy.late.percent_per_day == 10 and policy.of("p01").due.hour == 23


@given(st.integers(-(10**4), 10**5), st.integers(0, 10**4), st.integers(0, 3000))
def test_a_later_hand_in_never_costs_less(minutes, more, grace):
    rule, due = LateRule(7, 60, grace), datetime(2027, 3, 13, 12, tzinfo=UTC)
    days = [rule.days_late(due + timedelta(minutes=m), due) for m in (minutes, minutes + more)]
    assert 0 <= rule.percent_off(days[0]) <= rule.percent_off(days[1]) <= 60
    assert (days[0] > 0) == (minutes > grace)


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        (f"PRAGMA user_version = {FORMAT + 1}", "newer"),
        ("PRAGMA application_id = 7", "another"),
        ("", "damaged"),
    ],
)
def test_a_gradebook_that_is_not_understood_is_left_alone(tmp_path, statement, message):
    path = tmp_path / "gradebook.sqlite"
    with open_gradebook(path):
        pass
    with contextlib.closing(sqlite3.connect(path)) as sql:
        sql.execute(statement)
    if not statement:
        path.write_bytes(b"student,score\n" * 100)
    before = path.read_bytes()
    with pytest.raises(InputError, match=message), open_gradebook(path):
        pass
    assert path.read_bytes() == before
