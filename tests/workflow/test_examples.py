"""Each example config, through the command and Snakemake."""

import pandas as pd
import pytest
from studies import ROOT, hardware_example, run

from predictability.study.loading import load_plan
from predictability.study.stages.generate import generate_batch
from predictability.study.tables import read_tables

EXAMPLES = ROOT / "examples"


def series_of(folder):
    assert "<figure" in (folder / "results/report.html").read_text()
    return read_tables(folder / "results/tables")["series"]


def test_no_example_is_left_out():
    elsewhere = {"quick", "starter"}  # test_quick_study.py, and .ci/wheel
    here = {"own_code", "own_data", "noise_sweep", "hardware", "cluster"}
    assert {path.stem for path in EXAMPLES.glob("*.yaml")} == here | elsewhere


def test_own_code(tmp_path):
    run(tmp_path, EXAMPLES / "own_code.yaml")
    series = series_of(tmp_path)
    assert (len(series), set(series.status), set(series["smoothing.alpha"])) == (14, {"ok"}, {0.3, 0.9})
    assert (series.mase_lma < series.mase_smoothing).all()
    assert (tmp_path / "results/figures/sweep_ricker.png").exists()


def test_own_data(tmp_path):
    assert "data.counts: Gaps: 6 steps" in run(tmp_path, EXAMPLES / "own_data.yaml")
    own = series_of(tmp_path).query("family == 'data'").set_index("series")
    assert (len(own), own.gaps["counts/heron"]) == (7, 2)
    assert own.mase_floor["shop/sales"] < 0.6 * own.mase_naive["shop/sales"]
    assert own.worth_low.dropna().gt(0).to_dict() == {"shop/sales": True}


def test_noise_sweep(tmp_path):
    run(tmp_path, EXAMPLES / "noise_sweep.yaml")
    series = series_of(tmp_path)
    assert len(series) == 2 * 7 * 2 * 2
    assert series.groupby("noise").wpe.mean().is_monotonic_increasing


def test_hardware(tmp_path):
    """The counters are drawn independently, so the mean beats the last value."""
    run(tmp_path, hardware_example(tmp_path))
    series = series_of(tmp_path)
    assert (list(series.system), set(series.family)) == (["520", "625.x264", "625.x264"], {"processor"})
    assert (series.mase_naive < series.mase_random_walk).all()


def test_cluster(tmp_path):
    """It is too large to run here; test_cluster.py runs a small study on Slurm."""
    assert "100,000 series" in run(tmp_path, EXAMPLES / "cluster.yaml", "--dry-run", "--quiet", "all")


@pytest.mark.parametrize("option", ["future", "path"])
def test_covariates_reach_the_series_and_their_files_are_watched(tmp_path, option):
    shop = pd.read_csv(EXAMPLES / "data/shop.csv")
    shop[:-14].to_csv(tmp_path / "path.csv", index=False)
    shop[-14:].to_csv(tmp_path / "future.csv", index=False)
    config = tmp_path / "config.yaml"
    config.write_text("data: {shop: {path: path.csv, future: future.csv, known: price, past: promotion, holidays: de}}")
    task = load_plan(config).generate("shop/0")
    (record,) = generate_batch(task)
    assert record.series.known["price"].values.tolist() == shop.price.tolist()
    assert (len(record.series.past["promotion"].values), record.series.holidays) == (len(shop) - 14, "DE")
    changed = tmp_path / f"{option}.csv"
    changed.write_text(changed.read_text().replace("2.89", "2.99"))
    assert load_plan(config).generate("shop/0").digest != task.digest
