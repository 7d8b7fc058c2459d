"""The tables that Python callers hand over: data frames of pandas or Polars, Arrow tables, and lists of dicts."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Protocol, TypeAlias

import pandas as pd
import pyarrow as pa

from imbal.errors import InputError


class ArrowStream(Protocol):
    """Any table that hands its columns to Arrow, as a Polars frame does."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any: ...


Source: TypeAlias = pd.DataFrame | ArrowStream | Sequence[Mapping[str, Any]] | str | PathLike[str]


def as_frame(source: object) -> pd.DataFrame | None:
    """The table as pandas' frame, or None if it is no table."""
    if isinstance(source, pd.DataFrame):
        return source
    if isinstance(source, list | tuple) and all(isinstance(record, Mapping) for record in source):
        # As objects, so that a gap does not turn long ids into floats.
        return pd.DataFrame([dict(record) for record in source], dtype=object)
    return _of_arrow(pa.table(source)) if is_arrow_table(source) else None


def as_frame_or_path(source: object) -> pd.DataFrame | Path:
    if isinstance(source, str | PathLike):
        return Path(source)
    if (frame := as_frame(source)) is not None:
        return frame
    hint = ""
    if isinstance(source, Mapping):
        hint = " Put a single row in a list."
    elif hasattr(source, "collect"):
        hint = " Call its collect() first."
    raise InputError(f"the rows must be a data frame, a list of dicts or a path, not a {type(source).__name__}.{hint}")


def is_arrow_table(source: object) -> bool:
    """Tell a table from a single column, which hands itself over in the same way."""
    return hasattr(source, "__arrow_c_stream__") and hasattr(source, "columns")


def _of_arrow(table: pa.Table) -> pd.DataFrame:
    columns = {place: _series(column) for place, column in enumerate(table.columns)}
    return pd.DataFrame(columns).set_axis(table.column_names, axis=1)


def _series(column: pa.ChunkedArray) -> pd.Series:
    """Keep Arrow's type. NumPy's would round the whole numbers of a column that has a gap."""
    if pa.types.is_dictionary(column.type):
        return pd.Series(column.to_pylist(), dtype="category")  # Arrow cannot cast the dictionaries of Polars
    if column.type == pa.string_view():
        column = column.cast(pa.large_string())
    return pd.Series(pd.arrays.ArrowExtensionArray(column))
