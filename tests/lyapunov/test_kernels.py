import naive_lyapunov as naive
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from predictability.lyapunov.gaps import bridge_short_gaps, densest_stretch
from predictability.lyapunov.jacobians import _chain, _regress
from predictability.lyapunov.passages import log_distances, neighbourhoods
from predictability.lyapunov.recurrence import _best_repeat
from predictability.lyapunov.states import Embedding, reconstruct
from predictability.numerics.embedding import delay_vectors
from predictability.numerics.summaries import standardise
from predictability.systems import generate


@pytest.fixture(scope="module")
def lorenz():
    return standardise(generate("lorenz", 2000))


@pytest.mark.parametrize("size", [1, 3, 10])
def test_regression_matches_explicit_jacobians(size):
    rng = np.random.default_rng(size)
    now, later, futures = (rng.normal(size=(30, 16, width)) for width in (size, size, 2))
    measured = _regress(now, later, futures, np.full(30, 16), np.ones(30, dtype=bool), 0, 0.3)
    assert_allclose(measured, naive.regress(now, later, futures, 0.3), rtol=1e-8)


def test_a_linear_map_gives_the_log_of_its_largest_eigenvalue():
    now = np.random.default_rng(0).normal(size=(200, 16, 2))
    later = now @ np.array([[2.0, 1.0], [1.0, 1.0]])
    growth = _regress(now, later, np.zeros((200, 16, 2)), np.full(200, 16), np.ones(200, dtype=bool), 5, 0.0)[0]
    assert np.nanmean(growth) == pytest.approx(np.log((3 + np.sqrt(5)) / 2), rel=0.01)


def test_growth_is_not_counted_until_the_tangent_has_settled_after_a_break():
    now = np.random.default_rng(0).normal(size=(12, 16, 2))
    counts, follows = np.where(np.arange(12) == 8, 2, 16), np.arange(12) != 4
    growth = _regress(now, 2 * now, np.zeros((12, 16, 2)), counts, follows, 2, 0.0)[0]
    assert_array_equal(np.flatnonzero(~np.isnan(growth)), [2, 3, 6, 7, 11])


def test_a_chain_steps_evenly_and_resumes_after_a_gap():
    assert_array_equal(_chain(np.r_[0:8, 20:27], 3), [0, 3, 6, 20, 23, 26])


def test_sliding_neighbourhoods_match_their_twin(lorenz):
    states = reconstruct(lorenz, Embedding(20))
    times = np.arange(100, 1900, 180)
    found = states.neighbours(times, 1)
    now, later, futures, counts = neighbourhoods(states.points, lorenz, times, found, 1, 5, True)
    assert_array_equal(counts, 1)
    for q, time in enumerate(times):
        passage, offset = naive.nearest_passage(states.points, float(found[q, 0]), time)
        assert_allclose(now[q, 0], offset, atol=1e-10)
        assert_allclose(later[q, 0], naive.nearest_passage(states.points, passage + 5, time + 5)[1], atol=1e-10)
        expected = [naive.interpolate(lorenz, passage + ahead) - lorenz[time + ahead] for ahead in (1, 5)]
        assert_allclose(futures[q, 0], expected, atol=1e-10)


def test_sliding_removes_the_whole_offset_on_a_closed_curve():
    states = reconstruct(np.sin(0.3 * np.arange(300)), Embedding(8))
    pair = np.array([50]), np.array([113])  # three periods are 62.8 samples
    assert log_distances(states.points, *pair, 10, False).min() > np.log(0.05)
    assert log_distances(states.points, *pair, 10, True).max() < np.log(1e-4)


def test_successive_states_of_one_passage_count_once(lorenz):
    points, found = reconstruct(lorenz, Embedding(8)).points, np.array([[500, 501, 502, 900, -1]])
    for slide, passages in ((True, 2), (False, 4)):
        assert neighbourhoods(points, lorenz, np.array([100]), found, 16, 2, slide)[3][0] == passages


def test_log_distances_match_their_twin_across_gaps_ties_and_ends():
    rng = np.random.default_rng(0)
    x = np.where(rng.random(200) < 0.1, np.nan, rng.integers(0, 3, 200))
    points = reconstruct(x, Embedding(2)).points
    times, partners = rng.integers(0, 200, 100), rng.integers(-1, 200, 100)
    assert_allclose(log_distances(points, times, partners, 30, False), naive.log_distances(points, times, partners, 30))


def test_few_coordinates_are_plain_delay_vectors(lorenz):
    points = reconstruct(lorenz, Embedding(4, 3)).points
    assert np.isnan(points[:9]).all()
    assert_array_equal(points[9:], delay_vectors(lorenz, [0, 3, 6, 9], np.arange(9, 2000)))


def test_many_coordinates_keep_the_variance_that_the_singular_values_promise(lorenz):
    vectors = delay_vectors(lorenz, np.arange(50), np.arange(49, 2000))
    best = np.sum(np.linalg.svd(vectors, compute_uv=False)[:10] ** 2)
    assert 0.99 * best < np.sum(reconstruct(lorenz, Embedding(50)).points[49:] ** 2) <= best


def test_neighbours_keep_outside_the_exclusion_and_the_noise(lorenz):
    states, times = reconstruct(lorenz, Embedding(8, theiler=300)), np.arange(10, 1900, 7)
    found = states.neighbours(times, 5, noise=0.05)
    assert np.abs(found - times[:, None]).min() > 300
    assert np.linalg.norm(states.points[found] - states.points[times, None], axis=2).min() > 0.05 * np.sqrt(16)


@pytest.mark.parametrize("seed", range(3))
def test_best_repeat_matches_a_direct_search(seed):
    rng = np.random.default_rng(seed)
    z = np.where(rng.random(300) < 0.1, np.nan, rng.normal(size=300))
    mismatch = {lag: np.nanmean((z[lag:] - z[:-lag]) ** 2) for lag in range(75, 151)}
    assert _best_repeat(z) == pytest.approx(min(mismatch.items(), key=lambda item: item[1]))


def test_short_gaps_in_a_flow_are_bridged_and_long_ones_kept(lorenz):
    holed = lorenz.copy()
    holed[[100, 300, 301]] = holed[500:510] = np.nan
    bridged = bridge_short_gaps(holed)
    assert_array_equal(np.flatnonzero(np.isnan(bridged)), np.arange(500, 510))
    assert np.nanmax(np.abs(bridged - lorenz)) < 0.05


@pytest.mark.parametrize("system", ["henon", "white_noise"])
def test_gaps_in_a_rough_series_are_never_filled(system):
    holed = standardise(generate(system, 1000))
    holed[50::50] = np.nan
    assert_array_equal(bridge_short_gaps(holed), holed)


def test_the_densest_stretch_avoids_gaps_and_is_otherwise_the_latest():
    z = np.arange(20.0)
    assert_array_equal(densest_stretch(z, 5), z[15:])
    z[[13, 17]] = np.nan
    assert_array_equal(densest_stretch(z, 5), z[8:13])
