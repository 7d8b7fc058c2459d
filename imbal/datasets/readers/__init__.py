"""Readers of file formats. Each gives the file's cells as `FileCells`, and `read_file` chooses the reader."""

import csv
import lzma
import sys
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain
from pathlib import Path

import pyarrow as pa
from python_calamine import CalamineError

from imbal.datasets.file_options import FileOptions
from imbal.datasets.readers import arff, arrow_files, delimited, excel, json_records, libsvm, scientific, text_folders
from imbal.datasets.readers.archives import (
    OPENERS,
    byte_pieces,
    decode,
    decoded_pieces,
    first_bytes,
    pieces_of,
    read_bytes,
)
from imbal.datasets.readers.file_cells import FileCells
from imbal.datasets.readers.large_files import in_whole_lines
from imbal.datasets.store import MissingData
from imbal.errors import InputError, suggest

STANDARD_INPUT = Path("-")
NAME_OF_INPUT = Path("standard input")
CELLS_AT_ONCE = 200_000
TEXT_READERS = {"csv": delimited.read, "json": json_records.read, "arff": arff.read, "libsvm": libsvm.read}
BINARY_READERS = {
    "excel": excel.read,
    "parquet": arrow_files.read_parquet,
    "feather": arrow_files.read_feather,
    "orc": arrow_files.read_orc,
    "stata": scientific.read_stata,
    "sas": scientific.read_sas,
    "npz": scientific.read_npz,
    "mat": scientific.read_mat,
    "texts": text_folders.read,
}
FORMAT_BY_ENDING = {
    **dict.fromkeys((".xlsx", ".xlsm", ".xls", ".xlsb", ".ods"), "excel"),
    **dict.fromkeys(arrow_files.PARQUET_ENDINGS, "parquet"),
    **dict.fromkeys((".feather", ".arrow", ".ipc"), "feather"),
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), "json"),
    **dict.fromkeys((".sas7bdat", ".xpt"), "sas"),
    **dict.fromkeys((".tar", ".tgz"), "texts"),
    ".orc": "orc",
    ".dta": "stata",
    ".npz": "npz",
    ".mat": "mat",
}
FORMAT_BY_START = {arrow_files.PARQUET_START: "parquet", b"ARROW1": "feather"}
AS_TABLE = "Save the table as CSV or Parquet"
UNREAD_FORMATS = {  # by their endings: what such a file is, and the mend
    (".pkl", ".pickle", ".joblib"): ("a pickle, which can run any code", AS_TABLE),
    (".rds", ".rdata", ".rda"): ("a file of R", "Save the table with write.csv"),
    (".sav", ".zsav", ".por"): ("a file of SPSS", "Save it as CSV, or for Stata"),
    (".h5", ".hdf5", ".hdf"): ("an HDF5 file", AS_TABLE),
    (".sqlite", ".sqlite3", ".db", ".duckdb", ".mdb", ".accdb", ".dbf"): ("a database", AS_TABLE),
    (".avro",): ("an Avro file", AS_TABLE),
    (".npy",): ("a single NumPy array", "Save it with numpy.savez, the matrix as X and its labels as y"),
    (".numbers",): ("a file of Apple's Numbers", "Export it as CSV, or for Excel"),
    (".xml", ".html", ".htm", ".pdf", ".doc", ".docx"): ("a document", AS_TABLE),
    (".7z", ".rar", ".zst", ".lz4"): ("a kind of archive", "Unpack it, or pack it as .zip or .gz"),
}
DAMAGE = (
    OSError,
    EOFError,
    ValueError,
    csv.Error,
    zlib.error,
    lzma.LZMAError,
    tarfile.TarError,
    zipfile.BadZipFile,
    pa.ArrowException,
    CalamineError,
)


def read_file(path: Path, options: FileOptions) -> FileCells:
    """The cells of a file or a folder in any format."""
    _refuse_absent(path)
    with _damage_explained(path):
        raw = _read(path, options)
    if not options.is_for_scoring:
        raw.refuse_no_rows()
    return raw


def read_in_blocks(path: Path, options: FileOptions) -> Iterator[FileCells]:
    """The same cells, a block of rows at a time. The path - stands for standard input.

    Delimited text, JSON Lines and Parquet are never held whole. Any other format is one block.
    """
    if path == STANDARD_INPUT:
        with _damage_explained(NAME_OF_INPUT):
            yield from _blocks_of_input(options)
        return
    _refuse_absent(path)
    with _damage_explained(path):
        file_format = options.format or _evident_format(path)
        if file_format == "parquet":
            yield from arrow_files.parquet_blocks(path, options, CELLS_AT_ONCE)
        elif file_format in BINARY_READERS:
            yield BINARY_READERS[file_format](path, options)
        else:
            yield from _blocks_of_text(path, byte_pieces(path), options, file_format)


