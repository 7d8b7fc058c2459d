"""Find the rows of a table whose numbers sum up other rows. Arithmetic is the proof, and a caption only a hint.

A sum proves nothing if the column has that number anyway: on a scale from -2 to 2, many rows add up by chance.
"""

import re
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from imbal.datasets.parsing import numbers
from imbal.datasets.readers.file_cells import Cells, as_texts

MEAN = "average|mean"
SUMMARY = f"(grand |sub-?)?(totals?|sum|summe|gesamt)|(over)?all|{MEAN}|median|(min|max)(imum)?|count|[合总總小][计計]"
MENTIONS_SUMMARY = re.compile(rf"\b({SUMMARY})\b", re.IGNORECASE)  # as "Total 2024" does, but also "Total SA"
FEWEST_TERMS = 3  # of a sum that is no coincidence
FEWEST_SUBTOTALS = 4  # such sums, in all groups and columns together

# These bound the cost of the search in a large table.
END_ROWS = 5  # of totals, at the top or the foot
SAMPLE_ROWS = 50  # that show which columns hold numbers
SUMMED_COLUMNS = 12  # in which subtotals are looked for
LONGEST_GROUP = 5000  # of the rows that one subtotal sums up
MOST_GROUPS = 500  # that a higher subtotal sums up
MOST_SMALL_GROUPS = 30  # in a row. In panel data, each row nearly repeats the one above, and so passes for its sum

is_close = partial(np.isclose, rtol=1e-3, atol=0)  # a file may show its numbers rounded


class NumericTable:
    """A table whose cells can be had as texts or as numbers. Each column is converted when it is first needed."""

    def __init__(self, table: pa.Table) -> None:
        self.table = table
        self._values: dict[int, np.ndarray] = {}

    def row(self, row: int) -> list[str]:
        cells = (column[row].as_py() for column in self.table.columns)
        return [cell if isinstance(cell, str) else numbers.as_text(cell).replace("nan", "") for cell in cells]

    def values(self, position: int) -> np.ndarray:
        if position not in self._values:
            self._values[position] = _numbers_in(self.table.column(position))
        return self._values[position]

    def number_columns(self, share: float = 0.5) -> list[int]:
        """The positions of the columns in which at least this share of the first values are numbers."""
        positions = []
        for position, column in enumerate(self.table[:SAMPLE_ROWS].columns):
            cells = [cell for cell in as_texts(column).to_pylist() if cell.lower() not in numbers.MISSING]
            if cells and sum(map(numbers.is_number, cells)) >= share * len(cells):
                positions.append(position)
        return positions


def totals_at_ends(numeric_table: NumericTable) -> list[int]:
    """The rows at the top and at the foot that sum up those between."""
    row_count = len(numeric_table.table)
    top = _with_captions(numeric_table, range(row_count))
    foot = _with_captions(numeric_table, range(row_count - 1, len(top) - 1, -1))
    data = slice(len(top), row_count - len(foot))
    totals = []
    if data.stop - data.start > FEWEST_TERMS:  # a row without a caption may stand at either end of the data
        above, below = slice(data.start, data.stop - 1), slice(data.start + 1, data.stop)
        if _sums_up(numeric_table, data.stop - 1, above):
            totals, data = [data.stop - 1], above
        elif _sums_up(numeric_table, data.start, below):
            totals, data = [data.start], below
    return totals + [row for row in (*top, *foot) if _summarises(numeric_table, row, data)]


def _with_captions(numeric_table: NumericTable, rows: range) -> list[int]:
    """The first of these rows, for as long as each mentions a summary."""
    found = []
    for row in rows[:END_ROWS]:
        if not any(map(MENTIONS_SUMMARY.search, numeric_table.row(row))):
            break
        found.append(row)
    return found


