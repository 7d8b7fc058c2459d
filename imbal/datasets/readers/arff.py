"""ARFF, dense and sparse, and KEEL's dialect of it. Lines are split as Weka splits them."""

import math
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple
from unicodedata import normalize

import numpy as np
import pyarrow as pa
from scipy import sparse

from imbal.datasets.file_options import FileOptions
from imbal.datasets.names import find_name
from imbal.datasets.readers.file_cells import FileCells
from imbal.datasets.readers.limits import check_cells
from imbal.errors import InputError, listing

MOST_FILLED_CELLS = 50_000_000
QUOTED = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
WORD = r"[^\s,{}%](?:[^\s,{}%]|%(?=\s*(?:[,}]|$)))*"  # a % starts a comment, unless it ends a value such as 10%
TOKEN = re.compile(rf"({QUOTED}|{WORD}|[{{}}])|%.*")
FIELD = re.compile(rf"(?:^|,)\s*({QUOTED}|[^,]*)")  # other programs leave a gap empty, and blanks unquoted
ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|[0-7]{1,3}|[nrtbf])|\\(.)")
KIND = re.compile(r"\{|numeric|real|integer|string|date", re.IGNORECASE)
DATE_FIELDS = {  # of Java's SimpleDateFormat, for strptime
    **{"yy": "%y", "y": "%Y", "MMMM": "%B", "MMM": "%b", "M": "%m", "d": "%d", "D": "%j", "EEEE": "%A", "E": "%a"},
    **{"H": "%H", "h": "%I", "m": "%M", "s": "%S", "S": "%f", "a": "%p", "Z": "%z", "X": "%z", "z": "%Z"},
}
Row = dict[int, float | str | None]  # by the numbers of the attributes
Roles = dict[str, list[str]]  # the names under "@input" and "@output", where they are declared


class Attribute(NamedTuple):
    name: str
    kind: str  # numeric, nominal, string or date
    values: Mapping[str, int] = {}  # of a nominal one, each with its number
    form: str = ""  # of a date

    def read(self, token: str, place: str) -> float | str | None:
        value = _value_of(token)
        if value is None or value in self.values or self.kind in ("string", "date"):
            return value
        try:
            if self.kind == "numeric":
                return float(value)
            declared = {normalize("NFKC", known): known for known in self.values}
            return declared[normalize("NFKC", value)]
        except (ValueError, KeyError):
            wanted = "a number" if self.kind == "numeric" else f"among those declared ({listing(self.values)})"
            raise InputError(f"{place}: a value is not {wanted}: {token[:60]} in '{self.name}'. Correct it.") from None

    @property
    def is_like_a_number(self) -> bool:
        """Whether a matrix can hold it, as it can a nominal attribute of two values."""
        return self.kind == "numeric" or 0 < len(self.values) <= 2


def read(file: str, text: str, options: FileOptions, roles: Roles | None = None) -> FileCells:
    """The cells. `roles` stand in for those of the header, where they are known from elsewhere."""
    numbered = enumerate(map(str.strip, text.split("\n")), 1)
    lines = ((number, line) for number, line in numbered if line.strip(",\x1a") and not line.startswith("%"))
    attributes, keel_roles = _header(file, lines)
    body = dict(lines)
    rows = {number: _row_of(line, attributes, f"{file}, line {number}") for number, line in body.items()}

    names = [attribute.name for attribute in attributes]
    roles = roles or keel_roles
    outputs = roles.get("@output", [])
    inputs = set(roles.get("@input") or set(names) - set(outputs))
    class_column = find_name(outputs[0] if outputs else "class", names)
    target = find_name(options.target or "", names) or class_column or names[-1]
    features = [position for position, name in enumerate(names) if name != target and name in inputs]

    is_sparse = all(line.startswith("{") for line in body.values())
    if body and is_sparse and all(attribute.is_like_a_number for attribute in attributes if attribute.name != target):
        position = names.index(target)
        file_cells = _table(file, rows, {position: attributes[position]})
        file_cells.matrix = _matrix(rows, attributes)[:, features]
        file_cells.matrix_names = [names[position] for position in features]
    else:
        check_cells(file, len(rows), len(names), max(MOST_FILLED_CELLS, len(text)))
        file_cells = _table(file, rows, dict(enumerate(attributes)))
    if any(map(_has_weight, body.values())):
        file_cells.row_weights = np.array([_weight_of(line, f"{file}, line {number}") for number, line in body.items()])
    unused = [name for name in names if name not in inputs]
    return replace(file_cells, class_column=class_column, unused=unused, reading=["KEEL" if keel_roles else "ARFF"])


