"""A p-value for nonlinearity, against surrogates that keep the values, the spectrum and the season.

The statistic is Teräsvirta, Lin and Granger's (1993): how far products and cubes of the last values explain what an
autoregression leaves. It is scaled as White's standard errors are, so a changing variance does not count.
"""

import math

import numpy as np

from predictability.lyapunov.gaps import densest_stretch, trim_gaps
from predictability.numerics.arrays import FloatArray, IntArray, count_observed, gaps_as_zeros, observed
from predictability.numerics.embedding import complete_times
from predictability.numerics.kernel_regression import one_thread
from predictability.numerics.kernels import kernel, vectorised_kernel
from predictability.numerics.ranks import normal_scores
from predictability.numerics.summaries import location_and_scale, snap
from predictability.surrogates import Surrogates, seasonal_means

_FEWEST_STEPS = 20
_SAMPLE = 1_000
_BATCHES = (9, 10, 30, 50)  # of surrogates: 99 in all, so the least p-value is 0.01
_ENOUGH = 4  # surrogates that match the series, after which more would only refine a large p-value
_ITERATIONS = 3
_MOST_LAGS = 8
_BOUND = 3.0  # standard deviations; the values in the products are bent under it, so that one spike cannot decide
_MIN_CYCLES = 3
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

    def __call__(self, rows: FloatArray) -> FloatArray:
        """Of each row."""
        anomalies = gaps_as_zeros(rows - seasonal_means(rows, self.period))
        anomalies /= np.sqrt(np.vecdot(anomalies, anomalies) / rows.shape[1])[:, None] + 1e-12
        bounded = _BOUND * np.tanh(anomalies / _BOUND)
        return _score_test(anomalies, bounded, self.times, self.lags, self.bent_lags)


def _drift(y: FloatArray, period: int) -> FloatArray:
    """The line through the ends, which the Fourier transform joins, if they are much farther apart than a step."""
    anomalies = observed(y - seasonal_means(y[None], period)[0])
    rise, step = anomalies[-1] - anomalies[0], location_and_scale(anomalies[1:] - anomalies[:-1])[1]
    return np.linspace(0, rise if abs(rise) > 3 * step else 0.0, len(y))


def nonlinearity_p_value(x: FloatArray, period: int = 1) -> float:
    """The chance of so much nonlinearity in a monotone function of a season, a trend and linear noise.

    It is sequential (Besag and Clifford 1991), so large values are coarse. NaN for too few values, or a constant.
    """
    x = trim_gaps(densest_stretch(x, _SAMPLE))
    statistic = _Statistic(x, period if _MIN_CYCLES * period <= len(x) else 1)
    if len(statistic.times) < _FEWEST_STEPS or not np.ptp(observed(x)):
        return math.nan
    forms = [x, normal_scores(x), np.log(x)] if np.fmin.reduce(x) > 0 else [x, normal_scores(x)]
    rows = np.array([snap(form) for form in forms])
    with one_thread():
        own = statistic(rows)
        mildest = int(own.argmin())  # linear in any one of these forms is linear
        drift = _drift(rows[mildest], statistic.period)
        surrogates = Surrogates(rows[mildest] - drift, _ITERATIONS, statistic.period, np.random.default_rng(0))
        drawn = matched = 0
        for count in _BATCHES:
            for as_strong in (statistic(surrogates.draw(count) + drift) >= own[mildest] - 1e-6).tolist():
                drawn, matched = drawn + 1, matched + int(as_strong)
                if matched == _ENOUGH:
                    return matched / drawn
    return (matched + 1) / (drawn + 1)
