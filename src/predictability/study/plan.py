"""Split a study into batches, and give each job its task."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from predictability.errors import PredictabilityError
from predictability.forecast import ALL_ROUNDER, MODELS, load_model
from predictability.reading.options import TABLES
from predictability.study import grid
from predictability.study.config import Config
from predictability.study.fingerprint import file_digest, measuring_code, own_code, section_code
from predictability.study.signals import ResolvedSignal, resolve_signals
from predictability.study.tasks import (
    Assessing,
    Forecasting,
    FromFile,
    Generated,
    Leads,
    Part,
    Scanning,
    SectionTask,
    Source,
    Task,
    Traced,
    Words,
)
from predictability.systems.equations import DYNAMICS

MAX_ROWS = 2_000_000
MAX_VALUES = 20_000_000_000
MAX_BATCHES = 10_000
_BATCH_VALUES, _BATCH_SERIES = 2_500_000, 1_000  # a batch then takes a minute or two, far more than starting a job
_BATCH_BYTES = 500_000_000  # of fits
_ENOUGH_BATCHES, _MOST_GROWTH = 20, 4  # beyond so many in an experiment they grow, to so many times that size
_LEAD_RUNS = 3  # of a built-in signal that are also forecast at many leads
_LEAD_SERIES = 12  # likewise of a user's file or generator, whose series differ more

Given = TypeVar("Given")


@dataclass(frozen=True)
class Slice:
    signal: ResolvedSignal
    start: int
    stop: int


@dataclass(frozen=True)
class Batch:
    slices: tuple[Slice, ...]

    @property
    def forecast_jobs(self) -> dict[str, list[str]]:
        """The models of each. The combination's members share its job, so that they are fitted once."""
        models = list(dict.fromkeys(model for part in self.slices for model in part.signal.fitted))
        members = load_model(ALL_ROUNDER).members if ALL_ROUNDER in models else ()
        jobs: dict[str, list[str]] = {}
        for model in models:
            jobs.setdefault(ALL_ROUNDER if model in members else model, []).append(model)
        return jobs

    @property
    def files(self) -> list[str]:
        return list(dict.fromkeys(path for part in self.slices for path in _files(part.signal.source)))

    @property
    def generators(self) -> list[str]:
        """The user's own."""
        sources = (part.signal.source for part in self.slices)
        return [source.system for source in sources if isinstance(source, Generated) and source.folder]


@dataclass(frozen=True)
class Plan:
    config: Config
    signals: list[ResolvedSignal]
    batches: dict[str, Batch]
    code: str
    digests: dict[str, str]  # of each data file, and of the code behind each of the user's functions
    experiments: dict[str, SectionTask]
    editions: dict[str, int] = field(default_factory=dict)  # of each folder of results, at launch

    def describe(self) -> str:
        series, rows = sum(signal.count for signal in self.signals), sum(signal.rows for signal in self.signals)
        jobs = len(self.logs("")) + 1  # the target rule counts as a job
        extra = f" ({rows:,} rows with the swept analysis settings)" if rows != series else ""
        batches = f"{len(self.batches):,} {'batch' if len(self.batches) == 1 else 'batches'}"
        return f"The study has {series:,} series{extra} in {batches}: {jobs:,} jobs from scratch."

    @property
    def models(self) -> list[str]:
        """The package's own, simplest first, and then the user's."""
        used = {model for signal in self.signals for model in signal.models}
        return [model for model in MODELS if model in used] + sorted(used - MODELS.keys())

    @property
    def scanned(self) -> list[str]:
        """The batches that the word-length scan lengthens."""
        if not self.config.word_length_scan:
            return []
        return [name for name, batch in self.batches.items() if isinstance(batch.slices[0].signal.source, Generated)]

    @property
    def followed(self) -> list[str]:
        """The batches with a series that is forecast at many leads."""

        def has_one(part: Slice) -> bool:
            return any(part.start <= index < part.stop for index in _leads(part.signal).chosen)

        return [name for name, batch in self.batches.items() if any(map(has_one, batch.slices))]

    def logs(self, folder: str) -> list[str]:
        """The log of every job."""
        each = ("generate", "measure_entropy", "measure_lyapunov", "assess")
        jobs = [f"{name}/{job}" for name in self.batches for job in each]
        jobs += [f"{name}/forecast_{job}" for name, batch in self.batches.items() for job in batch.forecast_jobs]
        jobs += [f"{name}/scan_word_lengths" for name in self.scanned]
        jobs += [f"{name}/follow_leads" for name in self.followed]
        return [f"{folder}/{job}.log" for job in (*jobs, *self.experiments, "aggregate", "figures", "report")]

    def _task(self, name: str, settings: Callable[[ResolvedSignal], Given], reads: Iterable[str] = ()) -> Task[Given]:
        parts = tuple(Part(part.start, part.stop, settings(part.signal)) for part in self.batches[name].slices)
        return Task(parts, self.code, {read: self.digests[read] for read in reads})

    def generate(self, name: str) -> Task[Source]:
        batch = self.batches[name]
        return self._task(name, lambda signal: signal.source, batch.files + batch.generators)

    def forecast(self, name: str, job: str) -> Task[list[Forecasting]]:
        batch = self.batches[name]
        models = batch.forecast_jobs[job]

        def settings(signal: ResolvedSignal) -> list[Forecasting]:
            return [one for model, one in signal.fitted.items() if model in models]

        functions = [one.function for part in batch.slices for one in settings(part.signal) if one.function]
        return self._task(name, settings, functions)

    def entropy(self, name: str) -> Task[Words]:
        return self._task(name, lambda signal: signal.words)

    def lyapunov(self, name: str) -> Task[None]:
        return self._task(name, lambda signal: None)

    def leads(self, name: str) -> Task[Leads]:
        return self._task(name, _leads)

    def scan(self, name: str) -> Task[Scanning]:
        scan = self.config.word_length_scan
        assert scan is not None
        words, lengths = Words(list(scan.word_lengths.values), list(scan.delays.values)), list(scan.lengths.values)
        return self._task(name, lambda signal: Scanning(signal.source, words, lengths), self.batches[name].generators)

    def assess(self, name: str) -> Task[Assessing]:
        def settings(signal: ResolvedSignal) -> Assessing:
            options = {name: model.options for name, model in signal.models.items()}
            return Assessing(signal.realisations, signal.words, signal.train_fractions, options, signal.swept)

        return self._task(name, settings)

    @property
    def resolved_config(self) -> dict[str, Any]:
        return self.config.model_dump(mode="json", exclude_none=True)


