"""The one assembly of an assessment. The command calls `assess_series`; the workflow's jobs call its parts."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import partial

from predictability.assessment.comparison import Comparison, Contest
from predictability.assessment.entropies import measure_entropy, measure_rate
from predictability.assessment.floor import reference_forecast
from predictability.assessment.origins import Origins, plan_origins
from predictability.assessment.reach import Reach, reach_of
from predictability.assessment.recommendation import recommend
from predictability.assessment.runs import Failure, Run, residuals, run_models, succeeded
from predictability.assessment.settings import Settings, choose_models
from predictability.assessment.structure import Structure, classify
from predictability.assessment.traits import Traits
from predictability.assessment.worth import measure_worth
from predictability.backtesting import mase_scale
from predictability.errors import SeriesTooShort
from predictability.forecast import ALL_ROUNDER
from predictability.forecast.combination import MEMBERS
from predictability.forecast.contract import check_horizon
from predictability.forecast.traits import is_intermittent
from predictability.lyapunov import Lyapunov, max_lyapunov
from predictability.numerics.resolution import without_flicker
from predictability.series import Series

JUDGES = ("ar", "local_linear")  # without these, structure would be missed and the floor too high
FOR_THE_FLOOR = ("naive", "random_walk", "intermittent", ALL_ROUNDER, *MEMBERS, *JUDGES)  # whatever is asked for


@dataclass(frozen=True, eq=False)
class Assessment(Traits):
    series: Series
    origins: Origins
    runs: Mapping[str, Run | Failure]  # of the models that were asked for
    contest: Contest
    comparisons: list[Comparison]  # over all leads: one for each of the user's forecasts, or one without any
    lyapunov: Lyapunov | None


def measure_exponent(series: Series) -> Lyapunov | None:
    """Most series have no exponent, so its absence is no fault and adds no reason."""
    try:
        return max_lyapunov(series.values)
    except SeriesTooShort:
        return None


def assemble(
    series: Series,
    origins: Origins,
    runs: Mapping[str, Run | Failure],
    lyapunov: Lyapunov | None,
    hidden: Collection[str] = (),
) -> Assessment:
    """Everything but the entropy, which a study measures at several word lengths. `hidden` runs serve the floor."""
    x, made = series.values, succeeded(runs)
    shown = {name: run for name, run in made.items() if name not in hidden}
    kinds = {name: run.kind for name, run in shown.items()}
    recommended = recommend(origins.training, kinds, lambda name: shown[name].held_out) if shown else ""

    structure, floor, judge, reach = Structure(), None, None, Reach()
    if runs.keys() >= set(JUDGES):
        structure = classify(x, partial(residuals, origins, made), lyapunov, origins.periods)
        floor = judge = reference_forecast(origins, made, squared=False)
        if floor and (origins.latest.profile.intermittent or is_intermittent(origins.latest.profile.while_open(x))):
            judge = reference_forecast(origins, made, squared=True)
        reach = reach_of(origins, made, nonlinear=structure.name in ("nonlinear", "chaotic"))

    scale, forecasts = mase_scale(origins.training.y), {name: run.test for name, run in shown.items()}
    contest = Contest(series, origins, forecasts, recommended, scale, floor, judge)
    comparisons = [contest.compare(yours) for yours in series.forecasts or (None,)]
    return Assessment(
        series=series,
        origins=origins,
        runs={name: run for name, run in runs.items() if name not in hidden},
        scale=scale,
        contest=contest,
        comparisons=comparisons,
        structure=structure,
        recommended=recommended,
        reach=reach,
        lyapunov=lyapunov,
        worth=measure_worth(origins, made, comparisons[0].floor.error) if floor else None,
    )


def longest_lead(series: Series) -> int:
    return check_horizon(max((int(given.lead.max(initial=1)) for given in series.forecasts.values()), default=1))


def assess_series(series: Series, settings: Settings) -> Assessment:
    """Every figure that can be had for one series."""
    series = replace(series, values=without_flicker(series.values))
    origins = plan_origins(series, settings.horizon or longest_lead(series), settings.train_fraction, settings.periods)
    hidden = [name for name in FOR_THE_FLOOR if name not in settings.models]
    runs = run_models({**settings.models, **(choose_models(hidden) if hidden else {})}, origins)
    assessment = assemble(series, origins, runs, measure_exponent(series), hidden)
    word = (series.values, settings.word_length, settings.delay)
    return replace(assessment, entropy=replace(measure_entropy(*word), rate=measure_rate(*word)))