def _sums_up(numeric_table: NumericTable, row: int, data: slice) -> bool:
    """Whether a row without a caption has two sums or more, and at most one other number, such as a count."""
    sums = 0
    others = 0
    for position, cell in enumerate(numeric_table.row(row)):
        if numbers.is_number(cell):
            values = numeric_table.values(position)
            terms = np.nan_to_num(values[data])
            if not is_close(values[row], terms.sum()):
                others += 1
            elif values[row] not in terms and np.count_nonzero(terms) >= FEWEST_TERMS:
                sums += 1
            if others > 1:
                return False
    return sums >= 2


def _summarises(numeric_table: NumericTable, row: int, data: slice) -> bool:
    """Whether half the numbers of a row with a caption are sums or, beside a sum, means. Or whether all are means."""
    cells = numeric_table.row(row)
    is_sum = []
    is_mean = []
    is_telling = False
    for position, cell in enumerate(cells):
        values = numeric_table.values(position) if numbers.is_number(cell) else np.empty(0)
        terms = values[data][~np.isnan(values[data])]
        if np.count_nonzero(terms) > 1:
            is_sum.append(bool(values[row] and is_close(values[row], terms.sum())))
            is_mean.append(abs(values[row] - terms.mean()) <= _rounding_error(cell))
            is_telling |= (is_sum[-1] or is_mean[-1]) and values[row] not in terms
    if not is_telling:
        return False
    if any(is_sum):
        return 2 * np.logical_or(is_sum, is_mean).sum() >= len(is_sum)
    return len(is_mean) > 1 and all(is_mean) and any(re.match(MEAN, cell, re.IGNORECASE) for cell in cells)


def _rounding_error(cell: str) -> float:
    """Half of the last digit that a number is written with."""
    decimals = len(re.sub(r"^[^.,]*|\D", "", cell))
    return 10.0**-decimals / 2


class RunningSums:
    """Checks rows of totals in a table that comes a block at a time, and is never held whole.

    It keeps each column's sum and count up to each such row, whose differences are those of the rows between.
    """

    def __init__(self, first_block: NumericTable) -> None:
        self._positions = first_block.number_columns()[:SUMMED_COLUMNS]
        self._so_far = np.zeros((2, len(self._positions)))  # the sums, and the counts
        self._up_to = [self._so_far]  # the top, and then each row of totals
        self._totals: list[tuple[np.ndarray, list[str]]] = []  # each one's numbers and cells

    def add(self, block: pa.Table, rows_of_totals: list[int]) -> None:
        numeric_table = NumericTable(block.select(self._positions))
        values = np.empty((len(block), len(self._positions)), order="F")
        for position in range(len(self._positions)):
            values[:, position] = numeric_table.values(position)
        start = 0
        for row in rows_of_totals:
            self._add_data(values[start:row])
            self._up_to.append(self._so_far)
            self._totals.append((values[row].copy(), numeric_table.row(row)))
            start = row + 1
        self._add_data(values[start:])

    def _add_data(self, values: np.ndarray) -> None:
        self._so_far = self._so_far + np.array([np.nansum(values, axis=0), np.isfinite(values).sum(axis=0)])

    def adds_up(self, number: int, caption: str) -> bool:
        """Whether the row of totals with this number, from 0, sums up or averages the rows just above it or below."""
        values, cells = self._totals[number]
        neighbours = self._up_to[max(0, number - MOST_GROUPS) : number + MOST_GROUPS]
        other_ends = np.array([self._up_to[0], *neighbours, self._so_far])
        spans = other_ends - self._up_to[number + 1]
        sums = spans[:, 0] * np.sign(spans[:, 1])
        counts = np.abs(spans[:, 1])
        means = sums / np.maximum(counts, 1)
        is_sum = is_close(values, sums) & (values != 0)
        is_mean = (np.abs(values - means) <= list(map(_rounding_error, cells))) & (counts > 0)
        matches = (is_sum | is_mean).sum(axis=1)
        filled = np.isfinite(values).sum()
        if re.match(MEAN, caption, re.IGNORECASE):
            return bool(filled > 1 and (matches == filled).any())
        needed = np.where((counts > 1).any(axis=1), filled / 2, filled)  # a single row is often like its neighbour
        return bool((is_sum.any(axis=1) & (matches >= needed)).any())


