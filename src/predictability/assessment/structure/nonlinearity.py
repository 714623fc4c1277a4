"""A p-value for nonlinearity, against surrogates that keep the values, the spectrum and the season.

One statistic is Teräsvirta, Lin and Granger's (1993): how far products and cubes of the last values explain what an
autoregression leaves. It is scaled as White's standard errors are, so a changing variance does not count. The other is
the skewness of the steps, which is 0 in a series that looks the same backwards (Schreiber and Schmitz 1997).
The stronger of the two is set against the stronger in each surrogate, so that together they keep their level.
"""

import math
from typing import NamedTuple

import numpy as np

from predictability.lyapunov.gaps import densest_stretch, trim_gaps
from predictability.numerics.arrays import BoolArray, FloatArray, IntArray, count_observed, gaps_as_zeros, observed
from predictability.numerics.embedding import complete_times
from predictability.numerics.kernel_regression import one_thread
from predictability.numerics.kernels import kernel, vectorised_kernel
from predictability.numerics.persistence import persistence
from predictability.numerics.ranks import normal_scores
from predictability.numerics.summaries import location_and_scale, snap
from predictability.surrogates import Surrogates, seasonal_means

_FEWEST_STEPS = 20
_SAMPLE = 1_000
_BATCHES = (9, 10, 30, 50, 100)  # of surrogates: 199 in all, so the least p-value is 0.005
_ENOUGH = 4  # surrogates that match the series, after which more would only refine a large p-value
_ITERATIONS = 3
_MOST_LAGS = 8
_BOUND = 3.0  # standard deviations; the values in the products are bent under it, so that one spike cannot decide
_MIN_CYCLES = 3
_WANDERING = 0.75  # correlation of successive steps, above which they are a trend's, whose skewness means nothing
_NOTABLE = 0.1  # a p-value under which it is worth testing the other forms of the series
_TIED = 1e-6
_RIDGE = 1e-10  # for each value; it is far above rounding, so an exact fit leaves no statistic


@vectorised_kernel
def _project_out(terms: FloatArray, count: int) -> float:
    """Take the first `count` rows out of all later ones. Returns the squares that this takes from the last."""
    explained, ridge = 0.0, _RIDGE * terms.shape[1]
    for j in range(count):
        squares = share = product = 0.0
        for i in range(terms.shape[1]):
            squares += terms[j, i] ** 2
        for later in range(j + 1, len(terms)):
            product = 0.0
            for i in range(terms.shape[1]):
                product += terms[j, i] * terms[later, i]
            share = product / (squares + ridge)
            for i in range(terms.shape[1]):
                terms[later, i] -= share * terms[j, i]
        explained += share * product
    return explained


@kernel
def _score_test(anomalies: FloatArray, bounded: FloatArray, times: IntArray, lags: int, bent_lags: int) -> FloatArray:
    """For each row, by Wooldridge's (1990) two regressions."""
    linear, bent = lags + 3, bent_lags * (bent_lags + 3) // 2
    terms, statistics = np.empty((linear + bent + 1, len(times))), np.empty(len(anomalies))
    for row in range(len(anomalies)):
        # A parabola and the lags, the cubes and the products, and last the value itself.
        for i, t in enumerate(times):
            time = 2 * t / anomalies.shape[1] - 1
            terms[0, i], terms[1, i], terms[2, i] = 1.0, time, time * time
            for lag in range(1, lags + 1):
                terms[lag + 2, i] = anomalies[row, t - lag]
            term = linear
            for lag in range(1, bent_lags + 1):
                value = bounded[row, t - lag]
                terms[term, i], term = value * value * value, term + 1
                for other in range(lag, bent_lags + 1):
                    terms[term, i], term = value * bounded[row, t - other], term + 1
            terms[term, i] = anomalies[row, t]
        _project_out(terms, linear)
        for term in range(linear, len(terms)):
            for i in range(len(times)):
                terms[term, i] = terms[term, i] * terms[-1, i] if term < linear + bent else 1.0
        statistics[row] = _project_out(terms[linear:], bent)
    return statistics


