"""Parquet files and folders, Feather and ORC, with the types that they declare."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np
import pandas as pd
import pyarrow as pa

from imbal.datasets.file_options import FileOptions
from imbal.datasets.readers.archives import check_cells, first_bytes
from imbal.datasets.readers.file_cells import FileCells
from imbal.datasets.readers.typed_tables import read_arrow_table
from imbal.errors import InputError, counted

PARQUET_ENDINGS = (".parquet", ".pq")
PARQUET_START = b"PAR1"
EMPTY_PARTITION = "__HIVE_DEFAULT_PARTITION__"
UNNAMED_INDEX = re.compile(r"__index_level_\d+__")
# These tables keep the files of their earlier versions, and only a log tells which files still count.
TABLE_LOGS = {"Delta": "_delta_log", "Iceberg": "metadata/*.metadata.json*", "Hudi": ".hoodie"}


def read_parquet(path: Path, options: FileOptions) -> FileCells:
    """A file, or a folder of parts."""
    if path.is_dir():
        return _read_parquet_folder(path, options)
    return _read_table(_parquet_part(path), path, options, "Parquet")


def read_feather(path: Path, options: FileOptions) -> FileCells:
    from pyarrow import feather

    with path.open("rb") as file:
        return _read_table(feather.read_table(file), path, options, "Feather")


def read_orc(path: Path, options: FileOptions) -> FileCells:
    from pyarrow import orc

    with path.open("rb") as file:
        return _read_table(orc.read_table(file), path, options, "ORC")


def parquet_blocks(path: Path, options: FileOptions, cells_at_once: int) -> Iterator[FileCells]:
    """A file or a folder of parts, about so many cells at a time."""
    partitions = _partitions(path) if path.is_dir() else {path: {}}
    keys = list(dict.fromkeys(key for partition in partitions.values() for key in partition))
    empty_parts = []
    for file, partition in partitions.items():
        with _opened_parquet(file) as part:
            empty_parts.append(_with_partition(part.schema_arrow.empty_table(), partition))
    no_rows = _joined(empty_parts, path)  # in the types that fit all parts

    def tables() -> Iterator[pa.Table]:
        for file, partition in partitions.items():
            with _opened_parquet(file) as part:
                rows_at_once = max(1, cells_at_once // max(1, part.metadata.num_columns))
                for batch in part.iter_batches(rows_at_once, use_threads=False):
                    yield _joined([no_rows, _with_partition(pa.Table.from_batches([batch]), partition)], path)

    rows_before = 0
    for table in tables():
        yield _read_table(_with_first(table, keys), path, options, "Parquet", rows_before)
        rows_before += len(table)
    if not rows_before:
        yield _read_table(_with_first(no_rows, keys), path, options, "Parquet")


@contextmanager
def _opened_parquet(path: Path) -> Iterator[Any]:
    from pyarrow import parquet

    with path.open("rb") as file:  # Arrow takes no name that is not UTF-8
        # Spark's and Hive's timestamps would be read as nanoseconds, which end in 2262.
        yield parquet.ParquetFile(file, coerce_int96_timestamp_unit="us", buffer_size=2**16, pre_buffer=False)


def _parquet_part(path: Path) -> pa.Table:
    with _opened_parquet(path) as part:
        check_cells(path, part.metadata.num_rows, part.metadata.num_columns)
        return part.read(use_threads=False)  # Arrow's threads may outlive a Python file


def _read_parquet_folder(folder: Path, options: FileOptions) -> FileCells:
    tables = []
    partition_keys: dict[str, str | None] = {}
    rows = 0
    for file, partition in _partitions(folder).items():
        table = _with_partition(_parquet_part(file), partition)
        rows += len(table)
        check_cells(folder, rows, table.num_columns)
        tables.append(table)
        partition_keys.update(partition)
    table = _with_first(_joined(tables, folder), list(partition_keys))
    return _read_table(table, folder, options, f"Parquet, in {counted(len(tables), 'part')}")


def _partitions(folder: Path) -> dict[Path, dict[str, str | None]]:
    """Each part of a folder, with the values that its path stands for."""
    _refuse_versioned_table(folder)
    parts = parquet_parts(folder)
    if not parts:
        raise InputError(f"{folder} holds no Parquet files. Name the file or the folder that has the rows.")
    return {file: _partition_of(file.relative_to(folder)) for file in parts}


def parquet_parts(folder: Path) -> list[Path]:
    """The Parquet files in a folder and below it, in the order of their rows."""
    files = sorted(_visible_files(folder), key=_natural_order)
    return [folder / file for file in files if _is_parquet(folder / file)]


def _is_parquet(file: Path) -> bool:
    """Whether it is named so or, as Hive's parts have no ending, starts so."""
    return file.suffix.lower() in PARQUET_ENDINGS or first_bytes(file).startswith(PARQUET_START)


