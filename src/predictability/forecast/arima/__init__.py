"""ARIMA models: exact maximum likelihood, and the order search of R's `auto.arima`."""

from collections.abc import Sequence

from numpy.typing import ArrayLike

from predictability.errors import PredictabilityError
from predictability.forecast.arima.given_order import check_order, fit_order, refit_arima
from predictability.forecast.arima.model import Arima, Candidate, Order
from predictability.forecast.arima.search import auto_arima
from predictability.forecast.contract import Model
from predictability.numerics.arrays import as_series

__all__ = ["Arima", "Candidate", "Order", "auto_arima", "fit_arima"]


def fit_arima(train: ArrayLike, *, order: Sequence[int] | None = None, constant: bool | None = None) -> Arima:
    """Fit the model of `order` = (p, d, q), or search for one.

    As in R, a given order has a mean at d = 0 and no drift at d = 1, unless `constant` says otherwise.
    """
    if order is not None:
        return fit_order(as_series(train, "train"), check_order(order), constant)
    if constant is not None:
        raise PredictabilityError("constant needs an order; without one, the search chooses both")
    return auto_arima(train)


MODEL = Model(fit_arima, "ARIMA without seasons", "linear", refit=refit_arima)
