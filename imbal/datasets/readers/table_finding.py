"""Find the table in grids of text cells: below any title, and without blank lines, notes and repeated headers."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from statistics import multimode
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from imbal.datasets.dataset import numbered
from imbal.datasets.file_options import FileOptions
from imbal.datasets.parsing import dates, numbers
from imbal.datasets.readers.file_cells import FileCells
from imbal.datasets.readers.float_columns import join_blocks
from imbal.datasets.readers.grids import CellGrid, Record, first_records, merged
from imbal.datasets.readers.summary_rows import without_summary_rows
from imbal.errors import InputError, counted
from imbal.messages.option_hints import option

HEAD = 200  # rows that decide where the header is
HEAD_COLUMNS = 300  # and the columns that decide whether it is one
WIDE_HEAD = 30  # the rows that do, in a table with more columns than that
MOST_WARNINGS = 10
RULE_OR_FENCE = re.compile(r"(\W)\1{2,}")


class GridSource(NamedTuple):
    """The text or the sheet that grids come from."""

    name: str
    unit: str  # line or row
    read_as: str


def table_blocks(
    source: GridSource, pieces: Iterator[list[CellGrid]], options: FileOptions, in_blocks: bool = False
) -> Iterator[FileCells]:
    """The table, whole or in a block for each piece of the file. There is always one, even if it has no rows."""
    for file_cells in without_summary_rows(_blocks(source, pieces, options, in_blocks), options):
        yield file_cells if options.has_row_names else without_index(file_cells)


def _blocks(
    source: GridSource, pieces: Iterator[list[CellGrid]], options: FileOptions, in_blocks: bool
) -> Iterator[FileCells]:
    first_piece = next(pieces, [])
    widest = max((grid.width for grid in first_piece), default=1)
    head = first_records(first_piece, (HEAD if widest <= HEAD_COLUMNS else WIDE_HEAD) + (options.header or 0))
    if not head:
        raise InputError(f"{source.name} is empty.")
    start, has_header = _find_start(source.name, head, options)
    first_line, first = head[start]
    if options.is_for_scoring and not has_header:  # what looks like a title may be a row with many gaps
        start = 0
        first_line = head[0][0]
    header = first if has_header else None
    row_filter = _RowFilter(source, first_line, len(first), header, options)
    blocks: Iterator[CellGrid] = map(row_filter.rows_of, chain([first_piece], pieces))
    if not in_blocks:
        blocks = iter([join_blocks(blocks, header, options)])

    used: list[int] = []
    rows_before = 0
    for block in blocks:
        used = _without_margins(block.cells.columns, header, used)
        cells = _named(block.cells.columns, header, used)
        file_cells = FileCells.of(
            source.name, cells, block.lines, unit=source.unit, headerless=not header, read_as=source.read_as
        )
        file_cells.has_dropped_columns = has_header and any(first[cells.num_columns :])
        file_cells.reading += [
            source.read_as,
            f"the header is {source.unit} {first_line}" if has_header else "no header",
        ]
        if start:
            titles = counted(start, source.unit)
            file_cells.warnings.append(f"skipped {titles} above the table in {source.name}, such as {head[0][1][0]!r}")
        file_cells.warnings += row_filter.warnings
        file_cells.numbers += rows_before + np.searchsorted(sorted(row_filter.skipped_lines), file_cells.lines)
        rows_before += len(cells)
        if options.is_for_scoring:
            file_cells.empty_rows = block.lines[block.blank_rows()].tolist()
        if row_filter.blank_lines and not options.is_for_scoring:
            file_cells.reading.append(f"skipped {counted(row_filter.blank_lines, 'blank ' + source.unit)}")
        yield file_cells


def _find_start(name: str, head: Sequence[Record], options: FileOptions) -> tuple[int, bool]:
    """Which record starts the table, and whether it is a header."""
    if options.header:
        below = [position for position, (line, _) in enumerate(head) if line >= options.header]
        if not below:
            raise InputError(f"{name} has nothing at line {options.header}, which header names.")
        return below[0], True
    rows = [cells for _, cells in head]
    start = _first_below_titles(rows)
    if options.header is None:
        for position, cells in enumerate(rows):
            if (position == start or _filled(cells) > 1) and options.is_header(cells):
                return position, True
        if not is_data(rows[start], rows[start + 1 :]):
            return start, True
    return start, False


def _filled(cells: list[str]) -> int:
    return sum(map(bool, cells))


def _first_below_titles(rows: Sequence[list[str]]) -> int:
    """The first row that is about as full as the table's. An index column's header may be empty."""
    usual_width = max(multimode(map(len, rows)))
    fullest = max(_filled(cells) for cells in rows if len(cells) == usual_width)
    for position, cells in enumerate(rows):
        filled = _filled(cells)
        is_wide = len(cells) >= usual_width - 1 and filled >= min(2, fullest)
        is_full = filled >= fullest - 1 or filled > max(2, fullest / 2)
        if is_wide and (is_full or any(map(numbers.is_number, cells))):
            return position
    return 0


def is_data(first: list[str], rest: Sequence[list[str]]) -> bool:
    """Whether the first row is like those below it."""
    alike = [cells for cells in rest if len(cells) == len(first)]
    columns = list(islice(zip(first, *alike, strict=True), HEAD_COLUMNS))
    above_numbers = [top for top, *below in columns if top and 2 * sum(map(numbers.is_number, below)) > len(below)]
    if not above_numbers:
        like_data = sum(top in below or bool(dates.forms_of(top)) for top, *below in columns)
        return 2 * like_data > len(columns)
    like_data = sum(numbers.is_number(top) or top in numbers.GAPS for top in above_numbers)
    return 2 * like_data > len(above_numbers) and not _counts_columns(above_numbers)


def _counts_columns(tops: list[str]) -> bool:
    """Whether these are names such as 0, 1, 2. The class may end the count, unless so short a one could be chance."""
    run = tops[:-1] if len(tops) > 4 or not numbers.is_number(tops[-1]) else tops
    counts = [[str(start + step) for step in range(len(run))] for start in (0, 1)]
    return len(tops) > 2 and run in counts


class _RowFilter:
    """Tells the table's rows from the other lines, a piece of the file at a time."""

    def __init__(
        self, source: GridSource, first_line: int, width: int, header: list[str] | None, options: FileOptions
    ) -> None:
        self.warnings: list[str] = []
        self.skipped_lines: list[int] = []  # that pandas would count as rows
        self.blank_lines = 0
        self._source = source
        self._first_line = first_line + bool(header)
        self._width = width
        self._header = header
        self._is_for_scoring = options.is_for_scoring
        # A row may end with the last column that has a name.
        self._least_width = max(position for position, title in enumerate(header) if title) + 1 if header else width
        self._first_cells: list[str] = []  # of the first rows
        self._note_line = 0  # a lone cell is a note only if no row follows it
        self._trailing_blanks = np.empty(0, int)  # the blank lines since the last row

    def rows_of(self, grids: list[CellGrid]) -> CellGrid:
        """The rows among these, each with a cell per column."""
        rows = []
        lone_cells: list[Record] = []
        ragged = []
        blank_lines = [self._trailing_blanks]
        for grid in grids:
            is_blank = grid.blank_rows()
            is_below = grid.lines >= self._first_line
            self.blank_lines += int(is_blank.sum())
            if grid.width == self._width > 1:
                rows.append(self._empty_rows(grid.lines[is_blank & is_below]))
            else:
                blank_lines.append(grid.lines[is_blank & is_below])
            grid = grid.keep(~is_blank & is_below)
            if grid.width == 1 < self._least_width:
                lone_cells += grid.records()
                continue
            fits = grid.blank_rows(self._width) & (grid.width >= self._least_width)
            ragged += [(line, grid.width) for line in grid.lines[~fits][:1]]
            rows.append(self._without_header(grid.keep(fits)))

        table = merged(rows, self._width)
        blanks = np.concatenate(blank_lines)
        last_line = table.lines[~table.blank_rows()].max(initial=0)
        self._trailing_blanks = blanks[blanks > last_line]
        self._first_cells = self._first_cells or table.cells.column(0)[:HEAD].to_pylist()
        ragged += [(line, 1) for line in self._skip_notes(sorted(lone_cells), last_line)]
        if ragged:
            raise self._ragged(*min(ragged))
        if self._width == 1:  # then a blank line between rows is a row
            return merged([table, self._empty_rows(blanks[blanks < last_line])], 1)
        return table

    def _empty_rows(self, lines: np.ndarray) -> CellGrid:
        """Training skips them. Among new rows they stay, or later predictions would stand beside the wrong rows."""
        if not self._is_for_scoring:
            self.skipped_lines += lines.tolist()
            lines = lines[:0]
        return CellGrid.of(lines, [pa.repeat("", len(lines))])

    def _without_header(self, grid: CellGrid) -> CellGrid:
        if not self._header or grid.width != self._width:
            return grid
        is_header = grid.rows_with(self._header)
        for line in grid.lines[is_header].tolist():
            self._skip(line, "a repeat of the header")
        return grid.keep(~is_header)

    def _skip_notes(self, lone_cells: list[Record], last_line: int) -> list[int]:
        """Skip the comments, and the notes below the last row. Return the lines of the cells that are neither."""
        short_rows = []
        for line, [cell] in lone_cells:
            is_comment = cell.startswith("# " if self._is_for_scoring else "#")
            if not is_comment:
                self._note_line = self._note_line or line
                if self._is_for_scoring and self._may_start_row(cell, line):
                    short_rows.append(line)
            self._skip(line, f"the note {cell[:40]!r}")
        return [self._note_line] if 0 < self._note_line < last_line else short_rows

    def _may_start_row(self, cell: str, line: int) -> bool:
        """Whether a lone cell may be a row that was cut short: it is not set apart, and fits the first column."""
        if (self._trailing_blanks < line).any() or RULE_OR_FENCE.fullmatch(cell):
            return False
        if not all(numbers.is_number(first) or first.lower() in numbers.MISSING for first in self._first_cells):
            return True
        starts_gap = any(gap.startswith(cell.lower()) for gap in numbers.MISSING)
        return starts_gap or cell[0].isdigit() or numbers.is_number(cell + "0")

    def _skip(self, line: int, what: str) -> None:
        self.skipped_lines.append(line)
        if len(self.warnings) < MOST_WARNINGS:
            self.warnings.append(f"skipped {what} at {self._source.name}, {self._source.unit} {line}")

    def _ragged(self, line: int, width: int) -> InputError:
        source = self._source
        hint = ""
        if self._header and width == self._width + 1:
            hint = " If every row starts with its name, as R writes them, save the file with row.names = FALSE."
        elif width == 1:
            hint = " If the line is a note, remove it."
        return InputError(
            f"{source.name}, {source.unit} {line}: {counted(width, 'field')}, but the table has "
            f"{self._width}. It was read as {source.read_as}. Give every row a field per column, and quote "
            f"values that hold the separator. Or name the separator, as in {option('sep', ';')}, or the header's "
            f"line, as in {option('header', 3)}.{hint}"
        )


