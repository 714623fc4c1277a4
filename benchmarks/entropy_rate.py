"""The error that the entropy rate gives, against that of the ideal forecast or of our best model.

    python benchmarks/entropy_rate.py [--length 5000] [--series FILE]

--series  a Parquet file with the columns unique_id and y, in place of the generated processes
"""

import argparse
import time

import numpy as np
import pandas as pd
from scipy.signal import lfilter

import predictability as pr
from predictability.entropy.rate import estimate_rate
from predictability.forecast import DEFAULT_MODELS

REPEATS, BURN_IN = 5, 500


def filtered(ar=(), ma=(), draw=lambda rng, n: rng.normal(size=n)):
    def make(rng, n):
        noise = draw(rng, n)
        return lfilter([1, *ma], [1, *(-np.array(ar))], noise), noise

    return make


def periodic(shape, size):
    def make(rng, n):
        noise = size * rng.normal(size=n)
        return shape(np.arange(n)) + noise, noise

    return make


def iterated(rule, size):
    """`rule` is given the values and the noise so far."""

    def make(rng, n):
        x, noise = [0.1] * 24, size * rng.normal(size=n)
        for t in range(n):
            x.append(rule(x, noise[t - 1]) + noise[t])
        return np.array(x[24:]), noise

    return make


def counts(mean):
    def make(rng, n):
        x = rng.poisson(mean, n).astype(float)
        return x, x - np.median(x)

    return make


def with_gaps(process, share):
    def make(rng, n):
        x, noise = process(rng, n)
        return np.where(rng.random(n) < share, np.nan, x), noise

    return make


def tone(t, period):
    return np.sin(2 * np.pi * t / period)


PROCESSES = {
    "white noise": filtered(),
    "AR(1), 0.9": filtered([0.9]),
    "AR(1), Laplace": filtered([0.7], draw=lambda rng, n: rng.laplace(size=n)),
    "AR(1), t(5)": filtered([0.7], draw=lambda rng, n: rng.standard_t(5, n)),
    "AR(1), uniform": filtered([0.5], draw=lambda rng, n: rng.uniform(-1, 1, n)),
    "AR(2), damped cycle": filtered([1.6, -0.9]),
    "AR at lag 6": filtered([0] * 5 + [0.8]),
    "AR at lags 1, 12, 13": filtered([0.5] + [0] * 10 + [0.8, -0.4]),
    "MA(1), -0.9": filtered(ma=[-0.9]),
    "MA at lag 12": filtered(ma=[0] * 11 + [0.7]),
    "random walk": filtered([1]),
    "summed random walk": filtered([2, -1]),
    "AR(2), 10% gaps": with_gaps(filtered([1.2, -0.5]), 0.1),
    "sine": periodic(lambda t: tone(t, 25), 0.1),
    "two tones": periodic(lambda t: tone(t, 12) + tone(t, 31.7), 0.2),
    "sawtooth": periodic(lambda t: t % 12 / 6, 0.1),
    "square wave": periodic(lambda t: 1.0 * (t % 50 < 25), 0.1),
    "season of 168": periodic(lambda t: np.sin((t % 168) ** 2), 0.3),
    "trend and week": periodic(lambda t: t / 500 + (t % 7 > 4), 0.3),
    "Poisson, 0.2": counts(0.2),
    "Poisson, 4": counts(4),
    "threshold": iterated(lambda x, e: 0.8 * x[-1] - 1 if x[-1] > 0 else 1 - 0.5 * x[-1], 0.5),
    "threshold at lag 4": iterated(lambda x, e: (0.8 if x[-4] > 0 else -0.7) * x[-1], 1),
    "exponential AR": iterated(lambda x, e: (0.5 - 2 * np.exp(-(x[-1] ** 2))) * x[-1] - 0.3 * x[-2], 0.3),
    "sine map": iterated(lambda x, e: 2 * np.sin(2 * x[-1]), 0.1),
    "sine map at lag 12": iterated(lambda x, e: 2 * np.sin(2 * x[-12]), 0.3),
    "sine map and season": iterated(lambda x, e: np.sin(3 * x[-1]) + 0.6 * x[-12], 0.3),
    "tent map at lag 7": iterated(lambda x, e: 1 - 1.7 * min(abs(x[-7]), 1.1), 0.05),
    "Mackey-Glass map": iterated(lambda x, e: 0.7 * x[-1] + 0.6 * x[-10] / (1 + x[-10] ** 10), 0.02),
    "four lags": iterated(lambda x, e: np.sin(2 * x[-1]) + np.cos(2 * x[-4]) + np.tanh(x[-8] * x[-12]), 0.2),
    "logistic": iterated(lambda x, e: 3.8 * np.clip(x[-1], 0, 1) * (1 - np.clip(x[-1], 0, 1)), 0.01),
    "Ricker, in logarithms": iterated(lambda x, e: x[-1] + 2.8 * (1 - np.exp(x[-1])), 0.1),
    "Hénon, bounded": iterated(lambda x, e: 1 - 1.4 * min(x[-1] ** 2, 1.7) + 0.3 * x[-2], 0.03),
    "product of lags 2, 7": iterated(lambda x, e: 1.5 * np.tanh(2 * x[-2] * x[-7]), 0.4),
    "three lags": iterated(lambda x, e: np.cos(2 * x[-1]) + np.tanh(2 * x[-5]) - 0.7 * abs(x[-9]), 0.3),
    "bilinear": iterated(lambda x, e: 0.4 * x[-1] + 0.4 * x[-1] * e, 1),
    "nonlinear MA": iterated(lambda x, e: 0.8 * abs(e), 1),
}


