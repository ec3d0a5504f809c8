"""Find the candidate files to test in an attempt, by their contents instead of their names."""

import re
from dataclasses import dataclass

from mjcourse.classroom.message_text import some_of
from mjcourse.classroom.safe_zip import MB
from mjcourse.classroom.submissions.code_outline import CodeOutline
from mjcourse.classroom.submissions.contents import SubmissionContents, SubmittedFile
from mjcourse.classroom.submissions.file_names import (
    is_code,
    is_course_file,
    is_solution,
    is_starter,
    split_name,
    strip_copy_suffix,
)
from mjcourse.io.text import MAX_FILE_BYTES, read_source
from mjcourse.units import Unit
from mjcourse.units.starters import BEGIN, issued_starter

_MAY_HOLD_CODE = ("", ".txt", ".pyw")
_USES_THE_TOOLS = re.compile(rb"mjcourse\.(grading|publishing)|import pytest")
_NOTEBOOK = re.compile(rb'\s*\{\s*"(cells|metadata|nbformat)"')
_SCRIPT = re.compile(rb"^def \w+\(", re.MULTILINE)  # In a notebook, a quote would stand before it.


def _is_notebook(name: str, data: bytes) -> bool:
    """Decide by the contents, since students rename scripts as notebooks and the reverse."""
    is_named_so = split_name(name)[1] == ".ipynb"
    return bool(_NOTEBOOK.match(data)) or (is_named_so and not _SCRIPT.search(data))


@dataclass(frozen=True)
class Candidate:
    file: SubmittedFile
    data: bytes
    outline: CodeOutline

    @property
    def suffix(self) -> str:
        return ".ipynb" if _is_notebook(self.file.name, self.data) else ".py"


class CandidateFinder:
    """Finds a student's work by comparing files with one unit's starter and reference."""

    def __init__(self, unit: Unit, starter: str = "") -> None:
        self._unit = unit
        self._stubs = CodeOutline.of((starter or issued_starter(unit)).encode()).stubs
        reference = read_source(unit.solution) if unit.solution.is_file() else ""
        self._reference = CodeOutline.of(reference.encode()).fingerprint

    def read_code(self, contents: SubmissionContents) -> list[Candidate]:
        """Every file of code that is the student's own."""
        found = []
        for file in contents.files:
            is_text = split_name(file.name)[1] in _MAY_HOLD_CODE and file.entry.size < MB
            if not (is_code(file.name) or is_text):
                continue
            if (data := contents.try_to_read(file, MAX_FILE_BYTES)) is not None:
                outline = CodeOutline.of(data, _is_notebook(file.name, data))
                if is_code(file.name) or outline.definitions.keys() & self._stubs.keys():
                    found.append(Candidate(file, data, outline))
        # Gradescope's staff upload the reference alone, to try the autograder.
        is_alone = len(found) == 1 and not contents.skipped and is_solution(found[0].file.name)
        return [one for one in found if is_alone or not self._is_the_courses(one)]

    def choose(self, code: list[Candidate]) -> list[Candidate]:
        """The files that hold work. If none does, one whose test will tell the student why."""
        written = {one.file.path: one.outline.written(self._stubs) for one in code}
        supplied = {one.file.path: self._supplied(one, code, written) for one in code}
        most = [supplied[path] for path, names in written.items() if names]

        def holds_work(one: Candidate) -> bool:
            """False for a script that only imports what another file fully supplies."""
            names = supplied[one.file.path]
            gathers = names and (is_starter(one.file.name) or not any(names <= m for m in most))
            return bool(written[one.file.path] or gathers)

        def likeliest_first(one: Candidate) -> tuple[bool, bool, int, str]:
            name, path = one.file.name, one.file.path
            has_stubs = bool(one.outline.definitions.keys() & self._stubs.keys())
            return not is_starter(name), not has_stubs, len(one.file.parts), path

        ordered = sorted(code, key=likeliest_first)
        return list(filter(holds_work, ordered)) or ordered[:1]

    def why_none(self, contents: SubmissionContents) -> str:
        if contents.troubles:
            return " ".join(list(dict.fromkeys(contents.troubles))[:3])
        if contents.other_units:
            others = some_of(contents.other_units)
            return f"The submission contains {others}, but no starter of {self._unit.label}."
        if not contents.files:
            return "The submission is empty."
        return (
            "There is nothing to test in"
            f" {some_of([file.path for file in contents.files])}. Submit starter.py or a"
            " notebook, alone or in a .zip file."
        )

    def _supplied(
        self, one: Candidate, code: list[Candidate], written: dict[str, set[str]]
    ) -> set[str]:
        """The starter's functions that the file writes, or imports by name or with a star."""
        modules = {module.rpartition(".")[2] for module in one.outline.star_imports}
        starred = [
            written[other.file.path] | (other.outline.imported & self._stubs.keys())
            for other in (code if modules else [])
            if split_name(strip_copy_suffix(other.file.name)[0])[0] in modules
        ]
        return written[one.file.path].union(one.outline.imported & self._stubs.keys(), *starred)

    def _is_the_courses(self, one: Candidate) -> bool:
        """Whether it is the course's solution or test. A student's file may have such a name."""
        if is_solution(one.file.name):
            return one.outline.fingerprint == self._reference or BEGIN.encode() in one.data
        if not is_course_file(one.file.name):
            return False
        return bool(_USES_THE_TOOLS.search(one.data)) or not one.outline.written(self._stubs)
