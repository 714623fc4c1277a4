"""Whether a series varies in proportion to its level."""

import math

import numpy as np

from predictability.numerics.arrays import FloatArray, observed
from predictability.numerics.summaries import mean


def spread_grows_with_level(x: FloatArray, periods: tuple[int, ...], margin: float = 0.0) -> bool:
    """Whether the changes of positive `x` are likelier as ratios than as differences, with Laplace's tails.

    They must be likelier by `margin` nats.
    """
    lag = periods[0] if periods else 1
    logs = np.log(x)
    plain, relative = observed(x[lag:] - x[:-lag]), observed(logs[lag:] - logs[:-lag])
    if len(plain) < 2:
        return False
    typical = math.exp(mean(logs[lag:] + logs[:-lag]) / 2)
    as_ratios, as_differences = (mean(np.abs(steps - mean(steps))) for steps in (typical * relative, plain))
    return as_ratios < as_differences * math.exp(-margin / len(plain))
