"""Many series in, one long table of forecasts out."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from predictability.assessment.batches import map_series
from predictability.assessment.settings import Settings
from predictability.errors import PredictabilityError
from predictability.forecast.contract import MAX_FORECASTS
from predictability.prediction.request import Request, quantile_column
from predictability.prediction.series import Prediction, failed, predict_series
from predictability.series import Series

if TYPE_CHECKING:
    import pandas as pd

    from predictability.reading import Dataset

_USUAL_COLUMNS = 10


def predict_dataset(
    dataset: "Dataset",
    settings: Settings,
    request: Request,
    *,
    jobs: int | None = None,
    on_progress: Callable[[int], object] = lambda _: None,
) -> list[Prediction]:
    horizon = settings.horizon or 1
    if horizon * len(dataset.series) * max(len(request.quantiles) / _USUAL_COLUMNS, 1) > MAX_FORECASTS:
        raise PredictabilityError(
            f"horizon times series is more than the limit of {MAX_FORECASTS:,}, which is lower with over "
            f"{_USUAL_COLUMNS} quantiles; lower any of them"
        )
    work = partial(predict_series, settings=settings, request=request)
    return map_series(work, partial(failed, horizon=horizon), dataset.series, jobs, on_progress)


def future_times(series: Series, horizon: int) -> "pd.Index":
    """The user's dates or numbers; without any, positions counted from 0."""
    import pandas as pd

    positions = len(series.values) + np.arange(horizon)
    return series.times.as_given(positions) if series.times else pd.Index(positions)


def _time_column(series: Sequence[Series], horizon: int) -> "pd.Index":
    """A series whose rows have no step gets no times, lest numbers stand among the others' dates."""
    import pandas as pd

    timed = next((one for one in series if one.times), None)
    made: dict[object, pd.Index] = {}
    for one in series:
        if (one.times, len(one.values)) not in made:
            times = future_times(one if one.times or not timed else timed, horizon)
            made[one.times, len(one.values)] = times if one.times or not timed else times.where([False] * horizon)
    first, *rest = (made[one.times, len(one.values)] for one in series)
    return first.append(rest)


def prediction_frame(dataset: "Dataset", predictions: Sequence[Prediction], request: Request) -> "pd.DataFrame":
    import pandas as pd

    horizon = len(predictions[0].outlook.median)
    missing = np.full(horizon, np.nan)
    frame = pd.DataFrame(
        {
            "series": pd.Index([one.name for one in dataset.series]).repeat(horizon),
            "time": _time_column(dataset.series, horizon),
            "lead": np.tile(np.arange(1, horizon + 1), len(predictions)),
            "forecast": np.concatenate([one.outlook.median for one in predictions]),
            "mean": np.concatenate([one.outlook.mean for one in predictions]),
            "low": np.concatenate([one.outlook.low for one in predictions]),
            "high": np.concatenate([one.outlook.high for one in predictions]),
            **{
                quantile_column(share): np.concatenate(
                    [one.outlook.quantiles.get(share, missing) for one in predictions]
                )
                for share in request.quantiles
            },
            "model": pd.Index([one.model for one in predictions]).repeat(horizon),
            "reason": pd.Index([one.reason for one in predictions]).repeat(horizon),
            "notes": pd.Index([one.note for one in dataset.series]).repeat(horizon),
        }
    )
    frame.attrs["notes"] = list(dataset.notes)
    return frame
