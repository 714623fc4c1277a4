"""Multiplicative seasonal ARIMA (Box and Jenkins 1970), with a factor for each season that has cycles enough."""

from collections import Counter
from dataclasses import dataclass
from functools import partial

import numpy as np

from predictability.forecast.contract import Fit, Model
from predictability.forecast.decomposition import Adjusted, Season, adjust, profiles, seasonal_effect
from predictability.forecast.history import History, Train, refit_prepared
from predictability.forecast.seasonal_arima.likelihood import innovations
from predictability.forecast.seasonal_arima.search import Estimate, plain_differences, refit, search
from predictability.forecast.seasons import Period, Periods
from predictability.forecast.spread import spread_grows_with_level
from predictability.forecast.traits import bridged
from predictability.numerics.arrays import FloatArray, IntArray

STRONG_SEASON = 0.64  # share of variance above which a season is differenced (Wang, Smith and Hyndman 2006)
_LONGEST_FACTOR = 400  # steps; a longer season, or a weak one longer than the next limit, is a fixed profile
_LONGEST_WEAK_FACTOR = 24
_FACTOR_CYCLES = 3
_CLEAR_GROWTH = 15.0  # nats; a drift in the logarithm grows without limit, so ratios must fit clearly better


def difference_terms(lags: list[int]) -> IntArray:
    """The rows (lag, weight) of the product of 1 - B^lag, without its leading 1."""
    weights = Counter({0: 1})
    for lag in lags:
        weights.subtract({power + lag: weight for power, weight in weights.items()})
    return np.array(sorted(term for term in weights.items() if all(term)), dtype=np.int64).reshape(-1, 2)


@dataclass(frozen=True, eq=False)
class SeasonalArima(Fit):
    estimate: Estimate
    differences: list[int]  # the lag of each

    @property
    def settings(self) -> dict[str, object]:
        orders = [
            f"({p},{self.differences.count(lag)},{q})" + (f"[{lag}]" if lag > 1 else "")
            for lag, p, q in self.estimate.factors.tolist()
        ]
        return {"order": "".join(orders), "constant": self.estimate.constant}

    @property
    def n_parameters(self) -> int:
        """A seasonal difference spends a cycle on the season's first states."""
        return len(self.estimate.point) - 1 + self.estimate.constant + sum(self.differences)

    def from_origins(self, x: FloatArray, origins: IntArray, horizon: int) -> FloatArray:
        y, first = x.copy(), sum(self.differences)
        if first:
            y[:first] = bridged(x[:first])
        forecasts = np.full((horizon, len(origins)), np.nan)
        terms = difference_terms(self.differences)
        innovations(y, terms, self.estimate.factors, self.estimate.point, origins, forecasts, np.empty(len(y)))
        return forecasts


def _is_factor(season: Season, length: int) -> bool:
    period = len(season.effects)
    longest = _LONGEST_FACTOR if season.strength > STRONG_SEASON else _LONGEST_WEAK_FACTOR
    return period <= longest and length >= _FACTOR_CYCLES * period


def seasonal_arima(y: FloatArray, periods: Periods, like: SeasonalArima | None = None) -> Fit:
    """It takes the orders of `like`, if `y` needs the same differences and factors."""
    seasons = profiles(y, periods)
    factors = [season for season in seasons if _is_factor(season, len(y))]
    fixed = [season for season in seasons if season not in factors]
    w = bridged(adjust(y, seasons)) + seasonal_effect(factors, np.arange(len(y)))
    differences = [len(season.effects) for season in factors if season.strength > STRONG_SEASON][-1:]
    for lag in differences:
        w = w[lag:] - w[:-lag]
    d = plain_differences(w, 2 - len(differences))
    differences += [1] * d
    lags = (1, *(len(season.effects) for season in factors))
    if like and (like.differences, tuple(like.estimate.factors[:, 0])) == (differences, lags):
        fit = SeasonalArima(refit(np.diff(w, d), like.estimate), differences)
    else:
        fit = SeasonalArima(search(np.diff(w, d), lags, len(differences) < 2), differences)
    return Adjusted(fit, fixed) if fixed else fit


def _like(fit: Fit, y: FloatArray, periods: Periods) -> Fit:
    inner = fit.inner if isinstance(fit, Adjusted) else fit
    assert isinstance(inner, SeasonalArima)
    return seasonal_arima(y, periods, inner)


def fit_seasonal_arima(train: Train, *, period: Period = None) -> Fit:
    """The logarithm is modelled if the spread clearly grows with the level."""
    return History.of(train, period).prepared.fit(
        seasonal_arima, partial(spread_grows_with_level, margin=_CLEAR_GROWTH)
    )


MODEL = Model(fit_seasonal_arima, "seasonal ARIMA", "linear", informed=True, refit=partial(refit_prepared, _like))
