"""What the covariates and the holidays are worth: the share of the floor that they remove.

The floor is found again without each of them, and without all, on the same test points.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import stdtrit

from predictability.assessment.floor import Reference, reference_forecast
from predictability.assessment.origins import Origins
from predictability.assessment.runs import Run, run_models, succeeded
from predictability.forecast import ALL_ROUNDER, MODELS, load_model
from predictability.numerics.persistence import independent

_TAIL = 0.975


@dataclass(frozen=True)
class Share:
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Worth:
    floor_alone: float  # in the series' units
    whole: Share
    parts: Mapping[str, Share]  # by column, and "holidays"


def _share(origins: Origins, informed: Reference, alone: Reference) -> Share:
    """The interval is that of a ratio of paired means. Points with the same target count as one."""
    points = ~np.isnan(informed.floor + alone.floor)
    weights = (points / np.maximum(points.sum(axis=1, keepdims=True), 1))[points]
    targets = np.unique((origins.test + np.arange(origins.horizon)[:, None])[points], return_inverse=True)[1]
    low, high = (np.bincount(targets, weights * reference.floor[points]) for reference in (informed, alone))
    if len(low) < 2 or not high.sum() > 0:
        return Share(math.nan, math.nan, math.nan)
    ratio = low.sum() / high.sum()
    scatter = (low - ratio * high) / high.sum()
    count = max(float(independent(scatter[None])[0]), 2.0)
    margin = stdtrit(count - 1, _TAIL) * math.sqrt(scatter @ scatter * len(scatter) / (count - 1))
    # More knowledge cannot harm the ideal forecaster, so a share under 0 is chance.
    return Share(*np.clip([1 - ratio, 1 - ratio - margin, 1 - ratio + margin], 0.0, 1.0).tolist())


def measure_worth(origins: Origins, runs: Mapping[str, Run], floor: float) -> Worth | None:
    """`floor` is that of all `runs`, with all that was given."""
    drivers = origins.histories.drivers
    suited = "intermittent" if origins.training.profile.intermittent and not drivers.past else ALL_ROUNDER
    if not drivers.given or suited not in runs:
        return None
    models = {suited: load_model(suited)}
    blind = {name: run for name, run in runs.items() if name not in MODELS or not load_model(name).informed}

    def reference(*without: int) -> Reference | None:
        lesser = replace(origins, histories=replace(origins.histories, drivers=drivers.without(*without)))
        made = succeeded(run_models(models, lesser)) if without else {suited: runs[suited]}
        return reference_forecast(origins, blind | made, squared=False)

    places = range(len(drivers.given))
    informed, alone = reference(), reference(*places)
    others = [reference(place) for place in places] if len(places) > 1 else [alone]
    if informed is None or alone is None:
        return None
    whole = _share(origins, informed, alone)
    parts = {name: _share(origins, informed, other) for name, other in zip(drivers.given, others, strict=True) if other}
    return Worth(floor / (1 - whole.value) if whole.value < 1 else float(np.nanmean(alone.floor)), whole, parts)
