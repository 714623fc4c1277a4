"""How much of a forecast's error lies above the floor, and whether the test is long enough to tell."""

import math
from collections.abc import Sequence
from dataclasses import asdict, astuple, dataclass, replace
from typing import Literal

import numpy as np

from predictability.assessment.floor import Reference
from predictability.assessment.means import FEWEST_INDEPENDENT, MANY_SERIES, margin_of
from predictability.assessment.recommendation import losses
from predictability.backtesting import MASE_RESOLUTION
from predictability.numerics.arrays import FloatArray, IntArray
from predictability.numerics.persistence import inflation, persistence
from predictability.numerics.summaries import median

Verdict = Literal["can_improve", "near_floor", "below_floor", "cannot_tell"]

NEAR = 0.1  # a forecast whose headroom is surely below this is near the floor
_TOO_GOOD = 0.1  # of the floor: an error below this is more likely a leak than a skill
_TRUSTED = 0.3  # of what the distance between two forecasts foretells, since the reference is not the ideal
_CLEARLY = 0.95  # of the floor: a forecast that is surely below the floor, and below this, knows more than we do


@dataclass(frozen=True)
class Losses:
    """Mean losses on the same points."""

    judged: float
    reference: float
    floor: float
    floor_bias: float  # how far the floor may be too high through structure unseen
    recommended: float
    variation: float  # of the best constant
    variance: float  # of `judged - reference`
    freedom: float  # degrees of freedom of that variance


@dataclass(frozen=True)
class Headroom:
    share: float
    low: float
    high: float
    verdict: Verdict
    gain: float  # the share of the loss that the recommended model removed; negative if it did worse
    squared: bool  # whether the loss is the squared error
    seen_answer: bool
    losses: Losses  # in units of MASE's denominator
    step: float = 1.0  # the mean loss of a step of the whole series, in the same units


def paired_losses(
    actual: FloatArray,
    forecast: FloatArray,
    recommended: FloatArray,
    reference: Reference,
    weights: FloatArray,
    targets: IntArray,
    unit: float,
) -> Losses:
    """Arrays are by lead and origin. Points with the same target count as one, and successive targets as correlated."""
    points, squared = weights > 0, reference.squared
    weight, scale = weights[points], float(losses(np.array(unit), squared))
    place = np.unique(targets[points], return_inverse=True)[1]

    def by_target(values: FloatArray) -> FloatArray:
        return np.asarray(np.bincount(place, weight * values), dtype=np.float64)

    judged, achieved = losses((actual - forecast)[points] / unit, squared), reference.loss[points] / scale
    excess = judged - achieved
    apart = np.square((forecast - reference.forecast)[points] / unit)
    noise = np.broadcast_to(reference.variance[:, None], points.shape)[points] / unit**2

    # The headroom is that of these points, so what the distance between the forecasts foretells is not chance.
    foretold = apart if squared else np.sqrt(apart + noise * 2 / math.pi) - np.sqrt(noise * 2 / math.pi)
    foretold, chance = foretold - weight @ foretold, excess - weight @ excess
    chance -= foretold * np.clip(weight @ (chance * foretold) / (weight @ foretold**2 + 1e-300), 0, _TRUSTED)
    parts = by_target(chance)

    # A few points can agree by luck. Two forecasts so far apart differ by this much, whatever they happened to do.
    expected = 4 * apart * noise if squared else apart * noise / (apart + noise + 1e-300)
    least = np.square(by_target(np.sqrt(expected))).sum()

    # Losses are as correlated as the signs of the errors, which for Gaussian ones is the arcsine of their correlation.
    errors = by_target((actual - reference.forecast)[points] / unit)
    of_signs = 2 / math.pi * math.asin(persistence(errors))
    inflated, count = inflation(max(persistence(parts), of_signs)), len(parts)
    variance = max(parts @ parts * count / max(count - 1, 1) * inflated, least * inflation(of_signs))
    floor = float(weight @ reference.floor[points]) / scale
    return Losses(
        judged=float(weight @ judged),
        reference=float(weight @ achieved),
        floor=floor,
        floor_bias=floor * float(weights.sum(axis=1) @ reference.doubt) / (1 if squared else 2),
        recommended=float(weight @ losses((actual - recommended)[points] / unit, squared)),
        variation=float(weight @ losses((actual[points] - median(actual[points])) / unit, squared)),
        variance=float(variance),
        freedom=max(count / inflated, min(count, FEWEST_INDEPENDENT)) - 1,
    )


def headroom(mean: Losses, squared: bool) -> Headroom:
    """The lower limit rests on what the reference really achieved, and the upper one on the least floor in doubt."""
    rounding = float(losses(np.array(MASE_RESOLUTION), squared))
    plausible = float(losses(np.array(_TOO_GOOD), squared)) * min(mean.floor, mean.variation)
    seen_answer = mean.judged + rounding < plausible and mean.freedom >= FEWEST_INDEPENDENT - 1
    if mean.judged <= rounding:
        return Headroom(
            0.0, 0.0, 0.0, "cannot_tell" if seen_answer else "near_floor", math.nan, squared, seen_answer, mean
        )
    margin = margin_of(mean.variance, mean.freedom)
    share, low, high = (
        min(max(1 - least / mean.judged, 0.0), 1.0)
        for least in (mean.floor, mean.reference + margin, mean.floor - mean.floor_bias - margin)
    )
    verdict: Verdict = "cannot_tell"
    clearly = float(losses(np.array(_CLEARLY), squared)) * mean.floor
    if low > 0:
        verdict = "can_improve"
    elif mean.judged + margin < mean.floor - mean.floor_bias and mean.judged < clearly and not seen_answer:
        verdict = "below_floor"
    elif high < NEAR and not seen_answer:
        verdict = "near_floor"
    return Headroom(share, low, high, verdict, 1 - mean.recommended / mean.judged, squared, seen_answer, mean)


def _per_step(room: Headroom) -> Losses:
    means = {name: mean / room.step for name, mean in asdict(room.losses).items()}
    return Losses(**means | {"variance": room.losses.variance / room.step**2, "freedom": room.losses.freedom})


def pool(each: Sequence[Headroom]) -> Headroom:
    """Of the mean loss of several series, each in units of its own steps. They count as independent."""
    if len(each) == 1:
        return each[0]
    scaled = [_per_step(one) for one in each]
    mean, count = Losses(*np.mean([astuple(one) for one in scaled], axis=0).tolist()), len(each)
    mean = replace(mean, variance=mean.variance / count, freedom=mean.freedom * count)
    if count >= MANY_SERIES:
        scatter = float(np.var([one.judged - one.reference for one in scaled], ddof=1)) / count
        mean = replace(mean, variance=max(mean.variance, scatter), freedom=count - 1)
    return headroom(mean, all(one.squared for one in each))
