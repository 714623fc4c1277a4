"""These need the extra `chronos`, and download two of its models. `.ci/chronos` runs them."""

import shutil
from importlib.util import find_spec

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.stats import norm

import predictability as pr
from predictability.forecast.chronos import CHECKPOINT_VARIABLE, at_shares

TINY, WITH_COVARIATES = "amazon/chronos-bolt-tiny", "amazon/chronos-2"
INSTALLED = find_spec("chronos") is not None
needs_extra = pytest.mark.skipif(not INSTALLED, reason="needs the extra chronos")
TRUTH = 1e6 + 10 * np.sin(2 * np.pi * np.arange(312) / 12)
X = TRUTH[:300] + np.random.default_rng(0).normal(size=300)


@pytest.mark.skipif(INSTALLED, reason="the extra is installed")
def test_without_the_extra_it_says_how_to_get_it():
    with pytest.raises(pr.PredictabilityError, match=r"\[chronos\]"):
        pr.predict(X, 1, models="chronos")


@needs_extra
def test_it_gives_the_packages_own_median_and_never_looks_ahead():
    import torch
    from chronos import BaseChronosPipeline

    ours = pr.backtest(X, "chronos", horizon=6, checkpoint=TINY)
    pipeline = BaseChronosPipeline.from_pretrained(TINY)
    for i in (0, 17):
        theirs, _ = pipeline.predict_quantiles([torch.tensor(X[: 270 + i] - 1e6)], 6, quantile_levels=[0.5])
        assert ours.forecast[:, i] - 1e6 == approx(theirs[0].numpy().ravel(), abs=0.01)
    assert pr.backtest(X * 1e-9, "chronos", horizon=6, checkpoint=TINY).mase == approx(ours.mase, rel=1e-3)


@needs_extra
def test_it_is_assessed_and_predicts_from_a_folder(tmp_path, monkeypatch):
    from huggingface_hub import snapshot_download

    monkeypatch.setenv(CHECKPOINT_VARIABLE, str(shutil.copytree(snapshot_download(TINY), tmp_path / "model")))
    row = pr.assess(X, models=["random_walk", "chronos"]).iloc[0]
    assert (row.status, row.recommended) == ("ok", "chronos")
    assert row.mase_chronos < row.mase_random_walk / 2
    result = pr.predict(X, 12, models="chronos")
    assert result.forecast.to_numpy() == approx(TRUTH[300:], abs=2.5)
    assert ((result.low < TRUTH[300:]) & (TRUTH[300:] < result.high)).all()


@needs_extra
def test_a_model_that_cannot_be_loaded_is_named(tmp_path):
    with pytest.raises(pr.PredictabilityError, match="cannot load the Chronos model"):
        pr.backtest(X, "chronos", checkpoint=str(tmp_path))


def test_a_level_beyond_the_trained_quantiles_is_the_level_asked_for():
    trained, asked = np.arange(1, 10) / 10, np.array([0.001, 0.025, 0.25, 0.5, 0.975])
    assert at_shares(norm.ppf(trained, 5, 2)[:, None], trained, asked)[:, 0] == approx(norm.ppf(asked, 5, 2))


def test_a_name_on_the_hub_is_not_made_a_path(monkeypatch):
    from pathlib import PureWindowsPath

    from predictability.forecast import chronos

    monkeypatch.setattr(chronos, "Path", PureWindowsPath)
    monkeypatch.setattr(chronos, "_pipeline", lambda name: None)
    assert chronos.fit_chronos(X, checkpoint="amazon/chronos-2").checkpoint == "amazon/chronos-2"


@needs_extra
def test_it_joins_the_blend_half_and_half(monkeypatch):
    monkeypatch.setenv(CHECKPOINT_VARIABLE, TINY)
    ours, theirs, both = (
        pr.predict(X, 6, models=one) for one in ("combination", "chronos", ["combination", "chronos"])
    )
    assert set(both.model) == {"combination"}
    assert both.high.to_numpy() - 1e6 == approx((ours.high + theirs.high).to_numpy() / 2 - 1e6, abs=0.01)


@needs_extra
def test_it_gets_the_covariates(monkeypatch):
    monkeypatch.setenv(CHECKPOINT_VARIABLE, WITH_COVARIATES)
    rng = np.random.default_rng(0)
    offer, warmth = rng.choice(["none", "leaflet"], 310), rng.normal(size=310)
    truth = 100 + 40 * (offer == "leaflet") + 10 * warmth
    y = np.append(truth[:300] + rng.normal(size=300), [np.nan] * 10)
    data = pd.DataFrame({"ds": pd.date_range("2024", periods=310), "y": y, "offer": offer, "warmth": warmth})
    data["other"] = rng.normal(size=310)
    result = pr.predict(data, 10, known=["offer", "warmth"], past="other", holidays="US", models="chronos")
    assert np.abs(result.forecast - truth[300:]).mean() < 4  # it would be 20 without them
