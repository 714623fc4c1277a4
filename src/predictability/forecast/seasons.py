"""Which seasons a training part has.

Over k whole cycles, a season of period m shows in the periodogram at every k-th frequency and nowhere else. So its
harmonics are compared with the frequencies beside them, which needs no model of the noise.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from numbers import Integral

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.special import fdtrc

from predictability.errors import PredictabilityError
from predictability.forecast.spread import spread_grows_with_level
from predictability.forecast.traits import bridged, launch
from predictability.numerics.arrays import FloatArray, count_observed, whole_number
from predictability.numerics.autocovariance import lagged_products
from predictability.numerics.kernels import kernel
from predictability.numerics.outliers import outlier_limit
from predictability.numerics.summaries import mean, median, snap, variance

Periods = tuple[int, ...]
Period = int | Sequence[int] | None

MIN_CYCLES = 2
MAX_PERIOD = 100_000
MOST_SEASONS = 3
_LEVEL = 0.015  # of the test of a season that the calendar suggests
_PEAK_LEVEL = 0.1  # the chance that so many outliers as there are fall in one phase
_PEAK_STEPS = 2  # that a peak may last
_SEARCH_LEVEL = 0.003  # over all the periods that a series without dates could have
_SEARCH_CYCLES = 3
_MULTIPLES, _MULTIPLE_LEVEL = (2, 3, 4, 5, 7, 12), 1e-3
_MERGED = 4  # a season of at most this many shorter ones takes their place
_SAMPLE = 20_000  # latest values; a longer season is tested on four of its cycles
_NEIGHBOURS = 24  # frequencies whose mean power is the noise at a harmonic
_SMOOTH_SHAPES = (2, 8)  # numbers of harmonics that are tested alone, besides all of them


@dataclass(frozen=True, eq=False)
class Harmonics:
    period: int
    ratios: FloatArray  # of each harmonic's power to that of the noise around it; about 1 without a season
    cycles: int

    def p_value(self) -> float:
        """Of F tests on the first few harmonics and on all, with Bonferroni's correction."""
        counts = [count for count in _SMOOTH_SHAPES if 2 * count <= len(self.ratios)] + [len(self.ratios)]
        return len(counts) * min(map(self._p_value, counts))

    def _p_value(self, count: int) -> float:
        between = self.cycles - 1  # frequencies from one harmonic to the next
        above = min(2 * count, self.period - 1)
        below = min(2 * min(count * _NEIGHBOURS, count * between + _NEIGHBOURS), between * self.period)
        return float(fdtrc(above, below, mean(self.ratios[:count])))


def _about_a_line(y: FloatArray) -> FloatArray:
    time = np.arange(-(len(y) - 1) / 2, len(y) / 2)
    return np.asarray(y - mean(y) - time * (time @ y / (time @ time)))


@kernel
def _about_phase_means(y: FloatArray, period: int) -> FloatArray:
    rest = np.empty(len(y))
    for phase in range(period):
        total, count = 0.0, 0
        for t in range(phase, len(y), period):
            total, count = total + y[t], count + 1
        for t in range(phase, len(y), period):
            rest[t] = y[t] - total / count
    return rest


