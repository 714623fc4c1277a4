"""A user's series: its values on a regular grid, their times and covariates, and the user's own forecasts."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from predictability.numerics.arrays import FloatArray, IntArray
from predictability.timeline.times import Times

__all__ = ["Covariate", "Forecasts", "Series", "Times"]


@dataclass(frozen=True, eq=False)
class Forecasts:
    """Entry i forecasts `x[origin[i] + lead[i] - 1]` from `x[: origin[i]]`. No origin and lead occur twice."""

    origin: IntArray
    lead: IntArray
    value: FloatArray
    # The limits of the user's intervals, by probability, aligned with `value`. Of an unstated level: -inf and inf.
    quantiles: Mapping[float, FloatArray] = field(default_factory=dict)

    @classmethod
    def one_step(cls, column: FloatArray) -> "Forecasts":
        """From a column that holds the forecast of the value in the same row, or NaN."""
        origin = np.flatnonzero(~np.isnan(column))
        return cls(origin, np.ones_like(origin), column[origin])


@dataclass(frozen=True, eq=False)
class Covariate:
    """Another column, on the grid of its series. With `categories`, the values are positions in that tuple."""

    values: FloatArray  # NaN in a gap
    categories: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Series:
    name: str
    values: FloatArray  # one for each step of a regular grid, NaN in a gap
    times: Times | None = None  # None if only the order of the rows is known
    periods: tuple[int, ...] = ()  # candidate seasons, in steps, shortest first
    forecasts: Mapping[str, Forecasts] = field(default_factory=dict)
    problem: str = ""  # why the rows could not be placed in time; then `values` is empty
    known: Mapping[str, Covariate] = field(default_factory=dict)  # run on past `values` as far as a future is given
    past: Mapping[str, Covariate] = field(default_factory=dict)  # as long as `values`
    holidays: str | None = None  # a checked code, such as "DE-HE"
    percent: bool = False  # the cells were written like 97.5%
    note: str = ""  # what its results should say of it, such as that it ended before the others in its table
