"""Leave out the rows within a table that are no data: totals, notes at its foot, and units under its header.

What the table does not prove raises a question, and only if the row is also unlike the data.
"""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from imbal.datasets.file_options import FileOptions
from imbal.datasets.names import find_name
from imbal.datasets.parsing import dates, numbers
from imbal.datasets.readers.file_cells import Cells, FileCells, as_texts, is_numeric
from imbal.datasets.readers.totals import SUMMARY, Figures, subtotals, totals_at_ends
from imbal.errors import counted
from imbal.messages.questions import Answer, Question, ask

CAPTION = rf"(?i)^({SUMMARY})(\s*\(.*\))?:?$"
CAPTION_COLUMNS = 2  # from the left. In the first row and the last, a caption may stand anywhere
MOST_COLUMNS = 200  # that are looked at, beside the last
NO_ROWS = "none"  # as `skip`: the rows in doubt are data

Captions = dict[tuple[int, str], list[int]]  # the rows of each, by its column's position and its text


def without_summary_rows(raw: FileCells, options: FileOptions) -> FileCells:
    if not raw.cells.num_columns:
        return raw
    for text in [text for text in options.skip if text != NO_ROWS]:
        raw = _without(raw, np.flatnonzero(_rows_with(raw.cells.columns, text)).tolist(), f"with {text!r}")
    if len(raw.cells) < 3 or raw.cells.num_columns == 1:
        return raw
    raw = _without_notes(raw, options)
    if options.is_for_scoring:
        return _without_unreadable_totals(raw, options)
    raw = _without_units(raw, options)
    raw = _without(raw, subtotals(_figures(raw)), "of totals")
    figures = _figures(raw)
    totals = totals_at_ends(figures)
    doubtful = [] if NO_ROWS in options.skip else _ask_about_captions(raw, figures, totals, options)
    return _without(raw, totals + doubtful, "of totals")


def _figures(raw: FileCells) -> Figures:
    last = raw.cells.num_columns - 1
    return Figures(raw.cells.select([*range(min(MOST_COLUMNS, last)), last]))


def _without(raw: FileCells, rows: list[int], what: str) -> FileCells:
    if not rows:
        return raw
    which = f"{counted(len(rows), 'row')} {what}, first" if len(rows) > 1 else f"a row {what}"
    raw.warnings.append(f"skipped {which} at {raw.place(min(rows))}")
    return raw.keep(~np.isin(np.arange(len(raw.cells)), rows))


def _without_notes(raw: FileCells, options: FileOptions) -> FileCells:
    """The table without the sentences that stand alone in its last rows. A new row stays if the model can read it."""
    if options.is_for_scoring:
        may_hold_notes = 0 in _positions(raw.cells, options.number_columns)
    else:
        may_hold_notes = 0 not in _positions(raw.cells, options.word_columns)
    while may_hold_notes and len(raw.cells) > 2 and raw.cells.num_columns > 2:
        last = len(raw.cells) - 1
        note, *others = _figures(raw).row(last)
        is_sentence = " " in note and not numbers.is_number(note) and not dates.forms_of(note)
        may_be_cut_value = options.is_for_scoring and note[:1].isdigit()
        if any(others) or not is_sentence or may_be_cut_value or _rows_with([raw.cells[0]], note).sum() > 1:
            break
        raw = _without(raw, [last], f"with the note {note[:40]!r}")
    return raw


def _without_units(raw: FileCells, options: FileOptions) -> FileCells:
    """Ask about a first row that has no number, and words above most columns of numbers."""
    figures = _figures(raw)
    first = figures.row(0)
    if raw.headerless or any(map(numbers.is_number, first)) or not _labelled(raw, [0], options):
        return raw
    gaps = {*numbers.MISSING, *map(str.lower, options.missing)}
    below = Figures(figures.table[1:])
    numeric = sorted(set(below.number_columns(share=1)) - _positions(figures.table, options.word_columns))
    words = [first[position] for position in numeric if first[position].lower() not in gaps]
    if not words or 2 * len(words) < len(numeric) or _rows_with(raw.cells.columns, words[0]).sum() > 1:
        return raw
    answers = (
        Answer("it gives the units", {"skip": words[0]}),
        Answer("it is the real header", {"header": int(raw.lines[0])}),
        Answer("its words stand for no value", {"missing": list(dict.fromkeys(words))}),
    )
    ask(Question(f"{raw.place(0)}: this row has words, such as {words[0]!r}, where the others have numbers", answers))
    return _without(raw, [0], "of units")


def _without_unreadable_totals(raw: FileCells, options: FileOptions) -> FileCells:
    """Every new row is scored, be it totals, unless its caption stands where the model needs a number."""
    figures = _figures(raw)
    needs_number = _positions(figures.table, options.number_columns)
    captions = _captions(figures, options)
    totals = {*totals_at_ends(figures), *subtotals(figures)} if captions else set()
    unreadable = []
    for (position, caption), rows in captions.items():
        if position in needs_number:
            if not totals.issuperset(rows):
                doubt = f"{raw.place(rows[0])}: {caption!r} stands where the model needs a number"
                ask(Question(doubt, (Answer("the row is no data", {"skip": caption}),)))
            unreadable += rows
        elif rows[0] in totals or rows == [len(raw.cells) - 1]:
            raw.warnings.append(f"scored {raw.place(rows[0])}, though it looks like a row of totals")
    return _without(raw, unreadable, "of totals")


def _captions(figures: Figures, options: FileOptions) -> Captions:
    """The cells that say no more than "Total" or the like."""
    table = figures.table
    ends = zip(figures.row(0), figures.row(len(table) - 1), strict=True)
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


def _ask_about_captions(raw: FileCells, figures: Figures, totals: list[int], options: FileOptions) -> list[int]:
    """Ask about each caption whose rows are all unlike the data, and return those rows."""
    captions = _captions(figures, options)
    is_data = ~np.isin(np.arange(len(raw.cells)), [*totals, *(row for rows in captions.values() for row in rows)])
    doubtful = []
    for (_, caption), rows in captions.items():
        rows = _labelled(raw, [row for row in rows if row not in totals], options)
        if 0 < len(rows) < is_data.sum() and _are_unlike_data(figures, rows, is_data):
            doubt = f"{raw.place(rows[0])}: the row {caption!r} looks like a summary, but its numbers do not prove it"
            ask(Question(doubt, (Answer("it is no data", {"skip": caption}), Answer("it is data", {"skip": NO_ROWS}))))
            doubtful += rows
    return doubtful


def _labelled(raw: FileCells, rows: list[int], options: FileOptions) -> list[int]:
    """Those of the rows that have a label. Another does no harm, as training leaves it out."""
    target = min(_positions(raw.cells, [options.target or ""]), default=raw.cells.num_columns - 1)
    labels = as_texts(raw.cells[target].take(np.array(rows, int))).to_pylist()
    return [row for row, label in zip(rows, labels, strict=True) if label]


def _are_unlike_data(figures: Figures, rows: list[int], is_data: np.ndarray) -> bool:
    """Whether each row has a number beyond the range of the data, or lacks a value that every row of data has."""
    is_unlike = np.zeros(len(rows), bool)
    numeric = figures.number_columns()
    for position, column in enumerate(figures.table.columns):
        if position in numeric:
            values = figures.values(position)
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
