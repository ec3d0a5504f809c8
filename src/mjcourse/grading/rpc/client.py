"""The RPC client: the `impl` proxy, which forwards a test's calls to the code under test."""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import asdict, astuple, replace
from functools import partial
from typing import Any, Literal, Self

from mjcourse.errors import InputError
from mjcourse.grading.failures import Fault
from mjcourse.grading.rpc.call_log import CallLog
from mjcourse.grading.rpc.codec import Codec, Message
from mjcourse.grading.rpc.load_plan import LoadPlan, LoadReport
from mjcourse.grading.rpc.server import RpcServer
from mjcourse.grading.rpc.source import Source
from mjcourse.grading.rpc.transport import InProcessTransport, SubprocessTransport, Transport
from mjcourse.grading.sandbox.limits import TEST_CLOCK_FACTOR, SandboxSpec
from mjcourse.grading.sandbox.xml_paths import refuse_outside_files
from mjcourse.units import Unit

Mode = Literal["child", "in_process", "debugger"]

DEFAULT_TIME_LIMIT_S = 5.0
_LOAD_LIMIT_FACTOR = 3  # A first import of matplotlib can be slow.
_MOST_RELOADS = 6
_MOST_NOTES = 10


class RpcClient(AbstractContextManager["RpcClient"]):
    """An RPC client for one unit's code. It loads it on the first call, and after a crash."""

    def __init__(
        self,
        unit: Unit,
        source: Source,
        mode: Mode = "child",
        time_limit_s: float = DEFAULT_TIME_LIMIT_S,
        sandbox: SandboxSpec | None = None,
        load_plan: LoadPlan | None = None,
    ) -> None:
        self._sandbox = sandbox
        self._unit = unit
        self._source = source
        self._mode = mode
        self._time_limit_s = time_limit_s
        self._codec = Codec(self.call)
        self._transport: Transport | None = self._start()
        self._makers: dict[int, str] = {}
        self._loaded = False
        self._load_fault: Fault | None = None
        self._plan = load_plan or LoadPlan()
        self.first_load: LoadReport | None = None
        self.log = CallLog()

    @property
    def impl(self) -> Any:
        """An object whose methods are the functions of the code under test."""
        return _ImplProxy(self)

    def call(self, handle: int | None, name: str, args: Any, kwargs: Any) -> Any:
        """Call a function of the module or, given a handle, a method of an object from it."""
        allowed_s = TEST_CLOCK_FACTOR * self._time_limit_s
        if self._sandbox and self.log.waited_s > allowed_s:
            raise Fault(f"In this test, your code took over {allowed_s:g} s in total.", "timeout")
        self._load()
        function = name if handle is None else self._makers.get(handle, "")
        call = self.log.begin(function, name, args, kwargs)
        request = {"handle": handle, "name": name, "arguments": self._codec.encode([args, kwargs])}
        asked_at = time.monotonic()
        reply = self._ask(request, f"{name}()", self._time_limit_s)
        self.log.waited_s += time.monotonic() - asked_at
        call.returned_at = reply.get("returned_at", "")
        if handle is None and reply["value"] is None:
            raise Fault(
                f"{call.returned_at}\n{name}() ended here and returned None."
                " Does every path through it reach a `return` with a value?".lstrip()
            )
        try:
            value = call.result = self._codec.decode(reply["value"])
            if handle is None:
                self._makers |= dict.fromkeys(_handles(reply["value"]), name)
        except (ValueError, TypeError, LookupError, ArithmeticError, RecursionError):
            raise Fault(f"The result of {name}() cannot be read as plain data.") from None
        if self._sandbox:
            refuse_outside_files(reply["value"], f"{name}()")
        return value

    def local_server(self) -> RpcServer:
        """Load the code, and return the server that holds it. Only if it runs in this process."""
        transport = self._transport
        assert isinstance(transport, InProcessTransport)
        transport.server.raises_at_load = False  # Skip a failing statement, as a check does.
        self._load()
        return transport.server

    def close(self) -> None:
        """Stop the code. A later call loads it again."""
        if self._transport:
            self._transport.close()
        self._transport, self._loaded = None, False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def _start(self) -> Transport:
        if self._sandbox:
            from mjcourse.grading.sandbox.child import SandboxedTransport  # Slow to import.

            return SandboxedTransport(self._call_back, self._sandbox, self._unit.off_limits)
        if self._mode == "child":
            return SubprocessTransport(self._call_back, self._unit.root)
        return InProcessTransport(self._call_back, debugging=self._mode == "debugger")

    def _load(self) -> None:
        if not self._loaded and not self._load_fault:
            try:
                reply = self._load_without_fatal_statements()
                self._loaded = True
                lists = (reply.get(key, []) for key in ("skipped", "rebound", "redefined"))
                report = LoadReport(self._plan, *lists)
                self.first_load = self.first_load or report
            except Fault as fault:
                # Cache the failure: a retry would fail or hang in the same way.
                self._load_fault = Fault(str(fault), fault.kind or "broken")
            except InputError as error:
                self._load_fault = Fault(str(error), "unreadable")
        if self._load_fault:
            raise Fault(str(self._load_fault), self._load_fault.kind)

    def _load_without_fatal_statements(self) -> Message:
        """Load the code. If a top-level statement hangs or crashes, restart and skip it."""
        load = {
            "path": str(self._source.path),
            "cells": [astuple(cell) for cell in self._source.cells()],
            "off_limits": self._unit.off_limits,
            "solution": str(self._unit.solution),
        }
        limit_s, reloads = _LOAD_LIMIT_FACTOR * self._time_limit_s, 0
        while True:
            transport = self._transport = self._transport or self._start()
            started, request = time.monotonic(), {"load": load | {"plan": asdict(self._plan)}}
            try:
                return self._ask(request, "The code outside your functions", limit_s)
            except Fault as fault:
                key, began = transport.running
                if self._transport or not key or (reloads := reloads + 1) > _MOST_RELOADS:
                    raise
                reason = (
                    "It did not end within the time limit."
                    if fault.kind == "timeout"
                    else "It ended the Python process, or ran out of memory."
                )
                self._plan = replace(self._plan, skips=self._plan.skips | {key: reason})
                self.log = CallLog()
                # Allow the time that the earlier statements took, plus one call's limit.
                limit_s = min(began - started, limit_s) + self._time_limit_s

    def _ask(self, request: Message, subject: str, time_limit_s: float) -> Message:
        self._transport = self._transport or self._start()
        reply = self._transport.ask(request | {"time_limit_s": time_limit_s})
        self.log.printed.extend(*reply.get("printed", ("", 0)))
        self.log.notes += [note for note in reply.get("notes", []) if note not in self.log.notes]
        del self.log.notes[_MOST_NOTES:]
        if "value" in reply:
            return reply
        if "fault" in reply:
            raise Fault(reply["fault"], reply.get("kind", ""))

        self.close()
        if "spent" in reply:
            raise Fault(reply["spent"], "crashed")
        place = reply.get("stuck") or self._source.name
        if "stuck" in reply:
            raise Fault(
                f"{place}\n{subject} was still running here after {time_limit_s:g} s, and was"
                " stopped. Is there a loop whose condition never changes?",
                "timeout",
            )
        raise Fault(
            f"{place}\n{subject} ended the Python process that ran it."
            " Look for os._exit, or for an array too large for memory.",
            "crashed",
        )

    def _call_back(self, request: Message) -> Message:
        """Run one of the test's callbacks on behalf of the code under test."""
        try:
            if request["name"] != "__call__":
                raise TypeError(f"it can only be called, and has no .{request['name']}()")
            function: Any = self._codec.lent[request["callback"]]
            args, kwargs = self._codec.decode(request["arguments"])
            if self._sandbox:
                refuse_outside_files(request["arguments"], "your code")
            return {"value": self._codec.encode(function(*args, **kwargs))}
        except Exception as error:
            return {"error": f"{type(error).__name__}: {error}"}


class _ImplProxy:
    def __init__(self, connection: RpcClient) -> None:
        self._connection = connection

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name.startswith("_"):
            raise AttributeError(name)
        return partial(self._call, name)

    def _call(self, name: str, /, *args: Any, **kwargs: Any) -> Any:
        return self._connection.call(None, name, args, kwargs)


def _handles(encoded: Any) -> Iterator[int]:
    """The objects that a reply passes by reference."""
    if isinstance(encoded, dict) and isinstance(encoded.get("handle"), int):
        yield encoded["handle"]
    elif isinstance(encoded, dict | list):
        for part in encoded.values() if isinstance(encoded, dict) else encoded:
            if isinstance(part, dict | list):
                yield from _handles(part)
