"""Chronos, a family of pretrained forecasters (Ansari et al. 2024, 2025). It needs the extra `chronos`."""

import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from predictability.errors import PredictabilityError
from predictability.forecast.contract import Fit, Model
from predictability.numerics.arrays import FloatArray, IntArray, count_observed
from predictability.numerics.summaries import location_and_scale

DEFAULT_CHECKPOINT = "amazon/chronos-2"
CHECKPOINT_VARIABLE = "PREDICTABILITY_CHRONOS"
_CONTEXT = 2_048  # latest values that it is shown
_BATCH = 32  # origins at a time


def _check_installed() -> None:
    try:
        import chronos  # noqa: F401
    except ImportError:
        raise PredictabilityError('chronos needs its extra: in a checkout, pip install ".[chronos]"') from None


@cache
def _pipeline(checkpoint: str) -> Any:
    _check_installed()
    from chronos import BaseChronosPipeline
    from transformers.utils import logging

    logging.disable_progress_bar()
    try:
        return BaseChronosPipeline.from_pretrained(checkpoint, device_map="cpu")
    except (OSError, ValueError) as error:
        cause = str(error).splitlines()[0]
        raise PredictabilityError(f"cannot load the Chronos model {checkpoint!r}: {cause}") from None


@dataclass(frozen=True)
class Chronos(Fit):
    checkpoint: str

    @property
    def settings(self) -> dict[str, object]:
        return {"checkpoint": self.checkpoint}

    def from_origins(self, x: FloatArray, origins: IntArray, horizon: int) -> FloatArray:
        return self.quantiles(x, origins, horizon, 0.5)

    def quantiles(self, x: FloatArray, origins: IntArray, horizon: int, level: float) -> FloatArray:
        import torch

        forecasts = np.full((horizon, len(origins)), np.nan)
        contexts = {i: x[max(origin - _CONTEXT, 0) : origin] for i, origin in enumerate(origins)}
        asked = [i for i, context in contexts.items() if count_observed(context)]
        for first in range(0, len(asked), _BATCH):
            batch = asked[first : first + _BATCH]
            # It works in single precision, which would lose small changes on a high level.
            units = [location_and_scale(contexts[i]) for i in batch]
            inputs = [
                torch.tensor((contexts[i] - mean) / (sd or 1.0)) for i, (mean, sd) in zip(batch, units, strict=True)
            ]
            made, _ = _pipeline(self.checkpoint).predict_quantiles(
                inputs, prediction_length=horizon, quantile_levels=[level]
            )
            for i, (mean, sd), values in zip(batch, units, made, strict=True):
                forecasts[:, i] = mean + sd * values.double().numpy().ravel()
        return forecasts


def fit_chronos(train: FloatArray, *, checkpoint: str | None = None) -> Chronos:
    """Nothing is fitted. `checkpoint` is a name on the model hub, or a folder."""
    name = str(checkpoint or os.environ.get(CHECKPOINT_VARIABLE) or DEFAULT_CHECKPOINT)
    name = str(Path(name).expanduser())
    _pipeline(name)
    return Chronos(name)


MODEL = Model(fit_chronos, "Chronos", "opaque", costly=True, check_available=_check_installed)
