"""The growth of a tangent vector under local linear maps (Sano and Sawada 1985; Eckmann et al. 1986).

Each map is a weighted ridge regression of the neighbours' offsets one step later on their offsets now. The ridge
silences directions that the attractor does not fill, which otherwise breed spurious exponents.
"""

from dataclasses import dataclass

import numpy as np

from predictability.arrays import FloatArray, IntArray
from predictability.kernels import inlined_kernel, kernel, vectorised_kernel
from predictability.lyapunov.states import States

NEIGHBOURS = 20
_RIDGE = 0.01  # of the neighbourhood's total variance
_RUN = 100  # steps that one tangent vector is followed for, where the whole series is too long
P = np.array([0.01, 4, 3, 2, 1.0, 0.75])


@dataclass(frozen=True)
class LocalMaps:
    """What the maps along a series measured, in order of time. Errors are absolute and leave the state itself out."""

    rates: FloatArray  # nats per sample, at each step after the tangent vector has settled
    next_errors: FloatArray  # of the forecast one row ahead
    step_errors: FloatArray  # of the forecast one step ahead

    @property
    def exponent(self) -> float:
        return float(self.rates.mean()) if len(self.rates) else np.nan

    @property
    def error(self) -> float:
        return float(self.step_errors.mean()) if len(self.step_errors) else np.nan

    @property
    def noise(self) -> float:
        """A robust upper estimate of the observation noise in a row."""
        return float(np.median(self.next_errors)) if len(self.next_errors) else 0.0


