import math

import numpy as np
import pytest
import statsmodels.api as sm
from pytest import approx
from scipy.signal import lfilter
from scipy.stats import binomtest

import predictability as pr
from predictability.assessment.structure.cycles import find_period
from predictability.assessment.structure.nonlinearity import _Statistic, nonlinearity_p_values


def nonlinearity_p_value(*arguments):
    return nonlinearity_p_values(*arguments).either


def row(x):
    return pr.assess(x, models=["ar"]).iloc[0]


@pytest.mark.parametrize("length", [61, 100, 1000, 1001])
def test_a_two_cycle_has_period_two(length):
    for seed in range(5):
        assert find_period(np.arange(length) % 2 + np.random.default_rng(seed).normal(0, 0.05, length)) == 2


def test_a_season_that_grows_with_the_level():
    t, rng = np.arange(144), np.random.default_rng(0)
    x = np.exp(0.01 * t + rng.normal(0, 0.12, 12)[t % 12] + rng.normal(0, 0.02, 144).cumsum())
    assert tuple(row(x)[["structure", "cycle_period"]]) == ("periodic", 12)


@pytest.mark.parametrize("factor", [10, 1000])
def test_a_weekly_cycle_with_an_outlier(factor):
    x = np.resize([10, 12, 11, 13, 18, 25, 8.0], 210) + np.random.default_rng(0).normal(size=210)
    x[100] *= factor
    assert tuple(row(x)[["structure", "cycle_period"]]) == ("periodic", 7)


def test_the_period_is_the_cycles_and_not_its_strongest_harmonics():
    t, noise = np.arange(240), np.random.default_rng(0).normal(size=240)
    assert find_period(np.sin(2 * np.pi * t / 17.3) + 2 * np.sin(4 * np.pi * t / 17.3) + 0.2 * noise) == approx(
        17.3, 0.01
    )
    assert find_period(np.sin(2 * np.pi * t / 7.5) + 0.1 * noise) == approx(7.5, 0.01)
    assert find_period(50 * (t % 12 == 0) + noise) == 12


def test_an_orbit_that_flickers_in_its_last_bit_is_constant():
    x = [0.5]
    for _ in range(1500):
        x.append(x[-1] * math.exp(1.8 * (1 - x[-1])))
    assert len(set(x[1000:])) > 1
    assert tuple(row(x[1000:])[["structure", "wpe"]]) == ("constant", 0)
    assert "constant" in pr.max_lyapunov(x[1000:]).reason


def test_linear_is_said_only_where_nonlinearity_would_have_shown():
    x = pr.generate("ar", 1500)
    assert [row(x[:length]).structure for length in (150, 1500)] == ["undecided", "linear"]


def test_chaos_is_named_from_25_values():
    assert row(pr.generate("ricker", 25)).structure == "chaotic"


def test_the_statistic_is_the_robust_score_test_of_least_squares():
    x = pr.generate("threshold_ar", 300)
    z = (x - x.mean()) / x.std()
    t = np.arange(8, 300)
    linear = sm.add_constant(np.column_stack([t / 300, (t / 300) ** 2, *(z[t - lag] for lag in range(1, 9))]))
    a, b, c = (3 * np.tanh(z[t - lag] / 3) for lag in (1, 2, 3))
    errors, *terms = (
        sm.OLS(y, linear).fit().resid for y in (z[t], a * a, a * b, a * c, b * b, b * c, c * c, a**3, b**3, c**3)
    )
    wooldridge = len(t) - sm.OLS(np.ones(len(t)), np.transpose(terms) * errors[:, None]).fit().ssr
    assert _Statistic(x, 1)(x[None])[0, 0] == approx(wooldridge, rel=1e-5)


NULLS = {
    "linear": lambda e, season: lfilter([1], [1, -0.7], e),
    "transformed": lambda e, season: np.exp(lfilter([0.6], [1, -0.7], e)),
    "summed walk": lambda e, season: e.cumsum().cumsum(),
    "heavy tails": lambda e, season: lfilter([1], [1, -0.7], e**3),
    "share price": lambda e, season: np.exp((0.02 + 0.05 * e).cumsum()),
    "walk": lambda e, season: e.cumsum(),
    "spiky season": lambda e, season: 8 * season**3 + e,
    "growing season": lambda e, season: np.exp(np.arange(len(e)) / 100 + 0.3 * season + 0.05 * e),
}


@pytest.mark.parametrize("null", ["summed walk", "share price"])
def test_a_trend_does_not_pass_for_a_lack_of_time_reversal(null):
    rng = np.random.default_rng(2)
    alarms = sum(nonlinearity_p_value(NULLS[null](rng.normal(size=144), None)) <= 0.05 for _ in range(200))
    assert binomtest(alarms, 200, 0.05, alternative="greater").pvalue > 0.01


@pytest.mark.parametrize("null", NULLS)
def test_the_p_value_keeps_its_level(null):
    rng = np.random.default_rng(1)
    series = [NULLS[null](rng.normal(size=144), np.resize(rng.normal(size=12), 144)) for _ in range(60)]
    assert np.mean([nonlinearity_p_value(x, 12) <= 0.05 for x in series]) <= 0.1


def test_chaos_under_a_season_shows_once_the_surrogates_keep_the_season():
    x = np.tile(np.random.default_rng(0).normal(0, 10, 24), 8) + pr.generate("henon", 192)
    assert nonlinearity_p_values(x).in_the_mean > 0.05
    assert nonlinearity_p_value(x, 24) == 0.005


@pytest.mark.parametrize(
    ("system", "length", "noise"), [("henon", 100, 0.2), ("sine_ar", 100, 0), ("threshold_ar", 800, 0)]
)
def test_the_p_value_finds_nonlinearity_in_any_units_and_across_gaps(system, length, noise):
    x = pr.generate(system, length, noise=noise)
    x[[30, 31, 70]] = np.nan
    assert nonlinearity_p_value(x) == nonlinearity_p_value(1e9 * x) <= 0.01


def test_there_is_no_p_value_without_enough_values():
    assert math.isnan(row(np.random.default_rng(0).normal(size=15)).nonlinearity_p_value)


def test_sunspots_rise_faster_than_they_fall():
    assert row(pr.generate("sunspots")).nonlinearity_p_value == 0.005  # the least that 199 surrogates can give


def test_skewed_shocks_show_in_reverse_and_leave_a_series_linear():
    found = row(lfilter([1], [1, -0.8], np.random.default_rng(0).exponential(size=1500)))
    assert (found.structure, found.nonlinearity_p_value) == ("linear", 0.005)


def test_weekly_sales_with_holiday_peaks_are_not_chaotic():
    rng, week = np.random.default_rng(0), np.arange(143) % 52
    peaks = np.zeros(52)
    peaks[42:50] = 0.4, 0.1, 0.2, 0.35, 0.8, -0.1, -0.15, -0.2  # Thanksgiving to January
    noises = [rng.normal(0, size, 143) for size in rng.uniform(0.02, 0.08, 200)]
    stores = [np.exp(rng.uniform(0.3, 1) * peaks[week] + noise) for noise in noises]
    assert not any(pr.max_lyapunov(sales[:length]).chaotic for sales in stores for length in (70, 110, 143))
