"""Why a first look finds no relation between WPE and the exponent: start as a reader would, and remove each cause."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from predictability.study import grid
from predictability.study.columns import NOISES, SETTINGS
from predictability.study.sections.common.claims import NO_RELATION, Claim, Null, Rival
from predictability.study.sections.common.kinds import is_clean
from predictability.study.sections.common.statistics import (
    MIN_UNITS,
    Statistic,
    balanced,
    bootstrap,
    median,
    permutation_p,
    spearman,
)
from predictability.study.sections.sweeps import figure_name


def _with_wpe(rows: pd.DataFrame, exponent: pd.Series) -> Statistic:
    return balanced(spearman(rows.wpe, exponent), rows.system)


def _without_step_sweeps(rows: pd.DataFrame) -> pd.DataFrame:
    """Along the sampling step, WPE and the exponent per sample both rise by definition."""
    return rows[~rows.swept.map(lambda axes: "sampling_step" in axes.split()).astype(bool)]


def _known(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[is_clean(rows) & rows.exponent.notna()]


def deterministic(rows: pd.DataFrame) -> pd.DataFrame:
    """Without added noise, and with an exponent."""
    return _known(_without_step_sweeps(rows))


def _per_time(rows: pd.DataFrame) -> pd.Series:
    return rows.exponent / rows.reindex(columns=["sampling_step"]).sampling_step.astype(float).fillna(1.0)


def _sweeps(rows: pd.DataFrame) -> Iterator[tuple[list[str], str, pd.DataFrame]]:
    """Along a system's constants, at each level of whatever else is swept: the constants, that level, and its rows."""
    for _, swept in rows[(rows.swept != "") & rows.exponent.notna()].groupby(["experiment", "signal"], sort=False):
        axes = swept.swept.iloc[0].split()
        others = [axis for axis in axes if axis in (*NOISES, "length", "sampling_step")]
        constants = [axis for axis in axes if axis not in (*others, *SETTINGS) and swept[axis].nunique() > 1]
        if not constants:
            continue
        levels = [grid.label({axis: row[axis] for axis in others}) for row in swept.to_dict("records")]
        for level, sweep in swept.groupby(np.array(levels), sort=False):
            points = sweep.groupby(constants, dropna=False).ngroup()
            if points.nunique() >= MIN_UNITS:
                yield constants, str(level), sweep.assign(point=points)


def _steps(rows: pd.DataFrame) -> dict[str, tuple[str, pd.DataFrame, Statistic]]:
    clean, known = _without_step_sweeps(rows[is_clean(rows)]), deterministic(rows)
    handful = clean[clean.swept == ""].drop_duplicates(["experiment", "signal"])
    within = pd.DataFrame(
        [(sweep.system.iloc[0], spearman(sweep.wpe, sweep.exponent).value) for *_, sweep in _sweeps(known)],
        columns=["system", "correlation"],
    )
    kind = "exact exponents" if rows.exact.all() else "our estimates"
    return {
        "handful": ("one run of each signal, nolds' defaults", handful, _with_wpe(handful, handful.lyapunov_nolds)),
        "all": ("every series without added noise, nolds' defaults", clean, _with_wpe(clean, clean.lyapunov_nolds)),
        "deterministic": ("only deterministic series, nolds' defaults", known, _with_wpe(known, known.lyapunov_nolds)),
        "exact": (f"{kind} per unit of time", known, _with_wpe(known, _per_time(known))),
        "per_sample": (f"{kind} per sample", known, _with_wpe(known, known.exponent)),
        "within": ("one system at a time, median over sweeps", within, median(within.correlation)),
    }


def steps_table(rows: pd.DataFrame) -> pd.DataFrame:
    table = [
        {"step": name, "label": label, **vars(bootstrap(statistic, used.system))}
        for name, (label, used, statistic) in _steps(rows).items()
    ]
    return pd.DataFrame(table).dropna(subset="value")


def _rises(name: str, where: str, rows: pd.DataFrame, statistic: Statistic) -> Claim:
    return Claim(
        name, f"WPE rises with the exponent: {where}", "rank correlation", rows, statistic, NO_RELATION, above=0
    )


def _causes(rows: pd.DataFrame) -> Iterator[Claim]:
    """The steps' own intervals overlap, so each gain is taken on the same resamples."""
    clean, known = _without_step_sweeps(rows[is_clean(rows)]), deterministic(rows)
    if clean.exponent.isna().any():
        yield Claim(
            "noise_hides_the_relation",
            "Series driven by noise, which have no exponent but get an estimate, hide the relation",
            "rank correlation of WPE and nolds' default estimate, without them",
            clean,
            _with_wpe(clean, clean.lyapunov_nolds.where(clean.exponent.notna())),
            Rival("with them", _with_wpe(clean, clean.lyapunov_nolds)),
        )
    both = known.dropna(subset="lyapunov_nolds")
    yield Claim(
        "nolds_hides_the_relation",
        "The errors of nolds' defaults hide the relation",
        "rank correlation of WPE and the exponent per sample",
        both,
        _with_wpe(both, both.exponent),
        Rival("with nolds' default estimate", _with_wpe(both, both.lyapunov_nolds)),
    )
    if (known.family == "flow").any():
        yield Claim(
            "time_units_hide_the_relation",
            "Exponents per unit of time, as they are published, hide the relation",
            "rank correlation of WPE and the exponent per sample",
            known,
            _with_wpe(known, known.exponent),
            Rival("per unit of time", _with_wpe(known, _per_time(known))),
        )


def _along_sweeps(rows: pd.DataFrame) -> Iterator[Claim]:
    for constants, level, sweep in _sweeps(rows):
        experiment, signal = sweep.experiment.iloc[0], sweep.signal.iloc[0]
        name = "_".join(["wpe_follows_exponent", experiment, signal, *level.split()])
        where = f"along {' and '.join(constants)} of {signal}{level and ' at' + level}"
        yield replace(
            _rises(name, where, sweep, spearman(sweep.wpe, sweep.exponent)),
            unit="point",
            p_value=permutation_p(sweep.wpe, sweep.exponent, sweep.point),
            figure=figure_name(experiment, signal),
            table="sweeps",
        )


def claims(rows: pd.DataFrame) -> Iterator[Claim]:
    steps, known = _steps(rows), deterministic(rows)
    yield from (_rises(f"puzzle_{name}", *steps[name]) for name in ("per_sample", "within"))
    yield from _causes(rows)
    subsets = {f"{family}s": (f"{family}s alone", known[known.family == family]) for family in ("map", "flow")}
    subsets |= {
        f"chaotic_{name}": (f"chaotic {label}", some[some.structure_true == "chaotic"])
        for name, (label, some) in subsets.items()
    }
    if len(_known(rows)) > len(known):
        subsets["with_steps"] = ("with the sweeps of the sampling step, along which it must", _known(rows))
    for name, (label, some) in subsets.items():
        yield _rises(f"wpe_follows_exponent_{name}", label, some, _with_wpe(some, some.exponent))
    yield from _along_sweeps(rows)
    cycles = known[known.structure_true == "periodic"]
    yield Claim(
        "cycles_have_entropy",
        "A cycle has no positive exponent, yet at a finite word length its WPE is well above 0",
        "median WPE of periodic and quasi-periodic series",
        cycles,
        balanced(median(cycles.wpe), cycles.system),
        Null("the limit for long words", 0.0),
        above=0.1,
    )
