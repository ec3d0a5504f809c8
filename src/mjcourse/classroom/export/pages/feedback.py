"""The page that a student gets back: the mark, and for each test what happened and what to try."""

import itertools
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from mjcourse.classroom.export.pages.plots import Plot, plots
from mjcourse.classroom.export.pages.rendering import render
from mjcourse.classroom.marks import Mark
from mjcourse.grading.engine.results import Outcome
from mjcourse.grading.formatting import failure_paragraphs
from mjcourse.units import Unit

_HELD = "Your instructor has to look at your hand-in before it gets a mark."


@dataclass
class _Account:
    """What the page says of one test. Nothing is said twice: a number points to where it was."""

    number: int
    outcome: Outcome
    parts: list[tuple[str, str]] = field(default_factory=list)
    """The explanation, as pieces of `prose`, `code` or the `call`."""
    same_as: int | None = None
    hinted_in: int | None = None
    plots: list[Plot] = field(default_factory=list)


def feedback_html(unit: Unit, mark: Mark, outcomes: Sequence[Outcome], seed_shown: str = "") -> str:
    """One student's page. `seed_shown` is "private" or "public" if these outcomes gave the mark."""
    if mark.hold:  # The evidence is the instructor's, and may name other students.
        mark, outcomes = replace(mark, reason=_HELD, notes=()), []
    accounts = _accounts(outcomes)
    notes = [*mark.notes, *(note for outcome in outcomes for note in outcome.notes)]
    return render(
        "feedback.html",
        unit=unit,
        mark=mark,
        seed_shown=seed_shown,
        notes=[note for note in dict.fromkeys(notes) if note != mark.reason],
        core=[account for account in accounts if not account.outcome.extension],
        extensions=[account for account in accounts if account.outcome.extension],
        failures=[account for account in accounts if not account.outcome.passed],
    )


def _accounts(outcomes: Sequence[Outcome]) -> list[_Account]:
    ordered = sorted(outcomes, key=lambda outcome: outcome.extension)
    accounts = [_Account(number, outcome) for number, outcome in enumerate(ordered, start=1)]
    numbers = {id(account.outcome): account.number for account in accounts[::-1]}
    for index, account in enumerate(accounts):
        for position, paragraph in enumerate(failure_paragraphs(account.outcome, ordered[:index])):
            if paragraph.repeats and position == 0:
                account.same_as = numbers[id(paragraph.repeats)]
            elif paragraph.repeats:
                account.hinted_in = numbers[id(paragraph.repeats)]
            elif paragraph.kind == "hint":
                account.hinted_in = account.number
            elif paragraph.kind == "call":
                account.parts.append(("call", account.outcome.call))
            else:
                account.parts += _prose_and_code(paragraph.text)
        if account.outcome.curves and not account.same_as:
            account.plots = plots(account.outcome.curves)
    return accounts


def _prose_and_code(paragraph: str) -> list[tuple[str, str]]:
    """A message quotes code and output by indenting them."""
    runs = itertools.groupby(paragraph.split("\n"), key=lambda line: line.startswith("  "))
    texts = [(is_code, textwrap.dedent("\n".join(lines))) for is_code, lines in runs]
    return [("code" if is_code else "prose", text) for is_code, text in texts if text.strip()]
