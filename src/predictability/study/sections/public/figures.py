"""The paper's figure on public series."""

from functools import partial

import pandas as pd

from predictability.forecast import PAPER_MODELS
from predictability.study.sections.common import plane
from predictability.study.sections.common.marks import Drawings
from predictability.study.tables import Study


def drawings(rows: pd.DataFrame, study: Study) -> Drawings:
    return {
        "public_wpe_vs_mase": partial(plane.best_error, rows, study),
        "public_wpe_vs_mase_by_model": partial(plane.every_model, rows, study, PAPER_MODELS),
    }
