"""Work on many series, shared among processes."""

import gc
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TypeVar

import scipy.linalg  # noqa: F401  (numba would load SciPy's BLAS later, when its threads are past limiting)
from threadpoolctl import threadpool_limits

from predictability.assessment.warmup import ensure_compiled
from predictability.errors import failure_reason
from predictability.numerics.arrays import whole_number
from predictability.runtime.workers import available_cores, has_backend, map_in_processes, map_on_backend
from predictability.series import Series

Result = TypeVar("Result")

MAX_JOBS = 1024
_SERIES_COST = 500  # what a series costs besides its values, counted in values
_BATCH_COST = 10_000  # enough work to make the trip to a worker negligible

_limiting = threading.Lock()
_limits: list[threadpool_limits] = []


def map_series(
    work: Callable[[Series], Result],
    failed: Callable[[Series, str], Result],
    series: Sequence[Series],
    jobs: int | None,
    on_progress: Callable[[int], object],
) -> list[Result]:
    """`work` of each series, or `failed` with the reason. The results do not depend on `jobs`.

    `on_progress` is told how many more series are done.
    """
    processes = available_cores() if jobs is None else whole_number("jobs", jobs, 1, MAX_JOBS)
    task, batches = partial(_work_on_batch, work, failed), _batches(series)
    if has_backend():
        done = map_on_backend(partial(_once_compiled, task), batches, jobs, lambda batch: on_progress(len(batch)))
    else:
        ensure_compiled(processes)
        done = map_in_processes(task, batches, processes, lambda batch: on_progress(len(batch)))
    return [result for batch in done for result in batch]


def _once_compiled(task: Callable[[list[Series]], Result], batch: list[Series]) -> Result:
    ensure_compiled()  # the caller's cache may be on another computer
    return task(batch)


def _batches(series: Sequence[Series]) -> list[list[Series]]:
    batches: list[list[Series]] = []
    cost = _BATCH_COST
    for one in series:
        if cost >= _BATCH_COST:
            batches.append([])
            cost = 0
        batches[-1].append(one)
        cost += _SERIES_COST + len(one.values)
    return batches


@contextmanager
def _one_blas_thread() -> Iterator[None]:
    """Their number changes the last bits of a sum. A worker may run several batches at once: the last restores it."""
    with _limiting:
        _limits.append(threadpool_limits(1))
    try:
        yield
    finally:
        with _limiting:
            _limits.pop().restore_original_limits()


@contextmanager
def _freeing_its_garbage() -> Iterator[None]:
    """A history and its fits refer to each other, and Python would let a gigabyte of them pile up before it looked."""
    gc.freeze()  # so that the search skips all older objects
    try:
        yield
    finally:
        gc.collect()
        gc.unfreeze()


def _work_on_batch(
    work: Callable[[Series], Result], failed: Callable[[Series, str], Result], batch: list[Series]
) -> list[Result]:
    results = []
    with _one_blas_thread(), _freeing_its_garbage():
        for series in batch:
            try:
                results.append(failed(series, series.problem) if series.problem else work(series))
            except Exception as error:  # one series must not cost the others
                results.append(failed(series, failure_reason(error)))
    return results
