"""Block a unit's off-limits imports, and calls such as input() that would hang a test.

This stops honest students from bypassing the exercise. It is not a security boundary.
"""

import builtins
import sys
import traceback
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

_ALWAYS_OFF_LIMITS = ("solution", "mistakes", "lessons", "projects", "mjcourse.grading")
_ALWAYS_ALLOWED = ("mjcourse.display", "mjcourse.models")
_STARTS_A_PROCESS = {"subprocess.Popen", "os.system", "os.fork", "os.posix_spawn", "os.spawn"}


class NotAllowedError(Exception):
    """The student's code did something that tests do not allow. The message says why."""


class OffLimitsError(NotAllowedError, ImportError):
    """The student's code imported or opened something that would do the exercise for them."""

    def __init__(self, name: str) -> None:
        super().__init__(
            f"{name} is off limits here: in this unit, you must compute the answer yourself."
            '\nTo compare with it, import it under `if __name__ == "__main__":`, which tests skip.'
        )


class SubprocessBlockedError(NotAllowedError, PermissionError):
    """The code started a subprocess. The grader forbids that, so local runs report it too."""


class ImportGuard:
    """Enforces a unit's `off_limits`: dotted names of modules, or of their attributes."""

    def __init__(self, off_limits: Sequence[str], student_folder: Path, solution: Path) -> None:
        self._rules = (*off_limits, *_ALWAYS_OFF_LIMITS)
        self._student_folder = student_folder
        self._solution = solution
        self.own_modules: dict[str, ModuleType] = {}
        """Modules that exist only as cells of the student's notebook."""

    def builtins(self, debugging: bool) -> dict[str, Any]:
        """The built-in names as the student's module sees them."""
        ours = {"__import__": self._import, "input": _no_input, "display": print}
        names = vars(builtins) | ours
        return names if debugging else names | {"breakpoint": _no_breakpoint}

    def install_hooks(self) -> None:
        """Install import and audit hooks for importlib, helper modules and `open`. Permanent."""
        sys.meta_path.insert(0, self)
        sys.addaudithook(self._audit)

    def check(self, name: str) -> None:
        """Raise if the dotted name is off limits."""
        if _within(name, self._rules) and not _within(name, _ALWAYS_ALLOWED):
            raise OffLimitsError(name)

    def fenced(self, value: Any) -> Any:
        """Return the value, in a restricting proxy if it is a module with off-limits names."""
        if not isinstance(value, ModuleType):
            return value
        has_rules = any(rule.startswith(f"{value.__name__}.") for rule in self._rules)
        return _RestrictedModule(value, self) if has_rules else value

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        """The `sys.meta_path` hook. It checks imports by student files, not by libraries."""
        files = (frame.f_code.co_filename for frame, _ in traceback.walk_stack(sys._getframe(1)))
        importer = Path(
            next(file for file in files if "importlib" not in file and file != __file__)
        )
        if importer.parent == self._student_folder:
            self.check(name)

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in _STARTS_A_PROCESS and not _is_importing():
            raise SubprocessBlockedError(
                "Tests allow your code only one process. Do not start another."
            )
        if event != "open" or not str(arguments[0]).endswith(self._solution.name):
            return
        if Path(arguments[0]).resolve() == self._solution:
            raise OffLimitsError(self._solution.name)

    def _import(
        self,
        name: str,
        globals: Any = None,
        locals: Any = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> Any:
        if name in self.own_modules:
            return self.own_modules[name]
        for wanted in [f"{name}.{item}" for item in fromlist] if fromlist else [name]:
            self.check(wanted)
        return self.fenced(builtins.__import__(name, globals, locals, fromlist or (), level))


class _RestrictedModule:
    """A module proxy that raises on access to an off-limits name."""

    def __init__(self, module: ModuleType, guard: ImportGuard) -> None:
        self._module = module
        self._guard = guard

    def __getattr__(self, name: str) -> Any:
        if name == "__all__":
            return [public for public in dir(self._module) if not public.startswith("_")]
        if not name.startswith("__"):
            self._guard.check(f"{self._module.__name__}.{name}")
        return self._guard.fenced(getattr(self._module, name))


def _is_importing() -> bool:
    """Whether an import is running. Some libraries try a subprocess then, but do not need it."""
    return any("importlib" in frame.f_code.co_filename for frame, _ in traceback.walk_stack(None))


def _within(name: str, prefixes: Sequence[str]) -> bool:
    return any(name == prefix or name.startswith(f"{prefix}.") for prefix in prefixes)


def _no_input(prompt: object = "") -> NoReturn:
    raise NotAllowedError(
        "input() does not work in tests, which have no keyboard. Use the function's arguments."
    )


def _no_breakpoint(*args: object, **kwargs: object) -> NoReturn:
    raise NotAllowedError("breakpoint() needs a terminal. Remove it, or run pytest with --pdb.")
