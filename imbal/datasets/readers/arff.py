"""ARFF, dense and sparse, and KEEL's dialect of it."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

import numpy as np
import pyarrow as pa
from scipy import sparse

from imbal.datasets.names import find_name
from imbal.datasets.readers.arff_syntax import date_form, fields, tokens, value_of
from imbal.datasets.readers.files import check_cells
from imbal.datasets.readers.raw import Raw
from imbal.datasets.spec import FileOptions
from imbal.errors import InputError, listing

MOST_FILLED_CELLS = 50_000_000
KIND = re.compile(r"\{|numeric|real|integer|string|date", re.IGNORECASE)
Row = list[str] | dict[int, str]  # of tokens; a sparse one by their attributes' numbers


class Attribute(NamedTuple):
    name: str
    kind: str  # numeric, nominal, string or date
    values: Mapping[str, int] = {}  # of a nominal one, each with its number
    form: str | None = None  # of a date

    def read(self, token: str | None) -> float | str | None:
        """What a sparse row leaves out is 0, or the first declared value."""
        if token is None:
            return 0.0 if self.kind == "numeric" else next(iter(self.values), None)
        if (value := value_of(token)) is None:
            return None
        if self.kind == "numeric":
            return float(value)
        if self.kind != "nominal" or value in self.values:
            return value
        return {normalize("NFKC", known): known for known in self.values}[normalize("NFKC", value)]


def read(path: Path, text: str, options: FileOptions) -> Raw:
    numbered = enumerate(map(str.strip, re.split(r"\r\n|\r|\n", text)), 1)
    lines = ((number, line) for number, line in numbered if line and line[0] != "%")
    attributes, roles = _header(path, lines)
    names = [attribute.name for attribute in attributes]
    if len(set(names)) < len(names):
        raise InputError(f"{path} declares '{Counter(names).most_common(1)[0][0]}' twice. Give each its own name.")
    warnings: list[str] = []
    rows = dict(_rows(path, lines, len(names), warnings))
    own = find_name(roles.get("@output", ["class"])[0], names)
    target = (options.target and find_name(options.target, names)) or own or names[-1]
    inputs = set(roles.get("@input") or set(names) - set(roles.get("@output", ())))
    unused = [name for name in names if name not in inputs]
    # A nominal attribute of two values is as good as a number.
    all_numbers = all(a.kind == "numeric" or 0 < len(a.values) <= 2 for a in attributes if a.name != target)
    if rows and all_numbers and all(isinstance(row, dict) for row in rows.values()):
        raw = _sparse(path, rows, attributes, names.index(target), unused)
    else:
        check_cells(path, len(rows), len(names), max(MOST_FILLED_CELLS, len(text)))
        raw = _table(path, rows, dict(enumerate(attributes)))
    raw.warnings += warnings
    return replace(raw, class_column=own, unused=unused, reading=["KEEL" if roles else "ARFF"])


def _header(path: Path, lines: Iterator[tuple[int, str]]) -> tuple[list[Attribute], dict[str, list[str]]]:
    """The attributes, and the names in KEEL's @inputs and @outputs."""
    attributes: list[Attribute] = []
    roles: dict[str, list[str]] = {}
    for number, line in lines:
        place, keyword = f"{path}, line {number}", next(iter(tokens(line)), "").lower()
        if keyword == "@data" and attributes:
            return attributes, roles
        if keyword == "@attribute":
            attributes.append(_attribute(place, line))
        elif keyword in ("@input", "@inputs", "@output", "@outputs"):
            if names := _listed(place, line, [attribute.name for attribute in attributes]):
                roles[keyword.removesuffix("s")] = names
        elif not keyword.startswith(("@relation", "#")):
            raise InputError(f"{place}: {line[:80]!r} is no @attribute. Declare those first, then add a @data line.")
    raise InputError(f"{path} has no @data line. Add one above the rows.")


def _attribute(place: str, line: str) -> Attribute:
    """Anything after the type is KEEL's range or Weka's weight, and has no use here."""
    words = [*tokens(line), "", ""]
    name, kind = value_of(words[1]) or words[1], KIND.match(words[2])
    if words[2].lower() == "relational":
        raise InputError(f"{place}: '{name}' holds a table in each row. Flatten the file to a row per instance.")
    if not kind or (kind[0] == "{" and "}" not in words):
        raise InputError(
            f"{place}: {line[:80]!r} needs a name, in quotes if it has blanks, and then numeric, string, date "
            "or values such as {a,b}. Correct it."
        )
    if kind[0] == "{":
        return Attribute(name, "nominal", _declared(words[3 : words.index("}")], line))
    if kind[0].lower() != "date":
        return Attribute(name, "string" if kind[0].lower() == "string" else "numeric")
    try:
        return Attribute(name, "date", form=date_form(value_of(words[3]) or "") or None)
    except KeyError as error:
        raise InputError(f"{place}: imbal cannot read the {error} of a date. Declare '{name}' as date alone.") from None


