"""What the word length does to WPE's bias and to its ranking. Series of one system are not independent."""

import pandas as pd

from predictability.entropy.word_length import default_word_length
from predictability.study.sections.common.section import Section
from predictability.study.sections.common.statistics import MIN_UNITS, spearman
from predictability.study.sections.word_length.claims import claims
from predictability.study.series_table import resolved
from predictability.study.tables import Study

_SETTING = ["length", "word_length", "delay"]


def _rows(study: Study) -> pd.DataFrame:
    """A row for each series and setting. `mase` is that of the study's own run, and `bias` is against the longest."""
    if "word_length_scan" not in study.tables:
        return pd.DataFrame()
    known = study.series.dropna(subset="mase_best").drop_duplicates("source").set_index("source")
    known = known[["system", "signal", "swept"]].assign(mase=resolved(known.mase_best))
    scan = study.tables["word_length_scan"].join(known, on="series", how="inner")
    limit = scan[scan.length == scan.length.max()].set_index(["series", "word_length", "delay"]).wpe.rename("limit")
    scan = scan.join(limit, on=["series", "word_length", "delay"])
    return scan.assign(bias=scan.wpe - scan.limit)


def _summary(rows: pd.DataFrame) -> pd.Series:
    enough = rows.system.nunique() >= MIN_UNITS
    return pd.Series(
        {
            "wpe_with_mase": spearman(rows.wpe, rows.mase, where=enough).value,
            "pe_with_mase": spearman(rows.pe, rows.mase, where=enough).value,
            "bias": rows.bias.mean(),
            "error": rows.bias.abs().mean(),
            "worst_bias": rows.bias.quantile(0.05),
        }
    )


def _tables(scan: pd.DataFrame, study: Study) -> dict[str, pd.DataFrame]:
    table = scan.groupby(_SETTING)[["system", "wpe", "pe", "mase", "bias"]].apply(_summary).reset_index()
    default = (table.word_length == table.length.map(default_word_length)) & (table.delay == scan.delay.min())
    signals = scan[scan.swept == ""].groupby(["signal", "system", *_SETTING], sort=False)
    return {
        "word_lengths": table.assign(default=default),
        "word_lengths_by_signal": signals[["pe", "wpe"]].mean().reset_index(),
    }


SECTION = Section(
    "word_length",
    "What does the word length do?",
    _rows,
    "system",
    claims,
    _tables,
    source="review",
    primary=("default_word_is_unbiased",),
    figure="word_length",
    table="word_lengths",
)
