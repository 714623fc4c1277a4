"""Instructions per cycle from a folder of hardware counters: a CSV file for each run, and a row for each sample."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from predictability.errors import PredictabilityError
from predictability.numerics.arrays import FloatArray
from predictability.reading.numbers import read_numbers
from predictability.reading.options import Options
from predictability.reading.sources.files import tables_in
from predictability.reading.table import Table, quote

_INPUT = re.compile(r"_s?\d+$")  # as in x264_s1


def runs_by_program(folder: Path) -> dict[str, list[Path]]:
    """Files whose names differ only in the number of the input are runs of one program."""
    programs: dict[str, list[Path]] = {}
    for path in sorted(folder.rglob("*.csv")):
        programs.setdefault(_INPUT.sub("", path.stem) or path.stem, []).append(path)
    if not programs:
        raise PredictabilityError(f"{folder} is not a folder with .csv files")
    return programs


def _counter(table: Table, names: Sequence[str]) -> FloatArray:
    """The sum of the columns with one of these names. The reader adds a core's name from the row above, or a place."""
    spelled = re.compile(rf"(?i)(.* )?({'|'.join(map(re.escape, names))})( \(column \d+\))?")
    columns = [column for column in table.columns if spelled.fullmatch(column.name)]
    if not columns:
        raise PredictabilityError(f"no column is named {' or '.join(map(quote, names))}")
    return np.asarray(np.sum(read_numbers(columns), axis=0))


def instructions_per_cycle(path: Path, instructions: Sequence[str], cycles: Sequence[str]) -> FloatArray:
    """Each counter is summed over the cores. A sample without cycles is a gap."""
    try:
        (table,) = tables_in(path, Options())
        done, taken = _counter(table, instructions), _counter(table, cycles)
    except PredictabilityError as error:
        raise PredictabilityError(f"{path}: {error}") from None
    return np.asarray(done / np.where(taken > 0, taken, np.nan))
