"""Each measure along each sweep."""

import pandas as pd

from predictability.study import grid
from predictability.study.findings import Findings
from predictability.study.series_table import models_of, resolved
from predictability.study.statistics import rank_correlation

_EXPONENTS = ["lyapunov_exact", "lyapunov_estimate", "lyapunov_nolds"]


def _correlation(rows: pd.DataFrame, first: str, second: str) -> float:
    pairs = rows[[first, second]].apply(pd.to_numeric, errors="coerce").dropna()
    return rank_correlation(pairs[first], pairs[second])


def sweeps(series: pd.DataFrame, found: Findings) -> None:
    """`sweep_points` has means over realisations, along the swept setting with most values. `sweeps` has a row each."""
    measures = ["wpe", *(f"mase_{model}" for model in models_of(series)), "mase_best", *_EXPONENTS]
    points, summaries = [], []
    for (experiment, signal), rows in series[series.swept != ""].groupby(["experiment", "signal"], sort=False):
        axes = rows.swept.iloc[0].split()
        axis = max(axes, key=lambda name: rows[name].nunique(dropna=False))
        others = [name for name in axes if name != axis]
        names = {"experiment": experiment, "signal": signal, "system": rows.system.iloc[0], "axis": axis}
        means = rows.groupby(axes, sort=False, dropna=False)[measures].mean().reset_index()
        settings = means[others].astype(object).where(means[others].notna(), "default")
        groups = [grid.label(point).strip() for point in settings.to_dict("records")] if others else ""
        points.append(pd.DataFrame({**names, "group": groups, "x": means[axis].astype(object), **means[measures]}))
        ranked = rows[rows.in_fit].assign(mase_best=lambda kept: resolved(kept.mase_best))
        summaries.append(
            {
                **names,
                "family": rows.family.iloc[0],
                "swept": " ".join(axes),
                "figure": "sweep_" + ".".join(dict.fromkeys([experiment, signal])),
                "n": len(ranked),
                "wpe_with_mase": _correlation(ranked, "wpe", "mase_best"),
                "wpe_with_exponent": _correlation(ranked, "wpe", "lyapunov_exact"),
            }
        )
    if points:
        found.table("sweep_points", pd.concat(points))
        found.table("sweeps", summaries)