def follow_tangent(states: States, steps: int, noise: float = 0.0) -> LocalMaps:
    """Fit about `steps` maps, in runs of consecutive steps that are spread over the series."""
    times = _chain(states.times, states.embedding.step)
    if len(times) > steps:
        runs = max(steps // _RUN, 1)
        starts = np.linspace(0, len(times) - steps // runs, runs + 2 * (runs == 1)).astype(np.int64)
        times = times[(starts[runs == 1 :][:runs, None] + np.arange(steps // runs)).ravel()]
    return fit_local_maps(states, times, noise)


def fit_local_maps(states: States, times: IntArray, noise: float = 0.0) -> LocalMaps:
    """Fit a map at each of these rows. The tangent vector starts afresh wherever they are not one step apart."""
    embedding = states.embedding
    # On a smooth curve, successive states of one passage count once.
    found = states.neighbours(times, NEIGHBOURS * 8 // 5 if states.smooth else NEIGHBOURS, noise)
    settling = embedding.span // embedding.step // embedding.delay ** (embedding.step == 1) + 1
    measured = _fit(states.points, states.values, times, found, embedding.step, settling, states.smooth, P)
    growth, next_errors, step_errors = (row[~np.isnan(row)] for row in measured)
    return LocalMaps(growth / (embedding.step * embedding.thinning), next_errors, step_errors)


@kernel
def _chain(times: IntArray, step: int) -> IntArray:
    """From the first time on, each next one that is at least a step later."""
    chain, count = np.empty_like(times), 0
    for time in times:
        if not count or time >= chain[count - 1] + step:
            chain[count] = time
            count += 1
    return chain[:count]


@inlined_kernel
def _lagrange(fraction: float) -> tuple[float, float, float, float, float, float]:
    """The weights of rows -2 to 3 in the quintic through them."""
    a, b, c, d, e, f = fraction + 2, fraction + 1, fraction, fraction - 1, fraction - 2, fraction - 3
    ab, cd, ef = a * b, c * d, e * f
    return (
        -b * cd * ef / 120,
        a * cd * ef / 24,
        -ab * d * ef / 12,
        ab * c * ef / 12,
        -ab * cd * f / 24,
        ab * cd * e / 120,
    )


@vectorised_kernel
def _value_at(values: FloatArray, time: float) -> float:
    row = int(time)
    if row == time:
        return float(values[row])
    if row + 3 >= len(values):
        return np.nan
    total = 0.0
    for j, weight in enumerate(_lagrange(time - row)):
        total += weight * values[row - 2 + j]
    return total


@vectorised_kernel
def _offset(points: FloatArray, time: float, origin: int, slide: bool, offsets: FloatArray, slot: int) -> float:
    """Store the state at `time` less that at `origin`. Return the time used, or NaN next to a gap or an end.

    With `slide` the neighbour moves along its own trajectory to where it passes nearest. That takes out the offset
    along the flow, which never grows and would dwarf the one across it.
    """
    if not slide:
        for c in range(points.shape[1]):
            offsets[slot, c] = points[int(time), c] - points[origin, c]
        return time
    for remaining in range(2, -1, -1):
        if not 2 <= time < len(points) - 3:
            return np.nan
        row = int(time)
        w0, w1, w2, w3, w4, w5 = _lagrange(time - row)
        along, speed = 0.0, 1e-300
        for c in range(points.shape[1]):
            here, after = points[row, c], points[row + 1, c]
            state = w0 * points[row - 2, c] + w1 * points[row - 1, c] + w2 * here
            state += w3 * after + w4 * points[row + 2, c] + w5 * points[row + 3, c]
            offsets[slot, c] = state - points[origin, c]
            along += offsets[slot, c] * (after - here)
            speed += (after - here) ** 2
        if np.isnan(along):
            return np.nan
        if remaining:
            time -= min(max(along / speed, -1.0), 1.0)
    return time


@vectorised_kernel
def _ridge_solve(factor: FloatArray, ridge: float, target: FloatArray, solution: FloatArray, its: int) -> None:
    """Tikhonov's solution, iterated once more so that well-filled directions are hardly shrunk."""
    size = len(target)
    for c in range(size):
        solution[c] = 0.0
    for _ in range(its):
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
def _weigh(now: FloatArray, count: int, weights: FloatArray, centre: FloatArray, P: FloatArray) -> float:
    """Weights that sum to 1 with the state's own, which is returned, and the weighted mean offset."""
    first = second = third = np.inf
    for j in range(count):
        square = 0.0
        for c in range(now.shape[1]):
            square += now[j, c] ** 2
        weights[j] = square
        first, second, third = min(first, square), min(second, max(first, square)), min(third, max(second, square))
    total = P[4]
    if P[2] == 2:
        third = second
    for j in range(count):
        weights[j] = (1 + weights[j] / (third + 1e-24)) ** -int(P[1])
        total += weights[j]
    for c in range(now.shape[1]):
        centre[c] = 0.0
    for j in range(count):
        weights[j] /= total
        for c in range(now.shape[1]):
            centre[c] += weights[j] * now[j, c]
    return P[4] / total


@vectorised_kernel
def _factorise(
    now: FloatArray, count: int, weights: FloatArray, centre: FloatArray, factor: FloatArray, P: FloatArray
) -> float:
    """The Cholesky factor of the weighted covariance plus the ridge, with its diagonal inverted. Returns the ridge."""
    size, ridge = len(centre), 1e-24
    for c in range(size):
        for d in range(c + 1):
            total = -centre[c] * centre[d]
            for j in range(count):
                total += weights[j] * now[j, c] * now[j, d]
            factor[c, d] = total
        ridge += P[0] * factor[c, c]
    for c in range(size):
        factor[c, c] += ridge
        for d in range(c + 1):
            total = factor[c, d]
            for e in range(d):
                total -= factor[c, e] * factor[d, e]
            factor[c, d] = 1 / np.sqrt(total) if c == d else total * factor[d, d]
    return ridge


@vectorised_kernel
def _fit(
    points: FloatArray,
    values: FloatArray,
    times: IntArray,
    found: IntArray,
    step: int,
    settling: int,
    slide: bool,
    P: FloatArray,
) -> FloatArray:
    """Three rows: the log growth, and the two forecast errors, at each time. NaN where one cannot be had."""
    size = points.shape[1]
    measured = np.full((3, len(times)), np.nan)
    now, later, factor = np.empty((NEIGHBOURS, size)), np.empty((NEIGHBOURS, size)), np.empty((size, size))
    passages, weights = np.empty(NEIGHBOURS), np.empty(NEIGHBOURS)
    tangent, centre, image, dual, lever = np.empty(size), np.empty(size), np.empty(size), np.empty(size), np.empty(size)
    age, expected = 0, -1
    for q in range(len(times)):
        time, count = times[q], 0
        for j in range(found.shape[1]):
            wanted = found[q, j] >= 0 and count < NEIGHBOURS
            for i in range(j if slide else 0):
                wanted &= abs(found[q, i] - found[q, j]) > 1
            if wanted:
                passages[count] = _offset(points, float(found[q, j]), time, slide, now, count)
                count += not np.isnan(_offset(points, passages[count] + step, time + step, slide, later, count))
        if count < 3:
            continue
        if time != expected:
            age = 0
            for c in range(size):
                tangent[c] = now[0, c] + 1e-12
        own = _weigh(now, count, weights, centre, P)
        ridge = _factorise(now, count, weights, centre, factor, P)
        _ridge_solve(factor, ridge, tangent, dual, int(P[3]))
        _ridge_solve(factor, ridge, centre, lever, int(P[3]))
        for c in range(size):
            tangent[c] = image[c] = 0.0
        others = next_error = step_error = 0.0
        for j in range(count):
            share, influence = 0.0, 1.0
            for c in range(size):
                share += (now[j, c] - centre[c]) * dual[c]
                influence -= (now[j, c] - centre[c]) * lever[c]
            for c in range(size):
                image[c] += weights[j] * share * now[j, c]
                tangent[c] += weights[j] * share * later[j, c]
            others += weights[j] * influence
            next_error += weights[j] * influence * (_value_at(values, passages[j] + 1) - values[time + 1])
            step_error += weights[j] * influence * (_value_at(values, passages[j] + step) - values[time + step])
        measured[1, q], measured[2, q] = abs(next_error / others), abs(step_error / others)
        before = after = 0.0
        for c in range(size):
            before += image[c] ** 2
            after += tangent[c] ** 2
        if before > 0 and after > 0:
            if age >= settling:
                measured[0, q] = 0.5 * (np.log(after) - P[5] * np.log(before))
            age, expected = age + 1, time + step
            for c in range(size):
                tangent[c] /= np.sqrt(after)
    return measured
