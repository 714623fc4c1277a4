"""What the plan tells a job: the settings that it reads, and nothing else, so that other changes do not rerun it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from predictability.study.fingerprint import digest
from predictability.study.grid import Grid

Given = TypeVar("Given", covariant=True)


@dataclass(frozen=True)
class Generated:
    """All that the series of a generated signal depend on."""

    experiment: str
    signal: str
    system: str
    folder: str  # where a user's generator is found
    seed: int
    axes: Grid  # the system's parameters, the noise and the length
    realisations: int


@dataclass(frozen=True)
class FromFile:
    experiment: str
    path: str
    options: Mapping[str, Any]  # the reader's


@dataclass(frozen=True)
class Traced:
    """The runs of one program."""

    experiment: str
    paths: tuple[str, ...]  # a recording, or a file of counters for each run
    program: str
    counters: tuple[list[str], list[str]] | None = None  # the names of the instructions and of the cycles


Source = Generated | FromFile | Traced


@dataclass(frozen=True)
class Forecasting:
    model: str
    train_fractions: list[float]
    options: Grid
    function: str = ""  # of a user's model
    folder: str = ""


@dataclass(frozen=True)
class Words:
    lengths: list[int]
    delays: list[int]


@dataclass(frozen=True)
class Scanning:
    source: Source
    words: Words
    lengths: list[int]


@dataclass(frozen=True)
class Leads:
    chosen: range  # of the signal's series
    train_fraction: float


@dataclass(frozen=True)
class Assessing:
    realisations: list[int]
    words: Words
    train_fractions: list[float]
    models: dict[str, Grid]
    swept: tuple[str, ...]  # columns, those of the source among them


@dataclass(frozen=True)
class Part(Generic[Given]):
    """Series `start` to `stop` of one signal."""

    start: int
    stop: int
    settings: Given


@dataclass(frozen=True)
class Task(Generic[Given]):
    parts: tuple[Part[Given], ...]
    code: str  # a hash of the package's
    reads: Mapping[str, str] = field(default_factory=dict)  # a hash of each of the user's files and functions

    @property
    def digest(self) -> str:
        """Snakemake reruns a job when this changes."""
        return digest(self)

    def each(self) -> Iterator[Given]:
        """The settings of each series in turn."""
        return (part.settings for part in self.parts for _ in range(part.start, part.stop))


@dataclass(frozen=True)
class SectionTask:
    """A section's own computation, which needs no batch: `sections/<name>/experiment.py` is called with `arguments`."""

    section: str
    arguments: Mapping[str, Any]
    code: str

    @property
    def digest(self) -> str:
        return digest(self)