def subtotals(numeric_table: NumericTable) -> list[int]:
    """The rows that cut the whole table into groups, and that each sum up the group above them, or the one below."""
    table = numeric_table.table.select(numeric_table.number_columns()[:SUMMED_COLUMNS])
    if not table.num_columns:
        return []
    rows = np.arange(len(table))
    first_rows = _matrix(table[:LONGEST_GROUP])
    last_rows = first_rows if len(table) <= LONGEST_GROUP else _matrix(table[len(table) - LONGEST_GROUP :])
    for direction, near_rows in ((1, first_rows), (-1, last_rows[::-1])):
        for start in (0, 1):  # a grand total may come first
            if not _first_sum(near_rows[start:]):
                continue
            ends = _group_ends(_matrix(table)[::direction], start)
            if ends:
                return rows[::direction][ends].tolist()
    return []


def _size_of_first_group(values: np.ndarray) -> int:
    """Search the first few rows before all that a group may have, which is slower."""
    return _first_sum(values[:SAMPLE_ROWS]) or _first_sum(values[:LONGEST_GROUP])


def _group_ends(values: np.ndarray, start: int) -> list[int]:
    """The rows that sum up the group above them, or the last few groups. Unless they reach the foot, it is chance."""
    ends: list[int] = []
    higher_totals = []
    is_sum = []  # for each group and column
    small_groups = 0  # in a row
    while size := _size_of_first_group(values[start:]):
        small_groups = small_groups + 1 if size < FEWEST_TERMS else 0
        if small_groups > MOST_SMALL_GROUPS:
            return []
        group = np.nan_to_num(values[start : start + size])
        ends.append(start + size)
        has_terms = np.count_nonzero(group, axis=0) >= FEWEST_TERMS
        is_sum.append(has_terms & is_close(values[ends[-1]], group.sum(axis=0)))
        start += size + 1
        of_last_groups = np.nancumsum(values[ends[: -MOST_GROUPS - 1 : -1]], axis=0)[1:]
        while start < len(values) and _are_sums(values[start], of_last_groups).any():
            higher_totals.append(start)
            start += 1
    longest_group = np.diff(ends, prepend=0).max(initial=0)  # the last may lack its subtotal
    if len(ends) < 2 or len(values) - start > longest_group + END_ROWS:
        return []
    data = np.delete(values, ends + higher_totals, axis=0)
    is_new = [~np.isin(sums, column) for sums, column in zip(values[ends].T, data.T, strict=True)]
    return ends + higher_totals if np.sum(np.transpose(is_sum) & is_new) >= FEWEST_SUBTOTALS else []


def _first_sum(values: np.ndarray) -> int:
    """The first row that sums up all above it, or 0 if there is none."""
    is_sum = _are_sums(values[1:], np.nancumsum(values[:-1], axis=0))
    return int(is_sum.argmax()) + 1 if is_sum.any() else 0


def _are_sums(values: np.ndarray, sums: np.ndarray) -> np.ndarray:
    """Per row: whether more of its numbers are those sums than are not. A sum of 0 shows nothing."""
    is_sum = is_close(values, sums)
    return (is_sum & (values != 0)).sum(axis=-1) > (~is_sum & ~np.isnan(values)).sum(axis=-1)


def _matrix(table: pa.Table) -> np.ndarray:
    return np.column_stack([_numbers_in(column) for column in table.columns])


def _numbers_in(column: Cells) -> np.ndarray:
    """Each cell's number, or NaN. So is one that is too large to sum up."""
    values = numbers.parse_plain_with_gaps(column)
    if values is None:
        encoded = as_texts(column).dictionary_encode()
        texts = numbers.normalised(encoded.dictionary)
        decimal = "," if numbers.proven_decimal_marks(texts) == {","} else "."
        texts = pc.if_else(numbers.match_decimal_mark(texts, decimal), texts, None)
        values = numbers.parse(texts, decimal)[encoded.indices.to_numpy()]
    return np.where(np.abs(values) < 1e300 / max(1, len(values)), values, np.nan)
