"""A column as it is written, before it is known to hold numbers or dates."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from imbal.advising import option
from imbal.errors import InputError


@dataclass(frozen=True)
class WrittenColumn:
    """Each different text is held once, and so is read once. A mask has an entry for each of the `texts`."""

    name: str
    texts: pa.Array  # as they first appear, with null for a word that means missing
    codes: np.ndarray  # per row: the number of its text
    place: Callable[[int], str]  # of a row, for messages
    first_file_rows: int  # the others are those of a test file, or the like
    is_trained: bool  # a model needs the column as one kind
    second_header: int | None = None  # the first row's line, if that could be one

    @property
    def present(self) -> np.ndarray:
        return self.texts.is_valid().to_numpy(zero_copy_only=False)

    def count_rows(self, mask: np.ndarray) -> int:
        return int(mask[self.codes].sum())

    def is_in_first_file(self, mask: np.ndarray) -> bool:
        return bool(mask[self.codes[: self.first_file_rows]].any())

    def first_row(self, mask: np.ndarray) -> int:
        return int(mask[self.codes].argmax())

    def first_text(self, mask: np.ndarray) -> str:
        return self.texts[int(mask.argmax())].as_py()

    def error(self, mask: np.ndarray, problem: str) -> InputError:
        """An error at the first of these texts. `problem` completes the sentence that begins with that text."""
        place = self.place(self.first_row(mask))
        return InputError(f"{place}: {self.first_text(mask)[:60]!r} in '{self.name}' {problem}")

    def refuse_strays(self, strays: np.ndarray, expected: str) -> None:
        """Stop at the first of the texts that are not what the column holds."""
        if not strays.any():
            return
        row = self.first_row(strays)
        word = self.first_text(strays)
        mend = f"Correct it, or mark it as missing with {option('missing', word)}"
        if not self.is_trained:
            mend += f", or read the column as categories with {option('categorical', self.name)}"
        if row == 0 and self.second_header:
            mend += f". If this is a second header, add {option('header', self.second_header)}"
        raise InputError(f"{self.place(row)}: '{self.name}' holds {expected}, but this is {word[:60]!r}. {mend}.")


def matching(texts: pa.Array, pattern: str) -> np.ndarray:
    """Which texts hold a match of the pattern. A null holds none."""
    return pc.match_substring_regex(texts, pattern).fill_null(False).to_numpy(zero_copy_only=False)
