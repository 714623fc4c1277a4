"""Write the samples beside this file. They are simulated: no bird was counted and nothing was sold."""

from pathlib import Path

import holidays
import numpy as np
import pandas as pd

rng = np.random.default_rng(2014)
folder = Path(__file__).parent

month = np.arange(30)
rates = {"heron": np.full(30, 3.0), "swift": 60 * np.exp(2.5 * (np.cos(np.pi * (month - 6) / 6) - 1)), "bittern": 0.3}
counts = pd.DataFrame({name: rng.poisson(rate, 30) for name, rate in rates.items()}, dtype="Int64")
counts.loc[[8, 19]] = pd.NA
counts.insert(0, "month", pd.period_range("2022-01", periods=30, freq="M"))
counts.to_csv(folder / "counts.csv", index=False)

days = pd.date_range("2024-01-01", periods=364, name="ds")
weekday = days.day_of_week
usual_coffee = 300 + np.array([35, 20, 15, 15, 5, -35, -55])[weekday] + 0.1 * np.arange(364)
sales = {
    "bread": 200 + np.array([-20, -25, -15, 0, 30, 70, -40])[weekday] + rng.normal(0, 8, 364),
    "coffee": usual_coffee + rng.normal(0, 10, 364),
    "salt": rng.poisson(12, 364),
}
table = pd.DataFrame(sales, index=days).round().astype(int)
# The planner knows coffee well. For the others the forecast is the mean of the week before, which misses any season.
planned = table.rolling(7).mean().shift().assign(coffee=usual_coffee).round(1)
long = table.melt(var_name="unique_id", value_name="y", ignore_index=False).reset_index()
long["forecast"] = planned.melt()["value"]
long[["unique_id", "ds", "y", "forecast"]].to_csv(folder / "sales.csv", index=False)

# Two forecasts of each of the last twelve weeks, made on the Sunday before it.
long["cutoff"] = long["ds"] - pd.to_timedelta(long["ds"].dt.day_of_week + 1, unit="D")
long["last_week"] = table.shift(7).melt()["value"].astype("Int64")
long["four_weeks"] = (sum(table.shift(7 * weeks) for weeks in range(1, 5)) / 4).melt()["value"]
columns = ["unique_id", "ds", "cutoff", "y", "last_week", "four_weeks"]
long.loc[long["ds"] >= days[-12 * 7], columns].to_csv(folder / "cutoffs.csv", index=False)

# A shop in Hesse, closed on Sundays and holidays and busy on the day before one. The last 14 days are only planned.
days = pd.date_range("2022-01-03", "2024-05-12", name="date")
is_holiday = pd.Series(days.date).isin(holidays.country_holidays("DE", "HE", range(2022, 2025))).to_numpy()
promotion = np.repeat(rng.random(len(days) // 7) < 0.25, 7)
promotion[-14:] = np.repeat([False, True], 7)
price = np.repeat(rng.choice([2.29, 2.49, 2.69, 2.89], len(days) // 21), 21)
usual = 120 * np.array([0.9, 0.85, 0.9, 1.0, 1.2, 1.4, 0])[days.day_of_week]
usual *= 1 + 0.1 * np.cos(2 * np.pi * days.day_of_year.to_numpy() / 365.25)
rate = usual * (1 + 0.5 * promotion) * (price / 2.49) ** -1.5 * (1 + 0.4 * np.roll(is_holiday, -1)) * ~is_holiday
shop = pd.DataFrame({"sales": rng.poisson(rate), "promotion": promotion.astype(int), "price": price}, index=days)
shop["sales"] = shop["sales"].astype("Int64").where(days < days[-14])
shop.to_csv(folder / "shop.csv")
