"""The paper's claims on the series of forecasting competitions. Series of one collection are not independent."""

from collections.abc import Iterator

import pandas as pd

from predictability.forecast import PAPER_MODELS
from predictability.study.sections.common import paper
from predictability.study.sections.common.claims import NO_RELATION, Claim
from predictability.study.sections.common.kinds import PUBLIC
from predictability.study.sections.common.section import Section
from predictability.study.sections.common.statistics import spearman_within
from predictability.study.tables import Study


def _rows(study: Study) -> pd.DataFrame:
    """With the columns by which the other sections' rows are drawn."""
    table = study.tables.get("public_series", pd.DataFrame())
    if "mase_best" not in table:
        return pd.DataFrame()
    rows = table.dropna(subset=["wpe", "mase_best"])
    return rows.assign(system=rows.collection, family="real", structure_true="", main_word=True, too_short=False)


def _claims(rows: pd.DataFrame, study: Study) -> Iterator[Claim]:
    yield from paper.claims(rows, PAPER_MODELS, PUBLIC, "public_")
    yield paper.curve_form("public_curve_form", rows, PUBLIC)
    yield Claim(
        "public_error_rises_within_collections",
        "Within a collection, the best error rises with WPE",
        "rank correlation of WPE and best MASE, as a mean over collections",
        rows,
        spearman_within(rows.wpe, rows.mase_best, rows.collection),
        NO_RELATION,
        above=0,
    )


def _tables(rows: pd.DataFrame, study: Study) -> dict[str, pd.DataFrame]:
    return {"public_medians": paper.medians(rows, PAPER_MODELS, "collection")}


SECTION = Section(
    "public",
    "Public series",
    _rows,
    "collection",
    _claims,
    _tables,
    source="paper",
    primary=("public_error_rises_with_wpe",),
    figure="public_wpe_vs_mase",
    table="public_medians",
)
