"""Trading days (Bell and Hillmer 1983): a month with five Saturdays sells more in a shop, and less in an office."""

import numpy as np
from scipy.special import fdtrc

from predictability.forecast.effects.terms import Term
from predictability.numerics.arrays import FloatArray

_MONTHS = 12
_FEWEST = 36  # changes from a year before
_LEVEL = 1e-5  # so low, as differences make noise look like this effect


def fifth_weekdays(days: FloatArray) -> FloatArray:
    """By weekday and month: 1 if it comes five times. `days` holds any day of each month, counted from 1970."""
    months = days.astype("datetime64[D]").astype("datetime64[M]")
    first, stop = ((months + later).astype("datetime64[D]").astype(np.int64) for later in (0, 1))
    return np.asarray((np.arange(7)[:, None] - first) % 7 < stop - first - 28, dtype=float)


def trading_term(days: FloatArray) -> Term:
    fifth = fifth_weekdays(days)
    return Term(np.broadcast_to(np.arange(7)[:, None], fifth.shape), fifth, np.eye(7))


def has_trading_days(y: FloatArray, days: FloatArray) -> bool:
    """By an F test, on what is left without the trend and the season."""
    if len(y) <= _FEWEST + _MONTHS or not np.fmin.reduce(y) > 0:
        return False
    table = np.vstack([np.log(y), fifth_weekdays(days)])
    table = np.diff(table[:, _MONTHS:] - table[:, :-_MONTHS])
    table = table[:, ~np.isnan(table[0])]
    if (count := table.shape[1]) < _FEWEST:
        return False
    weights, _, rank, _ = np.linalg.lstsq(table[1:].T, table[0])
    fitted = weights @ table[1:]
    left = np.square(table[0] - fitted).sum() + 1e-20
    return bool(fdtrc(rank, count - rank, fitted @ fitted / rank / (left / (count - rank))) < _LEVEL)
