"""The figures on short series in docs/lyapunov.md, as Markdown tables.

    python benchmarks/lyapunov_short.py [--seed 1] [--repeats 3] [--cases FILE] [--populations FOLDER] [--peer]

--cases        a Parquet file of further series, with the columns system, truth, length, noise and values
--populations  a folder with gpdd_series.csv (MainID, SeriesStep, PopRescale) and gpdd_published.csv (MainID, JLE, RQA,
               PE, LEmean), from github.com/tanyalrogers/chaos_GPDD
--peer         also time one S-map sweep in pyEDM, which must be installed
"""

import argparse
import time
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from lyapunov_ecological import ecological_cases

import predictability as pr


def verdicts(series: pd.Series) -> pd.DataFrame:
    results = [pr.max_lyapunov(x) for x in series]
    rows = [(result.chaotic, result.exponent, *result.interval) for result in results]
    return pd.DataFrame(rows, columns=["chaotic", "estimate", "low", "high"], index=series.index)


def report_cases(title: str, cases: pd.DataFrame) -> None:
    cases = cases.join(verdicts(cases["values"]))
    chaos, others = cases[cases.truth == "chaotic"], cases[cases.truth != "chaotic"]
    print(
        f"\n{title}: {chaos.system.nunique()} chaotic systems and {others.system.nunique()} others, {len(cases)} series"
    )
    print(f"Chaos missed {1 - chaos.chaotic.mean():.1%}, false alarms {others.chaotic.mean():.1%}")
    if "exponent" in cases:
        found = chaos[chaos.chaotic]
        covered = (found.low <= found.exponent) & (found.exponent <= found.high)
        print(f"Median error {(found.estimate / found.exponent - 1).abs().median():.0%}, coverage {covered.mean():.0%}")
    missed = 1 - chaos.pivot_table("chaotic", "length", "noise")
    print("\n| Values | " + " | ".join(f"{noise:.0%} noise" for noise in missed) + " | False alarms |")
    for length, shares in missed.iterrows():
        cells = [*(f"{share:.0%}" for share in shares), f"{others.chaotic[others.length == length].mean():.1%}"]
        print(f"| {length} | " + " | ".join(cells) + " |")


def report_populations(folder: Path) -> None:
    counts = pd.read_csv(folder / "gpdd_series.csv").set_index("SeriesStep").groupby("MainID").PopRescale
    series = pd.Series({key: group.to_numpy() for key, group in counts})
    both = pd.read_csv(folder / "gpdd_published.csv", index_col="MainID").join(verdicts(series))
    numbered = both[both.estimate.abs() > 0]
    print(f"\n{len(both)} populations: {both.chaotic.sum()} chaotic, {len(numbered)} with an exponent other than 0")
    print(both[both.chaotic][["CommonName", "ndatapoints", "estimate", "low", "high", "LEmean"]].round(2).to_string())
    print("\n| Published method | Chaotic | Of those, chaotic here | Chaotic only here |")
    for method in ("JLE", "RQA", "PE"):
        theirs = both[method] == "chaotic"
        print(f"| {method} | {theirs.sum()} | {(theirs & both.chaotic).sum()} | {(~theirs & both.chaotic).sum()} |")
    with warnings.catch_warnings(action="ignore"):  # of their gaps
        assessed = pr.assess({str(key): x for key, x in series.items()}, models=["arima"], jobs=1)
    print(assessed.structure.value_counts().to_dict(), f"p ≤ 0.05: {(assessed.nonlinearity_p_value <= 0.05).sum()}")


def report_speed() -> None:
    import pyEDM

    def sweep(x: np.ndarray) -> None:
        frame = pd.DataFrame({"time": np.arange(1, len(x) + 1), "x": x})
        for dimension in range(1, 7):
            for theta in (0, 0.5, 1, 2, 4, 8):
                pyEDM.SMap(frame, columns="x", target="x", lib=[1, len(x)], pred=[1, len(x)], E=dimension, theta=theta)

    print("\n| 100 values of | CPU ms here | pyEDM, 6 dimensions by 6 thetas | Ratio |")
    for system in ("ricker", "henon", "ar"):
        seconds = []
        for method, repeats in ((pr.max_lyapunov, 20), (sweep, 2)):
            series = [pr.generate(system, 100, seed=seed, noise=0.1) for seed in range(repeats + 1)]
            method(series.pop())
            start = time.process_time()
            for x in series:
                method(x)
            seconds.append((time.process_time() - start) / repeats)
        print(f"| {system} | {1000 * seconds[0]:.1f} | {1000 * seconds[1]:.0f} | {seconds[1] / seconds[0]:.0f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seed", type=int, default=1, help="the thresholds were chosen with seed 0")
    parser.add_argument("--repeats", type=int, default=3, help="series of each system, length and noise")
    parser.add_argument("--cases", type=Path)
    parser.add_argument("--populations", type=Path)
    parser.add_argument("--peer", action="store_true")
    arguments = parser.parse_args()
    if arguments.repeats:
        report_cases("Generated here", pd.DataFrame(map(vars, ecological_cases(arguments.seed, arguments.repeats))))
    if arguments.cases:
        report_cases(arguments.cases.name, pd.read_parquet(arguments.cases))
    if arguments.populations:
        report_populations(arguments.populations)
    if arguments.peer:
        report_speed()


if __name__ == "__main__":
    main()
