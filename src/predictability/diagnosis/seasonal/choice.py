"""Which season to model, and at which orders. Either order may be given, and the search chooses the rest."""

import math
from dataclasses import replace

import numpy as np

from predictability.diagnosis.seasonal.estimation import ROUNDING, fit_form
from predictability.diagnosis.seasonal.form import Form
from predictability.diagnosis.seasonal.model import SeasonalCandidate, SeasonalModel
from predictability.errors import PredictabilityError, SeriesTooShort
from predictability.forecast.arima import Order
from predictability.forecast.decomposition import profiles
from predictability.forecast.seasonal_arima import STRONG_SEASON
from predictability.forecast.seasonal_arima.likelihood import MAX_ORDER
from predictability.forecast.seasonal_arima.search import Estimate, Orders, plain_differences, walk
from predictability.forecast.seasons import MIN_CYCLES, Periods
from predictability.forecast.traits import bridged
from predictability.numerics.arrays import FloatArray, count_observed
from predictability.numerics.summaries import location_and_scale, standardise

LONGEST_PERIOD = 400  # steps; the filter's work grows with it
_SEARCHED_SEASONAL = 2  # the highest seasonal order that the search tries, as in R
_REFITTED = 3  # best candidates that are fitted exactly
_VALUES_A_TERM = 6  # the fewest for each AR or MA order that is tried
_SPARE = 3  # values beyond the coefficients, for the AICc to exist
_MOST_DIFFERENCES = 2  # of both kinds together, in the search


def _values_needed(period: int) -> int:
    return MIN_CYCLES * period + _SPARE


def season_to_model(x: FloatArray, seasons: Periods) -> int:
    """The shortest of the `seasons` if a model can hold it, or else 1."""
    period = min(seasons, default=1)
    return period if period <= LONGEST_PERIOD and count_observed(x) >= _values_needed(period) else 1


def _check(x: FloatArray, period: int, order: Order | None, seasonal_order: Order | None) -> None:
    if (count := count_observed(x)) < _values_needed(period):
        raise SeriesTooShort(f"period {period} needs {_values_needed(period)} observed values, got {count}")
    if order and max(order[::2]) > MAX_ORDER:
        raise PredictabilityError(f"order may have p and q up to {MAX_ORDER} beside a season, got {order}")
    (p, d, q), (big_p, big_d, big_q) = order or (0, 0, 0), seasonal_order or (0, 0, 0)
    if count < (needed := d + big_d * period + p + q + big_p + big_q + _SPARE):
        raise SeriesTooShort(f"these orders need {needed} observed values, got {count}; lower them")


def _limits(given: Order | None, most: int) -> tuple[Orders, Orders]:
    return (given[::2], given[::2]) if given else ((0, 0), (most, most))


def _constants(order: Order | None, differences: int, constant: bool | None) -> tuple[int, int]:
    """The least and the most that the search may have. As in R, a given order has a mean but no drift."""
    if constant is not None and order is None:
        raise PredictabilityError("constant needs an order; without one, the search chooses both")
    if constant and differences > 1:
        raise PredictabilityError("a constant needs at most one difference of either kind; drop it, or difference less")
    if order is None and differences == 1:
        return 0, 1
    fitted = int(differences == 0 if constant is None else bool(constant))
    return fitted, fitted


def _differenced(
    x: FloatArray, period: int, order: Order | None, seasonal_order: Order | None
) -> tuple[FloatArray, int, int]:
    """The differences, d and D. A strong season is differenced, and then KPSS tests set d."""
    seen = np.flatnonzero(~np.isnan(x))
    x = x[seen[0] : seen[-1] + 1]
    [season] = profiles(standardise(x), (period,))
    effects = season.effects[np.arange(len(x)) % period] * location_and_scale(x)[1]
    w = np.where(np.isnan(x), bridged(x - effects) + effects, x)
    strong = season.strength > STRONG_SEASON
    big_d = seasonal_order[1] if seasonal_order else int(strong)
    if big_d:
        w = w[period:] - w[:-period]
    d = order[1] if order else plain_differences(w / (location_and_scale(x)[1] or 1.0), _MOST_DIFFERENCES - big_d)
    return np.diff(w, d), d, big_d


def fit_seasonal(
    x: FloatArray, period: int, order: Order | None, seasonal_order: Order | None, constant: bool | None
) -> SeasonalModel:
    """A stepwise search by AICc sets the orders that are not given."""
    _check(x, period, order, seasonal_order)
    w, d, big_d = _differenced(x, period, order, seasonal_order)
    constants = _constants(order, d + big_d, constant)
    (mean, size), spread = location_and_scale(x), location_and_scale(w)[1]
    varies = spread > ROUNDING * size
    level = mean if constants[0] or d + big_d else 0.0  # taking it out keeps the digits of a large one
    unit = spread if varies else size or 1.0

    plain = _limits(order, min(MAX_ORDER, len(w) // _VALUES_A_TERM) if varies else 0)
    seasonal = _limits(seasonal_order, min(_SEARCHED_SEASONAL, (len(w) - 1) // period) if varies else 0)
    least, most = ((*plain[side], *seasonal[side], constants[side]) for side in (0, 1))
    tried = walk((w if d + big_d else w - level) / unit, (1, period), least, most)

    def form(fit: Estimate) -> Form:
        (_, p, q), (_, big_p, big_q) = fit.factors.tolist()
        return Form((p, d, q), (big_p, big_d, big_q), period, fit.constant)

    leaders = sorted(tried, key=lambda pair: pair[0])[:_REFITTED]
    models = [fit_form(x, form(fit), fit.point, level, unit) for _, fit in leaders]
    best = min(models, key=lambda model: model.aicc)
    if least == most or not varies:
        return best
    offset = 2 * len(w) * math.log(unit)  # from the search's units to the series'
    candidates = [SeasonalCandidate.of(form(fit), score + offset, exact=False) for score, fit in tried]
    candidates += [SeasonalCandidate.of(model.form, model.aicc, exact=True) for model in models]
    return replace(best, candidates=tuple(candidates))
