"""From series.csv to every other table. Each module answers one section of the report."""

from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from predictability.study.statistics import Statistic, bootstrap
from predictability.study.verdicts import Estimate, claim


@dataclass
class Findings:
    """Tables and claims. One for which a study has no data is left out."""

    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    claims: list[dict[str, object]] = field(default_factory=list)

    def table(self, name: str, rows: Any) -> None:
        if len(table := pd.DataFrame(rows)):
            self.tables[name] = table

    def claim(self, name: str, statement: str, statistic: str, estimate: Estimate, **bounds: float) -> None:
        if pd.notna(estimate.value):
            self.claims.append(claim(name, statement, statistic, estimate, **bounds))


def by_system(statistic: Statistic, rows: pd.DataFrame) -> Estimate:
    return bootstrap(statistic, pd.factorize(rows.system, sort=True)[0])
