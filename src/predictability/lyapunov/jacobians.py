"""The growth of a tangent vector under local linear maps (Sano and Sawada 1985; Eckmann et al. 1986).

Each map is a weighted ridge regression of the neighbours' offsets one step later on their offsets now. The ridge
silences directions that the attractor does not fill, which otherwise breed spurious exponents.
"""

import math
from dataclasses import dataclass

import numpy as np

from predictability.lyapunov.passages import neighbourhoods
from predictability.lyapunov.states import States
from predictability.numerics.arrays import BoolArray, FloatArray, IntArray
from predictability.numerics.kernels import kernel, vectorised_kernel
from predictability.numerics.summaries import mean, median

NEIGHBOURS = 16
_RIDGE = 0.01  # of the neighbourhood's total variance
# The ridge also trims the tangent vector, partly of error and partly of signal. This share of the log loss is forgiven.
_FORGIVEN = 0.75
_WIDENING = 5.0  # squared blurs added to the squared bandwidth: a fit within the noise would flatten the map
_RUN = 250  # steps that one tangent vector is followed for, where the whole series is too long


@dataclass(frozen=True)
class LocalMaps:
    """What the maps along a series measured, in order of time. Errors are absolute and leave the state itself out."""

    rates: FloatArray  # nats per sample, at each step after the tangent vector has settled
    next_errors: FloatArray  # of the forecast one row ahead
    step_errors: FloatArray  # of the forecast one step ahead

    @property
    def exponent(self) -> float:
        return mean(self.rates)

    @property
    def error(self) -> float:
        return mean(self.step_errors)

    @property
    def rms_error(self) -> float:
        return math.sqrt(mean(self.step_errors**2))

    @property
    def typical_error(self) -> float:
        return median(self.step_errors)

    @property
    def noise(self) -> float:
        """A robust estimate of the observation noise in a row, which errs high."""
        return median(self.next_errors) if len(self.next_errors) else 0.0


