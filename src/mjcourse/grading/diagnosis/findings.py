"""Define what the search finds, and word it in three stages. None of them gives the fix."""

from dataclasses import dataclass, field
from typing import Any

STAGES = ("the function", "the line", "the kind of mistake")


@dataclass(frozen=True)
class Suspect:
    function: str
    """The top-level function or class; or a constant's name."""
    line: int | None = None
    """In the file, or in its cell of a notebook."""
    place: str = ""
    """Such as `starter.py:12`, with the line's own text below it."""
    kind: str = ""
    is_function: bool = True

    @property
    def label(self) -> str:
        return f"{self.function}()" if self.is_function else self.function


@dataclass(frozen=True)
class Findings:
    """`suspects` are the likeliest first. There are none for right code, or if nothing is known."""

    suspects: list[Suspect] = field(default_factory=list)
    fixed: list[str] = field(default_factory=list)
    """The titles of the tests that pass after a small edit of the first suspect's line."""
    fixes_all: bool = False
    evidence: str = ""
    """Without such an edit, the fact that points to the first suspect."""
    arguments: list[str] = field(default_factory=list)
    """What the failing call's arguments do."""

    def summary(self) -> dict[str, Any]:
        """For `--json`."""
        suspects = [{"function": one.function, "line": one.line} for one in self.suspects]
        return {"suspects": suspects, "is_guess": not self.fixed, "arguments": self.arguments}

    @property
    def last_stage(self) -> int:
        first = self.suspects[0] if self.suspects else Suspect("")
        return 3 if first.kind else 2 if first.line else 1

    def paragraphs(self, stage: int) -> list[str]:
        """All that is told up to this stage."""
        if not self.suspects:
            return [*self.arguments, "The search could not find where the mistake is."]
        first, told = self.suspects[0], list(self.arguments)
        if self.fixes_all:
            told.append(f"Look in {first.label}. One small change there makes every test pass.")
        elif self.fixed:
            tests = "; ".join(f'"{title}"' for title in self.fixed[:2])
            told.append(
                f"Look in {first.label}. After one small change there, your code passes {tests}."
            )
        else:
            # With no line, the only evidence is which functions the failing tests ran.
            places = [one.label for one in self.suspects[: 1 if first.line else None]]
            guess = f"A guess: the mistake is in {' or '.join(places)}"
            doubt = "" if first.line else ", or in other code that the failing test runs"
            told.append(f"{self.evidence} {guess}{doubt}.".strip())
        if stage >= 2 and first.line:
            told.append(
                f"{'That change is on' if self.fixed else 'A guess: look at'} {first.place}"
            )
            others = [one.place.partition("\n")[0] for one in self.suspects[1:] if one.kind]
            if self.fixed and others:
                told.append(
                    f"A change at {' or '.join(others)} works too, so the mistake may be there"
                    " instead."
                )
        if stage >= 3 and first.kind:
            told.append(
                f"That change is about {first.kind}. There may be other fixes, or better ones."
                if self.fixed
                else f"A guess: the mistake is about {first.kind}."
            )
        if stage > self.last_stage:
            told.append("The search found nothing more.")
        return told
