"""Many series at once."""

import gc
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import predictability as pr
from predictability.assessment import batches, table
from predictability.assessment.columns import COLUMNS, FORECAST_COLUMNS
from predictability.assessment.series import assess_series
from predictability.forecast.history import History
from predictability.runtime import workers


@pytest.fixture
def walks():
    rng = np.random.default_rng(0)
    return {f"walk {index}": rng.normal(size=60 + index).cumsum() for index in range(6)}


def test_rows_are_those_of_each_series_alone(walks):
    frame = pr.assess(walks, word_length=4, delay=2, train_fraction=0.8)
    rows = [pr.assess(x, word_length=4, delay=2, train_fraction=0.8) for x in walks.values()]
    assert list(frame) == list(COLUMNS)
    assert frame["series"].tolist() == list(walks)
    pd.testing.assert_frame_equal(
        frame.drop(columns="series"), pd.concat(rows, ignore_index=True).drop(columns="series"), check_exact=True
    )


def test_a_worker_gives_the_same_digits(walks, monkeypatch):
    alone = pr.assess(walks, jobs=1)
    monkeypatch.setattr(batches, "_BATCH_COST", 1)
    monkeypatch.setattr(workers, "PATIENCE", 0)
    work = workers._Run.work
    # This process takes no task, so that every row has to come from a worker.
    monkeypatch.setattr(workers._Run, "work", lambda run, perform: perform is run.function or work(run, perform))
    pd.testing.assert_frame_equal(pr.assess(walks, jobs=3), alone, check_exact=True)


def test_a_series_that_cannot_be_assessed_does_not_stop_the_others(walks):
    frame = pr.assess({"good": walks["walk 0"], "two": [1, 2], "none": [np.nan] * 3}).set_index("series")
    assert frame["status"].tolist() == ["ok", "failed", "failed"]
    assert frame["n"].tolist() == [60, 2, 0]
    assert (frame["reason"] != "").tolist() == [False, True, True]
    assert frame["mase_random_walk"].notna().tolist() == [True, False, False]


def test_uneven_times_cost_only_their_own_series(walks):
    uneven = np.random.default_rng(1).exponential(size=40).cumsum()
    long = pd.DataFrame(
        {"id": ["even"] * 60 + ["uneven"] * 40, "t": [*range(60), *uneven], "x": [*walks["walk 0"], *uneven]}
    )
    frame = pr.assess(long)
    assert frame["status"].tolist() == ["ok", "failed"]
    assert "not evenly spaced" in frame["reason"][1]


def test_an_unforeseen_fault_becomes_a_reason(walks, monkeypatch):
    def fail_once(series, settings):
        if len(series.values) == 61:
            raise np.linalg.LinAlgError("singular")
        return assess_series(series, settings)

    monkeypatch.setattr(table, "assess_series", fail_once)
    frame = pr.assess(walks, jobs=1)
    assert frame["status"].tolist() == ["ok", "failed", "ok", "ok", "ok", "ok"]
    assert "LinAlgError: singular" in frame["reason"][1]


def test_a_forecast_is_scored_at_its_own_time(walks):
    y = pd.Series(walks["walk 0"])
    long = pd.DataFrame({"unique_id": "a", "ds": pd.date_range("2024", periods=60), "y": y, "mine": y.shift()})
    frame = pr.assess(long.sample(frac=1, random_state=0), forecast="mine")
    assert list(frame) == [*COLUMNS, *FORECAST_COLUMNS]
    assert frame["mase_yours"][0] == frame["mase_random_walk"][0] == pr.backtest(y, "random_walk", 0.6).mase
    assert "Forecast: 'mine'." in frame.attrs["notes"][0]


@pytest.mark.parametrize("option", [{"word_length": 21}, {"delay": 0}, {"train_fraction": 1}, {"jobs": 0}])
def test_a_bad_option_is_refused_and_not_made_a_reason(option):
    with pytest.raises(pr.PredictabilityError, match=f"{next(iter(option))} must"):
        pr.assess([1, 2, 3], **option)


def test_the_package_of_the_workflow_jobs_loads_light():
    code = "import sys, predictability.assessment; print(sorted({'pandas', 'numba'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[]\n"


def test_the_fits_of_finished_series_are_freed():
    gc.collect()
    before = sum(isinstance(one, History) for one in gc.get_objects())
    pr.predict(pr.generate("ar", 500), 3, jobs=1)
    assert sum(isinstance(one, History) for one in gc.get_objects()) <= before
