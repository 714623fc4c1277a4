"""Whatever the series, the exponent, the structure and the forecaster for chaos give a result."""

import numpy as np
import pytest

import predictability as pr
from predictability.assessment.structure import classify
from predictability.forecast import load_model
from predictability.numerics.arrays import count_observed

CHAOS = pr.generate("ricker", 400)
SHAPES = (
    lambda t, rng: t == rng.integers(len(t)),
    lambda t, rng: t > rng.integers(len(t)),
    lambda t, rng: t**2,
    lambda t, rng: 0.7**t,
    lambda t, rng: rng.poisson(0.2, len(t)),
    lambda t, rng: np.where(t < len(t) // 2, 0, rng.poisson(5, len(t))),
    lambda t, rng: t % rng.integers(2, 13) == 0,
    lambda t, rng: np.where(t == 9, 1e12, t % 2),
    lambda t, rng: np.exp(40 * rng.normal(size=len(t))),
    lambda t, rng: np.sin(t * rng.random()).round(),
    lambda t, rng: CHAOS[t].round(rng.integers(3)),
    lambda t, rng: 1e-200 * CHAOS[t],
    lambda t, rng: 1e200 * np.sin(t),
)


@pytest.mark.parametrize("shape", range(len(SHAPES)))
def test_no_series_raises_or_warns(shape):
    rng = np.random.default_rng(shape)
    for length, share in [(n, share) for n in (25, 26, 40, 61, 130, 400) for share in (0, 0.1, 0.6)]:
        x = np.where(rng.random(length) < share, np.nan, SHAPES[shape](np.arange(length), rng))
        result = pr.max_lyapunov(x) if count_observed(x) >= 25 else None
        assert result is None or np.isfinite(result.exponent) == np.isfinite(result.interval).all()
        structure = classify(x, lambda names: {}, result, (12,))
        assert structure.name != "chaotic" or shape in (10, 11)
        assert not structure.nonlinearity_p_value < 0.005
        assert np.isfinite(load_model("kernel_ridge").fit(x).from_origins(x, np.array([length]), 5)).all()
