"""`predictability predict`"""

from functools import partial
from typing import Annotated

from typer import Option

from predictability.cli import options, shared
from predictability.cli.output import check_outputs, progress, say


@options.with_reader_options(without=("forecast", "forecasts"))
def predict(
    file: options.File,
    reader: options.Reader,
    horizon: Annotated[int, Option(metavar="H", help="How many steps ahead to forecast.")],
    level: options.Level = 0.9,
    period: options.Period = None,
    model: options.Model = None,
    format: options.OutputFormat = None,
    output: options.Output = None,
    report: options.Report = None,
    jobs: options.Jobs = None,
) -> None:
    """Forecast each series in FILE with the model that suits it, with dates and an interval.

    Columns that you do not name are inferred, and the command says what it took for what.
    """
    output, format = shared.destination(output, format)
    check_outputs(shared.input_files(file, reader), {"--output": output, "--report": report})

    from predictability.assessment.settings import Settings, choose_models, choose_periods
    from predictability.assessment.table import assess_dataset
    from predictability.cli.predictions import render
    from predictability.prediction.series import check_level
    from predictability.prediction.table import predict_dataset
    from predictability.report.assessment import prediction_page
    from predictability.report.evidence import summarise_evidence
    from predictability.report.outlook import failures
    from predictability.report.sentences import model_titles

    with shared.naming_options():
        settings = Settings(horizon, periods=choose_periods(period or None), models=choose_models(model or None))
        check_level(level)
    dataset = shared.read_input(file, reader, horizon)
    count = len(dataset.series)
    shared.compile_kernels(jobs)
    with progress("Forecasting", count) as advance:
        predictions = predict_dataset(dataset, settings, level, jobs=jobs, on_progress=advance)

    if report:  # first, as a reader of standard output may close it early
        summarise = partial(summarise_evidence, settings=settings, count=count, predict=False)
        with progress("Assessing", count) as advance:
            results = assess_dataset(dataset, settings, jobs=jobs, summarise=summarise, on_progress=advance)
        shared.deliver(prediction_page(results, predictions, level, shared.source_name(file)), report)
    if format is not options.Format.table:
        for line in failures([series.name for series in dataset.series], predictions):
            say(line)
    shared.deliver(render(dataset, predictions, model_titles(settings), level, format), output, format)
