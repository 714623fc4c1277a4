"""The model that `predict` uses, and `assess` advises: the blend, unless another wins decisively on held-out errors."""

from collections.abc import Callable, Mapping

import numpy as np

from predictability.assessment.means import margin_of
from predictability.backtesting import MASE_RESOLUTION, mase_scale
from predictability.forecast import ALL_ROUNDER
from predictability.forecast.history import History
from predictability.numerics.arrays import FloatArray
from predictability.numerics.persistence import independent
from predictability.numerics.summaries import mean

_LEAST_GAIN = 0.03  # of the blend's error
_BY_CHANCE = 0.0015  # three standard errors
_OVERWHELMING, _MANY_ORIGINS = 0.3, 20  # a gain that needs no test, which a smooth flow's few errors could not pass
_MOST_AT_FIRST = 1.2  # times the holder's error at lead 1
_FEWEST_INDEPENDENT = 10  # errors; with fewer, even their persistence is in doubt


def losses(errors: FloatArray, squared: bool) -> FloatArray:
    return np.square(errors) if squared else np.abs(errors)


def error_unit(x: FloatArray) -> float:
    """MASE's denominator, or 1 where that is undefined."""
    scale = mase_scale(x)
    return scale if scale > 0 else 1.0


def _relative_losses(history: History, errors: list[FloatArray]) -> FloatArray:
    """By model and origin: the mean over the leads of the loss, relative to the least at that lead.

    In a plain mean the far leads, where all models fail alike, would hide the near ones.
    """
    squared = history.profile.intermittent
    table = np.array(errors) / error_unit(history.y)
    points = ~np.isnan(table.sum(axis=0))
    loss = np.where(points, losses(table, squared) + losses(np.array(MASE_RESOLUTION), squared), 0.0)
    loss = loss[:, points.any(axis=1)][:, :, points.any(axis=0)]
    return np.asarray((loss / loss.sum(axis=2).min(axis=0)[:, None]).sum(axis=1))


def _wins(history: History, challenger: FloatArray, holder: FloatArray) -> bool:
    theirs, ours = _relative_losses(history, [challenger, holder])
    gains = ours - theirs
    if mean(np.abs(challenger[0])) > _MOST_AT_FIRST * mean(np.abs(holder[0])):  # then its far leads were luck
        return False
    if len(gains) >= _MANY_ORIGINS and gains.mean() > _OVERWHELMING * ours.mean():
        return True
    if (count := float(independent(gains[None])[0])) < _FEWEST_INDEPENDENT:
        return False
    chance = margin_of(float(gains.var(ddof=1)) / count, count - 1, _BY_CHANCE)
    return bool(gains.mean() > max(chance, _LEAST_GAIN * ours.mean()))


def _may_challenge(history: History, holder: str, name: str, kind: str) -> bool:
    """The blend has linear models among its members, and a season of the calendar is no sign of chaos."""
    if holder != ALL_ROUNDER:
        return name == ALL_ROUNDER or kind == "opaque"
    return kind == "opaque" or (kind in ("nonlinear", "analogue") and not history.follows_calendar)


def recommend(history: History, kinds: Mapping[str, str], errors_of: Callable[[str], FloatArray]) -> str:
    """Among models of these kinds, by name. `errors_of` is asked only for those that could be chosen."""
    if len(kinds) == 1:
        return next(iter(kinds))
    suited = ["intermittent", ALL_ROUNDER] if history.profile.intermittent else [ALL_ROUNDER]
    holder = next((name for name in suited if name in kinds), "")
    built_in = {name: kind for name, kind in kinds.items() if kind != "opaque"}
    if not holder and 0 < len(built_in) < len(kinds):
        holder = recommend(history, built_in, errors_of)
    names = [name for name, kind in kinds.items() if not holder or _may_challenge(history, holder, name, kind)]
    errors = {name: error for name in names if not np.isnan(error := errors_of(name)).all()}
    if holder:
        errors = {name: error for name, error in errors.items() if _wins(history, error, errors_of(holder))}
    if holder == ALL_ROUNDER and "ar" in kinds:  # a nonlinear model that finds no map is the autoregression
        errors = {
            name: error
            for name, error in errors.items()
            if kinds[name] != "nonlinear" or _wins(history, error, errors_of("ar"))
        }
    if not errors:
        return holder or next(iter(kinds), "")
    return list(errors)[int(_relative_losses(history, list(errors.values())).sum(axis=1).argmin())]
