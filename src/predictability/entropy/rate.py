"""The entropy rate: how much of each value is new, and the error that this leaves to any forecast."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from predictability.entropy.differential import conditional_entropy, marginal_entropy
from predictability.entropy.lags import Bins, in_bins, indispensable, most_telling
from predictability.entropy.whitening import whiten
from predictability.errors import SeriesTooShort
from predictability.numerics.arrays import FloatArray, as_series, count_observed, observed, spread_evenly
from predictability.numerics.resolution import is_constant
from predictability.numerics.summaries import location_and_scale, snap

FEWEST_VALUES = 50
_LONGEST_LAG = 14  # of a nonlinear dependence
_MOST_COORDINATES = 5
_FEWEST_STATES, _MOST_STATES = 60, 10_000
_SEARCH_QUERIES, _QUERIES = 450, 1_600
_ATOM = 0.02  # share of the values: so many equal ones among continuous ones are no chance
_EXACT = 1e-8  # standard deviations: a smaller innovation is rounding
_GAUSSIAN = math.pi * math.sqrt(math.e)  # exp(entropy) over the mean absolute deviation


@dataclass(frozen=True)
class EntropyRate:
    nats: float  # a step, in the units of the series
    resolution: float = 0.0  # over which equal values were spread

    @property
    def error(self) -> float:
        """The mean absolute error of the ideal forecast, if its errors are Gaussian: exp(h) / (π√e).

        That cannot fall under a fifth of the resolution. Values that seldom leave one level have geometric errors.
        """
        gaussian = math.exp(self.nats) / _GAUSSIAN
        if not self.resolution or gaussian > self.resolution:
            return gaussian
        means = np.geomspace(1e-6, 10, 500)
        entropies = (1 + means) * np.log1p(means) - means * np.log(means)
        geometric = np.interp(self.nats - math.log(self.resolution), entropies, means, left=0.0)
        return min(gaussian, float(geometric) * self.resolution)


def _resolution(z: FloatArray, innovations: FloatArray) -> float:
    """The width that equal values stand for. Left equal, they would have an entropy of minus infinity.

    It is the step between the levels of counts and rounded values. If one value recurs more often than that explains,
    as 0 does in rainfall, or the last one in a price, it is the size of a usual innovation.
    """
    values = observed(z)
    levels, counts = np.unique(values, return_counts=True)
    tied = max(counts.max() - 1, np.count_nonzero(np.diff(z) == 0)) / len(values)
    step = float(np.median(np.diff(levels))) if 1 - len(levels) / len(values) > _ATOM else 0.0
    usual = float(np.abs(observed(innovations)).mean())
    return usual if tied > _ATOM and tied * usual > step else step


def _given_states(z: FloatArray, innovations: FloatArray, dither: FloatArray) -> float:
    """The entropy of a value given the earlier ones that it depends on nonlinearly, or infinity if there are none."""
    # Each candidate is a series and a lag. The linear part of the value stands in for a long memory.
    sources = np.array([z, z - innovations, innovations])
    source, lag = np.array([*((0, lag) for lag in range(1, _LONGEST_LAG + 1)), (1, 0), (2, 1)]).T
    times = np.arange(_LONGEST_LAG, len(z))
    times = spread_evenly(times[~np.isnan(innovations[times])], _MOST_STATES)
    if len(times) < _FEWEST_STATES:
        return math.inf
    places = source[:, None] * len(z) + times - lag[:, None]
    candidates, bins = sources.take(places), np.array([in_bins(one) for one in sources]).take(places)
    values = (z + dither)[times]

    def given(chosen: list[int], most: int) -> tuple[float, FloatArray, Bins]:
        rows = np.flatnonzero(~np.isnan(candidates[chosen]).any(axis=0))
        if len(rows) < _FEWEST_STATES:
            return math.inf, np.zeros(1), bins[:, :1]
        queries = spread_evenly(np.arange(len(rows)), most)
        nats, left = conditional_entropy(values[rows], candidates[chosen].T[rows], queries, _LONGEST_LAG)
        return nats, left, bins[:, rows[queries]]

    tried: list[tuple[float, list[int]]] = []
    chosen: list[int] = []
    left, binned = innovations[times], bins[:_LONGEST_LAG]  # a plain lag comes first: the others mix many
    while len(chosen) < _MOST_COORDINATES and (more := most_telling(binned, left, chosen)):
        chosen = chosen + more
        nats, left, binned = given(chosen, _SEARCH_QUERIES)
        tried.append((nats, chosen))
    if not tried:
        return math.inf
    # In a nearly deterministic series an earlier lag can look as telling as the latest, from which it follows.
    others = [[0], [0, 1, 2], indispensable(candidates[:_LONGEST_LAG], values)[:_MOST_COORDINATES]]
    known = [set(), *(set(lags) for _, lags in tried)]
    tried += [(given(lags, _SEARCH_QUERIES)[0], lags) for lags in others if set(lags) not in known]
    return given(min(tried)[1], _QUERIES)[0]


def estimate_rate(x: FloatArray) -> EntropyRate:
    """Conditioning on any part of the past bounds the rate from above, so this is the least of several such bounds."""
    if (pairs := count_observed(np.diff(x))) + 1 < FEWEST_VALUES:
        got = f"{count_observed(x)}" if count_observed(x) < FEWEST_VALUES else f"{pairs} that follow another"
        raise SeriesTooShort(f"the entropy rate needs {FEWEST_VALUES} observed values, got {got}")
    if is_constant(x):
        return EntropyRate(-math.inf)
    z, scale = snap(x), location_and_scale(x)[1]
    innovations, optimism = whiten(z)
    resolution = _resolution(z, innovations)
    if resolution and np.nanmax(np.abs(innovations)) < _EXACT:  # a cycle that repeats: the dither would be all there is
        return EntropyRate(math.log(resolution * scale), resolution * scale)
    dither = resolution * np.random.default_rng(0).uniform(-0.5, 0.5, len(z))
    nats = min(
        marginal_entropy(z + dither),
        marginal_entropy(np.diff(z) + dither[1:]),
        marginal_entropy(innovations + dither) + optimism,
        _given_states(z, innovations, dither),
    )
    return EntropyRate(nats + math.log(scale), resolution * scale)


def entropy_rate(x: ArrayLike) -> float:
    """The differential entropy h of the next value given the past, in nats a step and in the units of `x`.

    No forecast has a mean absolute error under exp(h) / 2e (Shannon 1959). With Gaussian errors the best has
    exp(h) / (π√e). Counts have their discrete entropy, and a constant has minus infinity.
    """
    return estimate_rate(as_series(x)).nats
