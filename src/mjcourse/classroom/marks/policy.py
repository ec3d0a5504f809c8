"""`policy.yaml`: due dates, the late penalty, extensions, rubric parts, weights and aliases."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta, tzinfo
from pathlib import Path
from zoneinfo import ZoneInfo, available_timezones

import yaml

from mjcourse.classroom.dates import parse_time
from mjcourse.classroom.marks.manual import COLUMNS
from mjcourse.errors import InputError, blamed_on, did_you_mean
from mjcourse.files import read_text
from mjcourse.units import Course

FORMAT = 1
NOBODY = "nobody"
TEMPLATE = f"""\
# The term's rules. Take out the # before what you need, and run `mjc grade` again.
format: {FORMAT}
#time_zone: Europe/Lisbon      # of times that name none; by default this computer's
#late:
#  percent_per_day: 10         # of the points earned, for each day begun
#  most_percent: 100
#  grace_minutes: 15
#drop_lowest: 1                # marks left out of each total; or {{lessons: 2, projects: 0}}
#attempts: latest              # the attempt that counts: latest, or best
#aliases:                      # names in a download that the roster lacks
#  a folder's name: a student's id or name, or nobody
#units:
#  p01:
#    due: 2027-02-01 23:59
#    weight: 2                 # its share of the total; by default 1
#    parts: {{report: 6, style: 4}}  # marked by you, in columns of manual.csv with these names
#    canvas_column: Project 1  # only if mjc cannot tell which it is
#    extended:                 # single students' own due dates
#      a student's id or name: 2027-02-04 23:59
"""
_KEYS = ("format", "time_zone", "late", "drop_lowest", "attempts", "aliases", "units")
_MOST_CHARACTERS = 1_000_000


@dataclass(frozen=True)
class LateRule:
    percent_per_day: float = 0.0
    most_percent: float = 100.0
    grace_minutes: float = 0.0

    def days_late(self, submitted: datetime, due: datetime) -> int:
        """The days begun since `due`; none within the grace. A due minute counts to its end."""
        lateness = timedelta(seconds=submitted.timestamp() // 60 * 60 - due.timestamp())
        in_time = lateness <= timedelta(minutes=self.grace_minutes)
        return 0 if in_time else math.ceil(lateness / timedelta(days=1))

    def percent_off(self, days: int) -> float:
        return min(days * self.percent_per_day, self.most_percent)


@dataclass(frozen=True)
class Extension:
    student: str
    due: datetime
    place: str


@dataclass(frozen=True)
class Alias:
    sender: str
    student: str
    """Or `NOBODY`, for a hand-in that is not from the class."""
    place: str


@dataclass(frozen=True)
class UnitRules:
    due: datetime | None = None
    weight: float = 1.0
    canvas_column: str = ""
    extended: list[Extension] = field(default_factory=list)
    parts: dict[str, float] = field(default_factory=dict)
    """The maximum of each part that the instructor marks."""
    out_of: float | None = None
    """The unit's maximum, where it is not that of the tests and the parts."""
    accept_low_marks: bool = False


@dataclass(frozen=True)
class Policy:
    zone: tzinfo | None = None
    late: LateRule = LateRule()
    units: dict[str, UnitRules] = field(default_factory=dict)
    drop_lowest: dict[str, int] = field(default_factory=dict)
    """How many marks to drop among `lessons`, among `projects`, or among `all`."""
    best_attempt_counts: bool = False
    aliases: list[Alias] = field(default_factory=list)

    def of(self, unit_id: str) -> UnitRules:
        return self.units.get(unit_id, UnitRules())


def read_policy(path: Path, course: Course) -> Policy:
    """The rules in the file; without one, no deadlines and equal weights."""
    if not path.is_file():
        return Policy()
    top = _Node(path, _compose(path)).fields(_KEYS)
    if "format" in top and top["format"].number(math.inf) > FORMAT:
        raise top["format"].error("this format is a newer mjcourse's. Install that one.")
    zone = _zone(top["time_zone"]) if "time_zone" in top else None
    late = top["late"].fields(vars(LateRule())) if "late" in top else {}
    rule = LateRule(**{key: late[key].number(100 if "percent" in key else 1e6) for key in late})
    units: dict[str, UnitRules] = {}
    for name, node in (top["units"].fields() if "units" in top else {}).items():
        with blamed_on(node.place):
            unit = course.unit(name)
        if unit.id in units:
            raise node.error(f"{unit.label} is listed twice. Keep one.")
        units[unit.id] = _unit_rules(node, zone)
    aliases = top["aliases"].fields() if "aliases" in top else {}
    return Policy(
        zone,
        rule,
        units,
        drop_lowest=_drops(top["drop_lowest"]) if "drop_lowest" in top else {},
        best_attempt_counts="attempts" in top and top["attempts"].word("latest", "best") == "best",
        aliases=[Alias(name, node.text(), node.place) for name, node in aliases.items()],
    )


