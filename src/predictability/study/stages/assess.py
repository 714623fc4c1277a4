"""Join a batch's forecasts and measurements into its rows of series.csv."""

import itertools
import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace

import numpy as np

from predictability.assessment.columns import Row, merge
from predictability.assessment.entropies import Entropy, measure_rate
from predictability.assessment.findings import Finding, findings
from predictability.assessment.origins import plan_origins
from predictability.assessment.rows import row as row_of
from predictability.assessment.runs import Run
from predictability.assessment.series import FOR_THE_FLOOR, Assessment, assemble
from predictability.errors import failure_reason
from predictability.forecast import PAPER_MODELS
from predictability.numerics.arrays import count_observed
from predictability.numerics.summaries import location_and_scale
from predictability.study import grid
from predictability.study.columns import RENAMED, analysis_axes, chosen_column, option_column
from predictability.study.exhibits import exhibits
from predictability.study.stages.entropy import Entropies
from predictability.study.stages.forecast import Outcomes, Setting
from predictability.study.stages.generate import Record
from predictability.study.stages.lyapunov import Exponents
from predictability.study.tasks import Assessing, Task


@dataclass(frozen=True)
class _Measured:
    record: Record
    forecasts: Outcomes
    entropies: Entropies
    exponents: Exponents


def _record_columns(record: Record) -> Row:
    columns = {**asdict(record.labels), **record.settings, "reason": record.series.problem}
    if not record.series.problem:
        length, count = len(record.series.values), count_observed(record.series.values)
        columns |= {"length": length, "n": count, "gaps": length - count}
    if truth := record.truth:
        columns |= {
            "structure_true": truth.structure,
            "lyapunov_exact": truth.exponent,
            "lyapunov_exact_reason": truth.exponent_reason,
        }
    return columns


def _exponent_columns(exponents: Exponents) -> Row:
    return {
        "lyapunov_estimate": exponents.ours.exponent if exponents.ours else math.nan,
        "lyapunov_estimate_reason": exponents.reason,
        "chaotic": exponents.ours.chaotic if exponents.ours else None,
        "lyapunov_nolds": exponents.nolds,
        "lyapunov_nolds_reason": exponents.nolds_reason,
        "lyapunov_nolds_tuned": exponents.nolds_tuned,
        "reason": exponents.fault,
    }


def _study_columns(record: Record, assessment: Assessment) -> Row:
    """What a study reports besides the columns of `assess`."""
    columns: Row = {
        chosen_column(model): grid.label(run.settings).strip()
        for model, run in assessment.runs.items()
        if isinstance(run, Run) and run.settings
    }
    if assessment.scale > 0:
        spread = location_and_scale(record.series.values[: assessment.origins.split])[1]
        least_error = record.truth.least_error if record.truth else math.nan
        columns |= {"mase_floor_true": least_error / assessment.scale, "roughness": assessment.scale / spread}
    return columns


def _best_of_paper(found: Finding, models: Collection[str]) -> Row:
    """None of the paper's models stands in for one that failed."""
    errors = {model: found.mase(model) for model in PAPER_MODELS if model in models}
    if not errors or np.isnan(list(errors.values())).any():
        return {}
    return {"mase_best": min(errors.values()), "best_model": min(errors, key=errors.__getitem__)}


def _fits(settings: Assessing) -> Iterator[tuple[grid.Point, dict[str, Setting]]]:
    """Each combination of a training fraction and the models' options: its columns, and each model's setting."""
    combinations = itertools.product(*map(grid.points, settings.models.values()))
    for fraction, points in itertools.product(settings.train_fractions, combinations):
        options = dict(zip(settings.models, points, strict=True))
        columns = {option_column(model, name): value for model in options for name, value in options[model].items()}
        chosen = {model: Setting(fraction, grid.label(point)) for model, point in options.items()}
        yield {"train_fraction": fraction, **columns}, chosen


