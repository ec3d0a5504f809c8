"""Choose which of a student's attempts counts, and which of its files."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import permutations

from mjcourse.classroom.gradebook.schema import StoredAttempt
from mjcourse.classroom.marks.lateness import AttemptTiming
from mjcourse.classroom.marks.manual import ManualMark
from mjcourse.classroom.message_text import some_of
from mjcourse.classroom.submission_records import (
    MOST_FILES_TESTED,
    Attempt,
    CodeFile,
    SubmissionFiles,
)
from mjcourse.classroom.submissions.file_names import strip_copy_suffix
from mjcourse.classroom.workers.results import ResultSummary
from mjcourse.errors import InputError

Results = Callable[[str], ResultSummary | None]


@dataclass(frozen=True)
class GradedAttempt:
    """An attempt with its best file."""

    attempt: Attempt
    timing: AttemptTiming
    file: CodeFile | None = None
    result: ResultSummary | None = None
    has_too_many_files: bool = False
    unfinished: ResultSummary | None = None
    """The result of a file whose tests could not finish, so its score may be too low."""
    is_accepted: bool = False
    """Whether the instructor has accepted the tests' score for it."""
    follow_through_error: str = ""
    """Why a file's follow-through marks are not known."""

    @property
    def points(self) -> float:
        return self.result.score if self.result else 0.0

    @property
    def passes_a_test(self) -> bool:
        """Whether it earns points besides follow-through marks."""
        shares = self.result.follow_through if self.result else ()
        return round(self.points - sum(test.points for test in shares), 4) > 0

    @property
    def net_points(self) -> float:
        """After the late penalty, if that is known."""
        return self.points * (1 - (self.timing.percent_off or 0) / 100)

    @property
    def is_incomplete(self) -> bool:
        is_partial = (self.unfinished or self.attempt.unopened) and not self.is_accepted
        return bool(self.has_too_many_files or is_partial)


@dataclass(frozen=True)
class AttemptChoice:
    counted: GradedAttempt
    rivals: list[GradedAttempt]
    """The attempts that may count: more than one if their order is unknown."""
    everything: list[GradedAttempt]
    """From the earliest to the latest, as far as is known."""


def pinned_attempts(attempts: list[StoredAttempt], pin: ManualMark) -> list[StoredAttempt]:
    """The attempts that match the `attempt` and `file` given in manual.csv."""
    chosen = attempts
    if pin.attempt:
        wanted = pin.attempt.lower()
        chosen = [one for one in chosen if wanted in (one.attempt.id, str(one.attempt.sequence))]
    if pin.file:
        chosen = [one for one in chosen if pinned_files(one.attempt, pin)]
    if (pin.attempt or pin.file) and not chosen:
        known = [
            f"{one.attempt.id} ({some_of([file.path for file in one.attempt.files]) or 'no code'})"
            for one in attempts
        ]
        raise InputError(
            f"{pin.place}: this student has no such attempt or file."
            f" Their attempts are: {'; '.join(known) or 'none'}."
        )
    return chosen


def pinned_files(attempt: Attempt, pin: ManualMark) -> list[CodeFile]:
    """The files that may count. An exact path match wins over a suffix match."""
    if not pin.file:
        return list(attempt.files)
    wanted = pin.file.replace("\\", "/")
    exact = [file for file in attempt.files if wanted == file.path]
    return exact or [
        file
        for file in attempt.files
        if wanted == file.upload or f"/{file.upload}/{file.path}".endswith(f"/{wanted}")
    ]


def files_to_test(attempt: Attempt, pin: ManualMark) -> list[CodeFile]:
    """The files to test; none if there are too many. Identical copies count as one."""
    files = pinned_files(attempt, pin)
    return files if len({file.fingerprint for file in files}) <= MOST_FILES_TESTED else []


def grade_attempt(
    attempt: Attempt, timing: AttemptTiming, pin: ManualMark, results: Results
) -> GradedAttempt:
    files = files_to_test(attempt, pin)
    untested = GradedAttempt(attempt, timing, is_accepted=attempt.id in pin.accepted)
    if not files:
        return replace(untested, has_too_many_files=bool(attempt.files))
    interrupted = ResultSummary(0.0, "error", "Testing was interrupted. Grade the unit again.")
    tested = [(file, results(file.work) or interrupted) for file in files]
    file, result = max(tested, key=lambda pair: pair[1].score)
    unfinished = (other for _, other in tested if other.status in ("error", "review"))
    return replace(
        untested,
        file=file,
        result=result,
        unfinished=next(unfinished, None),
        follow_through_error=max(other.follow_through_error for _, other in tested),
    )


def choose_attempt(
    allowed: list[GradedAttempt], everything: list[GradedAttempt], best_counts: bool
) -> AttemptChoice:
    """The latest attempt that scores above zero. If the order is unknown, the best."""
    allowed = [_with_first_timing(one, everything) for one in allowed]
    serious = [one for one in allowed if one.passes_a_test or one.is_incomplete]
    pool = serious or [one for one in allowed if one.file] or allowed
    rivals = [one for one in pool if best_counts or not any(_is_before(one, two) for two in pool)]
    # An attempt with only follow-through marks displaces no better one, so they lower no mark.
    rivals += [
        one
        for one in allowed
        if (one.points or one.follow_through_error)
        and one not in (*serious, *rivals)
        and (best_counts or not any(_is_before(one, two) for two in serious))
    ]

    def preference(one: GradedAttempt) -> tuple[object, ...]:
        return one.net_points, one.timing.percent_off is not None, _position(one)

    return AttemptChoice(max(rivals, key=preference), rivals, sorted(everything, key=_position))


def module_sent_alone(
    choice: AttemptChoice, work_of: Callable[[str], SubmissionFiles]
) -> GradedAttempt | None:
    """A later attempt that resubmits a helper module without the file that imports it."""
    for earlier, later in permutations(choice.everything, 2):
        if earlier.file and later.file and _is_before(earlier, later) and not later.is_accepted:
            old, new = work_of(earlier.file.work), work_of(later.file.work)
            sent, module = (
                {strip_copy_suffix(name)[0] for name in new.files},
                strip_copy_suffix(new.main)[0],
            )
            is_named = module.removesuffix(".py").encode() in old.files[old.main]
            if is_named and module in old.files and strip_copy_suffix(old.main)[0] not in sent:
                return later
    return None


def _with_first_timing(own: GradedAttempt, everything: list[GradedAttempt]) -> GradedAttempt:
    """Resubmitted code keeps its first late penalty, if it scored at least as well then."""
    same = [
        other.timing
        for other in everything
        if own.file
        and own.file.fingerprint in {file.fingerprint for file in other.attempt.files}
        and other.points >= own.points
        and other.timing.percent_off is not None
    ]
    cheapest = min(same, key=lambda timing: (timing.percent_off, timing.is_late), default=None)
    if cheapest is None or cheapest is own.timing:
        return own
    return replace(own, timing=replace(cheapest, last=own.timing.last))


def _is_before(one: GradedAttempt, other: GradedAttempt) -> bool:
    first, second = one.attempt, other.attempt
    if first.sequence and second.sequence and first.sender.platform == second.sender.platform:
        return first.sequence < second.sequence
    return bool(one.timing.last and other.timing.last and one.timing.last < other.timing.last)


def _position(one: GradedAttempt) -> tuple[int, float, str]:
    time = one.timing.last.timestamp() if one.timing.last else 0.0
    return one.attempt.sequence, time, one.attempt.key
