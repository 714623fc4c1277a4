"""The columns of series.csv. Every column that is not named here holds a setting of a system or a model."""

from collections.abc import Mapping

from predictability.assessment.columns import COLUMNS, FORECAST_COLUMNS
from predictability.forecast import MODELS
from predictability.study.grid import Grid
from predictability.study.tasks import Words


def score_column(model: str) -> str:
    return f"mase_{model}"


def chosen_column(model: str) -> str:
    return f"chosen_{model}"


def flag_column(model: str) -> str:
    return f"too_high_{model}"


def option_column(model: str, option: str) -> str:
    return f"{model}.{option}"


FIRST = ("series", "experiment", "signal", "system", "family", "realisation")
SETTINGS = ("noise", "length", "word_length", "delay", "train_fraction", "realisations")
MEASURES = ("n", "gaps", "status", "reason", "too_short", "in_fit", "pe", "wpe", "wpe_noise", "wpe_p_value")
NOISES = ("noise", "process_noise", "lognormal_noise")
# Columns of `assess` whose names here belong to parameters of built-in systems.
RENAMED = {"period": "assessed_period", "gain": "assessed_gain"}
YOURS = tuple(RENAMED.get(name, name) for name in FORECAST_COLUMNS)
_PLACED = {*FIRST, *SETTINGS, *MEASURES, *map(score_column, MODELS)}
RESULTS = (
    *("mase_best", "best_model", "roughness"),
    *(RENAMED.get(name, name) for name in COLUMNS if name not in _PLACED),
    *("mase_floor_true", "structure_true", "chaotic"),
    *("lyapunov_exact", "lyapunov_estimate", "lyapunov_nolds", "lyapunov_nolds_tuned"),
)
LAST = ("lyapunov_exact_reason", "lyapunov_estimate_reason", "lyapunov_nolds_reason", "source", "swept")
NOT_OF_A_MODEL = {*FIRST, *SETTINGS, *MEASURES, *RESULTS, *YOURS, *LAST, "main_word", "mase_floor_alone"}

_QUALIFIER = "parameters."


def is_worth(column: str) -> bool:
    """Of a file's covariates or holidays."""
    return column in ("mase_floor_alone", "worth") or column.startswith("worth_")


def is_parameter(column: str) -> bool:
    of_a_model = column.startswith((score_column(""), chosen_column(""), flag_column("")))
    return not (column in NOT_OF_A_MODEL or of_a_model or is_worth(column))


def parameter_column(name: str) -> str:
    """A user's generator may well have a `noise` or a `roughness` of its own."""
    return name if is_parameter(name) else _QUALIFIER + name


def parameter_name(column: str) -> str:
    return column.removeprefix(_QUALIFIER)


def analysis_axes(realisations: list[int], words: Words, fractions: list[float], models: Mapping[str, Grid]) -> Grid:
    """The settings of an analysis, by their columns."""
    return {
        "realisations": realisations,
        "word_length": words.lengths,
        "delay": words.delays,
        "train_fraction": fractions,
        **{option_column(model, name): values for model in models for name, values in models[model].items()},
    }
