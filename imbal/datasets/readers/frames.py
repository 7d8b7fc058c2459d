"""Sources whose columns have types: data frames, Parquet, npz and OpenML."""

import json
import re
from collections.abc import Collection, Sequence
from datetime import datetime
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from imbal.datasets import dates, numbers
from imbal.datasets.dataset import numbered
from imbal.datasets.file_options import FileOptions
from imbal.datasets.names import find_name
from imbal.datasets.readers.files import check_cells, check_zip
from imbal.datasets.readers.raw import Raw, as_texts
from imbal.datasets.store import MissingData, Store
from imbal.errors import InputError, listing

ARRAY_NAMES = [("X", "y"), ("x", "y"), ("data", "label"), ("data", "labels"), ("data", "target")]


def read_frame(frame: pd.DataFrame, name: str, only: Collection[str] | None = None, **rest: Any) -> Raw:
    """With `only`, the other columns are left empty, and unread."""
    names = column_names(frame)
    cells, nominal, date_forms = [], {}, {}
    for title, (_, column) in zip(names, frame.items(), strict=True):
        try:
            cells.append(_cells(column) if only is None or title in only else pa.nulls(len(frame)))
        except UnicodeEncodeError as error:
            raise InputError(f"{name}: {error.object[:60]!a} in '{title}' is no valid text. Correct it.") from None
        if isinstance(column.dtype, pd.CategoricalDtype) or _is_dictionary(column):
            nominal[title] = as_texts(cells[-1]).unique().to_pylist()
        elif column.dtype.kind == "M":
            date_forms[title] = dates.ISO
    return Raw.of(name, pa.table(cells, names=names), nominal=nominal, date_forms=date_forms, **rest)


def column_names(frame: pd.DataFrame) -> list[str]:
    return [str(column).strip().encode(errors="backslashreplace").decode() for column in frame.columns.tolist()]


def with_index_levels(frame: pd.DataFrame, wanted: Sequence[str]) -> pd.DataFrame:
    """The index is no feature, but a level of it can be asked for by name."""
    levels = [level for level in frame.index.names if level is not None and level not in frame.columns]
    asked = [level for level in levels if find_name(str(level), wanted)]
    return frame.reset_index(asked) if asked else frame


def _is_dictionary(column: pd.Series) -> bool:
    """Arrow's kind of categories."""
    return isinstance(column.dtype, pd.ArrowDtype) and pa.types.is_dictionary(column.dtype.pyarrow_dtype)


def _cells(column: pd.Series) -> pa.Array:
    dtype = column.dtype
    if isinstance(dtype, pd.SparseDtype):
        return _cells(column.sparse.to_dense())
    if isinstance(dtype, pd.CategoricalDtype):
        codes = column.array.codes
        return _cells(pd.Series(dtype.categories)).take(pa.array(codes, mask=codes < 0))
    if _is_dictionary(column):
        return _cells(column.astype(pd.ArrowDtype(dtype.pyarrow_dtype.value_type)))
    if dtype.kind in "iuf":
        if not isinstance(dtype, np.dtype):
            return pa.array(column.array)
        return pa.array(column.to_numpy(float if dtype.kind == "f" else dtype.newbyteorder("=")))
    if isinstance(dtype, pd.StringDtype):
        return pc.utf8_trim_whitespace(pa.array(column.array, pa.large_string()))
    values = column.to_numpy(object)
    texts = [None if absent else _text(value) for value, absent in zip(values, pd.isna(values), strict=True)]
    return pc.utf8_trim_whitespace(pa.array(texts, pa.large_string()))


def _text(value: object) -> str:
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")  # as a file has a day
    return numbers.as_text(value) if isinstance(value, float | Decimal) else str(value)


def read_parquet(path: Path, options: FileOptions) -> Raw:
    """A file, or a folder of parts. A part's folders, such as year=2024, give it further columns."""
    from pyarrow import dataset, parquet

    if path.is_dir():
        parts = dataset.dataset(path, partitioning="hive")
        schemas = [parts.schema, *(part.physical_schema for part in parts.get_fragments())]
        parts = dataset.dataset(path, pa.unify_schemas(schemas, promote_options="permissive"), partitioning="hive")
        check_cells(path, parts.count_rows(), len(parts.schema))
        table = parts.to_table()
    else:
        with path.open("rb") as file:  # Arrow takes no name that is not UTF-8
            whole = parquet.ParquetFile(file)
            check_cells(path, whole.metadata.num_rows, whole.metadata.num_columns)
            table = whole.read()
    return read_frame(_as_frame(table), str(path), reading=["Parquet"])


def _as_frame(table: pa.Table) -> pd.DataFrame:
    """With a named index as columns."""
    if notes := table.schema.pandas_metadata:
        for column in notes["columns"]:  # pandas cannot read its own names for Arrow's types with parameters
            if re.search(r"[<(].*\[pyarrow\]$", column["numpy_type"]):
                column["numpy_type"] = "object"
        table = table.replace_schema_metadata({"pandas": json.dumps(notes)})
    frame = table.to_pandas()
    return frame.reset_index() if any(frame.index.names) else frame


def read_npz(path: Path, options: FileOptions) -> Raw:
    check_zip(path)
    with np.load(path, allow_pickle=False) as arrays:
        pairs = [pair for pair in ARRAY_NAMES if pair[0] in arrays]
        if not pairs or arrays[pairs[0][0]].ndim != 2:
            raise InputError(f"{path} holds {listing(arrays)}. Save a matrix as X, and its labels as y.")
        X = arrays[pairs[0][0]]
        frame = pd.DataFrame(X.astype(float) if X.dtype == bool else X, columns=numbered(X.shape[1]))
        label = next((name for name in (options.target, *(y for _, y in pairs)) if name in arrays), None)
        if label:
            y = arrays[label].ravel()
            frame[label] = y.astype(str) if y.dtype.kind == "S" else y
    return read_frame(frame, str(path), class_column=label, headerless=not label, reading=["NumPy arrays"])


def read_openml(number: int, store: Store) -> Raw:
    from sklearn.datasets import fetch_openml

    if not store.download and not any(store.folder.glob(f"openml/**/json/data/{number}.gz")):
        raise MissingData(f"OpenML's data set {number} is not in the data folder", can_download=True)
    try:
        bunch = fetch_openml(data_id=number, data_home=str(store.folder), as_frame="auto", n_retries=3)
    except (OSError, ValueError) as error:
        raise InputError(
            f"could not get data set {number} from OpenML: {error}. Download its ARFF file, and name it with path."
        ) from error
    name, target = f"OpenML {number}", bunch.target_names[0] if len(bunch.target_names) == 1 else None
    reading = [f"OpenML's '{bunch.details['name']}', version {bunch.details['version']}"]
    if bunch.frame is not None:
        return read_frame(bunch.frame, name, class_column=target, reading=reading)
    sparse = {"matrix": bunch.data.tocsr().astype(float), "matrix_names": bunch.feature_names}
    return read_frame(pd.DataFrame({target: bunch.target}), name, class_column=target, reading=reading, **sparse)
