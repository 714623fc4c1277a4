"""The user's series on the paper's axes."""

from functools import partial

import pandas as pd

from predictability.study.sections.common import plane
from predictability.study.sections.common.marks import Drawings
from predictability.study.tables import Study


def drawings(rows: pd.DataFrame, study: Study) -> Drawings:
    rows = rows.drop_duplicates(["source", "word_length", "delay"])
    return {
        "own_wpe_vs_mase": partial(plane.best_error, rows, study),
        "own_wpe_vs_mase_by_model": partial(plane.every_model, rows, study, study.paper_models),
        "own_by_other_model": partial(plane.every_model, rows, study, study.other_models),
    }
