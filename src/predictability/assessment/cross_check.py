"""The floor beside the error that the entropy rate gives without any model."""

import math
from dataclasses import dataclass

import numpy as np

from predictability.assessment.series import Assessment
from predictability.backtesting import mase_scale
from predictability.entropy.differential import marginal_entropy
from predictability.entropy.rate import EntropyRate
from predictability.numerics.arrays import observed

_FAR_LOWER = 0.7
_FEWEST_ERRORS = 30
_NEARLY_EXACT = 0.01  # of the mean step: a floor that leaves nothing worth finding


@dataclass(frozen=True)
class CrossCheck:
    floor: float = math.nan  # one step ahead, in the series' units
    unseen_structure: bool = False


def cross_check(assessment: Assessment) -> CrossCheck:
    """The entropy's error is lower without any structure if errors have heavy tails, or the test part is the rougher.

    So it must also be lower than the error that the same formula gives for the floor's own errors, at the same steps.
    """
    contest, x = assessment.contest, assessment.series.values
    if contest.floor is None or not len(floors := observed(contest.floor.floor[0])):
        return CrossCheck()
    floor, errors = float(floors.mean()), observed(contest.actual[0] - contest.floor.forecast[0])
    if len(errors) < _FEWEST_ERRORS or not floor > _NEARLY_EXACT * assessment.scale > 0:
        return CrossCheck(floor)
    unit = float(np.abs(errors).mean())
    alike = unit * EntropyRate(marginal_entropy(errors / unit)).error
    roughness = max(mase_scale(x[assessment.origins.split :]) / mase_scale(x), 1.0)
    return CrossCheck(floor, assessment.entropy.rate.error * roughness < _FAR_LOWER * min(floor, alike))
