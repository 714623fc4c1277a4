"""What the page keeps of an assessment: enough to draw it, in a size that does not grow with the series."""

import math
from dataclasses import dataclass, replace

import numpy as np

from predictability.assessment.comparison import Contest
from predictability.assessment.floor import reference_forecast
from predictability.assessment.runs import run_models, succeeded
from predictability.assessment.series import FOR_THE_FLOOR, Assessment
from predictability.assessment.settings import Settings, choose_models
from predictability.entropy import pattern_distribution
from predictability.errors import failure_reason
from predictability.forecast.baselines import RandomWalk
from predictability.numerics.arrays import FloatArray, observed, spread_evenly
from predictability.prediction.request import Request
from predictability.prediction.series import Prediction, failed, predict_assessed
from predictability.report.chart_data import ESTIMATE_DIGITS, VALUE_DIGITS, Chart, axis, rounded, trace
from predictability.report.formats import span
from predictability.report.sentences import in_units
from predictability.series import Series

LEVEL = 0.9  # of the forecast's interval on the page of an assessment
_SHOWN_AHEAD = 12  # steps that are forecast there if only one was tested
_FURTHER_ORIGINS, _ORIGINS_A_LEAD = 500, 3  # at most and at least, to test those steps
_FEW_SERIES = 100  # up to here a page can afford more points and leads, and every model's forecasts
_MOST_PATTERNS = 24
_TESTED = 72  # latest values that are shown with their forecasts
_LEAD_IN = 10  # training values shown before the tested forecasts
_HORIZONS_BEFORE, _FEWEST_BEFORE = 3, 36  # values shown before the forecast


@dataclass(frozen=True)
class Evidence:
    charts: dict[str, Chart | None]
    prediction: Prediction | None


