"""Series without chaos, by kind. Each maker draws its own parameters, so every seed gives another of the kind."""

from collections.abc import Callable

import numpy as np
from scipy.signal import lfilter

Maker = Callable[[int, np.random.Generator], np.ndarray]
_BURN = 500


def _log_uniform(rng, low, high):
    return np.exp(rng.uniform(np.log(low), np.log(high)))


def _unit(x):
    return (x - x.mean()) / x.std()


def _iterate(rule, start, shocks):
    """The first coordinate of `state = rule(*state, shock)`, after a burn-in."""
    state, values = start, []
    for shock in shocks.tolist():
        state = rule(*state, shock)
        values.append(state[0])
    return np.array(values[_BURN:])


def _ar1(n, rng, shocks=None):
    shocks = rng.standard_normal(n + _BURN) if shocks is None else shocks
    return _unit(lfilter([1], [1, _log_uniform(rng, 0.005, 0.7) - 1], shocks)[_BURN:])


def _resonance(n, rng):
    radius, angle = 1 - _log_uniform(rng, 0.002, 0.1), _log_uniform(rng, 0.1, 2.5)
    return _unit(lfilter([1], [1, -2 * radius * np.cos(angle), radius**2], rng.standard_normal(n + _BURN))[_BURN:])


def _power_law(n, rng):
    amplitudes = np.arange(1, n + 2) ** (-rng.uniform(0.5, 3) / 2)
    return np.fft.irfft(np.fft.rfft(rng.standard_normal(2 * n)) * amplitudes)[:n]


def _smoothed(n, rng):
    width = int(_log_uniform(rng, 5, 100))
    bell = np.exp(-(np.linspace(-5, 5, 2 * width) ** 2) / 2)
    taper = (np.ones(width), np.hanning(width), bell, bell * np.cos(np.linspace(0, 30, 2 * width)))[rng.integers(4)]
    return _unit(np.convolve(rng.standard_normal(n + len(taper) - 1), taper, "valid"))


def _linear(n, rng):
    return (_ar1, _resonance, _smoothed)[rng.integers(3)](n, rng)


def _monotone(n, rng):
    return (np.exp, lambda x: x**3, lambda x: np.tanh(2 * x))[rng.integers(3)](_linear(n, rng))


def _heavy_tails(n, rng):
    shocks = rng.standard_t(rng.uniform(1, 3), n + _BURN)
    return shocks[:n] if rng.random() < 0.3 else _ar1(n, rng, shocks)


def _garch(n, rng):
    def rule(x, variance, shock):
        variance = 0.02 + 0.15 * x * x + 0.83 * variance
        return variance**0.5 * shock, variance

    return _iterate(rule, (0.0, 1.0), rng.standard_normal(n + _BURN))


def _changing_variance(n, rng):
    scale = np.exp(_ar1(n, rng)) if rng.random() < 0.5 else np.where(np.arange(n) < rng.uniform(0.2, 0.8) * n, 1, 8)
    return (scale if rng.random() < 0.5 else scale[::-1]) * _linear(n, rng)


def _counts(n, rng):
    return rng.poisson(_log_uniform(rng, 0.1, 50) * np.exp(rng.choice([0, 1]) * _linear(n, rng))).astype(float)


def _cycle(n, rng):
    period = rng.integers(3, 50) if rng.random() < 0.3 else _log_uniform(rng, 4, min(150, n / 10))
    phase = 2 * np.pi * np.arange(n) / period + rng.uniform(0, 7)
    wave = np.sin(phase)
    shapes = wave, wave + 0.6 * np.sin(2 * phase + 1), np.exp(3 * wave), phase % (2 * np.pi), np.tanh(8 * wave)
    return _unit(shapes[rng.integers(len(shapes))])


def _torus(n, rng):
    a, b, c = (np.sin(np.arange(n) * _log_uniform(rng, max(0.06, 60 / n), 2) + rng.uniform(0, 7)) for _ in range(3))
    return _unit((a + 0.7 * b, a + 0.7 * b + 0.5 * c, a * (1 + 0.5 * b), np.exp(a + b))[rng.integers(4)])


def _observed(maker):
    return lambda n, rng: maker(n, rng) + _log_uniform(rng, 0.001, 0.5) * rng.standard_normal(n)


def _limit_cycle(n, rng):
    """Van der Pol's oscillator, kicked by noise."""
    damping, substeps, kick = rng.uniform(0.3, 3), rng.integers(3, 12), _log_uniform(rng, 0.003, 0.3)

    def rule(x, v, shock):
        for _ in range(substeps):
            v += 0.05 * (damping * (1 - x * x) * v - x)
            x += 0.05 * v
        return x, v + kick * shock

    return _iterate(rule, (2.0, 0.0), rng.standard_normal(n + _BURN))


