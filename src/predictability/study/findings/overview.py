"""What the study holds, and the summary by signal."""

import pandas as pd

from predictability.study.findings import Findings
from predictability.study.series_table import models_of


def overview(series: pd.DataFrame, found: Findings) -> None:
    word, sources = series[series.main_word].iloc[0], series.drop_duplicates("source")
    recorded = sources.family.isin(["real", "data"])
    facts = {
        "rows": len(series),
        "generated": int((~recorded).sum()),
        "real": int((sources.family == "real").sum()),
        "data": int((sources.family == "data").sum()),
        "systems": series.system[series.in_fit].nunique(),
        "in_fit": int(series.in_fit.sum()),
        "too_short": int((series.too_short & (series.status != "failed")).sum()),
        "failed": int((series.status == "failed").sum()),
        "partial": int((series.status == "partial").sum()),
        "shortest": sources.length[~recorded].min(),
        "longest": sources.length[~recorded].max(),
        "word_length": word.word_length,
        "delay": word.delay,
    }
    found.table("overview", [facts])
    faults = series[series.status != "ok"].groupby(["status", "reason"]).series.agg(count="size", example="first")
    found.table("faults", faults.sort_values("count", ascending=False, kind="stable").reset_index())

    signals = series[series.main_word].groupby(["experiment", "signal"], sort=False)
    summary = signals.agg(
        system=("system", "first"),
        family=("family", "first"),
        swept=("swept", "first"),
        count=("series", "size"),
        too_short=("too_short", "any"),
    )
    for column in ("wpe", *(f"mase_{model}" for model in models_of(series)), "mase_best"):
        summary[f"{column}_mean"], summary[f"{column}_sd"] = signals[column].mean(), signals[column].std()
    found.table("summary", summary.reset_index())
