"""The recommended model's forecast of each of a user's series."""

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
    period: "Period" = None,
    models: "Choices" = None,
    jobs: int | None = None,
    **options: Any,
) -> "pd.DataFrame":
    """The next `horizon` values of each series, from the model that forecasts its end best, fitted on all of it.

    It takes the data and the reader's options that `assess` takes. The result has a row for each series and lead:
    `time`, `forecast` (the median), `mean`, `low` and `high`, which should hold a share `level` of outcomes, and
    `model`. A series that cannot be forecast has empty figures and a `reason`.

    `known` names columns whose values ahead are given, in the table `future` or in rows that have no value yet. `past`
    names columns that are known only up to the present, and `holidays` a country such as "US" or "DE-HE".
    """
    from predictability.assessment.settings import Settings, choose_models, choose_periods
    from predictability.forecast.contract import check_horizon
    from predictability.prediction.series import check_level
    from predictability.prediction.table import predict_dataset, prediction_frame
    from predictability.reading import load
    from predictability.reading.frames import as_given
    from predictability.reading.horizon import for_horizon

    settings = Settings(check_horizon(horizon), periods=choose_periods(period), models=choose_models(models))
    check_level(level)
    dataset = for_horizon(load(data, **options), horizon)
    return as_given(prediction_frame(dataset, predict_dataset(dataset, settings, level, jobs=jobs)), dataset, data)
