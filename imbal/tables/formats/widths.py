"""Text by the columns that it takes in a terminal, where a Chinese character takes two."""

import re
import textwrap
import unicodedata

# After a space, a hyphen, + or _, and where a word starts inside a name such as SmoteENNTree.
BREAKS = re.compile(r"(?<=[ _+-])(?=\S)|(?<=[a-z])(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})")


def width(text: str) -> int:
    return len(text) if text.isascii() else sum(map(_columns, text))


def _columns(character: str) -> int:
    if unicodedata.combining(character):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1


def padded(text: str, room: int) -> str:
    return text + " " * (room - width(text))


def wrapped(text: str, room: int, indent: str = "") -> list[str]:
    if width(text) <= room:
        return [text]
    doubled = "".join(c + "\0" if _columns(c) == 2 else c for c in text)  # so that textwrap counts it twice
    room -= doubled != text  # a line may end between the two
    lines = textwrap.wrap(doubled, room, subsequent_indent=indent, break_on_hyphens=False)
    return [line.replace("\0", "") for line in lines]


def pieces(name: str) -> list[str]:
    return BREAKS.split(name)


def stacked(name: str, room: int) -> list[str]:
    """A column's name on as few lines as its pieces allow."""
    lines = [""]
    for piece in pieces(name):
        if lines[-1] and width((lines[-1] + piece).rstrip()) > room:
            lines.append("")
        lines[-1] += piece
    return [line.rstrip() for line in lines]
