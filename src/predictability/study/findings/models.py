"""Which class of model suits which complexity, and how good the advice and the floor of `assess` are."""

import numpy as np
import pandas as pd

from predictability.study.findings import Findings, by_system
from predictability.study.series_table import models_of, resolved
from predictability.study.statistics import mean, median

_NEAR_TIE = 1.01
_WPE_BANDS = 5


def _winners(rows: pd.DataFrame, errors: pd.DataFrame, found: Findings) -> None:
    """The winner is the simplest model within 1% of the least test MASE."""
    near = errors.le(_NEAR_TIE * errors.min(axis=1), axis=0)
    band = np.minimum(np.floor(rows.wpe * _WPE_BANDS), _WPE_BANDS - 1)
    rows = rows.assign(winner=near.idxmax(axis=1), wpe_from=band / _WPE_BANDS, wpe_to=(band + 1) / _WPE_BANDS)
    cell = ["structure", "wpe_from", "wpe_to"]
    wins = rows.groupby([*cell, "winner"]).size().rename("wins").reset_index()
    wins["count"] = wins.groupby(cell).wins.transform("sum")
    wins["leads"] = wins.index.isin(wins.groupby(cell).wins.idxmax())
    found.table("winners", wins)
    costs = np.exp(np.log(errors.div(errors.min(axis=1), axis=0)).groupby(rows.structure).mean())
    totals = {"best": costs.idxmin(axis=1), "count": rows.groupby("structure").size()}
    found.table("costs", costs.add_prefix("ratio_").assign(**totals).reset_index())

    def hits(by: str) -> pd.Series:
        """Whether a series' winner is the commonest winner among the other systems' series with the same `by`."""
        counts = rows.groupby([by, "system", "winner"]).size().unstack(fill_value=0)
        others = counts.groupby(level=by).transform("sum") - counts
        guess = others.idxmax(axis=1).where(others.any(axis=1), "").rename("guess")
        return rows[[by, "system"]].join(guess, on=[by, "system"]).guess == rows.winner

    if rows.system.nunique() > 1:
        for name, what, by in (("wpe", "WPE alone", "wpe_from"), ("structure", "The class of structure", "structure")):
            found.claim(
                f"{name}_picks_model",
                f"{what} says which model wins",
                "share of series whose winner is the commonest among other systems' series of that kind",
                by_system(mean(hits(by)), rows),
                above=0.5,
            )


def _floor(series: pd.DataFrame, found: Findings) -> None:
    rows = series[series.mase_floor_true > 0].dropna(subset=["mase_floor", "mase_curve"])
    for name, what, column in (
        ("floor", "The estimated floor", "mase_floor"),
        ("curve", "The paper's curve", "mase_curve"),
    ):
        found.claim(
            f"{name}_gives_least_error",
            f"{what} gives the least possible MASE to within 3%",
            "median relative error, where the equations give the truth",
            by_system(median((rows[column] / rows.mase_floor_true - 1).abs()), rows),
            below=0.03,
        )


def models(series: pd.DataFrame, found: Findings) -> None:
    judged = series[series.recommended.notna() & (series.recommended != "")]
    errors = pd.DataFrame({model: resolved(judged[f"mase_{model}"]) for model in models_of(series)})
    judged = judged[errors.notna().any(axis=1)]
    if judged.empty:
        return
    errors = errors.loc[judged.index]
    shown = judged.main_word & ~judged.too_short & judged.wpe.notna()
    if shown.any():
        _winners(judged[shown], errors[shown], found)
    advised = errors.to_numpy()[np.arange(len(judged)), errors.columns.get_indexer(judged.recommended)]
    regret = np.log(advised / errors.min(axis=1))
    cost = mean(regret.fillna(0), where=regret.notna())
    found.claim(
        "advice_is_cheap",
        "The recommended model, chosen without the test part, is within 3% of the best on it",
        "excess of its MASE over the least, as a geometric mean",
        by_system(lambda weights: float(np.expm1(cost(weights))), judged),
        below=0.03,
    )
    labelled = judged[judged.structure_true.notna() & (judged.structure_true != "")]
    found.claim(
        "structure_is_right",
        "The class of structure agrees with the equations",
        "share of series whose class is known",
        by_system(mean(labelled.structure == labelled.structure_true), labelled),
        above=0.9,
    )
    found.table("structures", labelled.groupby(["structure_true", "structure"]).size().rename("count").reset_index())
    _floor(judged, found)
