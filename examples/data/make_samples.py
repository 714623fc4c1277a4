"""Write the samples beside this file. They are simulated: no bird was counted and nothing was sold."""

from pathlib import Path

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

day = np.arange(364)
sales = {
    "bread": 200 + np.array([-20, -25, -15, 0, 30, 70, -40])[day % 7] + rng.normal(0, 8, 364),
    "coffee": 300 + rng.normal(0, 5, 364).cumsum(),
    "salt": rng.poisson(12, 364),
}
table = pd.DataFrame(sales, index=pd.date_range("2024-01-01", periods=364, name="ds")).round().astype(int)
long = table.melt(var_name="unique_id", value_name="y", ignore_index=False).reset_index()
long["forecast"] = table.rolling(7).mean().shift().round(1).melt()["value"]  # the mean of the week before
long[["unique_id", "ds", "y", "forecast"]].to_csv(folder / "sales.csv", index=False)
