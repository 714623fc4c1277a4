"""What the stages measure, and how a user's file passes through them."""

import io
import math
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from studies import ROOT, in_process

import predictability as pr
from predictability.assessment.entropies import Rate
from predictability.errors import PredictabilityError
from predictability.forecast import load_model
from predictability.runtime.writing import csv_text
from predictability.study.drawing import drawings
from predictability.study.loading import load_plan
from predictability.study.sections.exponent.leads import growth_rate
from predictability.study.stages.generate import generate_batch
from predictability.study.stages.leads import error_by_lead
from predictability.study.stages.lyapunov import nolds_exponent, nolds_settings
from predictability.study.tables import Study


def test_the_error_grows_at_the_exponent_in_chaos_and_starts_high_in_noise():
    assert growth_rate(error_by_lead(pr.generate("logistic"), "lma", 0.9)) == pytest.approx(math.log(2), rel=0.05)
    # The analogue's future is an independent draw, so its error has root 2 times the spread.
    assert error_by_lead(1e3 * pr.generate("white_noise"), "lma", 0.9).mean() == pytest.approx(2**0.5, rel=0.1)
    assert len(error_by_lead(np.ones(500), "lma", 0.9)) == 0


def test_nolds_gets_the_logistic_map_right_with_sensible_settings():
    x = pr.generate("logistic", 2_000)
    assert nolds_exponent(x, **nolds_settings(x, "map")) == pytest.approx(math.log(2), rel=0.03)
    assert nolds_exponent(x) < 0.5


def test_every_forecast_in_a_data_file_is_scored_and_none_of_it_is_fitted(config, tmp_path):
    x = pr.generate("ar", 700)
    pd.DataFrame({"x": x, "close": x + 1, "far": x + 3}).to_csv(tmp_path / "x.csv", index=False)
    path = config("word_length: 3\nmodels: [naive, ar]\ndata: {d: {path: x.csv, forecast: [close, far]}}")
    series = in_process(path)["series"]
    assert list(series.series) == ["d/x yours=close", "d/x yours=far"]
    assert list(series.mase_yours) == pytest.approx(np.array([1, 3]) / np.abs(np.diff(x[:630])).mean())
    assert (series.too_short.any(), series.in_fit.any()) == (False, False)


def test_the_entropy_rate_and_the_steps_entropy_come_from_the_training_part(config, tmp_path):
    x = np.concatenate([pr.generate("ar", 1_000), 50 * pr.generate("white_noise", 1_000)])
    pd.DataFrame({"x": x}).to_csv(tmp_path / "x.csv", index=False)
    [row] = in_process(config("word_length: 3\ntrain_fraction: 0.5\nmodels: [naive]\ndata: x.csv"))[
        "series"
    ].itertuples()
    steps = np.diff(x[:1_000])
    assert row.entropy_rate == pytest.approx(pr.entropy_rate(x[:1_000]))
    assert row.pe_steps == pytest.approx(pr.permutation_entropy(steps, 3))
    assert row.mase_entropy == pytest.approx(math.exp(row.entropy_rate - 0.5) / math.pi / np.abs(steps).mean())


def test_a_file_of_nothing_but_codes_is_a_failed_row(config, tmp_path):
    (tmp_path / "x.csv").write_text("x\n-999\n-999\n-999\n")
    assert "-999 is taken as a gap" in load_plan(config("data: x.csv")).signals[0].cautions[0]
    [row] = in_process(config("data: x.csv"))["series"].to_dict("records")
    assert (row["series"], row["n"], row["status"]) == ("x/x", 0, "failed")


def test_a_constant_with_rounding_in_its_last_bits_has_no_entropy_as_in_assess(config, tmp_path):
    x = np.random.default_rng(0).choice([0.3, 0.1 + 0.2], 200)
    pd.DataFrame({"x": x}).to_csv(tmp_path / "x.csv", index=False)
    [row] = in_process(config("word_length: 3\ndata: x.csv"))["series"].to_dict("records")
    assert (row["pe"], row["wpe"], row["structure"]) == (0, 0, "constant")


