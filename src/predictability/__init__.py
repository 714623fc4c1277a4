"""How predictable is this time series, and is my forecast as good as it could be?"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from predictability.api.assessing import assess as assess
    from predictability.api.predicting import predict as predict
    from predictability.backtesting import backtest as backtest
    from predictability.backtesting import mase as mase
    from predictability.diagnosis import diagnose as diagnose
    from predictability.entropy import permutation_entropy as permutation_entropy
    from predictability.entropy import sliding_entropy as sliding_entropy
    from predictability.entropy import weighted_permutation_entropy as weighted_permutation_entropy
    from predictability.entropy.rate import entropy_rate as entropy_rate
    from predictability.errors import PredictabilityError as PredictabilityError
    from predictability.errors import PredictabilityWarning as PredictabilityWarning
    from predictability.errors import SeriesTooShort as SeriesTooShort
    from predictability.forecast.arima import auto_arima as auto_arima
    from predictability.lyapunov import max_lyapunov as max_lyapunov
    from predictability.systems import exact_lyapunov as exact_lyapunov
    from predictability.systems import generate as generate

# Names load on first use, so that `--help` and light workflow jobs do not wait for numba and pandas.
_HOMES = {
    "PredictabilityError": "errors",
    "PredictabilityWarning": "errors",
    "SeriesTooShort": "errors",
    "assess": "api.assessing",
    "auto_arima": "forecast.arima",
    "backtest": "backtesting",
    "diagnose": "diagnosis",
    "entropy_rate": "entropy.rate",
    "exact_lyapunov": "systems",
    "generate": "systems",
    "mase": "backtesting",
    "max_lyapunov": "lyapunov",
    "permutation_entropy": "entropy",
    "predict": "api.predicting",
    "sliding_entropy": "entropy",
    "weighted_permutation_entropy": "entropy",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version(__name__)
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
