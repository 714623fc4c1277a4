"""The columns of an assessment, and how its parts join into a row."""

from collections.abc import Mapping
from typing import Any

from predictability.forecast import DEFAULT_MODELS

Row = dict[str, Any]

COLUMNS = (
    *("series", "n", "gaps", "status", "reason"),
    *("word_length", "pe", "wpe", "wpe_noise", "wpe_p_value"),
    *(f"mase_{model}" for model in DEFAULT_MODELS),
    *("test_points", "mase_curve", "mase_floor", "mase_floor_low", "mase_floor_high"),
    *("structure", "cycle_period", "recommended", "lyapunov", "lyapunov_low", "lyapunov_high"),
)
FORECAST_COLUMNS = ("mase_yours", "headroom", "versus_curve")
TEXT_COLUMNS = ("series", "status", "reason", "structure", "recommended", "versus_curve")


def merge(*parts: Mapping[str, Any]) -> Row:
    """Join parts of a row and their reasons. The status is `ok`, `partial`, or without any figure `failed`."""
    row = {name: value for part in parts for name, value in part.items()}
    row["reason"] = "; ".join(dict.fromkeys(part["reason"] for part in parts if part.get("reason")))
    figures = [value for name, value in row.items() if name == "wpe" or name.startswith("mase_")]
    if not row["reason"]:
        row["status"] = "ok"
    else:
        row["status"] = "partial" if any(value == value for value in figures) else "failed"  # NaN differs from itself
    return row
