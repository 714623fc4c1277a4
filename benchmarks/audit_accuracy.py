"""How often an ideal forecast is faulted, and a spoilt one told why: python benchmarks/audit_accuracy.py [DRAWS]"""

import sys

import numpy as np
import pandas as pd
from scipy.signal import lfilter

import predictability as pr

HORIZON = 7


def one_step(rng, length):
    """Daily series, each with its ideal forecast."""
    t, noise = np.arange(length), rng.normal(size=length)
    week = 100 + 20 * np.sin(2 * np.pi * t / 7)
    rate, walk = np.full(length, rng.uniform(0.2, 0.5)), 500 + noise.cumsum()
    growth, weather = week * 1.003**t, week + 10 * rng.normal(size=length)
    return {
        "weekly": (week + 5 * noise, week),
        "walk": (walk, walk - noise),
        "heavy tails": (week + 4 * rng.standard_t(2.5, length), week),
        "skewed, median": (growth * np.exp(0.4 * noise), growth),
        "counts, mean": (rng.poisson(week / 20), week / 20),
        "intermittent": (rng.poisson(rate), rate),
        "knows the weather": (weather + 5 * noise, weather),
    }


def spoilt(rng, y, ideal):
    size, t = np.abs(y - ideal).mean(), np.arange(len(y))
    return {
        "ideal": ideal,
        "bias": ideal + size,
        "scale": ideal * (1 - size / ideal.mean()),
        "season": ideal + 2.5 * size * (t % 7 > 4) - 5 / 7 * size,
        "persistence": ideal + size * lfilter([0.6], [1, -0.9], rng.normal(size=len(y))),
    }


def columns(rng, length):
    dates = pd.date_range("2021-01-04", periods=length)
    for kind, (y, ideal) in one_step(rng, length).items():
        forecasts = spoilt(rng, y, ideal)
        table = pd.DataFrame({"ds": dates, "y": y, **forecasts})
        yield pr.assess(table, values="y", forecast=list(forecasts), jobs=1).assign(kind=kind, length=length)


def cutoffs(rng, length, every):
    """An autoregression, forecast a week ahead."""
    dates, y = pd.date_range("2021-01-04", periods=length), lfilter([1], [1, -0.9], rng.normal(size=length))
    origin, lead = (grid.ravel() for grid in np.mgrid[length // 2 : length - HORIZON : every, 1 : HORIZON + 1])
    ideal = 50 + y[origin] * 0.9**lead
    table = pd.DataFrame({"ds": dates[origin + lead], "cutoff": dates[origin], "ideal": ideal, "bias": ideal + 1.5})
    history = pd.DataFrame({"ds": dates, "y": 50 + y})
    return pr.assess(history, forecasts=table, jobs=1).assign(kind=f"cutoffs {every} apart", length=length)


def main(draws):
    rng = np.random.default_rng(2027)
    rows = pd.concat(
        part
        for length in (100, 400)
        for _ in range(draws)
        for part in (*columns(rng, length), cutoffs(rng, length, 1), cutoffs(rng, length, HORIZON))
    )
    rows["can_improve"], rows["below_floor"] = rows.verdict == "can_improve", rows.verdict == "below_floor"
    rows["named"] = rows.fault.replace("scale", "bias") == rows.yours.replace("scale", "bias")
    ideal = rows[rows.yours == "ideal"].assign(faulty=lambda part: part.fault != "")
    print(ideal.groupby(["kind", "length"])[["can_improve", "faulty", "below_floor"]].mean().unstack().round(3))
    print(f"ideal: {ideal.can_improve.mean():.1%} of {len(ideal)} can_improve")
    print(rows[rows.yours != "ideal"].groupby(["yours", "length"])[["can_improve", "named"]].mean().unstack().round(2))


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 100)
