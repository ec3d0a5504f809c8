"""Declare a unit's oracles, probes and known mistakes."""

import contextlib
import copy
import functools
import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from mjcourse.grading.rpc.codec import Codec
from mjcourse.io.paths import fingerprint

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

Agent = Callable[[str, str, Callable[[], Any]], Any]
"""Intercepts an oracle call. Takes its name, its arguments as JSON, and a function to run it."""

_answers: dict[tuple[object, str], Any] = {}
_agents: list[Agent] = [lambda name, arguments, ask: ask()]
_alterations: list[Callable[[Any], Any]] = [lambda arguments: arguments]


def oracle(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Mark an independent source of expected values: a function of plain data, memoised."""
    code = function.__code__
    # Each run imports the test file again, so key the cache by the file's hash.
    identity = (fingerprint(Path(code.co_filename)), code)
    name = f"{Path(code.co_filename).stem}.{code.co_qualname}"

    @functools.wraps(function)
    def memoised(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        args, kwargs = _alterations[-1]((args, kwargs))
        codec = Codec(function)
        key = json.dumps(codec.encode([args, sorted(kwargs.items())]))
        if codec.lent:
            raise TypeError(f"The oracle {function.__name__} takes plain data, not {codec.lent}.")
        if (identity, key) not in _answers:
            _answers[identity, key] = _agents[-1](name, key, lambda: function(*args, **kwargs))
        return copy.deepcopy(_answers[identity, key])

    return memoised


@contextlib.contextmanager
def discarding_new_oracle_results() -> Iterator[None]:
    """Drop oracle results cached in this block: their arguments may be specific to a student."""
    known = len(_answers)
    try:
        yield
    finally:
        while len(_answers) > known:
            _answers.popitem()


@contextlib.contextmanager
def intercepting_oracles(agent: Agent) -> Iterator[None]:
    """Route oracle calls through `agent`, to record results or to replay them without MuJoCo."""
    _agents.append(agent)
    try:
        yield
    finally:
        _agents.pop()


@contextlib.contextmanager
def altering_oracle_arguments(alter: Callable[[Any], Any]) -> Iterator[None]:
    """Pass each oracle call's (args, kwargs) through `alter`."""
    _alterations.append(alter)
    try:
        yield
    finally:
        _alterations.pop()


@dataclass(frozen=True)
class Probe:
    """A fixed experiment on `impl`, whose results distinguish one mistake from another."""

    observe: Callable[[Any], Any]


def probe(observe: Callable[[Any], Any]) -> Probe:
    """Mark a function of `impl` that returns a few numbers, the same on every seed.

    Let each probe exercise one thing, so that a mistake is recognised even beside another one.
    """
    return Probe(observe)


@dataclass(frozen=True)
class Mistake:
    """A common student mistake, with its hint.

    Each of `patches` is one way of making it: a dict from text that occurs once in `solution.py`
    to its replacement. `hint` asks a question without giving the answer. `see` is a unit's id.
    """

    name: str
    hint: str
    see: str
    patches: Sequence[Mapping[str, str]]
