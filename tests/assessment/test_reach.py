from dataclasses import dataclass

import numpy as np
import pytest

from predictability.assessment.reach import forecast_horizon
from predictability.forecast import Fit

X = 100 + np.tile([0.0, 1, -1], 100)  # the median is 100, and misses by 2 / 3
X[[200, 201, 202]] = np.nan


@dataclass
class Worsening(Fit):
    """At lead h it has h times `share` of the median's error. It has no forecast from every tenth origin."""

    share: float
    n_parameters: int = 0
    local_variance: float = 0.0

    def from_origins(self, x, origins, horizon):
        leads = np.arange(1, horizon + 1)[:, None]
        actual = x.take(origins + leads - 1, mode="clip")
        return np.where(origins % 10, actual + self.share * leads * (actual - 100), np.nan)


def run(share, n_parameters=0, local_variance=0.0):
    return lambda: Worsening(share, n_parameters, local_variance), False


@pytest.mark.parametrize(
    ("runs", "steps"),
    [
        ([run(0.91)], 1),
        ([run(0.089)], 11),
        ([run(0.091)], 10),
        ([run(0.04)], 23),
        ([run(0.5), run(0.091)], 10),
        ([run(0.091, n_parameters=222)], 5),  # errors on 297 values more than double
        ([run(0.182, local_variance=3)], 10),
        ([run(0.03)], None),
    ],
)
def test_the_first_lead_with_nine_tenths_of_the_medians_error(runs, steps):
    assert forecast_horizon(X, runs, 1).steps == steps
    assert forecast_horizon(np.append(np.zeros(90), X), runs, 1).steps == steps


def test_how_far_leads_are_tried():
    assert [forecast_horizon(X, [run(0.001)], horizon).tested for horizon in (1, 50, 100)] == [29, 50, 74]
    assert [forecast_horizon(x, runs, 1).tested for x, runs in ((X, []), (np.ones(99), [run(1)]))] == [0, 0]
