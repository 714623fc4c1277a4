"""Users' files and objects in, series on a regular grid out.

`sources` turns a file or an object into a `Table` of named columns, and `assembly` turns a table into series. Importing
this package does not load pandas, so that `--help` and a config can use its options.
"""

from typing import Any

from predictability.errors import PredictabilityError
from predictability.reading.dataset import Dataset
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
    spelling = Options(decimal=given.decimal, missing=given.missing, encoding=given.encoding)  # of all tables
    forecasts = None if given.forecasts is None else tables_in(given.forecasts, spelling)[0]
    future = None if given.future is None else tables_in(given.future, spelling)[0]
    notes: list[str] = []
    return assemble(tables_in(data, given), forecasts, future, given, notes).noting(notes)


read_dataset = as_dataset = load  # its names in version 0.1.0
