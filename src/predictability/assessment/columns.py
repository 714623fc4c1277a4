"""The columns of an assessment, and how its parts join into a row."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from predictability.forecast import DEFAULT_MODELS

Row = dict[str, Any]

_FIRST = (
    *("series", "n", "gaps", "status", "reason"),
    *("word_length", "pe", "wpe", "wpe_noise", "wpe_p_value"),
)
_LAST = (
    *("test_points", "mase_curve", "mase_floor", "mase_floor_low", "mase_floor_high"),
    *("entropy_rate", "mase_entropy", "entropy_rate_reason", "pe_steps"),
    *("structure", "cycle_period", "nonlinearity_p_value"),
    *("recommended", "mase_recommended", "period", "periods"),
    *("forecast_horizon", "forecast_horizon_low", "forecast_horizon_high"),
    *("forecast_horizon_time", "forecast_horizon_reason"),
    *("lyapunov", "lyapunov_low", "lyapunov_high", "lyapunov_per_time", "time_unit", "notes"),
)
FORECAST_COLUMNS = (
    *("yours", "mase_yours", "headroom", "headroom_low", "headroom_high", "verdict", "gain", "error_to_gain"),
    "versus_curve",
    *("bias", "bias_low", "bias_high", "fault", "fault_gain", "fault_detail"),
    *("coverage", "coverage_level", "coverage_verdict"),
    *("best_forecast", "gain_of_best", "gain_of_best_low", "gain_of_best_high"),
)
TEXT_COLUMNS = (
    *("series", "status", "reason", "structure", "recommended", "periods", "forecast_horizon_time"),
    *("forecast_horizon_reason", "time_unit", "notes", "yours", "verdict", "versus_curve"),
    *("entropy_rate_reason", "fault", "fault_detail", "coverage_verdict", "best_forecast"),
)
COUNT_COLUMNS = (
    *("lead", "n", "gaps", "word_length", "test_points", "period"),
    *("forecast_horizon", "forecast_horizon_low", "forecast_horizon_high"),
)
_ENDS = ("", "_low", "_high")


def worth_columns(parts: Collection[str]) -> dict[str, str]:
    """By covariate. A name that would give another figure's column, such as `low`, gets an underscore at its end."""
    taken, columns = {f"worth{end}" for end in _ENDS}, {}
    for part in sorted(parts, key=lambda part: (len(part), part)):
        column = f"worth_{part}"
        while any(column + end in taken for end in _ENDS):
            column += "_"
        taken.update(column + end for end in _ENDS)
        columns[part] = column
    return {part: columns[part] for part in parts}


def column_names(
    models: Iterable[str], with_forecasts: bool = False, by_lead: bool = False, covariates: Sequence[str] = ()
) -> list[str]:
    names = [*_FIRST, *(f"mase_{model}" for model in models), *_LAST]
    if by_lead:
        names.insert(1, "lead")
    if covariates:
        worths = ["worth", *worth_columns(covariates).values()]
        names += ["mase_floor_alone", *(worth + end for worth in worths for end in _ENDS)]
    return [*names, *FORECAST_COLUMNS] if with_forecasts else names


COLUMNS = tuple(column_names(DEFAULT_MODELS))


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