def _declared(words: list[str], line: str) -> dict[str, int]:
    """Weka reads {a b, c} as three values. Other programs mean two, so rows may have those of either reading."""
    if "," in (inside := line.partition("{")[2].partition("}")[0]) and not re.search("['\"]", inside):
        words = [*words, *fields(inside)]
    values = dict.fromkeys(value for value in map(value_of, words) if value is not None)
    return {value: number for number, value in enumerate(values)}


def _listed(place: str, line: str, names: list[str]) -> list[str]:
    known = set(names)
    written = [value_of(token) or token for token in tokens(line)[1:]]
    found = [name if name in known else find_name(name, names) for name in written]
    if None in found:
        raise InputError(f"{place}: no attribute above is named '{written[found.index(None)]}'. Correct the name.")
    return list(filter(None, found))


def _rows(path: Path, lines: Iterator[tuple[int, str]], width: int, warnings: list[str]) -> Iterator[tuple[int, Row]]:
    for number, line in lines:
        words = tokens(line)
        if len(words) > 3 and words[-3] == "{" and words[-1] == "}":
            words = words[:-3]
            if not warnings:
                warnings.append(f"the weights of rows are ignored, first at {path}, line {number}")
        row = _sparse_row(words, width) if words[:1] == ["{"] else _full_row(words, line, width)
        if row is not None:
            yield number, row
        elif words:
            raise InputError(
                f"{path}, line {number}: the row does not fit the {width:,} attributes: {line[:80]!r}. "
                "Give it a value for each, and quote the values that hold a blank, a comma or a %."
            )


def _full_row(words: list[str], line: str, width: int) -> Row | None:
    row = words if len(words) in (0, width) else fields(line)
    return row if len(row) == width else None


def _sparse_row(words: list[str], width: int) -> Row | None:
    indices, values = words[1:-1:2], words[2:-1:2]
    if words[-1] != "}" or len(indices) != len(values) or not all(map(str.isdecimal, indices)):
        return None
    row = dict(zip(map(int, indices), values, strict=True))
    return row if len(row) == len(values) and max(row, default=0) < width else None


def _value(path: Path, line: int, attribute: Attribute, token: str | None) -> float | str | None:
    try:
        return attribute.read(token)
    except (ValueError, KeyError):
        wanted = "a number" if attribute.kind == "numeric" else f"among those declared ({listing(attribute.values)})"
        raise InputError(
            f"{path}, line {line}: a value is not {wanted}: {token} in '{attribute.name}'. Correct it, or write ?."
        ) from None


def _table(path: Path, rows: dict[int, Row], attributes: dict[int, Attribute]) -> Raw:
    """The columns of these attributes, which are given by number."""
    columns = []
    for i, attribute in attributes.items():
        written = ((line, row.get(i) if isinstance(row, dict) else row[i]) for line, row in rows.items())
        values = [_value(path, line, attribute, token) for line, token in written]
        columns.append(pa.array(values, pa.float64() if attribute.kind == "numeric" else pa.string()))
    cells = pa.table(columns, names=[attribute.name for attribute in attributes.values()])
    nominal = {a.name: list(a.values) for a in attributes.values() if a.kind in ("nominal", "string")}
    forms = {a.name: a.form for a in attributes.values() if a.form}
    return Raw.of(str(path), cells, np.array(list(rows)), unit="line", nominal=nominal, date_forms=forms)


def _sparse(path: Path, rows: dict[int, Row], attributes: list[Attribute], target: int, unused: list[str]) -> Raw:
    features = [i for i, attribute in enumerate(attributes) if i != target and attribute.name not in unused]
    values, indices, ends = [], [], [0]
    for line, row in rows.items():
        for i, token in row.items() if isinstance(row, dict) else enumerate(row):
            if i != target:
                value = _value(path, line, attributes[i], token)
                values.append(attributes[i].values[value] if isinstance(value, str) else value)
                indices.append(i)
        ends.append(len(indices))
    matrix = sparse.csr_matrix((np.array(values, float), indices, ends), (len(rows), len(attributes)))
    raw = _table(path, rows, {target: attributes[target]})
    return replace(
        raw, matrix=matrix[:, features].sorted_indices(), matrix_names=[attributes[i].name for i in features]
    )
