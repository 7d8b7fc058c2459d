"""A column's texts before they are parsed as numbers or dates, and the questions that can be asked about them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from imbal.messages.questions import Answer, Question, ask

MOST_STRAYS = 10  # that one question names


@dataclass(frozen=True)
class UnparsedColumn:
    """A dictionary-encoded column, so that each different text is parsed once.

    A mask has an entry for each of the `texts`.
    """

    name: str
    texts: pa.Array  # as they first appear, with null for a word that means missing
    codes: np.ndarray  # per row: the number of its text
    place: Callable[[int], str]  # of a row, for messages
    first_file_rows: int  # the others are those of a test file, or the like
    is_trained: bool  # the rows are new ones, so a model has already fixed the column's kind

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

    def ask(self, mask: np.ndarray, doubt: str, *answers: Answer) -> None:
        """Ask about the first of these texts. `doubt` completes the sentence that begins with that text."""
        place = self.place(self.first_row(mask))
        ask(Question(f"{place}: {self.first_text(mask)[:60]!r} in '{self.name}' {doubt}", answers, self.name))

    def ask_about_strays(self, strays: np.ndarray, expected: str) -> None:
        """Ask about the texts that are not what the column holds. Until the answer, they are gaps."""
        if not strays.any():
            return
        words = self.texts.filter(strays)[:MOST_STRAYS].to_pylist()
        answers = [
            Answer("it is a mistake", {}, mend="correct it"),
            Answer("it stands for no value", {"missing": words[0] if len(words) == 1 else words}),
            *self.as_categories(),
        ]
        place = self.place(self.first_row(strays))
        doubt = f"{place}: '{self.name}' holds {expected}, but this is {words[0][:60]!r}"
        ask(Question(doubt, tuple(answers), self.name))

    def as_categories(self) -> list[Answer]:
        """The answer that the column holds categories, unless a model needs it as another kind."""
        return [] if self.is_trained else [Answer("the column holds categories", {"categorical": self.name})]


def matching(texts: pa.Array, pattern: str) -> np.ndarray:
    """Which texts hold a match of the pattern. A null holds none."""
    return pc.match_substring_regex(texts, pattern).fill_null(False).to_numpy(zero_copy_only=False)
