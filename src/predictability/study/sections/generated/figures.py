"""The paper's figure on generated series."""

from functools import partial

import pandas as pd

from predictability.study.sections.common import plane
from predictability.study.sections.common.marks import Drawings
from predictability.study.tables import Study


def drawings(rows: pd.DataFrame, study: Study) -> Drawings:
    return {
        "wpe_vs_mase": partial(plane.best_error, rows, study, "curve"),
        "wpe_vs_mase_by_system": partial(plane.by_system, rows, study),
        "wpe_vs_mase_by_word_length": partial(plane.by_word_length, rows, study, "curve_by_word_length"),
        "wpe_vs_mase_by_model": partial(plane.every_model, rows, study, study.paper_models),
        "wpe_vs_mase_by_other_model": partial(plane.every_model, rows, study, study.other_models),
    }
