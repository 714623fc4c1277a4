"""Send a command's work to a Dask cluster."""

import logging
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from pathlib import Path

from predictability.errors import PredictabilityError

_CONNECTING_SECONDS = 10
_QUEUED_SECONDS = 600  # for the first worker, which may wait in a batch queue


@contextmanager
def on_cluster(scheduler: str) -> Iterator[None]:
    """`scheduler` is its address, or the file that it wrote."""
    try:
        import distributed
    except ImportError:
        raise PredictabilityError("--scheduler needs Dask: pip install 'predictability[dask]'") from None
    from joblib import parallel_config

    logging.getLogger("distributed").setLevel(logging.ERROR)
    if not (is_file := Path(scheduler).is_file()) and ":" not in scheduler:
        raise PredictabilityError(f"--scheduler: {scheduler!r} is no file, and no address such as tcp://host:8786")
    try:
        client = distributed.Client(
            **{"scheduler_file" if is_file else "address": scheduler}, timeout=_CONNECTING_SECONDS
        )
    except (OSError, ValueError, KeyError) as error:
        raise PredictabilityError(f"--scheduler: cannot reach {scheduler}: {error}") from None
    try:
        with client, parallel_config(backend="dask", wait_for_workers_timeout=_QUEUED_SECONDS):
            yield
    except distributed.KilledWorker:
        raise PredictabilityError("the same series ended several workers; give each worker more memory") from None
    except CancelledError:
        raise PredictabilityError(f"the scheduler {scheduler} gave up the work, or was lost; run it again") from None
