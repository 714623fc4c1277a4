import numpy as np
from pytest import approx

from predictability.numerics.kernel_regression import KernelBasis, bumps, farthest_points
from predictability.numerics.ridge import fit_linear

RNG = np.random.default_rng(0)
STATES = RNG.normal(size=(40, 2))
TARGET = np.sin(STATES[:, 0]) * STATES[:, 1] + 0.1 * RNG.normal(size=40)
RIDGES = np.array([0.01, 1.0])


def log_likelihood(covariance):
    """Of the target's contrasts, which a free intercept cannot touch, at the likeliest size of the noise."""
    contrasts = np.linalg.qr(np.column_stack([np.ones(40), np.eye(40)]))[0][:, 1:]
    y, covariance = TARGET @ contrasts, contrasts.T @ covariance @ contrasts
    return -39 / 2 * np.log(y @ np.linalg.solve(covariance, y)) - np.linalg.slogdet(covariance)[1] / 2


def test_with_a_centre_at_every_state_the_evidence_is_a_gaussian_processes():
    kernel = np.exp(-np.sum((STATES[:, None] - STATES) ** 2, axis=2) / 2)
    evidence = KernelBasis(STATES).fit(STATES, STATES, TARGET, RIDGES).evidence()
    for row, ridge in zip(evidence, RIDGES, strict=True):
        assert row[-1] == approx(log_likelihood(np.eye(40) + (STATES @ STATES.T + kernel) / ridge), abs=0.01)
        assert row[1] == approx(log_likelihood(np.eye(40) + np.outer(STATES[:, 0], STATES[:, 0]) / ridge))
        assert row[0] == approx(log_likelihood(np.eye(40)))


def test_held_out_errors_are_those_of_fits_without_each_row():
    errors = fit_linear(STATES, TARGET, RIDGES).held_out_errors(1)
    for row in (0, 17):
        path = fit_linear(np.delete(STATES, row, axis=0), np.delete(TARGET, row), RIDGES)
        weights = path.weights(1)
        assert errors[row] == approx(TARGET[row] - path.intercept(weights) - STATES[row] @ weights)


def test_slopes_are_derivatives():
    basis, weights = KernelBasis(STATES[:9]), RNG.normal(size=9)
    for axis, step in enumerate(1e-6 * np.eye(2)):
        change = (bumps(STATES + step, basis.centres) - bumps(STATES - step, basis.centres)) @ weights
        assert basis.slopes(STATES, weights[None])[0, :, axis] == approx(change / 2e-6, abs=1e-6)


def test_an_interpolation_passes_through_its_targets():
    basis, weights = KernelBasis.through(3 * STATES, TARGET, 100, 1e-12)
    assert bumps(3 * STATES, basis.centres) @ weights == approx(TARGET, abs=1e-6)


def test_centres_are_taken_from_the_ends_inwards_until_the_states_are_covered():
    assert list(farthest_points(np.arange(9.0)[:, None], 9, 1.0)) == [8, 0, 4, 2, 6]


def test_bumps_are_gaussian_to_rounding():
    states = np.linspace(0, 12, 500)[:, None]
    assert bumps(states, np.zeros((1, 1))) == approx(np.exp(-(states**2) / 2), rel=0, abs=3e-14)


def test_the_likeliest_ridge_has_the_most_evidence():
    path = KernelBasis(STATES[:20]).fit(STATES, STATES, TARGET, 10.0 ** np.arange(-9, 3))
    assert path.evidence(5) == approx(path.evidence()[:, 5:])
    assert path.likeliest == path.evidence()[:, -1].argmax()
    assert path.most_evidence == approx(path.evidence()[:, -1].max())
