"""Open files, standard input and the members of archives, which the standard library unpacks as they are read."""

import bz2
import gzip
import io
import lzma
import sys
import tarfile
import zipfile
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import IO, Any

from imbal.datasets.readers.limits import check_expansion
from imbal.errors import InputError

STANDARD_INPUT = Path("-")
DECOMPRESSORS: dict[str, Any] = {".gz": gzip.open, ".tgz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
ARCHIVE_ENDINGS = (".zip", ".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz")
MOST_MEMBERS = 1_000_000


class _OneWayStream(io.RawIOBase):
    """Bytes that can be read only once. Those of a `compressed` file are refused beyond its limit of expansion."""

    def __init__(self, source: IO[bytes], compressed: Path | None = None) -> None:
        self._source = source
        self._compressed = compressed
        self._size = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        content = self._source.read(len(buffer))
        self._size += len(content)
        if self._compressed:
            check_expansion(self._compressed, self._compressed.stat().st_size, self._size)
        buffer[: len(content)] = content
        return len(content)


@contextmanager
def opened(path: Path, member: str | None = None) -> Iterator[io.BufferedReader]:
    """The unpacked content of a file, of one `member` of an archive, or of standard input."""
    if path == STANDARD_INPUT:
        if sys.stdin is None or sys.stdin.isatty():
            raise InputError("nothing is piped to standard input. Pipe the rows in, or name their file.")
        yield io.BufferedReader(_OneWayStream(sys.stdin.buffer))
    elif member:
        members = _members(path)
        yield io.BufferedReader(_OneWayStream(next(content for name, content in members if name == member)))
        members.close()
    elif decompress := DECOMPRESSORS.get(path.suffix.lower()):
        with decompress(path) as content:
            yield io.BufferedReader(_OneWayStream(content, compressed=path))
    else:
        with path.open("rb") as file:
            yield file


def ending_of(name: str) -> str:
    """The ending that a file has when it is decompressed: .csv for a.CSV.gz."""
    path = PurePosixPath(name.lower())
    return PurePosixPath(path.stem).suffix if path.suffix in DECOMPRESSORS else path.suffix


def is_archive(path: Path) -> bool:
    return path.name.lower().endswith(ARCHIVE_ENDINGS) and path.is_file()


def only_member(archive: Path) -> str | None:
    """The name of its one file, or None if it has several."""
    names = [name for name, _ in islice(_members(archive), 2)]
    return names[0] if len(names) == 1 else None


def archive_members(archive: Path) -> Iterator[tuple[str, bytes]]:
    """The name and the content of each file in a zip or tar archive."""
    return ((name, content.read()) for name, content in _members(archive))


def visible_files(folder: Path) -> list[Path]:
    """The paths within a folder, sorted."""
    files = (file.relative_to(folder) for file in folder.rglob("*") if file.is_file())
    return sorted(file for file in files if not _is_hidden(file.as_posix()))


def _is_hidden(name: str) -> bool:
    """Whether it is a file that operating systems leave in folders and archives."""
    parts = PurePosixPath(name).parts
    return any(part.startswith(".") or part in ("__MACOSX", "Thumbs.db", "desktop.ini") for part in parts)


def _members(archive: Path) -> Generator[tuple[str, IO[bytes]], None, None]:
    """The visible files, within the limits. Each can be read until the next is taken."""
    entries = _zip_entries(archive) if archive.suffix.lower() == ".zip" else _tar_entries(archive)
    total_size = 0
    for number, (name, size, content) in enumerate(entries):
        total_size += size
        check_expansion(archive, archive.stat().st_size, total_size)
        if number == MOST_MEMBERS:
            raise InputError(f"{archive} holds over {MOST_MEMBERS:,} files. Unpack it, and name the folder.")
        if content and not _is_hidden(name):
            yield name, content


def _zip_entries(path: Path) -> Iterator[tuple[str, int, IO[bytes] | None]]:
    with zipfile.ZipFile(path) as archive:
        for entry in archive.infolist():
            with archive.open(entry) as content:
                yield entry.filename, entry.file_size, None if entry.is_dir() else content


def _tar_entries(path: Path) -> Iterator[tuple[str, int, IO[bytes] | None]]:
    with opened(path) as stream, tarfile.open(fileobj=stream, mode="r|") as archive:
        for entry in archive:
            yield entry.name, entry.size, archive.extractfile(entry) if entry.isfile() else None
        stream.read()  # a compressed file's checksum is at its very end
