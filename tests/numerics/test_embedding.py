import naive
import numpy as np
import pytest
from pytest import approx

from predictability import generate
from predictability.numerics.embedding import (
    _mutual_information,
    complete_times,
    delay_vectors,
    false_neighbour_dimension,
    mutual_information_delay,
)


def test_complete_times_avoid_gaps_and_ends():
    x = np.array([0, 1, 2, np.nan, 4, 5, 6, 7])
    assert list(complete_times(x, [0, 2])) == [2, 4, 6, 7]
    assert list(complete_times(x, [0, -1])) == [0, 1, 4, 5, 6]
    assert not len(complete_times(x, [0, 9]))


def test_mutual_information_agrees_with_its_twin():
    symbols = np.random.default_rng(0).integers(0, 2, 500).cumsum() % 5
    assert _mutual_information(symbols, 5, 3) == approx(naive.mutual_information(symbols, 3))


def test_delay_of_a_noisy_cycle_is_a_quarter_period():
    assert mutual_information_delay(generate("cosine", period=40.3, noise=0.4)) == approx(10, abs=1)


def test_delay_of_lorenz_is_near_the_published_016():
    assert mutual_information_delay(generate("lorenz", 20_000, sampling_step=0.01)) == approx(17, abs=3)


@pytest.mark.parametrize(("system", "dimension"), [("logistic", 1), ("henon", 2)])
def test_maps_need_delay_one_and_their_own_dimension(system, dimension):
    x = generate(system, 5000)
    assert mutual_information_delay(x) == 1
    assert false_neighbour_dimension(x, 1) == dimension


def test_lorenz_unfolds_in_three_dimensions():
    assert false_neighbour_dimension(generate("lorenz"), 3) == 3


def test_a_state_that_reaches_outside_the_series_has_gaps():
    x = np.array([1.0, 2, 3, np.nan, 5, 6, 7])
    vectors = delay_vectors(x, [1, -1], np.arange(7))
    assert np.array_equal(vectors[[0, 1, 6]], [[np.nan, 2], [1, 3], [6, np.nan]], equal_nan=True)
    assert list(complete_times(x, [1, -1])) == [1, 3, 5]
