"""The table that `imbal predict` writes, and the formats that it is written in."""

import bz2
import csv
import gzip
import io
import lzma
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from imbal.arrays.scores import Scores
from imbal.datasets.readers.file_cells import Cells, as_texts, distinct
from imbal.errors import InputError
from imbal.system.output_files import OutputKind

COMPRESSIONS: dict[str, Any] = {".gz": gzip, ".bz2": bz2, ".xz": lzma}
SEPARATORS = {".tsv": "\t", ".tab": "\t"}  # any other ending that is not listed here is CSV
PARQUET_ENDINGS = {".parquet", ".pq", ".parq"}
# These promise a format that imbal does not write.
OTHER_ENDINGS = {
    *(".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".json", ".jsonl", ".ndjson", ".xml", ".yaml", ".yml", ".html"),
    *(".feather", ".arrow", ".ipc", ".orc", ".avro", ".h5", ".hdf5", ".npy", ".npz", ".pkl", ".pickle", ".db"),
    *(".sqlite", ".arff", ".dta", ".sav", ".sas7bdat", ".xpt", ".mat", ".rds", ".md", ".tex", ".pdf", ".imbal"),
    *(".zip", ".zst", ".lz4", ".7z", ".tar", ".tgz"),
}
MEND = "Name another file with --output."
ROWS_AT_ONCE = 20_000
# A sign before nothing but a number is no formula: -1, +49 30 1234, -1.234,50 €, -1e-5, -inf, and a sign alone.
SIGNED_NUMBER = re.compile(r"[+-]([$€£¥]?[\d.,' ]*([eE][+-]?\d+)?[%$€£¥]?|inf(inity)?)", re.IGNORECASE)

Escape = Callable[[str], str]


def header_of(kept: Iterable[str], classes: Sequence[str], of_reasons: Iterable[str]) -> list[str]:
    """Name the columns. A kept one gives way to any that has its name."""
    own = ["prediction"]
    own += ["score"] if len(classes) == 2 else [f"score_{name}" for name in classes]
    own += of_reasons
    kept = list(kept)
    names: list[str] = []
    for name in kept:
        if name in own:
            while name in [*own, *kept, *names]:
                name = f"input_{name}"
        names.append(name)
    return names + own


@dataclass(frozen=True)
class PredictionTable:
    """The kept columns, and then each row's class, scores and reasons."""

    kept: Mapping[str, Cells]
    classes: Sequence[str]
    scores: Scores
    reasons: Mapping[str, pa.Array] = field(default_factory=dict)

    @property
    def header(self) -> list[str]:
        return header_of(self.kept, self.classes, self.reasons)

    def as_table(self) -> pa.Table:
        """Give all columns in their own types, with nothing escaped."""
        return pa.table([*self.kept.values(), *self._own_columns()], names=self.header)

    def _own_columns(self) -> Iterator[pa.Array]:
        yield pa.array(self.classes, pa.string()).take(self.scores.predicted)
        scored_classes = [1] if len(self.classes) == 2 else range(len(self.classes))
        for number in scored_classes:
            yield pa.array(self.scores.values[:, number])
        yield from self.reasons.values()


def as_text(blocks: Iterable[PredictionTable], escape: Escape, separator: str = ",") -> Iterator[str]:
    """Give the CSV of all blocks in pieces, under one header. Texts are escaped, and numbers stay exact."""
    for number, block in enumerate(blocks):
        if number == 0:
            yield _lines([_escaped(block.header, escape)], separator)
        kept = {name: as_texts(cells) for name, cells in block.kept.items()}
        for batch in replace(block, kept=kept).as_table().to_batches(ROWS_AT_ONCE):
            columns = [_fields(column, escape, separator) for column in batch.columns]
            lines = pc.binary_join_element_wise(*columns, separator)
            yield "\n".join([*lines.to_pylist(), ""])


def _fields(column: pa.Array, escape: Escape, separator: str) -> pa.Array:
    """Give the cells as they stand in the file. `csv` would take longer over each row than the model does."""
    if pa.types.is_floating(column.type):
        return _float_texts(column)
    texts, text_of_row = distinct(column)
    is_special = re.compile(f'[{separator}"\r\n]').search
    quoted = [_lines([[text]], separator)[:-1] if is_special(text) else text for text in _escaped(texts, escape)]
    return pa.array(quoted, pa.string()).take(text_of_row)


def _float_texts(column: pa.Array) -> pa.Array:
    """Write floats as Python does. Arrow does so too, but for whole numbers and where one would use an exponent."""
    texts = column.cast(pa.string()).fill_null("")
    sizes = np.abs(column.fill_null(0.5).to_numpy())
    differs = (sizes < 1e-4) | (sizes >= 1e9) | (sizes == np.floor(sizes))
    others = pa.array(map(repr, column.filter(differs).to_pylist()), pa.string())
    return pc.replace_with_mask(texts, differs, others)


def _escaped(texts: list[str], escape: Escape) -> list[str]:
    return [text if SIGNED_NUMBER.fullmatch(text) else escape(text) for text in texts]


def _lines(rows: Iterable[Sequence[Any]], separator: str) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue()


def _write_parquet(first: PredictionTable, rest: Iterable[PredictionTable], file: BinaryIO) -> None:
    from pyarrow import parquet  # it takes long to import

    table = first.as_table()
    with parquet.ParquetWriter(file, table.schema) as writer:
        writer.write_table(table)
        for block in rest:
            columns = zip(block.as_table().columns, table.schema, strict=True)
            writer.write_table(pa.table([_in_type(*pair) for pair in columns], schema=table.schema))


def _in_type(column: Cells, field: pa.Field) -> Cells:
    """Give a column the type that it had in the first block. Only in JSON can it have another."""
    try:
        return as_texts(column) if column.type != field.type == pa.large_string() else column.cast(field.type)
    except pa.ArrowException:
        raise InputError(
            f"the kept column '{field.name}' holds {field.type} in the first rows, and {column.type} later. "
            "Give it one type, or write the predictions as CSV."
        ) from None


@dataclass(frozen=True)
class PredictionsFile:
    """A path to write predictions to. Its ending decides the format."""

    path: Path
    escape: Escape  # keeps a text from acting on a spreadsheet or a terminal

    def check(self, header: list[str] | None = None) -> None:
        """Raise an InputError unless predictions may be written here. Without their header, any file may be theirs."""
        is_packed_parquet = self._compression and self._ending in PARQUET_ENDINGS
        if is_packed_parquet or self._ending in OTHER_ENDINGS or self._ending in COMPRESSIONS:
            raise InputError(
                f"imbal cannot write predictions in the format that the name {self.path.name} promises. "
                "End it in .csv, .tsv or .parquet. The first two may be followed by .gz, .bz2 or .xz."
            )
        self._kind(header).check(self.path)

    def write(self, blocks: Iterable[PredictionTable]) -> None:
        """Write one block or more, each as it comes. The file takes its place only when all are written."""
        rest = iter(blocks)
        first = next(rest)
        with self._kind(first.header).writing(self.path) as file:
            if self._ending in PARQUET_ENDINGS:
                _write_parquet(first, rest, file)
                return
            with self._compression.open(file, "wb") if self._compression else file as stream:
                for piece in as_text(chain([first], rest), self.escape, self._separator):
                    stream.write(piece.encode(errors="backslashreplace"))

    @property
    def _compression(self) -> Any:
        return COMPRESSIONS.get(self.path.suffix.lower())

    @property
    def _ending(self) -> str:
        """The ending of the format, which stands before that of any compression."""
        unpacked = Path(self.path.stem) if self._compression else self.path
        return unpacked.suffix.lower()

    @property
    def _separator(self) -> str:
        return SEPARATORS.get(self._ending, ",")

    def _kind(self, header: list[str] | None) -> OutputKind:
        def recognises(path: Path) -> bool:
            return header is None or self._has_header(path, header)

        return OutputKind("file of predictions with the columns that this command writes", recognises, MEND)

    def _has_header(self, path: Path, header: list[str]) -> bool:
        if self._ending in PARQUET_ENDINGS:
            from pyarrow import parquet

            return parquet.read_schema(path).names == header
        line = _lines([_escaped(header, self.escape)], self._separator).encode(errors="backslashreplace")
        with (self._compression or io).open(path, "rb") as file:
            return file.read(len(line)) == line
