"""CSV, TSV, and UCI's files with runs of blanks."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from imbal.datasets.file_options import FileOptions
from imbal.datasets.names import find_name, writable
from imbal.datasets.readers.grid import HEAD, Record, Sheet, read_grid
from imbal.datasets.readers.lines import LINE, Lines
from imbal.datasets.readers.packing import NeedsTexts
from imbal.datasets.readers.raw import Raw
from imbal.errors import InputError

# In order of preference: a file with semicolons may also have as many decimal commas on every line.
NAMES = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "blanks"}
NO_SEPARATOR = "\x1f"
PACK_ABOVE = 20_000_000  # characters
C45_COMMENT = re.compile(r"\|[^\r\n]*")


def read(path: Path, text: str, options: FileOptions) -> Raw:
    csv.field_size_limit(2**31 - 1)
    if commented := options.sep in (None, ",") and _has_c45_comments(path, text):
        text = C45_COMMENT.sub("", text)
    separator = options.sep or (NO_SEPARATOR if _is_headed(text, options.only_column) else _separator(text))
    # Blanks after a quote are harmless, but a strict reader refuses them. One character is the quicker to look for.
    if '"' in text and '" ' in text and separator != " ":
        text = re.sub(rf'("[^"]*")( +(?={re.escape(separator)}|\r|\n|$))?', r"\1", text)
    raw = None
    if options.may_pack and len(text) > PACK_ABOVE:
        with suppress(NeedsTexts):
            raw = _table(writable(str(path)), Lines(text, separator), options, rows_to_pack=text.count("\n") + 1)
    raw = raw or _table(writable(str(path)), Lines(text, separator), options, rows_to_pack=0)
    if commented:
        raw.warnings.append(f"skipped what follows a | in {raw.name}, as C4.5's comments")
    return raw


def _table(name: str, lines: Lines, options: FileOptions, rows_to_pack: int) -> Raw:
    swallowing: list[int] = []
    read_as = f"a table separated by {NAMES.get(lines.separator, repr(lines.separator))}"
    sheet = Sheet(name, "line", read_as, lines, rows_to_pack)
    raw = read_grid(sheet, _records(name, lines, swallowing), options)
    if swallowing:
        raw.warnings.append(
            f"{name}, line {swallowing[0]}: a quoted value runs over lines that look like rows. If they are, "
            'put " around each value that holds a ", and write that one twice'
        )
    return raw


def _has_c45_comments(path: Path, text: str) -> bool:
    """Whether the file is C4.5's, by its ending or its full stops, and a table of commas without its bars."""
    lines = text[:200_000].splitlines()[:HEAD]
    is_named_so = bool({".data", ".test"} & set(path.suffixes)) and not any('"' in line for line in lines)
    ends_rows_so = 2 * sum(line.partition("|")[0].rstrip().endswith(".") and "|" in line for line in lines) > len(lines)
    commas = {row.count(",") for line in lines[:-1] if (row := line.partition("|")[0].strip())}
    is_table = len(commas) == 1 and min(commas) > (0 if ends_rows_so else 1)
    return (is_named_so or ends_rows_so) and is_table and "|" in text


def _is_headed(text: str, name: str | None) -> bool:
    """Whether the first line is this name alone."""
    return bool(name and (first := LINE.match(text)) and find_name(name, [first[0].strip().strip('"')]))


def _reader(lines: Lines, strict: bool) -> Iterator[list[str]]:
    texts = (line.strip().replace("\t", " ") for line in lines) if lines.separator == " " else lines
    return csv.reader(texts, delimiter=lines.separator, skipinitialspace=True, strict=strict)


def _records(name: str, lines: Lines, swallowing: list[int]) -> Iterator[Record]:
    """`swallowing` collects the lines at which two stray quotes may have joined rows."""
    line = 1
    try:
        for cells in _reader(lines, strict=True):  # or a quote left open would swallow the rows after it
            if lines.taken > line and _holds_rows(cells, lines.separator, lines.taken - line):
                swallowing.append(line)
            yield line, cells
            line = lines.taken + 1
    except csv.Error:
        raise InputError(
            f'{name}, line {line}: a quoted value is not closed properly. Put " around the whole value, '
            'and write each " inside it twice.'
        ) from None


def _holds_rows(cells: list[str], separator: str, line_breaks: int) -> bool:
    by_chance = separator != "\t" and len(cells) < 4  # prose has a comma or two on each line
    return not by_chance and 0 < "".join(cells).count(separator) == line_breaks * (len(cells) - 1)


def _separator(text: str) -> str:
    """The one that gives the most lines an equal number of fields, above one."""
    agreement = {}
    for separator in NAMES:
        rows = islice(filter(None, _reader(Lines(text[:4_000_000], separator), strict=False)), HEAD)
        widths = Counter(map(len, rows))
        width, times = max(widths.items(), key=lambda item: item[::-1], default=(1, 0))
        agreement[separator] = times / widths.total() if width > 1 else 0.0
    best = max(list(NAMES)[:-1], key=agreement.__getitem__)
    if agreement[best] < 0.5 and agreement[" "] > 0.8:  # blanks also stand inside texts
        return " "
    return best if agreement[best] else ","
