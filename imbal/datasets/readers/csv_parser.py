"""Delimited text as grids of cells. Arrow's reader splits every line, be the text small or large, tidy or ragged.

It takes one width at a time, forgives any use of quotes, and counts rows and not lines. This module makes up for that.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from imbal.datasets.readers.grids import CellGrid
from imbal.errors import InputError
from imbal.messages.option_hints import option

UNUSED_CHARACTER = "\x1f"
LONGEST_ROW = 20_000_000  # characters, after which an open quote is taken never to close


class Dialect(NamedTuple):
    separator: str  # a blank stands for any run of blanks and tabs
    quote: str = '"'  # or "" if no value is quoted

    @property
    def quoted_value(self) -> str:
        """Its pattern. Within it, a quote is written twice."""
        quote = re.escape(self.quote)
        return f"{quote}[^{quote}]*(?:{quote}{quote}[^{quote}]*)*{quote}"


def parse(name: str, pieces: Iterable[str], dialect: Dialect, usual_width: int) -> Iterator[list[CellGrid]]:
    """For each piece of whole lines, a grid for each width that its rows have."""
    first_line = 1
    unfinished = ""
    for piece in pieces:
        line_end = "" if piece.endswith("\n") else "\n"
        text, unfinished = _whole_rows(unfinished + piece + line_end, dialect)
        if text:
            line_count = text.count("\n")
            yield _grids(_unpadded(text, dialect), dialect, usual_width, first_line, line_count)
            first_line += line_count
        if len(unfinished) > LONGEST_ROW:
            break
    if unfinished:
        quote = dialect.quote
        raise InputError(
            f"{name}, line {first_line}: a quoted value is not closed properly. Put {quote} around the whole value, "
            f"and write each {quote} inside it twice. If the file quotes no values, add {option('quote', 'none')}."
        )


def widths_of(text: str, dialect: Dialect) -> list[int]:
    """The number of cells of each row that is not empty, in no particular order."""
    narrow, wider = _read(_unpadded(text + "\n", dialect), dialect, width=1)
    return [1 for cell in narrow[0].to_pylist() if cell] + [row.actual_columns for row in wider]


def _whole_rows(text: str, dialect: Dialect) -> tuple[str, str]:
    """The text up to the first row with a quote that is still open, or that closes within a value, and the rest."""
    if not dialect.quote or dialect.quote not in text:
        return text, ""
    separator = r" \t" if dialect.separator == " " else rf"\x{{{ord(dialect.separator):x}}}"
    unquoted = rf"[^ {re.escape(dialect.quote)}{separator}\n][^{separator}\n]*"
    value = rf" *(?:{dialect.quoted_value} *|{unquoted})?"
    rows = rf"\A(?:{value}(?:[{separator}]{value})*\n)*"
    rest = pc.replace_substring_regex(pa.scalar(text), rows, "").as_py()  # far quicker than Python's re
    return text[: len(text) - len(rest)], rest


def _unpadded(text: str, dialect: Dialect) -> str:
    """The text without blanks around quoted values and, where blanks separate, with one for each run."""
    quote = dialect.quote
    if dialect.separator == " ":
        quoted = rf"((?<!\S){dialect.quoted_value})" if quote and quote in text else "(^$)"
        return re.sub(rf"(?m){quoted}|^ +| +(?= |$)", r"\1", text.replace("\t", " "))
    if quote and quote in text and (f" {quote}" in text or f"{quote} " in text):
        return re.sub(rf"(?<![^{re.escape(dialect.separator)}\n]) *({dialect.quoted_value}) *", r"\1", text)
    return text


def _grids(text: str, dialect: Dialect, width: int, first_line: int, line_count: int) -> list[CellGrid]:
    columns, others = _read(text, dialect, width)
    is_usual = np.ones(len(columns[0]) + len(others), bool)
    is_usual[[row.number - 1 for row in others]] = False
    heights = np.ones(len(is_usual), int)
    if len(heights) < line_count:  # some values run over several lines
        heights[is_usual] += sum(pc.count_substring(column, "\n").to_numpy() for column in columns)
        heights[~is_usual] += np.array([row.text.count("\n") for row in others], int)
    lines = first_line + np.cumsum(heights) - heights

    grids = _with_empty_lines_apart(CellGrid.of(lines[is_usual], list(map(_trimmed, columns))), text, first_line)
    by_width = defaultdict(list)
    for row in others:
        by_width[row.actual_columns].append(row)
    for other_width, rows in by_width.items():
        columns, _ = _read("".join(f"{row.text}\n" for row in rows), dialect, other_width)
        grids.append(CellGrid.of(lines[[row.number - 1 for row in rows]], list(map(_trimmed, columns))))
    return grids


def _with_empty_lines_apart(grid: CellGrid, text: str, first_line: int) -> list[CellGrid]:
    """Arrow gives an empty line a cell for each column, as if it had the separators. It has only one cell."""
    is_empty = grid.blank_rows()
    if not is_empty.any():
        return [grid]
    written = text.split("\n")
    is_empty[is_empty] = [not written[line - first_line] for line in grid.lines[is_empty]]
    return [grid.keep(~is_empty), grid.keep(is_empty).with_width(1)]


def _read(text: str, dialect: Dialect, width: int) -> tuple[list[pa.ChunkedArray], list[csv.InvalidRow]]:
    """The columns of the rows that have this width, and the other rows."""
    if not dialect.separator.isascii():  # Arrow splits at a single byte
        stand_in = dialect._replace(separator=UNUSED_CHARACTER)
        columns, rest = _read(text.replace(dialect.separator, UNUSED_CHARACTER), stand_in, width)
        return [pc.replace_substring(column, UNUSED_CHARACTER, dialect.separator) for column in columns], rest
    others: list[csv.InvalidRow] = []

    def set_aside(row: csv.InvalidRow) -> str:
        others.append(row)
        return "skip"

    content = text.encode()
    types = dict.fromkeys(map(str, range(width)), pa.string())
    table = csv.read_csv(
        pa.BufferReader(content),
        csv.ReadOptions(column_names=list(types), use_threads=False, block_size=len(content) + 1),
        csv.ParseOptions(
            delimiter=dialect.separator,
            quote_char=dialect.quote or False,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        # Arrow would build a table of its words for null for each column, at 10 KB apiece.
        csv.ConvertOptions(column_types=types, check_utf8=False, null_values=[]),
    )
    return table.columns, others


def _trimmed(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Trimming is a twentieth of the time of reading, so it is spared where every byte is visible ASCII."""
    contents = (np.frombuffer(chunk.buffers()[2], np.int8) for chunk in column.chunks)
    if all(content.min(initial=127) > ord(" ") for content in contents):
        return column
    return pc.utf8_trim_whitespace(column)
