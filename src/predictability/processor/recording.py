"""Record simulated instructions per cycle, and keep them in a Parquet file with a row for each sample."""

import io
import json
import os
import platform
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
from pyarrow import parquet

from predictability.errors import PredictabilityError
from predictability.numerics.arrays import FloatArray
from predictability.processor import callgrind
from predictability.processor.programs import ENVIRONMENT, PROGRAMS, Invocation

BUNDLED = Path(__file__).with_name("traces.parquet")
FEWEST_SAMPLES = 20
_KEY = b"predictability"

Advance = Callable[[int], object]


@dataclass(frozen=True)
class Recording:
    machine: dict[str, Any]  # what it was recorded on
    speeds: dict[str, list[FloatArray]]  # for each program and run


def _require(executables: Iterable[str], advice: str = "") -> None:
    callgrind.version()
    if missing := sorted({name for name in executables if not shutil.which(name)}):
        raise PredictabilityError(f"not on PATH, or not executable: {', '.join(missing)}{advice}")


def _trace(program: str, run: int, counts: pd.DataFrame, status: int) -> pd.DataFrame:
    if status:
        raise PredictabilityError(f"{program} failed under Valgrind, with exit status {status}")
    if len(counts) < FEWEST_SAMPLES:
        raise PredictabilityError(
            f"{program} ended after {len(counts)} of the {FEWEST_SAMPLES} samples that a trace needs: give it more work"
        )
    return counts.assign(program=program, run=run)[["program", "run", *counts.columns]]


def record_programs(names: Sequence[str], runs: int, length: int, advance: Advance) -> Iterator[pd.DataFrame]:
    """Each run of the built-in programs, stopped at `length` samples."""
    if unknown := [name for name in names if name not in PROGRAMS]:
        raise PredictabilityError(f"--program: there is no {unknown[0]!r}; choose from {', '.join(PROGRAMS)}")
    _require((PROGRAMS[name].needs for name in names), ". Install them, or choose others with --program")
    environment = {"PATH": os.environ["PATH"], **ENVIRONMENT}
    for number in range(1, runs + 1):
        for name in names:
            with tempfile.TemporaryDirectory() as folder:
                command = PROGRAMS[name].command(Invocation(number, length, Path(folder)))
                quiet = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "env": environment}
                yield _trace(name, number, *callgrind.simulate(command, length, advance, **quiet))


def record_command(command: Sequence[str], runs: int, length: int | None, advance: Advance) -> Iterator[pd.DataFrame]:
    """Each run of a user's command, which keeps its input and output. Without a `length` it runs to its end."""
    _require(command[:1])
    for number in range(1, runs + 1):
        yield _trace(Path(command[0]).name, number, *callgrind.simulate(command, length, advance))


def to_parquet(traces: Iterable[pd.DataFrame], note: str) -> bytes:
    samples = pd.concat(traces, ignore_index=True)
    machine = {
        "simulator": callgrind.version(),
        **{f"{name}_bytes": size for name, (size, _, _) in callgrind.CACHES.items()},
        **{f"cycles_for_{event}": cycles for event, cycles in callgrind.CYCLES.items()},
        "system": f"{platform.system()} {platform.machine()}",
        "note": note,
    }
    table, file = pa.Table.from_pandas(samples).replace_schema_metadata({_KEY: json.dumps(machine)}), io.BytesIO()
    parquet.write_table(table, file, compression="zstd", use_dictionary=["program", "run"])
    return file.getvalue()


def read_recording(path: Path) -> Recording:
    """Speeds are instructions per cycle. In a recording of 0.2.0, which timed blocks of work, they are blocks a ms."""
    speeds: dict[str, list[FloatArray]] = {}
    try:
        table = parquet.ParquetFile(path).read()
        machine = json.loads((table.schema.metadata or {})[_KEY])
        if "simulator" in machine:
            for (program, _), run in table.to_pandas().groupby(["program", "run"], sort=False):
                speeds.setdefault(str(program), []).append((run["instructions"] / run["cycles"]).to_numpy())
        else:
            for name in table.column_names:
                speeds.setdefault(name.partition(" #")[0], []).append(1e6 / table[name].to_numpy())
    except (pa.ArrowInvalid, KeyError, TypeError):
        raise PredictabilityError(f"{path} is not a file of `predictability record`; list it under `data`") from None
    return Recording(machine, speeds)
