"""ARFF, dense and sparse, and KEEL's dialect of it. liac-arff parses them, once the header is plain."""

import re
from pathlib import Path
from typing import Any

import arff
import numpy as np
import pyarrow as pa
from scipy import sparse

from imbal.datasets.names import find_name
from imbal.datasets.readers.files import check_cells
from imbal.datasets.readers.raw import Raw
from imbal.datasets.spec import FileOptions
from imbal.errors import InputError

MOST_FILLED_CELLS = 50_000_000
ATTRIBUTE = re.compile(r"""@attribute\s+('(?:\\.|[^'])*'|"(?:\\.|[^"])*"|[^\s{]+)\s*(.*)""", re.IGNORECASE)
Attribute = tuple[str, str | list[str]]


def read(path: Path, text: str, options: FileOptions) -> Raw:
    lines = [line.strip() for line in re.split(r"\r\n|\r|\n", text.replace("<null>", "?"))]
    start = next((i + 1 for i, line in enumerate(lines) if line.lower().startswith("@data")), None)
    if start is None:
        raise InputError(f"{path} has no @data line. Add one above the rows.")
    outputs = [line.split(None, 1)[-1] for line in lines[:start] if line.lower().startswith("@output")]
    lines[:start] = map(_plain, lines[:start])
    numbers = np.array([i + 1 for i in range(start, len(lines)) if lines[i] and lines[i][0] != "%"], int)
    attributes = _parse(path, lines[:start])["attributes"]
    names = [name for name, _ in attributes]
    own = find_name(outputs[0] if outputs else "class", names)
    target = (options.target and find_name(options.target, names)) or own or names[-1]
    about: dict[str, Any] = {"unit": "line", "class_column": own, "reading": ["KEEL" if outputs else "ARFF"]}
    if len(numbers) and all(lines[n - 1][0] == "{" for n in numbers) and _only_numbers(attributes, target):
        return _sparse(path, lines, numbers, attributes, names.index(target), about)
    check_cells(path, len(numbers), len(names), max(MOST_FILLED_CELLS, len(text)))
    return _dense(path, lines, numbers, attributes, about)


def _plain(line: str) -> str:
    """A header line as liac-arff reads it rightly: it truncates integers, and knows no ranges or dates."""
    if line.lower().startswith(("@input", "@output")):
        return ""
    if line.lower().startswith("@relation"):
        return "@relation data"
    if not (match := ATTRIBUTE.match(line)):
        return line
    name, kind = match.groups()
    if kind.lower().startswith(("integer", "real", "numeric")):
        kind = "numeric"
    return f"@attribute {name} {'string' if kind.lower().startswith('date') else kind}"


def _parse(path: Path, lines: list[str], **options: Any) -> dict[str, Any]:
    try:
        return arff.load(iter(lines), **options)
    except arff.ArffException as error:
        reason = {
            arff.BadDataFormat: "the row does not have one value per attribute",
            arff.BadNominalValue: "a value is not among those that its attribute declares",
            arff.BadNumericalValue: "a numeric attribute has a value that is no number (write ? if missing)",
            arff.BadAttributeName: "the attribute's name is taken",
        }.get(type(error), "this is not valid ARFF")
        line = lines[min(error.line, len(lines)) - 1]
        raise InputError(f"{path}, line {error.line}: {reason}: {line[:80]!r}. Correct it.") from None


def _only_numbers(attributes: list[Attribute], target: str) -> bool:
    """A nominal attribute of two values is as good as a number."""
    kinds = [kind for name, kind in attributes if name != target]
    return all(kind == "NUMERIC" or (isinstance(kind, list) and len(kind) <= 2) for kind in kinds)


def _dense(path: Path, lines: list[str], numbers: np.ndarray, attributes: list[Attribute], about: Any) -> Raw:
    rows = _parse(path, lines)["data"]
    columns = zip(*rows, strict=True) if rows else [[]] * len(attributes)
    cells = {
        name: pa.array(values, pa.float64() if kind == "NUMERIC" else pa.string())
        for (name, kind), values in zip(attributes, columns, strict=True)
    }
    nominal = {name for name, kind in attributes if isinstance(kind, list)}
    return Raw.of(str(path), pa.table(cells), numbers, nominal=nominal, **about)


def _sparse(
    path: Path, lines: list[str], numbers: np.ndarray, attributes: list[Attribute], target: int, about: Any
) -> Raw:
    values, rows, columns = _parse(path, lines, return_type=arff.COO, encode_nominal=True)["data"]
    matrix = sparse.csr_matrix((np.array(values, float), (rows, columns)), (len(numbers), len(attributes)))
    name, classes = attributes[target]
    labels = matrix[:, target].toarray().ravel()  # a value left out is 0: the first class
    if isinstance(classes, list):
        labels = np.array([*classes, ""])[np.nan_to_num(labels, nan=-1).astype(int)]
    features = np.delete(np.arange(len(attributes)), target)
    names = [attributes[column][0] for column in features]
    cells = pa.table({name: pa.array(labels, from_pandas=True)})
    return Raw.of(str(path), cells, numbers, matrix=matrix[:, features], matrix_names=names, **about)