def _table(file: str, rows: dict[int, Row], attributes: dict[int, Attribute]) -> FileCells:
    """The columns of these attributes, by number. What a sparse row leaves out is 0, or the first declared value."""
    cells = {}
    nominal = {}
    date_forms = {}
    for position, attribute in attributes.items():
        is_numeric = attribute.kind == "numeric"
        omitted = 0.0 if is_numeric else next(iter(attribute.values), None)
        values = [row.get(position, omitted) for row in rows.values()]
        cells[attribute.name] = pa.array(values, pa.float64() if is_numeric else pa.string())
        if attribute.kind in ("nominal", "string"):
            nominal[attribute.name] = list(attribute.values)
        if attribute.form:
            date_forms[attribute.name] = attribute.form
    lines = np.array(list(rows), int)
    return FileCells.of(file, pa.table(cells), lines, unit="line", nominal=nominal, date_forms=date_forms)


def _matrix(rows: dict[int, Row], attributes: list[Attribute]) -> sparse.csr_matrix:
    """All attributes as numbers. A declared word is its number among the attribute's values."""
    values = []
    row_numbers = []
    positions = []
    for number, row in enumerate(rows.values()):
        for position, value in row.items():
            values.append(attributes[position].values.get(value) if isinstance(value, str) else value)
            row_numbers.append(number)
            positions.append(position)
    places = (np.array(row_numbers, int), np.array(positions, int))
    return sparse.csr_matrix((np.array(values, float), places), (len(rows), len(attributes)))


def _header(file: str, lines: Iterator[tuple[int, str]]) -> tuple[list[Attribute], Roles]:
    """The attributes, and the names in KEEL's @inputs and @outputs. It takes the lines up to @data."""
    attributes: dict[str, Attribute] = {}
    roles: Roles = {}
    for number, line in lines:
        place = f"{file}, line {number}"
        first, *words = _tokens(line) or [""]
        keyword = first.lower()
        if keyword == "@data" and attributes and not words:
            return list(attributes.values()), roles
        if keyword == "@attribute":
            attribute = _attribute_of(line, place)
            if attribute.name in attributes:
                raise InputError(f"{place}: the header declares '{attribute.name}' twice. Give each its own name.")
            attributes[attribute.name] = attribute
        elif keyword in ("@input", "@inputs", "@output", "@outputs") and words:
            roles[keyword.removesuffix("s")] = _listed(line[len(keyword) :], list(attributes), place)
        elif not keyword.startswith(("@relation", "@input", "@output", "#")):
            raise InputError(f"{place}: {line[:80]!r} is no @attribute. After those, put @data on a line alone.")
    raise InputError(f"{file} has no @data line. Add one above the rows.")


def _listed(text: str, names: list[str], place: str) -> list[str]:
    """The attributes that a list names. A name with blanks may stand unquoted between the commas."""
    for words in (text.split(","), _tokens(text)):
        found = [find_name(_value_of(word.strip()) or word, names) for word in words]
        if all(found):
            return [name for name in found if name]
    raise InputError(f"{place}: no attribute above is named {words[found.index(None)]!r}. Correct the name.")


