"""Which model wins where, and the estimated floor against the truth."""

from functools import partial

import pandas as pd
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from predictability.study.sections.common.marks import (
    Drawings,
    Looks,
    log_scale,
    model_colour,
    shared_legend,
    shorten,
    wpe_label,
)
from predictability.study.series_table import resolved
from predictability.study.tables import Study
from predictability.style import BLACK, new_figure

_ORDER = ("periodic", "chaotic", "nonlinear", "linear", "random_walk", "noise", "undecided", "constant")


def _winners(rows: pd.DataFrame, study: Study) -> Figure:
    cells = study.tables["winners"].query("leads")
    structures = sorted(set(cells.structure), key=lambda name: ((*_ORDER, name).index(name), name))
    figure = new_figure(0.7 + 0.45 * len(structures))
    axes = figure.subplots()
    for cell in cells.to_dict("records"):
        row, width = structures.index(cell["structure"]), cell["wpe_to"] - cell["wpe_from"]
        colour = to_rgba(model_colour(cell["winner"]), 0.35)
        axes.add_patch(Rectangle((cell["wpe_from"], row - 0.5), width, 1, facecolor=colour, edgecolor="white", lw=2))
        text = f"{shorten(cell['winner'], 18)}\nwins {cell['wins']:,} of {cell['count']:,}"
        axes.text(cell["wpe_from"] + width / 2, row, text, ha="center", va="center")
    axes.set_yticks(range(len(structures)), structures)
    axes.set(xlim=(0, 1), ylim=(len(structures) - 0.5, -0.5), xlabel=wpe_label(rows), ylabel="structure found")
    return figure


def _floor(rows: pd.DataFrame, study: Study) -> Figure | None:
    rows = rows.query("mase_floor_true > 0 and mase_floor > 0 and mase_curve > 0")
    if rows.empty:
        return None
    figure, titles = new_figure(3.7), {"mase_floor": "our floor", "mase_curve": "the paper's curve"}
    ends = [rows.mase_floor_true.min() / 1.5, rows.mase_floor_true.max() * 1.5]
    for axes, (column, title) in zip(figure.subplots(1, 2, sharex=True, sharey=True), titles.items(), strict=True):
        Looks(study).scatter(axes, rows, rows.mase_floor_true, resolved(rows[column]), size=4)
        axes.plot(ends, ends, color=BLACK, linewidth=0.6, label="equal", zorder=0)
        axes.set(title=title, xlabel="least possible MASE, from the equations")
    log_scale(figure.axes[0], "x")
    log_scale(figure.axes[0], "y")
    figure.axes[0].set_ylabel("estimated least MASE")
    shared_legend(figure, 6)
    return figure


def drawings(rows: pd.DataFrame, study: Study) -> Drawings:
    return {"winners": partial(_winners, rows, study), "floor": partial(_floor, rows, study)}
