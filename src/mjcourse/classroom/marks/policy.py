"""`policy.yaml`: due dates, the late penalty, extensions, rubric parts, weights and aliases."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta, tzinfo
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from zoneinfo import ZoneInfo, available_timezones

from msgspec import Meta, Struct, structs

from mjcourse.classroom.dates import in_zone, parse_stated_time
from mjcourse.classroom.marks.manual import COLUMNS
from mjcourse.errors import InputError, blamed_on, did_you_mean
from mjcourse.io.numbers import parse_number
from mjcourse.io.parameter_files import parse_yaml
from mjcourse.io.text import read_source
from mjcourse.units import Course

FORMAT = 1
NOBODY = "nobody"
TEMPLATE = f"""\
# The term's rules. Remove the # from the lines that you need, and run `mjc grade` again.
format: {FORMAT}
#time_zone: Europe/Lisbon      # for times without a zone; by default this computer's
#late:
#  percent_per_day: 10         # of the points earned, for each started day
#  most_percent: 100
#  grace_minutes: 15
#drop_lowest: 1                # how many marks to drop; or {{lessons: 2, projects: 0}}
#attempts: latest              # the attempt that counts: latest, or best
#follow_through: 0.5           # share of a test's points if only a function that it uses is wrong
#aliases:                      # names in a download that are not on the roster
#  a folder's name: a student's id or name, or nobody
#units:
#  p01:
#    due: 2027-02-01 23:59
#    weight: 2                 # its share of the total; by default 1
#    parts: {{report: 6, style: 4}}  # marked by you, in columns of manual.csv with these names
#    canvas_column: Project 1  # needed only if the column is ambiguous
#    extended:                 # due dates for individual students
#      a student's id or name: 2027-02-04 23:59
"""


class NonNegativeNumber(float):
    """A number that is not negative, perhaps with a decimal comma or a per cent sign."""

    MOST = 1e6

    @classmethod
    def parse(cls, text: object) -> Self:
        number = parse_number(str(text).removesuffix("%").strip())
        if number is None or not 0 <= number <= cls.MOST:
            raise ValueError(f"expected a number from 0 to {cls.MOST:g}, and found {text or ''!r}.")
        return cls(number)


class Percent(NonNegativeNumber):
    MOST = 100


class Share(NonNegativeNumber):
    MOST = 1

    @classmethod
    def parse(cls, text: object) -> Self:
        return cls(Percent.parse(text) / 100) if str(text).endswith("%") else super().parse(text)


class DueDate(datetime):
    @classmethod
    def parse(cls, text: object) -> Self:
        moment = parse_stated_time(str(text or ""))
        return cls.combine(moment, moment.timetz())


class LatePenalty(Struct, frozen=True, forbid_unknown_fields=True):
    percent_per_day: Percent = Percent(0)
    most_percent: Percent = Percent(100)
    grace_minutes: NonNegativeNumber = NonNegativeNumber(0)

    def days_late(self, submitted: datetime, due: datetime) -> int:
        """The days started since `due`; 0 in the grace period. The due minute is still on time."""
        lateness = timedelta(seconds=submitted.timestamp() // 60 * 60 - due.timestamp())
        in_time = lateness <= timedelta(minutes=self.grace_minutes)
        return 0 if in_time else math.ceil(lateness / timedelta(days=1))

    def percent_off(self, days: int) -> float:
        return min(days * self.percent_per_day, self.most_percent)


@dataclass(frozen=True)
class DeadlineExtension:
    student: str
    due: datetime
    place: str


@dataclass(frozen=True)
class Alias:
    sender: str
    student: str
    """Or `NOBODY`, for a submission that is not from the class."""
    place: str


class UnitRules(Struct, frozen=True, forbid_unknown_fields=True):
    due: DueDate | None = None
    weight: NonNegativeNumber = NonNegativeNumber(1)
    canvas_column: str = ""
    extended: Mapping[str, DueDate] = {}
    parts: Mapping[str, NonNegativeNumber] = {}
    """The maximum of each part that the instructor marks."""
    out_of: NonNegativeNumber | None = None
    """The unit's maximum, where it is not that of the tests and the parts."""
    accept_low_marks: bool = False
    follow_through: Share | None = None
    """Overrides the term's value."""


