"""Warn about marks that follow the rules, but that the instructor may want to check."""

from collections.abc import Iterator, Mapping

from mjcourse.classroom.marks.attempt_selection import AttemptChoice
from mjcourse.classroom.marks.roster_matching import RosterMatching
from mjcourse.classroom.message_text import some_of

SMALLEST_CLASS = 5
"""The smallest class in which a majority is meaningful."""


def mark_warnings(choices: Mapping[str, AttemptChoice], matching: RosterMatching) -> Iterator[str]:
    if left := [key for key, participant in matching.participants.items() if participant.has_left]:
        yield f"No longer on the roster, so not uploaded: {some_of(left)}."
    counted = {student: choice.counted for student, choice in choices.items()}
    late = sum(bool(one.timing.percent_off) for one in counted.values())
    if 2 * late > len(counted) >= SMALLEST_CLASS:
        yield f"{late} of {len(counted)} submissions have a late penalty. Is the due date right?"
    if zeros := [student for student, one in counted.items() if one.file and not one.points]:
        yield f"These pass no test, and may have sent the wrong file: {some_of(sorted(zeros))}."
    better = [
        f"{student} ({best.attempt.id})"
        for student, choice in sorted(choices.items())
        if (best := max(choice.everything, key=lambda one: one.net_points)).net_points
        > choice.counted.net_points
    ]
    if better:
        yield (
            f"Another attempt would earn more for {some_of(better)}. To count it, name it"
            " under `attempt` in manual.csv, or set `attempts: best` in policy.yaml."
        )
