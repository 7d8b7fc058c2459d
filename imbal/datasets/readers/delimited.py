"""CSV, TSV, and UCI's files with runs of blanks."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from imbal.datasets.names import find_name
from imbal.datasets.readers.grid import HEAD, Record, read_grid
from imbal.datasets.readers.raw import Raw
from imbal.datasets.spec import FileOptions
from imbal.errors import InputError

# In order of preference: a file with semicolons may also have as many decimal commas on every line.
NAMES = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "blanks"}
NO_SEPARATOR = "\x1f"
LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")


def read(path: Path, text: str, options: FileOptions) -> Raw:
    csv.field_size_limit(2**31 - 1)
    separator = options.sep or (NO_SEPARATOR if _is_headed(text, options.only_column) else _separator(text))
    swallowing: list[int] = []
    raw = read_grid(str(path), _records(path, text, separator, swallowing), options, "line")
    if swallowing:
        raw.warnings.append(
            f"{path}, line {swallowing[0]}: a quoted value runs over lines that look like rows. If they are, "
            'put " around each value that holds a ", and write that one twice'
        )
    raw.reading.insert(0, f"a table separated by {NAMES.get(separator, repr(separator))}")
    return raw


def _is_headed(text: str, name: str | None) -> bool:
    """Whether the first line is this name alone."""
    return bool(name and (first := LINE.match(text)) and find_name(name, [first[0].strip().strip('"')]))


def _reader(text: str, separator: str, strict: bool) -> Any:
    lines: Iterator[str] = (match[0] for match in LINE.finditer(text))
    if separator == " ":
        lines = (line.strip().replace("\t", " ") for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _records(path: Path, text: str, separator: str, swallowing: list[int]) -> Iterator[Record]:
    """`swallowing` collects the lines at which two stray quotes may have joined rows."""
    # Strict, or a quote left open would swallow the rows after it. Blanks after a quote are harmless.
    if '" ' in text and separator != " ":
        text = re.sub(rf'("[^"]*")( +(?={re.escape(separator)}|\r|\n|$))?', r"\1", text)
    reader, line = _reader(text, separator, strict=True), 1
    try:
        for cells in reader:
            if reader.line_num > line and _holds_rows(cells, separator, reader.line_num - line):
                swallowing.append(line)
            yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f'{path}, line {line}: a quoted value is not closed properly. Put " around the whole value, '
            'and write each " inside it twice.'
        ) from None


def _holds_rows(cells: list[str], separator: str, line_breaks: int) -> bool:
    by_chance = separator != "\t" and len(cells) < 4  # prose has a comma or two on each line
    return not by_chance and 0 < "".join(cells).count(separator) == line_breaks * (len(cells) - 1)


def _separator(text: str) -> str:
    """The one that gives the most lines an equal number of fields, above one."""
    agreement = {}
    for separator in NAMES:
        rows = islice(filter(None, _reader(text[:4_000_000], separator, strict=False)), HEAD)
        widths = Counter(map(len, rows))
        width, times = max(widths.items(), key=lambda item: item[::-1], default=(1, 0))
        agreement[separator] = times / widths.total() if width > 1 else 0.0
    best = max(list(NAMES)[:-1], key=agreement.__getitem__)
    if agreement[best] < 0.5 and agreement[" "] > 0.8:  # blanks also stand inside texts
        return " "
    return best if agreement[best] else ","
