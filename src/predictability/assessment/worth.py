"""What the covariates and the holidays are worth: the share of the floor that they remove."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Share:
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Worth:
    floor_alone: float  # in the series' units
    whole: Share
    parts: Mapping[str, Share]  # by column, and "holidays"
