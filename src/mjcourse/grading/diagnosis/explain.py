"""Summarise an exception in a student's code, showing only the student's own lines."""

import inspect
import traceback
from types import FrameType

from mjcourse.errors import did_you_mean
from mjcourse.grading.rpc.import_guard import NotAllowedError
from mjcourse.grading.rpc.source_map import SourceMap

_LONGEST_MESSAGE = 400


def explain(error: BaseException, listing: SourceMap) -> str:
    """The student's lines in the traceback, followed by the cause of the error."""
    if isinstance(error, SyntaxError) and error.filename in listing.cells:
        place = listing.quote(error.filename, error.lineno or 1)
        if "U+FFFD" in error.msg:
            return f"{place}\nThis line has a character that is not UTF-8. Save the file as UTF-8."
        return f"{place}\n{type(error).__name__}: {error.msg}"

    frames = listing.own_frames(traceback.walk_tb(error.__traceback__))
    innermost = frames[-1][0] if frames else None
    if isinstance(error, NotImplementedError) and innermost and not error.args:
        return _not_written(innermost, listing.place(innermost.f_code.co_filename, frames[-1][1]))

    return "\n".join([*listing.trail(frames), _cause(error, innermost)])


def _not_written(frame: FrameType, place: str) -> str:
    name = frame.f_code.co_name
    function = frame.f_globals.get(name)
    purpose = (inspect.getdoc(function) or "").partition("\n")[0] if function else ""
    return f"Write {name}() at {place}, in place of `raise NotImplementedError`.\n{purpose}".strip()


def _cause(error: BaseException, frame: FrameType | None) -> str:
    if isinstance(error, NotAllowedError):
        return str(error)
    if isinstance(error, SystemExit):
        return "Your code called exit(), so the test got no answer. Return a value instead."
    if isinstance(error, MemoryError):
        return "MemoryError: your code ran out of memory. Look for a huge array, or a growing list."
    if isinstance(error, RecursionError):
        return "RecursionError: a function keeps calling itself. Use a loop, or add a base case."
    cause = f"{type(error).__name__}: {str(error)[:_LONGEST_MESSAGE]}".rstrip(": ")
    if "multiply sequence by non-int" in cause:
        return f"{cause}. A list or a tuple is not a vector: convert it with np.array()."
    if isinstance(error, NameError) and error.name and frame:
        suggestion = did_you_mean(error.name, [*frame.f_locals, *frame.f_globals])
        return f"{cause}.{suggestion}"
    return cause
