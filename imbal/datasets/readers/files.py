"""Bytes from files and archives, within the limits on what they may expand to."""

import bz2
import gzip
import io
import lzma
import tarfile
import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any

from imbal.advising import option
from imbal.errors import InputError

ALWAYS_ALLOWED_BYTES = 256 * 2**20
MOST_EXPANSION = 100
MOST_MEMBERS = 1_000_000
MOST_CELLS = 500_000_000
MOST_SPARSE_COLUMNS = 2**25
OPENERS: dict[str, Any] = {".gz": gzip.open, ".tgz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


def _allowance(path: Path) -> int:
    return max(ALWAYS_ALLOWED_BYTES, MOST_EXPANSION * path.stat().st_size)


def _check_expansion(path: Path, size: int) -> None:
    if size > _allowance(path):
        raise InputError(
            f"{path} expands to over {_allowance(path) // 2**20:,} MB, the limit for a packed file of its "
            "size. If you trust it, unpack it, or save it as plain CSV, and name that."
        )


def check_zip(path: Path) -> None:
    """zipfile reads no more than a member declares, so the declared sizes can be trusted."""
    with zipfile.ZipFile(path) as archive:
        _check_expansion(path, sum(member.file_size for member in archive.infolist()))


def check_cells(path: Path, rows: int, columns: int, most: int = MOST_CELLS) -> None:
    if rows * columns > most:
        raise InputError(
            f"{path} spans {rows:,} rows and {columns:,} columns, over the limit of {most:,} cells. "
            "Save the rows and columns that you need to a new file."
        )


def read_bytes(path: Path) -> bytes:
    """The file's content, unpacked if it is compressed."""
    suffix = path.suffix.lower()
    if suffix == ".zip":
        members = [data for _, data in archive_members(path)]
        if len(members) != 1:
            raise InputError(f"{path} holds {len(members)} files. Unpack it, and name the one to read.")
        return members[0]
    if suffix not in OPENERS:
        return path.read_bytes()
    unpacked = io.BytesIO()
    with OPENERS[suffix](path) as stream:
        while unpacked.write(stream.read(2**24)):
            _check_expansion(path, unpacked.tell())
    return unpacked.getvalue()


def decode(data: bytes, encoding: str, name: object) -> str:
    try:
        text, line = data.decode(encoding).removeprefix("\ufeff"), 1
        if "\0" not in text[:100]:
            return text
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
    raise InputError(
        f"{name}, line {line}: this is not {encoding} text. Save it as UTF-8, or name its encoding, as in "
        f"{option('encoding', 'cp1252')}. Chinese files are often gb18030, and Excel's Unicode text is utf-16."
    )


def is_hidden(name: str) -> bool:
    """Files that operating systems leave in folders and archives."""
    parts = PurePosixPath(name).parts
    return any(part.startswith(".") or part in ("__MACOSX", "Thumbs.db", "desktop.ini") for part in parts)


def archive_members(path: Path) -> Iterator[tuple[str, bytes]]:
    """The regular files of a zip or tar archive, read in place. Nothing is written to disk."""
    members = _zip_members(path) if path.suffix.lower() == ".zip" else _tar_members(path)
    for number, (name, data) in enumerate(members):
        if number == MOST_MEMBERS:
            raise InputError(f"{path} holds over {MOST_MEMBERS:,} files. Unpack it, and name the folder.")
        if not is_hidden(name):
            yield name, data


def _zip_members(path: Path) -> Iterator[tuple[str, bytes]]:
    check_zip(path)
    with zipfile.ZipFile(path) as archive:
        for member in archive.infolist():
            if not member.is_dir():
                yield member.filename, archive.read(member)


def _tar_members(path: Path) -> Iterator[tuple[str, bytes]]:
    total = 0
    with tarfile.open(fileobj=io.BytesIO(read_bytes(path)), mode="r:") as archive:
        for member in archive:
            total += member.size  # a sparse member is larger than its bytes in the archive
            _check_expansion(path, total)
            if member.isfile() and (content := archive.extractfile(member)):
                yield member.name, content.read()
