"""The verdict on a forecast over many series."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

from scipy.special import bdtrc

from predictability.assessment.audit import FALSE_ALARMS
from predictability.assessment.audit.coverage import Coverage, pool_coverage
from predictability.assessment.findings import Finding
from predictability.assessment.headroom import Headroom, pool
from predictability.assessment.standings import Standings, pool_standings


@dataclass(frozen=True)
class Pooled:
    series: int  # how many
    headroom: Headroom
    faulty: list[Finding]  # those with a fault, if they are more than chance would give
    coverages: list[Coverage]
    standings: Standings | None


def _pool(findings: list[Finding], standings: Standings | None) -> Pooled:
    room = pool([found.headroom for found in findings if found.headroom])
    faulty = [found for found in findings if found.faults]
    if faulty and bdtrc(len(faulty) - 1, len(findings), FALSE_ALARMS) <= FALSE_ALARMS * (1 + 1e-9):
        room = replace(room, verdict="can_improve")
    else:
        faulty = []
    by_level = defaultdict(list)
    for coverage in (one for found in findings if found.audit for one in found.audit.coverages):
        by_level[str(coverage.level)].append(coverage)  # NaN is no key
    return Pooled(len(findings), room, faulty, list(map(pool_coverage, by_level.values())), standings)


def pool_findings(findings: Iterable[Finding]) -> dict[str | None, Pooled]:
    """By forecast, from findings at the same leads."""
    each, ranked = defaultdict(list), {}
    for found in findings:
        if found.headroom:
            each[found.yours].append(found)
        if found.standings:
            ranked[found.series] = found.standings
    standings = pool_standings(list(ranked.values()))
    return {yours: _pool(judged, standings) for yours, judged in each.items()}
