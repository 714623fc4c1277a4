import math

import numpy as np
import pytest
from pytest import approx

from predictability.numerics.summaries import location_and_scale, median, on_grid, quantiles, snap, variance


@pytest.mark.parametrize("length", [1, 2, 7, 40, 5000])
def test_summaries_agree_with_numpy_and_skip_gaps(length):
    values = np.random.default_rng(length).standard_t(3, length)
    x = np.insert(values, [0, length // 2], np.nan)
    assert location_and_scale(x) == approx((values.mean(), values.std()))
    assert variance(x[::-1]) == approx(values.var())
    assert median(x) == np.median(values)
    shares = np.array([0, 0.1, 0.5, 0.77, 1])
    assert quantiles(values, shares) == approx(np.quantile(values, shares))


@pytest.mark.parametrize("x", [np.empty(0), np.full(3, np.nan)])
def test_without_a_value_there_is_no_summary(x):
    assert all(map(math.isnan, (*location_and_scale(x), median(x))))


def test_extreme_sizes_and_levels_keep_their_digits():
    x = np.array([-1.0, 1.0] * 20)
    assert location_and_scale(1e300 * x) == (0, 1e300)
    assert location_and_scale(1e-300 * x) == (0, 1e-300)
    assert location_and_scale(1e15 + x) == (1e15, 1)
    assert location_and_scale(np.full(9, 0.1)) == (0.1, 0)


def test_the_grid_hides_the_units():
    x = np.random.default_rng(0).poisson(3, 500) * 1.0
    assert np.array_equal(snap(x), snap(0.3 * x + 7))
    assert list(on_grid(np.array([3, 3 + 1e-10, 3 + 4e-10]), 1.0, 2.0)) == [1, 1, 1 + 2.0**-32]