def _files(source: Source) -> list[str]:
    if isinstance(source, Generated):
        return []
    if isinstance(source, FromFile):
        return [source.path, *(source.options[key] for key in TABLES if key in source.options)]
    return list(source.paths)


def _leads(signal: ResolvedSignal) -> Leads:
    source = signal.source
    if isinstance(source, FromFile) or (isinstance(source, Generated) and source.folder):
        chosen = range(0, signal.count, math.ceil(signal.count / _LEAD_SERIES))
    elif isinstance(source, Traced) or grid.swept(source.axes):
        chosen = range(0)
    else:
        chosen = range(min(signal.count, _LEAD_RUNS))
    return Leads(chosen, signal.train_fractions[0])


def _is_route_to_chaos(source: Source) -> bool:
    """Whether it is a map or flow without observation noise, swept along one of its constants."""
    if not isinstance(source, Generated) or source.system not in DYNAMICS or source.axes["noise"] != [0]:
        return False
    swept = grid.swept(source.axes)
    return len(swept) == 1 and swept[0] in DYNAMICS[source.system].constants


def _experiments(config: Config, signals: list[ResolvedSignal]) -> dict[str, SectionTask]:
    """The sections that compute something of their own, with the arguments of their `experiment.run`."""
    arguments: dict[str, dict[str, Any]] = {}
    if routes := [signal.source for signal in signals if _is_route_to_chaos(signal.source)]:
        arguments["sweeps"] = {"sources": routes}
    if config.public_series:
        arguments["public"] = {"seed": config.seed, "per_collection": config.public_series.per_collection}
    if config.box_jenkins:
        first = {key: getattr(config, key).values[0] for key in ("length", "word_length")}
        arguments["box_jenkins"] = {"seed": config.seed, **first}
    return {name: SectionTask(name, given, section_code(name)) for name, given in arguments.items()}


def _digests(signals: list[ResolvedSignal]) -> dict[str, str]:
    everything = Batch(tuple(Slice(signal, 0, signal.count) for signal in signals))
    models = {model.function for signal in signals for model in signal.models.values() if model.function}
    files = {path: file_digest(Path(path)) for path in everything.files}
    return files | {function: own_code(function) for function in sorted({*everything.generators, *models})}


def _batch_count(signals: list[ResolvedSignal], batch_size: int | None) -> int:
    total = sum(signal.count for signal in signals)
    longest = max(signal.length for signal in signals) or 1  # a file may hold nothing but codes for gaps
    heaviest = max(signal.length * signal.bytes_of_fits for signal in signals) or 1
    size = max(min(_BATCH_VALUES // longest, _BATCH_BYTES // heaviest, _BATCH_SERIES), 1)
    # A large experiment has jobs enough to fill a cluster, and scheduling thousands more would only slow its start.
    size = min(max(size, total // _ENOUGH_BATCHES), _MOST_GROWTH * size)
    return math.ceil(total / (batch_size or size))


def _split(signals: list[ResolvedSignal], batches: int) -> Iterator[Batch]:
    total = sum(signal.count for signal in signals)
    for index in range(batches):
        start, stop, slices = index * total // batches, (index + 1) * total // batches, []
        for signal in signals:
            if start < signal.count and stop > 0:
                slices.append(Slice(signal, max(start, 0), min(stop, signal.count)))
            start, stop = start - signal.count, stop - signal.count
        yield Batch(tuple(slices))


def make_plan(config: Config, folder: Path) -> Plan:
    experiments = resolve_signals(config, folder)
    signals = [signal for group in experiments.values() for signal in group]
    counts = {name: _batch_count(group, config.batch_size) for name, group in experiments.items()}
    for amount, limit, what in (
        (sum(signal.rows for signal in signals), MAX_ROWS, "series, counting each setting of the analysis"),
        (sum(signal.count * signal.length for signal in signals), MAX_VALUES, "values"),
        (sum(counts.values()), MAX_BATCHES, "batches (see batch_size)"),
    ):
        if amount > limit:
            largest = max(signals, key=lambda signal: signal.rows).source.experiment
            raise PredictabilityError(f"the grid has {amount:,} {what}; the limit is {limit:,}. Shrink {largest!r}")
    batches = {
        f"{name}/{index}": batch
        for name, group in experiments.items()
        for index, batch in enumerate(_split(group, counts[name]))
    }
    return Plan(config, signals, batches, measuring_code(), _digests(signals), _experiments(config, signals))
