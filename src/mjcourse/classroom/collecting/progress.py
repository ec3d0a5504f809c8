"""Tell how much of a starter a file fills in, from its text alone.

Nothing is parsed as Python: work with a syntax error is still work, and the parser can be made to
use gigabytes.
"""

import re
from dataclasses import dataclass

from mjcourse.errors import InputError
from mjcourse.files import decode_text
from mjcourse.grading.rpc.source import code_cells

_DEFINITION = re.compile(r"^(?:def|class) +(\w+).*(?:\n(?![^\s)]).*)*+", re.MULTILINE)
_PROSE = re.compile(r'"""(?s:.*?)(?:"""|\Z)|#.*')
_STUB = re.compile(r"raise NotImplementedError.*")
_STUB_MARK = "<stub>"


@dataclass(frozen=True)
class Progress:
    written: int = 0
    """How many of the starter's stubs it defines in its own way."""
    untouched: int = 0
    is_blank: bool = False
    is_readable: bool = True


class Stubs:
    """The functions and classes that a starter leaves to the student."""

    def __init__(self, starter: str) -> None:
        definitions = _definitions(_PROSE.sub("", starter))
        self._stubs = {name: code for name, code in definitions.items() if _STUB_MARK in code}

    def __len__(self) -> int:
        return len(self._stubs)

    def progress(self, data: bytes, is_notebook: bool) -> Progress:
        text = decode_text(data)
        code = _notebook_code(text) if is_notebook else text
        if code is None:
            mentioned = sum(f"def {name}(" in text for name in self._stubs)
            return Progress(written=mentioned, is_blank=not text.strip(), is_readable=False)
        code = _PROSE.sub("", code)
        definitions = _definitions(code)
        same = [
            definitions[name] == stub for name, stub in self._stubs.items() if name in definitions
        ]
        return Progress(same.count(False), same.count(True), is_blank=not code.strip())


def _definitions(code: str) -> dict[str, str]:
    """The last definition of each name, without the spacing that a formatter may change."""
    return {
        match[1]: "".join(_STUB.sub(_STUB_MARK, match[0]).split()).replace(",)", ")")
        for match in _DEFINITION.finditer(code)
    }


def _notebook_code(text: str) -> str | None:
    try:
        cells = code_cells(text, "the notebook")
    except InputError:
        return None
    return "\n".join(code for _, code in cells).replace("\r", "\n")
