"""The figures of the study's Box-Jenkins section."""

from functools import partial

import pandas as pd
from matplotlib.figure import Figure

from predictability.study.sections.box_jenkins.correlogram import draw_correlations
from predictability.study.sections.common.marks import Drawings
from predictability.study.tables import Study, Tables
from predictability.style import BLACK, BLUE, GREY, MARKERS, MODEL_COLOURS, new_figure

_NAMES = {
    "white_noise": "White noise",
    "random_walk": "Random walk",
    "integrated_walk": "Sum of a random walk",
    "logistic": "Logistic map, r = 4",
}
_LAG = "Lag (steps)"


def _rows(table: pd.DataFrame, signal: str, differences: int = 0) -> pd.DataFrame:
    return table[(table.signal == signal) & (table.differences == differences)]


def _differencing(tables: Tables) -> Figure:
    series, correlations = tables["box_jenkins_series"], tables["box_jenkins_correlations"]
    stages = series.loc[series.signal != "logistic", ["signal", "differences"]].drop_duplicates()
    figure = new_figure(0.4 + 1.05 * len(stages))
    grid = figure.subplots(len(stages), 3, sharex="col", width_ratios=[2, 1, 1])
    for (trace, *stems), (signal, d) in zip(grid, stages.itertuples(index=False), strict=True):
        values, found = _rows(series, signal, d), _rows(correlations, signal, d)
        trace.plot(values.t, values.value, color=BLACK, linewidth=0.4)
        trace.set_title(_NAMES[signal] + ("", ", differenced once", ", differenced twice")[d])
        trace.set_ylabel("Difference" if d else "Value")
        for axes, name in zip(stems, ("acf", "pacf"), strict=True):
            draw_correlations(axes, found[name].to_numpy(), found.band.to_numpy())
            reach = 1.2 * max(found[["acf", "pacf"]].abs().max(axis=None), 2 * found.band.max())
            axes.set(ylabel=name.upper(), ylim=(-reach if reach < 1 else -0.25, min(reach, 1.1)))
    for axes, label in zip(grid[-1], ("Time (steps)", _LAG, _LAG), strict=True):
        axes.set_xlabel(label)
    figure.align_ylabels()
    return figure


def _parsimony(tables: Tables) -> Figure:
    table = tables["box_jenkins_parsimony"]
    figure = new_figure(2.8)
    axes = figure.subplots()
    axes.axhline(1, color=GREY, linewidth=0.6, linestyle="--", label="True coefficients")
    for marker, (model, label) in zip(MARKERS, {"ma": "MA", "ar": "AR", "arima": "ARMA"}.items(), strict=False):
        rows, colour = table[table.model == model], MODEL_COLOURS[model]
        axes.fill_between(rows.parameters, rows.low, rows.high, color=colour, alpha=0.25, linewidth=0)
        axes.plot(rows.parameters, rows.relative_error, marker=marker, markersize=4, color=colour, label=label)
    axes.set(xlabel="Number of coefficients, p + q", ylabel="Test error (true coefficients = 1)")
    axes.set_xticks(sorted(set(table.parameters)))
    axes.legend()
    return figure


def _logistic(tables: Tables) -> Figure:
    figure = new_figure(3.6)
    grid = figure.subplots(2, 3, width_ratios=[1.6, 1.6, 1])
    grid[1, 1].sharey(grid[0, 1])
    for (trace, stems, pairs), signal in zip(grid, ("white_noise", "logistic"), strict=True):
        series, found = _rows(tables["box_jenkins_series"], signal), _rows(tables["box_jenkins_correlations"], signal)
        trace.plot(series.t[:100], series.value[:100], color=BLACK, linewidth=0.6)
        trace.set(title=_NAMES[signal], xlabel="Time (steps)", ylabel="Value")
        draw_correlations(stems, found.acf.to_numpy(), found.band.to_numpy())
        stems.set(xlabel=_LAG, ylabel="ACF")
        pairs.scatter(series.value[:-1], series.value[1:], s=2, color=BLUE, alpha=0.6, linewidths=0)
        pairs.set(xlabel="Value at t \N{MINUS SIGN} 1", ylabel="Value at t")
    figure.align_ylabels()
    return figure


def drawings(rows: pd.DataFrame, study: Study) -> Drawings:
    return {
        "box_jenkins_differencing": partial(_differencing, study.tables),
        "box_jenkins_parsimony": partial(_parsimony, study.tables),
        "box_jenkins_logistic": partial(_logistic, study.tables),
    }
