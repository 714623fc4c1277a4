"""WPE against the error of the first step, and the exponent against how fast the error then grows."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from predictability.numerics.arrays import FloatArray
from predictability.study.sections.common.claims import NO_RELATION, Claim, Rival
from predictability.study.sections.common.kinds import is_clean
from predictability.study.sections.common.statistics import Statistic, balanced, spearman
from predictability.study.stages.leads import FEWEST_LEADS
from predictability.study.tables import Study

LOST = 0.5  # of the error of always forecasting the median; beyond it the error levels off
_COLUMNS = ["source", "signal", "system", "family", "structure_true", "wpe", "exponent"]


def growth_rate(errors: FloatArray) -> float:
    """The slope of the log error, from lead 1 until the start is lost. NaN if that is at once, as in noise."""
    rising = errors[np.cumprod(errors < LOST).astype(bool)]
    if len(rising) < FEWEST_LEADS:
        return np.nan
    return float(np.polyfit(np.arange(len(rising)), np.log(rising), 1)[0])


def growth_table(rows: pd.DataFrame, study: Study) -> pd.DataFrame:
    """A row for each model and each series without added noise."""
    curves = study.tables.get("error_by_lead", pd.DataFrame(columns=["source", "model", "error"]))
    found = [
        (source, model, errors.iloc[0], growth_rate(errors.to_numpy(dtype=float)))
        for (source, model), errors in curves.groupby(["source", "model"], sort=False).error
    ]
    table = pd.DataFrame(found, columns=["source", "model", "first_error", "growth"])
    return rows.loc[is_clean(rows), _COLUMNS].astype({"source": object}).merge(table.astype({"source": object}))


def _across(rows: pd.DataFrame, first: str, second: str) -> Statistic:
    return balanced(spearman(rows[first], rows[second]), rows.system)


def claims(table: pd.DataFrame) -> Iterator[Claim]:
    analogues = table[table.model == "lma"]
    yield Claim(
        "wpe_gives_first_error",
        "WPE goes with the error of the first step",
        "rank correlation over periodic, noisy and chaotic systems",
        analogues,
        _across(analogues, "wpe", "first_error"),
        NO_RELATION,
        above=0,
    )
    chaotic = table[(table.exponent > 0) & (table.structure_true != "periodic") & table.growth.notna()]
    for model, name, whose in (
        ("lma", "exponent_gives_growth", "LMA's error"),
        ("local_linear", "exponent_gives_growth_iterated", "an iterated local linear model's error"),
    ):
        rows = chaotic[chaotic.model == model]
        yield Claim(
            name,
            f"The exponent gives how fast {whose} grows, and better than WPE",
            "rank correlation over chaotic systems",
            rows,
            _across(rows, "exponent", "growth"),
            Rival("WPE", _across(rows, "wpe", "growth")),
            above=0,
        )
    rows = chaotic[chaotic.model == "lma"]
    yield Claim(
        "wpe_gives_first_error_in_chaos",
        "Among chaotic systems alone, WPE goes with the error of the first step",
        "rank correlation over chaotic systems",
        rows,
        _across(rows, "wpe", "first_error"),
        NO_RELATION,
        above=0,
    )
