"""Which model suits which series, and how good the advice is. Series of one system are not independent."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from predictability.study.columns import score_column
from predictability.study.sections.common.claims import Claim, Rival
from predictability.study.sections.common.kinds import has_wpe
from predictability.study.sections.common.section import Section
from predictability.study.sections.common.statistics import combined, mean, median
from predictability.study.series_table import resolved
from predictability.study.tables import Study

_NEAR_TIE = 1.01
_WPE_BANDS = 5
_ONE_MODEL = "local_linear"  # it corrects a long autoregression, so it suits most series
_COST = "test MASE over the least in hindsight, as a geometric mean"


def _errors(rows: pd.DataFrame, models: Sequence[str]) -> pd.DataFrame:
    return pd.DataFrame({model: resolved(rows[score_column(model)]) for model in models})


def _winners(errors: pd.DataFrame) -> pd.Series:
    """In each row, the simplest model within 1% of the least error."""
    return errors.le(_NEAR_TIE * errors.min(axis=1), axis=0).idxmax(axis=1)


def _rows(study: Study) -> pd.DataFrame:
    """With the `winner` among the paper's models."""
    series = study.series
    rows = series[~series.family.isin(["data", "processor"]) & has_wpe(series) & (series.structure != "")]
    errors = _errors(rows, study.paper_models or study.models).dropna(how="all")
    rows = rows.loc[errors.index]
    band = np.minimum(np.floor(rows.wpe * _WPE_BANDS), _WPE_BANDS - 1)
    return rows.assign(winner=_winners(errors), wpe_from=band / _WPE_BANDS, wpe_to=(band + 1) / _WPE_BANDS)


def _regrets(rows: pd.DataFrame, models: Sequence[str]) -> pd.DataFrame:
    """Each model's log error over the least."""
    errors = _errors(rows, models)
    return np.log(errors.div(errors.min(axis=1), axis=0))


def _learnt_elsewhere(regrets: pd.DataFrame, rows: pd.DataFrame, by: str) -> pd.Series:
    """For each series, the regret of the model that costs least on the other systems' series with the same `by`."""
    own = regrets.groupby([rows[by], rows.system]).transform
    everyone = regrets.groupby(rows[by]).transform
    others = (everyone("sum") - own("sum")) / (everyone("count") - own("count")).replace(0, np.nan)
    chosen = others.fillna(np.inf).idxmin(axis=1).where(others.notna().any(axis=1), "lma")
    return regrets.where(regrets.columns.to_numpy() == chosen.to_numpy()[:, None]).sum(axis=1, min_count=1)


def _beats_always(name: str, choice: str, rows: pd.DataFrame, regret: pd.Series, always: pd.Series) -> Claim:
    both = regret.notna() & always.notna()
    chosen, fixed = (combined(np.exp, mean(one, where=both)) for one in (regret, always))
    rival = Rival(f"always {always.name}", fixed, less_is_better=True)
    return Claim(name, f"{choice} beats always using {always.name}", _COST, rows, chosen, rival)


def _choices(rows: pd.DataFrame, study: Study) -> Iterator[Claim]:
    if "lma" in study.models and len(study.paper_models) > 1:
        regrets = _regrets(rows, study.paper_models)
        for name, label, by in (("wpe", "WPE", "wpe_from"), ("structure", "the class of structure", "structure")):
            choice, regret = f"Among the paper's models, choosing by {label}", _learnt_elsewhere(regrets, rows, by)
            yield _beats_always(f"{name}_picks_model", choice, rows, regret, regrets.lma)
    if _ONE_MODEL in study.models:
        regret = np.log(resolved(rows.mase_recommended) / _errors(rows, study.models).min(axis=1))
        always = _regrets(rows, study.models)[_ONE_MODEL]
        yield replace(_beats_always("advice_beats_one_model", "Our advice", rows, regret, always), source="ours")


def _truth(rows: pd.DataFrame) -> Iterator[Claim]:
    labelled = rows[rows.structure_true != ""]
    commonest = labelled.structure_true.mode()[:1]
    yield Claim(
        "structure_is_right",
        "The class of structure agrees with the equations",
        "share of series whose class is known",
        labelled,
        mean(labelled.structure == labelled.structure_true),
        Rival("always the commonest class", mean(labelled.structure_true.isin(commonest))),
        above=0.9,
        source="ours",
        table="structures",
    )
    known = rows[rows.mase_floor_true > 0].dropna(subset=["mase_floor", "mase_curve"])
    yield Claim(
        "floor_gives_least_error",
        "The estimated floor gives the least possible MASE to within 3%",
        "median relative error, where the equations give the truth",
        known,
        median((known.mase_floor / known.mase_floor_true - 1).abs()),
        Rival("the paper's curve", median((known.mase_curve / known.mase_floor_true - 1).abs()), less_is_better=True),
        below=0.03,
        source="ours",
        figure="floor",
        table="floor_errors",
    )


def _claims(rows: pd.DataFrame, study: Study) -> Iterator[Claim]:
    yield from _choices(rows, study)
    yield from _truth(rows)


def _tables(rows: pd.DataFrame, study: Study) -> dict[str, pd.DataFrame]:
    cell = ["structure", "wpe_from", "wpe_to"]
    wins = rows.groupby([*cell, "winner"]).size().rename("wins").reset_index()
    wins["count"] = wins.groupby(cell).wins.transform("sum")
    wins["leads"] = wins.index.isin(wins.groupby(cell).wins.idxmax())
    costs = np.exp(_regrets(rows, study.models).groupby(rows.structure).mean())
    totals = {
        "best": _winners(costs[study.paper_models or study.models]),
        "count": rows.groupby("structure").size(),
    }
    classes = rows[rows.structure_true != ""].groupby(["structure_true", "structure"])
    known = rows[rows.mase_floor_true > 0]
    return {
        "winners": wins,
        "costs": costs.add_prefix("ratio_").assign(**totals).reset_index(),
        "floor_errors": known.groupby("system")[["mase_floor_true", "mase_floor", "mase_curve"]].median().reset_index(),
        "structures": classes.size().rename("count").reset_index(),
    }


SECTION = Section(
    "models",
    "Which model suits which complexity?",
    _rows,
    "system",
    _claims,
    _tables,
    source="review",
    primary=("wpe_picks_model",),
    figure="winners",
    table="costs",
)
