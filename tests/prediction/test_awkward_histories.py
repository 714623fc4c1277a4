"""Launches, spikes, shocks, closed times and short histories, each with the forecast that a person would make."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import predictability as pr

pytestmark = pytest.mark.filterwarnings("ignore::predictability.PredictabilityWarning")
FIGURES = ["forecast", "mean", "low", "high"]
SEEDS = pytest.mark.parametrize("seed", range(4))


def dated(values, step, start="2019-01-01"):
    return pd.Series(values, pd.date_range(start, periods=len(values), freq=step), name="y")


def held(result, actual):
    return ((result.low <= actual) & (actual <= result.high)).to_numpy()


@pytest.mark.parametrize(
    "sales", [[48, 55, 51, 50], [7, 9, 8, 12, 10, 9, 11], list(100 + 9 * np.sin(np.arange(30) ** 2))]
)
def test_zeros_before_a_launch_change_nothing(sales):
    launched, alone = pr.predict([0] * 150 + sales, 3), pr.predict(sales, 3)
    assert launched[FIGURES].to_numpy() == approx(alone[FIGURES].to_numpy(), rel=0.02)
    assert min(sales) <= launched.forecast[0] <= max(sales)
    assert 0.05 < (launched.high - launched.low)[0] / launched.forecast[0] < 1


@SEEDS
@pytest.mark.parametrize(("factor", "step"), [(0, None), (2, None), (0, "D"), (2, "D")])
def test_four_values_make_a_new_level(seed, factor, step):
    y = np.random.default_rng(seed).poisson(100, 365)
    y[-4:] *= factor
    assert held(pr.predict(dated(y, step) if step else y, 3), 100 * factor).all()


@SEEDS
@pytest.mark.parametrize("place", [-1, -2, -3, -6])
def test_one_spike_moves_no_forecast(seed, place):
    y = np.random.default_rng(seed).normal(100, 3, 120)
    y[place] = 2000
    result = pr.predict(y, 6)
    assert result.forecast.to_numpy() == approx(100, abs=2.5)
    assert place == -1 or result.high.max() < 112


@SEEDS
def test_one_last_value_is_not_yet_a_level_and_the_interval_allows_for_both(seed):
    y = np.append(np.random.default_rng(seed).uniform(0.2, 0.9, 300), 4.4)
    result = pr.predict(y, 4)
    assert (result.forecast < 1).all()
    assert held(result, 0.55).all() and held(result, 4.4).all()


def test_a_walk_after_a_constant_stretch_is_forecast_as_a_walk():
    y = np.append(np.full(700, 21.5), 21.5 + np.random.default_rng(7).normal(size=200).cumsum())
    row = pr.assess(y).iloc[0]
    assert row.mase_recommended < 1.3 * row.mase_random_walk


def test_five_smooth_values_have_a_modest_upper_limit():
    assert pr.predict([100, 120, 150, 170, 210], 12).high.max() < 5 * 210


def test_two_years_of_skewed_months_have_about_the_true_upper_limit():
    rng = np.random.default_rng(0)
    series = {i: dated(rng.gamma(1.2, 70, 24), "MS") for i in range(30)}
    highs = pr.predict(series, 12, jobs=1).high
    assert highs.median() == approx(233, rel=0.3)
    assert highs.max() < 4 * max(one.max() for one in series.values())


@pytest.mark.parametrize("years", [3, 6])
def test_a_june_that_stands_alone_has_its_own_interval(years):
    rng, june = np.random.default_rng(0), np.arange(12 * years + 12) % 12 == 5
    series = [june * rng.poisson(300, len(june)) for _ in range(40)]
    result = pr.predict({i: dated(y[:-12], "MS") for i, y in enumerate(series)}, 12, jobs=1)
    inside = held(result, np.concatenate([y[-12:] for y in series]))
    assert (result[result.lead != 6][FIGURES] == 0).all(axis=None)
    assert result.forecast[result.lead == 6].to_numpy() == approx(300, rel=0.2)
    assert inside[result.lead == 6].mean() >= 0.8


def test_the_spread_follows_the_phase_even_where_the_level_does_not():
    spread = np.where(np.arange(1007) % 7 == 2, 10.0, 1.0)
    y = 100 + 5 * np.sin(2 * np.pi * np.arange(1007) / 7) + spread * np.random.default_rng(0).normal(size=1007)
    result = pr.predict(dated(y[:1000], "D"), 7)
    assert ((result.high - result.low) / 2).to_numpy() == approx(1.645 * spread[1000:], rel=0.4)


def test_a_closed_day_and_a_closed_hour_stay_closed():
    rng = np.random.default_rng(0)
    days, hours = dated(rng.poisson(5000, 400), "D"), dated(rng.poisson(6, 24 * 50), "h")
    for sales, closed in ((days, lambda t: t.day_of_week == 6), (hours, lambda t: (t.hour < 8) | (t.hour > 17))):
        result = pr.predict(sales.where(~closed(sales.index), 0), 48)
        shut = closed(pd.DatetimeIndex(result.time))
        assert (result[shut][FIGURES] == 0).all(axis=None)
        assert result["mean"][~shut].mean() == approx(sales.mean(), rel=0.2)


def test_a_percentage_stays_under_100(tmp_path):
    shares = np.minimum(np.linspace(80, 99, 60) + np.random.default_rng(0).normal(0, 1, 60), 99.8)
    dated([f"{share:.1f}%" for share in shares], "MS").to_csv(tmp_path / "uptime.csv")
    assert pr.predict(tmp_path / "uptime.csv", 24).high.max() == 100
    full = np.minimum(np.random.default_rng(0).normal(95, 5, 200), 100)
    assert pr.predict(full, 5, level=0.99).high.max() == 100


@SEEDS
def test_a_total_that_has_never_fallen_does_not_fall(seed):
    total = np.random.default_rng(seed).poisson(np.tile([0.5, 0.5, 30], 30)).cumsum()
    result = pr.predict(total, 10, level=0.99)
    assert (np.diff(np.append(total[-1], result.low)) >= 0).all()


@pytest.mark.parametrize("weeks", [104, 110, 128])
def test_two_years_of_weeks_keep_their_season(weeks):
    rng = np.random.default_rng(weeks)
    truth = 100 + np.tile(rng.normal(0, 8, 52), 4)
    result = pr.predict(dated(truth[:weeks] + rng.normal(0, 2, weeks), "W"), 13)
    assert set(result.model) == {"combination"}
    assert np.abs(result.forecast - truth[weeks : weeks + 13]).mean() < 0.5 * np.abs(truth - 100).mean()


@SEEDS
@pytest.mark.parametrize(("step", "period", "length", "peak"), [("MS", 12, 20, 11), ("W", 52, 91, 46)])
def test_a_given_season_is_used_before_it_has_come_twice(seed, step, period, length, peak):
    truth = 100 + 80.0 * (np.arange(length + 12) % period == peak)
    result = pr.predict(
        dated(truth[:length] + np.random.default_rng(seed).normal(0, 3, length), step), 12, period=period
    )
    assert result.forecast.to_numpy() == approx(truth[length:], abs=20)


@SEEDS
@pytest.mark.parametrize("step", ["W", None])
def test_a_peak_of_one_week_that_came_twice_comes_again(seed, step):
    truth = 100 + 60.0 * (np.arange(158) % 52 == 46)
    y = truth[:146] + np.random.default_rng(seed).normal(0, 3, 146)
    result = pr.predict(dated(y, step), 12) if step else pr.predict(y, 12, period=52)
    assert result.forecast.to_numpy() == approx(truth[146:], abs=13)


@SEEDS
@pytest.mark.parametrize("months", [2, 24])
def test_a_shock_that_is_over_costs_no_more_than_a_gap(seed, months):
    t = np.arange(168)
    truth = 1000 * 1.03 ** (t / 12) * (1 + 0.25 * np.sin(2 * np.pi * t / 12))
    y = (truth * np.random.default_rng(seed).lognormal(0, 0.03, 168))[:156]
    y[133 - months : 133] *= 0.03
    result = pr.predict(dated(y, "MS"), 12)
    assert np.abs(result.forecast / truth[156:] - 1).mean() < 0.035
    assert ((result.high - result.low) / result.forecast).max() < 0.4


@SEEDS
def test_a_collapse_is_not_replayed_a_year_later(seed):
    days = pd.date_range("2019-01-01", "2021-02-15")
    since = (days - pd.Timestamp("2020-03-15")).days.to_numpy()
    level = 5000 * np.where(since < 0, 1, np.interp(since, [0, 14, 90, 150], [1, 0.03, 0.05, 0.35]))
    y = level * np.where(days.day_of_week == 5, 0.85, 1) * np.random.default_rng(seed).lognormal(0, 0.04, len(days))
    made = pr.predict(pd.Series(y, days), 70).forecast
    assert made.mean() == approx(1700, rel=0.15)
    assert made.min() > 1700 / 2  # a replay would fall to 50


@pytest.mark.parametrize("gaps", [0, 0.1])
def test_a_surge_that_ebbs_slowly_leaves_no_trace(gaps):
    rng, t = np.random.default_rng(0), np.arange(1000)
    y = 100 + rng.normal(size=1000) + 30 * (t >= 520) * 0.97 ** np.maximum(t - 520, 0)
    y[1:-1][rng.random(998) < gaps] = np.nan
    forecasts = pr.backtest(y, "combination", 0.5, horizon=10).forecast
    assert forecasts[:, -200:] == approx(100, abs=1.5)
