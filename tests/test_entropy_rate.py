"""The entropy rate against closed forms."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from scipy.signal import lfilter

import predictability as pr
from predictability.entropy.differential import marginal_entropy
from predictability.entropy.rate import estimate_rate

N = 5000
GAUSSIAN = stats.norm.entropy()
NOISE = np.random.default_rng(0).normal(size=N)


@pytest.mark.parametrize("law", [stats.norm(3, 2), stats.laplace(0, 0.1), stats.uniform(5, 40), stats.expon()])
def test_independent_values_have_the_entropy_of_their_law(law):
    assert pr.entropy_rate(law.rvs(N, random_state=1)) == approx(law.entropy(), abs=0.04)


@pytest.mark.parametrize("law", [stats.norm(), stats.laplace(), stats.uniform(-1, 2)])
@pytest.mark.parametrize("ar", [[0.9], [1.6, -0.9], [1], [0] * 11 + [0.8], [0] * 51 + [0.9]])
def test_an_autoregression_has_the_entropy_of_its_shocks(ar, law):
    x = lfilter([1], [1, *-np.array(ar)], law.rvs(N, random_state=2))
    blurred = 0.1 if law.dist.name == "uniform" else 0.05  # an error in the filter rounds a sharp edge off
    assert pr.entropy_rate(x) == approx(law.entropy(), abs=blurred)


def test_long_linear_memory():
    t = np.arange(N)
    assert pr.entropy_rate(lfilter([1, -0.9], [1], NOISE)) == approx(GAUSSIAN, abs=0.04)
    assert pr.entropy_rate(5 * np.sin(t / 2) + 5 * np.sin(t / 5.1) + NOISE) == approx(GAUSSIAN, abs=0.05)


@pytest.mark.parametrize("period", [52, 168, 365])
def test_a_long_season_leaves_the_entropy_of_its_noise(period):
    season = np.resize(np.random.default_rng(1).normal(0, 4, period), len(NOISE))
    assert pr.entropy_rate(season + NOISE) == approx(GAUSSIAN, abs=0.05)


@pytest.mark.parametrize(
    ("rule", "size"),
    [
        (lambda x: 1 - 1.7 * min(abs(x[-7]), 1.1), 0.05),
        (lambda x: 0.7 * x[-1] + 0.6 * x[-10] / (1 + x[-10] ** 10), 0.02),
    ],
)
def test_a_lag_that_only_follows_from_the_true_one_is_not_taken_for_it(rule, size):
    x = [0.5] * 12
    for shock in size * NOISE:
        x.append(rule(x) + shock)
    assert pr.entropy_rate(x) == approx(GAUSSIAN + np.log(size), abs=0.07)


@pytest.mark.parametrize(
    "rule",
    [
        lambda x: 2 * np.sin(2 * x[-1]),
        lambda x: 2 * np.sin(2 * x[-12]),
        lambda x: 1.5 * np.tanh(2 * x[-2] * x[-7]),
        lambda x: np.sin(3 * x[-1]) + 0.6 * x[-12],
    ],
)
def test_a_nonlinear_rule_is_found_at_its_lags(rule):
    x = [0.1] * 12
    for shock in 0.3 * NOISE:
        x.append(rule(x) + shock)
    assert pr.entropy_rate(x) == approx(GAUSSIAN + np.log(0.3), abs=0.07)


@pytest.mark.parametrize("mean", [0.1, 1, 30])
def test_counts_have_their_discrete_entropy_and_error(mean):
    x = np.random.default_rng(0).poisson(mean, N) * 1.0
    assert pr.entropy_rate(x) == approx(stats.poisson(mean).entropy(), abs=0.04)
    assert estimate_rate(x).error == approx(np.abs(x - np.median(x)).mean(), rel=0.1)


def test_dry_days_do_not_make_rain_predictable():
    rng = np.random.default_rng(0)
    rain = rng.exponential(size=N) * (rng.random(N) < 0.3)
    assert estimate_rate(rain).error == approx(rain.mean(), rel=0.3)  # the ideal forecast is 0


def test_gaps_and_units():
    x = lfilter([1], [1, -1.2, 0.5], NOISE)
    assert pr.entropy_rate(np.where(np.random.default_rng(1).random(N) < 0.15, np.nan, x)) == approx(GAUSSIAN, abs=0.05)
    assert pr.entropy_rate(1e6 - 1e-3 * x) == approx(pr.entropy_rate(x) + np.log(1e-3), abs=1e-3)


def test_the_marginal_entropy_against_all_distances():
    x = NOISE[:200]
    third = np.sort(np.abs(x - x[:, None]))[:, 3]
    assert marginal_entropy(x) == approx(np.log(2 * third).mean() + np.sum(1 / np.arange(3, 200)))


def test_too_short_a_series_gets_a_reason_and_no_number():
    with pytest.raises(pr.SeriesTooShort, match="needs 50 observed values, got 30"):
        pr.entropy_rate(NOISE[:30])
    row = pr.assess(NOISE[:30]).iloc[0]
    assert np.isnan([row.entropy_rate, row.mase_entropy]).all()
    assert row.entropy_rate_reason == "the entropy rate needs 50 observed values, got 30"
    assert pr.entropy_rate(np.ones(99)) == -np.inf


def test_the_columns_of_an_assessment():
    walk = NOISE[:2000].cumsum()
    row = pr.assess(walk).iloc[0]
    assert row.entropy_rate == pr.entropy_rate(walk)
    assert row.mase_entropy == approx(1, abs=0.05)  # the last value is the ideal forecast
    assert row.pe_steps == pr.permutation_entropy(np.diff(walk), row.word_length) > 0.99 > row.pe


def test_structure_that_the_models_miss_is_noted_and_growth_is_not():
    x = [0.1] * 14
    for shock in 0.1 * NOISE[:3000]:
        x.append(np.cos(4 * x[-13] * x[-14]) + shock)
    hidden = pr.assess(x, train_fraction=0.02, jobs=1).iloc[0]  # 60 values teach no model this rule
    growing = pr.assess(1.002 ** np.arange(3000) * (9 + NOISE[:3000]), jobs=1).iloc[0]
    assert [row.mase_entropy < 0.7 * row.mase_floor for row in (hidden, growing)] == [True, True]
    assert ["structure that no model here found" in row.notes for row in (hidden, growing)] == [True, False]


def test_a_cycle_that_repeats_exactly_leaves_no_error():
    cycles = {"tones": pr.generate("tones", 1_000), "orbit": pr.generate("logistic", 1_000, r=3.5)}
    assert pr.assess(cycles, models="naive", jobs=1).mase_entropy.tolist() == [0, 0]
