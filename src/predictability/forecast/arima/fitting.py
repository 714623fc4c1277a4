"""Fit one order: by the conditional sum of squares, and from there by exact maximum likelihood."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from predictability.errors import FitFailed
from predictability.forecast.arima.condensing import NOT_CONDENSED, condense
from predictability.forecast.arima.differencing import divided_differences, from_first_run
from predictability.forecast.arima.estimation import kalman_filter, minimise
from predictability.forecast.arima.model import Arima, aicc
from predictability.forecast.arima.polynomials import from_partials, make_invertible, to_partials
from predictability.numerics.arrays import FloatArray
from predictability.numerics.summaries import location_and_scale, snap

TOLERANCE = 1e-9  # a step that gains less log likelihood than this per value ends the search


class Terms(NamedTuple):
    p: int
    q: int
    constant: bool


class Estimate(NamedTuple):
    ar: FloatArray
    ma: FloatArray
    mean: float  # in steps of `Sample.mean_step` from the centre
    loglik: float  # in the units of the series
    converged: bool


@dataclass(frozen=True)
class Sample:
    """A training part in standard units, ready for every order with one `d`."""

    train: FloatArray
    d: int
    size: int  # observed values after differencing
    location: float  # of the differences, as is `scale`
    scale: float
    y: FloatArray
    pending: int  # differences that the filter takes: across a gap, only the levels carry information
    centre: float  # where `y` has the mean `location`, and
    zero: float  # where it has the mean 0
    condensed: tuple[FloatArray, FloatArray]

    @property
    def mean_step(self) -> float:
        """Ten standard errors: in this unit the mean is about as well determined as a coefficient."""
        return 10 / math.sqrt(self.size)


def prepare(train: FloatArray, d: int) -> Sample:
    """Standardise onto a grid, so that the units of a series cannot steer the optimiser."""
    x = from_first_run(train, d)
    x = x[: len(x) - np.isnan(x[::-1]).argmin()]
    differences = divided_differences(x, d)
    location, scale = location_and_scale(differences)
    scale = scale or abs(location) or 1.0
    ratio = float(np.rint(location / scale * 2.0**32)) / 2.0**32  # on the grid of `snap`
    if len(differences) == len(x) - d:
        y = snap(differences)
        return Sample(train, d, len(y), location, scale, y, 0, 0.0, -ratio, condense(y))
    y, centre = ((x - x[0]) / scale, ratio) if d else (snap(x), 0.0)
    return Sample(train, d, len(differences), location, scale, y, d, centre, centre - ratio, NOT_CONDENSED)


def _minimise(sample: Sample, terms: Terms, point: FloatArray, exact: bool, tolerance: float) -> tuple[float, bool]:
    mean, step = (sample.centre, sample.mean_step) if terms.constant else (sample.zero, 0.0)
    problem = (sample.y, *sample.condensed, terms.p, sample.pending, terms.q, mean, step, exact)
    score, converged = minimise(problem, point, tolerance)
    if not math.isfinite(score):
        raise FitFailed("the likelihood is not finite; lower p or q")
    return -sample.size * (score + math.log(sample.scale) + 0.5 * math.log(2 * math.pi * math.e)), converged


def conditional_fit(sample: Sample, terms: Terms) -> Estimate:
    """Least squares from zero coefficients, given the first p values."""
    p, q, constant = terms
    point = np.zeros(p + q + constant)
    loglik, converged = _minimise(sample, terms, point, False, TOLERANCE)
    return Estimate(point[:p], point[p : p + q], point[-1] if constant else 0.0, loglik, converged)


def exact_fit(sample: Sample, terms: Terms, start: Estimate | None, tolerance: float = TOLERANCE) -> Estimate:
    """Maximum likelihood from `start`, or from zero coefficients."""
    p, q, constant = terms
    point = np.zeros(p + q + constant)
    if start:
        point[:p], point[p : p + q] = np.arctanh(to_partials(start.ar)), make_invertible(start.ma)
        point[p + q :] = start.mean
    loglik, converged = _minimise(sample, terms, point, True, tolerance)
    ar = from_partials(np.tanh(point[:p]))
    return Estimate(ar, make_invertible(point[p : p + q]), point[-1] if constant else 0.0, loglik, converged)


def criterion(sample: Sample, terms: Terms, estimate: Estimate) -> float:
    return aicc(estimate.loglik, sum(terms) + 1, sample.size)


def filter_sample(sample: Sample, terms: Terms, ar: FloatArray, ma: FloatArray, mean: float) -> tuple[float, float]:
    """The exact likelihood's two sums, in standard units: of squared innovations, and of their log variances."""
    level = sample.centre + mean * sample.mean_step if terms.constant else sample.zero
    return kalman_filter(sample.y, to_partials(ar), sample.pending, ma, level, np.empty((2, 0)))[:2]


def to_model(sample: Sample, terms: Terms, estimate: Estimate) -> Arima:
    """The estimate in the units of the series."""
    squares, _ = filter_sample(sample, terms, estimate.ar, estimate.ma, estimate.mean)
    sigma = sample.scale * math.sqrt(squares / max(sample.size - sum(terms), 1))
    constant = float(sample.location + sample.scale * sample.mean_step * estimate.mean) if terms.constant else None
    order, score = (terms.p, sample.d, terms.q), criterion(sample, terms, estimate)
    return Arima(order, estimate.ar, estimate.ma, constant, sigma, estimate.loglik, score, sample.train.copy())
