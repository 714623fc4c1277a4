"""A forecast as a whole distribution: its quantiles at each lead, and how the leads go together."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import ndtr, ndtri

from predictability.numerics.arrays import FloatArray, gaps_as_zeros

SCORES = np.linspace(-4.0, 4.0, 161)  # of a standard normal value: where the quantiles are kept
SHARES = ndtr(SCORES)
MIDDLE = len(SCORES) // 2
_MASSES = np.diff(ndtr(np.concatenate([[-np.inf], (SCORES[1:] + SCORES[:-1]) / 2, [np.inf]])))
_PATHS, _MOST_VALUES = 4_000, 4_000_000  # a long horizon has fewer paths


@dataclass(frozen=True, eq=False)
class Distribution:
    quantiles: FloatArray  # by `SHARES` and lead
    errors: FloatArray  # held-out ones by lead and origin, in standard units; they may cover only the first leads
    width: float = np.inf  # of the history's range: no outcome counts in the mean as farther from the median
    whole: bool = False  # whether the outcomes are small counts

    @property
    def mean(self) -> FloatArray:
        middle = self.quantiles[MIDDLE]
        return np.asarray(middle + _MASSES @ np.clip(self.quantiles - middle, -self.width, self.width))

    def quantile(self, shares: FloatArray) -> FloatArray:
        """By share and lead."""
        places = np.interp(ndtri(shares), SCORES, np.arange(len(SCORES)))
        below = np.minimum(places.astype(np.int64), len(SCORES) - 2)
        low, high = self.quantiles[below], self.quantiles[below + 1]
        values = low + (places - below)[:, None] * (high - low)
        return np.asarray(np.rint(values) if self.whole else values)

    def mixed(self, medians: FloatArray, chance: float) -> "Distribution":
        """With this `chance` for each row of `medians`, the outcomes lie around that row. The median stays."""
        middle = self.quantiles[MIDDLE]
        values = np.concatenate([self.quantiles, *(self.quantiles + other - middle for other in medians)])
        order = values.argsort(axis=0, kind="stable")
        masses = np.outer([1 - chance * len(medians), *[chance] * len(medians)], _MASSES).ravel()[order]
        below, values = masses.cumsum(axis=0) - masses / 2, np.take_along_axis(values, order, axis=0)
        quantiles = np.array([np.interp(SHARES, *lead) for lead in zip(below.T, values.T, strict=True)]).T
        sides = np.sign(SCORES)[:, None]
        return replace(self, quantiles=middle + sides * np.maximum(sides * (quantiles - middle), 0.0))

    def paths(self) -> FloatArray:
        """By path and lead. Each lead has its own quantiles, joined by a Gaussian copula."""
        horizon = self.quantiles.shape[1]
        count = min(_PATHS, _MOST_VALUES // horizon)
        ranks = _correlated(self.errors, count, horizon).argsort(axis=0).argsort(axis=0)
        return np.take_along_axis(self.quantile((np.arange(count) + 0.5) / count), ranks, axis=0)


def _correlated(errors: FloatArray, count: int, horizon: int) -> FloatArray:
    """Normal values by path and lead, with the correlations of `errors`. Later leads go on as the last two did."""
    rng = np.random.default_rng(0)
    seen = np.flatnonzero(~np.isnan(errors[-1]))
    errors = gaps_as_zeros(errors[:, : seen[-1] + 1] if len(seen) else errors)  # the latest origins lack the far leads
    sizes = np.sqrt(np.square(errors).sum(axis=1))
    errors = errors / np.where(sizes > 0, sizes, 1.0)[:, None]
    values = rng.normal(size=(count, horizon))
    known = np.flatnonzero(sizes > 0)
    values[:, known] = rng.normal(size=(count, errors.shape[1])) @ errors[known].T
    persistence = min(float(errors[-1] @ errors[-2]), 1.0) if len(errors) > 1 else 1.0
    for lead in range(len(errors), horizon):
        values[:, lead] = persistence * values[:, lead - 1] + np.sqrt(max(1 - persistence**2, 0.0)) * values[:, lead]
    return values
