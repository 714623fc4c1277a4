"""The series of a user's files, apart from the paper's fit. Each series is a unit of its own."""

from collections.abc import Iterator

import pandas as pd

from predictability.study.sections.common import paper
from predictability.study.sections.common.claims import Claim
from predictability.study.sections.common.kinds import OWN, has_wpe
from predictability.study.sections.common.section import Section
from predictability.study.tables import Study


def _rows(study: Study) -> pd.DataFrame:
    return study.series[study.series.family == "data"]


def compared(study: Study) -> pd.DataFrame:
    """Each series once, if it has both figures."""
    rows = _rows(study)
    return rows[has_wpe(rows)].dropna(subset="mase_best").drop_duplicates("source")


def _claims(rows: pd.DataFrame, study: Study) -> Iterator[Claim]:
    return paper.claims(compared(study), study.paper_models, OWN, "own_", shuffled_units="source")


SECTION = Section(
    "own_data", "Your data", _rows, "source", _claims, source="paper", figure="own_wpe_vs_mase", table="series"
)
