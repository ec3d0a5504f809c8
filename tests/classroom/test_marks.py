"""From results to marks and totals. The results are made up, so that no code has to run."""

import contextlib
import re
import shutil
import sqlite3
from datetime import UTC, datetime, timedelta
from pathlib import Path
from urllib.parse import unquote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mjcourse.classroom.gradebook import FORMAT, open_gradebook
from mjcourse.classroom.marks.policy import TEMPLATE, LatePenalty, read_policy
from mjcourse.errors import InputError

POLICY = """
time_zone: America/Chicago
late: {percent_per_day: 10, most_percent: 30, grace_minutes: 15}
units:
  0.1:
    due: 2021-02-01 23:59
    weight: 3
    extended: {Di Ng: 2021-02-03}
"""


def test_lateness_costs_by_the_day_and_an_extension_is_ones_own(mark):
    times = """student,time
ann,2021-02-02 00:14:59
bo,2021-02-02T06:15:00Z
cy,2021-03-01 12:00
di,2021-02-03 23:00
ed,2021-02-01 10:00
ed,2021-02-03 00:00
"""
    roster = "student,name\nann,Ann\nbo,Bo\ncy,Cy\ndi,Di Ng\ned,Ed\nflo,Flo\ngus,Gus\n"
    points = dict.fromkeys(["ann", "bo", "cy", "di", "ed", "flo", "stranger"], 8)
    # The times come before the policy does, and take its zone all the same.
    assert set(mark(points, times=times, roster=roster).values()) == {
        (8, "graded"),
        (None, "review"),
    }
    assert mark(policy=POLICY) == {
        "ann": (8, "graded"),
        "bo": (7.2, "late"),
        "cy": (5.6, "late"),
        "di": (8, "graded"),
        "ed": (6.4, "late"),
        "flo": (None, "review"),
        "gus": (None, "review"),
        "stranger": (None, "review"),
    }
    assert "time is not known" in mark.marks["flo"].reason
    assert [file.origin for file in mark.sheet.unmatched] == ["stranger"]


def test_manual_marks_survive_a_regrade_and_the_total_is_weighted(mark, rows):
    mark({"ann": 10, "bo": 5, "cy": 2, "di": 4}, policy="units: {0.1: {weight: 3}}")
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


def test_another_classs_roster_is_refused_and_not_kept(mark):
    before = mark(dict.fromkeys(["ann", "bo", "cy"], 5))
    with pytest.raises(InputError, match="lists none of the senders"):
        mark(roster="student\ndi\ned\n")
    assert mark() == before


def test_a_sender_who_is_not_on_the_roster_may_be_the_missing_student(mark):
    marks = mark(
        {"ann": 5, "Bo Kimm": 8}, roster="student,name\nann,Ann Lee\nbo,Bo Kim\ncy,Cy Ode\n"
    )
    assert marks["bo"] == marks["cy"] == (None, "review")
    assert mark(policy=f"aliases:\n  {mark.marks['bo'].hold.line}") == {
        "ann": (5, "graded"),
        "bo": (8, "graded"),
        "cy": (0, "missing"),
    }
    assert mark(policy="aliases: {Bo Kimm: nobody}")["bo"] == (0, "missing")


def test_a_team_shares_its_attempts_and_each_member_keeps_their_own_word(mark):
    teams = "student,team\nann,Red\nbo,Red\ncy,Blue\ndi,Blue\n"
    manual = "student,unit,add\nRed,0.1,1\nbo,0.1,-3\n"
    marks = mark({"ann": 8, "blue": 4}, teams=teams, manual=manual)
    assert [score for score, _ in marks.values()] == [9, 6, 4, 4]