def report_processes(length: int) -> None:
    estimate_rate(PROCESSES["sine map"](np.random.default_rng(0), 1_000)[0])
    misses, times = [], []
    print(f"{'process':24} estimate over ideal, least to most; ms on 10,000 values")
    for name, make in PROCESSES.items():
        ratios = []
        for seed in range(1, REPEATS + 1):
            x, noise = make(np.random.default_rng(seed), BURN_IN + length)
            ratios.append(estimate_rate(x[BURN_IN:]).error / np.abs(noise[BURN_IN:]).mean())
        x, _ = make(np.random.default_rng(0), 10_000)
        start = time.process_time()
        estimate_rate(x)
        times.append(1000 * (time.process_time() - start))
        misses += [abs(ratio - 1) for ratio in ratios]
        print(f"{name:24} {min(ratios):5.2f} {np.median(ratios):5.2f} {max(ratios):5.2f} {times[-1]:5.0f}")
    print(f"off by {np.median(misses):.1%} at the median, and by at most {np.quantile(misses, 0.9):.1%} for 90%")
    print(f"{np.median(times):.0f} ms at the median, {max(times):.0f} ms at most")


def report_series(path: str, length: int) -> None:
    """On the first `length` values of each."""
    series = {name: y.to_numpy(float)[:length] for name, y in pd.read_parquet(path).groupby("unique_id").y}
    rows = pr.assess(series, jobs=1).dropna(subset=["mase_entropy", "mase_floor"])
    best = rows[[f"mase_{model}" for model in DEFAULT_MODELS]].min(axis=1)
    measures = rows[["wpe", "pe_steps", "mase_entropy"]]
    print(f"{len(rows)} of {len(series)} series have a rate")
    print("rank correlation with the best MASE:", measures.corrwith(best, method="spearman").round(2).to_dict())
    print("over the floor:", (rows.mase_entropy / rows.mase_floor).quantile([0.1, 0.5, 0.9]).round(2).to_dict())
    print(f"{rows.notes.str.contains('entropy rate').sum()} have a note of structure that no model found")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--length", type=int, default=5_000)
    parser.add_argument("--series")
    arguments = parser.parse_args()
    if arguments.series:
        report_series(arguments.series, arguments.length)
    else:
        report_processes(arguments.length)
