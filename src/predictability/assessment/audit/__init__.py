"""What is wrong with a user's forecast, from its own errors."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from predictability.assessment.audit.corrections import Correction, Kind, corrections
from predictability.assessment.audit.coverage import Coverage, coverages
from predictability.assessment.audit.record import TrackRecord
from predictability.assessment.means import Mean, block_mean, blocks_of
from predictability.numerics.arrays import BoolArray, FloatArray, IntArray
from predictability.series import Forecasts, Series

FALSE_ALARMS = 0.05  # for an ideal forecast, at most, over all corrections together
_LEVEL = 0.02  # of each test. A correction must also pay for its own learning, which few that pass by chance do
_WORTH_NAMING = 0.05  # of the loss
_OF_LEVEL, _MEND_THE_LEVEL_TOO = ("bias", "scale"), ("season", "persistence", "blend")
_SIMPLEST_FIRST = (_OF_LEVEL, ("season",), ("persistence",), ("swing",), ("blend",))


@dataclass(frozen=True)
class Fault:
    kind: Kind
    removed: float  # the share of the loss that its correction really removed
    text: str  # to follow "Your forecast"


@dataclass(frozen=True)
class Audit:
    bias: Mean  # of the forecast less the outcome
    faults: tuple[Fault, ...] = ()  # the largest first; what a correction of the level removes counts for that alone
    coverages: tuple[Coverage, ...] = ()  # the widest interval first


class Auditor:
    """For one of the user's forecasts. `ours` is by lead and origin of the `test`."""

    def __init__(
        self, series: Series, given: Forecasts, test: IntArray, ours: FloatArray, periods: Sequence[int]
    ) -> None:
        targets = given.origin + given.lead - 1
        actual = np.append(series.values, np.nan).take(targets, mode="clip")
        used = np.flatnonzero(~np.isnan(actual - given.value) & (given.lead <= len(ours)) & (targets >= 0))
        used = used[np.lexsort((given.origin[used], targets[used]))]
        origin, lead = given.origin[used], given.lead[used]
        self._tested, self._place = np.isin(origin, test), (lead - 1, np.searchsorted(test, origin) % len(test))
        beside = np.where(self._tested, ours[self._place], np.nan)
        self._record = TrackRecord(origin, lead, given.value[used], actual[used], beside)
        self._quantiles = {probability: values[used] for probability, values in given.quantiles.items()}
        self._corrections = corrections(self._record, series.times, periods)

    def audit(self, weights: FloatArray, squared: bool) -> Audit:
        """On the points that have any of the `weights`, which are by lead and test origin."""
        record, weight = self._record, self._tested * weights[self._place]
        at, power = weight > 0, 2 if squared else 1
        origin, lead = record.origin[at], record.lead[at]

        def loss(errors: FloatArray) -> float:
            return float(weight[at] @ np.abs(errors[at]) ** power)

        whole, at_these_leads = loss(record.errors), np.isin(record.lead, lead)
        removed = {one: whole - loss(record.errors - one.foreseen) for one in self._corrections}
        useful = sorted((one for one in removed if removed[one] > _WORTH_NAMING * whole), key=lambda one: -removed[one])
        # Most corrections also mend a plain bias, so each must show something that the simpler ones left.
        real: list[Correction] = []
        for kinds in _SIMPLEST_FIRST:
            given = [np.zeros(len(at)), *(one.foreseen for one in real)]
            for one in useful:
                if one.kind in kinds and all(self._is_real(one, known, at_these_leads, power) for known in given):
                    real.append(one)
                    break
        of_level = sum(removed[one] for one in real if one.kind in _OF_LEVEL)
        added = {one: removed[one] - of_level * (one.kind in _MEND_THE_LEVEL_TOO) for one in real}
        named = sorted((one for one in real if added[one] > _WORTH_NAMING * whole), key=lambda one: -added[one])
        faults = [Fault(one.kind, removed[one] / whole, one.describe(at)) for one in named]
        quantiles = {probability: values[at] for probability, values in self._quantiles.items()}
        return Audit(
            block_mean(record.errors[at], blocks_of(origin, lead)),
            tuple(faults),
            coverages(quantiles, record.actual[at], origin, lead),
        )

    def _is_real(self, correction: Correction, known: FloatArray, entries: BoolArray, power: int) -> bool:
        """Whether, beyond what is `known`, it points the way of the errors more than by chance (Clark and West 2007).

        Nothing does so for an ideal forecast: by their size if that is the mean, and by their sign if the median.
        """
        record, at = self._record, entries & (correction.foreseen != 0)
        blocks = blocks_of(record.origin[at], record.lead[at])
        if correction.kind == "blend":  # it must beat ours too, or the advice is simply to use ours
            blended, ours = np.abs([record.errors - correction.foreseen, record.ours - record.actual])[:, at] ** power
            if not block_mean(ours - blended, blocks).is_positive(_LEVEL):
                return False
        foreseen, errors = (correction.foreseen - known)[at], (record.tamed - known)[at]
        agreements = [foreseen * errors] + [foreseen * np.sign(errors)] * (power == 1)
        return all(block_mean(agreement, blocks).is_positive(_LEVEL) for agreement in agreements)
