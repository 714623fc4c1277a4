"""Four experiments. Each gives a table with a row for each realisation."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.signal import lfilter

from predictability.backtesting import backtest
from predictability.diagnosis.checking import LJUNG_BOX_LAG
from predictability.diagnosis.correlation import correlogram, ljung_box
from predictability.entropy import weighted_permutation_entropy
from predictability.forecast.arima import auto_arima, fit_arima
from predictability.numerics.arrays import FloatArray
from predictability.systems import SYSTEMS, random_stream, realise

SHORTEST, LONGEST = 500, 20_000  # shorter series cannot carry the fits, and longer ones add only time
_SHOWN = 1_000  # values of an example series
SUMS = {"white_noise": 0, "random_walk": 1, "integrated_walk": 2}  # how often white noise was summed
PHI, THETA = 0.9, 0.8  # of the ARMA process: both parts have a long memory
ORDERS = (1, 2, 3, 4, 6, 8, 12)  # of the AR and MA models
DRIFT, SMOOTHING, REVERSION = 0.1, 0.3, 0.5  # per step
_SUBSTEPS = 100  # of the Ornstein-Uhlenbeck equation between samples: Euler's error in the rate is 0.25%
_FEW, _MANY = 8, 30  # realisations for a mean, and for a share


@dataclass(frozen=True)
class Design:
    seed: int
    length: int
    word_length: int

    def streams(self, name: str, count: int) -> Iterator[np.random.Generator]:
        return (random_stream(self.seed, f"box_jenkins/{name}/{run}") for run in range(count))

    def series(self, system: str, count: int, **parameters: float) -> Iterator[FloatArray]:
        name = system + "".join(f"/{key}={value}" for key, value in parameters.items())
        return (realise(SYSTEMS[system], self.length, rng, parameters).values for rng in self.streams(name, count))

    def wpe(self, x: FloatArray) -> float:
        return weighted_permutation_entropy(x, self.word_length)


def differencing(design: Design) -> pd.DataFrame:
    """The order that the search finds for white noise and its sums, and their WPE before and after differencing."""
    rows = [
        (signal, run, sums, *auto_arima(x).order, design.wpe(x), design.wpe(np.diff(x, sums)))
        for signal, sums in SUMS.items()
        for run, x in enumerate(design.series(signal, _MANY))
    ]
    return pd.DataFrame(rows, columns=["signal", "run", "true_d", "p", "d", "q", "wpe", "wpe_differenced"])


def _drift(walk: FloatArray) -> tuple[float, float]:
    x = walk + DRIFT * np.arange(len(walk))
    fit, mean_step = fit_arima(x, order=(0, 1, 0), constant=True), np.diff(x).mean()
    return fit.coefficients["drift"], np.abs(fit.one_step(x, 1) - (x[:-1] + mean_step)).max() / fit.sigma


def _smoothing(x: FloatArray) -> tuple[float, float]:
    fit, half = fit_arima(x, order=(0, 1, 1)), len(x) // 2  # the two start differently, and forget their starts
    weight = 1 + fit.ma[0]
    smoothed = pd.Series(x).ewm(alpha=weight, adjust=False).mean().to_numpy()
    return weight, np.abs(fit.one_step(x, half) - smoothed[half - 1 : -1]).max() / fit.sigma


def _reversion(rng: np.random.Generator, length: int) -> tuple[float, float]:
    """Integrate dx = -rate x dt + dW in small steps, so that the samples are not an autoregression by construction."""
    shocks = rng.normal(scale=_SUBSTEPS**-0.5, size=(length + 50) * _SUBSTEPS)
    x = lfilter([1], [1, REVERSION / _SUBSTEPS - 1], shocks)[50 * _SUBSTEPS :: _SUBSTEPS]
    return -math.log(fit_arima(x, order=(1, 0, 0)).ar[0]), math.nan


def equivalences(design: Design) -> pd.DataFrame:
    """Each process's parameter as read from an ARIMA fit, and how far the two forecasts differ, in noise deviations."""
    smoothed = design.series("arima", _FEW, phi=0, d=1, theta=SMOOTHING - 1)
    fitted = {
        "drift": (DRIFT, map(_drift, design.series("random_walk", _FEW))),
        "smoothing": (SMOOTHING, map(_smoothing, smoothed)),
        "reversion": (REVERSION, (_reversion(rng, design.length) for rng in design.streams("reversion", _FEW))),
    }
    rows = [(name, run, true, *fit) for name, (true, fits) in fitted.items() for run, fit in enumerate(fits)]
    return pd.DataFrame(rows, columns=["parameter", "run", "true", "estimate", "forecast_difference"])


