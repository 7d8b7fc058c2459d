"""The rows of a text or a sheet as they stand there, before the table among them is found."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

Record = tuple[int, list[str]]  # a line's number and its cells


class CellGrid(NamedTuple):
    """Rows that have the same number of cells. The cells are texts, with no blanks around them."""

    lines: np.ndarray  # per row: the number of its first line
    cells: pa.Table

    @classmethod
    def of(cls, lines: np.ndarray, columns: Sequence[pa.Array | pa.ChunkedArray]) -> "CellGrid":
        return cls(lines, pa.table(list(columns), names=[""] * len(columns)))

    @property
    def width(self) -> int:
        return self.cells.num_columns

    def keep(self, rows: np.ndarray) -> "CellGrid":
        """Only the rows at which this mask is true."""
        return self if rows.all() else CellGrid(self.lines[rows], self.cells.filter(rows))

    def rows_with(self, cells: Sequence[str], first_column: int = 0) -> np.ndarray:
        """Which rows have these cells, from this column on."""
        same = np.ones(len(self.lines), bool)
        for position, cell in enumerate(cells, first_column):
            same &= pc.equal(self.cells.column(position), cell).to_numpy()
            if not same.any():
                break
        return same

    def blank_rows(self, first_column: int = 0) -> np.ndarray:
        return self.rows_with([""] * (self.width - first_column), first_column)

    def with_width(self, width: int) -> "CellGrid":
        """Cut at the right, or padded there with empty cells."""
        if width == self.width:
            return self
        padding = [pa.repeat("", len(self.lines))] * (width - self.width)
        return CellGrid.of(self.lines, [*self.cells.columns[:width], *padding])

    def records(self, most: int | None = None) -> list[Record]:
        """The first rows, as lists."""
        columns = [column.to_pylist() for column in self.cells.slice(0, most).columns]
        return list(zip(self.lines[:most].tolist(), map(list, zip(*columns, strict=True)), strict=True))


def first_records(grids: Iterable[CellGrid], most: int) -> list[Record]:
    """The first rows that are not blank, whatever their widths."""
    records = [record for grid in grids for record in grid.keep(~grid.blank_rows()).records(most)]
    return sorted(records)[:most]


def merged(grids: Sequence[CellGrid], width: int) -> CellGrid:
    """One grid with the rows of all, in the order of their lines."""
    if not grids:
        return CellGrid.of(np.empty(0, int), [pa.array([], pa.string())] * width)
    lines = np.concatenate([grid.lines for grid in grids])
    cells = pa.concat_tables([grid.with_width(width).cells for grid in grids])
    if (np.diff(lines) > 0).all():
        return CellGrid(lines, cells)
    return CellGrid(np.sort(lines), cells.take(np.argsort(lines)))
