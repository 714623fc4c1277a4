"""What `assess` prints."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from predictability.assessment.columns import COUNT_COLUMNS
from predictability.assessment.findings import Finding
from predictability.assessment.pooling import Pooled, pool_findings
from predictability.assessment.table import Assessed, Results
from predictability.cli.options import Format
from predictability.cli.output import wrapped
from predictability.cli.tables import MOST_LISTED, Printed, blocks, for_programs, table
from predictability.report import catalogue, portrait, sentences
from predictability.report.catalogue import (
    BEHIND,
    FLOOR,
    GAIN,
    HEADROOM,
    HORIZON,
    INTERVAL,
    KIND,
    VERDICT,
    Cell,
    Column,
    short_name,
)
from predictability.report.formats import MISSING, amount, capitalised, figure, share, span
from predictability.report.over_time import stretch
from predictability.report.sentences import Titles

_MOST_TO_GAIN = 10
_MOST_STRETCHES = 60


def render(results: Results, format: Format) -> str:
    if format is Format.table:
        return _over_time(results) if results.windows else _for_people(results)
    frame = results.frame()
    for name in {"start", "end"} & set(frame):
        if frame[name].dtype.kind not in "if":
            frame[name] = [stretch(found)[name == "end"] or None for found in results.listed]
    return for_programs(frame.astype({name: "Int64" for name in COUNT_COLUMNS if name in frame}), format)


def _for_people(results: Results) -> str:
    titles, ranked = sentences.model_titles(results.settings), catalogue.ranked(results)
    findings = [found for one in ranked for found in catalogue.best_first(one.findings)]
    columns = catalogue.columns(results, titles)
    parts = [list(map(wrapped, catalogue.summary(results)))]
    terms = ["floor", "headroom", *(column.title for column in columns if len(findings) > 1)]
    if len(ranked) > 1 and len(findings) > MOST_LISTED:
        parts.append(["Most to gain:", *_ranking(findings[:_MOST_TO_GAIN], columns, len(findings) > len(ranked))])
        parts += _pooled_by_lead(results)
        used = catalogue.tally(titles.get(one.findings[0].recommended, "") for one in results.series)
        if used:
            parts.append([wrapped(f"Recommended: {used}.")])
        parts.append(["For every series, pass --output results.csv or --report report.html."])
    else:
        listing = [_ranking(findings, columns, len(findings) > len(ranked))] * (len(findings) > 1)
        told = [part for one in ranked for part in _one_series(one, titles)]
        parts += listing + told if len(ranked) > 1 else told + listing
        terms += ["entropy rate", "WPE"] * any(found.entropy.test for found in findings)
    if any(found.headroom for found in findings):
        parts.append(_meanings([*terms, *(titles.get(found.recommended, "") for found in findings)], results))
        parts.append([wrapped("For our forecasts, run `predictability predict` on the same file.")])
    return blocks(*parts)


def _meanings(terms: Sequence[str], results: Results) -> list[str]:
    meanings = catalogue.terms(results.settings)
    return [wrapped(f"{capitalised(term)}: {meanings[term]}") for term in dict.fromkeys(terms) if term in meanings]


def _over_time(results: Results) -> str:
    """A line for each stretch, with errors in the series' units."""
    findings, titles = results.findings[:_MOST_STRETCHES], sentences.model_titles(results.settings)
    columns = [
        Column("start", lambda found: Cell(stretch(found)[0]), numeric=False),
        Column("end", lambda found: Cell(stretch(found)[1]), numeric=False),
        Column("WPE", lambda found: Cell(figure(found.entropy.test.wpe) if found.entropy.test else MISSING)),
        Column("entropy rate", lambda found: Cell(figure(found.entropy.rate.nats))),
        Column("its error", lambda found: Cell(amount(found.entropy.rate.error)), optional=True),
        FLOOR,
        *([VERDICT, HEADROOM] if any(found.yours is not None for found in findings) else []),
        *(replace(column, optional=True) for column in (KIND, HORIZON)),
    ]
    parts = [_ranking(findings, columns, any(len(one.findings) > 1 for one in results.series))]
    if rest := len(results.findings) - len(findings):
        parts.append([f"For the other {rest:,} rows, pass --output results.csv or --report report.html."])
    if failed := next((found for found in findings if not found.errors), None):
        parts.append([wrapped(f"{failed.series}: {' '.join(sentences.answer(failed, titles))}")])
    return blocks(*parts, _meanings(["floor", "entropy rate", "WPE"], results))


