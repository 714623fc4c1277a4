"""The steps that the commands share."""

import re
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from predictability.cli.options import Format, Reader
from predictability.cli.output import compilation_progress, say
from predictability.errors import PredictabilityError, PredictabilityWarning
from predictability.reading import Dataset, load
from predictability.reading.options import TABLES
from predictability.runtime.workers import available_cores, has_backend
from predictability.runtime.writing import write_atomically

_KEYWORDS = (
    *("horizon", "level", "period", "model", "word_length", "delay", "train_fraction", "window", "every"),
    *("order", "seasonal_order", "constant", "log", "steps"),
)


@contextmanager
def naming_options() -> Iterator[None]:
    """An error that begins with a keyword of the library names the command's option instead."""
    try:
        yield
    except PredictabilityError as error:
        keyword = rf"^({'|'.join(_KEYWORDS)})s?\b"
        raise PredictabilityError(re.sub(keyword, lambda name: "--" + name[1].replace("_", "-"), str(error))) from None


def destination(output: Path | None, format: Format | None) -> tuple[Path | None, Format]:
    """No path is standard output."""
    output = None if output == Path("-") else output
    suffix = output.suffix.lower() if output else ""
    if format is None and suffix not in ("", ".txt", ".csv", ".json"):
        raise PredictabilityError(f"--output: end the name in .csv, .json or .txt, not {suffix}, or pass --format")
    return output, format or (Format.table if suffix in ("", ".txt") else Format(suffix[1:]))


def input_files(file: str | None, reader: Reader) -> list[str]:
    return [str(path) for path in (file, *map(reader.get, TABLES)) if path is not None]


def read_input(file: str | None, reader: Reader, horizon: int | None = None) -> Dataset:
    """Read `file`, and say how it was understood. With a `horizon`, it is to be forecast so far ahead."""
    with warnings.catch_warnings(action="ignore", category=PredictabilityWarning):  # each is among the notes
        dataset = load(file, **reader)
        if horizon:
            from predictability.reading.horizon import for_horizon

            dataset = for_horizon(dataset, horizon)
    for note in dataset.notes:
        say(note)
    return dataset


def compile_kernels(jobs: int | None) -> None:
    """Before the work, so that the first run's wait has a name."""
    from predictability.assessment.warmup import compiled_parts, ensure_compiled

    if has_backend():  # its workers compile for themselves
        return
    with compilation_progress(compiled_parts):
        ensure_compiled(jobs or available_cores())


def deliver(text: str, output: Path | None, format: Format | None = None) -> None:
    if output:
        write_atomically(output, text)
        say(f"Wrote {output}")
    elif format is Format.table:
        sys.stdout.write(text)
    else:
        sys.stdout.buffer.write(text.encode())  # UTF-8 in any locale
