"""Whether a nonlinear map really predicts a series, and whether that map is chaotic.

Evidence is in nats. The thresholds were set on short noisy series of known systems: see docs/lyapunov.md.
"""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from predictability.lyapunov.fitted_map import rivals
from predictability.lyapunov.fitted_map.coordinates import Coordinate, logarithms_of, scores_of, values_of
from predictability.lyapunov.fitted_map.growth import Growth, measure_growth
from predictability.lyapunov.fitted_map.search import Map, MapSettings, Search
from predictability.lyapunov.fitted_map.views import View, in_strides, peaks_of, views_of
from predictability.numerics.arrays import FloatArray, IntArray
from predictability.numerics.embedding import complete_times, delay_vectors
from predictability.numerics.kernel_regression import one_thread
from predictability.numerics.summaries import mean, median

_MIN_STEPS = 18
_LONG_ORDER = 32  # lags of an autoregression that can follow sixteen frequencies
# The least evidence over each rival. A first glance at the maps may lag behind, as the search will add to it.
_GLANCE_OVER_SEASON = -6.0
_OVER_LINEAR, _OVER_SEASON, _OVER_WAVE = 1.5, 0.0, -2.0  # the wave's frequency was picked among many, at no charge
_CLEAR = 10.0  # evidence in normal scores that chance does not give, however many views are tried
_ERROR_RATIO = 0.85  # of the map's mean error to an autoregression's
_FOLDING = 0.45  # the scatter of the slopes; a map that bends less can turn its states but not fold them
_POSITIVE = 0.02  # nats a step; fits to a limit cycle give less
_LOUD_SHOCKS, _LOUD_NOISE = 0.15, 0.6  # standard deviations, above which noise and not chaos moves the series
_PEAKED = 5.5  # kurtosis. Sales with holiday peaks have 6 to 30, and chaos seldom has over 4
_FEWEST_FOR_PEAKS = 30  # values; in fewer, one outbreak of a chaotic series has that kurtosis
_EXACT = 1e-3  # standard deviations of noise, under which a map's slopes are good enough to show weaker chaos


@dataclass(frozen=True)
class _Demands:
    at_a_glance: float  # the least evidence of the first maps over an autoregression
    jumpiness: float  # the most RMS residual over the median one: 1.5 if they are Gaussian, more with unforeseen jumps
    lead: float  # the least error of a long autoregression over the map's
    in_scores: float  # the least evidence in normal scores


# Pulses, drifting cycles and other smooth random series have a shape that a map learns, so these must do more.
_OF_ROUGH, _OF_SMOOTH = _Demands(-0.5, 6.0, 1.0, 0.0), _Demands(3.0, 2.0, 1.3, _CLEAR)


@dataclass(frozen=True, eq=False)
class FittedMap:
    """A nonlinear map that predicts the series. Its rates are in nats per sample."""

    exponent: float
    half_width: float
    chaotic: bool
    driven: bool  # whether the noise is clearly in the dynamics, and not in the observation
    dimension: int
    step: float  # samples
    noun: str  # what the map's values are, such as "peaks"
    form: str  # in which coordinate it forecasts them
    noise: float  # in standard deviations of that coordinate
    error_ratio: float  # its mean held-out error over an autoregression's
    actual: FloatArray = field(repr=False)  # in that coordinate
    forecast: FloatArray = field(repr=False)  # each from a fit to the other values


@dataclass(frozen=True)
class _Table:
    """The values of a view that can be forecast, in each coordinate that suits them."""

    view: View
    lags: int
    times: IntArray
    coordinates: tuple[Coordinate, ...]

    @classmethod
    def of(cls, view: View, lags: int | None = None) -> "_Table | None":
        lags = lags or min(max(int(0.6 * math.sqrt(len(view.values))), 3), 6)
        times = complete_times(view.values, range(lags + 1))
        # A stretch at rest, as before a launch, is forecast exactly and says nothing about the dynamics.
        times = times[np.ptp(delay_vectors(view.values, range(lags + 1), times), axis=1) > 0]
        if len(times) < _MIN_STEPS or not np.ptp(view.values[times]):
            return None
        coordinates = values_of(view.values), logarithms_of(view.values)
        return cls(view, lags, times, tuple(coordinate for coordinate in coordinates if coordinate))

    def search(self, fewest_lags: int = 1) -> Search:
        """Over maps of the values and, where there are logarithms, of those and of the growth rate."""
        values = self.coordinates[0]
        forms = [(values, values)]
        for logs in self.coordinates[1:]:
            forms += [(logs, logs), (values, logs)]
        return Search(forms, self.times, range(fewest_lags, self.lags + 1))

    def evidence_of(self, rival: rivals.Rival) -> float:
        return max(rival(coordinate, self.times, self.lags) for coordinate in self.coordinates)


def _rms(errors: FloatArray) -> float:
    return math.sqrt(mean(errors**2))


def _evidence_in_scores(table: _Table, settings: MapSettings) -> float:
    """Over an autoregression. A map gains nothing here from linear noise that is seen through a monotone function."""
    scores = scores_of(table.view.values)
    maps = (Map(replace(settings, source=scores, target=scores, rung=rung), table.times) for rung in (0, 1, 2))
    return max(fitted.evidence for fitted in maps) - rivals.linear_evidence(scores, table.times, table.lags)


