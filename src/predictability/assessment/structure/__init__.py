"""Which kind of structure a series has. The classes are defined in docs/structure.md."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from predictability.assessment.structure.cycles import find_period
from predictability.assessment.structure.nonlinearity import nonlinearity_p_values
from predictability.assessment.structure.whiteness import is_uncorrelated, reverts_to_its_mean
from predictability.backtesting import MASE_RESOLUTION
from predictability.lyapunov import Lyapunov
from predictability.numerics.arrays import FloatArray, observed
from predictability.numerics.resolution import is_constant
from predictability.numerics.summaries import location_and_scale, mean

Residuals = Callable[[Collection[str]], Mapping[str, FloatArray]]  # of those of the named models that were run

LINEAR_MODELS = ("naive", "random_walk", "ar", "ma", "arima")
# Counted in pairs of adjacent observed values.
MIN_PAIRS = 35
MIN_PAIRS_FOR_ABSENCE = 99  # `noise` and `random_walk` say that nothing was found, which means little in less
MIN_PAIRS_FOR_LINEAR = 400  # with fewer, over a tenth of the benchmark's nonlinear processes would pass for linear
_AMPLE = 1_000  # pairs, with which `local_linear` would have shown what a merely suspicious p-value hints at
_SUSPICIOUS = 0.05
_SIGNIFICANT = 0.01
_LEAST_GAIN = 0.015  # of the best linear model's mean absolute error
_CLEAR, _SUGGESTIVE = 3.0, 1.0  # standard errors of that gain: alone, and with a significant p-value


@dataclass(frozen=True)
class Structure:
    name: str = ""  # empty if the models that judge it were not run
    cycle_period: float = math.nan  # in samples, if it is periodic
    nonlinearity_p_value: float = math.nan


def _beats_linear_models(residuals: Residuals, step: float, standard_errors: float) -> bool:
    """In absolute error, and in squared error too, which skew cannot fake."""
    errors = residuals((*LINEAR_MODELS, "local_linear"))
    linear = [errors[name] for name in LINEAR_MODELS if name in errors]
    if not linear or "local_linear" not in errors:
        return False
    local, rival = errors["local_linear"] / step, min(linear, key=lambda error: mean(np.abs(error))) / step
    gain, spread = location_and_scale(np.abs(rival) - np.abs(local))
    chance = standard_errors * spread / math.sqrt(len(local))
    needed = max(_LEAST_GAIN * mean(np.abs(rival)), chance, MASE_RESOLUTION)
    return gain > needed and mean(local**2) < min(mean((error / step) ** 2) for error in linear)


def _aperiodic_class(x: FloatArray, residuals: Residuals, has_map: bool, p_value: float) -> str:
    change = np.diff(x)
    steps, significant = observed(change), p_value <= _SIGNIFICANT
    if has_map or _beats_linear_models(residuals, mean(np.abs(steps)), _SUGGESTIVE if significant else _CLEAR):
        return "nonlinear"
    if is_uncorrelated(x):
        return "noise" if len(steps) >= MIN_PAIRS_FOR_ABSENCE else "undecided"
    if is_uncorrelated(change) and not reverts_to_its_mean(x):
        return "random_walk" if len(steps) >= MIN_PAIRS_FOR_ABSENCE else "undecided"
    doubt = _SIGNIFICANT if len(steps) >= _AMPLE else _SUSPICIOUS
    return "linear" if len(steps) >= MIN_PAIRS_FOR_LINEAR and p_value > doubt else "undecided"


def classify(x: FloatArray, residuals: Residuals, lyapunov: Lyapunov | None, seasons: Sequence[int] = ()) -> Structure:
    """The class of `x`, given the models' errors within the training part and the seasons that they used."""
    if is_constant(x):
        return Structure("constant")
    steps = observed(np.diff(x))
    if lyapunov and lyapunov.chaotic:  # first, because chaos that alternates between bands has an exact cycle too
        return Structure("chaotic", nonlinearity_p_value=nonlinearity_p_values(x).either)
    if len(steps) < MIN_PAIRS or not steps.any():
        return Structure("undecided", nonlinearity_p_value=nonlinearity_p_values(x, min(seasons, default=1)).either)
    if np.ptp(steps) <= 1e-9 * np.abs(steps).max():
        return Structure("linear")  # a straight line
    period = find_period(x, seasons)
    season = round(period) if period and period.is_integer() else min(seasons, default=1)
    p_value, in_the_mean = nonlinearity_p_values(x, season)
    if period:
        return Structure("periodic", period, p_value)
    has_map = bool(lyapunov and lyapunov.fitted_map)
    return Structure(_aperiodic_class(x, residuals, has_map, in_the_mean), nonlinearity_p_value=p_value)
