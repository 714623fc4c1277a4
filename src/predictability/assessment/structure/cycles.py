"""Fixed cycles: spectral lines, as opposed to the peaks of a damped or drifting oscillation.

Lines are taken out one by one. They count if the series is better described, by BIC, as those lines plus an
autoregression than as an autoregression alone (Kavalieris and Hannan 1994), and if the strongest keeps its phase.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from predictability.forecast.autoregression import fit_ar
from predictability.numerics.arrays import FloatArray, count_observed, gaps_as_zeros, observed
from predictability.numerics.outliers import outlier_limit
from predictability.numerics.summaries import location_and_scale, mean, median, standardise, variance

_SAMPLE = 100_000
_MAX_LINES = 24
_MIN_CYCLES = 3
_EXACT = 1e-4  # lines that leave this share of the variance need no test, and would tie with an autoregression
_LEAST_GROWTH = 0.1  # the spread of the logarithms, under which they are nearly a linear function of the values
_FIRM = 7.0  # times the power of noise, above which a harmonic belongs to the cycle
_FASTEST_WAVE = 4.0  # samples
_IN_TUNE = 0.1  # cycles by which a harmonic may slip over the whole series
_STEADY_PHASE_SD, _NOISY_PHASE_SD = 0.35, 0.8  # radians: what a fixed cycle may show at all, and under loud noise
_PHASE_OVER_AMPLITUDE = 2.5  # noise alone gives a ratio of 1 between their scatters, which eight stretches blur
_AS_GOOD = 1.05  # times the variance that the best fit leaves, within which a whole period is preferred
_FEWEST_VALUES = 24
_DOMINANT = 0.6  # of the variance of the changes: a confirmed season that explains this much needs no other test


@dataclass(frozen=True)
class _CycleFit:
    """The cycles as spectral lines, or as a mean at each phase."""

    rest: FloatArray  # what it leaves
    parameters: int  # a frequency is sharp enough to count as three
    period: float


def _next_line(tapered: FloatArray) -> float | None:
    """The frequency, in cycles a sample, of the highest peak that stands far above its surroundings."""
    n = len(tapered)
    size = 2 << (n - 1).bit_length()
    power = np.abs(np.fft.rfft(tapered, size)) ** 2 + 1e-300
    width = min(max(round(24 * size / n), size // 512), size // 4)
    blocks = np.partition(power[: len(power) // width * width].reshape(-1, width), width // 2, axis=1)[:, width // 2]
    background = np.exp(np.interp(np.arange(len(power)), (np.arange(len(blocks)) + 0.5) * width, np.log(blocks)))
    mirrored = np.concatenate([power, power[-2:-1]])
    peak = (power >= mirrored[1:]) & (power >= np.roll(power, 1)) & (power > 1.5 * (math.log(n) + 2) * background)
    peak[: math.ceil((_MIN_CYCLES - 0.2) * size / n)] = False
    if not peak.any():
        return None
    index = int(np.argmax(power * peak))
    left, middle, right = np.log(mirrored[index - 1 : index + 2])
    return (index + 0.5 * float((left - right) / min(left - 2 * middle + right, -1e-12))) / size


def _fit_line(residual: FloatArray, taper: FloatArray, frequency: float) -> tuple[float, FloatArray]:
    """Least squares under the taper, with a Gauss-Newton step on the frequency. Returns it, and the fitted wave."""
    t = np.arange(len(residual)) - (len(residual) - 1) / 2
    if alternates := frequency > 0.5 - 0.5 / len(t):  # such a wave has a sign but no phase, and cannot be refined
        frequency = 0.5
    for refining in (not alternates, False):
        angle = 2 * np.pi * frequency * t
        basis = np.array([np.cos(angle), np.sin(angle)])
        weighted = basis * taper
        a, b = np.linalg.solve(weighted @ basis.T + 1e-9 * np.eye(2), weighted @ residual)
        wave = a * basis[0] + b * basis[1]
        if refining:
            slope = 2 * np.pi * t * (b * basis[0] - a * basis[1])
            step = (taper * slope) @ (residual - wave) / ((taper * slope) @ slope + 1e-12)
            frequency = min(frequency + min(max(float(step), -0.25 / len(t)), 0.25 / len(t)), 0.5)
    return frequency, wave


def _keeps_phase(z: FloatArray, frequency: float) -> bool:
    """Whether the phase at `frequency`, in up to eight stretches, stays put or moves no more than noise moves it."""
    parts = min(max(int(len(z) * frequency / 3), 1), 8)
    length = len(z) // parts
    t = np.arange(parts * length).reshape(parts, length)
    stretches = (z[t] - z[t].mean(axis=1, keepdims=True)) * np.hanning(length + 2)[1:-1]
    amplitudes = (stretches * np.exp(-2j * np.pi * frequency * t)).sum(axis=1)
    aligned = amplitudes / amplitudes.mean()
    # Added noise moves the amplitude as much as the phase; drift moves mostly the phase.
    phase_sd = location_and_scale(np.angle(aligned))[1]
    amplitude, amplitude_sd = location_and_scale(np.abs(aligned))
    from_noise = min(_PHASE_OVER_AMPLITUDE * amplitude_sd / amplitude, _NOISY_PHASE_SD)
    return phase_sd < max(_STEADY_PHASE_SD, from_noise)


def _lines(z: FloatArray, seen: FloatArray) -> tuple[list[float], FloatArray]:
    """The frequencies of the lines, strongest first, and what they leave."""
    taper, rest = np.hanning(len(z) + 2)[1:-1] * seen, z.copy()
    frequencies: list[float] = []
    while len(frequencies) < min(_MAX_LINES, len(z) // 12) and variance(rest) > 1e-3 * _EXACT * variance(z):
        if (frequency := _next_line(rest * taper)) is None:
            break
        frequency, wave = _fit_line(rest, taper, frequency)
        frequencies.append(frequency)
        rest -= wave * seen
    return frequencies, rest


def _fundamental(frequencies: Sequence[float], length: int) -> float:
    """The period of which the two strongest lines are harmonics, or else that of the strongest."""
    for multiple in range(1, 7) if len(frequencies) > 1 else ():
        period = multiple / frequencies[0]
        nearest_harmonic = round(frequencies[1] * period) / period
        if _MIN_CYCLES * period <= length and abs(frequencies[1] - nearest_harmonic) * length < _IN_TUNE:
            return period
    return 1 / frequencies[0]


def _fit_season(z: FloatArray, seen: FloatArray, frequencies: list[float], seasons: Sequence[int]) -> _CycleFit | None:
    """The mean at each phase of the best whole period, for shapes with more harmonics than lines are taken."""
    n = len(z)
    periods = {*seasons, *(round(multiple / frequency) for frequency in frequencies[:3] for multiple in range(1, 13))}
    spacing = np.diff(np.sort(frequencies))
    periods |= {round(1 / gap) for gap in spacing[spacing > 2 / n]}
    best: tuple[float, FloatArray, float] | None = None
    for period in sorted(period for period in periods if 2 <= period <= n // _MIN_CYCLES):
        phase = np.arange(n) % period
        profile = np.bincount(phase, z) / np.maximum(np.bincount(phase, seen), 1)
        noise = mean(seen * (z - profile[phase]) ** 2) + 1e-20
        criterion = n * math.log(noise) + period * math.log(n)
        if best is None or criterion < best[0]:
            best = criterion, profile, noise
    if best is None:
        return None
    _, profile, noise = best
    power = np.abs(np.fft.rfft(profile)[1:]) ** 2 * n / len(profile) ** 2
    harmonics = 1 + np.flatnonzero(power >= min(max(_FIRM * noise, _EXACT * power.max()), power.max()))
    rest = z - np.resize(profile, n) * seen
    return _CycleFit(rest, len(profile) + 1, len(profile) / int(np.gcd.reduce(harmonics)))


def _strongest_frequency(wave: FloatArray) -> float:
    size = 8 << len(wave).bit_length()
    return int(np.abs(np.fft.rfft(wave, size))[1:].argmax() + 1) / size


def _detrended(x: FloatArray) -> FloatArray:
    """In standard units, less a parabola."""
    z, seen = standardise(x), ~np.isnan(x)
    t = np.arange(len(x)) - seen.nonzero()[0].mean()
    powers = np.array([np.ones(len(t)), t / len(t), (t / len(t)) ** 2])
    known = powers * seen
    return np.asarray(z - np.linalg.solve(known @ powers.T, known @ gaps_as_zeros(z)) @ powers)


def _without_outliers(x: FloatArray) -> FloatArray:
    """With gaps for values far from the rest, unless they come often enough to be the peaks of a cycle."""
    rest = _detrended(x)
    deviations = np.abs(rest - median(rest))
    far = deviations > outlier_limit(deviations) + 1e-9
    if not far.any():
        return x
    if far.sum() >= _MIN_CYCLES:
        steps = np.diff(np.flatnonzero(far & ~np.roll(far, 1)))
        regular = len(steps) > 1 and 2 * np.sum(np.abs(steps - np.median(steps)) <= 1) > len(steps)
        if regular or far.mean() > 0.05:
            return x
    return np.where(far, np.nan, x)


def _swings_grow_with_level(x: FloatArray) -> bool:
    """Whether steps are more even in logarithms, from one sixth of the series to another."""
    values = observed(x)
    if values.min() <= 0 or np.log(values).std() < _LEAST_GROWTH:
        return False
    sixths = values[: len(values) // 6 * 6].reshape(6, -1)
    plain, logged = (np.log(np.abs(np.diff(form)).mean(axis=1) + 1e-300).std() for form in (sixths, np.log(sixths)))
    return bool(logged < plain)


def _as_season(period: float, seasons: Sequence[int]) -> float:
    """A fast line that is a harmonic of a confirmed season, such as 2.4 months, is no cycle of its own."""
    for season in seasons if period < _FASTEST_WAVE else ():
        if (harmonic := round(season / period)) and abs(season / period - harmonic) < 0.02:
            return float(season)
    return period


def find_period(x: FloatArray, seasons: Sequence[int] = ()) -> float | None:
    """The period, in samples, of the fixed cycle of a series that is not constant; or None. `seasons` are suspects."""
    x = x[-_SAMPLE:]
    if count_observed(x) < _FEWEST_VALUES or not np.ptp(observed(x)):
        return None
    x = _without_outliers(np.log(x) if _swings_grow_with_level(x) else x)
    detrended, seen = _detrended(x), 1.0 * ~np.isnan(x)
    z = gaps_as_zeros(detrended)
    if variance(z) < 1e-20:
        return None
    frequencies, rest = _lines(z, seen)
    fits = [_CycleFit(rest, 5 * len(frequencies), _fundamental(frequencies, len(z)))] if frequencies else []
    if seasonal := _fit_season(z, seen, frequencies, seasons):
        fits.append(seasonal)
    if not fits:
        return None
    if not _keeps_phase(z, frequencies[0] if frequencies else _strongest_frequency(z - fits[0].rest)):
        return None

    def criterion(fit: _CycleFit) -> float:
        return fit_ar(np.where(seen, fit.rest, np.nan)).bic + fit.parameters * math.log(0.75 * len(z))

    criteria = [criterion(fit) for fit in fits]
    best = fits[int(np.argmin(criteria))]
    dominant = seasonal and seasons and variance(np.diff(seasonal.rest)) < (1 - _DOMINANT) * variance(np.diff(z))
    if not dominant and variance(best.rest) > _EXACT * variance(z) and min(criteria) >= fit_ar(detrended).bic:
        return None
    if seasonal and variance(seasonal.rest) < _AS_GOOD * variance(best.rest):
        return seasonal.period  # a whole period is exact, where a line's is an estimate
    return _as_season(best.period, seasons)
