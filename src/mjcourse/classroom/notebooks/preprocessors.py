"""Define the nbgrader preprocessors for our notebooks."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from nbformat import NotebookNode, read, v4
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import Execute, NbGraderPreprocessor
from nbgrader.utils import is_grade, is_solution, rmtree

from mjcourse.classroom.notebooks.source_notebook import EXTENSIONS_ID, SET_UP_ID
from mjcourse.classroom.notebooks.submission_hooks import best_work, cells_of
from mjcourse.errors import InputError
from mjcourse.grading.notebook.autograde import HOW_TO_OPT_OUT, OPT_OUT
from mjcourse.grading.notebook.unit_tests import NotPassed
from mjcourse.grading.rpc.source import only_runs_tests
from mjcourse.io.output import write_files
from mjcourse.units.starters import BEGIN, END

Notebook = NotebookNode
Cell = NotebookNode
Resources = Any

_TOP_LEVEL_REGION = re.compile(rf"^{BEGIN}\s*$.*?^[ \t]*{END}[ \t]*$\n?", re.DOTALL | re.MULTILINE)
# The first test cell runs all the tests. Each test has its own time limit on the student's code.
_CELL_LIMIT_S = 1800


class DropHelpers(NbGraderPreprocessor):  # type: ignore[misc]
    """Remove top-level solution regions, as in a starter. nbgrader's stub would raise there."""

    def preprocess(self, nb: Notebook, resources: Resources) -> tuple[Notebook, Resources]:
        for cell in nb.cells if "mjcourse" in nb.metadata else []:
            if cell.cell_type == "code" and is_solution(cell):
                code = _TOP_LEVEL_REGION.sub("", cell.source)
                cell.source = re.sub(r"\n{4,}", "\n\n\n", code).rstrip()
                if BEGIN not in code:  # nbgrader would take the whole cell for a solution.
                    del cell.metadata["nbgrader"]
        return nb, resources


class RestoreTests(NbGraderPreprocessor):  # type: ignore[misc]
    """Restore the source's test cells in a submission, even if they were edited or deleted."""

    def preprocess(self, nb: Notebook, resources: Resources) -> tuple[Notebook, Resources]:
        folders, names = CourseDirectory(config=self.config), resources["nbgrader"]
        assignment = names["assignment"]
        origin = Path(folders.format_path(folders.source_directory, ".", assignment))
        path = origin / f"{names['notebook']}.ipynb"
        source = read(path, 4) if path.is_file() else None  # type: ignore[no-untyped-call]
        if source is None or "mjcourse" not in source.metadata:
            nb.metadata.pop("mjcourse", None)
            return nb, resources

        nb.metadata["mjcourse"] = source.metadata["mjcourse"]
        nb.metadata.setdefault("kernelspec", source.metadata["kernelspec"])
        tests = source.metadata["mjcourse"]["tests"]
        submitted, graded = (
            Path(folders.format_path(step, names["student"], assignment))
            for step in (folders.submitted_directory, folders.autograded_directory)
        )
        if chosen := best_work(submitted, path, tests, bool(os.environ.get(OPT_OUT))):
            work, note = chosen
            nb.cells = [v4.new_raw_cell(note), *cells_of(work)]  # type: ignore[no-untyped-call]
            write_files(
                graded, {name: work.files[name] for name in work.files.keys() - {work.main}}
            )
        DropHelpers().preprocess(source, resources)  # nbgrader stores the cells as released.
        nb.cells = _with_our_tests(nb.cells, source.cells)
        nb.nbformat_minor = source.nbformat_minor
        for number, cell in enumerate(nb.cells, 1):
            cell["id"] = f"cell-{number}"

        # nbgrader overwrites our files, but would keep a test file that the student added.
        if (graded / tests).is_dir():
            rmtree(graded / tests)
        shutil.copytree(origin / tests, (graded / tests))
        return nb, resources


class ExecuteTests(Execute):  # type: ignore[misc]
    """Run only our cells. Student code runs in a child process, so it cannot alter the result."""

    def preprocess(
        self, nb: Notebook, resources: Resources = None, km: object = None
    ) -> tuple[Notebook, Resources]:
        graded = [cell for cell in nb.cells if is_grade(cell) and not is_solution(cell)]
        # An instructor's own test cell needs the student's functions in the kernel.
        self._ours_alone = "mjcourse" in nb.metadata and all(map(_is_ours, graded))
        if "mjcourse" in nb.metadata and not (self._ours_alone or os.environ.get(OPT_OUT)):
            raise InputError(
                "A graded cell that you added runs the student's code in the kernel, which has no"
                f" sandbox. Make it a test of the unit, or allow this. {HOW_TO_OPT_OUT}"
            )
        self.timeout_func = lambda cell: _CELL_LIMIT_S if _is_ours(cell) else self.timeout
        with _no_imports_from_the_current_folder() if self._ours_alone else nullcontext():
            return super().preprocess(nb, resources, km)

    def preprocess_cell(self, cell: Cell, resources: Resources, index: int) -> tuple[Cell, Any]:
        if _is_ours(cell) and _name(cell) == EXTENSIONS_ID:
            return cell, resources
        if not _is_ours(cell):
            skipped = self._ours_alone
            return (cell, resources) if skipped else super().preprocess_cell(cell, resources, index)

        cell, resources = super().preprocess_cell(cell, resources, index)
        # nbgrader treats any output on stderr as a failure.
        cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]
        for output in cell.outputs:
            if output.output_type == "error" and output.ename != NotPassed.__name__:
                # Raise, so that nbgrader reports an error instead of giving a zero.
                raise InputError(f"The tests could not run ({output.ename}). {output.evalue}")
        return cell, resources


def _with_our_tests(submitted: list[Cell], source: list[Cell]) -> list[Cell]:
    """The student's cells in their order, with our set-up before their code and our tests last."""
    roles = {_name(cell): cell for cell in source if _name(cell) and not _is_ours(cell)}
    cells = [cell for cell in submitted if not _is_ours(cell)]
    for cell in cells:
        original = roles.pop(_name(cell), None)
        cell.metadata.clear()
        if original and original.cell_type == cell.cell_type:
            cell.metadata["nbgrader"] = original.metadata["nbgrader"]
    ours = list(filter(_is_ours, source))
    first_code = next((n for n, cell in enumerate(cells) if cell.cell_type == "code"), len(cells))
    cells[first_code:first_code] = [cell for cell in ours if _name(cell) == SET_UP_ID]
    return cells + [cell for cell in ours if _name(cell) != SET_UP_ID]


def _is_ours(cell: Cell) -> bool:
    return cell.cell_type == "code" and only_runs_tests(cell.source)


def _name(cell: Cell) -> str:
    role = cell.metadata.get("nbgrader")
    return str(role.get("grade_id", "")) if isinstance(role, dict) else ""


@contextmanager
def _no_imports_from_the_current_folder() -> Iterator[None]:
    """The kernel starts in the student's folder, where a `numpy.py` would shadow NumPy."""
    was_set = "PYTHONSAFEPATH" in os.environ
    os.environ.setdefault("PYTHONSAFEPATH", "1")
    try:
        yield
    finally:
        if not was_set:
            del os.environ["PYTHONSAFEPATH"]
