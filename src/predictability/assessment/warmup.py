"""Compile the kernels of an assessment once, shared among the processes that start together.

The code is compiled by running it. A kernel that is not reached here is compiled on first use, as are the generators
of the study.
"""

import gc
import hashlib
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from pathlib import Path

import numba
import numpy as np
from numba.core.registry import cpu_target

from predictability import forecast
from predictability.backtesting import backtest
from predictability.errors import PredictabilityError
from predictability.numerics.arrays import FloatArray
from predictability.numerics.kernels import CACHE_FOLDER
from predictability.runtime.locks import acquire
from predictability.runtime.workers import map_in_processes

_LONGEST_WAIT = 300  # seconds for another process's part. One that takes longer has probably died with its lock.


def _samples() -> list[FloatArray]:
    """Long, short and gappy, and a map beside a smooth curve: each takes its own path through the code."""
    walk = 500 + np.random.default_rng(0).normal(size=4_000).cumsum()
    chaos = [0.3]
    for _ in range(1_500):
        chaos.append(3.9 * chaos[-1] * (1 - chaos[-1]))
    smooth = np.interp(np.arange(3_000) / 10, np.arange(len(chaos)), chaos)
    gappy = np.where(np.arange(400) == 100, np.nan, walk[:400])
    seasonal = walk[:60] + np.arange(60) % 12 * 5
    return [walk, gappy, seasonal, np.array(chaos), np.array(chaos[:90]), smooth]


def _run(function: Callable[..., object], *arguments: object) -> None:
    for sample in _samples():
        with suppress(PredictabilityError):
            function(sample, *arguments)


def _entropies() -> None:
    from predictability.entropy import weighted_permutation_entropy
    from predictability.entropy.rate import entropy_rate

    _run(weighted_permutation_entropy)
    _run(entropy_rate)


def _exponent() -> None:
    from predictability.lyapunov import max_lyapunov  # a forecast need not wait for it

    _run(max_lyapunov)


def _parts() -> dict[str, Callable[[], None]]:
    """Neighbours in this order share kernels."""
    models = [model for model in forecast.MODELS if model not in forecast.ON_REQUEST]
    return {
        "entropy": _entropies,
        **{model: partial(_run, backtest, model) for model in models},
        "lyapunov": _exponent,
    }


@cache
def _stamp(part: str) -> Path:
    assert CACHE_FOLDER is not None
    return CACHE_FOLDER / f"{part}-{_cache_key()}.compiled"


@cache
def _cache_key() -> str:
    """All that numba's cache depends on."""
    sources = [(str(path), path.stat().st_mtime_ns) for path in sorted(Path(__file__).parents[1].rglob("*.py"))]
    processor = cpu_target.target_context.codegen().magic_tuple()
    return hashlib.sha256(repr((sources, sys.version, numba.__version__, processor)).encode()).hexdigest()[:16]


@contextmanager
def _without_garbage_collection() -> Iterator[None]:
    """The compiler makes millions of objects, and would spend a tenth of its time in searches for dead ones."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _compile(part: str, seconds: float) -> None:
    """Unless it is compiled, or another process is still at it after so many seconds."""
    stamp = _stamp(part)
    if stamp.exists() or not (lock := acquire(stamp.with_name(f"{part}.lock"), seconds)):
        return
    try:
        if not stamp.exists():
            with _without_garbage_collection():
                _parts()[part]()
            stamp.touch()
    finally:
        lock.release()


def _compile_free_parts(parts: list[str]) -> None:
    for part in parts:
        _compile(part, 0)


def compiled_parts() -> tuple[int, int]:
    """How many parts the cache holds, and how many there are to compile."""
    if CACHE_FOLDER is None or numba.config.DISABLE_JIT:
        return 0, 0
    return sum(_stamp(part).exists() for part in _parts()), len(_parts())


def ensure_compiled(processes: int = 1) -> None:
    """Return once the cache holds the kernels of the models, the entropies and the exponent."""
    compiled, total = compiled_parts()
    if compiled == total:
        return
    parts = [part for part in _parts() if not _stamp(part).exists()]
    # Processes start far apart, lest two compile the same kernel. Every other one goes backwards, so they meet late.
    routes = []
    for start in range(0, len(parts), max(2 * len(parts) // processes, 1)):
        route = parts[start:] + parts[:start]
        routes += [route, route[::-1]]
    map_in_processes(_compile_free_parts, routes[:processes], processes)
    for part in parts:
        _compile(part, _LONGEST_WAIT)