_Count = Annotated[int, Meta(ge=0, le=1000)]
_Drops = Annotated[
    _Count | Mapping[Literal["lessons", "projects"], _Count],
    Meta(description="a whole number of marks, or like {lessons: 2, projects: 0}"),
]


class _PolicySchema(Struct, frozen=True, forbid_unknown_fields=True):
    format: int = FORMAT
    time_zone: str = ""
    late: LatePenalty = LatePenalty()
    drop_lowest: _Drops = 0
    attempts: Literal["latest", "best"] = "latest"
    follow_through: Share = Share(0)
    aliases: Mapping[str, str] = {}
    units: Mapping[str, UnitRules] = {}


@dataclass(frozen=True)
class Policy:
    zone: tzinfo | None = None
    late: LatePenalty = field(default_factory=LatePenalty)
    units: dict[str, UnitRules] = field(default_factory=dict)
    extensions: dict[str, list[DeadlineExtension]] = field(default_factory=dict)
    drop_lowest: dict[str, int] = field(default_factory=dict)
    """How many marks to drop among `lessons`, among `projects`, or among `all`."""
    best_attempt_counts: bool = False
    aliases: list[Alias] = field(default_factory=list)
    follow_through: float = 0.0

    def of(self, unit_id: str) -> UnitRules:
        return self.units.get(unit_id, UnitRules())

    def follow_through_share(self, unit_id: str) -> float:
        own = self.of(unit_id).follow_through
        return self.follow_through if own is None else own


def read_policy(path: Path, course: Course) -> Policy:
    """The rules in the file; without one, no deadlines and equal weights."""
    if not path.is_file():
        return Policy()
    file = parse_yaml(read_source(path), path)
    if (parse_number(str(file.values.get("format"))) or 0) > FORMAT:
        raise InputError(
            f"{file.place('format')}: this format needs a newer mjcourse. Install one."
        )
    top = replace(file, values=_with_empty_sections(file.values)).convert(_PolicySchema)
    with blamed_on(file.place("time_zone")):
        zone = _zone(top.time_zone) if top.time_zone else None
    drops = {"all": top.drop_lowest} if isinstance(top.drop_lowest, int) else top.drop_lowest
    policy = Policy(
        zone,
        top.late,
        drop_lowest={among: count for among, count in drops.items() if count},
        best_attempt_counts=top.attempts == "best",
        aliases=[Alias(a, b, file.place("aliases", a)) for a, b in top.aliases.items()],
        follow_through=top.follow_through,
    )
    for name, rules in top.units.items():
        with blamed_on(file.place("units", name)):
            unit = course.unit(name)
            if unit.id in policy.units:
                raise InputError(f"{unit.label} is listed twice. Keep one.")
        rules = structs.replace(rules, due=rules.due and in_zone(rules.due, zone))
        extensions = [
            DeadlineExtension(
                student, in_zone(due, zone), file.place("units", name, "extended", student)
            )
            for student, due in rules.extended.items()
        ]
        _check_unit(rules, extensions, file.place("units", name, "parts"))
        policy.units[unit.id], policy.extensions[unit.id] = rules, extensions
    return policy


def _with_empty_sections(value: Any) -> Any:
    """A key whose lines are all commented out has the value "", which stands for no keys."""
    if isinstance(value, dict):
        return {key: _with_empty_sections(part) for key, part in value.items()}
    return value or {}


def _zone(name: str) -> tzinfo:
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise InputError(
            f"there is no time zone {name!r}.{did_you_mean(name, available_timezones())}"
            " Use a name such as America/Chicago."
        ) from None


def _check_unit(rules: UnitRules, extensions: list[DeadlineExtension], place_of_parts: str) -> None:
    for one in extensions:
        if rules.due is None:
            raise InputError(f"{one.place}: an extension needs a due date. Set the unit's `due:`.")
        if one.due < rules.due:
            raise InputError(f"{one.place}: this extension ends before the unit is due. Check it.")
    if taken := [name for name in rules.parts if name.lower() in COLUMNS]:
        raise InputError(
            f"{place_of_parts}: manual.csv has a column {taken[0]} already. Give the part another"
            " name."
        )
