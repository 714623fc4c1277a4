"""Maximum likelihood for one seasonal form, and its standard errors."""

import math
import warnings
from contextlib import suppress

import numpy as np
from statsmodels.tools.numdiff import approx_fprime, approx_hess3

from predictability.diagnosis.seasonal.form import SIGNS, Form
from predictability.diagnosis.seasonal.model import SeasonalModel
from predictability.errors import FitFailed
from predictability.forecast.arima.model import aicc
from predictability.forecast.arima.polynomials import to_partials
from predictability.forecast.seasonal_arima.likelihood import estimate
from predictability.numerics.arrays import FloatArray, observed

_AR_EDGE, _MA_EDGE = 0.99, 0.999  # of a partial autocorrelation; nearer to 1 the filter's start is not exact
_STEP = 2e-4  # of the differences for the curvature
_TOLERANCE = 1e-7  # in twice the log likelihood: close enough to print the coefficients
_REFILLS = 3
_EXACT = 1e-5  # of the differences' spread; the filter for gaps leaves errors so large in an exact season
ROUNDING = 1e-9  # errors below this, in units of the differences' spread, are none


def _whole(form: Form, free: FloatArray) -> FloatArray:
    """A point, from the coefficients that are estimated."""
    return free if form.constant else np.append(free, 0.0)


def _minus_log_likelihood(free: FloatArray, form: Form, y: FloatArray) -> float:
    errors, logs = form.errors(y, _whole(form, free))
    errors = observed(errors)
    return len(errors) / 2 * math.log(2 * math.pi * math.e * (np.mean(errors**2) * math.exp(logs) + ROUNDING**2))


def _maximum(form: Form, y: FloatArray, start: FloatArray, edges: FloatArray) -> FloatArray:
    """By the forecaster's estimator, which needs a value in each gap: it gets the model's own forecast."""
    point = start.copy()
    for _ in range(_REFILLS if np.isnan(y).any() else 1):
        w = form.filled(y, point)
        for lag in form.differences:
            w = w[lag:] - w[:-lag]
        estimate((w, form.factors, True), point, np.array([-edges, edges]), _TOLERANCE)
    return point


def _maximum_over_gaps(form: Form, y: FloatArray, start: FloatArray) -> FloatArray:
    """By statsmodels, whose filter skips them."""
    from statsmodels.tsa.statespace.sarimax import SARIMAX  # slow to load, and seldom needed

    ar, ma, seasonal_ar, seasonal_ma, constant = form.coefficients(start)
    line = np.arange(len(y)) if form.differences else np.ones(len(y))
    orders = form.order, (*form.seasonal_order, form.period)
    model = SARIMAX(y - observed(y)[0] * bool(form.differences), line if form.constant else None, *orders)
    given = np.concatenate([constant[: form.constant], ar, ma, seasonal_ar, seasonal_ma, [1.0]])
    with warnings.catch_warnings(action="ignore"):  # its result is kept only if it is the better one
        found = model.fit(given, disp=False, return_params=True)
    constant, *parts, _ = np.split(found, np.cumsum([form.constant, *form.sizes]))
    partials = [to_partials(sign * part) for sign, part in zip(SIGNS, parts, strict=True)]
    return np.append(np.concatenate(partials), constant.sum() * max(sum(form.differences), 1))


def fit_form(x: FloatArray, form: Form, start: FloatArray, level: float, unit: float) -> SeasonalModel:
    """`start` is a point for `(x - level) / unit`."""
    y, count = (x - level) / unit, sum(form.sizes) + form.constant
    edges = np.append(np.repeat([_AR_EDGE, _MA_EDGE] * 2, form.sizes), np.inf if form.constant else 0.0)

    def best(*points: FloatArray) -> FloatArray:
        return min(points, key=lambda point: _minus_log_likelihood(point[:count], form, y))

    with np.errstate(all="ignore"):  # with several roots at the edge the filter can overflow
        point = _maximum(form, y, best(np.zeros(len(edges)), np.clip(start, -edges, edges)), edges)
        if count and form.skips_gaps(y):
            with suppress(FitFailed, np.linalg.LinAlgError):
                point = best(point, np.clip(_maximum_over_gaps(form, y, point), -edges, edges))
    free = point[:count]
    errors = observed(form.errors(y, _whole(form, free))[0])
    perfect = np.abs(errors).max() < _EXACT
    loglik = math.inf if perfect else -_minus_log_likelihood(free, form, y) - len(errors) * math.log(unit)
    point[-1] = point[-1] * unit + (0.0 if form.differences else level)
    ar, ma, seasonal_ar, seasonal_ma, constant = form.coefficients(point)
    return SeasonalModel(
        order=form.order,
        ar=ar,
        ma=ma,
        constant=float(constant[0]) if form.constant else None,
        sigma=0.0 if perfect else unit * math.sqrt(errors @ errors / max(len(errors) - count, 1)),
        loglik=loglik,
        aicc=aicc(loglik, count + 1, len(errors)),
        train=x.copy(),
        form=form,
        seasonal_ar=seasonal_ar,
        seasonal_ma=seasonal_ma,
        point=point,
    )


def seasonal_standard_errors(model: SeasonalModel) -> FloatArray:
    """From the curvature of the log likelihood, carried over from partial autocorrelations to coefficients."""
    form, count = model.form, len(model.coefficients)
    if count and model.sigma:
        level = float(np.nanmean(model.train)) if form.differences else model.point[-1]
        y = (model.train - level) / model.sigma
        free = np.append(model.point[:-1], model.point[-1] / model.sigma if form.differences else 0.0)[:count]
        units = np.append(np.ones(sum(form.sizes)), model.sigma)

        def coefficients(at: FloatArray) -> FloatArray:
            return np.concatenate(form.coefficients(_whole(form, at) * units))[:count]

        with suppress(np.linalg.LinAlgError), np.errstate(all="ignore"):  # this is no maximum, or lies at an edge
            curvature = approx_hess3(free, _minus_log_likelihood, _STEP, args=(form, y))
            slopes = approx_fprime(free, coefficients, _STEP, centered=True).reshape(count, count)
            return np.asarray(np.linalg.norm(slopes @ np.linalg.inv(np.linalg.cholesky(curvature)).T, axis=1))
    return np.full(count, np.nan)
