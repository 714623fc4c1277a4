"""The study's tables on disk."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from predictability.study.store import replace_files, written_files
from predictability.writing import csv_text

Tables = Mapping[str, pd.DataFrame]

# A name such as 2020 or NA is still a name.
_TEXT = dict.fromkeys(("series", "source", "experiment", "signal", "system", "swept", "reason", "model", "group"), str)


def write_tables(folder: Path, tables: Tables) -> None:
    replace_files(folder, {f"{name}.csv": csv_text(table) for name, table in tables.items()})


def read_tables(folder: Path) -> dict[str, pd.DataFrame]:
    options = {"keep_default_na": False, "na_values": [""], "float_precision": "round_trip", "low_memory": False}
    return {path.stem: pd.read_csv(path, dtype=_TEXT, **options) for path in written_files(folder, ".csv")}
