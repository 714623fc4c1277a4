"""One model on every series of a batch."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass

from predictability.assessment.origins import plan_origins
from predictability.assessment.runs import Failure, Run, run_model
from predictability.errors import failure_reason
from predictability.forecast import load_model
from predictability.runtime.plugins import load_function, seed_global_streams
from predictability.series import Series
from predictability.study import grid
from predictability.study.stages.generate import Record
from predictability.study.tasks import Forecasting, Task


@dataclass(frozen=True)
class Setting:
    train_fraction: float
    options: str  # as `grid.label` spells them


Outcomes = dict[Setting, Run | Failure]


def _outcome(series: Series, task: Forecasting, train_fraction: float, options: grid.Point) -> Run | Failure:
    try:
        model = load_model(load_function(task.function, task.folder) if task.function else task.model)
        seed_global_streams(zlib.crc32(series.name.encode()))
        return run_model(model, plan_origins(series, 1, train_fraction), **options)
    except Exception as error:
        return Failure(failure_reason(error))


def _outcomes(series: Series, task: Forecasting | None) -> Outcomes:
    if task is None or series.problem:
        return {}
    return {
        Setting(fraction, grid.label(options)): _outcome(series, task, fraction, options)
        for fraction in task.train_fractions
        for options in grid.points(task.options)
    }


def forecast_batch(records: Sequence[Record], task: Task[Forecasting | None]) -> list[Outcomes]:
    return [_outcomes(record.series, settings) for record, settings in zip(records, task.each(), strict=True)]
