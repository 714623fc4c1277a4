"""The replication: the paper's claims on processor traces. Runs of one program are not independent."""

from collections.abc import Iterator

import pandas as pd

from predictability.entropy.curve import PAPER_POINTS
from predictability.study.sections.common import paper
from predictability.study.sections.common.claims import NO_RELATION, Claim
from predictability.study.sections.common.kinds import TRACES
from predictability.study.sections.common.section import Section
from predictability.study.sections.common.statistics import permutation_p, spearman
from predictability.study.tables import Study

_LOOPS = ("col_major", "row_major")


def _rows(study: Study) -> pd.DataFrame:
    traces = study.series[(study.series.family == "processor") & study.series.main_word]
    return traces.assign(program=traces.system)


def _claims(traces: pd.DataFrame, study: Study) -> Iterator[Claim]:
    rows = traces[traces.in_fit]
    if rows.empty:
        return
    yield from paper.claims(rows, study.paper_models, TRACES, "processor_", shuffled_units="program")
    yield paper.curve_form("processor_curve_form", rows, TRACES)
    others = rows[~rows.program.isin(_LOOPS)]
    if 0 < len(others) < len(rows):
        yield Claim(
            "processor_error_rises_without_loops",
            "The best error rises with WPE even without the two simple loops",
            "rank correlation of WPE and best MASE",
            others,
            spearman(others.wpe, others.mase_best),
            NO_RELATION,
            above=0,
            p_value=permutation_p(others.wpe, others.mase_best, others.program),
            source="ours",
        )


def _contrast(rows: pd.DataFrame) -> pd.DataFrame:
    """The two programs of which the paper gives figures, beside them."""
    loop, compiler = (rows[rows.program == name] for name in ("col_major", "gcc"))
    if loop.empty or compiler.empty or not {"mase_arima", "mase_lma"} <= set(rows):
        return pd.DataFrame()
    figures = ["wpe", "mase_best", "mase_arima", "mase_lma"]
    table = pd.DataFrame(
        {"program": runs.program.iloc[0], "paper_wpe": wpe, "paper_mase": mase, "runs": len(runs)}
        | {"lma_wins": (runs.mase_lma < paper.BETTER * runs.mase_arima).sum()}
        | {**runs[figures].min().add_suffix("_least"), **runs[figures].max().add_suffix("_most")}
        for runs, (mase, wpe) in zip((loop, compiler), PAPER_POINTS.values(), strict=True)
    )
    apart = loop.wpe.max() < compiler.wpe.min() and loop.mase_best.max() < compiler.mase_best.min()
    return table.assign(reproduced=apart and table.lma_wins[0] == len(loop))


def _tables(traces: pd.DataFrame, study: Study) -> dict[str, pd.DataFrame]:
    rows = traces[traces.in_fit]
    constants, curve = paper.refit(rows)
    return {
        "processor_programs": paper.medians(traces, study.paper_models, "program"),
        "processor_contrast": _contrast(rows),
        "processor_trend": constants,
        "processor_curve": curve,
        "processor_curve_by_word_length": paper.curve_by_word_length(rows, study, "program"),
    }


SECTION = Section(
    "processor",
    "Processor traces",
    _rows,
    "program",
    _claims,
    _tables,
    source="paper",
    primary=(
        "processor_wpe_detects_structure",
        "processor_error_rises_with_wpe",
        "processor_curve_beats_constant",
        "processor_high_error_means_better_method",
    ),
    figure="processor_wpe_vs_mase",
    table="processor_programs",
)
