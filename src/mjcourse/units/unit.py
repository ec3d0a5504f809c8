"""A unit: one folder that holds a lesson or a project, described by its README's front matter."""

import re
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, Literal

import yaml

from mjcourse.errors import InputError
from mjcourse.files import read_text

Kind = Literal["lesson", "project"]

_DATA_SUFFIXES = {".csv", ".json", ".png", ".svg", ".xml", ".yaml", ".yml"}
_PRIVATE_BY_NAME = (
    "test_hidden*",
    "test_*_hidden.py",
    "test_private*",
    "private_*",
    "*answer?key*",
)
_LESSON_FOLDER = re.compile(r"l(\d+)_(\d+)_\w+")
_PROJECT_FOLDER = re.compile(r"(p\d\d)_\w+")
_LOADER = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader  # Ten times as fast.
_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(.*?)\n---[ \t]*$", re.DOTALL | re.MULTILINE)


def parse_folder_name(name: str) -> tuple[Kind, str] | None:
    """The kind and short id that a folder's name spells, or None if it is not a unit's name."""
    if match := _LESSON_FOLDER.fullmatch(name):
        return "lesson", f"{int(match[1])}.{int(match[2])}"
    if match := _PROJECT_FOLDER.fullmatch(name):
        return "project", match[1]
    return None


def is_unit_folder(folder: Path) -> bool:
    """Whether the folder is named like a unit and has a README."""
    return parse_folder_name(folder.name) is not None and (folder / "README.md").is_file()


def unit_label(unit_id: str) -> str:
    """What the book calls a unit: Lesson 1.3, Project 1."""
    return f"Project {int(unit_id[1:])}" if unit_id.startswith("p") else f"Lesson {unit_id}"


@dataclass(frozen=True)
class Unit:
    """A lesson or a project."""

    folder: Path
    kind: Kind
    id: str
    level: int
    title: str
    question: str
    prerequisites: tuple[str, ...]
    hours: str
    difficulty: int
    off_limits: tuple[str, ...]
    private: tuple[str, ...] = ()
    """Patterns of the files to keep out of releases, beside those that are private by name."""
    draft: bool = False
    """Whether the whole unit is kept out of releases and of the book."""

    @classmethod
    def load(cls, folder: Path) -> "Unit":
        """Read the unit in a folder."""
        named = parse_folder_name(folder.name)
        if named is None:
            raise InputError(
                f"{folder} is not a unit: its name must look like l1_3_topic or p01_topic."
            )
        kind, unit_id = named
        matter = _FrontMatter(folder / "README.md")
        level = int(unit_id.split(".")[0]) if kind == "lesson" else matter.whole("level", 0, 99)
        return cls(
            folder=folder.resolve(),
            kind=kind,
            id=unit_id,
            level=level,
            title=matter.text("title"),
            question=matter.text("question"),
            prerequisites=matter.names("prerequisites"),
            hours=matter.text("hours"),
            difficulty=matter.whole("difficulty", 1, 5),
            off_limits=matter.names("off_limits"),
            private=matter.names("private", optional=True),
            draft=matter.flag("draft"),
        )

    @property
    def label(self) -> str:
        return unit_label(self.id)

    @property
    def duration(self) -> str:
        return "1 hour" if self.hours == "1" else f"{self.hours} hours"

    @property
    def root(self) -> Path:
        """The top folder of the course that holds this unit."""
        return self.folder.parents[1]

    @property
    def readme(self) -> Path:
        return self.folder / "README.md"

    @property
    def solution(self) -> Path:
        return self.folder / "solution.py"

    @property
    def starter(self) -> Path:
        return self.folder / "starter.py"

    @property
    def mistakes(self) -> Path:
        return self.folder / "mistakes.py"

    @property
    def hints(self) -> Path:
        return self.folder / "hints.json"

    @property
    def demo(self) -> Path:
        return self.folder / "demo.py"

    @property
    def live(self) -> Path:
        return self.folder / "live.py"

    @property
    def tests(self) -> list[Path]:
        return sorted(self.folder.glob("test_*.py"))

    @property
    def data_files(self) -> list[Path]:
        """The hints, and whatever tables, models and pictures the unit has."""
        return sorted(path for path in self.folder.glob("[!.]*") if path.suffix in _DATA_SUFFIXES)

    def is_private(self, path: Path) -> bool:
        """Whether this file of the unit is kept from students."""
        patterns = (*_PRIVATE_BY_NAME, *self.private)
        return any(fnmatchcase(path.name.lower(), pattern.lower()) for pattern in patterns)


class _FrontMatter:
    """The YAML at the top of a README, with errors that name the file and the key."""

    def __init__(self, readme: Path) -> None:
        self._readme = readme
        match = _FRONT_MATTER.match(read_text(readme))
        if match is None:
            raise InputError(f"{readme} must start with front matter between two lines of ---.")
        try:
            # Every value stays text, so that Lesson 1.10 is not read as the number 1.1.
            self._fields: Any = yaml.load("\n" + match[1], Loader=_LOADER)
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            raise InputError(
                f"{readme}:{line}: the front matter is not YAML ({error.problem})."
                " Indent with spaces, and quote a value that holds a colon."
            ) from None
        except yaml.YAMLError as error:
            raise InputError(f"{readme}: the front matter is not YAML ({error}).") from None

    def text(self, key: str) -> str:
        value = self._get(key)
        if not isinstance(value, str) or not value.strip():
            raise self._error(key, "a line of text")
        return " ".join(value.split())

    def whole(self, key: str, lowest: int, highest: int) -> int:
        value = self._get(key)
        if not (isinstance(value, str) and value.isdecimal() and lowest <= int(value) <= highest):
            raise self._error(key, f"a whole number from {lowest} to {highest}")
        return int(value)

    def flag(self, key: str) -> bool:
        value = str(self._get(key) or "false").lower()
        if value not in ("true", "yes", "false", "no"):
            raise self._error(key, "true or false")
        return value in ("true", "yes")

    def names(self, key: str, optional: bool = False) -> tuple[str, ...]:
        value = self._get(key)
        if optional and not isinstance(value, list | dict):
            return (value,) if value else ()
        if not (isinstance(value, list) and all(isinstance(name, str) for name in value)):
            raise self._error(key, "a list of names in square brackets, or []")
        return tuple(value)

    def _get(self, key: str) -> Any:
        return self._fields.get(key) if isinstance(self._fields, dict) else None

    def _error(self, key: str, wanted: str) -> InputError:
        return InputError(f"{self._readme}: set `{key}:` in the front matter to {wanted}.")