def _drifting_phase(n, rng):
    phase = np.cumsum(_log_uniform(rng, 0.1, 1) * (1 + _log_uniform(rng, 0.01, 0.3) * _ar1(n, rng)))
    return np.sin(phase) + rng.choice([0, 0.5]) * np.sin(2 * phase)


def _noisy_orbit(n, rng):
    """Periods 2 and 4 of the logistic map, with too little noise in the dynamics to make the exponent positive."""
    r, kick = rng.choice([3.1, 3.2, 3.3, 3.4, 3.48, 3.5, 3.52]), _log_uniform(rng, 1e-4, 4e-3)
    return _iterate(lambda x, shock: (r * x * (1 - x) + kick * shock,), (0.4,), rng.standard_normal(n + _BURN))


def _threshold(n, rng):
    """Contracting on each side of the threshold, so that the noise alone keeps the series moving."""
    low, high, jump = rng.uniform(-0.9, 0.9), rng.uniform(-0.9, 0.9), rng.choice([0, 1, 3])

    def rule(x, shock):
        return ((low * x + jump if x < 0 else high * x - jump) + shock,)

    return _iterate(rule, (0.0,), rng.standard_normal(n + _BURN))


def _nonlinear_ar(n, rng):
    rules = (
        lambda x, y, shock: (0.4 * x + 0.4 * x * y + shock, shock),
        lambda x, y, shock: ((0.5 + 0.9 * np.exp(-x * x)) * x - 0.8 * y + 0.3 * shock, x),
        lambda x, y, shock: (1.8 * np.tanh(x) + 0.6 * shock, x),
        lambda x, y, shock: (shock + 0.8 * y * y, shock),
    )
    return _iterate(rules[rng.integers(len(rules))], (0.0, 0.0), rng.standard_normal(n + _BURN))


def _regimes(n, rng):
    regime = np.cumsum(rng.random(n) < _log_uniform(rng, 0.003, 0.1)) % rng.integers(2, 4)
    if rng.random() < 0.3:
        return np.where(regime, _cycle(n, rng), _linear(n, rng))
    return regime + _log_uniform(rng, 0.01, 0.5) * _linear(n, rng)


def _trend(n, rng):
    time = np.linspace(0, 1, n)
    trend = _unit((time, time**2, np.exp(4 * time), np.tanh(10 * time - 5))[rng.integers(4)])
    return trend + _log_uniform(rng, 0.001, 1) * (_linear, _cycle)[rng.integers(2)](n, rng)


def _pulses(n, rng):
    """Pulses of one shape at random intervals, like heartbeats."""
    spacing = _log_uniform(rng, 8, 60)
    shape = _log_uniform(rng, 1, 100)
    onsets = np.cumsum(rng.gamma(shape, spacing / shape, n)).astype(int)
    train = np.bincount(onsets[onsets < n], minlength=n)
    return np.convolve(train, np.hanning(int(spacing / 2) + 2), "same") + 0.01 * rng.standard_normal(n)


REGULAR: dict[str, Maker] = {"periodic": _cycle, "quasi-periodic": _torus}
RANDOM: dict[str, Maker] = {
    "white noise": lambda n, rng: rng.standard_normal(n) if rng.random() < 0.5 else rng.random(n),
    "coloured noise": _ar1,
    "narrow-band noise": _resonance,
    "1/f noise": _power_law,
    "random walk": lambda n, rng: rng.standard_normal(n).cumsum(),
    "twice-integrated walk": lambda n, rng: rng.standard_normal(n).cumsum().cumsum(),
    "smoothed noise": _smoothed,
    "monotone transform of linear noise": _monotone,
    "square of linear noise": lambda n, rng: _linear(n, rng) ** 2,
    "heavy tails": _heavy_tails,
    "GARCH": _garch,
    "changing variance": _changing_variance,
    "counts": _counts,
    "noisy cycle": _observed(_cycle),
    "noisy torus": _observed(_torus),
    "noise-driven limit cycle": _limit_cycle,
    "cycle with drifting phase": _drifting_phase,
    "noise-driven period 2 or 4": _noisy_orbit,
    "threshold autoregression": _threshold,
    "other nonlinear autoregression": _nonlinear_ar,
    "regime switches": _regimes,
    "trend": _trend,
    "random pulses": _pulses,
}
