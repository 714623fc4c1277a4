"""The compiled part of seasonal ARIMA: a sum of squares for the search, and the exact likelihood and forecasts.

The AR and the MA polynomial are each a product of factors, one for each row (lag, p, q) of `factors`. A point holds the
partial autocorrelations of each factor's AR and MA part, which makes the stationary region a box, and then the mean.
"""

import math

import numpy as np

from predictability.numerics.arrays import FloatArray, IntArray
from predictability.numerics.kernels import kernel, vectorised_kernel
from predictability.numerics.least_squares import levenberg_marquardt

MAX_ORDER = 3  # of one factor
_MEMORY = 1e-4  # an impulse response is followed until it has fallen to this
_LONGEST_MEMORY = 300  # lags of a factor
# For `_apply`. Arrays, since numba would compile it anew for each literal.
_AR, _RESPONSE, _WHITENING = np.array([[0, -1], [1, 0], [0, 1]])

ProblemFields = tuple[FloatArray, IntArray, bool]  # the differenced series, the factors, and whether it is exact


@kernel
def _apply(values: FloatArray, factors: IntArray, point: FloatArray, sides: IntArray) -> None:
    """Multiply `values` by one side's polynomial and divide by another's: 0 is AR, 1 is MA, and -1 is neither."""
    multiply, divide = sides[0], sides[1]
    place = 0
    for factor in range(len(factors)):
        lag = factors[factor, 0]
        for side in range(2):
            order = factors[factor, 1 + side]
            first = point[place] if order > 0 else 0.0
            second = point[place + 1] if order > 1 else 0.0
            third = point[place + 2] if order > 2 else 0.0
            first -= second * first  # Durbin and Levinson's recursion
            first, second = first - third * second, second - third * first
            place += order
            if not order or (side != multiply and side != divide):
                continue
            sign = 1.0 if side == divide else -1.0
            for i in range(len(values) - lag):
                t = lag + i if side == divide else len(values) - 1 - i
                change = first * values[t - lag]
                if order > 1 and t >= 2 * lag:
                    change += second * values[t - 2 * lag]
                    if order > 2 and t >= 3 * lag:
                        change += third * values[t - 3 * lag]
                values[t] += sign * change


@vectorised_kernel
def _moments(factors: IntArray, point: FloatArray) -> tuple[FloatArray, FloatArray]:
    """The AR polynomial and the autocovariances at unit noise, up to the length of the state."""
    size, memory, place = 1, 0, 0
    for factor in range(len(factors)):
        lag, p, q = factors[factor, 0], factors[factor, 1], factors[factor, 2]
        size += lag * max(p, q)
        forgetting = 1.0
        for j in range(p):
            forgetting *= 1 - abs(point[place + j])
        memory += lag * p * int(min(math.log(_MEMORY) / math.log(1 - forgetting + 1e-9 * forgetting), _LONGEST_MEMORY))
        place += p + q
    ar, response = np.zeros(size + 1), np.zeros(2 * size + memory)
    ar[0] = response[0] = 1.0
    _apply(ar, factors, point, _AR)
    _apply(response, factors, point, _RESPONSE)
    backwards = np.empty(len(response))
    for t in range(len(response)):
        backwards[t] = response[len(response) - 1 - t]
    _apply(backwards, factors, point, _RESPONSE)
    covariances = np.empty(size + 1)
    for lag in range(size + 1):
        covariances[lag] = backwards[len(response) - 1 - lag]
    return ar, covariances


@vectorised_kernel
def innovations(
    y: FloatArray,
    differences: IntArray,
    factors: IntArray,
    point: FloatArray,
    origins: IntArray,
    forecasts: FloatArray,
    errors: FloatArray,
) -> float:
    """The Kalman filter in the fast form of Morf, Sidhu and Kailath (1974). Returns the mean log variance.

    It writes the standardised errors, the forecasts by lead and origin, and its forecast in each gap of `y`.
    A row (lag, weight) of `differences` is a term of the differencing polynomial.
    """
    ar, covariances = _moments(factors, point)
    size, mean, variance, logs, done = len(ar) - 1, point[-1], covariances[0], 0.0, 0
    state, gain, change = np.zeros(size + len(forecasts) + 1), covariances[1:].copy(), np.zeros(size + 1)
    path = np.empty(len(forecasts))
    for i in range(size):
        change[i] = gain[i]
    first = differences[-1, 0] if len(differences) else 0
    while done < len(origins) and origins[done] < first:
        done += 1
    for t in range(first, len(y) + 1):
        wanted = done < len(origins) and origins[done] == t
        for ahead in range(len(forecasts) if wanted else 1):
            total = 0.0
            for j in range(size):
                total -= ar[size - j] * state[ahead + j]
            state[size + ahead] = total
            if wanted:
                path[ahead] = mean + state[ahead]
                for term in range(len(differences)):
                    before = ahead - differences[term, 0]
                    path[ahead] -= differences[term, 1] * (path[before] if before >= 0 else y[t + before])
                forecasts[ahead, done] = path[ahead]
        done += wanted
        if t == len(y):
            break
        expected = mean + state[0]
        for term in range(len(differences)):
            expected -= differences[term, 1] * y[t - differences[term, 0]]
        if math.isnan(y[t]):
            y[t] = expected
        errors[t] = (y[t] - expected) / math.sqrt(variance)
        logs += math.log(variance)
        weight, partial = (y[t] - expected) / variance, change[0] / variance
        for j in range(size):
            state[j] = state[j + 1] + weight * gain[j]
        total = 0.0  # in a loop of its own: see `vectorised_kernel`
        for j in range(size):
            total -= ar[size - j] * change[j]
        change[size] = total
        for j in range(size):
            change[j], gain[j] = change[j + 1] - partial * gain[j], gain[j] - partial * change[j + 1]
        variance = max(variance * (1 - partial * partial), 0.5)  # only rounding can put it below the noise's
    return logs / max(len(y) - first, 1)


@vectorised_kernel
def residuals(fields: ProblemFields, point: FloatArray, errors: FloatArray) -> float:
    """Errors whose sum of squares gives the likelihood: exactly, or as if all before the start had been 0."""
    w, factors, exact = fields
    typical = 1.0
    if exact:
        none = np.empty((0, 2), dtype=np.int64)
        typical = math.exp(innovations(w, none, factors, point, none.ravel(), np.empty((0, 0)), errors) / 2)
    else:
        for t in range(len(w)):
            errors[t] = w[t] - point[-1]
        _apply(errors, factors, point, _WHITENING)
    squares = 0.0
    for t in range(len(w)):
        errors[t] *= typical
        squares += errors[t] * errors[t]
    return squares


@kernel
def estimate(fields: ProblemFields, point: FloatArray, bounds: FloatArray, tolerance: float) -> float:
    """A step that gains less than `tolerance` in twice the log likelihood ends the search."""
    count = len(fields[0])
    return levenberg_marquardt(residuals, fields, count, point, bounds, tolerance / count)
