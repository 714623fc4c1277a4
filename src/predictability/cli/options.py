"""The options that the commands share."""

import inspect
from collections.abc import Callable, Collection
from contextlib import ExitStack
from dataclasses import Field, fields
from enum import StrEnum
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from predictability.reading.options import Options, Several


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


Period = Annotated[
    list[int] | None,
    Option("--period", metavar="N", help="A season, in steps; may be repeated; 1 for none. By default it is found."),
]
Model = Annotated[list[str] | None, Option("--model", metavar="NAME", help="A model to choose among; may be repeated.")]
OutputFormat = Annotated[
    Format | None, Option("--format", help="By default a table, or what the name of --output implies.")
]
Output = Annotated[Path | None, Option("--output", "-o", metavar="PATH", help="Write the results here.")]
Jobs = Annotated[
    int | None, Option("--jobs", "-j", metavar="N", min=1, max=1024, help="Processes; by default one a core.")
]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Work on the Dask cluster of this scheduler, or scheduler file.")
]
FILE_ARGUMENT = Argument(metavar="FILE", help="CSV, TSV, text columns, xlsx, Parquet or npy; - for standard input.")
File = Annotated[str, FILE_ARGUMENT]
Level = Annotated[float, Option(metavar="F", help="Share of outcomes that an interval should hold.")]
Report = Annotated[Path | None, Option("--report", metavar="PATH.html", help="Also write a page with the evidence.")]
Reader = dict[str, Any]  # the reader's options, as keywords of `load`
Command = Callable[..., None]


def with_reader_options(without: Collection[str] = ()) -> Callable[[Command], Command]:
    """Give a command the reader's options, after its own. It receives them together, in its parameter `reader`."""
    added = [_parameter(option) for option in fields(Options) if option.name not in without]

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(**arguments: Any) -> None:
            reader = {parameter.name: arguments.pop(parameter.name) for parameter in added}
            command(reader=reader, **arguments)

        return _with_parameters(run, added)

    return decorate


def with_scheduler(command: Command) -> Command:
    """Give a command the option that sends its series to a cluster."""

    @wraps(command)
    def run(scheduler: str | None, **arguments: Any) -> None:
        with ExitStack() as stack:
            if scheduler is not None:
                from predictability.cli.cluster import on_cluster  # loads joblib

                stack.enter_context(on_cluster(scheduler))
            command(**arguments)

    added = inspect.Parameter("scheduler", inspect.Parameter.KEYWORD_ONLY, default=None, annotation=Scheduler)
    return _with_parameters(run, [added])


def _with_parameters(command: Command, added: list[inspect.Parameter]) -> Command:
    own = [parameter for parameter in inspect.signature(command).parameters.values() if parameter.name != "reader"]
    command.__signature__ = inspect.Signature([*own, *added])  # type: ignore[attr-defined]
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in (*own, *added)}
    return command


def _parameter(option: Field[Any]) -> inspect.Parameter:
    about = option.metadata
    forms: dict[Any, Any] = {Several: list[str] | None, object: str | None}
    declared = Option(about["flag"], metavar=about["metavar"] or None, help=about["help"])
    return inspect.Parameter(
        option.name,
        inspect.Parameter.KEYWORD_ONLY,
        default=False if option.type is bool else None,
        annotation=Annotated[forms.get(option.type, option.type), declared],
    )
