"""The one assembly of an assessment. The command calls `assess_series`; the workflow's jobs call its parts."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import partial

from predictability.assessment.comparison import Comparison, Contest
from predictability.assessment.entropies import measure_entropy, measure_rate
from predictability.assessment.floor import reference_forecast
from predictability.assessment.origins import Origins, plan_origins
from predictability.assessment.reach import Reach, forecast_horizon
from predictability.assessment.recommendation import presumed_model, recommend
from predictability.assessment.runs import Failure, Run, residuals, run_models
from predictability.assessment.settings import Settings, choose_models
from predictability.assessment.structure import Structure, classify
from predictability.assessment.traits import Traits
from predictability.backtesting import mase_scale
from predictability.errors import SeriesTooShort
from predictability.forecast.contract import check_horizon
from predictability.forecast.history import is_intermittent
from predictability.lyapunov import Lyapunov, max_lyapunov
from predictability.numerics.resolution import without_flicker
from predictability.series import Series

JUDGES = ("ar", "local_linear")  # without these, structure would be missed and the floor too high
FOR_THE_FLOOR = ("naive", "random_walk", "intermittent", "combination", *JUDGES)  # run whatever models are asked for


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
    x, train = series.values, series.values[: origins.split]
    made = {name: run for name, run in runs.items() if isinstance(run, Run)}
    shown = {name: run for name, run in made.items() if name not in hidden}
    validations = {name: run.validation for name, run in shown.items()}
    presumed = presumed_model(train, origins, made)
    offered = presumed if presumed in shown else presumed_model(train, origins, shown)
    recommended = recommend(train, origins, validations, offered)

    structure, floor, judge, reach = Structure(), None, None, Reach()
    if runs.keys() >= set(JUDGES):
        structure = classify(x, partial(residuals, x, origins, made), lyapunov, origins.periods)
        squared = is_intermittent(x)
        presumed = "intermittent" if squared else presumed
        floor = reference_forecast(x, origins, made, presumed, squared=False)
        judge = reference_forecast(x, origins, made, presumed, squared=True) if squared else floor
        leaders = dict.fromkeys(([judge.leader] if judge else []) + ["ar"])
        reach = forecast_horizon(
            x, [made[name] for name in leaders if name in made and made[name].fit], origins.horizon
        )

    scale, forecasts = mase_scale(train), {name: run.test for name, run in shown.items()}
    contest = Contest(series, origins, forecasts, recommended, scale, floor, judge)
    return Assessment(
        series=series,
        origins=origins,
        runs={name: run for name, run in runs.items() if name not in hidden},
        scale=scale,
        contest=contest,
        comparisons=[contest.compare(yours) for yours in series.forecasts or (None,)],
        structure=structure,
        recommended=recommended,
        reach=reach,
        lyapunov=lyapunov,
    )


def longest_lead(series: Series) -> int:
    return check_horizon(max((int(given.lead.max(initial=1)) for given in series.forecasts.values()), default=1))


def assess_series(series: Series, settings: Settings) -> Assessment:
    """Every figure that can be had for one series."""
    series = replace(series, values=without_flicker(series.values))
    origins = plan_origins(series, settings.horizon or longest_lead(series), settings.train_fraction, settings.periods)
    hidden = [name for name in FOR_THE_FLOOR if name not in settings.models]
    runs = run_models(series, {**settings.models, **(choose_models(hidden) if hidden else {})}, origins)
    assessment = assemble(series, origins, runs, measure_exponent(series), hidden)
    word = (series.values, settings.word_length, settings.delay)
    return replace(assessment, entropy=replace(measure_entropy(*word), rate=measure_rate(*word)))
