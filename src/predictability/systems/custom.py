"""A user's generator as a system."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from predictability.arrays import as_series, count_observed
from predictability.errors import PredictabilityError
from predictability.plugins import load_function
from predictability.systems import find_system
from predictability.systems.contract import Realisation, System, keyword_defaults


@dataclass(frozen=True)
class Custom:
    draw: Callable[..., Any]  # draw(length, rng, **parameters) returns the values
    family: str = "custom"

    @property
    def defaults(self) -> Mapping[str, Any]:
        return {name: value for name, value in keyword_defaults(self.draw).items() if name not in ("length", "rng")}

    def realise(self, length: int, rng: np.random.Generator, parameters: Mapping[str, Any]) -> Realisation:
        values = as_series(self.draw(length, rng, **parameters), "the generated series")
        if len(values) != length or np.isnan(values).all():
            count = count_observed(values)
            raise PredictabilityError(
                f"the generator must return {length} values, got {count} observed of {len(values)}"
            )
        return Realisation(values)


def resolve_system(name: str, folder: str) -> System:
    """A built-in system, or for an import path the user's generator."""
    return Custom(load_function(name, folder)) if ":" in name else find_system(name)
