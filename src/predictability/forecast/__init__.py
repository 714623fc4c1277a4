"""Forecasters: one contract, and one table of names."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from predictability.errors import PredictabilityError
from predictability.forecast.contract import Fit, Model
from predictability.forecast.custom import custom_model

__all__ = ["ALL_ROUNDER", "DEFAULT_MODELS", "MODELS", "PAPER_MODELS", "Fit", "Model", "load_model"]

# Where each `Model` is declared. Simplest first.
MODELS = {
    "naive": "baselines:NAIVE",
    "random_walk": "baselines:RANDOM_WALK",
    "seasonal_naive": "seasonal_naive:MODEL",
    "intermittent": "intermittent:MODEL",
    "ar": "autoregression:MODEL",
    "ma": "moving_average:MODEL",
    "arima": "arima:MODEL",
    "theta": "theta:MODEL",
    "ets": "ets:MODEL",
    "seasonal_arima": "seasonal_arima:MODEL",
    "combination": "combination:MODEL",
    "lma": "analogues:MODEL",
    "local_linear": "local_linear:MODEL",
    "kernel_ridge": "kernel_ridge:MODEL",
    "chronos": "chronos:MODEL",
}
ALL_ROUNDER = "combination"
PAPER_MODELS = ("random_walk", "naive", "arima", "lma")
ON_REQUEST = ("ma", "chronos")
DEFAULT_MODELS = (*PAPER_MODELS, *(name for name in MODELS if name not in PAPER_MODELS + ON_REQUEST))


def load_model(model: str | Model | Callable[..., Any]) -> Model:
    """A built-in model by its name, of which only the code is loaded; or a user's own."""
    if isinstance(model, Model):
        return model
    if callable(model):
        return custom_model(model)
    if not isinstance(model, str) or model not in MODELS:
        raise PredictabilityError(f"model must be one of {', '.join(MODELS)}, got {model!r}")
    module, name = MODELS[model].split(":")
    declared: Model = getattr(import_module(f"{__name__}.{module}"), name)
    return declared
