"""Chronos, a family of pretrained forecasters (Ansari et al. 2024, 2025). It needs the extra `chronos`."""

import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import ndtri

from predictability.errors import PredictabilityError
from predictability.forecast.contract import Fit, Model
from predictability.forecast.drivers import Drivers
from predictability.forecast.effects import Layout
from predictability.forecast.history import History, Train
from predictability.numerics.arrays import FloatArray, IntArray, count_observed
from predictability.numerics.summaries import location_and_scale
from predictability.series import Covariate

DEFAULT_CHECKPOINT = "amazon/chronos-2"
CHECKPOINT_VARIABLE = "PREDICTABILITY_CHRONOS"
_CONTEXT = 2_048  # latest values that it is shown
_BATCH = 32  # series and covariates at a time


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


def at_shares(quantiles: FloatArray, trained: FloatArray, shares: FloatArray) -> FloatArray:
    """From quantiles at the `trained` shares. Beyond those, the tails go on as those of a normal distribution."""
    scores, known = ndtri(shares), ndtri(trained)
    weights = np.array([np.interp(scores, known, row) for row in np.eye(len(known))]).T
    middle = len(known) // 2
    for edge, beyond in ((0, scores < known[0]), (-1, scores > known[-1])):
        weights[beyond, edge] = scores[beyond] / known[edge]
        weights[beyond, middle] = 1 - weights[beyond, edge]
    return np.tensordot(weights, np.sort(quantiles, axis=0), 1)


def _standard(values: FloatArray, context: slice) -> FloatArray:
    """It works in single precision, which would lose small changes on a high level."""
    location, scale = location_and_scale(values[context])
    return (values - location) / (scale or 1.0)


def _column(covariate: Covariate, context: slice, stop: int) -> Any:
    values = covariate.values.take(np.arange(context.start, stop), mode="clip")
    if covariate.categories:
        return np.nan_to_num(values, nan=-1).astype(np.int64).astype(str)
    return _standard(values, slice(context.stop - context.start))


@dataclass(frozen=True)
class Chronos(Fit):
    checkpoint: str
    drivers: Drivers

    @property
    def settings(self) -> dict[str, object]:
        return {"checkpoint": self.checkpoint}

    def from_origins(self, x: FloatArray, origins: IntArray, horizon: int) -> FloatArray:
        return np.asarray(self.quantiles(x, origins, horizon, np.array([0.5]))[0])

    def _known(self, stop: int) -> list[Covariate]:
        known = list(self.drivers.known.values())
        if self.drivers.holidays and (calendar := Layout.of(self.drivers, (), 0, stop).calendar(np.arange(stop))):
            known.append(Covariate(calendar.holidays_in_rows()))
        return known

    def _input(self, x: FloatArray, context: slice, horizon: int, known: list[Covariate]) -> Any:
        import torch

        target = torch.tensor(_standard(x[context], slice(None)))
        if not _takes_covariates(self.checkpoint):
            return target
        ahead = {f"known {i}": _column(one, context, context.stop + horizon) for i, one in enumerate(known)}
        behind = {f"past {i}": _column(one, context, context.stop) for i, one in enumerate(self.drivers.past.values())}
        return {
            "target": target,
            "past_covariates": behind | {name: column[:-horizon] for name, column in ahead.items()},
            "future_covariates": {name: column[-horizon:] for name, column in ahead.items()},
        }

    def quantiles(self, x: FloatArray, origins: IntArray, horizon: int, shares: FloatArray) -> FloatArray:
        pipeline, known = _pipeline(self.checkpoint), self._known(len(x) + horizon)
        trained = list(getattr(pipeline, "quantiles", np.arange(1, 10) / 10))
        forecasts = np.full((len(trained), horizon, len(origins)), np.nan)
        contexts = {i: slice(max(origin - _CONTEXT, 0), origin) for i, origin in enumerate(origins)}
        asked = [i for i, context in contexts.items() if count_observed(x[context])]
        size = max(_BATCH // (1 + len(known) + len(self.drivers.past)), 1)
        for batch in (asked[first : first + size] for first in range(0, len(asked), size)):
            inputs = [self._input(x, contexts[i], horizon, known) for i in batch]
            made, _ = pipeline.predict_quantiles(inputs, prediction_length=horizon, quantile_levels=trained)
            for i, values in zip(batch, made, strict=True):
                location, scale = location_and_scale(x[contexts[i]])
                forecasts[:, :, i] = location + scale * values.double().numpy().reshape(horizon, -1).T
        return at_shares(forecasts, np.array(trained), shares)


def _takes_covariates(checkpoint: str) -> bool:
    from chronos import Chronos2Pipeline

    return isinstance(_pipeline(checkpoint), Chronos2Pipeline)


def fit_chronos(train: Train, *, checkpoint: str | None = None) -> Chronos:
    """Nothing is fitted. `checkpoint` is a name on the model hub, or a folder."""
    name = str(checkpoint or os.environ.get(CHECKPOINT_VARIABLE) or DEFAULT_CHECKPOINT)
    if name.startswith("~"):  # a name on the hub is no path, and Windows would turn its slash
        name = str(Path(name).expanduser())
    _pipeline(name)
    return Chronos(name, train.drivers if isinstance(train, History) else Drivers())


MODEL = Model(fit_chronos, "Chronos", "pretrained", costly=True, informed=True, check_available=_check_installed)
