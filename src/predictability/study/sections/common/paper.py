"""The claims of Garland, James and Bradley (2014), for any rows that have WPE and the errors of its four models."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from predictability.backtesting import MASE_RESOLUTION
from predictability.entropy.curve import PAPER_A, PAPER_B, PAPER_POINTS, paper_mase, paper_wpe
from predictability.entropy.word_length import values_needed
from predictability.numerics.arrays import FloatArray
from predictability.study.columns import score_column
from predictability.study.sections.common.claims import LEVEL, NO_RELATION, Claim, Null, Rival, judge
from predictability.study.sections.common.kinds import GENERATED
from predictability.study.sections.common.statistics import (
    MIN_UNITS,
    Statistic,
    mean,
    mean_deviation,
    mean_distance,
    permutation_p,
    spearman,
)
from predictability.study.sections.common.trend import explained, fit_trend
from predictability.study.series_table import resolved
from predictability.study.tables import Study

BETTER = 0.9  # a method counts as better if it lowers the error by a tenth
_SHUFFLED = "with WPE shuffled"
_STRUCTURED = ("periodic", "linear", "nonlinear", "chaotic", "random_walk")
_MASE_GRID = np.geomspace(MASE_RESOLUTION, 100, 161)


def _errors_to_fit(rows: pd.DataFrame) -> FloatArray:
    """An error that is only rounding counts as 0. At the drawn floor, the choice of that floor would steer the fit."""
    return np.asarray(rows.mase_best.where(rows.mase_best > MASE_RESOLUTION, 0.0))


def _error_rises(rows: pd.DataFrame) -> Claim:
    return Claim(
        "error_rises_with_wpe",
        "The best error rises with WPE",
        "rank correlation of WPE and best MASE",
        rows,
        spearman(rows.wpe, resolved(rows.mase_best)),
        NO_RELATION,
        above=0,
        topic="rise",
    )


def _residuals(mase: FloatArray, wpe: FloatArray) -> dict[str, Statistic]:
    """The paper fitted WPE to MASE, so its residuals are in WPE. In MASE so flat a curve misses its own points."""
    curve = paper_wpe(mase)
    return {"curve": mean(np.abs(wpe - curve)), "constant": mean_deviation(wpe), "shuffled": mean_distance(wpe, curve)}


def curve_claims(rows: pd.DataFrame) -> tuple[Claim, Claim]:
    found = _residuals(_errors_to_fit(rows), rows.wpe.to_numpy())
    residual, description = found["curve"], "mean absolute residual in WPE"
    constant = Rival("the best constant", found["constant"], less_is_better=True)
    shuffled = Rival(_SHUFFLED, found["shuffled"], less_is_better=True)
    fits = "The paper's curve fits better than"
    return (
        Claim("curve_beats_constant", f"{fits} a constant", description, rows, residual, constant, topic="curve"),
        Claim("curve_beats_shuffle", f"{fits} by chance", description, rows, residual, shuffled, topic="chance"),
    )


def own_points() -> dict[str, float]:
    """The test of the curve, on the two points that the paper gives."""
    mase, wpe = np.transpose(list(PAPER_POINTS.values()))
    return {name: one.value for name, one in _residuals(mase, wpe).items()}


def _high_error_can_be_beaten(rows: pd.DataFrame, models: Sequence[str]) -> Claim:
    forecasts = pd.concat(rows.assign(error=rows[score_column(model)]) for model in models).dropna(subset="error")
    beaten = resolved(forecasts.mase_best) < BETTER * resolved(forecasts.error)
    # The chance that an error is above the curve's at the WPE of a random series: a shuffle, averaged out.
    high_by_chance = np.searchsorted(np.sort(paper_mase(rows.wpe)), forecasts.error) / len(rows)
    return Claim(
        "high_error_means_better_method",
        "A forecast whose error is high for its WPE can be beaten",
        "share of forecasts above the curve's error that another model beats by 10%",
        forecasts,
        mean(beaten, where=forecasts.error > paper_mase(forecasts.wpe)),
        Rival(_SHUFFLED, mean(beaten, where=high_by_chance)),
        above=0.5,
        topic="beaten",
    )


def _detects_structure(rows: pd.DataFrame) -> Claim:
    return Claim(
        "wpe_detects_structure",
        "WPE tells a series from its shuffled values",
        f"share of series whose WPE is below that of shuffled copies (p at most {LEVEL})",
        rows,
        mean(rows.wpe_p_value <= LEVEL),
        Null("by chance", LEVEL),
        above=0.8,
        topic="detects",
    )


def claims(
    rows: pd.DataFrame, models: Sequence[str], data: str, prefix: str, *, shuffled_units: str = ""
) -> Iterator[Claim]:
    """Names and figures begin with `prefix`. Whole `shuffled_units` are permuted to test the rise."""
    if rows.empty:
        return
    rise = _error_rises(rows)
    if shuffled_units:
        rise = replace(rise, p_value=permutation_p(rows.wpe, resolved(rows.mase_best), rows[shuffled_units]))
    structured = rows[rows.structure_true.isin(_STRUCTURED)] if data == GENERATED else rows
    found = [_detects_structure(structured), rise, *curve_claims(rows)]
    if len(models) > 1:
        found.append(replace(_high_error_can_be_beaten(rows, models), figure=f"{prefix}wpe_vs_mase_by_model"))
    for claim in found:
        yield replace(claim, name=prefix + claim.name, statement=f"{claim.statement}, on {data}", data=data)


def medians(rows: pd.DataFrame, models: Sequence[str], by: str | list[str]) -> pd.DataFrame:
    """The table behind the claims: medians by program, system or collection, in order of WPE."""
    shown = rows.assign(residual=rows.wpe - paper_wpe(rows.mase_best))
    groups = shown.groupby(by)[["wpe", "mase_best", "residual", *map(score_column, models)]]
    return groups.median().assign(count=groups.size()).sort_values("wpe", kind="stable").reset_index()


def curve_form(name: str, rows: pd.DataFrame, data: str) -> Claim:
    return Claim(
        name,
        f"A curve of the paper's form, refitted, explains most of the variation in WPE, on {data}",
        "R squared of WPE = a log2(b MASE + 1)",
        rows,
        explained(_errors_to_fit(rows), rows.wpe.to_numpy(), rows.system),
        Null("a constant WPE", 0.0),
        above=0.5,
        topic="form",
        data=data,
    )


def refit(rows: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Our constants beside the paper's, and our curve with its band. Both are empty if there are too few units."""
    errors = _errors_to_fit(rows)
    if rows.system[errors > 0].nunique() < MIN_UNITS or rows.wpe.nunique() < 2:
        return pd.DataFrame(), pd.DataFrame()
    trend = fit_trend(errors, rows.wpe.to_numpy(), rows.system, _MASE_GRID)
    pairs = (("a", PAPER_A, trend.a), ("b", PAPER_B, trend.b))
    constants = pd.DataFrame([{"constant": name, "paper": theirs, **vars(ours)} for name, theirs, ours in pairs])
    curve = {"mase": _MASE_GRID, "paper": paper_wpe(_MASE_GRID), "fitted": trend.wpe}
    return constants.assign(unbounded=trend.unbounded), pd.DataFrame(curve | {"low": trend.low, "high": trend.high})


def at_word_lengths(rows: pd.DataFrame, study: Study) -> dict[int, pd.DataFrame]:
    """The same series with their WPE at each other word length."""
    others = study.tables.get("wpe_by_word_length", pd.DataFrame(columns=["source", "word_length", "wpe"]))
    joined = rows.drop(columns=["word_length", "wpe"]).merge(others, on="source")
    return dict(list(joined.groupby("word_length")))


def curve_by_word_length(rows: pd.DataFrame, study: Study, unit: str) -> pd.DataFrame:
    """The paper's word length is not known to us, so the verdict on its curve is given at each."""
    table = []
    for length, at_length in at_word_lengths(rows, study).items():
        if found := judge(curve_claims(at_length)[0], unit):
            kept = {name: found[name] for name in ("value", "low", "high", "n", "baseline_value", "verdict")}
            too_short = bool((at_length.n < values_needed(length)).any())
            rise = _error_rises(at_length).statistic.value
            table.append({"word_length": length, **kept, "wpe_with_mase": rise, "too_short": too_short})
    return pd.DataFrame(table)
