"""The compiled part of estimation: the sum of squares, the exact likelihood, and their minimiser.

The model is (1 - ar(B)) ((1 - B)^d y - mean) = (1 + ma(B)) e. These kernels call each other, so they share a file.
"""

import math
from typing import NamedTuple

import numpy as np

from predictability.numerics.arrays import FloatArray
from predictability.numerics.kernels import inlined_kernel, kernel, vectorised_kernel

MAX_ORDER = 5  # of the AR and of the MA part: the recursions keep this many lags in registers
WIDTH = MAX_ORDER + 4  # a padded polynomial: lag 0, two differences, and a closing zero
SHORTEST_END = 64
MAX_ITERATIONS = 100
STEP = 1e-4  # of the exact likelihood's central differences
FARTHEST = 32.0  # from the filter's line, in standard units: larger levels would put rounding noise in the likelihood
STEADY = 1e-13  # a change of the covariance below which it is no longer updated
MILD_VARIANCE = 1e4  # of a process at unit noise; above it, only the full filter forgets its first steps' rounding
TINY = 1e-24  # keeps the log of a perfect fit finite
AR, MA, FILLED, ERRORS, ADJOINTS, SCRATCH, AR_GAIN, MA_GAIN, BY_AR, BY_MA, ROWS = range(11)  # rows of `_score`'s work


class Problem(NamedTuple):
    """One model on one series. Its parameters are p AR terms, q MA terms and, if `mean_step` is not 0, the mean."""

    y: FloatArray
    ends: FloatArray  # with `spectra`, a long series in condensed form: see condensing.py
    spectra: FloatArray
    p: int
    d: int
    q: int
    mean: float  # the mean is `mean + mean_step * parameter`
    mean_step: float
    exact: bool  # if so, the AR parameters are the inverse tanh of partial autocorrelations


ProblemFields = tuple[FloatArray, FloatArray, FloatArray, int, int, int, float, float, bool]  # quicker to pass


