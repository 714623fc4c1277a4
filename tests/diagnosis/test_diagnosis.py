from collections import Counter

import numpy as np
import pytest
from naive_arima import R_RESULTS, simulate, with_gaps
from statsmodels.stats.diagnostic import acorr_ljungbox

from predictability import PredictabilityError, diagnose, generate
from predictability.diagnosis.checking import check
from predictability.diagnosis.correlation import correlogram, ljung_box
from predictability.diagnosis.identification import identify
from predictability.diagnosis.stationarity import spread_and_level, unit_root_tests
from predictability.forecast.arima import fit_arima

CLASSICS = {name: r for name, r in R_RESULTS.items() if "acf" in r}


@pytest.mark.parametrize("name", CLASSICS)
def test_correlations_and_ljung_box_match_r(name):
    r = CLASSICS[name]
    x = np.array(r["values"], dtype=float)
    found, test = correlogram(x, 10), ljung_box(x, 10)
    assert found.acf == pytest.approx(r["acf"], abs=1e-10)
    assert found.pacf == pytest.approx(r["pacf"], abs=1e-10)
    assert vars(test) == pytest.approx(r["ljung_box"], abs=1e-8)


@pytest.mark.parametrize(("name", "r"), [(name, fit) for name, r in CLASSICS.items() for fit in r["arima_ml"]])
def test_fits_of_a_given_order_match_r(name, r):
    diagnosis = diagnose(CLASSICS[name]["values"], r["order"])
    assert diagnosis.model.loglik == pytest.approx(r["loglik"], abs=1e-4)
    assert np.nanmean(diagnosis.checks.residuals**2) == pytest.approx(r["sigma2"], rel=1e-4)
    for ours, estimate, error in zip(diagnosis.coefficients, r["coef"].values(), r["se"].values(), strict=True):
        assert ours.estimate == pytest.approx(estimate, abs=0.01 * error)
        assert ours.standard_error == pytest.approx(error, rel=0.002)


def test_each_ar_and_ma_coefficient_costs_ljung_box_a_degree_of_freedom():
    checks = diagnose(simulate(0, 500, [0.6, -0.3], [0.5], d=1)[0], (2, 1, 1), constant=True).checks
    theirs = acorr_ljungbox(checks.residuals[1:], [24], model_df=3).iloc[0]
    assert checks.ljung_box.df == 21
    assert (checks.ljung_box.statistic, checks.ljung_box.p_value) == pytest.approx((theirs.lb_stat, theirs.lb_pvalue))


@pytest.mark.parametrize("gaps", [0, 0.3])
def test_ljung_box_rejects_one_true_model_in_twenty(gaps):
    fits = (fit_arima(with_gaps(simulate(seed, 300, [0.5])[0], seed, gaps), order=(1, 0, 0)) for seed in range(600))
    assert np.mean([ljung_box(fit.residuals(), 24, 1).p_value < 0.05 for fit in fits]) == pytest.approx(0.05, abs=0.025)


def test_gaps_do_not_shrink_the_autocorrelations():
    found = correlogram(with_gaps(simulate(0, 20_000, [0.8])[0], 0, 0.3), 4)
    assert found.acf == pytest.approx(0.8 ** np.arange(1, 5), abs=0.03)


@pytest.mark.parametrize(
    ("ar", "ma", "cut_offs"),
    [([], [], (0, 0)), ([0.6, 0.3], [], (2, None)), ([], [0.9], (None, 1)), ([0.9], [0.9], (None, None))],
)
def test_cut_offs_name_the_order(ar, ma, cut_offs):
    found = Counter((i.p, i.q) for i in (identify(simulate(seed, 2000, ar, ma)[0]) for seed in range(40)))
    assert found[cut_offs] >= 30


def test_lag_plots_carry_pearsons_r():
    x, _ = simulate(0, 100, [0.7])
    assert identify(x).pearson == pytest.approx([np.corrcoef(x[:-lag], x[lag:])[0, 1] for lag in (1, 2, 3, 4)])


