"""The sweeps side by side, and each alone."""

import math
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from predictability.study.sections.common.marks import (
    AXIS_LABELS,
    EXPONENT,
    Drawings,
    Looks,
    log_scale,
    shared_legend,
    wpe_label,
)
from predictability.study.sections.sweeps.single import draw_exponents, points_of, sweep
from predictability.study.tables import Study
from predictability.style import BLACK, new_figure

_ACROSS = 3  # orbit diagrams


def _routes_to_chaos(study: Study) -> Figure | None:
    if "bifurcations" not in study.tables:
        return None
    diagrams, looks = list(study.tables["bifurcations"].groupby(["experiment", "signal"], sort=False)), Looks(study)
    columns, lines = min(len(diagrams), _ACROSS), math.ceil(len(diagrams) / _ACROSS)
    figure = new_figure(0.3 + 3.1 * lines)
    panels = figure.subplots(3 * lines, columns, height_ratios=[1.6, 1, 1] * lines, squeeze=False)
    stacks = [panels[3 * line : 3 * line + 3, column] for line in range(lines) for column in range(columns)]
    for axes in np.ravel(stacks[len(diagrams) :]):
        axes.remove()
    for (top, middle, bottom), ((experiment, signal), diagram) in zip(stacks, diagrams, strict=False):
        points = points_of(study, experiment, signal)
        system = points.system.iloc[0]
        for axes in (top, middle):
            axes.sharex(bottom)
            axes.tick_params(labelbottom=False)
        top.plot(diagram.parameter, diagram.point, ".", color=BLACK, ms=0.9, mew=0, alpha=0.7, rasterized=True)
        is_map = study.series.family[study.series.system == system].iloc[0] == "map"
        top.set(title=system, ylabel="x" if is_map else "maxima of x")
        middle.plot(points.x, points.wpe, ".-", color=looks.colour(system))
        middle.set_ylabel("WPE")
        draw_exponents(bottom, points, looks.colour(system))
        bottom.set(xlabel=points.axis.iloc[0], ylabel="exponent")
    figure.align_ylabels()
    return figure


def _along(upper: Axes, lower: Axes, study: Study, sweeps: pd.DataFrame) -> None:
    looks = Looks(study)
    for found in sweeps.itertuples():
        points = points_of(study, found.experiment, found.signal).query("x > 0")
        colour, marker = looks.colour(found.system), looks.marker(found.system)
        upper.plot(points.x, points.wpe, color=colour, marker=marker, label=found.system)
        lower.plot(points.x, points.lyapunov_exact, color=colour, linewidth=0.8)
        lower.plot(points.x, points.lyapunov_estimate, marker, color=colour, mfc="none", ms=4, mew=0.7)
    log_scale(lower, "x")
    lower.set_xlabel(AXIS_LABELS[sweeps.swept.iloc[0]])


def _noise_and_sampling(study: Study) -> Figure | None:
    sweeps = study.tables["sweeps"].query("family in ('map', 'flow') and swept in ('noise', 'sampling_step')")
    if sweeps.empty:
        return None
    figure = new_figure(4.4)
    panels = figure.subplots(2, sweeps.swept.nunique(), sharex="col", sharey="row", squeeze=False)
    for (upper, lower), (_, group) in zip(panels.T, sweeps.groupby("swept"), strict=True):
        _along(upper, lower, study, group)
    panels[0, 0].set(ylabel=wpe_label(study.series[study.series.family != "processor"]), ylim=(0, 1.05))
    panels[1, 0].set_ylabel(EXPONENT)
    panels[1, 0].plot([], [], color=BLACK, linewidth=0.8, label="exact exponent")
    panels[1, 0].plot([], [], "o", color=BLACK, mfc="none", label="our estimate")
    shared_legend(figure, 6)
    return figure


def drawings(rows: pd.DataFrame, study: Study) -> Drawings:
    sweeps = study.tables["sweeps"].itertuples()
    return {
        "routes_to_chaos": partial(_routes_to_chaos, study),
        "noise_and_sampling": partial(_noise_and_sampling, study),
        **{found.figure: partial(sweep, study, found.experiment, found.signal) for found in sweeps},
    }