def _printed(columns: Sequence[Column], findings: Sequence[Finding]) -> list[Printed]:
    return [
        Printed(column.title, [column.cell(found).text for found in findings], column.numeric, column.optional)
        for column in columns
    ]


def _ranking(findings: Sequence[Finding], columns: Sequence[Column], several: bool) -> list[str]:
    names = [Printed("series", [short_name(found.series) for found in findings], numeric=False)]
    if several:
        names.append(Printed("forecast", [short_name(found.yours or "") for found in findings], numeric=False))
    return table(names + _printed(columns, findings))


def _one_series(one: Assessed, titles: Titles) -> list[list[str]]:
    ranked = catalogue.best_first(one.findings)
    found = ranked[0]
    evidence = [portrait.entropy(found), "" if found.structure.name == "chaotic" else portrait.exponent(found)]
    notes = list(dict.fromkeys(note for each in ranked for note in sentences.notes(each, titles)))
    first, *rest = (
        " ".join(filter(None, text)) for text in (*sentences.paragraphs(ranked, titles, one.standings), evidence, notes)
    )
    parts = [[wrapped(f"{found.series}: {first}"), *(wrapped(f"  {text}") for text in rest if text)]]
    for each in ranked:
        lines = _by_lead([at for at in one.by_lead if at.yours == each.yours and at.headroom])
        title = [wrapped(f"By lead, for {sentences.forecaster(each.yours)}:")] * (len(ranked) > 1)
        parts.append(title + lines if lines else [])
    return parts


def _by_lead(findings: Sequence[Finding]) -> list[str]:
    """Errors in the series' units."""
    errors = [sentences.errors_in_units(found, found.headroom) for found in findings if found.headroom]
    if not errors:
        return []
    titles = ("last value" if findings[0].yours is None else "yours", "our model", "floor")
    behind = [BEHIND] * any(found.standings for found in findings)
    ahead = Printed("ahead", [span(found.times, found.lead or 1) for found in findings])
    by_forecaster = [Printed(title, cells) for title, *cells in zip(titles, *errors, strict=True)]
    return table([ahead, *by_forecaster, *_printed([VERDICT, HEADROOM, INTERVAL, GAIN, *behind], findings)])


def _pooled_by_lead(results: Results) -> list[list[str]]:
    at_lead = defaultdict(list)
    for found in (found for one in results.series for found in one.by_lead):
        at_lead[found.lead].append(found)
    by_forecast: dict[str | None, dict[int | None, Pooled]] = defaultdict(dict)
    for lead, findings in at_lead.items():
        for yours, one in pool_findings(findings).items():
            by_forecast[yours][lead] = one
    parts = []
    for yours, by_lead in by_forecast.items():
        leads, pooled = list(by_lead), [one.headroom for one in by_lead.values()]
        columns = [
            Printed("lead", list(map(str, leads))),
            Printed("series", [f"{by_lead[lead].series:,}" for lead in leads]),
            Printed("verdict", [catalogue.VERDICTS[room.verdict] for room in pooled], numeric=False),
            Printed("headroom", [share(room.share) for room in pooled]),
            Printed("interval", list(map(catalogue.interval, pooled))),
            Printed("gain", [share(room.gain) for room in pooled]),
        ]
        parts.append([wrapped(f"By lead, for {sentences.forecaster(yours)} over all series:"), *table(columns)])
    return parts