def test_rubric_parts_have_their_own_maxima_and_are_one_click_away(mark):
    policy = POLICY.replace("    extended: {Di Ng: 2021-02-03}", "    parts: {report: 6, style: 4}")
    manual = "student,unit,Report,style,room\nann,0.1,6,,B2\nann,0.1,,3,\nbo,0.1,4,1,\ncy,0.1,5,,\n"
    times = "student,time\nann,2021-02-01\nbo,2021-02-03 12:00\ncy,2021-02-01\n"
    files = {"ann": 10, "ann/My report.PDF": "%PDF", "bo": 5, "cy": 10}
    assert mark(files, policy=policy, manual=manual, times=times) == {
        "ann": (19, "graded"),
        "bo": (8, "late"),
        "cy": (None, "pending"),
    }
    assert mark.sheet.max_score == 20 and "room" in mark.sheet.remarks[0]
    links = re.findall(r'href="(work/ann/[^"]*)"', Path("out/0.1/class.html").read_text("utf-8"))
    code, report = (Path("out/0.1", unquote(link)).read_text("utf-8") for link in links)
    assert "return 10" in code and report == "%PDF"
    with pytest.raises(InputError, match=r"manual\.csv:2: report is marked from 0 to 6"):
        mark(manual="student,unit,report\nann,0.1,7")


def test_an_unmarked_part_leaves_the_total_blank(mark, rows):
    def totals():
        return [row["total_percent"] for row in rows("out/totals.csv")]

    mark({"ann": 10, "bo": 10, "cy": 10}, policy="units: {0.2: {parts: {oral: 10}}}")
    manual = "student,unit,oral,score\nann,0.2,2,\ncy,0.2,,excused\n"
    mark({"ann": 4, "bo": 4, "cy": 4}, "0.2", manual=manual)
    assert totals() == ["65", "", "100"]
    mark(manual=f"{manual}bo,0.2,0,\n")
    assert totals() == ["65", "60", "100"]


def test_points_far_past_the_maximum_are_held_until_it_is_stated(mark):
    manual = "student,unit,add,comment\nann,0.1,6,write-up\nann,0.1,3,style\nbo,0.1,1,\n"
    marks = mark({"ann": 10, "bo": 5, "cy": 5}, manual=manual)
    assert marks["ann"] == marks["bo"] == (None, "review")
    assert mark(policy="units: {0.1: {out_of: 20}}") == {
        "ann": (19, "manual"),
        "bo": (6, "manual"),
        "cy": (None, "pending"),
    }
    assert mark(policy="", manual="student,unit,add\nann,0.1,1.5")["ann"] == (11.5, "manual")


def test_the_lowest_marks_can_be_dropped(mark, rows, pendulum):
    for unit, points in {"0.1": 9, "0.2": 5, "p01": 4}.items():
        mark({"ann": points}, unit)
    for drop, total, dropped in [
        ("1", "70", "p01"),
        ("{lessons: 1}", "65", "0.2"),
        ("7", "90", "p01 0.2"),
    ]:
        mark(policy=f"drop_lowest: {drop}")
        (row,) = rows("out/totals.csv")
        assert (row["total_percent"], row["dropped"]) == (total, dropped)


@pytest.mark.parametrize("order", [("0.1", "0.2"), ("0.2", "0.1")])
def test_a_new_address_is_the_same_student_in_either_order(mark, rows, order):
    for unit in order:
        address = "bo@example.edu" if unit == "0.1" else "b.kim@example.edu"
        roster = f"email,name\nann@example.edu,Ann Lee\n{address},Bo Kim\n"
        mark({"Ann Lee": 5, "Bo Kim": 8}, unit, roster=roster)
    mark(manual="student,unit,add\nb.kim@example.edu,0.1,2")
    totals = {row["student"]: row["total_percent"] for row in rows("out/totals.csv")}
    assert totals == {"ann@example.edu": "50", "bo@example.edu": "90"}


@pytest.mark.parametrize(
    ("term", "changed"),
    [("canvas", {("ann", "0.1"): "1", ("bo", "0.1"): "1", ("bo", "0.2"): "1"}), ("moodle", {})],
)
def test_a_released_term_opens_whole_and_each_changed_mark_is_listed(
    course, grade, rows, term, changed
):
    """Commit 9989eac wrote these. In `canvas`, an old download undid ann's resubmission, and a
    stray line and a resubmission that earns nothing cost bo everything."""
    shutil.copytree(Path(__file__).with_name("released_terms") / term, "out")
    own = {name: Path("out", name).read_bytes() for name in ("policy.yaml", "manual.csv")}

    def scores():
        return {(row["student"], row["unit"]): row["score"] for row in rows("out/grades.csv")}

    before = scores()
    first = grade("--unit", "0.1", "--out", "out")
    second = grade("--unit", "0.2", "--out", "out")
    assert scores() == before | changed and second["changes"] == []
    assert {(change["student"], change["unit"]) for change in first["changes"]} == changed.keys()
    assert first["upload"] and not list(Path("out").rglob("*edited*"))
    assert own == {name: Path("out", name).read_bytes() for name in own}

    # The platform now shows what the released commit uploaded, which is ours to replace.
    released = Path(__file__).with_name("released_terms") / term / "0.1" / f"{term}.csv"
    shutil.copytree(released.parents[1], "again")
    again = grade("--unit", "0.1", "--out", "again", "--roster", released)
    assert again["changes"] == first["changes"]


