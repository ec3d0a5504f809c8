"""Render a student's feedback page: the mark, and each test's result and hint."""

import itertools
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from mjcourse.classroom.export.pages.rendering import render
from mjcourse.classroom.export.pages.svg_plots import SvgPlot, plots
from mjcourse.classroom.marks import StudentMark
from mjcourse.classroom.message_text import once_corrected
from mjcourse.grading.engine.results import Outcome
from mjcourse.grading.formatting import failure_paragraphs
from mjcourse.units import Unit

_HELD = "Your instructor must review your submission before it gets a mark."


@dataclass
class _TestEntry:
    """One test's entry on the page. A repeated message is replaced by the earlier test's number."""

    number: int
    outcome: Outcome
    parts: list[tuple[str, str]] = field(default_factory=list)
    """The explanation, as pieces of `prose`, `code` or the `call`."""
    same_as: int | None = None
    follows: str = ""
    """The function that both tests use, if that test fails with a different message."""
    hinted_in: int | None = None
    plots: list[SvgPlot] = field(default_factory=list)
    earned: float = 0.0
    follows_through: str = ""
    """For a test with follow-through marks, the condition under which it passes."""


def feedback_html(
    unit: Unit, mark: StudentMark, outcomes: Sequence[Outcome], seed_shown: str = ""
) -> str:
    """One student's page. `seed_shown` is "private" or "public" if these outcomes gave the mark."""
    if mark.hold:  # A hold's evidence is for the instructor only: it may name other students.
        mark, outcomes = replace(mark, reason=_HELD, notes=()), []
    entries = _test_entries(outcomes)
    shares = {test.name: test for test in mark.follow_through}
    for entry in entries:
        if entry.outcome.passed:
            entry.earned = entry.outcome.points
        elif share := shares.get(entry.outcome.name):
            entry.earned, entry.follows_through = share.points, once_corrected(share.corrected)
    notes = [*mark.notes, *(note for outcome in outcomes for note in outcome.notes)]
    return render(
        "feedback.html",
        unit=unit,
        mark=mark,
        seed_shown=seed_shown,
        notes=[note for note in dict.fromkeys(notes) if note != mark.reason],
        core=[entry for entry in entries if not entry.outcome.extension],
        extensions=[entry for entry in entries if entry.outcome.extension],
        failures=[entry for entry in entries if not entry.outcome.passed],
    )


def _test_entries(outcomes: Sequence[Outcome]) -> list[_TestEntry]:
    ordered = sorted(outcomes, key=lambda outcome: outcome.extension)
    entries = [_TestEntry(number, outcome) for number, outcome in enumerate(ordered, start=1)]
    numbers = {id(entry.outcome): entry.number for entry in entries[::-1]}
    for index, entry in enumerate(entries):
        for position, paragraph in enumerate(failure_paragraphs(entry.outcome, ordered[:index])):
            if paragraph.repeats and position == 0:
                entry.same_as = numbers[id(paragraph.repeats)]
                if paragraph.repeats.message != entry.outcome.message:
                    entry.follows = entry.outcome.follows
            elif paragraph.repeats:
                entry.hinted_in = numbers[id(paragraph.repeats)]
            elif paragraph.kind == "hint":
                entry.hinted_in = entry.number
            elif paragraph.kind == "call":
                entry.parts.append(("call", entry.outcome.call))
            else:
                entry.parts += _prose_and_code(paragraph.text)
        if entry.outcome.curves and not entry.same_as:
            entry.plots = plots(entry.outcome.curves)
    return entries


def _prose_and_code(paragraph: str) -> list[tuple[str, str]]:
    """Split a message into prose and code. Indented lines are code or output."""
    runs = itertools.groupby(paragraph.split("\n"), key=lambda line: line.startswith("  "))
    texts = [(is_code, textwrap.dedent("\n".join(lines))) for is_code, lines in runs]
    return [("code" if is_code else "prose", text) for is_code, text in texts if text.strip()]
