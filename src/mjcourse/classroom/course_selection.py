"""Choose the copy of the course that supplies a term's tests, independent of the current folder."""

from collections.abc import Sequence
from pathlib import Path

from mjcourse.errors import InputError
from mjcourse.io.paths import fingerprint
from mjcourse.units import Course, bundled_course
from mjcourse.units.course import UNIT_FOLDERS, nearby_course

INSTALLED = ""


def choose_course(
    given: Path | None, remembered: str | None, unit_names: Sequence[str]
) -> tuple[Course, str]:
    """The course, and the path to store for the term. Raises if two copies' tests differ."""
    if given:
        if not (course := Course(given.expanduser().resolve())).units:
            raise InputError(f"{given} has no lessons/ or projects/. Give a course's top folder.")
        return course, str(course.root)
    nearby = nearby_course()
    if remembered is None and nearby:
        return nearby, str(nearby.root)
    course = Course(Path(remembered)) if remembered else bundled_course()
    if not course.units:
        raise InputError(
            f"This term's tests came from {course.root}, which no longer has them."
            f" Give their new location: --course {nearby.root if nearby else 'DIR'}"
        )
    for other in [nearby] if nearby else _clones_below() if remembered is None else []:
        if differing := _first_difference(course, other, unit_names):
            raise InputError(
                f"The tests of {differing} in {other.root} differ from those in {course.root},"
                f" which {'would be used' if remembered is None else 'this term has used'}."
                " Choose one with --course DIR. The choice is saved for the term."
            )
    return course, remembered or INSTALLED


def _clones_below() -> list[Course]:
    patterns = (f"*/{name}/*/solution.py" for name in UNIT_FOLDERS.values())
    roots = {path.parents[2] for pattern in patterns for path in Path.cwd().glob(pattern)}
    return list(map(Course, sorted(roots)))


def _first_difference(course: Course, other: Course, unit_names: Sequence[str]) -> str:
    """The first of the units whose tests differ, or that only the other course has."""
    for name in unit_names if other.root != course.root else []:
        if (theirs := _tests_of(other, name)) and theirs != _tests_of(course, name):
            return name
    return ""


def _tests_of(course: Course, name: str) -> object:
    try:
        unit = course.unit(name)
    except InputError:
        return None
    return unit.off_limits, fingerprint(*unit.tests, *unit.data_files)
