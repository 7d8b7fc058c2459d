"""Find the table in rows of text cells: below any title, and above any totals and notes."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from imbal.datasets import numbers
from imbal.datasets.dataset import numbered
from imbal.datasets.names import find_name
from imbal.datasets.readers.raw import Raw, as_texts
from imbal.datasets.spec import FileOptions, option
from imbal.errors import InputError, counted

Record = tuple[int, list[str]]  # a line's number and its cells
HEAD = 200  # records that decide where the header is
BATCH_CELLS = 200_000
TOTAL = re.compile(
    r"(grand |sub)?(totals?|sum|summe|gesamt|average|mean)(\s*\(.*\)|\s+\S+)?:?|合计|总计|總計", re.IGNORECASE
)


def read_grid(name: str, records: Iterator[Record], options: FileOptions, unit: str) -> Raw:
    blanks: dict[int, int] = {}  # line: its number of empty cells
    filled = _without_blanks(records, blanks)
    head = [(line, [cell.strip() for cell in cells]) for line, cells in islice(filled, HEAD + (options.header or 0))]
    if not head:
        raise InputError(f"{name} is empty.")
    start, has_header = _find_start(name, head, options)
    first_line, first = head[start]
    body = _Body(name, unit, first, has_header)
    columns, lines = body.collect(chain(head[start + has_header :], filled))
    raw = Raw.of(name, _named(columns, first if has_header else None), lines, unit=unit, headerless=not has_header)
    raw.reading.append(f"the header is {unit} {first_line}" if has_header else "no header")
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
    return _without_index(_without_foot(raw, options.word_columns))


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
    usual = max(Counter(map(len, rows)).items(), key=lambda item: item[::-1])[0]
    fullest = max(sum(map(bool, cells)) for cells in rows if len(cells) == usual)
    for i, cells in enumerate(rows):
        count = sum(map(bool, cells))
        wide = len(cells) >= usual - 1 and count >= min(2, fullest)
        if wide and (count >= fullest - 1 or any(map(numbers.is_number, cells)) or count > max(2, fullest / 2)):
            return i
    return 0


def _is_data(first: list[str], rest: Sequence[list[str]]) -> bool:
    """Whether the first row is like those below it."""
    columns = list(zip(first, *(cells for cells in rest if len(cells) == len(first)), strict=True))
    numeric = [top for top, *below in columns if 2 * sum(map(numbers.is_number, below)) > len(below)]
    if not numeric:
        return 2 * sum(top in below for top, *below in columns) > len(columns)
    counts_columns = len(numeric) > 2 and any(
        all(top == str(n) for n, top in enumerate(numeric[:-1], start)) for start in (0, 1)
    )
    return not counts_columns and 2 * sum(numbers.is_number(top) or top == "?" for top in numeric) > len(numeric)


class _Body:
    """Collects the rows into columns, a batch at a time, so that few are Python objects at once."""

    def __init__(self, name: str, unit: str, first: list[str], has_header: bool) -> None:
        self.name, self.unit, self.width = name, unit, len(first)
        self.needed = max(i for i, cell in enumerate(first) if cell) + 1 if has_header else self.width
        self.header = first if has_header else None
        self.warnings: list[str] = []

    def collect(self, records: Iterator[Record]) -> tuple[list[pa.ChunkedArray], np.ndarray]:
        chunks: list[list[pa.Array]] = [[] for _ in range(self.width)]
        lines: list[int] = []
        rows = self._regular(records)
        while batch := list(islice(rows, max(100, BATCH_CELLS // self.width))):
            lines += (line for line, _ in batch)
            for chunk, cells in zip(chunks, zip(*(cells for _, cells in batch), strict=True), strict=True):
                chunk.append(pc.utf8_trim_whitespace(pa.array(cells, pa.string())))
        return [pa.chunked_array(chunk, pa.string()) for chunk in chunks], np.array(lines, int)

    def _regular(self, records: Iterator[Record]) -> Iterator[Record]:
        note: Record | None = None  # a lone cell is a note only if no row follows it
        for line, cells in records:
            if len(cells) == 1 < self.needed:
                if not cells[0].startswith("#"):
                    note = note or (line, cells)
                self._skip(line, f"the note {cells[0][:40]!r}")
            elif note:
                raise self._ragged(*note)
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
            self.warnings.append(f"skipped {what} at {self.name}, {self.unit} {line}")

    def _ragged(self, line: int, cells: list[str]) -> InputError:
        return InputError(
            f"{self.name}, {self.unit} {line}: {counted(len(cells), 'field')}, but the table has {self.width}. "
            f"Give every row a field per column, and quote values that hold the separator. Or name the "
            f"separator, as in {option('sep', repr(';'))}, or the header's line, as in {option('header', 3)}."
        )


def _named(columns: list[pa.ChunkedArray], header: list[str] | None) -> pa.Table:
    """Without the margins: columns that have no name and no values."""
    titles = header or [""] * len(columns)
    used = [i for i, column in enumerate(columns) if titles[i] or pc.any(pc.not_equal(column, "")).as_py()]
    if header is None and used:  # an empty column in the middle keeps the numbers of those after it
        used = list(range(used[-1] + 1))
    names = [titles[i] or fallback for i, fallback in zip(used, numbered(len(used)), strict=True)]
    return pa.table([columns[i] for i in used], names=names)


def _without_index(raw: Raw) -> Raw:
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
    last = [column[-1].as_py() for column in raw.cells.columns]
    words = [i for i, cell in enumerate(last) if cell and not numbers.is_number(cell)]
    once = [i for i in words if pc.sum(pc.equal(raw.cells.column(i), last[i])).as_py() == 1]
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
        texts = numbers.bare(as_texts(column))
        decimal = "," if numbers.marks_in(texts) == {","} else "."
        values = numbers.parse(texts.filter(numbers.fits(texts, decimal)), decimal)
        if len(values) and np.isclose(values[:-1].sum(), values[-1], rtol=1e-3):
            sums += int(np.count_nonzero(values[:-1])) >= 3 and values[-1] != 0
        elif (others := others + 1) > 1:
            return False
    return sums >= 2
