"""A series that passes through regimes, as one program in the paper does."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from predictability.numerics.arrays import IntArray, whole_number
from predictability.numerics.summaries import standardise
from predictability.systems.contract import Realisation, System


@dataclass(frozen=True)
class Switching:
    """Equal stretches of other systems at their default parameters, each at mean 0 and variance 1."""

    regimes: Mapping[str, System]
    family: str = "switching"
    defaults: Mapping[str, Any] = field(default_factory=dict)

    def bounds(self, length: int) -> IntArray:
        return np.arange(len(self.regimes) + 1) * length // len(self.regimes)

    def realise(self, length: int, rng: np.random.Generator, parameters: Mapping[str, Any]) -> Realisation:
        lengths = np.diff(self.bounds(whole_number("length", length, len(self.regimes))))
        stretches = [
            standardise(system.realise(int(stretch), stream, system.defaults).values)
            for system, stretch, stream in zip(self.regimes.values(), lengths, rng.spawn(len(lengths)), strict=True)
        ]
        return Realisation(np.concatenate(stretches), exponent_reason="each regime has its own exponent")
