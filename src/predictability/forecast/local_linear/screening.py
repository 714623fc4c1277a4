"""Which lags are worth a trial: those whose binned values explain the errors that are left."""

import math
from itertools import chain, combinations

import numpy as np

from predictability.numerics.arrays import FloatArray, IntArray, observed
from predictability.numerics.kernels import kernel
from predictability.numerics.summaries import location_and_scale

_PAIRED_LAGS = 12  # every pair up to here is screened, to find lags that matter only together
_LEAST_SCORE = 4.0


@kernel
def _explained(symbols: IntArray, bins: int, pairs: IntArray, times: IntArray, errors: FloatArray) -> FloatArray:
    """For each pair of lags, the analysis-of-variance statistic of the standardised errors, as a normal score."""
    scores = np.zeros(len(pairs))
    sums, counts = np.empty((bins + 1, bins + 1)), np.empty((bins + 1, bins + 1))
    for p in range(len(pairs)):
        sums[:], counts[:] = 0.0, 0.0
        for i, t in enumerate(times):
            first, second = symbols[t - pairs[p, 0]], symbols[t - pairs[p, 1]]
            sums[first, second] += errors[i]
            counts[first, second] += 1
        between, cells = 0.0, 0
        for first in range(bins):
            for second in range(bins):
                if counts[first, second]:
                    between += sums[first, second] ** 2 / counts[first, second]
                    cells += 1
        if cells > 1:
            scores[p] = np.sqrt(2 * between) - np.sqrt(2 * cells - 3)
    return scores


class LagScreen:
    def __init__(self, z: FloatArray, longest: int) -> None:
        ordered = np.sort(observed(z))
        self._longest = longest
        self._binned = []
        for bins in (min(max(len(ordered) // 30, 3), 16), min(max(math.isqrt(len(ordered) // 30), 2), 6)):
            edges = ordered[np.arange(1, bins) * len(ordered) // bins]
            self._binned.append((np.where(np.isnan(z), bins, edges.searchsorted(z)), bins))

    def propose(self, lags: tuple[int, ...], times: IntArray, errors: FloatArray) -> list[tuple[int, ...]]:
        """`lags` with the most promising single lag added, and with the most promising pair."""
        centre, spread = location_and_scale(errors)
        if not spread > 0:
            return []
        unused = [lag for lag in range(1, self._longest + 1) if lag not in lags]
        pairs = [(old, new) for old in lags for new in unused]
        pairs += combinations([lag for lag in unused if lag <= _PAIRED_LAGS], 2)
        standardised, proposals = (errors - centre) / spread, []
        for candidates, (symbols, bins) in zip(([(lag, lag) for lag in unused], pairs), self._binned, strict=True):
            if candidates:
                table = np.fromiter(chain.from_iterable(candidates), np.int64).reshape(-1, 2)
                scores = _explained(symbols, bins, table, times, standardised)
                if scores.max() > _LEAST_SCORE:
                    proposals.append(tuple(sorted({*lags, *candidates[scores.argmax()]})))
        return proposals
