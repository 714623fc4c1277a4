"""Which of several forecasts is best, on the points that all of them have."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from predictability.assessment.means import Mean, block_mean, blocks_of, pooled_mean
from predictability.numerics.arrays import FloatArray, IntArray


@dataclass(frozen=True)
class Standings:
    """Losses are in units of the series' mean step, so that series can be pooled."""

    losses: Mapping[str, float]  # the least first
    differences: Mapping[tuple[str, str], Mean]  # the first one's loss less the second's, for each pair in one order
    squared: bool
    series: int = 1

    @property
    def best(self) -> str:
        return next(iter(self.losses))

    def behind(self, name: str) -> Mean:
        """How much of this forecast's loss the best one removes, as a share."""
        if name == self.best or not self.losses[name]:
            return Mean(0.0, 0.0, np.inf)
        if (name, self.best) in self.differences:
            return self.differences[name, self.best] * (1 / self.losses[name])
        return self.differences[self.best, name] * (-1 / self.losses[name])


def _ranked(losses: Mapping[str, float]) -> dict[str, float]:
    return dict(sorted(losses.items(), key=lambda item: item[1]))


def standings(losses: Mapping[str, FloatArray], origins: IntArray, squared: bool) -> Standings | None:
    """From each forecast's losses by lead and origin, with NaN where it is not compared."""
    losses = {name: table for name, table in sorted(losses.items()) if not np.isnan(table).all()}
    if len(losses) < 2:
        return None
    lead, place = np.nonzero(~np.isnan(sum(losses.values())))
    if not len(lead):
        return None
    # Every lead weighs alike, as in the mean errors.
    weights = len(lead) / np.bincount(lead)[lead] / len(np.unique(lead))
    blocks, shared = blocks_of(origins[place], lead + 1), {name: table[lead, place] for name, table in losses.items()}
    return Standings(
        _ranked({name: float(np.mean(weights * loss)) for name, loss in shared.items()}),
        {(a, b): block_mean(weights * (shared[a] - shared[b]), blocks) for a, b in combinations(shared, 2)},
        squared,
    )


def pool_standings(each: Sequence[Standings]) -> Standings | None:
    """Over the series that have the commonest set of forecasts."""
    if not each:
        return None
    [(names, _)] = Counter(tuple(sorted(one.losses)) for one in each).most_common(1)
    alike = [one for one in each if one.losses.keys() == set(names)]
    return Standings(
        _ranked({name: float(np.mean([one.losses[name] for one in alike])) for name in names}),
        {pair: pooled_mean([one.differences[pair] for one in alike]) for pair in alike[0].differences},
        all(one.squared for one in alike),
        len(alike),
    )
