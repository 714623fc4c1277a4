import numpy as np
import pandas as pd
import pytest

from predictability.reading import load

HOURS = pd.date_range("2024-03-04", periods=9 * 168, freq="h")
DAYTIME = (HOURS.hour >= 9) & (HOURS.hour <= 16)
HALVES = pd.date_range("2024-03-04 00:15", periods=9 * 336, freq="30min", tz="America/New_York")


def series_at(times):
    return load(pd.Series(np.arange(len(times)) % 5 + 1.0, index=times)).series[0]


@pytest.mark.parametrize(
    ("times", "periods"),
    [
        (HOURS[DAYTIME], (8, 56, 2922)),
        (HOURS[DAYTIME & (HOURS.day_of_week < 5)], (8, 40, 2087)),
        (HOURS[DAYTIME & (HOURS.hour != 12)], (7, 49, 2557)),
        (HOURS[DAYTIME & ((HOURS.day_of_week < 5) | ((HOURS.day_of_week == 5) & (HOURS.hour < 13)))], (44, 2296)),
        (HOURS[HOURS.day_of_week < 5], (24, 120, 6261)),
        (HALVES[(HALVES.hour >= 9) & (HALVES.hour < 12)], (6, 42, 2192)),
        (pd.date_range("2021-01-01", periods=180, freq="SMS"), (2, 24)),
        (pd.date_range("2021-01-01", periods=180, freq="SME"), (2, 24)),
    ],
)
def test_times_that_never_occur_are_skipped(times, periods):
    one = series_at(times[3:-100])
    assert not np.isnan(one.values).any()
    assert one.periods == periods
    assert list(one.times.at(np.arange(-3, len(times) - 3))) == list(times)


def test_a_closed_day_is_a_gap():
    one = series_at(HOURS[DAYTIME & (HOURS.normalize() != "2024-04-01")])
    assert np.flatnonzero(np.isnan(one.values)).tolist() == list(range(28 * 8, 29 * 8))


@pytest.mark.parametrize("days", [2, 5, 8, 15, 22, 29, 60])
@pytest.mark.parametrize("absent", [0.02, 0.1, 0.3, 0.5])
def test_rows_that_are_absent_by_chance_close_no_hour(days, absent):
    rng = np.random.default_rng(days)
    for _ in range(3):
        times = HOURS[: 24 * days][rng.random(24 * days) > absent]
        assert load(pd.Series(-1.5, index=times)).series[0].periods == (24, 168, 8766)
