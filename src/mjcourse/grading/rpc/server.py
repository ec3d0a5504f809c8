"""The RPC server: load the student's module, and handle call requests with plain data."""

import contextlib
import inspect
import itertools
import operator
import sys
import traceback
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

from mjcourse.errors import did_you_mean
from mjcourse.grading.rpc.codec import Message, ResultCodec
from mjcourse.grading.rpc.import_guard import ImportGuard, NotAllowedError
from mjcourse.grading.rpc.load_plan import LoadPlan
from mjcourse.grading.rpc.loader import FailureCause, StatementLoader
from mjcourse.grading.rpc.output_capture import OutputCapture
from mjcourse.grading.rpc.source_map import Cell, SourceMap
from mjcourse.grading.rpc.substitution import substitute

_module_numbers = itertools.count()
_MOST_NOTES = 3


class _Skipped(Exception):
    """The test called a function whose definition was skipped."""

    def __init__(self, problem: FailureCause) -> None:
        super().__init__(problem.explanation)
        self.problem = problem


class RpcServer:
    """Handles `load` and `call` requests. `call_back` sends a call to one of the test's callbacks.

    `announce` is called before each top-level statement. With `own_process`, the interpreter may
    be changed permanently. With `debugging`, exceptions and output are not captured, so
    that pdb stops in the student's own frame.
    """

    def __init__(
        self,
        call_back: Callable[[Message], Message],
        announce: Callable[[str], object],
        own_process: bool = False,
        debugging: bool = False,
    ) -> None:
        self._call_back = call_back
        self._announce = announce
        self._own_process = own_process
        self._debugging = self.raises_at_load = debugging
        self._codec = ResultCodec(self._call_test)
        self._module = ModuleType(f"code_under_test_{next(_module_numbers)}")
        self._listing = SourceMap([])
        self._loader = StatementLoader(self._listing, LoadPlan(), announce)
        self._output = OutputCapture()
        self._notes: list[str] = []
        self.invoke: Callable[..., Any] = operator.call
        """A replay puts the debugger here."""

    def answer(self, request: Message) -> Message:
        """Handle a request. The reply has a `value` or a `fault`, and the captured output."""
        try:
            with self._capturing_output():
                reply = self._load(**request["load"]) if "load" in request else self._call(request)
        except BaseException as error:
            if self._debugging or (isinstance(error, KeyboardInterrupt) and not self._own_process):
                raise
            # The memory may still be allocated, so the next test gets a new process.
            key = "spent" if isinstance(error, MemoryError) else "fault"
            problem = error.problem if isinstance(error, _Skipped) else self._loader.diagnose(error)
            reply = {key: problem.explanation, "kind": problem.kind}
        return reply | self._captured_output()

    @property
    def namespace(self) -> dict[str, Any]:
        return vars(self._module)

    def timeout_reply(self, frame: FrameType | None) -> Message:
        """The reply to a request that timed out in this frame."""
        # The endless loop may be in a caller of the line that happens to be running.
        trail = self._listing.trail(list(traceback.walk_stack(frame))[::-1]) if frame else []
        return {"stuck": "\n".join(trail)} | self._captured_output()

    def _load(
        self,
        path: str,
        cells: list[list[str]],
        off_limits: list[str],
        solution: str,
        plan: dict[str, Any],
    ) -> Message:
        own_cells, folder = [Cell(*fields) for fields in cells], Path(path).parent
        # After a MemoryError the code may still hold the memory, so it needs a new process.
        fatal = (MemoryError,) if self._own_process else (MemoryError, KeyboardInterrupt)
        self._listing, load_plan = SourceMap(own_cells), LoadPlan(**plan)
        self._loader = loader = StatementLoader(
            self._listing,
            load_plan,
            self._announce,
            (BaseException,) if self.raises_at_load else fatal,
        )
        guard = ImportGuard(off_limits, folder, Path(solution))
        guard.own_modules = {cell.module: self._module for cell in own_cells if cell.module}
        builtins = guard.builtins(self._debugging)
        if self._own_process:
            loader.load_helpers_from(folder, builtins)
            if path != solution:
                guard.install_hooks()
        vars(self._module).update(__file__=path, __builtins__=builtins)
        sys.modules[self._module.__name__] = self._module  # Dataclasses look their module up.
        loader.run(own_cells, vars(self._module))
        substitute(vars(self._module), load_plan.replacements, load_plan.public_names)
        return {
            "value": None,
            "skipped": loader.notes(),
            "rebound": loader.rebound[:_MOST_NOTES],
            "redefined": loader.redefined[-_MOST_NOTES:],
        }

    def _call(self, request: Message) -> Message:
        function = self._find(request["handle"], request["name"])
        args, kwargs = self._codec.decode(request["arguments"])
        self._check_signature(function, request["name"], args, kwargs)
        with _first_frame_of(function) as frames:
            value = self.invoke(function, *args, **kwargs)
        returned_at = [
            self._listing.quote(frame.f_code.co_filename, frame.f_lineno) for frame in frames
        ]
        return {"value": self._codec.encode(value), "returned_at": "".join(returned_at)}

    def _find(self, handle: int | None, name: str) -> Callable[..., Any]:
        owner = self._module if handle is None else self._codec.lent[handle]
        found = getattr(owner, name, None)
        if callable(found):
            return found
        if found is None and handle is None and (problem := self._loader.why_missing(name)):
            raise _Skipped(problem)
        holder = Path(str(self._module.__file__)).name if handle is None else type(owner).__name__
        if found is not None:
            raise NotAllowedError(
                f"In {holder}, {name} is a {type(found).__name__}, not a function."
                " Give the variable another name."
            )
        similar = did_you_mean(name, (other for other in dir(owner) if not other.startswith("_")))
        raise NotAllowedError(
            f"{holder} has no function {name}(), which the tests call. Define it under that name."
            + similar.replace("Did you mean", "Did you rename it to")
        )

    def _check_signature(self, function: Any, name: str, args: Any, kwargs: Any) -> None:
        if not inspect.isfunction(function):
            return
        try:
            _signature(function).bind(*args, **kwargs)
        except TypeError as error:
            code = function.__code__
            raise NotAllowedError(
                f"{self._listing.quote(code.co_filename, code.co_firstlineno)}\nThe test's call"
                f" does not match the parameters of {name}(): {error}. Keep the starter's"
                " parameters and defaults."
            ) from None

    def _call_test(self, handle: int, name: str, args: Any, kwargs: Any) -> Any:
        arguments = self._codec.encode([args, kwargs])
        reply = self._call_back({"callback": handle, "name": name, "arguments": arguments})
        if "error" in reply:
            raise NotAllowedError(f"The function that the test gave you failed: {reply['error']}")
        return self._codec.decode(reply["value"])

    @contextlib.contextmanager
    def _capturing_output(self) -> Iterator[None]:
        self._output = OutputCapture(self._running_place)
        self._notes = []
        with contextlib.ExitStack() as stack:
            if not self._debugging:
                stack.enter_context(contextlib.redirect_stdout(self._output))
                stack.enter_context(contextlib.redirect_stderr(self._output))
                stack.enter_context(warnings.catch_warnings())
                warnings.showwarning = self._note_warning
            yield

    def _note_warning(self, message: Warning | str, *details: object, **more: object) -> None:
        if len(self._notes) < _MOST_NOTES and (place := self._running_place()):
            self._notes.append(f"{place}: {str(message)[:200]}")

    def _running_place(self) -> str:
        return self._listing.place(*self._listing.running_line(sys._getframe()))

    def _captured_output(self) -> Message:
        notes = list(self._notes)
        if place := self._output.flooded_at:
            notes.append(f"{place}: this line prints a lot, which makes the tests slow.")
        return {"printed": [self._output.kept, self._output.lines], "notes": notes}


def _signature(function: Callable[..., Any]) -> inspect.Signature:
    if sys.version_info >= (3, 14):
        from annotationlib import Format

        # Annotations are evaluated only now, and may name a module whose import was skipped.
        return inspect.signature(function, annotation_format=Format.FORWARDREF)
    return inspect.signature(function)


@contextlib.contextmanager
def _first_frame_of(function: object) -> Iterator[list[FrameType]]:
    """Capture a function's frame on entry. After the call, its f_lineno is the `return` line."""
    frames: list[FrameType] = []
    code = getattr(function, "__code__", None)

    def catch(frame: FrameType, event: str, argument: object) -> None:
        if frame.f_code is code:
            frames.append(frame)
            sys.setprofile(None)

    catching = code is not None and sys.getprofile() is None
    if catching:
        sys.setprofile(catch)
    try:
        yield frames
    finally:
        if catching:
            sys.setprofile(None)
