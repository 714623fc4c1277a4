"""Sums of cosines with random phases. Periods are in samples."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from predictability.systems.contract import Realisation, keyword_defaults, settle

Tones = list[tuple[float, float]]  # period, amplitude


@dataclass(frozen=True)
class Cycles:
    tones: Callable[..., Tones]
    family: str = "periodic"

    @property
    def defaults(self) -> Mapping[str, Any]:
        return keyword_defaults(self.tones)

    def realise(self, length: int, rng: np.random.Generator, parameters: Mapping[str, Any]) -> Realisation:
        t, values = np.arange(length), np.zeros(length)
        for period, amplitude in self.tones(**parameters):
            values += amplitude * np.cos(2 * np.pi * (t % period / period + rng.random()))
        # The phases turn at fixed rates, so the Jacobian is the identity and the exponent exactly 0.
        return Realisation(settle(values), "periodic", exponent=0.0, exponent_reason="", least_error=0.0)


def _cosine(period: float = 2 * math.pi) -> Tones:
    """By default cos(t) at whole t."""
    return [(period, 1.0)]


def _tones(period: float = 50.0, harmonics: int = 3) -> Tones:
    return [(period / k, 1 / k) for k in range(1, harmonics + 1)]


def _quasi_periodic(period: float = 10 * math.pi, ratio: float = (1 + math.sqrt(5)) / 2) -> Tones:
    return [(period, 1.0), (period / ratio, 1.0)]


CYCLES = {"cosine": Cycles(_cosine), "tones": Cycles(_tones), "quasi_periodic": Cycles(_quasi_periodic)}
