"""What was written for a release gives the same results. The examples of its manual are run by test_docs.py."""

import inspect
from pathlib import Path

import pandas as pd
import pytest
from studies import in_process

import predictability as pr
from predictability import reading
from predictability.study.loading import load_plan

RELEASES = Path(__file__).parent
HERE = RELEASES / "0.1.0"
SIGNATURES = {
    "permutation_entropy": "x word_length delay",
    "weighted_permutation_entropy": "x word_length delay",
    "sliding_entropy": "x window word_length delay step",
    "mase": "actual forecast train",
    "backtest": "x model train_fraction refit_every",
    "auto_arima": "train",
    "max_lyapunov": "x dt dimension delay exclusion fit_range rng",
    "assess": "data word_length delay train_fraction jobs",
    "diagnose": "x order constant log steps level",
    "generate": "system length seed noise",
    "exact_lyapunov": "system",
}


@pytest.mark.parametrize("name", SIGNATURES)
def test_the_arguments_keep_their_names_and_order(name):
    released = SIGNATURES[name].split()
    assert [one for one in inspect.signature(getattr(pr, name)).parameters if one in released] == released


@pytest.mark.parametrize("name", ["read_dataset", "as_dataset"])
def test_the_reader_keeps_its_released_names(name):
    dataset = getattr(reading, name)(HERE / "examples/data/sales.csv")
    assert [series.name for series in dataset.series] == ["bread", "coffee", "salt"]


def test_the_released_split_gives_the_released_errors():
    released = pd.read_csv(HERE / "sales_assessed.csv")
    result = pr.assess(HERE / "examples/data/sales.csv", forecast="forecast", train_fraction=0.9)
    assert [column for column in result if column in released] == list(released)
    estimates = ["recommended", "headroom", "cycle_period", "reason", *released.filter(regex="floor|lyapunov")]
    same = released.drop(columns=estimates)
    pd.testing.assert_frame_equal(result[list(same)], same, check_dtype=False, rtol=1e-6)


@pytest.mark.parametrize("config", sorted(RELEASES.glob("*/examples/*.yaml")), ids=lambda p: f"{p.parts[-3]}-{p.stem}")
def test_a_released_config_opens(config):
    assert load_plan(config).batches


def test_a_study_keeps_its_columns():
    columns = (HERE / "series_columns.csv").read_text().strip().split(",")
    unused = {"above", "below", "c", "d", "ratio", "theta", "theta2"}  # parameters of systems that this config lacks
    assert set(columns) - unused <= set(in_process(HERE / "examples/quick.yaml", length=600)["series"])
