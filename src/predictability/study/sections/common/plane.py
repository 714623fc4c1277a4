"""Error against entropy, on the paper's axes."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from predictability.backtesting import MASE_RESOLUTION
from predictability.entropy.curve import PAPER_POINTS, paper_mase, paper_wpe
from predictability.study.columns import score_column
from predictability.study.sections.common.kinds import kind_of
from predictability.study.sections.common.marks import (
    Looks,
    groups_of,
    log_scale,
    panel_grid,
    shared_legend,
    shorten,
    wpe_label,
)
from predictability.study.sections.common.paper import at_word_lengths
from predictability.study.series_table import resolved
from predictability.study.tables import Study
from predictability.style import BLACK, BLUE, GREY, new_figure

_SMALL_MASE = 0.01  # below it the axis is compressed, so that a few exact forecasts do not take most of its width
_COMPRESSION = 0.2
_LINEAR_RANGE = 100  # errors within this factor of each other are spread better by a linear axis
_MASE_GRID = np.geomspace(MASE_RESOLUTION, 1e4, 201)


def _squeeze(mase: Any) -> Any:
    decades = np.log10(np.maximum(mase, 1e-300) / _SMALL_MASE)
    return np.where(decades < 0, _COMPRESSION * decades, decades)


def _unsqueeze(place: Any) -> Any:
    return _SMALL_MASE * 10 ** np.where(place < 0, place / _COMPRESSION, place)


def _frame(axes: Axes, errors: pd.Series, lowest_wpe: float = 0.0) -> None:
    """The paper's curve, over the errors' range."""
    axes.plot(_MASE_GRID, paper_wpe(_MASE_GRID), color=BLACK, linewidth=1.1, label="the paper's curve")
    low, high = errors.min() / 1.3, errors.max() * 1.3
    axes.set(xlim=(low, high), ylim=(lowest_wpe - 0.02, 1.03))
    if errors.max() < _LINEAR_RANGE * errors.min():
        axes.set_xlim(0, errors.max() * 1.07)
        return
    log_scale(axes, "x")
    if low < _SMALL_MASE / 10 and high > 10 * _SMALL_MASE:
        axes.set_xscale("function", functions=(_squeeze, _unsqueeze))
        ticks = {1e-6: "10⁻⁶", 1e-4: "10⁻⁴", 0.01: "0.01", 0.1: "0.1", 1: "1", 10: "10", 100: "100", 1e4: "10⁴"}
        if len(axes.figure.axes) > 1:
            del ticks[1e-4]  # a small panel has no room for it
        axes.set_xticks(list(ticks), list(ticks.values()))
        axes.set_xlim(low / 2, high)
        axes.axvspan(low / 2, _SMALL_MASE, color=GREY, alpha=0.2, lw=0, zorder=0, label="compressed scale")


def _lowest(wpe: pd.Series) -> float:
    return float(np.floor(10 * wpe.min()) / 10)


def best_error(rows: pd.DataFrame, study: Study, fitted: str = "") -> Figure | None:
    """`fitted` names the table of our own curve."""
    rows = rows[rows.main_word].dropna(subset=["wpe", "mase_best"])
    if rows.empty:
        return None
    figure = new_figure(4.4)
    axes, errors = figure.subplots(), resolved(rows.mase_best)
    Looks(study).scatter(axes, rows, errors, rows.wpe, size=4.5)
    theirs = pd.DataFrame(PAPER_POINTS, index=["mase", "wpe"]).T
    _frame(axes, pd.concat([errors, theirs.mase]), _lowest(pd.concat([rows.wpe, theirs.wpe - 0.05])))
    if (curve := study.tables.get(fitted)) is not None:
        axes.plot(curve.mase, curve.fitted, "--", color=BLACK, linewidth=0.9, label="our fit of that form")
        axes.fill_between(
            curve.mase, curve.low, curve.high, color=BLUE, alpha=0.13, lw=0, label="its 95% band", zorder=0
        )
    # Named in the legend, since labels beside them would lie on the curves and on other points.
    for (name, point), face in zip(theirs.iterrows(), ("white", BLACK), strict=True):
        axes.plot(point.mase, point.wpe, "*", ms=11, mfc=face, mec=BLACK, mew=0.9, label=f"the paper's {name}")
    axes.set(xlabel="best MASE of the paper's models", ylabel=wpe_label(rows))
    shared_legend(figure, 6)
    return figure


def every_model(rows: pd.DataFrame, study: Study, models: Sequence[str]) -> Figure | None:
    rows = rows[rows.main_word].dropna(subset="wpe")
    errors = {model: resolved(rows[score_column(model)]).dropna() for model in models}
    errors = {model: error for model, error in errors.items() if len(error)}
    if not errors:
        return None
    figure = new_figure(1.15 + 2.1 * math.ceil(len(errors) / 2))
    panels, looks = panel_grid(figure, len(errors), 2, sharey=True), Looks(study)
    for axes, (model, error) in zip(panels, errors.items(), strict=True):
        looks.scatter(axes, rows.loc[error.index], error, rows.wpe[error.index], size=3)
        _frame(axes, pd.concat(errors.values()), _lowest(rows.wpe))
        high = (error > paper_mase(rows.wpe[error.index])).mean()
        axes.set(title=f"{shorten(model)}: {high:.0%} right of the curve", xlabel="MASE")
    figure.supylabel(wpe_label(rows))
    shared_legend(figure, 6)
    return figure


def by_system(rows: pd.DataFrame, study: Study) -> Figure | None:
    """A panel for each kind, with its systems."""
    rows = rows.dropna(subset=["wpe", "mase_best"])
    if groups_of(rows).equals(rows.system):
        return None
    kinds, looks = rows.groupby(kind_of(rows)), Looks(study)
    figure = new_figure(2.9 * math.ceil(len(kinds) / 2))
    for axes, (kind, points) in zip(panel_grid(figure, len(kinds), 2, sharey=True), kinds, strict=True):
        looks.scatter(axes, points, resolved(points.mase_best), points.wpe, by="system")
        axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.2), ncols=4, columnspacing=0.5, handletextpad=0)
        _frame(axes, resolved(rows.mase_best))
        axes.set(title=kind, xlabel="best MASE")
    figure.supylabel(wpe_label(rows))
    return figure


def by_word_length(rows: pd.DataFrame, study: Study, verdicts: str) -> Figure | None:
    if verdicts not in study.tables:
        return None
    table, looks = study.tables[verdicts], Looks(study)
    at_length = at_word_lengths(rows[rows.in_fit], study)
    figure = new_figure(1.15 + 1.8 * math.ceil(len(table) / 3))
    lowest = min(_lowest(points.wpe) for points in at_length.values())
    for axes, found in zip(panel_grid(figure, len(table), 3, sharey=True), table.itertuples(), strict=True):
        points = at_length[found.word_length]
        looks.scatter(axes, points, resolved(points.mase_best), points.wpe, size=2.5)
        _frame(axes, resolved(points.mase_best), lowest)
        mark = " *" if found.too_short else ""
        title = f"word length {found.word_length}{mark}: {found.verdict}"
        axes.set(
            title=f"{title}\nresidual {found.value:.2f}; a constant {found.baseline_value:.2f}", xlabel="best MASE"
        )
    figure.supylabel("WPE")
    shared_legend(figure, 6)
    return figure
