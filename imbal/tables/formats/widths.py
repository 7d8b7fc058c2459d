"""Text by the columns that it takes in a terminal, where a Chinese character takes two."""

import re
import textwrap

from wcwidth import wcswidth

from imbal.tables.formats.escaping import for_terminal

# After a space, a hyphen, + or _, and where a word starts inside a name such as SmoteENNTree.
BREAKS = re.compile(r"(?<=[ _+-])(?=\S)|(?<=[a-z])(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})")
FILLER = "\0"  # follows each wide character while a text is wrapped, so that textwrap counts it twice


def width(text: str) -> int:
    """The columns that the text takes, as tabulate counts them."""
    return wcswidth(for_terminal(text))


def padded(text: str, room: int) -> str:
    return text + " " * (room - width(text))


def wrapped(text: str, room: int, indent: str = "") -> list[str]:
    """The text in lines that fit the room. All but the first start with the indent."""
    if width(text) <= room:
        return [text]
    filled = "".join(character + FILLER if width(character) == 2 else character for character in text)
    if filled != text:
        room -= 1  # a line may end between a character and its filler
    lines = textwrap.wrap(filled, room, subsequent_indent=indent, break_on_hyphens=False)
    return [line.replace(FILLER, "") for line in lines]


def pieces(name: str) -> list[str]:
    """A column's name, cut wherever a line may end."""
    return BREAKS.split(name)


def stacked(name: str, room: int) -> list[str]:
    """A column's name on as few lines as its pieces allow."""
    lines = [""]
    for piece in pieces(name):
        longer = (lines[-1] + piece).rstrip()
        if lines[-1] and width(longer) > room:
            lines.append("")
        lines[-1] += piece
    return [line.rstrip() for line in lines]
