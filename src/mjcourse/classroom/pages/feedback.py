"""The page that a student gets back: the mark, and for each test what happened and what to try."""

import itertools
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field

from mjcourse.classroom.pages.plots import Plot, plots
from mjcourse.classroom.pages.rendering import render
from mjcourse.classroom.records import Mark
from mjcourse.grading.engine.results import Outcome
from mjcourse.units import Unit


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


def feedback_html(
    unit: Unit, mark: Mark, outcomes: Sequence[Outcome], revealed: bool = False
) -> str:
    """One student's page. With `revealed`, the outcomes are those of the private seed."""
    accounts = _accounts(outcomes)
    notes = [*mark.notes, *(note for outcome in outcomes for note in outcome.notes)]
    return render(
        "feedback.html",
        unit=unit,
        mark=mark,
        revealed=revealed,
        notes=[note for note in dict.fromkeys(notes) if note != mark.reason],
        core=[account for account in accounts if not account.outcome.extension],
        extensions=[account for account in accounts if account.outcome.extension],
        failures=[account for account in accounts if not account.outcome.passed],
    )


def _accounts(outcomes: Sequence[Outcome]) -> list[_Account]:
    ordered = sorted(outcomes, key=lambda outcome: outcome.extension)
    accounts = [_Account(number, outcome) for number, outcome in enumerate(ordered, start=1)]
    explained: dict[str, int] = {}
    hinted: dict[str, int] = {}
    said: set[str] = set()
    for account in accounts:
        outcome = account.outcome
        if outcome.passed:
            continue
        if outcome.hint:
            account.hinted_in = hinted.setdefault(outcome.hint.text, account.number)
        if outcome.message in explained:
            account.same_as = explained[outcome.message]
            continue
        explained[outcome.message] = account.number
        for paragraph in outcome.details():
            if outcome.call and paragraph == f"The test called {outcome.call}":
                account.parts.append(("call", outcome.call))
            elif paragraph not in said:
                said.add(paragraph)
                account.parts += _prose_and_code(paragraph)
        if outcome.curves:
            account.plots = plots(outcome.curves)
    return accounts


def _prose_and_code(paragraph: str) -> list[tuple[str, str]]:
    """A message quotes code and output by indenting them."""
    runs = itertools.groupby(paragraph.split("\n"), key=lambda line: line.startswith("  "))
    texts = [(is_code, textwrap.dedent("\n".join(lines))) for is_code, lines in runs]
    return [("code" if is_code else "prose", text) for is_code, text in texts if text.strip()]
