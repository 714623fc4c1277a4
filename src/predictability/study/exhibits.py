"""The stretches of a series that figures show, as rows of tables."""

import numpy as np

from predictability.assessment.columns import Row
from predictability.assessment.runs import Run
from predictability.assessment.series import Assessment
from predictability.entropy import sliding_entropy
from predictability.numerics.arrays import FloatArray
from predictability.systems import REGIMES

_TRACE = 200  # values from the start of a series
_EXCERPT = 60  # test values, with their forecasts
_SLIDES, _REGIME_VALUES = 600, 20_000  # about so many windows and values of a switching series


def _sliding(row: Row, x: FloatArray) -> dict[str, list[Row]]:
    bounds, name = REGIMES.bounds(len(x)), row["series"]
    window = int(bounds[1]) // 3
    if window <= (row["word_length"] - 1) * row["delay"]:
        return {}
    slide = sliding_entropy(x, window, row["word_length"], row["delay"], step=max(len(x) // _SLIDES, 1))
    shown = np.arange(0, len(x), max(len(x) // _REGIME_VALUES, 1))
    return {
        "sliding": [
            {"series": name, "window": window, "t": stop - window / 2, "pe": pe, "wpe": wpe}
            for stop, pe, wpe in zip(slide.stop, slide.pe, slide.wpe, strict=True)
        ],
        "regimes": [
            {"series": name, "regime": regime, "start": start, "stop": stop, "wpe": np.median(slide.wpe[inside])}
            for regime, start, stop in zip(REGIMES.regimes, bounds[:-1], bounds[1:], strict=True)
            if (inside := (slide.stop - window >= start) & (slide.stop <= stop)).any()
        ],
        "regime_values": [{"series": name, "t": t, "value": x[t]} for t in shown],
    }


def exhibits(row: Row, assessment: Assessment) -> dict[str, list[Row]]:
    x, times = assessment.series.values, assessment.origins.test[:_EXCERPT]
    if row["family"] == "switching":
        return _sliding(row, x)
    name = row["series"]
    return {
        "traces": [{"series": name, "t": t, "value": value} for t, value in enumerate(x[:_TRACE])],
        "forecasts": [
            {"series": name, "model": model, "t": t, "actual": x[t], "forecast": value}
            for model, run in assessment.runs.items()
            if isinstance(run, Run)
            for t, value in zip(times, run.test[0], strict=False)
        ],
    }
