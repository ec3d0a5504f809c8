"""Spread jobs over grading workers, on this machine or on a Dask cluster."""

import atexit
import contextlib
import functools
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from itertools import islice
from typing import IO, cast

import psutil

from mjcourse.classroom.submission_records import SubmissionFiles
from mjcourse.classroom.workers import temp_folder
from mjcourse.classroom.workers.follow_through import FollowThroughJob
from mjcourse.classroom.workers.results import GradeResult
from mjcourse.classroom.workers.spec import GradingSpec
from mjcourse.compiled.threads import thread_count
from mjcourse.errors import InputError
from mjcourse.units.shell_commands import install_command

READY = b"mjcourse worker ready\n"

_WORKER = [sys.executable, "-P", "-m", "mjcourse.classroom.workers.worker"]
_VARIABLES = {
    "MUJOCO_GL": "disable",
    "OPENBLAS_NUM_THREADS": "1",
    "PYTHONDONTWRITEBYTECODE": "",  # If set, pytest recompiles the tests for each student.
}
_MOST_JOBS = 500  # pytest leaks a little memory on each run, so workers are replaced.
_JOB_LIMIT_FACTOR = 240
_SHORTEST_JOB_LIMIT_S = 300.0
_CONNECT_LIMIT_S = 20
_MEMORY_A_WORKER_BYTES = 10**9

Worker = subprocess.Popen[bytes]
Job = SubmissionFiles | FollowThroughJob | None


class WorkerPool:
    """Starts a worker for each job that runs at once, and replaces one that dies or hangs.

    With a `cluster`, the jobs go to a pool of this kind on each of its machines.
    """

    def __init__(self, size: int, cluster: Executor | None = None) -> None:
        self._size = size
        self._executor = cluster or ThreadPoolExecutor(size)  # Each thread waits on one worker.
        self._grade = _grade_on_cluster if cluster else self.grade
        self._jobs_done: dict[Worker, int] = {}
        self._idle: list[Worker] = []
        self._closed = False
        self._lock = threading.Lock()

    def grade_all(
        self, spec: GradingSpec, jobs: Iterable[tuple[str, Job]]
    ) -> Iterator[tuple[str, GradeResult]]:
        """Yield each job's name and result as it finishes. Few jobs are in memory at a time."""
        waiting = iter(jobs)
        running: dict[Future[GradeResult], str] = {}
        while True:
            for name, work in islice(waiting, 3 * self._size - len(running)):
                running[self._executor.submit(self._grade, spec, work)] = name
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), _result_of(future)

    def grade(self, spec: GradingSpec, work: Job) -> GradeResult:
        """Test the files on this machine; without files, test the reference."""
        limit_s = max(_JOB_LIMIT_FACTOR * spec.conditions.time_limit_s, _SHORTEST_JOB_LIMIT_S)
        for _attempt in range(2):
            worker = self._acquire()
            alarm = threading.Timer(limit_s, worker.kill)
            alarm.daemon = True
            alarm.start()
            result = _send_job(worker, (spec, work), is_new=not self._jobs_done.get(worker))
            timed_out = alarm.finished.is_set()
            alarm.cancel()
            self._release(worker, is_alive=result is not None)
            if result or timed_out:
                return result or GradeResult(error="The tests did not end, and were stopped.")
        return GradeResult(error="The process that runs the tests died twice.")

    def close(self) -> None:
        with self._lock:
            self._closed = True
            workers = list(self._jobs_done)
        for worker in workers:
            self._release(worker, is_alive=False)
        self._executor.shutdown(wait=False)

    def _acquire(self) -> Worker:
        with self._lock:
            if self._closed:
                raise RuntimeError("Grading has been stopped.")
            if self._idle:
                return self._idle.pop()
            # multiprocessing would refuse to start a process on a Dask worker.
            pipe = subprocess.PIPE
            worker = subprocess.Popen(_WORKER, stdin=pipe, stdout=pipe, env=os.environ | _VARIABLES)
            self._jobs_done[worker] = 0
            return worker

    def _release(self, worker: Worker, is_alive: bool) -> None:
        with self._lock:
            jobs = self._jobs_done.pop(worker, _MOST_JOBS) + 1
            if is_alive and jobs < _MOST_JOBS:
                self._jobs_done[worker] = jobs
                self._idle.append(worker)
                return
        with contextlib.suppress(OSError), worker:
            worker.kill()
        worker.wait()
        temp_folder.remove_abandoned()


@contextlib.contextmanager
def local_pool(processes: int = 0) -> Iterator[WorkerPool]:
    """A pool of `processes` workers; by default one per core, as far as memory allows."""
    cores = thread_count(None)
    room = psutil.virtual_memory().available // _MEMORY_A_WORKER_BYTES
    with contextlib.closing(WorkerPool(processes or max(1, min(cores, room)))) as pool:
        yield pool


@contextlib.contextmanager
def dask_pool(address: str) -> Iterator[WorkerPool]:
    """One worker per thread of the Dask cluster. Its machines need mjcourse, but no shared disk."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError(f"--scheduler needs Dask: {install_command('dask')}") from None
    with contextlib.ExitStack() as stack:
        try:
            client = stack.enter_context(Client(address, timeout=_CONNECT_LIMIT_S))
            client.wait_for_workers(1, timeout=_CONNECT_LIMIT_S)
        except (OSError, ValueError) as error:
            raise InputError(
                f"No Dask scheduler with a worker answers at {address} ({error})."
                " Start one with `dask scheduler`, and its workers with `dask worker ADDRESS`."
            ) from None
        pool = WorkerPool(max(1, sum(client.nthreads().values())), client.get_executor(pure=False))
        yield stack.enter_context(contextlib.closing(pool))


def _send_job(worker: Worker, job: object, is_new: bool) -> GradeResult | None:
    """The result, or None if the worker died. Pickle is safe: no student code reaches the pipes."""
    requests, replies = cast(IO[bytes], worker.stdin), cast(IO[bytes], worker.stdout)
    try:
        if is_new:  # A customised interpreter may print a greeting first.
            next(line for line in replies if line.endswith(READY))
        pickle.dump(job, requests)
        requests.flush()
        return pickle.load(replies)
    except (OSError, ValueError, EOFError, StopIteration, pickle.UnpicklingError):
        return None


def _grade_on_cluster(spec: GradingSpec, work: Job) -> GradeResult:
    return _pool_of_this_machine().grade(spec, work)


@functools.cache
def _pool_of_this_machine() -> WorkerPool:
    """Workers persist between Dask tasks, so cached oracle results are reused."""
    pool = WorkerPool(1)
    atexit.register(pool.close)
    return pool


def _result_of(future: Future[GradeResult]) -> GradeResult:
    try:
        return future.result()
    except Exception as error:  # A cluster can fail in any way, and none is the student's fault.
        return GradeResult(error=f"{type(error).__name__}: {error}")
