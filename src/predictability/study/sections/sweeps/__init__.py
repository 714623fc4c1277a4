"""Each measure along each sweep. It makes no claim."""

import numpy as np
import pandas as pd

from predictability.study import grid
from predictability.study.columns import SETTINGS, score_column
from predictability.study.sections.common.kinds import has_wpe
from predictability.study.sections.common.section import Section
from predictability.study.sections.common.statistics import MIN_UNITS, spearman
from predictability.study.series_table import resolved
from predictability.study.tables import Study

_EXPONENTS = ["lyapunov_exact", "lyapunov_estimate", "lyapunov_nolds"]


def figure_name(experiment: str, signal: str) -> str:
    return "sweep_" + ".".join(dict.fromkeys([experiment, signal]))


def _rows(study: Study) -> pd.DataFrame:
    return study.series[study.series.swept != ""]


def _correlation(rows: pd.DataFrame, other: pd.Series) -> float:
    statistic = spearman(rows.wpe, other)
    return statistic.value if statistic.used.sum() >= MIN_UNITS else np.nan


def _tables(series: pd.DataFrame, study: Study) -> dict[str, pd.DataFrame]:
    """`sweep_points` has means over realisations, along the swept setting with most values. `sweeps` has a row each."""
    measures = ["wpe", *map(score_column, study.models), "mase_best", *_EXPONENTS]
    points, summaries = [], []
    for (experiment, signal), rows in series.groupby(["experiment", "signal"], sort=False):
        axes = rows.swept.iloc[0].split()
        axis = max(axes, key=lambda name: rows[name].nunique(dropna=False))
        others = [name for name in axes if name != axis]
        names = {"experiment": experiment, "signal": signal, "system": rows.system.iloc[0], "axis": axis}
        means = rows.groupby(axes, sort=False, dropna=False)[measures].mean().reset_index()
        settings = means[others].astype(object).where(means[others].notna(), "default")
        groups = [grid.label(point).strip() for point in settings.to_dict("records")] if others else ""
        points.append(pd.DataFrame({**names, "group": groups, "x": means[axis].astype(object), **means[measures]}))
        ranked = rows[has_wpe(rows) & rows.mase_best.notna()]
        moves_exponent = not set(axes) <= set(SETTINGS)
        summaries.append(
            {
                **names,
                "family": rows.family.iloc[0],
                "swept": " ".join(axes),
                "figure": figure_name(experiment, signal),
                "n": len(ranked),
                "wpe_with_mase": _correlation(ranked, resolved(ranked.mase_best)),
                "wpe_with_exponent": _correlation(ranked, ranked.lyapunov_exact) if moves_exponent else np.nan,
            }
        )
    return {"sweep_points": pd.concat(points), "sweeps": pd.DataFrame(summaries)}


SECTION = Section("sweeps", "Sweeps", _rows, "system", tables=_tables)
