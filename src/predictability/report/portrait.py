"""What a series is and how far it can be forecast, in a planner's words: for the terminal and the page alike."""

import math
from collections.abc import Collection

from predictability.assessment.findings import Finding
from predictability.assessment.worth import Share
from predictability.report.formats import amount, figure, listed, share, span

AS_OBSERVED = (
    "Known columns count as they turned out, so observed weather is worth more than a weather forecast will be."
)
_ORDERED = 0.01  # p-value of the shuffle test
_NOTHING = 0.005  # a share that rounds to 0%
_STRUCTURES = {
    "noise": "The series is noise: earlier values say nothing about the next",
    "random_walk": "The series is a random walk: earlier changes say nothing about the next",
    "periodic": "The series is periodic: it repeats",
    "linear": "The series is linear: each value follows in proportion from earlier ones",
    "nonlinear": "The series is nonlinear: each value follows from earlier ones, but not in proportion",
    "chaotic": "The series is chaotic: it follows a rule under which small differences grow",
    "probably chaotic": "The series is probably chaotic: it follows a rule under which small differences seem to grow",
    "undecided": "The series is of no clear kind",
}


def is_described(found: Finding) -> bool:
    """Of a constant, or of a series that no model could forecast, there is no more to say than that."""
    return found.structure.name not in ("", "constant") and not all(map(math.isnan, found.errors.values()))


def kind(found: Finding) -> str:
    """The class of structure. Chaos is only probable while the exponent's interval reaches 0."""
    return "probably chaotic" if found.structure.name == "chaotic" and found.exponent.low <= 0 else found.structure.name


def structure(found: Finding) -> str:
    if not is_described(found):
        return ""
    text, test = _STRUCTURES[kind(found)], found.entropy.test
    if not math.isnan(period := found.structure.cycle_period):
        text += f" every {span(found.times, int(period)) if period % 1 == 0 else f'{period:,.1f} steps'}"
    if found.structure.name == "undecided" and test and test.p_value <= _ORDERED:
        text += ", though its order is not random"
    return text + "."


def forecast_horizon(found: Finding) -> str:
    """`reach.steps` is the first lead at which forecasts are useless."""
    reach, times = found.reach, found.times
    title = "Forecast horizon, with what you gave" if found.worth else "Forecast horizon"
    if not reach.steps:
        if not reach.tested:
            return f"No forecast horizon: {reach.reason}." if is_described(found) else ""
        least = f" It may be as short as {span(times, reach.low)}." if reach.low and reach.low <= reach.tested else ""
        return f"{title}: beyond {span(times, reach.tested)}, the furthest that can be tested.{least}"
    ahead, limits = span(times, reach.steps), ""
    if reach.low and reach.low != reach.high:
        low = span(times, reach.low)
        limits = f"between {low} and {span(times, reach.high)}" if reach.high else f"at {low} or more"
        limits = f" (the limit lies {limits})"
    if reach.steps == 1:
        return f"{title}: not even {ahead}{limits}. No forecast does much better than the series' median."
    return f"{title}: under {ahead}{limits}. From there on, no forecast does much better than the series' median."


def _removed(part: Share) -> str:
    if part.value < _NOTHING:
        return f"nothing (at most {share(part.high)})" if part.high >= _NOTHING else "nothing"
    return share(part.value) + (
        f" ({share(part.low)} to {share(part.high)})" if math.isfinite(part.high - part.low) else ""
    )


def covariate(name: str) -> str:
    return "the holidays" if name == "holidays" else f"'{name}'"


def all_of(names: Collection[str]) -> str:
    return covariate(*names) if len(names) == 1 else "all that you gave"


def worth(found: Finding) -> list[str]:
    if found.worth is None or math.isnan(found.worth.whole.value):
        return []
    parts = sorted(found.worth.parts.items(), key=lambda item: -item[1].value)
    whole = found.worth.whole
    removes = f"removes {_removed(whole)} {'from' if whole.value < _NOTHING else 'of'} the floor"
    text = [f"Knowing {all_of(found.worth.parts)} {removes}."]
    text.append(f"Without that, the least possible error is about {amount(found.worth.floor_alone)}.")
    if len(parts) > 1:
        text.append(
            f"Each beside the others: {listed([f'{covariate(name)} {_removed(part)}' for name, part in parts])}."
        )
    return [*text, AS_OBSERVED] if found.has_known else text


def entropy(found: Finding) -> str:
    if not is_described(found):
        return ""
    test, rate, text = found.entropy.test, found.entropy.rate, []
    if rate.reason:
        text.append(f"No check without a model: {rate.reason}.")
    elif not math.isnan(found.cross_check.floor):
        text.append(
            f"Without any model, the entropy rate of the whole series puts the least error {span(found.times, 1)} "
            f"ahead at {amount(rate.error)}, beside a floor of {amount(found.cross_check.floor)}."
        )
        text += ["The rate knows only the series' own past, and not what you gave."] * bool(found.worth)
    if test:
        text.append(f"WPE {figure(test.wpe)}, against {figure(test.wpe_noise)} if shuffled.")
    return " ".join(text)


def exponent(found: Finding) -> str:
    rate, times = found.exponent, found.times
    if math.isnan(rate.value) or not is_described(found):
        return ""
    text = f"Lyapunov exponent: {figure(rate.value)} per step ({figure(rate.low)} to {figure(rate.high)})"
    if times and (times.unit or times.size != 1):
        text += f", or {figure(rate.value / times.size)} per {times.unit or 'unit of time'}"
    return f"{text}, {'from maps fitted to the values' if rate.value else 'since the series repeats'}."


def outline(found: Finding) -> list[str]:
    """What the series is, and how far ahead it can be forecast."""
    chaos = exponent(found) if found.structure.name == "chaotic" else ""
    return list(filter(None, [structure(found), chaos, forecast_horizon(found)]))
