"""A series cut into stretches, each of which is assessed as a series of its own."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from predictability.errors import PredictabilityError
from predictability.numerics.arrays import whole_number
from predictability.series import Covariate, Forecasts, Series

MAX_WINDOWS = 500_000  # of all series together


@dataclass(frozen=True)
class Windows:
    length: int
    every: int

    @classmethod
    def checked(cls, window: int | None, every: int | None) -> "Windows | None":
        if window is None:
            if every is not None:
                raise PredictabilityError("every is the distance between windows, so give a window too")
            return None
        length = whole_number("window", window, 2)
        return cls(length, length if every is None else whole_number("every", every, 1))

    def starts(self, series: Series) -> range:
        """A series that is too short has one start, so that it gets a row with a reason."""
        return range(0, max(len(series.values) - self.length, 0) + 1, self.every)

    def cut_all(self, series: Sequence[Series]) -> list[Series]:
        if (count := sum(len(self.starts(one)) for one in series)) > MAX_WINDOWS:
            raise PredictabilityError(f"{count:,} windows are more than the limit of {MAX_WINDOWS:,}; raise every")
        return [self._cut(one, start) for one in series for start in self.starts(one)]

    def _cut(self, series: Series, start: int) -> Series:
        if len(series.values) < self.length:
            too_short = f"too short: a window needs {self.length:,} steps, got {len(series.values):,}"
            return replace(series, problem=series.problem or too_short)
        part = slice(start, start + self.length)
        return replace(
            series,
            values=series.values[part],
            times=series.times and series.times.shifted(start),
            forecasts={name: _forecasts(given, part) for name, given in series.forecasts.items()},
            known=_covariates(series.known, part),
            past=_covariates(series.past, part),
        )


def _forecasts(given: Forecasts, part: slice) -> Forecasts:
    within = (given.origin >= part.start) & (given.origin + given.lead <= part.stop)
    quantiles = {probability: values[within] for probability, values in given.quantiles.items()}
    return Forecasts(given.origin[within] - part.start, given.lead[within], given.value[within], quantiles)


def _covariates(given: Mapping[str, Covariate], part: slice) -> dict[str, Covariate]:
    return {name: replace(one, values=one.values[part]) for name, one in given.items()}
