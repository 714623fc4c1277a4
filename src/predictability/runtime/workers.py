"""Share work among processes, or among the workers of a joblib backend that the user has set, such as Dask's.

On one computer the caller works too, and starts workers only once the work has proved long; `joblib.Parallel` can do
neither. They are those of joblib's loky, which never run the caller's script again and so need no `__main__` guard.
"""

import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, wait
from typing import Any, Generic, TypeVar

from predictability.errors import PredictabilityError

Task = TypeVar("Task")
Result = TypeVar("Result")

ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
PATIENCE = 0.7  # seconds of work before workers are worth their start-up
_IDLE_SECONDS = 60  # after which a worker ends by itself, so that none outlives a caller that was killed

_adopted: list[Callable[[Any], Any]] = []  # in a worker, the function: it travels once, and not with each task


def available_cores() -> int:
    """The cores that this process may use: under a batch scheduler, fewer than the machine has."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def has_backend() -> bool:
    """Whether the user has told joblib where to work."""
    joblib = sys.modules.get("joblib")  # it is loaded if so
    return joblib is not None and not isinstance(joblib.parallel.get_active_backend()[0], joblib.parallel.LokyBackend)


def map_on_backend(
    function: Callable[[Task], Result], tasks: Sequence[Task], jobs: int | None, on_done: Callable[[Task], object]
) -> list[Result]:
    """`function` of each task, in order. The backend decides what `jobs` means, and what if a worker is lost."""
    from joblib import Parallel, delayed, parallel

    streams = parallel.get_active_backend()[0].supports_return_generator
    # Every task is sent at once, so that there is work for workers that start later.
    run = Parallel(jobs, batch_size=1, pre_dispatch="all", return_as="generator" if streams else "list")
    results = []
    for result, task in zip(run(delayed(function)(task) for task in tasks), tasks, strict=True):
        results.append(result)
        on_done(task)
    return results


def map_in_processes(
    function: Callable[[Task], Result],
    tasks: Sequence[Task],
    jobs: int,
    on_done: Callable[[Task], object] = lambda _: None,
) -> list[Result]:
    """`function` of each task, in order, from this process and up to `jobs - 1` others."""
    run = _Run(function, tasks, on_done)
    feeder = threading.Thread(target=run.delegate, args=(jobs - 1,), daemon=True)
    try:
        if min(jobs, len(tasks)) > 1:
            feeder.start()
        run.work(function)
        with run.changed:
            run.changed.wait_for(lambda: run.error or len(run.results) == len(tasks))
            if run.error:
                raise run.error
    finally:
        run.stop()
    return [run.results[index] for index in range(len(tasks))]


class _Run(Generic[Task, Result]):
    def __init__(
        self, function: Callable[[Task], Result], tasks: Sequence[Task], on_done: Callable[[Task], object]
    ) -> None:
        self.function, self.tasks, self.on_done = function, tasks, on_done
        self.waiting = deque(range(len(tasks)))
        self.results: dict[int, Result] = {}
        self.error: BaseException | None = None
        self.pool: Any = None
        self.changed = threading.Condition()

    def take(self) -> int | None:
        with self.changed:
            return self.waiting.popleft() if self.waiting else None

    def finish(self, index: int, result: Result) -> None:
        with self.changed:
            self.results[index] = result
            self.on_done(self.tasks[index])
            self.changed.notify_all()

    def work(self, perform: Callable[[Task], Result]) -> None:
        while (index := self.take()) is not None:
            self.finish(index, perform(self.tasks[index]))

    def delegate(self, workers: int) -> None:
        with self.changed:
            if self.changed.wait_for(lambda: not self.waiting, PATIENCE):
                return
        try:
            self._feed(workers)
        except BaseException as error:
            if isinstance(error, BrokenExecutor):
                error = PredictabilityError("a worker process ended early, perhaps out of memory; try fewer --jobs")
            with self.changed:
                self.error = error
                self.waiting.clear()
                self.changed.notify_all()

    def _feed(self, workers: int) -> None:
        from joblib.externals.loky import ProcessPoolExecutor

        with self.changed:
            workers = min(workers, len(self.waiting))
            if not workers:
                return
            self.pool = ProcessPoolExecutor(
                workers, timeout=_IDLE_SECONDS, initializer=_adopt, initargs=(self.function,), env=ONE_THREAD
            )
            # An empty call first, so that no task waits for a worker that is still loading the code.
            running: dict[Any, int | None] = {self.pool.submit(bool): None for _ in range(workers)}
        while running:
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                result = future.result()
                if (index := running.pop(future)) is not None:
                    self.finish(index, result)
                if (index := self.take()) is not None:
                    running[self.pool.submit(_perform, self.tasks[index])] = index

    def stop(self) -> None:
        with self.changed:
            self.waiting.clear()
            self.changed.notify_all()
        if self.pool:
            self.pool.shutdown(kill_workers=True)


def _adopt(function: Callable[[Any], Any]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the caller, which then ends the workers
    os.dup2(2, 1)  # stray prints must not end up among the results
    _adopted.append(function)


def _perform(task: object) -> object:
    return _adopted[0](task)
