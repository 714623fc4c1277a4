"""Surrogate data: random series that share the values and the spectrum of a given one, and nothing else."""

import itertools
import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from predictability.errors import SeriesTooShort
from predictability.numerics.arrays import FloatArray, IntArray, as_series, observed, whole_number
from predictability.numerics.kernels import kernel
from predictability.numerics.summaries import standardise


def iaaft(
    x: ArrayLike, *, iterations: int = 8, period: int = 1, rng: int | np.random.Generator | None = 0
) -> Iterator[FloatArray]:
    """An endless stream of iterated amplitude-adjusted Fourier surrogates (Schreiber and Schmitz 1996).

    They stand for linear Gaussian noise seen through a monotone function. Each has exactly the values and the gaps of
    `x`, and nearly its spectrum: the nearer, the more `iterations`. With a `period` each also has nearly its mean at
    each phase of that season. The Fourier transform joins the end of a series to its start, so pass a smooth series
    through `match_ends` first.
    """
    series = as_series(x)
    iterations, period = whole_number("iterations", iterations, 1, 10_000), whole_number("period", period, 1)
    if len(observed(series)) < 2 * period:
        raise SeriesTooShort(f"surrogates need {2 * period} observed values, got {len(observed(series))}")
    surrogates = Surrogates(series, iterations, period, np.random.default_rng(rng))
    return (surrogates.draw(1)[0] for _ in itertools.count())


@kernel
def seasonal_means(rows: FloatArray, period: int) -> FloatArray:
    """At each time of each row, the mean of that row's observed values at the same phase; or 0 if there are none."""
    means = np.empty(rows.shape)
    for row in range(len(rows)):
        for phase in range(period):
            total, count = 0.0, 0
            for t in range(phase, rows.shape[1], period):
                if not math.isnan(rows[row, t]):
                    total, count = total + rows[row, t], count + 1
            total /= max(count, 1)
            for t in range(phase, rows.shape[1], period):
                means[row, t] = total
    return means


@kernel
def _set_amplitudes(parts: FloatArray, amplitudes: FloatArray) -> None:
    """`parts` holds a spectrum in each row, as real and imaginary parts in turn. The phases stay."""
    for row in range(len(parts)):
        for k in range(len(amplitudes)):
            gain = amplitudes[k] / (math.sqrt(parts[row, 2 * k] ** 2 + parts[row, 2 * k + 1] ** 2) + 1e-150)
            parts[row, 2 * k] *= gain
            parts[row, 2 * k + 1] *= gain


@kernel
def _place(rows: FloatArray, places: IntArray, values: FloatArray) -> None:
    for row in range(len(rows)):
        for rank in range(len(values)):
            rows[row, places[row, rank]] = values[rank]


class Surrogates:
    """The surrogates of `iaaft`, in batches. The season is set aside, the rest made random, and the season put back."""

    def __init__(self, x: FloatArray, iterations: int, period: int, rng: np.random.Generator) -> None:
        z = standardise(x)
        self._iterations, self._rng = iterations, rng
        self._known = np.flatnonzero(~np.isnan(x))
        self._season = seasonal_means(z[None], period)[0]
        rest = np.interp(np.arange(len(x)), self._known, (z - self._season)[self._known])
        self._amplitudes, self._levels = np.abs(np.fft.rfft(rest)), np.sort(rest)
        self._values = np.sort(x[self._known])

    def draw(self, count: int) -> FloatArray:
        """One surrogate a row."""
        length = len(self._season)
        shaped = self._rng.standard_normal((count, length))
        for iteration in range(self._iterations):
            if iteration:
                _place(shaped, shaped.argsort(), self._levels)
            spectrum = np.fft.rfft(shaped)
            _set_amplitudes(spectrum.view(np.float64), self._amplitudes)
            shaped = np.fft.irfft(spectrum, length)
        surrogates = np.full((count, length), np.nan)
        _place(surrogates, self._known.take((shaped + self._season).take(self._known, axis=1).argsort()), self._values)
        return surrogates


def match_ends(x: FloatArray) -> FloatArray:
    """The stretch of `x`, four fifths of it or more, whose end runs most smoothly into its start.

    A jump there would spread over the whole spectrum and make surrogates rougher than the data. The length has no
    prime factor above 7, which keeps the transforms fast.
    """
    overlap = 3
    lengths = [n for n in _smooth_numbers(len(x) - overlap) if 5 * n >= 4 * len(x)][-8:]
    best, least = x, np.inf
    for length in lengths:
        squares = np.fmin((x[length:] - x[:-length]) ** 2, np.inf)  # a gap matches nothing
        mismatch = sum(squares[i : len(squares) - overlap + 1 + i] for i in range(overlap))
        start = int(np.argmin(mismatch))
        if (jump := np.min(mismatch)) < least:
            best, least = x[start : start + length], jump
    return best


def _smooth_numbers(limit: int) -> list[int]:
    numbers = [1]
    for prime in (2, 3, 5, 7):
        for number in numbers:  # grows as it is read, which yields every power
            if number * prime <= limit:
                numbers.append(number * prime)
    return sorted(numbers)
