"""The entropies of every series of a batch."""

from collections.abc import Mapping, Sequence
from typing import Any

from predictability.assessment.columns import Row
from predictability.assessment.entropies import entropy_columns
from predictability.study import grid
from predictability.study.store import with_specs


def measure_entropy(records: Sequence[Mapping[str, Any]], spec: str) -> list[dict[tuple[int, int], Row]]:
    """For each series, the columns at each word length and delay."""
    return [
        {(at["word_length"], at["delay"]): entropy_columns(record["values"], **at) for at in grid.points(axes)}
        if record["values"] is not None
        else {}
        for axes, record in with_specs(spec, records)
    ]
