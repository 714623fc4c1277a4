"""The method of Box and Jenkins, step by step: why an ARIMA model was chosen, and whether it is enough."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import ArrayLike

from predictability.diagnosis.checking import Checks, check
from predictability.diagnosis.estimates import Coefficient, coefficient_table
from predictability.diagnosis.identification import Identification, identify
from predictability.diagnosis.outliers import Outlier
from predictability.diagnosis.seasonal import SeasonalModel
from predictability.diagnosis.selection import choose_model
from predictability.diagnosis.stationarity import SpreadAndLevel, UnitRootTests, spread_and_level, unit_root_tests
from predictability.errors import PredictabilityError, SeriesTooShort
from predictability.forecast.arima import Arima, Order
from predictability.forecast.arima.differencing import is_polynomial
from predictability.forecast.seasons import Periods
from predictability.numerics.arrays import FloatArray, as_timed_series, observed, whole_number
from predictability.series import Series, Times

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["Diagnosis", "Forecast", "diagnose"]

FEWEST_VALUES = 10
MAX_STEPS = 10_000

Adequacy = Literal["adequate", "correlated", "outliers", "missed_structure", "deterministic", "unchecked"]


@dataclass(frozen=True, eq=False)
class Forecast:
    """In the units of the series. After a log transform `value` is the median, and otherwise the mean.

    No figure of a count is below 0.
    """

    value: FloatArray
    low: FloatArray
    high: FloatArray
    level: float
    time: "pd.Index | None"  # None if the series has no dates


@dataclass(frozen=True, eq=False)
class Diagnosis:
    series: FloatArray
    times: Times | None
    log: bool  # if so, everything but `series`, `spread` and `forecast` describes the logarithm
    seasons: Periods  # found, or given
    period: int  # the season that the model has, or 1
    spread: SpreadAndLevel
    stationarity: tuple[UnitRootTests, ...]  # as it stands, and after each difference
    differenced: FloatArray  # aligned with the series: the values that differencing uses up are NaN
    identification: Identification | None  # None if the differenced series does not vary
    model: Arima
    coefficients: tuple[Coefficient, ...]
    checks: Checks | None
    forecast: Forecast
    without_spikes: Arima | None  # what the search chooses with the spikes among `outliers` as gaps, if there are any

    @property
    def order(self) -> Order:
        return self.model.order

    @property
    def seasonal_order(self) -> Order:
        return _seasonal_part(self.model)

    @property
    def outliers(self) -> tuple[Outlier, ...]:
        return self.checks.outliers if self.checks else ()

    @property
    def verdict(self) -> Adequacy:
        if self.checks is None:
            return "deterministic"
        if math.isnan(self.checks.ljung_box.p_value):
            return "unchecked"
        if self.checks.correlated:
            return "correlated"
        if self.outliers:
            return "outliers"
        return "missed_structure" if self.checks.patterned else "adequate"


def _seasonal_part(model: Arima) -> Order:
    return model.form.seasonal_order if isinstance(model, SeasonalModel) else (0, 0, 0)


def _is_amount(x: FloatArray) -> bool:
    """Whether the values are counts, or stop at zero as rainfall does."""
    values = observed(x)
    return bool(values.min() == 0 or (values.min() > 0 and not (values % 1).any()))


def _forecast(model: Arima, times: Times | None, steps: int, level: float, log: bool) -> Forecast:
    paths = np.array([model.forecast(steps), *model.forecast_interval(steps, level)])
    with np.errstate(over="ignore"):
        value, low, high = np.exp(paths) if log else np.maximum(paths, 0) if _is_amount(model.train) else paths
    return Forecast(value, low, high, level, times.at(len(model.train) + np.arange(steps)) if times else None)


def _lagged_difference(x: FloatArray, lag: int) -> FloatArray:
    return np.append(np.full(lag, np.nan), x[lag:] - x[:-lag])


def diagnose(
    x: ArrayLike | Series,
    order: Sequence[int] | None = None,
    *,
    seasonal_order: Sequence[int] | None = None,
    period: int | None = None,
    constant: bool | None = None,
    log: bool = False,
    steps: int = 10,
    level: float = 0.95,
) -> Diagnosis:
    """Test, identify, fit, check and forecast an ARIMA model of the whole of `x`, in which NaN marks a gap.

    The search chooses what `order` (p, d, q) and `seasonal_order` (P, D, Q) leave open, but an `order` alone is fitted
    without a season. `period` is the season's length, or 1 for none; by default it is found. `constant` is that of
    `fit_arima`, and `log` models the logarithm. The forecast runs `steps` ahead, with intervals that should hold a
    share `level` of outcomes, and with dates if `x` has any.
    """
    values, times = (x.values, x.times) if isinstance(x, Series) else as_timed_series(x)
    series = values.copy()
    whole_number("steps", steps, 1, MAX_STEPS)
    if (count := len(observed(series))) < FEWEST_VALUES:
        raise SeriesTooShort(f"a diagnosis needs {FEWEST_VALUES} observed values, got {count}")
    if log and (least := np.nanmin(series)) <= 0:
        raise PredictabilityError(f"log needs positive values, and the least is {least:g}; drop it or add a constant")
    modelled = np.log(series) if log else series

    model, seasons = choose_model(modelled, times, order, seasonal_order, period, constant)
    season = model.form.period if isinstance(model, SeasonalModel) else 1

    (_, d, _), (_, seasonal_d, _) = model.order, _seasonal_part(model)
    adjusted = _lagged_difference(modelled, season) if seasonal_d else modelled
    stationarity = [unit_root_tests(modelled, 0)] if seasonal_d else []
    stationarity += [replace(unit_root_tests(adjusted, taken), seasonal_d=seasonal_d) for taken in range(d + 1)]
    differenced = np.concatenate([np.full(d, np.nan), np.diff(adjusted, d)])
    exact = is_polynomial(adjusted, d) or (season > 1 and not model.sigma)
    varies = len(np.unique(observed(differenced))) > 1 and not exact

    checks = None if exact else check(model, season)
    without_spikes = None
    if checks and order is None and (spikes := [one.position for one in checks.outliers if one.kind == "spike"]):
        blanked = modelled.copy()
        blanked[spikes] = np.nan
        with suppress(SeriesTooShort):
            without_spikes = choose_model(blanked, times, None, seasonal_order, period, None)[0]
    return Diagnosis(
        series=series,
        times=times,
        log=log,
        seasons=seasons,
        period=season,
        spread=spread_and_level(series),
        stationarity=tuple(stationarity),
        differenced=differenced,
        identification=identify(differenced, season) if varies else None,
        model=model,
        coefficients=coefficient_table(model, differenced),
        checks=checks,
        forecast=_forecast(model, times, steps, level, log),
        without_spikes=without_spikes,
    )
