"""What users rely on, checked through `assess` and `predict` alone, so that it holds however they are built."""

import io
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import predictability as pr

pytestmark = pytest.mark.filterwarnings("ignore::predictability.PredictabilityWarning")

HORIZON = 3


@pytest.mark.parametrize(("freq", "by_command"), [*((f, False) for f in ("MS", "QE", "W-WED", "B", "h")), ("MS", True)])
def test_each_forecast_is_dated_from_its_own_last_value(freq, by_command, tmp_path):
    """The series start together, differ in length, and lack values or whole rows."""
    times = pd.date_range("2001-01-01", periods=50, freq=freq)
    table = pd.DataFrame({"ds": times, "y": np.arange(50) % 7 + 1.0})
    parts = {"blank": table[:40].assign(y=table.y.where(~table.index.isin([5, 6, 20]))), "long": table[:45]}
    parts |= {"sparse": table[:42].drop(index=[9, 30]), "unfilled": table.assign(y=table.y.where(table.index < 33))}
    data = pd.concat(parts, names=["unique_id"]).reset_index(level=0)
    if by_command:
        data.to_csv(tmp_path / "data.csv", index=False)
        options = ["--horizon", str(HORIZON), "--model", "naive", "--format", "csv"]
        printed = subprocess.check_output(
            [sys.executable, "-m", "predictability.cli", "predict", tmp_path / "data.csv", *options]
        )
        made = pd.read_csv(io.BytesIO(printed), parse_dates=["time"])
    else:
        made = pr.predict(data, HORIZON, models="naive", jobs=1)
    assert made.time.tolist() == [times[end + lead] for end in (40, 45, 42, 33) for lead in range(HORIZON)]


def record(kind, rng, length=300):
    """A daily series with a price that moves it, and a count that leads it."""
    t, price, prey = np.arange(length), rng.normal(size=length), rng.normal(size=length)
    y = {
        "noise": 50 + rng.normal(size=length),
        "season": 50 + 0.02 * t + 4 * (t % 7 > 4) + rng.normal(size=length),
        "driven": 50 - 3 * price + 2 * np.roll(prey, 1) + rng.normal(size=length),
        "sparse": rng.poisson(0.3, length),
        "launch": np.where(t < 120, 0, rng.poisson(30, length)),
        "gaps": np.where(t % 17 == 3, np.nan, 50 + rng.normal(size=length).cumsum()),
        "chaos": pr.generate("logistic", length),
    }[kind]
    days = pd.date_range("2023-05-01", periods=length)
    return pd.DataFrame({"ds": days, "y": np.asarray(y, dtype=float), "price": price, "prey": prey})


def futures(length, rng):
    """Continuations that would each change what is chosen, if it were chosen on them."""
    t = np.arange(length)
    return [
        200 + 100 * (t % 7 == 2) + rng.normal(size=length),
        np.where(t % 9, 0, 150.0),
        1e3 * rng.lognormal(size=length),
    ]


KINDS = ["noise", "season", "driven", "sparse", "launch", "gaps", "chaos"]
DRIVERS = {"known": "price", "past": "prey", "holidays": "US"}


@pytest.mark.parametrize(("kind", "options"), [*((kind, {}) for kind in KINDS), ("driven", DRIVERS)])
def test_assess_chooses_and_forecasts_at_an_origin_without_what_follows(kind, options):
    """The outcomes lie above every forecast, so each forecast is its outcome less its error."""
    rng, origin = np.random.default_rng(0), 200
    data = record(kind, rng)
    scale = data.y[:origin].diff().abs().mean()
    cutoffs = pd.DataFrame({"ds": data.ds[origin : origin + HORIZON], "cutoff": data.ds[origin - 1], "mine": 1.0})
    seen = []
    for number, future in enumerate(futures(len(data) - origin, rng)):
        future[:HORIZON] = 150 + 10 * number
        data.loc[origin:, "y"] = future
        data.loc[origin:, "prey"] = rng.normal(5 * number, size=len(future))
        data.loc[origin + HORIZON :, "price"] = rng.normal(5 * number, size=len(future) - HORIZON)
        found = pr.assess(data, forecasts=cutoffs, by_lead=True, jobs=1, **options)
        errors = found[
            ["mase_recommended", *(f"mase_{name}" for name in ("naive", "arima", "ar", "lma", "combination"))]
        ]
        seen.append((found[["recommended", "periods"]], future[:HORIZON, None] - scale * errors.to_numpy()))
    for chosen, forecasts in seen[1:]:
        pd.testing.assert_frame_equal(chosen, seen[0][0])
        assert forecasts == pytest.approx(seen[0][1], abs=1e-6)


@pytest.mark.parametrize("dated", [False, True])
def test_a_season_that_only_the_test_part_has_is_not_used(dated):
    data = record("noise", np.random.default_rng(1), 420).set_index("ds").y
    season = 20.0 * (np.arange(420) % 7 == 2)
    tested = [data + season * (np.arange(420) >= start) for start in (210, 0)]
    found = [pr.assess(x if dated else x.to_numpy(), train_fraction=0.5, jobs=1).periods[0] for x in tested]
    assert found == ["", "7"]


@pytest.mark.parametrize("kind", KINDS)
def test_predict_ignores_all_that_follows_its_origin_but_the_known_horizon(kind):
    rng, origin = np.random.default_rng(0), 200
    data = record(kind, rng).assign(unique_id="own")
    data.loc[origin:, "y"] = np.nan
    alone = pr.predict(data[: origin + HORIZON], HORIZON, jobs=1, **DRIVERS)
    data.loc[origin:, "prey"] += 100
    data.loc[origin + HORIZON :, "price"] += 100
    later = record("season", rng).assign(unique_id="sibling")
    later.loc[len(later) - HORIZON :, "y"] = np.nan
    among = pr.predict(pd.concat([data, later]), HORIZON, jobs=1, **DRIVERS)[:HORIZON]
    assert alone.forecast.notna().all()
    pd.testing.assert_frame_equal(among.drop(columns="notes"), alone.drop(columns="notes"), check_exact=True)


def test_the_leads_of_one_cutoff_are_separate_evidence():
    """Against noise, a forecast that is 2 too high has the error 2.017 and the floor is 0.798."""
    data = pd.DataFrame({"ds": range(500), "y": np.random.default_rng(0).normal(size=500)})
    cutoffs = pd.DataFrame({"ds": range(400, 500), "cutoff": 399, "mine": 2.0})
    found = pr.assess(data, forecasts=cutoffs, jobs=1).iloc[0]
    assert found.verdict == "can_improve"
    assert 0.4 < found.headroom_low < 1 - 0.798 / 2.017 < found.headroom_high


def test_the_floor_does_not_depend_on_which_models_are_shown():
    """In five years of months, only a model with a trend and a season comes near the noise."""
    t, rng = np.arange(60), np.random.default_rng(0)
    values = [100 + 0.5 * t + 8 * rng.normal(size=12)[t % 12] + rng.normal(size=60) for _ in range(20)]
    data = pd.DataFrame(np.transpose(values), pd.date_range("2019", periods=60, freq="MS"))
    floors = [pr.assess(data, 6, models=models, jobs=1).mase_floor.mean() for models in ("naive", None)]
    assert floors[0] == pytest.approx(floors[1], rel=0.1)
