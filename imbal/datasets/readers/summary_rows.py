"""Leave out the rows within a table that are no data: totals, notes at its foot, and units under its header.

What the table does not prove raises a question, and only if the row is also unlike the data.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from imbal.datasets.file_options import FileOptions
from imbal.datasets.names import find_name
from imbal.datasets.parsing import dates, numbers
from imbal.datasets.readers.file_cells import Cells, FileCells, as_texts, is_numeric
from imbal.datasets.readers.totals import SUMMARY, NumericTable, RunningSums, subtotals, totals_at_ends
from imbal.errors import counted
from imbal.messages.questions import Answer, Question, ask

CAPTION = rf"(?i)^({SUMMARY})(\s*\(.*\))?:?$"
CAPTION_COLUMNS = 2  # from the left. In the first row and the last, a caption may stand anywhere
MOST_COLUMNS = 200  # that are looked at, beside the last
FEWEST_ROWS = 2  # of data, above a note or beside totals
NO_ROWS = "none"  # as `skip`: the rows in doubt are data

Captions = dict[tuple[int, str], list[int]]  # the rows of each, by its column's position and its text


class _CaptionedRow(NamedTuple):
    """A new row with a cell such as "Total"."""

    caption: str
    place: str
    is_scored: bool


def without_summary_rows(blocks: Iterator[FileCells], options: FileOptions) -> Iterator[FileCells]:
    """The blocks of one table. A training table is a single block."""
    blocks = (_without_skipped(file_cells, options) for file_cells in blocks)
    if options.is_for_scoring:
        return _new_rows(blocks, options)
    return (_training_rows(file_cells, options) for file_cells in blocks)


def _without_skipped(file_cells: FileCells, options: FileOptions) -> FileCells:
    for text in options.skip:
        if text != NO_ROWS:
            rows = np.flatnonzero(_rows_with(file_cells.cells.columns, text))
            file_cells = _without(file_cells, rows.tolist(), f"with {text!r}")
    return file_cells


def _training_rows(file_cells: FileCells, options: FileOptions) -> FileCells:
    if len(file_cells.cells) <= FEWEST_ROWS or file_cells.cells.num_columns < 2:
        return file_cells
    file_cells = _without_notes(file_cells, options)
    file_cells = _without_units(file_cells, options)
    file_cells = _without(file_cells, subtotals(_numeric_table(file_cells)), "of totals")
    numeric_table = _numeric_table(file_cells)
    totals = totals_at_ends(numeric_table)
    doubtful = [] if NO_ROWS in options.skip else _ask_about_captions(file_cells, numeric_table, totals, options)
    return _without(file_cells, totals + doubtful, "of totals")


def _new_rows(blocks: Iterator[FileCells], options: FileOptions) -> Iterator[FileCells]:
    """Every new row is scored, be it totals, unless its caption stands where the model needs a number.

    Such a row must add up, which is known at the end of the file. So the last block waits for that check.
    """
    sums = None
    found: list[_CaptionedRow] = []
    for file_cells, following in pairwise(chain(blocks, [None])):
        assert file_cells is not None
        if following is None:
            file_cells = _without_notes(file_cells, options)
        captioned = _captioned_rows(file_cells, options)
        found += captioned.values()
        if len(file_cells.cells) and (found or following is not None):
            sums = sums or RunningSums(_numeric_table(file_cells))
            sums.add(file_cells.cells, list(captioned))
        if sums and following is None:
            _check_totals(found, sums, file_cells.warnings)
        yield _without(file_cells, [row for row, each in captioned.items() if not each.is_scored], "of totals")


def _captioned_rows(file_cells: FileCells, options: FileOptions) -> dict[int, _CaptionedRow]:
    """By their numbers in the block, in order."""
    if not len(file_cells.cells) or file_cells.cells.num_columns < 2:
        return {}
    numeric_table = _numeric_table(file_cells)
    needs_number = _positions(numeric_table.table, options.number_columns)
    captioned: dict[int, _CaptionedRow] = {}
    for (position, caption), rows in _captions(numeric_table, options).items():
        for row in rows:
            if position in needs_number or row not in captioned:
                captioned[row] = _CaptionedRow(caption, file_cells.place(row), is_scored=position not in needs_number)
    return dict(sorted(captioned.items()))


def _check_totals(found: list[_CaptionedRow], sums: RunningSums, warnings: list[str]) -> None:
    """Ask about a row that was skipped and does not add up. Warn of one that was scored and does."""
    checked = set()
    for number, (caption, place, is_scored) in enumerate(found):
        if not is_scored and not sums.adds_up(number, caption):
            doubt = f"{place}: {caption!r} stands where the model needs a number"
            ask(Question(doubt, (Answer("the row is no data", {"skip": caption}),)))
        if is_scored and caption not in checked and sums.adds_up(number, caption):
            warnings.append(f"scored {place}, though it looks like a row of totals")
        checked.add(caption)


def _numeric_table(file_cells: FileCells) -> NumericTable:
    last = file_cells.cells.num_columns - 1
    return NumericTable(file_cells.cells.select([*range(min(MOST_COLUMNS, last)), last]))


def _without(file_cells: FileCells, rows: list[int], what: str) -> FileCells:
    if not rows:
        return file_cells
    which = f"{counted(len(rows), 'row')} {what}, first" if len(rows) > 1 else f"a row {what}"
    file_cells.warnings.append(f"skipped {which} at {file_cells.place(min(rows))}")
    return file_cells.keep(~np.isin(np.arange(len(file_cells.cells)), rows))


def _without_notes(file_cells: FileCells, options: FileOptions) -> FileCells:
    """The table without the sentences that stand alone in its last rows. A new row stays if the model can read it."""
    if options.is_for_scoring:
        may_hold_notes = 0 in _positions(file_cells.cells, options.number_columns)
    else:
        may_hold_notes = 0 not in _positions(file_cells.cells, options.word_columns)
    while (
        may_hold_notes
        and file_cells.cells.num_columns > 2
        and len(file_cells.cells)
        and file_cells.numbers[-1] >= FEWEST_ROWS
    ):
        last = len(file_cells.cells) - 1
        note, *others = _numeric_table(file_cells).row(last)
        is_sentence = " " in note and not numbers.is_number(note) and not dates.forms_of(note)
        may_be_cut_value = options.is_for_scoring and note[:1].isdigit()
        if any(others) or not is_sentence or may_be_cut_value or _rows_with([file_cells.cells[0]], note).sum() > 1:
            break
        file_cells = _without(file_cells, [last], f"with the note {note[:40]!r}")
    return file_cells


def _without_units(file_cells: FileCells, options: FileOptions) -> FileCells:
    """Ask about a first row that has no number, and words above most columns of numbers."""
    numeric_table = _numeric_table(file_cells)
    first = numeric_table.row(0)
    if file_cells.headerless or any(map(numbers.is_number, first)) or not _labelled(file_cells, [0], options):
        return file_cells
    gaps = {*numbers.MISSING, *map(str.lower, options.missing)}
    below = NumericTable(numeric_table.table[1:])
    numeric = sorted(set(below.number_columns(share=1)) - _positions(numeric_table.table, options.word_columns))
    words = [first[position] for position in numeric if first[position].lower() not in gaps]
    if not words or 2 * len(words) < len(numeric) or _rows_with(file_cells.cells.columns, words[0]).sum() > 1:
        return file_cells
    answers = (
        Answer("it gives the units", {"skip": words[0]}),
        Answer("it is the real header", {"header": int(file_cells.lines[0])}),
        Answer("its words stand for no value", {"missing": list(dict.fromkeys(words))}),
    )
    ask(
        Question(
            f"{file_cells.place(0)}: this row has words, such as {words[0]!r}, where the others have numbers", answers
        )
    )
    return _without(file_cells, [0], "of units")


def _captions(numeric_table: NumericTable, options: FileOptions) -> Captions:
    """The cells that say no more than "Total" or the like."""
    table = numeric_table.table
    ends = zip(numeric_table.row(0), numeric_table.row(len(table) - 1), strict=True)
    searched = {position for position, cells in enumerate(ends) if any(re.match(CAPTION, cell) for cell in cells)}
    searched |= set(range(CAPTION_COLUMNS))
    captions = defaultdict(list)
    for position in sorted(searched - _positions(table, options.word_columns)):
        column = table.column(position)
        if not is_numeric(column):
            is_caption = pc.match_substring_regex(column, CAPTION).to_numpy()
            for row, caption in zip(np.flatnonzero(is_caption), column.filter(is_caption).to_pylist(), strict=True):
                captions[position, caption].append(int(row))
    return captions


def _ask_about_captions(
    file_cells: FileCells, numeric_table: NumericTable, totals: list[int], options: FileOptions
) -> list[int]:
    """Ask about each caption whose rows are all unlike the data, and return those rows."""
    captions = _captions(numeric_table, options)
    is_data = ~np.isin(
        np.arange(len(file_cells.cells)), [*totals, *(row for rows in captions.values() for row in rows)]
    )
    doubtful = []
    for (_, caption), rows in captions.items():
        rows = _labelled(file_cells, [row for row in rows if row not in totals], options)
        if 0 < len(rows) < is_data.sum() and _are_unlike_data(numeric_table, rows, is_data):
            place = file_cells.place(rows[0])
            doubt = f"{place}: the row {caption!r} looks like a summary, but its numbers do not prove it"
            ask(Question(doubt, (Answer("it is no data", {"skip": caption}), Answer("it is data", {"skip": NO_ROWS}))))
            doubtful += rows
    return doubtful


def _labelled(file_cells: FileCells, rows: list[int], options: FileOptions) -> list[int]:
    """Those of the rows that have a label. Another does no harm, as training leaves it out."""
    target = min(_positions(file_cells.cells, [options.target or ""]), default=file_cells.cells.num_columns - 1)
    labels = as_texts(file_cells.cells[target].take(np.array(rows, int))).to_pylist()
    return [row for row, label in zip(rows, labels, strict=True) if label]


def _are_unlike_data(numeric_table: NumericTable, rows: list[int], is_data: np.ndarray) -> bool:
    """Whether each row has a number beyond the range of the data, or lacks a value that every row of data has."""
    is_unlike = np.zeros(len(rows), bool)
    numeric = numeric_table.number_columns()
    for position, column in enumerate(numeric_table.table.columns):
        if position in numeric:
            values = numeric_table.values(position)
            is_gap = np.isnan(values)
            is_unlike |= values[rows] < np.fmin.reduce(values[is_data])
            is_unlike |= values[rows] > np.fmax.reduce(values[is_data])
        else:
            is_gap = _rows_with([column], "")
        is_unlike |= is_gap[rows] & ~is_gap[is_data].any()
    return bool(is_unlike.all())


def _rows_with(columns: Sequence[Cells], text: str) -> np.ndarray:
    """Which rows have this text in one of the columns."""
    return np.any([pc.equal(as_texts(column), text).to_numpy(zero_copy_only=False) for column in columns], axis=0)


def _positions(table: pa.Table, names: Sequence[str]) -> set[int]:
    titles = table.column_names
    exact = set(titles)
    found = {name if name in exact else find_name(name, titles) for name in names if name}
    return {position for position, title in enumerate(titles) if title in found}
