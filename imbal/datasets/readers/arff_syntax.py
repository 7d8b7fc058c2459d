"""The values of an ARFF line, split as Weka splits them, and Java's date patterns."""

import re

QUOTED = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
WORD = r"[^\s,{}%](?:[^\s,{}%]|%(?=\s*(?:[,}]|$)))*"  # a % starts a comment, unless it ends a value such as 10%
TOKEN = re.compile(rf"{QUOTED}|{WORD}|[{{}}]|%.*")
NEEDS_CARE = re.compile("['\"{}%]")
FIELD = re.compile(rf"(?:^|,)\s*({QUOTED}|[^,]*)\s*")
ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|[0-7]{1,3}|.)")
CONTROLS = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f"}
DATE_FIELDS = {
    **{"yy": "%y", "y": "%Y", "MMMM": "%B", "MMM": "%b", "M": "%m", "d": "%d", "D": "%j", "EEEE": "%A", "E": "%a"},
    **{"H": "%H", "h": "%I", "m": "%M", "s": "%S", "S": "%f", "a": "%p", "Z": "%z", "X": "%z", "z": "%Z"},
}


def tokens(line: str) -> list[str]:
    """Values in their quotes, and braces. Commas, tabs and blanks all separate, however many there are."""
    if not NEEDS_CARE.search(line):
        return line.replace(",", " ").split()
    found = TOKEN.findall(line)
    return found[:-1] if found and found[-1][0] == "%" else found


def fields(line: str) -> list[str]:
    """As other programs than Weka write them: between commas, empty if missing, and with unquoted blanks."""
    return [field.strip() for field in FIELD.findall(line)]


def value_of(token: str) -> str | None:
    """None if it is missing."""
    if len(token) > 1 and token[0] == token[-1] and token[0] in "'\"":
        return ESCAPE.sub(_unescaped, token[1:-1])
    return None if token in ("?", "<null>", "") else token


def _unescaped(match: re.Match[str]) -> str:
    code = match[1]
    if code[0] in "01234567":
        return chr(int(code, 8))
    return chr(int(code[1:], 16)) if len(code) > 1 else CONTROLS.get(code, code)


def date_form(pattern: str) -> str:
    """A pattern of Java's SimpleDateFormat for strptime. A KeyError names a letter that has no counterpart."""

    def translated(match: re.Match[str]) -> str:
        if match[1]:
            return DATE_FIELDS.get(match[0]) or DATE_FIELDS[match[1]]
        return match[0].strip("'") or "'"

    return re.sub(r"([A-Za-z])\1*|'[^']*'", translated, pattern.replace("%", "\0")).replace("\0", "%%")
