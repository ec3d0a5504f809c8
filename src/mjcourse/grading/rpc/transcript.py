"""Keep the start of what a student's code prints, however much it prints."""

import io
from collections.abc import Callable

KEPT_CHARACTERS = 2000
KEPT_LINES = 8


class Transcript(io.TextIOBase):
    """A stand-in for standard output. `locate` names the line of code that is printing."""

    def __init__(self, locate: Callable[[], str] = str) -> None:
        self._locate = locate
        self.kept = ""
        self.characters = 0
        self.lines = 0
        self.flooded_at = ""

    def write(self, text: str) -> int:
        if self.characters <= KEPT_CHARACTERS:
            self.kept += text[: KEPT_CHARACTERS - self.characters]
            if self.characters + len(text) > KEPT_CHARACTERS:
                self.flooded_at = self._locate()
        self.characters += len(text)
        self.lines += text.count("\n")
        return len(text)

    def reconfigure(self, **options: object) -> None:
        """Scripts written on Windows often set their output's encoding. Here any text will do."""

    def extend(self, kept: str, lines: int) -> None:
        """Add what another transcript kept, out of so many lines."""
        self.write(kept)
        self.lines += lines - kept.count("\n")

    def excerpt(self) -> str:
        """The first few lines, and a count of the rest."""
        shown = [line[:160] for line in self.kept.splitlines()[:KEPT_LINES]]
        if self.lines > len(shown):
            shown.append(f"... and {self.lines - len(shown):,} more lines")
        return "\n".join(shown)
