"""Which model is diagnosed: one with a season or one without."""

import math
from collections.abc import Sequence

import numpy as np

from predictability.diagnosis.seasonal import LONGEST_PERIOD, fit_seasonal, season_to_model
from predictability.errors import PredictabilityError
from predictability.forecast.arima import Arima, fit_arima
from predictability.forecast.arima.given_order import check_order
from predictability.forecast.seasonal_arima.likelihood import MAX_ORDER
from predictability.forecast.seasons import Periods, check_periods, seasons_of
from predictability.numerics.arrays import FloatArray, whole_number
from predictability.numerics.summaries import location_and_scale
from predictability.series import Times

_STRONG_EVIDENCE = 10.0  # a difference in BIC (Kass and Raftery 1995)
_ROUNDING = 1e-9  # of the series' spread

_MOST_SEASONAL = (MAX_ORDER, 1, MAX_ORDER)


def _is_needed(seasonal: Arima, plain: Arima) -> bool:
    """By BIC on the one-step errors of the second half, as likelihoods after different differences do not compare."""
    x = plain.train
    origins, unit = np.arange(len(x) // 2, len(x)), location_and_scale(x)[1]
    errors = np.array([x[origins] - model.from_origins(x, origins, 1)[0] for model in (seasonal, plain)]) / unit
    errors = errors[:, ~np.isnan(errors).any(axis=0)]
    count = errors.shape[1]
    with_season, without = np.square(errors).sum(axis=1) + count * _ROUNDING**2
    penalty = max(seasonal.n_parameters - plain.n_parameters, 0) * math.log(count)
    return bool(count * math.log(without / with_season) - penalty > _STRONG_EVIDENCE)


def choose_model(
    x: FloatArray,
    times: Times | None,
    order: Sequence[int] | None,
    seasonal_order: Sequence[int] | None,
    period: int | None,
    constant: bool | None,
) -> tuple[Arima, Periods]:
    """The model, and the seasons of the series."""
    given = None if order is None else check_order(order)
    seasonal = None if seasonal_order is None else check_order(seasonal_order, "seasonal_order", "PDQ", _MOST_SEASONAL)
    if period is None:
        seasons, certain = seasons_of(x, times.periods if times else (), bool(times and times.dated))
        period = season_to_model(x, seasons or (times.periods if times and seasonal else ()))
        if given and not seasonal:
            period = 1
    else:
        period = whole_number("period", period, 1, LONGEST_PERIOD)
        seasons, certain = check_periods(period), True
    if period > 1 and (certain or seasonal):
        return fit_seasonal(x, period, given, seasonal, constant), seasons
    if seasonal and any(seasonal):
        raise PredictabilityError("seasonal_order needs a season to model; give its length as the period")

    plain = fit_arima(x, order=given, constant=constant)
    if certain or (period := season_to_model(x, seasons)) == 1:
        return plain, seasons
    # A cycle that drifts, as of lynx or sunspots, can pass for a season. Plain ARIMA terms then describe it as well.
    searched = fit_seasonal(x, period, None, None, None)
    if not _is_needed(searched, fit_arima(x) if given else plain):
        return plain, ()
    return plain if given else searched, seasons