@dataclass(frozen=True)
class _Node:
    """A value as it was typed, with its place. YAML's guesses would read Lesson 1.10 as 1.1."""

    path: Path
    node: yaml.Node | None
    line: int = 1

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}"

    def error(self, problem: str) -> InputError:
        return InputError(f"{self.place}: {problem}")

    def fields(self, known: Collection[str] = ()) -> Mapping[str, "_Node"]:
        if self.node is None or self.node.value == "":
            return {}
        if not isinstance(self.node, yaml.MappingNode):
            raise self.error("expected lines of the form `key: value` here, indented alike.")
        found: dict[str, _Node] = {}
        for key_node, value in self.node.value:
            node = _Node(self.path, value, key_node.start_mark.line + 1)
            key = _Node(self.path, key_node, node.line).text()
            if key in found:
                raise node.error(f"{key} is also set on line {found[key].line}. Keep one.")
            if known and key not in known:
                raise node.error(
                    f"there is no key {key!r} here.{did_you_mean(key, known)}"
                    f" The keys at this indent are: {', '.join(known)}."
                )
            found[key] = node
        return found

    def text(self) -> str:
        if not isinstance(self.node, yaml.ScalarNode) or not self.node.value.strip():
            raise self.error("expected one value after the colon.")
        return self.node.value.strip()

    def word(self, *choices: str) -> str:
        if (word := self.text().lower()) not in choices:
            raise self.error(f"expected {' or '.join(choices)}, and found {word!r}.")
        return word

    def number(self, most: float) -> float:
        text = self.text()
        try:
            number = float(text.removesuffix("%").replace(",", "."))
        except ValueError:
            number = math.nan
        if not 0 <= number <= most:
            raise self.error(f"expected a number from 0 to {most:g}, and found {text!r}.")
        return number

    def time(self, zone: tzinfo | None) -> datetime:
        text = self.text()
        with blamed_on(self.place):
            return parse_time(text, zone)


def _compose(path: Path) -> yaml.Node | None:
    text = read_text(path).replace("\N{NO-BREAK SPACE}", " ").expandtabs(2)
    if len(text) > _MOST_CHARACTERS:
        raise InputError(f"{path} has over {_MOST_CHARACTERS:,} characters. Is it a policy?")
    try:
        return yaml.compose(text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        raise InputError(
            f"{path}{f':{mark.line + 1}' if mark else ''}: this is not valid YAML"
            f" ({getattr(error, 'problem', 'not text')}). Check the indents, and quote odd names."
        ) from None


def _zone(node: _Node) -> tzinfo:
    name = node.text()
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise node.error(
            f"there is no time zone {name!r}.{did_you_mean(name, available_timezones())}"
            " Name it like America/Chicago."
        ) from None


def _drops(node: _Node) -> dict[str, int]:
    is_one_number = isinstance(node.node, yaml.ScalarNode)
    counts = {"all": node} if is_one_number else node.fields(["lessons", "projects"])
    for count in counts.values():
        if not count.number(1000).is_integer():
            raise count.error("expected a whole number of marks to drop.")
    return {among: int(count.number(1000)) for among, count in counts.items()}


def _unit_rules(node: _Node, zone: tzinfo | None) -> UnitRules:
    fields = node.fields(vars(UnitRules()))
    extended = fields["extended"].fields() if "extended" in fields else {}
    if extended and "due" not in fields:
        raise fields["extended"].error("an extension needs the unit's own `due:` beside it.")
    due = fields["due"].time(zone) if "due" in fields else None
    for own in extended.values():
        if due and own.time(zone) < due:
            raise own.error("this extension ends before the unit is due. Check its date.")
    parts = fields["parts"].fields() if "parts" in fields else {}
    for name, part in parts.items():
        if name.lower() in COLUMNS:
            raise part.error(f"manual.csv has a column {name} already. Give the part another name.")
    accept = fields.get("accept_low_marks")
    return UnitRules(
        due=due,
        weight=fields["weight"].number(1e6) if "weight" in fields else 1.0,
        canvas_column=fields["canvas_column"].text() if "canvas_column" in fields else "",
        extended=[Extension(who, own.time(zone), own.place) for who, own in extended.items()],
        parts={name: part.number(1e6) for name, part in parts.items()},
        out_of=fields["out_of"].number(1e6) if "out_of" in fields else None,
        accept_low_marks=accept is not None and accept.word("true", "false") == "true",
    )
