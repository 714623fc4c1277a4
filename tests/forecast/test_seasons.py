import numpy as np
import pytest
from pytest import approx
from scipy.signal import lfilter
from scipy.stats import binomtest

import predictability as pr
from predictability.forecast.decomposition import profiles
from predictability.forecast.seasonal_median import fit_seasonal_median
from predictability.forecast.seasons import _over_noise, find_seasons
from predictability.forecast.shocks import find_shocks
from predictability.forecast.traits import is_intermittent, launch


def seasonless(rng, n):
    e = rng.normal(size=n)
    return [e, e.cumsum(), lfilter([1], [1, -0.7], e), np.exp(0.02 * np.arange(n) + 0.1 * e), rng.poisson(0.5, n) * 1.0]


@pytest.mark.parametrize(("candidates", "n"), [((12,), 60), ((7, 365), 1100), (None, 200)])
def test_seasons_are_seldom_invented(candidates, n):
    """Each candidate is tested at 1.5%, on the values and on their logarithms. A search has that level as a whole."""
    rng = np.random.default_rng(0)
    invented = [bool(find_seasons(x, candidates)) for _ in range(60) for x in seasonless(rng, n)]
    level = 2 * 0.015 * len(candidates) if candidates else 0.015
    assert binomtest(sum(invented), len(invented), level, alternative="greater").pvalue > 0.05


@pytest.mark.parametrize("period", [2, 4, 7, 12, 24, 52, 100])
@pytest.mark.parametrize("shape", ["sine", "profile", "peak"])
def test_a_season_is_found_without_dates(period, shape):
    rng, t = np.random.default_rng(period), np.arange(max(10 * period, 80))
    shapes = {"sine": np.cos(2 * np.pi * t / period), "profile": rng.normal(size=period)[t % period]}
    x = 0.01 * t + (shapes | {"peak": 4.0 * (t % period == 1)})[shape] + rng.normal(0, 0.2, len(t))
    x[rng.integers(len(t), size=3)] = np.nan
    assert find_seasons(x) == (period,)


def test_only_the_seasons_that_are_there_are_confirmed():
    rng, t = np.random.default_rng(0), np.arange(1200)
    daily = np.sin(2 * np.pi * t / 24) + rng.normal(0, 0.3, 1200)
    assert find_seasons(daily, (24, 168, 8766)) == find_seasons(daily) == (24,)
    weekly = daily - (t % 168 >= 120)
    assert find_seasons(weekly, (24, 168, 8766)) == find_seasons(weekly) == (24, 168)


def test_a_smooth_year_is_estimated_from_three_noisy_ones():
    t = np.arange(3 * 365)
    wave = np.sin(2 * np.pi * t / 365)
    (profile,) = profiles(wave + np.random.default_rng(0).normal(size=len(t)), (365,))
    assert np.std(profile.effects - wave[:365]) < 0.2  # the means of each day alone would have 0.58
    assert profile.n_parameters < 40


def test_seasonal_naive_repeats_the_last_observed_cycle():
    result = pr.backtest([1, 2, 3, 4, np.nan, 6, 7, 8], "seasonal_naive", 0.75, horizon=4, period=3)
    assert result.forecast.T.tolist() == [[4, 2, 6, 4], [2, 6, 7, 2]]


@pytest.mark.parametrize(
    ("x", "start"),
    [
        ([0] * 30 + [3, 4, 2, 5] * 5, 30),
        ([0] * 6 + [1, 0, 0, 0] * 9, 0),
        ([0] * 6 + [5] * 6 + [0] * 6, 0),
        ([0] * 9, 0),
    ],
)
def test_a_launch_is_told_from_a_pause(x, start):
    assert launch(np.array(x, dtype=float)) == start


def test_zeros_before_a_launch_are_not_intermittent():
    rng = np.random.default_rng(0)
    assert not is_intermittent(np.append(np.zeros(300), rng.poisson(3, 100)))
    assert is_intermittent(rng.poisson(0.5, 200) * 1.0)
    assert not is_intermittent(rng.poisson(1.0, 200) * 1.0)
    assert not is_intermittent(rng.poisson(0.3, 200) * rng.choice([-1.0, 1.0], 200))


def test_spikes_are_told_from_shifts_and_from_seasonal_peaks():
    t = np.arange(140)
    x = 10 + 30.0 * (t % 7 == 6) + np.random.default_rng(0).normal(size=140)
    assert find_shocks(x, (7,)).clean(x).values == approx(x)
    shocked = x + 500 * (t == 50) + 200 * (t >= 100)
    shocks = find_shocks(shocked, (7,))
    cleaned = shocks.clean(shocked)
    assert shocks.spikes == (50,)
    assert list(np.flatnonzero(np.isnan(cleaned.values))) == [50, 100]  # a new level shows at its second value
    assert cleaned.values[101:] == approx(x[101:], abs=4)
    assert cleaned.levels[-1] == approx(200, abs=4)


def test_the_latest_jump_of_a_walk_is_believed_and_that_of_noise_is_not():
    e = np.random.default_rng(0).normal(size=200)
    assert find_shocks(e, ()).wary
    assert not find_shocks(e.cumsum(), ()).wary


def test_a_holiday_does_not_enter_the_seasonal_median():
    x = np.tile([5.0, 7, 9, 2], 30) + np.random.default_rng(0).normal(0, 0.1, 120)
    x[[113, 117]] = 0, np.nan
    forecasts = fit_seasonal_median(x, (4,)).from_origins(x, np.array([120]), 8)[:, 0]
    assert forecasts == approx([5, 7, 9, 2] * 2, abs=0.25)


def test_a_season_on_a_steep_line_is_not_halved():
    assert find_seasons(np.tile([1.0, 5, 2, 9], 25) + np.arange(100)) == (4,)


@pytest.mark.parametrize("cycle", [[0, 1], [0, 1, 5], [3, 0, 1, 0, 4]])
def test_a_clean_short_cycle_is_not_taken_for_a_multiple(cycle):
    for seed in range(5):
        x = np.tile(cycle, 500) + np.random.default_rng(seed).normal(0, 0.05, 500 * len(cycle))
        assert find_seasons(x) == (len(cycle),)


@pytest.mark.parametrize(("period", "cycles"), [(2, 9), (7, 2), (12, 10), (24, 3)])
def test_a_harmonic_is_set_against_the_nearest_other_frequencies(period, cycles):
    power = np.random.default_rng(period).exponential(size=period * cycles // 2 + 1)
    others = [k for k in range(len(power)) if k % cycles]
    for harmonic, ratio in enumerate(_over_noise(power, period, cycles, 0.0), 1):
        nearest = sorted(others, key=lambda k: abs(k - harmonic * cycles))[:24]
        assert ratio == pytest.approx(power[harmonic * cycles] / power[nearest].mean())
