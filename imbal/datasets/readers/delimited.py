"""How a delimited text is written: as CSV or TSV, with UCI's runs of blanks, or by R or a database shell."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from statistics import mode

import numpy as np
import pyarrow.compute as pc

from imbal.datasets.file_options import FileOptions
from imbal.datasets.names import find_name
from imbal.datasets.parsing import numbers
from imbal.datasets.readers.csv_parser import UNUSED_CHARACTER, Dialect, parse, widths_of
from imbal.datasets.readers.decoding import name_the_encoding
from imbal.datasets.readers.file_cells import Cells, FileCells
from imbal.datasets.readers.grids import CellGrid, first_records
from imbal.datasets.readers.table_finding import HEAD, GridSource, is_data, table_blocks
from imbal.errors import InputError
from imbal.messages.questions import Answer, Question, ask

# In order of preference: a file with semicolons may also have as many decimal commas on every line.
SEPARATOR_NAMES = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "blanks"}
SAMPLE_CHARACTERS = 4_000_000  # in which each separator is tried. It bounds the cost where the lines are very long
C45_COMMENT = re.compile(r"\|.*")
RULE = re.compile(r"(?=.*(---|-\+-))[-+|:,;\s]+")  # under the header, as psql, sqlcmd and Markdown draw it
SHELL_FOOTER = re.compile(r"^(\(\d+ rows?( affected)?\)|\d+ rows? in set.*|\+-[-+]+)$", re.MULTILINE)


def read(name: str, pieces: Iterator[str], options: FileOptions, in_blocks: bool) -> Iterator[FileCells]:
    """The table in a text, whose first lines show how it is written."""
    head = next(pieces, "")
    if "\0" in head[:100]:
        raise InputError(f"{name} has NUL characters (byte 0). Remove them if they are strays. {name_the_encoding()}")
    lines = head[:SAMPLE_CHARACTERS].split("\n", HEAD)[:HEAD]
    rules = _rules(lines)
    lines = [line for number, line in enumerate(lines, 1) if number not in rules]
    has_comments = options.sep in (None, ",") and _has_c45_comments(name, lines)
    remarks = C45_COMMENT if has_comments else SHELL_FOOTER if rules else None

    def without_remarks(text: str) -> str:
        return remarks.sub("", text) if remarks else text

    sample = without_remarks("\n".join(lines))
    dialect = _dialect(sample, options)
    if options.header is None and _has_row_names(sample, dialect):
        head = f'""{dialect.separator}{head}'  # as R's write.csv heads them
    usual_width = mode(widths_of(sample, dialect) or [1])
    parsed = parse(name, map(without_remarks, chain([head], pieces)), dialect, usual_width)

    def grids_of_rows(grids: list[CellGrid]) -> list[CellGrid]:
        if options.quote is None:
            _ask_about_stray_quotes(name, grids, dialect.separator)
        return [grid.keep(~np.isin(grid.lines, rules)) for grid in grids]

    read_as = f"a table separated by {SEPARATOR_NAMES.get(dialect.separator, repr(dialect.separator))}"
    for file_cells in table_blocks(GridSource(name, "line", read_as), map(grids_of_rows, parsed), options, in_blocks):
        if file_cells.cells.num_columns > 1:
            file_cells.separator = dialect.separator
        if rules:
            file_cells.reading.append(f"skipped the dashes at line {rules[-1]}")
        if has_comments:
            file_cells.warnings.append(f"skipped what follows a | in {name}, as C4.5's comments")
        yield file_cells


def _dialect(sample: str, options: FileOptions) -> Dialect:
    """Unless the user names it, the separator is the one that gives the most lines an equal number of cells."""
    quote = "" if options.quote == "none" else options.quote or '"'
    if options.sep:
        return Dialect(options.sep, quote)
    first_line = sample.partition("\n")[0]
    if options.only_column and find_name(options.only_column, [first_line.strip().strip('"')]):
        return Dialect(UNUSED_CHARACTER, quote)
    agreement = {}
    for separator in SEPARATOR_NAMES:
        dialect = Dialect(separator, quote)
        if _has_row_names(sample, dialect):
            return dialect
        widths = Counter(widths_of(sample, dialect))
        usual = max(widths, key=lambda width: (widths[width], width), default=1)
        agreement[separator] = widths[usual] / widths.total() if usual > 1 else 0.0
    blanks = agreement.pop(" ")
    best = max(agreement, key=agreement.__getitem__)
    if agreement[best] < 0.5 and blanks > 0.8:  # blanks also stand inside texts
        return Dialect(" ", quote)
    return Dialect(best if agreement[best] else ",", quote)


def _has_row_names(sample: str, dialect: Dialect) -> bool:
    """Whether it is as R's write.table has it: each row starts with its own quoted name, which the header lacks."""
    if not re.match(r'".*"\n"', sample):
        return False
    try:
        header, *rows = [cells for _, cells in first_records(next(parse("", [sample], dialect, 1)), HEAD)] or [[]]
    except InputError:  # its quotes do not fit this separator
        return False
    if {len(row) for row in rows} != {len(header) + 1} or not any(row[-1] for row in rows):
        return False
    names = [row[0] for row in rows]
    # Otherwise the first line may be a title, and the second the header.
    starts_with_data = names[0].isdecimal() or is_data(rows[0], rows[1:])
    return starts_with_data and len(set(names)) == len(names)


