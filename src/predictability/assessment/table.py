"""Many series in, one table out."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from predictability.assessment.batches import map_series
from predictability.assessment.columns import TEXT_COLUMNS, Row, column_names
from predictability.assessment.findings import Finding, failed, findings
from predictability.assessment.pooling import Pooled, pool_findings
from predictability.assessment.rows import coverage_columns, row, standing_columns
from predictability.assessment.series import Assessment, assess_series, longest_lead
from predictability.assessment.settings import Settings
from predictability.assessment.standings import Standings, pool_standings
from predictability.assessment.windows import Windows
from predictability.series import Series

if TYPE_CHECKING:
    import pandas as pd

    from predictability.reading import Dataset

Summarise = Callable[[Assessment], object]


@dataclass(frozen=True)
class Assessed:
    """One series."""

    findings: list[Finding]  # over all leads: one for each of the user's forecasts, or one without any
    by_lead: list[Finding]  # if they were asked for
    evidence: Any = None
    standings: Mapping[int, Standings] = field(default_factory=dict)  # by lead, of several forecasts


@dataclass(frozen=True)
class Results:
    settings: Settings  # with the horizon that was used
    series: list[Assessed]
    notes: Sequence[str]  # how the input was understood
    covariates: Sequence[str] = ()  # the columns that were given, and "holidays"
    windows: Windows | None = None  # with these, `series` has an entry for each stretch
    cautions: Sequence[str] = ()  # those of the notes that bear on the results

    @property
    def findings(self) -> list[Finding]:
        return [found for one in self.series for found in one.findings]

    @property
    def listed(self) -> list[Finding]:
        """One for each row of the table."""
        return [found for one in self.series for found in one.by_lead or one.findings]

    @cached_property
    def pooled(self) -> Mapping[str | None, Pooled]:
        """For each of the user's forecasts; or under None, for repeating the last value."""
        return pool_findings(self.findings)

    @property
    def standings_by_lead(self) -> dict[int, Standings]:
        """Over all series."""
        leads = sorted({lead for one in self.series for lead in one.standings})
        pooled = {
            lead: pool_standings([one.standings[lead] for one in self.series if lead in one.standings])
            for lead in leads
        }
        return {lead: standings for lead, standings in pooled.items() if standings}

    def frame(self) -> "pd.DataFrame":
        import pandas as pd

        judged = any(found.yours is not None for found in self.listed)
        names = column_names(self.settings.models, judged, self.settings.by_lead, self.covariates)
        if self.windows:
            names[1:1] = ["start", "end"]
        columns: dict[str, list[Any]] = {name: [] for name in names}
        for cells in map(row, self.listed):
            for name, column in columns.items():
                column.append(cells.get(name, "" if name in TEXT_COLUMNS else math.nan))
        frame = pd.DataFrame(columns)
        frame.attrs["notes"] = list(self.notes)
        if judged and not self.windows:  # stretches may overlap, so they are not pooled
            frame.attrs["pooled"] = {
                yours: _cells(yours, one) for yours, one in self.pooled.items() if yours is not None
            }
        return frame


def _cells(yours: str, pooled: Pooled) -> Row:
    room = pooled.headroom
    interval = {"headroom": room.share, "headroom_low": room.low, "headroom_high": room.high}
    verdict = {"series": pooled.series, **interval, "verdict": room.verdict, "gain": room.gain}
    return verdict | coverage_columns(pooled.coverages) | standing_columns(pooled.standings, yours)


def _assess(settings: Settings, summarise: Summarise | None, series: Series) -> Assessed:
    assessment = assess_series(series, settings)
    by_lead = findings(assessment, by_lead=True) if settings.by_lead else []
    contest = assessment.contest
    standings = {lead: ranked for lead in contest.some_leads if (ranked := contest.standings(lead))}
    return Assessed(findings(assessment), by_lead, summarise(assessment) if summarise else None, standings)


def _failed(series: Series, reason: str) -> Assessed:
    return Assessed(failed(series, reason), [])


def _placed(one: Assessed, start: int) -> Assessed:
    whole, by_lead = ([replace(found, start=start) for found in listed] for listed in (one.findings, one.by_lead))
    return replace(one, findings=whole, by_lead=by_lead)


def assess_dataset(
    dataset: "Dataset",
    settings: Settings,
    *,
    windows: Windows | None = None,
    jobs: int | None = None,
    summarise: Summarise | None = None,
    on_progress: Callable[[int], object] = lambda _: None,
) -> Results:
    """`summarise` runs beside each assessment, and keeps what is wanted of its evidence."""
    settings = replace(settings, horizon=settings.horizon or max(map(longest_lead, dataset.series), default=1))
    series = windows.cut_all(dataset.series) if windows else dataset.series
    assessed = map_series(partial(_assess, settings, summarise), _failed, series, jobs, on_progress)
    if windows:
        assessed = list(map(_placed, assessed, (start for one in dataset.series for start in windows.starts(one))))
    given = [name for one in dataset.series for name in (*one.known, *one.past, *["holidays"] * bool(one.holidays))]
    valued = [name for one in assessed if (worth := one.findings[0].worth) for name in worth.parts]
    return Results(settings, assessed, dataset.notes, list(dict.fromkeys(given + valued)), windows, dataset.cautions)
