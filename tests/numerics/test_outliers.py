import numpy as np
from pytest import approx
from scipy.stats import norm

from predictability.numerics.outliers import outlier_limit


def test_gaussian_noise_passes_the_limit_about_once_in_a_million_values():
    noise = np.random.default_rng(0).normal(0, 7, 100_000)
    assert 2 * norm.sf(outlier_limit(noise), scale=7) == approx(1e-6, rel=0.5)


def test_outliers_and_gaps_do_not_move_it():
    assert outlier_limit(np.array([1, -1] * 20 + [np.nan, 1e9, -1e9])) == outlier_limit(np.array([1.0, -1] * 20))


def test_rare_events_among_zeros_are_no_outliers():
    assert outlier_limit(np.append(np.zeros(50), 5)) == outlier_limit(np.empty(0)) == np.inf
