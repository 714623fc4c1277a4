"""How well each figure foretells the later error."""

from functools import partial

import pandas as pd
from matplotlib.figure import Figure

from predictability.study.sections.common.marks import Drawings, shared_legend
from predictability.study.sections.holdout import ERRORS, FIGURES
from predictability.study.tables import Study
from predictability.style import BLACK, BLUE, GREY, new_figure


def _correlations(study: Study) -> Figure:
    collections, means = study.tables["public_collections"], study.tables.get("public_correlations")
    figure = new_figure(2.9)
    for axes, (error, name) in zip(figure.subplots(1, 2, sharex=True, sharey=True), ERRORS.items(), strict=True):
        places = {figure: place for place, figure in enumerate(FIGURES)}
        each = collections[collections.error == name].melt(value_vars=list(FIGURES), var_name="figure")
        axes.plot(each.value, each.figure.map(places) + 0.22, "|", color=GREY, ms=6, label="one collection")
        if means is not None:
            found = means[means.error == error]
            axes.hlines(found.figure.map(places), found.low, found.high, color=BLUE, linewidth=1.4)
            axes.plot(found.value, found.figure.map(places), "o", color=BLUE, ms=4.5, label="mean, with 95% interval")
        axes.axvline(0, color=BLACK, linewidth=0.5, zorder=0)
        axes.set_yticks(range(len(FIGURES)), FIGURES.values())
        axes.set(title=f"the holdout's {name}", xlabel="rank correlation", ylim=(len(FIGURES) - 0.4, -0.5))
    shared_legend(figure)
    return figure


def drawings(rows: pd.DataFrame, study: Study) -> Drawings:
    return {"public_correlations": partial(_correlations, study)}
