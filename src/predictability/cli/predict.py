"""`predictability predict`"""

from typing import Annotated

from typer import Option

from predictability.cli import options, shared
from predictability.cli.output import progress, say
from predictability.runtime.writing import check_outputs


@options.with_reader_options(without=("forecast", "forecasts"))
def predict(
    file: options.File,
    reader: options.Reader,
    horizon: Annotated[int, Option(metavar="H", help="How many steps ahead to forecast.")],
    level: options.Level = 0.9,
    quantile: Annotated[
        list[float] | None,
        Option(metavar="F", help="Add the column of this quantile, such as 0.95. Repeat it for several."),
    ] = None,
    total: Annotated[bool, Option("--total", help="Describe the sum over leads 1 to h in the row of lead h.")] = False,
    bounds: Annotated[
        tuple[float, float] | None,
        Option(metavar="LOW HIGH", help="The possible values. For an open end write -inf or inf."),
    ] = None,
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
    from predictability.cli.predictions import render
    from predictability.prediction.request import Request
    from predictability.prediction.table import predict_dataset
    from predictability.report.outlook import failures
    from predictability.report.sentences import model_titles
    from predictability.report.writing import draw_predictions, title_of

    with shared.naming_options():
        settings = Settings(horizon, periods=choose_periods(period or None), models=choose_models(model or None))
        request = Request.of(level, quantile, total, bounds)
    dataset = shared.read_input(file, reader, horizon)
    count = len(dataset.series)
    shared.compile_kernels(jobs)
    with progress("Forecasting", count) as advance:
        predictions = predict_dataset(dataset, settings, request, jobs=jobs, on_progress=advance)

    if report:  # first, as a reader of standard output may close it early
        shared.deliver(
            draw_predictions(dataset, settings, predictions, request, title_of(file), jobs, progress), report
        )
    if format is not options.Format.table:
        for line in failures([series.name for series in dataset.series], predictions, model_titles(settings)):
            say(line)
    shared.deliver(render(dataset, predictions, model_titles(settings), request, format), output, format)