def parsimony(design: Design) -> pd.DataFrame:
    """Test error on one ARMA(1,1) process, as a multiple of that of the true coefficients on the same values."""
    models = [(model, order, order) for model in ("ar", "ma") for order in ORDERS]
    models_and_orders = [*models, *(("arima", 2 * half, (half, 0, half)) for half in (1, 2))]
    rows = []
    for run, x in enumerate(design.series("arima", _FEW, phi=PHI, d=0, theta=THETA)):
        truth = replace(fit_arima(x, order=(1, 0, 1)), ar=np.array([PHI]), ma=np.array([THETA]), constant=None)
        least = backtest(x, lambda _, truth=truth: truth).mase
        for model, parameters, order in models_and_orders:
            rows.append((model, parameters, run, backtest(x, model, order=order).mase / least, PHI, THETA))
    return pd.DataFrame(rows, columns=["model", "parameters", "run", "relative_error", "phi", "theta"])


def hidden_structure(design: Design) -> pd.DataFrame:
    """The logistic map beside white noise. The slower forecasts are made for the first realisations only."""
    rows = []
    for signal, parameters in (("white_noise", {}), ("logistic", {"r": 4.0})):
        for run, x in enumerate(design.series(signal, 2 * _MANY, **parameters)):
            errors = [backtest(x, model).mase if run < _FEW else math.nan for model in ("arima", "lma")]
            rows.append((signal, run, LJUNG_BOX_LAG, ljung_box(x, LJUNG_BOX_LAG).p_value, design.wpe(x), *errors))
    return pd.DataFrame(rows, columns=["signal", "run", "lag", "ljung_box_p", "wpe", "mase_arima", "mase_lma"])


def _examples(design: Design) -> dict[str, pd.DataFrame]:
    """The first realisation of each signal, before and after differencing."""
    first = {signal: next(design.series(signal, 1)) for signal in SUMS}
    examples = {(signal, d): np.diff(x, d) for signal, x in first.items() for d in sorted({0, SUMS[signal]})}
    examples["logistic", 0] = next(design.series("logistic", 1, r=4.0))
    series, correlations = [], []
    for (signal, d), x in examples.items():
        label, found = {"signal": signal, "differences": d}, correlogram(x, LJUNG_BOX_LAG)
        series.append(pd.DataFrame(label | {"t": d + 1 + np.arange(len(x[:_SHOWN])), "value": x[:_SHOWN]}))
        correlations.append(pd.DataFrame(label | {"lag": 1 + np.arange(LJUNG_BOX_LAG)} | vars(found)))
    return {"box_jenkins_series": pd.concat(series), "box_jenkins_correlations": pd.concat(correlations)}


def run(seed: int, length: int, word_length: int) -> dict[str, pd.DataFrame]:
    design = Design(seed, min(max(length, SHORTEST), LONGEST), word_length)
    return {
        "box_jenkins_order_runs": differencing(design).assign(length=design.length, word_length=word_length),
        "box_jenkins_equivalence_runs": equivalences(design),
        "box_jenkins_parsimony_runs": parsimony(design),
        "box_jenkins_logistic_runs": hidden_structure(design),
        **_examples(design),
    }