def summarise_evidence(
    assessment: Assessment, *, settings: Settings, count: int, predict: bool = True
) -> Evidence | None:
    """The more series share the page (`count`), the fewer points each one gets."""
    series = assessment.series
    if not len(observed(series.values)):
        return None
    few = count <= _FEW_SERIES
    points = 600 if few else 120
    horizon = assessment.origins.horizon
    if predict and horizon == 1:
        horizon = _SHOWN_AHEAD
    charts = {
        "overview": _overview(series, points, assessment.origins.split, VALUE_DIGITS if few else ESTIMATE_DIGITS),
        "recent": _recent(series, min(max(_HORIZONS_BEFORE * horizon, _FEWEST_BEFORE), points)),
        "test": _test(assessment, _TESTED if few else _TESTED // 2, every_model=few),
        "leads": _leads(assessment.contest, _further(assessment, settings) if few else None),
        "patterns": _patterns(assessment, settings.delay),
        "divergence": _divergence(assessment, points // 4),
    }
    return Evidence(charts, _predicted(assessment, replace(settings, horizon=horizon)) if predict else None)


def _predicted(assessment: Assessment, settings: Settings) -> Prediction:
    try:
        return predict_assessed(assessment, settings, Request(LEVEL))
    except Exception as error:  # the assessment stands without it
        return failed(assessment.series, failure_reason(error), settings.horizon or 1)


def _overview(series: Series, points: int, split: int, digits: int = VALUE_DIGITS) -> Chart:
    chart, starts = trace(series.values, series.times, points, digits)
    return chart | {"split": int(np.searchsorted(starts, split))}


def _recent(series: Series, points: int) -> Chart:
    return {"values": rounded(series.values[-points:], VALUE_DIGITS)}


def _test(assessment: Assessment, points: int, every_model: bool) -> Chart | None:
    """The end of the test part. Each value has the forecast from the nearest origin that the user's forecasts have."""
    series, origins, contest = assessment.series, assessment.origins, assessment.contest
    x, targets = series.values, origins.test + np.arange(origins.horizon)[:, None]
    yours = list(contest.yours.values())
    covered = ~np.isnan(np.append(x, np.nan).take(targets, mode="clip"))
    if any(np.isfinite(table[covered]).any() for table in yours):
        covered &= np.isfinite(yours).any(axis=0)
    if not contest.forecasts or not covered.any():
        return None
    stop = int(targets[covered].max()) + 1
    start = max(stop - points, origins.split - _LEAD_IN, 0)
    shown = covered & (targets >= start)

    def line(table: FloatArray) -> list[float | None]:
        known = shown & ~np.isnan(table)
        places, nearest = np.unique(targets[known], return_index=True)  # the first of each is its shortest lead
        values = np.full(stop - start, np.nan)
        values[places - start] = table[known][nearest]
        return rounded(values)

    models = {name: made for name, made in contest.forecasts.items() if every_model or name == assessment.recommended}
    return {
        "axis": axis(series.times, np.arange(start, stop)),
        "actual": rounded(x[start:stop], VALUE_DIGITS),
        "models": {name: line(made) for name, made in models.items()},
        "yours": [line(table) for table in yours],
        "split": origins.split - start,
    }


def _further(assessment: Assessment, settings: Settings) -> Contest | None:
    """After a test of one step, the same fits forecast further, so that the page can show how errors grow."""
    contest, origins = assessment.contest, assessment.origins
    horizon = min(_SHOWN_AHEAD, len(origins.test) // _ORIGINS_A_LEAD)
    if origins.horizon > 1 or horizon < 2 or contest.judge is None:
        return None
    origins = replace(origins, horizon=horizon, test=spread_evenly(origins.test, _FURTHER_ORIGINS))
    runs = succeeded(run_models({**choose_models(FOR_THE_FLOOR), **settings.models}, origins))
    forecasts = {name: run.test for name, run in runs.items()}
    judge = reference_forecast(origins, runs, contest.squared)
    return replace(contest, origins=origins, forecasts=forecasts, judge=judge)


def _by_lead(contest: Contest) -> FloatArray:
    """The mean losses of the judged forecasts, our model and the floor, at each of `some_leads`.

    At each lead all lines are over the same points: those that the user's forecasts share, if they reach so far.
    """
    assert contest.judge is not None
    x, origins = contest.series.values, contest.origins
    rows, power = np.array(contest.some_leads) - 1, 2 if contest.squared else 1
    judged = list(contest.yours.values()) or [RandomWalk().from_origins(x, origins.test, origins.horizon)]
    errors = np.array([contest.actual[rows] - made[rows] for made in (*judged, contest.ours)])
    losses = np.array([*np.abs(errors / contest.scale) ** power, contest.judge.floor[rows] / contest.scale**power])
    missing = np.isnan(losses)
    points = ~(missing & ~missing.all(axis=2, keepdims=True)).any(axis=0)
    with np.errstate(invalid="ignore"):
        return np.asarray(losses.sum(axis=2, where=points) / points.sum(axis=1))


def _leads(contest: Contest, further: Contest | None) -> Chart | None:
    """The errors at each lead, in the series' units and by the loss that judges it."""
    if contest.judge is None or not contest.scale > 0:
        return None
    means, drawn_leads = _by_lead(contest), contest.some_leads
    if further and further.judge:
        means, drawn_leads = np.hstack([means, _by_lead(further)[:, 1:]]), further.some_leads
    shown = ~np.isnan(means[-1])
    if not shown.any():
        return None
    *lines, recommended, floor = map(rounded, in_units(means[:, shown], contest.squared, contest.scale))
    leads = np.array(drawn_leads)[shown].tolist()
    spans = [span(contest.series.times, lead) for lead in leads]
    drawn = {"judged": lines, "recommended": recommended, "floor": floor}
    return drawn | {"leads": leads, "spans": spans, "squared": contest.squared}


def _patterns(assessment: Assessment, delay: int) -> Chart | None:
    if assessment.entropy.test is None:
        return None
    patterns = pattern_distribution(assessment.series.values, assessment.entropy.test.word_length, delay)
    shown = np.lexsort((-patterns.counts, -patterns.weights))[:_MOST_PATTERNS]
    return {
        "ranks": ["".join(np.base_repr(rank, 36) for rank in word) for word in patterns.ranks[shown]],
        "weighted": rounded(patterns.weights[shown] / (patterns.weights.sum() or 1)),
        "plain": rounded(patterns.counts[shown] / patterns.counts.sum()),
        "seen": len(patterns.codes),
        "possible": float(math.factorial(patterns.word_length)),
    }


def _divergence(assessment: Assessment, points: int) -> Chart | None:
    result = assessment.lyapunov
    if result is None:
        return None
    steps = spread_evenly(np.flatnonzero(np.isfinite(result.divergence)), points)
    return {
        "steps": steps.tolist(),
        "distances": rounded(result.divergence[steps]),
        "reason": result.reason,
    }
