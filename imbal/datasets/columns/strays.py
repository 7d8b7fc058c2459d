"""Words that do not belong in a column of numbers or dates."""

import numpy as np
import pyarrow as pa

from imbal.datasets.readers.raw import Raw
from imbal.datasets.spec import option
from imbal.errors import InputError


def refuse_strays(raw: Raw, name: str, texts: pa.Array, stray: np.ndarray, expected: str, fixed: bool) -> None:
    """`fixed`: a model needs the column as this kind."""
    if stray.any():
        row = int(stray.argmax())
        word = repr(texts[row].as_py()[:60])
        otherwise = "" if fixed else f", or read the column as categories with {option('categorical', name)}"
        raise InputError(
            f"{raw.place(row)}: '{name}' holds {expected}, but this is {word}. Correct it, or mark it "
            f"as missing with {option('missing', word)}{otherwise}."
        )
