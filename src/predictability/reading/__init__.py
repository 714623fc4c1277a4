"""Users' files and objects in, series on a regular grid out.

A source becomes a `Table` of named columns. Roles are then given to the columns, and the rows are placed in time.
"""

from os import PathLike
from typing import Unpack

from predictability.reading.assembly import assemble
from predictability.reading.dataset import Dataset, Series
from predictability.reading.files import read_table
from predictability.reading.objects import object_dataset
from predictability.reading.options import ColumnOptions, FileOptions, Options

__all__ = ["ColumnOptions", "Dataset", "FileOptions", "Series", "as_dataset", "read_dataset"]


def read_dataset(path: str | PathLike[str], **options: Unpack[FileOptions]) -> Dataset:
    """The series in a text, spreadsheet, Parquet or npy file. The path `-` is standard input.

    What is not given is inferred, and `notes` says how. Input that could mean two things is refused.
    """
    checked = Options.checked(options, FileOptions)
    return assemble(read_table(path, checked), checked)


def as_dataset(data: object, **options: Unpack[ColumnOptions]) -> Dataset:
    """The series in an array, a list, a pandas Series or DataFrame, or a dict of arrays."""
    return object_dataset(data, Options.checked(options, ColumnOptions))
