"""The files for Canvas and Moodle, imported as those platforms' sources say that they import."""

import csv
import io
import os
import shutil
import time
import zipfile
from datetime import UTC, datetime
from pathlib import Path

import pytest

from mjcourse.errors import InputError

IDENTITY = "Student,ID,SIS User ID,SIS Login ID,Section"
DUE = "time_zone: UTC\nlate: {percent_per_day: 10}\nunits:\n  0.1:\n    due: 2021-12-01 23:59\n"
NAMES = ("Ann Lee", "Bo Kim", "Cy Ode", "Di Ng", "Ed Ray")
ON_TIME = "Wednesday, 1 December 2021, 10:00 AM"


def export(*cells, headings="Lesson 0.1 (501)", maxima="20.00"):
    rows = [
        f'"{n}",{i},,{n[:3].strip().lower()},A,{cell}\n'
        for i, (n, cell) in enumerate(zip(NAMES, cells, strict=False), 1)
    ]
    return f"{IDENTITY},{headings}\n    Points Possible,,,,,{maxima}\n" + "".join(rows)


def canvas(**points):
    numbers = {name[:3].strip().lower(): (number, name) for number, name in enumerate(NAMES, 1)}
    return {
        f"{numbers[who][1].replace(' ', '').lower()}_{numbers[who][0]}_90{numbers[who][0]}_a.py": n
        for who, n in points.items()
    }


def uploaded(rows):
    return {row["SIS Login ID"]: list(row.values())[-1] for row in rows("out/0.1/canvas.csv")[1:]}


class Moodle:
    """One assignment. It skips a row whose grade changed after the row's date."""

    def __init__(self, count, group=None):
        self.rows = {
            f"Participant {30 + number}": {
                "Identifier": f"Participant {30 + number}",
                "Full name": name,
                "Status": "Submitted for grading",
                **({"Group": group(number)} if group else {}),
                "Grade": "",
                "Maximum Grade": "100.00",
                "Last modified (submission)": ON_TIME,
                "Last modified (grade)": "-",
                "Feedback comments": "",
            }
            for number, name in enumerate(NAMES[:count], 1)
        }
        self._modified = {}

    def __getitem__(self, number):
        return self.rows[f"Participant {30 + number}"]

    def files(self, *points):
        return {f"{NAMES[n]}_{31 + n}_assignsubmission_file/a.py": p for n, p in enumerate(points)}

    def worksheet(self):
        writer = csv.DictWriter(text := io.StringIO(), self[1])
        writer.writeheader()
        writer.writerows(self.rows.values())
        return text.getvalue()

    def set(self, identifier, grade, comment):
        self._modified[identifier] = now = time.time()
        date = f"{datetime.fromtimestamp(now, UTC):%A, %d %B %Y, %I:%M %p}"
        changes = {"Grade": grade, "Feedback comments": comment, "Last modified (grade)": date}
        self.rows[identifier] |= changes

    def upload(self, rows):
        for row in rows("out/0.1/moodle.csv"):
            identifier, date = row["Identifier"], row["Last modified (grade)"]
            if self._modified.get(identifier, 0) <= self._seconds(date) + 60 and row["Grade"]:
                self.set(identifier, f"{float(row['Grade']):.2f}", row["Feedback comments"])
        return [row["Grade"] for row in self.rows.values()]

    @staticmethod
    def _seconds(date):
        if date[0].isdigit():
            return datetime.fromisoformat(date).timestamp()
        form = "%A, %d %B %Y, %I:%M %p"
        return 0 if date == "-" else datetime.strptime(date, form).replace(tzinfo=UTC).timestamp()


