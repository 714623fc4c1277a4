"""The paper's figure, on our traces."""

from functools import partial

import pandas as pd

from predictability.study.sections.common import plane
from predictability.study.sections.common.marks import Drawings
from predictability.study.sections.common.traces import traces
from predictability.study.tables import Study


def drawings(rows: pd.DataFrame, study: Study) -> Drawings:
    timed = "processor" in study.tables.get("recording", ())  # a recording of 0.2.0 names its chip
    return {
        "processor_wpe_vs_mase": partial(plane.best_error, rows, study, "processor_curve"),
        "processor_traces": partial(traces, rows, study, "blocks a millisecond" if timed else "instructions per cycle"),
        "processor_by_word_length": partial(plane.by_word_length, rows, study, "processor_curve_by_word_length"),
        "processor_wpe_vs_mase_by_model": partial(plane.every_model, rows, study, study.paper_models),
    }
