"""What a user can ask of an assessment or a prediction."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from predictability.backtesting import split_point
from predictability.entropy.word_length import check_word
from predictability.errors import PredictabilityError
from predictability.forecast import DEFAULT_MODELS, MODELS, Model, load_model
from predictability.forecast.contract import check_horizon
from predictability.forecast.seasons import Period, Periods, check_periods

Choice = str | Model | Callable[..., Any]
Choices = Choice | Iterable[Choice] | Mapping[str, Choice] | None

# `mase_` and these are other columns.
_TAKEN = ("yours", "recommended", "curve", "entropy", "floor", "floor_low", "floor_high", "floor_alone")


def choose_models(models: Choices) -> dict[str, Model]:
    """From built-in names, users' functions, or a mapping from names to either. By default, all but the optional."""
    if models is None:
        models = DEFAULT_MODELS
    if isinstance(models, Mapping):
        named = list(models.items())
    else:
        listed = [models] if isinstance(models, str) or not isinstance(models, Iterable) else models
        given = [choice.lower() if isinstance(choice, str) else choice for choice in listed]
        named = [(choice if isinstance(choice, str) else load_model(choice).title, choice) for choice in given]
    chosen: dict[str, Choice] = {}
    for name, choice in named:
        borrowed = name in MODELS and choice != name
        if borrowed or name in _TAKEN or chosen.setdefault(str(name), choice) != choice:
            raise PredictabilityError(f"models has the name {name!r}, which is taken; give names in a dict")
    if not chosen:
        raise PredictabilityError("models must name at least one model")
    loaded = {name: load_model(choice) for name, choice in chosen.items()}
    for model in loaded.values():
        model.check_available()
    return loaded


def choose_periods(period: Period) -> Periods | None:
    return None if period is None else check_periods(period)


@dataclass(frozen=True)
class Settings:
    horizon: int | None = None  # by default the longest lead of the user's forecasts, or 1
    by_lead: bool = False
    periods: Periods | None = None  # by default from the dates or the values
    models: Mapping[str, Model] = field(default_factory=lambda: choose_models(None))
    word_length: int | None = None
    delay: int = 1
    train_fraction: float | None = None  # by default set by the length and by the user's forecasts

    def __post_init__(self) -> None:
        check_word(self.word_length, self.delay)
        if self.horizon is not None:
            check_horizon(self.horizon)
        if self.train_fraction is not None:
            split_point(0, self.train_fraction)
