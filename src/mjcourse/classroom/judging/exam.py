"""All that a judge needs to test one unit, in a form that can travel to another machine."""

import hashlib
import importlib.metadata
import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from mjcourse.classroom.records import Work, files_from_json, files_to_json
from mjcourse.errors import InputError
from mjcourse.files import read_text
from mjcourse.grading.rpc.proxy import DEFAULT_TIME_LIMIT_S
from mjcourse.grading.sandbox.limits import DEFAULT_MEMORY_MB
from mjcourse.models import models_folder
from mjcourse.units import Unit, bundled_course

_PACKAGE = Path(__file__).resolve().parents[2]
_WITHOUT_BEARING = ("_course", "_models", "cli", "classroom", "publishing")


@cache
def library_digest() -> str:
    """A hash of the code and the models that oracles and verdicts rest on."""
    sources = [
        (path, path.relative_to(_PACKAGE))
        for path in _PACKAGE.rglob("*.py")
        if path.relative_to(_PACKAGE).parts[0] not in _WITHOUT_BEARING or "judging" in path.parts
    ]
    models = [
        (path, path.relative_to(models_folder())) for path in models_folder().rglob("[!.]*.*")
    ]
    files = {
        name.as_posix(): path.read_bytes().replace(b"\r\n", b"\n")
        for path, name in (*sources, *models)
        if path.is_file()
    }
    versions = " ".join(map(importlib.metadata.version, ("numpy", "mujoco")))
    return Work(versions, files).digest


@dataclass(frozen=True)
class Conditions:
    """What an instructor chooses that can change a verdict."""

    seed: str
    extensions: bool = False
    time_limit_s: float = DEFAULT_TIME_LIMIT_S
    memory_mb: int = DEFAULT_MEMORY_MB


@dataclass(frozen=True)
class Exam:
    """A unit's tests, and the terms on which they are run."""

    folder: str
    """Such as `projects/p01_pendulum`."""
    files: dict[str, bytes]
    """The unit's page, tests, hints and data."""
    off_limits: list[str]
    reference: str
    """The solution's code, which must pass before anyone is judged. Empty if there is none."""
    conditions: Conditions
    require_sandbox: bool = False
    user: str = ""
    """Where there is no sandbox, the account that root hands students' code to."""
    hidden: list[str] = field(default_factory=list)
    library: str = field(default_factory=library_digest)

    @classmethod
    def of(
        cls,
        unit: Unit,
        conditions: Conditions,
        hidden: Sequence[Path] = (),
        require_sandbox: bool = False,
        user: str = "",
    ) -> "Exam":
        """The unit as it now stands. `hidden` names more folders that no student may see."""
        if not unit.tests:
            raise InputError(f"{unit.folder} has no tests. Restore its test_*.py.")
        paths = (unit.readme, *unit.tests, *unit.data_files)
        return cls(
            folder=unit.folder.relative_to(unit.root).as_posix(),
            files={path.name: path.read_bytes() for path in paths},
            off_limits=list(unit.off_limits),
            reference=reference_code(unit),
            conditions=conditions,
            require_sandbox=require_sandbox,
            user=user,
            hidden=[str(path.resolve()) for path in (unit.root, *hidden)],
        )

    @cached_property
    def digest(self) -> str:
        """Changes with all that can change a verdict, the seed aside. A page's wording cannot."""
        tests = Work(files={name: self.files[name] for name in self.files.keys() - {"README.md"}})
        limits = vars(self.conditions) | {"seed": None}
        facts = [self.folder, tests.digest, self.off_limits, limits, self.library]
        return hashlib.sha256(json.dumps(facts).encode()).hexdigest()

    @property
    def data(self) -> dict[str, bytes]:
        """The files that a student's code may expect to find beside it."""
        not_data = (".py", "README.md", "hints.json")
        return {name: data for name, data in self.files.items() if not name.endswith(not_data)}

    def to_json(self) -> dict[str, Any]:
        plain = {"files": files_to_json(self.files), "conditions": vars(self.conditions)}
        return {name: getattr(self, name) for name in self.__dataclass_fields__} | plain

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "Exam":
        files, conditions = files_from_json(fields["files"]), Conditions(**fields["conditions"])
        rich: dict[str, Any] = {"files": files, "conditions": conditions}
        return cls(**fields | rich)


def reference_code(unit: Unit) -> str:
    """The unit's solution; for a unit in a workspace, the installed course's, if it has one."""
    solution = unit.solution
    if not solution.is_file():
        try:
            solution = bundled_course().root / solution.relative_to(unit.root)
        except InputError:
            return ""
    return read_text(solution) if solution.is_file() else ""
