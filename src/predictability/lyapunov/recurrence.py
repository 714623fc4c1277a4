"""The test for periodic and quasi-periodic motion: the distant past still foretells the series."""

import numpy as np

from predictability.numerics.arrays import FloatArray, gaps_as_zeros, observed, spread_evenly
from predictability.numerics.embedding import complete_times, delay_vectors
from predictability.numerics.summaries import mean, median

_TAPS = 16  # enough for eight unrelated frequencies
_MIN_CROSSINGS = 8
_SHORTEST_SWING = 2.5  # samples on one side of the mean; the top of a shorter swing may fall between them
_EVEN_SWINGS = 0.17  # standard deviations; the extremes of chaotic oscillators scatter by twice this or more


def long_range_error(z: FloatArray) -> tuple[int, float]:
    """A lag of a quarter to a half of the series, and the relative mean absolute error of a linear forecast across it.

    The forecast starts from the best repeat at such a lag. It is fitted on the earlier half of its targets and scored
    on the later. The error is 1 where it cannot be measured, or where the series has too few cycles for it to count.
    """
    lag, mismatch = _best_repeat(z)
    if not mismatch < 1 or crossings(z) < _MIN_CROSSINGS:  # unrelated values have a mismatch of 2
        return lag, 1.0
    taps = min(_TAPS, max(len(z) // 30, 1))
    error = 1.0
    for lags in (np.array([lag]), lag + np.arange(taps), lag + np.arange(taps) * max(_quarter_cycle(z) // 2, 2)):
        times = spread_evenly(complete_times(z, [0, *lags]), 1000)
        if len(times) < min(8 * len(lags) + 16, 12 * len(lags)):
            continue
        past, target, half = delay_vectors(z, lags, times), z[times], len(times) // 2
        moments = np.einsum("ti,tj->ij", past[:half], past[:half]) + 1e-9 * half * np.eye(len(lags))
        weights = np.linalg.solve(moments, np.einsum("ti,t->i", past[:half], target[:half]))
        residuals = target[half:] - np.einsum("ti,i->t", past[half:], weights)
        if spread := mean(np.abs(target[half:] - median(target[half:]))):
            error = min(error, mean(np.abs(residuals)) / spread)
    return lag, error


def amplitude_growth(z: FloatArray) -> float:
    """Nats per sample by which the spread grows from the first third of the observed values to the last."""
    values = observed(z)
    third = len(values) // 3
    first, last = values[:third].std(), values[-third:].std()
    return float(np.log((last + 1e-12) / (first + 1e-12))) / (2 * len(z) / 3)


def swings_evenly(z: FloatArray) -> bool:
    """Whether all swings reach the same top and bottom. However irregular their timing, that is one closed curve."""
    values = z[np.abs(z) > 0.3]
    starts = np.flatnonzero(np.diff(values > 0)) + 1
    if len(starts) < _MIN_CROSSINGS or len(z) < _SHORTEST_SWING * len(starts):
        return False
    extremes = np.maximum.reduceat(np.abs(values), starts)[:-1]
    return bool(max(extremes[::2].std(), extremes[1::2].std()) < _EVEN_SWINGS)


def crossings(z: FloatArray) -> int:
    """Passages from one side of the mean to the other, not counting jitter around it."""
    sides = z[np.abs(z) > min(0.3, np.fmax.reduce(z) / 2, -np.fmin.reduce(z) / 2)] > 0
    return int(np.count_nonzero(sides[1:] != sides[:-1]))


def _quarter_cycle(z: FloatArray) -> int:
    return len(z) // (2 * crossings(z) + 2)


def _best_repeat(z: FloatArray) -> tuple[int, float]:
    """The lag with the least mean squared difference between observed values, and that mean."""
    known, filled = ~np.isnan(z), gaps_as_zeros(z)
    size = 1 << (3 * len(z) // 2).bit_length()
    mask, first, second = np.fft.rfft([known, filled, filled**2], size)
    lags = slice(len(z) // 4, len(z) // 2 + 1)
    pairs, squares = np.fft.irfft([np.abs(mask) ** 2, 2 * (second * mask.conj()).real - 2 * np.abs(first) ** 2])[
        :, lags
    ]
    mean_squares = np.where(pairs > pairs.max() / 4, squares / np.maximum(pairs, 1), np.inf)
    best = int(np.argmin(mean_squares.round(6)))  # rounding errors must not choose among exact repeats
    return lags.start + best, float(mean_squares[best])
