"""Find the table in rows of text cells: below any title, and above any totals and notes."""

import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from statistics import multimode
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from imbal.advising import option
from imbal.datasets import dates, numbers
from imbal.datasets.dataset import numbered
from imbal.datasets.file_options import FileOptions
from imbal.datasets.readers.archives import with_last
from imbal.datasets.readers.file_cells import FileCells
from imbal.datasets.readers.large_files import Lines, Packer, RowBlock, packable
from imbal.datasets.readers.totals import without_foot
from imbal.errors import InputError, counted

Record = tuple[int, list[str]]  # a line's number and its cells
HEAD = 200  # records that decide where the header is
HEAD_COLUMNS = 300  # and the columns that decide whether it is one
BATCH_CELLS = 200_000  # a batch has at least so many cells,
BATCH_ROWS = 100  # and so many rows
BYTES_PER_CELL = 8  # a long text counts as many cells
MOST_WARNINGS = 10


class GridSource(NamedTuple):
    """The text or the sheet that records come from."""

    name: str
    unit: str  # line or row
    read_as: str
    lines: Lines | None = None  # of a text, from which whole blocks can be taken
    rows_to_pack: int = 0  # at most; with any, plain numbers are held as floats, which may raise NeedsTexts


def read_grid(source: GridSource, records: Iterator[Record], options: FileOptions) -> FileCells:
    return next(grid_blocks(source, records, options, cells_at_once=math.inf))


def grid_blocks(
    source: GridSource, records: Iterator[Record], options: FileOptions, cells_at_once: float
) -> Iterator[FileCells]:
    """The table, in blocks of about so many cells. There is always one, even if it has no rows."""
    blanks: dict[int, int] = {}
    filled = _without_blanks(records, blanks)
    head = [(line, [cell.strip() for cell in cells]) for line, cells in islice(filled, HEAD + (options.header or 0))]
    if not head:
        raise InputError(f"{source.name} is empty.")
    start, has_header = _find_start(source.name, head, options)
    first_line, first = head[start]
    header = first if has_header else None
    body = _Body(source, first, has_header, options)
    blocks = body.collect(head[start + 1 :] if has_header else head[start:], filled, cells_at_once)
    used: list[int] = []
    rows_before = 0
    for (columns, lines), is_last in with_last(blocks):
        used = _without_margins(columns, header, used)
        cells = _named(columns, header, used)
        raw = FileCells.of(source.name, cells, lines, unit=source.unit, headerless=not header, read_as=source.read_as)
        raw.shifted = has_header and any(first[cells.num_columns :])
        raw.reading += [source.read_as, f"the header is {source.unit} {first_line}" if has_header else "no header"]
        if start:
            titles = counted(start, source.unit)
            raw.warnings.append(f"skipped {titles} above the table in {source.name}, such as {head[0][1][0]!r}")
        raw.warnings += body.warnings

        own_blanks = {line: blanks.pop(line) for line in list(blanks) if is_last or line < lines[-1]}
        empty_rows = _empty_rows(own_blanks, first_line, lines, len(first))
        raw.numbers += np.searchsorted(sorted([*empty_rows, *body.skipped_lines]), lines)
        if is_last:
            raw = without_foot(raw, options, is_whole=not rows_before)
        if options.is_for_scoring:
            raw = _with_empty_rows(raw, empty_rows, body.skipped_lines)
        elif own_blanks:
            raw.reading.append(f"skipped {counted(len(own_blanks), 'blank ' + source.unit)}")
        raw.numbers += rows_before
        rows_before += len(raw.cells)
        yield raw if options.has_row_names else without_index(raw)


def _without_blanks(records: Iterator[Record], blanks: dict[int, int]) -> Iterator[Record]:
    """The records that hold anything. `blanks` collects the others' lines, each with its number of cells."""
    for line, cells in records:
        if any(map(str.strip, cells)):
            yield line, cells
        else:
            blanks[line] = len(cells)


def _empty_rows(blanks: dict[int, int], first_line: int, lines: np.ndarray, width: int) -> list[int]:
    """The blank lines that are rows: all their cells are there, or they lie within a table of one column."""
    last_line = lines.max(initial=0)
    below = {line: cells for line, cells in blanks.items() if line > first_line}
    return [line for line, cells in below.items() if cells == width or (width == 1 and line < last_line)]


def _with_empty_rows(raw: FileCells, empty_rows: list[int], skipped_lines: list[int]) -> FileCells:
    """The table with these rows put back. Without them, later predictions would stand beside the wrong rows."""
    if not empty_rows:
        return raw
    lines = np.concatenate([raw.lines, empty_rows])
    order = np.argsort(lines)
    lines = lines[order]
    return replace(
        raw,
        cells=raw.cells.take(pa.array(order, mask=order >= len(raw.lines))),
        lines=lines,
        file=np.zeros_like(lines),
        numbers=np.arange(len(lines)) + np.searchsorted(skipped_lines, lines),
        empty_rows=empty_rows,
    )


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
    if options.is_for_scoring:  # what looks like a title may be a row with many gaps
        start = [len(cells) for cells in rows].index(len(rows[start]))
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


