"""The programs that `predictability record` runs unless it is given a command. Each run has another input.

A change to a program or its input makes recordings incomparable.
"""

import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from predictability.errors import PredictabilityError
from predictability.processor import inputs

# So that no run depends on a locale, a random hash or the number of cores.
ENVIRONMENT = {"LC_ALL": "C", "PERL_HASH_SEED": "0", "OMP_NUM_THREADS": "1"}


@dataclass(frozen=True)
class Invocation:
    number: int  # from 1
    length: int  # the samples that its input must last for
    folder: Path  # for its files


@dataclass(frozen=True)
class Program:
    needs: str  # the executable
    command: Callable[[Invocation], list[str]]  # makes the input, and returns what to run


def _compiled(run: Invocation, source: str, *options: str) -> list[str]:
    program = str(run.folder / "program")
    command = ["gcc", "-O1", str(Path(__file__).with_name(source)), "-o", program, *options]
    built = subprocess.run(command, capture_output=True, text=True, check=False)
    if built.returncode:
        raise PredictabilityError(f"gcc could not build {source}: {built.stderr.strip()}")
    return [program]


def _loop(cell: str) -> Program:
    def command(run: Invocation) -> list[str]:
        return _compiled(run, "loops.c", f"-DSIDE={2_048 + 256 * (run.number - 1)}", f"-DCELL={cell}")

    return Program("gcc", command)


def _svd(run: Invocation) -> list[str]:
    return _compiled(run, "svd.c", f"-DSIDE={200 + 50 * run.number}", "-l:liblapack.so.3")


def _reading(make: Callable[[int, int], bytes], per_sample: float, *words: str) -> Program:
    """`words` and then a file, which `make` fills with so many of its units for each sample."""

    def command(run: Invocation) -> list[str]:
        path = run.folder / "input"
        path.write_bytes(make(round(per_sample * run.length) + 1, run.number))
        return [*words, str(path)]

    return Program(words[0], command)


_AWK = "{ for (i = 1; i <= NF; i++) count[$i]++ }"
_PERL = r"s/(\w+)\((.*?)\)/$2.$1/g; print"

PROGRAMS = {
    "col_major": _loop("matrix[j][i]"),
    "row_major": _loop("matrix[i][j]"),
    "svd": Program("gcc", _svd),
    "gcc": _reading(inputs.c_source, 0.005, "gcc", "-O2", "-w", "-S", "-o", "-", "-x", "c"),
    "gzip": _reading(inputs.text, 4_000, "gzip", "-9", "-c"),
    "bzip2": _reading(inputs.text, 6_000, "bzip2", "-9", "-c"),
    "xz": _reading(inputs.text, 4_000, "xz", "-6", "-T1", "-c"),
    "sort": _reading(inputs.text, 25_000, "sort", "--parallel=1", "-S", "1G"),
    "awk": _reading(inputs.text, 10_000, "awk", _AWK),
    "perl": _reading(inputs.text, 6_000, "perl", "-ne", _PERL),
    "sqlite": _reading(inputs.sql, 100, "sqlite3", "-batch", ":memory:", "-init"),
}
