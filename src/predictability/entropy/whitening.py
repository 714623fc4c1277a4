"""The part of each value that is uncorrelated with the values before it."""

import math

import numpy as np

from predictability.numerics.arrays import FloatArray
from predictability.numerics.kernels import kernel, vectorised_kernel

_LONGEST_MEMORY = 400  # steps: a year of days, or two weeks of hours
_VALUES_PER_LAG = 4
_PENALTY = 3.0  # for each lag. Akaike's 2 admits too many by chance (Broersen 2000)
_LEAST_COMPLETE = 0.2  # share of the values that must have no gap within the memory
_ROUNDING = 1e-20  # of the variance


@vectorised_kernel
def _reflection(forward: FloatArray, backward: FloatArray) -> tuple[float, int]:
    """Burg's partial correlation, and the number of pairs without a gap that it rests on."""
    product, squares, count = 0.0, 0.0, 0
    for t in range(len(forward)):
        both = forward[t] * backward[t]
        seen = not math.isnan(both)
        product += both if seen else 0.0
        squares += forward[t] ** 2 + backward[t] ** 2 if seen else 0.0
        count += seen
    return (2 * product / squares if squares > _ROUNDING * count else 0.0), count


@kernel
def _reflect(forward: FloatArray, backward: FloatArray, reflection: float) -> None:
    for t in range(len(forward)):
        forward[t], backward[t] = forward[t] - reflection * backward[t], backward[t] - reflection * forward[t]


def whiten(z: FloatArray) -> tuple[FloatArray, float]:
    """A standardised series through Burg's filter, NaN where its memory holds a gap; and the nats that fitting hid.

    The filter leaves the entropy rate as it is. For a Gaussian series the variance of its output is that of the
    Kolmogorov-Szegő formula, the geometric mean of the spectrum.
    """
    forward, backward = z.copy(), z.copy()
    observed = np.count_nonzero(~np.isnan(z))
    best, least, log_variance, optimism = (z, 0.0), 0.0, 0.0, 0.0
    for lag in range(1, _LONGEST_MEMORY + 1):
        reflection, count = _reflection(forward[lag:], backward[:-lag])
        if count < max(_VALUES_PER_LAG * lag, _LEAST_COMPLETE * observed):
            break
        _reflect(forward[lag:], backward[:-lag], reflection)
        forward[lag - 1] = np.nan
        log_variance += math.log(max(1 - reflection**2, _ROUNDING))
        optimism += 1 / count
        if (criterion := log_variance + _PENALTY * optimism) < least:
            best, least = (forward.copy(), optimism / 2), criterion
    return best
