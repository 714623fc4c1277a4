"""The series of one batch."""

import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from predictability.errors import PredictabilityError, PredictabilityWarning, failure_reason
from predictability.numerics.resolution import without_flicker
from predictability.reading import load
from predictability.series import Series
from predictability.study import grid
from predictability.study.columns import parameter_column, parameter_name
from predictability.study.fingerprint import file_digest
from predictability.study.tasks import FromFile, Generated, Source, Task, Traced
from predictability.systems import random_stream, realise
from predictability.systems.contract import Realisation
from predictability.systems.custom import resolve_system


@dataclass(frozen=True)
class Labels:
    """The columns of series.csv that say where a series comes from."""

    experiment: str
    signal: str
    system: str
    family: str
    realisation: int = 1


@dataclass(frozen=True, eq=False)
class Record:
    series: Series  # with a `problem` if it could not be made
    labels: Labels
    index: int  # among its signal's series
    settings: Mapping[str, Any] = field(default_factory=dict)  # of its system, by column
    truth: Realisation | None = None  # what its equations say
    machine: Mapping[str, Any] = field(default_factory=dict)  # on which a trace was recorded


def _identity(source: Generated, index: int) -> tuple[str, grid.Point, int]:
    """The name that seeds a series, its settings, and its number. A longer run keeps its name and its start."""
    place, realisation = divmod(index, source.realisations)
    point = grid.point_at(source.axes, place)
    path = "/".join(dict.fromkeys([source.experiment, source.signal]))
    named = {key: value for key, value in point.items() if key != "length" and (key != "noise" or value)}
    return f"{path}{grid.label(named)} #{realisation + 1}", point, realisation + 1


def draw(source: Generated, index: int, length: int | None = None) -> Realisation:
    """The `index`-th series of a signal, at its own length unless another is given."""
    name, point, _ = _identity(source, index)
    own_length, noise = point.pop("length"), point.pop("noise")
    system = resolve_system(source.system, source.folder)
    parameters = {parameter_name(column): value for column, value in point.items()}
    return realise(system, length or own_length, random_stream(source.seed, name), parameters, noise)


def _generated(source: Generated, index: int) -> Record:
    name, point, realisation = _identity(source, index)
    system = resolve_system(source.system, source.folder)
    if len(source.axes["length"]) > 1:
        name += grid.label({"length": point["length"]})
    defaults = {parameter_column(name): value for name, value in system.defaults.items()}
    settings = {**defaults, **point, "noise": float(point["noise"])}
    labels = Labels(source.experiment, source.signal, source.system, system.family, realisation)
    try:
        truth = draw(source, index)
    except Exception as error:
        return Record(Series(name, np.empty(0), problem=failure_reason(error)), labels, index, settings)
    return Record(Series(name, truth.values), labels, index, settings, truth)


def _read(source: FromFile, indices: range) -> Iterator[Record]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", PredictabilityWarning)  # they were shown at launch
        found = load(source.path, **source.options).series
    labels = Labels(source.experiment, source.experiment, source.experiment, "data")
    for index in indices:
        yield Record(replace(found[index], name=f"{source.experiment}/{found[index].name}"), labels, index)


def _traced(source: Traced, indices: range) -> Iterator[Record]:
    from predictability.processor import counters, recording  # loads Arrow

    program, machine = source.program, {}
    if source.counters:
        speeds = [counters.instructions_per_cycle(Path(source.paths[index]), *source.counters) for index in indices]
    else:
        found = recording.read_recording(Path(source.paths[0]))
        speeds, machine = [found.speeds[program][index] for index in indices], found.machine
    for index, speed in zip(indices, speeds, strict=True):
        labels = Labels(source.experiment, program, program, "processor", index + 1)
        yield Record(Series(f"{source.experiment}/{program} #{index + 1}", speed), labels, index, machine=machine)


def _without_flicker(record: Record) -> Record:
    """As `assess` takes a series."""
    return replace(record, series=replace(record.series, values=without_flicker(record.series.values)))


def generate_batch(task: Task[Source]) -> list[Record]:
    for name, digest in task.reads.items():
        if Path(name).is_file() and file_digest(Path(name)) != digest:
            raise PredictabilityError(f"{name} has changed since this run began; run the study again")
    records: list[Record] = []
    for part in task.parts:
        source, indices = part.settings, range(part.start, part.stop)
        if isinstance(source, Generated):
            records += (_generated(source, index) for index in indices)
        elif isinstance(source, FromFile):
            records += _read(source, indices)
        else:
            records += _traced(source, indices)
    return list(map(_without_flicker, records))
