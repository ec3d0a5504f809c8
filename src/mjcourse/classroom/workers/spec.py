"""Define what a worker needs to test one unit, in a form that can be sent to another machine."""

import importlib.metadata
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from mjcourse.classroom.submission_records import SubmissionFiles
from mjcourse.errors import InputError
from mjcourse.grading.engine.settings import Settings, variable
from mjcourse.grading.rpc.client import DEFAULT_TIME_LIMIT_S
from mjcourse.grading.sandbox.limits import DEFAULT_MEMORY_MB
from mjcourse.io.records import content_hash
from mjcourse.io.text import read_source
from mjcourse.models import models_folder
from mjcourse.units import Unit, bundled_course

_PACKAGE = Path(__file__).resolve().parents[2]
_NOT_HASHED = ("_course", "_models", "cli", "classroom", "publishing")


@cache
def library_digest() -> str:
    """A hash of the code and the models that oracles and results depend on."""
    sources = [
        (path, path.relative_to(_PACKAGE))
        for path in _PACKAGE.rglob("*.py")
        if path.relative_to(_PACKAGE).parts[0] not in _NOT_HASHED or "workers" in path.parts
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
    return SubmissionFiles(versions, files).digest


@dataclass(frozen=True)
class GradingSettings:
    """The instructor's settings that can change a result."""

    seed: str
    extensions: bool = False
    time_limit_s: float = DEFAULT_TIME_LIMIT_S
    memory_mb: int = DEFAULT_MEMORY_MB


def settings_overrides(
    seed: str, extensions: bool | None, time_limit_s: float | None, memory_mb: int | None
) -> dict[str, Any]:
    """The fields of `GradingSettings` that the instructor has set, here or in the environment."""
    if time_limit_s is None and variable("MJC_TIME_LIMIT"):
        time_limit_s = Settings().time_limit_s
    given = {
        "seed": seed or variable("MJC_SEED") or None,
        "extensions": extensions,
        "time_limit_s": time_limit_s,
        "memory_mb": memory_mb,
    }
    return {name: value for name, value in given.items() if value is not None}


@dataclass(frozen=True)
class GradingSpec:
    """A unit's tests, and the settings with which they run."""

    folder: str
    """Such as `projects/p01_pendulum`."""
    files: dict[str, bytes]
    """The unit's page, tests, hints and data."""
    off_limits: list[str]
    private: list[str]
    """The names of those files that students may not see."""
    reference: str
    """The solution's code, which must pass before anyone is graded. Empty if there is none."""
    conditions: GradingSettings
    may_run_unsandboxed: bool = False
    user: str = ""
    """The user account that runs students' code when root has no bubblewrap."""
    hidden: list[str] = field(default_factory=list)
    library: str = field(default_factory=library_digest)

    @classmethod
    def of(
        cls,
        unit: Unit,
        conditions: GradingSettings,
        hidden: Sequence[Path] = (),
        may_run_unsandboxed: bool = False,
        user: str = "",
    ) -> "GradingSpec":
        """The spec of the unit's current files. `hidden` names more folders to hide."""
        if not unit.tests:
            raise InputError(f"{unit.folder} has no tests. Restore its test_*.py.")
        paths = (unit.readme, *unit.tests, *unit.data_files)
        return cls(
            folder=unit.relative_path,
            files={path.name: path.read_bytes() for path in paths},
            off_limits=list(unit.off_limits),
            private=[path.name for path in paths if unit.is_private(path)],
            reference=reference_code(unit),
            conditions=conditions,
            may_run_unsandboxed=may_run_unsandboxed,
            user=user,
            hidden=[str(path.resolve()) for path in (unit.root, *hidden)],
        )

    @cached_property
    def digest(self) -> str:
        """The cache key: a hash of all that affects a result, except the seed. Not the README."""
        tests = SubmissionFiles(
            files={name: self.files[name] for name in self.files.keys() - {"README.md"}}
        )
        limits = vars(self.conditions) | {"seed": None}
        facts = [self.folder, tests.digest, self.off_limits, self.private, limits, self.library]
        return content_hash(facts)

    @property
    def data(self) -> dict[str, bytes]:
        """The files that a student's code may expect to find beside it."""
        not_data = (".py", "README.md", "hints.json")
        return {
            name: data
            for name, data in self.files.items()
            if not name.endswith(not_data) and name not in self.private
        }


def reference_code(unit: Unit) -> str:
    """The unit's solution; for a unit in a workspace, the installed course's, if it has one."""
    solution = unit.solution
    if not solution.is_file():
        try:
            solution = bundled_course().root / solution.relative_to(unit.root)
        except InputError:
            return ""
    return read_source(solution) if solution.is_file() else ""