def test_a_file_that_changes_after_launch_stops_its_job(config, tmp_path):
    (tmp_path / "x.csv").write_text("x\n1\n3\n")
    plan = load_plan(config("data: x.csv"))
    (tmp_path / "x.csv").write_text("x\n1\n2\n")
    with pytest.raises(PredictabilityError, match="has changed since this run began"):
        generate_batch(plan.generate("x/0"))


def test_nine_maps_in_a_noise_sweep_are_all_drawn(config):
    names = ["logistic", "henon", "ricker", "lozi", "ikeda", "tinkerbell", "lorenz", "rossler", "chua"]
    text = f"length: 100\nword_length: 2\nmodels: [naive]\nexperiments: {{e: {{noise: [0.1, 1], signals: {names}}}}}"
    lines = drawings(Study(in_process(config(text))))["noise_and_sampling"]().axes[0].lines
    assert [line.get_label() for line in lines] == names
    assert len({line.get_color() for line in lines}) == 9


def test_a_systems_period_and_gain_are_kept_apart_from_those_of_assess(config, tmp_path):
    season = np.tile([1, 5, 2, 9], 30)
    x = season + pr.generate("white_noise", 120) / 9
    pd.DataFrame({"x": x, "far": x + 1e4}).to_csv(tmp_path / "x.csv")
    text = "length: 99\nmodels: [ar, local_linear]\ndata: {d: {path: x.csv, forecast: far}}\nexperiments:\n"
    text += "  cosine: {parameters: {period: 7.5}}\n  sine_ar: {parameters: {gain: 2}}"
    series = in_process(config(text))["series"].set_index("series")
    assert series.period.dropna().to_dict() == {"cosine period=7.5 #1": 7.5}
    assert series.gain.dropna().to_dict() == {"sine_ar gain=2 #1": 2}
    assert series.assessed_period["d/x"] == 4
    assert series.assessed_gain.dropna().to_dict() == {"d/x": pytest.approx(1, abs=1e-3)}


@pytest.mark.parametrize(
    ("file", "options"),
    [
        ("sales.csv", {"forecast": "forecast"}),
        ("shop.csv", {"values": "sales", "known": "promotion", "past": "price", "holidays": "DE-HE"}),
    ],
)
def test_a_files_rows_are_those_of_assess_whichever_models_are_listed(file, options, config):
    models, path = ["random_walk", "ar", "local_linear"], ROOT / "examples/data" / file
    text = f"word_length: 3\nmodels: {models}\ndata: {{d: {options | {'path': str(path)}}}}"
    series = in_process(config(text))["series"]
    alone = pr.assess(path, models=models, word_length=3, train_fraction=0.9, jobs=1, **options)
    alone = alone.rename(columns={"period": "assessed_period", "gain": "assessed_gain"})
    alone = alone.drop(columns=list(Rate().columns(1.0)))  # a study measures these on the training part
    study, command = (pd.read_csv(io.StringIO(csv_text(table[alone.columns[1:]]))) for table in (series, alone))
    pd.testing.assert_frame_equal(study, command, check_dtype=False, check_exact=True)


@pytest.mark.parametrize("models", ["[theta, combination]", "[theta, ar, local_linear]"])
def test_a_member_of_the_combination_is_fitted_once(models, config, tmp_path, monkeypatch):
    """The floor of a file needs the combination, listed or not."""
    lengths, theta = [], load_model("theta")

    def counted(train, **options):
        lengths.append(len(train.y))
        return theta.fit(train, **options)

    monkeypatch.setattr("predictability.forecast.theta.MODEL", replace(theta, fit=counted))
    pd.DataFrame({"x": pr.generate("ar", 100)}).to_csv(tmp_path / "x.csv", index=False)
    series = in_process(config(f"word_length: 3\nmodels: {models}\ndata: x.csv"))["series"]
    assert (lengths.count(90), series.mase_theta.notna().all()) == (1, True)
