"""The page of `assess --report` and `predict --report`. It embeds compact data, and draws what the reader asks for."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from predictability.assessment.comparison import YOURS
from predictability.assessment.findings import Finding
from predictability.assessment.table import Assessed, Results
from predictability.backtesting import MASE_RESOLUTION, scaled
from predictability.prediction.series import Prediction
from predictability.reading.table import counted
from predictability.report import catalogue, outlook, over_time, portrait, sentences
from predictability.report.catalogue import HORIZON, TO_GAIN, Cell, Column
from predictability.report.chart_data import Chart, axis, plain, rounded
from predictability.report.evidence import LEVEL, Evidence
from predictability.report.formats import MISSING, amount, capitalised, figure, span
from predictability.report.page import render_page
from predictability.report.sentences import Titles
from predictability.runtime.writing import visible

MOST_SERIES = 5000  # beyond this the page keeps those with most to gain


def assessment_page(results: Results, source: str, stretches: Results | None = None) -> str:
    """`results` must have been made with `summarise_evidence`. `stretches` are the windows of the same series."""
    titles = sentences.model_titles(results.settings)
    predictions = [one.evidence.prediction if one.evidence else None for one in results.series]
    columns, lead = catalogue.columns(results, titles), catalogue.summary(results)
    return _page(results, predictions, LEVEL, columns, lead, source, over_time.charts(stretches), predicting=False)


def prediction_page(results: Results, predictions: Sequence[Prediction], level: float, source: str) -> str:
    """The same page, with the forecasts first. `results` are of the same series."""
    titles = sentences.model_titles(results.settings)
    names = [one.findings[0].series for one in results.series]
    columns = [*_forecast_columns(dict(zip(names, predictions, strict=True)), titles), HORIZON]
    columns.append(replace(TO_GAIN, optional=True))
    lead = [*outlook.models_used(predictions, titles), *outlook.failures(names, predictions, titles)]
    lead += catalogue.pooled_worth(results)
    if None not in results.pooled:
        lead += catalogue.pooled_verdicts(results)
    return _page(results, predictions, level, columns, lead if len(names) > 1 else [], source, {}, predicting=True)


def _forecast_columns(predictions: dict[str, Prediction], titles: Titles) -> list[Column]:
    """Of the next value, or of the total if totals were asked for."""
    totals = any(one.steps for one in predictions.values())
    at = slice(-1, None) if totals else slice(1)

    def shown(found: Finding) -> outlook.Step:
        ahead = predictions[found.series].outlook
        return outlook.forecast_steps(None, 0, ahead.median[at], ahead.low[at], ahead.high[at])[0]

    def forecast(found: Finding) -> Cell:
        return Cell(shown(found).forecast, predictions[found.series].outlook.median[at][0])

    def interval(found: Finding) -> Cell:
        step, prediction = shown(found), predictions[found.series]
        return Cell(MISSING if prediction.reason else f"{step.low}\xa0to {step.high}", prediction.outlook.low[at][0])

    def model(found: Finding) -> Cell:
        return catalogue.model_cell(predictions[found.series].model, titles)

    return [
        Column("total" if totals else "next value", forecast),
        Column("interval", interval),
        Column("our model", model, numeric=False, optional=True),
    ]


def _page(
    results: Results,
    predictions: Sequence[Prediction | None],
    level: float,
    columns: Sequence[Column],
    lead: list[str],
    source: str,
    by_stretch: Mapping[str, Chart],
    predicting: bool,
) -> str:
    titles = sentences.model_titles(results.settings)
    pairs = zip(results.series, predictions, strict=True)
    kept = sorted(pairs, key=lambda pair: catalogue.series_order(pair[0]))[:MOST_SERIES]
    rows = [
        {"series": index, "place": one.findings.index(found)} | _row(found, one, columns, titles)
        for index, (one, _) in enumerate(kept)
        for found in catalogue.best_first(one.findings)
    ]
    data = {
        "columns": [{"title": one.title, "numeric": one.numeric, "optional": one.optional} for one in columns],
        "rows": rows,
        "series": [_series(one, made, level, titles, by_stretch) for one, made in kept],
        "titles": titles,
        "level": outlook.level_name(level),
        "resolution": MASE_RESOLUTION,
    }
    return render_page(
        "assessment.html",
        source=visible(source),
        predicting=predicting,
        lead=[*map(visible, lead)],
        notes=[*map(visible, results.notes)],
        cautions=[*map(visible, results.cautions)],
        terms={capitalised(term): meaning for term, meaning in catalogue.terms(results.settings).items()},
        tested=catalogue.tested_leads(results),
        has_forecast=any(found.yours is not None for found in results.findings),
        delay=results.settings.delay,
        total=len(results.series),
        shown=len(kept),
        data=plain(data),
    )


def _score(error: float, scale: float) -> list[str]:
    """In the series' units, and as a MASE."""
    mase = scaled(error, scale)
    return [amount(0.0 if mase < MASE_RESOLUTION else error), figure(mase)]


