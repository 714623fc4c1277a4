"""How fast real neighbours part: the mean log distance at each step (Rosenstein, Collins and De Luca 1993)."""

from dataclasses import dataclass

import numpy as np

from predictability.arrays import FloatArray, IntArray, spread_evenly
from predictability.kernels import vectorised_kernel
from predictability.lyapunov.states import States

_GROUPS = 8  # stretches of the series that are averaged apart, to show the uncertainty of a slope
_MIN_PAIRS = 5


@dataclass(frozen=True)
class Divergence:
    """Distances are in standard deviations of the series, and steps in samples."""

    curve: FloatArray
    groups: FloatArray  # one curve a row
    saturation: float  # the mean log distance of unrelated states

    def rising_part(self, start: int) -> slice:
        """From `start`, where the pairs have turned to the growing direction, to 60% of the way to the curve's top."""
        start = min(start, len(self.curve) - 2)
        if np.isnan(self.curve[start:]).all():
            return slice(start, len(self.curve))
        level = self.curve[start] + 0.6 * (np.nanmax(self.curve[start:]) - self.curve[start])
        return slice(start, start + max(int(np.argmax(self.curve[start:] >= level)), 1) + 1)

    def slopes(self, steps: slice) -> tuple[float, FloatArray]:
        """The least-squares slope of the curve over these steps, and that of each group that has one."""
        centred = np.arange(steps.start, steps.stop) - (steps.start + steps.stop - 1) / 2
        slopes = np.sum(np.vstack([self.curve, self.groups])[:, steps] * centred, axis=1) / np.sum(centred**2)
        return float(slopes[0]), slopes[1:][~np.isnan(slopes[1:])]


def measure_divergence(states: States, steps: int, pairs: int, noise: float = 0.0) -> Divergence:
    """Follow up to `pairs` states and their nearest neighbours for `steps` samples."""
    thinning = states.embedding.thinning
    rows = -(-steps // thinning) + 1
    times = spread_evenly(states.times, pairs)
    partners = states.neighbours(times, 1, noise)[:, 0]
    sums, counts = _log_distances(states.points, times, partners, rows)
    # Multiplying by the golden ratio pairs the times evenly at every lag, which no period can resonate with.
    strangers = times[(np.arange(len(times)) * 0.6180339887 % 1 * len(times)).astype(np.int64)]
    far_sums, far_counts = _log_distances(states.points, times, strangers, 1)
    at = np.arange(steps + 1) / thinning
    curve, *groups = (
        np.interp(at, np.arange(rows), _mean(total, count))
        for total, count in [(sums.sum(axis=0), counts.sum(axis=0)), *zip(sums, counts, strict=True)]
    )
    return Divergence(curve, np.array(groups), float(_mean(far_sums.sum(axis=0), far_counts.sum(axis=0))[0]))


def _mean(sums: FloatArray, counts: FloatArray) -> FloatArray:
    return np.where(counts >= _MIN_PAIRS, sums / np.maximum(counts, 1), np.nan)


@vectorised_kernel
def _log_distances(points: FloatArray, times: IntArray, partners: IntArray, rows: int) -> tuple[FloatArray, FloatArray]:
    """Sums and counts, by group and step, of the log distances that are known and not zero."""
    sums, counts = np.zeros((_GROUPS, rows)), np.zeros((_GROUPS, rows))
    for pair in range(len(times)):
        a, b, group = times[pair], partners[pair], pair * _GROUPS // len(times)
        for row in range(min(rows, len(points) - max(a, b)) if b >= 0 else 0):
            square = 0.0
            for c in range(points.shape[1]):
                square += (points[a + row, c] - points[b + row, c]) ** 2
            if square > 0:
                sums[group, row] += 0.5 * np.log(square)
                counts[group, row] += 1
    return sums, counts