class _Body:
    """Collects the rows into columns, a block at a time, so that few are Python objects at once."""

    def __init__(self, source: GridSource, first: list[str], has_header: bool, options: FileOptions) -> None:
        self.warnings: list[str] = []
        self.skipped_lines: list[int] = []
        self._source = source
        self._options = options
        self._header = first if has_header else None
        self._width = len(first)
        self._least_width = len(first)
        if has_header:  # a row may end with the last column that has a name
            self._least_width = max(position for position, title in enumerate(first) if title) + 1
        self._note: Record | None = None  # a lone cell is a note only if no row follows it

    def collect(
        self, head: list[Record], rest: Iterator[Record], cells_at_once: float
    ) -> Iterator[tuple[list[pa.ChunkedArray], np.ndarray]]:
        """The columns and each row's line, for about so many cells at a time."""
        first = self._as_block(list(self._rows(head)))
        floats: set[int] = set()
        if self._source.rows_to_pack and self._header:
            floats = packable(self._header, first.columns, self._options)
        packer = Packer(floats, self._source.rows_to_pack)
        gathered = [packer.packed(first)]
        cells = 0
        for block, is_last in with_last(self._blocks(rest, floats)):
            if cells >= cells_at_once and not is_last:  # the last may be too short to tell totals by
                yield _joined(gathered)
                gathered = []
                cells = 0
            gathered.append(packer.packed(block))
            cells += sum(column.nbytes for column in block.columns) // BYTES_PER_CELL
        yield _joined(gathered)

    def _blocks(self, records: Iterator[Record], floats: Collection[int]) -> Iterator[RowBlock]:
        """Blocks from Arrow's reader where it can take them, and else from the records."""
        rows = self._rows(records)
        lines = self._source.lines
        unwanted = [[""] * self._width]
        if self._header:
            unwanted.append(self._header)
        while True:
            block = lines.next_block(self._width, floats, unwanted) if lines and not self._note else None
            if block is None:
                batch = list(islice(rows, max(BATCH_ROWS, BATCH_CELLS // self._width)))
                if not batch:
                    return
                block = self._as_block(batch)
            yield block

    def _as_block(self, batch: list[Record]) -> RowBlock:
        columns = zip(*(cells for _, cells in batch), strict=True) if batch else [()] * self._width
        trimmed = [pc.utf8_trim_whitespace(pa.array(cells, pa.string())) for cells in columns]
        return RowBlock(np.array([line for line, _ in batch], int), trimmed)

    def _rows(self, records: Iterable[Record]) -> Iterator[Record]:
        """The records that are rows, each with a cell per column."""
        for line, cells in records:
            if self._may_be_note(cells):
                if not cells[0].startswith("#"):
                    self._note = self._note or (line, cells)
                self._skip(line, f"the note {cells[0][:40]!r}")
            elif self._note:
                raise self._ragged(*self._note)
            elif cells == self._header:
                self._skip(line, "a repeat of the header")
            elif len(cells) == self._width:
                yield line, cells
            elif len(cells) >= self._least_width and not any(map(str.strip, cells[self._width :])):
                padded = cells + [""] * self._width
                yield line, padded[: self._width]
            else:
                raise self._ragged(line, cells)

    def _may_be_note(self, cells: list[str]) -> bool:
        """Whether it is a lone cell in a wider table. Among new rows, a lone number is a row that was cut short."""
        is_lone = len(cells) == 1 and self._least_width > 1
        return is_lone and not (self._options.is_for_scoring and numbers.is_number(cells[0]))

    def _skip(self, line: int, what: str) -> None:
        self.skipped_lines.append(line)
        if len(self.warnings) < MOST_WARNINGS:
            self.warnings.append(f"skipped {what} at {self._source.name}, {self._source.unit} {line}")

    def _ragged(self, line: int, cells: list[str]) -> InputError:
        source = self._source
        row_names = ""
        if self._header and len(cells) == self._width + 1:
            row_names = " If every row starts with its name, as R writes them, save the file with row.names = FALSE."
        return InputError(
            f"{source.name}, {source.unit} {line}: {counted(len(cells), 'field')}, but the table has "
            f"{self._width}. It was read as {source.read_as}. Give every row a field per column, and quote "
            f"values that hold the separator. Or name the separator, as in {option('sep', ';')}, or the header's "
            f"line, as in {option('header', 3)}.{row_names}"
        )


def _joined(blocks: list[RowBlock]) -> tuple[list[pa.ChunkedArray], np.ndarray]:
    columns = zip(*(block.columns for block in blocks), strict=True)
    return [pa.chunked_array(chunks) for chunks in columns], np.concatenate([block.lines for block in blocks])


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


def without_index(raw: FileCells) -> FileCells:
    """The table without a first column that has no name, which is how pandas and R write the row numbers."""
    names = raw.cells.column_names
    is_named_so = len(names) > 2 and names[-2] == f"column {len(names) - 1}"  # as all the others are
    if raw.headerless or is_named_so or names[0] not in ("column 1", "Unnamed: 0"):
        return raw
    warning = f"left out the unnamed first column of {raw.name}, as row names"
    return replace(raw, cells=raw.cells.remove_column(0), shifted=True, warnings=[*raw.warnings, warning])
