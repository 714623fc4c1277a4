"""The answer for one series and one forecast, in a planner's words: for the terminal and the page alike."""

import math
import re
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from predictability.assessment.comparison import YOURS
from predictability.assessment.findings import Finding
from predictability.assessment.headroom import Headroom
from predictability.assessment.settings import Settings
from predictability.assessment.standings import Standings
from predictability.backtesting import MASE_RESOLUTION
from predictability.numerics.arrays import FloatArray
from predictability.reading.table import counted
from predictability.report import portrait, rivals
from predictability.report.formats import amount, capitalised, listed, share, span

Titles = Mapping[str, str]  # what a forecaster calls each model

LAST_VALUE = "repeating the last value"
SAME = 0.005  # a gain that rounds to 0%
_RUN_TOGETHER = 0.5  # errors worth less than this share of as many independent ones
CHECKING = (
    "It knows something that we were not given. To check it, name the columns that it uses with --known or --past, "
    "and the country with --holidays."
)
_PYTHON_FAULT = re.compile(r"\w+(Error|Exception|Failed)\b")


def model_titles(settings: Settings) -> Titles:
    return {name: model.title for name, model in settings.models.items()}


def forecaster(yours: str | None) -> str:
    """The forecast that is judged."""
    if yours is None:
        return LAST_VALUE
    return "your forecast" if yours.lower() == "forecast" else f"your forecast '{yours}'"


def verdict(yours: str | None, room: Headroom) -> str:
    subject = forecaster(yours)
    if room.verdict == "can_improve":
        return f"{subject} can be improved{' on' if yours is None else ''}"
    if room.verdict == "near_floor":
        return f"{subject} is near the floor"
    if room.verdict == "below_floor":
        return f"{subject} is below the floor"
    return f"the test cannot tell whether {subject} can be improved{' on' if yours is None else ''}"


def headroom(room: Headroom) -> str:
    if room.verdict == "below_floor":
        return f"it has {share(1 - room.losses.judged / room.losses.floor)} less {_loss(room)}"
    return f"headroom {share(room.share)} (95% interval {share(room.low)} to {share(room.high)})"


def _loss(room: Headroom) -> str:
    return "squared error" if room.squared else "error"


def achieved(room: Headroom) -> str:
    """What the recommended model had, beside the judged forecast."""
    error = _loss(room)
    if abs(room.gain) < SAME:
        return f"the same {error}"
    if room.gain <= -1:
        return f"{amount(1 - room.gain)} times the {error}"
    return f"{share(abs(room.gain))} {'less' if room.gain > 0 else 'more'} {error}"


def in_units(losses: ArrayLike, squared: bool, scale: float) -> FloatArray:
    """Scaled losses in the series' units: mean absolute errors, or root mean squares. Mere rounding is 0."""
    errors = np.sqrt(losses) if squared else np.asarray(losses)
    return np.where(errors < MASE_RESOLUTION, 0.0, scale * errors)


def errors_in_units(found: Finding, room: Headroom) -> list[str]:
    """Of the judged forecast, the recommended model and the floor."""
    losses = [room.losses.judged, room.losses.recommended, room.losses.floor]
    return list(map(amount, in_units(losses, room.squared, found.scale)))


def _errors(found: Finding, room: Headroom) -> str:
    judged, _, floor = errors_in_units(found, room)
    text = f"Your mean error is {judged}"
    if room.squared:
        text = f"Most values are zero, so squared error judges this series: your root mean square error is {judged}"
    if room.share > max((fault.removed for fault in found.faults), default=0):
        return f"{text} and the floor is {floor}, which leaves {amount(found.error_to_gain)} to gain."
    return f"{text}, and the floor is estimated at {floor}."


def _doubt(found: Finding, room: Headroom) -> str:
    """Why the test cannot tell, unless the forecast may have seen the answer: the advice says that."""
    if room.verdict != "cannot_tell" or room.seen_answer:
        return ""
    tested, independent = counted(found.points, "tested forecast"), max(round(room.losses.freedom + 1), 1)
    if independent < _RUN_TOGETHER * found.points:
        return f"The errors of its {tested} run together and count as about {independent:,}, too few to narrow that."
    return f"It would take more than its {tested} to narrow that."


def _is_best(found: Finding, room: Headroom) -> bool:
    """Only the recommended model's squared error is known, so a forecast that it judges is never called the best."""
    rivals = [error for name, error in found.errors.items() if name != YOURS and not math.isnan(error)]
    return not room.squared and found.errors[YOURS] <= min(rivals, default=math.inf)


def _advice(found: Finding, room: Headroom, titles: Titles) -> str:
    if room.seen_answer:
        return "It is too good to trust: check that it was made before the values were known."
    if room.verdict == "below_floor":
        return f"Keep it. {CHECKING}"
    title = titles.get(found.recommended, found.recommended)
    if found.faults and not (room.low > 0 and room.gain > found.faults[0].removed):
        return "" if math.isnan(room.gain) else f"Correct it and keep it: our model, {title}, had {achieved(room)}."
    if math.isnan(room.gain):
        return "Keep it." if room.verdict == "near_floor" else ""
    if room.gain >= SAME and room.verdict == "can_improve":
        return f"Use {title}: on the same values it had {achieved(room)}."
    result = f"recommended model, {title}, had {achieved(room)}"
    if _is_best(found, room):
        return f"Keep it: it is the best of all that were tried. Our {result}."
    if room.gain < SAME:
        return f"Keep it: our {result}."
    if room.verdict == "near_floor":
        return f"Keep it: our {result}, which is hardly worth a change."
    return f"Our {result}, which may be luck."


