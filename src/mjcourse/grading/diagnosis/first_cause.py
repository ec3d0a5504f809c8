"""Mark the failures that may only follow from a wrong function that theirs calls."""

from dataclasses import replace

from mjcourse.grading.diagnosis.call_graph import CallGraph
from mjcourse.grading.engine.results import Outcome


def with_first_causes(outcomes: list[Outcome], graph: CallGraph) -> list[Outcome]:
    """Set each failure's `follows`. A private or a bonus test hides no other test's failure."""
    failures = [one for one in outcomes if not (one.passed or one.private or one.extension)]
    failing = list(dict.fromkeys(one.function for one in failures if one.function))
    uses = {name: graph.used_by(name) for name in failing}
    roots = [name for name in failing if uses[name].isdisjoint(failing)]

    def cause(outcome: Outcome) -> str:
        used = set() if outcome.passed else graph.used_by(outcome.function)
        return next((name for name in roots if name in used), "")

    return [replace(outcome, follows=cause(outcome)) for outcome in outcomes]
