"""Lagged products of a series."""

import numpy as np

from predictability.numerics.arrays import FloatArray, gaps_as_zeros

_DIRECT = 30_000  # products, up to which summing them is quicker than the fast Fourier transform


def lagged_products(values: FloatArray, longest: int) -> FloatArray:
    """Sums of `values[t] * values[t - lag]` for lags 0 to `longest`."""
    if len(values) * longest <= _DIRECT:
        return np.correlate(np.concatenate([values, np.zeros(longest)]), values)
    size = 1 << (len(values) + longest).bit_length()
    transform = np.fft.rfft(values, size)
    return np.fft.irfft(transform.real**2 + transform.imag**2, size)[: longest + 1]


def correlation_time(z: FloatArray, longest: int, level: float) -> int:
    """The first lag up to `longest` at which the correlation of a standardised series is under `level`, or else 0."""
    pairs = lagged_products(1.0 * ~np.isnan(z), longest)
    correlation = lagged_products(gaps_as_zeros(z), longest) / np.maximum(pairs, 0.5)
    return int(np.argmax(correlation < level))
