import numpy as np
import pytest
from pytest import approx

from predictability.numerics.cholesky import back_substitute, factorise


@pytest.mark.parametrize("size", [1, 3, 4, 5, 18, 61])
def test_the_factors_and_solutions_are_lapacks(size):
    rng = np.random.default_rng(size)
    designs = rng.normal(size=(3, 2 * size, size))
    stack, rows = np.tril(designs.mT @ designs), rng.normal(size=(2, size))
    expected = np.linalg.cholesky(designs.mT @ designs)
    factorise(stack, 0.0)
    assert stack == approx(expected)
    solutions = rows.copy()
    back_substitute(stack[0], solutions)
    assert solutions @ expected[0] == approx(rows)


def test_a_column_that_others_span_gets_no_weight():
    a, b, noise = np.random.default_rng(0).normal(size=(3, 50))
    table = np.array([a, 3 * a, b, 2 * a - b + 0.1 * noise])
    stack = (table @ table.T)[None]
    factorise(stack, 1e-13)
    weights = stack[0, -1:, :-1].copy()
    back_substitute(stack[0], weights)
    first, second = np.linalg.lstsq(table[[0, 2]].T, table[-1])[0]
    assert weights[0] == approx([first, 0, second])
