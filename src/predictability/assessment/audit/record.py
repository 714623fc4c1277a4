"""A user's forecasts beside their outcomes, and what was known when each was made."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from predictability.numerics.arrays import FloatArray, IntArray

_WILD = 5.0  # mean errors; a larger one is cut to this, so that one spike neither teaches nor proves anything


@dataclass(frozen=True, eq=False)
class TrackRecord:
    """An entry for each forecast whose outcome is observed, in the order of the outcomes and then the longest lead."""

    origin: IntArray
    lead: IntArray
    forecast: FloatArray
    actual: FloatArray
    ours: FloatArray  # the recommended model's forecast, or NaN

    @cached_property
    def target(self) -> IntArray:
        return self.origin + self.lead - 1

    @cached_property
    def errors(self) -> FloatArray:
        """Positive where the forecast was too high."""
        return self.forecast - self.actual

    @cached_property
    def tamed(self) -> FloatArray:
        bound = _WILD * np.abs(self.errors).cumsum() / np.arange(1, len(self.errors) + 1)
        return np.clip(self.errors, -bound, bound)

    @cached_property
    def known(self) -> IntArray:
        """For each entry, how many entries had their outcome before it was made."""
        return np.searchsorted(self.target, self.origin)

    def earlier_sums(self, values: FloatArray, groups: IntArray | None = None) -> FloatArray:
        """For each entry, the sums of the rows of `values` over the entries of its group that were known by then."""
        count = len(self.origin)
        first = np.zeros(count, dtype=np.int64) if groups is None else groups * count
        order = np.argsort(first, kind="stable")
        keys, sums = first[order] + order, np.pad(values[:, order].cumsum(axis=1), ((0, 0), (1, 0)))
        return np.asarray(sums[:, np.searchsorted(keys, first + self.known)] - sums[:, np.searchsorted(keys, first)])
