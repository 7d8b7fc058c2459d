"""Texts in a folder per class, which may be an archive."""

import zipfile
from pathlib import Path, PurePosixPath

import pyarrow as pa

from imbal.datasets.file_options import FileOptions
from imbal.datasets.readers.files import archive_members, decode, is_hidden
from imbal.datasets.readers.raw import Raw
from imbal.errors import InputError, counted, listing


def is_zip_of_many(path: Path) -> bool:
    with zipfile.ZipFile(path) as archive:
        return sum(not name.endswith("/") and not is_hidden(name) for name in archive.namelist()) > 1


def read(path: Path, options: FileOptions) -> Raw:
    members = _files_under(path) if path.is_dir() else archive_members(path)
    files = sorted((PurePosixPath(name).parts, data) for name, data in members)
    level = _class_level([parts for parts, _ in files])
    texts = [(parts, data) for parts, data in files if len(parts) > level + 1]
    if not texts:
        raise InputError(f"{path} has no folder per class. Put each class's text files in a folder of its name.")
    cells = {
        "text": [decode(data, options.encoding, path.joinpath(*parts)) for parts, data in texts],
        "class": [parts[level] for parts, _ in texts],
    }
    raw = Raw.of(str(path), pa.table(cells), unit="text", class_column="class", text_column="text")
    raw.reading.append("a folder per class and a file per text, in the order of their names")
    if loose := [parts[-1] for parts, _ in files if len(parts) <= level + 1]:
        raw.warnings.append(f"skipped {counted(len(loose), 'file')} outside the class folders: {listing(loose)}")
    return raw


def _files_under(folder: Path) -> list[tuple[str, bytes]]:
    named = ((file.relative_to(folder).as_posix(), file) for file in folder.rglob("*") if file.is_file())
    return [(name, file.read_bytes()) for name, file in named if not is_hidden(name)]


def _class_level(paths: list[tuple[str, ...]]) -> int:
    """How many folders wrap the class folders, as the top one of an archive does."""
    level = 0
    while len({parts[level] for parts in paths if len(parts) > level + 1}) == 1 and any(
        len(parts) > level + 2 for parts in paths
    ):
        level += 1
    return level
