"""What is kept of an assessment for one row: its figures without its arrays."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from predictability.assessment.comparison import YOURS, Comparison
from predictability.assessment.cross_check import CrossCheck, cross_check
from predictability.assessment.floor import FEWEST_VALUES
from predictability.assessment.runs import Failure
from predictability.assessment.series import Assessment
from predictability.assessment.traits import Traits
from predictability.backtesting import scaled, undefined_mase
from predictability.forecast.profile import Profile
from predictability.forecast.seasons import Periods
from predictability.forecast.shocks import find_shocks
from predictability.forecast.traits import is_intermittent, launch
from predictability.numerics.arrays import count_observed
from predictability.numerics.summaries import median
from predictability.series import Series, Times

_MOST_SPIKES = 3  # that are named


@dataclass(frozen=True)
class Exponent:
    """In nats a step."""

    value: float = math.nan
    low: float = math.nan
    high: float = math.nan


@dataclass(frozen=True, eq=False)
class Finding(Traits, Comparison):
    """Its `errors` have every model that was asked for, with NaN for one that failed."""

    series: str
    n: int
    gaps: int
    times: Times | None = None
    periods: Periods = ()
    exponent: Exponent = field(default_factory=Exponent)
    cross_check: CrossCheck = field(default_factory=CrossCheck)
    has_known: bool = False  # covariates
    start: int | None = None  # of a window, in its series
    reasons: tuple[str, ...] = ()  # why figures are missing
    failures: Mapping[str, str] = field(default_factory=dict)  # by model, in its own words
    notes: tuple[str, ...] = ()  # what else a reader should know

    def mase(self, forecaster: str) -> float:
        return scaled(self.errors.get(forecaster, math.nan), self.scale)

    @property
    def error_to_gain(self) -> float:
        """The headroom, or what correcting a fault removed if that is more, in the series' units.

        It is of the mean absolute error, or of its root mean square if that judges.
        """
        if self.headroom is None:
            return math.nan
        judged, share = self.headroom.losses.judged, max([self.headroom.share, *(one.removed for one in self.faults)])
        if self.headroom.squared:
            return self.scale * math.sqrt(judged) * (1 - math.sqrt(1 - share))
        return self.scale * judged * share


def when(times: Times | None, position: int) -> str:
    """A place in a series, as its user would write it."""
    if times is None:
        return f"value {position + 1:,}"
    return times.written(position)


def _spikes(series: Series, profile: Profile) -> list[str]:
    start, periods = launch(series.values), profile.periods
    x = profile.while_open(series.values)[start:]
    spikes = [] if is_intermittent(x) or not count_observed(x) else list(find_shocks(x, periods).spikes)
    if not spikes:
        return []
    middle = median(x)
    largest = sorted(sorted(spikes, key=lambda time: -abs(x[time] - middle))[:_MOST_SPIKES])
    named = ", ".join(f"{x[time]:.6g} at {when(series.times, start + time)}" for time in largest)
    if len(spikes) == 1:
        return [f"a spike of {named}"]
    return [f"{len(spikes):,} spikes{', such as' if len(spikes) > _MOST_SPIKES else ':'} {named}"]


def _failures(assessment: Assessment, errors: Mapping[str, float], points: int) -> dict[str, str]:
    if count_observed(assessment.series.values[: assessment.origins.split]) < 2:
        return {}
    failures = {}
    for name, error in errors.items():
        if isinstance(run := assessment.runs.get(name), Failure):
            failures[name] = run.reason
        elif math.isnan(error) and points:
            failures[name] = "no forecast for any observed test value"
    return failures


def _reasons(assessment: Assessment, comparison: Comparison) -> list[str]:
    x, origins = assessment.series.values, assessment.origins
    if count_observed(x[: origins.split]) < 2:
        return [f"too short: {count_observed(x)} observed values leave fewer than 2 to train on"]
    undefined = undefined_mase(assessment.scale, comparison.points)
    reasons = [undefined]
    if assessment.structure.name and not undefined and math.isnan(comparison.floor.error):
        reasons.append(f"no floor: it needs {FEWEST_VALUES} observed values")
    if comparison.lead is None and comparison.yours is None and comparison.horizon < origins.horizon:
        reasons.append(f"the series is too short to test leads beyond {comparison.horizon}")
    return reasons


def _finding(assessment: Assessment, comparison: Comparison, checked: CrossCheck, notes: list[str]) -> Finding:
    series, lyapunov, room = assessment.series, assessment.lyapunov, comparison.headroom
    forecasters = [*assessment.runs] if comparison.yours is None else [*assessment.runs, YOURS]
    errors = {**dict.fromkeys(forecasters, math.nan), **comparison.errors}
    if comparison.yours is not None and room and room.seen_answer:
        notes = [*notes, f"{comparison.yours} is so near the actual values that it may have seen them"]
    if comparison.yours is not None and comparison.lead is None and comparison.horizon < assessment.origins.horizon:
        notes = [*notes, f"{comparison.yours} reaches only lead {comparison.horizon}, so it is compared no further"]
    return Finding(
        series.name,
        count_observed(series.values),
        len(series.values) - count_observed(series.values),
        series.times,
        assessment.origins.periods,
        Exponent(lyapunov.exponent, *lyapunov.interval) if lyapunov else Exponent(),
        reasons=tuple(filter(None, [assessment.entropy.reason, *_reasons(assessment, comparison)])),
        failures=_failures(assessment, errors, comparison.points),
        cross_check=checked,
        has_known=bool(series.known),
        notes=tuple(notes),
        **assessment.traits(),
        **vars(replace(comparison, errors=errors)),
    )


def findings(assessment: Assessment, by_lead: bool = False) -> list[Finding]:
    """One for each of the user's forecasts, or one if there is none; and `by_lead`, each of those at each lead."""
    comparisons = assessment.comparisons
    if by_lead:
        leads = range(1, assessment.origins.horizon + 1)
        comparisons = [assessment.contest.compare(whole.yours, lead) for whole in comparisons for lead in leads]
    notes, checked = _spikes(assessment.series, assessment.origins.latest.profile), cross_check(assessment)
    notes += filter(None, [assessment.series.note])
    if checked.unseen_structure:
        notes.append(
            "the entropy rate gives far less error than the floor: there may be structure that no model here found"
        )
    return [_finding(assessment, comparison, checked, notes) for comparison in comparisons]


def failed(series: Series, reason: str) -> list[Finding]:
    n = count_observed(series.values)
    return [
        Finding(series.name, n, len(series.values) - n, series.times, yours=yours, reasons=(reason,))
        for yours in series.forecasts or (None,)
    ]
