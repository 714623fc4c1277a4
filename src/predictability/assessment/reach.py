"""The forecast horizon: how far ahead the best model still beats always forecasting the median."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from predictability.assessment.runs import Run
from predictability.forecast.contract import outcomes
from predictability.forecast.history import launch
from predictability.numerics.arrays import FloatArray, IntArray, count_observed, observed, spread_evenly
from predictability.numerics.summaries import median

USELESS = 0.9  # of the median's error
_FEWEST_VALUES = 20
_TESTABLE = 10  # a lead is tested if the series is this many times as long
_LONGEST = 20_000  # latest values
_STAGES = (12, 64, 512)  # leads are tried up to each of these in turn, from ever fewer origins
_FORECASTS, _COSTLY_FORECASTS = 48_000, 5_000  # at a stage
_FEWEST_ORIGINS = 30
_MEDIAN_UPDATES = 8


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


def _relative_errors(x: FloatArray, start: int, run: Run, leads: int) -> FloatArray:
    """By lead, the model's error over the median's. Most origins are in its training part, which is allowed for."""
    assert run.fit is not None
    first = max(start + (len(x) - start) // 4, len(x) - _LONGEST)
    most = max((_COSTLY_FORECASTS if run.costly else _FORECASTS) // leads, _FEWEST_ORIGINS)
    origins = spread_evenly(np.arange(first, len(x) - leads + 1), most)
    actual = outcomes(x, origins, leads)
    errors = np.abs(actual - run.fit.from_origins(x, origins, leads))
    baseline = np.abs(actual - _running_median(x[start:], origins - start))
    points = ~np.isnan(errors + baseline)
    count = count_observed(x[start:])
    optimism = math.sqrt(count / max(count - run.n_parameters, 1) / (1 + run.local_variance))
    with np.errstate(invalid="ignore", divide="ignore"):
        return np.asarray(optimism * errors.sum(axis=1, where=points) / baseline.sum(axis=1, where=points))


def forecast_horizon(x: FloatArray, runs: Sequence[Run], horizon: int) -> Reach:
    """The first lead at which every one of `runs` has 90% of the median's error."""
    start = launch(x)
    values = observed(x[start:])
    if len(values) < _FEWEST_VALUES or not np.ptp(values) or not runs:
        return Reach()
    longest = min(max(len(values) // _TESTABLE, min(horizon, len(values) // 4)), _STAGES[-1])
    for leads in sorted({min(stage, longest) for stage in _STAGES}):
        useless = np.ones(leads, dtype=bool)
        for run in sorted(runs, key=lambda run: run.costly):
            if useless.any():
                useless &= ~(_relative_errors(x, start, run, leads) < USELESS)
        if useless.any():
            return Reach(int(useless.argmax()) + 1, leads)
    return Reach(None, longest)
