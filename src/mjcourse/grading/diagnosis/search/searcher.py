"""Search the likeliest edits of the likeliest statements first, until one makes a test pass.

A statement is likely if the failing checks run it and the passing ones do not (Ochiai's measure).
An edit must first get through a probe, which takes a fraction of a millisecond, and then the
failing test that runs the least code, and then the other tests.
"""

import contextlib
import functools
import heapq
import itertools
import math
import re
import time
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mjcourse.grading.authoring import discarding_new_oracle_results
from mjcourse.grading.diagnosis.call_graph import CallGraph
from mjcourse.grading.diagnosis.findings import Findings, Suspect
from mjcourse.grading.diagnosis.search.live_code import LiveCode, OutOfTime, Place
from mjcourse.grading.diagnosis.search.sensitivity import argument_findings
from mjcourse.grading.diagnosis.search.statement_edits import statement_edits
from mjcourse.grading.diagnosis.search.syntax import Edit
from mjcourse.grading.diagnosis.search.trials import (
    Experiment,
    TimedClient,
    Trial,
    attempt,
    list_checks,
)
from mjcourse.grading.diagnosis.search.vocabulary import Vocabulary
from mjcourse.grading.engine.settings import Settings
from mjcourse.grading.failures import Fault, is_unwritten
from mjcourse.grading.rpc.source_map import SourceMap
from mjcourse.units import Unit

_BUDGET_S = 20.0
_FIRST_LOOK_S, _ARGUMENTS_S, _VERIFYING_S = 2.0, 0.6, 2.5
_FOR_RIVALS_S, _FOR_BETTER_S = 0.25, 1.5
_STUCK_S = _FOR_NEAREST_S = 1.0
_NEAR = 0.7
_PROBE_SHARE = 0.5
_SUSPICION_BITS, _UNCALLED_BITS, _CONSTANT_BITS = 4.0, 2.0, 2.0
_MOST_SUSPECTS = 3
_NO_CURE = "The search found no small change that passes a test."
_NO_RESULT = "A test got no result from your code, and the check says why."


@dataclass(frozen=True)
class _RankedEdit:
    cost: float
    index: int
    edit: Edit


@dataclass(frozen=True)
class _Result:
    candidate: _RankedEdit
    fixed: list[Experiment]
    agreeing: int
    """The probes that it brings to the reference's reading, minus those that it takes away."""
    is_whole: bool
    """Whether every test that was tried now passes."""
    is_verified: bool = False

    @property
    def merit(self) -> tuple[bool, bool, int, float]:
        return (
            bool(self.fixed),
            self.is_whole,
            self.agreeing + len(self.fixed),
            -self.candidate.cost,
        )


def search(
    unit: Unit,
    settings: Settings,
    on_step: Callable[[], object] = lambda: None,
) -> Iterator[Findings]:
    """Yield findings as they improve. Use the last. `on_step` is called between trials."""
    source = settings.source(unit)
    with (
        TimedClient(unit, source, "in_process", load_plan=settings.load_plan) as client,
        discarding_new_oracle_results(),
        warnings.catch_warnings(action="ignore"),
        np.errstate(all="ignore"),
    ):
        client.latest, client.limit_s = time.monotonic() + _BUDGET_S, settings.time_limit_s
        client.code = LiveCode(client.local_server().namespace, CallGraph(source.cells()))
        checks = list_checks(unit, settings, client)
        yield from _Search(client, checks, SourceMap(source.cells()), on_step).run()


