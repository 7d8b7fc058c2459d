"""Tables whose columns have types: Arrow's, and pandas' data frames, which become Arrow's.

Numbers and timestamps keep their types. Any other value becomes the text that a plain CSV file would have for it.
"""

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from datetime import datetime
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from imbal.datasets.names import find_name
from imbal.datasets.parsing import dates, numbers
from imbal.datasets.readers.file_cells import Cells, FileCells, as_texts, is_numeric
from imbal.errors import InputError

ARROW_BYTES = (pa.binary(), pa.large_binary(), pa.binary_view())
ARROW_TEXTS = (pa.string(), pa.large_string(), pa.string_view())
TYPED_OBJECTS = ("integer", "floating", "mixed-integer-float", "decimal", "bytes")  # as pandas infers them


def read_arrow_table(table: pa.Table, name: str, encoding: str = "utf-8", **declared: Any) -> FileCells:
    """A table's cells, with its dictionaries declared as categories, and its timestamps as dates."""
    titles = [title.strip() for title in table.column_names]
    columns = []
    nominal = {}
    date_forms = {}
    for title, typed in zip(titles, table.columns, strict=True):
        cells = _cells(typed, encoding)
        if pa.types.is_dictionary(typed.type):
            nominal[title] = as_texts(cells).unique().to_pylist()
        elif pa.types.is_timestamp(cells.type):
            date_forms[title] = dates.ISO
        columns.append(cells)
    return FileCells.of(name, pa.table(columns, names=titles), nominal=nominal, date_forms=date_forms, **declared)


def _cells(column: Cells, encoding: str) -> Cells:
    """The column in one of the few types that `FileCells` holds."""
    kind = column.type
    if pa.types.is_dictionary(kind):
        return _decoded(column, encoding)
    if pa.types.is_floating(kind):
        return column.cast(pa.float64())
    if is_numeric(column):
        return column
    if pa.types.is_timestamp(kind):
        return column if kind.unit == "ns" else column.cast(pa.timestamp("us", kind.tz))
    if pa.types.is_date(kind):
        return column.cast(pa.timestamp("us"))
    if pa.types.is_boolean(kind):
        return pc.if_else(column, "True", "False").cast(pa.large_string())
    if kind in ARROW_TEXTS or pa.types.is_null(kind):
        return pc.utf8_trim_whitespace(column.cast(pa.large_string()))
    if kind in ARROW_BYTES or pa.types.is_fixed_size_binary(kind):
        return _texts(column.to_pylist(), encoding)
    return _texts(column.to_pandas(), encoding)  # durations, times of day, periods, lists and the like


def _decoded(column: Cells, encoding: str) -> Cells:
    """A dictionary's value for each row. Arrow cannot cast the dictionaries that Polars writes."""
    chunks = column.chunks if isinstance(column, pa.ChunkedArray) else [column]
    chunks = chunks or [pa.array([], pa.dictionary(pa.int8(), pa.string()))]
    return pa.chunked_array([_cells(chunk.dictionary, encoding).take(chunk.indices) for chunk in chunks])


def _texts(values: Iterable[object], encoding: str = "utf-8") -> pa.Array:
    return pc.utf8_trim_whitespace(pa.array([_text(value, encoding) for value in values], pa.large_string()))


def _text(value: object, encoding: str) -> str | None:
    if isinstance(value, str):
        return value
    if pd.isna(value) is True:  # for a list, the answer is an array
        return None
    if isinstance(value, bytes):
        return value.decode(encoding, errors="backslashreplace")
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")  # as a file has a day
    return numbers.as_text(value) if isinstance(value, float | Decimal) else str(value)


def read_frame(frame: pd.DataFrame, name: str, only: Collection[str] | None = None, **declared: Any) -> FileCells:
    """A data frame's cells. With `only`, the other columns are left empty, and unread."""
    titles = column_names(frame)
    columns = []
    for title, (_, column) in zip(titles, frame.items(), strict=True):
        try:
            columns.append(_as_arrow(column) if only is None or title in only else pa.nulls(len(frame)))
        except UnicodeEncodeError as error:
            raise InputError(f"{name}: {error.object[:60]!a} in '{title}' is no valid text. Correct it.") from None
    return read_arrow_table(pa.table(columns, names=titles), name, **declared)


def _as_arrow(column: pd.Series) -> Cells:
    dtype = column.dtype
    if isinstance(dtype, pd.SparseDtype):
        return _as_arrow(column.sparse.to_dense())
    if isinstance(dtype, pd.CategoricalDtype):
        codes = column.array.codes
        categories = _cells(_as_arrow(pd.Series(dtype.categories)), "utf-8")
        if isinstance(categories, pa.ChunkedArray):
            categories = categories.combine_chunks()
        return pa.DictionaryArray.from_arrays(pa.array(codes, mask=codes < 0), categories)
    if isinstance(dtype, np.dtype) and dtype.kind in "iuf":
        # Arrow has neither long doubles nor another byte order.
        return pa.array(column.to_numpy(float if dtype.kind == "f" else dtype.newbyteorder("=")))
    if dtype.kind in "iufbM" or isinstance(dtype, pd.ArrowDtype | pd.StringDtype):
        return pa.array(column)
    values = column.to_numpy(object)
    if pd.api.types.infer_dtype(values) in TYPED_OBJECTS:
        with suppress(pa.ArrowException, OverflowError, TypeError):  # no one type holds them all exactly
            return pa.array(values, from_pandas=True)
    return _texts(values)


def column_names(frame: pd.DataFrame) -> list[str]:
    return [str(column).strip().encode(errors="backslashreplace").decode() for column in frame.columns.tolist()]


def with_index_levels(frame: pd.DataFrame, wanted: Sequence[str]) -> pd.DataFrame:
    """The frame with those levels of its index as columns that are asked for by name. The rest is no feature."""
    levels = [level for level in frame.index.names if level is not None and level not in frame.columns]
    asked = [level for level in levels if find_name(str(level), wanted)]
    return frame.reset_index(asked) if asked else frame
