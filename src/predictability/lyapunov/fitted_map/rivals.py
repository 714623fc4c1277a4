"""What a map has to beat: an autoregression, alone or on top of a season or a wave. Each gives its best evidence."""

from collections.abc import Callable

import numpy as np

from predictability.lyapunov.fitted_map.coordinates import Coordinate
from predictability.lyapunov.fitted_map.search import RIDGES
from predictability.numerics.arrays import FloatArray, IntArray, gaps_as_zeros
from predictability.numerics.autocovariance import lagged_products
from predictability.numerics.embedding import delay_vectors
from predictability.numerics.ridge import fit_linear
from predictability.numerics.summaries import mean

Rival = Callable[[Coordinate, IntArray, int], float]  # takes the times to forecast, and the most lags

_LONGEST_SEASON = 64
_MIN_CYCLES = 3
_HARMONICS = np.arange(1, 7)
_PADDING = 32  # frequencies are tried this much finer than the transform resolves, as harmonics multiply their error


def _evidence(coordinate: Coordinate, times: IntArray, lags: int, fixed: FloatArray) -> float:
    """With the `fixed` columns, at the best order up to `lags`."""
    past = delay_vectors(coordinate.z, range(1, lags + 1), times)
    path = fit_linear(np.concatenate([fixed, past], axis=1), coordinate.z[times], RIDGES)
    return float(path.evidence(fixed.shape[1]).max()) + coordinate.evidence_shift(times)


def linear_evidence(coordinate: Coordinate, times: IntArray, lags: int) -> float:
    return _evidence(coordinate, times, lags, np.empty((len(times), 0)))


def linear_errors(coordinate: Coordinate, times: IntArray, lags: int) -> FloatArray:
    """The errors of least squares at each time, when fitted to the other times."""
    past = delay_vectors(coordinate.z, range(1, lags + 1), times)
    return fit_linear(past, coordinate.z[times], RIDGES[:1]).held_out_errors(0)


def _detrended(z: FloatArray) -> FloatArray:
    """Less a straight line, with zeros for gaps."""
    time = np.where(np.isnan(z), np.nan, np.arange(len(z)))
    time, z = gaps_as_zeros(time - mean(time)), gaps_as_zeros(z)
    return np.asarray(z - time * (time @ z) / (time @ time))


def _likeliest_season(z: FloatArray) -> int:
    """The whole period at whose multiples the values differ least, with a charge for its length."""
    seen, rest, longest = 1.0 * ~np.isnan(z), _detrended(z), len(z) - 1
    pairs = lagged_products(seen, longest)
    both_squares = lagged_products(seen + rest**2, longest) - pairs - lagged_products(rest**2, longest)
    differences = both_squares - 2 * lagged_products(rest, longest)
    periods = np.arange(2, min(len(z) // _MIN_CYCLES, _LONGEST_SEASON) + 1)
    multiples = np.arange(1, len(z)) % periods[:, None] == 0
    variances = (multiples @ differences[1:] + 1e-9) / np.maximum(multiples @ pairs[1:], 1e-12)
    return int(periods[np.argmin(len(z) * np.log(np.abs(variances)) + 2 * periods)])


def seasonal_evidence(coordinate: Coordinate, times: IntArray, lags: int) -> float:
    period = _likeliest_season(coordinate.z)
    return _evidence(coordinate, times, lags, np.eye(period)[times % period])


def wave_evidence(coordinate: Coordinate, times: IntArray, lags: int) -> float:
    """For a cycle whose period is no whole number: the frequency whose harmonics have the most power."""
    size = _PADDING << (len(coordinate.z) - 1).bit_length()
    power = np.abs(np.fft.fft(_detrended(coordinate.z), size)) ** 2
    bins = np.arange(int((_MIN_CYCLES - 0.5) * size / len(coordinate.z)), size // 2)
    # Higher harmonics count a little less, or a fraction of the true frequency would tie with it.
    frequency = bins[np.argmax(power[bins[:, None] * _HARMONICS % size] @ 0.9**_HARMONICS)] / size
    waves = np.exp(2j * np.pi * frequency * times[:, None] * _HARMONICS) / _HARMONICS
    return max(_evidence(coordinate, times, lags, waves.view(np.float64)[:, : 2 * count]) for count in (1, 3, 6))
