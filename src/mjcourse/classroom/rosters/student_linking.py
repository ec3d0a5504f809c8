"""Link each student across the units' rosters, so that they have one total."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

from mjcourse.classroom.rosters.roster import Roster
from mjcourse.classroom.rosters.student import Student, alphanumeric, normalised

Clue = Callable[[Student], Iterable[str]]


def link_students(rosters: Mapping[str, Roster]) -> tuple[dict[str, Roster], list[str]]:
    """The rosters, with each student under their key from the first one; and warnings.

    Two rows are the same student if they share a key, an id or a Canvas account. Otherwise they
    are linked if they have the same name, and neither is in the other's roster.
    """
    people: dict[str, Student] = {}
    keys: dict[tuple[str, str], str] = {}
    remarks = []
    for unit, roster in rosters.items():
        rows = [_lasting_ids(student, roster) for student in roster.students if not roster.is_blind]
        links: dict[str, str] = {}
        for clue in (_key, _account, _ids, _name):
            unlinked = [row for row in rows if row.key not in links]
            taken = set(links.values())
            absent = [person for person in people.values() if person.key not in taken]
            for row, person in _pairs(unlinked, absent, clue):
                if clue is _name and row.account and person.account:
                    continue  # They have different Canvas accounts.
                if row.key not in links and person.key not in taken:
                    links[row.key] = person.key
                    taken.add(person.key)
                    if clue is _name:
                        remarks.append(
                            f"{row.key} in {unit} is treated as {person.key}, because both are"
                            f" called {row.name}."
                        )
        for row in rows:
            key = keys[unit, row.key] = links.get(row.key, row.key)
            person = people.get(key, row)
            ids = tuple(dict.fromkeys((*person.ids, row.key, *row.ids)))
            people[key] = replace(person, ids=ids, account=person.account or row.account)

    def linked(unit: str, student: Student) -> Student:
        person = people.get(keys.get((unit, student.key), ""), student)
        return replace(student, key=person.key, ids=tuple(dict.fromkeys(student.ids + person.ids)))

    return {
        unit: replace(roster, students=[linked(unit, student) for student in roster.students])
        for unit, roster in rosters.items()
    }, remarks


def _lasting_ids(student: Student, roster: Roster) -> Student:
    """Remove Moodle's participant number (also the last id): it is valid for one assignment."""
    return (
        replace(student, account="", ids=student.ids[:-1]) if roster.kind == "moodle" else student
    )


def _pairs(rows: list[Student], people: list[Student], clue: Clue) -> list[tuple[Student, Student]]:
    """The pairs that share an identifier which nobody else has."""
    sharing: dict[str, tuple[list[Student], list[Student]]] = defaultdict(lambda: ([], []))
    for side, students in enumerate((rows, people)):
        for student in students:
            for word in filter(None, set(clue(student))):
                sharing[word][side].append(student)
    groups = (sharing[word] for word in sorted(sharing))
    return [(one[0], other[0]) for one, other in groups if len(one) == len(other) == 1]


def _key(student: Student) -> list[str]:
    return [normalised(student.key)]


def _account(student: Student) -> list[str]:
    return [student.account]


def _ids(student: Student) -> list[str]:
    """A bare number may be a row's number in one file, and a student number in the other."""
    return [normalised(word) for word in student.ids if not word.isdecimal() or len(word) > 4]


def _name(student: Student) -> list[str]:
    return [" ".join(sorted(map(alphanumeric, student.name.replace(",", " ").split())))]
