"""Compile the kernels once, however many processes start together."""

import hashlib
import sys
from functools import cache
from pathlib import Path

import numba
from filelock import FileLock
from llvmlite import binding

from predictability import ordinal


def _exercise() -> None:
    """Reach every kernel, through the calls that users make."""
    from predictability.assessment.series import assess_series
    from predictability.backtesting import backtest
    from predictability.entropy import sliding_entropy
    from predictability.systems import generate

    noise = generate("arima", 400)
    noise[100] = float("nan")
    for series in (generate("lorenz", 1500), generate("henon", 1500, noise=0.01), noise, noise[:90]):
        assess_series(series)
    backtest(noise, "ma")
    sliding_entropy(noise, 100)


def _stamp() -> Path:
    """A file beside numba's cache, named after all that the cache depends on."""
    package = Path(__file__).parent
    sources = [(str(path), path.stat().st_mtime_ns) for path in sorted(package.rglob("*.py")) if _has_kernels(path)]
    key = (
        sources,
        sys.version,
        numba.__version__,
        binding.get_host_cpu_name(),
        binding.get_host_cpu_features().flatten(),
    )
    cache_folder = Path(ordinal.encode.stats.cache_path)  # type: ignore[attr-defined]
    return cache_folder / f"compiled-{hashlib.sha256(repr(key).encode()).hexdigest()[:16]}"


def _has_kernels(path: Path) -> bool:
    return b"predictability.kernels import" in path.read_bytes() and path.parent.name != "cli"


@cache
def ensure_compiled() -> None:
    """Return once the cache holds every kernel. One process compiles; the others wait, and then only read."""
    stamp = _stamp()
    if not stamp.exists():
        with FileLock(stamp.with_name("compiling.lock")):
            if not stamp.exists():
                _exercise()
                stamp.touch()
