"""A claim, the baseline that a sceptic would hold it against, and the one rule that gives a verdict."""

import math
from dataclasses import dataclass, replace

import pandas as pd

from predictability.study.sections.common.statistics import Bootstrapped, Statistic, bootstrap, difference

CLAIM_COLUMNS = (
    *("claim", "statement", "statistic", "value", "low", "high", "n", "rule", "verdict"),
    *("primary", "section", "unit", "units", "baseline", "baseline_value", "margin", "margin_low", "margin_high"),
    *("p_value", "source", "topic", "data", "figure", "table"),
)
LEVEL = 0.05  # of a test


@dataclass(frozen=True)
class Null:
    """What the statistic would be if there were nothing to the claim."""

    label: str
    value: float


@dataclass(frozen=True)
class Rival:
    """The same statistic for a simpler explanation or method. The claim must beat it, on the same resamples."""

    label: str
    statistic: Statistic
    less_is_better: bool = False


NO_RELATION = Null("no relation", 0.0)
NO_DIFFERENCE = Null("no difference", 0.0)


@dataclass(frozen=True)
class Claim:
    name: str
    statement: str
    description: str  # of the statistic
    rows: pd.DataFrame  # that the statistic weighs
    statistic: Statistic
    baseline: Null | Rival
    above: float = -math.inf
    below: float = math.inf
    unit: str = ""  # the column of independent units, if it is not the section's
    p_value: float = math.nan  # of a permutation test, which a verdict then needs too
    source: str = ""  # whose claim or question it is, if not the section's
    topic: str = ""  # claims of one topic say the same of different `data`
    data: str = ""
    figure: str = ""  # that show it, if not the section's
    table: str = ""


def shown_in(figure: str, table: str, *claims: Claim) -> list[Claim]:
    return [replace(claim, figure=figure, table=table) for claim in claims]


def _conditions(claim: Claim, estimate: Bootstrapped, margin: Bootstrapped) -> list[tuple[Bootstrapped, float, float]]:
    conditions = [(estimate, claim.above, claim.below)]
    if isinstance(claim.baseline, Rival):
        conditions.append((margin, -math.inf, 0) if claim.baseline.less_is_better else (margin, 0, math.inf))
    return conditions


def verdict(claim: Claim, estimate: Bootstrapped, margin: Bootstrapped) -> str:
    """It holds if each interval lies wholly within its bounds, and fails if one lies wholly outside."""
    if claim.p_value > LEVEL:
        return "inconclusive"
    conditions = _conditions(claim, estimate, margin)
    if all(found.low > above and found.high < below for found, above, below in conditions):
        return "holds"
    if any(found.high <= above or found.low >= below for found, above, below in conditions):
        return "fails"
    return "inconclusive"


def rule(claim: Claim) -> str:
    limits = {"above": claim.above, "below": claim.below}
    bounds = " and ".join(f"{side} {limit:g}" for side, limit in limits.items() if math.isfinite(limit))
    parts = [f"the 95% interval lies {bounds}"] if bounds else []
    if isinstance(claim.baseline, Rival):
        parts.append(f"its margin over the baseline lies {'below' if claim.baseline.less_is_better else 'above'} 0")
    if not math.isnan(claim.p_value):
        parts.append(f"a permutation test gives p at most {LEVEL}")
    return ", and ".join(parts)


def judge(claim: Claim, unit: str) -> dict[str, object] | None:
    """A row of claims.csv, or None if the statistic is undefined or has too few units."""
    unit = claim.unit or unit
    estimate, margin = bootstrap(claim.statistic, claim.rows[unit]), Bootstrapped()
    if math.isnan(estimate.value):
        return None
    if isinstance(claim.baseline, Rival):
        baseline = claim.baseline.statistic.value
        margin = bootstrap(difference(claim.statistic, claim.baseline.statistic), claim.rows[unit])
    else:
        baseline = claim.baseline.value
    return {
        "claim": claim.name,
        "statement": claim.statement,
        "statistic": claim.description,
        **vars(estimate),
        "rule": rule(claim),
        "verdict": verdict(claim, estimate, margin),
        "unit": unit,
        "baseline": claim.baseline.label,
        "baseline_value": baseline,
        "margin": margin.value,
        "margin_low": margin.low,
        "margin_high": margin.high,
        **{name: getattr(claim, name) for name in ("p_value", "source", "topic", "data", "figure", "table")},
    }
