"""CSV and TSV, UCI's files with runs of blanks, and tables as R and database shells write them."""

import csv
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from imbal.datasets import numbers
from imbal.datasets.file_options import FileOptions
from imbal.datasets.names import find_name, writable
from imbal.datasets.readers.archives import with_last
from imbal.datasets.readers.file_cells import FileCells
from imbal.datasets.readers.large_files import LINE, Lines, NeedsTexts
from imbal.datasets.readers.table_finding import HEAD, GridSource, Record, grid_blocks, is_data
from imbal.errors import InputError

# In order of preference: a file with semicolons may also have as many decimal commas on every line.
SEPARATOR_NAMES = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "blanks"}
NO_SEPARATOR = "\x1f"
PACK_ABOVE = 20_000_000  # characters
HEAD_CHARACTERS = 4_000_000
C45_COMMENT = re.compile(r"\|[^\r\n]*")
RULE = re.compile(r"(?=.*(---|-\+-))[-+|:,;\s]+")  # under the header, as psql, sqlcmd and Markdown draw it
ROW_COUNT = re.compile(r"\(\d+ rows?( affected)?\)|\d+ rows? in set.*")


def read(path: Path, text: str, options: FileOptions) -> FileCells:
    if options.may_pack and len(text) > PACK_ABOVE:
        with suppress(NeedsTexts):
            return next(read_blocks(path, [text], options, rows_to_pack=text.count("\n") + 2))
    return next(read_blocks(path, [text], options))


def read_blocks(
    path: Path, pieces: Iterable[str], options: FileOptions, cells_at_once: float = math.inf, rows_to_pack: int = 0
) -> Iterator[FileCells]:
    """The table in a text, a block of rows at a time. Its first piece of whole lines shows how it is written."""
    csv.field_size_limit(2**31 - 1)
    name = writable(str(path))
    texts = with_last(pieces)
    head, is_whole = next(texts, ("", True))
    has_comments = options.sep in (None, ",") and _has_c45_comments(path, head)
    rules = _rules(C45_COMMENT.sub("", head) if has_comments else head)

    def without_remarks(text: str, is_last: bool) -> str:
        text = C45_COMMENT.sub("", text) if has_comments else text
        return _without_row_count(text) if rules and is_last else text

    head = without_remarks(head, is_whole)
    separator = options.sep or _separator(head, options, rules)
    if options.header is None and _has_row_names(head, separator):
        head = f'""{separator}{head}'  # as R's write.csv heads them
    more = (_without_blanks_after_quotes(without_remarks(*piece), separator) for piece in texts)
    lines = Lines(_without_blanks_after_quotes(head, separator), separator, more)
    for raw in _table_blocks(name, lines, rules, options, cells_at_once, rows_to_pack):
        if has_comments:
            raw.warnings.append(f"skipped what follows a | in {name}, as C4.5's comments")
        yield raw


def _table_blocks(
    name: str, lines: Lines, rules: list[int], options: FileOptions, cells_at_once: float, rows_to_pack: int
) -> Iterator[FileCells]:
    read_as = f"a table separated by {SEPARATOR_NAMES.get(lines.separator, repr(lines.separator))}"
    swallowing: list[int] = []
    records = (record for record in _records(name, lines, swallowing) if record[0] not in rules)
    for raw in grid_blocks(GridSource(name, "line", read_as, lines, rows_to_pack), records, options, cells_at_once):
        if raw.cells.num_columns > 1:
            raw.separator = lines.separator
        if rules:
            raw.reading.append(f"skipped the dashes at line {rules[-1]}")
        if swallowing:
            raw.warnings.append(
                f"{name}, line {swallowing[0]}: a quoted value runs over lines that look like rows. If they are, "
                'put " around each value that holds a ", and write that one twice'
            )
        yield raw


def _reader(lines: Lines, strict: bool) -> Iterator[list[str]]:
    texts = (line.strip().replace("\t", " ") for line in lines) if lines.separator == " " else lines
    return csv.reader(texts, delimiter=lines.separator, skipinitialspace=True, strict=strict)


def _records(name: str, lines: Lines, swallowing: list[int]) -> Iterator[Record]:
    """Each row with its first line. `swallowing` collects the lines at which two stray quotes may have joined rows."""
    line = 1
    try:
        for cells in _reader(lines, strict=True):  # or a quote left open would swallow the rows after it
            if lines.taken > line and _holds_rows(cells, lines.separator):
                swallowing.append(line)
            yield line, cells
            line = lines.taken + 1
    except csv.Error:
        raise InputError(
            f'{name}, line {line}: a quoted value is not closed properly. Put " around the whole value, '
            'and write each " inside it twice.'
        ) from None