def _whitened(y: FloatArray, period: int) -> FloatArray:
    """Without a line and the persistence of one lag, and with spikes cut down. Whole cycles, up to the end."""
    z = _about_a_line(y)
    rest = _about_phase_means(z, period)
    persistence = max(float(rest[1:] @ rest[:-1] / (rest @ rest + 1e-20)), 0.0)  # a negative one hides a two-cycle
    white = np.concatenate([[0.0], z[1:] - persistence * z[:-1]])[len(z) % period :]
    limit = 2 * np.sort(np.abs(white))[9 * len(white) // 10]
    return np.minimum(np.maximum(white, -limit), limit) if limit > 1e-6 else white


@kernel
def _over_noise(power: FloatArray, period: int, cycles: int, rounding: float) -> FloatArray:
    """Each harmonic's power over the mean at the nearest frequencies that are no harmonics."""
    noise, count = np.zeros(len(power) + 1), 0  # running totals
    for frequency in range(len(power)):
        if frequency % cycles:
            noise[count + 1] = noise[count] + power[frequency]
            count += 1
    width, ratios = min(_NEIGHBOURS, count), np.empty(period // 2)
    for harmonic in range(1, len(ratios) + 1):
        first = min(max(harmonic * (cycles - 1) - width // 2, 0), count - width)
        ratios[harmonic - 1] = power[harmonic * cycles] / ((noise[first + width] - noise[first]) / width + rounding)
    return ratios


def harmonics(y: FloatArray, period: int, beyond: int = 1) -> Harmonics:
    """`y` has no gaps, a spread of about 1, and two cycles. Harmonics of the shorter season `beyond` are left out."""
    white = _whitened(y[-max(_SAMPLE, 4 * period) :], period)
    cycles = len(white) // period
    ratios = _over_noise(np.abs(np.fft.rfft(white)) ** 2, period, cycles, 1e-12 * len(white))
    return Harmonics(period, ratios[np.arange(1, len(ratios) + 1) * beyond % period > 0], cycles)


def moving_average(y: FloatArray, period: int) -> FloatArray:
    """The centred mean over one cycle, continued in straight lines to the ends."""
    sums = np.concatenate([[0.0], y]).cumsum()
    means = (sums[period:] - sums[:-period]) / period
    if period % 2 == 0:
        means = (means[1:] + means[:-1]) / 2
    span = min(period, len(means) - 1)
    steps = np.arange(1, period // 2 + 1) / span
    before = means[0] - (means[span] - means[0]) * steps[::-1]
    after = means[-1] + (means[-1] - means[-1 - span]) * steps
    return np.concatenate([before, means, after])


def _without(y: FloatArray, period: int) -> FloatArray:
    trend = moving_average(y, period)
    return trend + _about_phase_means(y - trend, period)


def _suspects(white: FloatArray) -> set[int]:
    """The lags of the highest peaks of autocorrelation, and the periods of those of the periodogram."""
    longest = len(white) // _SEARCH_CYCLES
    products = lagged_products(white, longest + 1)
    peaks = 2 + np.flatnonzero((products[2:-1] > products[1:-2]) & (products[2:-1] >= products[3:]))
    lags = peaks[np.argsort(-products[peaks], kind="stable")[:3]]
    size = 8 << len(white).bit_length()
    power = np.abs(np.fft.rfft(white, size))
    slowest = math.ceil(size / longest)
    line = size / (slowest + int(power[slowest:].argmax()))
    common = math.gcd(*lags.tolist())  # the peaks of a sharp season are all its multiples, and any may be the highest
    periods = {*lags.tolist(), common, *(round(line * multiple) for multiple in (1, 2, 3))}
    return {period for period in periods if 2 <= period <= longest}


def _explained(values: FloatArray, period: int) -> float:
    """What a mean for each phase gains, by the Bayesian information criterion."""
    ratio = (variance(values) + 1e-12) / (variance(_about_phase_means(values, period)) + 1e-12)
    return len(values) * math.log(ratio) - period * math.log(len(values))


def _search(y: FloatArray) -> Periods:
    """The clearest season, and then any of its multiples: a year whose halves differ, or the week over a day."""
    if not y.any():
        return ()
    level = _SEARCH_LEVEL / min(len(y), _SAMPLE) * _SEARCH_CYCLES
    # A slow wave shows best about a line, and a sharp one after whitening, so both count.
    straight, white = _about_a_line(y[-_SAMPLE:]), _whitened(y[-_SAMPLE:], 1)
    gains = {period: _explained(straight, period) + _explained(white, period) for period in _suspects(white)}
    suspects = sorted(gains, key=lambda period: (-gains[period], period))
    found = list(islice((period for period in suspects if harmonics(y, period).p_value() < level), 1))
    while found and len(found) < MOST_SEASONS:
        y = _without(y, found[-1])
        longer = [found[-1] * multiple for multiple in _MULTIPLES if found[-1] * multiple * _SEARCH_CYCLES <= len(y)]
        tests = {period: harmonics(y, period, beyond=found[-1]).p_value() for period in longer}
        best = next((period for period, p_value in tests.items() if p_value < _MULTIPLE_LEVEL), None)
        if best is None:
            break
        found = [*found[:-1], best] if best <= _MERGED * found[-1] else [*found, best]
    return tuple(found)


def peaks(y: FloatArray, period: int) -> FloatArray:
    """By phase: how far it stands out, if it has been an outlier in every cycle. Harmonics would cut it down."""
    steps = np.diff(y)
    steps -= median(steps)
    if np.count_nonzero(np.abs(steps) > (limit := outlier_limit(steps))) < MIN_CYCLES:  # most series, at once
        return np.zeros(period)
    around = sliding_window_view(np.pad(y, _PEAK_STEPS, "reflect"), 2 * _PEAK_STEPS + 1)
    departures = y - np.sort(around)[:, _PEAK_STEPS]
    far = np.abs(departures) > limit
    phase = np.arange(len(y)) % period
    cycles = np.bincount(phase, minlength=period)
    always = (cycles >= MIN_CYCLES) & (np.abs(np.bincount(phase, far * np.sign(departures), period)) == cycles)
    always &= period * far.mean() ** cycles < _PEAK_LEVEL
    return np.where(always, np.bincount(phase, departures, period) / np.maximum(cycles, 1), 0.0)


def find_seasons(train: FloatArray, candidates: Iterable[int] | None = None) -> Periods:
    """Those of the `candidates` that `train` confirms, shortest first. Without any, they are found from the values."""
    x = train[launch(train) :]
    if count_observed(x) < 4 * MIN_CYCLES:
        return ()
    # Logarithms show a season that grows with the level, and plain values one that small values would drown.
    views = [bridged(snap(view)) for view in ([np.log(x), x] if np.fmin.reduce(x) > 0 else [x])]
    if candidates is None:
        return _search(views[0 if len(views) > 1 and spread_grows_with_level(x, ()) else -1])
    confirmed: list[int] = []
    for period in fitting(sorted(candidates), x):
        tests = (harmonics(y, period, beyond=max(confirmed, default=1)).p_value() for y in views)
        if any(p_value < _LEVEL for p_value in tests) or peaks(views[-1], period).any():
            confirmed.append(period)
            views = [_without(y, period) for y in views]
    return tuple(confirmed)


def seasons_of(train: FloatArray, candidates: Periods, dated: bool) -> tuple[Periods, bool]:
    """The seasons, and whether the calendar vouches for them. The values are searched only if there are no dates."""
    confirmed = find_seasons(train, candidates) if candidates else ()
    return (confirmed, True) if confirmed or dated else (find_seasons(train), False)


def fitting(periods: Iterable[int], x: FloatArray) -> Periods:
    """The periods of which `x` has enough cycles to estimate a season."""
    count = count_observed(x)
    return tuple(period for period in periods if period > 1 and count >= MIN_CYCLES * period + (period < 4) * 2)


def check_periods(period: object) -> Periods:
    """One period or several, as a user gives them. A period of 1 is no season."""
    given = [period] if isinstance(period, Integral | str) or not isinstance(period, Iterable) else list(period)
    periods = sorted({whole_number("period", one, 1, MAX_PERIOD) for one in given} - {1})
    if len(periods) > MOST_SEASONS:
        raise PredictabilityError(f"period takes at most {MOST_SEASONS} seasons, got {len(periods)}")
    return tuple(periods)


def seasons_for(train: FloatArray, period: Period) -> Periods:
    return find_seasons(train) if period is None else check_periods(period)
