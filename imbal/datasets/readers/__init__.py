"""Readers of file formats. Each gives the file's cells as `Raw`."""

import csv
import lzma
import re
import tarfile
import zipfile
import zlib
from pathlib import Path

import pyarrow as pa
from python_calamine import CalamineError

from imbal.datasets.file_options import FileOptions
from imbal.datasets.readers import arff, delimited, excel, folders, frames, libsvm
from imbal.datasets.readers.files import OPENERS, decode, read_bytes
from imbal.datasets.readers.raw import Raw
from imbal.datasets.store import MissingData
from imbal.errors import InputError, suggest

BY_ENDING = {
    **dict.fromkeys((".xlsx", ".xlsm", ".xls", ".xlsb", ".ods"), "excel"),
    **dict.fromkeys((".parquet", ".pq"), "parquet"),
    **dict.fromkeys((".tar", ".tgz"), "texts"),
    ".npz": "npz",
}
BINARY_READERS = {"excel": excel.read, "parquet": frames.read_parquet, "npz": frames.read_npz, "texts": folders.read}
TEXT_READERS = {"csv": delimited.read, "arff": arff.read, "libsvm": libsvm.read}
DAMAGE = (OSError, EOFError, ValueError, csv.Error, zlib.error, lzma.LZMAError, pa.ArrowException)


def read_file(path: Path, options: FileOptions) -> Raw:
    if not path.exists():
        beside = [file.name for file in path.parent.iterdir()] if path.parent.is_dir() else []
        hint = suggest(path.name, beside)
        raise MissingData(f"{path} does not exist. {hint if hint.startswith('Did') else 'Check the path.'}")
    try:
        form = options.format or _binary_format(path)
        if form in BINARY_READERS:
            return BINARY_READERS[form](path, options)
        text = decode(read_bytes(path), options.encoding, path)
        return TEXT_READERS[form or _text_format(text)](path, text, options)
    except (*DAMAGE, tarfile.TarError, zipfile.BadZipFile, CalamineError) as error:
        raise InputError(
            f"{path} cannot be read: {error}. If it is damaged, save it again. "
            "If its ending misleads, name its format, as in `format: csv`."
        ) from error


def _binary_format(path: Path) -> str | None:
    ending = path.suffix.lower()
    if path.is_dir():
        return "parquet" if BY_ENDING.get(ending) == "parquet" or any(path.rglob("*.parquet")) else "texts"
    if ending == ".zip" and folders.is_zip_of_many(path):
        return "texts"
    if ending in OPENERS and path.stem.lower().endswith(".tar"):
        return "texts"
    return BY_ENDING.get(ending)


def _text_format(text: str) -> str:
    """By content, because KEEL, UCI and LIBSVM files have any ending or none."""
    lines = [line for line in text[:200_000].splitlines() if line.strip() and line.lstrip()[0] not in "%#"]
    if lines and re.match(r"\s*@(relation|attribute)", lines[0], re.IGNORECASE):
        return "arff"
    return "libsvm" if libsvm.looks_like(lines[:50]) else "csv"
