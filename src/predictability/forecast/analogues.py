"""Lorenz's method of analogues (Lorenz 1969): what followed the nearest earlier state will follow again."""

from dataclasses import dataclass

import numpy as np

from predictability.errors import SeriesTooShort
from predictability.forecast.contract import Fit, Model
from predictability.numerics.arrays import FloatArray, IntArray, whole_number
from predictability.numerics.embedding import (
    complete_times,
    delay_vectors,
    false_neighbour_dimension,
    is_complete,
    mutual_information_delay,
)
from predictability.numerics.neighbours import Library
from predictability.numerics.summaries import snap


@dataclass(frozen=True)
class Analogues(Fit):
    dimension: int
    delay: int
    trained_on: int

    @property
    def settings(self) -> dict[str, object]:
        return {"dimension": self.dimension, "delay": self.delay}

    def from_origins(self, x: FloatArray, origins: IntArray, horizon: int) -> FloatArray:
        z = snap(np.append(x, np.nan), x[: self.trained_on])
        lags = range(1, self.delay * self.dimension + 1, self.delay)
        # A state is filed under the time of the value that it led to.
        known = complete_times(z, [0, *lags])
        asked = is_complete(z, lags)[origins].nonzero()[0]
        library = Library(delay_vectors(z, lags, known), known)
        found = library.nearest(delay_vectors(z, lags, origins[asked]), 1, skip_from=origins[asked])[0][:, 0]
        asked, found = asked[found >= 0], found[found >= 0]
        forecasts = np.full((horizon, len(origins)), np.nan)
        # What followed the analogue is known only up to the origin, and repeats from there.
        forecasts[:, asked] = x[found + np.arange(horizon)[:, None] % (origins[asked] - found)]
        return forecasts


def fit_lma(train: FloatArray, *, dimension: int | None = None, delay: int | None = None) -> Analogues:
    """Unless given, the delay is the first minimum of mutual information, and the dimension is by false neighbours."""
    delay = mutual_information_delay(train) if delay is None else whole_number("delay", delay, 1)
    if dimension is None:
        dimension = false_neighbour_dimension(train, delay)
    span = (whole_number("dimension", dimension, 1, 100) - 1) * delay + 2
    if len(train) < span:
        raise SeriesTooShort(
            f"dimension {dimension} at delay {delay} needs {span} training values, got {len(train)}; lower either"
        )
    return Analogues(int(dimension), delay, len(train))


def refit_lma(fit: Analogues, train: FloatArray) -> Analogues:
    return fit_lma(train, dimension=fit.dimension, delay=fit.delay)


MODEL = Model(fit_lma, "the nearest analogue", "analogue", refit=refit_lma)
