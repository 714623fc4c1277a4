"""PE and WPE over word lengths, delays and series lengths, on longer runs of the same series."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from predictability.assessment.columns import Row
from predictability.entropy import pattern_distribution
from predictability.errors import SeriesTooShort, failure_reason
from predictability.study.stages.generate import Record, draw
from predictability.study.tasks import Generated, Scanning, Task


def _scan(record: Record, scan: Scanning) -> Iterator[Row]:
    # A public record cannot be lengthened, and the start of a switching series is not the series.
    if record.series.problem or not isinstance(scan.source, Generated) or record.labels.family in ("real", "switching"):
        return
    longest, delays = max(scan.lengths), scan.words.delays
    try:
        x = draw(scan.source, record.index, longest).values
    except Exception as error:
        failure_reason(error)  # a series that only diverges later is left out of the scan
        return
    # Every length at the shortest delay, and every delay at the longest length.
    cases = [(length, min(delays)) for length in scan.lengths] + [(longest, delay) for delay in delays]
    for length, delay in dict.fromkeys(cases):
        for word_length in scan.words.lengths:
            with suppress(SeriesTooShort):
                patterns = pattern_distribution(x[:length], word_length, delay)
                setting = {"length": length, "word_length": word_length, "delay": delay}
                yield {"series": record.series.name, **setting, "pe": patterns.pe, "wpe": patterns.wpe}


def scan_batch(records: Sequence[Record], task: Task[Scanning]) -> dict[str, list[Row]]:
    pairs = zip(records, task.each(), strict=True)
    return {"word_length_scan": [row for record, scan in pairs for row in _scan(record, scan)]}
