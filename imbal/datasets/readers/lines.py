"""The lines of a delimited text: one at a time for Python's reader, or many at once through Arrow's."""

import re
from collections.abc import Collection, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from imbal.datasets import numbers
from imbal.datasets.readers.raw import is_numeric

Block = tuple[np.ndarray, list[pa.Array]]  # the numbers of lines, and their cells by column
LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
BLOCK_CHARACTERS = 2_000_000
CHARACTERS_PER_COLUMN = 1000  # at least, in a block, because Arrow has a cost for each column of each


class Lines:
    """Both ways of reading go on from where the other stopped, so an odd line slows only its own block."""

    def __init__(self, text: str, separator: str) -> None:
        self.text, self.separator = text, separator
        self.taken, self._position = 0, 0

    def __iter__(self) -> Iterator[str]:
        while line := LINE.match(self.text, self._position):
            self.taken, self._position = self.taken + 1, line.end()
            yield line[0]

    def next_block(self, width: int, floats: Collection[int], unwanted: list[list[str]]) -> Block | None:
        """The next rows, unless one is `unwanted` or is not plainly data. `floats` are the columns to convert."""
        size = max(BLOCK_CHARACTERS, CHARACTERS_PER_COLUMN * width)
        end = self.text.rfind("\n", self._position, self._position + size) + 1
        if not end or self.separator == " " or not self.separator.isascii():
            return None
        content = self.text[self._position : end].encode()
        columns = _columns(content, self.separator, width, floats) if _is_plain(content, self.separator) else None
        count = content.count(b"\n")
        if not columns or len(columns[0]) != count or any(_may_have_row(columns, row) for row in unwanted):
            return None
        self.taken, self._position = self.taken + count, end
        return np.arange(self.taken - count, self.taken) + 1, columns


def _is_plain(content: bytes, separator: str) -> bool:
    """Whether the two readers must agree: each value is on one line, and wholly in quotes or without any."""
    if b'"' not in content and b"\r" not in content and content.isascii():
        return True
    mark = rf"\x{ord(separator):02x}"
    value = rf'"(?:[^"\r\n]|"")*"|[^"\r\n\x{{feff}}{mark}]*'
    return pc.match_substring_regex(pa.scalar(content, pa.string()), rf"^(?:(?:{value})(?:{mark}|\r?\n))*$").as_py()


def _columns(content: bytes, separator: str, width: int, floats: Collection[int]) -> list[pa.Array] | None:
    types = {str(i): pa.float64() if i in floats else pa.string() for i in range(width)}
    try:
        table = csv.read_csv(
            pa.BufferReader(content),
            csv.ReadOptions(column_names=list(types), use_threads=False, block_size=len(content) + 1),
            csv.ParseOptions(delimiter=separator),
            csv.ConvertOptions(column_types=types, null_values=["", *numbers.GAPS], check_utf8=False),
        )
    except pa.ArrowInvalid:  # a row of another width, or a word among floats
        return None
    columns = (column.chunk(0) if column.num_chunks == 1 else column.combine_chunks() for column in table.columns)
    return [column if is_numeric(column) else pc.utf8_trim_whitespace(column) for column in columns]


def _may_have_row(columns: list[pa.Array], cells: list[str]) -> bool:
    same = np.ones(len(columns[0]), bool)
    for column, cell in zip(columns, cells, strict=True):
        if not is_numeric(column):
            same &= pc.equal(column, cell).to_numpy(zero_copy_only=False)
        elif not cell:
            same &= column.is_null().to_numpy(zero_copy_only=False)
        if not same.any():
            return False
    return True
