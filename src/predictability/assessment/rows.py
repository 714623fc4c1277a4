"""Findings spelled out as rows of a wide table. Nothing reads a figure back from these columns' names."""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from predictability.assessment.audit import Audit
from predictability.assessment.audit.coverage import Coverage
from predictability.assessment.columns import Row, merge, worth_columns
from predictability.assessment.comparison import YOURS
from predictability.assessment.findings import Finding
from predictability.assessment.means import Mean
from predictability.assessment.standings import Standings
from predictability.backtesting import scaled
from predictability.entropy.curve import paper_mase


def _worth(found: Finding) -> Row:
    if found.worth is None:
        return {}
    columns = {"mase_floor_alone": scaled(found.worth.floor_alone, found.scale)}
    shares = {"worth": found.worth.whole}
    shares |= {column: found.worth.parts[part] for part, column in worth_columns(found.worth.parts).items()}
    for name, share in shares.items():
        columns |= {name: share.value, f"{name}_low": share.low, f"{name}_high": share.high}
    return columns


def _judgement(found: Finding) -> Row:
    if not found.structure.name:
        return {}
    return {
        "mase_floor": scaled(found.floor.error, found.scale),
        "mase_floor_low": scaled(found.floor.low, found.scale),
        "mase_floor_high": scaled(found.floor.high, found.scale),
        "structure": found.structure.name,
        "cycle_period": found.structure.cycle_period,
        "nonlinearity_p_value": found.structure.nonlinearity_p_value,
        "recommended": found.recommended,
        "mase_recommended": found.mase(found.recommended),
        "forecast_horizon": found.reach.steps or math.nan,
        "forecast_horizon_low": found.reach.low or math.nan,
        "forecast_horizon_high": found.reach.high or math.nan,
        "forecast_horizon_time": found.times.span(found.reach.steps) if found.times and found.reach.steps else "",
        "forecast_horizon_reason": found.reach.reason,
    }


def _exponent(found: Finding) -> Row:
    return {
        "lyapunov": found.exponent.value,
        "lyapunov_low": found.exponent.low,
        "lyapunov_high": found.exponent.high,
        "lyapunov_per_time": found.exponent.value / (found.times.size if found.times else 1.0),
        "time_unit": found.times.unit if found.times else "",
    }


def _yours(found: Finding) -> Row:
    if found.yours is None:
        return {}
    columns: Row = {"yours": found.yours}
    if found.entropy.test and not math.isnan(found.mase(YOURS)):
        columns["versus_curve"] = "worse" if found.mase(YOURS) > paper_mase(found.entropy.test.wpe) else "better"
    if room := found.headroom:
        columns |= {"headroom": room.share, "headroom_low": room.low, "headroom_high": room.high}
        columns |= {"verdict": room.verdict, "gain": room.gain, "error_to_gain": found.error_to_gain}
    return columns | (_audit(found.audit) if found.audit else {}) | standing_columns(found.standings, found.yours)


def _interval(name: str, mean: Mean) -> Row:
    """An interval that is unbounded is left empty."""
    ends = {f"{name}_low": mean.low, f"{name}_high": mean.high}
    return {name: mean.value} | {column: end for column, end in ends.items() if math.isfinite(end)}


def coverage_columns(coverages: Sequence[Coverage]) -> Row:
    if not coverages:
        return {}
    widest = coverages[0]
    return {"coverage": widest.share, "coverage_level": widest.level, "coverage_verdict": widest.width}


def _audit(audit: Audit) -> Row:
    columns = _interval("bias", audit.bias) | coverage_columns(audit.coverages)
    if audit.faults:
        largest = audit.faults[0]
        columns |= {"fault": largest.kind, "fault_gain": largest.removed, "fault_detail": largest.text}
    return columns


def standing_columns(standings: Standings | None, yours: str) -> Row:
    if standings is None or yours not in standings.losses:
        return {}
    return {"best_forecast": standings.best} | _interval("gain_of_best", standings.behind(yours))


def _reason(found: Finding) -> str:
    models = defaultdict(list)
    for model, reason in found.failures.items():
        models[reason].append(model)
    return "; ".join([*found.reasons, *(f"{', '.join(names)}: {reason}" for reason, names in models.items())])


def _stretch(found: Finding) -> Row:
    """Its first and last time; without times, positions counted from 0."""
    if found.start is None or not (steps := found.n + found.gaps):
        return {}
    ends = np.array([0, steps - 1])
    return dict(zip(("start", "end"), found.times.as_given(ends) if found.times else found.start + ends, strict=True))


def row(found: Finding) -> Row:
    return merge(
        {"series": found.series, "n": found.n, "gaps": found.gaps, "reason": _reason(found)},
        _stretch(found),
        {} if found.lead is None else {"lead": found.lead},
        found.entropy.columns(found.scale),
        {f"mase_{forecaster}": found.mase(forecaster) for forecaster in found.errors},
        {"test_points": found.points} if found.errors else {},
        {"period": min(found.periods, default=math.nan), "periods": " ".join(map(str, found.periods))},
        _judgement(found),
        _worth(found),
        _exponent(found),
        _yours(found),
        {"notes": "; ".join(found.notes)},
    )
