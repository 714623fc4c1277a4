"""Nonlinear least squares within bounds, for kernels."""

from collections.abc import Callable
from typing import Any

import numpy as np

from predictability.numerics.arrays import FloatArray
from predictability.numerics.kernels import inlined_kernel, vectorised_kernel

_STEP = 1e-6  # of the forward differences; parameters are of order 1
_MAX_ITERATIONS = 40
_MAX_DAMPING = 1e6


@vectorised_kernel
def _normal_equations(slopes: FloatArray, products: FloatArray) -> None:
    """The lower triangle of the products of the rows."""
    for i in range(len(slopes)):
        for j in range(i + 1):
            total = 0.0
            for t in range(slopes.shape[1]):
                total += slopes[i, t] * slopes[j, t]
            products[i, j] = total


@vectorised_kernel
def _damped_step(products: FloatArray, damping: float, bounds: FloatArray, point: FloatArray, out: FloatArray) -> None:
    """Marquardt's step, by elimination. A parameter that presses on its bound stays there."""
    size = len(point)
    system = np.zeros((size, size + 1))
    for i in range(size):
        descent = -products[size, i]
        held = (point[i] <= bounds[0, i] and descent <= 0) or (point[i] >= bounds[1, i] and descent >= 0)
        if not held:
            for j in range(size):
                system[i, j] = products[max(i, j), min(i, j)]
            system[i, size] = descent
        system[i, i] = system[i, i] * (1 + damping) + 1e-12 * products[size, size] + 1e-300
    for pivot in range(size):
        for i in range(size):
            if i != pivot:
                share = system[i, pivot] / system[pivot, pivot]
                for j in range(size + 1):
                    system[i, j] -= share * system[pivot, j]
    for i in range(size):
        out[i] = min(max(point[i] + system[i, size] / system[i, i], bounds[0, i]), bounds[1, i])


@inlined_kernel
def levenberg_marquardt(
    residuals: Callable[[Any, FloatArray, FloatArray], float],
    problem: Any,
    count: int,
    point: FloatArray,
    bounds: FloatArray,
    tolerance: float,
) -> float:
    """Move `point` to the least sum of squares between `bounds[0]` and `bounds[1]`, and return that sum.

    `residuals(problem, point, out)` writes `count` residuals and returns their sum of squares. The search ends when a
    step gains less than the share `tolerance`.
    """
    size = len(point)
    slopes, products = np.zeros((size + 1, count)), np.empty((size + 1, size + 1))
    trial, fresh = point.copy(), np.empty(count)
    best, damping = residuals(problem, point, slopes[size]), 1e-2
    for _ in range(_MAX_ITERATIONS if size and 0 < best < np.inf else 0):
        for i in range(size):
            if bounds[0, i] < bounds[1, i]:
                centre = point[i]
                point[i] += _STEP
                moved = residuals(problem, point, fresh)
                point[i] = centre
                for t in range(count):
                    slopes[i, t] = (fresh[t] - slopes[size, t]) / _STEP if moved < np.inf else 0.0
        _normal_equations(slopes, products)
        value = np.inf
        while damping < _MAX_DAMPING and not value <= best:
            _damped_step(products, damping, bounds, point, trial)
            value = residuals(problem, trial, fresh)
            damping *= 0.3 if value <= best else 8.0
        if not value <= best:
            break
        gain, best = 1 - value / best, value
        for i in range(size):
            point[i] = trial[i]
        for t in range(count):
            slopes[size, t] = fresh[t]
        if not gain > tolerance:
            break
    return best
