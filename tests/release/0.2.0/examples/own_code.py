"""A generator and a forecaster of your own. own_code.yaml names them by import path."""

from collections.abc import Callable

import numpy as np


def ricker(length: int, rng: np.random.Generator, growth: float = 3.0, weather: float = 0.05) -> np.ndarray:
    """A population with random good and bad years. Draw from `rng` alone, so that a run can be repeated."""
    sizes, size = [], rng.uniform(0.5, 1.5)
    for shock in rng.normal(0, weather, 200 + length):
        size *= np.exp(growth * (1 - size) + shock)
        sizes.append(size)
    return np.array(sizes[200:])


def exponential_smoothing(train: np.ndarray, alpha: float = 0.5) -> Callable[[np.ndarray], float]:
    """Fit on `train`, and return a function from all the values so far to the next one."""
    weights = (1 - alpha) ** np.arange(min(len(train), 100))[::-1]
    return lambda history: float(weights @ history[-len(weights) :] / weights.sum())
