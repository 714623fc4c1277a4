"""A weighted mean of forecasters (Bates and Granger 1969), with weights from their held-out errors."""

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from predictability.forecast.contract import Fit, Model
from predictability.numerics.arrays import FloatArray, IntArray
from predictability.numerics.kernels import kernel

if TYPE_CHECKING:
    from predictability.forecast.history import History

_EFFORT, _EFFORT_POWER = 0.04, 0.75  # times the number of values to this power
_FAVOUR = 4.0  # odds for a member that knows what the others do not
_LEAST_SLOPE = 0.3
_OUTER = 0.25  # of the weight, on each side
_LONGEST_JUDGED = 64  # later leads keep this one's weights


@kernel
def _blend(forecasts: FloatArray, weights: FloatArray) -> FloatArray:
    """A member that runs away must not drag the mean along, so the outer ones are drawn in to the next."""
    members, horizon, origins = forecasts.shape
    blend = np.empty((horizon, origins))
    for lead in range(horizon):
        column = min(lead, weights.shape[1] - 1)
        for i in range(origins):
            total = 0.0
            for k in range(members):
                total += 0.0 if math.isnan(forecasts[k, lead, i]) else weights[k, column]
            low = high = np.nan
            for k in range(members):
                value, below = forecasts[k, lead, i], 0.0
                if math.isnan(value):
                    continue
                for j in range(members):
                    below += weights[j, column] * (forecasts[j, lead, i] <= value)
                if below > _OUTER * total and not low < value:
                    low = value
                if below >= (1 - _OUTER) * total and not high < value:
                    high = value
            above = 0.0
            for k in range(members):
                if forecasts[k, lead, i] > low:
                    above += weights[k, column] * (min(forecasts[k, lead, i], high) - low)
            blend[lead, i] = low + above / (total + 1e-300)
    return blend


@kernel
def _weights(errors: FloatArray, shares: FloatArray, effort: float) -> FloatArray:
    """By member and lead, from the errors up to that lead.

    They move from `shares` towards those whose blend has the least absolute error (stacking; Breiman 1996), by
    steps that add up to `effort`. Stopping early keeps a short history's luck out of them.
    """
    members, leads, origins = errors.shape
    moments, table, steps = np.zeros((members, members)), np.empty((members, leads)), math.ceil(effort)
    for lead in range(leads):
        for i in range(origins):
            size = 0.0
            for k in range(members):
                size += abs(errors[k, lead, i])
            for k in range(members if size > 0 else 0):
                for j in range(members):
                    moments[k, j] += errors[k, lead, i] / size * errors[j, lead, i]
        weights, slopes = shares / shares.sum(), np.empty(members)
        for _ in range(steps):
            loss, total = 1e-300, 0.0
            for k in range(members):
                slopes[k] = 0.0
                for j in range(members):
                    slopes[k] += moments[k, j] * weights[j]
                loss += weights[k] * slopes[k]
            for k in range(members):
                # A member whose errors oppose the blend's has a slope under 0, yet cannot gain more than an exact one.
                least = min(moments[k, k] / loss, _LEAST_SLOPE) + 1e-12
                weights[k] *= max(slopes[k] / loss, least) ** (-effort / steps)
                total += weights[k]
            for k in range(members):
                weights[k] /= total
        for k in range(members):
            table[k, lead] = weights[k]
    return table


def joined(ours: FloatArray, pretrained: FloatArray) -> FloatArray:
    """Half and half, where both have a figure. Weights from its errors would cost a run of a network for each."""
    return np.where(np.isnan(pretrained), ours, (ours + pretrained) / 2)


class Blend(Fit):
    def __init__(self, history: "History", members: Mapping[str, Model], favourite: str = "") -> None:
        self.names, self.models, self.held_out = list(members), list(members.values()), history.held_out
        self.members = [history.fit(model) for model in self.models]
        self._shares = np.array([_FAVOUR * len(members) if name == favourite else 1.0 for name in members])
        self._count, self._weights = len(history.prepared.y), np.empty((len(members), 0))

    def weights(self, horizon: int) -> FloatArray:
        """By member and lead, as far as leads can be judged. Far leads cost most, so they wait until they are asked."""
        leads = min(horizon, _LONGEST_JUDGED, self.held_out.longest)
        if leads > self._weights.shape[1]:
            errors = np.array([self.held_out.errors(model, leads) for model in self.models])
            self._weights = _weights(errors, self._shares, _EFFORT * self._count**_EFFORT_POWER)
        return self._weights

    @property
    def settings(self) -> dict[str, object]:
        return {name: round(float(weight), 2) for name, weight in zip(self.names, self.weights(1)[:, 0], strict=True)}

    @property
    def n_parameters(self) -> int:
        return round(float(self.weights(1)[:, 0] @ [member.n_parameters for member in self.members]))

    def of(self, forecasts: Sequence[FloatArray]) -> FloatArray:
        """The blend of the members' forecasts."""
        return _blend(np.array(forecasts), self.weights(len(forecasts[0])))

    def from_origins(self, x: FloatArray, origins: IntArray, horizon: int) -> FloatArray:
        return self.of([member.from_origins(x, origins, horizon) for member in self.members])
