"""`@sandboxed`: under the grader, run one of a test's own functions in a sandbox."""

from __future__ import annotations

import contextlib
import functools
import inspect
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar

if TYPE_CHECKING:
    from mjcourse.grading.sandbox.limits import SandboxSpec
    from mjcourse.units import Unit

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_runners: list[Callable[..., Any]] = [lambda function, args, kwargs: function(*args, **kwargs)]


def sandboxed(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Mark a function that passes a student's text to a parser or compiler, such as MuJoCo's.

    The grader runs it in a sandbox of its own, without the student's code or the rest of the test
    file. So it must import what it needs, and take and return plain data.
    """

    @functools.wraps(function)
    def call(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        return _runners[-1](function, args, kwargs)

    return call


@contextlib.contextmanager
def sandboxing_functions(sandbox: SandboxSpec, unit: Unit, time_limit_s: float) -> Iterator[None]:
    """Run each `@sandboxed` function in a subprocess, kept from its first call to block exit."""
    from mjcourse.grading.rpc.call_log import CallLog
    from mjcourse.grading.rpc.client import RpcClient
    from mjcourse.grading.rpc.source import Source

    connections: dict[str, RpcClient] = {}  # Keyed by source: probes re-import the test file.

    def run(function: Callable[..., Any], args: Any, kwargs: Any) -> Any:
        code = re.sub(r"(?s)\A.*?(?m:^)(?=def )", "", inspect.getsource(function), count=1)
        if code not in connections:
            root = Path(f"{sandbox.root}-{len(connections)}")
            source = Source(root / "function.py", code, label="the test")
            spec, free = replace(sandbox, root=root, files={}), replace(unit, off_limits=())
            connections[code] = stack.enter_context(
                RpcClient(free, source, "child", time_limit_s, spec)
            )
        connections[code].log = CallLog()
        return connections[code].call(None, function.__name__, args, kwargs)

    with contextlib.ExitStack() as stack:
        _runners.append(run)
        stack.callback(_runners.pop)
        yield