def _visible_files(folder: Path) -> list[Path]:
    """The paths within the folder, without the writers' own, such as _SUCCESS, _temporary and .part-0.crc."""
    files = [file.relative_to(folder) for file in folder.rglob("*") if file.is_file()]
    return [file for file in files if not any(re.match(r"\.|_[^=]*$", name) for name in file.parts)]


def _natural_order(file: Path) -> list[list[str | int]]:
    """A key that puts part 2 before part 10."""
    runs = [re.split(r"(\d+)", name) for name in file.parts]
    return [[int(run) if run.isdecimal() else run for run in name] for name in runs]


def _refuse_versioned_table(folder: Path) -> None:
    above = [folder.resolve()]
    while "=" in above[-1].name or above[-1].name == "data":  # a log lies above the partitions, and Iceberg's data
        above.append(above[-1].parent)
    for kind, log in TABLE_LOGS.items():
        if any(folder.rglob(log)) or any(any(top.glob(log)) for top in above):
            raise InputError(
                f"{folder} holds files of a table in the {kind} format, which keeps rows that were since changed or "
                "removed. Export the table's current version as plain Parquet, and name that."
            )


def _partition_of(file: Path) -> dict[str, str | None]:
    """The values that a part's folders, such as zip=01067, stand for. They are texts, as nothing gives their type."""
    partition = {}
    for name in file.parent.parts:
        key, equals, value = name.partition("=")
        if equals:
            partition[unquote(key)] = None if value == EMPTY_PARTITION else unquote(value)
    return partition


def _with_partition(table: pa.Table, partition: dict[str, str | None]) -> pa.Table:
    for key, value in partition.items():
        if key not in table.column_names:  # Polars writes it into the part as well
            table = table.append_column(key, pa.repeat(pa.scalar(value, pa.string()), len(table)))
    return table


def _joined(tables: list[pa.Table], folder: Path) -> pa.Table:
    try:
        return pa.concat_tables(tables, promote_options="permissive")
    except (pa.ArrowTypeError, pa.ArrowInvalid) as error:
        raise InputError(f"the parts in {folder} do not fit together: {error}. Write them with one schema.") from None


def _with_first(table: pa.Table, names: list[str]) -> pa.Table:
    """The table with these columns at its start, where none is the default target."""
    titles = table.column_names
    first = [titles.index(name) for name in names]
    return table.select([*first, *(position for position in range(len(titles)) if position not in first)])


def _read_table(table: pa.Table, path: Path, options: FileOptions, format_name: str, rows_before: int = 0) -> FileCells:
    """The cells. An index that pandas stored is no feature, but an option can name it."""
    notes = table.schema.pandas_metadata or {}
    index = []
    for level in notes.get("index_columns", []):
        if isinstance(level, dict):
            if level["name"] is not None and str(level["name"]) not in table.column_names:
                index.append(str(level["name"]))
                table = table.append_column(index[-1], _range_index(level, rows_before + np.arange(len(table))))
        elif level in table.column_names and UNNAMED_INDEX.fullmatch(level):
            table = table.drop_columns(level)
        elif level in table.column_names:
            index.append(level)
    table = _with_first(_with_pandas_types(table), index)
    raw = read_arrow_table(table, str(path), options.encoding, unused=index, reading=[format_name])
    raw.lines += rows_before
    raw.numbers += rows_before
    return raw


def _range_index(level: dict[str, int], rows: np.ndarray) -> pa.Array:
    """An index of which pandas stored only the start and the step."""
    return pa.array(level["start"] + level["step"] * rows)


def _with_pandas_types(table: pa.Table) -> pa.Table:
    """The table with pandas' periods and intervals as such, which Arrow alone takes for the numbers behind them."""
    for note in (table.schema.pandas_metadata or {}).get("columns", []):
        name = note["field_name"]
        if note["numpy_type"].startswith(("period[", "interval[")) and name in table.column_names:
            values = pd.api.types.pandas_dtype(note["numpy_type"]).__from_arrow__(table[name])
            table = table.set_column(table.column_names.index(name), name, pa.array(values))
    return table
