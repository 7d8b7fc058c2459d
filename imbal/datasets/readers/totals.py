"""The rows at a table's foot that are no data: totals and notes."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from imbal.datasets import dates, numbers
from imbal.datasets.file_options import FileOptions
from imbal.datasets.names import find_name
from imbal.datasets.readers.file_cells import Cells, FileCells, as_texts, is_numeric

TOTAL = re.compile(
    r"(grand |sub)?(totals?|sum|summe|gesamt|average|mean)(\s*\(.*\)|\s+\S+)?:?|合计|总计|總計", re.IGNORECASE
)


def without_foot(raw: FileCells, options: FileOptions, is_whole: bool = True) -> FileCells:
    """The table without the totals and notes at its end. A new row goes only if the model could not read it.

    Where these are only the table's last rows, its totals cannot be checked against them.
    """
    while len(raw.cells) > 2:
        last = _LastRow(raw.cells, options.word_columns)
        place = raw.place(len(raw.cells) - 1)
        if options.is_for_scoring and last.caption not in _positions(raw.cells, options.number_columns):
            if last.is_called_totals and (last.sums_up() or not is_whole):
                raw.warnings.append(f"scored {place}, though it looks like a row of totals")
            break
        if last.is_called_totals or last.sums_up():
            raw.warnings.append(f"skipped a row of totals at {place}")
        elif last.is_note:
            raw.warnings.append(f"skipped the note {last.cells[0][:40]!r} at {place}")
        else:
            break
        raw = raw.keep(np.arange(len(raw.cells)) < len(raw.cells) - 1)
    return raw


class _LastRow:
    """The signs that a table's last row is no data. In the `word_columns`, no word is such a sign."""

    def __init__(self, table: pa.Table, word_columns: Sequence[str]) -> None:
        self._table = table
        self.cells: list[str] = [as_texts(column[-1:])[0].as_py() for column in table.columns]
        free = _positions(table, word_columns)
        words = [position for position, cell in enumerate(self.cells) if cell and not numbers.is_number(cell)]
        all_are_new = all(position not in free and self._occurs_once(position) for position in words)
        first_word = self.cells[words[0]] if words and all_are_new else ""
        stands_alone = words == [0] and len(self.cells) > 2 and not any(self.cells[1:])

        self.is_called_totals = len(self.cells) > 1 and bool(TOTAL.fullmatch(first_word))
        self.is_note = stands_alone and " " in first_word and not dates.forms_of(first_word)
        self.caption = words[0] if self.is_called_totals or self.is_note else None  # the position of that word

    def _occurs_once(self, position: int) -> bool:
        return pc.sum(pc.equal(as_texts(self._table.column(position)), self.cells[position])).as_py() == 1

    def sums_up(self) -> bool:
        """Whether its numbers, two or more, are the sums of three or more above each.

        One may be something else, such as a count of the rows.
        """
        sums = 0
        others = 0
        for column, cell in zip(self._table.columns, self.cells, strict=True):
            if not numbers.is_number(cell):
                continue
            values = _numbers_in(column)
            with np.errstate(over="ignore", invalid="ignore"):  # then it is no sum
                is_sum = len(values) and np.isclose(values[:-1].sum(), values[-1], rtol=1e-3)
            if not is_sum:
                others += 1
            elif np.count_nonzero(values[:-1]) >= 3 and values[-1] != 0:
                sums += 1
            if others > 1:
                return False
        return sums >= 2


def _positions(table: pa.Table, names: Sequence[str]) -> set[int]:
    titles = table.column_names
    exact = set(titles)
    found = {name if name in exact else find_name(name, titles) for name in names}
    return {position for position, title in enumerate(titles) if title in found}


def _numbers_in(cells: Cells) -> np.ndarray:
    filled = cells if is_numeric(cells) else cells.filter(pc.not_equal(cells, ""))
    values = numbers.plain(filled)
    if values is not None:
        return values[np.isfinite(values)]
    bare = numbers.bare(as_texts(cells))
    decimal = "," if numbers.marks_in(bare) == {","} else "."
    return numbers.parse(bare.filter(numbers.fits(bare, decimal)), decimal)
