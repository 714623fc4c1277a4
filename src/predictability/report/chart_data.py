"""What a page embeds for its charts: plain numbers and labels, in a size that does not grow with the series."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from predictability.numerics.arrays import FloatArray, IntArray, envelope
from predictability.report.formats import time_labels
from predictability.runtime.writing import visible
from predictability.series import Times

Chart = dict[str, Any]

VALUE_DIGITS, ESTIMATE_DIGITS = 7, 4  # counted from the first digit of a series' range


def rounded(values: FloatArray, digits: int = ESTIMATE_DIGITS) -> list[float | None]:
    """For JSON, with None for a gap. A large level keeps the digits that vary."""
    known = values[np.isfinite(values)]
    size = (float(np.ptp(known)) or float(np.abs(known).max())) if len(known) else 0.0
    decimals = digits - 1 - math.floor(math.log10(size)) if 0 < size < math.inf else 0
    shortened = (round(value, max(decimals, 0)) if math.isfinite(value) else None for value in values.tolist())
    return [
        int(value) if value is not None and value.is_integer() and abs(value) < 1e15 else value for value in shortened
    ]


def front_coded(labels: Sequence[str]) -> str:
    """Each label as the end by which it differs from the one before, which takes a third of the room."""
    width = max(map(len, labels))
    letters = np.array([label.rjust(width) for label in labels]).view("U1").reshape(-1, width)
    shared = np.append(0, (letters[1:] != letters[:-1]).argmax(axis=1))
    return "|".join(label.rjust(width)[start:] for label, start in zip(labels, shared, strict=True))


def axis(times: Times | None, positions: IntArray) -> Chart:
    title = "value number" if times is None else "" if times.kind == "date" else "time"
    return {"labels": front_coded(time_labels(times, positions)), "title": title}


def trace(x: FloatArray, times: Times | None, points: int, digits: int = VALUE_DIGITS) -> tuple[Chart, IntArray]:
    """The chart, and where each of its places starts. A long series is cut into stretches, which lose no spike."""
    starts, lines = np.arange(len(x)), {"values": x}
    if len(x) > 2 * points:
        starts, least, most = envelope(x, points)
        lines = {"least": least, "most": most}
    drawn = {name: rounded(line, digits) for name, line in lines.items()}
    return drawn | {"axis": axis(times, starts), "length": len(x)}, starts


def plain(value: Any) -> Any:
    """For JSON: text that is safe to show, and null for what is not a number."""
    if isinstance(value, dict):
        return {name: plain(one) for name, one in value.items()}
    if isinstance(value, list):
        return [plain(one) for one in value]
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    return visible(value) if isinstance(value, str) else value
