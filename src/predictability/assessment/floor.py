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
from predictability.assessment.recommendation import about_median, error_unit, independent_points, losses
from predictability.assessment.runs import Run
from predictability.backtesting import MASE_RESOLUTION
from predictability.forecast.contract import outcomes
from predictability.forecast.history import launch
from predictability.numerics.arrays import FloatArray, IntArray, count_observed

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
    leader: str  # the model with most weight at lead 1

    def floor_on(self, weights: FloatArray, achieved: float) -> Floor:
        """The weighted mean, with an interval that reaches down to the least error that any model `achieved`."""
        error = float(np.sum(weights * self.floor, where=weights > 0))
        doubt = float(weights.sum(axis=1) @ self.doubt)
        # Each error differs from the ideal's by the reference's own, which persists for as long as it looks ahead.
        leads = np.flatnonzero(weights.any(axis=1)) + 1
        targets = np.count_nonzero(weights.any(axis=0)) + len(leads) - 1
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


def _candidates(runs: Mapping[str, Run], squared: bool) -> dict[str, FloatArray]:
    """Forecasts at the validation and then the test origins."""
    held_out = {
        name: np.hstack([run.validation, run.test]) if squared or run.medians is None else run.medians
        for name, run in runs.items()
        if not np.isnan(run.test).all()
    }
    validated = {name: held for name, held in held_out.items() if not np.isnan(runs[name].validation).all()}
    return validated or held_out


def reference_forecast(
    x: FloatArray, origins: Origins, runs: Mapping[str, Run], presumed: str, squared: bool
) -> Reference | None:
    candidates = _candidates(runs, squared)
    if not candidates or count_observed(x) < FEWEST_VALUES:
        return None
    held_out, tested = np.append(origins.validation, origins.test), np.s_[..., len(origins.validation) :]
    actual, unit = outcomes(x, held_out, origins.horizon), error_unit(x)
    errors = (actual - np.array(list(candidates.values()))) / unit
    points = ~np.isnan(errors).any(axis=0)
    counts = np.array([independent_points(held_out[row], lead) for lead, row in enumerate(points, 1)])
    if not squared:
        errors = about_median(errors, points, counts)
    errors = np.where(points, errors, 0.0)

    others = _at_other_origins(losses(errors, squared), held_out) + losses(np.array(MASE_RESOLUTION), squared)
    power = 2 if squared else 1
    belief = -np.maximum(counts - 1, 0)[:, None] / power * np.log(others)
    belief += np.array([_PRESUMPTION * (name == presumed) for name in candidates])[:, None, None]
    weights = np.exp(belief - belief.max(axis=0))
    weights /= weights.sum(axis=0)
    error = (weights * errors).sum(axis=0)
    error = np.where(points, error * (np.abs(error) > _ROUNDING), np.nan) * unit

    known = x[: origins.refits[-1]]
    history = max(count_observed(known[launch(known) :]), 1)
    shares = weights.mean(axis=2)
    local = np.array([runs[name].local_variance for name in candidates]) @ shares
    estimation = np.array([runs[name].n_parameters / (history + _SHORT) for name in candidates]) @ shares + local
    nonlinear = np.array([runs[name].kind == "nonlinear" for name in candidates]) @ shares[:, 0] > _DECISIVE
    leads = np.arange(1, origins.horizon + 1)
    size, seen = np.abs(error), np.maximum(points.sum(axis=1), 1)
    ordinary = np.minimum(size, _ORDINARY * (np.nansum(size, axis=1) / seen)[:, None])
    ideal = size - ordinary * (1 - 1 / np.sqrt(1 + estimation))[:, None]
    return Reference(
        squared=squared,
        forecast=(actual - error)[tested],
        loss=losses(error, squared)[tested],
        floor=losses(ideal, squared)[tested],
        doubt=estimation
        + _LOCAL_BIAS * local
        + _DRIFTING * nonlinear * (leads > 1)
        + _PER_LEAD * (leads - 1) / history
        + _UNSEEN / math.sqrt(history),
        variance=np.nansum(error**2, axis=1) / seen + squared * unit**2 / history,  # a rare demand may yet come
        leader=list(candidates)[int(shares[:, 0].argmax())],
    )
