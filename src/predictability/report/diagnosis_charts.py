"""The charts of a diagnosis, as the data that its page draws. Each names its `kind`, which picks the drawing."""

import math

import numpy as np

from predictability.diagnosis import Diagnosis
from predictability.diagnosis.checking import Checks
from predictability.diagnosis.identification import Identification
from predictability.numerics.arrays import FloatArray
from predictability.report.chart_data import VALUE_DIGITS, Chart, axis, rounded, trace
from predictability.report.diagnosis_words import forecast_rows, outlier_name
from predictability.report.outlook import level_name
from predictability.series import Times

_STRETCHES = 3000  # of a long trace; up to twice as many values are each drawn
_MOST_PAIRS = 3000  # of a lag plot
_HORIZONS_BEFORE, _FEWEST_BEFORE, _MOST_BEFORE = 4, 60, 3000  # values shown before the forecast
_DERIVED_DIGITS = 5  # of logarithms and residuals, whose digits never end
_CORRELATION_DECIMALS = 3
_MINUS = "\N{MINUS SIGN}"


def diagnosis_charts(diagnosis: Diagnosis) -> dict[str, dict[str, Chart]]:
    """By figure, and then by the chart's id on the page. A figure that has nothing to show is left out."""
    figures = {"forecast": {"outlook": _forecast(diagnosis)}, "series": _stages(diagnosis)}
    if found := diagnosis.identification:
        figures["lags"] = _lag_plots(diagnosis, found)
        figures["correlations"] = _correlograms(found, diagnosis.period)
    if diagnosis.checks:
        figures["residuals"] = _residuals(diagnosis, diagnosis.checks)
    return figures


def _forecast(diagnosis: Diagnosis) -> Chart:
    ahead, length = diagnosis.forecast, len(diagnosis.series)
    before = min(max(_HORIZONS_BEFORE * len(ahead.value), _FEWEST_BEFORE), _MOST_BEFORE, length)
    return {
        "kind": "forecast",
        "axis": axis(diagnosis.times, np.arange(length - before, length + len(ahead.value))),
        "recent": rounded(diagnosis.series[-before:], VALUE_DIGITS),
        "lines": [rounded(line, VALUE_DIGITS) for line in (ahead.value, ahead.low, ahead.high)],
        "steps": [[step.forecast, step.low, step.high] for step in forecast_rows(diagnosis)],
        "level": level_name(ahead.level),
    }


def _digits(diagnosis: Diagnosis) -> int:
    """Of the values that are modelled."""
    return _DERIVED_DIGITS if diagnosis.log else VALUE_DIGITS


def _trace(title: str, noun: str, x: FloatArray, times: Times | None, digits: int) -> Chart:
    chart, _ = trace(x, times, _STRETCHES, digits)
    return chart | {"kind": "trace", "title": title, "noun": noun}


def _series(diagnosis: Diagnosis) -> Chart:
    chart, starts = trace(diagnosis.series, diagnosis.times, _STRETCHES)
    rings = [
        {
            "place": int(np.searchsorted(starts, outlier.position, side="right")) - 1,
            "value": float(diagnosis.series[outlier.position]),
            "text": f"outlier: {outlier_name(diagnosis, outlier)}",
        }
        for outlier in diagnosis.outliers
    ]
    title = "The series, with its outliers ringed" if rings else "The series"
    return chart | {"kind": "trace", "title": title, "noun": "value", "rings": rings}


def _differences(diagnosis: Diagnosis) -> list[str]:
    return ["over a season"] * diagnosis.seasonal_order[1] + [[], ["once"], ["twice"]][diagnosis.order[1]]


def _stages(diagnosis: Diagnosis) -> dict[str, Chart]:
    times, digits = diagnosis.times, _digits(diagnosis)
    charts = {"series": _series(diagnosis)}
    if diagnosis.log:
        charts["logarithm"] = _trace("Its logarithm", "log value", diagnosis.model.train, times, digits)
    if ways := _differences(diagnosis):
        title = f"Differenced {', and then '.join(ways)}"
        charts["differenced"] = _trace(title, "difference", diagnosis.differenced, times, digits)
    return charts


def _lag_plot(title: str, noun: str, x: FloatArray, times: Times | None, lag: int, digits: int) -> Chart:
    paired = lag + np.flatnonzero(~np.isnan(x[lag:]) & ~np.isnan(x[:-lag]))
    shown = np.sort(np.random.default_rng(0).permutation(paired)[:_MOST_PAIRS])  # even steps could alias a cycle
    return {
        "kind": "lags",
        "title": title,
        "noun": noun,
        "lag": lag,
        "pairs": len(paired),
        "axis": axis(times, shown) if len(shown) else None,
        "earlier": rounded(x[shown - lag], digits),
        "later": rounded(x[shown], digits),
    }


def _lag_plots(diagnosis: Diagnosis, found: Identification) -> dict[str, Chart]:
    noun = "log value" if diagnosis.log else "value"
    if _differences(diagnosis):
        noun = "difference"
    charts = {}
    for lag, r in enumerate(found.pearson, 1):
        title = f"Lag {lag}" if math.isnan(r) else f"Lag {lag}: r = {r:z.2f}".replace("-", _MINUS)
        charts[f"lag-{lag}"] = _lag_plot(title, noun, diagnosis.differenced, diagnosis.times, lag, _digits(diagnosis))
    return charts


def _correlogram(title: str, values: FloatArray, band: FloatArray, period: int) -> Chart:
    lines = {"values": values, "band": band}
    drawn = {name: line.round(_CORRELATION_DECIMALS).tolist() for name, line in lines.items()}
    return drawn | {"kind": "correlations", "title": title, "period": period}


def _correlograms(found: Identification, period: int) -> dict[str, Chart]:
    shown = found.correlogram
    return {
        "acf": _correlogram("ACF", shown.acf, shown.band, period),
        "pacf": _correlogram("PACF", shown.pacf, shown.band, period),
    }


def _residuals(diagnosis: Diagnosis, checks: Checks) -> dict[str, Chart]:
    x, times, shown = checks.residuals, diagnosis.times, checks.correlogram
    return {
        "residuals": _trace("Residuals", "residual", x, times, _DERIVED_DIGITS),
        "residual-acf": _correlogram("Their ACF", shown.acf, shown.band, diagnosis.period),
        "residual-lag": _lag_plot("Each against the last", "residual", x, times, 1, _DERIVED_DIGITS),
    }
