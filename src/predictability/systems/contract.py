"""What every system provides."""

import inspect
import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Protocol

import numpy as np

from predictability.numerics.arrays import FloatArray
from predictability.numerics.summaries import location_and_scale

MEAN_ABSOLUTE_NORMAL = math.sqrt(2 / math.pi)
_LITTLE_NOISE = 0.02  # standard deviations; with more, whether to call a chaotic series chaotic is a matter of taste


@dataclass(frozen=True)
class Realisation:
    """A series, with what its equations say about it."""

    values: FloatArray
    structure: str = ""  # the true class, in the words of `assess`; empty if unknown
    exponent: float = math.nan  # maximum Lyapunov exponent in nats per sample
    exponent_reason: str = "no equations are known"  # why there is no exponent, or empty
    least_error: float = math.nan  # mean absolute one-step error of the best possible forecaster
    sampling_step: float = 1.0  # time between samples

    def observed_with(self, errors: FloatArray, deviation: float) -> "Realisation":
        """The series with these errors of observation, whose standard deviation is `deviation`."""
        structure = self.structure
        if structure in ("random_walk", "nonlinear", "constant"):
            structure = ""
        if structure == "chaotic" and deviation > _LITTLE_NOISE * location_and_scale(self.values)[1]:
            structure = ""
        return replace(self, values=self.values + errors, structure=structure, least_error=math.nan)


class System(Protocol):
    @property
    def family(self) -> str:
        """`periodic`, `stochastic`, `map`, `flow`, `switching`, `real` or `custom`."""

    @property
    def defaults(self) -> Mapping[str, Any]:
        """Every parameter, with its default."""

    def realise(self, length: int, rng: np.random.Generator, parameters: Mapping[str, Any]) -> Realisation: ...


def keyword_defaults(function: Any) -> dict[str, Any]:
    """A generating function's parameters: those of its arguments that have a default."""
    arguments = inspect.signature(function).parameters.values()
    return {argument.name: argument.default for argument in arguments if argument.default is not argument.empty}


def settle(values: FloatArray) -> FloatArray:
    """Round to ten digits of the series' size. A settled orbit flickers in its last bits, and WPE would read that."""
    size = max(float(np.abs(values).max()), 1.0)
    return np.round(values, 10 - math.ceil(math.log10(size)))