def test_canvas_gets_this_column_and_only_the_marks_that_are_ours_to_give(mark, rows):
    roster = export(
        ",4", "18.00,", ",", "N/A,", "EX,", headings="Lesson 0.1 (501),Quiz (7)", maxima="20,5"
    )
    policy = f"{DUE}    extended: {{cy: 2121-01-01}}"
    assert mark(canvas(ann=7, ed=3), roster=roster, policy=policy) == {
        "ann": (7, "graded"),
        "bo": (9, "manual"),
        "cy": (None, "pending"),
        "di": (None, "unassigned"),
        "ed": (None, "manual"),
    }
    assert Path("out/0.1/canvas.csv").read_text() == (
        f"{IDENTITY},Lesson 0.1 (501)\n    Points Possible,,,,,20\nAnn Lee,1,,ann,A,14\n"
    )


def test_a_zero_for_missing_work_needs_a_due_date(mark, rows):
    assert mark(canvas(ann=7), roster=export("", ""))["bo"] == (0, "missing")
    assert uploaded(rows) == {"ann": "14"} and "due" in mark.sheet.remarks[0]
    mark(policy=DUE)
    assert uploaded(rows) == {"ann": "14", "bo": "0"}


def test_our_own_mark_is_replaced_and_anyone_elses_is_held(mark, rows):
    mark(canvas(ann=7, bo=7, cy=7), roster=export("", "", ""))
    manual = "student,unit,score,add,replaces\nann,0.1,,1,\nbo,0.1,,1,\ncy,0.1,3,,\n"
    marks = mark(roster=export("14.00", "15.00", "15.00"), manual=manual)
    assert marks == {"ann": (8, "manual"), "bo": (None, "review"), "cy": (3, "manual")}
    assert uploaded(rows) == {"ann": "16"} and "cy (15.00)" in mark.sheet.remarks[0]
    assert [change.student for change in mark.export.changes] == ["ann", "bo", "cy"]
    assert len(rows("out/changes.csv")) == 3
    mark.settle("bo")
    assert uploaded(rows) == {"ann": "16", "bo": "16"}
    assert mark(roster=export("16.00", "17.00", "15.00"))["bo"] == (None, "review")


def test_a_waived_penalty_is_not_taken_for_a_mark_that_we_once_wrote(mark, rows):
    times = "student,time\nann,2021-12-02 10:00\nbo,2021-12-02 10:00\n"
    mark(canvas(ann=10, bo=10, cy=5), roster=export("", "", ""), times=times)  # No policy yet.
    mark(policy=DUE)
    assert mark(roster=export("20", "18", "10"))["ann"] == (None, "review")
    assert uploaded(rows) == {"bo": "18", "cy": "10"}


def test_a_mark_that_an_assistant_changes_back_is_theirs(mark, rows):
    mark(canvas(ann=10, bo=5), roster=export("", ""))
    mark(roster=export("18", "10"), manual="student,unit,score\nann,0.1,9")
    mark(roster=export("20", "10"))
    assert uploaded(rows) == {"bo": "10"} and "ann (20)" in mark.sheet.remarks[0]


def test_an_export_that_is_given_again_does_not_displace_a_newer_one(mark, rows):
    for roster in (export("", ""), export("EX", "10"), export("", "")):
        mark(canvas(ann=10, bo=5), roster=roster)
    assert uploaded(rows) == {"bo": "10"}


@pytest.mark.parametrize(
    ("headings", "cells"),
    [
        ("Evaluador", "Ayudante de Nombre Muy Largo y Compuesto de Muchas Partes"),
        (
            "Desde,Entrega,Límite",
            '"1 de noviembre de 2021, 00:00","{} de diciembre de 2021, 23:59",',
        ),
    ],
)
def test_a_marker_or_an_override_in_another_language_is_no_group(mark, headings, cells):
    roster = f"Id,Nombre,Correo,Estado,{headings},Nota,Máxima,Entregado,Calificado,Comentarios\n"
    for number, (due, sent) in enumerate([(1, 1), (1, 2), (2, 2)]):
        roster += f"Participante{31 + number},{NAMES[number]},{number}@example.edu,Enviado,"
        roster += f'{cells.format(due)},,10,"{sent} de diciembre de 2021, 10:00",-,\n'
    scores = [
        score for score, _ in mark(Moodle(3).files(3, 10, 5), roster=roster, policy=DUE).values()
    ]
    assert scores == [3, 9, 5 if "{}" in cells else 4.5]


