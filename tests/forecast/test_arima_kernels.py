import math

import naive_arima as naive
import numpy as np
import pytest
from statsmodels.tsa.arima_process import arma_acf
from statsmodels.tsa.stattools import kpss

from predictability.forecast.arima import estimation, polynomials
from predictability.forecast.arima.condensing import NOT_CONDENSED, condense
from predictability.forecast.arima.differencing import kpss_lag, kpss_statistic
from predictability.numerics.autocovariance import lagged_products
from predictability.numerics.summaries import standardise


def random_model(seed, largest=0.8):
    rng = np.random.default_rng(seed)
    p, q = rng.integers(6, size=2)
    return -naive.stable_coefficients(rng, p), naive.stable_coefficients(rng, q, largest), rng.normal(scale=0.3)


def score(y, ar, d, ma, mean, exact=False, condensed=NOT_CONDENSED):
    """The kernel's score, and its gradient if it is a sum of squares. The Python body saves a second compilation."""
    problem = estimation.Problem(y, *condensed, len(ar), d, len(ma), 0.0, 1.0, exact)
    point = np.concatenate([np.arctanh(polynomials.to_partials(ar)) if exact else ar, ma, [mean]])
    slope = np.zeros(len(point))
    return estimation._score.py_func(problem, point, math.inf, np.empty((estimation.ROWS, len(y))), slope), slope


def random_case(seed):
    ar, ma, mean = random_model(seed)
    d = seed % 3
    y, _ = naive.simulate(seed, 50, [0.5], [0.3], d)
    return naive.with_gaps(y, seed, 0.2 * (seed % 2)), ar, d, ma, mean * (d < 2)


@pytest.mark.parametrize("seed", range(18))
def test_sum_of_squares_and_its_gradient_match_the_plain_recursion(seed):
    y, ar, d, ma, mean = random_case(seed)

    def plain(point):
        return math.log(naive.sum_of_squares(y, point[: len(ar)], d, point[len(ar) : -1], point[-1])) / 2

    point = np.concatenate([ar, ma, [mean]])
    value, slope = score(y, ar, d, ma, mean)
    assert value == pytest.approx(plain(point), abs=1e-10)
    differences = [(plain(point + step) - plain(point - step)) / 2e-6 for step in 1e-6 * np.eye(len(point))]
    assert slope == pytest.approx(differences, rel=1e-5, abs=1e-6)


@pytest.mark.parametrize("seed", range(18))
def test_the_filter_gives_the_gaussian_density_and_conditional_forecast(seed):
    y, ar, d, ma, mean = random_case(seed)
    out = np.empty((2, len(y)))
    squares, logs, count = estimation.kalman_filter(y, polynomials.to_partials(ar), d, ma, mean, out)
    loglik = -(count * math.log(2 * math.pi * math.e * squares / count) + logs) / 2
    assert loglik == pytest.approx(naive.log_likelihood(y, ar, d, ma, mean), abs=1e-4)
    assert out[:, -1] == pytest.approx(naive.conditional_forecast(y, ar, d, ma, mean), rel=1e-6)


@pytest.mark.parametrize("d", [1, 2])
@pytest.mark.parametrize("seed", range(6))
def test_the_likelihood_of_far_levels_keeps_its_digits(seed, d):
    ar, ma, _ = random_model(seed)
    partials, changes = polynomials.to_partials(ar), np.random.default_rng(seed).integers(-2, 5, 20_000).astype(float)
    levels = changes.cumsum() if d == 1 else changes.cumsum().cumsum()

    def sums(y, d, columns=0):
        return estimation.kalman_filter(y, partials, d, ma, 0.0, np.empty((2, columns)))

    assert sums(levels, d) == pytest.approx(sums(changes[d:], 0), rel=1e-12, abs=1e-8)
    gappy = naive.with_gaps(levels[:300], seed, 0.2)
    assert sums(gappy, d) == pytest.approx(sums(gappy, d, columns=300), rel=1e-9)


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize("seed", range(12))
def test_condensing_a_long_series_changes_no_score(seed, exact):
    ar, ma, mean = random_model(seed, largest=(0.5, 0.9, 0.97)[seed % 3])
    noise, _ = naive.simulate(seed, 6000, [0.9], [0.4])
    y = standardise(noise + 10 * (seed % 2) * np.cos(np.arange(6000) / 5))
    whole, short = (score(y, ar, 0, ma, mean, exact, form) for form in (NOT_CONDENSED, condense(y)))
    assert short[0] == pytest.approx(whole[0], abs=1e-9)
    assert short[1] == pytest.approx(whole[1], rel=1e-6, abs=1e-8)


def test_a_condensed_score_does_not_read_the_series():
    y, model = standardise(naive.simulate(0, 6000)[0]), (np.array([0.5]), 0, np.array([0.8]), 0.1)
    assert score(0 * y, *model, condensed=condense(y))[0] == pytest.approx(score(y, *model)[0])


@pytest.mark.parametrize("seed", range(20))
def test_root_checks_agree_with_the_roots(seed):
    coefficients = np.random.default_rng(seed).normal(scale=0.6, size=1 + seed % 5)
    for sign, is_beyond in ((-1, polynomials.is_stationary), (1, polynomials.is_invertible)):
        smallest = 1 / np.abs(np.roots([1, *(sign * coefficients)])).max()
        assert is_beyond(coefficients, 0.999 * smallest)
        assert not is_beyond(coefficients, 1.001 * smallest)


@pytest.mark.parametrize("seed", range(5))
def test_inverting_an_ma_part_keeps_its_autocorrelations(seed):
    ma = np.random.default_rng(seed).normal(scale=2, size=4)
    inverted = polynomials.make_invertible(ma)
    assert polynomials.is_invertible(inverted)
    assert arma_acf([1], [1, *inverted], 5) == pytest.approx(arma_acf([1], [1, *ma], 5))


@pytest.mark.filterwarnings("ignore")  # statsmodels warns when its table of p-values runs out
@pytest.mark.parametrize("length", [12, 100, 5000])
def test_kpss_matches_statsmodels(length):
    x, _ = naive.simulate(length, length, [0.8])
    assert kpss_statistic(x) == pytest.approx(kpss(x, nlags=kpss_lag(length))[0])


@pytest.mark.parametrize("length", [60, 100, 2020, 2048])
def test_lagged_products_do_not_wrap_around(length):
    x, _ = naive.simulate(0, length)
    assert lagged_products(x, 30) == pytest.approx([x[lag:] @ x[: length - lag] for lag in range(31)])


@pytest.mark.parametrize("seed", range(40))
def test_the_short_form_of_the_filter_gives_the_sums_of_the_full_one(seed):
    ar, ma, mean = random_model(seed, largest=(0.5, 0.97, 1.2)[seed % 3])
    y, partials = naive.simulate(seed, 700, [0.5], [0.3])[0], polynomials.to_partials(ar)
    short, full = (estimation.kalman_filter(y, partials, 0, ma, mean, np.empty((2, n))) for n in (0, len(y)))
    assert short == pytest.approx(full, rel=1e-8, abs=1e-7)
