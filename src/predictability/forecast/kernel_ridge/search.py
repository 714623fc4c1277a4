"""Choosing the map: cheaply by one-step errors, and for a series with little noise by how long forecasts stay right."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np

from predictability.errors import SeriesTooShort
from predictability.forecast.kernel_ridge.maps import Examples, KernelMap, Regression, Shape, usable_times
from predictability.forecast.local_linear.screening import LagScreen
from predictability.numerics.arrays import FloatArray, IntArray, gaps_as_zeros, spread_evenly
from predictability.numerics.autocovariance import correlation_time
from predictability.numerics.ridge import fit_linear
from predictability.numerics.summaries import location_and_scale, mean

_FEWEST_EXAMPLES, _FEWEST_REFITTED = 30, 12
_CORRELATED = 0.5  # the time scale is the first lag with less correlation than this
_SCALES_NEEDED = 25
_LONGEST_SCALE = 50  # samples; it bounds the window
_LONGEST_LAG, _LINEAR_ORDER = 50, 32
_RIDGES = 10.0 ** np.array([-8, -6, -4, -3, -2, -1, 0])
_LINEAR_RIDGES = 10.0 ** np.array([-8, -3, -1, 1, 3])
_WIDER = 1.5
# Standard errors of absolute and of squared error by which a map must beat an autoregression, to be worth a search.
_GAINS = (2.0, 0.5)
_LITTLE_NOISE = 0.1  # the mean one-step error, in standard deviations, under which long forecasts are worth tuning
_SHARPER = 0.9  # of that error: a trial with more centres that gets under it shows that the error was not noise
# Nats of drift: what the final map gains on a trial by having more centres, and the best of many trials by luck.
_MORE_CENTRES, _LUCK = 0.15, 0.15
_EXACT_RIDGES = (1e-11, 1e-9, 1e-7, 1e-5, 1e-3, 1e-2, 1e-1)
_SHOCK_SHARE = 0.5  # errors gather where examples are sparse, so at their full size shocks would end most orbits early


@dataclass(frozen=True)
class _Effort:
    examples: int
    centres: int


_GLANCE, _SEARCH, _NOISY = _Effort(600, 60), _Effort(1_500, 80), _Effort(20_000, 100)
_TRIAL, _FINAL = _Effort(4_000, 600), _Effort(8_000, 3_000)
_TRIAL_ORIGINS, _CHECKED = 60, 500


@dataclass(frozen=True)
class Choice:
    fitted: KernelMap
    errors: FloatArray  # one-step errors at values that it was not fitted on
    freedom: int  # effective number of parameters; an interpolation takes that of the smooth map that it refines
    ridge: float | None = None  # of an interpolation; a regression takes its likeliest

    def refit(self, z: FloatArray) -> "Choice":
        """The same shape and kind of map, on other values."""
        shape = self.fitted.shape
        times = usable_times(z, shape.window)
        if len(times) < _FEWEST_REFITTED:
            raise SeriesTooShort(f"the map needs {_FEWEST_REFITTED} windows without a gap, got {len(times)}")
        if self.ridge is None:
            return replace(self, fitted=_regress(z, shape, _NOISY, times).as_map())
        return replace(self, fitted=_interpolate(z, shape, self.ridge, times))


def _regress(z: FloatArray, shape: Shape, effort: _Effort, times: IntArray, lead: int = 1) -> Regression:
    return Examples(z, shape.lags, times, effort.examples, lead).regression(shape.width, effort.centres, _RIDGES)


def _interpolate(z: FloatArray, shape: Shape, ridge: float, times: IntArray) -> KernelMap:
    return Examples(z, shape.lags, times, _FINAL.examples).interpolation(shape.width, _FINAL.centres, ridge)


def _dense(window: int, width: float) -> Shape:
    return Shape(tuple(range(1, window + 1)), width)


def _descend(start: Shape, loss: Callable[[Shape], float], moves: Callable[[Shape], Iterable[Shape]]) -> Shape:
    """Take the best move while that lowers the loss."""
    losses, best = {start: loss(start)}, start
    while True:
        losses |= {shape: loss(shape) for shape in moves(best) if shape not in losses}
        if (better := min(losses, key=losses.__getitem__)) == best:
            return best
        best = better


def _widths(shape: Shape) -> list[Shape]:
    widths = (round(shape.width * factor, 2) for factor in (1 / _WIDER, _WIDER))
    return [replace(shape, width=width) for width in widths if 0.08 < width < 4]


class Search:
    """Over one training part in standard units, whose time scale is known."""

    def __init__(self, z: FloatArray, scale: int) -> None:
        self.z, self.scale = z, scale
        self.longest = min(max(8 * scale, 12), len(z) // 10)
        self.times = usable_times(z, self.longest)
        while len(self.times) < np.count_nonzero(~np.isnan(z)) / 3 and self.longest > 2:  # gaps spoil long windows
            self.longest //= 2
            self.times = usable_times(z, self.longest)

    def _windows(self, shape: Shape) -> list[Shape]:
        shorter, longer = math.floor(shape.window / _WIDER), math.ceil(shape.window * _WIDER)
        return [_dense(window, shape.width) for window in (shorter, longer) if 1 <= window <= self.longest]

    def _moves(self, shape: Shape) -> list[Shape]:
        return _widths(shape) + (self._windows(shape) if len(shape.lags) == shape.window else [])

    def _linear_errors(self, times: IntArray, order: int, lead: int) -> FloatArray:
        past = gaps_as_zeros(self.z.take(times[:, None] - np.arange(1, order + 1), mode="clip"))
        path = fit_linear(past, self.z[times + lead - 1], _LINEAR_RIDGES)
        return path.held_out_errors(path.likeliest)

    def _screened_lags(self) -> list[tuple[int, ...]]:
        """Sets of a few lags, each the last with one or two added, for noise that drives a map across a long delay."""
        longest = min(len(self.z) // 20, _LONGEST_LAG)
        times = spread_evenly(usable_times(self.z, longest), 5_000)
        if longest < 5 or len(times) < _FEWEST_EXAMPLES:
            return []
        screen, errors = LagScreen(self.z, longest), self._linear_errors(times, longest, 1)
        found: list[tuple[int, ...]] = [()]
        while len(found) < 4 and (proposals := screen.propose(found[-1], times, errors)):
            fits = [_regress(self.z, Shape(lags, 0.7), _Effort(len(times), 30), times) for lags in proposals]
            best = max(fits, key=lambda fit: fit.path.most_evidence)
            found.append(best.examples.lags)
            errors = best.path.residuals(best.path.likeliest)
        return found[1:]

    def _beats_linear(self, shape: Shape, effort: _Effort) -> bool:
        """A time scale ahead, since a smooth series is linear over less."""
        times = usable_times(self.z, max(shape.window, self.longest), self.scale)
        times = times[:: self.scale]  # nearer ones would give each other away
        if len(times) < _FEWEST_EXAMPLES:
            return False
        fit = _regress(self.z, shape, effort, times, self.scale)
        order = max(min(len(times) // 6, _LINEAR_ORDER), min(shape.window, len(times) // 3))
        linear = self._linear_errors(fit.examples.times, order, self.scale)
        errors = fit.held_out_errors()
        # Skew alone can lower the absolute error, and one spike the squared.
        gains = map(location_and_scale, (np.abs(linear) - np.abs(errors), linear**2 - errors**2))
        root = math.sqrt(len(errors))
        return all(gain > needed * spread / root + 1e-9 for (gain, spread), needed in zip(gains, _GAINS, strict=True))

    def _start(self) -> list[Shape]:
        """The shapes that beat an autoregression."""
        dense = _dense(min(2 if self.scale == 1 else 4 * self.scale, self.longest), 0.5)
        shapes = [dense] if self._beats_linear(dense, _GLANCE) else []
        if self.scale == 1 or not shapes:
            sparse = (Shape(lags, 0.7) for lags in self._screened_lags())
            shapes += [shape for shape in sparse if self._beats_linear(shape, _Effort(5_000, 30))]
        return shapes

    def run(self) -> Choice | None:
        if not (starts := self._start()):
            return None
        times = usable_times(self.z, max(self.longest, *(shape.window for shape in starts)))

        examples = cache(partial(Examples, self.z, times=times, most=_SEARCH.examples))

        @cache
        def loss(shape: Shape) -> float:
            return -examples(shape.lags).regression(shape.width, _SEARCH.centres, _RIDGES).path.most_evidence

        shape = _descend(min(starts, key=loss), loss, self._moves)
        fit = _regress(self.z, shape, _NOISY, times)
        smooth = Choice(fit.as_map(), fit.held_out_errors(), round(fit.path.leverages(fit.path.likeliest).sum()))
        if refined := self._refine(smooth, times):
            return refined
        linear = self._linear_errors(fit.examples.times, min(shape.window, _LINEAR_ORDER), 1)
        return smooth if np.abs(smooth.errors).mean() < np.abs(linear).mean() else None

    def _refine(self, smooth: Choice, times: IntArray) -> Choice | None:
        """A map with a centre at nearly every example, if noise is not what limits the smooth one.

        Trials are fitted on four fifths, and judged by how slowly errors grow in the rest.
        """
        horizon, split = 6 if self.scale == 1 else 10 * self.scale, len(times) * 4 // 5
        fitted_on, later = times[:split], spread_evenly(times[split:], _CHECKED)
        origins = spread_evenly(later[later + horizon <= len(self.z)], _TRIAL_ORIGINS)
        if len(origins) < _TRIAL_ORIGINS // 3:
            return None
        actual = self.z[origins[:, None] + np.arange(horizon)]

        examples = cache(partial(Examples, self.z, times=fitted_on, most=_TRIAL.examples))

        @cache
        def trial(shape: Shape, ridge: float) -> KernelMap:
            return examples(shape.lags).interpolation(shape.width, _TRIAL.centres, ridge)

        def errors(fitted: KernelMap) -> FloatArray:
            return self.z[later] - fitted.orbits(self.z, later, 1)[:, 0]

        def drift_of(fitted: KernelMap) -> float:
            """The mean log of the worst error so far."""
            missed = gaps_as_zeros(np.abs(fitted.orbits(self.z, origins, horizon) - actual))
            return mean(np.log(np.maximum.accumulate(missed, axis=1) + 1e-9).ravel())

        @cache
        def drift(shape: Shape, ridge: float) -> float:
            return drift_of(trial(shape, ridge))

        shape, typical = replace(smooth.fitted.shape, width=0.45), float(np.abs(smooth.errors).mean())
        if typical > _LITTLE_NOISE and np.abs(errors(trial(shape, 1e-2))).mean() > _SHARPER * typical:
            return None
        to_beat = drift_of(_regress(self.z, smooth.fitted.shape, _SEARCH, fitted_on).as_map())
        ridge = min(_EXACT_RIDGES[1::2], key=partial(drift, shape))
        windows = (2, 4) if self.scale == 1 else (2 * self.scale, 5 * self.scale)
        starts = [shape, *(_dense(min(window, self.longest), shape.width) for window in windows)]
        shape = min(starts, key=partial(drift, ridge=ridge))
        shape = _descend(shape, partial(drift, ridge=ridge), self._moves)
        ridge = min(_EXACT_RIDGES, key=partial(drift, shape))
        if drift(shape, ridge) > to_beat + (_MORE_CENTRES if len(times) > 2 * _TRIAL.centres else -_LUCK):
            return None
        fitted = _interpolate(self.z, shape, ridge, times)
        gain = min(_TRIAL.centres, len(fitted_on)) / len(fitted.weights)  # errors fall about as the centres grow
        return Choice(fitted, _SHOCK_SHARE * gain * errors(trial(shape, ridge)), smooth.freedom, ridge)


def choose_map(z: FloatArray) -> Choice | None:
    """None where no map beats an autoregression, which for most series shows within a millisecond or two."""
    scale = correlation_time(z, min(len(z) // _SCALES_NEEDED, _LONGEST_SCALE), _CORRELATED)
    return Search(z, scale).run() if scale else None
