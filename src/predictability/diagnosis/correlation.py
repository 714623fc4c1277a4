"""Autocorrelations, partial autocorrelations and the Ljung-Box test, for series that may have gaps."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc
from statsmodels.tsa.stattools import levinson_durbin

from predictability.numerics.arrays import FloatArray, observed
from predictability.numerics.autocovariance import lagged_products
from predictability.numerics.summaries import standardise

Z_95 = 1.959964
MOST_LAGS = 40  # of a correlogram, unless more are asked for


@dataclass(frozen=True, eq=False)
class Correlogram:
    """Entry k - 1 of each array belongs to lag k. NaN where no pair of observed values has that lag."""

    acf: FloatArray
    pacf: FloatArray
    band: FloatArray  # white noise stays within plus or minus this at 95% of lags


@dataclass(frozen=True)
class LjungBox:
    lag: int
    statistic: float
    df: int
    p_value: float  # NaN without a degree of freedom


def _products_and_pairs(x: FloatArray, lags: int) -> tuple[FloatArray, FloatArray]:
    """For lags 1 and up: the sums of products of the standardised values, and the number of pairs in each."""
    pairs = np.rint(lagged_products(1.0 - np.isnan(x), lags)[1:])
    return lagged_products(np.nan_to_num(standardise(x)), lags)[1:], np.where(pairs > 0, pairs, np.nan)


def correlogram(x: FloatArray, lags: int | None = None) -> Correlogram:
    """As R's `acf` and `pacf`. By default 10 log10(n) lags, at most 40 and at most half the observed values."""
    count = len(observed(x))
    lags = lags or max(min(int(10 * math.log10(count)), MOST_LAGS, count // 2), 1)
    products, pairs = _products_and_pairs(x, lags)
    divisor = pairs + np.arange(1, lags + 1)  # n, if there are no gaps
    acf = np.clip(products / divisor, -1, 1)
    with np.errstate(all="ignore"):
        pacf = levinson_durbin(np.concatenate([[1.0], acf]), lags, isacov=True)[2][1:]
    # With gaps the autocorrelations can contradict one another, and the recursion means nothing from there on.
    pacf[np.logical_or.accumulate(~(np.abs(pacf) <= 1))] = np.nan
    return Correlogram(acf, pacf, Z_95 / np.sqrt(divisor))


def ljung_box(x: FloatArray, lag: int, fitted: int = 0) -> LjungBox:
    """Test the first `lag` autocorrelations together (Ljung and Box 1978).

    For residuals, `fitted` is p + q: each coefficient costs a degree of freedom. Each lag counts by its own pairs.
    """
    count = len(observed(x))
    products, pairs = _products_and_pairs(x, lag)
    statistic = float((count + 2) / count * np.nansum(products**2 / pairs))
    df = len(observed(pairs)) - fitted
    return LjungBox(lag, statistic, df, float(chdtrc(df, statistic)) if df > 0 else math.nan)
