"""Run a command on Callgrind's simulated processor, and count what happens in each stretch of it.

The counts follow from the program and its input. The real processor, and whatever else runs on it, has no part in them.
"""

import os
import shutil
import signal
import subprocess
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from predictability.errors import PredictabilityError

# Bytes, ways and line size. Left alone, Callgrind would copy the caches of the computer that it runs on.
CACHES = {"I1": (32 * 2**10, 8, 64), "D1": (32 * 2**10, 8, 64), "LL": (8 * 2**20, 16, 64)}
CYCLES = {"instructions": 1, "first_level_misses": 10, "last_level_misses": 100, "mispredictions": 10}
_EVENTS = {
    "instructions": ("Ir",),
    "first_level_misses": ("I1mr", "D1mr", "D1mw"),
    "last_level_misses": ("ILmr", "DLmr", "DLmw"),
    "mispredictions": ("Bcm", "Bim"),
}
# Callgrind looks at this limit when a time slice of 100,000 blocks ends, so most samples are one slice.
_FEWEST_BLOCKS = 50_000
_POLL_SECONDS = 0.05


def version() -> str:
    if not shutil.which("valgrind"):
        raise PredictabilityError("recording needs Valgrind, which is not on PATH: install the package `valgrind`")
    return subprocess.run(["valgrind", "--version"], capture_output=True, text=True, check=False).stdout.strip()


def parse(dumps: bytes) -> list[list[int]]:
    """A row of `_EVENTS` for each dump. A `totals` line leaves out its trailing zeros."""
    rows, names = [], []
    for line in dumps.splitlines(keepends=True):
        if line.startswith(b"events:"):
            names = line.decode().split()[1:]
        elif line.startswith(b"totals:") and line.endswith(b"\n"):
            totals = dict(zip(names, map(int, line.split()[1:]), strict=False))
            rows.append([sum(totals.get(event, 0) for event in events) for events in _EVENTS.values()])
    return [row for row in rows if row[0]]


class _Dumps:
    """The samples of each process. Dumps are read and deleted as they come, since a compiler's fill a gigabyte."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.rows: defaultdict[str, list[list[int]]] = defaultdict(list)

    def _read(self, taken: Path) -> None:
        self.rows[taken.stem] += parse(taken.read_bytes())
        taken.unlink()

    def collect(self) -> None:
        # Callgrind opens its file anew for each dump. So once it has made another, the one that we took is complete.
        for fresh in list(self.folder.glob("*.out")):
            taken = fresh.with_suffix(".taken")
            if taken.exists():
                self._read(taken)
            fresh.rename(taken)

    def finish(self) -> None:
        self.collect()
        for taken in list(self.folder.glob("*.taken")):
            self._read(taken)

    @property
    def longest(self) -> list[list[int]]:
        return max(self.rows.values(), key=len, default=[])


@contextmanager
def _ending_cleanly() -> Iterator[None]:
    """Take these signals as Ctrl-C. They would end us at once, and leave an endless program filling the disk."""
    before = {one: signal.getsignal(one) for one in (signal.SIGTERM, signal.SIGHUP)}
    for one, handler in before.items():
        if handler == signal.SIG_DFL:
            signal.signal(one, signal.default_int_handler)
    try:
        yield
    finally:
        for one, handler in before.items():
            signal.signal(one, handler)


@contextmanager
def _running(command: Sequence[str], folder: Path, streams: Mapping[str, Any]) -> Iterator[subprocess.Popen[bytes]]:
    place = str(folder).replace("%", "%%")
    options = [
        *("--tool=callgrind", "--cache-sim=yes", "--branch-sim=yes", "--trace-children=yes", "--vgdb=no"),
        *(f"--{name}={size},{ways},{line}" for name, (size, ways, line) in CACHES.items()),
        *(f"--dump-every-bb={_FEWEST_BLOCKS}", "--combine-dumps=yes", "--dump-line=no"),
        *(f"--callgrind-out-file={place}/%p.out", f"--log-file={place}/%p.log"),
    ]
    with subprocess.Popen(["valgrind", *options, "--", *command], start_new_session=True, **streams) as process:
        try:
            yield process
        finally:
            if process.poll() is None:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)


def simulate(
    command: Sequence[str], length: int | None, advance: Callable[[int], object], **streams: Any
) -> tuple[pd.DataFrame, int]:
    """The counts and cycles of each sample, and the exit status, which is 0 for a command stopped at `length` samples.

    Of a command that starts others, as `gcc` does, the process with the most samples is kept.
    """
    most = length or np.inf
    with _ending_cleanly(), tempfile.TemporaryDirectory(prefix="callgrind", ignore_cleanup_errors=True) as folder:
        dumps, shown = _Dumps(Path(folder)), 0
        with _running(command, Path(folder), streams) as process:
            while (status := process.poll()) is None and shown < most:
                time.sleep(_POLL_SECONDS)
                dumps.collect()
                done = int(min(len(dumps.longest), most))
                advance(done - shown)
                shown = done
        dumps.finish()
    counts = pd.DataFrame(dumps.longest[:length], columns=list(_EVENTS), dtype=np.int64)
    advance(len(counts) - shown)
    return counts.assign(cycles=counts @ pd.Series(CYCLES)), status or 0
