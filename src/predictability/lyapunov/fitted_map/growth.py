"""From the slopes of fitted maps to an exponent and its error, in nats per step of the map."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from predictability.lyapunov.fitted_map.search import Map
from predictability.numerics.arrays import FloatArray
from predictability.numerics.kernels import kernel

_AVERAGED, _DRAWS, _BLOCKS = 4, 16, 6
_SETTLING = 10  # steps in which the tangent vector turns to the growing direction
_INTRICATE = 4  # lags
_DRIVEN = 10.0  # nats of likelihood by which errors must look like shocks, and unlike errors of observation
# Errors of observation flatten a regression. On known systems the exponent then falls short by this times the noise,
# times the scatter of the single steps' growth.
_ATTENUATION = 1.0
# Relative standard errors for the rest. The least slope on a needless lag hides how fast a map contracts.
_BIAS_IF_GROWING, _BIAS_IF_SHRINKING = 0.05, 0.2


@dataclass(frozen=True)
class Growth:
    exponent: float
    fit_error: float  # the standard error that the choice of map and of weights leaves
    error: float  # with that of the orbit's shortness, and of the allowance for noise
    driven: bool  # whether the noise is clearly in the dynamics


@kernel
def _stretches(slopes: FloatArray) -> FloatArray:
    """The log growth of a tangent vector at each step of each map. In delay coordinates a step is a shift."""
    maps, steps, lags = slopes.shape
    logs, tangent = np.empty((maps, steps)), np.empty(lags)
    for m in range(maps):
        for j in range(lags):
            tangent[j] = 1.0
        for t in range(-min(steps, _SETTLING), steps):  # it settles on the last steps, which are later overwritten
            newest = square = 0.0
            for j in range(lags):
                newest += slopes[m, t, j] * tangent[j]
            for j in range(lags - 1, -1, -1):
                tangent[j] = tangent[j - 1] if j else newest
                square += tangent[j] ** 2
            length = np.sqrt(square) + 1e-300
            for j in range(lags):
                tangent[j] /= length
            logs[m, t] = np.log(length)
    return logs


def stretches(slopes: FloatArray) -> FloatArray:
    """`slopes[..., t, j]` is that of value t against value t - j - 1."""
    return _stretches(np.array(slopes, ndmin=3, order="C")).reshape(slopes.shape[:-1])


def _is_driven(fitted: Map) -> bool:
    """An error of observation passes through the map's slopes into the next residual. A shock is equal everywhere."""
    if fitted.settings.dimension >= _INTRICATE and fitted.settings.rung < 0:
        return False  # so few values cannot resolve a narrow kernel in so many lags, and the misfit looks like shocks
    squares, gains = fitted.residuals**2 + 1e-300, 1 + np.sum(fitted.slopes**2, axis=1)
    as_observed = math.log(np.mean(squares / gains)) + float(np.mean(np.log(gains)))
    return len(squares) / 2 * (as_observed - math.log(np.mean(squares))) > _DRIVEN


def measure_growth(ranked: Sequence[Map]) -> Growth:
    """The mean over the best maps. Their weights are the roots of their posterior odds, as none is the true one."""
    best, maps = ranked[0], ranked[:_AVERAGED]
    weights = np.exp([(fitted.evidence - best.evidence) / 2 for fitted in maps])
    logs = [stretches(fitted.slopes) for fitted in maps]
    exponents = np.mean(logs, axis=1)
    exponent = float(np.average(exponents, weights=weights))
    among_maps = np.average((exponents - exponent) ** 2, weights=weights)
    among_weights = stretches(best.likely_slopes(_DRAWS, np.random.default_rng(0))).mean(axis=1).var()
    among_blocks = np.var([block.mean() for block in np.array_split(logs[0], _BLOCKS)], ddof=1) / _BLOCKS
    driven = _is_driven(best)
    allowance = 0.0 if driven else _ATTENUATION * best.noise * float(logs[0].std())
    fit_variance = among_maps + among_weights
    bias = exponent * (_BIAS_IF_GROWING if exponent > 0 else _BIAS_IF_SHRINKING)
    variance = fit_variance + among_blocks + (allowance / 2) ** 2 + bias**2
    if exponent + allowance < 0:  # a map that contracts would settle, were it not driven
        allowance = 0.0
    return Growth(exponent + allowance, math.sqrt(fit_variance), math.sqrt(variance), driven)
