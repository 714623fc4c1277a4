"""Kernels that count ordinal patterns.

A pattern's code is the sum over positions j of j! times the number of earlier values in the word that are larger, so
of two equal values the earlier ranks lower. Its weight is the sum of squared differences of all its pairs, which is
`word_length**2` times its variance and loses no digits to a large level. Both grow by one pass for each position.
"""

import numpy as np

from predictability.numerics.arrays import FloatArray, IntArray
from predictability.numerics.kernels import kernel

_BLOCK = 512  # words encoded at a time: their work arrays stay in the first-level cache
# Among few patterns the same one often comes again, and would wait for its last sum. So tables take turns.
_LANES, _FEW_PATTERNS = 4, 120


@kernel
def encode(x: FloatArray, word_length: int, delay: int, whole: IntArray, real: FloatArray) -> None:
    """Write each word's code to `whole[0]` and its weight, NaN at a gap, to `real[0]`. Row 1 of each is scratch."""
    codes, weights = whole[0], real[0]
    for t in range(len(x) - delay):
        rise = x[np.uint64(t + delay)] - x[t]
        whole[0, t] = whole[1, t] = rise < 0
        real[0, t] = real[1, t] = rise * rise
    radix = 1
    for position in range(2, word_length):
        radix *= position
        offset = (position - 1) * delay
        latest, larger, squares = x[position * delay :], whole[1, offset:], real[1, offset:]
        for t in range(len(latest)):
            rise = latest[t] - x[t]
            larger[t] = count = larger[t] + (rise < 0)
            squares[t] = total = squares[t] + rise * rise
            codes[t] += radix * count
            weights[t] += total


@kernel
def tally(x: FloatArray, word_length: int, delay: int, patterns: int) -> FloatArray:
    """By code, the count and the weight of the words without a gap."""
    reach, lanes = (word_length - 1) * delay, _LANES if patterns <= _FEW_PATTERNS else 1
    totals = np.zeros((patterns * lanes, 2))
    block = max(_BLOCK, 4 * reach)
    whole, real = np.empty((2, block + reach), dtype=np.int64), np.empty((2, block + reach))
    for start in range(0, len(x) - reach, block):
        piece = x[start : start + block + reach]
        encode(piece, word_length, delay, whole, real)
        for t in range(len(piece) - reach):
            place, weight = np.uint64(whole[0, t] + patterns * (t & (lanes - 1))), real[0, t]
            if not np.isnan(weight):
                totals[place, 0] += 1.0
                totals[place, 1] += weight
    for row in range(len(totals) - 1, patterns - 1, -1):
        totals[row - patterns, 0] += totals[row, 0]
        totals[row - patterns, 1] += totals[row, 1]
    return totals[:patterns]


@kernel
def _x_log_x(mass: float) -> float:
    return float(mass * np.log(mass)) if mass > 0 else 0.0


@kernel
def shannon(masses: FloatArray) -> float:
    """Entropy in nats of masses that need not sum to 1. Without any mass it is 0."""
    total, entropy = 0.0, 0.0
    for mass in masses:
        total += mass
    for mass in masses:
        if mass > 0:
            entropy -= _x_log_x(mass / total)
    return entropy


@kernel
def sliding_shannon(labels: IntArray, masses: FloatArray, kinds: int, width: int, step: int) -> FloatArray:
    """The entropy of the mass by label in each window of `width` items. NaN masses are skipped."""
    entropies = np.empty((len(labels) - width) // step + 1)
    bins = np.zeros(kinds)
    total = moment = peak = 0.0
    low = high = summed_at = present = 0
    for window in range(len(entropies)):
        start = window * step
        for attempt in range(2):
            # Removing mass leaves rounding behind, so sum afresh once a window, and when the mass has collapsed.
            if attempt == 1 or start - summed_at >= width:
                for item in range(summed_at, high):
                    bins[labels[item]] = 0.0
                total = moment = peak = 0.0
                low = high = summed_at = start
                present = 0
            while low < start or high < start + width:
                item, sign = (low, -1) if low < start else (high, 1)
                low, high = low + (sign < 0), high + (sign > 0)
                if not np.isnan(masses[item]):
                    moment -= _x_log_x(bins[labels[item]])
                    bins[labels[item]] += sign * masses[item]
                    moment += _x_log_x(bins[labels[item]])
                    total += sign * masses[item]
                    present += sign
                    peak = max(peak, total)
            if total >= 1e-3 * peak:
                break
        if not present:
            entropies[window] = np.nan
        else:
            entropies[window] = max(np.log(total) - moment / total, 0.0) if total > 0 else 0.0
    return entropies
