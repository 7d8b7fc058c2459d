"""Words that do not belong in a column of numbers or dates."""

import numpy as np
import pyarrow as pa

from imbal.advising import option
from imbal.datasets.readers.raw import Raw
from imbal.errors import InputError


def refuse_strays(raw: Raw, name: str, texts: pa.Array, stray: np.ndarray, expected: str, fixed: bool) -> None:
    """`fixed`: a model needs the column as this kind."""
    if stray.any():
        row = int(stray.argmax())
        word = texts[row].as_py()
        otherwise = "" if fixed else f", or read the column as categories with {option('categorical', name)}"
        if raw.read_as and not raw.headerless and row == np.searchsorted(raw.file, raw.file[row]):
            otherwise += f". If this {raw.unit} is a second header, add {option('header', int(raw.lines[row]))}"
        raise InputError(
            f"{raw.place(row)}: '{name}' holds {expected}, but this is {word[:60]!r}. Correct it, or mark it "
            f"as missing with {option('missing', word)}{otherwise}."
        )
