"""Texts in a folder per class, which may be an archive."""

import io
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

import pyarrow as pa

from imbal.datasets.file_options import FileOptions
from imbal.datasets.readers.archives import archive_members, ending_of, visible_files
from imbal.datasets.readers.decoding import text_pieces
from imbal.datasets.readers.file_cells import FileCells
from imbal.datasets.readers.formats import TABLE_ENDINGS
from imbal.errors import InputError, counted, listing


def read(path: Path, options: FileOptions) -> FileCells:
    members: Iterator[tuple[str, bytes]]
    if path.is_dir():
        members = ((file.as_posix(), (path / file).read_bytes()) for file in visible_files(path))
    else:
        members = archive_members(path)
    files = sorted((PurePosixPath(name).parts, data) for name, data in members)
    level = _class_level([parts for parts, _ in files])
    if options.format != "texts":
        _refuse_tables(path, [parts for parts, _ in files], level)
    texts = []
    classes = []
    loose = []
    for parts, data in files:
        if len(parts) > level + 1:
            texts.append("".join(text_pieces(path.joinpath(*parts), io.BytesIO(data), options.encoding)))
            classes.append(parts[level])
        else:
            loose.append(parts[-1])
    if not texts:
        raise InputError(
            f"{path} has no folder per class, but {listing(loose) or 'no files'}. If one is a table, name that file, "
            "unpacked. If they are texts, put each class's in a folder of its name."
        )
    cells = pa.table({"text": texts, "class": classes})
    file_cells = FileCells.of(str(path), cells, unit="text", class_column="class", text_column="text")
    file_cells.reading.append("a folder per class and a file per text, in the order of their names")
    if loose:
        file_cells.warnings.append(f"skipped {counted(len(loose), 'file')} outside the class folders: {listing(loose)}")
    return file_cells


def _refuse_tables(path: Path, files: list[tuple[str, ...]], level: int) -> None:
    """Stop at a folder or an archive that holds tables, and no classes of texts."""
    in_classes = [parts for parts in files if len(parts) > level + 1]
    tables = [parts for parts in files if ending_of(parts[-1]) in TABLE_ENDINGS]
    has_classes = len({parts[level] for parts in in_classes}) > 1
    if tables and (not has_classes or 2 * len(set(tables) & set(in_classes)) >= len(in_classes)):
        names = listing(("/".join(parts) for parts in tables), most=20)
        mend = "Name the one to read" if path.is_dir() else "Unpack it, and name the one to read"
        raise InputError(f"{path} holds {counted(len(files), 'file')}, with tables in {names}. {mend}.")


def text_files(folder: Path) -> list[Path]:
    """The files in the class folders."""
    files = visible_files(folder)
    level = _class_level([file.parts for file in files])
    return [folder / file for file in files if len(file.parts) > level + 1]


def _class_level(paths: list[tuple[str, ...]]) -> int:
    """How many folders wrap the class folders, as the top one of an archive does."""
    level = 0
    while True:
        folders = {parts[level] for parts in paths if len(parts) > level + 1}
        has_subfolders = any(len(parts) > level + 2 for parts in paths)
        if len(folders) != 1 or not has_subfolders:
            return level
        level += 1