def follow_tangent(states: States, steps: int, noise: float = 0.0, runs: int | None = None) -> LocalMaps:
    """Fit about `steps` maps, in runs of consecutive steps that are spread over the series."""
    times = _chain(states.times, states.embedding.step)
    if len(times) > steps:
        parts = np.array_split(times, runs or -(-steps // _RUN))
        times = np.concatenate([part[: steps // len(parts)] for part in parts])
    return fit_local_maps(states, times, noise)


def fit_local_maps(states: States, times: IntArray, noise: float = 0.0) -> LocalMaps:
    """Fit a map at each of these rows. The tangent vector starts afresh wherever they are not one step apart."""
    embedding, step = states.embedding, states.embedding.step
    found = states.neighbours(times, NEIGHBOURS * 3 // 2 if states.smooth else NEIGHBOURS, noise)
    around = neighbourhoods(states.points, states.values, times, found, NEIGHBOURS, step, states.smooth)
    follows = times - np.concatenate([[-step - 1], times[:-1]]) == step
    measured = _regress(*around, follows, embedding.span // step + 1, _WIDENING * states.blur(noise) ** 2)
    growth, next_errors, step_errors = (row[~np.isnan(row)] for row in measured)
    return LocalMaps(growth / (step * embedding.thinning), next_errors, step_errors)


@kernel
def _chain(times: IntArray, step: int) -> IntArray:
    """From the first time on, each next one that is at least a step later."""
    chain, count = np.empty(len(times), dtype=np.int64), 0
    for time in times:
        if not count or time >= chain[count - 1] + step:
            chain[count] = time
            count += 1
    return chain[:count]


@vectorised_kernel
def _weigh(now: FloatArray, widening: float, weights: FloatArray, centre: FloatArray) -> None:
    """Weights that fall steeply beyond the third neighbour, and the weighted mean offset.

    The state itself counts as one more point, at offset zero. With its weight the weights sum to 1.
    """
    first = second = third = np.inf
    for j in range(len(now)):
        square = 0.0
        for c in range(len(centre)):
            square += now[j, c] ** 2
        weights[j] = square
        first, second, third = min(first, square), min(second, max(first, square)), min(third, max(second, square))
    total = 1.0
    for j in range(len(now)):
        weights[j] = 1 / (1 + weights[j] / (third + widening)) ** 6
        total += weights[j]
    for c in range(len(centre)):
        centre[c] = 0.0
    for j in range(len(now)):
        weights[j] /= total
        for c in range(len(centre)):
            centre[c] += weights[j] * now[j, c]


@vectorised_kernel
def _factorise(now: FloatArray, weights: FloatArray, centre: FloatArray, factor: FloatArray) -> float:
    """The Cholesky factor of the weighted covariance plus the ridge, with its diagonal inverted. Returns the ridge."""
    size, ridge = len(centre), 1e-24
    for c in range(size):
        for d in range(c + 1):
            total = -centre[c] * centre[d]
            for j in range(len(now)):
                total += weights[j] * now[j, c] * now[j, d]
            factor[c, d] = total
        ridge += _RIDGE * factor[c, c]
    for c in range(size):
        factor[c, c] += ridge
        for d in range(c + 1):
            total = factor[c, d]
            for e in range(d):
                total -= factor[c, e] * factor[d, e]
            factor[c, d] = 1 / np.sqrt(total) if c == d else total * factor[d, d]
    return ridge


@vectorised_kernel
def _ridge_solve(factor: FloatArray, ridge: float, target: FloatArray, solution: FloatArray) -> None:
    """Tikhonov's solution, iterated once more so that well-filled directions are hardly shrunk."""
    size = len(target)
    for c in range(size):
        solution[c] = 0.0
    for _ in range(2):
        for c in range(size):
            total = target[c] + ridge * solution[c]
            for e in range(c):
                total -= factor[c, e] * solution[e]
            solution[c] = total * factor[c, c]
        for c in range(size - 1, -1, -1):
            total = solution[c]
            for e in range(c + 1, size):
                total -= factor[e, c] * solution[e]
            solution[c] = total * factor[c, c]


@vectorised_kernel
def _regress(
    now: FloatArray,
    later: FloatArray,
    futures: FloatArray,
    counts: IntArray,
    follows: BoolArray,
    settling: int,
    widening: float,
) -> FloatArray:
    """Three rows: the log growth, and the two forecast errors, at each state. NaN where one cannot be had.

    No Jacobian is formed. The tangent vector is written as a combination of the neighbours' offsets, and becomes the
    same combination of their later offsets. A forecast combines their futures in the same way.
    """
    size = now.shape[2]
    measured, factor, weights = np.full((3, len(now)), np.nan), np.empty((size, size)), np.empty(now.shape[1])
    tangent, trimmed, centre = np.empty(size), np.empty(size), np.empty(size)
    dual, lever = np.empty(size), np.empty(size)
    age = 0
    for q in range(len(now)):
        if counts[q] < 3:
            age = 0
            continue
        if not (age and follows[q]):
            age = 0
            for c in range(size):
                tangent[c] = now[q, 0, c]
        offsets = now[q, : counts[q]]
        _weigh(offsets, widening, weights, centre)
        ridge = _factorise(offsets, weights, centre, factor)
        _ridge_solve(factor, ridge, tangent, dual)
        _ridge_solve(factor, ridge, centre, lever)
        for c in range(size):
            tangent[c] = trimmed[c] = 0.0
        others = next_error = step_error = 0.0
        for j in range(len(offsets)):
            share, influence = 0.0, 1.0
            for c in range(size):
                share += (offsets[j, c] - centre[c]) * dual[c]
                influence -= (offsets[j, c] - centre[c]) * lever[c]
            for c in range(size):
                trimmed[c] += weights[j] * share * offsets[j, c]
                tangent[c] += weights[j] * share * later[q, j, c]
            others += weights[j] * influence
            next_error += weights[j] * influence * futures[q, j, 0]
            step_error += weights[j] * influence * futures[q, j, 1]
        # Dividing by one less the state's own leverage gives the error of a fit that never saw it.
        measured[1, q], measured[2, q] = abs(next_error / others), abs(step_error / others)
        before = after = 0.0
        for c in range(size):
            before += trimmed[c] ** 2
            after += tangent[c] ** 2
        if not (before > 0 and after > 0):
            age = 0
            continue
        if age >= settling:
            measured[0, q] = 0.5 * (np.log(after) - _FORGIVEN * np.log(before))
        age += 1
        for c in range(size):
            tangent[c] /= np.sqrt(after)
    return measured
