"""Find the table in rows of text cells: below any title, and above any totals and notes."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, islice
from statistics import multimode
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from imbal.advising import option
from imbal.datasets import dates, numbers
from imbal.datasets.dataset import numbered
from imbal.datasets.file_options import FileOptions
from imbal.datasets.names import find_name
from imbal.datasets.readers.lines import Block, Lines
from imbal.datasets.readers.packing import Packer, packable
from imbal.datasets.readers.raw import Cells, Raw, as_texts, is_numeric
from imbal.errors import InputError, counted

Record = tuple[int, list[str]]  # a line's number and its cells
HEAD = 200  # records that decide where the header is
HEAD_COLUMNS = 300  # and the columns that decide whether it is one
BATCH_CELLS, BATCH_ROWS = 200_000, 100  # a batch has at least so many of each
TOTAL = re.compile(
    r"(grand |sub)?(totals?|sum|summe|gesamt|average|mean)(\s*\(.*\)|\s+\S+)?:?|合计|总计|總計", re.IGNORECASE
)


class Sheet(NamedTuple):
    name: str
    unit: str  # line or row
    read_as: str
    lines: Lines | None = None  # of a text, from which whole blocks can be taken
    rows_to_pack: int = 0  # at most; with any, plain numbers are held as floats, which may raise NeedsTexts


def read_grid(sheet: Sheet, records: Iterator[Record], options: FileOptions) -> Raw:
    name, unit = sheet.name, sheet.unit
    blanks: dict[int, int] = {}  # line: its number of empty cells
    filled = _without_blanks(records, blanks)
    head = [(line, [cell.strip() for cell in cells]) for line, cells in islice(filled, HEAD + (options.header or 0))]
    if not head:
        raise InputError(f"{name} is empty.")
    start, has_header = _find_start(name, head, options)
    first_line, first = head[start]
    body = _Body(sheet, first, has_header)
    columns, lines = body.collect(head[start + has_header :], filled, options)
    cells = _named(columns, first if has_header else None)
    raw = Raw.of(name, cells, lines, unit=unit, headerless=not has_header, read_as=sheet.read_as)
    raw.reading += [sheet.read_as, f"the header is {unit} {first_line}" if has_header else "no header"]
    if start:
        raw.warnings.append(f"skipped {counted(start, unit)} above the table in {name}, such as {head[0][1][0]!r}")
    if blanks:
        raw.reading.append(f"skipped {counted(len(blanks), 'blank ' + unit)}")
    raw.empty_rows = [
        line
        for line, width in blanks.items()
        if line > first_line and (width == len(first) or (len(first) == 1 and line < lines[-1]))
    ]
    raw.shifted = has_header and any(first[raw.cells.num_columns :])
    raw.warnings += body.warnings
    return without_index(_without_foot(raw, options.word_columns))


def _without_blanks(records: Iterator[Record], blanks: dict[int, int]) -> Iterator[Record]:
    for line, cells in records:
        if any(map(str.strip, cells)):
            yield line, cells
        else:
            blanks[line] = len(cells)


def _find_start(name: str, head: Sequence[Record], options: FileOptions) -> tuple[int, bool]:
    """Which record starts the table, and whether it is a header."""
    if options.header:
        below = [i for i, (line, _) in enumerate(head) if line >= options.header]
        if not below:
            raise InputError(f"{name} has nothing at line {options.header}, which header names.")
        return below[0], True
    rows = [cells for _, cells in head]
    start = _first_of_table(rows)
    if options.header == 0:
        return start, False
    for i, cells in enumerate(rows):
        if (i == start or sum(map(bool, cells)) > 1) and options.is_header(cells):
            return i, True
    return start, not _is_data(rows[start], rows[start + 1 :])


def _first_of_table(rows: Sequence[list[str]]) -> int:
    """Titles have fewer cells than the rows below them. An index column's header may be empty."""
    usual = max(multimode(map(len, rows)))
    fullest = max(sum(map(bool, cells)) for cells in rows if len(cells) == usual)
    for i, cells in enumerate(rows):
        count = sum(map(bool, cells))
        wide = len(cells) >= usual - 1 and count >= min(2, fullest)
        if wide and (count >= fullest - 1 or any(map(numbers.is_number, cells)) or count > max(2, fullest / 2)):
            return i
    return 0


