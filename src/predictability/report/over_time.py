"""How predictable a series was in each of its stretches."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from predictability.assessment.findings import Finding
from predictability.assessment.table import Results
from predictability.numerics.arrays import spread_evenly
from predictability.report.chart_data import Chart, axis, rounded
from predictability.report.formats import span, time_labels

_MOST_DRAWN = 600


def stretch(found: Finding) -> list[str]:
    """Its first and last time; without times, positions counted from 0."""
    if not (steps := found.n + found.gaps):
        return ["", ""]
    if found.times is None:
        return [str(found.start), str((found.start or 0) + steps - 1)]
    return time_labels(found.times, [0, steps - 1])


def _chart(stretches: Sequence[Finding]) -> Chart:
    first = stretches[0]
    drawn = [stretches[place] for place in spread_evenly(np.arange(len(stretches)), _MOST_DRAWN)]
    length = first.n + first.gaps
    lines = {
        "wpe": [found.entropy.test.wpe if found.entropy.test else np.nan for found in drawn],
        "rate": [found.entropy.rate.nats for found in drawn],
        "byEntropy": [found.entropy.rate.error for found in drawn],
        "floor": [found.cross_check.floor for found in drawn],
    }
    middles = np.array([found.start for found in drawn]) + length // 2
    figures = {name: rounded(np.array(line)) for name, line in lines.items()}
    return figures | {"axis": axis(first.times, middles), "window": span(first.times, length)}


def charts(results: Results | None) -> dict[str, Chart]:
    """By series, for those that are long enough for a window."""
    by_series = defaultdict(list)
    for one in results.series if results else ():
        by_series[one.findings[0].series].append(one.findings[0])
    return {name: _chart(each) for name, each in by_series.items() if any(found.errors for found in each)}
