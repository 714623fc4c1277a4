"""The study's tables on disk."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pandas as pd
import pyarrow as pa
from pyarrow import csv

from predictability.forecast import PAPER_MODELS
from predictability.runtime.writing import csv_text
from predictability.study.manifest import replace_files, written_files

Tables = Mapping[str, pd.DataFrame]

_COMPARED = ("swept", "structure", "structure_true", "recommended")
# A name such as 2020 or NA is still a name.
_TEXT = dict.fromkeys(
    ("series", "source", "experiment", "signal", "system", "swept", "reason", "model", "group", "yours", "note"),
    pa.string(),
)


@dataclass(frozen=True)
class Study:
    """A study's tables, as the sections see them."""

    tables: Tables

    @cached_property
    def series(self) -> pd.DataFrame:
        """Empty text is "", whether or not the table has been through a file."""
        series = self.tables["series"]
        return series.assign(**{name: series[name].astype(object).fillna("") for name in _COMPARED})

    @property
    def models(self) -> list[str]:
        """Simplest first."""
        return list(self.tables["models"].model)

    @property
    def paper_models(self) -> list[str]:
        """Those of the study's that the paper used, in its order."""
        return [model for model in PAPER_MODELS if model in self.models]

    @property
    def other_models(self) -> list[str]:
        return [model for model in self.models if model not in PAPER_MODELS]


def write_tables(folder: Path, tables: Tables, edition: int = 0) -> None:
    replace_files(folder, {f"{name}.csv": csv_text(table) for name, table in tables.items()}, edition)


def _read(path: Path) -> pd.DataFrame:
    """With Arrow, whose floats are right to the last bit in every version."""
    cells = csv.ConvertOptions(column_types=_TEXT, null_values=[""], strings_can_be_null=True)
    table = csv.read_csv(path, parse_options=csv.ParseOptions(newlines_in_values=True), convert_options=cells)
    return table.to_pandas().astype({field.name: float for field in table.schema if field.type == pa.null()})


def read_tables(folder: Path) -> dict[str, pd.DataFrame]:
    return {path.stem: _read(path) for path in written_files(folder, ".csv")}