def test_a_mark_is_not_ours_if_our_file_was_never_imported(mark):
    mark(canvas(ann=10, bo=5), roster=export("", ""))
    manual = "student,unit,add\nann,0.1,-1"
    assert mark(roster=export("20", ""), manual=manual)["ann"] == (None, "review")


@pytest.mark.parametrize(("count", "status"), [(4, "review"), (5, "manual")])
def test_an_export_that_shows_an_earlier_upload_is_believed_with_enough_evidence(
    mark, count, status
):
    everyone = dict.fromkeys(["ann", "bo", "cy", "di", "ed"], 5)
    mark(canvas(**everyone), roster=export(*[""] * 5))
    mark(manual="student,unit,add\n" + "".join(f"{who},0.1,1\n" for who in [*everyone][:count]))
    assert mark(roster=export(*["10"] * 5))["ann"][1] == status


def test_moodles_comment_tells_which_upload_it_has(mark, rows):
    moodle = Moodle(1)
    mark(moodle.files(5), roster=moodle.worksheet())
    moodle.upload(rows)
    mark(manual="student,unit,add\nAnn Lee,0.1,2")
    assert mark(roster=moodle.worksheet()) == {"Ann Lee": (7, "manual")}
    assert moodle.upload(rows) == ["70.00"]
    moodle.set("Participant 31", "50.00", moodle[1]["Feedback comments"])
    assert mark(roster=moodle.worksheet()) == {"Ann Lee": (None, "review")}


def test_a_submission_that_only_the_worksheet_has_is_held(mark):
    moodle = Moodle(2)
    mark(moodle.files(5, 6), roster=moodle.worksheet(), policy=DUE)
    moodle[1]["Last modified (submission)"] = "Friday, 3 December 2021, 10:00 AM"
    assert list(mark(roster=moodle.worksheet()).values()) == [(None, "review"), (6, "graded")]
    assert mark(moodle.files(10, 6), roster=moodle.worksheet())["Ann Lee"] == (8, "late")


def test_a_zip_gets_no_time_from_after_it_was_saved(mark):
    moodle = Moodle(2)
    moodle[1]["Last modified (submission)"] = "Monday, 6 December 2021, 10:00 AM"
    archive = Path(shutil.make_archive("old", "zip", mark.download(moodle.files(5, 6))))
    os.utime(archive, (0, datetime(2021, 12, 2, tzinfo=UTC).timestamp()))
    marks = mark(archive, roster=moodle.worksheet(), policy=DUE)
    assert list(marks.values()) == [(None, "review"), (6, "graded")]
    assert "not in any download" in mark.marks["Ann Lee"].reason


def test_a_zip_from_before_an_extension_ended_gives_no_zero(mark):
    moodle = Moodle(2)
    moodle[2].update({"Status": "No submission", "Last modified (submission)": "-"})
    archive = Path(shutil.make_archive("old", "zip", mark.download(moodle.files(5))))
    os.utime(archive, (0, datetime(2021, 12, 2, tzinfo=UTC).timestamp()))
    policy = f"{DUE}    extended: {{Bo Kim: 2021-12-02 01:00}}"
    assert mark(archive, roster=moodle.worksheet(), policy=policy)["Bo Kim"] == (None, "pending")
    assert mark(moodle.files(6), roster=moodle.worksheet())["Bo Kim"] == (None, "pending")
    moodle[2]["Status"] += " - Overdue"
    assert mark(moodle.files(6), roster=moodle.worksheet())["Bo Kim"] == (0, "missing")


def test_online_text_is_held_in_any_language(mark):
    files = {"Ann Lee_31_assignsubmission_onlinetext/texteenligne.html": "<a>A link</a>"}
    assert mark(files) == {"Ann Lee": (None, "review")}


