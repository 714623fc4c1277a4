import math
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from small_tables import claims_of, study_of, systems

import predictability as pr
from predictability.study.sections import public
from predictability.study.sections.holdout import SECTION
from predictability.study.sections.public import experiment


@pytest.fixture
def study():
    """Collections differ so much in level that, pooled, every figure would seem to foretell the error."""
    one = pd.DataFrame(
        {
            "mase": [1, 2, 3, 4, 5],
            "smape": [5, 4, 3, 2, 1],
            "wpe": [3, 2, 1, 4, 5],
            "pe": [2, 1, 3, 5, 4],
            "spectral_entropy": [5, 4, 3, 2, 1],
            "auto_mutual_information": [5, 4, 3, 2, 1],
            "floor_mase": [2, 1, 3, 4, 5],
            "floor_smape": [5, 4, 3, 2, 1],
            "backtest_mase": [2, 1, 3, 5, 4],
            "backtest_smape": [5, 4, 3, 1, 2],
        }
    )
    table = [(one + 10 * level).assign(collection=name, reason=np.nan) for level, name in enumerate(systems("c"))]
    table[0] = pd.concat([table[0], table[0]]).assign(wpe=lambda rows: rows.mase)  # twice the size, and WPE is right
    failed = one.assign(collection="c1", floor_mase=np.nan, mase=0)
    return study_of({"system": ["g"]}, public_series=pd.concat([*table, failed], ignore_index=True))


def test_figures_are_compared_within_collections_and_each_collection_weighs_one(study):
    wpe, used = (1 + 4 * 0.6) / 5, (30, "5 collection")
    assert claims_of(SECTION, study) == {
        "wpe_foretells_mase": (wpe, 0, *used, "above 0"),
        "floor_foretells_mase": (0.9, wpe, *used, "above 0, and margin above 0"),
        "floor_beats_backtest_mase": (0.9, 0.8, *used, "margin above 0"),
        "wpe_foretells_smape": (-wpe, 0, *used, "above 0"),
        "floor_foretells_smape": (1, -wpe, *used, "above 0, and margin above 0"),
        "floor_beats_backtest_smape": (1, 0.9, *used, "margin above 0"),
    }
    tables = SECTION.findings(study).tables
    assert list(tables["public_correlations"].query("error == 'mase'").value) == pytest.approx(
        [wpe, 0.8, -1, 1, 0.9, 0.8]
    )
    each = tables["public_collections"].query("error == 'MASE'")
    assert (list(each.n), list(each.wpe)) == ([10, 5, 5, 5, 5], pytest.approx([1, 0.6, 0.6, 0.6, 0.6]))


def test_the_papers_claim_pools_the_collections_and_another_looks_within_them():
    wpe = np.arange(25) / 25
    best = 1 + np.arange(25).reshape(5, 5)[:, ::-1].ravel()
    table = pd.DataFrame({"collection": np.repeat(systems("c"), 5), "wpe": wpe, "wpe_p_value": 0.01, "mase_best": best})
    table = table.assign(mase_random_walk=best, mase_naive=best, mase_arima=best, mase_lma=best)
    found = claims_of(public.SECTION, study_of({"system": ["g"]}, public_series=table))
    assert found["public_error_rises_with_wpe"] == (1 - 6 * 200 / (25**3 - 25), 0, 25, "5 collection", "above 0")
    assert found["public_error_rises_within_collections"][0] == -1


def test_spectral_entropy_of_one_line_of_two_and_of_all():
    t = np.arange(64)
    assert experiment.spectral_entropy(5 + np.cos(t * np.pi / 4)) == pytest.approx(0, abs=1e-9)
    assert experiment.spectral_entropy(np.cos(t * np.pi / 4) + np.sin(t * np.pi / 8)) == pytest.approx(1 / 5)
    assert experiment.spectral_entropy((t == 0) * 1.0) == pytest.approx(1)


def test_auto_mutual_information_of_a_gaussian_autoregression():
    x = np.random.default_rng(0).normal(size=1_500)
    for t in range(1, len(x)):
        x[t] += 0.8 * x[t - 1]
    expected = np.mean([-math.log(1 - 0.8 ** (2 * lag)) / 2 for lag in (1, 2)])
    assert experiment.auto_mutual_information(1e6 + 50 * x, 2) == pytest.approx(expected, abs=0.05)


def test_smape():
    assert experiment.smape(np.array([1.0, 0, 5]), np.array([3.0, 0, 5])) == pytest.approx(1 / 3)


def test_only_the_errors_depend_on_the_holdout():
    x = 100 + np.random.default_rng(0).normal(size=66).cumsum()
    first, second = (experiment.measure(x[:60], x[60:] + shift, None) for shift in (1_000, 2_000))
    errors = {"mase", "smape", "mase_best", "mase_random_walk", "mase_naive", "mase_arima", "mase_lma"}
    assert {name for name in first if first[name] != second[name]} == errors
    step = np.abs(np.diff(x[:60])).mean()
    assert second["mase"] - first["mase"] == pytest.approx(1_000 / step)
    assert first["mase_random_walk"] == pytest.approx(np.abs(np.diff([x[59], *x[60:] + 1_000])).mean() / step)


def test_the_floor_and_the_backtest_are_those_of_a_good_forecast_and_not_of_the_last_value():
    """White noise can be forecast with 0.71 of the last value's error."""
    x = 100 + np.random.default_rng(0).normal(size=404)
    row, assessed = experiment.measure(x[:400], x[400:], None), pr.assess(x[:400], 4, jobs=1).iloc[0]
    assert (row["floor_mase"], row["backtest_mase"]) == (assessed.mase_floor, assessed.mase_recommended)
    assert row["floor_mase"] == pytest.approx(2**-0.5, rel=0.15)
    assert row["floor_smape"] == pytest.approx(math.sqrt(2 / math.pi) / 100, rel=0.15)


def test_a_competitions_declared_season_is_used(monkeypatch):
    """Two and a half years of an irregular pattern are too few for its season to be found."""
    rng = np.random.default_rng(1)
    x = np.tile(rng.normal(100, 10, 12), 4)[:36] + rng.normal(size=36)
    series = SimpleNamespace(sn="s", x=x[:30], xx=x[30:], period=12)
    monkeypatch.setattr(experiment, "_collections", lambda: {"c": [series]})
    (row,) = experiment.run(0, 1)["public_series"]
    forecast = pr.predict(x[:30], 6, period=12, jobs=1).forecast
    assert row["mase"] == pytest.approx(pr.mase(x[30:], forecast, train=x[:30]))
    assert row["floor_mase"] == pr.assess(x[:30], 6, period=12, jobs=1).mase_floor[0]
    assert row["mase"] < 0.3
