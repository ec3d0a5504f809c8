"""Save a failing call as a script, and repeat it, with or without the debugger."""

import contextlib
import operator
import pdb
import pprint
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
import pytest

from mjcourse.errors import InputError, did_you_mean
from mjcourse.grading.diagnosis.call_graph import CallGraph
from mjcourse.grading.diagnosis.hints import ProbeResults
from mjcourse.grading.engine.results import NOT_WRITTEN, Outcome, Run, records_folder
from mjcourse.grading.engine.session import without_pytest
from mjcourse.grading.engine.settings import Settings
from mjcourse.grading.rpc.client import RpcClient
from mjcourse.grading.rpc.load_plan import LoadPlan
from mjcourse.grading.rpc.source import Source
from mjcourse.io.output import write_file
from mjcourse.units import Unit

_SCRIPT = '''"""Repeat a failing call. `mjc replay` overwrites this file: copy it to keep it."""

{about}

import numpy as np
from numpy import inf, nan

from mjcourse.grading.replay import Replay

replay = Replay(
    unit={unit!r},
    file={file!r},
    test={test!r},
    seed={seed!r},
    call={call!r},{plan}
)
{body}
print("It returned", repr(result))
'''
_BY_THE_TEST = """
# The call needs a function from the test, or an object that earlier calls have changed.
# So the test runs again, as far as this call.
result = replay.run_test()"""


