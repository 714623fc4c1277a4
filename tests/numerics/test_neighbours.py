import naive
import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy.spatial import KDTree

from predictability.numerics.neighbours import Library


@settings(derandomize=True, deadline=None, max_examples=120, database=None)
@given(
    st.integers(0, 10**6),
    st.integers(0, 300),
    st.integers(1, 5),
    st.integers(1, 9) | st.integers(22, 70),
    st.sampled_from([None, 0, 1.5]),
)
def test_agrees_with_its_twin_through_ties_and_exclusions(seed, count, dimension, k, beyond):
    rng = np.random.default_rng(seed)
    points, queries = (rng.integers(-3, 4, (size, dimension)) * 1.0 for size in (count, 8))
    times, first = rng.permutation(2 * count)[:count], rng.integers(0, 2 * count + 1, 8)
    last = first + rng.integers(0, 2 * count + 1, 8)
    found, gaps = Library(points, times).nearest(queries, k, skip_from=first, skip_to=last, beyond=beyond)
    for q in range(8):
        expected = naive.nearest(points, times, queries[q], k, first[q], last[q], -1 if beyond is None else beyond)
        assert list(found[q]) == [time for time, _ in expected]
        assert gaps[q] == approx([gap for _, gap in expected])


def test_agrees_with_scipy():
    points, queries = np.random.default_rng(0).normal(size=(2, 2000, 4))
    found, gaps = Library(points, np.arange(2000)).nearest(queries, 5, skip_from=np.full(2000, 2000))
    expected_gaps, expected = KDTree(points).query(queries, 5)
    assert (found == expected).all()
    assert gaps == approx(expected_gaps)
