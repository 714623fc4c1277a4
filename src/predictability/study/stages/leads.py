"""The error of a few series at each lead. One step cannot tell chaos from a cycle."""

from collections.abc import Iterator, Sequence

import numpy as np

from predictability.assessment.columns import Row
from predictability.backtesting import split_point
from predictability.errors import failure_reason
from predictability.forecast import load_model
from predictability.forecast.contract import outcomes
from predictability.numerics.arrays import FloatArray, observed
from predictability.study.stages.generate import Record
from predictability.study.tasks import Leads, Task

_ORIGINS = {"lma": 200, "local_linear": 40}  # spread over the test part; the second model is slow to iterate
_HORIZON = 400  # steps: the slowest built-in flow has lost its start by then
FEWEST_LEADS = 3  # for a slope
_RESOLUTION = 1e-9  # of the series' typical deviation: a smaller error is rounding


def _typical(errors: FloatArray, unit: float) -> float:
    """The geometric mean. Its logarithm grows at the Lyapunov exponent, where that of the mean grows faster."""
    sizes = observed(np.abs(errors))
    return float(np.exp(np.log(np.maximum(sizes, _RESOLUTION * unit)).mean())) if len(sizes) else np.nan


def error_by_lead(x: FloatArray, model: str, train_fraction: float) -> FloatArray:
    """Typical errors from lead 1, as a share of that of always forecasting the training part's median."""
    split = split_point(len(x), train_fraction)
    horizon = min(_HORIZON, (len(x) - split) // 2)
    deviations = observed(x[:split])
    if horizon < FEWEST_LEADS or not len(deviations) or not np.ptp(deviations):
        return np.empty(0)
    deviations = deviations - np.median(deviations)
    unit = _typical(deviations[deviations != 0], 0.0)
    origins = np.unique(np.linspace(split, len(x) - horizon, _ORIGINS[model]).astype(np.int64))
    errors = load_model(model).fit(x[:split]).from_origins(x, origins, horizon) - outcomes(x, origins, horizon)
    return np.array([_typical(at_lead, unit) / unit for at_lead in errors])


def _rows(record: Record, leads: Leads) -> Iterator[Row]:
    if record.index not in leads.chosen or record.series.problem:
        return
    for model in _ORIGINS:
        try:
            errors = error_by_lead(record.series.values, model, leads.train_fraction)
        except Exception as error:
            failure_reason(error)  # a model that cannot be fitted has no curve
            continue
        for lead, size in enumerate(errors, 1):
            yield {"source": record.series.name, "model": model, "lead": lead, "error": size}


def follow_leads(records: Sequence[Record], task: Task[Leads]) -> dict[str, list[Row]]:
    pairs = zip(records, task.each(), strict=True)
    return {"error_by_lead": [row for record, leads in pairs for row in _rows(record, leads)]}
