"""Results go back in the terms in which the data came: with the user's ids, and as Polars if that came in."""

import sys
from typing import Any

import pandas as pd

from predictability.reading.dataset import Dataset


def is_polars(data: object) -> bool:
    polars = sys.modules.get("polars")  # it is loaded if the user has such an object
    return polars is not None and isinstance(data, polars.DataFrame | polars.LazyFrame | polars.Series)


def from_polars(data: Any) -> Any:
    import narwhals as nw

    wrapped = nw.from_native(data, allow_series=True)
    return (wrapped.collect() if isinstance(wrapped, nw.LazyFrame) else wrapped).to_pandas()


def as_given(frame: pd.DataFrame, dataset: Dataset, data: object) -> pd.DataFrame:
    """`frame` holds results for `dataset`, which was read from `data`. Polars is typed as pandas."""
    has_ids = all(one.name in dataset.ids for one in dataset.series)
    if has_ids:
        frame["series"] = pd.Index([dataset.ids[name] for name in frame["series"]], tupleize_cols=False)
    if not is_polars(data):
        return frame
    import narwhals as nw
    import pyarrow as pa

    result = nw.from_arrow(pa.Table.from_pandas(frame, preserve_index=False), backend="polars")
    source: Any = nw.from_native(data, allow_series=True)
    schema = {} if isinstance(source, nw.Series) else source.collect_schema()
    for role, name in dataset.columns.items():  # Polars joins only columns of one type
        if role in result.columns and name in schema:
            both_dates = schema[name].is_temporal() and result.schema[role].is_temporal()
            if has_ids if role == "series" else both_dates:
                result = result.with_columns(nw.col(role).cast(schema[name]))
    return result.to_native()
