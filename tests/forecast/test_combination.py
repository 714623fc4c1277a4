"""The combination and its simplest members, beside twins that take one forecast at a time."""

import numpy as np
import pytest
from pytest import approx

import predictability as pr
from predictability.forecast import load_model
from predictability.forecast.baselines import RandomWalk
from predictability.forecast.blend import _blend, _weights
from predictability.forecast.history import History
from predictability.forecast.seasonal_median import _medians

RNG = np.random.default_rng(0)
GAPPY = np.where(RNG.random(60) < 0.3, np.nan, RNG.normal(size=60))


def test_the_blend_is_a_weighted_mean_winsorised_at_the_quartiles():
    forecasts, weights = RNG.standard_cauchy((7, 4, 30)), RNG.random((7, 3))
    forecasts[RNG.random(forecasts.shape) < 0.2] = np.nan
    forecasts[:, 0, 0] = np.nan
    blend = _blend(forecasts, weights)
    assert np.isnan(blend[0, 0])
    for lead, origin in list(np.ndindex(4, 30))[1:]:
        seen = ~np.isnan(forecasts[:, lead, origin])
        values, shares = forecasts[seen, lead, origin], weights[seen, min(lead, 2)]
        quartiles = np.quantile(values, [0.25, 0.75], weights=shares, method="inverted_cdf")
        assert blend[lead, origin] == approx(np.average(np.clip(values, *quartiles), weights=shares))


def test_a_forecast_does_not_depend_on_which_horizons_were_asked_before():
    x, origins = pr.generate("cosine", 130, period=12, noise=0.5), np.arange(120, 131)
    rising, falling = (load_model("combination").fit(x[:120]) for _ in range(2))
    near, far = rising.from_origins(x, origins, 2), falling.from_origins(x, origins, 70)
    assert near == approx(far[:2], rel=1e-12)
    assert rising.from_origins(x, origins, 70) == approx(far, rel=1e-12)
    assert falling.from_origins(x, origins, 2) == approx(near, rel=1e-12)


def earlier_in_phase(time, before, period):
    values = GAPPY[time % period : before : period]
    return values[~np.isnan(values)]


def test_seasonal_naive_repeats_the_last_value_seen_in_the_phase():
    origins = np.array([0, 3, 4, 20, 41, 60])
    forecasts = load_model("seasonal_naive").fit(GAPPY, period=7).from_origins(GAPPY, origins, 16)
    for ahead, i in np.ndindex(forecasts.shape):
        expected = [np.nan, *earlier_in_phase(origins[i] + ahead, origins[i], 7)][-1]
        assert forecasts[ahead, i] == approx(expected, nan_ok=True)


@pytest.mark.parametrize(("period", "cycles"), [(4, 5), (1, 12)])
def test_the_seasonal_median_looks_back_a_few_cycles(period, cycles):
    for time, found in enumerate(_medians(GAPPY, period)):
        values = [GAPPY[t] for t in range(time - cycles * period, time, period) if t >= 0 and not np.isnan(GAPPY[t])]
        assert found == approx(np.median(values) if values else np.nan, nan_ok=True)


def test_the_weights_tend_to_those_of_least_variance():
    """For independent errors those go with the inverse variances (Bates and Granger 1969)."""
    errors = np.array([1.0, 2.0])[:, None, None] * RNG.normal(size=(2, 1, 20_000))
    assert _weights(errors, np.ones(2), 50.0)[:, 0] == approx([0.8, 0.2], abs=0.05)
    assert _weights(errors, np.ones(2), 0.01)[:, 0] == approx([0.5, 0.5], abs=0.01)


def test_a_fit_that_runs_away_has_no_forecast():
    fit = History(np.array([-1.0, 2, 0, 1])).prepared.fit(lambda y, periods: RandomWalk())
    assert fit.one_step([-1, 2, 0, 1, 1e60, 2, 3], 4) == approx([1, np.nan, 2], nan_ok=True)


def test_an_amount_that_turns_negative_is_followed():
    x = 20 + np.append(RNG.normal(size=100).cumsum(), np.linspace(0, -50, 100))
    assert pr.backtest(x, "combination", 0.5).forecast[-1] == approx(x[-1], abs=2)
