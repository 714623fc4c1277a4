"""A kernel regression of each value on a window before it, in standard units."""

import math
from dataclasses import dataclass

import numpy as np

from predictability.forecast.kernel_ridge.paths import iterate
from predictability.numerics.arrays import FloatArray, IntArray, gaps_as_zeros, spread_evenly
from predictability.numerics.embedding import complete_times, delay_vectors
from predictability.numerics.kernel_regression import KernelBasis
from predictability.numerics.ridge import RidgePath

_COMPONENTS = 10
_OLDEST = 0.4  # the weight of a window's oldest value, beside 1 for the newest
_SPACING = 0.02  # widths of the kernel; nearer centres add nothing
_MARGIN = 0.1  # standard deviations by which a forecast may leave the range of the training part


@dataclass(frozen=True)
class Shape:
    lags: tuple[int, ...]
    width: float  # of the kernel, relative to the spread of the states

    @property
    def window(self) -> int:
        return self.lags[-1]


@dataclass(frozen=True, eq=False)
class KernelMap:
    shape: Shape
    axes: FloatArray  # one row for each coordinate of a state, over the window from its oldest value
    centres: FloatArray
    weights: FloatArray
    limits: tuple[float, float, float]  # the intercept, and the least and greatest forecast

    def paths(self, z: FloatArray, origins: IntArray, shocks: FloatArray, lost: float = np.inf) -> FloatArray:
        """By origin, member and lead: see `iterate`. Gaps, and values before the start of `z`, count as the mean."""
        starts = gaps_as_zeros(delay_vectors(z, range(self.shape.window, 0, -1), origins))
        return iterate(starts, shocks, self.axes, self.centres, self.weights, (*self.limits, lost))

    def orbits(self, z: FloatArray, origins: IntArray, horizon: int) -> FloatArray:
        """By origin and lead, without shocks."""
        return self.paths(z, origins, np.zeros((1, horizon)))[:, 0]


class Examples:
    """The states of these lags at up to `most` of `times`, and the values that came `lead` steps on."""

    def __init__(self, z: FloatArray, lags: tuple[int, ...], times: IntArray, most: int, lead: int = 1) -> None:
        steps, window = np.array(lags), lags[-1]
        self.lags, self.times = lags, spread_evenly(times, most)
        self.target = z[self.times + (lead - 1)]
        # In a long window the past fades, and a few principal components filter the noise.
        fading = _OLDEST ** ((steps - 1) / window) if len(lags) == window else np.ones(len(lags))
        past = delay_vectors(z, lags, self.times) * fading
        axes = np.linalg.eigh(past.T @ past)[1][:, -_COMPONENTS:] if len(lags) > _COMPONENTS else np.eye(len(lags))
        axes = axes / math.sqrt(fading @ fading)
        self._states = past @ axes
        self._axes = np.zeros((axes.shape[1], window))
        self._axes[:, window - steps] = axes.T * fading
        self._range = float(np.fmin.reduce(z)) - _MARGIN, float(np.fmax.reduce(z)) + _MARGIN

    def _map(self, width: float, basis: KernelBasis, weights: FloatArray, intercept: float) -> KernelMap:
        centres = np.ascontiguousarray(basis.centres.T)
        return KernelMap(Shape(self.lags, width), self._axes / width, centres, weights, (intercept, *self._range))

    def regression(self, width: float, centres: int, ridges: FloatArray) -> "Regression":
        """With a third as many centres as examples, at most."""
        states = self._states / width
        basis = KernelBasis.covering(states, min(centres, len(states) // 3), _SPACING)
        return Regression(self, width, basis, basis.fit(states, states[:, :0], self.target, ridges))

    def interpolation(self, width: float, centres: int, ridge: float) -> KernelMap:
        """Through the examples that cover the states best. Without noise that is far more exact than a regression."""
        return self._map(width, *KernelBasis.through(self._states / width, self.target, centres, ridge), 0.0)


@dataclass(frozen=True, eq=False)
class Regression:
    """At the ridge with the most evidence."""

    examples: Examples
    width: float
    basis: KernelBasis
    path: RidgePath

    def held_out_errors(self) -> FloatArray:
        return self.path.held_out_errors(self.path.likeliest)

    def as_map(self) -> KernelMap:
        weights = self.path.weights(self.path.likeliest)
        return self.examples._map(self.width, self.basis, weights, self.path.intercept(weights))


def usable_times(z: FloatArray, window: int, lead: int = 1) -> IntArray:
    """The times with a whole window before them and `lead` values from them on."""
    return complete_times(z, range(1 - lead, window + 1))
