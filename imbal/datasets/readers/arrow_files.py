"""Parquet files and folders, Feather and ORC, with the types that they declare."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple
from urllib.parse import unquote

import numpy as np
import pandas as pd
import pyarrow as pa

from imbal.datasets.file_options import FileOptions
from imbal.datasets.readers.archives import visible_files
from imbal.datasets.readers.file_cells import FileCells
from imbal.datasets.readers.limits import check_cells
from imbal.datasets.readers.typed_tables import read_arrow_table
from imbal.errors import InputError, counted

PARQUET_ENDINGS = (".parquet", ".pq")
PARQUET_START = b"PAR1"
ARROW_STREAM_START = b"\xff\xff\xff\xff"
CELLS_AT_ONCE = 200_000
EMPTY_PARTITION = "__HIVE_DEFAULT_PARTITION__"
BOOKKEEPING = re.compile(r"_[^=]*")  # a writer's own files and folders, such as _SUCCESS and _temporary
UNNAMED_INDEX = re.compile(r"__index_level_\d+__")
# These tables keep the files of their earlier versions, and only a log tells which files still count.
TABLE_LOGS = {"Delta": "_delta_log", "Iceberg": "metadata/*.metadata.json*", "Hudi": ".hoodie"}


class _ParquetPart(NamedTuple):
    """One file of a Parquet table."""

    open: Callable[[], AbstractContextManager[IO[bytes]]]  # Arrow takes no name that is not UTF-8
    partition: dict[str, str | None]  # the values that its path stands for


def read_feather(name: str, file: IO[bytes], options: FileOptions) -> FileCells:
    """Arrow's own format, as a file or as a stream."""
    from pyarrow import feather

    is_stream = file.read(len(ARROW_STREAM_START)) == ARROW_STREAM_START
    file.seek(0)
    table = pa.ipc.open_stream(file).read_all() if is_stream else feather.read_table(file)
    return _file_cells(name, *_with_pandas_index(table, options, len(table)), options, "Feather")


def read_orc(name: str, file: IO[bytes], options: FileOptions) -> FileCells:
    from pyarrow import orc

    table = orc.read_table(file)
    return _file_cells(name, *_with_pandas_index(table, options, len(table)), options, "ORC")


def read_parquet(name: str, file: IO[bytes], options: FileOptions, in_blocks: bool) -> Iterator[FileCells]:
    return _read_parts(name, [_ParquetPart(lambda: nullcontext(file), {})], options, in_blocks, "Parquet")


def read_parquet_folder(folder: Path, options: FileOptions, in_blocks: bool) -> Iterator[FileCells]:
    _refuse_versioned_table(folder)
    parts = [
        _ParquetPart(partial(_opened, file), _partition_of(file.relative_to(folder))) for file in parquet_parts(folder)
    ]
    if not parts:
        raise InputError(f"{folder} holds no Parquet files. Name the file or the folder that has the rows.")
    return _read_parts(str(folder), parts, options, in_blocks, f"Parquet, in {counted(len(parts), 'part')}")