def test_an_accepted_draft_does_not_hide_what_comes_after_it(mark):
    moodle = Moodle(1)
    moodle[1]["Status"] = "Draft (not submitted)"
    mark(moodle.files(5), roster=moodle.worksheet(), policy=DUE)
    assert mark.settle("Ann Lee") == {"Ann Lee": (5, "graded")}
    moodle = Moodle(1)
    moodle[1]["Last modified (submission)"] = "Thursday, 2 December 2021, 10:00 AM"
    assert mark(moodle.files(10), roster=moodle.worksheet()) == {"Ann Lee": (9, "late")}


@pytest.mark.parametrize("points", [4, 10])
def test_an_archive_that_the_instructor_unpacks_keeps_its_time(mark, points):
    moodle = Moodle(1)
    mark({"Ann Lee_31_assignsubmission_file/a.rar": "Rar!"}, roster=moodle.worksheet(), policy=DUE)
    assert mark(moodle.files(points), roster=moodle.worksheet()) == {"Ann Lee": (None, "review")}
    assert mark.settle("Ann Lee") == {"Ann Lee": (points, "graded")}


def test_students_who_leave_or_change_their_name_are_no_strangers(mark, rows):
    moodle = Moodle(4)
    moodle[4].update({"Status": "No submission", "Last modified (submission)": "-"})
    mark(moodle.files(5, 6, 7), roster=moodle.worksheet(), policy=DUE)
    del moodle.rows["Participant 32"]
    moodle[3]["Full name"] = "Cy Oak"
    assert mark(roster=moodle.worksheet()) == {
        "Ann Lee": (5, "graded"),
        "Bo Kim": (6, "graded"),
        "Cy Oak": (7, "graded"),
        "Di Ng": (0, "missing"),
    }
    assert moodle.upload(rows) == ["50.00", "70.00", "0.00"]


def test_replace_keeps_the_times_of_the_attempts_that_stay(mark):
    moodle = Moodle(2)
    mark(moodle.files(5, 6), roster=moodle.worksheet(), policy=DUE)
    moodle[1]["Last modified (submission)"] = "Friday, 3 December 2021, 10:00 AM"
    flat = {name.replace("/", "_"): points for name, points in moodle.files(5, 6).items()}
    assert mark(flat, roster=moodle.worksheet(), replace=True)["Ann Lee"] == (5, "graded")
    assert len(mark.sheet.choices["Ann Lee"].everything) == 1


def test_another_assignments_worksheet_is_refused_beside_the_right_one(mark):
    moodle = Moodle(2)
    mark(moodle.files(5, 6), roster=moodle.worksheet())
    other = Moodle(2, group=lambda number: "Team A").worksheet().replace("nt 3", "nt 7")
    with pytest.raises(InputError, match="another assignment"):
        mark(roster=other)
    assert list(mark().values()) == [(5, "graded"), (6, "graded")]


def test_older_moodle_names_a_groups_work_after_each_member(mark, rows):
    moodle = Moodle(3, group=lambda number: "Team A" if number <= 2 else "Team B")
    files = zip(("Team A-", "Team A-", "Team B-"), moodle.files(9, 9, 4).items(), strict=True)
    policy = "units:\n  0.1: {parts: {report: 10}}"
    manual = "student,unit,report\nTeam A,0.1,8\nBo Kim,0.1,2\nTeam B,0.1,6"
    files = {team + name: points for team, (name, points) in files}
    mark(files, roster=moodle.worksheet(), policy=policy, manual=manual)
    assert moodle.upload(rows) == ["85.00", "55.00", "50.00"]


