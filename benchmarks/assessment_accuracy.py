"""How often `assess` is right, on noise-driven processes whose structure and least error are known.

    python benchmarks/assessment_accuracy.py [--seed N] [--length N] [--draws N] [--verbose]

Each draw has new coefficients, lags and shocks. None of these processes comes from the package's own systems.
"""

import argparse
from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd
from scipy.signal import lfilter

from predictability.assessment.series import assess_series
from predictability.backtesting import mase_scale, split_point
from predictability.forecast import DEFAULT_MODELS

BURN_IN = 1000
Case = tuple[str, str, np.ndarray, np.ndarray]  # name, structure, series, the best forecaster's errors


def shocks(rng: np.random.Generator, n: int) -> np.ndarray:
    draws = (rng.normal(size=n), rng.laplace(size=n) / 1.4, rng.standard_t(5, n) / 1.3, rng.uniform(-1.7, 1.7, n))
    return draws[rng.choice(4, p=[0.55, 0.15, 0.15, 0.15])]


def garch(rng: np.random.Generator, n: int) -> np.ndarray:
    e, variance = rng.normal(size=n), 1.0
    for t in range(n):
        e[t] *= variance**0.5
        variance = 0.05 + 0.12 * e[t] ** 2 + 0.83 * variance
    return e


def noises(rng: np.random.Generator, n: int) -> dict[str, np.ndarray]:
    return {
        "white": rng.normal(size=n),
        "heavy tails": rng.standard_t(3, n),
        "skewed": rng.lognormal(size=n),
        "counts": rng.poisson(rng.choice([0.3, 1, 5]), n) * 1.0,
        "GARCH": garch(rng, n),
    }


def linear(rng: np.random.Generator, n: int) -> Iterator[Case]:
    u, lag, sign = rng.uniform, int(rng.choice([2, 3, 6, 7, 12, 24, 52])), rng.choice([-1, 1])
    radius = u(0.8, 0.98)
    filters = {
        "AR(1)": ([1], [1, sign * u(0.2, 0.95)]),
        "damped cycle": ([1], [1, -2 * radius * np.cos(2 * np.pi / u(4, 40)), radius**2]),
        "seasonal AR": ([1], [1, *[0] * (lag - 1), -u(0.5, 0.9)]),
        "MA(1)": ([1, sign * u(0.3, 0.95)], [1]),
        "seasonal MA": ([1, *[0] * (min(lag, 12) - 1), u(0.4, 0.8)], [1]),
        "ARMA": ([1, u(0.2, 0.7)], [1, -u(0.3, 0.9)]),
        "IMA": ([1, -u(0.3, 0.8)], [1, -1]),
        "ARI": ([1], np.convolve([1, -1], [1, -u(0.3, 0.8)])),
        "twice summed": ([1], [1, -2, 1]),
        "random walk": ([1], [1, -1]),
    }
    for name, (ma, ar) in filters.items():
        e = shocks(rng, n)
        yield name, "random_walk" if name == "random walk" else "linear", lfilter(ma, ar, e), e


def periodic(rng: np.random.Generator, n: int) -> Iterator[Case]:
    t, u = np.arange(n), rng.uniform
    period = int(rng.choice([p for p in (7, 12, 24, 52, 168, 365) if p <= (n - BURN_IN) / 8]))
    sine = np.sin(2 * np.pi * t / u(5, min(120, (n - BURN_IN) / 8)))
    shapes = {
        "sine": sine,
        "two tones": sine + u(0.3, 1) * np.sin(2 * np.pi * t / u(3, 30)),
        "seasonal profile": rng.normal(size=period)[t % period],
        "sawtooth": 2 * (t % period) / period,
        "square wave": np.sign(sine),
        "season and trend": np.sin(2 * np.pi * t / period) + t * u(0.0005, 0.01),
    }
    for name, shape in shapes.items():
        e = shocks(rng, n) * np.exp(u(np.log(0.05), np.log(1.0)))
        yield name, "periodic", shape + e, e
    e = shocks(rng, n) * u(0.1, 0.5)
    yield "sine and AR noise", "periodic", sine + lfilter([1], [1, -u(0.3, 0.8)], e), e


