"""Which figure from the training part foretells the later error? Series of one collection are not independent."""

from collections.abc import Iterator

import pandas as pd

from predictability.study.sections.common.claims import NO_RELATION, Claim, Rival
from predictability.study.sections.common.section import Section
from predictability.study.sections.common.statistics import Statistic, bootstrap, spearman_by, spearman_within
from predictability.study.tables import Study

FIGURES = {
    "wpe": "WPE",
    "pe": "PE",
    "spectral_entropy": "spectral entropy",
    "auto_mutual_information": "auto-mutual information",
    "floor": "our floor",
    "backtest": "a rolling backtest",
}
ERRORS = {"mase": "MASE", "smape": "sMAPE"}


def _foretelling(rows: pd.DataFrame, figure: str, error: str) -> pd.Series:
    """The figure, turned so that more of it foretells more error."""
    if figure in ("floor", "backtest"):
        return rows[f"{figure}_{error}"]  # these are errors, and are put in the unit of the one that they foretell
    return -rows[figure] if figure == "auto_mutual_information" else rows[figure]


def _rows(study: Study) -> pd.DataFrame:
    """Those that have every figure, so that all are compared on the same series."""
    table = study.tables.get("public_series", pd.DataFrame())
    if "mase" not in table:
        return pd.DataFrame()
    needed = [_foretelling(table, figure, "mase") for figure in FIGURES]
    return table[pd.concat([*needed, table[list(ERRORS)]], axis=1).notna().all(axis=1)]


def _within(rows: pd.DataFrame, figure: str, error: str) -> Statistic:
    return spearman_within(_foretelling(rows, figure, error), rows[error], rows.collection)


def _claims(rows: pd.DataFrame, study: Study) -> Iterator[Claim]:
    for error, name in ERRORS.items():
        description = f"rank correlation with the holdout's {name} within a collection, as a mean over collections"
        wpe, floor = _within(rows, "wpe", error), _within(rows, "floor", error)
        yield Claim(
            f"wpe_foretells_{error}",
            f"WPE of the training part foretells the later {name}",
            description,
            rows,
            wpe,
            NO_RELATION,
            above=0,
        )
        yield Claim(
            f"floor_foretells_{error}",
            f"Our floor foretells the later {name}, and better than WPE",
            description,
            rows,
            floor,
            Rival("WPE", wpe),
            above=0,
        )
        yield Claim(
            f"floor_beats_backtest_{error}",
            f"Our floor foretells the later {name} better than a rolling backtest of the recommended model",
            description,
            rows,
            floor,
            Rival(FIGURES["backtest"], _within(rows, "backtest", error)),
        )


def _tables(rows: pd.DataFrame, study: Study) -> dict[str, pd.DataFrame]:
    collections, means = [], []
    for error, name in ERRORS.items():
        each = {
            figure: spearman_by(_foretelling(rows, figure, error), rows[error], rows.collection) for figure in FIGURES
        }
        table = pd.DataFrame({"error": name, **each, "n": rows.collection.value_counts()})
        collections.append(table.rename_axis("collection").reset_index())
        for figure, label in FIGURES.items():
            found = bootstrap(_within(rows, figure, error), rows.collection)
            means.append({"error": error, "figure": figure, "label": label, **vars(found)})
    return {"public_collections": pd.concat(collections), "public_correlations": pd.DataFrame(means).dropna()}


SECTION = Section(
    "holdout",
    "What foretells the error of a real forecast?",
    _rows,
    "collection",
    _claims,
    _tables,
    primary=("floor_beats_backtest_mase",),
    figure="public_correlations",
    table="public_collections",
)
