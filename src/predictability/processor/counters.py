"""Instructions per cycle from a folder of hardware counters: a CSV file for each run, and a row for each sample."""

import csv
import re
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

from predictability.errors import PredictabilityError
from predictability.numerics.arrays import FloatArray

_MOST_HEADER_ROWS = 2  # the cores may be named above the counters
_INPUT = re.compile(r"_s?\d+$")  # as in x264_s1


def runs_by_program(folder: Path) -> dict[str, list[Path]]:
    """Files whose names differ only in the number of the input are runs of one program."""
    programs: dict[str, list[Path]] = {}
    for path in sorted(folder.rglob("*.csv")):
        programs.setdefault(_INPUT.sub("", path.stem) or path.stem, []).append(path)
    if not programs:
        raise PredictabilityError(f"{folder} is not a folder with .csv files")
    return programs


def instructions_per_cycle(path: Path, instructions: Sequence[str], cycles: Sequence[str]) -> FloatArray:
    """Each counter is summed over the columns with one of its names, one a core. A sample without cycles is a gap."""
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        top = list(islice(csv.reader(file), _MOST_HEADER_ROWS))
    headers = [row for row in top if set(row) & set(instructions) and set(row) & set(cycles)]
    if not headers:
        wanted = " and ".join(" or ".join(map(repr, names)) for names in (instructions, cycles))
        raise PredictabilityError(f"{path} does not have the columns {wanted}")
    columns = [[place for place, name in enumerate(headers[0]) if name in names] for names in (instructions, cycles)]
    try:
        skipped, wanted_columns = top.index(headers[0]) + 1, [*columns[0], *columns[1]]
        table = pd.read_csv(path, header=None, skiprows=skipped, usecols=wanted_columns, dtype=float)
    except ValueError as error:
        raise PredictabilityError(f"{path}: {error}") from None
    done, taken = (table[places].sum(axis=1, skipna=False) for places in columns)
    return np.asarray(done / taken.where(taken > 0))
