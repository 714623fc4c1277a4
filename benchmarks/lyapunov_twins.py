"""Chaos in population series, beside twins of them that have none: python benchmarks/lyapunov_twins.py FOLDER [SETS]

FOLDER holds gpdd_series.csv (MainID, SeriesStep, PopRescale) and gpdd_published.csv (MainID, SamplingInterval), from
github.com/tanyalrogers/chaos_GPDD. A twin is a stable autoregression of order 2 in logarithms, with its series' length,
gaps, seasonal means and resampled residuals. Whatever is called chaotic among the twins is a false alarm.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.signal import lfilter

import predictability as pr

SEASONS = {"monthly": 12, "bimonthly": 6, "seasonal": 4}
LARGEST_ROOT, BURN_IN = 0.98, 200


def twin(x: np.ndarray, period: int, rng: np.random.Generator) -> np.ndarray:
    offset = np.nanmin(x[x > 0]) if np.nanmin(x) <= 0 else 0.0
    logs = pd.Series(np.log(x + offset))
    season = logs.groupby(logs.index % period).transform("mean")
    rest = logs - season
    known = pd.concat([rest, rest.shift(1), rest.shift(2)], axis=1).dropna().to_numpy()
    slopes = np.linalg.lstsq(known[:, 1:], known[:, 0])[0]
    residuals = known[:, 0] - known[:, 1:] @ slopes
    slopes *= min(LARGEST_ROOT / np.abs(np.roots([1, *-slopes])).max(), 1) ** np.array([1, 2])
    drawn = lfilter([1], [1, *-slopes], rng.choice(residuals - residuals.mean(), BURN_IN + len(x)))[BURN_IN:]
    return np.where(np.isnan(x), np.nan, np.exp(season + drawn))


def main(folder: Path, sets: int) -> None:
    intervals = pd.read_csv(folder / "gpdd_published.csv", index_col="MainID").SamplingInterval
    counts = pd.read_csv(folder / "gpdd_series.csv").groupby("MainID").PopRescale
    series = [(group.to_numpy(), SEASONS.get(intervals[key], 1)) for key, group in counts]
    print(f"{sum(pr.max_lyapunov(x).chaotic for x, _ in series)} of {len(series)} populations are called chaotic")
    rng = np.random.default_rng(2027)
    found = [sum(pr.max_lyapunov(twin(x, period, rng)).chaotic for x, period in series) for _ in range(sets)]
    print(f"In {sets} sets of twins: {' '.join(map(str, found))}; {np.mean(found):.1f} a set")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 20)
