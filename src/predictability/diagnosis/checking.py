"""Step 4: are the residuals uncorrelated, and are they also without pattern?"""

from dataclasses import dataclass

import numpy as np

from predictability.diagnosis.correlation import Correlogram, LjungBox, correlogram, ljung_box
from predictability.diagnosis.outliers import Outlier, find_outliers
from predictability.entropy import ShuffleTest, shuffle_test
from predictability.errors import SeriesTooShort
from predictability.forecast.arima import Arima
from predictability.numerics.arrays import FloatArray, observed
from predictability.numerics.summaries import snap

LEVEL = 0.05
LJUNG_BOX_LAG = 24  # reaches a yearly cycle in months and a daily one in hours
_VALUES_A_LAG, _FEWEST_DEGREES = 5, 3
_PATTERN_LEVEL = 0.025  # the least p-value that 39 shuffles can give
_PATTERN_MARGIN = 0.005  # a long series makes differences in WPE significant that are too small to matter


@dataclass(frozen=True, eq=False)
class Checks:
    residuals: FloatArray
    correlogram: Correlogram
    ljung_box: LjungBox
    entropy: ShuffleTest | None  # None if every word touches a gap
    outliers: tuple[Outlier, ...]

    @property
    def correlated(self) -> bool:
        return self.ljung_box.p_value < LEVEL

    @property
    def patterned(self) -> bool:
        """Whether the residuals' WPE lies clearly below that of shuffled copies."""
        test = self.entropy
        return test is not None and test.p_value <= _PATTERN_LEVEL and test.wpe < test.wpe_noise - _PATTERN_MARGIN


def _without_ties(residuals: FloatArray, x: FloatArray, rng: np.random.Generator) -> FloatArray:
    """Blur by the resolution of `x`. In counts, the model's own terms would break ties in a regular pattern."""
    resolution = float(np.diff(np.unique(observed(x))).min())
    return residuals + resolution * rng.uniform(-0.5, 0.5, len(residuals))


def _ljung_box_lag(count: int, period: int, fitted: int) -> int:
    """Two seasons, or fewer lags in a short series, but enough for one season and some degrees of freedom."""
    wanted = min(max(LJUNG_BOX_LAG, 2 * period), count // _VALUES_A_LAG)
    needed = max(period, fitted + _FEWEST_DEGREES)
    return min(max(wanted, needed), count - 1)


def check(model: Arima, period: int = 1) -> Checks | None:
    """None if the residuals do not vary."""
    residuals = model.residuals()
    fitted = len(model.coefficients) - (model.constant is not None)
    values = observed(residuals)
    if not model.sigma or np.ptp(values) <= 1e-9 * model.sigma:
        return None
    lag = _ljung_box_lag(len(values), period, fitted)
    rng = np.random.default_rng(0)
    try:
        entropy = shuffle_test(snap(_without_ties(residuals, model.train, rng)), rng=rng)
    except SeriesTooShort:
        entropy = None
    shown = correlogram(residuals)
    if len(shown.acf) < lag:
        shown = correlogram(residuals, lag)
    return Checks(residuals, shown, ljung_box(residuals, lag, fitted), entropy, find_outliers(model, residuals, period))
