"""`worth` on generated series whose covariate is worth a known share. Prints Markdown.

    python benchmarks/worth_accuracy.py [--draws N] [--seed N]

Each series is a week, noise, and the effect of a covariate that is independent from day to day. A past one drives an
autoregression a day later. The truth is the share of the ideal forecast's error that the covariate removes.
"""

import argparse

import numpy as np
import pandas as pd
from forecast_accuracy import show
from scipy.signal import lfilter

import predictability as pr

SHAPES = {"line": lambda x: x, "curve": np.abs, "promotion": lambda x: 1.0 * (x > 0.8)}
LENGTHS = (400, 1500, 5000)
_SIMULATED = 200_000


def trial(rng: np.random.Generator, shape: str, role: str, length: int) -> dict[str, float]:
    size, phi = rng.choice([0, 1, 2, 4]), rng.uniform(0, 0.7) * (role == "past")
    x, noise = rng.normal(size=(2, _SIMULATED))
    effect = size * SHAPES[shape](x)
    informed, alone = (np.abs(errors - np.median(errors)).mean() for errors in (noise, noise + effect))
    truth = 1 - informed / alone
    y = lfilter([1], [1, -phi], noise + np.roll(effect, 1 if role == "past" else 0))[:length]
    days = pd.date_range("2011-01-01", periods=length)
    column = x[:length] > 0.8 if shape == "promotion" else x[:length]
    table = pd.DataFrame({"ds": days, "y": 50 + y + 3 * (days.day_of_week > 4), "x": column})
    row = pr.assess(table, values="y", models="combination", jobs=1, **{role: "x"}).iloc[0]
    miss = row.worth - truth
    held = row.worth_low <= truth <= row.worth_high
    return {"bias": miss, "mean miss": abs(miss), "within 0.05": abs(miss) <= 0.05, "interval holds": held}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--draws", type=int, default=10)
    parser.add_argument("--seed", type=int, default=2027)
    options = parser.parse_args()
    rng, rows = np.random.default_rng(options.seed), {}
    for role in ("known", "past"):
        for length in LENGTHS:
            trials = [trial(rng, shape, role, length) for shape in SHAPES for _ in range(options.draws)]
            rows[f"{role}, {length:,} days"] = pd.DataFrame(trials).mean()
    show(pd.DataFrame(rows).T)


if __name__ == "__main__":
    main()
