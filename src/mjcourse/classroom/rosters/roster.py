"""Parse a roster, and look up students in it by sender, id or name."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from mjcourse.classroom.rosters.lms_exports import CanvasExport, MoodleWorksheet
from mjcourse.classroom.rosters.roster_formats import (
    canvas_students,
    listed_students,
    moodle_students,
    plain_students,
)
from mjcourse.classroom.rosters.student import (
    Student,
    alphanumeric,
    name_parts,
    name_rotations,
    normalised,
)
from mjcourse.classroom.submission_records import Submitter
from mjcourse.errors import InputError
from mjcourse.io.tables import Sheet, parse_sheet

Kind = Literal["plain", "canvas", "moodle"]


@dataclass(frozen=True)
class Roster:
    """The students of a class. An ambiguous look-up returns None."""

    kind: Kind
    students: list[Student]
    sheet: Sheet | None = None
    """The LMS export itself, to fill in with marks."""

    @cached_property
    def is_blind(self) -> bool:
        """Whether it is a Moodle worksheet under blind marking, with no names."""
        worksheet = self.sheet and self.kind == "moodle" and MoodleWorksheet.of(self.sheet)
        return bool(worksheet and worksheet.name is None)

    def without_assignment(self) -> "Roster":
        """The roster for use in another unit. Canvas ids last all term; Moodle's do not."""
        students = [
            replace(student, team="", account="" if self.kind == "moodle" else student.account)
            for student in self.students
        ]
        return Roster(self.kind, students)

    def identify(self, sender: Submitter) -> Student | None:
        """The student who sent a submission."""
        match sender.platform:
            case "canvas":
                return _only(self._on_canvas(sender))
            case "moodle":
                return _only(self._on_moodle(sender))
            case "brightspace":  # Its number is in no export.
                return _only(self._named(sender.name))
        return _only(self._called(sender.account) or self._named(sender.name))

    def find(self, word: str) -> Student | None:
        """The student with this key, id, e-mail address, login or name."""
        return _only(self._called(word))

    def _called(self, word: str) -> list[Student]:
        return (
            self._by_key.get(normalised(word))
            or self._by_id.get(normalised(word))
            or self._named(word)
            or self._by_mailbox.get(normalised(word), [])
        )

    def _named(self, name: str) -> list[Student]:
        return self._by_name.get(normalised(name)) or self._by_spelling.get(alphanumeric(name), [])

    def _on_moodle(self, sender: Submitter) -> list[Student]:
        """Match by name too: the number may be a group's, or another assignment's."""
        named = self._named(sender.name)
        numbered = self._by_account.get(sender.account, []) if self.kind == "moodle" else []
        # Under blind marking the folder is called what the identifier is: Participant 31.
        anonymous = alphanumeric(sender.name + sender.account)
        agreeing = [
            student
            for student in numbered
            if student in named
            or self.is_blind
            or anonymous in map(alphanumeric, student.ids)
            # Older Moodle gives each member a copy of a group's work, named Group-Member.
            or (
                "-" in sender.name
                and alphanumeric(sender.name).endswith(alphanumeric(student.name))
            )
        ]
        return agreeing or named

    def _on_canvas(self, sender: Submitter) -> list[Student]:
        if self.kind != "moodle" and sender.account in self._by_account:
            return self._by_account[sender.account]
        named = self._named(sender.name)
        # A student number may equal somebody's Canvas id by chance, so the name must agree.
        numbered = [
            student
            for student in self._by_id.get(sender.account, [])
            if self.kind == "plain" and _may_be(student, sender.name)
        ]
        if numbered:
            return [student for student in numbered if not named or student in named]
        return [student for student in named if self.kind == "moodle" or not student.account]

    @cached_property
    def _by_key(self) -> dict[str, list[Student]]:
        return self._index(lambda student: [normalised(student.key)])

    @cached_property
    def _by_account(self) -> dict[str, list[Student]]:
        return self._index(lambda student: [student.account])

    @cached_property
    def _by_id(self) -> dict[str, list[Student]]:
        return self._index(lambda s: map(normalised, (s.key, s.account, *s.ids)))

    @cached_property
    def _by_mailbox(self) -> dict[str, list[Student]]:
        return self._index(lambda s: (normalised(word).rpartition("@")[0] for word in s.ids))

    @cached_property
    def _by_name(self) -> dict[str, list[Student]]:
        return self._index(lambda student: [normalised(student.name)])

    @cached_property
    def _by_spelling(self) -> dict[str, list[Student]]:
        return self._index(lambda student: name_rotations(student.name))

    def _index(self, words: Callable[[Student], Iterable[str]]) -> dict[str, list[Student]]:
        index = defaultdict(list)
        for student in self.students:
            for word in filter(None, set(words(student))):
                index[word].append(student)
        return dict(index)


def parse_roster(text: str, name: str) -> Roster:
    """The roster in an LMS export or a plain list. `name` is the file's name in messages."""
    roster = _roster(text, name)
    if not roster.students:
        raise InputError(f"{name} lists no students. Is it the right file?")
    lines: dict[str, int] = {}
    for student in roster.students:
        if (first := lines.setdefault(normalised(student.key), student.line)) != student.line:
            raise InputError(
                f"{name}:{student.line}: {student.key} is on line {first} too. Remove one,"
                " or give each student a unique id in a column named `student`."
            )
    return roster


def _roster(text: str, name: str) -> Roster:
    if (listed := listed_students(text, name)) is not None:
        return Roster("plain", listed)
    sheet = parse_sheet(text, name)
    sheet.report_titles()
    if export := CanvasExport.of(sheet):
        return Roster("canvas", canvas_students(export), sheet)
    if worksheet := MoodleWorksheet.of(sheet):
        return Roster("moodle", moodle_students(sheet, worksheet), sheet)
    return Roster("plain", plain_students(sheet))


def _may_be(student: Student, squashed_name: str) -> bool:
    parts = name_parts(student.name)
    unnamed = not squashed_name or student.name == student.key
    return unnamed or any(part in alphanumeric(squashed_name) for part in parts if len(part) > 1)


def _only(students: list[Student]) -> Student | None:
    return students[0] if len(students) == 1 else None
