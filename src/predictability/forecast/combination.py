"""The blend that is advised for most series. Choosing one model is a gamble, and their errors partly cancel."""

from collections.abc import Callable
from functools import partial

from predictability.forecast import load_model
from predictability.forecast.autoregression import fit_ar
from predictability.forecast.blend import Blend
from predictability.forecast.contract import Fit, Model
from predictability.forecast.direct import Direct
from predictability.forecast.effects.calendar import WITHIN_DAYS
from predictability.forecast.ets import Form, Start, fit_form
from predictability.forecast.held_out import LONG
from predictability.forecast.history import History, Train
from predictability.forecast.leading import Leading
from predictability.forecast.preparation import Prepared
from predictability.forecast.seasonal_median import FEWEST_CYCLES, fit_seasonal_median
from predictability.forecast.seasonal_naive import seasonal_naive
from predictability.forecast.seasons import Period, Periods
from predictability.forecast.spread import spread_grows_with_level
from predictability.numerics.arrays import FloatArray

MEMBERS = ("ets", "theta", "seasonal_arima")


def _prepared(fit: Callable[[FloatArray, Periods], Fit], history: History) -> Fit:
    return history.prepared.fit(fit, spread_grows_with_level)


def _damped_trend(y: FloatArray, periods: Periods) -> Fit:
    season = "A" if periods else "N"
    return fit_form(y, Form("A", "Ad", season), Start.of(y, periods, season))


def _autoregression(y: FloatArray, periods: Periods) -> Fit:
    return fit_ar(y)


def _direct(history: History) -> Fit:
    def fit(y: FloatArray, periods: Periods) -> Fit:
        past = history.drivers.past.values()
        return Direct(y, periods, Leading(past, history.prepared.start, y, periods) if past else None)

    return _prepared(fit, history)


_OWN_FITS: dict[str, Callable[[History], Fit]] = {
    "damped": partial(_prepared, _damped_trend),
    "ar": partial(_prepared, _autoregression),
    "seasonal_naive": partial(_prepared, seasonal_naive),
    "seasonal_median": partial(_prepared, fit_seasonal_median),
    "direct": _direct,
}
_OWN_MEMBERS = {name: Model(fit, name, "linear", informed=True) for name, fit in _OWN_FITS.items()}


def _unfit(history: History) -> set[str]:
    """The members that would cost time and gain nothing."""
    layout, unfit = history.effects.layout if history.effects else None, set()
    if layout and layout.by_day:  # the effects have the seasons, which these search for at length
        unfit |= {"ets", "seasonal_arima"}
    elif history.count < LONG and not history.drivers.past:
        unfit |= {"direct"}
    if layout and layout.by_day and layout.step < WITHIN_DAYS:  # it takes each hour's departure for a new level
        unfit |= {"theta"}
    if history.count < FEWEST_CYCLES * min(history.prepared.periods, default=0):  # these could not see the season
        unfit |= {"ar", "seasonal_median"}
    return unfit


def fit_combination(train: Train, *, period: Period = None) -> Blend:
    history = History.of(train, period)
    members, unfit = {name: load_model(name) for name in MEMBERS} | _OWN_MEMBERS, _unfit(history)
    direct = history.fit(members["direct"]) if history.drivers.past else None
    is_led = isinstance(direct, Prepared) and isinstance(direct.inner, Direct) and direct.inner.is_led
    kept = {name: member for name, member in members.items() if name not in unfit}
    return Blend(history, kept, favourite="direct" if is_led else "")


MODEL = Model(fit_combination, "a combination of models", "linear", informed=True, members=MEMBERS)
