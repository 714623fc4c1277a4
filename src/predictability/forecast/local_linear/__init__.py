"""Nearest-neighbour linear regression (Farmer and Sidorowich 1987), as a correction to an autoregression.

The autoregression carries trends, seasons and long memory, which a neighbourhood in a few lags cannot. Shrinkage pulls
each local plane towards it. Lags, neighbours and shrinkage are chosen by one-step errors within the training part.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from numbers import Integral, Real

import numpy as np

from predictability.errors import PredictabilityError, SeriesTooShort
from predictability.forecast.autoregression import FARTHEST, Autoregression, fit_ar, refit_ar
from predictability.forecast.bounds import within_reach
from predictability.forecast.contract import Fit, Model
from predictability.forecast.local_linear.regression import local_fits
from predictability.forecast.local_linear.screening import LagScreen
from predictability.forecast.traits import launch
from predictability.numerics.arrays import BoolArray, FloatArray, IntArray, spread_evenly, whole_number
from predictability.numerics.embedding import delay_vectors, is_complete, mutual_information_delay
from predictability.numerics.neighbours import Library
from predictability.numerics.summaries import on_grid, snap

MIN_TRAIN = 20
_SIZES = (8, 12, 20, 32, 48, 80, 128)
_SEARCH_SIZES = (12, 40)  # enough to compare lags, and much cheaper
_SHRINKAGES = (1e-9, 1e-3, 0.05, 1.0)
_MAX_LAG, _MAX_LAGS = 50, 8
_SAMPLE, _PROBES = 30_000, 1_000
_NEGLIGIBLE = 1e-4  # in standard deviations: no lag is added to lower an error this small
_STRONG = 0.08  # share of the linear error; choosing lags alone gains a few percent
_CHUNK = 20_000  # queries at a time, which bounds the memory of their neighbour lists


@dataclass(frozen=True)
class _States:
    """A series and its linear forecasts, in standard units of the training part."""

    z: FloatArray
    linear: FloatArray

    @classmethod
    def of(cls, x: FloatArray, base: Autoregression, trained_on: int) -> "_States":
        train, linear = x[:trained_on], base.from_origins(x, np.arange(len(x)), 1)[0]
        return cls(snap(x, train[launch(train) :]), (linear - base.location) / base.scale)

    def usable(self, lags: Sequence[int]) -> BoolArray:
        """For each time, whether its state touches no gap."""
        return is_complete(self.z, lags) & ~np.isnan(self.linear)

    def library(self, lags: Sequence[int], usable: BoolArray) -> Library:
        known = (usable & ~np.isnan(self.z)).nonzero()[0]
        return Library(delay_vectors(self.z, lags, known), known)

    def corrections(
        self, lags: Sequence[int], times: IntArray, sizes: Sequence[int], shrinkages: Sequence[float]
    ) -> FloatArray:
        """By size, shrinkage and time, each from earlier states only. Zero where the state touches a gap."""
        usable = self.usable(lags)
        asked = times[usable[times]]
        queries, grid = delay_vectors(self.z, lags, asked), (np.array(sizes), np.array(shrinkages, dtype=float))
        found, _ = self.library(lags, usable).nearest(queries, sizes[-1], skip_from=asked)
        made = local_fits(self.z, self.linear, np.array(lags), queries, self.linear[asked], found, *grid)
        if len(asked) == len(times):
            return made
        result = np.zeros((len(sizes), len(shrinkages), len(times)))
        result[:, :, usable[times]] = made
        return result


@dataclass(frozen=True)
class LocalLinear(Fit):
    base: Autoregression
    lags: tuple[int, ...]
    neighbours: int
    shrinkage: float
    trained_on: int
    strong: bool  # whether the corrections gain enough to be applied to states that are themselves forecasts

    @property
    def settings(self) -> dict[str, object]:
        return {"lags": self.lags, "neighbours": self.neighbours, "shrinkage": self.shrinkage, **self.base.settings}

    @property
    def n_parameters(self) -> int:
        return self.base.n_parameters

    @property
    def local_variance(self) -> float:
        return 1 / self.neighbours

    def from_origins(self, x: FloatArray, origins: IntArray, horizon: int) -> FloatArray:
        states = _States.of(np.append(x, np.nan), self.base, self.trained_on)
        usable = states.usable(self.lags)
        library, asked = states.library(self.lags, usable), usable[origins].nonzero()[0]
        forecasts = np.full((horizon, len(origins)), np.nan)
        for first in range(0, len(asked), _CHUNK):
            chunk = asked[first : first + _CHUNK]
            forecasts[:, chunk] = self._paths(x, states, library, origins[chunk], horizon)
        return within_reach(self.base.location + self.base.scale * forecasts, x, origins, self.trained_on)

    def _paths(self, x: FloatArray, states: _States, library: Library, origins: IntArray, horizon: int) -> FloatArray:
        """Each forecast joins the state of the next. Neighbours come from before the origin."""
        lags, order = np.array(self.lags, dtype=np.int64), self.base.order
        grid = np.array([self.neighbours]), np.array([self.shrinkage])

        def corrected(queries: FloatArray, linear: FloatArray) -> FloatArray:
            found, _ = library.nearest(queries, self.neighbours, skip_from=origins)
            correction = local_fits(states.z, states.linear, lags, queries, linear, found, *grid)[0, 0]
            return np.asarray(linear + correction)

        first = corrected(delay_vectors(states.z, lags, origins), states.linear[origins])
        if horizon == 1:
            return first[None]
        span = max(order, self.lags[-1])
        paths = np.empty((len(origins), span + horizon))
        paths[:, :span] = on_grid(self.base.filled(x))[origins[:, None] - np.arange(span, 0, -1)]
        paths[:, span] = on_grid(first)
        for now in range(span + 1, span + horizon):
            linear = self.base.intercept + (paths[:, now - order : now] * self.base.coefficients[::-1]).sum(axis=1)
            forecast = linear
            if self.strong or now - self.lags[0] < span:
                forecast = corrected(np.ascontiguousarray(paths[:, now - lags]), linear)
            paths[:, now] = on_grid(np.minimum(np.maximum(forecast, -FARTHEST), FARTHEST))
        paths[:, span] = first
        return paths[:, span:].T


@dataclass(frozen=True)
class _Choice:
    lags: tuple[int, ...]
    neighbours: int
    shrinkage: float
    errors: FloatArray
    loss: float


def _try(
    states: _States, lags: tuple[int, ...], probes: IntArray, sizes: Sequence[int], shrinkages: Sequence[float]
) -> _Choice:
    """The best size and shrinkage for these lags. A state that touches a gap keeps the linear forecast's error."""
    corrections = states.corrections(lags, probes, sizes, shrinkages)
    errors = (states.z - states.linear)[probes] - corrections
    losses = np.abs(errors).sum(axis=2) / len(probes) + 1e-9
    # Among losses equal but for rounding, take the smoothest fit, so that the series' units cannot decide.
    size, shrinkage = (places[-1] for places in (losses <= losses.min() * (1 + 1e-6)).nonzero())
    return _Choice(lags, sizes[size], shrinkages[shrinkage], errors[size, shrinkage], float(losses[size, shrinkage]))