def for_readers(reason: str) -> str:
    """A message of Python's is for the table's column, where a maintainer will ask for it."""
    return (
        "an unexpected fault, which the column 'reason' of the results names" if _PYTHON_FAULT.match(reason) else reason
    )


def reasons(found: Finding, titles: Titles) -> list[str]:
    """Why figures are missing, without the models' own messages."""
    models = [titles.get(name, name) for name in found.failures if name != YOURS]
    text = list(map(for_readers, found.reasons))
    if models:
        text.append(f"{listed(models)} could not forecast this series")
    if YOURS in found.failures:
        text.append(f"{forecaster(found.yours)} has no value for any observed time of the test")
    return text


def _without_verdict(found: Finding, titles: Titles) -> list[str]:
    if found.structure.name == "constant":
        return ["It is constant, so its forecast is its one value and there is no error to judge."]
    why = "; ".join(reasons(found, titles)) or "there is no floor to judge by"
    if math.isnan(error := found.errors.get(found.recommended, math.nan)):
        return [f"Not assessed: {why}."]
    title = titles.get(found.recommended, found.recommended)
    return [f"No verdict: {why}.", f"The recommended model, {title}, had a mean error of {amount(error)}."]


def _faults(found: Finding, room: Headroom) -> list[str]:
    """Each correction was tried by itself, so their shares do not add up."""
    text = []
    for place, fault in enumerate(found.faults):
        remedy = ("doing so" if fault.kind == "blend" else "correcting that") + " alone" * bool(place)
        subject = "It also" if place else "It"
        text.append(f"{subject} {fault.text}; {remedy} removes {share(fault.removed)} of its {_loss(room)}.")
    return text


def _least_error(found: Finding, room: Headroom, titles: Titles) -> list[str]:
    """In place of a verdict, if the user has no forecast."""
    last, ours, floor = errors_in_units(found, room)
    ahead = f"{'up to ' * (found.horizon > 1)}{span(found.times, found.horizon)} ahead"
    text = [f"The least possible {'root mean square' if room.squared else 'mean'} error {ahead} is about {floor}."]
    if found.recommended != "random_walk" and not math.isnan(room.gain):
        text.append(f"The recommended model, {titles.get(found.recommended, found.recommended)}, had {ours}.")
    elif found.recommended:
        text.append("The last value is the recommended model.")
    return [*text, f"{capitalised(verdict(None, room))}: {headroom(room)}.", f"Its error is {last}."]


def answer(found: Finding, titles: Titles) -> list[str]:
    """The verdict first, and then what is wrong, what to do and why."""
    if (room := found.headroom) is None:
        return _without_verdict(found, titles)
    if found.yours is None:
        return [*_least_error(found, room, titles), *filter(None, [luck(found, titles, found.recommended)])]
    first = capitalised(verdict(found.yours, room))
    first += "." if found.faults and not room.low else f": {headroom(room)}."
    said = [first, *_faults(found, room), _doubt(found, room), _advice(found, room, titles), _errors(found, room)]
    return [*filter(None, said), *rivals.coverage(found.audit.coverages if found.audit else ())]


def luck(found: Finding, titles: Titles, *models: str) -> str:
    """Why any of these models has less than the least possible error."""
    under = [name for name in models if found.errors.get(name, math.inf) < (1 - SAME) * found.floor.error]
    if not under or found.floor.error < MASE_RESOLUTION * found.scale:
        return ""
    who = f"{capitalised(titles.get(under[0], under[0]))} is" if len(under) == 1 else f"{len(under)} models are"
    return (
        f"{who} under the floor here: the floor is an estimate, and on {counted(found.points, 'forecast')} "
        "a model can be lucky."
    )


def notes(found: Finding, titles: Titles) -> list[str]:
    """Without a headroom, the answer has given the reasons already."""
    return [f"Note: {remark}." for remark in [*found.notes, *(reasons(found, titles) if found.headroom else ())]]


def paragraphs(findings: Sequence[Finding], titles: Titles, by_lead: Mapping[int, Standings]) -> list[list[str]]:
    """All that is said first of one series. What the user asked leads: the worth of columns, then their forecasts."""
    found = findings[0]
    judged, outline = [answer(one, titles) for one in findings], portrait.outline(found)
    ranking = rivals.ranking(found.standings, by_lead)
    ordered = [outline, *judged] if found.yours is None else [ranking, *judged, outline]
    if found.structure.name == "chaotic":  # which no reader should have to look for
        ordered.sort(key=lambda text: text is not outline)
    return list(filter(None, [portrait.worth(found), *ordered]))
