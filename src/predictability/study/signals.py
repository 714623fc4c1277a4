"""Resolve each signal of a config: inherit its settings, and check them against its system and models."""

import inspect
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from predictability.assessment.series import FOR_THE_FLOOR, JUDGES
from predictability.backtesting import backtest, check_options
from predictability.entropy.word_length import default_word_length
from predictability.errors import FitFailed, PredictabilityError, PredictabilityWarning, SeriesTooShort
from predictability.forecast import ALL_ROUNDER, MODELS, PAPER_MODELS, load_model
from predictability.reading import load
from predictability.reading.options import TABLES
from predictability.runtime.plugins import load_function
from predictability.study import grid
from predictability.study.axes import Axis
from predictability.study.columns import NOT_OF_A_MODEL, analysis_axes, parameter_column, score_column
from predictability.study.config import TRACES, Analysis, Config, DataFile, Experiment, ProcessorTraces, Signal
from predictability.study.grid import Grid
from predictability.study.tasks import Forecasting, FromFile, Generated, Source, Traced, Words
from predictability.systems import check_parameters
from predictability.systems.custom import Custom, resolve_system

_SERIES_AXES = ("length", "noise", "realisations")
_RESERVED = (*PAPER_MODELS, *JUDGES)  # the study's columns and verdicts rest on these models
_LONGEST_RECORD = 3_000  # values, for sizing the jobs of a public record
_BLEND_BYTES, _BLEND_BYTES_WITH_EFFECTS = 200, 1_200  # the second as for hours with four covariates


@dataclass(frozen=True)
class ResolvedSignal:
    source: Source
    count: int  # how many series
    length: int  # of the longest
    realisations: list[int]
    words: Words
    train_fractions: list[float]
    models: dict[str, Forecasting]
    cautions: Sequence[str] = ()  # of the reader
    is_measured: bool = False  # a file or a public record, which may have seasons and covariates

    @property
    def fitted(self) -> dict[str, Forecasting]:
        """The listed models, and for a measured series the others that `assess` runs for its floor."""
        has_floor = self.is_measured and self.models.keys() >= set(JUDGES)
        hidden = [name for name in FOR_THE_FLOOR if has_floor and name not in self.models]
        return self.models | {name: Forecasting(name, self.train_fractions, {}) for name in hidden}

    @property
    def bytes_of_fits(self) -> int:
        """For each value. The combination's fits keep their histories and members, and outweigh all others."""
        if not (blend := self.fitted.get(ALL_ROUNDER)):
            return 0
        fits = grid.size(blend.options) * len(blend.train_fractions)
        return fits * (_BLEND_BYTES_WITH_EFFECTS if self.is_measured else _BLEND_BYTES)

    @property
    def analysis_axes(self) -> Grid:
        """By their columns."""
        options = {name: model.options for name, model in self.models.items()}
        return analysis_axes(self.realisations, self.words, self.train_fractions, options)

    @property
    def swept(self) -> tuple[str, ...]:
        source_axes = self.source.axes if isinstance(self.source, Generated) else {}
        return tuple(grid.swept(source_axes | self.analysis_axes))

    @property
    def rows(self) -> int:
        others = grid.size(self.analysis_axes) // len(self.realisations)
        return self.count // max(self.realisations) * sum(self.realisations) * others


@contextmanager
def _place(place: str) -> Iterator[None]:
    try:
        yield
    except (PredictabilityError, OSError) as error:
        raise PredictabilityError(f"{place}: {error}") from None


def _inherited(name: str, *levels: object) -> Any:
    return next(value for level in levels if (value := getattr(level, name, None)) is not None)


def _arguments(function: Callable[..., Any], leading: int, written: Mapping[str, Axis]) -> dict[str, Axis]:
    """The keywords of a user's function, checked against its signature and typed to suit it."""
    signature = inspect.signature(function)
    try:
        signature.bind(*[None] * leading, **written)
    except TypeError as error:
        name = getattr(function, "__name__", "the function")  # a partial has none
        raise PredictabilityError(f"cannot call {name}{signature}: {error}") from None
    return {name: axis.for_argument(signature.parameters.get(name)) for name, axis in written.items()}


def _forecasting(model: str, options: Mapping[str, Axis], fractions: list[float], folder: Path) -> Forecasting:
    options = {name: axis.whole() if name == "refit_every" else axis for name, axis in options.items()}
    tried, function = model, ""
    if functions := options.pop("function", None):
        if model in _RESERVED or score_column(model) in NOT_OF_A_MODEL or functions.values[1:]:
            raise PredictabilityError("a model of your own needs a name of its own, and one function")
        function = str(functions.values[0])
        fit = load_function(function, str(folder))
        if "train_fraction" in options:
            raise PredictabilityError("train_fraction applies to every model, so set it beside `models`")
        options |= _arguments(fit, 1, {k: axis for k, axis in options.items() if k != "refit_every"})
        checked, tried = [name for name in options if name == "refit_every"], "naive"
    elif model not in MODELS:
        raise PredictabilityError(f"unknown model; allowed: {', '.join(MODELS)}, or a new name with `function`")
    else:
        load_model(model).check_available()
        checked = list(options)
        check_options(load_model(model).fit, options)
        hints = inspect.get_annotations(load_model(model).fit)
        options = {name: axis if "float" in str(hints.get(name)) else axis.whole() for name, axis in options.items()}
    for name in checked:
        for value in options[name].values:
            with suppress(SeriesTooShort, FitFailed):  # a model checks its options before it looks at the data
                backtest(np.arange(3.0), tried, **{name: value})
    values = {name: axis.listed() for name, axis in sorted(options.items())}
    return Forecasting(model, fractions, values, function, str(folder) if function else "")


