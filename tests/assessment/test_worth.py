"""What covariates are worth, on series where that is known."""

import holidays
import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.stats import binomtest

import predictability as pr

pytestmark = pytest.mark.filterwarnings("ignore::predictability.PredictabilityWarning")


def driven(share, length, rng, lag=0):
    """Without x the ideal error is that of the noise and the effect together."""
    x, useless, noise = rng.normal(size=(3, length))
    effect = np.sqrt(1 / (1 - share) ** 2 - 1)
    return pd.DataFrame({"t": np.arange(length), "y": effect * np.roll(x, lag) + noise, "x": x, "useless": useless})


@pytest.mark.parametrize(("role", "lag"), [("known", 0), ("past", 2)])
@pytest.mark.parametrize("share", [0, 0.2, 0.6])
def test_a_known_share(share, role, lag):
    data = driven(share, 3000, np.random.default_rng(0), lag)
    options = {"values": "y", "train_fraction": 0.6, "models": "combination"}
    row = pr.assess(data, **options, **{role: ["x", "useless"]}).iloc[0]
    assert (row.worth, row.worth_x, row.worth_useless) == approx((share, share, 0), abs=0.04)
    assert row.worth_useless_low == 0
    assert row.mase_floor_alone == approx(pr.assess(data, **options).mase_floor[0], rel=0.01)


def test_the_interval_holds_the_share_nine_times_in_ten():
    rng = np.random.default_rng(0)
    data = pd.concat(driven(0.4, 300, rng).assign(unique_id=str(i)) for i in range(40))
    rows = pr.assess(data, values="y", known="x", models="combination", train_fraction=0.7, jobs=1)
    inside = (rows.worth_low <= 0.4) & (rows.worth_high >= 0.4)
    assert binomtest(int(inside.sum()), 40, 0.9, alternative="less").pvalue > 0.05
    assert (rows.worth_high - rows.worth_low).mean() < 0.3


def test_holidays_are_worth_what_they_remove_and_a_copy_adds_nothing():
    rng, days = np.random.default_rng(0), pd.date_range("2023-01-01", "2023-12-31")
    free, x = days.isin(pd.to_datetime(list(holidays.JP(years=2023)))), rng.normal(size=365)
    noise = rng.normal(size=365)
    data = pd.DataFrame({"ds": days, "y": 100 - 30 * free + 5 * x + noise, "x": x, "copy": x})
    row = pr.assess(data, values="y", known=["x", "copy"], holidays="JP", train_fraction=0.6).iloc[0]
    assert row.worth_holidays == approx(
        1 - np.abs(noise[219:]).mean() / np.abs(noise - 30 * free)[219:].mean(), abs=0.07
    )
    assert max(row.worth_x, row.worth_copy) < 0.05 < 0.7 < row.worth


def test_without_covariates_there_is_no_such_column():
    assert not pr.assess(np.random.default_rng(0).normal(size=100)).filter(like="worth").size
