"""Figures of the series themselves."""

from functools import partial

import pandas as pd
from matplotlib.figure import Figure

from predictability.study.columns import score_column
from predictability.study.sections.common.marks import (
    Drawings,
    model_colour,
    shared_legend,
    shorten,
)
from predictability.study.sections.common.traces import series_title, traces
from predictability.study.tables import Study
from predictability.style import BLACK, BLUE, GREY, ORANGE, new_figure

_MOST_FORECAST_SERIES = 4


def _forecasts(study: Study, models: list[str]) -> Figure | None:
    """Of each family, the unswept signal of median WPE: chosen by rule, not by eye."""
    if "forecasts" not in study.tables or not models:
        return None
    shown = study.series[study.series.series.isin(study.tables["forecasts"].series)]
    families = shown.sort_values("wpe", kind="stable").groupby("family", sort=False)
    typical = pd.DataFrame([rows.iloc[len(rows) // 2] for _, rows in families])
    rows = typical.sort_values("too_short", kind="stable").head(_MOST_FORECAST_SERIES)
    excerpts = study.tables["forecasts"]
    figure = new_figure(0.9 + 1.05 * len(models))
    panels = figure.subplots(len(models), len(rows), squeeze=False, sharex="col", sharey="col")
    for column, (_, row) in enumerate(rows.iterrows()):
        for line, model in enumerate(models):
            axes, excerpt = panels[line, column], excerpts[(excerpts.series == row.series) & (excerpts.model == model)]
            axes.plot(excerpt.t, excerpt.actual, color="#BBBBBB", linewidth=1.2, label="truth")
            axes.plot(excerpt.t, excerpt.forecast, ".", color=model_colour(model), ms=2.5)
            mase = row[score_column(model)]
            score = f"MASE {mase:.3g}" if pd.notna(mase) else "no MASE"
            axes.set_title(f"{series_title(row)}, WPE {row.wpe:.2f}\n{score}" if line == 0 else score, fontsize=7.5)
            axes.locator_params(nbins=3)
            if column == 0:
                axes.set_ylabel(shorten(model, 14), fontweight="bold")
        panels[-1, column].set_xlabel("time (samples)")
    panels[0, 0].plot([], [], ".", color=BLACK, label="one-step forecast")
    figure.supylabel("value (units of the series)")
    shared_legend(figure)
    return figure


def _sliding_wpe(study: Study) -> Figure | None:
    if "regimes" not in study.tables:
        return None
    name = study.tables["regimes"].series.iloc[0]
    values, slide, regimes = (
        study.tables[key].query("series == @name", local_dict={"name": name})
        for key in ("regime_values", "sliding", "regimes")
    )
    figure = new_figure(3.5)
    upper, lower = figure.subplots(2, 1, sharex=True, height_ratios=[1, 1.3])
    upper.plot(values.t, values.value, color=BLACK, linewidth=0.2, rasterized=True)
    lower.plot(slide.t, slide.wpe, color=BLUE, label="WPE")
    lower.plot(slide.t, slide.pe, color=ORANGE, linestyle="--", linewidth=0.8, label="PE")
    for regime in regimes.itertuples():
        upper.text(
            (regime.start + regime.stop) / 2, 1.03, regime.regime, ha="center", transform=upper.get_xaxis_transform()
        )
        for axes in (upper, lower) if regime.start else ():
            axes.axvline(regime.start, color=GREY, linewidth=0.6, linestyle=":")
    upper.set(ylabel="value (standard\ndeviations)", xlim=(0, values.t.max()))
    lower.set(ylim=(0, 1.03), ylabel="entropy")
    lower.set_xlabel(f"time (samples); entropies are at the centre of a window of {slide.window.iloc[0]}")
    shared_legend(figure)
    return figure


def drawings(rows: pd.DataFrame, study: Study) -> Drawings:
    return {
        "series": partial(traces, rows[rows.family != "processor"], study, "value (units of the series)"),
        "forecasts": partial(_forecasts, study, study.paper_models),
        "forecasts_by_other_models": partial(_forecasts, study, study.other_models),
        "sliding_wpe": partial(_sliding_wpe, study),
    }
