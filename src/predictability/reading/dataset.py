"""What the reader returns, and how much of it there may be."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from predictability.errors import PredictabilityError

if TYPE_CHECKING:
    from predictability.series import Series

MAX_SERIES = 500_000
MAX_VALUES = 500_000_000  # in all series together: eight times the M5 competition


class Caution(str):
    """A note that bears on the results, such as one on gaps, skipped rows or a guess."""


@dataclass(frozen=True, eq=False)
class Dataset:
    series: Sequence["Series"]  # their names differ
    notes: Sequence[str]  # sentences: which columns were taken for what, the step, the gaps
    cautions: Sequence[str] = ()  # those of the notes that bear on the results


def check_size(series: int, steps: int) -> None:
    if series > MAX_SERIES:
        raise PredictabilityError(f"{series:,} series are more than the limit of {MAX_SERIES:,}; split the data")
    if steps > MAX_VALUES:
        raise PredictabilityError(f"there are more than the limit of {MAX_VALUES:,} steps in all; split the data")
