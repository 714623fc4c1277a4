"""The floor: the error that the ideal forecaster would make at each test point.

The ideal is unknown, so a reference stands in for it: the models' forecasts, each weighted by its likelihood at the
held-out points of that lead that do not overlap this one. Its error is then reduced by what estimating parameters added
to it. Structure that no model sees counts as noise. The user's forecast has no part in any of this.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from predictability.assessment.origins import Origins
from predictability.assessment.recommendation import error_unit, losses
from predictability.assessment.runs import Run
from predictability.backtesting import MASE_RESOLUTION
from predictability.forecast import ALL_ROUNDER
from predictability.forecast.contract import outcomes
from predictability.forecast.held_out import lean
from predictability.numerics.arrays import BoolArray, FloatArray, IntArray, count_observed

FEWEST_VALUES = 10  # in the series; with fewer there is no floor
_PRESUMPTION = 3.0  # nats in favour of the presumed model
_ORDINARY = 3.0  # mean errors; what lies beyond is a surprise, which knowing the parameters would not lessen
_SHORT = 20  # values added to the history: k / n holds for long ones, and overstates what k parameters cost a short one
_UNSEEN = 0.25  # over the root of the history's length: the share of variance that structure unseen may hold
_LOCAL_BIAS = 2.0  # local fits miss where the truth bends, by this many times what their variance adds
_DRIFTING = 0.15  # share of variance that an iterated nonlinear model may lose to the ideal beyond lead 1
_PER_LEAD = 3.0  # parameters: an error in the level or the trend weighs so much more with each lead
_RIVAL = 0.06  # share of variance by which a forecaster as good as the reference may differ from it on a real series
_DECISIVE = 0.99  # of the weight
_ROUNDING = 1e-10  # of a step
_Z = 2.0


@dataclass(frozen=True)
class Floor:
    """In the units of the loss."""

    error: float = math.nan
    low: float = math.nan
    high: float = math.nan


@dataclass(frozen=True, eq=False)
class Reference:
    """By lead and test origin."""

    squared: bool
    forecast: FloatArray
    loss: FloatArray  # as achieved
    floor: FloatArray  # without what estimation adds
    doubt: FloatArray  # by lead: the variance of the reference about the ideal forecast, as a share of the noise's
    variance: FloatArray  # by lead, of its errors at all held-out points
    origins: IntArray

    def floor_on(self, weights: FloatArray, achieved: float) -> Floor:
        """The weighted mean, with an interval that reaches down to the least error that any model `achieved`."""
        error = float(np.sum(weights * self.floor, where=weights > 0))
        doubt = float(weights.sum(axis=1) @ self.doubt)
        # Each error differs from the ideal's by the reference's own, which persists for as long as it looks ahead.
        leads, origins = np.flatnonzero(weights.any(axis=1)) + 1, self.origins[weights.any(axis=0)]
        targets = np.minimum(np.diff(origins), leads[-1]).sum() + len(leads)
        spread = _Z * math.sqrt(math.pi / 2 / max(targets / leads.mean(), 1))
        power = 2 if self.squared else 1
        low = error * math.exp(-power * (spread * math.sqrt(doubt + _RIVAL) + doubt / 2))
        return Floor(error, min(low, achieved), error * math.exp(power * spread * math.sqrt(doubt)))


def _at_other_origins(loss: FloatArray, origins: IntArray) -> FloatArray:
    """For each model, lead and origin, the total loss of the forecasts that do not overlap that one in time."""
    before, after = np.zeros((2, *loss.shape[:2], len(origins) + 1))
    np.cumsum(loss, axis=2, out=before[:, :, 1:])
    np.cumsum(loss[:, :, ::-1], axis=2, out=after[:, :, -2::-1])
    rows = np.arange(loss.shape[1])[:, None]
    first, stop = np.searchsorted(origins, origins - rows), np.searchsorted(origins, origins + rows, side="right")
    return np.asarray(before[:, rows, first] + after[:, rows, stop])


def _independent_points(origins: IntArray, points: BoolArray) -> FloatArray:
    """By lead. Forecasts that are under a lead apart share much of their error."""
    origins = np.broadcast_to(origins, points.shape)
    span = origins.max(initial=0, where=points, axis=1) - origins.min(
        initial=origins.max(initial=0), where=points, axis=1
    )
    return np.asarray(np.minimum(points.sum(axis=1), 1 + np.maximum(span, 0) / np.arange(1, len(points) + 1)))


def _candidates(runs: Mapping[str, Run], squared: bool) -> dict[str, Run]:
    ordered = sorted(runs.items())  # lest the order in which models were asked for change the last digit
    tested = {name: run if squared else run.medians or run for name, run in ordered if not np.isnan(run.test).all()}
    return {name: run for name, run in tested.items() if not np.isnan(run.held_out).all()} or tested


def reference_forecast(origins: Origins, runs: Mapping[str, Run], squared: bool) -> Reference | None:
    x, candidates = origins.histories.series.values, _candidates(runs, squared)
    if not candidates or count_observed(x) < FEWEST_VALUES:
        return None
    actual, unit = outcomes(x, origins.test, origins.horizon), error_unit(x)
    earlier = np.array([run.held_out for run in candidates.values()]) / unit
    errors = (actual - np.array([run.test for run in candidates.values()])) / unit
    measured = np.s_[: earlier.shape[1]]  # the leads that the training part has errors for
    if not squared:
        medians = np.array([lean(table) for table in earlier])
        earlier -= medians
        errors[:, measured] -= medians
    points, earlier_points = ~np.isnan(errors.sum(axis=0)), ~np.isnan(earlier.sum(axis=0))
    errors = np.where(points, errors, 0.0)

    # The two parts may differ in size, so each has its own likelihood.
    rounding = losses(np.array(MASE_RESOLUTION), squared)
    others = _at_other_origins(losses(errors, squared), origins.test) + rounding
    before = losses(earlier, squared).sum(axis=2, where=earlier_points, keepdims=True) + rounding
    belief = -np.maximum(_independent_points(origins.test, points) - 1, 0)[:, None] * np.log(others)
    belief[:, measured] -= _independent_points(origins.training.held_out.origins, earlier_points)[:, None] * np.log(
        before
    )
    belief /= 2 if squared else 1
    presumed = "intermittent" if origins.latest.profile.intermittent else ALL_ROUNDER
    belief += np.array([_PRESUMPTION * (name == presumed) for name in candidates])[:, None, None]
    weights = np.exp(belief - belief.max(axis=0))
    weights /= weights.sum(axis=0)
    error = (weights * errors).sum(axis=0)
    error = np.where(points, error * (np.abs(error) > _ROUNDING), np.nan) * unit

    history, shares = max(origins.latest.count, 1), weights.mean(axis=2)
    local = np.array([run.local_variance for run in candidates.values()]) @ shares
    estimation = np.array([run.n_parameters / (history + _SHORT) for run in candidates.values()]) @ shares + local
    nonlinear = np.array([run.kind == "nonlinear" for run in candidates.values()]) @ shares[:, 0] > _DECISIVE
    leads = np.arange(1, origins.horizon + 1)
    size, seen = np.abs(error), np.maximum(points.sum(axis=1), 1)
    ordinary = np.minimum(size, _ORDINARY * (np.nansum(size, axis=1) / seen)[:, None])
    ideal = size - ordinary * (1 - 1 / np.sqrt(1 + estimation))[:, None]
    squares = np.nansum(error**2, axis=1)
    squares[measured] += unit**2 * (shares[:, measured] * np.square(earlier).sum(axis=2, where=earlier_points)).sum(
        axis=0
    )
    seen[measured] += earlier_points.sum(axis=1)
    return Reference(
        squared=squared,
        forecast=actual - error,
        loss=losses(error, squared),
        floor=losses(ideal, squared),
        doubt=estimation
        + _LOCAL_BIAS * local
        + _DRIFTING * nonlinear * (leads > 1)
        + _PER_LEAD * (leads - 1) / history
        + _UNSEEN / math.sqrt(history),
        variance=squares / seen + squared * unit**2 / history,  # a rare demand may yet come
        origins=origins.test,
    )
