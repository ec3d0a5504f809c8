import pytest

from mjcourse.classroom.rosters import parse_roster
from mjcourse.classroom.rosters.roster_formats import require_headings
from mjcourse.classroom.rosters.worksheet_status import submission_statuses
from mjcourse.classroom.submission_records import Submitter
from mjcourse.errors import InputError

PLAIN = """\
Student ID,First name,Last name,E-mail,GitHub
007,Zoë,O'Neil,zoe@example.edu,Zoe-ON
12,Alex,Kim,ak1@example.edu,kim
13,Alex,Kim,ak2@example.edu,alex-kim
"""
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Project 1 (501)
,,,,,Manual Posting
    Points Possible,,,,,20.00
"O'Neil, Zoë",11,007,zoneil,A,
"Kim, Alex",12,,,A,
"Student, Test",99,,5f2b,A,
"""
ENGLISH = (
    "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,"
    "Last modified (submission),Last modified (grade),Feedback comments\n"
)
GERMAN = (
    "ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung,Änderbar,"
    "Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung),Feedback als Kommentar\n"
)
WORKSHEET = """\
{0}31,Zoë O'Neil,zoe@example.edu,x,,"10,00",y,"Monday, 1 March 2027, 9:00 PM",-,
{0}32,Alex Kim,,x,,"10,00",y,-,-,
{0}33,Alex Kim,,x,,"10,00",y,-,-,
"""


def key(student):
    return student and student.key


@pytest.mark.parametrize(
    ("sender", "expected"),
    [
        (("folder", "007", "007"), "007"),
        (("folder", "zoe_oneil", "zoe_oneil"), "007"),
        (("folder", "ak2", "ak2"), "13"),
        (("folder", "Alex Kim", "Alex Kim"), None),
        (("folder", "7", "7"), None),
        (("folder", "zoe-on", "zoe-on"), "007"),
        (("folder", "alex-kim", "alex-kim"), "13"),
        (("folder", "hw-zoe-on", "hw-zoe-on"), None),
        (("folder", "hw-alex-kim", "hw-alex-kim"), None),
        (("canvas", "555", "oneilzoë"), "007"),
        (("canvas", "13", "kimalex"), "13"),
        (("canvas", "13", "foxeve"), None),
        (("canvas", "555", "kimalex"), None),
        (("moodle", "12", "Zoë O'Neil"), "007"),
        (("moodle", "12", "Alex Kim"), None),
    ],
)
def test_a_plain_roster_never_guesses(sender, expected):
    assert key(parse_roster(PLAIN, "a").identify(Submitter(*sender))) == expected


@pytest.mark.parametrize(
    "word", ["007", "ZOE@example.edu", "zoe-on", " zoë  o'neil", "O’Neil, Zoe\u0308"]
)
def test_an_instructor_may_name_a_student_in_any_way(word):
    assert key(parse_roster(PLAIN, "a").find(word)) == "007"


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("Ann Lee\n\nZoë O'Neil\n", ["Ann Lee", "Zoë O'Neil"]),
        ("Lee, Ann\nKim, Bo\n", ["Lee, Ann", "Kim, Bo"]),
        ("Name\nLee, Ann\n'=1+1\n", ["Lee, Ann", "=1+1"]),
        ("student,section\nann,A\n", ["ann"]),
        ("student,id,section\nann,1,A\n", ["ann"]),
        ("Vorname;Nachname\nAnn;Lee\n", ["Ann Lee"]),
        ("Name,Surname\nAnn,Lee\nLee,Lee\nBo Kim,Kim\n", ["Ann Lee", "Lee Lee", "Bo Kim"]),
        ("name,email\nAnn,a@example.edu\nBo,\n", ["a@example.edu", "Bo"]),
    ],
)
@pytest.mark.filterwarnings("ignore::mjcourse.errors.UnusedKeysWarning")
def test_simple_lists(text, keys):
    roster = parse_roster(text, "a")
    assert (roster.kind, [student.key for student in roster.students]) == ("plain", keys)


def test_canvas():
    roster = parse_roster(CANVAS, "a")
    assert (roster.kind, [s.key for s in roster.students]) == ("canvas", ["zoneil", "12"])
    assert key(roster.identify(Submitter("canvas", "11", "nickname"))) == "zoneil"
    assert roster.identify(Submitter("canvas", "77", "kimalex")) is None
    assert {key(roster.find(word)) for word in ("11", "007", "Zoë O'Neil")} == {"zoneil"}


@pytest.mark.parametrize(
    "text",
    [ENGLISH + WORKSHEET.format("Participant "), GERMAN + WORKSHEET.format("Teilnehmer/in")],
    ids=["English", "German"],
)
def test_moodle(text):
    roster = parse_roster(text, "a")
    assert roster.kind == "moodle"
    blind = "Participant" if "Participant" in text else "Teilnehmerin"
    times = {key: one.submitted for key, one in submission_statuses(roster.sheet).items()}
    assert [(student.key, times[student.account]) for student in roster.students] == [
        ("zoe@example.edu", "Monday, 1 March 2027, 9:00 PM"),
        ("Alex Kim (32)", ""),
        ("Alex Kim (33)", ""),
    ]
    assert key(roster.identify(Submitter("moodle", "33", blind))) == "Alex Kim (33)"
    assert roster.identify(Submitter("moodle", "33", "Team B")) is None
    assert key(roster.identify(Submitter("moodle", "431", "Zoë O'Neil"))) == "zoe@example.edu"


@pytest.mark.parametrize(
    ("text", "sender"),
    [
        ("Last Name\tFirst Name\tUsername\nLee\tAnn\ta_lee\n", ("blackboard", "a_lee", "a_lee")),
        (
            "OrgDefinedId,Username,Last Name,First Name,End-of-Line Indicator\n#7,#al,Lee,Ann,#\n",
            ("brightspace", "101", "Ann Lee"),
        ),
    ],
)
@pytest.mark.filterwarnings("ignore::mjcourse.errors.UnusedKeysWarning")
def test_blackboards_and_brightspaces_exports(text, sender):
    assert parse_roster(text, "a").identify(Submitter(*sender)).name == "Ann Lee"


def test_unknown_headings_are_not_taken_for_a_student():
    require_headings("Lee, Ann\nKim, Bo\n", "a.csv")
    with pytest.raises(InputError, match=r"a\.csv:1: .*headings"):
        require_headings("Imię;Nazwisko\nAnn;Lee\n", "a.csv")


def test_a_draft_an_extension_and_a_group_are_found_in_any_language():
    time, rest = '"lunedì, 1 marzo 2027, 21:00"', ',,"10,00",Sì,'
    text = "ID,Nome,E-mail,Stato,Gruppo,Voto,Massimo,Modificabile,Consegna,Valutato,Commenti\n" + (
        f"Partecipante 1,Ann Lee,a@x.it,Consegnato per la valutazione,Uno{rest}{time},-,\n"
        f'Partecipante 2,Bo Kim,b@x.it,"Consegnato per la valutazione - Proroga fino a:'
        f' martedì, 2 marzo 2027, 23:59",Uno{rest}{time},-,\n'
        f"Partecipante 3,Cy Ode,c@x.it,Non ancora inviato,Due{rest}{time},-,\n"
    )
    roster = parse_roster(text, "a")
    assert [student.team for student in roster.students] == ["Uno", "Uno", "Due"]
    assert [
        (one.is_draft, one.own_due_dates) for one in submission_statuses(roster.sheet).values()
    ] == [
        (False, ()),
        (False, ("martedì, 2 marzo 2027, 23:59",)),
        (True, ()),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("student,name\n", "no students"),
        ("Ann\nBo\nann\n", "a.csv:3: ann is on line 1 too"),
        ("1,Ann\n2,Bo\n", "a.csv:1: name a column"),
        ("student,section\n,A\n", "a.csv:2: this row has no name or id"),
        ("student,name\n1.2E+11,Ann\n", "rounded an id"),
    ],
)
@pytest.mark.filterwarnings("ignore::mjcourse.errors.UnusedKeysWarning")
def test_a_bad_roster_names_the_place(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_roster(text, "a.csv")
