"""Arrays, lists, dicts, and pandas, Arrow, Polars and xarray objects."""

from collections.abc import Iterable, Mapping, Sized
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from predictability.errors import PredictabilityError
from predictability.reading.cells import PADDING
from predictability.reading.dataset import check_size
from predictability.reading.frames import from_polars, is_polars
from predictability.reading.names import DATE_NAMES, SERIES_NAMES
from predictability.reading.options import Options
from predictability.reading.table import Spelling, Table, label, make_columns, quote
from predictability.timeline.moments import period_starts

UNNAMED = "x"
_ROLE_NAMES = {*DATE_NAMES, *SERIES_NAMES, "t", "time", "year"}


def object_tables(data: Any, options: Options) -> list[Table]:
    data = _as_pandas(data)
    if isinstance(data, Mapping):
        return _mapping_tables(data, options)
    if isinstance(data, pd.Series):
        return [_series_table(data, label(data.name) or UNNAMED, options)]
    return [frame_table(data, options) if isinstance(data, pd.DataFrame) else array_table(data, options)]


def _as_pandas(data: Any) -> Any:
    if isinstance(data, pd.DataFrame | pd.Series):
        return data
    if hasattr(data, "data_vars"):  # an xarray Dataset, of any dimensions
        return data.to_dataframe()[list(data.data_vars)]
    if is_polars(data):
        return from_polars(data)
    return data.to_pandas() if hasattr(data, "to_pandas") else data


def _series_table(data: Any, name: str, options: Options) -> Table:
    """`data` is the values, whatever it is called and whatever they look like."""
    if isinstance(data, pd.Series):
        table = _table(data.index, [name], [data], options)
    elif (array := _array(data)).ndim == 1 or array.shape[1:] == (1,):
        table = _table(pd.RangeIndex(len(array)), [name], [array.ravel()], options)
    else:
        raise PredictabilityError(f"series {quote(name)} must be one-dimensional, got shape {array.shape}")
    return replace(table, values=table.columns[-1:])


def _mapping_tables(data: Mapping[Any, Any], options: Options) -> list[Table]:
    """A dict is a table if columns have roles in it. Otherwise each entry is a series of its own length."""
    if not data:
        raise PredictabilityError("data is an empty dict; give it an array for each series")
    lengths = [len(values) if isinstance(values, Sized) else 0 for values in data.values()]
    check_size(len(data), sum(lengths))
    has_roles = len(data) > 1 and any(str(key).casefold() in _ROLE_NAMES for key in data)
    named = (options.values, options.time, options.id, options.forecast, options.known, options.past)
    if any(named) or (has_roles and len(set(lengths)) == 1):
        try:
            frame = pd.DataFrame(data)
        except ValueError as error:
            raise PredictabilityError(f"to give columns roles, the dict must make a table: {error}") from None
        return [frame_table(frame, options)]
    if len(set(map(str, data))) < len(data):
        raise PredictabilityError("two keys of data read the same as text; rename one")
    tables = {key: _series_table(_as_pandas(x), str(key), options) for key, x in data.items()}
    return [replace(table, title=str(key), key=key) for key, table in tables.items()]


def _array(data: Any) -> Any:
    is_scalar = not isinstance(data, Iterable) or getattr(data, "ndim", 1) == 0
    if is_scalar or isinstance(data, set | frozenset | str | bytes):
        raise PredictabilityError(f"data must be an array, a Series, a DataFrame or a dict, got {type(data).__name__}")
    data = data if isinstance(data, Sized) else list(data)
    check_size(1, len(data))
    try:
        array = np.asarray(data)
    except ValueError:
        raise PredictabilityError("the rows of data differ in length; pass such series as a dict") from None
    if np.ma.isMaskedArray(data) and array.dtype.kind in "biuf":
        return np.where(np.ma.getmaskarray(data), np.nan, array)
    return array.astype(array.dtype.newbyteorder("="), copy=False)


