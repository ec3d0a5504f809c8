"""Run the grading steps in a term's folder: store submissions, test, mark and export."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import Any

from mjcourse.classroom.course_selection import choose_course
from mjcourse.classroom.export import TermWriter, UnitExport
from mjcourse.classroom.follow_through_runs import run_follow_through
from mjcourse.classroom.gradebook import Gradebook, open_gradebook
from mjcourse.classroom.gradebook.schema import (
    Download,
    ResultCacheKey,
    RosterFile,
    TermState,
    TimesFile,
    UnitState,
)
from mjcourse.classroom.ingest import GradingInputs, ingest_inputs
from mjcourse.classroom.marks import MarkSheet, manual, policy
from mjcourse.classroom.marks.attempt_selection import files_to_test
from mjcourse.classroom.marks.mark_sheet import manual_by_student
from mjcourse.classroom.marks.roster_matching import RosterMatching
from mjcourse.classroom.marks.unit_record import UnitRecord, effective_rosters
from mjcourse.classroom.message_text import some_of
from mjcourse.classroom.private_seed import new_seed
from mjcourse.classroom.renumbering import renumber
from mjcourse.classroom.unit_identity import REFERENCE, require_same_units
from mjcourse.classroom.workers import GradingSettings, GradingSpec, WorkerPool
from mjcourse.errors import InputError
from mjcourse.grading.engine.settings import DEFAULT_SEED
from mjcourse.io.output import write_file
from mjcourse.units import Course, Unit

GRADEBOOK = "gradebook.sqlite"
POLICY = "policy.yaml"
MANUAL = "manual.csv"

Progress = Callable[[int, int], None]


@dataclass(frozen=True)
class GradingOptions:
    """The settings that the instructor gives in this run. None keeps the stored value."""

    conditions: dict[str, Any] = field(default_factory=dict)
    """Fields of `GradingSettings`."""
    reveal: bool | None = None
    may_run_unsandboxed: bool | None = None
    retry: bool = False
    """Whether to test again what timed out, crashed or lacked a module."""


@dataclass(frozen=True)
class UnitRun:
    """How many files of a unit were tested, and how many had a result already."""

    unit: Unit
    seed: str
    tested: int
    reused: int


@dataclass(frozen=True)
class TermReport:
    folder: Path
    runs: list[UnitRun]
    exports: dict[str, UnitExport]
    """For every unit in the term, by its id."""
    set_aside: list[Path]


@contextlib.contextmanager
def open_term(
    folder: Path,
    unit_names: Sequence[str] = (),
    course_folder: Path | None = None,
    download: Path | None = None,
    was: str = "",
) -> Iterator["Term"]:
    """The term in this folder. A new one gets a gradebook, and the two files to fill in.

    `was` is the number under which the one named unit has been graded so far.
    """
    if was and len(unit_names) != 1:
        raise InputError("With --was, give one --unit: the unit's new number.")
    if download and not download.exists():
        raise InputError(f"There is no {download}. Give the folder or zip that you downloaded.")
    _require_outside(download, folder.resolve(), "Put --out")
    with open_gradebook(folder / GRADEBOOK) as gradebook:
        with gradebook.editing(TermState) as state:
            course, state.course = choose_course(course_folder, state.course, unit_names)
            _require_outside(download, course.root, "Run mjc from")  # It would be a student's copy.
            units = list(dict.fromkeys(map(course.unit, unit_names)))
            state.seed = state.seed or new_seed()
            for name, template in {POLICY: policy.TEMPLATE, MANUAL: manual.TEMPLATE}.items():
                if not (folder / name).exists():
                    write_file(folder / name, template)
            if not was:
                require_same_units(gradebook, folder, course, units)
        if was:  # The move is kept even if another unit must be moved too.
            with gradebook.transaction():
                renumber(gradebook, course, was, units[0], folder / POLICY, folder / MANUAL)
            require_same_units(gradebook, folder, course, units)
        yield Term(folder, course, units, gradebook)


class Term:
    """A term's gradebook. A unit's settings, such as its roster or seed, persist between runs."""

    def __init__(self, folder: Path, course: Course, units: list[Unit], book: Gradebook) -> None:
        self.folder = folder
        self.course = course
        self.units = units
        """The units selected for this run."""
        self._book = book
        self._policy = policy.read_policy(folder / POLICY, course)
        parts = {unit: rules.parts for unit, rules in self._policy.units.items()}
        self._manual = manual.read_manual_marks(folder / MANUAL, course, parts)

    def grade(
        self,
        inputs: GradingInputs,
        options: GradingOptions,
        pool: WorkerPool,
        advance: Progress = lambda done, total: None,
    ) -> TermReport:
        """Store the inputs, test what has no result yet, and write the marks."""
        with self._book.editing(TermState) as state:
            if options.may_run_unsandboxed is not None:
                state.may_run_unsandboxed = options.may_run_unsandboxed
            for unit in self.units:
                ingest_inputs(self._book, unit, inputs)
            # A file that matches no student raises here, and nothing is stored.
            matched = self._matched(self._book.units_with(Download))[0]
            works = {unit: self._works_to_test(*matched[unit.id]) for unit in self.units}
        runs = [self._test(unit, works[unit], options, pool, advance) for unit in self.units]
        # Every unit's marks are written, and the policy may have changed for any of them.
        for unit in dict.fromkeys((*self.units, *self.course.units)):
            if unit.id in matched and self._policy.follow_through_share(unit.id):
                retry = options.retry and unit in self.units
                self._follow_through(unit, matched[unit.id], retry, pool, advance)
        return self._write(runs)

    def withdraw(self) -> TermReport:
        """Take the units out of the term's tables. Their attempts and results stay on record."""
        with self._book.transaction():
            for unit in self.units:
                TermWriter(self._book, self.folder).remove(unit)
                for kind in (Download, RosterFile, TimesFile, UnitState):
                    self._book.delete(kind, unit.id)
            return self._write([])

    def _matched(
        self, units: list[str]
    ) -> tuple[dict[str, tuple[UnitRecord, RosterMatching]], list[str]]:
        """Each unit's records and matching, in course order; and warnings on linked students."""
        order = {unit.id: index for index, unit in enumerate(self.course.units)}
        in_order = sorted(units, key=lambda unit: order.get(unit, len(order)))
        records = [UnitRecord(self._book, unit) for unit in in_order]
        rosters, remarks = effective_rosters(records)
        return {
            record.unit: (
                record,
                RosterMatching(
                    record.attempts.values(),
                    rosters.get(record.unit),
                    record.state.teams,
                    self._policy.aliases,
                    record.other_rosters,
                ),
            )
            for record in records
        }, remarks

    def _works_to_test(self, record: UnitRecord, matching: RosterMatching) -> list[str]:
        if record.roster_key:
            record.require_one_assignment()
            matching.require_some_match(record.roster_files[record.roster_key].name)
        pins = manual_by_student(self._manual, record.unit, matching)
        works = {
            file.work: None
            for key, participant in matching.participants.items()
            for stored in participant.attempts
            for pin in (manual.ManualMark(), pins[key])
            for file in files_to_test(stored.attempt, pin)
        }
        return list(works)

    def _test(
        self,
        unit: Unit,
        works: list[str],
        options: GradingOptions,
        pool: WorkerPool,
        advance: Progress,
    ) -> UnitRun:
        """Test the files. Each result is stored at once, so an interrupted run can resume."""
        book, spec = self._book, self._spec(unit, options)
        key = (spec.digest, spec.conditions.seed)
        again = ("error", "timeout", "crashed", "review") if options.retry else ("error",)

        def is_open(work: str) -> bool:
            known = book.summary(work, *key)
            is_unsafe = known and known.no_sandbox and not spec.may_run_unsandboxed
            return not known or known.status in again or bool(is_unsafe)

        waiting = list(filter(is_open, works))
        reference = [(REFERENCE, None)] if is_open(REFERENCE) else []
        jobs = chain(reference, ((work, book.work(work)) for work in waiting))
        for done, (work, result) in enumerate(pool.grade_all(spec, jobs), start=1):
            if result.error and (work == REFERENCE or result.affects_everyone):
                raise InputError(
                    f"{unit.label} cannot be graded, and no mark has changed. {result.error}"
                )
            book.add_result(work, *key, result)
            if done == 1:  # The reference has passed, so a resumed run may keep these conditions.
                with book.editing(UnitState, unit.id) as state:
                    state.conditions = spec.conditions
            advance(done, len(waiting) + len(reference))

        tests = book.result(REFERENCE, *key).outcomes
        with book.editing(UnitState, unit.id) as state:
            state.conditions = spec.conditions
            state.tested_with = ResultCacheKey(
                *key, sum(t.points for t in tests if not t.extension)
            )
            state.folder_name = unit.folder.name
            state.reveal = state.reveal if options.reveal is None else options.reveal
        return UnitRun(unit, spec.conditions.seed, len(waiting), len(works) - len(waiting))

    def _follow_through(
        self,
        unit: Unit,
        matched: tuple[UnitRecord, RosterMatching],
        retry: bool,
        pool: WorkerPool,
        advance: Progress,
    ) -> None:
        """Skip a unit whose tests have changed since it was graded: its marks are held instead."""
        key = self._book.get(UnitState, unit.id).tested_with
        spec = self._spec(unit, GradingOptions()) if unit.tests else None
        if key and spec and (key.tests, key.seed) == (spec.digest, spec.conditions.seed):
            works = self._works_to_test(*matched)
            run_follow_through(self._book, spec, works, pool, retry, advance)

    def _spec(self, unit: Unit, options: GradingOptions) -> GradingSpec:
        term = self._book.get(TermState)
        last = self._book.get(UnitState, unit.id).conditions or GradingSettings(term.seed)
        hidden = [self.folder, *map(Path, term.download_paths)]
        conditions = replace(last, **options.conditions)
        return GradingSpec.of(unit, conditions, hidden, term.may_run_unsandboxed)

    def _write(self, runs: list[UnitRun]) -> TermReport:
        book, writer = self._book, TermWriter(self._book, self.folder)
        with book.transaction():
            tested = [u for u in book.units_with(Download) if book.get(UnitState, u).tested_with]
            matched, on_students = self._matched(tested)
            sheets = [
                MarkSheet(record, matching, self.course, self._policy, self._manual)
                for record, matching in matched.values()
            ]
            for sheet in sheets:
                sheet.remarks += [*self._term_remarks(sheet, sheets), *on_students]
            exports = writer.write(sheets, self.course, self._policy, [run.unit for run in runs])
        by_unit = {export.sheet.unit: export for export in exports}
        return TermReport(self.folder, runs, by_unit, writer.set_aside)

    def _term_remarks(self, sheet: MarkSheet, sheets: Sequence[MarkSheet]) -> Iterator[str]:
        yield from self._manual.remarks
        graded = {other.unit for other in sheets}
        if idle := [mark.place for mark in self._manual.rows if mark.unit not in graded]:
            yield f"These manual marks are for units that are not graded yet: {some_of(idle)}."
        if (key := sheet.record.state.tested_with) and key.seed == DEFAULT_SEED:
            yield (
                f"The seed is {DEFAULT_SEED}, the PUBLIC one, so memorised answers earn marks."
                " For private conditions, give another with --seed."
            )
        if sheet.is_anonymous:
            yield "The names are hidden, so this unit is left out of the totals."
            return
        students = {mark.student for mark in sheet.marks}
        for other in (other for other in sheets if not other.is_anonymous):
            shared = sum(mark.student in students for mark in other.marks)
            if 2 * shared < min(len(students), len(other.marks)):
                yield (
                    f"Most students have different names in {other.unit}, so the totals count them"
                    " twice. Grade both units with the same kind of roster."
                )
                return


def _require_outside(download: Path | None, path: Path, cure: str) -> None:
    if download and path.is_relative_to(download.resolve()):
        raise InputError(f"{path} is inside the submissions' folder. {cure} outside {download}.")