def _holds_rows(cells: list[str], separator: str) -> bool:
    """Whether, without the quotes, each line of this record would be a row, with its numbers in the same columns."""
    rows = [line.split(separator) for line in separator.join(cells).splitlines()]
    if len(cells) == 1 or any(len(row) != len(cells) for row in rows):
        return False
    number_columns = set()
    for position, column in enumerate(zip(*rows, strict=True)):
        kinds = {numbers.is_number(cell.strip()) for cell in column if cell.strip() not in ("", *numbers.GAPS)}
        if len(kinds) > 1:
            return False
        if kinds == {True}:
            number_columns.add(position)
    # Prose may well have as many commas on each line, but no tabs.
    return bool(number_columns) or separator == "\t"


def _first_rows(text: str, separator: str, strict: bool = False) -> list[list[str]]:
    rows = _reader(Lines(text[:HEAD_CHARACTERS], separator), strict)
    return list(islice(filter(None, rows), HEAD))


def _separator(text: str, options: FileOptions, rules: list[int]) -> str:
    """The separator that gives the most lines an equal number of fields, above one."""
    if options.only_column and _first_line_is(options.only_column, text):
        return NO_SEPARATOR
    if rules:
        lines = text[:HEAD_CHARACTERS].splitlines(keepends=True)
        text = "".join(line for number, line in enumerate(lines, 1) if number not in rules)
    agreement = {}
    for separator in SEPARATOR_NAMES:
        if _has_row_names(text, separator):
            return separator
        widths = Counter(map(len, _first_rows(text, separator)))
        usual = max(widths, key=lambda width: (widths[width], width), default=1)
        agreement[separator] = widths[usual] / widths.total() if usual > 1 else 0.0
    blanks = agreement.pop(" ")
    best = max(agreement, key=agreement.__getitem__)
    if agreement[best] < 0.5 and blanks > 0.8:  # blanks also stand inside texts
        return " "
    return best if agreement[best] else ","


def _first_line_is(name: str, text: str) -> bool:
    first = LINE.match(text)
    return bool(first and find_name(name, [first[0].strip().strip('"')]))


def _has_row_names(text: str, separator: str) -> bool:
    """Whether it is as R's write.table has it: each row starts with its own quoted name, which the header lacks."""
    if not re.match(r'"[^\n]*"\r?\n"', text):
        return False
    try:
        header, *rows = _first_rows(text, separator, strict=True)
    except csv.Error:
        return False
    if {len(row) for row in rows} != {len(header) + 1} or not any(row[-1] for row in rows):
        return False
    names = [row[0] for row in rows]
    # Otherwise the first line may be a title, and the second the header.
    starts_with_data = names[0].isdecimal() or is_data(rows[0], rows[1:])
    return starts_with_data and len(set(names)) == len(names)


def _rules(text: str) -> list[int]:
    """The numbers of the lines of dashes: under the header and, in a box, above it."""
    first_lines = islice(Lines(text, NO_SEPARATOR), 3)
    rules = [number for number, line in enumerate(first_lines, 1) if RULE.fullmatch(line)]
    return rules if rules in ([2], [1, 3]) else []


def _without_row_count(text: str) -> str:
    """A database shell's output without the last rule, and the count of rows, such as (3 rows)."""
    above, _, last = text.rstrip().rpartition("\n")
    is_box_end = last.startswith("+") and RULE.fullmatch(last)
    return _without_row_count(above) if ROW_COUNT.fullmatch(last) or is_box_end else text


def _without_blanks_after_quotes(text: str, separator: str) -> str:
    """The text without the blanks after quoted values. They are harmless, but a strict reader refuses them."""
    if separator == " " or '"' not in text or '" ' not in text:  # one character is the quicker to look for
        return text
    return re.sub(rf'("[^"]*")( +(?={re.escape(separator)}|\r|\n|$))?', r"\1", text)


def _has_c45_comments(path: Path, text: str) -> bool:
    """Whether the file is C4.5's, by its ending or its full stops, and a table of commas without its bars."""
    lines = text[:200_000].splitlines()[:HEAD]
    rows = [line.partition("|")[0].strip() for line in lines]
    is_named_so = bool({".data", ".test"} & set(path.suffixes)) and not any('"' in line for line in lines)
    stops_before_bars = sum(row.endswith(".") and "|" in line for row, line in zip(rows, lines, strict=True))
    ends_rows_so = 2 * stops_before_bars > len(lines)
    commas = {row.count(",") for row in rows[:-1] if row}  # the last line may be cut off
    is_table = len(commas) == 1 and min(commas) > (0 if ends_rows_so else 1)
    return (is_named_so or ends_rows_so) and is_table and "|" in text