def _read_parts(
    name: str, parts: list[_ParquetPart], options: FileOptions, in_blocks: bool, format_name: str
) -> Iterator[FileCells]:
    """The table, whole or in blocks, in the types that fit all its parts."""
    headings = []
    index: dict[str, None] = {}
    row_count = 0
    for part in parts:
        with part.open() as file:
            parquet = _parquet(file)
            rows_in_part = parquet.metadata.num_rows
            heading, levels = _with_pandas_index(parquet.schema_arrow.empty_table(), options, rows_in_part)
        row_count += rows_in_part
        headings.append(_with_partition(heading, part.partition))
        index |= dict.fromkeys(levels)
    partition_keys = list(dict.fromkeys(key for part in parts for key in part.partition))
    no_rows = _with_first(_joined(headings, name), partition_keys)

    blocks: Iterable[list[pa.Table]]
    if in_blocks and row_count:
        rows_at_once = max(1, CELLS_AT_ONCE // max(1, no_rows.num_columns))
        blocks = ([table] for part in parts for table in _tables_of(part, options, rows_at_once))
    else:
        check_cells(name, row_count, no_rows.num_columns)
        blocks = [[table for part in parts for table in _tables_of(part, options)]]
    rows_before = 0
    for tables in blocks:
        file_cells = _file_cells(name, _joined([no_rows, *tables], name), list(index), options, format_name)
        file_cells.lines += rows_before
        file_cells.numbers += rows_before
        rows_before += len(file_cells.cells)
        yield file_cells


def _opened(path: Path) -> IO[bytes]:
    return path.open("rb")


def _parquet(file: IO[bytes]) -> Any:
    from pyarrow import parquet

    # Spark's and Hive's timestamps would be read as nanoseconds, which end in 2262.
    return parquet.ParquetFile(file, coerce_int96_timestamp_unit="us", buffer_size=2**16, pre_buffer=False)


def _tables_of(part: _ParquetPart, options: FileOptions, rows_at_once: int | None = None) -> Iterator[pa.Table]:
    with part.open() as file:
        parquet = _parquet(file)
        # Arrow's threads may outlive a Python file.
        tables: Iterable[pa.Table]
        if rows_at_once:
            tables = map(pa.table, parquet.iter_batches(rows_at_once, use_threads=False))
        else:
            tables = [parquet.read(use_threads=False)]
        rows_before = 0
        for table in tables:
            indexed, _ = _with_pandas_index(table, options, parquet.metadata.num_rows, rows_before)
            yield _with_partition(indexed, part.partition)
            rows_before += len(table)


def parquet_parts(folder: Path) -> list[Path]:
    """The Parquet files in a folder and below it, in the order of their rows."""
    files = [file for file in visible_files(folder) if not any(map(BOOKKEEPING.fullmatch, file.parts))]
    return [folder / file for file in sorted(files, key=_natural_order) if _is_parquet(folder / file)]


def _is_parquet(file: Path) -> bool:
    """Whether it is named so or, as Hive's parts have no ending, starts so."""
    with file.open("rb") as content:
        return file.suffix.lower() in PARQUET_ENDINGS or content.read(len(PARQUET_START)) == PARQUET_START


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


def _joined(tables: list[pa.Table], folder: str) -> pa.Table:
    try:
        return pa.concat_tables(tables, promote_options="permissive")
    except (pa.ArrowTypeError, pa.ArrowInvalid) as error:
        raise InputError(f"the parts in {folder} do not fit together: {error}. Write them with one schema.") from None


def _with_first(table: pa.Table, names: list[str]) -> pa.Table:
    """The table with these columns at its start, where none is the default target."""
    titles = table.column_names
    first = [titles.index(name) for name in names]
    return table.select([*first, *(position for position in range(len(titles)) if position not in first)])


def _file_cells(name: str, table: pa.Table, index: list[str], options: FileOptions, format_name: str) -> FileCells:
    """An index that pandas stored is no feature, but an option can name it."""
    return read_arrow_table(_with_first(table, index), name, options.encoding, unused=index, reading=[format_name])


def _with_pandas_index(
    table: pa.Table, options: FileOptions, rows_in_file: int, rows_before: int = 0
) -> tuple[pa.Table, list[str]]:
    """Rows of one file with a column for each level of its index that has a name or is asked for, and their names."""
    table = _with_pandas_types(table)
    index = []
    for level in (table.schema.pandas_metadata or {}).get("index_columns", []):
        if isinstance(level, dict):  # only the range is stored. It is stale if Arrow has since split or cut the table
            labels = range(level["start"], level["stop"], level["step"])
            if (
                level["name"] is not None
                and str(level["name"]) not in table.column_names
                and len(labels) == rows_in_file
            ):
                index.append(str(level["name"]))
                rows = rows_before + np.arange(len(table))
                table = table.append_column(index[-1], pa.array(labels.start + labels.step * rows))
        elif level in table.column_names and level not in options.numeric and UNNAMED_INDEX.fullmatch(level):
            table = table.drop_columns(level)
        elif level in table.column_names:
            index.append(level)
    return table, index


def _with_pandas_types(table: pa.Table) -> pa.Table:
    """The table with pandas' periods and intervals as such, which Arrow alone takes for the numbers behind them."""
    for note in (table.schema.pandas_metadata or {}).get("columns", []):
        name = note["field_name"]
        if note["numpy_type"].startswith(("period[", "interval[")) and name in table.column_names:
            values = pd.api.types.pandas_dtype(note["numpy_type"]).__from_arrow__(table[name])
            table = table.set_column(table.column_names.index(name), name, pa.array(values))
    return table
