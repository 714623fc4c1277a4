"""The one strict model of a config file."""

import difflib
import math
import re
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, create_model, model_validator
from pydantic import PlainSerializer as Written
from pydantic import PlainValidator as Parsed

from predictability.backtesting import TRAIN_FRACTION, split_point
from predictability.entropy.word_length import MAX_WORD_LENGTH
from predictability.forecast import DEFAULT_MODELS
from predictability.numerics.arrays import whole_number
from predictability.reading.options import written_forms
from predictability.study.axes import Axis, checked_axis, parse_axis

MAX_SERIES_LENGTH = 10_000_000
TRACES = "processor"  # the name of their experiment


def _name(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,59}", text):
        raise ValueError(f"{text!r} becomes a file name, so it may have only letters, digits, _ and -, up to 60")
    return text


def _noise(level: Any) -> None:
    if type(level) not in (int, float) or not 0 <= level < math.inf:
        raise ValueError(f"must be a number, 0 or more, got {level!r}")


def _counts(name: str, low: int, high: int) -> Parsed:
    return Parsed(checked_axis(lambda value: whole_number(name, value, low, high), whole=True))


def _entries(written: Any) -> Any:
    """Named entries. A name alone, or a list of names, takes the defaults."""
    if isinstance(written, str):
        written = [written]
    if isinstance(written, list):
        pairs = [pair for item in written for pair in (item.items() if isinstance(item, dict) else [(item, None)])]
    elif isinstance(written, dict):
        pairs = list(written.items())
    else:
        return {} if written is None else written
    if len({str(name).lower() for name, _ in pairs}) < len(pairs):
        raise ValueError("two entries have the same name, ignoring letter case")
    return {str(name): {} if entry is None else entry for name, entry in pairs}


def _files(written: Any) -> Any:
    """Named files. A path alone, or a list, takes its names from the files."""
    if isinstance(written, str) or (isinstance(written, dict) and "path" in written):
        written = [written]
    if isinstance(written, list):
        paths = [item.get("path") if isinstance(item, dict) else item for item in written]
        names = [re.sub(r"[^A-Za-z0-9]+", "_", Path(str(path)).stem).strip("_")[:60] or "data" for path in paths]
        written = [{name: item} for name, item in zip(names, written, strict=True)]
    if not isinstance(entries := _entries(written), dict):
        return entries
    return {name: {"path": entry} if isinstance(entry, str) else entry for name, entry in entries.items()}


def _switch(written: Any) -> Any:
    """`true` or the key alone takes the defaults, and `false` leaves the section out."""
    if written is True or written is None:
        return {}
    return None if written is False else written


def _recording(written: Any) -> Any:
    return {"path": written} if isinstance(written, str) else _switch(written)


_AS_LIST = Written(
    lambda axis: axis.values[0] if len(axis.values) == 1 and not isinstance(axis.values[0], tuple) else axis.values
)
Name = Annotated[str, AfterValidator(_name)]
Names = Annotated[list[str], BeforeValidator(lambda written: [written] if isinstance(written, str) else written)]
Values = Annotated[Axis, Parsed(parse_axis), _AS_LIST]
Lengths = Annotated[Axis, _counts("length", 20, MAX_SERIES_LENGTH), _AS_LIST]
Realisations = Annotated[Axis, _counts("realisations", 1, 1_000_000), _AS_LIST]
WordLengths = Annotated[Axis, _counts("word_length", 2, MAX_WORD_LENGTH), _AS_LIST]
Delays = Annotated[Axis, _counts("delay", 1, MAX_SERIES_LENGTH), _AS_LIST]
Noises = Annotated[Axis, Parsed(checked_axis(_noise)), _AS_LIST]
Fractions = Annotated[Axis, Parsed(checked_axis(lambda value: split_point(0, value))), _AS_LIST]
Models = Annotated[dict[Name, dict[str, Values]], BeforeValidator(_entries), Field(min_length=1)]


