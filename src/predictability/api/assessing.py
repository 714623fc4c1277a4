"""`pr.assess`"""

from os import PathLike
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

    from predictability.assessment.settings import Choices
    from predictability.forecast.seasons import Period
    from predictability.reading.options import Several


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
    known: "Several | None" = None,
    past: "Several | None" = None,
    holidays: str | None = None,
    window: int | None = None,
    every: int | None = None,
    report: str | PathLike[str] | None = None,
    jobs: int | None = None,
    **options: Any,
) -> "pd.DataFrame":
    """A row for each series in an array, a Series, a DataFrame, a dict of arrays or a file.

    Errors are means over leads 1 to `horizon`, which is 1 unless your forecasts reach further; `by_lead` gives a row
    for each lead. `forecast` names columns of your own one-step forecasts, and `forecasts` is a table of cutoffs.
    Each of those gets a row, and `attrs["pooled"]` its verdict over all series. `period` overrides the seasons, and
    `models` lists names or your own functions. `jobs` is the most processes to use, by default one for each core.

    `known` and `past` name columns that may help, and `holidays` a country; `worth` is the share of the floor that they
    remove. `window` gives a row for each stretch of so many steps, `every` steps apart. `report` names a page to write.

    Other keywords are the reader's: `values`, `time` and `id` name columns, and are inferred if left out;
    `attrs["notes"]` says how. A series that cannot be assessed gets a row with a `reason`.
    """
    from predictability.assessment.settings import Settings, choose_models, choose_periods
    from predictability.assessment.windows import Windows
    from predictability.reading import load
    from predictability.reading.frames import as_given
    from predictability.report.writing import assess_and_draw, checked_report, title_of
    from predictability.runtime.writing import write_atomically

    settings = Settings(
        horizon, by_lead, choose_periods(period), choose_models(models), word_length, delay, train_fraction
    )
    windows, tables = Windows.checked(window, every), (options.get("forecasts"), options.get("future"))
    path = checked_report(report, data, *tables)
    source = tables[0] if data is None else data
    dataset = load(data, known=known, past=past, holidays=holidays, **options)
    results, page = assess_and_draw(dataset, settings, windows, title_of(source) if path else None, jobs)
    if path:
        write_atomically(path, page)
    return as_given(results.frame(), dataset, source)
