"""Gaussian-kernel ridge regression on delay vectors: the forecaster for chaos, and for nonlinear maps driven by noise.

A small ensemble is iterated, each member with its own shocks, and the forecast is its median. So it follows the orbit
while the members agree, and ends at the series' median, where a single orbit would end anywhere.
"""

import math
from dataclasses import dataclass

import numpy as np

from predictability.forecast.autoregression import Autoregression, fit_ar, refit_ar
from predictability.forecast.contract import Fit, Model
from predictability.forecast.kernel_ridge.maps import KernelMap
from predictability.forecast.kernel_ridge.search import Choice, choose_map
from predictability.forecast.traits import launch
from predictability.numerics.arrays import FloatArray, IntArray, count_observed
from predictability.numerics.kernel_regression import one_thread
from predictability.numerics.summaries import location_and_scale, median, middles, quantiles, snap

_FEWEST_VALUES = 40
_SAMPLE = 20_000  # the latest values, on which it is fitted
_FEW_CENTRES = 100  # a map with no more is cheap to iterate, and has enough noise to need many members
_MANY_MEMBERS, _FEW_MEMBERS = 48, 7
_LOST = 0.8  # of the series' variance: members this far apart have lost track
_TOGETHER = 0.4  # and this near they still follow one orbit
_CHUNK = 2_000_000  # values of paths at a time


@dataclass(frozen=True, eq=False)
class KernelRidge(Fit):
    choice: Choice  # in standard units of `train`
    train: FloatArray

    @property
    def fitted(self) -> KernelMap:
        return self.choice.fitted

    @property
    def settings(self) -> dict[str, object]:
        shape = self.fitted.shape
        lags = {"window": shape.window} if len(shape.lags) == shape.window else {"lags": shape.lags}
        return {**lags, "width": shape.width, "centres": len(self.fitted.weights)}

    @property
    def n_parameters(self) -> int:
        return self.choice.freedom

    def from_origins(self, x: FloatArray, origins: IntArray, horizon: int) -> FloatArray:
        z, shocks = self._filled(np.append(snap(x, self.train), 0.0)), self._shocks(horizon)
        chunks = np.array_split(origins, len(origins) * shocks.size // _CHUNK + 1)
        forecasts = np.concatenate([self._medians(z, chunk, shocks) for chunk in chunks]).T
        location, scale = location_and_scale(self.train)
        return np.where(origins > 0, location + scale * forecasts, np.nan)

    def _filled(self, z: FloatArray) -> FloatArray:
        """With its own forecast in each gap."""
        if count_observed(z) == len(z):
            return z
        edges = np.flatnonzero(np.diff(np.isnan(z), prepend=False, append=False)).reshape(-1, 2)
        for start, stop in edges:
            z[start:stop] = self.fitted.orbits(z, np.array([start]), stop - start)[0]
        return z

    def _quantiles(self, count: int) -> FloatArray:
        return quantiles(self.choice.errors, (np.arange(count) + 0.5) / count)

    def _shocks(self, horizon: int) -> FloatArray:
        """By member and lead: at each lead the quantiles of the errors, in an order that is the same at any horizon."""
        if horizon == 1:
            return np.zeros((1, 1))
        members = _MANY_MEMBERS if len(self.fitted.weights) <= _FEW_CENTRES else _FEW_MEMBERS
        order = np.random.default_rng(0).random((horizon, members)).argsort(axis=1)
        return np.ascontiguousarray(self._quantiles(members)[order].T)

    def _medians(self, z: FloatArray, origins: IntArray, shocks: FloatArray) -> FloatArray:
        """By origin and lead. As the members part, their median becomes mostly chance and is drawn to the series'."""
        centre = median(snap(self.train))
        paths = self.fitted.paths(z, origins, shocks, _LOST).transpose(0, 2, 1)
        followed = ~np.isnan(paths[:, :, 0])
        members = paths[followed]
        spread = members.var(axis=1)
        chance = math.pi / 2 * spread / len(shocks) / np.maximum(1 - spread, 1 - _LOST)
        outcomes = np.ascontiguousarray(np.hstack([members + error for error in self._quantiles(3)]))
        outcomes.sort()
        medians = np.full(followed.shape, centre)
        medians[followed] += np.maximum(1 - chance, 0) * (middles(outcomes) - centre)
        if len(shocks) == _FEW_MEMBERS:  # the median of so few is worse than the orbit itself, until that is lost
            orbits = self.fitted.orbits(z, origins, int(followed.sum(axis=1).max(initial=1)))
            trust = np.clip((_LOST - spread) / (_LOST - _TOGETHER), 0, 1)
            orbit = orbits[followed[:, : orbits.shape[1]]] + self._quantiles(1)
            medians[followed] += trust * (orbit - medians[followed])
        return medians


def _recent(train: FloatArray) -> FloatArray:
    return train[launch(train) :][-_SAMPLE:]


def fit_kernel_ridge(train: FloatArray) -> Fit:
    """Where no nonlinear map beats it, this is the autoregression."""
    recent = _recent(train)
    if count_observed(recent) >= _FEWEST_VALUES and location_and_scale(recent)[1]:
        with one_thread():
            choice = choose_map(snap(recent))
        if choice:
            return KernelRidge(choice, recent.copy())
    return fit_ar(train)


def refit_kernel_ridge(fit: KernelRidge | Autoregression, train: FloatArray) -> Fit:
    if isinstance(fit, Autoregression):
        return refit_ar(fit, train)
    recent = _recent(train)
    with one_thread():
        return KernelRidge(fit.choice.refit(snap(recent)), recent.copy())


MODEL = Model(fit_kernel_ridge, "kernel ridge regression", "nonlinear", costly=True, refit=refit_kernel_ridge)
