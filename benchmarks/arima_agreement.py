"""How often `auto_arima` agrees with R's `auto.arima` on fresh series. Needs `Rscript` with the forecast package.

python benchmarks/arima_agreement.py --seed 1 --series 600
"""

import argparse
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.signal import lfilter

from predictability import backtest, generate
from predictability.backtesting import mase, split_point
from predictability.forecast.arima.polynomials import from_partials

LENGTHS = (30, 60, 100, 130, 160, 250, 500, 700, 1000, 3000)

# Prints, for each line of the file, the order, the AICc and the one-step forecasts of the test part.
R_FIT = """
suppressMessages(library(forecast))
for (line in readLines(commandArgs(TRUE)[1])) {
  fields <- scan(text = line, quiet = TRUE)
  split <- fields[1]; x <- fields[-1]
  fit <- suppressWarnings(auto.arima(x[1:split], seasonal = FALSE))
  cat(sprintf("%.17g", c(arimaorder(fit), fit$aicc, fitted(Arima(x, model = fit))[-(1:split)])), "\n")
}
"""
R_RECORDS = """
suppressMessages(library(forecast))
records <- c(list(AirPassengers, BJsales.lead, JohnsonJohnson, UKgas, USAccDeaths, austres, co2, fdeaths, freeny.y,
                  mdeaths, nottem, sunspot.month, treering[-(1:1000)], gas, taylor, wineind, woolyrnq),
             as.list(EuStockMarkets), as.list(Seatbelts[, 1:7]))
for (x in records) cat(sprintf("%.17g", x), "\n")
"""


def run_r(program: str, lines: list[str]) -> list[np.ndarray]:
    with tempfile.TemporaryDirectory() as folder:
        script, data = Path(folder, "script.R"), Path(folder, "series.txt")
        script.write_text(program)
        data.write_text("".join(f"{line}\n" for line in lines))
        output = subprocess.run(["Rscript", script, data], stdout=subprocess.PIPE, text=True, check=True).stdout
    return [np.array(line.replace("NA", "nan").split(), dtype=float) for line in output.splitlines()]


def arima_process(rng: np.random.Generator, length: int) -> np.ndarray:
    ar, ma = (from_partials(rng.uniform(-0.9, 0.9, rng.integers(most + 1))) for most in (4, 3))
    x = lfilter([1, *-ma], [1, *-ar], rng.normal(size=length + 500))[500:]
    d = rng.choice(3, p=[0.55, 0.3, 0.15])
    x += rng.integers(2) * (10, 0.3, 0)[d]
    for _ in range(d):
        x = np.cumsum(x)
    return x


def noisy_sine(rng: np.random.Generator, length: int) -> np.ndarray:
    return generate("cosine", length, seed=rng.integers(2**32), period=rng.uniform(4, 60), noise=rng.uniform(0.1, 1))


def chaotic_map(rng: np.random.Generator, length: int) -> np.ndarray:
    if rng.integers(2):
        return generate("logistic", length, seed=rng.integers(2**32), r=rng.choice([3.6, 3.65, 3.7, 3.8, 3.9, 4]))
    return generate("henon", length, seed=rng.integers(2**32), a=rng.choice([1.15, 1.2, 1.35, 1.4]))


def chaotic_flow(rng: np.random.Generator, length: int) -> np.ndarray:
    system, steps = ("lorenz", (0.03, 0.2)) if rng.integers(2) else ("rossler", (0.3, 1.5))
    step, noise = rng.uniform(*steps), rng.choice([0, 0.02])
    return generate(system, length, seed=rng.integers(2**32), sampling_step=step, noise=noise)


@cache
def records() -> list[np.ndarray]:
    return run_r(R_RECORDS, [])


def real_series(rng: np.random.Generator, length: int) -> np.ndarray:
    """A stretch of one of the records that ship with R and with forecast."""
    record = records()[rng.integers(len(records()))]
    length = min(length, int(len(record) * rng.uniform(0.6, 1)))
    return record[rng.integers(len(record) - length + 1) :][:length]


def with_gaps(rng: np.random.Generator, length: int) -> np.ndarray:
    return np.where(rng.random(length) < 0.03, np.nan, arima_process(rng, length))


Maker = Callable[[np.random.Generator, int], np.ndarray]
MIX: tuple[Maker, ...] = (*[arima_process] * 5, noisy_sine, chaotic_map, chaotic_flow, real_series, real_series)


def make_series(seed: int, count: int, mix: tuple[Maker, ...] = MIX) -> list[tuple[str, np.ndarray]]:
    rng = np.random.default_rng(seed)
    return [(maker.__name__, maker(rng, rng.choice(LENGTHS))) for maker in (mix[i % len(mix)] for i in range(count))]


def ask_r(series: list[tuple[str, np.ndarray]]) -> list[np.ndarray]:
    lines = [" ".join(map(repr, [split_point(len(x)), *x.tolist()])).replace("nan", "NA") for _, x in series]
    return run_r(R_FIT, lines)


def compare(series: list[tuple[str, np.ndarray]], answers: list[np.ndarray]) -> pd.DataFrame:
    rows = []
    for (kind, x), answer in zip(series, answers, strict=True):
        ours = backtest(x, "arima")
        theirs = mase(ours.actual, answer[4:], train=x[: ours.split])
        rows.append((kind, ours.fit.order == tuple(answer[:3]), ours.fit.aicc - answer[3], ours.mase / theirs))
    return pd.DataFrame(rows, columns=["kind", "same_order", "aicc_excess", "mase_ratio"])


def report(table: pd.DataFrame) -> None:
    print(f"{'':14} {'series':>6} {'same order':>11} {'AICc <= R + 0.5':>16} {'MASE / R':>9}")
    for kind, rows in [*table.groupby("kind", sort=False), ("all", table)]:
        same, close = rows.same_order.mean(), (rows.aicc_excess <= 0.5).mean()
        print(f"{kind:14} {len(rows):6} {same:11.1%} {close:16.1%} {np.exp(np.log(rows.mase_ratio).mean()):9.4f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--series", type=int, default=600)
    parser.add_argument("--gaps", action="store_true", help="ARIMA processes with 3%% of their values missing")
    options = parser.parse_args()
    if not shutil.which("Rscript"):
        parser.error("Rscript is not on PATH; install R and its forecast package (conda-forge: r-forecast)")
    series = make_series(options.seed, options.series, (with_gaps,) if options.gaps else MIX)
    report(compare(series, ask_r(series)))


if __name__ == "__main__":
    main()