def _is_data(first: list[str], rest: Sequence[list[str]]) -> bool:
    """Whether the first row is like those below it."""
    below = [cells for cells in rest if len(cells) == len(first)]
    columns = list(islice(zip(first, *below, strict=True), HEAD_COLUMNS))
    numeric = [top for top, *below in columns if top and 2 * sum(map(numbers.is_number, below)) > len(below)]
    if not numeric:
        return 2 * sum(top in below or bool(dates.forms_of(top)) for top, *below in columns) > len(columns)
    values = sum(numbers.is_number(top) or top in numbers.GAPS for top in numeric)
    return 2 * values > len(numeric) and not _counts_columns(numeric)


def _counts_columns(tops: list[str]) -> bool:
    """Whether these are names such as 0, 1, 2. The class may end the count, unless so short a one could be chance."""
    run = tops[:-1] if len(tops) > 4 or not numbers.is_number(tops[-1]) else tops
    return len(tops) > 2 and any(all(top == str(n) for n, top in enumerate(run, start)) for start in (0, 1))


class _Body:
    """Collects the rows into columns, a block at a time, so that few are Python objects at once."""

    def __init__(self, sheet: Sheet, first: list[str], has_header: bool) -> None:
        self.sheet, self.width = sheet, len(first)
        self.needed = max(i for i, cell in enumerate(first) if cell) + 1 if has_header else self.width
        self.header = first if has_header else None
        self.warnings: list[str] = []
        self._note: Record | None = None  # a lone cell is a note only if no row follows it

    def collect(
        self, head: list[Record], rest: Iterator[Record], options: FileOptions
    ) -> tuple[list[pa.ChunkedArray], np.ndarray]:
        first = self._as_block(list(self._regular(head)))
        floats = packable(self.header, first[1], options) if self.sheet.rows_to_pack and self.header else set()
        packer = Packer(floats, self.sheet.rows_to_pack)
        blocks = [(lines, packer.packed(columns)) for lines, columns in chain([first], self._blocks(rest, floats))]
        chunks = zip(*(columns for _, columns in blocks), strict=True)
        return [pa.chunked_array(column) for column in chunks], np.concatenate([lines for lines, _ in blocks])

    def _blocks(self, records: Iterator[Record], floats: Collection[int]) -> Iterator[Block]:
        rows, unwanted = self._regular(records), [[""] * self.width, *filter(None, [self.header])]
        lines = self.sheet.lines
        while True:
            if lines and not self._note and (block := lines.next_block(self.width, floats, unwanted)):
                yield block
            elif batch := list(islice(rows, max(BATCH_ROWS, BATCH_CELLS // self.width))):
                yield self._as_block(batch)
            else:
                return

    def _as_block(self, batch: list[Record]) -> Block:
        columns = zip(*(cells for _, cells in batch), strict=True) if batch else [()] * self.width
        trimmed = [pc.utf8_trim_whitespace(pa.array(cells, pa.string())) for cells in columns]
        return np.array([line for line, _ in batch], int), trimmed

    def _regular(self, records: Iterable[Record]) -> Iterator[Record]:
        for line, cells in records:
            if len(cells) == 1 < self.needed:
                if not cells[0].startswith("#"):
                    self._note = self._note or (line, cells)
                self._skip(line, f"the note {cells[0][:40]!r}")
            elif self._note:
                raise self._ragged(*self._note)
            elif cells == self.header:
                self._skip(line, "a repeat of the header")
            elif len(cells) == self.width:
                yield line, cells
            elif len(cells) >= self.needed and not any(map(str.strip, cells[self.width :])):
                yield line, (cells + [""] * self.width)[: self.width]
            else:
                raise self._ragged(line, cells)

    def _skip(self, line: int, what: str) -> None:
        if len(self.warnings) < 10:
            self.warnings.append(f"skipped {what} at {self.sheet.name}, {self.sheet.unit} {line}")

    def _ragged(self, line: int, cells: list[str]) -> InputError:
        return InputError(
            f"{self.sheet.name}, {self.sheet.unit} {line}: {counted(len(cells), 'field')}, but the table has "
            f"{self.width}. It was read as {self.sheet.read_as}. Give every row a field per column, and quote "
            f"values that hold the separator. Or name the separator, as in {option('sep', ';')}, or the header's "
            f"line, as in {option('header', 3)}."
        )


def _named(columns: list[pa.ChunkedArray], header: list[str] | None) -> pa.Table:
    """Without the margins: columns that have no name and no values."""
    titles = header or [""] * len(columns)
    used = [i for i, column in enumerate(columns) if titles[i] or pc.any(pc.not_equal(column, "")).as_py()]
    if header is None and used:  # an empty column in the middle keeps the numbers of those after it
        used = list(range(used[-1] + 1))
    names = [titles[i] or fallback for i, fallback in zip(used, numbered(len(used)), strict=True)]
    return pa.table([columns[i] for i in used], names=names)


def without_index(raw: Raw) -> Raw:
    """pandas and R write the row numbers as a first column without a name."""
    if raw.headerless or raw.cells.column_names[0] not in ("column 1", "Unnamed: 0"):
        return raw
    raw.warnings.append(f"left out the unnamed first column of {raw.name}, as row names")
    raw.cells, raw.shifted = raw.cells.remove_column(0), True
    return raw


def _without_foot(raw: Raw, word_columns: Sequence[str]) -> Raw:
    free = {find_name(name, raw.cells.column_names) for name in word_columns}
    while len(raw.cells) > 2 and (what := _foot(raw, free)):
        raw.warnings.append(f"skipped {what} at {raw.place(len(raw.cells) - 1)}")
        raw = raw.keep(np.arange(len(raw.cells)) < len(raw.cells) - 1)
    return raw


def _foot(raw: Raw, free: set[str | None]) -> str | None:
    """What the last row is, unless it is data. In the `free` columns, no word is a sign of anything."""
    last = [(as_texts(column[-1:]) if is_numeric(column) else column)[-1].as_py() for column in raw.cells.columns]
    words = [i for i, cell in enumerate(last) if cell and not numbers.is_number(cell)]
    once = [i for i in words if pc.sum(pc.equal(as_texts(raw.cells.column(i)), last[i])).as_py() == 1]
    new = [i for i in once if raw.cells.column_names[i] not in free]
    if (new and new == words and len(last) > 1 and TOTAL.fullmatch(last[new[0]])) or _sums_up(raw.cells, last):
        return "a row of totals"
    is_note = new == [0] and len(last) > 2 and not any(last[1:]) and " " in last[0]
    return f"the note {last[0][:40]!r}" if is_note else None


def _sums_up(cells: pa.Table, last: list[str]) -> bool:
    """Whether the last row's numbers, two or more, are the sums of three or more above each.

    One may be something else, such as a count of the rows.
    """
    sums = others = 0
    for column, cell in zip(cells.columns, last, strict=True):
        if not numbers.is_number(cell):
            continue
        values = _numbers_in(column)
        with np.errstate(over="ignore", invalid="ignore"):  # then it is no sum
            is_sum = len(values) and np.isclose(values[:-1].sum(), values[-1], rtol=1e-3)
        if is_sum:
            sums += int(np.count_nonzero(values[:-1])) >= 3 and values[-1] != 0
        elif (others := others + 1) > 1:
            return False
    return sums >= 2


def _numbers_in(cells: Cells) -> np.ndarray:
    if (values := numbers.plain(cells if is_numeric(cells) else cells.filter(pc.not_equal(cells, "")))) is not None:
        return values[np.isfinite(values)]
    bare = numbers.bare(as_texts(cells))
    decimal = "," if numbers.marks_in(bare) == {","} else "."
    return numbers.parse(bare.filter(numbers.fits(bare, decimal)), decimal)
