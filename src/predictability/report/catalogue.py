"""Many series at once: their order, the columns of their list, and the verdict over all of them."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from predictability.assessment.findings import Finding
from predictability.assessment.headroom import NEAR, Headroom
from predictability.assessment.settings import Settings
from predictability.assessment.table import Results
from predictability.forecast import load_model
from predictability.report import sentences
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
    "floor": "an estimate of the least error that any forecast from the series' own past could have had on the values "
    "tested. It can miss structure, so a better forecast may exist.",
    "headroom": "the share of a forecast's error that lies above the floor. "
    f"Near the floor means that it is surely below {NEAR:.0%}.",
    "to gain": "the headroom in the series' own units, for each value that is forecast.",
    "gain": "the share of the error that the recommended model really removed, on the same values.",
    "horizon": "how far ahead the past stops helping: from there on, no forecast does much better than the median.",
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
        return Cell(span(found.times, found.reach.steps), found.reach.steps)
    if found.reach.tested:
        return Cell(f"> {span(found.times, found.reach.tested)}", found.reach.tested + 0.5)
    return Cell(MISSING)


VERDICT = Column("verdict", _of_headroom(lambda room: Cell(VERDICTS[room.verdict], room.verdict)), numeric=False)
HEADROOM = Column("headroom", _of_headroom(lambda room: Cell(share(room.share), room.share)))
INTERVAL = Column("interval", _of_headroom(lambda room: Cell(interval(room), room.low)), optional=True)
TO_GAIN = Column("to gain", lambda found: Cell(amount(found.error_to_gain), found.error_to_gain))
GAIN = Column("gain", _of_headroom(lambda room: Cell(share(room.gain), room.gain)), optional=True)
HORIZON = Column("horizon", _horizon, optional=True)


def model_column(titles: Titles) -> Column:
    return Column("our model", lambda found: model_cell(found.recommended, titles), numeric=False, optional=True)


def tested_leads(results: Results) -> str:
    """How far ahead the forecasts were tested."""
    horizon = max(found.horizon for found in results.findings)
    spans = {span(found.times, horizon) for found in results.findings if found.errors}
    ahead = spans.pop() if len(spans) == 1 else span(None, horizon)
    return f"{ahead} ahead" if horizon == 1 else f"up to {ahead} ahead"


def pooled_verdicts(results: Results) -> list[str]:
    """One for each forecast that was judged on several series, the best forecast first."""
    lines = []
    for yours, pooled in sorted(results.pooled.items(), key=lambda item: item[1].headroom.share):
        if pooled.series > 1:
            room = pooled.headroom
            text = f"Over {pooled.series:,} series, {sentences.verdict(yours, room)}: {sentences.headroom(room)}."
            if room.seen_answer and yours is not None:
                text += " It is too good to trust, and may have seen the values."
            elif not math.isnan(room.gain):
                text += f" Our recommended models had {sentences.achieved(room)}"
                text += ": keep yours." if yours is not None and room.gain < sentences.SAME else "."
            lines.append(text)
    return lines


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
    if first.headroom.gain >= sentences.SAME:
        text += f" There {titles.get(first.recommended, first.recommended)} had {sentences.achieved(first.headroom)}."
    return text


def _counts(results: Results) -> str:
    verdicts = Counter[str](found.headroom.verdict for found in results.findings if found.headroom)
    phrases = {
        "can_improve": "{:,} can be improved",
        "near_floor": "{:,} near the floor",
        "cannot_tell": "cannot tell for {:,}",
    }
    parts = [phrase.format(verdicts[verdict]) for verdict, phrase in phrases.items() if verdict in verdicts]
    return f"One by one, {tested_leads(results)}: {', '.join(parts)}." if parts else ""


def summary(results: Results) -> list[str]:
    """The answer over all series, in a few lines. One series with one forecast needs none."""
    findings, titles = results.findings, sentences.model_titles(results.settings)
    if len(findings) == 1:
        return []
    several = len(findings) > len(results.series)
    lines = [*pooled_verdicts(results), _counts(results), _most_to_gain(findings, titles, several)]
    if lacking := [found for found in findings if not found.headroom and found.structure.name != "constant"]:
        count, first = len({found.series for found in lacking}), lacking[0]
        example = f"{short_name(first.series)}: {first.reasons[-1]}" if first.reasons else short_name(first.series)
        lines.append(
            f"No verdict for {example}." if count == 1 else f"No verdict for {count:,} series, such as {example}."
        )
    return list(filter(None, lines))
