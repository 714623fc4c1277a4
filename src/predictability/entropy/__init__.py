"""Permutation entropy (Bandt and Pompe 2002) and its weighted form (Fadlallah et al. 2013)."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from predictability.entropy import ordinal
from predictability.entropy.word_length import check_word, default_word_length
from predictability.errors import SeriesTooShort
from predictability.numerics.arrays import FloatArray, IntArray, as_series, count_observed, observed, whole_number

_SHUFFLES, _SHUFFLES_IF_LONG, _LONG = 99, 39, 2_000  # copies, copies, and values


@dataclass(frozen=True)
class PatternDistribution:
    """The ordinal patterns that occur, how often, and with what total variance (in arbitrary units)."""

    word_length: int
    codes: IntArray
    counts: FloatArray
    weights: FloatArray

    @property
    def ranks(self) -> IntArray:
        """One row a pattern: the rank, from 0, of each value in the word."""
        ranks = np.zeros((len(self.codes), self.word_length), dtype=np.int64)
        for position in range(1, self.word_length):
            ranks[:, position] = position - self.codes // math.factorial(position) % (position + 1)
            ranks[:, :position] += ranks[:, :position] >= ranks[:, [position]]
        return ranks

    @property
    def pe(self) -> float:
        return min(ordinal.shannon(self.counts) / _most_entropy(self.word_length), 1.0)

    @property
    def wpe(self) -> float:
        return min(ordinal.shannon(self.weights) / _most_entropy(self.word_length), 1.0)


@dataclass(frozen=True)
class ShuffleTest:
    """A series' entropies beside the WPE of its values in random order, which has the same length, ties and gaps."""

    word_length: int
    pe: float
    wpe: float
    wpe_noise: float  # mean over the shuffled copies
    p_value: float  # the chance of a WPE this low if order does not matter


@dataclass(frozen=True)
class SlidingEntropy:
    """Entropies of the windows `x[stop - window : stop]`. NaN where a window holds no word without a gap."""

    word_length: int
    stop: IntArray
    pe: FloatArray
    wpe: FloatArray


def _most_entropy(word_length: int) -> float:
    return math.log(math.factorial(word_length))


def _word_length(x: FloatArray, word_length: int | None, delay: int) -> int:
    check_word(word_length, delay)
    length = default_word_length(count_observed(x)) if word_length is None else int(word_length)
    if len(x) < (span := (length - 1) * delay + 1):
        raise SeriesTooShort(f"word length {length} at delay {delay} needs {span} values, got {len(x)}; lower either")
    return length


def _near_unit_size(x: FloatArray) -> FloatArray:
    """Scaled by a power of two, which is exact, so that squares neither overflow nor vanish."""
    return np.ldexp(x, -math.frexp(np.fmax.reduce(np.abs(x), initial=0.0))[1])


def _words(x: FloatArray, word_length: int, delay: int) -> tuple[IntArray, FloatArray]:
    whole, real = np.empty((2, len(x)), dtype=np.int64), np.empty((2, len(x)))
    ordinal.encode(x, word_length, delay, whole, real)
    words = len(x) - (word_length - 1) * delay
    return whole[0, :words], real[0, :words]


def _masses(x: FloatArray, word_length: int, delay: int) -> tuple[IntArray | None, FloatArray]:
    """The codes, unless they are all in order; and a row for each, of its count and its weight."""
    patterns = math.factorial(word_length)
    if patterns <= max(8 * len(x), 720):
        return None, ordinal.tally(x, word_length, delay, patterns)
    # Most patterns cannot occur in so few values, so sort the words instead of keeping a table.
    codes, weights = _words(x, word_length, delay)
    complete = ~np.isnan(weights)
    codes, labels = np.unique(codes[complete], return_inverse=True)
    return codes, np.column_stack([np.bincount(labels), np.bincount(labels, weights[complete])]).astype(np.float64)


def _distribution(x: FloatArray, word_length: int, delay: int) -> PatternDistribution:
    codes, masses = _masses(x, word_length, delay)
    seen = masses[:, 0].nonzero()[0]
    return PatternDistribution(word_length, seen if codes is None else codes, masses[seen, 0], masses[seen, 1])


def pattern_distribution(x: ArrayLike, word_length: int | None = None, delay: int = 1) -> PatternDistribution:
    """Count the ordinal patterns of `word_length` values, `delay` steps apart. Words that touch a gap are skipped."""
    series = as_series(x)
    length = _word_length(series, word_length, delay)
    patterns = _distribution(series, length, int(delay))
    if not len(patterns.codes):
        raise SeriesTooShort(f"every word of length {length} at delay {delay} touches a gap; lower either")
    if not 1e-200 < patterns.weights.max() < 1e200:
        return _distribution(_near_unit_size(series), length, int(delay))
    return patterns


def permutation_entropy(x: ArrayLike, word_length: int | None = None, delay: int = 1) -> float:
    """Shannon entropy of the ordinal patterns of `x`, divided by `log(word_length!)`: from 0 to 1.

    Of two equal values the earlier ranks lower. The default word length is `default_word_length(n)`.
    """
    return pattern_distribution(x, word_length, delay).pe


def weighted_permutation_entropy(x: ArrayLike, word_length: int | None = None, delay: int = 1) -> float:
    """Permutation entropy in which each word counts by its variance, so that small wiggles count for little."""
    return pattern_distribution(x, word_length, delay).wpe


def shuffle_test(
    x: ArrayLike, word_length: int | None = None, delay: int = 1, *, rng: int | np.random.Generator = 0
) -> ShuffleTest:
    """Compare the WPE of `x` with that of shuffled copies: 99 of them, or 39 above 2,000 values."""
    series = as_series(x)
    patterns = pattern_distribution(series, word_length, delay)
    generator, copy, seen = np.random.default_rng(rng), _near_unit_size(series), ~np.isnan(series)
    values = observed(copy)
    shuffled = np.empty(_SHUFFLES if len(values) <= _LONG else _SHUFFLES_IF_LONG)
    for i in range(len(shuffled)):
        generator.shuffle(values)
        if values is not copy:
            copy[seen] = values
        _, masses = _masses(copy, patterns.word_length, int(delay))
        shuffled[i] = ordinal.shannon(masses[:, 1].copy())
    shuffled = np.minimum(shuffled / _most_entropy(patterns.word_length), 1.0)
    as_low = np.count_nonzero(shuffled <= patterns.wpe + 1e-12)
    p_value = float(as_low + 1) / (len(shuffled) + 1)
    return ShuffleTest(patterns.word_length, patterns.pe, patterns.wpe, float(shuffled.mean()), p_value)


def sliding_entropy(
    x: ArrayLike, window: int, word_length: int | None = None, delay: int = 1, *, step: int = 1
) -> SlidingEntropy:
    """PE and WPE of every `step`-th window of `window` values. The default word length suits the window."""
    series = _near_unit_size(as_series(x))
    window, step = whole_number("window", window, 2), whole_number("step", step, 1)
    if window > len(series):
        raise SeriesTooShort(f"a window of {window} needs that many values, got {len(series)}; lower it")
    length = _word_length(np.zeros(window), word_length, delay)
    codes, weights = _words(series, length, int(delay))
    kinds, labels = np.unique(codes, return_inverse=True)
    width = window - (length - 1) * int(delay)
    pe, wpe = (
        np.minimum(ordinal.sliding_shannon(labels, masses, len(kinds), width, step) / _most_entropy(length), 1.0)
        for masses in (np.where(np.isnan(weights), np.nan, 1.0), weights)
    )
    return SlidingEntropy(length, np.arange(window, len(series) + 1, step), pe, wpe)
