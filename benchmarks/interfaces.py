"""How long a user waits where there is no peer: wall time and peak memory of whole commands. Prints Markdown.

    python benchmarks/interfaces.py [--only commands growth studies aggregation tenfold]

`studies` takes about twenty minutes on two cores, and `tenfold`, which is not run by default, about an hour.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from ruamel.yaml import YAML
from scipy.signal import lfilter

import predictability as pr
from predictability.assessment.warmup import ensure_compiled

ROOT = Path(__file__).parents[1]
COMMAND = (sys.executable, "-m", "predictability.cli")

# Linux counts a launcher's memory as its child's, so the launcher is a bare interpreter.
STOPWATCH = """
import os, sys, time
start = time.perf_counter()
child = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=[(os.POSIX_SPAWN_DUP2, 2, 1)])
_, status, used = os.wait4(child, 0)
megabytes = used.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
print(time.perf_counter() - start, used.ru_utime + used.ru_stime, megabytes)
sys.exit(status != 0)
"""


def measure(label: str, *command: object, repeats: int = 1, **variables: str) -> None:
    """The best of `repeats`. Memory is that of the largest process."""
    runs = []
    for _ in range(repeats):
        timed = [sys.executable, "-S", "-c", STOPWATCH, *map(str, command)]
        done = subprocess.run(timed, capture_output=True, text=True, env=os.environ | variables, check=False)
        assert done.returncode == 0, done.stderr[-3000:]
        runs.append([float(figure) for figure in done.stdout.split()])
    print("| {} | {:,.2f} | {:,.2f} | {:,.0f} |".format(label, *min(runs)), flush=True)


def commands(folder: Path) -> None:
    small, long, many = folder / "small.csv", folder / "long.csv", folder / "many.csv"
    pd.DataFrame({"x": pr.generate("ar", 100)}).to_csv(small, index=False)
    times = pd.date_range("2026-01-01", periods=10**6, freq="s")
    pd.DataFrame({"time": times, "x": pr.generate("lorenz", 10**6, noise=0.01)}).to_csv(long, index=False)
    counts = np.random.default_rng(0).poisson(20 + 8 * np.sin(np.arange(60) * np.pi / 6), (10_000, 60))
    ids, months = np.arange(10_000).repeat(60), np.tile(pd.date_range("2020-01-01", periods=60, freq="MS"), 10_000)
    pd.DataFrame({"unique_id": ids, "ds": months, "y": counts.ravel()}).to_csv(many, index=False)
    python = (sys.executable, "-c")
    measure("`import predictability`", *python, "import predictability", repeats=3)
    measure(
        "Import, and a first WPE", *python, "import predictability as p; p.permutation_entropy(range(9))", repeats=3
    )
    measure("`--help`", *COMMAND, "--help", repeats=3)
    measure("`assess`, 100 values, first run ever", *COMMAND, "assess", small, NUMBA_CACHE_DIR=str(folder / "first"))
    warm = "from predictability.assessment.warmup import ensure_compiled; ensure_compiled()"
    measure("Compiling every kernel", *python, warm, NUMBA_CACHE_DIR=str(folder / "all"))
    measure("`assess`, 100 values", *COMMAND, "assess", small, repeats=3)
    measure("`assess --report`, 100 values", *COMMAND, "assess", small, "--report", folder / "small.html", repeats=3)
    measure("`assess`, 10,000 series of 60", *COMMAND, "assess", many)
    read = f"from predictability.reading import read_dataset; read_dataset({str(long)!r})"
    measure("Reading a million dated rows", *python, read)
    measure("`assess`, a million values", *COMMAND, "assess", long)
    measure(
        "`diagnose --report`, 100 values", *COMMAND, "diagnose", small, "--report", folder / "diagnosis.html", repeats=2
    )


def daily_sales(series: int, days: int, covariates: int = 1) -> pd.DataFrame:
    """Like M5's: two series in three are mostly zeros, with a week, a year, a drifting level, launches and prices."""
    rng, t = np.random.default_rng(0), np.arange(days)
    season = 1 + 0.25 * np.cos(2 * np.pi * t / 7) + 0.15 * np.sin(2 * np.pi * t / 365.25)
    drift = np.exp(lfilter([0.02], [1, -0.997], rng.normal(size=(series, days))))
    launched = t >= np.maximum(rng.uniform(-0.6, 0.6, (series, 1)), 0) * days
    prices = rng.choice([1, 0.9, 0.7], (covariates, series, days // 7 + 1), p=[0.8, 0.1, 0.1])[:, :, t // 7]
    counts = rng.poisson(rng.lognormal(-0.8, 1.2, (series, 1)) * season * drift * launched / prices[0] ** 2)
    dates = np.tile(pd.date_range("1975-01-01", periods=days), series)
    columns = {f"price{i}": price.ravel() for i, price in enumerate(prices)}
    return pd.DataFrame({"unique_id": np.arange(series).repeat(days), "ds": dates, "y": counts.ravel(), **columns})


def growth(folder: Path) -> None:
    """A sample of a catalogue of M5's size, and then each of its measures ten times as large."""
    sizes = (30, 1825, 28, 1), (300, 1825, 28, 1), (30, 18_250, 28, 1), (30, 1825, 280, 1), (30, 1825, 28, 10)
    for series, days, horizon, covariates in sizes:
        sales = daily_sales(series, days + horizon, covariates)
        sales.assign(y=sales.y.where(sales.index % (days + horizon) < days)).to_parquet(folder / "sales.parquet")
        known = [f"--known={name}" for name in sales.columns[3:]]
        for command in ("assess", "predict"):
            arguments = (folder / "sales.parquet", "--horizon", horizon, "--holidays=US", *known)
            label = f"`{command}`, {series} series of {days:,} days, horizon {horizon}, {covariates} prices"
            measure(label, *COMMAND, command, *arguments, "--output", folder / "out.csv")


def study(label: str, folder: Path, config: Path, cores: int) -> None:
    measure(label, *COMMAND, "run", "--config", config, "--dir", folder, "--", "--cores", cores)
    jobs = pd.read_csv(folder / "results/timings.csv")
    notes = jobs.groupby("rule").agg(cpu=("cpu_seconds", "sum"), memory=("peak_megabytes", "max"))
    split = ", ".join(f"{rule} {row.cpu:,.0f} s ({row.memory:,.0f} MB)" for rule, row in notes.iterrows())
    work, start = jobs.wall_seconds.sum(), jobs.start_up_cpu_seconds.sum()
    disk = sum(path.stat().st_size for path in (folder / "results").rglob("*") if path.is_file()) / 1e6
    totals = f"{work:,.0f} s at work, {start:,.0f} s starting, {disk:,.0f} MB on disk"
    print(f"| {len(jobs)} jobs: {totals}; {split} | | | |", flush=True)


def studies(folder: Path) -> None:
    study("The quick study, two cores", folder / "quick", ROOT / "examples/quick.yaml", 2)
    study("The default study, two cores", folder / "two", ROOT / "config.yaml", 2)
    measure(
        "A run with nothing to do",
        *COMMAND,
        "run",
        "--config",
        ROOT / "config.yaml",
        "--dir",
        folder / "two",
        repeats=2,
    )
    measure(
        "Dry run of 100,000 series",
        *COMMAND,
        "run",
        "--config",
        ROOT / "examples/cluster.yaml",
        "--dir",
        folder / "dry",
        "--",
        "-n",
    )
    study("The default study, one core", folder / "one", ROOT / "config.yaml", 1)


def aggregation(folder: Path) -> None:
    script = Path(__file__).with_name("aggregation.py")
    measure("Tables, figures and report of 100,000 rows", sys.executable, script, folder / "aggregation")


def tenfold(folder: Path) -> None:
    """The default study, and then the same with ten times the realisations of every generated signal."""
    study("The default study, two cores", folder / "onefold", ROOT / "config.yaml", 2)
    config = YAML(typ="safe").load(ROOT / "config.yaml")
    for experiment in config["experiments"].values():
        experiment["realisations"] = 10 * experiment.get("realisations", 1)
    config["experiments"]["headline"]["signals"]["regimes"]["realisations"] *= 10
    YAML().dump(config, folder / "tenfold.yaml")
    study("Ten times the default study, two cores", folder / "tenfold", folder / "tenfold.yaml", 2)


def main() -> None:
    groups = {group.__name__: group for group in (commands, growth, studies, aggregation, tenfold)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--only", nargs="+", choices=groups, default=["commands", "growth", "studies", "aggregation"])
    parser.add_argument("--keep", type=Path, help="work in this folder, and keep it")
    options = parser.parse_args()
    ensure_compiled()
    print("| What | Wall (s) | CPU (s) | Memory (MB) |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        (folder := options.keep or Path(scratch)).mkdir(parents=True, exist_ok=True)
        for name in options.only:
            groups[name](folder)


if __name__ == "__main__":
    main()
