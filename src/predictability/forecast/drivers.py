"""What a forecast may know besides the series' own values."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from predictability.numerics.arrays import FloatArray
from predictability.series import Covariate, Series, Times

HOLIDAYS = "holidays"


@dataclass(frozen=True, eq=False)
class Drivers:
    times: Times | None = None  # only if they are dates
    cycles: bool = False  # whether the day, the week, the month and the year count
    holidays: str | None = None
    known: Mapping[str, Covariate] = field(default_factory=dict)
    past: Mapping[str, Covariate] = field(default_factory=dict)

    @classmethod
    def of(cls, series: Series, periods: tuple[int, ...] | None) -> "Drivers":
        """`periods` that the user gave rule out the calendar's cycles, unless one of them is the calendar's."""
        times = series.times if series.times and series.times.kind == "date" and series.times.dated else None
        cycles = periods is None or not set(periods).isdisjoint(series.periods)
        return cls(times, bool(times) and cycles, series.holidays if times else None, series.known, series.past)

    @property
    def given(self) -> list[str]:
        """The names of what the user added."""
        return [*self.known, *self.past, *([HOLIDAYS] if self.holidays else [])]

    def without(self, *places: int) -> "Drivers":
        """Less those at these places of `given`. A column may be called `holidays` too, so names would not do."""
        columns = [name for place, name in enumerate([*self.known, *self.past]) if place in places]
        return replace(
            self,
            holidays=None if len(self.known) + len(self.past) in places else self.holidays,
            known={name: column for name, column in self.known.items() if name not in columns},
            past={name: column for name, column in self.past.items() if name not in columns},
        )


def indicators(covariate: Covariate) -> list[FloatArray]:
    """A number as it is, and categories as a column of 0 and 1 for each."""
    if not covariate.categories:
        return [covariate.values]
    return [(covariate.values == code) * 1.0 for code in range(len(covariate.categories))]
