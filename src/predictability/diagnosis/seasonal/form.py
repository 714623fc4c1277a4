"""The orders of a seasonal model, and the filters that give its errors and forecasts at any coefficients."""

from dataclasses import dataclass
from functools import reduce

import numpy as np
from scipy.signal import lfilter

from predictability.forecast.arima import Order
from predictability.forecast.arima.polynomials import from_partials
from predictability.forecast.seasonal_arima import difference_terms
from predictability.forecast.seasonal_arima.likelihood import innovations
from predictability.forecast.traits import bridged
from predictability.numerics.arrays import FloatArray, IntArray, observed

_EXACT_LENGTH, _EXACT_WORK = 3_000, 30_000_000  # values, and values times the period cubed: some seconds for a search
SIGNS = (1, -1, 1, -1)  # of the AR, MA, seasonal AR and seasonal MA coefficients, as R gives them
_DIFFUSE = 1e4  # noise variances: a value foreseen so badly only starts the differences


@dataclass(frozen=True)
class Form:
    """ARIMA(p,d,q)(P,D,Q)[period]. A point holds the partial autocorrelations of each polynomial, and then the mean."""

    order: Order
    seasonal_order: Order
    period: int
    constant: bool

    @property
    def name(self) -> str:
        suffix = (" with drift" if self.differences else " with mean") if self.constant else ""
        return "ARIMA({},{},{})({},{},{})".format(*self.order, *self.seasonal_order) + f"[{self.period}]{suffix}"

    @property
    def differences(self) -> list[int]:
        """The lag of each."""
        return [self.period] * self.seasonal_order[1] + [1] * self.order[1]

    @property
    def sizes(self) -> list[int]:
        return [*self.order[::2], *self.seasonal_order[::2]]

    @property
    def factors(self) -> IntArray:
        return np.array([(1, *self.sizes[:2]), (self.period, *self.sizes[2:])], dtype=np.int64)

    def coefficients(self, point: FloatArray) -> list[FloatArray]:
        """AR, MA, seasonal AR and seasonal MA with the signs that R gives them, and the mean or the drift of a step."""
        parts = np.split(point[:-1], np.cumsum(self.sizes)[:-1])
        signed = [sign * from_partials(part) for sign, part in zip(SIGNS, parts, strict=True)]
        return [*signed, point[-1:] / max(sum(self.differences), 1)]

    def errors(self, x: FloatArray, point: FloatArray) -> tuple[FloatArray, float]:
        """One-step errors of equal variance, and the mean log of the variances that they were divided by."""
        if not self.skips_gaps(x):
            return self.fast_filter(x, point, np.empty(0, dtype=np.int64), 0)[:2]
        expected, variances = self._gap_filter(x, point)
        errors = np.where(variances < _DIFFUSE, (x - expected) / np.sqrt(variances), np.nan)
        return errors, float(np.log(variances[~np.isnan(errors)]).mean())

    def ahead(self, x: FloatArray, point: FloatArray, steps: int) -> FloatArray:
        """The forecasts after `x`, and their variances at unit noise."""
        if self.skips_gaps(x):
            return self._gap_filter(np.append(x, np.full(steps, np.nan)), point)[:, len(x) :]
        left, right = self._polynomials(point)
        left = reduce(np.convolve, [_spaced(-np.ones(1), lag) for lag in self.differences], left)
        since_observed = int(np.argmin(np.isnan(x[::-1])))
        response = lfilter(right, left, np.eye(1, since_observed + steps)[0])
        forecasts = self.fast_filter(x, point, np.array([len(x)]), steps)[2][:, 0]
        return np.array([forecasts, np.cumsum(response**2)[-steps:]])

    def fast_filter(
        self, x: FloatArray, point: FloatArray, origins: IntArray, horizon: int
    ) -> tuple[FloatArray, float, FloatArray, FloatArray]:
        """`errors`, forecasts by lead and origin, and `filled`. It is exact without gaps."""
        start, first = int(np.argmin(np.isnan(x))), sum(self.differences)
        y = x[start:].copy()
        y[:first] = bridged(y)[:first]
        errors, forecasts = np.full(len(x), np.nan), np.full((horizon, len(origins)), np.nan)
        terms = difference_terms(self.differences)
        logs = innovations(y, terms, self.factors, point, origins - start, forecasts, errors[start:])
        return np.where(np.isnan(x), np.nan, errors), logs, forecasts, y

    def filled(self, x: FloatArray, point: FloatArray) -> FloatArray:
        """From its first observed value on, with the forecast in each gap."""
        return self.fast_filter(x, point, np.empty(0, dtype=np.int64), 0)[3]

    def skips_gaps(self, x: FloatArray) -> bool:
        """Whether there are gaps, and the slower filter that treats them exactly can be afforded."""
        return len(x) <= min(_EXACT_LENGTH, _EXACT_WORK / self.period**3) and bool(np.isnan(x).any())

    def _polynomials(self, point: FloatArray) -> tuple[FloatArray, FloatArray]:
        ar, ma, seasonal_ar, seasonal_ma, _ = self.coefficients(point)
        return (
            np.convolve(_spaced(-ar, 1), _spaced(-seasonal_ar, self.period)),
            np.convolve(_spaced(ma, 1), _spaced(seasonal_ma, self.period)),
        )

    def _gap_filter(self, x: FloatArray, point: FloatArray) -> FloatArray:
        """Each value's forecast from those before it, and its variance at unit noise."""
        from statsmodels.tsa.statespace.sarimax import SARIMAX  # slow to load, and seldom needed

        left, right = self._polynomials(point)
        constant = self.coefficients(point)[-1]
        line = observed(x)[0] + constant * np.arange(len(x)) if self.differences else constant
        order = (len(left) - 1, self.order[1], len(right) - 1)
        model = SARIMAX(x - line, order=order, seasonal_order=(0, self.seasonal_order[1], 0, self.period))
        filtered = model.filter(np.concatenate([-left[1:], right[1:], [1.0]]), return_ssm=True)
        return np.array([filtered.forecasts[0] + line, filtered.forecasts_error_cov[0, 0]])


def _spaced(coefficients: FloatArray, lag: int) -> FloatArray:
    """The polynomial 1 + c1 B^lag + c2 B^(2 lag) + ..."""
    polynomial = np.zeros(lag * len(coefficients) + 1)
    polynomial[::lag] = np.append(1.0, coefficients)
    return polynomial
