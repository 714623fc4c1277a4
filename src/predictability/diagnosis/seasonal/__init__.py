"""A model with one seasonal factor, fitted by the forecaster's estimator until its coefficients can be printed."""

from predictability.diagnosis.seasonal.choice import LONGEST_PERIOD, fit_seasonal, season_to_model
from predictability.diagnosis.seasonal.estimation import seasonal_standard_errors
from predictability.diagnosis.seasonal.model import SeasonalModel

__all__ = ["LONGEST_PERIOD", "SeasonalModel", "fit_seasonal", "season_to_model", "seasonal_standard_errors"]
