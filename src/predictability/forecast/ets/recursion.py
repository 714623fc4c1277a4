"""The state equations of exponential smoothing (Hyndman, Koehler, Snyder and Grose 2002), and their estimation.

With the error e = y - forecast, and the level carried forward as u = level + phi trend:

    additive season                     multiplicative season
    forecast = u + season               forecast = u season
    level = u + alpha e                 level = u + alpha e / season
    trend = phi trend + beta e          trend = phi trend + beta e / season
    season = season + gamma e           season = season + gamma e / u

Several seasons add, or multiply (Taylor 2003). A gap leaves the states to run on.
"""

import math

import numpy as np

from predictability.numerics.arrays import FloatArray, IntArray
from predictability.numerics.kernels import kernel
from predictability.numerics.least_squares import levenberg_marquardt

# A point holds beta as a share of alpha and each gamma as a share of 1 - alpha, which makes the usual region a box.
ALPHA, BETA, PHI, LEVEL, TREND, GAMMA = range(6)
_TOLERANCE = 0.02  # a step that gains less than this in twice the log likelihood ends the search
_SMALLEST = 1e-6  # a level or a seasonal factor is kept above this where it divides


# The series; the periods; the first cycle of each, one after another; whether errors are relative; whether seasons
# multiply; the origins; and where to write the forecasts, by lead and origin.
Problem = tuple[FloatArray, IntArray, FloatArray, bool, bool, IntArray, FloatArray]


@kernel
def smooth(problem: Problem, point: FloatArray, errors: FloatArray) -> float:
    """Write the forecasts and the errors, and return their sum of squares.

    Relative errors are multiplied by the forecasts' geometric mean, so that this sum gives the likelihood either way.
    """
    y, periods, first_seasons, relative, multiplicative, origins, forecasts = problem
    alpha, beta, phi = point[ALPHA], point[ALPHA] * point[BETA], point[PHI]
    level, trend, seasons = point[LEVEL], point[TREND], first_seasons.copy()
    phases = np.zeros(len(periods), dtype=np.int64)
    squares, logs, product, count, done = 0.0, 0.0, 1.0, 0, 0
    for t in range(len(y) + 1):
        if done < len(origins) and origins[done] == t:
            carried, slope = level, trend
            for ahead in range(len(forecasts)):
                slope *= phi
                carried += slope
                value, offset = carried, 0
                for k in range(len(periods)):
                    state = seasons[offset + (phases[k] + ahead) % periods[k]]
                    value = value * state if multiplicative else value + state
                    offset += periods[k]
                forecasts[ahead, done] = value
            done += 1
        if t == len(y):
            break
        season, offset = 1.0 if multiplicative else 0.0, 0
        for k in range(len(periods)):
            state = seasons[offset + phases[k]]
            season = season * state if multiplicative else season + state
            offset += periods[k]
        trend *= phi
        level += trend
        forecast = level * season if multiplicative else level + season
        error = 0.0 if math.isnan(y[t]) else y[t] - forecast
        errors[t] = error
        if relative and not math.isnan(y[t]):
            size = max(forecast, _SMALLEST)
            errors[t], product, count = error / size, product * size, count + 1
            if not 1e-100 < product < 1e100:
                logs, product = logs + math.log(product), 1.0
        squares += errors[t] * errors[t]
        offset = 0
        for k in range(len(periods)):
            change, state = (1 - alpha) * point[GAMMA + k] * error, seasons[offset + phases[k]]
            if multiplicative:
                state = max(state + state * change / max(forecast, 0.1 * abs(error), _SMALLEST), _SMALLEST)
            seasons[offset + phases[k]] = state if multiplicative else state + change
            phases[k] = phases[k] + 1 if phases[k] + 1 < periods[k] else 0
            offset += periods[k]
        if multiplicative:
            error *= 1 / season
        level += alpha * error
        trend += beta * error
    if relative:
        typical = math.exp((logs + math.log(product)) / max(count, 1))
        squares *= typical * typical
        for t in range(len(y)):
            errors[t] *= typical
    return squares


@kernel
def estimate(problem: Problem, point: FloatArray, bounds: FloatArray) -> float:
    count = len(problem[0])
    return levenberg_marquardt(smooth, problem, count, point, bounds, _TOLERANCE / count)
