"""WPE, the PE of the steps and the entropy rate side by side. None of them fits a forecaster."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from predictability.entropy.curve import paper_mase
from predictability.study.sections import own_data, public
from predictability.study.sections.common.claims import Claim, Rival
from predictability.study.sections.common.kinds import (
    GENERATED,
    OWN,
    PUBLIC,
    TRACES,
    is_clean_deterministic,
    is_generated,
)
from predictability.study.sections.common.section import Section
from predictability.study.sections.common.statistics import Statistic, bootstrap, combined, median, spearman
from predictability.study.series_table import resolved
from predictability.study.tables import Study

MEASURES = {"wpe": "WPE", "pe_steps": "PE of the steps", "mase_entropy": "entropy rate"}
_ENDS = (("", "value"), ("_low", "low"), ("_high", "high"))
_NEAR = 1.25  # the formula gives an error that it misses by less than this factor
_FAR = 2.0  # and fails a program or system that it misses by more than this


def _rows(study: Study) -> pd.DataFrame:
    """Those with every measure. `group` is the unit that the section on their `data` resamples."""
    fit, own = study.series[study.series.in_fit], own_data.compared(study)
    parts = {TRACES: fit[fit.family == "processor"], GENERATED: fit[is_generated(fit)]}
    parts |= {PUBLIC: public.SECTION.rows(study), OWN: own}
    found = [
        part.assign(data=data, group=part.source if data == OWN else part.system)
        for data, part in parts.items()
        if len(part)
    ]
    if not found:
        return pd.DataFrame()
    rows = pd.concat(part.dropna(axis=1, how="all") for part in found).reset_index(drop=True)
    rows = rows.reindex(columns=rows.columns.union([*MEASURES, "mase_floor_true"])).dropna(subset=list(MEASURES))
    return rows.assign(mase_best=resolved(rows.mase_best), mase_entropy=resolved(rows.mase_entropy))


def _sets(rows: pd.DataFrame) -> Iterator[tuple[str, str, pd.DataFrame]]:
    """The name, label and rows of each set on which the measures are compared."""
    generated = rows.data == GENERATED
    sets = {
        "traces": (TRACES, rows.data == TRACES),
        "generated": (GENERATED, generated),
        "clean": ("clean deterministic series", generated & is_clean_deterministic(rows)),
        "driven": ("noise-driven series", generated & (rows.family == "stochastic")),
        "public": (PUBLIC, rows.data == PUBLIC),
        "own": (OWN, rows.data == OWN),
    }
    return ((name, label, rows[chosen]) for name, (label, chosen) in sets.items() if chosen.any())


def _miss(estimate: pd.Series, truth: pd.Series) -> Statistic:
    """The median factor between them, whichever is larger."""
    return combined(np.exp, median(np.log(resolved(estimate) / truth).abs()))


def _gives(name: str, statement: str, rows: pd.DataFrame, error: pd.Series) -> Claim:
    curve = Rival("the paper's curve", _miss(paper_mase(rows.wpe), error), less_is_better=True)
    description, miss = "median factor by which it is off", _miss(rows.mase_entropy, error)
    return Claim(name, statement, description, rows, miss, curve, below=_NEAR)


def _claims(rows: pd.DataFrame, study: Study) -> Iterator[Claim]:
    for name, data, some in _sets(rows):
        for topic, measure in (("rate_ranks", "mase_entropy"), ("steps_rank", "pe_steps")):
            yield Claim(
                f"{topic}_{name}",
                f"The {MEASURES[measure]} ranks {data} by their best error, and better than WPE",
                "rank correlation with best MASE",
                some,
                spearman(some[measure], some.mase_best),
                Rival("WPE", spearman(some.wpe, some.mase_best)),
                above=0,
                topic=topic,
                data=data,
            )
        if name == "generated":
            continue  # a median would only say which of its two parts is the larger
        statement = f"The entropy rate's formula gives the best error of {data} to within 25%"
        yield replace(
            _gives(f"rate_gives_error_{name}", statement, some, some.mase_best), topic="rate_gives", data=data
        )
    known = rows[rows.mase_floor_true > 0]
    statement = "The entropy rate's formula gives the least possible error, known from the equations, to within 25%"
    yield _gives("rate_gives_least_error", statement, known, known.mase_floor_true)


def _tables(rows: pd.DataFrame, study: Study) -> dict[str, pd.DataFrame]:
    rows, table = rows.assign(ratio=rows.mase_best / rows.mase_entropy), []
    for _, data, some in _sets(rows):
        ranks = {measure: bootstrap(spearman(some[measure], some.mase_best), some.group) for measure in MEASURES}
        figures = {f"{measure}{end}": getattr(found, part) for measure, found in ranks.items() for end, part in _ENDS}
        table.append({"data": data, **figures, "ratio": some.ratio.median(), "count": len(some)})
    groups = rows.groupby(["data", "group"], sort=False)
    misses = groups[["ratio", "mase_best", "mase_entropy"]].median().assign(count=groups.size())
    misses = misses.assign(too_low=misses.ratio > _FAR, too_high=misses.ratio < 1 / _FAR)
    return {"measures": pd.DataFrame(table), "measure_misses": misses.reset_index()}


SECTION = Section(
    "measures",
    "Three measures that need no forecast",
    _rows,
    "group",
    _claims,
    _tables,
    primary=("rate_ranks_generated",),
    figure="measures_vs_mase",
    table="measures",
)