def _attribute_of(line: str, place: str) -> Attribute:
    """The attribute that a line declares. What follows the type is KEEL's range or Weka's weight, and has no use."""
    _, written_name, declared, *rest = [*_tokens(line), "", "", ""]
    name = _value_of(written_name) or written_name
    if declared.lower() == "relational":
        raise InputError(f"{place}: '{name}' holds a table in each row. Flatten the file to a row per instance.")
    match = KIND.match(declared)
    if not match or (declared == "{" and "}" not in rest):
        raise InputError(
            f"{place}: {line[:80]!r} needs a name, in quotes if it has blanks, and then numeric, string, date "
            "or values such as {a,b}. Correct it."
        )
    kind = match[0].lower()
    if declared == "{":
        return Attribute(name, "nominal", _declared_values(rest[: rest.index("}")], line))
    if kind == "date":
        return Attribute(name, "date", form=_date_form(_value_of(rest[0]) or "", place))
    return Attribute(name, "string" if kind == "string" else "numeric")


def _declared_values(words: list[str], line: str) -> dict[str, int]:
    """Each value with its number. Weka reads {a b, c} as three and other programs as two, so both readings count."""
    inside = line.partition("{")[2].partition("}")[0]
    if "," in inside and not re.search("['\"]", inside):
        words = [*words, *map(str.strip, inside.split(","))]
    values = dict.fromkeys(map(_value_of, words))
    return {value: number for number, value in enumerate(values) if value is not None}


def _date_form(pattern: str, place: str) -> str:
    """Java's pattern of a date as strptime's."""

    def translated(match: re.Match[str]) -> str:
        run, letter = match.group(0, 1)
        if not letter:
            return run.strip("'") or "'"
        if letter not in DATE_FIELDS:
            raise InputError(f"{place}: imbal cannot read the '{letter}' of a date. Declare it as a string.")
        return DATE_FIELDS.get(run, DATE_FIELDS[letter])

    return re.sub(r"([A-Za-z])\1*|'[^']*'", translated, pattern)


def _row_of(line: str, attributes: list[Attribute], place: str) -> Row:
    words = _tokens(line)
    if _has_weight(line):
        words = words[:-3]
    width = len(attributes)
    if line.startswith("{"):
        positions = [int(word) if word.isdecimal() else width for word in words[1:-1:2]]
        values = words[2:-1:2]
        is_paired = words[-1] == "}" and len(set(positions)) == len(positions) == len(values)
        fits = is_paired and max(positions, default=0) < width
    else:
        positions = list(range(width))
        values = words if len(words) == width else [field.strip() for field in FIELD.findall(line)]
        fits = len(values) == width
    if not fits:
        raise InputError(
            f"{place}: the row does not fit the {width:,} attributes: {line[:80]!r}. "
            "Give it a value for each, and quote the values that hold a blank, a comma or a %."
        )
    pairs = zip(positions, values, strict=True)
    return {position: attributes[position].read(token, place) for position, token in pairs}


def _has_weight(line: str) -> bool:
    """Whether the row ends as in {2.5}."""
    words = _tokens(line) if "{" in line[1:] else []
    return len(words) > 3 and words[-3] == "{" and words[-1] == "}"


def _weight_of(line: str, place: str) -> float:
    """The row's weight, which is 1 unless it gives one."""
    written = _tokens(line)[-2] if _has_weight(line) else "1"
    with suppress(ValueError):
        if 0 <= float(written) < math.inf:
            return float(written)
    raise InputError(f"{place}: the row's weight is {written[:60]!r}. Give it a number of 0 or more.")


def _tokens(line: str) -> list[str]:
    """Values in their quotes, and braces. Commas, tabs and blanks all separate, however many there are."""
    if not re.search("['\"{%]", line):  # a quick way for most rows
        return line.replace(",", " ").split()
    return [token for token in TOKEN.findall(line) if token]


def _value_of(token: str) -> str | None:
    """The text that a token stands for, or None if it is missing."""
    if len(token) > 1 and token[0] in "'\"" and token[-1] == token[0]:
        return ESCAPE.sub(lambda escape: escape[2] or escape[0].encode().decode("unicode_escape"), token[1:-1])
    return None if token in ("?", "<null>", "") else token
