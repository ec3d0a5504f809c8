"""Run the search in a child process, which can be killed whatever an edited program does."""

import contextlib
import json
import os
import subprocess
import sys
import time
import traceback
from pathlib import Path
from typing import Any

import msgspec

from mjcourse.grading.diagnosis.findings import Findings
from mjcourse.grading.engine.settings import Settings
from mjcourse.grading.rpc.load_plan import LoadPlan
from mjcourse.grading.rpc.transport import CHILD_VARIABLES
from mjcourse.units import Unit

LIMIT_S = 25.0
_MEMORY_BYTES = 8 << 30
_KEEP_CACHES = ("numba", "importlib", "_frozen_importlib", "mjcourse.compiled")
_CHANGES_FILES = {
    "os.remove",
    "os.rename",
    "os.rmdir",
    "os.truncate",
    "shutil.rmtree",
    "os.system",
    "subprocess.Popen",
}


class SearchProcess:
    """It starts at once, so that the caller can run the tests meanwhile."""

    def __init__(self, unit: Unit, settings: Settings) -> None:
        job = {
            key: getattr(settings, key) for key in ("impl", "seed", "extensions", "time_limit_s")
        }
        job |= {"unit": str(unit.folder), "plan": settings.load_plan or LoadPlan()}
        self._ends_at = time.monotonic() + LIMIT_S
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, msgspec.json.encode(job).decode()],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            env=os.environ | CHILD_VARIABLES,
        )

    def findings(self) -> Findings:
        """Wait for the end, or for the time limit. The last complete answer counts."""
        try:
            output, _ = self._process.communicate(
                timeout=max(self._ends_at - time.monotonic(), 0.1)
            )
        except subprocess.TimeoutExpired:
            self._process.kill()
            output, _ = self._process.communicate()
        for line in reversed(output.splitlines()):
            with contextlib.suppress(msgspec.DecodeError):
                return msgspec.json.decode(line, type=Findings)
        return Findings()

    def close(self) -> None:
        with self._process:  # Leaving it closes the pipe, and waits.
            self._process.kill()


class _FileGuard:
    """An edited program may compute any path, so it may change only what the original did."""

    def __init__(self, own_file: str) -> None:
        self._own_file, self._changed = own_file, set[str]()
        self.is_editing = False

    def audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
        if not (writes or event in _CHANGES_FILES):
            return
        change = f"{event} {arguments[:2]}"
        if not self.is_editing:
            self._changed.add(change)
        elif change not in self._changed and self._is_the_students():
            raise PermissionError("An edit may not change other files.")

    def _is_the_students(self) -> bool:
        for frame, _ in traceback.walk_stack(sys._getframe()):
            if str(frame.f_globals.get("__name__")).startswith(_KEEP_CACHES):
                return False
            if frame.f_code.co_filename.startswith(self._own_file):
                return True
        return False


def _serve(job: dict[str, Any]) -> None:
    from mjcourse.grading.diagnosis.search.searcher import search
    from mjcourse.grading.rpc.worker import detach_standard_streams

    _, answers = detach_standard_streams()
    if sys.platform == "linux":
        import resource

        with contextlib.suppress(ValueError):  # The limit may be lower already.
            resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY_BYTES, _MEMORY_BYTES))
    unit = Unit.load(Path(job.pop("unit")))
    settings = Settings(load_plan=LoadPlan(**job.pop("plan")), **job)
    path = settings.source(unit).path
    sys.path.append(str(path.parent))
    guard = _FileGuard(str(path))
    sys.addaudithook(guard.audit)
    for findings in search(unit, settings):
        answers.write(msgspec.json.encode(findings) + b"\n")
        answers.flush()
        guard.is_editing = True  # The first findings come before any edit.


if __name__ == "__main__":
    _serve(json.loads(sys.argv[1]))
    os._exit(0)  # The student's code may have left threads.
