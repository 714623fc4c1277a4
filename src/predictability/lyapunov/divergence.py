"""How fast real neighbours part: the mean log distance at each step (Rosenstein, Collins and De Luca 1993)."""

from dataclasses import dataclass

import numpy as np

from predictability.lyapunov.passages import log_distances
from predictability.lyapunov.states import States
from predictability.numerics.arrays import FloatArray, IntArray, observed, spread_evenly

_PAIRS = 400
_MIN_PAIRS = 5
_STRETCHES = 8
_WINDOWS = 4


@dataclass(frozen=True)
class Divergence:
    """Distances are in standard deviations of the series, and steps in samples."""

    states: States
    curve: FloatArray
    logs: FloatArray  # the log distance of each pair, at each row of the states
    saturation: float  # the mean log distance of unrelated states
    revisits: bool  # whether most neighbours are true returns, and not just the nearest in time that are allowed

    @property
    def parting(self) -> float:
        """The rise after the first window, within which even noise seems to diverge, as shared values drop out."""
        window = _window(self.states)
        return float(self.curve[_WINDOWS * window] - self.curve[window])

    @property
    def room(self) -> float:
        """How far the curve could still rise after the first window."""
        return float(self.saturation - self.curve[_window(self.states)])

    @property
    def rising_part(self) -> slice:
        """From half a window, when pairs have turned to the growing direction, to halfway up the rest of the curve."""
        start = _window(self.states) // 2
        rest = self.curve[start : _WINDOWS * _window(self.states) + 1]
        level = (rest[0] + np.fmax.reduce(rest)) / 2
        return slice(start, start + max(int(np.argmax(rest >= level)), 1) + 1)

    def slope(self, steps: slice) -> float:
        """The least-squares slope of the curve over these steps."""
        return _slope(self.curve[steps])

    def slopes_by_stretch(self, steps: slice) -> FloatArray:
        """The slope for the pairs of each stretch of the series that has one. Their scatter shows its uncertainty."""
        curves = (_curve(part, self.states, steps.stop) for part in np.array_split(self.logs, _STRETCHES))
        return observed(np.array([_slope(curve[steps]) for curve in curves]))


def measure_divergence(states: States, noise: float = 0.0, steps: int = 0) -> Divergence:
    """Follow states and their nearest neighbours for four windows, or for `steps` samples if that is longer."""
    thinning, steps = states.embedding.thinning, max(_WINDOWS * _window(states), steps)
    rows = -(-steps // thinning) + 1
    times = spread_evenly(states.times, _PAIRS)
    partners = states.neighbours(times, 1, noise)[:, 0]
    returns = np.abs(partners - times) * thinning > states.embedding.exclusion + _window(states)
    logs = log_distances(states.points, times, partners, rows, states.smooth)
    unrelated = times[_golden_sequence(len(times))]
    saturation = _mean(log_distances(states.points, times, unrelated, 1, False))[0]
    return Divergence(
        states, _curve(logs, states, steps + 1), logs, float(saturation), bool(2 * returns.sum() > len(times))
    )


def _curve(logs: FloatArray, states: States, length: int) -> FloatArray:
    return np.interp(np.arange(length) / states.embedding.thinning, np.arange(logs.shape[1]), _mean(logs))


def _slope(curve: FloatArray) -> float:
    centred = np.arange(len(curve)) - (len(curve) - 1) / 2
    return float(np.sum(curve * centred) / np.sum(centred**2))


def _window(states: States) -> int:
    return max(states.embedding.window, 1)


def _golden_sequence(count: int) -> IntArray:
    """Whole numbers below `count` in steps of the golden ratio, with which no period can resonate."""
    return (np.arange(count) * 0.6180339887 % 1 * count).astype(np.int64)


def _mean(logs: FloatArray) -> FloatArray:
    seen = ~np.isnan(logs)
    counts = seen.sum(axis=0)
    return np.where(counts >= _MIN_PAIRS, logs.sum(axis=0, where=seen) / np.maximum(counts, 1), np.nan)
