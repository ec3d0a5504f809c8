"""Read the students in each kind of roster."""

import re
import unicodedata
from collections import Counter
from dataclasses import replace

from mjcourse.classroom.rosters.lms_exports import CanvasExport, MoodleWorksheet
from mjcourse.classroom.rosters.student import Student, alphanumeric, normalised
from mjcourse.errors import InputError
from mjcourse.io.tables import Sheet, parse_records

_IDS = (
    "student",
    "id",
    "student id",
    "student number",
    "identifier",
    "id number",
    "sid",
    "org defined id",
)
_LOGINS = ("login", "username", "user", "net id", "sis login id", "sis user id")
_EMAILS = ("email", "email address", "mail")
_GITHUB = ("github", "github username", "github login")
_NAMES = ("name", "full name", "student name", "names", "students", "nombre", "nome", "naam")
_FIRST_NAMES = ("first name", "given name", "first", "forename", "vorname", "prénom", "voornaam")
_LAST_NAMES = (
    "last name",
    "family name",
    "surname",
    "last",
    "nachname",
    "nom",
    "apellido",
    "apellidos",
    "cognome",
    "achternaam",
)
_HEADINGS = set(map(alphanumeric, _IDS + _LOGINS + _EMAILS + _GITHUB + _NAMES + _LAST_NAMES))

_CANVAS_TEST_STUDENT = ("Student, Test", "Test Student")
_ROUNDED_NUMBER = re.compile(r"\d[.,]\d+E\+\d+")


def require_headings(text: str, name: str) -> None:
    """Refuse a table whose headings are not known, which would be read as a list of names."""
    if listed_students(text, name) is None:
        return
    lines = text.split("\n")
    for line, cells in parse_records(text, name):
        if sum(map(bool, cells)) > 1 and ", " not in lines[line - 1]:
            raise InputError(
                f"{name}:{line}: this may be a name, or a row of headings. Name the columns"
                " `first name` and `last name`, or put each whole name in one cell."
            )


def listed_students(text: str, name: str) -> list[Student] | None:
    """The students of a file with one name a line, or None if the file is a table."""
    records = [
        (line, [" ".join(cell.split()) for cell in cells if cell.strip()])
        for line, cells in parse_records(text, name)
    ]
    headings = [
        index
        for index, (_, cells) in enumerate(records)
        if _HEADINGS.intersection(map(alphanumeric, cells))
    ]
    if headings:
        if len(records[headings[0]][1]) > 1:
            return None
        records = records[headings[0] + 1 :]
    # Two cells are one name, as in `Lee, Ann`, only if both could be part of one.
    if any(
        cells[2:] or (cells[1:] and re.search(r"[\d@]", "".join(cells))) for _, cells in records
    ):
        return None
    words = [(line, unicodedata.normalize("NFC", ", ".join(cells))) for line, cells in records]
    return [Student(word, word, ids=(word,) * ("@" in word), line=line) for line, word in words]


def plain_students(sheet: Sheet) -> list[Student]:
    """The students in the instructor's own table, or in a Blackboard or Brightspace export."""
    canvas, team = sheet.column("canvas id", "canvas"), sheet.column("team")
    ids = [column for word in _IDS + _LOGINS + _EMAILS + _GITHUB if (column := sheet.column(word))]
    whole_name = sheet.column(*_NAMES)
    first, last = sheet.column(*_FIRST_NAMES), sheet.column(*_LAST_NAMES)
    # Beside one part of a name alone, `name` is the other part.
    parts = (first or whole_name, last or whole_name) if bool(first) != bool(last) else ()
    names = [column for column in parts or [whole_name] if column] or list(
        filter(None, (first, last))
    )
    if not (ids or names):
        raise InputError(
            f"{sheet.name}:{sheet.heading_line}: name a column `student`, `name`, `email` or"
            f" `github`. The headings are: {', '.join(sheet.headings)[:200]}."
        )
    sheet.report_unused_columns([canvas, team, *ids, *names])
    students = []
    for line, row in sheet.rows:
        name = _joined([row[column] for column in names])
        # Brightspace writes # before an id, and people write @ before a login.
        words = tuple(filter(None, (row[column].lstrip("#@") for column in ids)))
        key = next(filter(None, (*words, name)), "")
        if not key:
            raise InputError(
                f"{sheet.name}:{line}: this row has no name or id. Fill it in or remove it."
            )
        _refuse_rounded(key, sheet, line)
        account = row[canvas] if canvas else ""
        students.append(Student(key, name or key, account, words, line, row[team] if team else ""))
    return students


def canvas_students(export: CanvasExport) -> list[Student]:
    """The students of a gradebook export, keyed by their login where it shows."""
    sheet = export.sheet
    names = list(filter(None, map(sheet.column, ("Student", "LastName", "FirstName"))))
    ids = list(filter(None, map(sheet.column, ("SIS Login ID", "SIS User ID", "Integration ID"))))
    students = []
    for line, row in sheet.rows:
        name, account = ", ".join(row[column] for column in names), export.account(row)
        if account and name not in _CANVAS_TEST_STUDENT:
            _refuse_rounded(account, sheet, line)
            words = tuple(filter(None, (row[column] for column in ids)))
            key = words[0] if words else account
            students.append(Student(key, name, account=account, ids=words, line=line))
    return students


def moodle_students(sheet: Sheet, worksheet: MoodleWorksheet) -> list[Student]:
    """The students of a worksheet, keyed by what stays the same from one assignment to the next."""
    numbers = filter(None, map(sheet.column, ("ID number", "Username")))
    id_columns = [worksheet.email, *map(sheet.headings.index, numbers)]
    students = []
    for line, cells in sheet.records:
        identifier, name, team, *ids = (
            "" if index is None else unicodedata.normalize("NFC", " ".join(cells[index].split()))
            for index in (worksheet.identifier, worksheet.name, worksheet.group, *id_columns)
        )
        students.append(
            Student(
                key=next(filter(None, (*ids, name, identifier))),
                name=name or identifier,
                account=worksheet.account(cells),
                ids=tuple(filter(None, (*ids, identifier))),
                line=line,
                team=team,
            )
        )
    keys = Counter(normalised(student.key) for student in students)
    return [
        student
        if keys[normalised(student.key)] == 1
        else replace(student, key=f"{student.key} ({student.account})")
        for student in students
    ]


def _joined(parts: list[str]) -> str:
    """A part that another one holds already is not repeated."""
    words = [part.split() for part in parts]
    whole = max(words, key=len, default=[])
    is_repeated = all(set(other) < set(whole) for other in words if other is not whole)
    return " ".join(whole if is_repeated else [word for part in words for word in part])


def _refuse_rounded(word: str, sheet: Sheet, line: int) -> None:
    if _ROUNDED_NUMBER.fullmatch(word):
        raise InputError(
            f"{sheet.name}:{line}: a spreadsheet has rounded an id to {word}."
            " Use the file as it was exported, or format that column as text."
        )