def _row(found: Finding, one: Assessed, columns: Sequence[Column], titles: Titles) -> dict[str, Any]:
    """One forecast of one series."""
    cells = [column.cell(found) for column in columns]
    tested = sorted(
        (name for name, error in found.errors.items() if not math.isnan(error)), key=found.errors.__getitem__
    )
    floor, paragraphs = found.floor, sentences.paragraphs([found], titles, one.standings)
    return {
        "yours": found.yours,
        "verdict": found.headroom.verdict if found.headroom else None,
        "squared": bool(found.headroom and found.headroom.squared),
        "cells": [[cell.text, cell.rank] for cell in cells],
        "answer": paragraphs,
        "judged": paragraphs.index(sentences.answer(found, titles)),
        "notes": sentences.notes(found, titles),
        "luck": sentences.luck(found, titles, *(name for name in tested if name != YOURS)),
        "scores": [[name, *_score(found.errors[name], found.scale)] for name in tested],
        "floor": None if math.isnan(floor.error) else _score(floor.error, found.scale),
        "floorRange": f"{_score(floor.low, found.scale)[0]} to {_score(floor.high, found.scale)[0]}",
        "points": found.points,
        "mase": found.mase(found.recommended if found.yours is None else YOURS),
    }


def _series(
    one: Assessed, prediction: Prediction | None, level: float, titles: Titles, by_stretch: Mapping[str, Chart]
) -> dict[str, Any]:
    """What all forecasts of one series share."""
    found, evidence = one.findings[0], one.evidence
    test, rate = found.entropy.test, found.entropy.rate
    return {
        "name": found.series,
        "size": counted(found.n, "value") + (f" and {counted(found.gaps, 'gap')}" if found.gaps else ""),
        "recommended": found.recommended,
        "forecasts": [each.yours for each in one.findings],
        "structure": portrait.kind(found),
        "entropyText": portrait.entropy(found),
        "exponent": portrait.exponent(found),
        "byEntropy": _score(rate.error, found.scale) if found.horizon == 1 and not math.isnan(rate.error) else None,
        "overTime": by_stretch.get(found.series),
        "entropy": test and {"word": test.word_length, "wpe": test.wpe, "pe": test.pe, "p": test.p_value},
        "charts": evidence.charts if evidence else {},
        "outlook": _outlook(found, evidence, prediction, level, titles) if prediction else None,
    }


def _outlook(found: Finding, evidence: Evidence | None, prediction: Prediction, level: float, titles: Titles) -> Chart:
    method = outlook.method(found.times, prediction, titles)
    if prediction.reason:
        return {"text": method}
    ahead, length = prediction.steps or prediction.outlook, found.n + found.gaps
    recent = evidence.charts["recent"] if evidence else None
    before = len(recent["values"]) if recent else 0
    steps = outlook.predicted_steps(found.times, length, replace(prediction, outlook=ahead))
    text, asked = outlook.first_and_last(steps, level), {}
    if prediction.steps:
        totals = outlook.predicted_steps(found.times, length, prediction)
        total = f"{totals[-1].forecast} ({totals[-1].low} to {totals[-1].high})"
        text = f"Total of the next {span(found.times, len(steps))}: {total}. {text}"
        asked = {"totals": _cells(totals)}
    if quantiles := outlook.quantile_cells(prediction):
        asked["quantiles"] = list(quantiles.items())
    return {
        "text": text,
        "method": method,
        "axis": axis(found.times, np.arange(length - before, length + len(steps))),
        "steps": _cells(steps),
        "lines": [rounded(line) for line in (ahead.median, ahead.low, ahead.high)],
        **asked,
    }


def _cells(steps: Sequence[outlook.Step]) -> list[Any]:
    return [[step.forecast, step.low, step.high, step.mean] for step in steps]
