"""A claim, its statistic with an interval, and the one rule that gives a verdict."""

import math
from dataclasses import dataclass

CLAIM_COLUMNS = ("claim", "statement", "statistic", "value", "low", "high", "n", "rule", "verdict")


@dataclass(frozen=True)
class Estimate:
    value: float = math.nan
    low: float = math.nan  # the 95% interval
    high: float = math.nan
    n: int = 0


def claim(
    name: str, statement: str, statistic: str, estimate: Estimate, *, above: float = -math.inf, below: float = math.inf
) -> dict[str, object]:
    """A row of claims.csv. It holds if the whole interval is within the bounds, and fails if none of it is."""
    if estimate.low > above and estimate.high < below:
        verdict = "holds"
    elif estimate.high <= above or estimate.low >= below:
        verdict = "fails"
    else:
        verdict = "inconclusive"
    bounds = [f"above {above:g}"] * math.isfinite(above) + [f"below {below:g}"] * math.isfinite(below)
    rule = f"the 95% interval lies {' and '.join(bounds)}"
    cells = (name, statement, statistic, estimate.value, estimate.low, estimate.high, estimate.n, rule, verdict)
    return dict(zip(CLAIM_COLUMNS, cells, strict=True))