def _rules(lines: list[str]) -> list[int]:
    """The numbers of the lines of dashes: under the header and, in a box, above it."""
    rules = [number for number, line in enumerate(lines[:3], 1) if RULE.fullmatch(line)]
    return rules if rules in ([2], [1, 3]) else []


def _has_c45_comments(name: str, lines: list[str]) -> bool:
    """Whether the file is C4.5's, by its ending or its full stops, and a table of commas without its bars."""
    rows = [line.partition("|")[0].strip() for line in lines]
    is_named_so = bool(re.search(r"\.(data|test)(\.\w+)?$", name)) and not any('"' in line for line in lines)
    stops_before_bars = sum(row.endswith(".") and "|" in line for row, line in zip(rows, lines, strict=True))
    ends_rows_so = 2 * stops_before_bars > len(lines)
    commas = {row.count(",") for row in rows[:-1] if row}  # the last line may be cut off
    is_table = len(commas) == 1 and min(commas) > (0 if ends_rows_so else 1)
    return (is_named_so or ends_rows_so) and is_table and any("|" in line for line in lines)


def _ask_about_stray_quotes(name: str, grids: list[CellGrid], separator: str) -> None:
    """Two quotes that were not meant as such, as in "5 inch and 7", make one value of all the rows between them."""
    for grid in grids:
        may_be_tall = np.diff(grid.lines, append=np.inf) > 1
        for line, cells in grid.keep(may_be_tall).records():
            if _holds_rows(cells, separator, grid):
                doubt = f"{name}, line {line}: a quoted value runs over lines that look like rows"
                rows = Answer("they are rows, and the file quotes no values", {"quote": "none"})
                mixed = Answer("only this quote is a stray", {}, mend='put " around its value, and write it twice')
                ask(Question(doubt, (rows, mixed, Answer("they are one value", {"quote": '"'}))))
                return


def _holds_rows(cells: list[str], separator: str, grid: CellGrid) -> bool:
    """Whether, without the quotes, each line of these cells would be a row like the others of the grid."""
    rows = [line.split(separator) for line in separator.join(cells).split("\n") if line]
    if len(cells) == 1 or len(rows) == 1 or any(len(row) != len(cells) for row in rows):
        return False
    is_like_rows = separator == "\t"  # prose may well have as many commas on each line, but no tabs
    for written, column in zip(zip(*rows, strict=True), grid.cells.columns, strict=True):
        values = {cell.strip() for cell in written} - {"", *numbers.GAPS}
        kinds = set(map(numbers.is_number, values))
        if len(kinds) > 1 and _is_mostly_numbers(column):  # a column of words may well have a size such as 5"
            return False
        is_like_rows |= kinds == {True} or (bool(values) and all(pc.index(column, v).as_py() >= 0 for v in values))
    return is_like_rows


def _is_mostly_numbers(column: Cells) -> bool:
    are_numbers = [numbers.is_number(cell.strip()) for cell in column[: numbers.PROBE_ROWS].to_pylist() if cell]
    return 2 * sum(are_numbers) >= len(are_numbers)