class Strict(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, written: Any) -> Any:
        if not isinstance(written, dict):
            raise ValueError(f"expected keys from {', '.join(cls.model_fields)}, got {written!r}")
        for key in written:
            if key not in cls.model_fields:
                near = difflib.get_close_matches(str(key).lower(), cls.model_fields, 1)
                hint = f" (did you mean {near[0]!r}?)" if near else ""
                raise ValueError(f"unknown key {key!r}{hint}; allowed: {', '.join(cls.model_fields)}")
        return written


class Analysis(Strict):
    """How series are measured. What is left out comes from the level above."""

    word_length: WordLengths | None = None
    delay: Delays | None = None
    train_fraction: Fractions | None = None
    models: Models | None = None


class Signal(Analysis):
    system: str | None = None  # by default the signal's name
    parameters: dict[str, Values] = {}
    length: Lengths | None = None
    noise: Noises | None = None
    realisations: Realisations | None = None


class Experiment(Signal):
    """Signals that share jobs. Without `signals` the experiment is its own only signal."""

    signals: Annotated[dict[Name, Signal], BeforeValidator(_entries)] = {}


_ReaderOptions = create_model("ReaderOptions", __base__=Analysis, **written_forms())


class DataFile(_ReaderOptions):  # type: ignore[valid-type, misc]
    """A file, and the options of the reader."""

    path: str


class ProcessorTraces(Analysis):
    """A file of `predictability record`, or a folder of hardware counters."""

    path: str | None = None  # by default the recording that comes with the package
    runs: int | None = Field(default=None, ge=1)  # of each program; by default all
    instructions: Names | None = None  # the columns of counters
    cycles: Names | None = None

    @model_validator(mode="after")
    def _has_both_counters(self) -> "ProcessorTraces":
        if (self.instructions or self.cycles) and not (self.instructions and self.cycles and self.path):
            raise ValueError("a folder of counters needs `path`, `instructions` and `cycles`")
        return self


class PublicSeries(Strict):
    per_collection: int = Field(default=60, ge=10)


class WordLengthScan(Strict):
    word_lengths: WordLengths = Axis((3, 4, 5, 6, 7, 8))
    delays: Delays = Axis((1, 2, 4, 8))
    lengths: Lengths = Axis((100, 300, 1_000, 3_000, 12_000, 30_000, 100_000))


class Config(Strict):
    format: Literal[1] = 1
    seed: int = Field(default=2014, ge=0, lt=2**63)
    length: Lengths = Axis((12_000,))
    noise: Noises = Axis((0.0,))
    realisations: Realisations = Axis((1,))
    word_length: WordLengths = Axis((5,))
    delay: Delays = Axis((1,))
    train_fraction: Fractions = Axis((TRAIN_FRACTION,))
    models: Models = {model: {} for model in DEFAULT_MODELS}
    batch_size: int | None = Field(default=None, ge=1)
    experiments: Annotated[dict[Name, Experiment], BeforeValidator(_entries)] = {}
    data: Annotated[dict[Name, DataFile], BeforeValidator(_files)] = {}
    processor_traces: Annotated[ProcessorTraces | None, BeforeValidator(_recording)] = None
    public_series: Annotated[PublicSeries | None, BeforeValidator(_switch)] = None
    word_length_scan: WordLengthScan | None = None
    box_jenkins: bool = False

    @model_validator(mode="after")
    def _has_series(self) -> "Config":
        if not (self.experiments or self.data or self.processor_traces):
            raise ValueError(
                "there are no series: add `experiments`, `data` or `processor_traces`. "
                "A config replaces the default one"
            )
        if self.processor_traces and TRACES in {name.lower() for name in (*self.experiments, *self.data)}:
            raise ValueError(f"{TRACES!r} is the name of the `processor_traces`; rename the other")
        if shared := {name.lower() for name in self.experiments} & {name.lower() for name in self.data}:
            raise ValueError(f"{min(shared)!r} names both an experiment and a data file; rename one")
        return self
