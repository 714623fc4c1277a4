"""`predictability assess`"""

from typing import Annotated

from typer import Option

from predictability.cli import options, shared
from predictability.cli.output import progress, say
from predictability.errors import PredictabilityError
from predictability.runtime.writing import check_outputs


@options.with_reader_options()
def assess(
    reader: options.Reader,
    file: Annotated[str | None, options.FILE_ARGUMENT] = None,
    horizon: Annotated[
        int | None, Option(metavar="H", help="Score leads 1 to H; by default 1, or as far as your forecasts reach.")
    ] = None,
    by_lead: Annotated[bool, Option("--by-lead", help="A row for each lead, in place of their mean.")] = False,
    window: Annotated[int | None, Option(metavar="N", help="A row for each stretch of N steps.")] = None,
    every: Annotated[int | None, Option(metavar="M", help="Steps from one stretch to the next; by default N.")] = None,
    period: options.Period = None,
    model: options.Model = None,
    format: options.OutputFormat = None,
    output: options.Output = None,
    report: options.Report = None,
    jobs: options.Jobs = None,
    word_length: Annotated[
        int | None, Option(metavar="N", help="Values in an ordinal pattern, 2 to 20; by default set by the length.")
    ] = None,
    delay: Annotated[int, Option(metavar="N", help="Steps between the values of a pattern.")] = 1,
    train_fraction: Annotated[
        float | None, Option(metavar="F", help="Share of each series that models are fitted on; usually 0.9.")
    ] = None,
) -> None:
    """Tell how predictable each series in FILE is, which model to use, and whether your forecast can be improved.

    Columns that you do not name are inferred, and the command says what it took for what.
    """
    inputs = shared.input_files(file, reader)
    if file is None and reader.get("forecasts") is None:
        raise PredictabilityError("name a FILE, or a table of forecasts with --forecasts")
    output, format = shared.destination(output, format)
    check_outputs(inputs, {"--output": output, "--report": report})

    from predictability.assessment.settings import Settings, choose_models, choose_periods
    from predictability.assessment.windows import Windows
    from predictability.cli.results import render
    from predictability.report.catalogue import pooled_verdicts
    from predictability.report.writing import assess_and_draw, title_of

    with shared.naming_options():
        periods, models = choose_periods(period or None), choose_models(model or None)
        settings = Settings(horizon, by_lead, periods, models, word_length, delay, train_fraction)
        windows = Windows.checked(window, every)
    dataset = shared.read_input(file, reader)
    shared.compile_kernels(jobs)
    results, page = assess_and_draw(dataset, settings, windows, title_of(inputs[0]) if report else None, jobs, progress)

    if report:  # first, as a reader of standard output may close it early
        shared.deliver(page, report)
    only_rows = format is not options.Format.table  # which have no place for what holds over all series
    if only_rows and not windows and None not in results.pooled:
        for line in pooled_verdicts(results):
            say(line)
    shared.deliver(render(results, format), output, format)
