"""series.csv: the batches' rows in one table, with the columns that depend on the whole study."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from predictability.assessment.columns import Row
from predictability.backtesting import MASE_RESOLUTION
from predictability.entropy.curve import paper_mase
from predictability.entropy.word_length import values_needed
from predictability.study.columns import (
    FIRST,
    LAST,
    MEASURES,
    RENAMED,
    RESULTS,
    SETTINGS,
    YOURS,
    chosen_column,
    flag_column,
    is_parameter,
    is_worth,
    score_column,
)

_COUNTS = ("n", "gaps", "length", "test_points", RENAMED["period"], "forecast_horizon")
_NEVER_FITTED = ("data", "real")  # what a user happens to add must not move the paper's fit


def resolved(mase: pd.Series) -> pd.Series:
    """MASE as it is ranked and drawn: errors that are mere rounding tie."""
    return mase.clip(lower=MASE_RESOLUTION)


def batch_table(rows: Sequence[Row]) -> pd.DataFrame:
    """Settings stay as they were written: their type must not depend on which rows happen to share a batch."""
    table = pd.DataFrame(rows)
    for name in filter(is_parameter, list(table)):
        table[name] = pd.Series([row.get(name) for row in rows], dtype=object)
    return table


def _typed(settings: pd.Series) -> pd.Series:
    """As whole numbers or as floats, if all are such."""
    if not settings.dropna().map(type).isin([int, float]).all():
        return settings
    numbers = settings.astype(float)
    are_whole = (numbers.dropna().abs() < 2**53).all() and not (numbers % 1).any()
    return numbers.astype("Int64") if are_whole else numbers


def _at_main_word(rows: pd.DataFrame, *preferred: pd.Series) -> pd.Series:
    """WPE depends on the word, so one fit takes one word length and delay: those that most of its rows have."""
    counted = next((some for chosen in preferred if len(some := rows[chosen[rows.index]])), rows)
    length, delay = counted.value_counts(["word_length", "delay"], sort=False).idxmax()
    return (rows.word_length == length) & (rows.delay == delay)


def series_table(batches: Iterable[pd.DataFrame], models: Sequence[str]) -> pd.DataFrame:
    table = pd.concat(batches, ignore_index=True)
    chosen = [name for name in map(chosen_column, models) if name in table]
    scores = list(map(score_column, models))
    yours = YOURS if "yours" in table else ()
    parameters, worths = sorted(filter(is_parameter, table)), sorted(filter(is_worth, table))
    table = table.reindex(
        columns=[*FIRST, *parameters, *SETTINGS, *MEASURES, *scores, *RESULTS, *worths, *yours, *chosen, *LAST]
    )
    for name in parameters:
        table[name] = _typed(table[name])
    table[list(_COUNTS)] = table[list(_COUNTS)].astype("Int64")
    table["chaotic"] = table.chaotic.astype("boolean")
    table["too_short"] = table.n.fillna(0).astype(float) < table.word_length.map(values_needed).astype(float)
    usable = ~table.too_short & table.wpe.notna() & table.mase_best.notna()
    fitted = usable & ~table.family.isin(_NEVER_FITTED)
    traces = table.family == "processor"
    shared = pd.concat([_at_main_word(rows, fitted, usable) for _, rows in table.groupby(traces)]).sort_index()
    table["in_fit"] = fitted & shared
    table["mase_curve"] = paper_mase(table.wpe.to_numpy(dtype=float))
    flags = {
        flag_column(model): (table[score] > table.mase_curve).astype("boolean").mask(np.isnan(table[score] + table.wpe))
        for model, score in zip(models, scores, strict=True)
    }
    return table.assign(main_word=shared, **flags)