def _lead_over_long_autoregression(table: _Table, best: Map) -> float:
    order = min(len(table.times) // 4, _LONG_ORDER)
    times = complete_times(table.view.values, range(order + 1))
    if len(times) < 2 * order:
        return math.inf
    return _rms(rivals.linear_errors(best.settings.target, times, order)) / _rms(best.held_out_errors)


def _has_rare_peaks(z: FloatArray) -> bool:
    return len(z) >= _FEWEST_FOR_PEAKS and bool(np.mean((z - z.mean()) ** 4) > _PEAKED * z.var() ** 2)


def _is_chaotic(table: _Table, best: Map, growth: Growth) -> bool:
    noise_at_least = best.noise * (1 - 3 / math.sqrt(2 * len(table.times)))
    if noise_at_least > (_LOUD_SHOCKS if growth.driven else _LOUD_NOISE):
        return False
    if math.sqrt(best.slopes.var(axis=0).sum()) < _FOLDING:
        return False
    # A map learns the rise and fall of a few holiday peaks by heart, and is steep there.
    if growth.exponent < 2 * growth.error and _has_rare_peaks(best.settings.target.z[table.times]):
        return False
    assured = growth.exponent - 2 * growth.fit_error
    if table.view.smooth:
        return assured > _POSITIVE
    return growth.exponent > _POSITIVE or (best.noise < _EXACT and assured > _POSITIVE / 4)


def _error_ratio(table: _Table, best: Map) -> float:
    linear = rivals.linear_errors(best.settings.target, table.times, table.lags)
    return float(np.abs(best.held_out_errors).mean() / max(np.abs(linear).mean(), 1e-300))


def _describe(table: _Table, best: Map, growth: Growth, chaotic: bool) -> FittedMap:
    settings, step = best.settings, table.view.step
    actual = settings.target.z[table.times]
    return FittedMap(
        exponent=growth.exponent / step,
        half_width=2 * growth.error / step,
        chaotic=chaotic,
        driven=growth.driven,
        dimension=settings.dimension,
        step=step,
        noun=table.view.noun,
        form=settings.target.name,
        noise=best.noise,
        error_ratio=_error_ratio(table, best),
        actual=actual,
        forecast=actual - best.held_out_errors,
    )


def _judge(table: _Table) -> FittedMap | None:
    """The cheapest tests come first, as most series fail them."""
    search, linear = table.search(), table.evidence_of(rivals.linear_evidence)
    demands = _OF_SMOOTH if table.view.smooth else _OF_ROUGH
    glance = search.glance(table.view.smooth).evidence
    if glance - linear < demands.at_a_glance:
        return None
    seasonal = table.evidence_of(rivals.seasonal_evidence)
    if glance - seasonal < _GLANCE_OVER_SEASON:
        return None
    best = search.climb()
    if best.evidence - linear < _OVER_LINEAR or best.evidence - seasonal < _OVER_SEASON:
        return None
    if _error_ratio(table, best) > _ERROR_RATIO:
        return None
    if _rms(best.residuals) > demands.jumpiness * median(np.abs(best.residuals)):
        return None
    if _lead_over_long_autoregression(table, best) < demands.lead:
        return None
    if best.evidence - table.evidence_of(rivals.wave_evidence) < _OVER_WAVE:
        return None
    in_scores = _evidence_in_scores(table, best.settings)
    if in_scores < demands.in_scores:
        return None
    growth = measure_growth(search.ranked())
    chaotic = _is_chaotic(table, best, growth)
    if chaotic or in_scores > _CLEAR:
        return _describe(table, best, growth, chaotic)
    return None


def _from_peak_to_peak(x: FloatArray) -> FittedMap | None:
    """The map of a chaotic series' peaks, if it has a clear one that stretches.

    Over a fast oscillation, the errors in a map's slopes add up at every sample and swamp a slow exponent.
    """
    peaks = peaks_of(x)
    table = _Table.of(peaks) if peaks else None
    if table is None:
        return None
    search = table.search()
    best = search.climb()
    growth = measure_growth(search.ranked())
    if growth.exponent > _POSITIVE and _evidence_in_scores(table, best.settings) > _CLEAR:
        return _describe(table, best, growth, chaotic=True)
    return None


def fit_map(x: FloatArray) -> FittedMap | None:
    """The first view's map that is chaotic, or else that of the plain values if it predicts them."""
    plain = None
    with one_thread():
        for view in views_of(x):
            table = _Table.of(view)
            fitted = _judge(table) if table else None
            if fitted and fitted.chaotic:
                return _from_peak_to_peak(x) or fitted
            if view.step == 1:  # over longer steps shocks blur the slopes, so a map without chaos says little
                plain = fitted
    return plain


def refit_map(x: FloatArray, found: FittedMap, dimension: int | None, delay: int | None) -> FittedMap | None:
    """The map with these settings, under the conclusion reached without them. None if they leave too few values."""
    table = _Table.of(in_strides(x, delay or round(found.step)), dimension)
    if table is None:
        return None
    with one_thread():
        search = table.search(dimension or 1)
        best = search.climb()
        return _describe(table, best, measure_growth(search.ranked()), found.chaotic)
