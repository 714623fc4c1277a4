"""Fixed seasonal profiles: classical decomposition, with each band of harmonics shrunk by its share of noise.

Shrinking (after Miller and Williams 2003) is what lets two years of days give a usable yearly profile.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from predictability.forecast.contract import Fit
from predictability.forecast.seasons import MIN_CYCLES, Periods, harmonics, moving_average, peaks
from predictability.forecast.traits import bridged
from predictability.numerics.arrays import FloatArray, IntArray
from predictability.numerics.summaries import mean, median, standardise, variance

_FIRST_BAND = 6  # harmonics that are shrunk together; each later band is twice as wide


@dataclass(frozen=True, eq=False)
class Season:
    effects: FloatArray  # by phase, from the start of the series; they add up to 0
    n_parameters: float  # fewer than the phases, as it is shrunk
    strength: float  # the share of the variance around the trend that it explains


def _weights(ratios: FloatArray) -> FloatArray:
    weights, first, stop = np.empty(len(ratios)), 0, _FIRST_BAND
    while first < len(ratios):
        weights[first:stop] = 1 - 1 / max(mean(ratios[first:stop]), 1.0)
        first, stop = stop, 2 * stop
    return weights


def _from_under_two_cycles(y: FloatArray, period: int) -> Season:
    """Only a user can vouch for such a season. The phases that have come twice show the trend and the noise."""
    changes, phase = y[period:] - y[:-period], np.arange(len(y)) % period
    level = y - np.arange(len(y)) * (median(changes) / period if len(changes) else 0.0)
    means = np.bincount(phase, level, period) / np.maximum(np.bincount(phase, minlength=period), 1)
    effects = means - median(means)
    noise = variance(changes) / 2 if len(changes) > 1 else 0.0
    trust = 1 - noise / np.maximum(np.maximum(effects**2, variance(effects)), noise + 1e-300)
    return Season(trust * effects - mean(trust * effects), float(trust.sum()) / 2, 0.0)


def profiles(x: FloatArray, periods: Periods) -> list[Season]:
    """Each season of what the shorter ones leave."""
    return list(_profiles(x.tobytes(), periods)) if periods else []


@lru_cache(4)  # the members of a blend ask for the same, in plain units or in logarithms
def _profiles(values: bytes, periods: Periods) -> list[Season]:
    x = np.frombuffer(values)
    y, found = bridged(x.copy()), []
    for period in periods:
        phase = np.arange(len(y)) % period
        if len(y) < MIN_CYCLES * period:
            found.append(_from_under_two_cycles(y, period))
            y = y - found[-1].effects[phase]
            continue
        standing_out = peaks(y, period)
        standing_out -= mean(standing_out)
        y = y - standing_out[phase]
        detrended = y - moving_average(y, period)
        trust = np.where(np.isnan(x), 1e-6, 1.0)
        trust[: period // 2] *= 0.5  # the trend is continued there, not measured
        trust[len(y) - period // 2 :] *= 0.5
        means = np.bincount(phase, trust * detrended) / np.bincount(phase, trust)
        weights = _weights(harmonics(standardise(y), period).ratios)
        effects = np.fft.irfft(np.fft.rfft(means) * np.concatenate([[0.0], weights]), period)
        strength = 1 - variance(detrended - means[phase]) / (variance(detrended) + 1e-300)
        found.append(Season(effects + standing_out, min(2 * weights.sum(), period - 1), strength))
        y = y - effects[phase]
    return found


def seasonal_effect(seasons: list[Season], times: IntArray) -> FloatArray:
    return sum((season.effects[times % len(season.effects)] for season in seasons), start=np.zeros(times.shape))


@dataclass(frozen=True, eq=False)
class Adjusted(Fit):
    """A fit to a series without its fixed seasons, which are put back into the forecasts."""

    inner: Fit
    seasons: list[Season]
    multiplicative: bool = False  # if so, the profiles are of the logarithm

    @property
    def settings(self) -> Mapping[str, object]:
        return self.inner.settings

    @property
    def n_parameters(self) -> int:
        return self.inner.n_parameters + round(sum(season.n_parameters for season in self.seasons))

    def from_origins(self, x: FloatArray, origins: IntArray, horizon: int) -> FloatArray:
        forecasts = self.inner.from_origins(adjust(x, self.seasons, self.multiplicative), origins, horizon)
        if not self.seasons:
            return forecasts
        effect = seasonal_effect(self.seasons, origins + np.arange(horizon)[:, None])
        return forecasts * np.exp(effect) if self.multiplicative else forecasts + effect


def adjust(x: FloatArray, seasons: list[Season], multiplicative: bool = False) -> FloatArray:
    if not seasons:
        return x
    effect = seasonal_effect(seasons, np.arange(len(x)))
    return x / np.exp(effect) if multiplicative else x - effect
