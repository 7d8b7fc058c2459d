"""Readers of file formats. Each gives a file's cells as `FileCells`, and `_read` chooses the reader."""

import io
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path
from typing import IO

import pyarrow as pa
from python_calamine import CalamineError

from imbal.datasets.corpora.store import MissingData
from imbal.datasets.file_options import FileOptions
from imbal.datasets.names import writable
from imbal.datasets.readers import (
    arff,
    arrays,
    arrow_files,
    delimited,
    excel,
    formats,
    json_records,
    libsvm,
    statistical,
    text_folders,
)
from imbal.datasets.readers.archives import STANDARD_INPUT, ending_of, is_archive, only_member, opened
from imbal.datasets.readers.decoding import text_pieces
from imbal.datasets.readers.file_cells import FileCells
from imbal.errors import InputError, suggest

# The formats that are always read whole.
TEXT_READERS: dict[str, Callable[[str, str, FileOptions], FileCells]] = {"arff": arff.read, "libsvm": libsvm.read}
BINARY_READERS = {
    "excel": excel.read,
    "feather": arrow_files.read_feather,
    "orc": arrow_files.read_orc,
    "stata": statistical.read_stata,
    "sas": statistical.read_sas,
    "spss": statistical.read_spss,
    "npz": arrays.read_npz,
    "mat": arrays.read_mat,
}
READ_ERRORS = (
    OSError,
    EOFError,
    RuntimeError,  # zipfile's, for a password or an unknown compression
    ValueError,
    zlib.error,
    lzma.LZMAError,
    tarfile.TarError,
    zipfile.BadZipFile,
    pa.ArrowException,
    CalamineError,
)


def read_file(path: Path, options: FileOptions, member: str | None = None, name: str | None = None) -> FileCells:
    """The cells of a file or a folder in any format, or of one `member` of an archive. The path - is standard input.

    Messages call a file by its `name`, or else by its path.
    """
    [file_cells] = _read(path, name or _name_of(path), options, in_blocks=False, member=member)
    if not options.is_for_scoring:
        file_cells.refuse_no_rows()
    return file_cells


def read_in_blocks(path: Path, options: FileOptions) -> Iterator[FileCells]:
    """The same cells, a block of rows at a time.

    Delimited text, JSON Lines and Parquet are never held whole. Any other format is one block.
    """
    return _read(path, _name_of(path), options, in_blocks=True)


def files_read(path: Path, options: FileOptions) -> list[Path]:
    """The files whose rows `read_file` gives: the file itself, or a folder's parts or texts."""
    if not path.is_dir():
        return [path]
    return arrow_files.parquet_parts(path) if _is_parquet_folder(path, options) else text_folders.text_files(path)


def _name_of(path: Path) -> str:
    return "standard input" if path == STANDARD_INPUT else writable(str(path))


def _read(
    path: Path, name: str, options: FileOptions, in_blocks: bool, member: str | None = None
) -> Iterator[FileCells]:
    if path != STANDARD_INPUT:
        _refuse_absent(path)
    try:
        is_unpacked = is_archive(path) and options.format not in ("texts", "excel", "npz")  # the last two are zip files
        if is_unpacked:
            member = member or only_member(path)
        if path.is_dir() and _is_parquet_folder(path, options):
            yield from arrow_files.read_parquet_folder(path, options, in_blocks)
        elif path.is_dir() or options.format == "texts" or (is_unpacked and not member):
            yield text_folders.read(path, options)
        else:
            with opened(path, member) as stream:
                yield from _read_stream(name, ending_of(member or path.name), stream, options, in_blocks)
    except READ_ERRORS as error:
        raise InputError(
            f"{name} cannot be read: {error}. If it is damaged, save it again. "
            "If its ending misleads, name its format, as in `format: csv`."
        ) from error


def _read_stream(
    name: str, ending: str, stream: io.BufferedReader, options: FileOptions, in_blocks: bool
) -> Iterator[FileCells]:
    file_format = options.format or formats.evident_format(name, ending, stream.peek())
    if file_format == "parquet":
        yield from arrow_files.read_parquet(name, _seekable(stream), options, in_blocks)
    elif file_format in BINARY_READERS:
        yield BINARY_READERS[file_format](name, _seekable(stream), options)
    else:
        pieces = text_pieces(name, stream, options.encoding, in_blocks)
        head = next(pieces, "")
        pieces = chain([head], pieces)
        file_format = file_format or formats.text_format(head)
        if file_format in TEXT_READERS:
            yield TEXT_READERS[file_format](name, "".join(pieces), options)
        elif file_format == "json":
            is_json_lines = bool(json_records.TWO_LINES_OF_RECORDS.match(head))
            yield from json_records.read(name, pieces, in_blocks and is_json_lines)
        else:
            yield from delimited.read(name, pieces, options, in_blocks)


def _seekable(stream: IO[bytes]) -> IO[bytes]:
    """Binary formats are not read from front to back, so what is piped or compressed is held in memory."""
    return stream if stream.seekable() else io.BytesIO(stream.read())


def _is_parquet_folder(folder: Path, options: FileOptions) -> bool:
    if options.format:
        return options.format == "parquet"
    return folder.suffix.lower() in arrow_files.PARQUET_ENDINGS or bool(arrow_files.parquet_parts(folder))


def _refuse_absent(path: Path) -> None:
    if not path.exists():
        beside = [file.name for file in path.parent.iterdir()] if path.parent.is_dir() else []
        hint = suggest(path.name, beside)
        raise MissingData(f"{path} does not exist. {hint if hint.startswith('Did') else 'Check the path.'}")
