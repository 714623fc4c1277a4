"""Send a command's work to a Dask cluster."""

import logging
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future
from contextlib import contextmanager
from pathlib import Path

from joblib import ParallelBackendBase, parallel_config

from predictability.cli.output import say
from predictability.errors import PredictabilityError

_CONNECTING_SECONDS = 10


class _Cluster(ParallelBackendBase):  # type: ignore[misc]
    """joblib's own backend for Dask keeps the work on this computer if only one worker has started so far."""

    supports_retrieve_callback = True

    def __init__(self, executor: Executor) -> None:
        super().__init__()
        self.executor = executor

    def effective_n_jobs(self, n_jobs: int) -> int:
        return 2  # any number but 1: every task is sent at once, and the scheduler shares them out

    def submit(self, func: Callable[[], object], callback: Callable[[Future[object]], object]) -> Future[object]:
        future = self.executor.submit(func)
        future.add_done_callback(callback)
        return future

    def retrieve_result_callback(self, future: Future[object]) -> object:
        return future.result()


@contextmanager
def on_cluster(scheduler: str) -> Iterator[None]:
    """`scheduler` is its address, or the file that it wrote."""
    try:
        import distributed
    except ImportError:
        raise PredictabilityError("--scheduler needs Dask: pip install 'predictability[dask]'") from None
    logging.disable(logging.ERROR)  # Dask logs a lost scheduler as a traceback
    if not (is_file := Path(scheduler).is_file()) and ":" not in scheduler:
        raise PredictabilityError(f"--scheduler: {scheduler!r} is no file, and no address such as tcp://host:8786")
    try:
        client = distributed.Client(
            **{"scheduler_file" if is_file else "address": scheduler}, timeout=_CONNECTING_SECONDS
        )
    except (OSError, ValueError, KeyError) as error:
        raise PredictabilityError(f"--scheduler: cannot reach {scheduler}: {error}") from None
    try:
        with client, parallel_config(_Cluster(client.get_executor(pure=False))):
            if not client.nthreads():
                say("The cluster has no worker yet. The work begins when one starts.")
            yield
    except distributed.KilledWorker:
        raise PredictabilityError("the same series ended several workers; give each worker more memory") from None
    except CancelledError:
        raise PredictabilityError(f"the scheduler {scheduler} gave up the work, or was lost; run it again") from None
