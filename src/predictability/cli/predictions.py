"""What `predict` prints."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from predictability.cli.options import Format
from predictability.cli.output import wrapped
from predictability.cli.tables import MOST_LISTED, Printed, blocks, for_programs, table
from predictability.prediction.request import Request
from predictability.prediction.series import Prediction
from predictability.prediction.table import prediction_frame
from predictability.reading import Dataset
from predictability.report import outlook
from predictability.report.catalogue import short_name
from predictability.report.formats import time_labels
from predictability.report.outlook import Step
from predictability.report.sentences import Titles
from predictability.series import Series, Times


def render(
    dataset: Dataset, predictions: Sequence[Prediction], titles: Titles, request: Request, format: Format
) -> str:
    if format is Format.table:
        return _for_people(dataset.series, predictions, titles, request)
    frame = prediction_frame(dataset, predictions, request)
    if frame["time"].dtype.kind not in "if":
        frame["time"] = _written_times(dataset.series, len(predictions[0].outlook.median))
    return for_programs(frame, format)


def _written_times(series: Sequence[Series], horizon: int) -> list[str | None]:
    @cache
    def future(times: Times | None, length: int) -> Sequence[str | None]:
        return time_labels(times, length + np.arange(horizon)) if times else [None] * horizon

    return [time for one in series for time in future(one.times, len(one.values))]


def _columns(steps: Sequence[Step]) -> list[Printed]:
    columns = [Printed(title, cells, title != "time") for title, *cells in zip(Step._fields, *steps, strict=True)]
    return [column for column in columns if any(column.cells)]


def _for_people(series: Sequence[Series], predictions: Sequence[Prediction], titles: Titles, request: Request) -> str:
    pairs = list(zip(series, predictions, strict=True))
    made = [(one, prediction) for one, prediction in pairs if not prediction.reason]
    parts = []
    if len(series) <= MOST_LISTED:
        for one, prediction in pairs:
            lines = [wrapped(f"{one.name}: {outlook.method(one.times, prediction, titles)}")]
            if not prediction.reason:
                steps = outlook.predicted_steps(one.times, len(one.values), prediction)
                quantiles = [Printed(*column) for column in outlook.quantile_cells(prediction).items()]
                lines += table([*_columns(steps), *quantiles])
            parts.append(lines)
    else:
        summary = outlook.models_used(predictions, titles) + outlook.failures(
            [one.name for one in series], predictions, titles
        )
        parts += [list(map(wrapped, summary)), _ends(made[: MOST_LISTED // 2])]
        parts.append(["For every series and lead, pass --output forecasts.csv or --report report.html."])
    if made:
        meaning = "An outcome is as likely to lie above the forecast as below it"
        meaning += f", and {outlook.level_name(request.level)} should lie between low and high. "
        meaning += "Each row is the total up to its time." if request.total else "For sums over time, pass --total."
        parts.append([wrapped(meaning)])
    return blocks(*parts)


def _ends(made: Sequence[tuple[Series, Prediction]]) -> list[str]:
    """The first and the last lead of each."""
    names, ends = [], []
    for one, prediction in made:
        steps = outlook.predicted_steps(one.times, len(one.values), prediction)
        for step in dict.fromkeys([steps[0], steps[-1]]):
            names.append(short_name(one.name))
            ends.append(step)
    if not ends:
        return []
    return [f"The first {len(made)}:", *table([Printed("series", names, numeric=False), *_columns(ends)])]
