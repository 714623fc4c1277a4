"""Step 3: each coefficient by two regressions, and by maximum likelihood with its standard error."""

import math
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from statsmodels.tools.numdiff import approx_hess3

from predictability.diagnosis.seasonal import SeasonalModel, seasonal_standard_errors
from predictability.errors import FitFailed, SeriesTooShort
from predictability.forecast.arima import Arima
from predictability.forecast.arima.fitting import Terms, filter_sample, prepare
from predictability.forecast.hannan_rissanen import hannan_rissanen
from predictability.numerics.arrays import FloatArray, observed
from predictability.numerics.summaries import location_and_scale


@dataclass(frozen=True)
class Coefficient:
    name: str
    hannan_rissanen: float  # NaN if too few rows are free of gaps, and in a seasonal model
    estimate: float
    standard_error: float  # NaN unless the likelihood curves downwards in every direction


def standard_errors(model: Arima) -> FloatArray:
    """From the observed information: the curvature of the exact log likelihood at its maximum."""
    p, d, q = model.order
    sample, terms = prepare(model.train, d), Terms(p, q, model.constant is not None)
    mean_unit = sample.scale * sample.mean_step
    mean = [] if model.constant is None else [(model.constant - sample.location) / mean_unit]
    point = np.concatenate([model.ar, model.ma, mean])

    def minus_log_likelihood(at: FloatArray) -> float:
        squares, logs = filter_sample(sample, terms, at[:p], at[p : p + q], at[-1])
        return (sample.size * math.log(squares) + logs) / 2

    if len(point) and model.sigma:
        steps = np.array([1e-4] * (p + q) + [1e-2] * terms.constant)
        with suppress(FitFailed, np.linalg.LinAlgError):  # a step crossed a unit root, or this is no maximum
            factor = np.linalg.inv(np.linalg.cholesky(approx_hess3(point, minus_log_likelihood, steps)))
            return np.asarray(np.linalg.norm(factor, axis=0) * np.array([1.0] * (p + q) + [mean_unit] * terms.constant))
    return np.full(len(point), np.nan)


def _by_regression(model: Arima, differenced: FloatArray) -> FloatArray:
    p, _, q = model.order
    estimates = np.full(p + q + 1, np.nan)
    if len(observed(differenced)):
        estimates[-1], scale = location_and_scale(differenced)
        if p + q and scale:
            centre = 0.0 if model.constant is None else estimates[-1]
            with suppress(SeriesTooShort):
                estimates[:-1] = np.concatenate(hannan_rissanen((differenced - centre) / scale, p, q))
    return estimates[: len(model.coefficients)]


def coefficient_table(model: Arima, differenced: FloatArray) -> tuple[Coefficient, ...]:
    if isinstance(model, SeasonalModel):
        regressed, errors = np.full(len(model.coefficients), np.nan), seasonal_standard_errors(model)
    else:
        regressed, errors = _by_regression(model, differenced), standard_errors(model)
    rows = zip(model.coefficients.items(), regressed, errors, strict=True)
    return tuple(Coefficient(name, float(first), value, float(error)) for (name, value), first, error in rows)
