"""WPE against the maximum Lyapunov exponent. Series of one system are not independent, and each system weighs one."""

from collections.abc import Iterator

import pandas as pd

from predictability.study.sections.common.claims import Claim, shown_in
from predictability.study.sections.common.kinds import has_wpe, is_generated
from predictability.study.sections.common.section import Section
from predictability.study.sections.exponent import estimators, leads, puzzle, theory
from predictability.study.tables import Study


def _rows(study: Study) -> pd.DataFrame:
    """With `exponent`: the exact one, or in a study that has none our estimate."""
    series = study.series[has_wpe(study.series)].drop_duplicates("source")
    if series.lyapunov_exact.notna().any():
        rows = series[is_generated(series)]
        return rows.assign(exponent=rows.lyapunov_exact, exact=True)
    rows = series[series.family != "processor"]
    if rows.lyapunov_estimate.count() < 2:  # one point shows no relation
        return rows[:0]
    system = rows.system.where(rows.family != "data", rows.source)  # the series of a file are not of one system
    return rows.assign(system=system, exponent=rows.lyapunov_estimate, exact=False)


def _claims(rows: pd.DataFrame, study: Study) -> Iterator[Claim]:
    yield from puzzle.claims(rows)
    yield from shown_in("error_by_lead", "error_growth", *leads.claims(leads.growth_table(rows, study)))
    yield from shown_in("exponent_estimators", "estimator_errors", *estimators.claims(rows))
    yield from shown_in("entropy_growth", "entropy_growth", *theory.claims(theory.entropy_growth(rows, study)))


def _tables(rows: pd.DataFrame, study: Study) -> dict[str, pd.DataFrame]:
    growth = theory.entropy_growth(rows, study).groupby(["system", "word_length"])[["increment", "per_symbol"]]
    return {
        "puzzle": puzzle.steps_table(rows),
        "error_growth": leads.growth_table(rows, study),
        "estimator_errors": estimators.errors_table(rows),
        "entropy_growth": growth.median().reset_index(),
    }


SECTION = Section(
    "exponent",
    "Is WPE related to the Lyapunov exponent?",
    _rows,
    "system",
    _claims,
    _tables,
    source="review",
    primary=("puzzle_per_sample",),
    figure="wpe_vs_exponent",
    table="puzzle",
)
