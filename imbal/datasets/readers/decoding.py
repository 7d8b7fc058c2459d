"""Bytes as text, in the encoding that the user names. None is guessed, as a wrong guess would go unnoticed."""

import io
from collections.abc import Iterator
from itertools import islice
from typing import IO

from imbal.errors import InputError
from imbal.messages.option_hints import option

# A piece has so many characters, and then so many more lines. The lines count where a table is very wide.
PIECE_CHARACTERS = 1_000_000
PIECE_LINES = 250
BLOCK_CHARACTERS = 4_000_000  # where each piece becomes a block of rows, because scoring has a cost for each block


def text_pieces(name: object, file: IO[bytes], encoding: str, in_blocks: bool = False) -> Iterator[str]:
    """The text in pieces of whole lines, with \\n as every line's end and without byte-order marks."""
    text = io.TextIOWrapper(file, encoding)
    size = BLOCK_CHARACTERS if in_blocks else PIECE_CHARACTERS
    try:
        while piece := text.read(size) + "".join(islice(text, PIECE_LINES)):
            yield piece.removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        place = error.object[max(0, error.start - 30) : error.end + 10]
        raise InputError(f"{name} is not {encoding} text, at {repr(place)[1:]}. {name_the_encoding()}") from None


def name_the_encoding() -> str:
    return (
        f"Save the table as CSV in UTF-8, or name its encoding, as in {option('encoding', 'cp1252')}. "
        "Excel's Unicode text is utf-16, and Chinese files are often gb18030."
    )
