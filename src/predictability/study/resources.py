"""Memory and time to ask a cluster for, from the size of the work. Each retry doubles both."""

import math
from dataclasses import dataclass

from predictability.study import grid
from predictability.study.plan import Plan, Slice
from predictability.study.tasks import FromFile

_BASE_MB = 1_200  # Python, the libraries, and room to compile the kernels
_BASE_MINUTES = 10
_SECONDS_A_SERIES, _SECONDS_A_VALUE = 2.0, 1e-4  # several times what the slowest job takes on one slow core
_COPIES_TO_ANALYSE, _COPIES_TO_READ = 40, 10  # the memory that a series takes, in units of its own size


@dataclass(frozen=True)
class Request:
    megabytes: float
    minutes: float

    def mem_mb(self, attempt: int) -> int:
        return math.ceil(self.megabytes * 2 ** (attempt - 1))  # type: ignore[no-any-return]

    def runtime(self, attempt: int) -> int:
        return math.ceil(self.minutes * 2 ** (attempt - 1))  # type: ignore[no-any-return]


def _fits(part: Slice, model: str) -> float:
    """How many times the model is fitted to each series of the slice."""
    if model not in part.signal.fitted:
        return 0
    options, fractions = part.signal.fitted[model].options, part.signal.train_fractions
    strides = [stride for stride in options.get("refit_every", []) if stride]
    refits = part.signal.length * (1 - min(fractions)) / min(strides) if strides else 1
    return grid.size(options) * len(fractions) * max(refits, 1)


def batch_request(plan: Plan, name: str, forecast_job: str = "") -> Request:
    models = plan.batches[name].forecast_jobs[forecast_job] if forecast_job else []
    stored, working, seconds = 0.0, 0, 0.0
    for part in plan.batches[name].slices:
        signal, count = part.signal, part.stop - part.start
        forecasts = sum(grid.size(one.options) for one in signal.fitted.values()) * len(signal.train_fractions)
        stored += count * signal.length * (1 + forecasts + signal.bytes_of_fits / 8)
        passes = sum(_fits(part, model) for model in models) if models else signal.rows / signal.count
        seconds += count * passes * (_SECONDS_A_SERIES + _SECONDS_A_VALUE * signal.length)
        copies = _COPIES_TO_ANALYSE
        if isinstance(signal.source, FromFile):  # it is read whole
            copies += _COPIES_TO_READ * signal.count
        working = max(working, copies * signal.length)
    return Request(_BASE_MB + 8 * (2 * stored + working) / 1e6, _BASE_MINUTES + seconds / 60)


def study_request(plan: Plan) -> Request:
    """For the jobs that see every row."""
    rows = sum(signal.rows for signal in plan.signals)
    kilobytes_a_row = 40 if plan.config.word_length_scan else 10
    return Request(_BASE_MB + rows * kilobytes_a_row / 1e3, _BASE_MINUTES + rows / 5_000 + len(plan.signals) / 10)
