"""Read the current kernel's notebook, as it would be submitted."""

import functools
import json
import os
from pathlib import Path
from typing import Any

from mjcourse.errors import InputError
from mjcourse.grading.engine.check import modified_ns
from mjcourse.grading.rpc.source import Source, only_runs_tests
from mjcourse.io.text import read_source


class CurrentNotebook:
    """The saved file, with the edits that have been run since it was saved.

    The kernel's namespace cannot be used: it keeps a function whose cell was deleted, and has no
    trace of a cell that failed, so the notebook could pass here and fail when it is graded.
    """

    def __init__(self, default_name: str, shell: Any) -> None:
        self.path = _locate(default_name, shell.user_ns if shell else {})
        self._runs = _watch_runs(shell, self.path) if shell else {}

    def text(self) -> str:
        """The notebook's JSON."""
        if not self.path.is_file():
            raise InputError(
                f"The tests read this notebook from {self.path}, but that file does not exist."
                " Save the notebook in its original folder. If you have renamed it, restart the"
                " kernel."
            )
        saved_at, text = modified_ns(self.path), read_source(self.path)
        Source(self.path, text).cells()  # Raises if the file is not a notebook.
        notebook = json.loads(text)
        by_id = {cell.get("id"): cell for cell in notebook["cells"]}
        saved = {"".join(cell.get("source", "")).strip() for cell in notebook["cells"]}
        for cell_id, (file_time, code) in self._runs.items():
            if file_time != saved_at:
                continue
            if cell_id in by_id:
                by_id[cell_id].update(cell_type="code", source=code)
            elif code.strip() not in saved:
                raise InputError(
                    "You have run a cell that is not saved yet."
                    " Save the notebook (Ctrl+S, or ⌘S), and run this cell again."
                )
        return json.dumps(notebook)


@functools.cache  # Rerunning the set-up cell must not lose the recorded edits.
def _watch_runs(shell: Any, path: Path) -> dict[str, tuple[int, str]]:
    """A live dict from cell id to (the file's mtime when the cell ran, the code that ran)."""
    runs = {}

    def note(run: Any) -> None:
        # Editors also run code of their own, with store_history off.
        if run.store_history and run.raw_cell.strip() and not only_runs_tests(run.raw_cell):
            runs[run.cell_id or run.raw_cell] = (modified_ns(path), run.raw_cell)

    shell.events.register("pre_run_cell", note)
    return runs


def _locate(default_name: str, variables: dict[str, Any]) -> Path:
    """Find the notebook. VS Code and Jupyter give the kernel its name, as it may be a copy."""
    reported = variables.get("__vsc_ipynb_file__") or os.environ.get("JPY_SESSION_NAME", "")
    name = Path(reported).name
    trusted = name.endswith(".ipynb") and "NBGRADER_EXECUTION" not in os.environ
    return Path.cwd() / (name if trusted else default_name)