def _blocks_of_input(options: FileOptions) -> Iterator[FileCells]:
    if sys.stdin is None or sys.stdin.isatty():
        raise InputError("nothing is piped to standard input. Pipe the rows in, or name their file.")
    pieces = pieces_of(sys.stdin.buffer)
    first = next(pieces, b"")
    evident = (file_format for start, file_format in FORMAT_BY_START.items() if first.startswith(start))
    file_format: str | None = next(evident, None) if options.format is None else options.format
    if file_format not in BINARY_READERS:
        yield from _blocks_of_text(NAME_OF_INPUT, chain([first], pieces), options, file_format)
        return
    with tempfile.TemporaryDirectory() as folder:  # these formats are read from their end
        copy = Path(folder) / NAME_OF_INPUT
        with copy.open("wb") as file:
            file.writelines(chain([first], pieces))
        for raw in read_in_blocks(copy, options.model_copy(update={"format": file_format})):
            yield replace(raw, names=[str(NAME_OF_INPUT)])


def _blocks_of_text(
    path: Path, content: Iterable[bytes], options: FileOptions, file_format: str | None
) -> Iterator[FileCells]:
    pieces = in_whole_lines(decoded_pieces(content, options.encoding, path))
    head = next(pieces, "")
    pieces = chain([head], pieces)
    file_format = file_format or _text_format(head)
    if file_format == "csv":
        yield from delimited.read_blocks(path, pieces, options, CELLS_AT_ONCE)
    elif file_format == "json" and json_records.has_a_record_per_line(head):
        yield from json_records.read_blocks(path, pieces)
    else:
        yield TEXT_READERS[file_format](path, "".join(pieces), options)


def _refuse_absent(path: Path) -> None:
    if not path.exists():
        beside = [file.name for file in path.parent.iterdir()] if path.parent.is_dir() else []
        hint = suggest(path.name, beside)
        raise MissingData(f"{path} does not exist. {hint if hint.startswith('Did') else 'Check the path.'}")


@contextmanager
def _damage_explained(path: Path) -> Iterator[None]:
    try:
        yield
    except DAMAGE as error:
        raise InputError(
            f"{path} cannot be read: {error}. If it is damaged, save it again. "
            "If its ending misleads, name its format, as in `format: csv`."
        ) from error


def files_read(path: Path, options: FileOptions) -> list[Path]:
    """The files whose rows `read_file` gives: the file itself, or a folder's parts or texts."""
    if not path.is_dir():
        return [path]
    if (options.format or _evident_format(path)) == "parquet":
        return arrow_files.parquet_parts(path)
    return text_folders.text_files(path)


def _read(path: Path, options: FileOptions) -> FileCells:
    file_format = options.format or _evident_format(path)
    if file_format in BINARY_READERS:
        return BINARY_READERS[file_format](path, options)
    text = decode(read_bytes(path), options.encoding, path)
    return TEXT_READERS[file_format or _text_format(text)](path, text, options)


def _evident_format(path: Path) -> str | None:
    """The format that the name or the first bytes show. None for a text that has to be looked into."""
    ending = path.suffix.lower()
    if path.is_dir():
        return "parquet" if ending in arrow_files.PARQUET_ENDINGS or arrow_files.parquet_parts(path) else "texts"
    if ending in FORMAT_BY_ENDING:
        return FORMAT_BY_ENDING[ending]
    for start, file_format in FORMAT_BY_START.items():
        if first_bytes(path).startswith(start):
            return file_format
    if ending == ".zip" and text_folders.is_zip_of_many(path):
        return "texts"
    if ending in (*OPENERS, ".zip"):
        ending = Path(path.stem).suffix.lower()
    if ending == ".tar":
        return "texts"
    _refuse_unread_format(path, ending)
    return None


def _refuse_unread_format(path: Path, ending: str) -> None:
    """Stop at a format that would only be misread as text. `ending` is that of the file when unpacked."""
    if FORMAT_BY_ENDING.get(ending) in BINARY_READERS:
        raise InputError(f"{path} is a packed {ending} file, and only text is read packed. Unpack it.")
    for endings, (what, mend) in UNREAD_FORMATS.items():
        if ending in endings:
            raise InputError(f"{path} is {what}, and imbal does not read those. {mend}.")


def _text_format(text: str) -> str:
    """The format by the content, because KEEL, UCI and LIBSVM files have any ending or none."""
    stripped = (line.strip() for line in text[:200_000].splitlines())
    lines = [line for line in stripped if line and not line.startswith(("%", "#"))]
    if lines and lines[0].lower().startswith(("@relation", "@attribute")):
        return "arff"
    if json_records.looks_like(text):
        return "json"
    return "libsvm" if libsvm.looks_like(lines[:50]) else "csv"
