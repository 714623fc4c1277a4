"""What every workflow job does around its work: compile once, and log what it used."""

import json
import resource
import sys
import time
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from predictability.runtime.writing import write_atomically

_USAGE = ("rule", "batch", "model", "threads", "start_up_cpu_seconds", "cpu_seconds", "wall_seconds", "peak_megabytes")


def _cpu_seconds() -> float:
    usages = (resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def peak_megabytes() -> float:
    """The most memory that this process, or any one of its finished workers, has held."""
    own, workers = (resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    if sys.platform == "darwin":
        return max(own, workers) / 1e6
    # On Linux a program's ru_maxrss starts at the size of the one that launched it.
    own = int(Path("/proc/self/status").read_bytes().partition(b"VmHWM:")[2].split()[0])
    return max(own, workers) * 1024 / 1e6


@contextmanager
def job(snakemake: Any, *, kernels: bool = True) -> Iterator[None]:
    """The job's log gets its use of time and memory, or its traceback."""
    # Snakemake adds the scripts' folder, where a user's own forecast.py would be mistaken for ours.
    sys.path[:] = [entry for entry in sys.path if not Path(entry).match("workflow/scripts")]
    try:
        if kernels:
            from predictability.assessment.warmup import ensure_compiled

            ensure_compiled()
        start_up, started = _cpu_seconds(), time.perf_counter()
        yield
    except Exception:
        write_atomically(snakemake.log[0], traceback.format_exc())
        raise
    wildcards = snakemake.wildcards
    batch = wildcards.get("batch") or wildcards.get("section", "")
    place = [snakemake.rule, batch, wildcards.get("model", ""), snakemake.threads]
    used = [round(amount, 2) for amount in (start_up, _cpu_seconds(), time.perf_counter() - started, peak_megabytes())]
    write_atomically(snakemake.log[0], json.dumps(dict(zip(_USAGE, place + used, strict=True))) + "\n")


def write_timings(logs: Iterable[str], path: str) -> None:
    """One row a job. Timings differ from run to run, so they stay out of the tables."""
    texts = (Path(log).read_text() for log in logs if Path(log).exists())
    rows = [_USAGE, *(json.loads(text).values() for text in texts if text.startswith("{"))]
    write_atomically(path, "".join(",".join(map(str, row)) + "\n" for row in rows))
