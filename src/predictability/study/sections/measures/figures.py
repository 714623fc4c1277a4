"""The best error against each measure, on each kind of data."""

from functools import partial

import pandas as pd
from matplotlib.figure import Figure

from predictability.study.sections.common.marks import Drawings, Looks, log_scale
from predictability.study.sections.measures import MEASURES
from predictability.study.tables import Study
from predictability.style import BLACK, new_figure

_AXES = MEASURES | {"mase_entropy": "entropy rate h, as exp(h) / (π√e)\nover the mean step"}


def _measures(rows: pd.DataFrame, study: Study) -> Figure:
    kinds, correlations = rows.groupby("data", sort=False), study.tables["measures"].set_index("data")
    figure, looks = new_figure(0.3 + 2.15 * len(kinds)), Looks(study)
    lines = figure.subplots(len(kinds), len(MEASURES), squeeze=False, sharey="row")
    for panels, (data, some) in zip(lines, kinds, strict=True):
        for axes, (measure, label) in zip(panels, _AXES.items(), strict=True):
            looks.scatter(axes, some, some[measure], some.mase_best, size=3.5 if len(some) < 100 else 2.2)
            rank = correlations.loc[data, measure]
            axes.set(xlabel=label, title=f"rank correlation {rank:.2f}".replace("-", "\N{MINUS SIGN}") * pd.notna(rank))
        rate, errors = panels[-1], some[["mase_best", "mase_entropy"]].to_numpy()
        ends = [errors.min() / 1.3, errors.max() * 1.3]
        rate.plot(ends, ends, color=BLACK, linewidth=0.8, label="the formula", zorder=0)
        log_scale(rate, "x", ticks=4)
        rate.set(yscale="log", ylim=(some.mase_best.min() / 1.5, some.mase_best.max() * 1.5))
        log_scale(rate, "y")
        panels[0].set_ylabel(f"{data}\nbest MASE")
        rate.legend(loc="center left", bbox_to_anchor=(1, 0.45), markerscale=1.5, labelspacing=0.15, handlelength=1)
    return figure


def drawings(rows: pd.DataFrame, study: Study) -> Drawings:
    return {"measures_vs_mase": partial(_measures, rows, study)}