@dataclass(frozen=True)
class Replay:
    """Which call of which test. The code is read from `file` as it is now."""

    unit: str
    file: str
    test: str
    seed: str
    call: int
    skips: dict[str, str] = field(default_factory=dict)
    first_values: bool = False
    undone_definitions: int = 0

    def your_code(self) -> SimpleNamespace:
        """The file's functions, loaded as the tests load them."""
        return SimpleNamespace(**self._client().local_server().namespace)

    def run_test(self, debug: bool = False) -> Any:
        """Return what the call returns. With `debug`, stop in pdb at its first line."""
        client, results = self._client(), []
        server = client.local_server()

        def invoke(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
            if client.log.calls[-1].number != self.call:
                return function(*args, **kwargs)
            results.append(
                (_Debugger().runcall if debug else operator.call)(function, *args, **kwargs)
            )
            raise _Reached

        server.invoke = invoke
        with contextlib.suppress(_Reached):
            _run(Unit.load(Path(self.unit)), self.test, self.seed, client)
        if not results:
            raise InputError("The test no longer makes that call. Run `mjc replay` again.")
        return results[0]

    def _client(self) -> RpcClient:
        plan = LoadPlan(self.skips, self.first_values, self.undone_definitions)
        unit = Unit.load(Path(self.unit))
        return RpcClient(unit, Source(Path(self.file)), "debugger", load_plan=plan)


class _Debugger(pdb.Pdb):
    def set_quit(self) -> None:
        """Otherwise the abandoned call would seem to return None."""
        sys.settrace(None)
        raise SystemExit


class _Reached(BaseException):
    """Ends the test once the call has been repeated."""


def chosen_failure(run: Run, words: str) -> Outcome:
    """The first cause among the failures whose name or title has these words."""
    named = [one for one in run.failures if words == one.name] or [
        one for one in run.failures if words.lower() in f"{one.name} {one.title}".lower()
    ]
    if not named:
        names = [one.name for one in run.failures]
        raise InputError(
            f"No test with {words!r} in its name or title fails.{did_you_mean(words, names)} These"
            f" tests fail: {', '.join(names)}."
        )
    return min(named, key=lambda one: (one.slip == NOT_WRITTEN, bool(one.follows)))


def save_call(unit: Unit, settings: Settings, run: Run, failure: Outcome) -> tuple[Replay, Path]:
    """Run the test once more, within a check's limits, and write its failing call as a script."""
    source, plan = settings.source(unit), run.load.plan
    with _LiteralClient(unit, source, "child", settings.time_limit_s, load_plan=plan) as client:
        client.literals = []
        try:
            _run(unit, failure.name, run.seed, client)
        except InputError:
            raise
        except (Exception, pytest.fail.Exception) as error:
            call, is_certain = client.log.failing_call(error)
        else:
            raise InputError("That test passes now. Check again, to see what still fails.")
    if call is None:
        raise InputError(f"The test could not call your code.\n{failure.message}")

    options = {key: getattr(plan, key) for key in ("skips", "first_values", "undone_definitions")}
    place: dict[str, Any] = {
        "unit": str(unit.folder),
        "file": run.tested,
        "test": failure.name,
        "seed": run.seed,
    }
    literals = client.literals[call.number]
    names = CallGraph(source.cells()).parameters(call.name)
    doubt = "" if is_certain else "\nThe test makes several calls. This is the last one."
    script = _SCRIPT.format(
        about="\n".join(
            f"# {line}" for line in f"{failure.title}\n{failure.message}{doubt}".splitlines()
        ).replace("\0", ""),
        call=call.number,
        plan="".join(f"\n    {key}={value!r}," for key, value in options.items() if value),
        body=_call_code(call.name, names, *literals) if literals else _BY_THE_TEST,
        **place,
    )
    path = records_folder(unit.root) / f"replay_{unit.folder.name}.py"
    write_file(path, script)
    return Replay(**place, call=call.number, **options), path


def _run(unit: Unit, name: str, seed: str, client: RpcClient) -> None:
    test = ProbeResults(unit, client).tests.get(name)
    if test is None or (run := without_pytest(name, test, seed)) is None:
        raise InputError(f"{name} needs pytest. Debug it with `pytest --impl=starter --pdb`.")
    run(client.impl)


class _LiteralClient(RpcClient):
    """Keeps each call's arguments as code, since the test may change them afterwards."""

    literals: list[tuple[list[str], dict[str, str]] | None]

    def call(self, handle: int | None, name: str, args: Any, kwargs: Any) -> Any:
        self.literals.append(None)
        with contextlib.suppress(TypeError):
            if handle is None:
                keywords = {key: _literal(value) for key, value in kwargs.items()}
                self.literals[-1] = [_literal(value) for value in args], keywords
        return super().call(handle, name, args, kwargs)


def _call_code(function: str, names: list[str], args: list[str], kwargs: dict[str, str]) -> str:
    taken = {"np", "inf", "nan", "code", "replay", *kwargs}
    names = [f"{name}_" if name in taken else name for name in names[: len(args)]]
    names += [f"argument_{number + 1}" for number in range(len(names), len(args))]
    lines = [
        f"{name} = {value}".replace("\n", "\n" + " " * (len(name) + 3))
        for name, value in zip(names, args, strict=True)
    ]
    call = ", ".join([*names, *(f"{key}={value}" for key, value in kwargs.items())])
    return "\n".join(
        ["code = replay.your_code()", "", *lines, "", f"result = code.{function}({call})"]
    )


def _literal(value: Any) -> str:
    return pprint.pformat(_plain(value), width=90, compact=True, sort_dicts=False)


@dataclass(frozen=True, repr=False)
class _Array:
    array: np.ndarray

    def __repr__(self) -> str:
        dtype = "" if self.array.dtype == float else f", {self.array.dtype.name!r}"
        shape = "" if self.array.size else f".reshape({self.array.shape})"
        return f"np.array({_literal(self.array.tolist())}{dtype}){shape}"


def _plain(value: Any) -> Any:
    """The value as the student's code receives it. TypeError if it is passed by reference."""
    match value:
        case np.generic():
            return value.item()
        case None | bool() | int() | float() | complex() | str():
            return value
        case np.ndarray():
            return _Array(value) if value.dtype.kind in "biufc" else _plain(value.tolist())
        case list() | tuple():
            return (list if isinstance(value, list) else tuple)(map(_plain, value))
        case dict():
            return {_plain(key): _plain(part) for key, part in value.items()}
    raise TypeError(type(value))
