"""Let nbgrader grade files with any name, and export a blank score for ungraded work."""

import json
from pathlib import Path
from typing import Any

from nbformat import NotebookNode, reads, v4
from nbgrader.api import Gradebook
from nbgrader.coursedir import CourseDirectory
from nbgrader.plugins import CsvExportPlugin

from mjcourse.classroom.integrations.single_submission import grade_submission
from mjcourse.classroom.submission_records import MOST_FILES_TESTED, SubmissionFiles
from mjcourse.classroom.submissions import collect_one
from mjcourse.classroom.workers import GradingSettings, GradingSpec, local_pool
from mjcourse.errors import InputError
from mjcourse.grading.notebook.seeds import find_seed, private_unit
from mjcourse.grading.rpc.source import Source
from mjcourse.io.output import write_file
from mjcourse.io.text import decode_source, read_source
from mjcourse.units import Unit
from mjcourse.units.starters import starter_body

_PLACEHOLDER = json.dumps({"cells": [], "metadata": {}, "nbformat": 4, "nbformat_minor": 5})
_STUDENT_COLUMN, _SCORE_COLUMNS = 3, slice(-4, -1)


def add_placeholder_notebook(notebooks: list[str], **others: Any) -> None:
    """Add an empty placeholder notebook, since nbgrader skips notebooks with other names."""
    folder = Path(notebooks[0]).parent
    if not _is_ours(Path.cwd(), folder.name):
        return
    if link := next((path for path in folder.rglob("*") if path.is_symlink()), None):
        raise InputError(f"{link} is a link, and nbgrader would copy its target. Delete it.")
    if not (expected := folder / f"{folder.name}.ipynb").exists():
        expected.write_text(_PLACEHOLDER, encoding="utf-8")
        notebooks.append(str(expected))


def remove_placeholder_notebook(notebooks: list[str], **others: Any) -> None:
    for path in map(Path, notebooks):
        if path.stat().st_size == len(_PLACEHOLDER) and read_source(path) == _PLACEHOLDER:
            path.unlink()


def best_work(
    folder: Path, source: Path, tests: str, may_run_unsandboxed: bool
) -> tuple[SubmissionFiles, str] | None:
    """The best of a student's files, and a note that names it; None if it is the usual notebook.

    `source` is the assignment's notebook, and `tests` the unit's folder beside it.
    """
    unit = Unit.load(source.parent / tests)
    starter = _released_code(source)
    submission = collect_one(folder, unit, starter)
    files = submission.attempt.files
    if [file.path for file in files] in ([source.name], []):
        return None
    if len(files) == 1:
        return submission.works[files[0].work], f"{files[0].path} counted."
    unit = private_unit(unit, source.parent) or unit
    conditions = GradingSettings(find_seed(unit.id, source.parent).seed)
    spec = GradingSpec.of(unit, conditions, [Path.cwd()], may_run_unsandboxed)
    with local_pool(1) as pool:
        assessment = grade_submission(submission, spec, pool)
    if assessment.work is None:
        raise InputError(
            f"{folder} has more than {MOST_FILES_TESTED} files that may be the work. Keep only one."
        )
    return assessment.work, assessment.notes[0]


def cells_of(work: SubmissionFiles) -> list[NotebookNode]:
    text = decode_source(work.files[work.main])
    if work.main.endswith(".ipynb"):
        return reads(text, 4).cells  # type: ignore[no-untyped-call]
    return [v4.new_code_cell(text)]  # type: ignore[no-untyped-call]


class ExportGraded(CsvExportPlugin):  # type: ignore[misc]
    """nbgrader's own table, with a blank for work that was handed in and has no result."""

    def export(self, gradebook: Gradebook) -> None:
        super().export(gradebook)
        path, folders = Path(self.to or "grades.csv"), CourseDirectory(config=self.config)
        rows = [line.split(",") for line in read_source(path).splitlines()]
        for row in rows[1:]:
            assignment, student = row[0], row[_STUDENT_COLUMN]
            submitted, graded = (
                Path(folders.format_path(step, student, assignment))
                for step in (folders.submitted_directory, folders.autograded_directory)
            )
            is_ungraded = submitted.exists() and not (graded / f"{assignment}.ipynb").exists()
            if is_ungraded and _is_ours(Path(folders.root), assignment):
                row[_SCORE_COLUMNS] = ["", "", ""]
                self.log.warning("%s has no score in %s: it is not graded.", student, assignment)
        write_file(path, "".join(",".join(row) + "\n" for row in rows))


def _is_ours(course: Path, assignment: str) -> bool:
    source = course / "source" / assignment / f"{assignment}.ipynb"
    return source.is_file() and '"mjcourse": {' in read_source(source)


def _released_code(source: Path) -> str:
    """The starter code, derived from the source notebook's solution."""
    solution = "\n\n".join(cell.code for cell in Source(source).cells())
    return starter_body(solution, source)
