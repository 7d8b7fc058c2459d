"""The lines of an ARFF file, split as Weka splits them."""

import re
from collections.abc import Mapping
from typing import NamedTuple
from unicodedata import normalize

from imbal.errors import InputError, listing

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


class Attribute(NamedTuple):
    name: str
    kind: str  # numeric, nominal, string or date
    values: Mapping[str, int] = {}  # of a nominal one, each with its number
    form: str = ""  # of a date

    def read(self, token: str, place: str) -> float | str | None:
        value = value_of(token)
        if value is None or value in self.values or self.kind in ("string", "date"):
            return value
        try:
            if self.kind == "numeric":
                return float(value)
            return {normalize("NFKC", known): known for known in self.values}[normalize("NFKC", value)]
        except (ValueError, KeyError):
            wanted = "a number" if self.kind == "numeric" else f"among those declared ({listing(self.values)})"
            raise InputError(f"{place}: a value is not {wanted}: {token[:60]} in '{self.name}'. Correct it.") from None


def tokens(line: str) -> list[str]:
    """Values in their quotes, and braces. Commas, tabs and blanks all separate, however many there are."""
    return list(filter(None, TOKEN.findall(line))) if re.search("['\"{%]", line) else line.replace(",", " ").split()


def value_of(token: str) -> str | None:
    """None if it is missing."""
    if len(token) > 1 and token[0] in "'\"" and token[-1] == token[0]:
        return ESCAPE.sub(lambda escape: escape[2] or escape[0].encode().decode("unicode_escape"), token[1:-1])
    return None if token in ("?", "<null>", "") else token


def attribute_of(line: str, place: str) -> Attribute:
    """Anything after the type is KEEL's range or Weka's weight, and has no use here."""
    _, name, declared, *rest = [*tokens(line), "", "", ""]
    name, kind = value_of(name) or name, KIND.match(declared)
    if declared.lower() == "relational":
        raise InputError(f"{place}: '{name}' holds a table in each row. Flatten the file to a row per instance.")
    if not kind or (declared == "{" and "}" not in rest):
        raise InputError(
            f"{place}: {line[:80]!r} needs a name, in quotes if it has blanks, and then numeric, string, date "
            "or values such as {a,b}. Correct it."
        )
    if declared == "{":
        return Attribute(name, "nominal", _values(rest[: rest.index("}")], line))
    if kind[0].lower() == "date":
        return Attribute(name, "date", form=_date_form(value_of(rest[0]) or "", place))
    return Attribute(name, "string" if kind[0].lower() == "string" else "numeric")


def _values(words: list[str], line: str) -> dict[str, int]:
    """Weka reads {a b, c} as three values. Other programs mean two, so rows may have those of either reading."""
    if "," in (inside := line.partition("{")[2].partition("}")[0]) and not re.search("['\"]", inside):
        words = [*words, *map(str.strip, inside.split(","))]
    return {value: number for number, value in enumerate(dict.fromkeys(map(value_of, words))) if value is not None}


def _date_form(pattern: str, place: str) -> str:
    def translated(match: re.Match[str]) -> str:
        if match[1] and match[1] not in DATE_FIELDS:
            raise InputError(f"{place}: imbal cannot read the '{match[1]}' of a date. Declare it as a string.")
        return DATE_FIELDS.get(match[0], DATE_FIELDS[match[1]]) if match[1] else match[0].strip("'") or "'"

    return re.sub(r"([A-Za-z])\1*|'[^']*'", translated, pattern)


def has_weight(line: str) -> bool:
    """Whether the row ends as in {2.5}."""
    words = tokens(line) if "{" in line[1:] else []
    return len(words) > 3 and words[-3] == "{" and words[-1] == "}"


def row_of(line: str, attributes: list[Attribute], place: str) -> Row:
    words, width = tokens(line)[:-3] if has_weight(line) else tokens(line), len(attributes)
    if line[0] == "{":
        numbers, values = [int(word) if word.isdecimal() else width for word in words[1:-1:2]], words[2:-1:2]
        fits = words[-1] == "}" and len(set(numbers)) == len(numbers) == len(values) and max(numbers, default=0) < width
    else:
        values = words if len(words) == width else [field.strip() for field in FIELD.findall(line)]
        numbers, fits = list(range(width)), len(values) == width
    if not fits:
        raise InputError(
            f"{place}: the row does not fit the {width:,} attributes: {line[:80]!r}. "
            "Give it a value for each, and quote the values that hold a blank, a comma or a %."
        )
    return {i: attributes[i].read(token, place) for i, token in zip(numbers, values, strict=True)}
