"""The dates count with no option, and holidays when a country is named."""

import holidays
import numpy as np
import pandas as pd
import pytest
from dateutil.easter import easter
from pytest import approx

import predictability as pr

pytestmark = pytest.mark.filterwarnings("ignore::predictability.PredictabilityWarning")


def forecast(times, truth, horizon, seed=0, **options):
    """From Poisson counts of `truth` before the last `horizon` times."""
    counts = np.random.default_rng(seed).poisson(truth[:-horizon])
    result = pr.predict(pd.Series(counts, times[:-horizon]), horizon, **options)
    assert list(result.time) == list(times[-horizon:])
    return result.forecast.to_numpy()


def test_a_peak_keeps_its_dates_across_a_leap_year():
    days = pd.date_range("2019-01-01", "2024-12-31")
    truth = 200 * np.where((days.month == 12) & days.day.isin([21, 22, 23]), 5, 1)
    assert forecast(days, truth, 31) == approx(truth[-31:], rel=0.12)


def test_any_date_can_recur():
    days = pd.date_range("2021-01-01", "2024-03-20")
    truth = 200 * np.where((days.month == 3) & (days.day == 8), 3, 1)
    assert forecast(days, truth, 28) == approx(truth[-28:], rel=0.15)


def test_the_first_and_last_day_of_each_month():
    days = pd.date_range("2021-01-01", "2024-06-05")
    truth = 500 + 800 * (days.is_month_start | days.is_month_end)
    assert forecast(days, truth, 66) == approx(truth[-66:], rel=0.08)


def test_christmas_needs_no_option():
    days = pd.date_range("2010-01-01", "2024-12-31")
    truth = np.where((days.month == 12) & (days.day == 25), 0.6, 15)
    made = forecast(days, truth, 14)
    assert made[7] < 3
    assert np.delete(made, 7) == approx(15, abs=np.sqrt(15))  # within the noise of one day


def test_a_day_that_moves_is_found_with_no_option():
    days = pd.date_range("2017-01-01", "2022-06-20")  # in 2023 these two days coincide
    whit_monday = days.isin([pd.Timestamp(easter(year)) + pd.Timedelta(days=50) for year in range(2017, 2023)])
    last_monday_of_may = (days.month == 5) & (days.day_of_week == 0) & (days.day > 24)
    truth = 1000 * np.where(whit_monday, 0.3, 1) * np.where(last_monday_of_may, 2, 1)
    assert forecast(days, truth, 28) == approx(truth[-28:], rel=0.12)


@pytest.mark.parametrize("last", ["2024-03-30 23:00", "2024-04-02 23:00", "2024-10-26 23:00"])
def test_hours_follow_the_local_clock(last):
    end = pd.Timestamp(last, tz="Europe/Berlin") + pd.Timedelta(hours=72)
    hours = pd.date_range(end=end, periods=24 * 70, freq="h")
    truth = 200 + 800 * (hours.hour == 8)
    assert forecast(hours, truth, 72) == approx(truth[-72:], rel=0.2)


def test_working_days_and_days_off_have_their_own_profiles():
    hours = pd.date_range("2024-01-01", periods=24 * 49, freq="h")
    truth = 100 + 400 * np.where(hours.day_of_week < 5, hours.hour.isin([8, 17]), hours.hour == 13)
    assert forecast(hours, truth, 24 * 7) == approx(truth[-24 * 7 :], rel=0.2)


def test_holidays_and_bridge_days():
    days = pd.date_range("2021-01-01", "2024-06-03")
    free = days.isin(pd.to_datetime(list(holidays.DE(subdiv="HE", years=range(2021, 2025)))))
    off = free | (days.day_of_week >= 5)
    bridge = ~off & np.roll(off, 1) & np.roll(off, -1)
    bridge[-1] = False
    truth = 1000 * np.where(off, 0.3, 1) * np.where(bridge, 0.6, 1)
    assert bridge[-35:].sum() == 2
    assert forecast(days, truth, 35, holidays="DE-HE") == approx(truth[-35:], rel=0.15)


def test_a_holiday_that_has_not_come_yet_is_like_the_others():
    days = pd.date_range("2023-01-01", "2023-09-10")
    free = days.isin(pd.to_datetime(list(holidays.US(years=2023))))
    truth = 1000 * np.where(free | (days.day_of_week >= 5), 0.4, 1)
    assert forecast(days, truth, 14, holidays="US") == approx(truth[-14:], rel=0.15)


@pytest.mark.parametrize(
    ("step", "start", "horizon"), [("W-SUN", "2016", 10), ("W-MON", "2016", 10), ("MS", "2005", 4)]
)
def test_easter_moves_between_weeks_and_months(step, start, horizon):
    times = pd.date_range(start, "2024-05-10", freq=step)
    fridays = pd.DatetimeIndex([pd.Timestamp(easter(year)) - pd.Timedelta(days=2) for year in range(int(start), 2025)])
    holding = times.searchsorted(fridays) if step == "W-SUN" else times.searchsorted(fridays, side="right") - 1
    truth = 2000 * np.where(np.isin(np.arange(len(times)), holding), 1.5, 1)
    assert forecast(times, truth, horizon, holidays="DE") == approx(truth[-horizon:], rel=0.07)


def test_a_period_of_one_turns_the_calendar_off():
    days = pd.date_range("2023-01-01", periods=414)
    truth = 1000 + 100 * days.is_month_start
    assert np.ptp(forecast(days, truth, 60)) > 70 > 2 * np.ptp(forecast(days, truth, 60, period=1))


def test_a_calendar_without_effects_costs_little():
    rng = np.random.default_rng(0)
    noise = {i: pd.Series(rng.normal(size=800), pd.date_range("2021", periods=800)) for i in range(8)}
    assert pr.predict(noise, 30, holidays="US", jobs=1).forecast.pow(2).mean() < 0.03


def test_a_month_with_five_saturdays_sells_more():
    days = pd.date_range("2012-01-01", "2024-12-31")
    truth = pd.Series(np.where(days.day_of_week == 5, 3000, 500), days).resample("MS").sum()
    assert forecast(truth.index, truth.to_numpy(), 12) == approx(truth[-12:].to_numpy(), rel=0.015)
