"""A large file's columns of plain numbers, held as floats from the start. Their texts would take twice the room."""

from collections.abc import Collection

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from imbal.datasets import numbers
from imbal.datasets.file_options import FileOptions
from imbal.datasets.names import folded

GAPS = pa.array(["", *numbers.GAPS])


class NeedsTexts(Exception):
    """A later row has shown that a number cannot stand for its text. The file must be read again without packing."""


def packable(header: list[str], columns: list[pa.Array], options: FileOptions) -> set[int]:
    """By the first rows. Columns that an option names keep their texts, as does the last, which may be the class."""
    keys = {folded(name).strip("'") for name in (*options.word_columns, options.target, options.group) if name}
    titled = [i for i, title in enumerate(header) if title]
    free = [i for i in titled[:-1] if not keys & {folded(header[i]).strip("'"), str(i + 1)}]
    return {i for i in free if _as_floats(columns[i]) is not None}


class Packer:
    """Keeps the floats in one matrix, because the room of many small arrays is never given back to the system."""

    def __init__(self, positions: Collection[int], most_rows: int) -> None:
        self._floats = dict(zip(positions, np.empty((len(positions), most_rows)), strict=True))
        self._rows = 0

    def packed(self, columns: list[pa.Array]) -> list[pa.Array]:
        """The next block's columns."""
        if not self._floats:
            return columns
        start, self._rows = self._rows, self._rows + len(columns[0])
        return [self._packed(i, column, start) for i, column in enumerate(columns)]

    def _packed(self, position: int, column: pa.Array, start: int) -> pa.Array:
        if position not in self._floats:
            if numbers.may_prove_commas(column):  # the texts of all columns settle the decimal mark together
                raise NeedsTexts
            return column
        values, room = _as_floats(column), self._floats[position][start : self._rows]
        if values is None or len(room) < len(values):
            raise NeedsTexts
        room[:] = values
        return pa.array(room)


def _as_floats(texts: pa.Array) -> np.ndarray | None:
    values = numbers.plain(texts)
    if values is None:
        values = numbers.plain(pc.if_else(pc.is_in(texts, GAPS), None, texts))
    return values
