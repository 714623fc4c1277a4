"""Maximum likelihood at an order that the user gives."""

import math
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from predictability.errors import FitFailed, PredictabilityError, SeriesTooShort
from predictability.forecast.arima.differencing import MAX_DIFFERENCES, from_first_run, is_polynomial
from predictability.forecast.arima.estimation import MAX_ORDER
from predictability.forecast.arima.fitting import Estimate, Terms, conditional_fit, exact_fit, prepare, to_model
from predictability.forecast.arima.model import Arima, Order, model_name
from predictability.numerics.arrays import FloatArray, count_observed, observed, whole_number

TOLERANCE = 1e-12  # one fit can afford more digits than a search
_REFIT_TOLERANCE = 1e-7  # and one that only serves to compare forecasts needs fewer


def check_order(
    order: object, name: str = "order", letters: str = "pdq", most: Order = (MAX_ORDER, MAX_DIFFERENCES, MAX_ORDER)
) -> Order:
    values = order.tolist() if isinstance(order, np.ndarray) else order
    if isinstance(values, str) or not isinstance(values, Sequence) or len(values) != 3:
        raise PredictabilityError(f"{name} must be three whole numbers ({', '.join(letters)}), got {order!r}")
    p, d, q = (
        whole_number(f"the {name.replace('_', ' ')}'s {letter}", value, 0, limit)
        for letter, value, limit in zip(letters, values, most, strict=True)
    )
    return p, d, q


def _values_needed(terms: Terms, d: int) -> int:
    return d + (sum(terms) + 3 if terms.p + terms.q else 1)


def fit_order(x: FloatArray, order: Order, constant: bool | None = None) -> Arima:
    """The better of the fits from the least-squares solution and from zero. Roots near the unit circle are kept."""
    p, d, q = order
    if constant not in (None, True, False):
        raise PredictabilityError(f"constant must be true or false, got {constant!r}")
    if constant and d == 2:
        raise PredictabilityError("a constant needs d of 0 or 1; drop it, or difference less")
    terms = Terms(p, q, d == 0 if constant is None else bool(constant))
    needed, count = _values_needed(terms, d), count_observed(from_first_run(x, d))
    if count < needed:
        name = model_name(order, terms.constant)
        raise SeriesTooShort(f"{name} needs {needed} observed values, got {count}; lower the order")
    sample = prepare(x, d)
    leaves_zeros = is_polynomial(x, d - 1) if d else not observed(x).any()
    if leaves_zeros or (terms.constant and is_polynomial(x, d)):
        mean = sample.location if terms.constant else None
        return Arima(order, np.zeros(p), np.zeros(q), mean, 0.0, math.inf, -math.inf, x.copy())
    fits = []
    for start in (lambda: conditional_fit(sample, terms), lambda: None):
        with suppress(FitFailed):
            fits.append(to_model(sample, terms, exact_fit(sample, terms, start(), TOLERANCE)))
    if not fits:
        raise FitFailed(f"{model_name(order, terms.constant)} has no stationary fit; difference once more, or lower p")
    return max(fits, key=lambda fit: fit.loglik)


def refit_arima(fit: Arima, x: FloatArray) -> Arima:
    """From the coefficients of `fit`, which lie near the answer."""
    p, d, q = fit.order
    terms = Terms(p, q, fit.constant is not None)
    if count_observed(from_first_run(x, d)) < _values_needed(terms, d) or is_polynomial(x, d):
        return fit_order(x, fit.order, terms.constant)
    sample, start = prepare(x, d), Estimate(fit.ar, fit.ma, mean=0.0, loglik=math.nan, converged=True)
    return to_model(sample, terms, exact_fit(sample, terms, start, _REFIT_TOLERANCE))
