"""A forecast and its interval in words and figures, for the terminal and the page alike."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from predictability.numerics.arrays import FloatArray
from predictability.prediction.request import quantile_column
from predictability.prediction.series import Prediction
from predictability.report.catalogue import short_name, tally
from predictability.report.formats import listed, precise, steps_and_span, time_labels
from predictability.report.sentences import Titles, for_readers
from predictability.series import Times

_DIGITS = 10  # an interval is this many times as wide as the last but one digit shown


class Step(NamedTuple):
    time: str  # empty if the series has none
    lead: str
    forecast: str
    low: str
    high: str
    mean: str = ""  # if it is known beside the median


def _spread(low: FloatArray, high: FloatArray) -> float:
    return float(high[0] - low[0]) / _DIGITS


def forecast_steps(
    times: Times | None, length: int, value: FloatArray, low: FloatArray, high: FloatArray
) -> list[Step]:
    """What follows a series of `length` steps, to as many digits as the interval warrants."""
    figures, spread = np.array([value, low, high]), _spread(low, high)
    if np.isfinite(figures).all() and not (figures % 1).any():
        spread = _DIGITS  # whole numbers need no decimals
    labels = time_labels(times, length + np.arange(len(value))) if times else [""] * len(value)
    return [
        Step(label, str(lead), *(precise(one, spread) for one in row))
        for lead, (label, row) in enumerate(zip(labels, figures.T, strict=True), 1)
    ]


def predicted_steps(times: Times | None, length: int, prediction: Prediction) -> list[Step]:
    ahead = prediction.outlook
    steps = forecast_steps(times, length, ahead.median, ahead.low, ahead.high)
    spread = _spread(ahead.low, ahead.high) or abs(float(ahead.mean[0] - ahead.median[0]))
    return [step._replace(mean=precise(mean, spread)) for step, mean in zip(steps, ahead.mean, strict=True)]


def quantile_cells(prediction: Prediction) -> dict[str, list[str]]:
    """By the name of its column, each quantile that was asked for."""
    ahead = prediction.outlook
    return {
        quantile_column(share): [step.forecast for step in forecast_steps(None, 0, values, ahead.low, ahead.high)]
        for share, values in ahead.quantiles.items()
    }


def level_name(level: float) -> str:
    return f"{100 * level:g}%"


def first_and_last(steps: Sequence[Step], level: float) -> str:
    parts = [
        f"{step.forecast} ({step.low} to {step.high}) " + (f"for {step.time}" if step.time else f"at step {step.lead}")
        for step in dict.fromkeys([steps[0], steps[-1]])
    ]
    return f"Forecast with {level_name(level)} intervals: {'; '.join(parts)}."


def seasons(times: Times | None, periods: Sequence[int]) -> str:
    lengths = listed([steps_and_span(times, period) for period in periods])
    return f"a season of {lengths}" if len(periods) == 1 else f"seasons of {lengths}"


def why_not(prediction: Prediction, titles: Titles) -> str:
    """A reason that begins with a model's name is that model's own message, which stays in the table."""
    if prediction.reason.partition(":")[0] in titles:
        return "no model could be fitted; the column 'reason' of the results has their messages"
    return for_readers(prediction.reason)


def method(times: Times | None, prediction: Prediction, titles: Titles) -> str:
    if prediction.reason:
        return f"No forecast: {why_not(prediction, titles)}."
    text = f"Forecast by {titles[prediction.model]}"
    return f"{text}; the series has {seasons(times, prediction.periods)}." if prediction.periods else f"{text}."


def models_used(predictions: Sequence[Prediction], titles: Titles) -> list[str]:
    used = [titles[one.model] for one in predictions if not one.reason]
    return [f"Forecasts of {len(used):,} series, by {tally(used)}."] if used else []


def failures(names: Sequence[str], predictions: Sequence[Prediction], titles: Titles) -> list[str]:
    failed = [
        (short_name(name), why_not(one, titles)) for name, one in zip(names, predictions, strict=True) if one.reason
    ]
    if not failed:
        return []
    name, reason = failed[0]
    which = name if len(failed) == 1 else f"{len(failed):,} series, such as {name}"
    return [f"No forecast for {which}: {reason}."]