def test_units_whose_students_differ_are_pointed_out_and_one_can_be_withdrawn(mark, mjc, rows):
    mark({"ann": 5, "bo": 5})
    mark({"ann@uni": 10, "bo@uni": 10}, "0.2")
    assert "count them twice" in mark.sheet.remarks[0]
    assert mjc("grade", "--unit", "0.2", "--out", "out", "--withdraw").returncode == 0
    assert [row["total_percent"] for row in rows("out/totals.csv")] == ["50", "50"]
    assert not list(Path("out/0.2").rglob("*.html"))


def test_another_assignments_worksheet_swaps_nobody(mark):
    worksheet = (
        "Identifier,Full name,Grade,Maximum Grade,Last modified (grade),Feedback comments\n"
        "Participant 1,Ann Lee,3,10,-,\nParticipant 2,Bo Kim,,10,-,\n"
    )
    folders = {"Ann Lee_2_assignsubmission_file": 9, "Bo Kim_1_assignsubmission_file": 4}
    assert mark(folders, roster=worksheet) == {"Ann Lee": (9, "graded"), "Bo Kim": (4, "graded")}
    assert not Path("out/0.1/moodle.csv").exists()


def test_marks_typed_into_a_table_are_set_aside(mark):
    mark({"ann": 3})
    table = Path("out/grades.csv")
    typed = table.read_text().replace(",3,", ",9,")
    table.write_text(typed)
    mark()
    assert Path("out/grades-edited-1.csv").read_text() == typed and ",3," in table.read_text()


def test_a_note_typed_into_a_feedback_page_is_set_aside(mark):
    mark({"ann": 3, "bo": 2})
    Path("out/0.1/feedback/ann.html").write_text("See me.")
    mark({"ann": 3, "bo": 4})
    pages = {path.name: path.read_text("utf-8") for path in Path("out/0.1/feedback").iterdir()}
    assert pages.keys() == {"ann.html", "ann-edited-1.html", "bo.html"}
    assert pages["ann-edited-1.html"] == "See me." != pages["ann.html"]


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
        ("policy", "units:\n  0.1: {due: 2021-02-02, extended: {ann: 2020-02-04}}", "ends before"),
        ("manual", "student,unit,score\nan,0.1,3", r"manual.csv:2: .*Did you mean ann"),
        ("manual", "student,unit,score\nann,0.1,nan", "not a number"),
        ("manual", "student,unit,scor\nann,0.1,3", "Did you mean score"),
        ("manual", "Marks\n\nstudent,unit,oral\nann,0.1,3", r"manual.csv:3: .*'oral'.*parts:"),
        ("policy", "drop_lowest: 1.5", "whole number"),
        ("policy", "units: {0.1: {parts: {score: 3}}}", "another name"),
        ("roster", "student\nŁukasz".encode("cp1250"), "roster.csv:2: .*CSV UTF-8"),
        ("teams", "student,team\nann,A\nAnn,B", "teams.csv:3: .*also in A"),
        ("manual", "Marks\n\nstudent,score\nann,3", r"manual.csv:3: the headings must be"),
        ("manual", "student,unit,score\nann,0.1,3\nAnn,0.1,4", r"manual.csv:3: .*Keep one"),
    ],
)
@pytest.mark.filterwarnings("ignore::mjcourse.errors.UnusedKeysWarning")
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
    rule, due = LatePenalty(7, 60, grace), datetime(2027, 3, 13, 12, tzinfo=UTC)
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
