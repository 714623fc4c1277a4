"""Whether a user's intervals hold as many outcomes as they claim."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import betainc

from predictability.assessment.means import FEWEST_INDEPENDENT, MANY_SERIES, block_mean, blocks_of
from predictability.numerics.arrays import FloatArray, IntArray

Width = Literal["too_narrow", "too_wide", "plausible", ""]

_TAIL = 0.025


@dataclass(frozen=True)
class Coverage:
    level: float  # that is claimed; NaN if the table does not say
    share: float  # of the outcomes that lie inside or on a limit
    strictly: float  # inside. A count often lies on a limit, and may then be taken for either
    independent: float  # as how many independent outcomes they count
    one_sided: bool = False

    @property
    def width(self) -> Width:
        """By an exact binomial test."""
        if math.isnan(self.level):
            return ""
        inside, surely, count = self.share * self.independent, self.strictly * self.independent, self.independent
        if self.share < self.level and betainc(count - inside, inside + 1, 1 - self.level) < _TAIL:
            return "too_narrow"
        if self.strictly > self.level and betainc(surely, count - surely + 1, self.level) < _TAIL:
            return "too_wide"
        return "plausible"


def _intervals(probabilities: list[float]) -> Iterator[tuple[float | None, float | None]]:
    """Pairs from the outside in. Quantiles on one side only are limits with an open end."""
    lows, highs = (
        sorted(p for p in probabilities if p < 0.5),
        sorted((p for p in probabilities if p > 0.5), reverse=True),
    )
    if lows and highs:
        yield from zip(lows, highs, strict=False)
    else:
        yield from [(low, None) for low in lows] + [(None, high) for high in highs]


def coverages(
    quantiles: Mapping[float, FloatArray], actual: FloatArray, origin: IntArray, lead: IntArray
) -> tuple[Coverage, ...]:
    """Of each interval, the widest first."""
    found = []
    for below, above in _intervals(list(quantiles)):
        low = np.full(len(actual), -np.inf) if below is None else quantiles[below]
        high = np.full(len(actual), np.inf) if above is None else quantiles[above]
        given = ~np.isnan(low) & ~np.isnan(high)
        if not given.any():
            continue
        blocks = blocks_of(origin[given], lead[given])
        inside = block_mean(((low <= actual) & (actual <= high))[given].astype(np.float64), blocks)
        independent = blocks.max() + 1.0
        if inside.variance and inside.freedom >= FEWEST_INDEPENDENT - 1:
            independent = min(inside.value * (1 - inside.value) / inside.variance, float(given.sum()))
        level = round((above or 1.0) - (below or 0.0), 6)
        strictly = float(((low < actual) & (actual < high))[given].mean())
        one_sided = None in (below, above)
        found.append(Coverage(level if level < 1 else math.nan, inside.value, strictly, float(independent), one_sided))
    return tuple(found)


def pool_coverage(each: list[Coverage]) -> Coverage:
    """Of intervals at one level. Each series counts alike."""
    shares, count = np.array([one.share for one in each]), len(each)
    share, independent = float(shares.mean()), count**2 / sum(1 / one.independent for one in each)
    if count >= MANY_SERIES and np.ptp(shares):
        independent = min(independent, share * (1 - share) * count / float(shares.var(ddof=1)))
    strictly = float(np.mean([one.strictly for one in each]))
    return Coverage(each[0].level, share, strictly, independent, each[0].one_sided)
