"""WPE and the maximum Lyapunov exponent."""

import textwrap
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from predictability.study.sections.common.kinds import is_clean
from predictability.study.sections.common.marks import (
    EXPONENT,
    Drawings,
    Looks,
    groups_of,
    log_scale,
    shared_legend,
    wpe_label,
)
from predictability.study.sections.exponent.estimators import ESTIMATORS
from predictability.study.sections.exponent.puzzle import deterministic
from predictability.study.tables import Study
from predictability.style import BLACK, GREY, new_figure

_LEAST_DRAWN = 1e-5  # a smaller relative error is drawn at this level


def _with_own_system(rows: pd.DataFrame, study: Study) -> pd.DataFrame:
    """The section counts each series of a file as a system, but all have the file's colour."""
    systems = study.series.drop_duplicates("source").set_index("source").system
    return rows.assign(system=rows.source.map(systems))


def _puzzle(rows: pd.DataFrame, study: Study) -> Figure | None:
    known, steps = deterministic(rows), study.tables.get("puzzle")
    if known.empty:
        return None
    figure = new_figure(3.4)
    panels = figure.subplots(1, 1 + (steps is not None), squeeze=False)[0]
    Looks(study).scatter(panels[0], known, known.exponent, known.wpe)
    panels[0].set_xscale("symlog", linthresh=0.01, linscale=0.3)
    panels[0].xaxis.set_major_formatter("{x:g}")
    panels[0].set_xticks([tick for tick in (-1, -0.1, 0, 0.01, 0.1, 1) if tick >= min(known.exponent.min(), 0)])
    panels[0].minorticks_off()
    panels[0].axvline(0, color=GREY, linewidth=0.5, zorder=0)
    kind = "exact" if rows.exact.all() else "estimated"
    panels[0].set(title="a  deterministic series", xlabel=f"{kind} {EXPONENT}", ylabel=wpe_label(rows))
    if steps is not None:
        axes, places = panels[1], np.arange(len(steps))
        axes.hlines(places, steps.low, steps.high, color=BLACK, linewidth=1)
        axes.plot(steps.value, places, "o", color=BLACK, ms=4)
        axes.axvline(0, color=GREY, linewidth=0.5, zorder=0)
        axes.set_yticks(places, [textwrap.fill(label, 26) for label in steps.label])
        axes.set(title="b  one change at a time", xlabel="rank correlation with WPE")
        axes.set(xlim=(min(steps.low.min(), 0) - 0.05, 1.02), ylim=(len(steps) - 0.5, -0.5))
    shared_legend(figure, 6)
    return figure


def _kinds(table: pd.DataFrame) -> pd.Series:
    kinds = pd.Series("noisy", table.index).mask(table.exponent.notna(), "periodic")
    return kinds.mask((table.exponent > 0) & (table.structure_true != "periodic"), "chaotic")


def _by_lead(rows: pd.DataFrame, study: Study) -> Figure | None:
    if "error_growth" not in study.tables:
        return None
    table = _with_own_system(study.tables["error_growth"].query("model == 'lma'"), study)
    table = table[table.family != "switching"]
    if table.empty:
        return None
    curves, looks = study.tables["error_by_lead"].query("model == 'lma'"), Looks(study)
    figure = new_figure(5.2)
    panels = figure.subplot_mosaic("aabbcc;dddeee")
    table = table.assign(group=groups_of(table))
    firsts = table[(table.family == "data") | ~table.duplicated("signal")]
    for letter, kind in zip("abc", ("periodic", "noisy", "chaotic"), strict=True):
        axes = panels[letter]
        for row in firsts[_kinds(firsts) == kind].itertuples():
            curve = curves[curves.source == row.source]
            axes.plot(curve.lead, curve.error.clip(lower=_LEAST_DRAWN), color=looks.colour(row.group), linewidth=0.8)
        axes.axhline(1, color=BLACK, linewidth=0.5, linestyle=":")
        axes.set(title=f"{letter}  {kind}", xlabel="lead (samples)")
        axes.set(xlim=(1, curves.lead.max()), ylim=(_LEAST_DRAWN / 2, 4))
        log_scale(axes, "x")
        log_scale(axes, "y")
    panels["a"].set_ylabel("error / that of the median")
    looks.scatter(panels["d"], table, table.wpe, table.first_error.clip(lower=_LEAST_DRAWN), size=4.5)
    panels["d"].set(title="d  the first step", xlabel=wpe_label(rows), ylabel="error at lead 1")
    log_scale(panels["d"], "y")
    chaotic, axes = table[(_kinds(table) == "chaotic") & (table.growth > 0)], panels["e"]
    axes.set(title="e  the growth", xlabel=EXPONENT, ylabel="growth (nats per sample)")
    if len(chaotic):
        looks.scatter(axes, chaotic, chaotic.exponent, chaotic.growth, size=4.5, by="group")
        ends = [chaotic.exponent.min() / 1.3, chaotic.exponent.max() * 1.3]
        axes.plot(ends, ends, color=BLACK, linewidth=0.6, label="equal", zorder=0)
        log_scale(axes, "x")
        log_scale(axes, "y")
    shared_legend(figure, 6)
    return figure


def _estimators(rows: pd.DataFrame, study: Study) -> Figure | None:
    rows = rows[is_clean(rows) & (rows.structure_true == "chaotic")]
    if rows.empty:
        return None
    figure, looks = new_figure(3.1), Looks(study)
    panels = figure.subplots(1, len(ESTIMATORS), sharex=True, sharey=True)
    for axes, (column, title) in zip(panels, ESTIMATORS.values(), strict=True):
        looks.scatter(axes, rows, rows.lyapunov_exact, rows[column], by="system")
        axes.axline((0, 0), slope=1, color=BLACK, linewidth=0.6, label="equal", zorder=0)
        axes.set(title=title, xlabel=f"exact {EXPONENT}")
    panels[0].set_ylabel(f"estimated {EXPONENT}")
    shared_legend(figure, 6)
    return figure


def _entropy_growth(study: Study) -> Figure | None:
    if (growth := study.tables.get("entropy_growth")) is None:
        return None
    figure, looks = new_figure(3.2), Looks(study)
    titles = {
        "per_symbol": "entropy per step, H(L) / (L \N{MINUS SIGN} 1)",
        "increment": "growth, H(L) \N{MINUS SIGN} H(L \N{MINUS SIGN} 1)",
    }
    for axes, (column, title) in zip(figure.subplots(1, 2, sharey=True), titles.items(), strict=True):
        for system, rows in growth.groupby("system"):
            axes.plot(
                rows.word_length, rows[column], marker=looks.marker(system), color=looks.colour(system), label=system
            )
        axes.axhline(1, color=BLACK, linewidth=0.6, linestyle="--", label="the limit in theory")
        axes.set(title=title, xlabel="word length L (samples)", xticks=growth.word_length.unique())
    log_scale(figure.axes[0], "y")
    figure.axes[0].set_ylabel("ratio to the exact exponent")
    shared_legend(figure, 6)
    return figure


def drawings(rows: pd.DataFrame, study: Study) -> Drawings:
    rows = _with_own_system(rows, study)
    return {
        "wpe_vs_exponent": partial(_puzzle, rows, study),
        "error_by_lead": partial(_by_lead, rows, study),
        "exponent_estimators": partial(_estimators, rows, study),
        "entropy_growth": partial(_entropy_growth, study),
    }
