"""Bytes from files and archives, within the limits on what they may expand to."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import tarfile
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO, Any, TypeVar

from imbal.advising import option
from imbal.errors import InputError

ALWAYS_ALLOWED_BYTES = 256 * 2**20
MOST_EXPANSION = 100
MOST_MEMBERS = 1_000_000
MOST_CELLS = 500_000_000
MOST_SPARSE_COLUMNS = 2**25
OPENERS: dict[str, Any] = {".gz": gzip.open, ".tgz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
PIECE_BYTES = 4_000_000

Item = TypeVar("Item")


def _allowance(path: Path) -> int:
    """The bytes that a packed file may expand to."""
    return max(ALWAYS_ALLOWED_BYTES, MOST_EXPANSION * path.stat().st_size)


def _check_expansion(path: Path, size: int) -> None:
    if size > _allowance(path):
        raise InputError(
            f"{path} expands to over {_allowance(path) // 2**20:,} MB, the limit for a packed file of its "
            "size. If you trust it, unpack it, or save it as plain CSV, and name that."
        )


def check_zip(path: Path) -> None:
    """Stop if the archive expands too far. zipfile reads no more than a member declares, so the sizes hold."""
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
    if path.suffix.lower() not in (*OPENERS, ".zip"):
        return path.read_bytes()
    unpacked = io.BytesIO()
    unpacked.writelines(byte_pieces(path))
    return unpacked.getvalue()


def byte_pieces(path: Path) -> Iterator[bytes]:
    """The same content, a piece at a time."""
    suffix = path.suffix.lower()
    size = 0
    with _only_member(path) if suffix == ".zip" else OPENERS.get(suffix, open)(path, "rb") as stream:
        for piece in pieces_of(stream):
            size += len(piece)
            if suffix in OPENERS:
                _check_expansion(path, size)
            yield piece


def pieces_of(stream: IO[bytes]) -> Iterator[bytes]:
    return iter(lambda: stream.read(PIECE_BYTES), b"")


@contextmanager
def _only_member(path: Path) -> Iterator[IO[bytes]]:
    check_zip(path)
    with zipfile.ZipFile(path) as archive:
        members = [member for member in archive.infolist() if not member.is_dir() and not is_hidden(member.filename)]
        if len(members) != 1:
            raise InputError(f"{path} holds {len(members)} files. Unpack it, and name the one to read.")
        with archive.open(members[0]) as stream:
            yield stream


def first_bytes(path: Path) -> bytes:
    """Enough of a file to tell its format by. Nothing is taken from a pipe, which can be read only once."""
    if not path.is_file():
        return b""
    with path.open("rb") as file:
        return file.read(16)


def decode(data: bytes, encoding: str, name: object) -> str:
    """The text, without a byte-order mark."""
    return "".join(decoded_pieces([data], encoding, name))


def decoded_pieces(pieces: Iterable[bytes], encoding: str, name: object) -> Iterator[str]:
    """The same text, from pieces that may end within a character."""
    decoder = None
    start = b""
    lines_before = 0
    for data, is_last in with_last(pieces):
        is_first = not start
        start = start or data[:200]
        decoder = decoder or _decoder(encoding, start)
        try:
            text = decoder.decode(data, is_last)
        except UnicodeDecodeError as error:
            raise _not_text(start, error.object[: error.start + 1], lines_before, encoding, name) from None
        if is_first and "\0" in text[:100]:  # UTF-16 without a byte-order mark passes for UTF-8
            raise _not_text(start, data[: data.index(0) + 1], 0, encoding, name)
        if not is_last:
            lines_before += data.count(b"\n")
        yield text.removeprefix("\ufeff") if is_first else text


def _decoder(encoding: str, start: bytes) -> codecs.IncrementalDecoder:
    """A decoder that reads as `bytes.decode` does, which takes a text without a byte-order mark as little-endian."""
    marks = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
    if encoding in ("utf-16", "utf-32") and not start.startswith(marks):
        encoding += "-le"
    return codecs.getincrementaldecoder(encoding)()


def with_last(items: Iterable[Item]) -> Iterator[tuple[Item, bool]]:
    """Each item, and whether it is the last."""
    waiting: list[Item] = []
    for item in items:
        if waiting:
            yield waiting.pop(), False
        waiting.append(item)
    if waiting:
        yield waiting.pop(), True


def _not_text(start: bytes, up_to_fault: bytes, lines_before: int, encoding: str, name: object) -> InputError:
    """The error that says why the last of these bytes is no text. `start` is the file's."""
    line = lines_before + up_to_fault[:-1].count(b"\n") + 1
    wide_encoding = _utf_16_of(start)
    if wide_encoding:
        return InputError(f"{name} looks like UTF-16, not {encoding}. If so, add {option('encoding', wide_encoding)}.")
    if 0 in start and re.search(rb"[\x01-\x08]", start):
        return InputError(f"{name} is no text, and in no format that imbal knows. Save the table as CSV or Parquet.")
    if up_to_fault.endswith(b"\0"):
        return InputError(f"{name}, line {line}: there is a NUL character (byte 0) in the text. Remove it.")
    return InputError(
        f"{name}, line {line}: this is not {encoding} text. Save it as UTF-8, or name its encoding, as in "
        f"{option('encoding', 'cp1252')}. Chinese files are often gb18030."
    )


def _utf_16_of(start: bytes) -> str | None:
    """The kind of UTF-16 that a text starts in: it has a byte-order mark, or every other byte is mostly 0."""
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    for encoding, low, high in (("utf-16-le", start[::2], start[1::2]), ("utf-16-be", start[1::2], start[::2])):
        if high.count(0) > len(high) / 2 > 2 * low.count(0):
            return encoding
    return None


def is_hidden(name: str) -> bool:
    """Whether it is a file that operating systems leave in folders and archives."""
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
            content = archive.extractfile(member) if member.isfile() else None
            if content:
                yield member.name, content.read()
