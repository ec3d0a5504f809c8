"""The results of a run, and the record of each unit's last one under `.mjc/`."""

import contextlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from mjcourse.grading.failures import Curves, FaultKind
from mjcourse.grading.rpc.load_plan import LoadReport
from mjcourse.io.output import write_file
from mjcourse.io.paths import fingerprint
from mjcourse.io.records import parse_record
from mjcourse.units import Unit
from mjcourse.units.unit import unit_label

NOT_WRITTEN = "not written"


@dataclass(frozen=True)
class Hint:
    """What to tell someone who has made a known mistake."""

    mistake: str
    text: str
    see: str
    is_guess: bool = False
    """Whether the code does something that this mistake alone does not explain."""

    def __str__(self) -> str:
        doubt = "This is a guess, because it does not explain all your numbers. " * self.is_guess
        return f"{doubt}{self.text} (See {unit_label(self.see)}.)"


@dataclass(frozen=True)
class Outcome:
    """How one test went."""

    name: str
    title: str
    points: float
    extension: bool
    passed: bool
    message: str = ""
    call: str = ""
    """The call to the code under test that failed or, if `call_is_certain` is false, the last."""
    printed: str = ""
    notes: list[str] = field(default_factory=list)
    hint: Hint | None = None
    curves: Curves | None = None
    fault: FaultKind = ""
    private: bool = False
    """Whether the test is kept out of releases."""
    called: list[str] = field(default_factory=list)
    """The module's functions that the test itself called, as far as it ran."""
    function: str = ""
    """The function whose call or result failed, or one in it that a probe shows wrong."""
    slip: str = ""
    """What the failure shows, with no number in it: "a sign", "a factor", "an exception"…"""
    follows: str = ""
    """A function that this one calls, and that fails a test of its own."""
    call_is_certain: bool = True


@dataclass
class Run:
    """One unit's tests, run on one file."""

    unit: str
    tested: str
    is_reference: bool
    seed: str
    extensions: bool
    fingerprint: str
    complete: bool = False
    """Whether every test is known to have run; with plain pytest, some may be left out."""
    outcomes: list[Outcome] = field(default_factory=list)
    load: LoadReport = field(default_factory=LoadReport)

    @property
    def failures(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if not outcome.passed]

    @property
    def functions_to_fix(self) -> list[str]:
        """The failing functions that call no other failing one."""
        return list(
            dict.fromkeys(filter(None, (one.follows or one.function for one in self.failures)))
        )

    @property
    def notes(self) -> list[str]:
        of_calls = (note for outcome in self.outcomes for note in outcome.notes)
        return list(dict.fromkeys([*self.load_notes, *of_calls]))

    @property
    def load_notes(self) -> list[str]:
        return self.load.notes(has_failures=bool(self.failures))

    @property
    def points(self) -> float:
        """The points earned, bonus points included."""
        return sum(outcome.points for outcome in self.outcomes if outcome.passed)

    def tests(self, extension: bool = False) -> list[Outcome]:
        """The outcomes of the core tests, or of the extensions'."""
        return [outcome for outcome in self.outcomes if outcome.extension == extension]

    def score(self, extension: bool = False) -> tuple[float, float]:
        """Points earned, and points available."""
        tests = self.tests(extension)
        return sum(test.points for test in tests if test.passed), sum(test.points for test in tests)

    def is_current(self, unit: Unit) -> bool:
        """Whether the files are still as they were."""
        return self.fingerprint == run_fingerprint(unit, Path(self.tested))

    def summary(self) -> dict[str, Any]:
        """The run as plain data for `--json`, without the curves."""
        report = asdict(self)
        del report["fingerprint"], report["complete"], report["load"]
        for outcome in report["outcomes"]:
            del outcome["curves"]
        score, max_score = self.score()
        bonus, _ = self.score(extension=True)
        totals = {
            "passed": not self.failures,
            "score": score,
            "max_score": max_score,
            "bonus": bonus,
            "notes": self.notes,
        }
        return report | totals


def run_fingerprint(unit: Unit, tested: Path) -> str:
    """A hash of the files that a run's outcome depends on."""
    return fingerprint(tested, unit.starter, unit.hints, *unit.tests)


def records_folder(root: Path) -> Path:
    """Where a course keeps what can always be computed again."""
    return root / ".mjc"


def save_run(unit: Unit, run: Run) -> None:
    """Keep a run for `mjc hint` and `mjc status`, unless the course is read-only."""
    with contextlib.suppress(OSError):
        write_file(_record(unit), json.dumps(run, default=vars))


def last_run(unit: Unit) -> Run | None:
    """The unit's last recorded run, if there is one that can be read."""
    try:
        return parse_record(_record(unit).read_bytes(), Run, _record(unit), "")
    except (OSError, ValueError):
        return None


def _record(unit: Unit) -> Path:
    return records_folder(unit.root) / f"{unit.folder.name}.json"