@pytest.mark.parametrize(
    ("headings", "wanted", "is_certain"),
    [
        ("Lesson 0.1 (1),Lesson 0.10 (2)", "", True),
        ("L0.1: Fall code (1),Project 1 (2)", "", True),
        ("Fall (1),Quiz (2)", "", True),
        ("Newton’s laws (1),Lesson 0.1 (2)", "newton's laws", True),
        ("Quiz (1),Quiz (2)", "Quiz (1)", True),
        ("Midterm exam (1)", "", False),
        ("Lesson 0.1 report (1)", "", False),
        ("Lesson 0.1 report (1),Fall code (2)", "", False),
        ("Lesson 0.1 (1),Lesson 0.1 code (2)", "", False),
        ("Lesson 0.1 and 0.2 (1)", "", False),
        ("Lesson 0.1 (1)", "Quiz", False),
    ],
)
def test_there_is_no_upload_until_the_column_is_certain(mark, rows, headings, wanted, is_certain):
    policy = f'units:\n  0.1: {{canvas_column: "{wanted}"}}' if wanted else ""
    maxima = ",".join("5" for _ in headings.split(","))
    mark(canvas(ann=10), roster=export("", headings=headings, maxima=maxima), policy=policy)
    if is_certain:
        assert rows("out/0.1/canvas.csv")[1][headings.split(",")[0]] == "5"
    else:
        assert not Path("out/0.1/canvas.csv").exists() and "canvas_column" in mark.sheet.no_upload


def test_a_rearranged_export_goes_back_in_canvass_order_and_as_text(mark):
    mark(
        {"a_12_900_a.py": 3},
        roster="Section,Fall (5),ID,Student\n,10,,Points Possible\nA,,12.0,=1+1\n",
    )
    assert Path("out/0.1/canvas.csv").read_text().splitlines()[::2] == [
        "Student,ID,Section,Fall (5)",
        "'=1+1,12.0,A,3",
    ]


@pytest.mark.parametrize(
    ("files", "roster", "cause"),
    [
        (canvas(ann=5), None, "Export Canvas's gradebook"),
        (Moodle(1).files(5), None, "grading worksheet"),
        ({"Ann Lee_99_assignsubmission_file/a.py": 5}, Moodle(1).worksheet(), "another assignment"),
        (Moodle(1).files(5), "Identifier,Grade,Scale\nParticipant 31,,Pass\n", "in points"),
        ({"ann": 5}, None, ""),
    ],
)
def test_without_the_platforms_own_file_nothing_is_uploaded(mark, files, roster, cause):
    assert list(mark(files, **{"roster": roster} if roster else {}).values()) == [(5, "graded")]
    assert cause in mark.sheet.no_upload and not list(Path("out/0.1").glob("*.csv"))


def test_moodle_keeps_others_marks_and_comments_and_its_extensions_and_drafts_count(mark, rows):
    moodle = Moodle(5)
    moodle[1]["Feedback comments"] = "- A good report."
    moodle[2]["Status"] += " - Extension granted until: Sunday, 5 December 2021, 11:59 PM"
    moodle[2]["Last modified (submission)"] = "Monday, 6 December 2021, 10:00 AM"
    moodle[3]["Status"] = "Draft (not submitted)"
    moodle.set("Participant 34", "85.00", "<p>Shown in the lab</p>")
    marks = mark(moodle.files(10, 10, 8), roster=moodle.worksheet(), policy=DUE)
    assert list(marks.values()) == [
        *((10, "graded"), (9, "late"), (None, "review"), (8.5, "manual")),
        (None, "review"),  # The worksheet has a submission that the download lacks.
    ]
    assert moodle.upload(rows) == ["100.00", "90.00", "", "85.00", ""]
    comments = [row["Feedback comments"] for row in moodle.rows.values()]
    assert (
        comments[::3] == ["- A good report.", "<p>Shown in the lab</p>"] and "Late" in comments[1]
    )
    assert mark.settle("Cy Ode")["Cy Ode"] == (8, "graded")