@kernel
def partial_autocorrelations(coefficients: FloatArray, sign: float, radius: float, out: FloatArray) -> bool:
    """Durbin-Levinson in reverse. True if every root of 1 - sign * coefficients(z) lies beyond `radius`."""
    power = sign
    for j in range(len(coefficients)):
        power *= radius
        out[j] = coefficients[j] * power
    for k in range(len(coefficients) - 1, -1, -1):
        partial = out[k]
        if not abs(partial) < 1:
            return False
        gain = 1 / (1 - partial * partial)
        for j in range((k + 1) // 2):
            low, high = out[j], out[k - 1 - j]
            out[j], out[k - 1 - j] = (low + partial * high) * gain, (high + partial * low) * gain
    return True


@kernel
def durbin_levinson(partials: FloatArray, ar: FloatArray, covariances: FloatArray) -> None:
    """Fill in the coefficients of the autoregression with these partials, and its autocovariances at unit noise."""
    variance = 1.0
    for partial in partials:
        variance /= 1 - partial * partial
    covariances[0] = variance
    for k in range(len(covariances) - 1):
        if k < len(partials):
            for j in range((k + 1) // 2):
                low, high = ar[j], ar[k - 1 - j]
                ar[j], ar[k - 1 - j] = low - partials[k] * high, high - partials[k] * low
            ar[k] = partials[k]
        total = 0.0
        for j in range(min(k + 1, len(partials))):
            total += ar[j] * covariances[k - j]
        covariances[k + 1] = total


@inlined_kernel
def _integrate(ar: FloatArray, d: int) -> None:
    """Multiply 1 - ar(B) by (1 - B)^d in place."""
    for _ in range(d):
        for j in range(WIDTH - 1, 0, -1):
            ar[j] -= ar[j - 1]
        ar[0] += 1.0


@inlined_kernel
def _stationary_covariance(ar: FloatArray, ma: FloatArray, pure: FloatArray, size: int, work: FloatArray) -> None:
    """The covariance of Harvey's state in `work[:size]`, from the autocovariances `pure` of the AR part alone."""
    gamma, psi = work[WIDTH], work[WIDTH + 1]
    for k in range(size + 1):
        gamma[k], psi[k] = 0.0, ma[k]
        for j in range(k):
            psi[k] += ar[j] * psi[k - 1 - j]
    for lag in range(size):
        weight = 0.0
        for j in range(size - lag):
            weight += ma[j] * ma[j + lag]
        for k in range(size + 1):
            gamma[k] += weight * (pure[k + lag] + pure[abs(k - lag)] if lag else pure[k])
    for j in range(size):
        for k in range(j, size):
            work[0, j] += ar[k] * gamma[k - j + 1] + ma[k] * psi[k - j]
    for i in range(size - 1, 0, -1):
        for j in range(i, size):
            shifted = work[i + 1, j + 1] + ar[i] * work[0, j + 1] + ar[j] * work[0, i + 1]
            work[i, j] = shifted + ar[i] * ar[j] * work[0, 0] + ma[i] * ma[j]


@inlined_kernel
def _subtract_line(state: FloatArray, ar: FloatArray, level: float, slope: float) -> None:
    """Harvey's state for the series less a line through `level` at the coming time. Differencing hides such a line."""
    for i in range(len(state)):
        for k in range(i, len(state)):
            state[i] -= ar[k] * (level + slope * (i - 1 - k))


@kernel
def _sums_without_gaps(y: FloatArray, mean: float, ar: FloatArray, row: FloatArray) -> tuple[float, float]:
    """The two sums of `kalman_filter` for a stationary model, from the first `row` of the state's covariance.

    That covariance falls by a matrix of rank one at each step, so the row and that matrix's root are all that need be
    kept (Morf, Sidhu and Kailath 1974), and they fit the registers. A gap makes the first sum NaN.
    """
    a0, a1, a2, a3, a4 = ar[0], ar[1], ar[2], ar[3], ar[4]
    variance, p1, p2, p3, p4, p5 = row[0], row[1], row[2], row[3], row[4], row[5]
    r0, r1, r2 = a0 * variance + p1, a1 * variance + p2, a2 * variance + p3
    r3, r4 = a3 * variance + p4, a4 * variance + p5
    s0 = s1 = s2 = s3 = s4 = squares = logs = 0.0
    product, precision, steady = 1.0, 1 / variance, False
    for t in range(len(y)):
        value = y[t] - mean
        error = value - s0
        weighted = error * precision
        squares, product = squares + error * weighted, product * variance
        if product > 1e100:
            logs, product = logs + math.log(product), 1.0
        s0, s1, s2 = a0 * value + s1 + p1 * weighted, a1 * value + s2 + p2 * weighted, a2 * value + s3 + p3 * weighted
        s3, s4 = a3 * value + s4 + p4 * weighted, a4 * value + p5 * weighted
        if not steady:
            partial = r0 * precision
            steady = r0 * r0 + r1 * r1 + r2 * r2 + r3 * r3 + r4 * r4 < STEADY
            variance, r0 = variance - partial * r0, r1 - partial * p1
            p1, r1 = p1 - partial * r1, r2 - partial * p2
            p2, r2 = p2 - partial * r2, r3 - partial * p3
            p3, r3 = p3 - partial * r3, r4 - partial * p4
            p4, r4 = p4 - partial * r4, -partial * p5
            precision = 1 / variance
    return squares, logs + math.log(product)


@kernel
def kalman_filter(
    y: FloatArray, partials: FloatArray, d: int, theta: FloatArray, mean: float, out: FloatArray
) -> tuple[float, float, int]:
    """Sum of squared standardised innovations, sum of their log variances, and their number, given `y[:d]`.

    A gap skips the update. If `out` has columns, its first two rows get each forecast and its variance at unit noise,
    and any others the state.
    """
    work = np.zeros((WIDTH + 6, 2 * WIDTH))  # the first rows hold the upper triangle of the state's covariance
    ar, ma, state, row = work[WIDTH + 2], work[WIDTH + 3], work[WIDTH + 4], work[WIDTH + 5]
    ma[0] = 1.0
    for j in range(len(theta)):
        ma[j + 1] = theta[j]
    size = max(len(partials) + d, len(theta) + 1)
    durbin_levinson(partials, ar, row[: 2 * size])
    _stationary_covariance(ar, ma, row, size, work)
    if not d and not out.shape[1] and work[0, 0] < MILD_VARIANCE:
        squares, logs = _sums_without_gaps(y, mean, ar, work[0])
        if not math.isnan(squares):
            return squares, logs, len(y)
    _integrate(ar, d)
    level, anchor = y[0] if d else mean, 0  # the filter sees departures from the line through this point
    slope = y[1] - y[0] if d == 2 else mean * d
    squares, logs, product, count, steady, variance, precision = 0.0, 0.0, 1.0, 0, False, 1.0, 1.0
    for t in range(d, len(y)):
        if not steady:
            for j in range(size + 1):
                row[j] = work[0, j]
            variance = max(row[0], 1.0)  # only rounding can put it below the noise's
            precision = 1 / variance
        value = (y[t] - level) - slope * (t - anchor)
        if d and abs(value) > FARTHEST and not out.shape[1]:  # a forecast must not see y[t], even through rounding
            turn = value / (t - anchor) * (d - 1)
            _subtract_line(state[:size], ar, value, turn)
            level, anchor, slope, value = y[t], t, slope + turn, 0.0
        predicted = state[0]
        if out.shape[1]:
            out[0, t], out[1, t] = predicted + (level + slope * t), variance
            for i in range(2, len(out)):
                out[i, t] = state[i - 2]
        if math.isnan(value):
            steady = False
            for i in range(size):
                state[i] = ar[i] * predicted + state[i + 1]
                for j in range(i, size):
                    shifted = work[i + 1, j + 1] + ar[i] * row[j + 1] + ar[j] * row[i + 1]
                    work[i, j] = shifted + ar[i] * ar[j] * variance + ma[i] * ma[j]
            continue
        error = value - predicted
        squares, product, count = squares + error * error * precision, product * variance, count + 1
        if product > 1e100:
            logs, product = logs + math.log(product), 1.0
        for i in range(size):
            state[i] = ar[i] * value + state[i + 1] + row[i + 1] * precision * error
        if not steady:
            change = 0.0
            for i in range(size):
                gain = row[i + 1] * precision
                for j in range(i, size):
                    updated = work[i + 1, j + 1] - gain * row[j + 1] + ma[i] * ma[j]
                    change += abs(updated - work[i, j])
                    work[i, j] = updated
            steady = change < STEADY
    return squares, logs + math.log(product), count


@kernel
def _residuals(y: FloatArray, start: int, intercept: float, limit: float, work: FloatArray) -> tuple[float, int]:
    """Sum and number of squared residuals from `start` on, with the forecast in each gap. Infinite beyond `limit`."""
    ar, ma, filled, residuals = work[AR], work[MA], work[FILLED], work[ERRORS]
    a1, a2, a3, a4, a5, a6, a7 = ar[0], ar[1], ar[2], ar[3], ar[4], ar[5], ar[6]
    m1, m2, m3, m4, m5 = ma[0], ma[1], ma[2], ma[3], ma[4]
    y1 = y2 = y3 = y4 = y5 = y6 = y7 = e1 = e2 = e3 = e4 = e5 = squares = 0.0
    for t in range(start):
        y1, y2, y3, y4, y5, y6, y7 = y1 if math.isnan(y[t]) else y[t], y1, y2, y3, y4, y5, y6
        filled[t], residuals[t] = y1, 0.0
    count = len(y) - start
    for t in range(max(start, 0), len(y)):  # `max` tells the compiler that no index is negative
        # The newest residual comes last, since each step has to wait for it.
        forecast = (intercept + a7 * y7 + a6 * y6 + a5 * y5) + (a4 * y4 + a3 * y3 + a2 * y2 + a1 * y1)
        forecast += m5 * e5 + m4 * e4 + m3 * e3
        value = y[t]
        error = value - forecast - m2 * e2 - m1 * e1
        if not squares + error * error < limit:
            if not math.isnan(value):
                return math.inf, 1
            value, error, count = forecast + m2 * e2 + m1 * e1, 0.0, count - 1
        squares += error * error
        filled[t], residuals[t] = value, error
        y1, y2, y3, y4, y5, y6, y7 = value, y1, y2, y3, y4, y5, y6
        e1, e2, e3, e4, e5 = error, e1, e2, e3, e4
    return squares, count


@kernel
def _adjoints(y: FloatArray, start: int, work: FloatArray) -> float:
    """Backpropagate `_residuals`: the derivative of the sum of squares by each forecast. Returns their sum."""
    ar, ma, residuals, adjoints = work[AR], work[MA], work[ERRORS], work[ADJOINTS]
    m1, m2, m3, m4, m5 = ma[0], ma[1], ma[2], ma[3], ma[4]
    g1 = g2 = g3 = g4 = g5 = total = 0.0
    for t in range(len(y) - 1, max(start, 0) - 1, -1):
        adjoint = -2 * residuals[t] - m5 * g5 - m4 * g4 - m3 * g3 - m2 * g2 - m1 * g1
        if math.isnan(y[t]):
            adjoint = 0.0
            for j in range(min(start, len(y) - 1 - t)):
                adjoint += ar[j] * adjoints[t + 1 + j]
        adjoints[t] = adjoint
        total += adjoint
        g1, g2, g3, g4, g5 = adjoint, g1, g2, g3, g4
    return total


@vectorised_kernel
def _dot(a: FloatArray, b: FloatArray) -> float:
    total = 0.0
    for i in range(len(a)):
        total += a[i] * b[i]
    return total


@vectorised_kernel
def _middle(spectrum: FloatArray, first: int, end: int, mean: float, work: FloatArray, slopes: bool) -> float:
    """What the values between the two ends add to the sum of squares: a spectrum times the filter's power gain.

    With `slopes`, each cosine term of the two gains is replaced by the derivative by it, and the mean's comes last.
    """
    for side in range(2):
        sign = 2.0 * side - 1.0
        for k in range(MAX_ORDER + 1):
            total = sign * work[side, k - 1] if k else 1.0
            for j in range(MAX_ORDER - k):
                total += work[side, j] * work[side, j + k]
            work[AR_GAIN + side, k] = 2 * total if k else total
    a, b = work[AR_GAIN], work[MA_GAIN]
    a0, a1, a2, a3, a4, a5 = a[0], a[1], a[2], a[3], a[4], a[5]
    b0, b1, b2, b3, b4, b5 = b[0], b[1], b[2], b[3], b[4], b[5]
    last = first + end + 1
    power, c1, c2 = spectrum[0, first:last], spectrum[1, first:last], spectrum[2, first:last]
    c3, c4, c5 = spectrum[3, first:last], spectrum[4, first:last], spectrum[5, first:last]
    by_ar, by_ma = work[BY_AR], work[BY_MA]
    total = 0.0
    for j in range(len(power)):
        inverse = 1 / (b0 + b1 * c1[j] + b2 * c2[j] + b3 * c3[j] + b4 * c4[j] + b5 * c5[j])
        term = power[j] * inverse * (a0 + a1 * c1[j] + a2 * c2[j] + a3 * c3[j] + a4 * c4[j] + a5 * c5[j])
        by_ar[j], by_ma[j] = power[j] * inverse, -term * inverse
        total += term
    # The mean moves the spectrum at frequency 0 alone.
    count, values = spectrum[0, last], spectrum[1, last]
    inverse, shift = 1 / (b0 + b1 + b2 + b3 + b4 + b5), mean * (count * mean - 2 * values)
    gain = (a0 + a1 + a2 + a3 + a4 + a5) * inverse
    if slopes:
        by_ar[0] += shift * inverse
        by_ma[0] -= shift * gain * inverse
        for side in range(2):
            weights = work[BY_AR + side, : end + 1]
            work[AR_GAIN + side, 0] = weights.sum()
            for k in range(1, MAX_ORDER + 1):
                work[AR_GAIN + side, k] = _dot(weights, spectrum[k, first:last])
        work[AR_GAIN, WIDTH - 1] = 2 * gain * (count * mean - values)
    return float(total + shift * gain)


@kernel
def _score(problem: Problem, point: FloatArray, ceiling: float, work: FloatArray, slope: FloatArray) -> float:
    """Half the log of the residual variance, plus the likelihood's determinant if the problem is exact.

    A sum of squares stops early above `ceiling`, and writes its gradient to `slope` unless that is empty.
    """
    y, p, d, q = problem.y, problem.p, problem.d, problem.q
    ar, ma, scratch = work[AR], work[MA], work[SCRATCH]
    mean = problem.mean + (problem.mean_step * point[p + q] if problem.mean_step else 0.0)
    for j in range(WIDTH):
        ar[j], ma[j] = point[j] if j < p else 0.0, point[p + j] if j < q else 0.0
    # Take the shortest ends that outlast the memory of the MA part.
    end, first, condensed = SHORTEST_END, 0, False
    while first < problem.spectra.shape[1] and not condensed:
        condensed = partial_autocorrelations(ma[:q], -1.0, math.exp(30 / end), scratch)
        if not condensed:
            end, first = 2 * end, first + end + 2
    if problem.exact:
        for j in range(p):
            scratch[j] = math.tanh(point[j])
        durbin_levinson(scratch[:p], ar, work[AR_GAIN, : p + 1])
        if not work[AR_GAIN, 0] < 1e11:  # so close to a unit root, the filter's variances are lost in rounding
            return math.inf
    middle, skipped = 0.0, 0
    if condensed:
        middle = _middle(problem.spectra, first, end, mean, work, len(slope) > 0 and not problem.exact)
        condensed = middle > 1e-7 * len(y)  # a closer fit is lost in the rounding of the spectrum
        if condensed:
            y, skipped = problem.ends[2 * (end - SHORTEST_END) : 2 * (2 * end - SHORTEST_END)], len(y) - 2 * end
        else:
            middle = 0.0
    if problem.exact:
        squares, logs, count = kalman_filter(y, scratch[:p], d, ma[:q], mean, np.empty((2, 0)))
        return 0.5 * (math.log((squares + middle) / (count + skipped) + TINY) + logs / (count + skipped))
    persistence = 1 - ar[:p].sum()
    _integrate(ar, d)
    squares, count = _residuals(y, p + d, mean * persistence, math.exp(2 * ceiling) * len(problem.y) - middle, work)
    squares += middle + TINY * count
    if len(slope) and squares < math.inf:
        by_intercept = _adjoints(y, p + d, work)
        adjoints, n = work[ADJOINTS, p + d : len(y)], len(y)
        for j in range(1, p + d + 1):
            scratch[j - 1] = _dot(adjoints, work[FILLED, p + d - j : n - j])
        for _ in range(d):  # back through `_integrate`
            for j in range(p + d - 1):
                scratch[j] -= scratch[j + 1]
        for j in range(p):
            slope[j] = scratch[j] - mean * by_intercept
        for j in range(1, q + 1):
            slope[p + j - 1] = _dot(adjoints[j:], work[ERRORS, p + d : max(n - j, 0)])
        if problem.mean_step:
            by_mean = by_intercept * persistence + (work[AR_GAIN, WIDTH - 1] if condensed else 0.0)
            slope[p + q] = problem.mean_step * by_mean
        for i in range(p + q if condensed else 0):  # back through the cosine terms of `_middle`
            side, lag = (0, i + 1) if i < p else (1, i - p + 1)
            slope[i] += 2 * work[AR_GAIN + side, lag] * (2 * side - 1)
            for j in range(1, MAX_ORDER + 1):
                slope[i] += 2 * work[AR_GAIN + side, abs(lag - j)] * work[side, j - 1]
        for i in range(len(slope)):
            slope[i] *= 0.5 / squares
    return 0.5 * math.log(squares / (count + skipped))


@inlined_kernel
def _gradient(problem: Problem, point: FloatArray, work: FloatArray, slope: FloatArray) -> None:
    """Central differences of the exact likelihood. A sum of squares has already written its gradient."""
    for i in range(len(point) if problem.exact else 0):
        centre = point[i]
        point[i] = centre + STEP
        above = _score(problem, point, math.inf, work, slope[:0])
        point[i] = centre - STEP
        slope[i] = (above - _score(problem, point, math.inf, work, slope[:0])) / (2 * STEP)
        point[i] = centre


@kernel
def minimise(fields: ProblemFields, point: FloatArray, tolerance: float) -> tuple[float, bool]:
    """Move `point` to a minimum of the score, and return that score and whether the search converged.

    This is BFGS with the backtracking and restarts of Nash (1990, algorithm 21). ARMA likelihoods have many local
    minima, and the same steps from the same start lead to the one that R reports.
    """
    problem, size = Problem(*fields), len(point)
    work, vectors = np.empty((ROWS, max(len(problem.y), WIDTH))), np.zeros((size + 5, size))
    slope, fresh, direction = vectors[size], vectors[size + 1], vectors[size + 2]
    trial, bent, inverse = vectors[size + 3], vectors[size + 4], vectors
    best = _score(problem, point, math.inf, work, slope)
    if not size or not math.isfinite(best):
        return best, math.isfinite(best)
    _gradient(problem, point, work, slope)
    iterations, updates = 1, 0
    while iterations < MAX_ITERATIONS:
        for i in range(size):
            for j in range(size if updates == 0 else 0):
                inverse[i, j] = i == j
            direction[i] = -_dot(inverse[i], slope)
        descent, step, gain = _dot(direction, slope), 1.0, 0.0
        while -descent * step > 1e-15 and math.isfinite(descent):
            for i in range(size):
                trial[i] = point[i] + step * direction[i]
            enough = best + 1e-4 * step * descent
            value = _score(problem, trial, enough, work, fresh)
            if value <= enough:
                gain, best = best - value, value
                for i in range(size):
                    point[i] = trial[i]
                break
            step *= 0.2
        if gain <= tolerance:
            if updates == 0:
                return best, True
            updates = 0
            continue
        _gradient(problem, point, work, fresh)
        for i in range(size):
            direction[i], trial[i], slope[i] = step * direction[i], fresh[i] - slope[i], fresh[i]
        curvature = _dot(direction, trial)
        iterations, updates = iterations + 1, updates + 1 if curvature > 0 and updates < 2 * size else 0
        for i in range(size):
            bent[i] = _dot(inverse[i], trial)
        stretch = 1 + _dot(bent, trial) / curvature
        for i in range(size):
            for j in range(size):
                change = (stretch * direction[i] - bent[i]) * direction[j] - direction[i] * bent[j]
                inverse[i, j] += change / curvature
    return best, False
