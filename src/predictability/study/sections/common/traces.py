"""The start of each of some series."""

import math

import pandas as pd
from matplotlib.figure import Figure

from predictability.study.sections.common.marks import Looks, panel_grid, shorten
from predictability.study.tables import Study
from predictability.style import new_figure

_MOST_TRACES, _COLUMNS = 40, 5


def series_title(row: pd.Series) -> str:
    return shorten(row.series if row.family == "data" else row.signal, 20)


def traces(rows: pd.DataFrame, study: Study, unit: str) -> Figure | None:
    excerpts = study.tables.get("traces", pd.DataFrame({"series": []}))
    rows = rows[rows.main_word & rows.series.isin(excerpts.series)].head(_MOST_TRACES)
    if rows.empty:
        return None
    figure, looks = new_figure(0.45 + 1.1 * math.ceil(len(rows) / _COLUMNS)), Looks(study)
    for axes, (_, row) in zip(panel_grid(figure, len(rows), _COLUMNS), rows.iterrows(), strict=True):
        trace = excerpts[excerpts.series == row.series]
        axes.plot(trace.t, trace.value, color=looks.colour(row.system), linewidth=0.6)
        mark = " *" if row.too_short else ""
        axes.set_title(f"{series_title(row)}{mark}\nWPE {row.wpe:.2f}, PE {row.pe:.2f}", fontsize=7)
        axes.locator_params(nbins=3)
    figure.supxlabel("time (samples)")
    figure.supylabel(unit)
    return figure
