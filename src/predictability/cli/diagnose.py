"""`predictability diagnose`"""

import re
from typing import TYPE_CHECKING, Annotated

from typer import Option

from predictability.cli import options, shared
from predictability.cli.output import compilation_progress, wrapped
from predictability.errors import PredictabilityError
from predictability.runtime.writing import check_outputs

if TYPE_CHECKING:
    from predictability.reading import Dataset
    from predictability.series import Series

_MOST_NAMES = 8  # in a message


@options.with_reader_options(without=("forecast", "forecasts", "known", "past", "future", "holidays"))
def diagnose(
    file: options.File,
    reader: options.Reader,
    series: Annotated[
        str | None, Option("--series", metavar="NAME", help="The series to diagnose, if the file has several.")
    ] = None,
    order: Annotated[
        str | None, Option("--order", metavar="P,D,Q", help="Fit this model; by default the search chooses.")
    ] = None,
    seasonal_order: Annotated[
        str | None, Option(metavar="P,D,Q", help="The orders of the season; by default the search chooses.")
    ] = None,
    period: Annotated[
        int | None, Option(metavar="N", help="The season, in steps; 1 for none. By default it is found.")
    ] = None,
    constant: Annotated[
        bool | None,
        Option(
            "--constant/--no-constant", help="With --order: a mean or a drift. By default only without differences."
        ),
    ] = None,
    log: Annotated[bool, Option("--log", help="Model the logarithm of the series.")] = False,
    steps: Annotated[int, Option(metavar="N", help="How far ahead to forecast.")] = 10,
    level: options.Level = 0.95,
    report: options.Report = None,
) -> None:
    """Choose an ARIMA model for one series in FILE, show why, and check whether it is enough.

    The steps are those of Box and Jenkins: stationarity, identification, fitting, checking and a forecast.
    """
    plain, seasonal = _parse_order("--order", order), _parse_order("--seasonal-order", seasonal_order)
    check_outputs([file], {"--report": report})
    chosen = _choose(shared.read_input(file, reader), series)

    from predictability.diagnosis import diagnose as diagnose_series
    from predictability.report.diagnosis_words import heading, summary

    with shared.naming_options(), compilation_progress():
        diagnosis = diagnose_series(
            chosen, plain, seasonal_order=seasonal, period=period, constant=constant, log=log, steps=steps, level=level
        )
    if report:  # first, as a reader of standard output may close it early
        from predictability.report.diagnosis import diagnosis_page

        shared.deliver(diagnosis_page(diagnosis, chosen.name), report)
    for line in (f"{chosen.name}: {heading(diagnosis)}.", *summary(diagnosis)):
        print(wrapped(line))


def _parse_order(option: str, text: str | None) -> list[int] | None:
    if text is None:
        return None
    if not (match := re.fullmatch(r"\(?(\d{1,9}),(\d{1,9}),(\d{1,9})\)?", text.replace(" ", ""))):
        raise PredictabilityError(f"{option} must be three whole numbers P,D,Q, such as 1,1,1; got {text!r}")
    return [int(number) for number in match.groups()]


def _choose(dataset: "Dataset", name: str | None) -> "Series":
    matches = [series for series in dataset.series if name in (None, series.name)]
    if len(matches) != 1:
        names = ", ".join(series.name for series in dataset.series[:_MOST_NAMES])
        if len(dataset.series) > _MOST_NAMES:
            names += ", ..."
        trouble = "diagnose takes one series" if name is None else f"no series is named {name!r}"
        raise PredictabilityError(f"{trouble}; choose with --value or --series from: {names}")
    if matches[0].problem:
        raise PredictabilityError(f"{matches[0].name}: {matches[0].problem}")
    return matches[0]
