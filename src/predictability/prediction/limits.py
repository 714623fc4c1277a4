"""What has never happened in a long history stays impossible."""

from dataclasses import replace

import numpy as np

from predictability.forecast.history import History
from predictability.numerics.arrays import observed
from predictability.prediction.distribution import MIDDLE, Distribution

Bounds = tuple[float, float]

_SMALL_COUNTS = 20  # whole numbers that are forecast to stay below this get whole-number quantiles
_CEILINGS = (1.0, 100.0)  # of a share and a percentage
_TOUCHES = 3  # separate times at a ceiling, which show that it is one
_FEWEST_RISES = 30


def _natural_bounds(history: History, percent: bool) -> Bounds:
    values = observed(history.y)
    low, high, top = 0.0 if values.min() >= 0 else -np.inf, np.inf, float(values.max())
    touches = np.count_nonzero(np.diff(1 * (values == top), prepend=0) > 0)
    if percent and top <= _CEILINGS[-1]:
        high = _CEILINGS[-1]
    elif top in _CEILINGS and touches >= _TOUCHES and len(np.unique(values)) > 2:
        high = top
    return low, high


def limited(distribution: Distribution, history: History, percent: bool, bounds: Bounds) -> Distribution:
    """The user's `bounds` come last, and so always hold."""
    values, quantiles = observed(history.y), distribution.quantiles
    width = float(np.ptp(values)) or np.inf
    reach = width * (1 + np.sqrt(np.arange(1, quantiles.shape[1] + 1)))  # a few errors make the tails very wide
    quantiles = np.clip(quantiles, quantiles[MIDDLE] - reach, quantiles[MIDDLE] + reach)
    steps = np.diff(observed(history.y[history.profile.start :]))
    if len(steps) >= _FEWEST_RISES and steps.min() >= 0:  # a running total
        quantiles = np.maximum.accumulate(np.maximum(quantiles, values[-1]), axis=1)
    quantiles = np.clip(quantiles, *_natural_bounds(history, percent))
    quantiles = history.profile.with_closures(quantiles, len(history.y) + np.arange(quantiles.shape[1]))
    small = np.abs(quantiles[MIDDLE]).max() < _SMALL_COUNTS
    whole = small and not (values % 1).any() and not any(np.isfinite(bound) and bound % 1 for bound in bounds)
    return replace(distribution, quantiles=np.clip(quantiles, *bounds), width=width, whole=bool(whole))
