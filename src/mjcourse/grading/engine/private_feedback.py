"""Give feedback on a private-seed run without revealing its random inputs or private tests.

No output of the student's code in that run may be shown, since it could leak the arguments.
"""

from dataclasses import replace

from mjcourse.grading.engine.results import Outcome, Run

_ONLY_PRIVATELY = (
    "This test passes with the public seed, but fails with other random values from the ranges on"
    " the unit's page. To test more values, check with `--seeds 20`."
)
_SLOW_AGAIN = "Your code ran out of time in this test too."
_PRIVATE_TEST = "This test is private, so its details are not shown."


def tests_to_repeat(run: Run) -> frozenset[str]:
    """The failed tests to rerun with the public seed. Only the first timeout is rerun."""
    failures = [outcome for outcome in run.failures if not outcome.private]
    slow = [outcome.name for outcome in failures if outcome.fault == "timeout"][1:]
    return frozenset(outcome.name for outcome in failures) - {*slow}


def explain_publicly(run: Run, public: Run | None) -> list[Outcome]:
    """The run's passes, failures and hints, with the public run's explanations."""
    failures = public.failures if public else []
    explained = {one.name: one for one in failures if one.fault != "grader"}

    def shown(own: Outcome) -> Outcome:
        bare = Outcome(own.name, own.title, own.points, own.extension, own.passed)
        if own.passed:
            return bare
        unexplained = _SLOW_AGAIN if own.fault == "timeout" else _ONLY_PRIVATELY
        bare = replace(bare, message=_PRIVATE_TEST if own.private else unexplained)
        chosen = bare if own.private else explained.get(own.name, bare)
        return replace(chosen, hint=own.hint, fault=own.fault)

    return list(map(shown, run.outcomes))
