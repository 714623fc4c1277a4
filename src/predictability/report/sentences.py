"""What was found of one series, in a planner's words: for the terminal and the page alike."""

import math
from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from predictability.assessment.comparison import YOURS
from predictability.assessment.findings import Finding
from predictability.assessment.headroom import Headroom
from predictability.assessment.settings import Settings
from predictability.backtesting import MASE_RESOLUTION
from predictability.numerics.arrays import FloatArray
from predictability.reading.table import counted
from predictability.report.formats import amount, capitalised, figure, share, steps_and_span

Titles = Mapping[str, str]  # what a forecaster calls each model

LAST_VALUE = "repeating the last value"
SAME = 0.005  # a gain that rounds to 0%
_RUN_TOGETHER = 0.5  # errors worth less than this share of as many independent ones
_ORDERED = 0.01  # p-value of the shuffle test
_STRUCTURES = {
    "constant": "it never changes",
    "noise": "earlier values say nothing about the next",
    "random_walk": "earlier changes say nothing about the next",
    "periodic": "it repeats",
    "linear": "each value follows in proportion from earlier ones",
    "nonlinear": "each value follows from earlier ones, but not in proportion",
    "chaotic": "it follows a rule under which small differences grow",
    "undecided": "the values do not show which kind it has",
}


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
    return f"the test cannot tell whether {subject} can be improved{' on' if yours is None else ''}"


def headroom(room: Headroom) -> str:
    return f"headroom {share(room.share)} (95% interval {share(room.low)} to {share(room.high)})"


def achieved(room: Headroom) -> str:
    """What the recommended model had, beside the judged forecast."""
    error = "squared error" if room.squared else "error"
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
    whose = "the last value's" if found.yours is None else "your"
    text = f"{capitalised(whose)} mean error is {judged}"
    if room.squared:
        text = f"Most values are zero, so squared error judges this series: {whose} root mean square error is {judged}"
    if found.error_to_gain > 0:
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
    if room.seen_answer and found.yours is not None:
        return "It is too good to trust: check that it was made before the values were known."
    title = titles.get(found.recommended, found.recommended)
    if math.isnan(room.gain):
        return "Keep it." if found.yours is not None and room.verdict == "near_floor" else ""
    if found.yours is None and found.recommended == "random_walk":
        return "The last value is also the recommended model."
    if room.gain >= SAME and room.verdict == "can_improve":
        return f"Use {title}: on the same values it had {achieved(room)}."
    result = f"recommended model, {title}, had {achieved(room)}"
    if found.yours is None:
        return f"The {result}."
    if _is_best(found, room):
        return f"Keep it: it is the best of all that were tried. Our {result}."
    if room.gain < SAME:
        return f"Keep it: our {result}."
    if room.verdict == "near_floor":
        return f"Keep it: our {result}, which is hardly worth a change."
    return f"Our {result}, which may be luck."


def _without_verdict(found: Finding, titles: Titles) -> list[str]:
    if found.structure.name == "constant":
        return ["It is constant, so its forecast is its one value and there is no error to judge."]
    reasons = "; ".join(found.reasons) or "there is no floor to judge by"
    if math.isnan(error := found.errors.get(found.recommended, math.nan)):
        return [f"Not assessed: {reasons}."]
    title = titles.get(found.recommended, found.recommended)
    return [f"No verdict: {reasons}.", f"The recommended model, {title}, had a mean error of {amount(error)}."]


def answer(found: Finding, titles: Titles) -> list[str]:
    """The verdict first, and then what to do and why."""
    if (room := found.headroom) is None:
        return _without_verdict(found, titles)
    first = f"{capitalised(verdict(found.yours, room))}: {headroom(room)}."
    return list(filter(None, [first, _doubt(found, room), _advice(found, room, titles), _errors(found, room)]))


def _is_described(found: Finding) -> bool:
    """Of a constant, or of a series that no model could forecast, the answer has said all."""
    return found.structure.name not in ("", "constant") and not all(map(math.isnan, found.errors.values()))


def forecast_horizon(found: Finding) -> str:
    reach = found.reach
    if reach.steps:
        ahead = steps_and_span(found.times, reach.steps)
        where = "even so near" if reach.steps == 1 else "from there on"
        return f"Forecast horizon: {ahead}; {where}, no forecast does much better than the series' median."
    if reach.tested:
        return f"Forecast horizon: beyond {steps_and_span(found.times, reach.tested)}, the furthest that can be tested."
    return f"No forecast horizon: {reach.reason}." if _is_described(found) else ""


def notes(found: Finding) -> list[str]:
    """Without a headroom, the answer has given the reasons already."""
    remarks = found.notes + found.reasons if found.headroom else found.notes
    return [f"Note: {remark}." for remark in remarks]


def structure(found: Finding) -> str:
    if not _is_described(found):
        return ""
    text = f"Structure: {found.structure.name.replace('_', ' ')}"
    if meaning := _STRUCTURES.get(found.structure.name):
        if not math.isnan(found.structure.cycle_period):
            meaning += f" every {round(found.structure.cycle_period, 1):,g} steps"
        if found.structure.name == "undecided" and found.entropy.test and found.entropy.test.p_value <= _ORDERED:
            meaning = "its order is not random, but of no clear kind"
        text += f" ({meaning})"
    if found.entropy.test:
        text += f"; WPE {figure(found.entropy.test.wpe)}, against {figure(found.entropy.test.wpe_noise)} if shuffled"
    return text + "."


def exponent(found: Finding) -> str:
    rate, times = found.exponent, found.times
    if math.isnan(rate.value) or not _is_described(found):
        return ""
    text = f"Lyapunov exponent: {figure(rate.value)} per step ({figure(rate.low)} to {figure(rate.high)})"
    if times and (times.unit or times.size != 1):
        text += f", or {figure(rate.value / times.size)} per {times.unit or 'unit of time'}"
    return text + "."
