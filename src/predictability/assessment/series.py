"""One series in, one row out. The command calls `assess_series`; the workflow calls its parts in separate jobs."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from predictability.arrays import FloatArray, as_series
from predictability.assessment.columns import COLUMNS, FORECAST_COLUMNS, TEXT_COLUMNS, Row, merge
from predictability.assessment.measures import entropy_columns, lyapunov_columns
from predictability.assessment.trials import Trial, try_model
from predictability.assessment.verdict import judge, score_columns
from predictability.backtesting import TRAIN_FRACTION, Backtest, split_point
from predictability.curve import paper_mase
from predictability.errors import PredictabilityError
from predictability.forecast import DEFAULT_MODELS
from predictability.lyapunov import Lyapunov
from predictability.word_length import check_word

__all__ = ["COLUMNS", "FORECAST_COLUMNS", "Assessment", "assess_series", "check_settings"]


@dataclass(frozen=True)
class Assessment:
    row: dict[str, Any]
    values: FloatArray  # the series from its first observed value to its last, to which the backtests refer
    forecast: FloatArray | None  # the user's, over the same stretch
    backtests: dict[str, Backtest]
    lyapunov: Lyapunov | None


def check_settings(word_length: int | None, delay: int, train_fraction: float) -> None:
    check_word(word_length, delay)
    split_point(0, train_fraction)


def _comparison(row: Mapping[str, Any]) -> Row:
    """Where the user's forecast stands."""
    yours, floor, curve = (row.get(column, math.nan) for column in ("mase_yours", "mase_floor", "mase_curve"))
    if math.isnan(yours):
        return {}
    headroom = math.nan if math.isnan(floor) else 1 - floor / yours if yours > floor else 0.0
    return {"headroom": headroom, "versus_curve": "" if math.isnan(curve) else "above" if yours > curve else "below"}


def assess_series(
    x: ArrayLike,
    *,
    forecast: ArrayLike | None = None,
    word_length: int | None = None,
    delay: int = 1,
    train_fraction: float = TRAIN_FRACTION,
) -> Assessment:
    """Every figure that can be had for one series. `forecast[t]` is the user's one-step forecast of `x[t]`."""
    check_settings(word_length, delay, train_fraction)
    series, yours = as_series(x), None if forecast is None else as_series(forecast, "forecast")
    if yours is not None and len(yours) != len(series):
        raise PredictabilityError(f"forecast must be as long as the series ({len(series)}), got {len(yours)}")
    # Empty cells before a series starts or after it ends are not gaps, and must not take the place of the test part.
    seen = np.flatnonzero(~np.isnan(series))
    record = slice(seen[0], seen[-1] + 1) if len(seen) else slice(0)
    series, yours = series[record], None if yours is None else yours[record]
    split = split_point(len(series), train_fraction)

    backtests: dict[str, Backtest] = {}
    trials: dict[str, Trial] = {}
    failures: dict[str, str] = {}
    for model in DEFAULT_MODELS:
        try:
            backtests[model], trials[model] = try_model(series, model, train_fraction)
        except PredictabilityError as error:
            failures[model] = str(error)
    forecasts = {model: trial.forecast for model, trial in trials.items()}
    if yours is not None:
        forecasts["yours"] = yours[split:]
    exponent, lyapunov = lyapunov_columns(series)
    row = merge(
        {"n": len(seen), "gaps": len(series) - len(seen)},
        entropy_columns(series, word_length, delay),
        score_columns(series, split, forecasts, failures),
        judge(series, split, trials, chaotic=bool(lyapunov and lyapunov.chaotic)),
        exponent,
    )
    row["mase_curve"] = paper_mase(row.get("wpe", math.nan))
    row |= _comparison(row)
    names = [name for name in (*COLUMNS, *(() if yours is None else FORECAST_COLUMNS)) if name != "series"]
    row = {name: row.get(name, "" if name in TEXT_COLUMNS else math.nan) for name in names}
    return Assessment(row, series, yours, backtests, lyapunov)