def array_table(data: object, options: Options) -> Table:
    array = _array(data)
    if array.ndim > 2:
        raise PredictabilityError(f"the array must have one or two dimensions, got shape {array.shape}")
    if array.dtype.names:
        if array.ndim > 1 or any(array[name].ndim > 1 for name in array.dtype.names):
            raise PredictabilityError("each field of the array must be one-dimensional")
        return frame_table(pd.DataFrame(array), options)
    frame = pd.DataFrame(array.T if len(array) == 1 else array, copy=False)
    return frame_table(frame.set_axis([UNNAMED] if frame.shape[1] == 1 else [""] * frame.shape[1], axis=1), options)


def frame_table(frame: pd.DataFrame, options: Options) -> Table:
    if frame.empty:
        raise PredictabilityError("there are no rows of data")
    check_size(frame.shape[1] - 1, len(frame))
    names = [" ".join(map(label, name)).strip() if isinstance(name, tuple) else label(name) for name in frame.columns]
    return _table(frame.index, names, [column for _, column in frame.items()], options)


def _table(index: pd.Index, names: list[str], parts: list[Any], options: Options) -> Table:
    # An unnamed index of numbers is what filtering and sorting leave behind. It is not time.
    levels = [index.get_level_values(level) for level in range(index.nlevels)]
    levels = [level for level in levels if level.name is not None or level.dtype.kind not in "iuf"]
    unnamed = "index" if len(levels) == 1 and "index" not in names else ""
    names = [label(level.name) or unnamed for level in levels] + names
    arrays = [_arrow(part, name) for part, name in zip([*levels, *parts], names, strict=True)]
    columns = make_columns(names, arrays, range(1, len(index) + 1), Spelling(options.missing, options.decimal))
    columns = [replace(column, given=part) for column, part in zip(columns, [*levels, *parts], strict=True)]
    return Table(columns, index=columns[: len(levels)])


def _arrow(values: Any, name: str) -> pa.Array:
    """A pandas column as one of the types that a `Column` holds."""
    if isinstance(values.dtype, pd.PeriodDtype):
        values = period_starts(pd.PeriodIndex(values))
    if values.dtype.kind == "c":
        raise PredictabilityError(f"column {quote(name)} holds complex numbers; pass their real part or modulus")
    if values.dtype.kind == "f" and isinstance(values.dtype, np.dtype):
        return pa.array(np.asarray(values, dtype=np.float64))
    if values.dtype.kind in "biufmM":
        return _plain(values)
    try:  # each distinct cell is converted once
        codes, distinct = pd.factorize(values, use_na_sentinel=False)
    except TypeError:  # lists or arrays
        codes, distinct = pd.factorize(values.map(str))
    cells = _plain(np.asarray(distinct, dtype=object))
    if cells.type == pa.string():
        return pa.DictionaryArray.from_arrays(codes.astype(np.int32), cells)
    return cells.take(codes)


def _plain(values: Any) -> pa.Array:
    try:
        array = pa.array(values, from_pandas=True)
    except (pa.ArrowException, OverflowError, TypeError):  # numbers among words, or times in several zones
        array = pa.array([None if pd.isna(value) else str(value) for value in values], pa.string())
    if isinstance(array, pa.ChunkedArray):
        array = array.combine_chunks()
    if pa.types.is_date(array.type):
        return array.cast(pa.timestamp("us"))
    kept = (pa.types.is_floating, pa.types.is_integer, pa.types.is_timestamp, pa.types.is_duration, pa.types.is_boolean)
    if any(is_type(array.type) for is_type in kept):
        return array
    if array.type != pa.string():
        array = pa.array([_text(value) for value in array.to_pylist()], pa.string())
    return pc.utf8_trim(array.fill_null(""), PADDING)


def _text(value: object) -> str:
    return "" if value is None else value.decode(errors="replace") if isinstance(value, bytes) else str(value)