@pytest.mark.parametrize("is_fresh", [False, True])
def test_a_regrade_reaches_moodle_and_spares_a_mark_entered_since(mark, rows, is_fresh):
    moodle = Moodle(2)
    mark(moodle.files(5, 6), roster=moodle.worksheet())
    assert moodle.upload(rows) == ["50.00", "60.00"]
    moodle.set("Participant 32", "99.00", "Oral")
    mark(
        manual="student,unit,add\nAnn Lee,0.1,2",
        **{"roster": moodle.worksheet()} if is_fresh else {},
    )
    if not is_fresh:
        assert moodle.upload(rows) == ["50.00", "99.00"] and "will skip" in mark.sheet.remarks[0]
        mark(roster=moodle.worksheet())
    assert moodle.upload(rows) == ["70.00", "99.00"]
    assert "by +2" in moodle[1]["Feedback comments"] and moodle[2]["Feedback comments"] == "Oral"


@pytest.mark.parametrize("theirs", ["99.00", ""])
def test_a_regrade_from_an_old_worksheet_overwrites_nobody(mark, rows, theirs):
    moodle = Moodle(2)
    mark(moodle.files(5, 6), roster=moodle.worksheet())
    moodle.upload(rows)
    moodle.set("Participant 31", theirs, "Oral")
    mark(manual="student,unit,add\nAnn Lee,0.1,2")
    assert moodle.upload(rows) == [theirs, "60.00"]


def test_a_mark_that_someone_cleared_is_held(mark, rows):
    moodle = Moodle(3)
    mark(moodle.files(5, 6, 7), roster=moodle.worksheet())
    moodle.upload(rows)
    moodle.set("Participant 31", "", "Under investigation")
    for _ in range(2):
        assert mark(roster=moodle.worksheet())["Ann Lee"] == (None, "review")
        assert moodle.upload(rows) == ["", "60.00", "70.00"]
    assert mark.settle("Ann Lee")["Ann Lee"] == (5, "graded")
    assert moodle.upload(rows) == ["50.00", "60.00", "70.00"]


def test_an_old_worksheet_does_not_displace_a_newer_one(mark):
    moodle = Moodle(1)
    old = moodle.worksheet()
    moodle.set("Participant 31", "99.00", "")
    mark(moodle.files(5), roster=moodle.worksheet())
    assert mark(moodle.files(5), roster=old) == {"Ann Lee": (None, "review")}


def test_a_worksheet_in_another_language_changes_only_where_it_must(mark, rows):
    head = (
        "ID,Name,E-Mail,Status,Bewertung,Bestwertung,Änderbar,Abgabe,Onlinetext,Bewertet,Feedback\n"
    )
    row = 'Teilnehmer/in31,Zoë,z@example.edu,Abgegeben,{},"15,00",Ja,'
    row += '"Montag, 1. März 2021, 21:00","a\nb ",{},\n'
    mark({"Zoë_31_assignsubmission_file/a.py": 5}, roster=head + row.format("", "-"))
    (before,), (after,) = rows("roster.csv"), rows("out/0.1/moodle.csv")
    assert {key for key in before if before[key] != after[key]} == {"Bewertung", "Feedback"}
    # Moodle cannot read its own German dates back, and would skip the row.
    graded = head + row.format('"7,50"', '"Dienstag, 2. März 2021, 09:00"')
    graded = graded.removesuffix("\n") + f'"{after["Feedback"]}"\n'
    mark(roster=graded)
    assert rows("out/0.1/moodle.csv")[0]["Bewertet"].startswith("Dienstag")  # Nothing changes.
    assert mark(manual="student,unit,score,accept\nZoë,0.1,12,\n")["z@example.edu"][1] == "review"
    mark.settle("z@example.edu")
    (after,) = rows("out/0.1/moodle.csv")
    assert after["Bewertung"] == "15" and after["Bewertet"] == "2021-03-02 09:00"


def test_a_moodle_groups_number_is_no_participants(mark, rows):
    moodle = Moodle(4, group=lambda number: "Team A" if number <= 2 else "Team_B")
    files = {"Team A_33_assignsubmission_file/a.py": 10, "Team B_31_assignsubmission_file/a.py": 4}
    mark(files, roster=moodle.worksheet(), manual="student,unit,comment\nAnn Lee,0.1,See me")
    assert moodle.upload(rows) == ["100.00", "100.00", "40.00", "40.00"]
    with zipfile.ZipFile("out/0.1/moodle-feedback.zip") as archive:
        names = [f"{name.partition('/')[0]}_feedback.html" for name in files]
        assert archive.namelist() == names and b"See me" not in archive.read(names[0])