def _choose_lags(states: _States, times: IntArray, longest: int, shrinkages: Sequence[float]) -> tuple[int, ...]:
    """Add lags while that lowers the error by more than chance would, then drop any that the rest make needless."""
    probes, screen = spread_evenly(times, _PROBES), LagScreen(states.z, longest)
    margin, delay = 1 + 0.3 / math.sqrt(len(probes)), mutual_information_delay(states.z)
    trials: dict[tuple[int, ...], _Choice] = {}

    def penalised(trial: _Choice) -> float:
        return (trial.loss + _NEGLIGIBLE) * margin ** len(trial.lags)

    def best_of(proposals: list[tuple[int, ...]]) -> _Choice:
        for lags in proposals:
            if lags not in trials:
                trials[lags] = _try(states, lags, probes, _SEARCH_SIZES, shrinkages)
        return min((trials[lags] for lags in proposals), key=penalised)

    screened = spread_evenly(times, 5 * _PROBES)
    best = best_of([(1,), *screen.propose((), screened, (states.z - states.linear)[screened])])
    while len(best.lags) < _MAX_LAGS and best.loss > _NEGLIGIBLE:
        nearest = next(lag for lag in range(1, _MAX_LAGS + 2) if lag not in best.lags)
        extended = [tuple(sorted({*best.lags, lag})) for lag in (nearest, best.lags[-1] + delay)]
        better = best_of([best.lags, *extended, *screen.propose(best.lags, probes, best.errors)])
        if better is best:
            break
        best = better
    if len(best.lags) > 2 and best.loss > 100 * _NEGLIGIBLE:  # without noise a spare lag costs nothing
        best = best_of([best.lags, *(tuple(lag for lag in best.lags if lag != drop) for drop in best.lags)])
    return best.lags


def _given_lags(lags: int | Sequence[int]) -> tuple[int, ...]:
    if isinstance(lags, Integral):
        return tuple(range(1, whole_number("lags", lags, 1, 100) + 1))
    if not isinstance(lags, Sequence) or not lags:
        raise PredictabilityError(f"lags must be a count or a list of lags, got {lags!r}")
    return tuple(sorted({whole_number("each of lags", lag, 1) for lag in lags}))


def fit_local_linear(
    train: FloatArray,
    *,
    lags: int | Sequence[int] | None = None,
    neighbours: int | None = None,
    shrinkage: float | None = None,
) -> LocalLinear:
    """`lags` is a list of lags, or a count of the latest ones. `shrinkage` is a ridge, relative to local variance."""
    if shrinkage is not None and not (isinstance(shrinkage, Real) and 0 <= shrinkage < math.inf):
        raise PredictabilityError(f"shrinkage must be 0 or more, got {shrinkage!r}")
    sizes = _SIZES if neighbours is None else (whole_number("neighbours", neighbours, 4, 2_000),)
    shrinkages = _SHRINKAGES if shrinkage is None else (float(shrinkage),)
    given = () if lags is None else _given_lags(lags)
    seen = np.flatnonzero(~np.isnan(train))
    if len(seen) < (needed := MIN_TRAIN + max(given, default=0)):
        raise SeriesTooShort(f"needs {needed} observed training values, got {len(seen)}")
    base = fit_ar(train)
    whole, origin = _States.of(train, base, len(train)), seen[-_SAMPLE:][0]
    states, seen = _States(whole.z[origin:], whole.linear[origin:]), seen[-_SAMPLE:] - origin
    times = seen[len(seen) // 4 :]  # early states have few predecessors to learn from
    chosen = given or _choose_lags(states, times, min(len(seen) // 10, _MAX_LAG), shrinkages)
    probes = spread_evenly(times, _PROBES)
    best = _try(states, chosen, probes, sizes, shrinkages)
    strong = best.loss < (1 - _STRONG) * np.abs(states.z - states.linear)[probes].sum() / len(probes)
    return LocalLinear(base, chosen, best.neighbours, best.shrinkage, len(train), bool(strong))


def refit_local_linear(fit: LocalLinear, train: FloatArray) -> LocalLinear:
    return replace(fit, base=refit_ar(fit.base, train), trained_on=len(train))


MODEL = Model(fit_local_linear, "local linear regression", "nonlinear", costly=True, refit=refit_local_linear)
