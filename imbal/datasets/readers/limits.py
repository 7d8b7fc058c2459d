"""The limits that keep a small file from asking for all memory."""

import zipfile
from typing import IO

from imbal.errors import InputError

ALWAYS_ALLOWED_BYTES = 256 * 2**20
MOST_EXPANSION = 100
MOST_CELLS = 500_000_000
MOST_SPARSE_COLUMNS = 2**25


def check_expansion(name: object, packed_size: int, size: int) -> None:
    allowed = max(ALWAYS_ALLOWED_BYTES, MOST_EXPANSION * packed_size)
    if size > allowed:
        raise InputError(
            f"{name} expands to over {allowed // 2**20:,} MB, the limit for a packed file of its "
            "size. If you trust it, unpack it, or save it as plain CSV, and name that."
        )


def check_zip(name: str, file: IO[bytes]) -> None:
    """Stop if a zip file, such as a workbook, expands too far. zipfile reads no more than a member declares."""
    with zipfile.ZipFile(file) as archive:
        members = archive.infolist()
    check_expansion(name, sum(member.compress_size for member in members), sum(member.file_size for member in members))
    file.seek(0)


def check_cells(name: object, rows: int, columns: int, most: int = MOST_CELLS) -> None:
    if rows * columns > most:
        raise InputError(
            f"{name} spans {rows:,} rows and {columns:,} columns, over the limit of {most:,} cells. "
            "Save the rows and columns that you need to a new file."
        )
