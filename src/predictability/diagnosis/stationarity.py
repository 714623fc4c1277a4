"""Step 1: is the level stable, and does the spread grow with it?"""

import math
import warnings
from dataclasses import dataclass

import numpy as np
from scipy.stats import linregress
from statsmodels.tsa.stattools import adfuller

from predictability.forecast.arima.differencing import KPSS_CRITICAL, is_polynomial, kpss_lag, kpss_statistic
from predictability.numerics.arrays import FloatArray, observed
from predictability.numerics.summaries import location_and_scale, standardise

ADF_LONGEST = 10_000  # its regressions grow faster than the series, and it has all its power long before
_ADF_LEVEL = 0.05  # as that of KPSS_CRITICAL
_BLOCK = 8  # fewest values from which to take a spread
_FEWEST_BLOCKS = 5
_NARROW = 1.2  # highest level over lowest: within so narrow a range the log is a straight line


@dataclass(frozen=True)
class UnitRootTests:
    """Two tests with opposite null hypotheses, after `d` differences. NaN if that leaves a constant."""

    d: int
    kpss: float
    kpss_lag: int
    adf: float
    adf_p_value: float
    seasonal_d: int = 0  # seasonal differences, which are taken first

    @property
    def kpss_rejects_stationarity(self) -> bool:
        return self.kpss > KPSS_CRITICAL

    @property
    def adf_rejects_unit_root(self) -> bool:
        return self.adf_p_value < _ADF_LEVEL


@dataclass(frozen=True)
class SpreadAndLevel:
    """Over blocks of a positive series, the size of a step grows as the level to this `power`."""

    power: float  # 0 if the spread is constant, 1 if it is proportional; NaN if it cannot be measured
    standard_error: float

    @property
    def suggests_log(self) -> bool:
        """Whether the power is nearer to 1 than to 0, and three standard errors above 0."""
        return self.power > max(0.5, 3 * self.standard_error)


def unit_root_tests(x: FloatArray, d: int) -> UnitRootTests:
    """Both tests use the observed values, as the search does, and allow for a mean but not for a trend."""
    values = np.diff(observed(x), d)
    if is_polynomial(x, d) or np.ptp(values) == 0:
        return UnitRootTests(d, math.nan, kpss_lag(len(values)), math.nan, math.nan)
    recent, adf, p_value = standardise(values[-ADF_LONGEST:]), math.nan, math.nan
    if recent.any():
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # a noise-free series makes the longer regressions singular
            adf, p_value = adfuller(recent, maxlag=int((len(recent) - 1) ** (1 / 3)), autolag="AIC")[:2]
    return UnitRootTests(d, kpss_statistic(values), kpss_lag(len(values)), float(adf), float(p_value))


def spread_and_level(x: FloatArray) -> SpreadAndLevel:
    """Regress the log of the spread of each block's steps on the log of its mean."""
    values, unknown = observed(x), SpreadAndLevel(math.nan, math.nan)
    count = min(len(values) // _BLOCK, math.isqrt(len(values)))
    if count < _FEWEST_BLOCKS or values.min() <= 0:
        return unknown
    blocks = np.array_split(values, count)
    points = np.array([(location_and_scale(block)[0], location_and_scale(np.diff(block))[1]) for block in blocks])
    level, spread = np.log(points[points[:, 1] > 1e-12 * points[:, 0]]).T
    if len(level) < _FEWEST_BLOCKS or np.ptp(level) < math.log(_NARROW):
        return unknown
    line = linregress(level, spread)
    return SpreadAndLevel(float(line.slope), float(line.stderr))
