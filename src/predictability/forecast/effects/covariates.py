"""The terms of a known covariate. Its knots and its range come from the training rows alone."""

from collections.abc import Iterator

import numpy as np

from predictability.forecast.effects.calendar import Calendar
from predictability.forecast.effects.terms import Term, factor, linear, spline
from predictability.forecast.traits import bridged
from predictability.numerics.arrays import FloatArray, IntArray, observed
from predictability.numerics.summaries import location_and_scale, quantiles
from predictability.series import Covariate

_KNOTS = np.array([0.0, 0.02, 0.1, 0.25, 0.5, 0.75, 0.9, 0.98, 1.0])  # as quantiles
_FEW_KNOTS = np.array([0.02, 0.35, 0.65, 0.98])
_CLOCK_KNOTS = 6
_MEMORIES = (0.15, 1.0)  # days over which a covariate's mean may act, as heat does on a building
_FEW_COVARIATES = 12
_BEYOND = 0.5  # of its range: how far outside it a covariate's straight line goes on


def straight(values: FloatArray, trained: FloatArray) -> FloatArray:
    """In standard units of the observed values `trained`, and not far outside their range."""
    location, scale = location_and_scale(trained)
    low, high = trained.min(), trained.max()
    reach = _BEYOND * (high - low)
    return np.asarray((np.clip(values, low - reach, high + reach) - location) / (scale or 1.0))


def curve(values: FloatArray, trained: FloatArray, shares: FloatArray = _KNOTS, order: int = 2) -> Term:
    """A spline that is flat outside its knots."""
    knots = np.unique(quantiles(trained, shares))
    return spline(np.interp(values, knots, np.arange(len(knots))), len(knots), order)


def _trailing_mean(values: FloatArray, span: int) -> FloatArray:
    """Of the values before each."""
    sums = np.concatenate([[0.0], np.cumsum(np.concatenate([np.full(span, values[0]), values[:-1]]) - values[0])])
    return np.asarray(values[0] + (sums[span:] - sums[:-span]) / span)


def covariate_terms(
    covariate: Covariate, rows: IntArray, training: slice, calendar: Calendar | None, count: int
) -> Iterator[Term]:
    """`count` is the number of covariates."""
    seen = observed(covariate.values[training])
    if not len(seen) or not np.ptp(seen):
        return
    if covariate.categories:
        codes = np.nan_to_num(covariate.values.take(rows, mode="clip"), nan=-1).astype(np.int64)
        yield factor(codes, len(covariate.categories))
        return
    whole = bridged(covariate.values)
    if count > _FEW_COVARIATES:  # the time goes with the cube of the number of columns
        now = whole.take(rows, mode="clip")
        yield from (linear(straight(now, seen)), curve(now, seen, _FEW_KNOTS))
        return
    within_days = calendar is not None and calendar.within_days
    spans = [round(days / calendar.step) for days in _MEMORIES] if calendar and within_days else [1]
    curved = len(np.unique(seen)) > 2
    for values in (whole, *(_trailing_mean(whole, span) for span in spans if span)):
        now, trained = values.take(rows, mode="clip"), values[training]
        yield linear(straight(now, trained))
        if curved:
            yield curve(now, trained)
    now = whole.take(rows, mode="clip")
    if calendar and calendar.by_day:
        yield factor(calendar.weekday[calendar.day], 7).where(straight(now, seen))
    if calendar and within_days:
        yield curve(now, seen, _FEW_KNOTS, order=1) * calendar.clock(_CLOCK_KNOTS)