def nonlinear(rng: np.random.Generator, n: int) -> Iterator[Case]:
    u = rng.uniform
    a, b = (int(lag) for lag in rng.choice([1, 2, 3, 4, 6, 8, 12], 2, replace=False))
    g = u(0.85, 1.15)
    rules: dict[str, tuple[float, Callable[[np.ndarray, np.ndarray, int], float]]] = {
        "threshold": (1, lambda x, e, t: 0.7 * g * x[t - a] - 1 if x[t - a] > 0 else 0.5 - 0.6 * x[t - a]),
        "jump": (u(0.3, 1), lambda x, e, t: 0.5 * x[t - a] - 1.5 * g * np.sign(x[t - a])),
        "sine map": (u(0.2, 0.6), lambda x, e, t: 2 * g * np.sin(1.5 * x[t - a])),
        "cosine map": (u(0.1, 0.4), lambda x, e, t: 1.5 * g * np.cos(2 * x[t - b])),
        "tent": (u(0.2, 0.5), lambda x, e, t: 1 - 0.9 * min(g, 1.05) * abs(x[t - b])),
        "exponential AR": (0.3, lambda x, e, t: (0.5 - 3.5 * g * np.exp(-(x[t - a] ** 2))) * x[t - a]),
        "Ricker": (u(0.1, 0.3), lambda x, e, t: x[t - 1] + 2.8 * g * (1 - np.exp(min(x[t - 1], 1.5)))),
        "two lags": (u(0.3, 0.6), lambda x, e, t: 1.5 * np.cos(1.5 * g * x[t - a]) + 0.5 * x[t - b]),
        "interaction": (
            u(0.3, 0.6),
            lambda x, e, t: 2 * g * np.tanh(x[t - a] * x[t - b]) * np.exp(-0.1 * x[t - a] ** 2),
        ),
        "switch": (1, lambda x, e, t: (0.75 if x[t - b] > 0 else -0.6) * g * x[t - a]),
        "bilinear": (1, lambda x, e, t: 0.3 * x[t - 1] + 0.4 * g * x[t - 1] * np.tanh(e[t - 1])),
        "nonlinear MA": (1, lambda x, e, t: 0.8 * g * abs(e[t - a])),
    }
    for name, (size, rule) in rules.items():
        e = size * shocks(rng, n)
        x = e.copy()
        for t in range(12, n):
            x[t] += rule(x, e, t)
        yield name, "nonlinear", x, e


def cases(rng: np.random.Generator, length: int) -> Iterator[Case]:
    n = length + BURN_IN
    white = ((name, "noise", x, x - np.median(x)) for name, x in noises(rng, n).items())
    for group in (white, linear(rng, n), periodic(rng, n), nonlinear(rng, n)):
        for name, structure, x, errors in group:
            yield name, structure, x[BURN_IN:], errors[BURN_IN:]


def measure(rng: np.random.Generator, length: int) -> Iterator[dict[str, object]]:
    for name, structure, x, errors in cases(rng, length):
        row = assess_series(x).row
        floor = np.abs(errors).mean() / mase_scale(x[: split_point(length)])
        yield {
            "process": name,
            "found": row["structure"],
            "right": row["structure"] == structure,
            "bias": row["mase_floor"] / floor - 1,
            "curve": abs(row["mase_curve"] / floor - 1),
            "covered": row["mase_floor_low"] <= floor <= row["mase_floor_high"],
            "regret": np.log(row[f"mase_{row['recommended']}"] / np.nanmin([row[f"mase_{m}"] for m in DEFAULT_MODELS])),
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seed", type=int, default=2027)
    parser.add_argument("--length", type=int, default=5000)
    parser.add_argument("--draws", type=int, default=10)
    parser.add_argument("--verbose", action="store_true")
    options = parser.parse_args()
    rng = np.random.default_rng(options.seed)
    rows = pd.DataFrame([row for _ in range(options.draws) for row in measure(rng, options.length)])
    error = rows.bias.abs()
    if options.verbose:
        print(rows.groupby("process", sort=False)[["right", "bias", "covered", "regret"]].mean().round(3))
        print(rows[~rows.right | (error > 0.1)].round(3).to_string())
    print(f"{len(rows)} series of {options.length} values")
    print(f"floor: median error {error.median():.1%}, {(error <= 0.1).mean():.1%} within 10%")
    print(f"floor: interval covers {rows.covered.mean():.1%}; the curve's median error is {rows.curve.median():.0%}")
    print(f"structure: right for {rows.right.mean():.1%}")
    print(f"recommended: test MASE {np.expm1(rows.regret.mean()):.2%} above the best model's (geometric mean)")
    short = [x for n in (20, 30, 40, 60, 100, 200) for _ in range(4 * options.draws) for x in noises(rng, n).values()]
    found = pd.Series([assess_series(x).row["structure"] for x in short])
    print(
        f"short noise: {(~found.isin(['noise', 'undecided', 'constant'])).mean():.1%} of {len(short)} given a structure"
    )
    if options.verbose:
        print(found.value_counts())


if __name__ == "__main__":
    main()