def _analysis(
    place: str, config: Config, folder: Path, *levels: Analysis
) -> tuple[Words, list[float], dict[str, Forecasting]]:
    lengths, delays, fractions = (
        list(_inherited(name, *levels, config).values) for name in ("word_length", "delay", "train_fraction")
    )
    prefix = f"{place}." if any(level.models for level in levels) else ""
    models = {}
    for written, options in _inherited("models", *levels, config).items():
        model = written.lower() if written.lower() in MODELS else written
        with _place(f"{prefix}models.{model}"):
            models[model] = _forecasting(model, options, fractions, folder)
    return Words(lengths, delays), fractions, models


def _parameters(system_name: str, written: Mapping[str, Axis], folder: Path) -> Grid:
    system = resolve_system(system_name, str(folder))
    if isinstance(system, Custom):
        axes = _arguments(system.draw, 2, written)
    else:
        counts = [name for name, default in system.defaults.items() if type(default) is int]
        axes = {name: axis.whole() if name in counts else axis for name, axis in written.items()}
        for name, axis in axes.items():
            for value in axis.values:
                check_parameters(system, {name: value})
    return {parameter_column(name): axis.listed() for name, axis in sorted(axes.items())}


def _generated(config: Config, folder: Path, experiment: str, name: str, *levels: Signal) -> ResolvedSignal:
    place = f"experiments.{experiment}" + (f".signals.{name}" if len(levels) > 1 else "")
    system = next((level.system for level in levels if level.system), name)
    system = system if ":" in system else system.lower()
    with _place(f"{place}.system"):
        family = resolve_system(system, str(folder)).family
    with _place(f"{place}.parameters"):
        parameters = _parameters(system, {k: v for level in levels[::-1] for k, v in level.parameters.items()}, folder)
    length, noise, realisations = (list(_inherited(key, *levels, config).values) for key in _SERIES_AXES)
    if family == "real":  # a record has its own length, and without noise one realisation
        length = [_LONGEST_RECORD]
        if not any(noise):
            realisations = [1]
    axes = {**parameters, "noise": noise, "length": length}
    own_folder = str(folder) if family == "custom" else ""
    source = Generated(experiment, name, system, own_folder, config.seed, axes, max(realisations))
    count = grid.size(axes) * max(realisations)
    analysis = _analysis(place, config, folder, *levels)
    return ResolvedSignal(source, count, max(length), realisations, *analysis, is_measured=family == "real")


def _beside(folder: Path, path: str) -> str:
    return str(folder / Path(path).expanduser())


def _from_file(config: Config, folder: Path, name: str, entry: DataFile) -> ResolvedSignal:
    options = entry.model_dump(exclude={"path", *Analysis.model_fields}, exclude_defaults=True)
    options |= {key: _beside(folder, options[key]) for key in TABLES if key in options}
    source = FromFile(name, _beside(folder, entry.path), options)
    with _place(f"data.{name}"), warnings.catch_warnings(action="ignore", category=PredictabilityWarning):
        dataset = load(source.path, **options)
    lengths, cautions = [len(one.values) for one in dataset.series], [f"data.{name}: {c}" for c in dataset.cautions]
    analysis = _analysis(f"data.{name}", config, folder, entry)
    return ResolvedSignal(source, len(lengths), max(lengths), [1], *analysis, cautions, is_measured=True)


def _traced(folder: Path, entry: ProcessorTraces) -> Iterator[tuple[Traced, list[int]]]:
    """Each program, with the length of each of its runs."""
    from predictability.processor import counters, recording  # loads Arrow

    path = Path(_beside(folder, entry.path)) if entry.path else recording.BUNDLED
    if entry.instructions and entry.cycles:
        names = entry.instructions, entry.cycles
        for program, files in counters.runs_by_program(path).items():
            lengths = [len(counters.instructions_per_cycle(file, *names)) for file in files[: entry.runs]]
            yield Traced(TRACES, tuple(map(str, files[: entry.runs])), program, names), lengths
    elif path.is_dir():
        raise PredictabilityError(f"{path} is a folder, so name its counters with `instructions` and `cycles`")
    else:
        for program, runs in recording.read_recording(path).speeds.items():
            yield Traced(TRACES, (str(path),), program), list(map(len, runs[: entry.runs]))


def _traces(config: Config, folder: Path, entry: ProcessorTraces) -> list[ResolvedSignal]:
    with _place("processor_traces"):
        programs = list(_traced(folder, entry))
    words, fractions, models = _analysis("processor_traces", config, folder, entry)
    if entry.word_length is None:  # the config's `length`, to which its word length is suited, is not the traces'
        suited = default_word_length(min(min(lengths) for _, lengths in programs))
        words = Words(list(dict.fromkeys(min(length, suited) for length in words.lengths)), words.delays)
    return [ResolvedSignal(one, len(runs), max(runs), [len(runs)], words, fractions, models) for one, runs in programs]


def _signals_of(config: Config, folder: Path, name: str, experiment: Experiment) -> list[ResolvedSignal]:
    if not experiment.signals:
        return [_generated(config, folder, name, name, experiment)]
    return [_generated(config, folder, name, key, signal, experiment) for key, signal in experiment.signals.items()]


def resolve_signals(config: Config, folder: Path) -> dict[str, list[ResolvedSignal]]:
    """The signals of each experiment. A data file has one, and a recording has one for each program."""
    experiments = {name: _signals_of(config, folder, name, entry) for name, entry in config.experiments.items()}
    if config.processor_traces:
        experiments[TRACES] = _traces(config, folder, config.processor_traces)
    return experiments | {name: [_from_file(config, folder, name, entry)] for name, entry in config.data.items()}