class _Statistic:
    """For series with the gaps of `x`."""

    def __init__(self, x: FloatArray, period: int) -> None:
        self.period, self.lags = period, min(max(count_observed(x) // 15, 2), _MOST_LAGS)
        self.times: IntArray = complete_times(x, range(self.lags + 1))
        while 2 * len(self.times) < count_observed(x) and self.lags > 2:
            self.lags -= 1
            self.times = complete_times(x, range(self.lags + 1))
        self.bent_lags = min(3 if len(self.times) >= 80 else 2, self.lags)

    def __call__(self, rows: FloatArray, by_rank: bool = False) -> FloatArray:
        """For each row, the chi-squared of the products and cubes, and the skewness of the steps."""
        anomalies = _in_standard_units(gaps_as_zeros(rows - seasonal_means(rows, self.period)))
        bend = _score_test(anomalies, _bounded(anomalies), self.times, self.lags, self.bent_lags)
        if by_rank:  # surrogates all have the same values
            values = np.sort(rows[0])
            rows = normal_scores(values)[values.searchsorted(rows)]
        return np.column_stack([bend, _reversal(rows[:, self.times] - rows[:, self.times - 1])])


def _reversal(steps: FloatArray) -> FloatArray:
    """The skewness of each row over its standard error, which is from sums over stretches (Newey and West 1987)."""
    z = _bounded(_in_standard_units(steps - steps.mean(axis=1, keepdims=True)))
    z -= z.mean(axis=1, keepdims=True)
    cubes = z * z * z
    skewness, span = cubes.mean(axis=1), math.isqrt(z.shape[1])
    sums = np.cumsum(cubes - skewness[:, None], axis=1)
    return np.asarray(skewness / ((sums[:, span:] - sums[:, :-span]).std(axis=1) + _TIED))


def _as_strong(own: FloatArray, drawn: FloatArray) -> BoolArray:
    """For each surrogate: whether its stronger statistic matches the series' stronger one, and whether its first does.

    Strength is in standard deviations among all of them, the series included, so that none is treated differently.
    """
    bend, skewness = np.vstack([own, drawn]).T
    root = np.sqrt(np.maximum(bend, 0))  # of a chi-squared, which is nearly normal
    scores = [(one - one.mean()) / (one.std() + _TIED) for one in (root, skewness)]
    strongest = np.maximum(scores[0], np.abs(scores[1]))
    return np.column_stack([one[1:] >= one[0] - _TIED for one in (strongest, bend)])


def _in_standard_units(rows: FloatArray) -> FloatArray:
    return np.asarray(rows / (np.sqrt(np.vecdot(rows, rows) / rows.shape[1])[:, None] + 1e-12))


def _bounded(z: FloatArray) -> FloatArray:
    return _BOUND * np.tanh(z / _BOUND)


class PValues(NamedTuple):
    either: float = math.nan
    in_the_mean: float = math.nan  # without time reversal, which skewed shocks to a linear process show too


def _drift(y: FloatArray, period: int) -> FloatArray:
    """The line through the ends, which the Fourier transform joins, if they are much farther apart than a step."""
    anomalies = observed(y - seasonal_means(y[None], period)[0])
    rise, step = anomalies[-1] - anomalies[0], location_and_scale(anomalies[1:] - anomalies[:-1])[1]
    return np.linspace(0, rise if abs(rise) > 3 * step else 0.0, len(y))


def nonlinearity_p_values(x: FloatArray, period: int = 1) -> PValues:
    """The chance of so much nonlinearity in a monotone function of a season, a trend and linear Gaussian noise.

    It is sequential (Besag and Clifford 1991), so large values are coarse. NaN for too few values, or a constant.
    """
    x = trim_gaps(densest_stretch(x, _SAMPLE))
    statistic = _Statistic(x, period if _MIN_CYCLES * period <= len(x) else 1)
    if len(statistic.times) < _FEWEST_STEPS or not np.ptp(observed(x)):
        return PValues()
    forms = [x, normal_scores(x), np.log(x)] if np.fmin.reduce(x) > 0 else [x, normal_scores(x)]
    rows = np.array([snap(form) for form in forms])
    with one_thread():
        mildest, *others = rows[np.argsort(statistic(rows)[:, 0], kind="stable")]
        either, in_the_mean = _against_surrogates(mildest, statistic)
        if any(map(_has_wandering_slope, rows)):
            return PValues(in_the_mean, in_the_mean)
        # Linear in any one of these forms is linear. A share price has skewed steps, and its logarithm has none.
        if either < min(in_the_mean, _NOTABLE):
            either = max(either, *(_against_surrogates(form, statistic).either for form in others))
    return PValues(either, in_the_mean)


def _against_surrogates(y: FloatArray, statistic: _Statistic) -> PValues:
    drift = _drift(y, statistic.period)
    surrogates = Surrogates(y - drift, _ITERATIONS, statistic.period, np.random.default_rng(0))
    by_rank = not drift.any()  # so that a few large values do not drown the rest; but ranks distort a trend
    own, drawn = statistic(y[None], by_rank), np.empty((0, 2))
    for count in _BATCHES:
        drawn = np.vstack([drawn, statistic(surrogates.draw(count) + drift, by_rank)])
        as_strong = _as_strong(own, drawn)
        if as_strong.sum(axis=0).min() >= _ENOUGH:
            break
    return PValues(*map(_sequential_p_value, as_strong.T))


def _has_wandering_slope(x: FloatArray) -> bool:
    steps = observed(np.diff(x))
    return persistence(steps - steps.mean()) > _WANDERING


def _sequential_p_value(as_strong: BoolArray) -> float:
    matches = np.flatnonzero(as_strong)
    return (
        _ENOUGH / float(matches[_ENOUGH - 1] + 1)
        if len(matches) >= _ENOUGH
        else (len(matches) + 1) / (len(as_strong) + 1)
    )
