"""Quantiles, totals and bounds, against distributions that are known."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.signal import lfilter
from scipy.stats import binomtest, norm, poisson

import predictability as pr

pytestmark = pytest.mark.filterwarnings("ignore::predictability.PredictabilityWarning")
LEADS = np.arange(1, 13)


def noise(length=4000, seed=0):
    return np.random.default_rng(seed).normal(size=length)


def test_quantiles_are_columns_and_agree_with_the_interval():
    result = pr.predict(10 + 2 * noise(), 2, level=0.8, quantiles=[0.1, 0.5, 0.9, 0.975])
    assert list(result.columns[7:11]) == ["q0.1", "q0.5", "q0.9", "q0.975"]
    assert result[["q0.1", "q0.5", "q0.9"]].to_numpy() == approx(result[["low", "forecast", "high"]].to_numpy())
    assert result.filter(like="q0").iloc[0].to_numpy() == approx(norm.ppf([0.1, 0.5, 0.9, 0.975], 10, 2), abs=0.4)


@pytest.mark.parametrize("phi", [-0.6, 0, 0.7, 1])
def test_the_total_of_an_autoregression(phi):
    x = lfilter([1], [1, -phi], noise())
    result = pr.predict(x, 12, total=True)
    spread = np.sqrt(np.cumsum(np.cumsum(float(phi) ** (LEADS - 1)) ** 2))
    assert ((result.high - result.low) / 2).to_numpy() == approx(1.645 * spread, rel=0.25)
    assert np.abs((result.forecast - x[-1] * np.cumsum(float(phi) ** LEADS)) / spread).max() < 0.35
    assert result["mean"].to_numpy() == approx(pr.predict(x, 12)["mean"].cumsum())


@pytest.mark.parametrize("rate", [0.3, 2, 50])
def test_the_demand_over_a_lead_time(rate):
    sales = np.random.default_rng(0).poisson(rate, 3000)
    last = pr.predict(sales, 14, total=True, quantiles=0.95).iloc[-1]
    assert 0.88 < poisson.cdf(last["q0.95"], 14 * rate) < 0.995
    assert last["mean"] == approx(14 * rate, rel=0.15)


def test_totals_go_on_where_the_history_is_too_short_to_measure_them():
    result = pr.predict(noise(60).cumsum(), 100, total=True)
    assert (np.diff(result.high - result.low) > 0).all()


@pytest.mark.parametrize("total", [False, True])
@pytest.mark.parametrize("level", [0.5, 0.9])
def test_intervals_hold_their_share(level, total):
    """One outcome from each series, so that they are independent."""
    rng, t = np.random.default_rng(0), np.arange(156)
    draws = [
        lambda: rng.normal(size=156).cumsum(),
        lambda: lfilter([1], [1, -0.6], rng.standard_t(4, 156)),
        lambda: 50 * 1.1 ** (t / 12) * (1 + 0.3 * np.sin(2 * np.pi * t / 12)) * rng.lognormal(0, 0.1, 156),
    ]
    series = np.array([draw() for draw in draws * 60])
    months = pd.DataFrame(series[:, :144].T, pd.date_range("2010", periods=144, freq="MS")).add_prefix("s")
    result = pr.predict(months, 12, level=level, total=total, models="combination", jobs=1)
    actual = (series[:, 144:].cumsum(axis=1) if total else series[:, 144:]).ravel()
    inside = ((result.low <= actual) & (actual <= result.high))[12 * np.arange(180) + np.arange(180) // 3 % 12]
    assert binomtest(int(inside.sum()), 180, level).pvalue > 0.01


def test_the_interval_is_that_of_the_latest_errors():
    for early, late in ((5, 1), (1, 5)):
        result = pr.predict(noise(300) * np.repeat([early, late], [190, 110]), 1)
        assert abs((result.high - result.low)[0] / 2 / 1.645 - late) < 1.5


def test_a_model_that_fits_its_own_values_too_well_gets_the_interval_of_new_ones():
    rng = np.random.default_rng(0)
    series = 5 * rng.normal(size=(400, 26))[:, np.arange(79) % 26] + rng.normal(size=(400, 79))
    result = pr.predict(dict(enumerate(series[:, :78])), 1, period=26, models="theta", level=0.5, jobs=1)
    # The mean of three cycles adds a third to the variance, and takes a third from that of the fitted errors.
    inside = (result.low <= series[:, 78]) & (series[:, 78] <= result.high)
    assert binomtest(int(inside.sum()), 400, 0.5).pvalue > 0.01


def test_a_models_own_interval_has_the_level_asked_for():
    rng = np.random.default_rng(0)
    demand = (rng.random(4000) < 0.4) * rng.uniform(0, 100, 4000)
    result = pr.predict(demand, 1, level=0.9)
    assert (result.model[0], result.low[0], result.high[0]) == ("intermittent", 0, approx(87.5, abs=4))


@pytest.mark.parametrize("bounds", [(-1, 1), (None, 0.5), (-0.5, np.inf), (5, 6)])
def test_no_figure_lies_outside_the_bounds(bounds):
    low, high = bounds[0] or -np.inf, bounds[1]
    figures = ["forecast", "mean", "low", "high", "q0.999"]
    result = pr.predict(noise(200), 3, bounds=bounds, quantiles=[0.999])[figures]
    assert ((low <= result) & (result <= high)).all(axis=None)
    totals = pr.predict(noise(200), 3, bounds=bounds, quantiles=[0.999], total=True)[figures].div([1, 2, 3], axis=0)
    assert ((low - 1e-9 <= totals) & (totals <= high + 1e-9)).all(axis=None)


@pytest.mark.parametrize(
    "option", [{"quantiles": [95]}, {"quantiles": "0.9"}, {"bounds": (3, 1)}, {"bounds": 5}, {"bounds": (0, np.nan)}]
)
def test_a_bad_option_is_named(option):
    with pytest.raises(pr.PredictabilityError, match=f"{next(iter(option))} must"):
        pr.predict(np.arange(30), 1, **option)


def test_a_failed_series_has_empty_quantiles():
    result = pr.predict({"short": [1.0, 2.0], "fine": np.arange(30.0)}, 1, quantiles=[0.2], total=True)
    assert list(result["q0.2"]) == approx([np.nan, 30], nan_ok=True)
