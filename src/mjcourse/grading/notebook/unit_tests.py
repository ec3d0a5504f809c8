"""Run a unit's tests on the notebook that asks for them, and report one test a cell."""

import sys
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from mjcourse.errors import InputError, choose
from mjcourse.files import fingerprint
from mjcourse.grading.engine.check import check
from mjcourse.grading.engine.results import Outcome
from mjcourse.grading.engine.settings import DEFAULT_SEED, Settings
from mjcourse.grading.notebook.open_notebook import OpenNotebook
from mjcourse.grading.notebook.seeds import PrivateSeed, find_seed
from mjcourse.grading.rpc.source import Source
from mjcourse.units import Unit

_ONLY_WITH_OTHER_NUMBERS = (
    "This passes with the numbers that you were given, and fails with others from the ranges that"
    " the brief states. Does your code rely on one particular case?"
)


class _Brief(Exception):
    """An error that IPython shows as its message, with no traceback."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


class NotPassed(_Brief, AssertionError):
    """The notebook's code failed a test."""


class NotRun(_Brief):
    """A test could not run, which says nothing about the code."""


class NotebookTests:
    """One unit's tests, from a folder beside the notebook.

    They run as in `mjc check`: all in order, with the notebook's code in a child process.
    """

    def __init__(self, unit_folder: str) -> None:
        with _briefly():
            if not Path(unit_folder).is_dir():
                raise InputError(
                    f"The tests are not in {Path(unit_folder).absolute()}. Keep this notebook"
                    " together with the folder that it came with, and restart the kernel."
                )
            self._unit = Unit.load(Path(unit_folder))
        shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
        self._notebook = OpenNotebook(f"{self._unit.id}.ipynb", shell)
        self._private: PrivateSeed | None = None
        self._tested: object = None
        self._unreported: dict[str, dict[str, Outcome]] = {}
        """By seed and name. The cells share a run, but a cell that is run again gets a new one."""

    def use_private_seed(self) -> None:
        """From now on, let the instructor's seed decide."""
        with _briefly():
            self._private = find_seed(self._unit.id, self._notebook.path.parent)

    def run(self, name: str) -> None:
        """Say that the test passes, or raise an error that explains why it does not."""
        with _briefly():
            outcome = self._outcome(name, self._private.seed if self._private else DEFAULT_SEED)
            report = self._public_report(outcome)
        if not outcome.passed:
            raise NotPassed(report)
        print(report)

    def run_extensions(self) -> None:
        """Report on the extensions' tests, with the public seed. They carry no marks here."""
        with _briefly():
            outcomes = self._check(self._notebook.text(), DEFAULT_SEED, extensions=True)
        print("\n".join(_report(outcome) for outcome in outcomes if outcome.extension))

    def _public_report(self, outcome: Outcome) -> str:
        """A private run's messages, notes and printed lines all show what its seed drew."""
        if self._private is None:
            return _report(outcome)
        if self._private.show_in_feedback:
            return f"{_report(outcome)}\n  The seed was: {self._private.seed}"
        if outcome.passed:
            return _layout(outcome, [])
        public = self._outcome(outcome.name, DEFAULT_SEED)
        if public.passed:
            return _layout(outcome, [_wrapped(_ONLY_WITH_OTHER_NUMBERS), *_hint(outcome)])
        return _report(public)

    def _outcome(self, name: str, seed: str) -> Outcome:
        text, path = self._notebook.text(), self._notebook.path
        tested = Source(path, text).cells(), fingerprint(*sorted(path.parent.glob("*.py")))
        if tested != self._tested:
            self._tested, self._unreported = tested, {}
        if name not in self._unreported.get(seed, {}):
            self._unreported[seed] = {outcome.name: outcome for outcome in self._check(text, seed)}
        outcome = choose(name, self._unreported[seed], "test")
        del self._unreported[seed][name]
        return outcome

    def _check(self, text: str, seed: str, extensions: bool = False) -> list[Outcome]:
        path = str(self._notebook.path)
        settings = Settings(impl=path, text=text, seed=seed, extensions=extensions)
        return check(self._unit, settings).outcomes


@contextmanager
def _briefly() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise NotRun(str(error)) from None


def _report(outcome: Outcome) -> str:
    failure = [] if outcome.passed else [*outcome.details(), *_hint(outcome)]
    return _layout(outcome, [*failure, *(f"Note: {note}" for note in outcome.notes)])


def _hint(outcome: Outcome) -> list[str]:
    return [_wrapped(f"Hint: {outcome.hint}")] if outcome.hint else []


def _wrapped(paragraph: str) -> str:
    return textwrap.fill(paragraph, width=96, break_on_hyphens=False)


def _layout(outcome: Outcome, paragraphs: list[str]) -> str:
    verdict = f"{'✓' if outcome.passed else '✗'} {outcome.title}"
    return "\n".join([verdict, *(textwrap.indent(paragraph, "  ") for paragraph in paragraphs)])
