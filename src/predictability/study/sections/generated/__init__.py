"""The paper's claims on generated series, whose structure is known. Series of one system are not independent."""

from collections.abc import Iterator

import pandas as pd

from predictability.study.sections.common import paper
from predictability.study.sections.common.claims import NO_RELATION, Claim, Rival, shown_in
from predictability.study.sections.common.kinds import GENERATED, is_clean_deterministic, is_generated, kind_of
from predictability.study.sections.common.section import Section
from predictability.study.sections.common.statistics import mean, median, spearman
from predictability.study.series_table import resolved
from predictability.study.tables import Study


def _rows(study: Study) -> pd.DataFrame:
    return study.series[is_generated(study.series) & study.series.main_word].dropna(subset="wpe")


def _within_kinds(fit: pd.DataFrame) -> Iterator[Claim]:
    """The pooled rise may only tell clean series from noisy ones."""
    kinds = {
        "clean": ("the clean deterministic series", is_clean_deterministic(fit)),
        "driven": ("the series driven by noise", fit.family == "stochastic"),
    }
    for name, (label, chosen) in kinds.items():
        yield Claim(
            f"error_rises_with_wpe_{name}",
            f"The best error rises with WPE among {label}",
            "rank correlation of WPE and best MASE",
            fit,
            spearman(fit.wpe, resolved(fit.mase_best), where=chosen),
            NO_RELATION,
            above=0,
            topic="rise_within",
            data=label,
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
            figure="routes_to_chaos" if name == "chaos" else "wpe_vs_mase_by_system",
            table="sweeps",
        )


def _absolute_error(fit: pd.DataFrame) -> Claim:
    return Claim(
        "wpe_follows_absolute_error",
        "WPE follows the error relative to a series' spread more closely than it follows MASE",
        "rank correlation of WPE and best error over standard deviation",
        fit,
        spearman(fit.wpe, resolved(fit.mase_best * fit.roughness)),
        Rival("with best MASE", spearman(fit.wpe, resolved(fit.mase_best))),
        source="ours",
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
        topic="nonlinear",
        data=GENERATED,
        figure="wpe_vs_mase_by_model",
    )


def _claims(rows: pd.DataFrame, study: Study) -> Iterator[Claim]:
    fit = rows[rows.in_fit]
    if fit.empty:
        return
    yield from paper.claims(fit, study.paper_models, GENERATED, "")
    yield paper.curve_form("curve_form", fit, GENERATED)
    yield from shown_in("wpe_vs_mase_by_system", "generated_systems", *_within_kinds(fit))
    yield from _along_sweeps(fit)
    yield _absolute_error(fit)
    if {"arima", "lma"} <= set(study.models):
        yield _arima_on_chaos(fit)


def _tables(rows: pd.DataFrame, study: Study) -> dict[str, pd.DataFrame]:
    fit = rows[rows.in_fit]
    constants, curve = paper.refit(fit)
    kinds, models = fit.assign(kind=kind_of(fit)), study.paper_models
    return {
        "generated_kinds": paper.medians(kinds, models, "kind"),
        "generated_systems": paper.medians(kinds, models, ["system", "kind"]),
        "trend": constants,
        "curve": curve,
        "curve_by_word_length": paper.curve_by_word_length(fit, study, "system"),
    }


SECTION = Section(
    "generated",
    "Generated series",
    _rows,
    "system",
    _claims,
    _tables,
    source="paper",
    primary=("error_rises_with_wpe", "curve_beats_constant"),
    figure="wpe_vs_mase",
    table="generated_kinds",
)
