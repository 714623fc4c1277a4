"""What a section declares."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

import pandas as pd

from predictability.study.sections.common.claims import Claim, judge
from predictability.study.tables import Study


@dataclass(frozen=True)
class Findings:
    rows: int
    units: int
    claims: list[dict[str, object]]  # rows of claims.csv
    tables: dict[str, pd.DataFrame]


@dataclass(frozen=True)
class Section:
    """The folder `name` also holds `figures.py` and `page.html`."""

    name: str
    title: str
    rows: Callable[[Study], pd.DataFrame]  # that it uses. Without any it is left out.
    unit: str  # the column whose values are independent of one another
    claims: Callable[[pd.DataFrame, Study], Iterable[Claim]] = lambda rows, study: ()
    tables: Callable[[pd.DataFrame, Study], Mapping[str, pd.DataFrame]] = lambda rows, study: {}
    source: Literal["paper", "review", "ours"] = "ours"  # of its claims
    primary: tuple[str, ...] = ()  # the claims that stand in the report itself
    figure: str = ""  # that show its claims
    table: str = ""

    def _completed(self, row: dict[str, object]) -> dict[str, object]:
        inherited = {name: row[name] or getattr(self, name) for name in ("source", "figure", "table")}
        return row | inherited | {"section": self.name, "primary": row["claim"] in self.primary}

    def findings(self, study: Study) -> Findings | None:
        rows = self.rows(study)
        if rows.empty:
            return None
        judged = (judge(claim, self.unit) for claim in self.claims(rows, study))
        claims = [self._completed(row) for row in judged if row]
        tables = {name: table for name, table in self.tables(rows, study).items() if len(table)}
        return Findings(len(rows), rows[self.unit].nunique(), claims, tables)
