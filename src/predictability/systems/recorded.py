"""Public records that ship with statsmodels. They keep their own length."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

import numpy as np

from predictability.systems.contract import Realisation


@dataclass(frozen=True)
class PublicRecord:
    dataset: str
    time_column: str | None
    family: str = "real"
    defaults: Mapping[str, Any] = field(default_factory=dict)

    def realise(self, length: int, rng: np.random.Generator, parameters: Mapping[str, Any]) -> Realisation:
        table = import_module(f"statsmodels.datasets.{self.dataset}").load_pandas().data
        # El Nino has a row a year and a column a month, so reading by rows gives the monthly series.
        return Realisation(table.drop(columns=self.time_column or []).to_numpy(dtype=np.float64).flatten())


RECORDS = {
    "sunspots": PublicRecord("sunspots", "YEAR"),
    "co2": PublicRecord("co2", None),
    "el_nino": PublicRecord("elnino", "YEAR"),
    "nile": PublicRecord("nile", "year"),
}