@pytest.mark.parametrize("d", [0, 1, 2])
def test_the_two_tests_tell_whether_a_unit_root_is_left(d):
    found = [unit_root_tests(simulate(seed, 300, d=2)[0], d) for seed in range(40)]
    left = float(d < 2)
    assert np.mean([tests.kpss_rejects_stationarity for tests in found]) == pytest.approx(left, abs=0.15)
    assert np.mean([tests.adf_rejects_unit_root for tests in found]) == pytest.approx(1 - left, abs=0.15)


@pytest.mark.parametrize("seed", range(10))
def test_a_log_is_offered_for_growth_in_proportion_and_not_for_growth_by_sums(seed):
    walk, _ = simulate(seed, 300, d=1, mean=0.5)
    assert spread_and_level(np.exp(walk / 50)).suggests_log
    assert not spread_and_level(walk + 30).suggests_log
    assert not spread_and_level(np.exp(walk / 50) - 2).suggests_log


def test_a_forecast_of_the_logarithm_comes_back_in_the_units_of_the_series():
    x, _ = simulate(0, 200, [0.5], d=1, mean=0.1)
    plain, logged = diagnose(x / 20).forecast, diagnose(np.exp(x / 20), log=True).forecast
    for part in ("value", "low", "high"):
        assert getattr(logged, part) == pytest.approx(np.exp(getattr(plain, part)), rel=1e-5)


def test_intervals_after_a_search_cover_as_often_as_they_claim():
    inside = []
    for seed in range(100):
        x, _ = simulate(seed, 205, [0.5], d=1)
        forecast = diagnose(x[:200], steps=5, level=0.8).forecast
        inside.append((forecast.low < x[200:]) & (x[200:] < forecast.high))
    assert np.mean(inside) == pytest.approx(0.8, abs=0.08)  # two standard errors, if the five steps moved as one


@pytest.mark.parametrize(
    ("x", "order", "verdict"),
    [
        (simulate(0, 1000, [0.7], [0.3])[0], None, "adequate"),
        (simulate(0, 1000, [0.7], [0.3])[0], (0, 0, 1), "correlated"),
        (generate("logistic", 2000), None, "missed_structure"),
        (generate("threshold_ar", 2000), None, "missed_structure"),
        ([7] * 20, None, "deterministic"),
        (range(1, 13), None, "deterministic"),
    ],
)
def test_verdicts(x, order, verdict):
    assert diagnose(x, order).verdict == verdict


@pytest.mark.parametrize("draw", [lambda rng: rng.normal(size=500), lambda rng: rng.poisson(0.3, 500)])
def test_noise_seldom_raises_the_warning_even_with_ties(draw):
    fits = (fit_arima(draw(np.random.default_rng(seed)), order=(1, 0, 1)) for seed in range(80))
    assert sum(check(fit).patterned for fit in fits) <= 5


@pytest.mark.parametrize(("factor", "offset"), [(1e-6, 0), (1e12, 0), (1, 1e9)])
def test_units_change_no_finding(factor, offset):
    x = with_gaps(simulate(1, 300, [0.6], [0.4], mean=10)[0], 1, 0.03)

    def findings(diagnosis):
        errors = [row.standard_error for row in diagnosis.coefficients[:-1]]
        tests = diagnosis.stationarity[0]
        return [*diagnosis.order, *errors, tests.kpss, tests.adf, diagnosis.checks.ljung_box.statistic]

    assert findings(diagnose(x * factor + offset)) == pytest.approx(findings(diagnose(x)), rel=1e-3)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"x": [1, 2, 4]}, "needs 10 observed values, got 3"),
        ({"log": True}, "log needs positive values"),
        ({"steps": 0}, "steps must be a whole number from 1 to 10,000"),
        ({"level": 95}, "level must lie strictly between 0 and 1"),
    ],
)
def test_refusals_say_what_is_allowed(options, message):
    with pytest.raises(PredictabilityError, match=message):
        diagnose(**{"x": simulate(0, 50)[0]} | options)
