"""What `assess` prints."""

from collections import defaultdict
from collections.abc import Sequence

from predictability.assessment.columns import COUNT_COLUMNS
from predictability.assessment.findings import Finding
from predictability.assessment.headroom import Headroom, pool
from predictability.assessment.table import Assessed, Results
from predictability.cli.options import Format
from predictability.cli.output import wrapped
from predictability.cli.tables import MOST_LISTED, Printed, blocks, for_programs, table
from predictability.report import catalogue, sentences
from predictability.report.catalogue import GAIN, HEADROOM, HORIZON, INTERVAL, TO_GAIN, VERDICT, Column, short_name
from predictability.report.formats import capitalised, share, span
from predictability.report.sentences import Titles

_MOST_TO_GAIN = 10


def render(results: Results, format: Format) -> str:
    if format is Format.table:
        return _for_people(results)
    frame = results.frame()
    return for_programs(frame.astype({name: "Int64" for name in COUNT_COLUMNS if name in frame}), format)


def _for_people(results: Results) -> str:
    titles = sentences.model_titles(results.settings)
    ranked = sorted(results.findings, key=catalogue.gain_order)
    several = len(ranked) > len(results.series)
    parts = [list(map(wrapped, catalogue.summary(results)))]
    terms = ["floor", "headroom"]
    if len(ranked) > 1:
        terms += ["to gain", "gain", "horizon"]
    if len(ranked) > MOST_LISTED:
        parts.append(["Most to gain:", *_ranking(ranked[:_MOST_TO_GAIN], titles, several)])
        parts += _pooled_by_lead(results)
        used = catalogue.tally(titles.get(one.findings[0].recommended, "") for one in results.series)
        if used:
            parts.append([wrapped(f"Recommended: {used}.")])
        parts.append(["For every series, pass --output results.csv or --report report.html."])
    else:
        if len(ranked) > 1:
            parts.append(_ranking(ranked, titles, several))
        for one in sorted(results.series, key=lambda one: min(map(catalogue.gain_order, one.findings))):
            parts += _one_series(one, titles)
        if any(found.entropy.test for found in ranked):
            terms.append("WPE")
    if any(found.headroom for found in ranked):
        terms += dict.fromkeys(titles.get(found.recommended, "") for found in ranked)
        meanings = catalogue.terms(results.settings)
        parts.append([wrapped(f"{capitalised(term)}: {meanings[term]}") for term in terms if term in meanings])
        parts.append([wrapped("For our forecasts, run `predictability predict` on the same file.")])
    return blocks(*parts)


def _printed(columns: Sequence[Column], findings: Sequence[Finding]) -> list[Printed]:
    return [
        Printed(column.title, [column.cell(found).text for found in findings], column.numeric, column.optional)
        for column in columns
    ]


def _ranking(findings: Sequence[Finding], titles: Titles, several: bool) -> list[str]:
    names = [Printed("series", [short_name(found.series) for found in findings], numeric=False)]
    if several:
        names.append(Printed("forecast", [short_name(found.yours or "") for found in findings], numeric=False))
    columns = [VERDICT, HEADROOM, INTERVAL, TO_GAIN, GAIN, HORIZON, catalogue.model_column(titles)]
    return table(names + _printed(columns, findings))


def _one_series(one: Assessed, titles: Titles) -> list[list[str]]:
    """A paragraph for each forecast. What holds for the series itself is said once, in the last."""
    ranked = sorted(one.findings, key=catalogue.gain_order)
    said: set[str] = set()
    parts = []
    for found in ranked:
        text = sentences.answer(found, titles) + [note for note in sentences.notes(found) if note not in said]
        said.update(text)
        if found is ranked[-1]:
            text += [sentences.forecast_horizon(found), sentences.structure(found), sentences.exponent(found)]
        parts.append([wrapped(f"{found.series}: {' '.join(filter(None, text))}")])
        parts.append(_by_lead([at for at in one.by_lead if at.yours == found.yours and at.headroom]))
    return parts


def _by_lead(findings: Sequence[Finding]) -> list[str]:
    """Errors in the series' units."""
    errors = [sentences.errors_in_units(found, found.headroom) for found in findings if found.headroom]
    if not errors:
        return []
    titles = ("last value" if findings[0].yours is None else "yours", "our model", "floor")
    ahead = Printed("ahead", [span(found.times, found.lead or 1) for found in findings])
    by_forecaster = [Printed(title, cells) for title, *cells in zip(titles, *errors, strict=True)]
    return table([ahead, *by_forecaster, *_printed([VERDICT, HEADROOM, INTERVAL, GAIN], findings)])


def _pooled_by_lead(results: Results) -> list[list[str]]:
    rooms: dict[str | None, dict[int, list[Headroom]]] = defaultdict(lambda: defaultdict(list))
    for one in results.series:
        for found in one.by_lead:
            if found.headroom and found.lead:
                rooms[found.yours][found.lead].append(found.headroom)
    parts = []
    for yours, by_lead in rooms.items():
        leads = sorted(by_lead)
        pooled = [pool(by_lead[lead]) for lead in leads]
        columns = [
            Printed("lead", list(map(str, leads))),
            Printed("series", [f"{len(by_lead[lead]):,}" for lead in leads]),
            Printed("verdict", [catalogue.VERDICTS[room.verdict] for room in pooled], numeric=False),
            Printed("headroom", [share(room.share) for room in pooled]),
            Printed("interval", list(map(catalogue.interval, pooled))),
            Printed("gain", [share(room.gain) for room in pooled]),
        ]
        parts.append([wrapped(f"By lead, for {sentences.forecaster(yours)} over all series:"), *table(columns)])
    return parts