def _assess(measured: _Measured, fraction: float, listed: Mapping[str, Setting]) -> tuple[Assessment | None, Row]:
    series = measured.record.series
    hidden = {model: Setting(fraction) for model in FOR_THE_FLOOR if model in measured.forecasts.keys() - listed}
    runs = {model: measured.forecasts[model][setting] for model, setting in {**listed, **hidden}.items()}
    try:
        assessment = assemble(series, plan_origins(series, 1, fraction), runs, measured.exponents.ours, hidden)
    except Exception as error:
        return None, {"reason": failure_reason(error)}
    return assessment, _study_columns(measured.record, assessment)


def _at_word(assessment: Assessment | None, entropies: Entropies, word: grid.Point) -> list[Row]:
    if assessment is None:
        return [{}]
    entropy = entropies.by_word[word["word_length"], word["delay"]]
    if entropy.test:
        entropy = Entropy(entropy.test)  # a study sweeps words on purpose, and has the column `too_short`
    rate = measure_rate(assessment.series.values[: assessment.origins.split], word["word_length"], word["delay"])
    return [
        {RENAMED.get(name, name): value for name, value in row_of(found).items()}
        | _best_of_paper(found, assessment.runs)
        for found in findings(replace(assessment, entropy=replace(entropy, rate=rate)))
    ]


def _rows(measured: _Measured, settings: Assessing) -> Iterator[tuple[Row, Assessment | None]]:
    record, series = measured.record, measured.record.series
    axes = analysis_axes(settings.realisations, settings.words, settings.train_fractions, settings.models)
    measures = {name: axes[name] for name in ("realisations", "word_length", "delay")}
    for fit, chosen in _fits(settings):
        assessment, parts = None, []
        if not series.problem:
            assessment, columns = _assess(measured, fit["train_fraction"], chosen)
            parts = [_exponent_columns(measured.exponents), columns]
        for measure in grid.points(measures):
            if record.labels.realisation > measure["realisations"]:
                continue
            point, assessed = measure | fit, _at_word(assessment, measured.entropies, measure)
            for shared, yours in zip(assessed, series.forecasts or [""], strict=False):
                label = {axis: point[axis] for axis in grid.swept(axes)}
                if len(assessed) > 1:
                    label["yours"] = yours
                name = series.name + grid.label(label)
                names = {"series": name, "source": series.name, "swept": " ".join(settings.swept)}
                row = merge(shared, _record_columns(record), names, point, *parts)
                if yours:
                    row["yours"] = yours
                yield {name: _cell(value) for name, value in row.items()}, assessment


def _cell(value: object) -> object:
    """A setting that is itself a list, such as an ARIMA order, is written as in a config."""
    return str(value) if isinstance(value, list) else value


def assess_batch(
    records: Sequence[Record],
    task: Task[Assessing],
    forecasts: Sequence[Sequence[Outcomes]],
    entropies: Sequence[Entropies],
    exponents: Sequence[Exponents],
) -> dict[str, list[Row]]:
    """Rows by table: `series`, and what only the sections need. `forecasts` are by job and series."""
    tables: dict[str, list[Row]] = defaultdict(list)
    for i, (record, settings) in enumerate(zip(records, task.each(), strict=True)):
        outcomes = {model: runs for job in forecasts for model, runs in job[i].items()}
        measured = _Measured(record, outcomes, entropies[i], exponents[i])
        made = list(_rows(measured, settings))
        tables["series"] += (row for row, _ in made)
        for length, wpe in entropies[i].wpe_by_length.items():
            tables["wpe_by_word_length"].append({"source": record.series.name, "word_length": length, "wpe": wpe})
        if record.machine and record.index == 0:
            tables["recording"].append({"program": record.labels.signal, **record.machine})
        row, assessment = made[0]
        if record.index == 0 and not settings.swept and assessment and row["status"] != "failed":
            for name, shown in exhibits(row, assessment).items():
                tables[name] += shown
    return dict(tables)
