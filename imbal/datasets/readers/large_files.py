"""What makes a large delimited file quick to read and small to hold. Neither changes the result.

`Lines` hands whole blocks of plain lines to Arrow's reader. `Packer` holds columns of plain numbers as floats from the
start, as their texts would take twice the room.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from imbal.datasets import numbers
from imbal.datasets.file_options import FileOptions
from imbal.datasets.names import folded
from imbal.datasets.readers.archives import with_last
from imbal.datasets.readers.file_cells import is_numeric

LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
BLOCK_CHARACTERS = 2_000_000
CHARACTERS_PER_COLUMN = 1000  # at least, in a block, because Arrow has a cost for each column of each
GAPS = ["", *numbers.GAPS]
MOST_STEPS_OUT_OF_QUOTES = 1000


class RowBlock(NamedTuple):
    lines: np.ndarray  # per row: its line's number
    columns: list[pa.Array]


class Lines:
    """The lines of a text: one at a time for Python's reader, or a block at once through Arrow's.

    Each way goes on from where the other stopped, so an odd line slows only its own block.
    The text may go on in `more` pieces, each of which starts a line. Only one is held at a time.
    """

    def __init__(self, text: str, separator: str, more: Iterable[str] = ()) -> None:
        self.text = text
        self._more = filter(None, more)
        self.separator = separator
        self.taken = 0  # lines so far
        self._position = 0

    def __iter__(self) -> Iterator[str]:
        while self._has_text():
            line = LINE.match(self.text, self._position)
            assert line is not None
            self.taken += 1
            self._position = line.end()
            yield line[0]

    def _has_text(self) -> bool:
        """Whether any is left, in this piece or else in the next, which then takes its place."""
        if self._position == len(self.text):
            self.text = next(self._more, "")
            self._position = 0
        return bool(self.text)

    def next_block(self, width: int, floats: Collection[int], unwanted: list[list[str]]) -> RowBlock | None:
        """The next rows, unless one is `unwanted` or is not plainly data. `floats` are the columns to convert."""
        if not self._has_text():
            return None
        size = max(BLOCK_CHARACTERS, CHARACTERS_PER_COLUMN * width)
        end = self.text.rfind("\n", self._position, self._position + size) + 1
        if not end or self.separator == " " or not self.separator.isascii():
            return None
        content = self.text[self._position : end].encode()
        if not _is_plain(content, self.separator):
            return None
        columns = _arrow_columns(content, self.separator, width, floats)
        count = content.count(b"\n")
        if not columns or len(columns[0]) != count or any(_may_have_row(columns, row) for row in unwanted):
            return None
        lines = self.taken + 1 + np.arange(count)
        self.taken += count
        self._position = end
        return RowBlock(lines, columns)


def in_whole_lines(pieces: Iterable[str]) -> Iterator[str]:
    """The same text, cut only at the ends of lines and, where that can be told, outside of quotes."""
    rest = ""
    for piece, is_last in with_last(pieces):
        text = rest + piece
        end = len(text) if is_last else _end_of_rows(text)
        rest = text[end:]
        if end:
            yield text[:end]


def _end_of_rows(text: str) -> int:
    """The last end of a line with an even number of quotes before it. After a stray quote, any end will do."""
    last_end = text.rfind("\n") + 1 or text.rfind("\r", 0, -1) + 1
    end = last_end
    quotes = text.count('"', 0, end)
    for _ in range(MOST_STEPS_OUT_OF_QUOTES):
        if quotes % 2 == 0:
            return end if 2 * end >= last_end else last_end
        earlier = text.rfind("\n", 0, text.rfind('"', 0, end)) + 1
        quotes -= text.count('"', earlier, end)
        end = earlier
    return last_end


def _is_plain(content: bytes, separator: str) -> bool:
    """Whether the two readers must agree: each value is on one line, and wholly in quotes or without any."""
    if b'"' not in content and b"\r" not in content and content.isascii():
        return True
    mark = rf"\x{ord(separator):02x}"
    value = rf'"(?:[^"\r\n]|"")*"|[^"\r\n\x{{feff}}{mark}]*'
    only_values = rf"^(?:(?:{value})(?:{mark}|\r?\n))*$"
    return pc.match_substring_regex(pa.scalar(content, pa.string()), only_values).as_py()


def _arrow_columns(content: bytes, separator: str, width: int, floats: Collection[int]) -> list[pa.Array] | None:
    """The columns, or None if a row has another width, or a word stands among floats."""
    types = {str(position): pa.float64() if position in floats else pa.string() for position in range(width)}
    try:
        table = csv.read_csv(
            pa.BufferReader(content),
            csv.ReadOptions(column_names=list(types), use_threads=False, block_size=len(content) + 1),
            csv.ParseOptions(delimiter=separator),
            csv.ConvertOptions(column_types=types, null_values=GAPS, check_utf8=False),
        )
    except pa.ArrowInvalid:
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


class NeedsTexts(Exception):
    """A later row has shown that a number cannot stand for its text. The file must be read again without packing."""


def packable(header: list[str], first_rows: list[pa.Array], options: FileOptions) -> set[int]:
    """The positions of the columns to hold as floats. Those that an option names keep their texts."""
    named = {folded(name).strip("'") for name in (*options.word_columns, options.target, options.group) if name}
    titled = [position for position, title in enumerate(header) if title]
    positions = set()
    for position in titled[:-1]:  # the last may be the class
        is_named = folded(header[position]).strip("'") in named or str(position + 1) in named
        texts = first_rows[position]
        if not is_named and _as_floats(texts) is not None and not numbers.may_group_thousands(_without_gaps(texts)):
            positions.add(position)
    return positions


class Packer:
    """Keeps the floats in one matrix, because the room of many small arrays is never given back to the system."""

    def __init__(self, positions: Collection[int], most_rows: int) -> None:
        self._floats = dict(zip(positions, np.empty((len(positions), most_rows)), strict=True))
        self._rows = 0
        self._whole_so_far = set(positions)

    def packed(self, block: RowBlock) -> RowBlock:
        """The next block, with its floats in the matrix."""
        if not self._floats:
            return block
        rows = slice(self._rows, self._rows + len(block.lines))
        self._rows = rows.stop
        columns = [self._packed(position, column, rows) for position, column in enumerate(block.columns)]
        return RowBlock(block.lines, columns)

    def _packed(self, position: int, column: pa.Array, rows: slice) -> pa.Array:
        if position not in self._floats:
            if numbers.may_prove_commas(column):  # the texts of all columns settle the decimal mark together
                raise NeedsTexts
            return column
        values = _as_floats(column)
        room = self._floats[position][rows]
        if values is None or len(room) < len(values):
            raise NeedsTexts
        if position in self._whole_so_far:
            self._check_first_fractions(position, column, values)
        room[:] = values
        return pa.array(room)

    def _check_first_fractions(self, position: int, column: pa.Array, values: np.ndarray) -> None:
        """Raise if a column's first fractions may have been written as 2.900, with a thousands mark."""
        sizes = np.abs(values[np.isfinite(values)])
        fractions = sizes[sizes != np.floor(sizes)]
        if not len(fractions):
            return
        self._whole_so_far.remove(position)
        if is_numeric(column):  # Arrow has converted the texts
            may_group = bool(np.all((fractions > 1) & (fractions < 1000) & (fractions == fractions.round(3))))
        else:
            may_group = numbers.may_group_thousands(_without_gaps(column))
        if may_group:
            raise NeedsTexts


def _as_floats(texts: pa.Array) -> np.ndarray | None:
    values = numbers.plain(texts)
    if values is None:
        values = numbers.plain(_without_gaps(texts))
    return values


def _without_gaps(texts: pa.Array) -> pa.Array:
    return pc.if_else(pc.is_in(texts, pa.array(GAPS)), None, texts)
