"""LIBSVM: a label, then index:value pairs. Labels such as +1 stay as written."""

import math
import re
from array import array

import numpy as np
import pyarrow as pa
from scipy import sparse

from imbal.datasets.file_options import FileOptions
from imbal.datasets.readers.file_cells import FileCells
from imbal.datasets.readers.limits import MOST_SPARSE_COLUMNS
from imbal.errors import InputError

START = re.compile(r"\s*([^\s,;:]+\s+)?(qid:\d+\s+)?\d+:[-+.\deE]+(\s|$)")
SEPARATOR = re.compile("[,;|]")


def looks_like(lines: list[str]) -> bool:
    """Whether the first line with more than a label has pairs, as most do. A header has none, nor has `6:00 PM,7`."""
    rows = [line.partition("#")[0].strip() for line in lines]
    longer_rows = [row for row in rows if re.search(r"[\s:,;|]", row)]
    has_pairs = [bool(START.match(row)) and not SEPARATOR.search(row) for row in longer_rows]
    return 2 * sum(has_pairs) > len(has_pairs) and has_pairs[0]


def read(name: str, text: str, options: FileOptions) -> FileCells:
    labels = []
    lines = []
    row_ends = [0]
    indices = array("q")
    values = array("d")
    for number, line in enumerate(text.splitlines(), 1):
        words = line.partition("#")[0].split()
        if not words:
            continue
        labels.append("" if ":" in words[0] else words.pop(0))
        row = _pairs(words, f"{name}, line {number}")
        indices.extend(row)
        values.extend(row.values())
        lines.append(number)
        row_ends.append(len(indices))
    shape = (len(labels), max(indices, default=0) + 1)
    matrix = sparse.csr_matrix((values, indices, row_ends), shape).sorted_indices()
    cells = pa.table({"label": labels})
    return FileCells.of(
        name, cells, np.array(lines), unit="line", class_column="label", matrix=matrix, reading=["LIBSVM"]
    )


def _pairs(words: list[str], place: str) -> dict[int, float]:
    row: dict[int, float] = {}
    for word in words:
        if word.startswith("qid:"):
            continue
        index_text, _, value_text = word.partition(":")
        try:
            index = int(index_text)
            value = float(value_text)
        except ValueError:
            raise InputError(f"{place}: '{word[:40]}' is not index:value. Correct or remove it.") from None
        if not 0 <= index < MOST_SPARSE_COLUMNS:
            limit = f"{MOST_SPARSE_COLUMNS:,}"
            raise InputError(f"{place}: the index {index} is outside the limit of 0 to {limit}. Renumber it.")
        if index in row or math.isinf(value):
            raise InputError(f"{place}: '{word}' repeats an index or is infinite. Correct or remove it.")
        row[index] = value
    return row
