"""Format a test failure as text, for the terminal, pytest, notebooks and web pages."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from mjcourse.grading.engine.results import Outcome


@dataclass(frozen=True)
class Paragraph:
    """Part of a failure's text. Indented lines quote the student's code or output."""

    kind: Literal["message", "call", "printed", "hint", "repeat", "note"]
    text: str
    repeats: Outcome | None = None
    """For a `repeat`, the earlier failure that has the full text."""


def failure_paragraphs(
    outcome: Outcome, earlier: Sequence[Outcome] = (), notes: Sequence[str] = ()
) -> list[Paragraph]:
    """The failure's message, hint and notes, without repeating those of `earlier` failures."""
    closing = [Paragraph("note", f"Note: {note}") for note in notes]
    if outcome.passed:
        return closing
    failures = [other for other in earlier if not other.passed]
    if same := next((other for other in failures if other.message == outcome.message), None):
        paragraphs = [Paragraph("repeat", f"As above: {_first_line(outcome.message)}", same)]
    elif outcome.follows and (
        cause := next((one for one in failures if one.function == outcome.follows), None)
    ):
        text = f"{outcome.function}() uses {outcome.follows}(), which fails above. Fix that first."
        paragraphs = [Paragraph("repeat", text, cause)]
    else:
        paragraphs = [Paragraph("message", outcome.message)]
        if outcome.call:
            opening = "The test called" if outcome.call_is_certain else "The test's last call was"
            paragraphs.append(Paragraph("call", f"{opening} {outcome.call}"))
        if outcome.printed and all(other.printed != outcome.printed for other in failures):
            printed = outcome.printed.replace("\n", "\n    ")
            paragraphs.append(Paragraph("printed", f"Your code printed:\n    {printed}"))
    if outcome.hint:
        hinted = next((other for other in failures if other.hint == outcome.hint), None)
        if hinted is None:
            paragraphs.append(Paragraph("hint", f"Hint: {outcome.hint}"))
        elif not (paragraphs[0].repeats and paragraphs[0].repeats.hint == outcome.hint):
            paragraphs.append(Paragraph("repeat", "The hint above applies here too.", hinted))
    return paragraphs + closing


def failure_text(outcome: Outcome, notes: Sequence[str] = ()) -> str:
    """`failure_paragraphs` as plain text, for a failure that is shown alone."""
    return "\n".join(paragraph.text for paragraph in failure_paragraphs(outcome, notes=notes))


def _first_line(text: str) -> str:
    return text.partition("\n")[0]
