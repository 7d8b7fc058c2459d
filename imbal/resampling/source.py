"""A data set's rows as its file or its frame has them, before any cell is parsed."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import parquet

from imbal.datasets.corpora import business
from imbal.datasets.corpora.store import Store
from imbal.datasets.dataset import Dataset
from imbal.datasets.readers import read_file
from imbal.datasets.readers.arrow_files import PARQUET_ENDINGS
from imbal.datasets.readers.file_cells import FileCells
from imbal.datasets.readers.typed_tables import with_index_levels
from imbal.datasets.spec import DatasetSpec
from imbal.errors import InputError
from imbal.experiment.training.preparing import column_names
from imbal.features import take_rows
from imbal.features.tabular import columns_of


class SourceTable(NamedTuple):
    rows: pd.DataFrame
    are_texts: bool = False  # whether the format has no types
    separator: str = ""  # of a delimited text


def source_table(spec: DatasetSpec, store: Store, data: Dataset, rows: np.ndarray) -> SourceTable:
    """Give these rows of the data set, with all their columns."""
    numbers = data.file_rows[rows]
    if spec.data is not None:
        frame = with_index_levels(spec.data, [str(name) for name in spec.data.index.names])
        return SourceTable(frame.iloc[numbers].reset_index(drop=True))
    file_cells = _cells_as_written(spec, store)
    if file_cells is None or file_cells.matrix is not None:
        return SourceTable(_of_features(data, rows))
    cells = file_cells.cells.take(np.searchsorted(file_cells.numbers, numbers))
    are_texts = all(pa.types.is_string(kind) or pa.types.is_large_string(kind) for kind in cells.schema.types)
    path = Path(spec.path or "").expanduser()
    if path.suffix.lower() in PARQUET_ENDINGS:
        cells = _in_own_types(cells, parquet.read_table(path).take(numbers))
        are_texts = False
    return SourceTable(cells.to_pandas(types_mapper=pd.ArrowDtype), are_texts, file_cells.separator)


def _cells_as_written(spec: DatasetSpec, store: Store) -> FileCells | None:
    if spec.use in business.TABLES:
        table = business.TABLES[spec.use]
        return business.read_table(table, store, DatasetSpec(path=table.file, **table.keys).as_written)
    return read_file(Path(spec.path).expanduser(), spec.as_written) if spec.path else None


def _in_own_types(cells: pa.Table, typed: pa.Table) -> pa.Table:
    """A reader keeps only a few types, and makes texts of truth values and the like."""
    return pa.table({name: (typed if name in typed.column_names else cells)[name] for name in cells.column_names})


def _of_features(data: Dataset, rows: np.ndarray) -> pd.DataFrame:
    """Make the table of a data set that has no file of cells."""
    if data.is_sparse:
        raise InputError("these rows are sparse, or words, and have no table to write. Name the sampler in a config.")
    features = dict(zip(column_names(data), columns_of(take_rows(data.X, rows)), strict=True))
    return pd.DataFrame(features | {data.schema.target or "class": np.array(data.classes)[data.y[rows]]})
