"""One model, or the combination with its members, on every series of a batch."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from predictability.assessment.origins import Origins, plan_origins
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
    options: str = ""  # as `grid.label` spells them


Outcomes = dict[str, dict[Setting, Run | Failure]]  # of one series, by model


def _outcomes(series: Series, tasks: Sequence[Forecasting]) -> Outcomes:
    @cache  # the origins keep each fit
    def origins(train_fraction: float) -> Origins:
        return plan_origins(series, 1, train_fraction)

    def outcome(task: Forecasting, train_fraction: float, options: grid.Point) -> Run | Failure:
        try:
            model = load_model(load_function(task.function, task.folder) if task.function else task.model)
            seed_global_streams(zlib.crc32(series.name.encode()))
            return run_model(model, origins(train_fraction), **options)
        except Exception as error:
            return Failure(failure_reason(error))

    return {
        task.model: {
            Setting(fraction, grid.label(options)): outcome(task, fraction, options)
            for fraction in task.train_fractions
            for options in grid.points(task.options)
        }
        for task in tasks
    }


def forecast_batch(records: Sequence[Record], task: Task[list[Forecasting]]) -> list[Outcomes]:
    pairs = zip(records, task.each(), strict=True)
    return [{} if record.series.problem else _outcomes(record.series, tasks) for record, tasks in pairs]
