"""Many series at once: their order, the columns of their list, and the verdict over all of them."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from predictability.assessment.findings import Finding
from predictability.assessment.headroom import NEAR, Headroom
from predictability.assessment.pooling import Pooled
from predictability.assessment.settings import Settings
from predictability.assessment.table import Assessed, Results
from predictability.forecast import load_model
from predictability.report import portrait, rivals, sentences
from predictability.report.formats import MISSING, amount, listed, share, span
from predictability.report.sentences import Titles

VERDICTS = {
    "can_improve": "can improve",
    "near_floor": "near floor",
    "below_floor": "below floor",
    "cannot_tell": "cannot tell",
}
_MOST_NAMED = 3
_NAME_WIDTH = 28

TERMS = {
    "floor": "an estimate of the least error that any forecast could have had on the values tested, from the series' "
    "past and any columns and holidays that you gave. It can miss structure, so a better forecast may exist.",
    "headroom": "the share of a forecast's error that lies above the floor. "
    f"Near the floor means that it is surely below {NEAR:.0%}.",
    "to gain": "the headroom in the series' own units, for each value that is forecast.",
    "behind": "the share of a forecast's error that the best of yours removes, on the same values.",
    "worth": "the share of the floor that knowing the columns and holidays removes.",
    "entropy rate": "how much of each value is new, given the past. It gives the least error by a formula, without "
    "any model, and so checks the floor. It comes out too high on short series, and too low on spiky ones.",
    "gain": "the share of the error that the recommended model really removed, on the same values.",
    "horizon": "how far ahead the past helps. Further on, no forecast does much better than the median.",
    "WPE": "weighted permutation entropy, from 0 if the values always rise and fall in one pattern to 1 if in any.",
}


@dataclass(frozen=True)
class Cell:
    text: str
    rank: float | str = math.nan  # what its column is sorted by


@dataclass(frozen=True)
class Column:
    title: str
    cell: Callable[[Finding], Cell]
    numeric: bool = True
    optional: bool = False  # a narrow screen does without it


def terms(settings: Settings) -> dict[str, str]:
    """`TERMS`, and what each model that is made of others holds."""
    made = {model.title: [load_model(name).title for name in model.members] for model in settings.models.values()}
    blends = {
        title: f"the joint forecast of several models, among them {listed(members)}."
        for title, members in made.items()
        if len(members) > 1
    }
    return TERMS | blends


def gain_order(found: Finding) -> float:
    """Most to gain first, and those without a figure last."""
    return math.inf if math.isnan(found.error_to_gain) else -found.error_to_gain


def best_first(findings: Iterable[Finding]) -> list[Finding]:
    """The forecasts of one series."""

    def error(found: Finding) -> float:
        if found.standings:
            return found.standings.losses.get(found.yours or "", math.inf)
        return found.headroom.losses.judged if found.headroom else math.inf

    return sorted(findings, key=error)


def ranked(results: Results) -> list[Assessed]:
    """By what there is to gain over the best forecast of each."""
    return sorted(results.series, key=series_order)


def series_order(one: Assessed) -> float:
    return gain_order(best_first(one.findings)[0])


def short_name(name: str) -> str:
    """Long names tend to differ at their ends, so the middle goes."""
    name = " ".join(name.split())
    return name if len(name) <= _NAME_WIDTH else f"{name[: _NAME_WIDTH - 15]}...{name[-12:]}"


def model_cell(name: str, titles: Titles) -> Cell:
    title = titles.get(name, name).removeprefix("the ").removeprefix("a ").removesuffix(" of models")
    return Cell(title or MISSING, title)


def interval(room: Headroom) -> str:
    return f"{share(room.low).removesuffix('%')}-{share(room.high)}"


def _of_headroom(cell: Callable[[Headroom], Cell]) -> Callable[[Finding], Cell]:
    return lambda found: cell(found.headroom) if found.headroom else Cell(MISSING)


def _horizon(found: Finding) -> Cell:
    if found.reach.steps:
        return Cell(f"< {span(found.times, found.reach.steps)}", found.reach.steps)
    if found.reach.tested:
        return Cell(f"> {span(found.times, found.reach.tested)}", found.reach.tested + 0.5)
    return Cell(MISSING)


def _behind(found: Finding) -> Cell:
    if found.yours is None or not found.standings or found.yours not in found.standings.losses:
        return Cell(MISSING)
    behind = found.standings.behind(found.yours).value
    return Cell("best" if found.yours == found.standings.best else share(behind), behind)


def _floor(found: Finding) -> Cell:
    return Cell(sentences.errors_in_units(found, found.headroom)[2] if found.headroom else MISSING, found.floor.error)


def _worth(found: Finding) -> Cell:
    return Cell(share(found.worth.whole.value), found.worth.whole.value) if found.worth else Cell(MISSING)


def _kind(found: Finding) -> Cell:
    name = portrait.kind(found).replace("_", " ") if found.errors else ""
    return Cell(name or MISSING, name)


def _fault(found: Finding) -> Cell:
    return Cell(found.faults[0].kind, found.faults[0].kind) if found.faults else Cell(MISSING, "")


KIND, FLOOR, WORTH = Column("structure", _kind, numeric=False), Column("floor", _floor), Column("worth", _worth)
BEHIND, FAULT = Column("behind", _behind, optional=True), Column("fault", _fault, numeric=False, optional=True)
VERDICT = Column("verdict", _of_headroom(lambda room: Cell(VERDICTS[room.verdict], room.verdict)), numeric=False)
HEADROOM = Column("headroom", _of_headroom(lambda room: Cell(share(room.share), room.share)))
INTERVAL = Column("interval", _of_headroom(lambda room: Cell(interval(room), room.low)), optional=True)
TO_GAIN = Column("to gain", lambda found: Cell(amount(found.error_to_gain), found.error_to_gain))
GAIN = Column("gain", _of_headroom(lambda room: Cell(share(room.gain), room.gain)), optional=True)
HORIZON = Column("horizon", _horizon, optional=True)


def model_column(titles: Titles) -> Column:
    return Column("our model", lambda found: model_cell(found.recommended, titles), numeric=False, optional=True)


def columns(results: Results, titles: Titles) -> list[Column]:
    """Of the list, for the terminal and the page alike. Where room is short, the last optional ones go first."""
    findings = results.findings
    worth = [WORTH] * any(found.worth for found in findings)
    if all(found.yours is None for found in findings):
        return [
            *worth,
            KIND,
            replace(HORIZON, optional=False),
            FLOOR,
            replace(TO_GAIN, optional=True),
            model_column(titles),
        ]
    behind, fault = (
        [BEHIND] * any(found.standings for found in findings),
        [FAULT] * any(found.faults for found in findings),
    )
    return [*worth, VERDICT, HEADROOM, TO_GAIN, *behind, *fault, HORIZON, GAIN, INTERVAL, model_column(titles)]


def tested_leads(results: Results) -> str:
    """How far ahead the forecasts were tested."""
    horizon = max(found.horizon for found in results.findings)
    spans = {span(found.times, horizon) for found in results.findings if found.errors}
    ahead = spans.pop() if len(spans) == 1 else span(None, horizon)
    return f"{ahead} ahead" if horizon == 1 else f"up to {ahead} ahead"


def _pooled_verdict(yours: str | None, pooled: Pooled) -> str:
    room = pooled.headroom
    text = [f"Over {pooled.series:,} series, {sentences.verdict(yours, room)}"]
    text[0] += "." if pooled.faulty and not room.low else f": {sentences.headroom(room)}."
    if pooled.faulty:
        kinds = tally(found.faults[0].kind for found in pooled.faulty)
        removed = share(float(np.median([found.faults[0].removed for found in pooled.faulty])))
        text.append(
            f"In {len(pooled.faulty):,} of them its errors could have been foreseen ({kinds}); "
            f"correcting that removes {removed} at the median."
        )
    if room.seen_answer and yours is not None:
        text.append("It is too good to trust, and may have seen the values.")
    elif not math.isnan(room.gain):
        keep = yours is not None and room.gain < sentences.SAME and not pooled.faulty
        text.append(f"Our recommended models had {sentences.achieved(room)}{': keep yours' * keep}.")
    if room.verdict == "below_floor" and yours is not None:
        text.append(sentences.CHECKING)
    return " ".join(text + rivals.coverage(pooled.coverages))


def pooled_verdicts(results: Results) -> list[str]:
    """Which forecast is best, and then a verdict for each that was judged on several series, the best first."""
    several = {yours: pooled for yours, pooled in results.pooled.items() if pooled.series > 1}
    standings = next((pooled.standings for pooled in several.values()), None)
    losses = standings.losses if standings else {}
    order = sorted(several, key=lambda yours: losses.get(yours or "", math.inf))
    best = " ".join(rivals.ranking(standings, results.standings_by_lead))
    return list(filter(None, [best, *(_pooled_verdict(yours, several[yours]) for yours in order)]))


def pooled_worth(results: Results) -> list[str]:
    valued = [found for one in results.series if (found := one.findings[0]).worth]
    worths = [found.worth for found in valued if found.worth and not math.isnan(found.worth.whole.value)]
    if len(worths) < 2:
        return []
    whole = [worth.whole.value for worth in worths]
    text = (
        f"Knowing {portrait.all_of(results.covariates)} removes {share(float(np.median(whole)))} of the floor, "
        f"at the median of {len(worths):,} series (from {share(min(whole))} to {share(max(whole))})."
    )
    parts = defaultdict(list)
    for name, part in (item for worth in worths for item in worth.parts.items() if not math.isnan(item[1].value)):
        parts[portrait.covariate(name)].append(part.value)
    medians = sorted(((float(np.median(values)), name) for name, values in parts.items()), reverse=True)
    if len(medians) > 1:
        text += f" Each beside the others: {listed([f'{name} {share(median)}' for median, name in medians])}."
    return [f"{text} {portrait.AS_OBSERVED}" if any(found.has_known for found in valued) else text]


def _outline(results: Results) -> str:
    """What the series are, and how far they can be forecast."""
    described = [found for one in results.series if portrait.is_described(found := one.findings[0])]
    if len(described) < 2:
        return ""
    text = f"Structure of {len(described):,} series: {tally(_kind(found).text for found in described)}."
    reaches = Counter(
        "not even one step" if reach.steps == 1 else "a limited one" if reach.steps else "beyond what can be tested"
        for reach in (found.reach for found in described)
        if reach.tested
    )
    return f"{text} Forecast horizon: {tally(reaches.elements())}." if reaches else text


def tally(names: Iterable[str]) -> str:
    """The commonest of `names` with their counts."""
    counts = Counter(filter(None, names)).most_common()
    parts = [f"{name} for {count:,}" for name, count in counts[:_MOST_NAMED]]
    if rest := sum(count for _, count in counts[_MOST_NAMED:]):
        parts.append(f"others for {rest:,}")
    return listed(parts)


def _most_to_gain(findings: Sequence[Finding], titles: Titles, several: bool) -> str:
    """Among those that surely can be improved."""
    sure = [found for found in findings if found.headroom and found.headroom.verdict == "can_improve"]
    if not sure:
        return ""
    first = min(sure, key=gain_order)
    assert first.headroom is not None
    name = f"{short_name(first.series)} ({first.yours})" if several else short_name(first.series)
    error = sentences.errors_in_units(first, first.headroom)[0]
    text = f"Of those that can be improved, {name} has most to gain: {amount(first.error_to_gain)}"
    text += f" of its error of {error}."
    if first.faults:
        text += f" There it {first.faults[0].text}."
    elif first.headroom.gain >= sentences.SAME:
        text += f" There {titles.get(first.recommended, first.recommended)} had {sentences.achieved(first.headroom)}."
    return text


def _counts(results: Results) -> str:
    verdicts = Counter[str](found.headroom.verdict for found in results.findings if found.headroom)
    phrases = {
        "can_improve": "{:,} can be improved",
        "near_floor": "{:,} near the floor",
        "below_floor": "{:,} below the floor",
        "cannot_tell": "cannot tell for {:,}",
    }
    parts = [phrase.format(verdicts[verdict]) for verdict, phrase in phrases.items() if verdict in verdicts]
    return f"One by one, {tested_leads(results)}: {', '.join(parts)}." if parts else ""


def summary(results: Results) -> list[str]:
    """The answer over all series, in a few lines. One series needs none."""
    findings, titles = results.findings, sentences.model_titles(results.settings)
    if len(results.series) == 1:
        return []
    lines = pooled_worth(results)
    if all(found.yours is None for found in findings):
        lines += [_outline(results), *pooled_verdicts(results)]
    else:
        best = [best_first(one.findings)[0] for one in results.series]
        lines += [*pooled_verdicts(results), _counts(results), _most_to_gain(best, titles, len(findings) > len(best))]
    if lacking := [found for found in findings if not found.headroom and found.structure.name != "constant"]:
        count, first = len({found.series for found in lacking}), lacking[0]
        example = ": ".join([short_name(first.series), *map(sentences.for_readers, first.reasons[-1:])])
        lines.append(
            f"No verdict for {example}." if count == 1 else f"No verdict for {count:,} series, such as {example}."
        )
    return list(filter(None, lines))
