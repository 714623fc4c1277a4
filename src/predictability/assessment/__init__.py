"""How predictable each of a user's series is, which model to use, and how good the user's forecast is."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

    from predictability.assessment.settings import Choices
    from predictability.forecast.seasons import Period


def assess(
    data: object = None,
    horizon: int | None = None,
    *,
    by_lead: bool = False,
    period: "Period" = None,
    models: "Choices" = None,
    word_length: int | None = None,
    delay: int = 1,
    train_fraction: float | None = None,
    jobs: int | None = None,
    **options: Any,
) -> "pd.DataFrame":
    """A row for each series in an array, a Series, a DataFrame, a dict of arrays or a file.

    Errors are means over leads 1 to `horizon`, which is 1 unless your forecasts reach further; `by_lead` gives a row
    for each lead. `forecast` names columns of your own one-step forecasts, and `forecasts` is a table of cutoffs.
    Each of those gets a row, and `attrs["pooled"]` its verdict over all series. `period` overrides the seasons, and
    `models` lists names or your own functions. `jobs` is the most processes to use, by default one for each core.

    Other keywords are the reader's: `values`, `time` and `id` name columns, and are inferred if left out;
    `attrs["notes"]` says how. A series that cannot be assessed gets a row with a `reason`.
    """
    # Workflow jobs import this package's other modules, and should not wait for pandas.
    from predictability.assessment.settings import Settings, choose_models, choose_periods
    from predictability.assessment.table import assess_dataset
    from predictability.reading import load
    from predictability.reading.frames import as_given

    settings = Settings(
        horizon, by_lead, choose_periods(period), choose_models(models), word_length, delay, train_fraction
    )
    dataset = load(data, **options)
    frame = assess_dataset(dataset, settings, jobs=jobs).frame()
    return as_given(frame, dataset, options.get("forecasts") if data is None else data)
