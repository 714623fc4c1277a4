"""The forecast horizon: how far ahead the best model still beats always forecasting the median.

It belongs to the series. So its fits and origins ignore the test part, which options and users' forecasts move.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import numpy as np

from predictability.assessment.origins import Origins
from predictability.assessment.runs import Run
from predictability.backtesting import split_point
from predictability.errors import PredictabilityError
from predictability.forecast import ALL_ROUNDER, Fit, load_model
from predictability.forecast.contract import outcomes
from predictability.forecast.held_out import optimism
from predictability.forecast.traits import launch
from predictability.numerics.arrays import FloatArray, IntArray, count_observed, observed, spread_evenly
from predictability.numerics.persistence import independent
from predictability.numerics.summaries import median

USELESS = 0.9  # of the median's error
_FEWEST_VALUES = 20
_SHARING = 120  # values, from which a test of one step takes the last tenth
_TESTABLE = 10  # a lead is tested if the series is this many times as long
_LONGEST = 20_000  # latest values
_STAGES = (12, 64, 512)  # leads are tried up to each of these in turn, from ever fewer origins
_FORECASTS, _COSTLY_FORECASTS = 36_000, 5_000  # at a stage
_FEWEST_ORIGINS = 30
_MEDIAN_UPDATES = 8
_Z = 2.0


@dataclass(frozen=True)
class Reach:
    steps: int | None = None
    tested: int = 0  # the longest lead that was tried
    low: int | None = None
    high: int | None = None  # None if it may lie beyond the leads that were tried

    @property
    def reason(self) -> str:
        if self.steps:
            return ""
        if not self.tested:
            return f"it takes {_FEWEST_VALUES} values that vary to tell"
        return f"forecasts still beat the median at lead {self.tested}, the longest that can be tested"


def _running_median(x: FloatArray, origins: IntArray) -> FloatArray:
    """Of the values before each origin, brought up to date a few times."""
    blocks = np.array_split(origins, min(_MEDIAN_UPDATES, len(origins)))
    return np.repeat([median(x[: block[0]]) for block in blocks], list(map(len, blocks)))


def _relative_errors(x: FloatArray, fit: Fit, origins: IntArray, leads: int) -> FloatArray:
    """By lead, the model's error over the median's: its lower limit, itself and its upper limit."""
    start, actual = launch(x), outcomes(x, origins, leads)
    # Neighbours come from earlier values alone, so their noise is in these errors already, and the ideal has none.
    allowance = optimism(fit, count_observed(x[start:]), leads) / np.sqrt(1 + fit.local_variance)
    errors = np.abs(actual - fit.from_origins(x, origins, leads)) * allowance
    baseline = np.abs(actual - _running_median(x[start:], origins - start))
    points = ~np.isnan(errors + baseline)
    total = baseline.sum(axis=1, where=points)
    with np.errstate(invalid="ignore", divide="ignore"):
        ratio = errors.sum(axis=1, where=points) / total
        scatter = errors - ratio[:, None] * baseline
        margin = _Z * np.sqrt(np.square(scatter).sum(axis=1, where=points) * points.sum(axis=1) / independent(scatter))
        return np.asarray(np.nan_to_num(ratio + np.outer([-1, 0, 1], margin / total), nan=np.inf))


def forecast_horizon(x: FloatArray, fits: Sequence[tuple[Callable[[], Fit], bool]], horizon: int) -> Reach:
    """The first lead at which every one of `fits` has 90% of the median's error. Each says whether it is costly."""
    start = launch(x)
    values = observed(x[start:])
    if len(values) < _FEWEST_VALUES or not np.ptp(values) or not fits:
        return Reach()
    longest = min(max(len(values) // _TESTABLE, min(horizon, len(values) // 4)), _STAGES[-1])
    candidates = np.arange(max(start + (len(x) - start) // 4, len(x) - _LONGEST), len(x))
    least, tested = np.empty((3, 0)), 0
    for stage in _STAGES:
        if tested == longest or (least[0] >= USELESS).any():
            break
        leads = min(stage, longest)
        ratios = np.full((3, leads - tested), np.inf)
        for fit, costly in fits:
            if (ratios < USELESS).all():  # no other model could change the answer, so none is fitted
                break
            origins = spread_evenly(
                candidates, max((_COSTLY_FORECASTS if costly else _FORECASTS) // stage, _FEWEST_ORIGINS)
            )
            with suppress(PredictabilityError):
                ratios = np.minimum(ratios, _relative_errors(x, fit(), origins, leads)[:, tested:])
        least, tested = np.hstack([least, ratios]), leads
    high, steps, low = (int(row.argmax()) + 1 if row.any() else None for row in least >= USELESS)
    return Reach(steps, tested, low, high)


def reach_of(origins: Origins, runs: Mapping[str, Run], nonlinear: bool) -> Reach:
    """By the autoregression and the blend, and if the series is `nonlinear` by the models for that."""
    x = origins.histories.series.values
    # A short series needs all its values. A long one can share the fit of the usual training part.
    known = len(x) if len(x) < _SHARING else split_point(len(x))

    def fit(name: str) -> Fit:
        shared = runs[name].fit if known == origins.refits[-1] else None
        return shared or origins.histories.at(known).fit(load_model(name))

    names = ["ar", ALL_ROUNDER, *(["local_linear", "kernel_ridge"] if nonlinear else [])]
    fits = [(partial(fit, name), load_model(name).costly) for name in names if name in runs]
    return forecast_horizon(x, fits, origins.horizon)