class _Search:
    def __init__(
        self,
        client: TimedClient,
        checks: list[Experiment],
        listing: SourceMap,
        on_step: Callable[[], object],
    ) -> None:
        self._client, self._code, self._listing, self._on_step = (
            client,
            client.code,
            listing,
            on_step,
        )
        self._checks = self._first_look(checks)
        self._all_ran = len(self._checks) == len(checks)
        self._results: list[_Result] = []
        self._gaps: dict[_RankedEdit, float] = {}
        """The share of the error that each edit leaves."""
        self._until = client.latest - _FOR_NEAREST_S

    def run(self) -> Iterator[Findings]:
        failing = [one for one in self._checks if one.is_test and not one.first.passed]
        written = [one for one in failing if one.covered and not is_unwritten(one.first.error)]
        if not written:
            yield self._without_search(failing[0]) if failing else Findings()
            return
        target = self._target(written)
        suspicion = self._suspicion(target)
        guess = self._guess(target, suspicion)
        yield guess
        arguments = list(argument_findings(self._client, target, time.monotonic() + _ARGUMENTS_S))
        yield (guess := replace(guess, arguments=arguments))
        self._client.limit_s = (
            _STUCK_S
            if target.first.call and target.first.call.result is None
            else self._client.limit_s
        )
        for _ in self._try_edits(target, self._candidates(suspicion)):
            yield self._findings(guess)
        has_line = guess.suspects and guess.suspects[0].line
        if not (self._results or has_line) and (nearest := self._nearest()):
            suspect = self._suspect(self._code.places[nearest.index], nearest.edit.line)
            evidence = f"{_NO_CURE} But one change brings your numbers closer to the expected ones."
            yield replace(guess, suspects=[suspect], evidence=evidence)

    def _nearest(self) -> _RankedEdit | None:
        """Among thousands of edits some help by chance, so an unlikely one must help more."""
        near = [one for one, share in self._gaps.items() if share < _NEAR]
        for one in sorted(near, key=lambda one: one.cost + 2 * math.log2(self._gaps[one] + 0.01)):
            if time.monotonic() > self._client.latest:
                break
            right = [c for c in self._checks if c.first.passed and one.index in c.covered]
            with self._edited(one):
                if all(self._attempt(check).passed for check in right if not check.is_test):
                    return one
        return None

    def _note_gap(
        self, candidate: _RankedEdit, checks: list[Experiment], trials: list[Trial]
    ) -> None:
        shares = [
            trial.gap / check.first.gap
            for check, trial in zip(checks, trials, strict=True)
            if 0 < check.first.gap < math.inf
        ]
        self._gaps[candidate] = max([self._gaps.get(candidate, 0), *(shares or [1])])

    def _attempt(self, check: Experiment) -> Trial:
        self._on_step()
        return attempt(self._client, check)

    def _first_look(self, checks: list[Experiment]) -> list[Experiment]:
        """Once a test has failed, slow later ones are left out."""
        done, failed_at = [], math.inf
        with self._code.measuring_coverage():
            for check in checks:
                if check.is_test and time.monotonic() > failed_at + _FIRST_LOOK_S:
                    continue
                self._code.seen.clear()
                check.first = self._attempt(check)
                check.covered = frozenset(self._code.seen) | self._constants_used(self._code.seen)
                if isinstance(check.first.error, ImportError):  # A browser lacks some oracles.
                    continue
                done.append(check)
                if not (check.first.passed or is_unwritten(check.first.error)):
                    failed_at = min(failed_at, time.monotonic())
                    if "OutOfTime" in str(check.first.error):
                        self._client.limit_s = _STUCK_S
        return done

    def _constants_used(self, seen: set[int]) -> set[int]:
        places = self._code.places
        used = set().union(
            *map(self._code.graph.used_by, {places[index].piece.name for index in seen})
        )
        return {
            n for n, one in enumerate(places) if not one.piece.function and one.piece.name in used
        }

    def _target(self, failing: list[Experiment]) -> Experiment:
        """As in a check, the first function that uses no other that fails; in its least test."""
        functions = {one: call.function if (call := one.first.call) else "" for one in failing}
        names = list(functions.values())
        first = min(names, key=lambda name: not self._code.graph.used_by(name).isdisjoint(names))
        own = (one for one in failing if functions[one] == first)
        return min(own, key=lambda one: len(one.covered) * (0.02 + one.first.seconds))

    def _suspicion(self, target: Experiment) -> dict[int, float]:
        """Each statement that the target ran, with a cost in bits: 0 for the most suspect."""
        related = [one for one in self._checks if not is_unwritten(one.first.error)]
        function = call.function if (call := target.first.call) else ""
        reached = {function, *self._code.graph.used_by(function)}
        # A failure elsewhere, in code that this one did not run, says nothing about it.
        failing = [one for one in related if not one.first.passed and one.covered & target.covered]
        costs = {}
        for index in target.covered:
            piece = self._code.places[index].piece
            failed = sum(index in one.covered for one in failing)
            ochiai = failed / math.sqrt(
                len(failing)
                * (failed + sum(index in one.covered for one in related if one.first.passed))
            )
            costs[index] = (
                -_SUSPICION_BITS * math.log2(ochiai)
                + _UNCALLED_BITS * (piece.name not in reached)
                + _CONSTANT_BITS * (not piece.function)
            )
        least = min(costs.values())
        return {index: cost - least for index, cost in sorted(costs.items())}

    def _candidates(self, suspicion: dict[int, float]) -> Iterator[_RankedEdit]:
        keys = {
            key
            for check in self._checks
            for call in check.first.log.calls
            for key in _strings((call.args, call.kwargs))
        }
        module = [piece.holder[0] for piece in self._code.pieces]
        words = functools.cache(
            lambda piece: Vocabulary(piece.holder[0], module, self._code.namespace, keys)
        )
        # A statement's edits are listed only once they might be the likeliest that are left.
        order = itertools.count()
        queue: list[tuple[float, int, int, Edit | None]] = sorted(
            (cost - 1, next(order), index, None) for index, cost in suspicion.items()
        )
        while queue:
            cost, _, index, edit = heapq.heappop(queue)
            if edit:
                yield _RankedEdit(cost, index, edit)
                continue
            self._on_step()
            place = self._code.places[index]
            for edit in statement_edits(place.block, place.index, words(place.piece)):
                heapq.heappush(queue, (suspicion[index] + edit.cost, next(order), index, edit))

    def _try_edits(self, target: Experiment, candidates: Iterator[_RankedEdit]) -> Iterator[None]:
        """Yields after each edit that helps. Right code may differ from the reference on a probe,
        so those edits that no probe favours get a second turn, with the test alone."""
        probes = sorted(
            (one for one in self._checks if not one.is_test), key=lambda one: one.first.seconds
        )
        quick = [one for one in probes if 3 * one.first.seconds < target.first.seconds]
        halfway = time.monotonic() + _PROBE_SHARE * (self._until - time.monotonic())
        waiting = []
        for candidate in candidates:
            if time.monotonic() > min(halfway, self._until):
                waiting.append(candidate)
                break
            wrong = [
                one for one in quick if not one.first.passed and candidate.index in one.covered
            ][:2]
            with self._edited(candidate) as works:
                trials = [self._attempt(one) for one in wrong] if works else []
                if trials:
                    self._note_gap(candidate, wrong, trials)
                if works and (not wrong or any(one.passed for one in trials)):
                    if (wrong or self._keeps_probes(candidate, quick)) and self._weigh(
                        candidate, target, probes
                    ):
                        yield
                elif works and not any(isinstance(one.error, Fault) for one in trials):
                    waiting.append(candidate)
        for candidate in itertools.chain(waiting, candidates):
            if time.monotonic() > self._until:
                return
            with self._edited(candidate) as works:
                if (
                    works
                    and self._keeps_probes(candidate, quick)
                    and self._weigh(candidate, target, probes)
                ):
                    yield

    @contextlib.contextmanager
    def _edited(self, candidate: _RankedEdit) -> Iterator[bool]:
        with contextlib.ExitStack() as stack:
            self._code.deadline = time.monotonic() + _STUCK_S
            try:
                stack.enter_context(
                    self._code.edited(self._code.places[candidate.index].piece, candidate.edit)
                )
            except (Exception, OutOfTime):
                yield False
            else:
                yield True

    def _keeps_probes(self, candidate: _RankedEdit, quick: list[Experiment]) -> bool:
        right = [one for one in quick if one.first.passed and candidate.index in one.covered]
        return all(self._attempt(one).passed for one in right[:3])

    def _weigh(self, candidate: _RankedEdit, target: Experiment, probes: list[Experiment]) -> bool:
        """Record the edit if it helps, and breaks no test."""
        trial = self._attempt(target)
        if trial.progress[0] <= target.first.progress[0]:
            self._note_gap(candidate, [target], [trial])
        if (
            not trial.passed
            and trial.progress <= target.first.progress
            and not self._helps_a_probe(candidate, probes, trial)
        ):
            return False
        touched = [one for one in probes if candidate.index in one.covered]
        agreeing = sum(self._attempt(one).passed - one.first.passed for one in touched)
        if not trial.passed and (
            agreeing < 0 or (not agreeing and trial.progress[0] <= target.first.progress[0])
        ):
            return False
        fixed, is_whole, is_verified = [target] * trial.passed, trial.passed, self._all_ran
        stop = time.monotonic() + _VERIFYING_S
        others = [one for one in self._checks if one.is_test and one is not target]
        for check in sorted(others, key=lambda one: one.first.seconds):
            if candidate.index not in check.covered or (
                not trial.passed and not check.first.passed
            ):
                is_whole &= check.first.passed
            elif time.monotonic() > min(stop, self._until) or (self._results and not trial.passed):
                is_verified = False
            elif self._attempt(check).passed:
                fixed += [check] * (not check.first.passed)
            elif check.first.passed:
                return False
            else:
                is_whole = False
        self._results.append(_Result(candidate, fixed, agreeing, is_whole, is_verified))
        if fixed:
            is_plain = is_whole and all(
                self._attempt(one).passed for one in touched if one.first.passed
            )
            self._until = min(
                self._until, time.monotonic() + (_FOR_RIVALS_S if is_plain else _FOR_BETTER_S)
            )
        return True

    def _helps_a_probe(
        self, candidate: _RankedEdit, probes: list[Experiment], trial: Trial
    ) -> bool:
        wrong = [one for one in probes if not one.first.passed and candidate.index in one.covered]
        return not isinstance(trial.error, Fault) and any(
            self._attempt(one).passed for one in wrong[:2]
        )

    def _findings(self, guess: Findings) -> Findings:
        ranked = sorted(self._results, key=lambda one: one.merit, reverse=True)
        best = ranked[0]
        suspects: dict[int, Suspect] = {}
        for result in (one for one in ranked if one.merit[:3] == best.merit[:3]):
            edit, place = result.candidate.edit, self._code.places[result.candidate.index]
            suspects.setdefault(result.candidate.index, self._suspect(place, edit.line, edit.kind))
        return replace(
            guess,
            suspects=list(suspects.values())[:_MOST_SUSPECTS],
            fixed=[one.title for one in best.fixed],
            fixes_all=best.is_whole and best.is_verified,
            evidence=f"{_NO_CURE} But one change brings your code closer to passing.",
        )

    def _suspect(self, place: Place, line: int | None = None, kind: str = "") -> Suspect:
        quoted = self._listing.quote(place.piece.cell.filename, line) if line else ""
        return Suspect(place.piece.name, line, quoted, kind, place.piece.function is not None)

    def _guess(self, target: Experiment, suspicion: dict[int, float]) -> Findings:
        """What can be said with no edit: where it raised, or which function is the most suspect."""
        if suspect := self._where_it_stopped(target):
            return Findings([suspect], evidence=_NO_RESULT)
        function = call.function if (call := target.first.call) else ""
        places = self._code.places
        ranked = sorted(suspicion, key=lambda n: (suspicion[n], places[n].piece.name != function))
        suspects = {
            places[n].piece.name: self._suspect(places[n])
            for n in ranked
            if places[n].piece.function and suspicion[n] < 2
        }
        return Findings(list(suspects.values())[:_MOST_SUSPECTS], evidence=_NO_CURE)

    def _without_search(self, check: Experiment) -> Findings:
        suspect = self._where_it_stopped(check)
        evidence = "Your code is not finished." if is_unwritten(check.first.error) else _NO_RESULT
        return Findings([suspect] if suspect else [], evidence=evidence)

    def _where_it_stopped(self, check: Experiment) -> Suspect | None:
        """The innermost of the student's lines in the message of an error."""
        if not isinstance(error := check.first.error, Fault):
            return None
        for cell in self._listing.cells.values():
            for line in map(int, re.findall(rf"{re.escape(cell.prefix)}(\d+)", str(error))[-1:]):
                above = "\n".join(cell.code.split("\n")[:line])
                for keyword, name in re.findall(r"(?m)^(def +|class +|)(\w+)", above)[-1:]:
                    if not keyword and name not in self._code.graph.definitions:
                        return None
                    return Suspect(
                        name, line, self._listing.quote(cell.filename, line), "", bool(keyword)
                    )
        return None


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from _strings((*value, *value.values()))
    elif isinstance(value, list | tuple):
        for part in value[:40]:
            yield from _strings(part)
