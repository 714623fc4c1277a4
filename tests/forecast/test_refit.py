"""A refit keeps the settings of a fit, and takes its coefficients from the values that it is given alone."""

import numpy as np
import pytest
from pytest import approx

import predictability as pr
from predictability.forecast import MODELS, load_model
from predictability.forecast.history import History

REFITTED = [name for name in MODELS if load_model(name).refit]
SERIES = {
    "seasonal": 10 + pr.generate("cosine", 300, period=12, noise=0.3) + 0.2 * pr.generate("ar", 300, seed=1),
    "noisy map": pr.generate("henon", 300, noise=0.05),
    "clean map": pr.generate("henon", 1000),
}
OPTIONS = {
    "ar": lambda fit: fit.settings,
    "lma": lambda fit: fit.settings,
    "arima": lambda fit: {"order": fit.order, "constant": fit.constant is not None},
    "ets": lambda fit: {"form": fit.settings["form"], "period": fit.periods},
}


@pytest.mark.parametrize("series", SERIES)
@pytest.mark.parametrize("name", REFITTED)
def test_the_settings_stay_and_the_forecasts_are_about_as_good(name, series):
    model, x = load_model(name), SERIES[series]
    whole, short = model.fit(x[:-60]), x[: len(x) * 3 // 5]
    again = model.refit(whole, short)
    assert {**again.settings, "centres": 0} == {**whole.settings, "centres": 0}
    before, after = (np.abs(fit.one_step(x, len(x) - 60) - x[-60:]).mean() for fit in (whole, again))
    assert after < 1.3 * before + 1e-4


@pytest.mark.parametrize("name", OPTIONS)
def test_a_refit_is_the_fit_with_those_options(name):
    model, x = load_model(name), 10 + pr.generate("ar", 300)
    whole = model.fit(x)
    expected = model.fit(x[:150], **OPTIONS[name](whole))
    assert model.refit(whole, x[:150]).one_step(x, 150) == approx(expected.one_step(x, 150), abs=2e-3)


@pytest.mark.parametrize("name", REFITTED)
def test_nothing_of_the_first_fits_coefficients_is_left(name):
    first, second = (pr.generate("ar", 2000, phi=phi, seed=3) for phi in (0.9, -0.6))
    model = load_model(name)
    if name in ("ets", "seasonal_arima"):  # these follow a level, and so need another kind of difference
        first, second = first.cumsum(), pr.generate("white_noise", 2000) + 0.1 * first.cumsum()
    errors = [
        np.abs(fit.one_step(second, 1500) - second[1500:]).mean()
        for fit in (model.refit(model.fit(first), second[:1500]), model.fit(second[:1500]))
    ]
    assert errors[0] == approx(errors[1], rel=0.1)


def test_a_long_history_holds_out_its_last_quarter_and_keeps_the_order():
    x, ar = pr.generate("arima", 400, d=0, phi=0.3, theta=0.6), load_model("ar")
    table = History(x).held_out
    expected = ar.fit(x[:300], **ar.fit(x).settings).from_origins(x, np.arange(300, 400), 2)
    assert table.errors(ar, 2)[0] == approx(x[300:] - expected[0])
    assert table.forecasts(ar, 2) == approx(expected)


def test_settings_that_need_more_values_are_chosen_anew():
    x, ar = pr.generate("ar", 400), load_model("ar")
    greedy = type(ar)(ar.fit, "", "linear", refit=lambda fit, train: ar.fit(train, order=400))
    assert History(x).held_out.forecasts(greedy, 1)[0] == approx(ar.fit(x[:300]).one_step(x, 300))


def test_the_errors_of_a_short_history_are_as_large_as_those_on_new_values():
    rng, ar = np.random.default_rng(0), load_model("ar")
    noise = rng.normal(size=(200, 100))
    held_out = [History(x[:60]).held_out.errors(ar, 1, order=10) for x in noise]
    new = [x[60:] - ar.fit(x[:60], order=10).one_step(x, 60) for x in noise]
    assert np.nanmean(np.abs(held_out)) == approx(np.abs(new).mean(), rel=0.07)  # as fitted they are 20% less


@pytest.mark.parametrize("noise", [0, 0.05])
def test_a_kernel_map_is_learnt_anew(noise):
    first, second = (pr.generate("logistic", 1000, r=r, noise=noise) for r in (3.7, 4))
    model = load_model("kernel_ridge")
    stale = model.fit(first)
    errors = [
        np.abs(fit.one_step(second, 800) - second[800:]).mean()
        for fit in (model.refit(stale, second[:800]), model.fit(second[:800]), stale)
    ]
    assert errors[0] < 1.2 * errors[1] + 1e-4 < errors[2] / 2
