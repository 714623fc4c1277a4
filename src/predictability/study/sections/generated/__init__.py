"""The paper's claims on generated series, whose structure is known. Series of one system are not independent."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from predictability.backtesting import MASE_RESOLUTION
from predictability.study.sections.common import paper
from predictability.study.sections.common.claims import NO_RELATION, Claim, Rival
from predictability.study.sections.common.kinds import is_clean, is_clean_deterministic, is_generated
from predictability.study.sections.common.section import Section
from predictability.study.sections.common.statistics import MIN_UNITS, combined, mean, median, spearman
from predictability.study.series_table import resolved
from predictability.study.tables import Study

_STRUCTURED = ("periodic", "linear", "nonlinear", "chaotic", "random_walk")


def _rows(study: Study) -> pd.DataFrame:
    return study.series[is_generated(study.series) & study.series.main_word].dropna(subset="wpe")


def _rise(fit: pd.DataFrame) -> Iterator[Claim]:
    kinds = {"clean": is_clean_deterministic(fit), "driven": fit.family == "stochastic"}
    labels = {"clean": "among the clean deterministic series", "driven": "among the series driven by noise"}
    within = {kind: spearman(fit.wpe, resolved(fit.mase_best), where=chosen) for kind, chosen in kinds.items()}
    pooled = paper.error_rises("error_rises_with_wpe", fit, "when all generated series are pooled")
    shown = [kind for kind in kinds if fit.system[kinds[kind]].nunique() >= MIN_UNITS]
    parts = "".join(f"; {labels[kind]} alone it is {within[kind].value:.2f}" for kind in shown)
    yield replace(pooled, description=f"{pooled.description}, which also separates clean from noisy series{parts}")
    for kind, chosen in kinds.items():
        yield paper.error_rises(f"error_rises_with_wpe_{kind}", fit[chosen], labels[kind])
    if len(shown) < len(kinds):
        return
    yield Claim(
        "error_rises_within_kinds",
        "The best error rises with WPE among series of one kind",
        "mean of the rank correlations among clean deterministic and among noise-driven series",
        fit,
        combined(lambda clean, driven: (clean + driven) / 2, *within.values()),
        NO_RELATION,
        above=0,
        primary=True,
    )


def _along_sweeps(fit: pd.DataFrame) -> Iterator[Claim]:
    groups = fit[fit.swept != ""].groupby(["experiment", "signal", "system", "family", "swept"])
    sweeps = pd.DataFrame(
        [(*key, spearman(rows.wpe, resolved(rows.mase_best)).value) for key, rows in groups if len(rows) > 2],
        columns=[*groups.keys, "correlation"],
    )
    of_noise = sweeps.swept.map(lambda axes: "noise" in axes).astype(bool)
    of_step = sweeps.swept == "sampling_step"
    kinds = {
        "noise": ("as noise is added to one signal", sweeps.swept == "noise"),
        "chaos": ("along a route to chaos", sweeps.family.isin(["map", "flow"]) & ~of_noise & ~of_step),
        "coefficients": ("across a noise-driven process's coefficients", (sweeps.family == "stochastic") & ~of_noise),
        "sampling": ("as a flow is sampled more coarsely", of_step),
    }
    for name, (along, chosen) in kinds.items():
        yield Claim(
            f"error_rises_with_wpe_{name}",
            f"The best error rises with WPE {along}",
            "median over sweeps of the rank correlation of WPE and best MASE",
            sweeps[chosen],
            median(sweeps.correlation[chosen]),
            NO_RELATION,
            above=0,
        )


def _ratio(fit: pd.DataFrame) -> pd.Series:
    return resolved(fit.mase_best) / resolved(fit.mase_curve)


def _misses(fit: pd.DataFrame) -> Iterator[Claim]:
    """Why a series' best error lies far from the curve's."""
    inexact = fit[fit.mase_best > MASE_RESOLUTION]
    alone = spearman(inexact.mase_best, inexact.roughness)
    yield Claim(
        "smooth_series_miss_the_curve",
        "The smoother a series, the more its error exceeds the curve's",
        "rank correlation of best MASE over the curve's, and mean step over standard deviation",
        inexact,
        spearman(_ratio(inexact), inexact.roughness),
        Rival("of best MASE alone, which is divided by that step", alone, less_is_better=True),
        below=0,
    )
    yield Claim(
        "wpe_follows_absolute_error",
        "WPE follows the error relative to a series' spread more closely than it follows MASE",
        "rank correlation of WPE and best error over standard deviation",
        fit,
        spearman(fit.wpe, resolved(fit.mase_best * fit.roughness)),
        Rival("with best MASE", spearman(fit.wpe, resolved(fit.mase_best))),
    )


def _arima_on_chaos(fit: pd.DataFrame) -> Claim:
    both = (fit.mase_arima > fit.mase_curve) & (fit.mase_lma < paper.BETTER * fit.mase_arima)
    return Claim(
        "arima_falls_off_on_chaos",
        "On chaotic series ARIMA falls off the curve and LMA beats it, as on the paper's col_major",
        "share of chaotic series for which both are so",
        fit,
        mean(both, where=fit.structure_true == "chaotic"),
        Rival("of the other series", mean(both, where=fit.structure_true != "chaotic")),
        above=0.5,
    )


def _claims(rows: pd.DataFrame, study: Study) -> Iterator[Claim]:
    fit = rows[rows.in_fit]
    if fit.empty:
        return
    yield from _rise(fit)
    yield replace(paper.curve_gives_error("curve_gives_error", fit), primary=True)
    yield paper.curve_form("curve_form", fit)
    yield paper.detects_structure("wpe_detects_structure", fit[fit.structure_true.isin(_STRUCTURED)])
    yield from _along_sweeps(fit)
    yield from _misses(fit)
    yield from paper.high_error_can_be_beaten("high_error_means_better_method", fit, study)
    if {"arima", "lma"} <= set(study.models):
        yield _arima_on_chaos(fit)


def _tables(rows: pd.DataFrame, study: Study) -> dict[str, pd.DataFrame]:
    fit = rows[rows.in_fit]
    constants, curve = paper.refit(fit)
    medians = {name: (name, "median") for name in ("wpe", "mase_best", "mase_curve", "ratio", "roughness")}
    systems = fit.assign(ratio=_ratio(fit), noisy=~is_clean(fit)).groupby(["system", "noisy"])
    misses = systems.agg(count=("ratio", "size"), **medians)
    return {
        "trend": constants,
        "curve": curve,
        "curve_by_word_length": paper.curve_by_word_length(fit, study, "system"),
        "curve_misses": misses.sort_values("ratio", kind="stable").reset_index(),
    }


SECTION = Section("generated", "Generated series", _rows, "system", _claims, _tables)
