"""A resampled table as a file, or as a frame with types."""

from pathlib import Path
from typing import BinaryIO

import pandas as pd
import pyarrow as pa
from pyarrow import parquet

from imbal.datasets.file_options import FileOptions
from imbal.datasets.parsing.numbers import GAPS
from imbal.datasets.readers import read_in_blocks
from imbal.datasets.readers.file_cells import as_texts
from imbal.datasets.readers.typed_tables import read_frame
from imbal.datasets.schema import NEW_ROW
from imbal.datasets.spec import DatasetSpec
from imbal.errors import InputError
from imbal.resampling import ResampledTable
from imbal.system.output_files import OutputKind

MEND = "Name another file with --output."
COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".xz": "xz"}
SEPARATORS = {".csv": ",", ".tsv": "\t"}
PARQUET = ".parquet"


class ResampledFile:
    """A path to write a resampled table to, which is checked at once. Its ending decides the format."""

    def __init__(self, path: Path, spec: DatasetSpec) -> None:
        self._path = path
        self._encoding = spec.encoding
        self._compression = COMPRESSIONS.get(path.suffix.lower())
        self._ending = (Path(path.stem) if self._compression else path).suffix.lower()
        if self._ending not in SEPARATORS and path.suffix.lower() != PARQUET:
            mend = "End it in .csv, .tsv or .parquet. The first two may be followed by .gz, .bz2 or .xz."
            raise InputError(f"imbal cannot tell a format to write from the name {path.name}. {mend}")
        inputs = [Path(name).expanduser().resolve() for name in spec.paths_read]
        if any(_is_or_is_in(path, read) for read in inputs):
            raise InputError(f"{path} is the data that is read, which imbal never overwrites. {MEND}")
        self._kind = OutputKind("table that `imbal resample` wrote", self._has_marks, MEND)
        self._kind.check(path)

    def write(self, table: ResampledTable) -> None:
        with self._kind.writing(self._path) as file:
            if self._ending == PARQUET:
                _write_parquet(typed_frame(table), file)
                return
            cells = read_frame(table.rows, "the resampled table").cells
            texts = pd.DataFrame({name: as_texts(cells[name]).to_pandas() for name in cells.column_names})
            # Semicolons stay, as they go with decimal commas.
            separator = ";" if (self._ending, table.separator) == (".csv", ";") else SEPARATORS[self._ending]
            options = {"encoding": self._encoding, "compression": self._compression, "lineterminator": "\n"}
            texts.to_csv(file, sep=separator, index=False, **options)

    def _has_marks(self, path: Path) -> bool:
        return NEW_ROW in next(read_in_blocks(path, FileOptions(encoding=self._encoding))).cells.column_names


def _is_or_is_in(path: Path, read: Path) -> bool:
    if read.is_dir():
        return path.resolve().is_relative_to(read)
    return path.exists() and read.exists() and path.samefile(read)


def _write_parquet(frame: pd.DataFrame, file: BinaryIO) -> None:
    parquet.write_table(pa.Table.from_pandas(frame, preserve_index=False).replace_schema_metadata(), file)


def typed_frame(table: ResampledTable) -> pd.DataFrame:
    """Give the rows with numbers in place of the texts of a column of plain numbers, and with gaps for empty cells."""
    return table.rows.apply(_typed) if table.are_texts else table.rows


def _typed(cells: pd.Series) -> pd.Series:
    if cells.name == NEW_ROW:
        return cells
    texts = cells.astype(object).mask(lambda texts: texts.isna() | (texts == ""))
    filled = texts.mask(texts.isin(GAPS))
    if not filled.dropna().str.fullmatch(r"-?(0|[1-9]\d{0,17}|)(\.\d+)?([eE][-+]?\d+)?").all():
        return texts.infer_objects()
    numbers = pd.to_numeric(filled, errors="coerce", dtype_backend="numpy_nullable")
    has_gaps = numbers.hasnans
    return numbers if has_gaps and numbers.dtype.kind == "i" else numbers.astype(numbers.dtype.numpy_dtype)
