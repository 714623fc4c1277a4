"""What the study holds, and the summary by signal. It makes no claim."""

import pandas as pd

from predictability.study.columns import score_column
from predictability.study.sections.common.kinds import MEASURED, is_generated
from predictability.study.sections.common.section import Section
from predictability.study.tables import Study


def _facts(series: pd.DataFrame) -> pd.DataFrame:
    words = series[series.main_word].sort_values("family", key=lambda family: family == "processor", kind="stable")
    word, sources = words.iloc[0], series.drop_duplicates("source")
    generated = sources[is_generated(sources)]
    facts = {
        "rows": len(series),
        "total": len(sources),
        "generated": len(generated),
        **{family: int((sources.family == family).sum()) for family in MEASURED},
        "too_short": int((series.too_short & (series.status != "failed")).sum()),
        "failed": int((series.status == "failed").sum()),
        "partial": int((series.status == "partial").sum()),
        "shortest": generated.length.min(),
        "longest": generated.length.max(),
        "word_length": word.word_length,
        "word_length_of_traces": words.word_length[words.family == "processor"].max(),
        "delay": word.delay,
    }
    return pd.DataFrame([facts])


def _summary(series: pd.DataFrame, study: Study) -> pd.DataFrame:
    signals = series[series.main_word].groupby(["experiment", "signal"], sort=False)
    summary = signals.agg(
        system=("system", "first"),
        family=("family", "first"),
        swept=("swept", "first"),
        count=("series", "size"),
        too_short=("too_short", "any"),
    )
    for column in ("wpe", *map(score_column, study.models), "mase_best"):
        summary[f"{column}_mean"], summary[f"{column}_sd"] = signals[column].mean(), signals[column].std()
    return summary.reset_index()


def _tables(series: pd.DataFrame, study: Study) -> dict[str, pd.DataFrame]:
    faults = series[series.status != "ok"].groupby(["status", "reason"]).series.agg(count="size", example="first")
    return {
        "overview": _facts(series),
        "faults": faults.sort_values("count", ascending=False, kind="stable").reset_index(),
        "summary": _summary(series, study),
    }


SECTION = Section("overview", "The series", lambda study: study.series, "source", tables=_tables)
