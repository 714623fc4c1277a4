"""`pr.predict`"""

from collections.abc import Iterable
from os import PathLike
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

    from predictability.assessment.settings import Choices
    from predictability.forecast.seasons import Period


def predict(
    data: object,
    horizon: int,
    *,
    level: float = 0.9,
    quantiles: float | Iterable[float] | None = None,
    total: bool = False,
    bounds: tuple[float | None, float | None] | None = None,
    period: "Period" = None,
    models: "Choices" = None,
    report: str | PathLike[str] | None = None,
    jobs: int | None = None,
    **options: Any,
) -> "pd.DataFrame":
    """The next `horizon` values of each series, from the model that `assess` advises, fitted on all of it.

    It takes the data and the reader's options that `assess` takes. The result has a row for each series and lead:
    `time`, `forecast` (the median), `mean`, `low` and `high`, which should hold a share `level` of outcomes, and
    `model`. A series that cannot be forecast has empty figures and a `reason`.

    `quantiles` adds columns such as `q0.95`. With `total`, the row of lead h describes the sum over leads 1 to h. No
    step's value lies outside `bounds`, of which either may be None. `report` names a page to write.

    `known` names columns whose values ahead are given, in the table `future` or in rows that have no value yet. `past`
    names columns that are known only up to the present, and `holidays` a country such as "US" or "DE-HE".
    """
    from predictability.assessment.settings import Settings, choose_models, choose_periods
    from predictability.forecast.contract import check_horizon
    from predictability.prediction.request import Request
    from predictability.prediction.table import predict_dataset, prediction_frame
    from predictability.reading import load
    from predictability.reading.frames import as_given
    from predictability.reading.horizon import for_horizon
    from predictability.report.writing import checked_report, draw_predictions, title_of
    from predictability.runtime.writing import write_atomically

    settings = Settings(check_horizon(horizon), periods=choose_periods(period), models=choose_models(models))
    request = Request.of(level, quantiles, total, bounds)
    path = checked_report(report, data, options.get("future"))
    dataset = for_horizon(load(data, **options), horizon)
    predictions = predict_dataset(dataset, settings, request, jobs=jobs)
    if path:
        write_atomically(path, draw_predictions(dataset, settings, predictions, request, title_of(data), jobs))
    return as_given(prediction_frame(dataset, predictions, request), dataset, data)
