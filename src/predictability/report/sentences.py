"""Assessments in plain words, for the terminal and the page alike."""

import math
import statistics
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from predictability.backtesting import MASE_RESOLUTION

Row = Mapping[str, Any]

FLOOR_CAVEAT = (
    "The floor is an estimate of the least MASE that any one-step forecaster can reach. "
    "It can miss structure, so a better forecast may exist."
)
FEW_TEST_POINTS = 30  # below this, chance moves a MASE by 15% or more


def figure(value: float) -> str:
    """A MASE or an entropy to two decimals, or to two digits if it is small."""
    if math.isnan(value):
        return "-"
    if abs(value) < MASE_RESOLUTION:
        return "0"
    return f"{value:.2f}" if 0.1 <= abs(value) < 1000 else f"{value:#.2g}"


def share(value: float) -> str:
    return "-" if math.isnan(value) else f"{value:.0%}"


def recommended_mase(row: Row) -> float:
    return float(row.get(f"mase_{row['recommended']}", math.nan))


def gain(row: Row) -> float:
    """The share of error above the floor: of the user's forecast, or without one of repeating the last value."""
    if "headroom" in row:
        return float(row["headroom"])
    baseline, floor = row["mase_random_walk"], row["mase_floor"]
    return max(1 - float(floor / baseline), 0.0) if baseline > MASE_RESOLUTION and not math.isnan(floor) else math.nan


def sentence(row: Row) -> str:
    """What one series is, what to use on it, and how far that is from the best possible."""
    mase, floor = recommended_mase(row), row["mase_floor"]
    if row["status"] == "failed":
        return f"not assessed: {row['reason']}."
    if row["structure"] == "constant":
        return "constant: the forecast is its one value, and MASE is undefined."
    if math.isnan(mase):
        return f"{row['structure']}: {row['reason']}."
    text = f"{row['structure']}: {row['recommended']} reaches MASE {figure(mase)}"
    if row["test_points"] < FEW_TEST_POINTS:
        text += f" on only {row['test_points']:.0f} test value{'s' * (row['test_points'] != 1)}"
    if not math.isnan(floor):
        text += f" and the floor is about {figure(floor)}"
        text += ", which a test can undercut by chance" * bool(mase < 0.9 * floor and floor > MASE_RESOLUTION)
    if not math.isnan(yours := row.get("mase_yours", math.nan)):
        text += f"; yours has {figure(yours)}"
        if not math.isnan(row["headroom"]):
            text += (
                f", {share(row['headroom'])} of it above the floor" if row["headroom"] else ", at or below the floor"
            )
        if row["versus_curve"]:
            side = "more" if row["versus_curve"] == "worse" else "less"
            text += f", and {side} than the {figure(row['mase_curve'])} that the paper's curve expects"
    if row["structure"] == "undecided" and row["wpe_p_value"] <= 0.01:
        text += f"; its order is not random, as WPE is {figure(row['wpe'])} against {figure(row['wpe_noise'])} shuffled"
    if row["structure"] == "chaotic":
        text += f"; its Lyapunov exponent is {figure(row['lyapunov'])} nats a step"
    return text + (f" ({row['reason']})." if row["reason"] else ".")


def _tally(names: Sequence[str]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in Counter(filter(None, names)).most_common()) or "none"


def summary(rows: Sequence[Row]) -> list[str]:
    """Many series in a few lines. The medians are over the same series: those that have every one of the figures."""
    lines = [
        f"{len(rows):,} series: {_tally([row['structure'] for row in rows])}.",
        f"Recommended: {_tally([row['recommended'] for row in rows])}.",
    ]
    columns = {
        "yours": [row.get("mase_yours", math.nan) for row in rows],
        "repeating the last value": [row["mase_random_walk"] for row in rows],
        "the recommended model": [recommended_mase(row) for row in rows],
        "the floor": [row["mase_floor"] for row in rows],
    }
    columns = {name: values for name, values in columns.items() if not all(map(math.isnan, values))}
    whole = [index for index in range(len(rows)) if not any(math.isnan(values[index]) for values in columns.values())]
    if columns and whole:
        medians = [f"{name} {figure(statistics.median(v[i] for i in whole))}" for name, v in columns.items()]
        lines.append(f"Median MASE over {len(whole):,} series: {', '.join(medians)}.")
        if (points := statistics.median(rows[index]["test_points"] for index in whole)) < FEW_TEST_POINTS:
            lines.append(f"A typical series has only {points:.0f} test values, so the figures of any one are rough.")
    if lacking := [row for row in rows if row["status"] != "ok"]:
        name, cause = lacking[0]["series"], lacking[0]["reason"].split("; ")[0]
        lines.append(f"Figures are missing for {len(lacking):,} series, such as {name}: {cause}.")
    return lines
