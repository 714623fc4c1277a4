"""The choice among the models, by their errors on the end of the training part, with coefficients from before it.

A few origins favour some model by luck. So one model is presumed best, and another must beat it by a margin of log
likelihood, which a long series can give and a short one seldom can.
"""

import math
from collections.abc import Collection, Mapping
from itertools import compress

import numpy as np

from predictability.assessment.origins import Origins
from predictability.assessment.structure.whiteness import is_uncorrelated, reverts_to_its_mean
from predictability.backtesting import MASE_RESOLUTION, mase_scale
from predictability.forecast import MODELS
from predictability.forecast.contract import outcomes
from predictability.forecast.history import is_intermittent, launch
from predictability.numerics.arrays import BoolArray, FloatArray, IntArray, observed
from predictability.numerics.summaries import variance

PRESUMPTION = 5.0  # nats, as a mean over the leads
_AT_ONE_LEAD = 25.0  # nats at any one lead that overturn it too, as chaos gives at a long horizon
_ALL_ROUNDER = "combination"
_PLENTY = 400  # independent errors, from which a single model can be trusted to do as well as the combination
_NEAR_TIE = 0.005  # of the least error: a simpler model may have this much more, or one standard error
_WIDEST_TIE = 0.08  # however large that standard error is
_FEWEST_FOR_NOISE = 99  # steps; in fewer, finding no correlation says little
SKEW_Z, FEWEST_FOR_SKEW = 3.0, 60  # standard errors of the lean, and independent errors
_FEWEST_FOR_A_WALK = 170  # steps; shorter real series often pass for walks, and are then forecast worse
_DRIFT_Z = 2.0  # standard errors of the mean step that count as no drift


def losses(errors: FloatArray, squared: bool) -> FloatArray:
    return np.square(errors) if squared else np.abs(errors)


def error_unit(x: FloatArray) -> float:
    """MASE's denominator, or 1 where that is undefined."""
    scale = mase_scale(x)
    return scale if scale > 0 else 1.0


def independent_points(origins: IntArray, lead: int) -> float:
    """Forecasts that are under a lead apart share much of their error."""
    if not len(origins):
        return 0.0
    return min(len(origins), 1 + float(origins[-1] - origins[0]) / lead)


def about_median(errors: FloatArray, points: BoolArray, counts: FloatArray) -> FloatArray:
    """Errors by model, lead and origin, less their median where they clearly lean to one side.

    Absolute error is least about the median, which differs from the mean that most models forecast if noise is skewed.
    """
    centred = errors.copy()
    lean = np.sign(errors).sum(axis=2, where=points) / np.maximum(points.sum(axis=1), 1)
    for model, lead in np.argwhere((np.abs(lean) * np.sqrt(counts) > SKEW_Z) & (counts >= FEWEST_FOR_SKEW)):
        centred[model, lead] -= np.median(errors[model, lead, points[lead]])
    return centred


def _is_a_walk(x: FloatArray) -> bool:
    steps = observed(np.diff(x))
    if len(steps) < _FEWEST_FOR_A_WALK or abs(steps.mean()) > _DRIFT_Z * steps.std() / math.sqrt(len(steps)):
        return False
    return is_uncorrelated(np.diff(x)) and not reverts_to_its_mean(x)


def presumed_model(train: FloatArray, origins: Origins, names: Collection[str]) -> str:
    """The model to use unless the errors say otherwise, or empty if it is not among `names`."""
    lived = train[launch(train) :]
    steps = observed(np.diff(lived))
    suited = ["intermittent"] if is_intermittent(train) else []
    if len(steps) >= _FEWEST_FOR_NOISE and steps.any() and not origins.periods_at(len(train)):
        if is_uncorrelated(lived):
            suited.append("naive")
        elif _is_a_walk(lived):
            suited.append("random_walk")
    return next((name for name in (*suited, _ALL_ROUNDER) if name in names), "")


def recommend(train: FloatArray, origins: Origins, validations: Mapping[str, FloatArray], presumed: str) -> str:
    """The presumed model if none clearly beats it; or else the simplest that is within a near tie of the best."""
    actual, squared = outcomes(train, origins.validation, origins.horizon), is_intermittent(train)
    ranked = [name for name in MODELS if name in validations] + [name for name in validations if name not in MODELS]
    forecasts = np.array(list(validations.values())).reshape(len(validations), *actual.shape)
    errors = (actual - forecasts) / error_unit(train)
    validated = ~np.isnan(errors).all(axis=(1, 2))
    names, errors = list(compress(validations, validated)), errors[validated]
    points = ~np.isnan(errors).any(axis=0)
    if not names or not points.any():
        return presumed or next(iter(ranked), "")
    counts = np.array([independent_points(origins.validation[row], lead) for lead, row in enumerate(points, 1)])
    if not squared:
        errors = about_median(errors, points, counts)
    leads, used = points.any(axis=1), points.any(axis=0)
    rounding = float(losses(np.array(MASE_RESOLUTION), squared))
    loss = np.where(points, losses(errors, squared) + rounding, 0.0)[:, leads]
    sums = loss.sum(axis=2)
    # Each origin's part in the mean over the leads of the loss relative to the least at that lead. In a plain mean,
    # the far leads, where all models fail alike, would hide the near ones.
    shares = (loss / sums.min(axis=0)[:, None]).mean(axis=1)[:, used]
    totals, parts = dict(zip(names, sums, strict=True)), dict(zip(names, shares, strict=True))
    leader = names[int(shares.sum(axis=1).argmin())]
    exact = (totals[leader] < 2 * rounding * points.sum(axis=1)[leads]).all()
    if presumed in parts and not exact and (np.mean(counts) < _PLENTY or presumed != _ALL_ROUNDER):
        nats = counts[leads] * np.log(totals[presumed] / totals[leader]) / (2 if squared else 1)
        if nats.mean() < PRESUMPTION and nats.max() < _AT_ONE_LEAD:
            return presumed
    scale = parts[leader].sum()
    for name in (name for name in ranked if name in parts):
        excess = parts[name] - parts[leader]
        chance = min(math.sqrt(variance(excess) * len(excess)), _WIDEST_TIE * scale)
        if excess.sum() <= max(scale if exact else _NEAR_TIE * scale, chance):
            return name
    return leader
