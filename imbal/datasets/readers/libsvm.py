"""LIBSVM: a label, then index:value pairs. Labels such as +1 stay as written."""

import re
from array import array
from pathlib import Path

import numpy as np
import pyarrow as pa
from scipy import sparse

from imbal.datasets.file_options import FileOptions
from imbal.datasets.readers.files import MOST_SPARSE_COLUMNS
from imbal.datasets.readers.raw import Raw
from imbal.errors import InputError

START = re.compile(r"\s*([^\s,;:]+\s+)?(qid:\d+\s+)?\d+:[-+.\deE]+(\s|$)")
SEPARATOR = re.compile("[,;|]")


def looks_like(lines: list[str]) -> bool:
    """Rows without features are common, but a header is not: its words are no pairs. Nor is `6:00 PM,7`."""
    rows = (line.partition("#")[0].strip() for line in lines)
    matches = [bool(START.match(row)) and not SEPARATOR.search(row) for row in rows if re.search(r"[\s:,;|]", row)]
    return 2 * sum(matches) > len(matches) and matches[0]


def read(path: Path, text: str, options: FileOptions) -> Raw:
    labels, lines, ends, indices, values = [], [], [0], array("q"), array("d")
    for number, line in enumerate(text.splitlines(), 1):
        if words := line.partition("#")[0].split():
            labelled = ":" not in words[0]
            row = _pairs(words[labelled:], f"{path}, line {number}")
            indices.extend(row)
            values.extend(row.values())
            labels.append(words[0] if labelled else "")
            lines.append(number)
            ends.append(len(indices))
    matrix = sparse.csr_matrix((values, indices, ends), (len(labels), max(indices, default=0) + 1))
    about = {"unit": "line", "class_column": "label", "matrix": matrix.sorted_indices(), "reading": ["LIBSVM"]}
    return Raw.of(str(path), pa.table({"label": labels}), np.array(lines), **about)


def _pairs(words: list[str], place: str) -> dict[int, float]:
    row: dict[int, float] = {}
    for word in words:
        if word.startswith("qid:"):
            continue
        try:
            text, value = word.split(":")
            index, number = int(text), float(value)
        except ValueError:
            raise InputError(f"{place}: '{word[:40]}' is not index:value. Correct or remove it.") from None
        if not 0 <= index < MOST_SPARSE_COLUMNS:
            limit = f"{MOST_SPARSE_COLUMNS:,}"
            raise InputError(f"{place}: the index {index} is outside the limit of 0 to {limit}. Renumber it.")
        if index in row or abs(number) == float("inf"):
            raise InputError(f"{place}: '{word}' repeats an index or is infinite. Correct or remove it.")
        row[index] = number
    return row
