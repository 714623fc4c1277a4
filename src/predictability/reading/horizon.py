"""Whether the known covariates reach as far as a forecast does."""

from dataclasses import replace

import numpy as np

from predictability.errors import PredictabilityError
from predictability.reading.assembly.future import padded
from predictability.reading.dataset import Caution, Dataset
from predictability.reading.table import quote
from predictability.series import Series

_ADVICE = "give it with --future or in a row without a value, or shorten the horizon"


def for_horizon(dataset: Dataset, horizon: int) -> Dataset:
    """Each known covariate then runs `horizon` steps past its series, which otherwise has a `problem`.

    A covariate that the user did not name is left out instead, as is one that a series never had.
    """
    series, problems, dropped = [], [], dict[str, Caution]()
    for one in dataset.series:
        known = {name: x for name, x in one.known.items() if not np.isnan(x.values[: len(one.values)]).all()}
        missing = {name: lack for name in known if (lack := _lack(one, name, horizon))}
        for name in missing.keys() & dataset.inferred:
            dropped.setdefault(name, Caution(f"{missing.pop(name)}, so the forecast is made without it."))
            del known[name]
        if missing:
            problems.append(f"{next(iter(missing.values()))}; {_ADVICE}")
        series.append(replace(one, known=known, problem=problems[-1] if missing else one.problem) if one.known else one)
    if problems and all(one.problem or not len(one.values) for one in series):
        raise PredictabilityError(problems[0])
    failed = (
        [Caution(f"No forecast for {len(problems):,} of {len(series):,} series: {problems[0]}.")] if problems else []
    )
    return replace(dataset, series=series).noting([*(dropped[name] for name in sorted(dropped)), *failed])


def _lack(series: Series, name: str, horizon: int) -> str:
    ahead = series.known[name].values[len(series.values) :][:horizon]
    gaps = np.isnan(padded(ahead, min(horizon, len(ahead) + 1)))
    if not gaps.any():
        return ""
    lead = int(gaps.argmax()) + 1
    when = f"{series.times.written(len(series.values) + lead - 1)} (lead {lead})" if series.times else f"lead {lead}"
    return f"{quote(name)} has no value for {quote(series.name)} at {when}"
