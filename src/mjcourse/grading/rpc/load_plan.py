"""How a file is to be loaded, and what happened when it was."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class LoadPlan:
    skips: dict[str, str] = field(default_factory=dict)
    """The statements that hung or crashed in an earlier load, each with the reason."""
    first_values: bool = False
    """Whether to undo changes to the variables of functions that were already defined."""


@dataclass(frozen=True)
class LoadReport:
    """It is made before any test's call, so it shows nothing of a private seed."""

    plan: LoadPlan = field(default_factory=LoadPlan)
    skipped: list[str] = field(default_factory=list)
    """A note for each top-level statement that was skipped."""
    rebound: list[str] = field(default_factory=list)
    """Each variable that was changed after a function that reads it was defined, and where."""

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "LoadReport":
        return cls(LoadPlan(**fields["plan"]), fields["skipped"], fields["rebound"])

    def notes(self, has_failures: bool) -> list[str]:
        changes = f"These change after your functions are defined: {', '.join(self.rebound)}."
        if self.plan.first_values:
            return [*self.skipped, f"{changes} The tests used the earlier values."]
        if self.rebound and has_failures:
            return [*self.skipped, f"{changes} The tests used the last values."]
        return self.skipped
