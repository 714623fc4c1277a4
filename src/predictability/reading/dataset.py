"""What the reader returns, and how much of it there may be."""

import inspect
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from predictability.errors import PredictabilityError, PredictabilityWarning

if TYPE_CHECKING:
    from predictability.series import Series

MAX_SERIES = 500_000
MAX_VALUES = 500_000_000  # in all series together: eight times the M5 competition
MAX_COVARIATES = 100
MAX_CATEGORIES = 100  # of one covariate


class Caution(str):
    """A note that bears on the results, such as one on gaps, skipped rows or a guess."""


@dataclass(frozen=True, eq=False)
class Dataset:
    series: Sequence["Series"]  # their names differ
    notes: Sequence[str] = ()  # sentences: which columns were taken for what, the step, the gaps
    cautions: Sequence[str] = ()  # those of the notes that bear on the results
    ids: Mapping[str, object] = field(default_factory=dict)  # by a series' name: its id as it was given in Python
    columns: Mapping[str, str] = field(default_factory=dict)  # the user's for "series" and "time", if each is one
    inferred: Sequence[str] = ()  # the known covariates that the user did not name

    def noting(self, notes: Sequence[str]) -> "Dataset":
        """With further notes. Each `Caution` among them is also a warning."""
        new = [note for note in dict.fromkeys(notes) if note not in self.notes]
        cautions = [str(note) for note in new if isinstance(note, Caution)]
        for caution in cautions:
            warnings.warn(caution, PredictabilityWarning, stacklevel=_level_of_caller())
        return replace(self, notes=[*self.notes, *map(str, new)], cautions=[*self.cautions, *cautions])


def _level_of_caller() -> int:
    """So that a warning points at the user's line."""
    frame, level = inspect.currentframe(), 0
    while frame and str(frame.f_globals.get("__name__")).startswith("predictability."):  # None in a Snakefile
        frame, level = frame.f_back, level + 1
    return level


def check_size(series: int, steps: int) -> None:
    if series > MAX_SERIES:
        raise PredictabilityError(f"{series:,} series are more than the limit of {MAX_SERIES:,}; split the data")
    if steps > MAX_VALUES:
        raise PredictabilityError(f"there are more than the limit of {MAX_VALUES:,} steps in all; split the data")
