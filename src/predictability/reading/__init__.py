"""Users' files and objects in, series on a regular grid out.

`sources` turns a file or an object into a `Table` of named columns, and `assembly` turns a table into series. Importing
this package does not load pandas, so that `--help` and a config can use its options.
"""

import inspect
import warnings
from typing import Any

from predictability.errors import PredictabilityError, PredictabilityWarning
from predictability.reading.dataset import Caution, Dataset
from predictability.reading.options import Options

__all__ = ["Dataset", "as_dataset", "load", "read_dataset"]


def load(data: object, **options: Any) -> Dataset:
    """The series in a file, an array, a pandas or xarray object or a dict. A `Dataset` passes through.

    The keywords are the fields of `Options`. What is not given is inferred, and `notes` says how; notes that bear on
    the results are also warnings. Input that could mean two things is refused. The path `-` is standard input.
    """
    from predictability.reading.assembly import assemble
    from predictability.reading.sources.files import tables_in

    if data is None and options.get("forecasts") is not None:
        data = options.pop("forecasts")
    given = Options.checked(options)
    if isinstance(data, Dataset):
        if any(value is not None and value is not False for value in options.values()):
            raise PredictabilityError("the data are read already; give the reader's options where they are read")
        return data
    spelling = Options(decimal=given.decimal, missing=given.missing, encoding=given.encoding)  # of both tables
    forecasts = None if given.forecasts is None else tables_in(given.forecasts, spelling)[0]
    notes: list[str] = []
    series = assemble(tables_in(data, given), forecasts, given, notes)
    cautions = list(dict.fromkeys(str(note) for note in notes if isinstance(note, Caution)))
    for caution in cautions:
        warnings.warn(caution, PredictabilityWarning, stacklevel=_level_of_caller())
    return Dataset(series, list(dict.fromkeys(map(str, notes))), cautions)


read_dataset = as_dataset = load  # its names in version 0.1.0


def _level_of_caller() -> int:
    """So that a warning points at the user's line."""
    frame, level = inspect.currentframe(), 0
    while frame and frame.f_globals.get("__name__", "").startswith("predictability."):
        frame, level = frame.f_back, level + 1
    return level
