"""The coordinates in which a map may be fitted: values, logarithms or normal scores."""

from dataclasses import dataclass

import numpy as np

from predictability.numerics.arrays import FloatArray, IntArray
from predictability.numerics.ranks import normal_scores
from predictability.numerics.summaries import location_and_scale, mean, snap

_STRAIGHT = 0.1  # over a spread of logarithms this small they are nearly a linear function of the values


@dataclass(frozen=True, eq=False)
class Coordinate:
    """A series in standard units of some increasing function of it."""

    name: str
    z: FloatArray
    slope: FloatArray  # of that function at each value, against the standardised values

    def evidence_shift(self, times: IntArray) -> float:
        """Added to the evidence for `z` at these times, this gives the evidence for the values themselves."""
        return mean(np.log(self.slope[times])) * (len(times) - 1)


def values_of(x: FloatArray) -> Coordinate:
    return Coordinate("values", snap(x), np.ones(len(x)))


def logarithms_of(x: FloatArray) -> Coordinate | None:
    """None unless the series could be a population that varies. One with zeros is raised by its least other value."""
    least = np.fmin.reduce(x)
    if least < 0:
        return None
    raised = x if least > 0 else x + x[x > 0].min()
    logs = np.log(raised)
    spread = location_and_scale(logs)[1]
    if spread < _STRAIGHT:
        return None
    return Coordinate("logarithms", snap(logs), location_and_scale(x)[1] / raised / spread)


def scores_of(x: FloatArray) -> Coordinate:
    """Ranks have no slope, so evidence in this coordinate compares with no other's."""
    return Coordinate("normal scores", snap(normal_scores(x)), np.ones(len(x)))
