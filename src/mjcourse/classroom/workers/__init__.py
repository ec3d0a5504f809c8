"""Test students' files: what to run, the long-lived processes that run it, and their pool."""

from mjcourse.classroom.workers.pool import WorkerPool, dask_pool, local_pool
from mjcourse.classroom.workers.results import GradeResult
from mjcourse.classroom.workers.spec import Conditions, GradingSpec

__all__ = ["Conditions", "GradeResult", "GradingSpec", "WorkerPool", "dask_pool", "local_pool"]
