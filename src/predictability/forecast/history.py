"""A training part with all that is known of it. Whatever is found or fitted on it is kept, and so is done once."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

from predictability.errors import PredictabilityError, SeriesTooShort
from predictability.forecast.contract import Fit, Model
from predictability.forecast.drivers import Drivers
from predictability.forecast.effects import Effects, fit_effects
from predictability.forecast.held_out import HeldOut
from predictability.forecast.preparation import Preparation, Prepared
from predictability.forecast.profile import Profile
from predictability.forecast.seasons import Period, Periods, check_periods, seasons_for
from predictability.numerics.arrays import FloatArray, count_observed


@dataclass(frozen=True, eq=False)
class History:
    y: FloatArray
    periods: Periods = ()
    drivers: Drivers = field(default_factory=Drivers)
    longer: "History | None" = None  # whose profile and settings this one keeps
    _fits: dict[object, Fit] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def of(cls, train: "FloatArray | History", period: Period) -> "History":
        """What a model makes of its training part and its option `period`."""
        if isinstance(train, History):
            return train if period is None else replace(train, periods=check_periods(period), longer=None)
        periods = seasons_for(train, period)
        if not count_observed(train):
            raise SeriesTooShort("the model needs an observed training value")
        return cls(train, periods)

    @cached_property
    def profile(self) -> Profile:
        return self.longer.profile if self.longer else Profile.of(self.y, self.periods, self.drivers)

    @property
    def follows_calendar(self) -> bool:
        return bool(self.periods and self.drivers.times)

    @cached_property
    def count(self) -> int:
        """Of the values since the launch."""
        return count_observed(self.profile.while_open(self.y)[self.profile.start :])

    @cached_property
    def effects(self) -> Effects | None:
        profile = self.profile
        y = profile.while_open(self.y)
        if self.longer:
            return self.longer.effects and self.longer.effects.refit(y)
        return fit_effects(y, profile.start, profile.periods, self.drivers, profile.intermittent)

    @cached_property
    def prepared(self) -> Preparation:
        return Preparation(self.y, self.profile, self.effects, explained=bool(self.drivers.past))

    @cached_property
    def held_out(self) -> HeldOut:
        return HeldOut(self)

    def before(self, stop: int) -> "History":
        """The first values, on which models keep the settings that they chose on all."""
        return History(self.y[:stop], self.periods, self.drivers, self)

    def fit(self, model: Model, /, **options: Any) -> Fit:
        key = model, repr(options)
        if key not in self._fits:
            self._fits[key] = self._new_fit(model, options)
        return self._fits[key]

    def _new_fit(self, model: Model, options: dict[str, Any]) -> Fit:
        if (count := count_observed(self.y)) < 2:
            raise SeriesTooShort(f"a backtest needs 2 observed values in the training part, got {count}")
        train = self if model.informed else self.y
        if self.longer and model.refit:
            try:
                return model.refit(self.longer.fit(model, **options), train)
            except PredictabilityError:  # the settings may need more values than there are
                pass
        fit: Fit = model.fit(train, **options)
        return fit


Train = FloatArray | History


def refit_prepared(like: Callable[[Any, FloatArray, Periods], Fit], fit: Prepared, train: Train) -> Fit:
    """With the seasons and the scale of `fit`. `like(inner, y, periods)` makes the inner fit anew."""
    if not fit.scale:
        raise SeriesTooShort("there were too few values to choose settings")
    history = train if isinstance(train, History) else History(train, fit.periods)
    return history.prepared.fit(partial(like, fit.inner), lambda *_: fit.log)
