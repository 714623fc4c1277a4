"""Tables with a row for each event, or for each day on which there was one."""

import numpy as np
import pandas as pd

from predictability.errors import PredictabilityError
from predictability.numerics.arrays import FloatArray, observed
from predictability.reading.assembly.looks import is_whole
from predictability.reading.assembly.roles import Columns, Group
from predictability.reading.dataset import Caution
from predictability.reading.names import SALES_NAMES
from predictability.reading.table import Positions, counted, listing
from predictability.series import Covariate, Series
from predictability.timeline.moments import DAY, HOUR, MONDAY, WEEK, Moments, calendar
from predictability.timeline.placement import Occupancy
from predictability.timeline.steps import LOOSE, Step

SUM_ADVICE = "if each row is an event, such as a sale, add them up with --sum-by day, week or month"
_MANY_SERIES = 20
_REGULAR = 0.2  # of a series' rows follow the one before at its shortest distance; of events, fewer do
_PERIODS = {"hour": Step("time", HOUR), "day": Step("time", DAY), "week": Step("time", WEEK)}
_PERIODS |= {"month": Step("months", 1), "quarter": Step("months", 3), "year": Step("months", 12)}
_ABSENT_SHARE = 0.07  # of the steps: more than public holidays
_NEAR_ZERO = 1 / 3  # of the largest value: zero is plausible if the least is below this
_ABSENT_RUNS = 5  # fewer are outages


def refuse_events(ids: Columns, groups: list[Group], moments: Moments) -> None:
    """Stop if the groups are no series, but such things as the few scattered purchases of each customer."""
    if len(groups) < _MANY_SERIES or ids[0].key == "uniqueid":
        return
    sample = [np.diff(np.unique(moments.values[rows])) for _, rows in groups[:: max(1, len(groups) // 200)]]
    regular = sum((distances < (1 + LOOSE) * distances.min()).sum() - 1 for distances in sample if len(distances))
    if regular < _REGULAR * sum(len(distances) + 1 for distances in sample):
        raise PredictabilityError(
            f"{listing(ids)} would make {len(groups):,} series of scattered rows; {SUM_ADVICE}. "
            f"If they are series, pass {' '.join(f'--id {column}' for column in ids)}"
        )


def added_up(rows: Positions, cells: list[FloatArray], periods: Moments) -> tuple[Positions, list[FloatArray]]:
    """One row for each period, and the sums of its cells."""
    by_period = pd.DataFrame(dict(enumerate([rows, *cells]))).groupby(periods.values[rows])
    return by_period[0].first().to_numpy(), [x.to_numpy() for _, x in by_period.sum(min_count=1).items()][1:]


def typical(covariate: Covariate, rows: Positions, periods: Moments) -> FloatArray:
    """For each period, the mean of its rows, or their most common category."""
    by_period = pd.Series(covariate.values[rows]).groupby(periods.values[rows])
    summary = by_period.agg(lambda codes: codes.mode().max()) if covariate.categories else by_period.mean()
    return np.asarray(summary, dtype=np.float64)


def in_periods(moments: Moments | None, period: str, notes: list[str]) -> tuple[Moments, Step]:
    """The start of each row's period. NaN in a first or last period that the table covers only in part."""
    if moments is None or moments.kind != "date" or np.isnan(moments.values).all():
        raise PredictabilityError("--sum-by needs a column of dates; name it with --time")
    step = _PERIODS[period]
    starts, days = _start_of(moments.wall, step), np.unique(observed(moments.wall) // DAY) * DAY
    lull = np.diff(days).max(initial=DAY)  # so long a time without rows shows no end of the records
    for edge, beyond in ((np.nanmin(starts), days[:1] - lull), (np.nanmax(starts), days[-1:] + lull)):
        if _start_of(beyond, step)[0] == edge and np.nanmin(starts) < np.nanmax(starts):
            day, rows = calendar(np.array([edge]), "D")[0], counted(np.count_nonzero(starts == edge), "row")
            notes.append(Caution(f"The {period} from {day} is not whole, and is left out ({rows})."))
            starts[starts == edge] = np.nan
    periods = periods_of(moments, period)
    periods.values[np.isnan(starts)] = np.nan
    return periods, step


def periods_of(moments: Moments, period: str) -> Moments:
    """The start of each row's period."""
    starts = _start_of(moments.wall, _PERIODS[period])
    if period == "hour" and moments.offset is not None:  # the hour that autumn repeats stays apart
        return Moments(starts - moments.offset, "date", moments.offset, moments.zone)
    return Moments(starts, "date")


def _start_of(wall: FloatArray, step: Step) -> FloatArray:
    if step.scale == "time":
        return wall - (wall - MONDAY) % step.size
    months = calendar(np.nan_to_num(wall), f"{step.size}M")
    return np.where(np.isnan(wall), np.nan, months.astype("datetime64[us]").astype(np.float64))


def refuse_absent_zeros(
    columns: Columns, numbers: list[FloatArray], occupancy: Occupancy, series: list[Series]
) -> None:
    """Stop if many scattered times have no row, and the values are amounts that could be zero but never are."""
    times = next((one.times for one in series if one.times), None)
    if not times or times.unit in ("year", "second"):
        return
    if occupancy.absent_runs < _ABSENT_RUNS or occupancy.absent < _ABSENT_SHARE * occupancy.steps:
        return
    values = [observed(x) for x in numbers[: len(columns)]]
    is_daily = times.unit.endswith(("day", "week"))
    near_zero = [len(x) > 0 and 0 < x.min() <= max(_NEAR_ZERO * x.max(), 1) for x in values]
    are_counts = all(near_zero) and all(is_whole(x) and (is_daily or x.min() == 1) for x in values)
    sales = [at for at, column in enumerate(columns) if SALES_NAMES.search(column.key) and values[at].all()]
    if are_counts or any(is_daily or near_zero[at] for at in sales):
        raise PredictabilityError(
            f"{occupancy.absent / occupancy.steps:.0%} of the times have no row, and no value is zero; "
            "pass --absent zero if an absent row means zero, as in a list of sales, "
            "or --absent gap if its value is unknown"
        )
