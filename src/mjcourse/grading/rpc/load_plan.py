"""Options for loading a student's file (`LoadPlan`), and the result of a load (`LoadReport`)."""

from dataclasses import dataclass, field, replace
from itertools import product

_EVERY_DEFINITION = 10**6


@dataclass(frozen=True)
class LoadPlan:
    skips: dict[str, str] = field(default_factory=dict)
    """The statements that hung or crashed in an earlier load, each with the reason."""
    first_values: bool = False
    """Whether to undo changes to globals made after a function that reads them was defined."""
    undone_definitions: int = 0
    """How many of the last redefinitions of functions to undo."""
    replacements: dict[str, str] = field(default_factory=dict)
    """The reference's code for each function that is to be replaced once the file has loaded."""
    public_names: list[str] = field(default_factory=list)
    """The unit's functions. A replacement that calls one gets the student's version."""


@dataclass(frozen=True)
class LoadReport:
    """What happened during a load. It precedes every test call, so it leaks no private seed."""

    plan: LoadPlan = field(default_factory=LoadPlan)
    skipped: list[str] = field(default_factory=list)
    """A note for each top-level statement that was skipped."""
    rebound: list[str] = field(default_factory=list)
    """Each variable that was changed after a function that reads it was defined, and where."""
    redefined: list[str] = field(default_factory=list)
    """Each function that was redefined after it was implemented, and where."""

    def other_plans(self) -> list[LoadPlan]:
        """Alternative plans that undo later reassignments and redefinitions, fewest first."""
        counts = [0, 1, 2, _EVERY_DEFINITION][: len(self.redefined) + 1]
        ways = product(counts, [False, True][: bool(self.rebound) + 1])
        return [replace(self.plan, undone_definitions=n, first_values=v) for n, v in ways][1:]

    def notes(self, has_failures: bool) -> list[str]:
        notes, undone = list(self.skipped), self.plan.undone_definitions
        if self.plan.first_values or (self.rebound and has_failures):
            notes.append(
                "These variables change after your functions are defined:"
                f" {', '.join(self.rebound)}. The tests used the"
                f" {'earlier' if self.plan.first_values else 'last'} values."
            )
        if undone or (self.redefined and has_failures):
            notes.append(
                f"These functions are defined again: {', '.join(self.redefined[-undone:])}. The"
                f" tests used the {'earlier' if undone else 'last'} definitions."
            )
        return notes
