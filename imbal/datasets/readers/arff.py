"""ARFF, dense and sparse, and KEEL's dialect of it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
from scipy import sparse

from imbal.datasets.file_options import FileOptions
from imbal.datasets.names import find_name
from imbal.datasets.readers.arff_syntax import Attribute, Row, attribute_of, has_weight, row_of, tokens, value_of
from imbal.datasets.readers.files import check_cells
from imbal.datasets.readers.raw import Raw
from imbal.errors import InputError

MOST_FILLED_CELLS = 50_000_000


def read(path: Path, text: str, options: FileOptions) -> Raw:
    numbered = enumerate(map(str.strip, re.split(r"\r\n|\r|\n", text)), 1)
    lines = ((number, line) for number, line in numbered if line.strip(",\x1a") and line[0] != "%")
    attributes, roles = _header(path, lines)
    names, body = [attribute.name for attribute in attributes], dict(lines)
    rows = {number: row_of(line, attributes, f"{path}, line {number}") for number, line in body.items()}
    own = find_name(roles.get("@output", ["class"])[0], names)
    target = (options.target and find_name(options.target, names)) or own or names[-1]
    inputs = set(roles.get("@input") or set(names) - set(roles.get("@output", ())))
    # A nominal attribute of two values is as good as a number.
    all_numbers = all(a.kind == "numeric" or 0 < len(a.values) <= 2 for a in attributes if a.name != target)
    if all_numbers and all(line[0] == "{" for line in body.values()):
        raw = _table(path, rows, {names.index(target): attributes[names.index(target)]})
        features = [i for i, name in enumerate(names) if name != target and name in inputs]
        raw.matrix, raw.matrix_names = _matrix(rows, attributes)[:, features], [names[i] for i in features]
    else:
        check_cells(path, len(rows), len(names), max(MOST_FILLED_CELLS, len(text)))
        raw = _table(path, rows, dict(enumerate(attributes)))
    if weighted := next((number for number, line in body.items() if has_weight(line)), None):
        raw.warnings.append(f"the weights of rows are ignored, first at {raw.name}, line {weighted}")
    unused = [name for name in names if name not in inputs]
    return replace(raw, class_column=own, unused=unused, reading=["KEEL" if roles else "ARFF"])


def _header(path: Path, lines: Iterator[tuple[int, str]]) -> tuple[list[Attribute], dict[str, list[str]]]:
    """The attributes, and the names in KEEL's @inputs and @outputs."""
    attributes: dict[str, Attribute] = {}
    roles: dict[str, list[str]] = {}
    for number, line in lines:
        place, (keyword, *words) = f"{path}, line {number}", tokens(line) or [""]
        if keyword.lower() == "@data" and attributes and not words:
            return list(attributes.values()), roles
        if keyword.lower() == "@attribute":
            attribute = attribute_of(line, place)
            if attributes.setdefault(attribute.name, attribute) is not attribute:
                raise InputError(f"{place}: the header declares '{attribute.name}' twice. Give each its own name.")
        elif (role := keyword.lower().removesuffix("s")) in ("@input", "@output") and words:
            roles[role] = _listed(line[len(keyword) :], list(attributes), place)
        elif not keyword.lower().startswith(("@relation", "@input", "@output", "#")):
            raise InputError(f"{place}: {line[:80]!r} is no @attribute. After those, put @data on a line alone.")
    raise InputError(f"{path} has no @data line. Add one above the rows.")


def _listed(text: str, names: list[str], place: str) -> list[str]:
    """A name with blanks may stand unquoted between the commas."""
    for words in (text.split(","), tokens(text)):
        found = [find_name(value_of(word.strip()) or word, names) for word in words]
        if all(found):
            return list(filter(None, found))
    raise InputError(f"{place}: no attribute above is named {words[found.index(None)]!r}. Correct the name.")


def _table(path: Path, rows: dict[int, Row], attributes: dict[int, Attribute]) -> Raw:
    """The columns of these attributes, by number. What a sparse row leaves out is 0, or the first declared value."""
    cells = {}
    for i, (name, kind, values, _) in attributes.items():
        absent, dtype = (0.0, pa.float64()) if kind == "numeric" else (next(iter(values), None), pa.string())
        cells[name] = pa.array([row.get(i, absent) for row in rows.values()], dtype)
    nominal = {a.name: list(a.values) for a in attributes.values() if a.kind in ("nominal", "string")}
    forms = {a.name: a.form for a in attributes.values() if a.form}
    return Raw.of(str(path), pa.table(cells), np.array(list(rows)), unit="line", nominal=nominal, date_forms=forms)


def _matrix(rows: dict[int, Row], attributes: list[Attribute]) -> sparse.csr_matrix:
    """A declared word is its number among the attribute's values."""
    cells = [(number, i, value) for number, row in enumerate(rows.values()) for i, value in row.items()]
    values = [attributes[i].values.get(value) if isinstance(value, str) else value for _, i, value in cells]
    places = np.array([cell[:2] for cell in cells], int).reshape(-1, 2).T
    return sparse.csr_matrix((np.array(values, float), tuple(places)), (len(rows), len(attributes)))