def _without_margins(columns: list[pa.ChunkedArray], header: list[str] | None, used_before: list[int]) -> list[int]:
    """The positions of the columns that have a name, or a value in this block or an earlier one."""
    titles = header or [""] * len(columns)
    used = [
        position
        for position, column in enumerate(columns)
        if titles[position] or position in used_before or pc.any(pc.not_equal(column, "")).as_py()
    ]
    if header is None and used:  # an empty column in the middle keeps the numbers of those after it
        return list(range(used[-1] + 1))
    return used


def _named(columns: list[pa.ChunkedArray], header: list[str] | None, used: list[int]) -> pa.Table:
    titles = header or [""] * len(columns)
    names = [titles[position] or fallback for position, fallback in zip(used, numbered(len(used)), strict=True)]
    return pa.table([columns[position] for position in used], names=names)


def without_index(file_cells: FileCells) -> FileCells:
    """The table without a first column that has no name, which is how pandas and R write the row numbers."""
    names = file_cells.cells.column_names
    is_named_so = len(names) > 2 and names[-2] == f"column {len(names) - 1}"  # as all the others are
    if file_cells.headerless or is_named_so or names[0] not in ("column 1", "Unnamed: 0"):
        return file_cells
    warning = f"left out the unnamed first column of {file_cells.name}, as row names"
    return replace(
        file_cells,
        cells=file_cells.cells.remove_column(0),
        has_dropped_columns=True,
        warnings=[*file_cells.warnings, warning],
    )
