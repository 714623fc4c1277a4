import numpy as np
import pytest
from scipy.signal import lfilter

from predictability.errors import PredictabilityError
from predictability.lyapunov import max_lyapunov
from predictability.style import render
from predictability.systems import generate

N = 2000
TIME = np.arange(N)


def coloured(rng):
    return lfilter([0.3], [1, -0.95], rng.normal(size=N))


RANDOM = {
    "white": lambda rng: rng.normal(size=N),
    "coloured": coloured,
    "1/f": lambda rng: np.fft.irfft(np.fft.rfft(rng.normal(size=N)) / np.sqrt(np.arange(1, N // 2 + 2))),
    "walk": lambda rng: rng.normal(size=N).cumsum(),
    "twice-integrated": lambda rng: rng.normal(size=N).cumsum().cumsum(),
    "transformed": lambda rng: np.exp(coloured(rng)),
    "heavy tails": lambda rng: lfilter([1], [1, -0.8], rng.standard_cauchy(N)),
    "changing variance": lambda rng: np.exp(coloured(rng)) * rng.normal(size=N),
    "counts": lambda rng: rng.poisson(0.3, N),
    "smoothed": lambda rng: np.convolve(rng.normal(size=N), np.hanning(30), "valid"),
    "threshold": lambda rng: generate("threshold_ar", N, seed=int(rng.integers(1000))),
    "regimes": lambda rng: np.cumsum(rng.random(N) < 0.02) % 2 + 0.05 * coloured(rng),
    "trend": lambda rng: TIME + rng.normal(size=N),
}
REGULAR = {
    "sine": np.sin(0.3 * TIME),
    "four values": np.tile([1, 2, 3, 4], 250),
    "sawtooth": 0.0371 * TIME % 1,
    "two frequencies": np.sin(0.3 * TIME) + np.sin(0.3 * np.sqrt(2) * TIME),
    "five frequencies": sum(np.sin(0.2 * np.sqrt(prime) * TIME) for prime in (2, 3, 5, 7, 11)),
    "curved torus": np.exp(np.sin(0.3 * TIME) + np.sin(0.3 * np.sqrt(2) * TIME)),
    "sine with gaps": np.where(TIME % 97 < 5, np.nan, np.sin(0.3 * TIME)),
}
CHAOS = {system: generate(system, N) for system in ("logistic", "lorenz")}


@pytest.mark.parametrize("kind", RANDOM)
def test_random_series_get_no_exponent(kind):
    for seed in range(5):
        result = max_lyapunov(RANDOM[kind](np.random.default_rng(seed)))
        assert not result.chaotic
        assert not result.deterministic
        assert np.isnan([result.exponent, *result.interval, result.divergence_slope]).all()
        assert not result.window_exponents


@pytest.mark.parametrize("noise", [0, 0.01, 0.05])
@pytest.mark.parametrize("kind", REGULAR)
def test_cycles_have_exponent_zero(kind, noise):
    x = REGULAR[kind]
    result = max_lyapunov(x + noise * np.nanstd(x) * np.random.default_rng(0).normal(size=len(x)))
    assert (result.exponent, result.deterministic, result.chaotic) == (0, True, False)
    assert -0.01 < result.interval[0] < 0 < result.interval[1] < 0.01
    assert "periodic" in result.reason


@pytest.mark.parametrize("noise", [0, 0.01, 0.1, 1])
@pytest.mark.parametrize("r", [3.3, 3.5, 3.83])
def test_periodic_windows_are_not_chaotic_at_any_noise(r, noise):
    assert not max_lyapunov(generate("logistic", N, r=r, noise=noise)).chaotic


def test_a_cycle_whose_phase_diffuses_is_not_chaotic():
    for seed in range(5):
        phase = np.cumsum(0.3 + 0.02 * np.random.default_rng(seed).normal(size=N))
        assert not max_lyapunov(np.sin(phase) + 0.5 * np.sin(2 * phase)).chaotic


def test_a_constant_says_so():
    result = max_lyapunov([7] * 200)
    assert (result.exponent, result.interval, result.chaotic) == (0, (0, 0), False)
    assert "constant" in result.reason


def test_a_series_with_every_other_value_missing_blames_the_gaps():
    result = max_lyapunov(np.where(TIME % 2, np.nan, generate("henon", N)))
    assert np.isnan(result.exponent)
    assert "gaps" in result.reason


def test_shuffling_chaos_destroys_the_verdict():
    x = generate("henon", N)
    assert max_lyapunov(x).surrogate_ratio < 0.05
    assert not max_lyapunov(np.random.default_rng(0).permutation(x)).deterministic


@pytest.mark.parametrize("seed", range(64))
def test_awkward_series_and_settings_give_a_consistent_result_or_a_refusal(seed):
    rng = np.random.default_rng(seed)
    n = int(rng.integers(100, 700))
    shapes = (
        np.arange(n) == rng.integers(n),
        np.arange(n) > rng.integers(n),
        np.arange(n),
        0.9 ** np.arange(n),
        rng.random(n) < 0.03,
        np.sin(np.arange(n) * rng.random()).round(),
        CHAOS["logistic"][seed : seed + n].round(int(rng.integers(4))),
        CHAOS["lorenz"][seed : seed + n],
    )
    x = np.where(rng.random(n) < rng.choice([0, 0, 0.05, 0.5]), np.nan, shapes[seed % len(shapes)])
    settings = {"dimension": rng.integers(1, 14), "delay": rng.integers(1, 6), "exclusion": rng.integers(60)}
    settings["fit_range"] = (1, rng.integers(3, 60))
    try:
        result = max_lyapunov(x, **{name: value for name, value in settings.items() if rng.random() < 0.25})
    except PredictabilityError as error:
        assert "needs" in str(error) or "settings" in str(error)
        return
    has_exponent = result.deterministic or result.fitted_map is not None
    assert has_exponent == np.isfinite(result.exponent) == np.isfinite(result.interval).all()
    assert result.deterministic or not result.chaotic
    assert not result.chaotic or seed % len(shapes) >= 6
    assert not np.isinf(result.divergence).any()
    assert len(result.divergence[result.fit_range]) >= 2


@pytest.mark.parametrize(
    ("x", "panels"), [(generate("henon", N), 3), (generate("white_noise", N), 1), (np.ones(200), 1)]
)
def test_the_figure_shows_the_verdict_and_the_evidence_there_is(x, panels):
    result = max_lyapunov(x)
    figure = result.plot()
    assert len(figure.axes) == panels
    assert figure.get_suptitle().split() == result.reason.split()
    assert render(figure, dpi=50).startswith(b"\x89PNG")