def test_canvas_groups_are_held_until_they_are_listed(mark, rows):
    files = {"teama_1_901_a.py": 10, "kimandode_3_902_a.py": 4}
    marks = mark(files, roster=export(*[""] * 5), policy=DUE)
    assert [score for score, _ in marks.values()] == [10, None, 4, None, None]
    mark(teams="name,canvas_user_id,group_name\n,1,A\n,4,A\n,2,B\n,3,B\n,5,\n")
    assert uploaded(rows) == {"ann": "20", "bo": "8", "cy": "8", "di": "20", "ed": "0"}


def test_a_canvas_groups_work_stays_with_it_when_its_sender_moves(mark):
    files = {"teama_1_901_a.py": 10, "teamb_3_902_a.py": 4}
    teams = "student,team\nann,Team B\nbo,Team A\ncy,Team B\n"
    marks = mark(files, roster=export("", "", ""), teams=teams, policy=DUE)
    assert [score for score, _ in marks.values()] == [4, 10, 4]
    assert mark(roster=export("", ""))["cy"] == (4, "graded")  # Cy has left.


def test_a_list_of_other_teams_holds_every_mark(mark):
    files = {"teama_1_901_a.py": 10, "teamb_3_902_a.py": 4}
    teams = "student,team\nann,Bench 1\nbo,Bench 2\ncy,Bench 1\n"
    marks = mark(files, roster=export("", "", ""), teams=teams, policy=DUE)
    assert set(marks.values()) == {(None, "review")}
    assert mark.settle("bo")["bo"] == (0, "missing")


def test_a_late_time_that_canvas_does_not_call_late_is_held(mark):
    times = "student,time\nann,2021-12-03 10:00\nbo,2021-12-03 10:00\n"
    files = canvas(ann=10) | {"bokim_LATE_2_902_a.py": 10}
    marks = mark(files, roster=export("", ""), times=times, policy=DUE)
    assert marks == {"ann": (None, "review"), "bo": (8, "late")}


def test_text_that_the_instructor_saves_as_code_keeps_its_sender(mark):
    mark({"annlee_1_text.html": "<p>def</p>"}, roster=export(""))
    assert mark({"annlee_1_text.py": 10}) == {"ann": (10, "graded")}


def test_feedback_goes_back_to_canvas_under_the_latest_files_name(mark):
    mark(canvas(ann=9, bo=3), roster=export("", ""))
    mark({"annlee_LATE_1_950_report.pdf": "", "cyode_3_951_a.rar": ""})
    with zipfile.ZipFile("out/0.1/canvas-feedback.zip") as archive:
        assert archive.namelist() == [
            "annlee_LATE_1_950_feedback.html",
            "bokim_2_902_feedback.html",
        ]
        assert b"<b>9</b> out of 10" in archive.read(archive.namelist()[0])


def test_anonymous_marks_find_their_students_once_the_names_are_shown(mark, rows):
    files = {"anon_Xk3f9_901_a.py": 9, "anon_b7Qq2_902_a.py": 3}
    manual = "student,unit,add\nanon_b7Qq2,0.1,2"
    marks = mark(files, roster=export("", "", ""), policy=DUE, manual=manual)
    assert marks == {"anon_b7Qq2": (5, "manual"), "anon_Xk3f9": (9, "graded")}
    assert "anonymous" in mark.sheet.no_upload and rows("out/totals.csv") == []
    with zipfile.ZipFile("out/0.1/canvas-feedback.zip") as archive:
        assert "anon_Xk3f9_901_feedback.html" in archive.namelist()
    mark(canvas(ann=9, bo=3))
    assert uploaded(rows) == {"ann": "18", "bo": "10", "cy": "0"}
