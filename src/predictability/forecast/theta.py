"""The Theta method (Assimakopoulos and Nikolopoulos 2000).

It is simple exponential smoothing of the seasonally adjusted series, with half the slope of its least-squares line as
a drift (Hyndman and Billah 2003).
"""

import numpy as np

from predictability.forecast.contract import Fit, Model
from predictability.forecast.decomposition import Adjusted, adjust, profiles
from predictability.forecast.ets import Form, Start, fit_form
from predictability.forecast.history import History, Train
from predictability.forecast.seasons import Period, Periods
from predictability.numerics.arrays import FloatArray


def theta(y: FloatArray, periods: Periods) -> Fit:
    multiplicative = bool(np.fmin.reduce(y) > 0)
    seasons = profiles(np.log(y) if multiplicative else y, periods)
    adjusted = adjust(y, seasons, multiplicative)
    times = (~np.isnan(y)).nonzero()[0]
    centred = times - times.sum() / len(times)
    slope = float(centred @ adjusted[times] / (centred @ centred))
    smoothing = fit_form(adjusted, Form("A", "N", "N"), Start.of(adjusted, (), "N"), drift=slope / 2)
    return Adjusted(smoothing, seasons, multiplicative)


def fit_theta(train: Train, *, period: Period = None) -> Fit:
    return History.of(train, period).prepared.fit(theta)


MODEL = Model(fit_theta, "the Theta method", "linear", informed=True)
