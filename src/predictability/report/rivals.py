"""Which of the user's forecasts is best, and how their intervals fare, in words."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import groupby

from predictability.assessment.audit.coverage import Coverage
from predictability.assessment.standings import Standings
from predictability.report.formats import listed, share

_MOST_RIVALS = 3  # that are named
_WIDTHS = {"too_narrow": ": too narrow", "too_wide": ": too wide", "plausible": ", which chance can explain", "": ""}


def _margin(standings: Standings, rival: str) -> str:
    behind = standings.behind(rival)
    text = f"{share(behind.value)} less {'squared ' * standings.squared}error than '{rival}'"
    if not math.isfinite(behind.low):
        return f"{text} (from too few cutoffs to rule out luck)"
    limits = f"95% interval {share(behind.low)} to {share(min(behind.high, 1))}"
    return f"{text} ({limits}{'' if behind.low > 0 else ', so it may be luck'})"


def _leads(leads: Sequence[int], compared: Sequence[int]) -> str:
    runs = [list(run) for among, run in groupby(compared, leads.__contains__) if among]
    spans = [f"{run[0]} to {run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    return f"lead{'s' * (len(leads) > 1)} {listed(spans)}"


def _by_lead(by_lead: Mapping[int, Standings]) -> str:
    if len(by_lead) < 2:
        return ""
    won = defaultdict(list)
    for lead, standings in by_lead.items():
        if all(standings.behind(rival).low > 0 for rival in list(standings.losses)[1:]):
            won[standings.best].append(lead)
    if not won:
        return "At no single lead is one surely best."
    text = listed([f"'{name}' is surely best at {_leads(leads, list(by_lead))}" for name, leads in won.items()])
    return f"{text}{'' if sum(map(len, won.values())) == len(by_lead) else '; at the others the test cannot tell'}."


def ranking(standings: Standings | None, by_lead: Mapping[int, Standings]) -> list[str]:
    if standings is None:
        return []
    best, *rivals = standings.losses
    over = f"Over {standings.series:,} series, " if standings.series > 1 else ""
    if not standings.behind(rivals[-1]).value:
        return [f"{over}{'your' if over else 'Your'} forecasts have the same error."]
    doubt = "" if all(standings.behind(rival).low > 0 for rival in rivals) else " here, but not surely"
    first = f"{over}'{best}' is the {'better' if len(rivals) == 1 else 'best'} of your forecasts{doubt}."
    margins = listed([_margin(standings, rival) for rival in rivals[:_MOST_RIVALS]])
    return list(filter(None, [first, f"On the same values it had {margins}.", _by_lead(by_lead)]))


def coverage(coverages: Sequence[Coverage]) -> list[str]:
    def claim(one: Coverage) -> str:
        if math.isnan(one.level):
            return "interval, whose level the table does not give,"
        return f"{100 * one.level:g}% {'limit' if one.one_sided else 'interval'}"

    return [f"Its {claim(one)} held {share(one.share)} of the outcomes{_WIDTHS[one.width]}." for one in coverages]
